"""The server as a process on real sockets: starting, stopping, logs, files and crowds."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from served import CARD, CARD_BASE64, TOKEN, command, serve


def refusal(folder, *flags):
    env = {**os.environ, "PPCLOCK_MCP_TOKEN": " "}
    line = command(folder, "--transport", "http", *flags)
    done = subprocess.run(line, env=env, capture_output=True, text=True, timeout=30)
    assert done.returncode != 0 and not done.stdout
    return done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--host", "0.0.0.0"], "PPCLOCK_MCP_TOKEN"),
        (["--image-dir", "absent"], '--image-dir "absent"'),
        (["--max-wait=-1"], "number of seconds"),
    ],
)
def test_a_refusal_to_start_names_its_cause(flags, cause, tmp_path):
    assert cause in refusal(tmp_path, "--port", "0", *flags)


def test_a_port_in_use_is_named(tmp_path):
    with serve(tmp_path) as first:
        assert f"port {first.port} is in use" in refusal(tmp_path, "--port", str(first.port))


def test_the_token_is_enforced_and_never_logged(tmp_path):
    with serve(tmp_path, "--log", "trace", token=TOKEN) as server:
        for sent, status in [(TOKEN, 200), (TOKEN + "x", 401)]:
            headers = {"Authorization": f"Bearer {sent}"}
            assert server.ask("POST", "/api/tools/set_time", {}, headers)[0] == status
        assert server.ask("POST", f"/api/tools/set_time?token={TOKEN}")[0] == 401
        assert set(server.ask("GET", "/health")[1]) == {"ok", "version"}
        server.process.terminate()
        server.process.wait(timeout=30)
    log = server.log.read_text()
    assert "the token is wrong" in log and TOKEN not in log


def test_callers_name_only_files_in_the_image_folders(tmp_path):
    photos = tmp_path / "photos"
    photos.mkdir()
    inside, outside = shutil.copy(CARD, photos / "a.png"), shutil.copy(CARD, tmp_path / "b.png")
    (photos / "link.png").symlink_to(outside)

    def status(server, path):
        return server.call("upload_image", source=str(path), preview=True)[0]

    with serve(tmp_path) as server:
        assert status(server, inside) == 400
    with serve(tmp_path, "--image-dir", str(photos)) as server:
        assert status(server, inside) == 200
        for path in [outside, photos / "../b.png", photos / "link.png"]:
            assert status(server, path) == 400


def test_a_client_that_is_still_sending_hears_why_it_is_refused(tmp_path):
    with serve(tmp_path) as server:
        status, reply = server.ask("POST", "/api/tools/upload_image", b" " * (48 * 2**20 + 1))
    assert status == 413 and "48 MiB" in reply["error"]["message"]


def test_200_clients_at_once_are_each_served_or_refused(tmp_path):
    with serve(tmp_path) as server, ThreadPoolExecutor(200) as pool:
        calls = [pool.submit(server.call, "set_time", block=False) for _ in range(200)]
        assert server.ask("GET", "/health")[0] == 200
        for status, reply in (call.result() for call in calls):
            assert status == 200 or (status == 503 and "full" in reply["error"]["message"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_runs_and_ends_the_server(stop, tmp_path):
    with serve(tmp_path) as server:
        for _ in range(20):
            last = server.call("upload_image", source=CARD_BASE64, block=False)[1]["data"]
        server.process.send_signal(stop)
        assert server.process.wait(timeout=30) == 0
    with serve(tmp_path) as server:
        assert server.call("get_run_status", run_id=last["run_id"])[1]["data"]["state"] == "stopped"


def test_a_piped_request_is_answered_before_the_server_ends(tmp_path):
    request = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"set_time"}}\n'
    line = command(tmp_path, "--log", "trace")
    done = subprocess.run(line, input=request, capture_output=True, text=True, timeout=30)
    assert done.returncode == 0
    assert json.loads(done.stdout)["result"]["structuredContent"]["ok"]


@pytest.mark.parametrize("ending", ["signal", "closed output"])
def test_the_stdio_server_ends_while_its_input_stays_open(ending, tmp_path):
    ping, pipe = b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n', subprocess.PIPE
    with subprocess.Popen(command(tmp_path), stdin=pipe, stdout=pipe, bufsize=0) as process:
        process.stdin.write(ping)
        assert json.loads(process.stdout.readline())["result"] == {}
        if ending == "signal":
            process.terminate()
        else:
            process.stdout.close()
            process.stdin.write(ping)
        assert process.wait(timeout=30) == 0


def test_neither_unread_logs_nor_a_hangup_under_nohup_stop_the_server(tmp_path):
    call = {"name": "device_status", "arguments": {"connect": False}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    line, pipe = ["timeout", "60", "nohup", *command(tmp_path, "--log", "debug")], subprocess.PIPE
    with subprocess.Popen(line, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as process:
        for count in range(3000):
            process.stdin.write(request.encode() + b"\n")
            assert b'"isError":false' in process.stdout.read(65536)
            if count == 0:
                process.send_signal(signal.SIGHUP)
        process.stdin.close()
        assert process.wait() == 0


@pytest.mark.skipif(sys.platform != "linux", reason="glibc's arenas")
def test_its_threads_share_one_arena(tmp_path, monkeypatch):
    monkeypatch.delenv("MALLOC_ARENA_MAX", raising=False)
    with serve(tmp_path) as server:
        assert server.call("upload_image", source=CARD_BASE64)[0] == 200
        maps = Path(f"/proc/{server.process.pid}/maps").read_text().splitlines()
    # Each further arena reserves 64 MiB, of which most cannot be accessed yet.
    spans = (line.split()[0].split("-") for line in maps if " ---p " in line)
    assert max(int(end, 16) - int(start, 16) for start, end in spans) < 32 << 20

"""The stated limits of the tools' arguments and of pictures' files, just under and just over."""

import base64
import gzip
import io
import json
import socket

import pytest
from PIL import Image
from served import CARD_BASE64, serve


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("limits"), "--mac", "NRF-5DBF28") as served:
        yield served


def refusal(result):
    assert result["error"]["code"] == "INVALID_PARAM"
    return result["error"]["message"]


def test_every_range_in_a_schema_is_exact_and_named(server):
    tools = server.ask("GET", "/api/tools")[1]["tools"]
    run = {"run_id": server.call("set_time", block=False)[1]["data"]["run_id"]}
    server.call("get_run_status", wait=60, **run)
    quick = {"preview": True, "source": CARD_BASE64, "block": False} | run
    tried = []
    for tool in tools:
        fields = tool["inputSchema"].get("properties", {})
        usual = tool.get("example", {}) | {key: quick[key] for key in quick.keys() & fields}
        for name, field in fields.items():
            step = 1 if field.get("type") == "integer" else 0.001
            for bound, beyond in (("minimum", -step), ("maximum", step)):
                if (limit := field.get(bound)) is None:
                    continue
                path = f"/api/tools/{tool['name']}"
                message = refusal(server.ask("POST", path, usual | {name: limit + beyond})[1])
                assert message.startswith(f"{name}: ") and f"{limit:g}" in message
                if (tool["name"], bound) != ("scan_devices", "maximum"):
                    result = server.ask("POST", path, usual | {name: limit})[1]
                    assert result["ok"] or not refusal(result).startswith(f"{name}: takes"), result
                tried.append((name, limit))
    assert {("timeout", 300), ("wait", 600), ("slot", 3), ("threshold", 255)} <= {*tried}


def test_a_scan_of_300_seconds_begins(server):
    body = '{"timeout": 300}'
    head = (
        f"POST /api/tools/scan_devices HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
    )
    with socket.create_connection(("127.0.0.1", server.port), timeout=1) as client:
        client.sendall(f"{head}\r\n\r\n{body}".encode())
        with pytest.raises(TimeoutError):
            client.recv(1)


def preview(data):
    return "upload_image", {"source": base64.b64encode(data).decode(), "preview": True}


def svgz_of(size):
    svg = b'<svg viewBox="0 0 1 1"><path d="M0 0h1v1H0z"/></svg>'
    return preview(gzip.compress(svg.ljust(size), 1))


def jpeg_of(scans):
    """The last scan of a progressive JPEG, again and again."""
    file = io.BytesIO()
    Image.new("L", (8, 8)).save(file, "JPEG", progressive=True)
    parts = file.getvalue().removesuffix(b"\xff\xd9").split(b"\xff\xda")
    return preview(b"\xff\xda".join(parts + parts[-1:] * (scans + 1 - len(parts))) + b"\xff\xd9")


def slots_area_named(length):
    area = {"rect": [0, 0, 99, 99], "content": {"text": "x"}, "show": False}
    return "upsert_screen_area", area | {"area_name": "名" * length}


def raw(channel):
    return lambda size: ("raw_send", {"channel": channel, "data_hex": "03" * size})


@pytest.mark.parametrize(
    ("make", "limit", "named"),
    [
        (svgz_of, 32 << 20, "32 MiB"),
        (jpeg_of, 100, "100"),
        (slots_area_named, 64, "64"),
        (raw("rxtx"), 128, "128"),
        (raw("epd"), 244, "244"),
    ],
)
def test_the_limit_is_exact_and_named(server, make, limit, named):
    under, over = (server.call(tool, **own)[1] for tool, own in map(make, (limit, limit + 1)))
    assert under["ok"], under
    assert named in refusal(over)


def test_a_body_holds_250_000_values(server):
    def message(values):
        body = json.dumps({"tz": [0] * (values - 2)}).encode()
        return refusal(server.ask("POST", "/api/tools/set_time", body)[1])

    # No tool takes so many, but they have to get as far as the tool.
    assert message(250_000).startswith("tz: ")
    assert "250000 values" in message(250_001)


def test_the_last_256_runs_are_remembered(tmp_path):
    with serve(tmp_path, "--mac", "NRF-5DBF28") as server:

        def run():
            started = {"run_id": server.call("disconnect", block=False)[1]["data"]["run_id"]}
            server.call("get_run_status", wait=60, **started)
            return started

        first, *_ = (run() for _ in range(256))
        assert server.call("get_run_status", **first)[1]["data"]["state"] == "done"
        # The oldest is forgotten when a run starts with more than 256 behind it.
        run()
        run()
        assert "forgotten" in refusal(server.call("get_run_status", **first)[1])


@pytest.mark.parametrize(("gamma", "beyond"), [(1, 0.99), (3, 3.01)])
def test_gamma_is_from_1_to_3(home, gamma, beyond):
    home.configure(f"profile.gamma = {gamma}")
    assert home.preview("x")
    home.configure(f"profile.gamma = {beyond}")
    assert "1 to 3" in refusal(json.loads(home.start("get-plan").communicate()[0]))

"""Gicisky's and OpenDisplay's traces, through btleplug: on the BlueZ stand-in, and one of each on
Linux's own stack."""

import base64
import json
import re
import subprocess

import pytest
from bluez import ADDRESS, BIN, replaying
from labels import StoredBlocks, digest, meaning
from replay import DATA, Replay, cases

GICISKY, (STATUS, *OPENDISPLAY) = cases("gicisky"), cases("opendisplay")
STORED = "payload_if_all_blocks_stored"


def call_all(bluez, calls, *flags):
    """Each call's result, from one server and so on one link. Its log goes to a file."""
    line = [BIN / "ppclock-mcp", "--mac", ADDRESS, *flags]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        (bluez.folder / "log").open("w") as log,
        subprocess.Popen(line, env=bluez.env, stderr=log, **pipes) as server,
    ):

        def ask(method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            return next(reply for reply in map(json.loads, server.stdout) if "id" in reply)

        client = {"name": "test", "version": "1"}
        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        replies = [ask("tools/call", name=name, arguments=own) for name, own in calls]
        return [json.loads(reply["result"]["content"][0]["text"]) for reply in replies]


def upload(card):
    return "upload_image", {"source": base64.b64encode(card.read_bytes()).decode()}


def with_response(writes):
    """The reference client writes to a label without; those known to work on hardware, with."""
    return [(uuid, text, True) for uuid, text, _ in writes]


@pytest.mark.parametrize("case", [case for case in GICISKY if STORED not in case.fields], ids=str)
def test_a_gicisky_trace_is_reproduced(tmp_path, case):
    with replaying(tmp_path, case) as bluez:
        [result] = call_all(bluez, [upload(case.card)])
    assert result["ok"] == (case.fields["result"] == "shown"), result
    expected = with_response(case.writes())
    if "180-byte" in str(case):  # The client gives up here, and we go on.
        expected.append((case.channels["control"], "0280120000000000", True))
    assert bluez.traced() == expected


@pytest.mark.parametrize("case", [case for case in GICISKY if STORED in case.fields], ids=str)
def test_gicisky_blocks_are_sent_stored(tmp_path, case):
    with replaying(tmp_path, case, replay=StoredBlocks) as bluez:
        [result] = call_all(bluez, [upload(case.card)])
    assert result["ok"] and result["data"]["acknowledged"], result
    parts = (bytes.fromhex(text)[4:] for _, text, _ in bluez.traced()[3:])
    assert digest(b"".join(parts)) == case.fields[STORED]


@pytest.mark.parametrize("case", OPENDISPLAY, ids=str)
def test_an_opendisplay_trace_is_reproduced_in_no_more_writes(tmp_path, case):
    then = case.fields.get("arguments", {}).get("then_card")
    cards = filter(None, [case.fields.get("card", "cards/122x250-bw.png"), then])
    with replaying(tmp_path, case) as bluez:
        results = call_all(bluez, [upload(DATA / case.family / card) for card in cards])
    assert {result["ok"] for result in results} == {case.fields["result"] == "shown"}, results
    assert meaning(bluez.traced()) == meaning(case.writes())
    assert len(bluez.traced()) <= len(case.writes())


def test_opendisplays_status_is_read(tmp_path):
    with replaying(tmp_path, STATUS) as bluez:
        [result] = call_all(bluez, [("device_status", {"connect": True})])
    fields = [result["data"][key] for key in ("firmware", "battery_volts", "temperature")]
    assert fields == ["2.26.1", 3.94, 21.5]
    assert bluez.traced() == STATUS.writes()[:3]


class Talkative(Replay):
    """Sends the part of its configuration with the password after any other answer, and in place
    of one to `00 75`, as if another program on the host had asked."""

    def written(self, uuid, value):
        part = next(step["hex"] for step in self.steps if b"never".hex() in step.get("hex", ""))
        return [*super().written(uuid, value), (uuid, bytes.fromhex(part))]


def test_opendisplays_configuration_reaches_no_log_result_or_file(tmp_path):
    secret = b"never-log-this"
    forms = [secret, secret.hex().encode(), rb"\D+".join(b"%d" % byte for byte in secret)]
    forms += [re.escape(base64.b64encode(secret[start:][:12])) for start in range(3)]
    calls = [("device_status", {"connect": True}), ("raw_send", {"data_hex": "0075"})]
    calls += [("raw_send", {"data_hex": "0040"}), ("scan_devices", {"timeout": 1})]
    with replaying(tmp_path, STATUS, replay=Talkative) as bluez:
        results = call_all(bluez, calls, "--log", "trace")
        doctor = bluez.run("--mac", ADDRESS, "doctor")
    assert [result["ok"] for result in results] == [True, True, False, True], results
    files = [tmp_path / "log", *(tmp_path / "state").rglob("*")]
    written = b"".join(file.read_bytes() for file in files if file.is_file())
    written += (json.dumps(results) + doctor.stdout + doctor.stderr).encode()
    assert b"device_status succeeded" in written and "2.26.1" in doctor.stdout
    assert not re.search(b"|".join(forms), written, re.IGNORECASE)


def test_a_label_and_a_board_get_their_pictures_on_linux(machine):
    from vm.replayed import Replayed

    def send(case, address):
        device = machine.add(Replayed(Replay(case), address))
        result = machine.ppclock("--mac", address, "upload-image", machine.put(case.card))
        assert result["ok"] and result["data"]["acknowledged"] and not device.linked, result
        return [write.value.hex() for write in device.writes]

    label, board = GICISKY[2], OPENDISPLAY[2]
    assert send(label, "FF:FF:12:34:56:78") == [text for _, text, _ in label.writes()]
    assert send(board, "C0:11:22:A1:B2:C3") == [text for _, text, _ in board.writes()]

"""A server and the BlueZ stand-in, in a time that can be moved on. Linux only, with libfaketime."""

import asyncio
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

from dbus_fast import Message
from dbus_fast.aio import MessageBus
from interfaces import ROOT, Json
from PIL import Image

sys.path.insert(0, str(ROOT / "tests/e2e"))
from bluez import ADDRESS, RXTX, fake_bluez
from household import until
from served import Served

DEVICE = f"/org/bluez/hci0/dev_{ADDRESS.replace(':', '_')}"
# Longer than any pause in the protocol, and than the runner takes to notice a change.
QUIET = 0.6
PATIENCE = 60


def libfaketime() -> str:
    found = [*Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1")]
    return str(found[0]) if found else sys.exit("this needs libfaketime")


class Clock:
    """What it counts and shows comes from the stand-in's log and signals, never from the server."""

    def __init__(self, stack: ExitStack, folder: Path, build: Path, config: str, start: datetime):
        self.asleep, self.offset = folder / "asleep", folder / "offset"
        options = "--asleep-while", str(self.asleep), "--idle-drop", "inf"
        self.bluez = stack.enter_context(fake_bluez(folder, *options, config=config))
        self.loop = stack.enter_context(asyncio.Runner())
        self.connections, self.is_sought, self.active_at = 0, False, time.monotonic()
        self.seen = 0, Image.new("RGB", (0, 0))
        self.bus = self.loop.run(self.listen())
        self.set_offset(start)
        self.server = self.start(stack, build, folder / "stderr")

    def start(self, stack: ExitStack, build: Path, log: Path) -> Served:
        line = [str(build / "ppclock-mcp"), "--transport", "http", "--port", "0", "--mac", ADDRESS]
        env = self.bluez.env | {
            "LD_PRELOAD": libfaketime(),
            "FAKETIME_TIMESTAMP_FILE": str(self.offset),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "0",
            "NO_FAKE_STAT": "1",
            "TZ": "UTC",
            "LANG": "en",
        }
        stderr = stack.enter_context(log.open("wb"))
        process = stack.enter_context(subprocess.Popen(line, stderr=stderr, env=env))
        stack.callback(process.kill)
        port = until(lambda: re.findall(r"http://[^/]+:(\d+)/", log.read_text()))[0]
        return Served(process, int(port), log)

    async def listen(self) -> MessageBus:
        bus = await MessageBus(bus_address=self.bluez.bus).connect()
        bus.add_message_handler(self.hear)
        daemon = "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"
        await bus.call(Message(*daemon, "AddMatch", signature="s", body=["sender='org.bluez'"]))
        return bus

    def hear(self, message: Message) -> None:
        if message.member == "PropertiesChanged":
            changed = {key: variant.value for key, variant in message.body[1].items()}
            self.connections += changed.get("Connected", False)
            self.is_sought = changed.get("Discovering", self.is_sought)
            self.active_at = time.monotonic()

    def call(self, tool: str, arguments: Json) -> Json:
        result: Json = self.server.ask("POST", f"/api/tools/{tool}", arguments)[1]
        assert result["ok"], result
        return result

    def set_offset(self, to: datetime) -> None:
        draft = self.offset.with_suffix(".new")
        draft.write_text(f"{to.timestamp() - time.time():+f}")
        draft.replace(self.offset)

    def move_on(self, to: datetime) -> None:
        """By more than a minute, in which a clock drops its idle link. Timers move on too."""
        self.loop.run(
            self.bus.call(Message("org.bluez", DEVICE, "org.bluez.Device1", "Disconnect"))
        )
        self.set_offset(to)
        # A sleeping process finds that its timers are due only when something wakes it.
        self.server.ask("GET", "/health")

    def wait_until(self, condition: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain for {what}"
            self.loop.run(asyncio.sleep(0.05))

    def settle(self) -> None:
        self.active_at = time.monotonic()
        self.wait_until(self.is_quiet, "the server to rest")

    def is_quiet(self) -> bool:
        # On a busy machine a thread with work to do may not have had its turn.
        with suppress(OSError):
            threads = Path(f"/proc/{self.server.process.pid}/task").glob("*/stat")
            if self.is_sought or any(re.search(r"\) [RD] ", t.read_text()) for t in threads):
                self.active_at = time.monotonic()
        return time.monotonic() - self.active_at > QUIET

    def commands(self) -> list[str]:
        return [write["hex"] for write in self.bluez.writes() if write["characteristic"] == RXTX]

    def counts(self) -> list[int]:
        """Redraws, connections and writes. A closing byte, `e2` and `e1 00` each redraw."""
        writes = [write["hex"] for write in self.bluez.writes()]
        return [sum(map(writes.count, ("01", "e2", "e100"))), self.connections, len(writes)]

    def screen(self) -> Image.Image:
        if (size := (self.bluez.folder / "writes.jsonl").stat().st_size) != self.seen[0]:
            self.seen = size, self.bluez.pictures()[-1]
        return self.seen[1]

"""Calls to one clock through btleplug, with and without a second that never answers. Linux only.

Two servers, each with a BlueZ stand-in of its own, are called in turns.
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from interfaces import ROOT, Interface, Json, stdio

sys.path.insert(0, str(ROOT / "tests/e2e"))
from bluez import ADDRESS, fake_bluez

ROUNDS = 15
SECOND = "18:BC:5A:5D:BF:29"


def start(stack: ExitStack) -> Interface:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    (folder / "drowsy").touch()
    stand_in = fake_bluez(folder, config="background = false", script="two_clocks.py")
    env = stack.enter_context(stand_in).env
    return stack.enter_context(stdio(["--mac", SECOND, "--connect-timeout", "3600"], env))


def timed(server: Interface, tool: str, arguments: Json) -> float:
    start = time.perf_counter()
    result = server.call(tool, arguments)
    assert result["ok"], result
    return (time.perf_counter() - start) * 1000


def play(server: Interface, number: int) -> dict[str, float]:
    return {
        "`set_time`, on a new link": timed(server, "set_time", {}),
        "`set_time`, on an open link": timed(server, "set_time", {}),
        "`show`": timed(server, "show", {"content": f"Note {number}"}),
        "`disconnect`": timed(server, "disconnect", {}),
    }


def main() -> None:
    with ExitStack() as stack:
        alone, beside = start(stack), start(stack)
        waiting = beside.call("show", {"content": "x", "device": ADDRESS, "block": False})
        rounds = [(play(alone, number), play(beside, number)) for number in range(ROUNDS)]
        run = {"run_id": waiting["data"]["run_id"]}
        assert beside.call("stop_run", run)["data"]["state"] == "stopped", "it was not waiting"
    print("| Median ms | Alone | Beside a silent clock |\n|---|--:|--:|")
    is_delayed = False
    for call in rounds[0][0]:
        first, second = (statistics.median(one[call] for one in side) for side in zip(*rounds))
        print(f"| {call} | {first:.1f} | {second:.1f} |")
        is_delayed |= second > 1.5 * first + 20
    if is_delayed:
        sys.exit("the silent clock delayed the other")


if __name__ == "__main__":
    main()

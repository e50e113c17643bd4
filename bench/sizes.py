"""CPU time and peak memory for each kind of input, at its usual size and ten times it. Linux only.

Each size has a new stdio server on the fake clock. CPU is the least of five calls, and memory the
peak; both include the child that decodes pictures. It fails if either grows faster than the input.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from cards import field, website
from interfaces import simulated, stdio
from sizes_inputs import Call, fetched_kinds, written_kinds

ROUNDS = 5
# For noise, and for caches that the larger input outgrows.
SLACK = 1.5


def family(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(int(child) for file in lists for child in file.read_text().split())]


def cpu(pid: int) -> float:
    # Another process's clock lags until it has gone back to sleep.
    time.sleep(0.01)
    # The number that clock_getcpuclockid gives.
    return sum(time.clock_gettime(~member << 3 | 2) for member in family(pid))


def peak(pid: int) -> float:
    statuses = (Path(f"/proc/{member}/status") for member in family(pid))
    return sum(field(status, "VmHWM") for status in statuses) * 1024 / 1e6


def measure(calls: list[Call], host: str) -> tuple[float, float]:
    """Milliseconds, and the megabytes above those of the server before the calls."""
    with tempfile.TemporaryDirectory() as name:
        flags = simulated(Path(name))
        with (Path(name) / "config.toml").open("a") as config:
            config.write(f"\nallow_hosts = ['{host}']\nbackground = false")
        with stdio(flags) as server:
            assert server.call("device_status", {"connect": False})["ok"]
            idle, times = peak(server.pid), []
            for call in calls[:-1] + calls[-1:] * ROUNDS:
                before = cpu(server.pid)
                result = server.call(*call)
                assert result["ok"], result
                times.append(cpu(server.pid) - before)
            return min(times[-ROUNDS:]) * 1000, peak(server.pid) - idle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="the kinds with this in their name")
    parser.add_argument("--scale", type=int, default=1, help="start from this times the usual size")
    options, faster = parser.parse_args(), []
    print("| Input | Sizes | CPU ms | Added MB |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name, website(Path(name)) as host:
        for kind in written_kinds() + fetched_kinds(Path(name), f"http://{host}"):
            small = kind.usual * options.scale
            large = min(10 * small, kind.limit)
            if options.only not in kind.name or small >= large:
                continue
            times, peaks = zip(*(measure(kind.make(size), host) for size in (small, large)))
            cells = ("{:.1f}, {:.1f}".format(*pair) for pair in (times, peaks))
            print(
                f"| {kind.name} | {small}, {large} {kind.unit} | {' | '.join(cells)} |", flush=True
            )
            if any(after > before * large / small * SLACK for before, after in (times, peaks)):
                faster.append(kind.name)
    if faster:
        sys.exit(f"grows faster than its input: {'; '.join(faster)}")


if __name__ == "__main__":
    main()

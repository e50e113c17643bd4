"""Times whole upload_image previews: beside Pillow, and with every algorithm and adjustment.

    cargo build --release
    python bench/pictures_calls.py

It needs what `pictures.py` does. Each figure is the best wall time in milliseconds: of a call to a
running `ppclock-mcp` on stdio, of Pillow making a PNG in this process, or of a run of `ppclock`.
"""

import io
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from pictures import BIN, TUNED, cropped, mosaic, pillow
from PIL import Image

ALGOS = ["none", "floydsteinberg", "atkinson", "bayer", "stucki", "jarvis", "dbs"]
CASES: list[tuple[str, str | float | bool]] = [
    *(("algo", algo) for algo in ALGOS),
    *(("fit", fit) for fit in ["contain", "cover", "stretch"]),
    *((name, 1.3) for name in ["brightness", "contrast", "saturation"]),
    ("threshold", 150),
    ("diffusion", 0.6),
    ("rotate", 90),
    ("rotate", 17),
    ("mono", True),
]


def best(rounds: int, *runs: Callable[[], object]) -> list[float]:
    """Takes turns, so that a busy spell falls on all alike."""
    times = [float("inf")] * len(runs)
    for _ in range(rounds):
        for i, run in enumerate(runs):
            # The first warms the caches.
            for _ in range(2):
                start = time.perf_counter()
                run()
                times[i] = min(times[i], (time.perf_counter() - start) * 1000)
    return times


def pillow_png(source: Path) -> None:
    pillow(source, draft=True).save(io.BytesIO(), "PNG")


def main(state: str) -> None:
    flags, pipe = ["--simulate", "--state-dir", state], subprocess.PIPE
    server = subprocess.Popen([f"{BIN}/ppclock-mcp", *flags], stdin=pipe, stdout=pipe)

    def ask(method: str, params: dict[str, Any]) -> None:
        assert server.stdin and server.stdout
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        server.stdin.write(json.dumps(request).encode() + b"\n")
        server.stdin.flush()
        result = json.loads(server.stdout.readline())["result"]
        if result.get("isError"):
            sys.exit(result["content"][0]["text"])

    client = {"name": "bench", "version": "0"}
    ask(
        "initialize",
        {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client},
    )

    def preview(source: Path, **arguments: object) -> None:
        arguments |= {"source": str(source), "preview": True}
        ask("tools/call", {"name": "upload_image", "arguments": arguments})

    folder = Path(state)
    photo = mosaic((4000, 3000), folder / "12MP.jpg")
    marked = folder / "12MP-restart-markers.jpg"
    Image.open(photo).save(marked, quality=90, restart_marker_rows=1)
    pngs = cropped(TUNED[0], folder), mosaic((1920, 1080), folder / "1080p.png")
    print("| Source | MCP | Pillow with draft() | Ratio |")
    for source in [*pngs, photo, marked]:
        ours, theirs = best(40, partial(preview, source), partial(pillow_png, source))
        print(f"| {source.name} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} |")

    print("\n| Argument | MCP | Command line |")
    for name, value in CASES:
        line = [f"{BIN}/ppclock", *flags, "--json", "upload-image", str(photo), "--preview"]
        line += [
            "--out",
            f"{state}/out.png",
            f"--{name}" if value is True else f"--{name}={value}",
        ]
        run = partial(subprocess.run, line, check=True, stdout=pipe)
        call, whole = best(8, partial(preview, photo, **{name: value}), run)
        print(f"| {name} {value} | {call:.1f} | {whole:.1f} |")
    server.communicate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)

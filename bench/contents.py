"""Times `show` with each form of content through every interface, at two sizes.

Each cell has the median wall milliseconds at the usual size and at ten times it. The calls are
previews, which read the sources from a local server and draw; `tools.py` times the sending.
"""

import json
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cards import website
from interfaces import PHOTO, Json, command_line, http_server, simulated, stdio
from PIL import Image
from sizes_inputs import fetched_kinds, svg, written_kinds
from tools import Case, measure

KINDS = {
    "Markdown": "Markdown",
    "Markdown, Chinese": "Chinese text",
    "Pages": "Pages",
    "Layout": "Layout",
    "`schedule`": "Template",
    "Jinja, a loop": "Data",
    "Calendar of five years": "Calendar",
    "Feed": "Feed",
}
Form = tuple[str, int, str, Callable[[int], object]]


def forms(folder: Path, site: str) -> list[Form]:
    """Each with its usual size, the unit of that, and its content for a size."""

    def content(tool: str, arguments: Json) -> object:
        if tool == "show":
            return arguments["content"]
        if arguments["name"] == "custom":
            return {"layout": arguments["payload"]}
        return {"template": arguments["name"], "payload": arguments["payload"]}

    def photo(kilopixels: int) -> Json:
        width = round((kilopixels * 1000 * 4 / 3) ** 0.5)
        Image.open(PHOTO).resize((width, width * 3 // 4)).save(folder / "photo.jpg")
        return {"picture": str(folder / "photo.jpg")}

    def drawing(shapes: int) -> Json:
        return {"picture": svg(shapes)[0][1]["source"]}

    def forecast(days: int) -> Json:
        dates = [f"{datetime.now(UTC) + timedelta(n):%F}" for n in range(days)]
        daily = {"time": dates, "weather_code": [n % 4 for n in range(days)]}
        daily |= {f"temperature_2m_{end}": [*range(days)] for end in ("min", "max")}
        current = {"temperature_2m": 9, "weather_code": 3}
        (folder / "forecast").write_text(json.dumps({"current": current, "daily": daily}))
        return {"weather": [51.5, -0.1]}

    def from_calls(make: Callable[[int], list[tuple[str, Json]]]) -> Callable[[int], object]:
        return lambda size: content(*make(size)[-1])

    kinds = {kind.name: kind for kind in written_kinds() + fetched_kinds(folder, site)}
    return [
        *((own, kinds[k].usual, kinds[k].unit, from_calls(kinds[k].make)) for k, own in KINDS.items()),
        ("Weather", 7, "days", forecast),
        ("Photo", 1200, "kilopixels", photo),
        ("SVG", 100, "shapes", drawing),
    ]  # fmt: skip


def main() -> None:
    with tempfile.TemporaryDirectory() as name, website(Path(name)) as host:
        flags = simulated(Path(name))
        with (Path(name) / "config.toml").open("a") as config:
            config.write(f"\nallow_hosts = ['{host}']\n[weather]\nurl = 'http://{host}/forecast'")
        with stdio(flags) as pipe, http_server([*flags, "--image-dir", name]) as (mcp, rest):
            print("| Content | Usual size | stdio | HTTP | REST | Command line |")
            print("|---|---|--:|--:|--:|--:|")
            for form, usual, unit, make in forms(Path(name), f"http://{host}"):
                times = []
                for size in (usual, 10 * usual):
                    case = Case("show", {"content": make(size), "preview": True})
                    times.append(
                        [measure(way, case) for way in (pipe, mcp, rest, command_line(flags))]
                    )
                cells = " | ".join(map(", ".join, zip(*times)))
                print(f"| {form} | {usual} {unit} | {cells} |", flush=True)


if __name__ == "__main__":
    main()

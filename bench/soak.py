"""One server with 64 live cards on a device of each family, under mixed calls. Linux only.

Its memory, threads and files must stay flat. In every other round a fifth device, which never
answers, has cards and calls waiting too, and that must not slow the calls to the others.
"""

import argparse
import base64
import json
import random
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cards import website
from interfaces import PHOTO, ROOT, Interface, Json, http_server, simulated
from PIL import Image

# Memory levels off after about 14,000 calls, so only the later rounds are judged.
ROUNDS, WARM_UP, CARDS = 12, 4, 64
DEVICES = {
    "clock": "NRF-5DBF28",
    "tag": "NRF_EPD_C1F8",
    "label": "NEMR12345678",
    "board": "ODA1B2C3",
}
# A simulation has no device but the configured ones.
SILENT = "NRF-000001"
CARD = base64.b64encode((ROOT / "tests/data/cards/card-400x300.png").read_bytes()).decode()


def write_sources(folder: Path, turn: int) -> None:
    now = datetime.now(UTC)
    events = "".join(
        f"BEGIN:VEVENT\nUID:{n}\nDTSTART:{now + timedelta(hours=n):%Y%m%dT%H}0000Z\n"
        f"DURATION:PT1H\nSUMMARY:Meeting {turn + n}\nEND:VEVENT\n"
        for n in range(50)
    )
    items = "".join(f"<item><title>Headline {turn + n}</title></item>" for n in range(50))
    forecast = {
        "current": {"temperature_2m": turn % 40, "weather_code": turn % 4},
        "daily": {"time": [f"{now + timedelta(days=n):%F}" for n in range(7)]},
    }
    texts = {
        "calendar.ics": f"BEGIN:VCALENDAR\n{events}END:VCALENDAR\n",
        "feed.xml": f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>',
        "sensor.json": json.dumps({"state": turn, "history": [n * turn % 50 for n in range(96)]}),
        "forecast.json": json.dumps(forecast),
    }
    draft = folder / "draft"
    for name, text in texts.items():
        draft.write_text(text)
        draft.replace(folder / name)
    Image.open(PHOTO).rotate(turn).save(draft, "JPEG")
    draft.replace(folder / "photo.jpg")


@contextmanager
def changing(folder: Path) -> Iterator[None]:
    """Rewrites every source each second."""
    ended = threading.Event()

    def rewrite() -> None:
        while not ended.wait(1):
            write_sources(folder, int(time.monotonic()))

    write_sources(folder, 0)
    thread = threading.Thread(target=rewrite)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def live_cards(site: str, folder: Path) -> list[Json]:
    data = {"t": f"{site}/sensor.json"}
    contents = [
        {"calendar": f"{site}/calendar.ics"},
        {"calendar": str(folder / "calendar.ics")},
        {"feed": f"{site}/feed.xml"},
        {"picture": f"{site}/photo.jpg"},
        {"picture": str(folder / "photo.jpg")},
        {"weather": [51.5, -0.1]},
        {"data": data, "markdown": "# {{ t.state }} °C"},
        {"data": data, "layout": {"type": "line_chart", "values": "{{ t.history }}"}},
    ]
    return [
        {"name": f"card{n}", "content": contents[n % len(contents)], "every": "1s"}
        for n in range(CARDS)
    ]


def older_call(dice: random.Random) -> tuple[str, Json, bool]:
    """A call, and whether it should succeed. Those with long pauses are rare."""
    text = "".join(chr(dice.randrange(0x4E00, 0x9FA5)) for _ in range(8))
    area = {
        "area_name": f"a{dice.randrange(8)}",
        "rect": [0, 0, 200, 40],
        "content": {"text": text},
    }
    choices: list[tuple[float, str, Json, bool]] = [
        (30, "device_status", {"connect": dice.random() < 0.5}, True),
        (
            10,
            "device_status",
            {"connect": False, "device": f"NRF-{dice.randrange(1 << 24):06X}"},
            True,
        ),
        (10, "set_time", {"block": dice.random() < 0.9}, True),
        (5, "toggle", {"name": "invert"}, True),
        (5, "run_batch", {"steps": [{"tool": "set_sleep", "arguments": {"on": False}}]}, True),
        (5, "disconnect", {}, True),
        (5, "capture_screen", {}, True),
        (5, "render_template", {"name": "memo", "payload": {"text": text}, "preview": True}, True),
        (5, "upsert_screen_area", area | {"show": False}, True),
        (5, "upload_image", {"source": CARD, "show": False}, True),
        (5, "upload_image", {"source": CARD[:2000]}, False),
        (10, "set_mode", {"mode": text}, False),
        (0.05, "upload_image", {"source": CARD}, True),
    ]
    return dice.choices(choices, [choice[0] for choice in choices])[0][1:]


def card_call(dice: random.Random, cards: list[Json]) -> tuple[str, Json, bool]:
    """Only a card on the screen is read, so each comes to the front in its turn."""
    card = dice.choice(cards)
    choices: list[tuple[float, str, Json]] = [
        (1, "show", card),
        (1, "show", {"name": card["name"], "content": {"keep": True}, "front": True}),
        (10, "get_plan", {}),
        (10, "device_status", {}),
        (5, "show", card | {"preview": True}),
        (5, "dismiss", {"name": "none"}),
    ]
    _, tool, arguments = dice.choices(choices, [choice[0] for choice in choices])[0]
    # Nobody waits for a picture, whose pauses would take most of the time.
    waits = {"block": False} if tool in ("show", "dismiss") else {}
    return tool, arguments | waits | {"device": dice.choice([*DEVICES])}, True


def succeed(server: Interface, tool: str, arguments: Json) -> Json:
    result = server.call(tool, arguments)
    assert result["ok"], result
    return dict(result["data"])


def fill(server: Interface, cards: list[Json]) -> None:
    for device in DEVICES:
        succeed(server, "device_status", {"device": device})
        runs = [succeed(server, "show", c | {"device": device, "block": False}) for c in cards]
        for run in runs:
            succeed(server, "get_run_status", {"run_id": run["run_id"], "wait": 60})


@contextmanager
def silent_device(server: Interface, cards: list[Json]) -> Iterator[None]:
    device = {"device": SILENT, "block": False}
    runs = [succeed(server, "show", card | device)["run_id"] for card in cards]
    yield
    for run in reversed(runs):
        state = server.call("stop_run", {"run_id": run})["data"]["state"]
        assert state == "stopped", state


@dataclass
class Round:
    is_silent: bool
    milliseconds: list[float]
    memory: float
    threads: int
    files: int


def usage(server: Interface) -> tuple[float, int, int]:
    """The least in a second, as the runner's reads and redraws come and go."""
    process, samples = Path(f"/proc/{server.pid}"), []
    for _ in range(20):
        kilobytes = int((process / "status").read_text().split("VmRSS:")[1].split()[0])
        threads, files = (len([*(process / part).iterdir()]) for part in ("task", "fd"))
        samples.append((kilobytes * 1024 / 1e6, threads, files))
        time.sleep(0.05)
    memories, all_threads, all_files = zip(*samples)
    return min(memories), min(all_threads), min(all_files)


def play(ways: tuple[Interface, ...], cards: list[Json], calls: int, number: int) -> Round:
    dice, times, is_silent = random.Random(number), [], number % 2 == 1
    with ExitStack() as stack:
        if is_silent:
            stack.enter_context(silent_device(ways[0], cards))
        for _ in range(calls):
            call = card_call(dice, cards) if dice.random() < 0.2 else older_call(dice)
            tool, arguments, succeeds = call
            start = time.perf_counter()
            result = dice.choice(ways).call(tool, arguments)
            times.append((time.perf_counter() - start) * 1000)
            assert result["ok"] == succeeds, (tool, result)
    return Round(is_silent, times, *usage(ways[0]))


def check_cards(server: Interface, cards: list[Json]) -> None:
    """None was lost, and each device still follows its sources with nobody calling."""
    for device in DEVICES:
        succeed(server, "show", cards[0] | {"device": device})
        plan = succeed(server, "get_plan", {"device": device})
        sound = {card["name"] for card in plan["cards"] if not card.get("error")}
        assert sound >= {card["name"] for card in cards}, plan
        deadline, screens = time.monotonic() + 30, set[str]()
        while len(screens) < 2:
            assert time.monotonic() < deadline, f"{device} is no longer redrawn"
            screens.add(server.call("capture_screen", {"device": device})["image"]["base64"])
            time.sleep(0.1)


def faults(rounds: list[Round]) -> Iterator[str]:
    early, late = rounds[: len(rounds) // 2], rounds[len(rounds) // 2 :]
    # Each is how far it wanders by itself.
    for name, slack in (("memory", 4), ("threads", 2), ("files", 1)):
        before, after = (
            statistics.median(getattr(r, name) for r in part) for part in (early, late)
        )
        if after > before + slack:
            yield f"{name} grew from {before:g} to {after:g}"
    without, beside = (
        statistics.median(statistics.mean(r.milliseconds) for r in rounds if r.is_silent == silent)
        for silent in (False, True)
    )
    if beside > 2 * without:
        yield f"the silent device slowed calls from {without:.1f} to {beside:.1f} ms"


def start(stack: ExitStack) -> tuple[tuple[Interface, Interface], list[Json]]:
    sources, store = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
    stack.enter_context(changing(sources))
    host = stack.enter_context(website(sources))
    flags = [*simulated(store), "--image-dir", str(sources), "--connect-timeout", "3600"]
    with (store / "config.toml").open("a") as config:
        config.write(f"\nallow_hosts = ['{host}']\nmin_redraw = '5s'\n")
        config.write(f"weather.url = 'http://{host}/forecast.json'\n")
        config.writelines(f"clocks.{name}.address = '{own}'\n" for name, own in DEVICES.items())
    return stack.enter_context(http_server(flags)), live_cards(f"http://{host}", sources)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=5000, help=f"in each of {ROUNDS} rounds")
    calls, rounds = parser.parse_args().calls, []
    with ExitStack() as stack:
        ways, cards = start(stack)
        fill(ways[0], cards)
        print("| Calls | Silent device | Median ms | Mean ms | MB | Threads | Files |")
        print("|--:|---|--:|--:|--:|--:|--:|")
        for number in range(ROUNDS):
            rounds.append(last := play(ways, cards, calls, number))
            median, mean = statistics.median(last.milliseconds), statistics.mean(last.milliseconds)
            print(
                f"| {calls * len(rounds)} | {'yes' if last.is_silent else 'no'} | {median:.2f} "
                f"| {mean:.1f} | {last.memory:.1f} | {last.threads} | {last.files} |",
                flush=True,
            )
        check_cards(ways[1], cards)
    sys.exit("; ".join(faults(rounds[WARM_UP:])) or None)


if __name__ == "__main__":
    main()

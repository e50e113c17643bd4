"""Redraws, connections and writes in one day, beside version 0.2.0. Linux only, with libfaketime.

The day passes in steps of ten minutes, after a first screen that is not counted. After each step
the clock has to show what that version's previews draw for the same weather, figures and note.
0.2.0's counts vary a little: it trusts its record for an hour, and its timer fires each hour.
"""

import argparse
import base64
import io
import json
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from day_clock import Clock
from household import website
from interfaces import BIN, Json
from PIL import Image

START, STEP = datetime(2030, 3, 5, tzinfo=UTC), timedelta(minutes=10)
# From each of these hours on: the temperature and the WMO code of the sky.
WEATHER = {
    0: (6, 3), 5: (5, 3), 7: (7, 2), 9: (10, 2), 11: (13, 0), 14: (14, 0), 17: (12, 61),
    20: (9, 61), 23: (7, 3),
}  # fmt: skip
SKIES = {0: "Clear", 1: "Fair", 2: "Cloudy", 3: "Overcast", 61: "Rain"}
SHOWN_DAYS = 6
UPDATES = "09:20 10:10 10:50 11:30 13:40 14:20 15:10 16:30 17:20 18:10"
NOTES = {"12:20": "At lunch", "15:40": "On a call"}
SYNC = "03:00"
RECTS = {
    "weather": [0, 0, 400, 150],
    "Builds": [0, 150, 400, 50],
    "Reviews": [0, 200, 400, 50],
    "Tickets": [0, 250, 400, 50],
}
AGENTS = [*RECTS][1:]
SCREEN_TEST = "[profile.screen_test.NRF-5DBF28]\nchanged_ranges = true\n"


class Owner:
    """What is true at a moment of the day, whichever version has to show it."""

    def __init__(self, stack: ExitStack, build: Path, config: str):
        self.now, self.updates, self.reads = START, 0, 0
        host = stack.enter_context(website(self.forecast))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.clock = Clock(stack, folder, build, self.settings(host) + config, START)

    def settings(self, host: str) -> str:
        return ""

    def days(self) -> list[Json]:
        dates = (self.now + timedelta(days=n) for n in range(7))
        return [
            {"day": f"{d:%F}", "condition": d.day % 4, "high": 9 + d.day, "low": d.day}
            for d in dates
        ]

    def current(self) -> tuple[int, int]:
        return WEATHER[max(h for h in WEATHER if START + timedelta(hours=h) <= self.now)]

    def forecast(self, _request: Any) -> tuple[int, str]:
        """As Open-Meteo gives it."""
        self.reads += 1
        names = {"time": "day", "weather_code": "condition"}
        names |= {"temperature_2m_max": "high", "temperature_2m_min": "low"}
        daily = {name: [day[key] for day in self.days()] for name, key in names.items()}
        current = dict(zip(("temperature_2m", "weather_code"), self.current()))
        return 200, json.dumps({"current": current, "daily": daily})

    def weather(self) -> Json:
        """As an area's content."""
        raise NotImplementedError

    def content(self, area: str) -> Json:
        figure = self.updates * len(area)
        return {"text": f"{area}: {figure} done"} if area in AGENTS else self.weather()

    def area(self, name: str) -> Json:
        return {"area_name": name, "rect": RECTS[name], "content": self.content(name)}

    def preview(self, tool: str, arguments: Json) -> Image.Image:
        png = self.clock.call(tool, arguments | {"preview": True})["image"]["base64"]
        return Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")

    def expected(self) -> Image.Image:
        if note := NOTES.get(f"{self.now:%H:%M}"):
            return self.preview("render_template", {"name": "memo", "payload": {"text": note}})
        screen = Image.new("RGB", (400, 300))
        for name, (x, y, width, height) in RECTS.items():
            # In an empty slot, so that nothing comes from the server's own idea of the screen.
            alone = self.preview("upsert_screen_area", self.area(name) | {"slot": 2})
            screen.paste(alone.crop((x, y, x + width, y + height)), (x, y))
        return screen


class WithTimers(Owner):
    """Version 0.2.0: a timer for the weather, the time and each note's end, and `if_changed`."""

    def weather(self) -> Json:
        """Its areas take no template."""
        temperature, code = self.current()
        (today, *later), now = self.days()[:SHOWN_DAYS], f"{temperature}° {SKIES[code]}"
        rows = [
            [day["day"][5:] for day in later],
            [SKIES[day["condition"]] for day in later],
            [f"{day['high']}° / {day['low']}°" for day in later],
        ]
        heading = f"{today['day']}  {today['high']}° / {today['low']}°"
        return {"children": [heading, {"text": now, "size": 32}, {"rows": rows, "size": 12}]}

    def begin(self) -> None:
        for name in RECTS:
            self.clock.call(*self.update(name))

    def update(self, name: str) -> tuple[str, Json]:
        return "upsert_screen_area", self.area(name) | {"if_changed": True}

    def note(self, text: str) -> None:
        memo = {"name": "memo", "payload": {"text": text}, "slot": 1, "if_changed": True}
        self.clock.call("render_template", memo)

    def timers(self) -> None:
        if self.now.minute == 0:
            self.clock.call(*self.update("weather"))
        if f"{self.now:%H:%M}" == SYNC:
            self.clock.call("set_time", {})
        if f"{self.now - STEP:%H:%M}" in NOTES:
            self.clock.call("set_mode", {"mode": "image3", "if_changed": True})


class WithCards(Owner):
    """This version: it reads the weather, ends the notes and keeps the time by itself."""

    def settings(self, host: str) -> str:
        return f"[weather]\nurl = 'http://{host}/v1/forecast'\n"

    def weather(self) -> Json:
        """What the live card should come to. It is only previewed, never sent."""
        (today, *later), (temperature, code) = self.days()[:SHOWN_DAYS], self.current()
        payload = {"date": today["day"], "high": today["high"], "low": today["low"]}
        payload |= {"temperature": temperature, "condition": code, "forecast": later}
        return {"template": "weather", "payload": payload | {"credit": "Open-Meteo.com"}}

    def begin(self) -> None:
        weather = {"content": {"weather": [51.5, -0.1]}, "rect": RECTS["weather"]}
        self.clock.call("show", weather | {"name": "day", "area": "weather"})
        for name in AGENTS:
            self.clock.call(*self.update(name))

    def update(self, name: str) -> tuple[str, Json]:
        content = {"layout": self.content(name)}
        return "show", {"name": "day", "area": name, "rect": RECTS[name], "content": content}

    def note(self, text: str) -> None:
        memo = {"template": "memo", "payload": {"text": text}}
        self.clock.call("show", {"content": memo, "for": "10m"})

    def timers(self) -> None:
        """Only waits: each read, and each note's end, comes some seconds after its minute."""
        hours = (self.now - START) // timedelta(hours=1)
        self.clock.wait_until(lambda: self.reads > hours, "the weather to be read")


def update_together(owner: WithTimers | WithCards) -> None:
    clock, owner.updates = owner.clock, owner.updates + 1
    clock.asleep.touch()
    calls = [owner.update(name) for name in AGENTS]
    runs = [clock.call(tool, arguments | {"block": False})["data"] for tool, arguments in calls]
    clock.wait_until(lambda: clock.is_sought, "a search for the clock")
    clock.asleep.unlink()
    for run in runs:
        clock.call("get_run_status", {"run_id": run["run_id"], "wait": 60})


def step(owner: WithTimers | WithCards) -> None:
    clock, owner.now = owner.clock, owner.now + STEP
    minute = f"{owner.now:%H:%M}"
    clock.move_on(owner.now)
    owner.timers()
    if minute in UPDATES.split():
        update_together(owner)
    if minute in NOTES:
        owner.note(NOTES[minute])
    expected = owner.expected()
    clock.settle()
    if clock.screen() != expected:
        clock.wait_until(lambda: clock.screen() == expected, f"the screen of {minute}")
        clock.settle()


def live(kind: type[WithTimers | WithCards], build: Path, config: str, trace: bool) -> list[int]:
    with ExitStack() as stack:
        owner = kind(stack, build, config)
        clock = owner.clock
        owner.begin()
        clock.call("set_time", {})
        clock.settle()
        first = before = clock.counts()
        commands = len(clock.commands())
        while owner.now < START + timedelta(days=1):
            step(owner)
            if trace and (after := clock.counts()) != before:
                cost, before = [new - old for new, old in zip(after, before)], after
                print(
                    f"{owner.now:%H:%M}", kind.__name__, "tested" * bool(config), cost, flush=True
                )
        assert any(sent.startswith("dd") for sent in clock.commands()[commands:]), "no time sync"
        return [new - old for new, old in zip(clock.counts(), first)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the folder of 0.2.0's programs (commit 489095a)")
    parser.add_argument("--trace", action="store_true", help="print what each step cost")
    options = parser.parse_args()
    clocks = {"Any": "", "One that passed the screen test": SCREEN_TEST}
    with ProcessPoolExecutor(4) as pool:
        days = {
            name: (
                pool.submit(live, WithTimers, options.old, config, options.trace),
                pool.submit(live, WithCards, BIN, config, options.trace),
            )
            for name, config in clocks.items()
        }
        counts = {name: (old.result(), new.result()) for name, (old, new) in days.items()}
    print("| Clock | In a day | 0.2.0 | This version | Share |\n|---|---|--:|--:|--:|")
    for name, (olds, news) in counts.items():
        for what, old, new in zip(("Redraws", "Connections", "Writes"), olds, news):
            print(f"| {name} | {what} | {old} | {new} | {new / old:.2f} |")


if __name__ == "__main__":
    main()

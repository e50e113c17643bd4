"""Each kind of input, at any size. No two of its items are alike."""

import base64
import io
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from interfaces import PHOTO, Json
from PIL import Image

Call = tuple[str, Json]


@dataclass
class Kind:
    """`make` gives the calls for a size. The last is timed, and the others prepare for it."""

    name: str
    unit: str
    usual: int
    limit: int
    make: Callable[[int], list[Call]]


def words(count: int, seed: int = 0) -> str:
    dice = random.Random(seed)
    letters = (dice.choices("etaoinshrdlucm", k=dice.randint(2, 8)) for _ in range(count))
    return " ".join(map("".join, letters))


def hanzi(count: int) -> str:
    dice = random.Random(0)
    return "".join(chr(dice.randrange(0x4E00, 0x9FA5)) for _ in range(count))


def card(content: str | Json | list[str]) -> list[Call]:
    return [("show", {"content": content, "preview": True})]


def template(name: str, payload: Json) -> list[Call]:
    return [("render_template", {"name": name, "payload": payload, "preview": True})]


def listing(name: str, key: str, item: Callable[[int], object]) -> Callable[[int], list[Call]]:
    return lambda count: template(name, {key: [*map(item, range(count))]})


def lines(line: Callable[[int], str], head: str = "") -> Callable[[int], list[Call]]:
    return lambda count: card(head + "\n".join(map(line, range(count))))


def section(n: int) -> str:
    return f"## {words(2, n)}\n{words(12, n)} **{n}**\n- {words(4, n + 1)}\n- =={words(2, n)}==\n"


def nested(depth: int) -> list[Call]:
    element: Json = {"text": words(5)}
    for n in range(depth - 1):
        element = {"type": "row" if n % 2 else "column", "children": [words(1, n), element]}
    return template("custom", element)


def course(periods: int) -> list[Call]:
    days = "Mon", "Tue", "Wed", "Thu", "Fri"
    lessons = [[words(1, 5 * n + day) for n in range(periods)] for day in range(5)]
    return template("course", {"days": [{"day": d, "courses": c} for d, c in zip(days, lessons)]})


def photo(kind: str) -> Callable[[int], list[Call]]:
    def make(kilopixels: int) -> list[Call]:
        width, file = round((kilopixels * 1000 * 4 / 3) ** 0.5), io.BytesIO()
        Image.open(PHOTO).resize((width, width * 3 // 4)).save(file, kind, compress_level=1)
        source = base64.b64encode(file.getvalue()).decode()
        return [("upload_image", {"source": source, "preview": True})]

    return make


def svg(shapes: int) -> list[Call]:
    shape = '<circle cx="{0}" cy="{1}" r="9" fill="red"/><text x="{0}" y="{1}">{2}</text>'
    body = "".join(shape.format(n * 37 % 400, n * 53 % 300, n) for n in range(shapes))
    return [
        ("upload_image", {"source": f'<svg viewBox="0 0 400 300">{body}</svg>', "preview": True})
    ]


def batch(step: Callable[[int], Call]) -> Callable[[int], list[Call]]:
    def make(count: int) -> list[Call]:
        steps = [{"tool": tool, "arguments": own} for tool, own in map(step, range(count))]
        return [("run_batch", {"steps": steps})]

    return make


def slot_area(n: int) -> Call:
    rect = [n % 4 * 100, n // 4 * 37, 100, 37]
    area = {"area_name": f"a{n}", "rect": rect, "content": {"text": words(2, n)}}
    return "upsert_screen_area", area | {"show": False}


def cards(last: Call) -> Callable[[int], list[Call]]:
    def scheduled(n: int) -> Call:
        during = f"{n % 23:02}:{n % 60:02}-23:30"
        return "show", {"name": f"c{n}", "content": words(9, n), "during": during, "block": False}

    return lambda count: [*map(scheduled, range(count)), ("disconnect", {}), last]


def areas(count: int) -> list[Call]:
    each = [{"name": "c", "area": f"a{n}", "content": words(2, n)} for n in range(count)]
    made: list[Call] = [("show", area | {"block": False}) for area in each]
    return [*made, ("disconnect", {}), ("show", each[0] | {"content": "new", "preview": True})]


def calendar(count: int, rule: str = "", hours: int = 40_000) -> str:
    dice, now = random.Random(0), datetime.now(UTC)
    starts = (now + timedelta(hours=160 - dice.randrange(hours)) for _ in range(count))
    events = (
        f"BEGIN:VEVENT\nUID:{n}\nDTSTART;TZID=Europe/Berlin:{start:%Y%m%dT%H}0000\nDURATION:PT1H\n"
        f"{rule}SUMMARY:{words(3, n)}\nEND:VEVENT\n"
        for n, start in enumerate(starts)
    )
    return f"BEGIN:VCALENDAR\n{''.join(events)}END:VCALENDAR\n"


def feed(count: int) -> str:
    item = "<item><title>{}</title><description>{}</description></item>"
    items = "".join(item.format(words(8, n), words(100, n)) for n in range(count))
    return f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>'


def records(count: int) -> str:
    return json.dumps({"rows": [{"id": n, "name": words(2, n)} for n in range(count)]})


def written_kinds() -> list[Kind]:
    def timed(n: int) -> Json:
        return {"time": f"{n % 24}:00", "title": words(3, n), "location": words(1, n)}

    def metric(n: int) -> Json:
        return {"label": words(1, n), "value": n * 37, "unit": "ms"}

    def day(n: int) -> Json:
        return {"day": f"{n + 1}", "condition": n % 4, "high": n + 9, "low": n}

    def event(n: int) -> Json:
        return {"day": n % 28 + 1, "text": words(1, n)}

    return [
        Kind("Markdown", "sections", 4, 400, lines(section)),
        Kind("Markdown, one paragraph", "words", 100, 10_000, lambda n: card(words(n))),
        Kind("Markdown, Chinese", "hanzi", 200, 21_000, lambda n: card(hanzi(n))),
        Kind("Markdown, a list", "items", 10, 2000, lines(lambda n: f"- {words(3, n)}")),
        Kind("Markdown, a table", "rows", 8, 2000, lines(lambda n: f"|{n}|{words(2, n)}|", "|a|b|\n|-|-|\n")),
        Kind("Pages", "pages", 4, 64, lambda n: card([words(20, page) for page in range(n)])),
        Kind("Layout", "elements", 20, 499, listing("custom", "children", lambda n: words(3, n))),
        Kind("Layout, nested", "levels", 4, 16, nested),
        Kind("Layout, a table", "rows", 8, 499, listing("custom", "rows", lambda n: [n, words(2, n)])),
        Kind("Layout, a chart", "values", 48, 500, lambda n: template("custom", {"type": "line_chart", "values": [v * 37 % 50 for v in range(n)]})),
        Kind("`schedule`", "items", 6, 500, listing("schedule", "items", timed)),
        Kind("`todo`", "items", 8, 500, listing("todo", "items", lambda n: words(4, n))),
        Kind("`memo`", "items", 5, 500, listing("memo", "items", lambda n: words(4, n))),
        Kind("`metrics`", "items", 4, 500, listing("metrics", "items", metric)),
        Kind("`weather`", "days", 4, 10, listing("weather", "forecast", day)),
        Kind("`calendar`", "events", 5, 500, listing("calendar", "events", event)),
        Kind("`course`", "periods", 6, 24, course),
        Kind("`qrcode`", "bytes", 100, 2953, lambda n: template("qrcode", {"text": words(n)[:n]})),
        Kind("SVG", "labelled shapes", 100, 30_000, svg),
        Kind("JPEG", "kilopixels", 12_000, 119_900, photo("JPEG")),
        Kind("PNG", "kilopixels", 2000, 40_000, photo("PNG")),
        Kind("Batch of commands", "steps", 3, 32, batch(lambda _: ("set_time", {}))),
        Kind("Batch of areas", "steps", 3, 32, batch(slot_area)),
        Kind("Cards, `get_plan`", "cards", 6, 64, cards(("get_plan", {}))),
        Kind("Cards, `show`", "cards", 6, 64, cards(("show", {"name": "c0", "content": "new"}))),
        Kind("Areas of a card", "areas", 3, 32, areas),
        Kind("Areas of a slot", "areas", 3, 32, lambda n: [*map(slot_area, range(n)), ("capture_screen", {"slot": 3})]),
    ]  # fmt: skip


def fetched_kinds(folder: Path, site: str) -> list[Kind]:
    """`site` serves `folder`."""

    def served(text: str) -> str:
        (folder / "source").write_text(text)
        return f"{site}/source"

    def filled(count: int, markdown: str) -> list[Call]:
        return card({"data": {"t": served(records(count))}, "markdown": markdown})

    loop = "{% for row in t.rows %}- {{ row.name|title }}: {{ row.id }}\n{% endfor %}"
    weekly = "RRULE:FREQ=WEEKLY\n"
    return [
        Kind("Jinja, a loop", "rows", 10, 2000, lambda n: filled(n, loop)),
        Kind("Jinja, fields", "tags", 10, 2000, lambda n: filled(n, " ".join(f"{{{{ t.rows[{i}].id }}}}" for i in range(n)))),
        Kind("JSON in a card", "records", 1000, 20_000, lambda n: filled(n, "{{ t.rows|length }}")),
        Kind("JSON in `read_source`", "records", 1000, 80_000, lambda n: [("read_source", {"source": {"json": served(records(n))}})]),
        Kind("Calendar of five years", "events", 2000, 200_000, lambda n: card({"calendar": served(calendar(n))})),
        Kind("Calendar of one week", "events", 30, 2000, lambda n: card({"calendar": served(calendar(n, hours=160)), "days": 7})),
        Kind("Calendar, weekly", "series", 20, 2000, lambda n: card({"calendar": served(calendar(n, weekly))})),
        Kind("Feed", "items", 50, 40_000, lambda n: card({"feed": served(feed(n))})),
    ]  # fmt: skip

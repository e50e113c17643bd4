"""The stated limits of cards, their content and their sources, just under and just over."""

import gzip
import json
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from served import serve

KIB, MIB = 1 << 10, 1 << 20
SOURCES = []


class Sources(BaseHTTPRequestHandler):
    def do_GET(self):
        body, encoding = SOURCES[int(self.path[1:])]
        self.send_response(200)
        self.send_header("Content-Encoding", encoding)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    """Serves a text, and gives its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Sources) as web:

        def url(text, packed=False):
            body = text.encode()
            SOURCES.append((gzip.compress(body, 1), "gzip") if packed else (body, "identity"))
            return f"http://127.0.0.1:{web.server_port}/{len(SOURCES) - 1}"

        Thread(target=web.serve_forever, args=[0.05], daemon=True).start()
        yield url
        web.shutdown()


@pytest.fixture
def server(tmp_path):
    config = "default = 'NRF-5DBF28'\nzone = 'UTC'\nallow_hosts = ['127.0.0.1']"
    (tmp_path / "config.toml").write_text(config)
    with serve(tmp_path) as served:
        yield served


def filled(url, markdown="{{ t }}"):
    return {"content": {"data": {"t": url}, "markdown": markdown}}


def template(name, **payload):
    return {"content": {"template": name, "payload": payload}}


def padded(size):
    return "1" + " " * (size - 1)


def json_values(site, count):
    return filled(site(json.dumps({"a": 1, "b": [0] * (count - 3)})), "{{ t.a }}")


def kept_json(site, size):
    fields = json.dumps({"a": "x" * (size - len('{"a":""}'))})
    return filled(site(fields), "{{ t.a|length }}")


def sources(site, count):
    return {"content": {"data": {f"t{n}": site("1") for n in range(count)}, "markdown": "x"}}


def sources_of_pages(site, count):
    return {"content": [filled(site("1"))["content"] for _ in range(count)]}


def headlines(site, count):
    items = "".join(f"<item><title>News {n}</title></item>" for n in range(40))
    return {
        "content": {
            "feed": site(f'<rss version="2.0"><channel>{items}</channel></rss>'),
            "count": count,
        }
    }


def template_text(site, size):
    return filled(site("1"), "{{ t }}{#" + "x" * (size - len("{{ t }}{##}")) + "#}")


def course(days=1, periods=1):
    return template(
        "course", days=[{"day": f"D{n}", "courses": ["x"] * periods} for n in range(days)]
    )


def table_cells(_, count):
    return {"content": {"layout": {"rows": [["x"] * count]}}}


LIMITS = {
    "a card's name": (lambda _, n: {"content": "x", "name": "名" * n}, 64, "64"),
    "an area's name": (lambda _, n: {"content": "x", "area": "名" * n}, 64, "64"),
    "pages in a list": (lambda _, n: {"content": ["x"] * n}, 64, "64 pages"),
    "sources in data": (sources, 32, "32"),
    "sources in all": (sources_of_pages, 32, "32 sources"),
    "a read": (lambda site, n: filled(site(padded(n))), 32 * MIB, "32 MiB"),
    "a read unpacked": (lambda site, n: filled(site(padded(n), True)), 32 * MIB, "32 MiB"),
    "values in JSON": (json_values, 250_000, "250000"),
    "depth of JSON": (lambda site, n: filled(site("[" * n + "]" * n), "{{ t|length }}"), 64, "64"),
    "JSON that is kept": (kept_json, MIB, "1 MiB"),
    "headlines": (headlines, 30, "30"),
    "a template's text": (template_text, 64 * KIB, "64 KiB"),
    "a template's output": (lambda site, n: filled(site(str(n)), "{{ 'x' * t }}"), 64 * KIB, "64 KiB"),
    "branches": (lambda site, n: filled(site("1"), "{%if t%}x" + "{%elif t%}" * n + "{%endif%}"), 50, "50"),
    "a chart's values": (lambda _, n: template("custom", type="line_chart", values=[1] * n), 500, "500"),
    "a table's cells": (table_cells, 8 * 499, "500"),
    "a course's days": (lambda _, n: course(days=n), 7, "most 7"),
    "a course's periods": (lambda _, n: course(periods=n), 24, "most 24"),
    "a forecast's days": (lambda _, n: template("weather", forecast=[{"day": "x"}] * n), 10, "10"),
    "the last year": (lambda _, n: template("calendar", year=n, month=12), 2100, "2100"),
    "the first year": (lambda _, n: template("calendar", year=-n, month=1), -1901, "1901"),
    "the least `every`": (lambda site, n: filled(site("1")) | {"every": f"{-n}s"}, -1, "second"),
}  # fmt: skip


def cards(server):
    plan = server.call("get_plan")[1]
    return [card["name"] for card in plan["data"]["cards"]], plan["image"]


@pytest.mark.parametrize(("make", "limit", "named"), LIMITS.values(), ids=LIMITS)
def test_a_card_at_the_limit_is_shown_and_outlasts_one_past_it(server, site, make, limit, named):
    under = server.ask("POST", "/api/tools/show", make(site, limit))[1]
    assert under["ok"] and under["data"]["sent"], under
    before = cards(server)
    error = server.ask("POST", "/api/tools/show", make(site, limit + 1))[1]["error"]
    assert error["code"] == "INVALID_PARAM" and named in error["message"]
    assert cards(server) == before


def test_a_card_takes_32_areas_and_a_full_one_can_still_be_changed(server):
    for n in range(32):
        assert server.call("show", name="c", area=f"a{n}", content="x", block=False)[1]["ok"]
    assert server.call("show", name="c", area="a0", content="y")[1]["data"]["sent"]
    before = cards(server)
    error = server.call("show", name="c", area="a32", content="x")[1]["error"]
    assert error["code"] == "INVALID_PARAM" and "32 areas" in error["message"]
    assert cards(server) == before


def read_calendar(server, site, events):
    body = "".join(f"BEGIN:VEVENT\nUID:{n}\n{own}\nEND:VEVENT\n" for n, own in enumerate(events))
    source = {"calendar": site(f"BEGIN:VCALENDAR\n{body}END:VCALENDAR\n")}
    window = {"from": "2030-01-01", "to": "2030-01-02"}
    value = server.call("read_source", source=source, **window)[1]["data"]["value"]
    return [event["summary"] for event in value["events"]], " ".join(value.get("warnings", []))


def test_a_calendar_gives_its_first_2000_events_and_warns_of_more(server, site):
    def events(count):
        starts = (datetime.fromisoformat("2030-01-01") + timedelta(seconds=n) for n in range(count))
        return [f"SUMMARY:{n}\nDTSTART:{at:%Y%m%dT%H%M%S}" for n, at in enumerate(starts)][::-1]

    first = [*map(str, range(2000))]
    assert read_calendar(server, site, events(1999)) == (first[:-1], "")
    summaries, warning = read_calendar(server, site, events(2001))
    assert summaries == first and "2000" in warning


def test_an_event_may_recur_100_times_a_day(server, site):
    def events(count):
        often = f"SUMMARY:Often\nDTSTART:20300101T000000\nRRULE:FREQ=MINUTELY;COUNT={count}"
        return [often, "SUMMARY:Once\nDTSTART:20300101T120000"]

    assert read_calendar(server, site, events(100)) == (["Often"] * 100 + ["Once"], "")
    summaries, warning = read_calendar(server, site, events(101))
    assert summaries == ["Once"] and "Often" in warning and "recurs too often" in warning


def test_read_source_shortens_json_past_64_kib_and_says_so(server, site):
    def value(size):
        return ["x"] * 16_000 + ["x" * (size - len('"x",') * 16_000 - len('[""]'))]

    def read(size):
        source = {"json": site(json.dumps(value(size)))}
        return server.call("read_source", source=source)[1]["data"]["value"]

    assert read(64 * KIB) == value(64 * KIB)
    assert read(64 * KIB + 1) == ["x"] * 100 + ["… 15901 more"]


def loops(steps):
    """A turn of the inner loop takes four."""
    inner = "{% for b in range(1000) %}{% endfor %}"
    return f"{{% for a in range({steps // 4000}) %}}{inner}{{% endfor %}}x"


def tag(words):
    return "{{ " + "-" * (1 - words % 2) + "t" + "+1" * ((words - 1) // 2) + " }}"


@pytest.mark.parametrize(
    ("make", "under", "over", "named"),
    [(loops, 450_000, 550_000, "500000 steps"), (tag, 200, 201, "200 words")],
)
def test_a_templates_work_is_bounded(server, site, make, under, over, named):
    assert server.call("show", preview=True, **filled(site("1"), make(under)))[1]["ok"]
    assert named in server.call("show", **filled(site("1"), make(over)))[1]["error"]["message"]

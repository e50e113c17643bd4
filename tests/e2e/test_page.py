"""What an owner does on the web page, in Chromium. Needs playwright, and chromium on PATH."""

import base64
import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect
from served import CARD, CARD_BASE64, TOKEN
from visiting import FILES, HALL, PHONE, TWO_CLOCKS, documents, picture

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
OTHER_CARD = CARD.with_name("card-296x128.png")
RSS = '<rss version="2.0"><channel><title>News</title>{}</channel></rss>'
ITEMS = "".join(f"<item><title>Story {n}</title></item>" for n in range(5))


def test_two_clocks_are_sent_to_at_once_and_each_result_names_its_clock(site, visit):
    home = site(config=TWO_CLOCKS, radio=True)
    owner = visit(home)
    home.drowsy.touch()
    owner.write("For the hall")
    waiting = owner.send("busy")
    expect(waiting).to_contain_text(re.compile("hall.*Waiting for the clock"))
    owner("#device").select_option("desk")
    owner.add("photo")
    owner("[type=file]").set_input_files(CARD)
    expect(owner.send()).to_contain_text(re.compile("desk.*Sent"))
    assert home.second.pictures() == [home.drawn({"picture": CARD_BASE64}, device="desk")]
    assert home.radio.pictures() == []
    home.drowsy.unlink()
    expect(owner(".run", has_text="hall")).to_contain_text("Sent")
    assert home.radio.pictures() == [home.drawn("For the hall", device="hall")]
    owner.sees(home.second.pictures()[0])

    owner("#device").select_option("hall")
    owner.button("Edit: For the hall").click()
    expect(owner("#editor-title")).to_be_visible()
    owner.field("Your note").fill("Edited")
    owner.send()
    assert home.radio.pictures()[-1] == home.drawn("Edited", device="hall")
    owner.button("Remove: Edited").click()
    owner.press(owner.button("Remove"))
    assert [len(home.cards(device=name)) for name in ["hall", "desk"]] == [0, 1]


def test_the_page_opens_on_the_screen_its_reason_and_a_timeline_that_previews_any_hour(site, visit):
    home = site()
    home.call("set_time")
    home.call("show", content="All day", name="base")
    hour = (datetime.now(UTC) + timedelta(hours=3)).hour
    home.call("show", content="Lunch", name="lunch", during=f"{hour:02}:00-{(hour + 3) % 24:02}:00")
    owner = visit(home)
    owner.sees(home.drawn("All day"))
    expect(owner("#why")).to_contain_text("“base” is the card that started last")
    expect(owner("#facts")).to_contain_text(re.compile(r"Battery \d+%.*Time set"))
    expect(owner("#changes button").first).to_contain_text(f"{hour:02}:00lunch")
    owner("#hour").fill("4")
    owner.sees(home.drawn("Lunch"))
    expect(owner("#why")).to_contain_text("“lunch”")
    owner.button("Back to now").click()
    owner.sees(home.drawn("All day"))


def test_a_card_is_timed_scheduled_and_named(site, visit):
    home = site()
    owner = visit(home)
    owner.write("Soon")
    owner.field("When").select_option("for")
    owner.field("How long").fill("1,5")
    owner("[name=unit]").select_option("h")
    owner.field("Card’s name").fill(MARKUP)
    owner.send()
    assert [(card["name"], card["for"]) for card in home.cards()] == [(MARKUP, "1h 30m")]
    expect(owner(".card strong")).to_have_text(MARKUP)
    owner.button(f"Edit: {MARKUP}").click()
    expect(owner("#editor-title")).to_be_visible()
    owner.field("When").select_option("weekly")
    for day in ["Sat", "Sun"]:
        owner.field(day).uncheck()
    owner.field("From").fill("22:00")
    owner.field("To").fill("06:00")
    owner.send()
    [card] = home.cards()
    assert (card["content"], card["during"], card["for"]) == ("Soon", "mon-fri 22:00-06:00", None)
    expect(owner(".card")).to_contain_text("Mon–Fri 22:00–06:00")
    assert owner.page.title() == "ppclock"


def test_two_cards_share_the_screen_and_each_part_is_edited_or_removed(site, visit):
    home = site()
    home.call("show", content="First", name="day")
    owner = visit(home)
    owner.write("Second")
    owner.field("Where").select_option("day")
    owner.field("Which part").select_option("top")
    expect(owner("#send")).to_be_enabled()
    previewed = owner.canvas()
    owner.send()
    assert home.screen() == previewed
    owner.button("Edit: First").click()
    expect(owner("#editor-title")).to_be_visible()
    owner.field("Your note").fill("Third")
    owner.send()
    areas = [(area["content"], area["rect"]) for area in home.cards()[0]["areas"]]
    assert areas == [("Third", [0, 150, 400, 150]), ("Second", [0, 0, 400, 150])]
    owner.button("Remove: Second").click()
    owner.press(owner.button("Remove"))
    assert home.screen() == home.drawn("Third")


def test_a_card_that_exists_moves_in_beside_another(site, visit):
    home = site()
    home.call("show", content={"picture": CARD_BASE64}, name="photo")
    home.call("show", content="Words", name="day")
    owner = visit(home)
    owner.button("Edit: photo").click()
    owner.field("Where").select_option("day")
    owner.send()
    expect(owner(".card")).to_have_count(1)
    contents = [area["content"] for area in home.cards()[0]["areas"]]
    assert contents == ["Words", {"picture": "(left out)", "enhance": True}]


def test_a_calendar_the_weather_and_a_feed_are_added_and_a_failing_one_is_reported(site, visit):
    today = datetime.now(UTC)
    event = f"UID:1\nDTSTART;VALUE=DATE:{today + timedelta(days=1):%Y%m%d}\nSUMMARY:Dentist"
    days = [f"{today + timedelta(days=n):%Y-%m-%d}" for n in range(3)]
    daily = {"weather_code": [2] * 3, "temperature_2m_max": [7] * 3, "temperature_2m_min": [1] * 3}
    web = {
        "/a.ics": f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n",
        "/hush": RSS.format(ITEMS),
        "/search": {
            "results": [{"name": "Oslo", "country": "Norway", "latitude": 60, "longitude": 11}]
        },
        "/forecast": {
            "utc_offset_seconds": 0,
            "current": {"temperature_2m": 4, "weather_code": 2},
            "daily": {"time": days, **daily},
        },
    }
    with documents(web) as url:
        weather = f'[weather]\nurl = "{url}/forecast"\ngeocoding_url = "{url}/search"\n'
        home = site(config=f'allow_hosts = ["127.0.0.1"]\n{weather}')
        owner = visit(home, **PHONE)
        owner.add("calendar")
        owner.field("Calendar link").fill(f"{url}/none.ics")
        expect(owner("#stage")).to_contain_text("No calendar could be read there")
        for kind, label, typed, seen in [
            ("calendar", "Calendar link", f"{url}/a.ics", "Dentist"),
            ("weather", "Place", "Oslo", "Oslo"),
            ("feed", "Feed address", f"{url}/hush", "Story 4"),
        ]:
            owner.add(kind)
            owner.field(label).fill(typed)
            owner.send()
            assert seen in str(home.call("capture_screen")["text"])

        owner.button("Edit: Feed · 127.0.0.1").click()
        expect(owner.field("Feed address")).to_have_attribute(
            "placeholder", re.compile("unchanged")
        )
        owner.field("Headlines").fill("2")
        owner.send()
        text = str(home.call("capture_screen")["text"])
        assert "Story 1" in text and "Story 2" not in text

        del web["/hush"]
        name = home.call("get_plan")["showing"]
        home.call("show", name=name, content={"keep": True}, every="1s")
        expect(owner("#alerts")).to_contain_text(re.compile("could not be updated.*404"))


def test_photos_are_uploaded_once_keep_their_own_adjustments_and_make_a_slideshow(site, visit):
    home = site()
    owner = visit(home)
    uploads = []
    owner.page.on("request", lambda r: "base64" in (r.post_data or "") and uploads.append(r))
    owner.add("photo")
    owner("[type=file]").set_input_files(CARD)
    owner.field("Fill").check()
    owner.field("90°").check()
    owner("summary").first.click()
    owner.field("Brightness").fill("0.6")
    look = {"fit": "cover", "rotate": 90, "brightness": 0.6, "enhance": True}
    first = home.drawn({"picture": CARD_BASE64, **look})
    owner.sees(first)
    owner("[type=file]").set_input_files(OTHER_CARD)
    expect(owner.field("Brightness")).to_have_value("1")
    owner.field("Turn or refresh").select_option("5m")
    owner.send()
    [card] = home.cards()
    assert home.screen() == first and len(uploads) == 2
    hidden = {"picture": "(left out)"}
    assert card["content"] == [hidden | look, hidden | {"enhance": True}] and card["every"] == "5m"

    owner.button("Edit: Slideshow of 2").click()
    owner.button("Remove this photo").last.click()
    owner.send()
    assert home.cards()[0]["content"] == hidden | look and home.screen() == first


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_photo_may_be_dropped_or_pasted_on_any_tab(site, visit, way):
    home = site()
    owner = visit(home)
    script = """([way, encoded]) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(atob(encoded), c => c.charCodeAt(0))], "card"));
        const init = {bubbles: true, dataTransfer: data, clipboardData: data};
        document.body.dispatchEvent(new (way == "drop" ? DragEvent : ClipboardEvent)(way, init));
    }"""
    owner.page.evaluate(script, [way, CARD_BASE64])
    owner.sees(home.drawn({"picture": CARD_BASE64}))


def test_a_file_that_is_no_picture_or_too_large_is_explained(site, visit, tmp_path):
    owner = visit(site())
    owner.add("photo")
    for size, words in [(1000, "not a picture"), ((32 << 20) + 1, "larger than 32 MiB")]:
        (tmp_path / "film.png").write_bytes(bytes(size))
        owner("[type=file]").set_input_files(tmp_path / "film.png")
        expect(owner("#stage")).to_contain_text(re.compile(f"film.png: .*{words}"))
        expect(owner("#send")).to_be_disabled()
        owner.button("Remove this photo").click()


def test_rows_are_added_moved_and_removed(site, visit):
    home = site()
    owner = visit(home)
    owner.add("template", "todo")
    owner.field("Text").fill("Milk")
    for text in ["Eggs", "", "Tea"]:
        owner.button("Add a row").click()
        owner.page.keyboard.type(text)
    rows = owner("#content li")
    rows.nth(3).get_by_label("Done").check()
    rows.nth(3).get_by_label("More").click()
    rows.nth(3).get_by_label("Note").fill("green")
    rows.nth(3).get_by_label("Move up").click()
    owner.page.keyboard.press("Enter")
    rows.nth(0).get_by_label("Remove this row").click()
    owner.send()
    items = [{"text": "Tea", "done": True, "note": "green"}, {"text": "Eggs"}]
    assert home.cards()[0]["content"] == {"template": "todo", "payload": {"items": items}}


def test_an_agents_template_is_edited_and_loses_nothing(site, visit):
    home = site()
    owner = visit(home)
    through_form = """async (content) => {
        const {formFor, makeForm} = await import("./page/kinds.js");
        return makeForm(...formFor(content)).read([]).content;
    }"""
    for each in home.call("list_templates")["templates"]:
        content = {"template": each["name"], "payload": each["example"]}
        assert home.drawn(owner.page.evaluate(through_form, content)) == home.drawn(content)


def test_a_shrunken_dither_keeps_its_light(site, visit):
    dots = Image.frombytes("1", (400, 300), (b"\xaa" * 50 + b"\x55" * 50) * 150)
    file = io.BytesIO()
    dots.save(file, "PNG")
    home = site()
    home.call("upload_image", source=base64.b64encode(file.getvalue()).decode())
    owner = visit(home, **PHONE)
    expect(owner("#screen canvas")).to_be_visible()
    shown = owner.canvas().convert("L")
    light = shown.point(lambda value: round(255 * (value / 255) ** 2.2))
    assert shown.width == owner("#screen canvas").bounding_box()["width"] < 400
    # Averaging in sRGB would give 56.
    assert ImageStat.Stat(light).mean[0] == pytest.approx(127.5, abs=4)


def test_a_slot_is_a_card_and_others_changes_appear(site, visit):
    home = site()
    owner = visit(home)
    home.call("clear_screen")
    home.call("upload_image", source=CARD_BASE64, slot=2, show=False)
    owner.press(owner.button("Show now: Slot 2"))
    assert home.call("capture_screen")["shown_slot"] == 2
    owner.sees(picture(CARD_BASE64))
    owner.button("Remove: Slot 2").click()
    owner.page.keyboard.press("Escape")
    owner("#tab-clock").click()
    owner.field("Blank from").select_option("22")
    owner.press(owner.button("Set hours"))
    expect(owner("#sleep-now")).to_contain_text("from 22:00 to 07:00")
    assert "slot2" in [card["name"] for card in home.cards()]


def test_the_core_tools_are_enough_to_send_a_photo_and_any_template(site, visit):
    home = site("--tools", "core", config=f'[clocks.hall]\naddress = "{HALL}"', radio=True)
    owner = visit(home)
    owner.add("photo")
    owner("[type=file]").set_input_files(CARD)
    owner.field("Keep it in a slot").select_option("0")
    owner.send()
    owner.add("template", "todo")
    owner.field("Text").fill("牛奶")
    owner.field("Keep it in a slot").select_option("")
    owner.send()
    previewed = owner.canvas()
    owner("#tab-clock").click()
    owner.press(owner.button("Show slot 0"))
    photo = home.reply("upload_image", source=CARD_BASE64, enhance=True, preview=True)["image"]
    assert home.radio.pictures() == [picture(photo["base64"]), previewed, picture(photo["base64"])]


@pytest.mark.parametrize(
    ("family", "offered"),
    [
        ("gicisky", ["Stop using red"]),
        # Its usual panel has no colour.
        ("opendisplay", []),
        ("epd-nrf5", ["Set the time", "Clock", "Calendar", "Stop using red"]),
    ],
)
def test_another_family_takes_cards_and_is_offered_only_what_it_can_do(
    site, visit, family, offered
):
    home = site(f"--simulate={family}")
    owner = visit(home)
    owner.write("Hello")
    owner.send()
    assert home.screen() == home.drawn("Hello")
    owner("#tab-clock").click()
    everywhere = ["Clear the screen", "Connect now", "Free it for a phone"]
    expect(owner("#clock button").filter(visible=True)).to_have_text(offered + everywhere)


def test_a_token_is_asked_for_and_never_put_in_a_url(site, visit):
    home = site(token=TOKEN)
    owner = visit(home)
    page, urls = owner.page, []
    page.on("request", lambda request: urls.append(request.url))
    for typed in ["guess", f" {TOKEN} "]:
        expect(owner("#wrong-token")).to_be_visible(visible=typed != "guess")
        owner("#token").fill(typed)
        page.keyboard.press("Enter")
    expect(owner("main")).to_be_visible()
    page.reload()
    owner.write("Hello")
    owner.send()
    assert home.served.ask("POST", "/api/page/overview", {})[0] == 401
    assert not any(TOKEN in url for url in [*urls, page.url])
    assert TOKEN not in page.evaluate("JSON.stringify(localStorage)")
    owner("#tab-clock").click()
    owner.button("Forget the token").click()
    expect(owner("#login")).to_be_visible()


def test_the_keyboard_alone_sends_a_note(site, visit):
    home = site()
    owner = visit(home)
    keyboard = owner.page.keyboard

    def tab_to(selector):
        for _ in range(40):
            keyboard.press("Tab")
            if owner.page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#tab-plan")
    keyboard.press("ArrowRight")
    tab_to("textarea")
    keyboard.type("Back at six")
    tab_to("#send")
    expect(owner("#send")).to_be_enabled()
    keyboard.press("Enter")
    expect(owner("#tab-plan")).to_be_focused()
    assert home.screen() == home.drawn("Back at six")


def test_the_language_follows_the_browser_and_a_change_keeps_what_was_typed(site, visit):
    owner = visit(site(), locale="zh-CN")
    owner.add("template", "memo")
    owner.field("落款").fill("爸爸")
    owner.button("English").click()
    expect(owner.field("Signature")).to_have_value("爸爸")
    owner.page.reload()
    expect(owner("#tab-plan")).to_have_text("Plan")
    entries = "async name => Object.entries((await import(`./page/${name}.js`)).default)"
    en, zh = (
        {key: set(re.findall(r"{\w+}", words)) for key, words in owner.page.evaluate(entries, name)}
        for name in ["en", "zh"]
    )
    assert en == zh


def test_every_file_is_served_under_a_policy_that_forbids_markup_and_framing(site, visit):
    page = visit(site()).page
    for file in FILES.iterdir():
        if file.suffix != ".rs":
            path = "" if file.name == "index.html" else f"page/{file.name}"
            response = page.request.get(page.url + path)
            assert response.body() == file.read_bytes(), file.name
            policy = response.headers["content-security-policy"]
            assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
            assert "unsafe" not in policy
    other = page.context.new_page()
    other.goto(page.url)
    with pytest.raises(Exception, match="TrustedHTML"):
        other.evaluate("document.body.innerHTML = '<b>'")

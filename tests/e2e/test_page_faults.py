"""The web page when things go wrong: sleeping clocks, lost servers, slow networks, hasty fingers."""

import re
import signal

import pytest
from playwright.sync_api import expect
from served import CARD, CARD_BASE64
from visiting import HALL, PHONE, TWO_CLOCKS, picture

ONE_CLOCK = f'[clocks.hall]\naddress = "{HALL}"'


def put_to_sleep(home):
    home.call("disconnect")
    home.drowsy.touch()


def hold(owner, tool):
    """Keeps each call of a tool from the server until `release` is called."""
    held, pattern = [], f"**/api/page/{tool}"
    is_open = False
    owner.page.route(pattern, lambda route: route.continue_() if is_open else held.append(route))

    def release():
        nonlocal is_open
        is_open = True
        for route in held:
            route.continue_()

    return held, release


def test_no_send_replaces_a_card_unless_that_was_chosen(site, visit):
    home = site()
    one, other = visit(home), visit(home)
    for owner, note in [(one, "A"), (other, "B")]:
        owner.write(note)
        expect(owner("#send")).to_be_enabled()
    held, release = hold(one, "show")
    one.send("busy")
    other.send()
    one.write("C")
    release()
    expect(one(".run", has_text="Sent")).to_be_visible()
    one.send()
    assert sorted(card["content"] for card in home.cards()) == ["A", "B", "C"]

    one.write("Mine")
    one.field("Card’s name").fill("door")
    expect(one("#send")).to_be_enabled()
    held, release = hold(one, "show")
    run = one.send("busy")
    one.until(lambda: held)
    home.call("show", content="Theirs", name="door")
    release()
    expect(run).to_have_attribute("data-state", "failed")
    expect(one("#stage")).to_contain_text("Another card has this name")
    assert home.screen() == home.drawn("Theirs")


def test_a_send_that_is_stopped_half_way_leaves_the_old_picture_on_show(site, visit):
    home = site(config=ONE_CLOCK, radio=True)
    home.call("upload_image", source=CARD_BASE64)
    owner = visit(home)
    home.drowsy.touch()
    owner.write("New")
    owner.send("busy")
    expect(owner(".run progress")).to_have_attribute("value", re.compile(r"0\.\d"))
    owner("#tab-plan").click()
    expect(owner.card("Slot 0")).to_contain_text("On the screen")
    owner.button("Stop").click()
    expect(owner(".run", has_text="Stopped")).to_be_visible()
    owner.sees(picture(CARD_BASE64))
    expect(owner(".card")).to_have_text([re.compile("Slot 0.*On the screen")])
    assert all(shown == picture(CARD_BASE64) for shown in home.radio.pictures())


def test_after_a_time_out_the_old_card_is_on_show_and_the_failure_stays(site, visit):
    home = site(config=ONE_CLOCK, radio=True)
    home.call("show", content="Old")
    put_to_sleep(home)
    home.end(signal.SIGTERM)
    home.line += ["--connect-timeout", "1"]
    home.start()
    owner = visit(home)
    owner.write("New")
    expect(owner.send("failed")).to_contain_text("Saved, but not on the screen yet")
    expect(owner.card("New")).to_contain_text("Not sent yet")
    expect(owner.card("Old")).to_contain_text("On the screen")
    owner.sees(home.drawn("Old"))
    owner.write("More")
    owner.page.reload()
    expect(owner(".run")).to_contain_text("The clock did not answer")
    owner.button("Dismiss").click()
    expect(owner(".run")).to_have_count(0)

    owner("#tab-clock").click()
    run = owner.press(owner.button("Stop using red"), "failed")
    expect(run).to_contain_text("Saved, but not on the screen yet")
    expect(owner.button("Use red again")).to_be_visible()
    assert home.call("device_status", connect=False)["mono"]


def test_typing_and_reloading_keep_the_run_the_text_and_the_clock(site, visit):
    home = site(config=TWO_CLOCKS.replace('default = "hall"', ""), radio=True)
    home.drowsy.touch()
    owner = visit(home)
    owner("#device").select_option("hall")
    owner.write("First")
    owner.send("busy")
    owner.field("Your note").fill("First and more")
    expect(owner(".run")).to_contain_text("Waiting for the clock")
    owner.page.reload()
    expect(owner(".run")).to_contain_text("Waiting for the clock")
    expect(owner.field("Your note")).to_have_value("First and more")
    expect(owner("#device")).to_have_value("hall")
    other = visit(home)
    other("#device").select_option("hall")
    expect(other(".run")).to_contain_text("Started elsewhere")
    owner.button("Stop").click()
    expect(owner(".run", has_text="Stopped")).to_be_visible()
    assert home.cards(device="hall") == []


def test_a_draft_that_is_sent_across_a_reload_is_cleared(site, visit):
    home = site(config=ONE_CLOCK, radio=True)
    home.drowsy.touch()
    owner = visit(home)
    owner.write("Once")
    owner.field("Card’s name").fill("door")
    expect(owner.send("busy")).to_contain_text("Waiting for the clock")
    owner.page.reload()
    expect(owner.field("Your note")).to_have_value("Once")
    home.drowsy.unlink()
    expect(owner(".run")).to_contain_text("Sent")
    owner("#tab-editor").click()
    assert [owner.field(label).input_value() for label in ["Your note", "Card’s name"]] == ["", ""]


def test_a_name_is_not_taken_by_its_own_send(site, visit):
    owner = visit(site())
    owner.write("Mine")
    owner.field("Card’s name").fill("door")
    _, release = hold(owner, "get_run_status")
    run = owner.send("busy")
    expect(owner(".card")).to_have_count(1)
    assert owner("[aria-invalid]").count() == 0
    owner.field("Your note").fill("Another")
    expect(owner("#stage")).to_contain_text("Another card has this name")
    release()
    expect(run).to_contain_text("Sent")
    expect(owner.field("Your note")).to_have_value("Another")


def start_moving(home, visit):
    """Gives an owner who is about to move the card "door" in beside "day"."""
    home.call("show", content="Moving", name="door")
    home.call("show", content="Words", name="day")
    owner = visit(home)
    owner.button("Edit: door").click()
    owner.field("Where").select_option("day")
    expect(owner("#send")).to_be_enabled()
    return owner


def test_a_card_that_moves_while_the_page_is_reloaded_is_there_once(site, visit):
    home = site(config=ONE_CLOCK, radio=True)
    owner = start_moving(home, visit)
    put_to_sleep(home)
    expect(owner.send("busy")).to_contain_text("Waiting for the clock")
    owner.page.reload()
    home.drowsy.unlink()
    expect(owner(".run")).to_contain_text("Sent")
    [card] = home.cards()
    assert [area["content"] for area in card["areas"]] == ["Words", "Moving"]


def test_a_move_that_fails_says_why_and_leaves_the_card(site, visit):
    home = site()
    owner = start_moving(home, visit)
    held, release = hold(owner, "show")
    run = owner.send("busy")
    owner.until(lambda: held)
    home.call("show", content="Full", name="day", area="a", rect=[0, 0, 400, 300], replace=True)
    release()
    expect(run).to_contain_text(re.compile("Send.*That cannot be used.*no free room"))
    assert sorted(card["name"] for card in home.cards()) == ["day", "door"]
    expect(owner.field("Your note")).to_have_value("Moving")


def test_an_edit_that_cannot_be_opened_says_why(site, visit):
    home = site()
    home.call("show", content="Going", name="door")
    owner = visit(home)
    expect(owner(".card canvas")).to_be_visible()
    held, release = hold(owner, "get_card")
    owner.button("Edit: door").click()
    owner.until(lambda: held)
    home.call("dismiss", name="door")
    release()
    expect(owner('.run[data-state="failed"]')).to_contain_text(
        re.compile("Edit.*That cannot be used.*there is no .*door")
    )
    expect(owner("#editor")).to_be_hidden()


def test_a_run_that_ended_while_the_page_was_offline_and_the_server_restarted_is_sent(site, visit):
    home = site(config=ONE_CLOCK, radio=True)
    home.drowsy.touch()
    owner = visit(home)
    owner.write("Through")
    run = owner.send("busy")
    expect(run).to_contain_text("Waiting for the clock")
    owner.page.context.set_offline(True)
    expect(run).to_contain_text("Waiting for the server")
    home.drowsy.unlink()
    owner.until(lambda: '"done"' in (home.folder / "state/runs/journal.json").read_text())
    home.end(signal.SIGKILL)
    home.start()
    asked = []
    owner.page.on("request", lambda request: "run" in request.url and asked.append(request))
    owner.page.context.set_offline(False)
    expect(owner(".run", has_text="Sent")).to_be_visible()
    assert len(asked) < 5


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "ended"])
def test_a_server_that_goes_is_reported_and_the_page_recovers(site, visit, ending):
    home = site(config=ONE_CLOCK, radio=True)
    home.drowsy.touch()
    owner = visit(home)
    owner.write("Lost")
    run = owner.send("busy")
    expect(run).to_contain_text("Waiting for the clock")
    owner.add("photo")
    owner("[type=file]").set_input_files(CARD)
    owner.sees(home.drawn({"picture": CARD_BASE64}))
    home.end(ending)
    expect(owner("#trouble")).to_contain_text("The server cannot be reached")
    expect(owner("#link")).to_have_text("No server")
    owner.field("180°").check()
    expect(owner("#send")).to_be_disabled()
    home.drowsy.unlink()
    home.start()
    expect(run).to_contain_text("It was cut short")
    expect(owner("#trouble")).to_be_empty()
    wanted = home.drawn({"picture": CARD_BASE64, "rotate": 180})
    owner.sees(wanted)
    owner.send()
    assert home.radio.pictures() == [wanted]


def test_a_frozen_server_is_reported_and_nothing_is_sent_unseen(site, visit):
    home = site()
    owner = visit(home)
    home.served.process.send_signal(signal.SIGSTOP)
    owner.write("Thawed")
    expect(owner("#trouble")).to_contain_text("The server cannot be reached")
    expect(owner("#send")).to_be_disabled()
    owner("#send").dispatch_event("click")
    home.served.process.send_signal(signal.SIGCONT)
    owner.sees(home.drawn("Thawed"))
    expect(owner("#trouble")).to_be_empty()
    expect(owner("#send")).to_be_enabled()
    assert home.cards() == []


def test_a_clock_with_a_damaged_store_shows_nothing_of_another(site, visit):
    home = site(config=TWO_CLOCKS)
    for name in ["hall", "desk"]:
        home.call("show", content="Note", name=f"{name} card", device=name)
    for file in home.on_disk(b"desk card"):
        file.write_text("{")
    owner = visit(home)
    expect(owner.card("hall card")).to_be_visible()
    owner("#device").select_option("desk")
    expect(owner("#trouble")).to_contain_text("store")
    expect(owner("#device")).to_have_value("desk")
    expect(owner(".card, #facts li")).to_have_count(0)
    expect(owner("#screen canvas")).to_be_hidden()
    owner("#device").select_option("hall")
    expect(owner.card("hall card")).to_be_visible()


def test_on_a_slow_network_what_was_previewed_at_the_press_is_sent(site, visit):
    home = site()
    owner = visit(home)
    owner.write("Pressed")
    expect(owner("#send")).to_be_enabled()
    _, release = hold(owner, "*")
    run = owner.send("busy")
    owner.button("Clear").click()
    owner("#tab-clock").click()
    release()
    expect(run).to_contain_text("Sent")
    assert home.screen() == home.drawn("Pressed")

    owner.add("photo")
    owner("[type=file]").set_input_files(CARD)
    expect(owner("#send")).to_be_enabled()
    held, release = hold(owner, "show")
    owner.field("90°").check()
    owner("#send").dispatch_event("click")
    owner.until(lambda: held)
    assert [route.request.post_data_json.get("preview") for route in held] == [True]
    owner.field("180°").check()
    release()
    owner.send()
    assert home.screen() == home.drawn({"picture": CARD_BASE64, "rotate": 180})


def test_a_double_tap_acts_once(site, visit):
    home = site()
    owner = visit(home, timers="// As they are.", **PHONE)
    calls = []
    owner.page.on("request", lambda r: '"block"' in (r.post_data or "") and calls.append(r.url))
    owner.page.on("request", lambda r: "stop_run" in r.url and calls.append(r.url))
    # The second tap goes to whatever lies under the finger once the page has been drawn again.
    twice = """async (button) => {
        button.scrollIntoView({block: "center"});
        const {x, y, width, height} = button.getBoundingClientRect();
        button.click();
        await new Promise((resolve) => setTimeout(resolve, 150));
        document.elementFromPoint(x + width / 2, y + height / 2).closest("button")?.click();
    }"""
    owner.write("Once")
    expect(owner("#send")).to_be_enabled()
    owner("#send").evaluate(twice)
    expect(owner.card("Once")).to_be_visible()
    owner("#tab-clock").click()
    owner.button("Invert").evaluate(twice)
    expect(owner('.run[data-state="busy"]')).to_have_count(0)
    assert [url.rsplit("/", 1)[1] for url in calls] == ["show", "toggle"]


def test_only_what_was_typed_is_sent_and_numbers_are_understood_or_asked_about(site, visit):
    home = site()
    owner = visit(home)
    owner.add("template", "metrics")
    expect(owner("#stage")).to_have_attribute("data-view", "example")
    expect(owner("#screen canvas")).to_be_visible()
    expect(owner("#send")).to_be_disabled()
    owner.field("Label").fill("Disk")
    owner.field("Value").fill("5%")
    owner.button("More").click()
    owner.field("Past values").fill("1,100,1,200")
    expect(owner("#stage")).to_contain_text("Past values: Which numbers are these?")
    expect(owner("#send")).to_be_disabled()
    owner.field("Past values").fill("1,100, 1,200")
    owner.field("Bar").fill("８０％")
    owner.send()
    item = {"label": "Disk", "value": "5%", "progress": 80, "history": [1100, 1200]}
    assert home.cards()[0]["content"]["payload"] == {"items": [item]}
    parse = "async all => all.map((await import('./page/numbers.js')).parseNumbers)"
    typed = ["3,5,4", "3，5、4", "1 2.5; -3,", "1,5 2,5", "1,100", "x"]
    assert owner.page.evaluate(parse, typed) == [[3, 5, 4], [3, 5, 4], [1, 2.5, -3], *[None] * 3]


def test_a_field_is_understood_or_marked_in_the_pages_language(site, visit):
    home = site()
    owner = visit(home, locale="zh-CN")
    owner.add("template", "todo")
    owner.field("已完成").check()
    expect(owner("#stage .note")).to_have_text("文字：请填写")
    expect(owner("[aria-invalid]")).to_have_attribute("aria-label", "文字")
    expect(owner("#send")).to_be_disabled()
    owner.add("template", "calendar")
    owner.field("年份").fill("明年")
    expect(owner("#stage .note")).to_have_text("年份：请输入数字")
    owner.field("年份").fill("2030年")
    owner.field("月份").fill("3月")
    march = {"year": 2030, "month": 3, "lang": "zh"}
    owner.sees(home.drawn({"template": "calendar", "payload": march}))


def test_from_another_zone_both_are_shown_and_one_has_to_be_chosen(site, visit):
    home = site()
    owner = visit(home, timezone_id="Asia/Tokyo")
    expect(owner("#facts")).to_contain_text("Times are in UTC")
    owner("#tab-clock").click()
    expect(owner("#zones")).to_contain_text(re.compile(r"UTC, \d\d:.*Asia/Tokyo, \d\d:", re.DOTALL))
    expect(owner.button("Set the time")).to_be_disabled()
    owner.field("As this browser").check()
    expect(owner.press(owner.button("Set the time"))).to_contain_text("(Asia/Tokyo)")
    assert home.call("get_plan")["time_sync"]["zone"] == "Asia/Tokyo"


def test_a_wifi_password_reaches_no_disk_unless_the_owner_agrees(site, visit):
    home = site()
    owner = visit(home)
    for answer, is_kept in [("Show only", False), ("Keep it", True)]:
        owner.add("template", "qrcode")
        owner.page.get_by_role("radio", name="Wi-Fi").check()
        owner.field("Network name").fill("Home")
        owner.field("Password").fill("hush-hush")
        assert "hush" not in owner.page.evaluate("JSON.stringify(sessionStorage)")
        owner("#send").click()
        expect(owner("#question")).to_contain_text("Keep the password on the server’s disk?")
        owner.press(owner.button(answer))
        assert bool(home.on_disk(b"hush-hush")) == is_kept


def test_a_face_that_is_off_by_one_is_mended(site, visit):
    home = site(config=ONE_CLOCK, radio=True)
    owner = visit(home)
    owner("#tab-clock").click()
    owner.press(owner.button("Dial"))
    expect(owner("#screen")).to_contain_text("Face: Dial")
    before = len(home.radio.writes())
    owner("#miscount summary").click()
    owner.press(owner.button("It shows Digits"))
    steps = [write["hex"] for write in home.radio.writes()[before:]]
    assert steps.count("e102") == 1, steps
    expect(owner.button("Dial")).to_have_attribute("aria-current", "true")


def test_a_damaged_slot_is_removed_and_a_deleted_one_stays_on_the_screen(site, visit):
    home = site()
    home.call("render_template", name="memo", payload={"text": "Doomed"}, slot=1)
    home.call("upload_image", source=CARD_BASE64, slot=2)
    for file in home.on_disk(b"Doomed"):
        file.write_text("{")
    home.end(signal.SIGTERM)
    home.start()
    owner = visit(home)
    expect(owner.card("Slot 1")).to_contain_text("Damaged")
    owner.button("Remove: Slot 1").click()
    owner.press(owner.button("Remove"))
    home.call("delete_slot", slot=2)
    expect(owner.card("Slot")).to_have_count(0)
    owner.sees(picture(CARD_BASE64))


SURVEY = """async () => {
    const {default: words} = await import("./page/en.js");
    const keys = [...document.querySelectorAll("[data-t], [data-label]")].map(
        (node) => node.dataset.t ?? node.dataset.label);
    const targets = [...document.querySelectorAll("button, select, input, textarea, summary")]
        .filter((node) => node.checkVisibility())
        .map((node) => node.closest(".check") ?? node);
    const isSmall = (node) => Math.min(node.offsetWidth, node.offsetHeight) < 44;
    return [
        ...keys.filter((key) => !(key in words)),
        ...targets.filter(isSmall).map((node) => node.outerHTML),
        ...(document.documentElement.scrollWidth > 375 ? ["too wide"] : []),
    ];
}"""


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_on_a_phone_every_view_is_worded_fits_and_has_room_for_a_finger(site, visit, locale):
    home = site(config=TWO_CLOCKS)
    home.call("show", content="A", name="day", area="a" * 64, device="hall")
    home.call("show", content="B", name="b" * 64, during="sat,sun 03:00-03:01", device="hall")
    owner = visit(home, locale=locale, **PHONE)
    expect(owner(".card")).to_have_count(2)
    assert owner.page.evaluate(SURVEY) == []
    owner("#tab-clock").click()
    assert owner.page.evaluate(SURVEY) == []
    owner.add("photo")
    owner("[type=file]").set_input_files(CARD)
    owner("summary").first.click()
    owner("[name=when]").select_option("weekly")
    for kind in ["photo", "note", "calendar", "weather", "feed"]:
        owner.add(kind)
        assert owner.page.evaluate(SURVEY) == [], kind
    for name in owner("#template option").evaluate_all("all => all.map(o => o.value)"):
        owner.add("template", name)
        owner.until(lambda: owner("#stage").get_attribute("aria-busy") == "false")
        expect(owner("#screen canvas")).to_be_visible()
        assert owner("#stage .note").all_inner_texts() == [], name
        assert owner.page.evaluate(SURVEY) == [], name


def test_on_a_phone_the_preview_an_error_and_the_name_stay_in_view_and_focus_is_kept(site, visit):
    home = site(config=TWO_CLOCKS)
    home.call("show", content="A", name="first", device="hall")
    owner = visit(home, **PHONE)
    owner.button("Edit: first").focus()
    home.call("show", content="B", name="second", device="hall")
    expect(owner(".card").first).to_contain_text("second")
    expect(owner.button("Edit: first")).to_be_focused()
    owner.add("template", "businesscard")
    owner.field("Name").fill("Your name")
    owner.field("Card’s name").fill("first")
    expect(owner("#stage .note")).to_contain_text("Another card has this name")
    expect(owner("#stage")).to_have_attribute("aria-busy", "false")
    assert owner.page.evaluate("scrollY") > 0
    for part in ["#device", "#screen canvas", "#stage .note", "#send", "[name=name]"]:
        expect(owner(part)).to_be_in_viewport(ratio=0.99)
    expect(owner.field("Card’s name")).to_be_focused()

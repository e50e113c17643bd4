//! What happens when nobody calls.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use jiff::SignedDuration;
use ppclock::{
    app::Server,
    domain::{error::Code, render::palette::Ink},
    ports::{Host, Toolbox},
};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{minutes, planned, redraws, server, server_with, words};
use crate::rig::{Memory, Rig, source, speckled, warns};

const URL: &str = "https://example.com/sensor";

fn sensor(rig: &Rig, state: Option<u32>) {
    rig.world
        .web
        .serve(URL, state.map(|state| json!({"state": state})));
}

fn live(every: &str) -> Value {
    json!({"content": {"data": {"t": URL}, "markdown": "{{ t.state }}"}, "name": "live", "every": every})
}

#[tokio::test(start_paused = true)]
async fn new_data_is_drawn_min_redraw_apart_and_never_in_the_sleep_hours() {
    let rig = server();
    rig.ok("set_sleep", json!({"on": true, "start_h": 10, "end_h": 12}))
        .await;
    sensor(&rig, Some(0));
    rig.ok("show", live("1m")).await;
    let mut drawn_at = Vec::new();
    for minute in 1..=190 {
        let before = redraws(&rig);
        sensor(&rig, Some(minute));
        minutes(1).await;
        drawn_at.extend((redraws(&rig) > before).then_some(minute));
    }
    assert!(
        drawn_at.windows(2).all(|pair| pair[1] - pair[0] >= 5),
        "{drawn_at:?}"
    );
    assert_eq!(drawn_at.iter().filter(|&&minute| minute < 58).count(), 11);
    assert_eq!(drawn_at.iter().find(|&&minute| minute > 58), Some(&178));
}

#[tokio::test(start_paused = true)]
async fn a_failing_source_keeps_its_data_is_marked_as_old_and_is_tried_with_back_off() {
    let rig = server();
    sensor(&rig, Some(21));
    rig.ok("show", live("10m")).await;
    sensor(&rig, None);
    minutes(29).await;
    assert!(words(&rig).await == "21" && !rig.screen().has(Ink::Red));
    minutes(6 * 60).await;
    assert!(words(&rig).await.contains("as of 09:02") && rig.screen().has(Ink::Red));
    assert!((10..15).contains(&rig.world.web.reads(URL)));
    let card = planned(&rig, None).await.0["cards"][0].take();
    assert!(
        card["error"].as_str().unwrap().contains("503") && !card.to_string().contains("sensor"),
        "{card}"
    );
    sensor(&rig, Some(22));
    minutes(61).await;
    assert_eq!((words(&rig).await.as_str(), redraws(&rig)), ("22", 4));
}

#[tokio::test(start_paused = true)]
async fn sources_are_read_only_for_a_card_that_is_on_the_screen_or_about_to_be() {
    let rig = server();
    sensor(&rig, Some(1));
    rig.ok("show", live("1m")).await;
    rig.ok("show", json!({"content": "cover", "name": "cover"}))
        .await;
    sensor(&rig, Some(2));
    minutes(600).await;
    assert_eq!(rig.world.web.reads(URL), 1);
    // It comes back with fresh data, in one redraw.
    rig.ok("dismiss", json!({"name": "cover"})).await;
    assert_eq!((words(&rig).await.as_str(), redraws(&rig)), ("2", 4));
}

#[tokio::test(start_paused = true)]
async fn a_source_that_hangs_holds_up_neither_another_area_nor_a_cards_end() {
    let rig = server();
    let slow = "https://example.com/slow";
    rig.world.web.serve(slow, Some(json!({"state": "slow"})));
    sensor(&rig, Some(1));
    for (area, url) in [("a", slow), ("b", URL)] {
        let content = json!({"data": {"t": url}, "markdown": "{{ t.state }}"});
        rig.ok("show", json!({"content": content, "name": "board", "area": area, "every": "1m", "stale_after": "none"})).await;
    }
    rig.world.web.delay(slow, Duration::from_secs(86_400));
    rig.ok("show", json!({"content": "note", "for": "10m"}))
        .await;
    sensor(&rig, Some(2));
    sleep(Duration::from_secs(602)).await;
    assert_eq!(words(&rig).await, "slow 2");
}

#[tokio::test(start_paused = true)]
async fn pages_take_turns_and_none_is_skipped_when_turns_are_held_back() {
    let rig = server();
    rig.ok(
        "show",
        json!({"content": ["one", "two", "three"], "every": "1m"}),
    )
    .await;
    let mut seen = Vec::new();
    for _ in 0..19 {
        seen.push(words(&rig).await);
        minutes(1).await;
    }
    seen.dedup();
    assert_eq!(seen, ["one", "two", "three", "one"]);
}

#[tokio::test(start_paused = true)]
async fn a_card_that_could_not_be_sent_is_sent_when_it_can_be_with_back_off() {
    let rig = server_with(|setup| setup.behaviour.sleep = Duration::from_secs(10 * 3600));
    let outcome = rig.call("show", json!({"content": "late"})).await;
    let data = Value::from(outcome.data);
    assert!(
        outcome.error.unwrap().code == Code::ConnectTimeout
            && data["saved"] == true
            && warns(&data, "is saved")
    );
    minutes(9 * 60).await;
    let plan = planned(&rig, None).await.0;
    assert!(
        plan["on_screen"] == false && plan["error"].as_str().unwrap().contains("did not connect")
    );
    minutes(2 * 60).await;
    assert_eq!(
        (
            words(&rig).await.as_str(),
            &planned(&rig, None).await.0["error"]
        ),
        ("late", &Value::Null)
    );
}

#[tokio::test(start_paused = true)]
async fn a_call_does_not_wait_for_the_runners_search_for_a_clock() {
    let rig = server_with(|setup| setup.behaviour.sleep = Duration::from_secs(10 * 3600));
    rig.call("show", json!({"content": "late"})).await;
    for caller in [&rig, &rig.sibling()] {
        sleep(Duration::from_secs(70)).await;
        let began = tokio::time::Instant::now();
        assert_eq!(
            caller.fail("countdown_off", json!({})).await.code,
            Code::ConnectTimeout
        );
        assert!(began.elapsed() < Duration::from_secs(91));
    }
}

#[tokio::test(start_paused = true)]
async fn a_jump_in_time_leads_to_the_right_screen_once() {
    for (hours, shown) in [(50, "noon"), (-22, "noon"), (30, "base")] {
        let rig = server();
        rig.ok(
            "show",
            json!({"content": "base", "name": "base", "during": "00:00-23:00"}),
        )
        .await;
        rig.ok("show", json!({"content": "noon", "during": "11:00-13:00"}))
            .await;
        rig.ok("show", json!({"content": "note", "for": "10m"}))
            .await;
        let before = redraws(&rig);
        rig.world.jump(SignedDuration::from_hours(hours));
        minutes(15).await;
        assert_eq!(
            (words(&rig).await.as_str(), redraws(&rig)),
            (shown, before + 1),
            "{hours} h"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn the_time_is_kept_right_daily_and_at_a_change_of_offset_with_no_redraw_of_a_picture() {
    let rig = server_with(|setup| setup.start = "2027-03-26T12:00:00Z");
    rig.ok("show", json!({"content": "picture"})).await;
    minutes(25 * 60).await;
    assert_eq!(rig.clock.device().firmware.time, None);
    rig.ok("set_time", json!({"tz": "Europe/London"})).await;
    let (before, told) = (redraws(&rig), || {
        rig.clock
            .device()
            .firmware
            .time
            .unwrap()
            .strftime("%d %H:%M")
            .to_string()
    });
    for (hours, time) in [(11, "27 13:00"), (2, "28 02:00"), (24, "29 02:00")] {
        minutes(hours * 60).await;
        assert_eq!((told().as_str(), redraws(&rig)), (time, before));
    }
    // It rides on a picture's link, and then needs none of its own.
    minutes(13 * 60).await;
    rig.ok("show", json!({"content": "another"})).await;
    let connections = rig.clock.device().connections;
    minutes(23 * 60).await;
    assert_eq!(
        (told().as_str(), rig.clock.device().connections),
        ("29 16:00", connections)
    );
}

#[tokio::test(start_paused = true)]
async fn a_low_battery_is_remembered_and_marks_the_picture() {
    let rig = server();
    for (percent, text, marked) in [(50, "a", false), (10, "b", true), (90, "c", false)] {
        rig.clock.device().battery = percent;
        rig.ok("show", json!({"content": text})).await;
        assert_eq!(rig.screen().get(400 - 26, 2) == Ink::Red, marked);
        assert_eq!(
            planned(&rig.sibling(), None).await.0["battery"]["percent"],
            percent
        );
        minutes(61).await;
    }
    assert_eq!(redraws(&rig), 4);
}

#[tokio::test(start_paused = true)]
async fn another_server_takes_over_and_goes_by_the_store() {
    let first = server_with(|setup| setup.settings.orientation = "portrait".parse().ok());
    first
        .ok("show", json!({"content": "base", "during": "09:00-18:00"}))
        .await;
    let (base, second) = (
        first.screen(),
        first.sibling_with(|settings| {
            (settings.orientation, settings.zone) =
                (None, ppclock::adapters::config::zone("-8").ok())
        }),
    );
    second.app.run_plan(Server::Stdio);
    first
        .ok("show", json!({"content": "note", "for": "5m"}))
        .await;
    assert_eq!(planned(&second, None).await.0["runner"]["kind"], "http");
    first.app.shutdown().await;
    minutes(6).await;
    assert_eq!(
        (
            second.screen(),
            &planned(&second, None).await.0["runner"]["kind"]
        ),
        (base, &json!("stdio"))
    );
}

#[tokio::test(start_paused = true)]
async fn the_background_process_ends_with_its_work_or_when_relieved() {
    for (ending, reachable) in [
        ("work", true),
        ("work", false),
        ("server", true),
        ("told", true),
    ] {
        let rig = Rig::with(|setup| setup.settings.idle_timeout = Duration::ZERO);
        rig.ok("set_time", json!({})).await;
        rig.ok("show", json!({"content": "base"})).await;
        rig.ok("show", json!({"content": "note", "for": "10m"}))
            .await;
        rig.clock.device().behaviour.sleep =
            Duration::from_secs(if reachable { 0 } else { 86_400 });
        let (background, began) = (rig.sibling(), rig.world.now());
        let running = background.app.run_plan(Server::Background);
        minutes(1).await;
        rig.sibling()
            .app
            .run_plan(Server::Background)
            .await
            .unwrap();
        match ending {
            "server" => drop(rig.app.run_plan(Server::Http)),
            "told" => assert_eq!(rig.app.stop_background(), Ok(true)),
            _ => {}
        }
        running.await.unwrap();
        let expected = if ending == "work" {
            10 + i64::from(!reachable)
        } else {
            1
        };
        assert_eq!(
            rig.world.now().duration_since(began).as_mins(),
            expected,
            "{ending}"
        );
        assert_eq!(
            words(&rig).await,
            if ending == "work" && reachable {
                "base"
            } else {
                "note"
            }
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_live_card_asks_for_a_runner_when_an_older_tool_uncovers_it_but_not_when_unsaved() {
    let rig = Rig::new();
    let launches = || rig.world.launches.load(Relaxed);
    sensor(&rig, Some(1));
    let mut unsaved = live("1m");
    unsaved["save"] = false.into();
    rig.ok("show", unsaved).await;
    assert_eq!(launches(), 0);
    rig.ok("show", live("1m")).await;
    let area = json!({"area_name": "a", "rect": [0, 0, 99, 60], "content": {"text": "A"}});
    rig.ok("upsert_screen_area", area).await;
    assert_eq!(launches(), 1);
    rig.ok("delete_screen_area", json!({"area_name": "a"}))
        .await;
    assert_eq!(launches(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_slideshow_outlasts_a_folder_that_is_away() {
    for area in [None, Some("photo")] {
        let home = tempfile::tempdir().unwrap();
        let (folder, away) = (home.path().join("here"), home.path().join("away"));
        std::fs::create_dir(&folder).unwrap();
        for (name, colour) in [("a.png", [0, 0, 0]), ("b.png", [255, 0, 0])] {
            let picture = image::RgbImage::from_pixel(40, 30, image::Rgb(colour));
            picture.save(folder.join(name)).unwrap();
        }
        let rig = Rig::new();
        let show =
            json!({"content": {"picture": folder}, "name": "a", "area": area, "every": "10m"});
        rig.ok("show", show).await;
        if area.is_some() {
            rig.ok(
                "show",
                json!({"content": "words", "name": "a", "area": "words"}),
            )
            .await;
        }
        let (background, before) = (rig.sibling(), redraws(&rig));
        let _running = background.app.run_plan(Server::Background);
        std::fs::rename(&folder, &away).unwrap();
        minutes(25).await;
        // Only a card that has the screen to itself can leave it as it is.
        assert_eq!(redraws(&rig) == before, area.is_none());
        std::fs::rename(&away, &folder).unwrap();
        let mut seen_red = false;
        for _ in 0..12 {
            minutes(10).await;
            seen_red |= rig.screen().has(Ink::Red);
        }
        assert!(seen_red, "{area:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_card_that_another_process_drew_on_a_full_disk_goes_once_there_is_room() {
    let store = Memory::default();
    let rig = server_with(|setup| setup.store = Arc::new(store.clone()));
    rig.ok("show", json!({"content": "Saved"})).await;
    let (saved, command) = (rig.screen(), rig.sibling());
    store.contents().room = Some(0);
    command
        .ok("show", json!({"content": "Soon gone", "for": "5m"}))
        .await;
    command.app.shutdown().await;
    minutes(1).await;
    assert_ne!(rig.screen(), saved);
    store.contents().room = None;
    minutes(5).await;
    assert_eq!(rig.screen(), saved);
}

#[tokio::test(start_paused = true)]
async fn cards_saved_before_a_clock_was_bound_outlast_a_disk_with_room_for_small_files_only() {
    let store = Memory::default();
    let rig = Rig::with(|setup| {
        (setup.store, setup.settings.default_clock) = (Arc::new(store.clone()), None)
    });
    let card = json!({"content": "Lunch", "name": "lunch", "during": "20:00-21:00"});
    rig.ok("show", card).await;
    store.contents().largest = Some(200);
    rig.ok("set_time", json!({})).await;
    rig.app.shutdown().await;
    let plan = rig.sibling().ok("get_plan", json!({})).await;
    assert_eq!(plan["cards"][0]["name"], "lunch");
}

#[tokio::test(start_paused = true)]
async fn a_first_card_that_was_saved_behind_a_killed_call_is_drawn() {
    let store = Memory::default();
    let rig = Rig::with(|setup| {
        setup.store = Arc::new(store.clone());
        setup.behaviour.sleep = Duration::from_secs(30);
    });
    let dying = store.for_another_process();
    let killed = rig.sibling_on(dying.clone());
    let waiting = tokio::spawn(killed.call("show", json!({"content": "Never"})));
    sleep(Duration::from_secs(1)).await;
    rig.ok("show", json!({"content": "Lunch", "during": "09:05-10:00"}))
        .await;
    dying.kill();
    killed.app.shutdown().await;
    waiting.await.unwrap();
    rig.app.run_plan(Server::Http);
    minutes(5).await;
    assert_eq!(words(&rig).await, "Lunch");
}

#[tokio::test(start_paused = true)]
async fn what_a_server_could_not_write_is_written_once_there_is_room() {
    let store = Memory::default();
    let rig = server_with(|setup| {
        setup.store = Arc::new(store.clone());
        setup.behaviour.sleep = Duration::from_secs(30);
    });
    rig.ok("show", json!({"content": "Lunch", "during": "09:10-10:00"}))
        .await;
    minutes(1).await;
    let other = rig.sibling();
    other.app.run_plan(Server::Stdio);
    rig.clock.device().behaviour.write_time = Duration::from_millis(100);
    let waiting = tokio::spawn(other.call("show", json!({"content": "Before"})));
    sleep(Duration::from_secs(2)).await;
    store.contents().room = Some(0);
    assert_eq!(waiting.await.unwrap().data["saved"], false);
    other.ok("disconnect", json!({})).await;
    minutes(1).await;
    store.contents().room = None;
    minutes(10).await;
    assert_eq!(words(&rig).await, "Lunch");
    let (plan, _) = planned(&rig, Some("2027-01-03T11:00")).await;
    assert_eq!(plan["showing"], "note");
}

#[tokio::test(start_paused = true)]
async fn of_two_processes_that_drew_on_a_full_disk_the_screen_follows_the_one_that_is_saved() {
    let store = Memory::default();
    let rig = server_with(|setup| setup.store = Arc::new(store.clone()));
    rig.ok("show", json!({"content": "Saved"})).await;
    store.contents().room = Some(0);
    rig.ok("show", json!({"content": "First"})).await;
    let command = rig.sibling();
    command.ok("show", json!({"content": "Second"})).await;
    command.app.shutdown().await;
    store.contents().room = None;
    minutes(2).await;
    assert_eq!(words(&rig).await, "First");
}

/// Its binding is not written yet, and the disk has room again.
async fn bound_on_a_full_disk() -> Rig {
    let store = Memory::default();
    let rig = Rig::with(|setup| {
        (setup.store, setup.settings.default_clock) = (Arc::new(store.clone()), None)
    });
    store.contents().room = Some(0);
    rig.ok("set_time", json!({})).await;
    store.contents().room = None;
    rig
}

#[tokio::test(start_paused = true)]
async fn a_binding_that_is_written_late_takes_along_what_was_saved_meanwhile() {
    let rig = bound_on_a_full_disk().await;
    let card = json!({"content": "Lunch", "name": "lunch", "during": "20:00-21:00"});
    rig.sibling().ok("show", card).await;
    rig.ok("set_time", json!({})).await;
    let plan = rig.sibling().ok("get_plan", json!({})).await;
    assert_eq!(plan["cards"][0]["name"], "lunch");
}

#[tokio::test(start_paused = true)]
async fn a_card_that_waits_while_another_process_writes_its_binding_late_is_shown() {
    let rig = bound_on_a_full_disk().await;
    let other = rig.sibling();
    let waiting = tokio::spawn(other.call("show", json!({"content": "Lunch"})));
    sleep(Duration::from_secs(1)).await;
    rig.ok("set_time", json!({})).await;
    let shown = json!(waiting.await.unwrap());
    assert_eq!(shown["data"]["saved"], true, "{shown}");
    assert_eq!(words(&rig).await, "Lunch");
}

#[tokio::test(start_paused = true)]
async fn a_card_that_waits_in_memory_while_another_process_finds_room_is_shown() {
    let store = Memory::default();
    let rig = Rig::with(|setup| {
        setup.store = Arc::new(store.clone());
        setup.behaviour.sleep = Duration::from_secs(30);
    });
    store.contents().room = Some(0);
    let waiting = tokio::spawn(rig.call("show", json!({"content": "Now"})));
    sleep(Duration::from_secs(1)).await;
    store.contents().room = None;
    let card = json!({"content": "Lunch", "name": "lunch", "during": "20:00-21:00"});
    rig.sibling().ok("show", card).await;
    let shown = json!(waiting.await.unwrap());
    assert_eq!(shown["data"]["saved"], true, "{shown}");
    assert_eq!(words(&rig).await, "Now");
    let plan = rig.ok("get_plan", json!({})).await;
    assert_eq!(plan["cards"].as_array().unwrap().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn an_ended_card_that_a_stopped_upload_brings_back_goes_again() {
    let rig = server_with(|setup| setup.behaviour.write_time = Duration::from_millis(100));
    rig.ok("show", json!({"content": "Secret", "for": "1m"}))
        .await;
    let card = rig.screen();
    minutes(3).await;
    let picture = || rig.clock.any().device().firmware.picture().cloned();
    assert!(picture().is_none());
    let upload = json!({"source": source(&speckled(card.size(), 1)), "block": false});
    let run = rig.ok("upload_image", upload).await;
    let brought_back = async {
        while picture().as_ref() != Some(&card) {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(Duration::from_secs(60), brought_back)
        .await
        .unwrap();
    rig.call("stop_run", json!({"run_id": run["run_id"], "wait": 60}))
        .await;
    minutes(3).await;
    assert!(picture().is_none());
}

//! Finding a device of another family, and learning its panel.

use std::sync::Arc;

use ppclock::{
    adapters::fake::{FakeFirmware, epd_nrf5::Tag},
    app::Server,
    domain::{
        error::Code,
        panel::{Panel, Stated},
        settings::NamedClock,
    },
};
use serde_json::json;

use super::{ADDRESS, Bench, id, upload, wait};
use crate::rig::{Memory, warns};

fn by_address(model: &str) -> Bench {
    Bench::with(model, |setup| {
        setup.settings.default_clock = Some(ADDRESS.into())
    })
}

#[tokio::test(start_paused = true)]
async fn it_is_listed_apart_and_never_bound_by_itself() {
    let bench = Bench::with("03", |setup| setup.settings.default_clock = None);
    let scan = bench.rig.ok("scan_devices", json!({})).await;
    assert_eq!(scan["devices"].as_array().unwrap().len(), 1);
    let other = json!({"name": "NRF_EPD_C1F8", "address": "C4:11:22:33:C1:F8", "rssi": -60, "family": "epd-nrf5"});
    assert_eq!(scan["others"], json!([other]));

    bench.rig.clock.device().name = Some("Toothbrush".into());
    let failure = bench.rig.fail("clear_screen", json!({})).await;
    assert_eq!(failure.code, Code::DeviceNotFound);
    assert!(failure.hint.unwrap().contains("has to be named"));
    assert_eq!(bench.tag.device().connections, 0);
}

#[tokio::test(start_paused = true)]
async fn the_first_picture_to_a_bare_address_is_drawn_for_the_real_panel() {
    for name in [Some("NRF_EPD_C1F8"), Some("Shop 12"), None] {
        let bench = by_address("0c");
        bench.tag.device().name = name.map(Into::into);
        assert_eq!(bench.show(1).await["device"], "NRF_EPD_C1F8");
        assert_eq!(bench.tag.device().connections, 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_name_and_an_address_lead_to_the_same_slots_and_previews_need_no_radio() {
    let bench = Bench::with("07", |setup| {
        setup.settings.default_clock = "nrf_epd_c1f8".parse().ok()
    });
    bench.show(1).await;
    bench.rig.ok("disconnect", json!({})).await;
    let later = bench
        .rig
        .sibling_with(|settings| settings.default_clock = Some(ADDRESS.into()));
    assert_eq!(
        later.ok("capture_screen", json!({"slot": 0})).await["has_picture"],
        true
    );
    let preview = later
        .ok("show", json!({"content": "Hello", "preview": true}))
        .await;
    assert_eq!(
        (&preview["width"], bench.tag.device().connections),
        (&json!(800), 1)
    );
}

#[tokio::test(start_paused = true)]
async fn a_first_preview_asks_for_the_panel_and_writes_nothing() {
    let bench = Bench::new("0b");
    let preview = bench
        .rig
        .ok("show", json!({"content": "Hello", "preview": true}))
        .await;
    assert_eq!((&preview["width"], bench.writes().len()), (&json!(880), 0));
}

#[tokio::test(start_paused = true)]
async fn calls_keep_their_order_while_the_panel_is_learnt() {
    let bench = Bench::new("07");
    let picture = bench.rig.call("upload_image", upload(&bench.picture(1)));
    let face = bench.rig.call("set_mode", json!({"mode": "clock"}));
    assert_eq!((picture.await.error, face.await.error), (None, None));
    let tag = &bench.tag.device().firmware;
    assert_eq!((tag.redraws, tag.mode), (2, Some(2)));
}

#[tokio::test(start_paused = true)]
async fn a_panel_that_was_swapped_is_noticed_before_anything_is_drawn() {
    let bench = Bench::new("03");
    bench.show(1).await;
    bench.rig.ok("disconnect", json!({})).await;
    bench.tag.device().firmware = Tag::of_model(Some("06")).unwrap();
    bench.show(2).await;
}

#[tokio::test(start_paused = true)]
async fn a_card_saved_for_a_bare_address_reaches_the_device() {
    let bench = by_address("07");
    bench.rig.app.run_plan(Server::Http);
    bench
        .rig
        .ok("show", json!({"content": "Lunch", "during": "10:00-11:00"}))
        .await;
    wait(3600).await;
    assert!(bench.tag.device().firmware.screen.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_card_saved_for_a_bare_address_outlasts_a_kill_at_any_write_of_the_first_call() {
    for writes in 0.. {
        let store = Memory::default();
        let bench = Bench::with("03", |setup| {
            setup.settings.default_clock = Some(ADDRESS.into());
            setup.store = Arc::new(store.clone());
        });
        let card = json!({"content": "Lunch", "name": "lunch", "during": "20:00-21:00"});
        bench.rig.ok("show", card).await;
        let dying = store.for_another_process();
        dying.kill_after(writes);
        let first = bench.rig.sibling_on(dying.clone());
        first.call("device_status", json!({"connect": true})).await;
        let plan = bench.rig.sibling().ok("get_plan", json!({})).await;
        assert_eq!(plan["cards"][0]["name"], "lunch", "killed after {writes}");
        if !dying.is_dead() {
            return assert!(writes > 3);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn services_that_belie_the_name_stop_every_write() {
    let (tag, clock) = (by_address("03"), Bench::new("03"));
    tag.tag.device().name = Some("NRF-33C1F8".into());
    clock.rig.clock.device().name = Some("NRF_EPD_BF28".into());
    let failures = [
        tag.rig.fail("raw_send", json!({"data_hex": "03"})).await,
        clock
            .rig
            .fail("clear_screen", json!({"device": "NRF_EPD_BF28"}))
            .await,
    ];
    assert_eq!(
        failures.map(|failure| failure.code),
        [Code::DeviceNotFound; 2]
    );
    assert_eq!((tag.writes(), clock.rig.writes()), (vec![], vec![]));
}

#[tokio::test(start_paused = true)]
async fn bytes_that_only_a_clock_may_get_do_not_reach_a_bare_address_of_another_family() {
    let bench = by_address("03");
    let failure = bench.rig.fail("raw_send", json!({"data_hex": "99"})).await;
    assert_eq!(
        (failure.code, bench.writes().len()),
        (Code::InvalidParam, 0)
    );
}

#[tokio::test(start_paused = true)]
async fn a_slot_saved_while_a_bare_address_is_first_heard_is_kept() {
    let bench = by_address("03");
    bench.tag.device().behaviour.sleep = std::time::Duration::from_secs(20);
    let mut arguments = upload(&bench.picture(1));
    (arguments["slot"], arguments["show"]) = (1.into(), false.into());
    let first = bench.rig.call("set_mode", json!({"mode": "calendar"}));
    bench.rig.ok("upload_image", arguments).await;
    assert_eq!(first.await.error, None);
    bench.rig.ok("set_mode", json!({"mode": "image1"})).await;
    bench.check_shows(&bench.picture(1));
}

#[tokio::test(start_paused = true)]
async fn drawing_for_an_address_that_was_never_reached_warns_until_it_is() {
    let bench = by_address("07");
    let calls = [
        ("show", json!({"content": "Hello", "preview": true})),
        ("show", json!({"content": "Lunch", "during": "20:00-21:00"})),
        ("get_plan", json!({"at": "2027-01-03T20:30"})),
        (
            "render_template",
            json!({"name": "memo", "payload": {"text": "Hi"}, "slot": 1, "show": false}),
        ),
    ];
    for is_guess in [true, false] {
        for (tool, arguments) in calls.clone() {
            let data = bench.rig.ok(tool, arguments).await;
            assert_eq!(
                warns(&data, "drawn for a 400x300 clock"),
                is_guess,
                "{data}"
            );
        }
        bench.rig.ok("device_status", json!({})).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_configured_panel_that_the_device_belies_is_reported() {
    for (model, is_belied) in [("03", false), ("04", true), ("07", true)] {
        let bench = Bench::with(model, |setup| {
            setup.settings.clocks.push(NamedClock {
                name: "hall".into(),
                id: id(),
                panel: None,
                stated: Stated {
                    model: None,
                    panel: Some(Panel::default()),
                },
                orientation: None,
                lang: None,
                zone: None,
            })
        });
        let preview = json!({"content": "Hello", "preview": true});
        let data = bench.rig.ok("show", preview).await;
        assert_eq!(warns(&data, "not used for hall"), is_belied, "{data}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_card_that_found_no_clock_is_not_promised_to_a_device_that_has_to_be_named() {
    let bench = Bench::with("03", |setup| setup.settings.default_clock = None);
    bench.rig.clock.device().name = Some("Toothbrush".into());
    let data = bench
        .rig
        .call("show", json!({"content": "Hi"}))
        .await
        .data
        .into();
    assert!(warns(&data, "first clock that is found"), "{data}");
}

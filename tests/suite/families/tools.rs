//! Every tool on each family's usual model.

use ppclock::{
    adapters::fake::{AnyFake, Behaviour, FAKES},
    app::Server,
    domain::{
        error::Code,
        panel::Panel,
        render::{frame::Frame, palette::Palette},
    },
    ports::Pictures,
};
use serde_json::{Value, json};

use super::{ADDRESS, Bench, pattern, wait};
use crate::rig::{DECODER, Rig, source};

/// All but our clock.
fn each() -> impl Iterator<Item = (Rig, AnyFake)> {
    FAKES[1..].iter().map(|(driver, make)| {
        let fake = make(&driver.naming().id(ADDRESS), None, Behaviour::default()).unwrap();
        let rig = Rig::with(|setup| {
            setup.devices.push(fake.clone());
            setup.settings.default_clock = Some(ADDRESS.into());
        });
        (rig, fake)
    })
}

fn shown(fake: &AnyFake) -> Frame {
    let firmware = &mut fake.device().firmware;
    assert_eq!(*firmware.rejected(), [""; 0]);
    firmware.picture().unwrap().clone()
}

#[tokio::test(start_paused = true)]
async fn every_picture_tool_card_and_template_shows_its_preview() {
    let small = Panel {
        size: crate::rig::panel("212x128").size,
        palette: Palette::Six,
    };
    let photo = source(&pattern(small, 1));
    for (rig, fake) in each() {
        rig.ok("device_status", json!({})).await;
        let catalog = rig.ok("list_templates", json!({})).await;
        let templates = catalog["templates"].as_array().unwrap().iter();
        let template = |own: &Value| {
            (
                "render_template",
                json!({"name": own["name"], "payload": own["example"]}),
            )
        };
        let others = [
            ("upload_image", json!({"source": photo})),
            (
                "upsert_screen_area",
                json!({"area_name": "a", "rect": [0, 0, 200, 60], "content": {"text": "Passed"}, "show": true}),
            ),
            ("show", json!({"content": "Back at **3**"})),
            ("show", json!({"content": {"picture": photo}})),
            (
                "show",
                json!({"content": "Left", "name": "board", "area": "a", "rect": "left", "front": true}),
            ),
        ];
        for (tool, mut arguments) in templates.map(template).chain(others) {
            rig.ok(tool, arguments.clone()).await;
            arguments["preview"] = true.into();
            let preview = rig.call(tool, arguments.clone()).await.png;
            assert!(
                preview == Some(DECODER.png(&shown(&fake))),
                "{tool} {arguments}"
            );
        }
        let last = shown(&fake);
        assert!(rig.call("capture_screen", json!({})).await.png == Some(DECODER.png(&last)));
        rig.ok("set_mode", json!({"mode": "image"})).await;
        assert_eq!(shown(&fake), last);
        rig.ok("clear_screen", json!({})).await;
        assert_eq!(shown(&fake), Frame::white(last.size(), last.palette()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_a_device_lacks_names_what_it_can_do() {
    for (rig, fake) in each() {
        let can = rig.ok("device_status", json!({})).await["can"].clone();
        let can: Vec<String> = serde_json::from_value(can).unwrap();
        fake.device().log.clear();
        let calls = [
            ("time", "set_time", json!({})),
            ("clock", "set_mode", json!({"mode": "clock"})),
            ("faces", "set_mode", json!({"mode": "clock2"})),
            ("faces", "show", json!({"content": {"face": "calendar3"}})),
            ("toggle", "toggle", json!({"name": "invert"})),
            ("sleep", "set_sleep", json!({"on": false})),
            ("countdown", "countdown", json!({"date": "2028-01-01"})),
            ("countdown", "countdown_off", json!({})),
            ("calendar_text", "calendar_text", json!({"text": "Hi"})),
        ];
        for (_, tool, arguments) in calls
            .into_iter()
            .filter(|call| !can.contains(&call.0.into()))
        {
            let failure = rig.fail(tool, arguments).await;
            let names_them = failure.message.ends_with(&can.join(", "));
            assert!(
                failure.code == Code::InvalidParam && names_them,
                "{tool}: {failure:?}"
            );
        }
        assert!(fake.device().log.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn without_a_card_a_device_shows_a_face_or_else_white() {
    for (rig, fake) in each() {
        rig.app.run_plan(Server::Http);
        rig.ok("show", json!({"content": "Back soon", "for": "10m"}))
            .await;
        let (card, status) = (shown(&fake), rig.ok("device_status", json!({})).await);
        wait(660).await;
        let has_faces = status["can"]
            .as_array()
            .unwrap()
            .contains(&"calendar".into());
        let white = (!has_faces).then(|| Frame::white(card.size(), card.palette()));
        assert_eq!(fake.device().firmware.picture(), white.as_ref());
    }
}

#[tokio::test(start_paused = true)]
async fn the_doctor_names_the_family_and_draws_nothing() {
    for ((rig, fake), (driver, _)) in each().zip(&FAKES[1..]) {
        let outcome = rig.app.doctor(None, None, None).await;
        assert_eq!(outcome.error, None);
        assert!(outcome.data["checks"].to_string().contains(driver.family()));
        assert_eq!(fake.device().firmware.picture(), None);
    }
}

#[tokio::test(start_paused = true)]
async fn planes_are_counted_only_for_a_panel_that_has_them() {
    for (model, expected) in [
        ("01", json!([15000, 0])),
        ("03", json!([15000, 15000])),
        ("05", json!([null, null])),
    ] {
        let data = Bench::new(model).show(1).await;
        assert_eq!(json!([data["bytes_bw"], data["bytes_red"]]), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn the_only_face_of_its_kind_is_not_assumed() {
    let bench = Bench::new("03");
    for mode in ["clock1", "calendar"] {
        let data = bench.rig.ok("set_mode", json!({"mode": mode})).await;
        assert_eq!(json!([data["face"], data["assumed"]]), json!([1, false]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_time_that_was_not_sent_says_so() {
    let bench = Bench::new("03");
    bench.show(1).await;
    assert_eq!(bench.rig.ok("set_time", json!({})).await["sent"], false);
}

#[tokio::test(start_paused = true)]
async fn what_is_said_of_a_tag_does_not_call_it_a_clock() {
    let bench = Bench::new("03");
    let sent = bench.show(1).await;
    let doctor = bench.rig.app.doctor(None, None, None).await;
    bench.rig.ok("disconnect", json!({})).await;
    bench.tag.device().behaviour.sleep = std::time::Duration::from_secs(3600);
    let failed = bench.rig.call("show", json!({"content": "Hi"})).await;
    assert!(failed.error.is_some());
    let said = json!([sent, doctor.data["checks"], failed]).to_string();
    assert!(!said.contains(" clock"), "{said}");
}

#[tokio::test(start_paused = true)]
async fn asking_for_the_status_keeps_a_link_open_even_if_it_needs_no_read() {
    for (rig, fake) in each() {
        for _ in 0..2 {
            rig.ok("device_status", json!({})).await;
            wait(200).await;
        }
        assert!(fake.device().is_connected());
    }
}

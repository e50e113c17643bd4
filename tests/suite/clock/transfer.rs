//! Sending a picture to a clock that is busy, silent, slow or gone.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use ppclock::{
    adapters::fake::{Fault, Firmware},
    domain::{
        error::Code,
        profile::ScreenTest,
        render::{
            frame::{Frame, Size},
            palette::Palette,
        },
    },
    ports::{Call, Caller, Progress, Toolbox},
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::rig::{Rig, Setup, frame_of, panel, source, speckled, warns};

fn card() -> Frame {
    speckled(Size::new(400, 300), 1)
}

fn upload() -> Value {
    json!({"source": source(&card())})
}

fn assert_shown_once(rig: &Rig) {
    assert_eq!(rig.screen(), card());
    let device = rig.clock.device();
    assert_eq!(
        (
            device.firmware.pictures_shown,
            &device.firmware.rejected[..]
        ),
        (1, &[][..])
    );
}

fn assert_never_closed(rig: &Rig) {
    assert!(!rig.writes().contains(&"01".into()));
}

#[tokio::test(start_paused = true)]
async fn a_busy_clock_is_asked_every_half_second_and_sent_nothing_else() {
    let rig = Rig::with(|setup| setup.behaviour.refresh = Duration::from_secs(17));
    let start = Instant::now();
    assert_eq!(rig.ok("upload_image", upload()).await["acknowledged"], true);
    assert_eq!(start.elapsed(), Duration::from_millis(17_600));
    assert_shown_once(&rig);
    let writes = rig.writes();
    assert_eq!(
        (
            writes.len(),
            writes
                .iter()
                .filter(|write| write.starts_with("03ff0000"))
                .count()
        ),
        (1 + 34 + 127, 35)
    );
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_stays_busy_or_has_a_smaller_panel_is_given_up_on() {
    let busy = Rig::with(|setup| setup.behaviour.refresh = Duration::from_secs(31));
    let smaller = Rig::with(|setup| setup.settings.panel = panel("296x128"));
    for rig in [
        busy,
        smaller.sibling_with(|settings| settings.panel = Default::default()),
    ] {
        let failure = rig.fail("upload_image", upload()).await;
        assert_eq!(failure.code, Code::BleError);
        assert!(failure.hint.unwrap().contains("panel"));
        assert_never_closed(&rig);
    }
}

#[tokio::test(start_paused = true)]
async fn one_fault_anywhere_still_shows_the_picture() {
    let late = |millis| Fault::DelayNotification(Duration::from_millis(millis));
    let faults = [
        Fault::DropBefore,
        Fault::DropDuring,
        Fault::DropAfter,
        Fault::Refuse,
        Fault::LoseNotification,
        Fault::Stall,
        late(1500),
        late(2500),
    ];
    for fault in faults {
        for write in [1, 2, 3, 64, 127, 128] {
            let rig = Rig::faulty(&[(write, fault)]);
            rig.ok("upload_image", upload()).await;
            assert_eq!(rig.screen(), card(), "{fault:?} at {write}");
            assert_eq!(
                rig.clock.device().firmware.rejected,
                [""; 0],
                "{fault:?} at {write}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn after_a_reconnect_the_picture_starts_again_without_the_mode_command() {
    let rig = Rig::faulty(&[(40, Fault::DropAfter)]);
    rig.ok("upload_image", upload()).await;
    let writes = rig.writes();
    assert_eq!((writes.len(), &writes[40]), (40 + 127, &writes[1]));
    assert_shown_once(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_notification_overdue_twice_is_an_error() {
    let rig = Rig::faulty(&[
        (10, Fault::LoseNotification),
        (150, Fault::LoseNotification),
    ]);
    assert_eq!(
        rig.fail("upload_image", upload()).await.code,
        Code::BleError
    );
    assert_never_closed(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_lost_notification_does_not_pin_a_refusal_on_the_wrong_write() {
    let rig = Rig::faulty(&[(10, Fault::LoseNotification), (20, Fault::Refuse)]);
    rig.ok("upload_image", upload()).await;
    assert_shown_once(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_late_notification_does_not_hide_a_refusal() {
    // Late for the first write, for a later one, and so late that the picture is restarted.
    for (late, millis) in [(2, 1500), (100, 1500), (100, 2500), (127, 2500)] {
        for refused in [3, 110, 130, 150, 252]
            .into_iter()
            .filter(|&refused| refused > late)
        {
            let rig = Rig::faulty(&[
                (
                    late,
                    Fault::DelayNotification(Duration::from_millis(millis)),
                ),
                (refused, Fault::Refuse),
            ]);
            rig.clock.device().behaviour.write_time = Duration::from_millis(30);
            match rig.call("upload_image", upload()).await.error {
                None => assert_shown_once(&rig),
                Some(_) => assert_never_closed(&rig),
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_clock_gets_twenty_seconds_after_a_redraw_even_by_an_earlier_process() {
    let earlier = Rig::with(|setup| {
        (setup.behaviour.notifies_nothing, setup.behaviour.refresh) =
            (true, Duration::from_secs(17))
    });
    let start = Instant::now();
    earlier.ok("set_mode", json!({"mode": "image"})).await;
    earlier.app.shutdown().await;
    sleep(Duration::from_secs(5)).await;
    let rig = earlier.sibling();
    let data = rig.ok("upload_image", upload()).await;
    assert_eq!(data["acknowledged"], false);
    assert!(warns(&data, "confirms nothing"));
    assert_eq!(
        rig.clock.device().log[2].at - start,
        Duration::from_secs(20)
    );
    assert_shown_once(&rig);
}

#[tokio::test(start_paused = true)]
async fn a_small_mtu_shortens_a_picture_and_refuses_a_label() {
    let rig = Rig::with(|setup| setup.behaviour.mtu = Some(100));
    assert_eq!(
        rig.fail(
            "countdown",
            json!({"date": "2027-12-31", "prefix": "距离高考"})
        )
        .await
        .code,
        Code::BleError
    );
    assert_eq!(rig.writes(), [""; 0]);
    rig.ok("upload_image", upload()).await;
    assert_shown_once(&rig);
    assert_eq!(
        rig.writes().iter().map(|write| write.len() / 2).max(),
        Some(97)
    );
}

#[tokio::test(start_paused = true)]
async fn a_caller_who_leaves_stops_the_picture_between_writes() {
    let rig = Rig::with(|setup| setup.behaviour.write_time = Duration::from_millis(70));
    assert!(
        tokio::time::timeout(Duration::from_secs(3), rig.call("upload_image", upload()))
            .await
            .is_err()
    );
    sleep(Duration::from_secs(20)).await;
    assert_eq!(rig.writes().len(), 43);
    rig.ok("upload_image", upload()).await;
    assert_shown_once(&rig);
}

fn passed_screen_test(setup: &mut Setup) {
    let test = ScreenTest {
        changed_ranges: Some(true),
        ..ScreenTest::default()
    };
    setup
        .settings
        .profile
        .screen_tests
        .insert("NRF-5DBF28".into(), test);
}

fn line(name: &str, y: u32, text: &str) -> Value {
    json!({"area_name": name, "rect": [0, y, 400, 40], "content": {"text": text}})
}

#[tokio::test(start_paused = true)]
async fn changed_ranges_need_a_passed_screen_test_and_a_trusted_record() {
    let writes = async |rig: &Rig, between: Option<(&str, Value)>, minutes: u64| {
        rig.ok("upsert_screen_area", line("top", 0, "Weather"))
            .await;
        rig.ok("upsert_screen_area", line("build", 100, "Build 41 passed"))
            .await;
        if let Some((tool, arguments)) = between {
            rig.ok(tool, arguments).await;
        }
        sleep(Duration::from_secs(minutes * 60)).await;
        rig.ok(
            "upsert_screen_area",
            line("build", 100, "Build 42 failed: 3 tests"),
        )
        .await["writes"]
            .as_u64()
            .unwrap()
    };
    let passed = || Rig::with(passed_screen_test);
    assert!(writes(&passed(), None, 59).await <= 127 / 5);
    assert_eq!(writes(&Rig::new(), None, 0).await, 127);
    assert_eq!(
        writes(
            &passed().sibling_with(|settings| settings.simulated = true),
            None,
            0
        )
        .await,
        127
    );
    assert_eq!(writes(&passed(), None, 61).await, 128);
    assert_eq!(
        writes(&passed(), Some(("disconnect", json!({}))), 0).await,
        128
    );
    assert_eq!(
        writes(&passed(), Some(("set_time", json!({}))), 0).await,
        127
    );
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_refuses_to_show_changed_ranges_gets_the_whole_picture() {
    let rig = Rig::with(passed_screen_test);
    rig.ok("clear_screen", json!({})).await;
    rig.clock.device().firmware = Firmware::new(Default::default());
    let counts = Arc::new(Mutex::new(Vec::new()));
    let log = counts.clone();
    let call = Call {
        tool: "upsert_screen_area",
        arguments: line("top", 0, "Weather"),
        caller: Caller::Local,
        progress: Some(Box::new(move |it: Progress| {
            log.lock().unwrap().push((it.done, it.total))
        })),
    };
    assert_eq!(rig.app.call(call).unwrap().await.error, None);
    assert_eq!(
        rig.screen(),
        frame_of(&rig.call("capture_screen", json!({})).await.png.unwrap())
    );
    let counts = counts.lock().unwrap();
    assert!(
        counts.iter().all(|(done, total)| done <= total),
        "{counts:?}"
    );
    assert_eq!(counts.last(), Some(&(127, 127)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(8972), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn changed_ranges_leave_the_same_screen_as_whole_pictures(
        patches in vec((0..296u32, 0..128u32, 1..100u32, 1..30u32), 2..6),
        faults in vec((1..110usize, select(vec![Fault::DropBefore, Fault::DropDuring, Fault::DropAfter, Fault::Refuse, Fault::Stall])), 0..6),
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        runtime.block_on(async {
            let small = |setup: &mut Setup| setup.settings.panel = panel("296x128");
            let (whole, changed) = (Rig::with(small), Rig::with(|setup| {
                small(setup);
                passed_screen_test(setup);
                setup.behaviour.faults = faults.into_iter().collect();
            }));
            let mut frame = Frame::white(Size::new(296, 128), Palette::Red);
            for (seed, (x, y, width, height)) in (0..).zip(patches) {
                frame.paste(&speckled(Size::new(width, height), seed), x, y);
                let upload = json!({"source": source(&frame)});
                whole.ok("upload_image", upload.clone()).await;
                if changed.call("upload_image", upload).await.error.is_none() {
                    assert_eq!(changed.screen(), whole.screen());
                }
            }
            assert_eq!(changed.clock.device().firmware.rejected, [""; 0]);
        });
    }
}

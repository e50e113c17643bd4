//! Several processes with one clock.

use std::time::Duration;

use ppclock::{app::Server, domain::error::Code, ports::Launched};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::rig::{Rig, frame_of, warns};

#[tokio::test(start_paused = true)]
async fn an_idle_owner_lets_go_within_a_second() {
    let owner = Rig::new();
    owner.ok("set_time", json!({})).await;
    let start = Instant::now();
    owner.sibling().ok("set_time", json!({})).await;
    assert!(start.elapsed() < Duration::from_secs(1));
    assert_eq!(owner.clock.device().connections, 2);
}

#[tokio::test(start_paused = true)]
async fn a_process_that_keeps_the_clock_is_named() {
    let owner = Rig::with(|setup| setup.behaviour.write_time = Duration::from_secs(1));
    let _long = owner.call("clear_screen", json!({}));
    sleep(Duration::from_secs(1)).await;
    let failure = owner.sibling().fail("set_time", json!({})).await;
    assert_eq!(
        (failure.code, &*failure.message),
        (Code::BleError, "another process kept the device for 120 s")
    );
}

#[tokio::test(start_paused = true)]
async fn disconnect_frees_the_clock_from_another_process_too() {
    let owner = Rig::new();
    owner.ok("set_time", json!({})).await;
    assert_eq!(
        owner.sibling().ok("disconnect", json!({})).await["was_connected"],
        true
    );
    assert!(!owner.clock.device().is_connected());
}

#[tokio::test(start_paused = true)]
async fn areas_updated_by_two_processes_both_reach_the_screen_whenever_the_second_comes() {
    let area = |name: &str, y: u32| json!({"area_name": name, "rect": [0, y, 400, 100], "content": {"text": name}});
    for delay in [0, 1, 4, 6, 9, 14, 15, 40] {
        let first = Rig::with(|setup| {
            (setup.behaviour.sleep, setup.behaviour.write_time) =
                (Duration::from_secs(5), Duration::from_millis(70))
        });
        let (second, top) = (
            first.sibling(),
            first.call("upsert_screen_area", area("top", 0)),
        );
        sleep(Duration::from_secs(delay)).await;
        second.ok("upsert_screen_area", area("bottom", 200)).await;
        assert_eq!(top.await.error, None);
        let slot = first.call("capture_screen", json!({"slot": 3})).await;
        assert_eq!(slot.data["areas"].as_array().unwrap().len(), 2);
        assert_eq!(
            first.screen(),
            frame_of(&slot.png.unwrap()),
            "after {delay} s"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_keeps_its_link_for_the_idle_timeout_and_the_runner_not_at_all() {
    let rig = Rig::new();
    rig.app.run_plan(Server::Http);
    rig.ok("show", json!({"content": "Beneath"})).await;
    let beneath = rig.screen();
    rig.ok("show", json!({"content": "Back soon", "for": "10m"}))
        .await;
    sleep(Duration::from_secs(295)).await;
    assert!(rig.clock.device().is_connected());
    sleep(Duration::from_secs(320)).await;
    assert_eq!(rig.screen(), beneath);
    assert!(!rig.clock.device().is_connected());
}

#[tokio::test(start_paused = true)]
async fn a_background_process_that_cannot_leave_its_job_is_reported() {
    for launched in [Launched::Detached, Launched::InJob] {
        let rig = Rig::new();
        *rig.world.launched.lock().unwrap() = Some(launched);
        let (shown, background) = (
            rig.call("show", json!({"content": "Hi", "for": "1h"})),
            rig.sibling(),
        );
        while rig
            .world
            .launches
            .load(std::sync::atomic::Ordering::Relaxed)
            == 0
        {
            sleep(Duration::from_millis(100)).await;
        }
        background.app.run_plan(Server::Background);
        let data = shown.await.data.into();
        assert_eq!(
            warns(&data, "autostart"),
            launched == Launched::InJob,
            "{data}"
        );
    }
}

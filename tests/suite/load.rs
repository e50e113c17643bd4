//! Devices beside one that never answers, and the limits that take time or a public address.

use std::time::Duration;

use ppclock::{
    adapters::fake::{Behaviour, FAKES, Fault},
    app::Server,
    domain::{
        identity::{Address, ClockId},
        render::palette::Ink,
    },
};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::rig::Rig;

const URL: &str = "https://example.com/sensor";

/// For a device of each family, how long a `show` takes and whether new data then reaches it.
async fn served_beside(neighbour: Option<Behaviour>) -> Vec<(Duration, bool)> {
    let ids: Vec<ClockId> = (1..)
        .zip(FAKES)
        .map(|(n, (driver, _))| {
            driver
                .naming()
                .id(Address([0xff, 0xff, 0x12, 0x34, 0x56, n]))
        })
        .collect();
    let rig = Rig::with(|setup| {
        setup.behaviour = neighbour.clone().unwrap_or_default();
        for (id, (_, make)) in ids.iter().zip(FAKES) {
            let behaviour = Behaviour {
                mtu: Some(247),
                sleep: Duration::from_secs(3),
                ..Behaviour::default()
            };
            setup.devices.push(make(id, None, behaviour).unwrap());
        }
    });
    rig.app.run_plan(Server::Http);
    rig.world.web.serve(URL, Some(0));
    let live = json!({"data": {"t": URL}, "markdown": "{{ t }}"});
    let mut served = Vec::new();
    for (state, id) in (1..).zip(&ids) {
        if neighbour.is_some() {
            rig.ok("show", json!({"content": live, "block": false}))
                .await;
            rig.ok("set_time", json!({"block": false})).await;
        }
        sleep(Duration::from_secs(5)).await;
        let (start, device) = (Instant::now(), id.name());
        let card = json!({"content": live, "every": "5m", "device": device});
        assert_eq!(rig.ok("show", card).await["sent"], true);
        let took = start.elapsed();
        let screen = || rig.call("capture_screen", json!({"device": device}));
        let before = screen().await.png;
        rig.world.web.serve(URL, Some(state));
        sleep(Duration::from_secs(310)).await;
        served.push((took, screen().await.png != before));
    }
    assert!(rig.clock.device().firmware.screen.is_none());
    served
}

#[tokio::test(start_paused = true)]
async fn a_device_that_never_answers_delays_no_other() {
    let alone = served_beside(None).await;
    assert!(alone.iter().all(|&(_, is_redrawn)| is_redrawn), "{alone:?}");
    let unheard = Behaviour {
        sleep: Duration::from_secs(86_400),
        ..Behaviour::default()
    };
    let stalling = Behaviour {
        faults: (1..1000).map(|write| (write, Fault::Stall)).collect(),
        ..Behaviour::default()
    };
    for neighbour in [unheard, stalling] {
        assert_eq!(served_beside(Some(neighbour)).await, alone);
    }
}

#[tokio::test(start_paused = true)]
async fn a_public_source_is_read_once_a_minute_at_most() {
    let rig = Rig::new();
    rig.world.web.serve(URL, Some(1));
    let card =
        |every| json!({"content": {"data": {"t": URL}, "markdown": "{{ t }}"}, "every": every});
    rig.ok("show", card("60s")).await;
    let refusal = rig.fail("show", card("59s")).await.message;
    assert!(refusal.contains("at least a minute"), "{refusal}");
    let plan = rig.ok("get_plan", json!({})).await;
    assert_eq!(plan["cards"][0]["every"], "1m");
}

#[tokio::test(start_paused = true)]
async fn the_battery_is_low_under_20_percent() {
    for (percent, is_marked) in [(20, false), (19, true)] {
        let rig = Rig::new();
        rig.clock.device().battery = percent;
        rig.ok("show", json!({"content": "x"})).await;
        assert_eq!(rig.screen().get(400 - 26, 2) == Ink::Red, is_marked);
    }
}

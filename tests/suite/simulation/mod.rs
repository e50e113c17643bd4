//! Random calls from several clients, in processes that come and go on one real store, to a device
//! of each family that misbehaves. `SCHEDULES=10000` runs more; `SEED=n` runs one.

mod disk;
mod history;
mod schedule;
mod subject;
mod wish;

use std::{
    cell::RefCell,
    panic::catch_unwind,
    path::Path,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use futures_util::future::{join_all, join3};
use ppclock::{
    adapters::fake::{AnyFake, FAKES, FakeClock},
    app::Server,
    ports::{Store, Toolbox},
};
use serde_json::{Value, json};
use tokio::{
    runtime::Handle,
    time::{Instant, sleep, timeout},
};

use self::{
    disk::Disk,
    history::{Ended, History},
    schedule::{Client, Ending, PROCESSES, Planned, Schedule},
    wish::{CALLS, CLIENTS},
};
use crate::rig::{Rig, frame_of};

/// For a call behind three others, each with three connections and four tries at a picture.
const DEADLINE: Duration = Duration::from_secs(2400);

#[test]
fn what_must_always_hold_does() {
    simulate(0, 100);
}

#[test]
fn it_holds_on_every_other_family_too() {
    (1..FAKES.len()).for_each(|family| simulate(family, 30));
}

/// `family` is a place in `FAKES`, where our clock is first.
fn simulate(family: usize, schedules: u64) {
    let name = FAKES[family].0.family();
    let number = |name| {
        std::env::var(name)
            .ok()
            .map(|text| text.parse::<u64>().unwrap())
    };
    let first = number("SEED").or(number("FIRST_SEED")).unwrap_or(0);
    let seeds =
        first..first + number("SEED").map_or(number("SCHEDULES").unwrap_or(schedules), |_| 1);
    let (mut succeeded, mut calls) = (0, 0);
    for seed in seeds.clone() {
        let played = catch_unwind(|| {
            // In memory where that can be had, as every write is synced.
            let folder = tempfile::tempdir_in("/dev/shm")
                .or_else(|_| tempfile::tempdir())
                .unwrap();
            crate::rig::on_paused_time(play(family, seed, folder.path()))
        });
        let ended = played.unwrap_or_else(|_| {
            panic!(
                "{name} failed with SEED={seed}, on {:?}",
                Schedule::new(seed).behaviour
            )
        });
        succeeded += ended
            .iter()
            .filter(|call| call.result["ok"] == true)
            .count();
        calls += ended.len();
    }
    println!(
        "{name}: {} schedules, {calls} calls, {succeeded} succeeded",
        seeds.end - seeds.start
    );
    // Were nearly all to fail, or none, the simulation would show little.
    // The other families refuse about a third of the wishes.
    let least = calls / if family == 0 { 3 } else { 5 };
    assert!(number("SEED").is_some() || (least..calls * 19 / 20).contains(&succeeded));
}

struct Process {
    rig: Rig,
    store: disk::Handle,
}

async fn play(family: usize, seed: u64, folder: &Path) -> Vec<Ended> {
    let mut schedule = Schedule::new(seed);
    let another =
        (family > 0).then(|| subject::another(family, &schedule.behaviour, &mut schedule.settings));
    let world = Rig::with(|setup| {
        (setup.behaviour, setup.settings) = (schedule.behaviour, schedule.settings);
        setup
            .devices
            .extend(another.iter().map(|(_, fake)| fake.clone()));
    });
    let (id, fake) = another
        .clone()
        .unwrap_or_else(|| (FakeClock::usual_id(), world.clock.any()));
    // Work on other threads ends in any order.
    *world.world.jitter.lock().unwrap() = Some(fastrand::Rng::with_seed(seed));
    let history = Arc::new(History::new(
        world.clock.clone(),
        another.map(|(_, fake)| fake),
    ));
    let looker = history.clone();
    let disk = Arc::new(Disk {
        is_full: false.into(),
        changed: Default::default(),
        on_lock: Box::new(move || looker.look()),
    });
    let launch = |is_server: bool| {
        let store = disk::Handle::new(folder, disk.clone());
        let rig = world.sibling_on(store.clone());
        if is_server {
            rig.app.run_plan(Server::Stdio);
        }
        Arc::new(Process { rig, store })
    };
    let processes = [(); PROCESSES].map(|()| RefCell::new(launch(schedule.servers)));
    let (calls, start) = (RefCell::new(Vec::new()), Instant::now());

    let client = async |(index, client): (usize, Client)| {
        for (number, planned) in (index * CALLS..).zip(client.calls) {
            sleep(planned.after).await;
            let (process, began) = (processes[client.process].borrow().clone(), Instant::now());
            let result = timeout(DEADLINE, call(&process.rig, &planned, number))
                .await
                .expect("every call ends");
            let was_full = schedule
                .full_disk
                .as_ref()
                .is_some_and(|full| began <= start + full.end && start.elapsed() >= full.start);
            let is_unsure = process.store.is_dead() || was_full;
            assert!(
                result["error"]["code"] != "INTERNAL" || is_unsure,
                "{result}"
            );
            let ended = Ended {
                number,
                wish: planned.wish,
                began,
                ended: Instant::now(),
                result,
                is_unsure,
            };
            if std::env::var_os("SEED").is_some() {
                println!(
                    "{:?} to {:?}, call {number} in process {}: {:?} {}",
                    began - start,
                    start.elapsed(),
                    client.process,
                    ended.wish,
                    ended.result
                );
            }
            history.check_success(&ended);
            calls.borrow_mut().push(ended);
        }
    };
    let restarts = async {
        for (after, index, ending) in schedule.restarts {
            sleep(after).await;
            let old = processes[index].replace(launch(schedule.servers));
            if ending == Ending::Killed {
                old.store.kill();
            }
            timeout(DEADLINE, old.rig.app.shutdown())
                .await
                .expect("a process ends");
        }
    };
    let filling = async {
        for (is_full, at) in schedule
            .full_disk
            .iter()
            .flat_map(|full| [(true, full.start), (false, full.end)])
        {
            tokio::time::sleep_until(start + at).await;
            disk.is_full.store(is_full, Relaxed);
        }
    };
    join3(
        join_all(schedule.clients.into_iter().enumerate().map(&client)),
        restarts,
        filling,
    )
    .await;

    sleep(Duration::from_secs(600)).await;
    let (calls, observer) = (calls.take(), launch(false));
    if schedule.is_burst {
        let pictures = world.clock.device().firmware.pictures_shown;
        assert!(
            pictures <= 1,
            "changes that waited together took {pictures} pictures"
        );
    }
    check_store(&observer.rig, &fake, &calls).await;
    for process in processes.map(RefCell::into_inner) {
        process.rig.app.shutdown().await;
    }
    assert!(!fake.device().is_connected(), "a link outlived its use");
    assert!(
        !observer.store.is_held(&format!("{}/link", id.name())),
        "a lock outlived its use"
    );
    sleep(Duration::from_secs(1)).await;
    assert_eq!(
        Handle::current().metrics().num_alive_tasks(),
        0,
        "a task outlived its use"
    );
    history.look();
    history.check_toggles(&calls);
    history.check_no_update_is_undone(&calls);
    assert_eq!(*fake.device().firmware.rejected(), [""; 0]);
    assert!(
        family == 0 || world.clock.device().connections == 0,
        "a stranger's clock was dialled"
    );
    let firmware = &world.clock.device().firmware;
    assert_eq!(firmware.torn_redraws, 0, "part of a picture was drawn");
    calls
}

/// The result that the client gets, or that of the run which it stopped.
async fn call(rig: &Rig, planned: &Planned, number: usize) -> Value {
    let (tool, mut arguments) = planned.wish.call(number);
    arguments["block"] = planned.stopped_after.is_none().into();
    let outcome = rig.call(tool, arguments).await;
    let Some((after, id)) = planned.stopped_after.zip(outcome.data.get("run_id")) else {
        return json!(outcome);
    };
    rig.call(
        "get_run_status",
        json!({"run_id": id, "wait": after.as_secs_f64()}),
    )
    .await;
    let stopped = rig
        .call("stop_run", json!({"run_id": id, "wait": 600}))
        .await;
    stopped.data["result"].clone()
}

/// As a process that took no part sees it.
async fn check_store(rig: &Rig, fake: &AnyFake, calls: &[Ended]) {
    let capture = async |slot: Option<u8>| rig.call("capture_screen", json!({"slot": slot})).await;
    for slot in [0, 1] {
        let holds = capture(Some(slot)).await.png.map(|png| frame_of(&png));
        history::check_place(calls, &format!("slot {slot}"), holds.as_ref());
    }
    let (dashboard, plan) = (
        capture(Some(3)).await.png.map(|png| frame_of(&png)),
        rig.ok("get_plan", json!({})).await,
    );
    for client in 0..CLIENTS {
        history::check_place(calls, &format!("area {client}"), dashboard.as_ref());
        let mut cards = plan["cards"].as_array().unwrap().iter();
        history::check_card(
            calls,
            client,
            cards.any(|card| card["name"] == format!("client {client}")),
        );
    }
    let screen = capture(None).await;
    if let Some(png) = screen.png.filter(|_| screen.data["on_show"] == true) {
        assert!(
            Some(&frame_of(&png)) == fake.device().firmware.picture(),
            "the clock does not show what is said to be on show"
        );
    }
}

//! Plays one schedule.

use std::{
    cell::{Cell, RefCell},
    path::Path,
    sync::Arc,
    time::Duration,
};

use futures_util::future::{join_all, join3};
use ppclock::{adapters::fake::FakeClock, app::Server, ports::Toolbox};
use serde_json::{Value, json};
use tokio::{
    runtime::Handle,
    time::{Instant, sleep, sleep_until, timeout},
};

use super::{
    disk::{self, Disk},
    history::{Ended, History},
    life::Life,
    outcome::check_outcome,
    radio::Killable,
    schedule::{Client, Ending, PROCESSES, Planned, Schedule},
    subject,
    wish::{CALLS, Timing, Wish},
};
use crate::rig::Rig;

/// For a call behind three others, each with three connections and four tries at a picture.
const DEADLINE: Duration = Duration::from_secs(2400);
/// A process that has not made its last write by then is killed while idle.
const LONGEST_DYING: Duration = Duration::from_secs(100);
/// OpenDisplay's End, for a partial refresh.
const PARTIAL_END: [u8; 3] = [0x00, 0x72, 2];

struct Process {
    rig: Rig,
    life: Life,
}

/// `family` is a place in `FAKES`, where our clock is first. Returns how often things happened.
pub async fn play(family: usize, seed: u64, folder: &Path) -> Vec<(&'static str, usize)> {
    let mut schedule = Schedule::new(seed);
    let another = (family > 0)
        .then(|| subject::another(family, seed, &schedule.behaviour, &mut schedule.settings));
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
    let disk = Arc::new(Disk::new(move || looker.look()));
    let launch = |is_server: bool| {
        let life = Life::default();
        let store = disk::Handle::new(folder, disk.clone(), life.clone());
        let radio = Killable(world.world.radio.clone(), life.clone());
        let rig = world.sibling_through(store, radio);
        if is_server {
            rig.app.run_plan(Server::Stdio);
        }
        Arc::new(Process { rig, life })
    };
    let processes = [(); PROCESSES].map(|()| RefCell::new(launch(schedule.servers)));
    let (calls, start) = (RefCell::new(Vec::new()), Instant::now());

    let client = async |(index, client): (usize, Client)| {
        for (number, planned) in (index * CALLS..).zip(client.calls) {
            sleep(planned.after).await;
            let (process, began) = (processes[client.process].borrow().clone(), Instant::now());
            let writes = fake.device().writes;
            let result = timeout(DEADLINE, call(&process.rig, &planned, number))
                .await
                .expect("every call ends");
            let was_full = schedule.full_disk.as_ref().is_some_and(|(full, _)| {
                began <= start + full.end && start.elapsed() >= full.start
            });
            let is_unsure = process.life.is_over() || was_full;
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
                saw_writes: fake.device().writes != writes,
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
            history.check_success(&ended, &calls.borrow());
            calls.borrow_mut().push(ended);
        }
    };
    let kills = Cell::new(0);
    let restarts = async {
        for (after, index, ending) in schedule.restarts {
            sleep(after).await;
            if let Ending::Killed(writes) = ending {
                let life = processes[index].borrow().life.clone();
                life.end_after(writes);
                let is_at_a_write = timeout(LONGEST_DYING, life.over()).await.is_ok() && writes > 0;
                kills.update(|kills| kills + usize::from(is_at_a_write));
                life.end_after(0);
            }
            let old = processes[index].replace(launch(schedule.servers));
            timeout(DEADLINE, old.rig.app.shutdown())
                .await
                .expect("a process ends");
        }
    };
    let filling = async {
        if let Some((full, room)) = &schedule.full_disk {
            for (at, room) in [(full.start, Some(*room)), (full.end, None)] {
                sleep_until(start + at).await;
                *disk.room.lock().unwrap() = room;
            }
        }
    };
    join3(
        join_all(schedule.clients.into_iter().enumerate().map(&client)),
        restarts,
        filling,
    )
    .await;

    // The device mends, a new server starts, and every timed card opens or ends.
    fake.device().behaviour.faults.clear();
    let (calls, observer) = (calls.take(), launch(true));
    let left_up = fake.device().firmware.picture().cloned();
    sleep(Duration::from_secs(400)).await;
    if schedule.is_burst {
        let pictures = world.clock.device().firmware.pictures_shown;
        assert!(
            pictures <= 1,
            "changes that waited together took {pictures} pictures"
        );
    }
    for process in processes.map(RefCell::into_inner) {
        process.rig.app.shutdown().await;
    }
    let is_screen_checked = check_outcome(&observer.rig, &fake, &calls).await;
    observer.rig.app.shutdown().await;
    assert!(!fake.device().is_connected(), "a link outlived its use");
    assert!(
        !observer.rig.store.is_held(&format!("{}/link", id.name())),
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
    history.check_no_picture_is_torn();

    let count = |is_one: fn(&Ended) -> bool| calls.iter().filter(|call| is_one(call)).count();
    let device = fake.device();
    vec![
        ("calls", calls.len()),
        ("calls that succeeded", count(Ended::is_ok)),
        (
            "toggles",
            count(|call| call.is_ok() && matches!(call.wish, Wish::Toggle(_))),
        ),
        (
            "timed cards saved",
            count(|call| {
                call.is_saved()
                    && matches!(
                        call.wish,
                        Wish::Show(Timing::For(_) | Timing::During { .. })
                    )
            }),
        ),
        (
            "screens changed by the runner",
            (left_up.as_ref() != device.firmware.picture()).into(),
        ),
        ("screens checked", is_screen_checked.into()),
        ("kills at a write", kills.get()),
        ("writes to a full disk", *disk.refused.lock().unwrap()),
        (
            "partial refreshes",
            device
                .log
                .iter()
                .filter(|write| write.stored && write.bytes == PARTIAL_END)
                .count(),
        ),
    ]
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

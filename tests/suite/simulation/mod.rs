//! Random calls from several clients, in processes that come and go on one real store, to a device
//! of each family that misbehaves. `SCHEDULES=n` runs so many on each family; `SEED=n` runs one;
//! `FAMILY=name` leaves out the other families.

mod disk;
mod history;
mod life;
mod outcome;
mod pictures;
mod play;
mod radio;
mod schedule;
mod subject;
mod wish;

use std::{collections::BTreeMap, panic::catch_unwind, thread};

use ppclock::adapters::fake::FAKES;

use self::schedule::Schedule;
use crate::rig::on_paused_time;

#[test]
fn what_must_always_hold_does_on_our_clock() {
    simulate(0, 100);
}

#[test]
fn it_holds_on_every_other_family() {
    thread::scope(|scope| {
        for family in 1..FAKES.len() {
            scope.spawn(move || simulate(family, 30));
        }
    });
}

/// `family` is a place in `FAKES`, where our clock is first.
fn simulate(family: usize, schedules: u64) {
    let name = FAKES[family].0.family();
    if std::env::var("FAMILY").is_ok_and(|only| only != name) {
        return;
    }
    let number = |name| Some(std::env::var(name).ok()?.parse::<u64>().unwrap());
    let first = number("SEED").or(number("FIRST_SEED")).unwrap_or(0);
    let count = number("SEED").map_or(number("SCHEDULES").unwrap_or(schedules), |_| 1);
    let (mut counts, mut failed) = (BTreeMap::<_, usize>::new(), Vec::new());
    for seed in first..first + count {
        let played = catch_unwind(|| {
            // In memory where that can be had, as every write is synced.
            let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir());
            on_paused_time(play::play(family, seed, folder.unwrap().path()))
        });
        if played.is_err() {
            println!(
                "{name} failed with SEED={seed}, on {:?}",
                Schedule::new(seed).behaviour
            );
            failed.push(seed);
        }
        for (what, count) in played.into_iter().flatten() {
            *counts.entry(what).or_default() += count;
        }
    }
    println!("{name}: {count} schedules from seed {first}: {counts:?}");
    assert_eq!(failed, [0; 0], "these seeds failed on {name}");
    if number("SEED").is_some() {
        return;
    }
    // Were nearly all to fail, or none, the simulation would show little. The other families
    // refuse about a third of the wishes.
    let calls = counts["calls"];
    let least = calls / if family == 0 { 3 } else { 5 };
    assert!((least..calls * 19 / 20).contains(&counts["calls that succeeded"]));
    let checked = counts["screens checked"] as u64;
    assert!(checked >= count * 4 / 5, "{name}: few screens were checked");
    let own = match name {
        "pingping" => Some("toggles"),
        "opendisplay" => Some("partial refreshes"),
        _ => None,
    };
    let common = [
        "kills at a write",
        "writes to a full disk",
        "timed cards saved",
        "screens changed by the runner",
    ];
    for what in common.into_iter().chain(own) {
        assert!(counts[what] > 0, "{name}: no {what}");
    }
}

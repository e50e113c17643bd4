//! Random calls from several clients, in processes that come and go on one real store, to a device
//! of each family that misbehaves. `SCHEDULES=n` runs so many on each family; `SEED=n` runs one.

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

use std::{collections::BTreeMap, panic::catch_unwind};

use ppclock::adapters::fake::FAKES;

use self::schedule::Schedule;
use crate::rig::on_paused_time;

#[test]
fn what_must_always_hold_does_on_our_clock() {
    let counts = simulate("pingping", 100);
    assert!(counts.is_none_or(|counts| counts["toggles"] > 0));
}

#[test]
fn it_holds_on_gicisky() {
    simulate("gicisky", 30);
}

#[test]
fn it_holds_on_epd_nrf5() {
    simulate("epd-nrf5", 30);
}

#[test]
fn it_holds_on_opendisplay() {
    let counts = simulate("opendisplay", 30);
    assert!(counts.is_none_or(|counts| counts["partial refreshes"] > 0));
}

/// Returns how often each thing of note happened, unless one seed is replayed.
fn simulate(name: &str, schedules: u64) -> Option<BTreeMap<&'static str, usize>> {
    let family = FAKES
        .iter()
        .position(|(driver, _)| driver.family() == name)
        .unwrap();
    let number = |name| Some(std::env::var(name).ok()?.parse::<u64>().unwrap());
    let first = number("SEED").or(number("FIRST_SEED")).unwrap_or(0);
    let count = number("SEED").map_or(number("SCHEDULES").unwrap_or(schedules), |_| 1);
    let (mut counts, mut failed) = (BTreeMap::new(), Vec::new());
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
    assert_eq!(failed, [0; 0], "these seeds failed");
    if number("SEED").is_some() {
        return None;
    }
    // Were nearly all to fail, or none, the simulation would show little. The other families
    // refuse about a third of the wishes.
    let calls = counts["calls"];
    let least = calls / if family == 0 { 3 } else { 5 };
    assert!((least..calls * 19 / 20).contains(&counts["calls that succeeded"]));
    for what in [
        "kills at a write",
        "writes to a full disk",
        "timed cards saved",
        "screens changed by the runner",
    ] {
        assert!(counts[what] > 0, "no {what}");
    }
    Some(counts)
}

//! A card's timing. The lines are: four bytes for the time now, a zone, `during`, a length as
//! `for` and `every` take it, and `get_plan`'s `at`.

#![no_main]
#![allow(dead_code, reason = "the rig also serves the tests")]

#[path = "../../tests/suite/rig/mod.rs"]
mod rig;

use std::time::Duration;

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};
use ppclock::domain::{
    cards::{During, Length},
    error::Code,
    zone::Zone,
};
use ppclock::ports::Toolbox;
use serde_json::{Value, json};

const INSTANT: SignedDuration = SignedDuration::from_nanos(1);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&number, text)) = input.split_first_chunk() else {
        return;
    };
    let text = String::from_utf8_lossy(text);
    let mut lines = text.lines().skip(1);
    let [zone, during, length, at] = [(); 4].map(|()| lines.next().unwrap_or_default());

    let read_zone = |text: &str| Zone::parse(text, |name| TimeZone::get(name).ok());
    // Its summer time skips midnight.
    let zone = read_zone(zone).or(read_zone("America/Santiago")).unwrap();
    assert_eq!(read_zone(&zone.name).as_ref(), Ok(&zone));
    if let Ok(length) = length.parse::<Length>() {
        assert_eq!(length.to_string().parse(), Ok(length));
    }
    if let Ok(during) = during.parse::<During>() {
        assert_eq!(during.to_string().parse().as_ref(), Ok(&during));
        let now = moment(u32::from_le_bytes(number), &zone.rules);
        check_edges(&during, now, &zone.rules);
        check_wall_clock(&during, now, &zone.rules);
    }
    if !at.is_empty() {
        rig::on_paused_time(check_plan(zone, during, length, at));
    }
});

/// From 2000 on, and every other time within two days of a change of offset.
fn moment(number: u32, zone: &TimeZone) -> Timestamp {
    let time = Timestamp::from_second(946_684_800 + i64::from(number)).unwrap();
    let near = SignedDuration::from_mins(i64::from(number / 2 % 5760) - 2880);
    match zone.following(time).next() {
        Some(change) if number % 2 == 1 => change.timestamp() + near,
        _ => time,
    }
}

/// The next edge is after now, nothing changes before it, and something does there.
fn check_edges(during: &During, now: Timestamp, zone: &TimeZone) {
    let opened = during.opened(now, zone);
    assert!(opened.is_none_or(|opened| opened <= now));
    let Some(edge) = during.next_edge(now, zone) else {
        assert!(during.is_over(now, zone) != (opened == Some(Timestamp::MIN)));
        return;
    };
    assert!(edge > now && !during.is_over(now, zone));
    for eighths in 1..=8 {
        let between = now + (edge.duration_since(now) - INSTANT) * eighths / 8;
        assert_eq!(during.opened(between, zone), opened, "at {between}");
        assert_eq!(during.next_edge(between, zone), Some(edge), "at {between}");
    }
    let then = opened.is_none().then_some(edge);
    assert_eq!(during.opened(edge, zone), then, "at {edge}");
}

/// It is open when its printed form says so, but for an hour that the clock repeats.
fn check_wall_clock(during: &During, now: Timestamp, zone: &TimeZone) {
    let (printed, local) = (during.to_string(), zone.to_datetime(now));
    if zone.to_timestamp(local).unwrap() != now {
        return;
    }
    let (days, hours) = match printed.split_once(' ') {
        Some(both) => both,
        None if printed.contains(':') => ("mon-sun", &*printed),
        None => (&*printed, "00:00-00:00"),
    };
    let place = |name: &str| "mon tue wed thu fri sat sun".find(name);
    let is_listed = |date: Date| {
        let day = place(&date.strftime("%a").to_string().to_lowercase());
        let has_day = |run: &str| (place(&run[..3])..=place(&run[run.len() - 3..])).contains(&day);
        days.parse::<Date>()
            .map_or_else(|_| days.split(',').any(has_day), |own| own == date)
    };
    let [start, end] = [&hours[..5], &hours[6..]].map(|time| time.parse().unwrap());
    let (today, time) = (local.date(), local.time());
    let is_open = match start < end {
        true => is_listed(today) && (start..end).contains(&time),
        false if time >= start => is_listed(today),
        false => is_listed(today.yesterday().unwrap()) && time < end,
    };
    assert_eq!(
        during.opened(now, zone).is_some(),
        is_open,
        "{printed} at {local}"
    );
}

/// The tools take what the parsers take, and the plan at any time follows from it.
async fn check_plan(zone: Zone, during: &str, length: &str, at: &str) {
    let rig = rig::Rig::with(|setup| setup.settings.zone = Some(zone.clone()));
    let call = async |tool, arguments| {
        let outcome = rig.call(tool, arguments).await;
        match outcome.error {
            Some(error) => assert_eq!(error.code, Code::InvalidParam, "{error:?}"),
            None => return Some(Value::from(outcome.data)),
        }
        None
    };
    let time = |value: &Value| Some(value.as_str()?.parse::<Timestamp>().unwrap());
    let card = json!({"name": "a", "content": {"face": "clock2"}, "during": during, "for": length});
    let is_shown = call("show", card).await.is_some();
    if let Some(plan) = call("get_plan", json!({"at": at})).await {
        let at = time(&plan["at"]).unwrap();
        let again = call("get_plan", json!({"at": plan["at"]})).await.unwrap();
        assert_eq!(time(&again["at"]), Some(at));
        let seen = (again["showing"] == "a", time(&again["next_change"]));
        match (during.parse::<During>(), length.parse::<Length>()) {
            _ if !is_shown => assert_eq!(seen, (false, None)),
            (Ok(during), _) => {
                let is_open = during.opened(at, &zone.rules).is_some();
                assert_eq!(seen, (is_open, during.next_edge(at, &zone.rules)));
            }
            (_, Ok(length)) => {
                // It counts from when the face is sent, which takes a few seconds.
                let least = rig::START.parse::<Timestamp>().unwrap() + Duration::from(length);
                let most = least + Duration::from_secs(10);
                assert!(if seen.0 { at < most } else { at >= least });
                assert_eq!(
                    seen.1.is_some_and(|end| (least..most).contains(&end)),
                    seen.0
                );
            }
            _ => assert_eq!(seen, (true, None)),
        }
    }
    rig.app.shutdown().await;
}

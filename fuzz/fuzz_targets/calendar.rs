//! Any bytes as a calendar give an error, or events that are in order and in the window. A window
//! that begins later has the same events from then on.

#![no_main]

use jiff::{civil::date, tz::TimeZone};
use ppclock::domain::sources::calendar::{self, Calendar, MOST_EVENTS, Window, midnight};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lookup = |name: &str| TimeZone::get(name).ok();
    let zone = lookup("America/Santiago").unwrap();
    let window = Window {
        from: date(2027, 1, 1),
        to: date(2027, 6, 1),
        zone: zone.clone(),
    };
    let read = |window: &Window| calendar::read(&bytes.to_vec().into(), window, &lookup);
    let Ok(calendar) = read(&window) else {
        return;
    };
    let (from, to) = (midnight(window.from, &zone), midnight(window.to, &zone));
    let spans = calendar.events.iter().map(|it| it.when.instants(&zone));
    assert!(spans.clone().is_sorted_by_key(|(start, _)| start));
    for (start, end) in spans {
        assert!(start <= end && start < to && end >= from);
    }
    let stored = serde_json::to_string(&calendar).unwrap();
    assert_eq!(calendar, serde_json::from_str(&stored).unwrap());

    let from = date(2027, 4, 4);
    let later = read(&Window { from, ..window }).unwrap();
    let is_whole = |it: &Calendar| it.warnings.is_empty() && it.events.len() < MOST_EVENTS;
    if is_whole(&calendar) && is_whole(&later) {
        let (mut events, from) = (calendar.events, midnight(from, &zone));
        events.retain(|event| event.when.overlaps(from, to, &zone));
        assert_eq!(events, later.events);
    }
});

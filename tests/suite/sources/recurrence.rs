//! Rules, exceptions and overrides.

use serde_json::{Value, json};

use super::{Rig, ics};

/// The events of 2027 and 2028 in London, as `MM-DD`, any time and any summary.
async fn occurrences(events: &[&str]) -> String {
    let rig = Rig::new();
    let source = json!({"calendar": rig.serve("/a.ics", ics(events))});
    let value = rig
        .value(source, Some("2027-01-01"), Some("2029-01-01"))
        .await
        .unwrap();
    assert_eq!(value["warnings"], Value::Null);
    let short = |event: &Value| {
        let start = event["start"].as_str().unwrap();
        format!(
            "{}{}",
            &start[5..start.len().min(16)],
            event["summary"].as_str().unwrap()
        )
    };
    let events: Vec<_> = value["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(short)
        .collect();
    events.join(" ")
}

#[tokio::test]
async fn each_part_of_a_rule_picks_its_days() {
    for (start, rule, expected) in [
        (
            "20270105",
            "WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=MO",
            "01-05 01-10 01-19 01-24",
        ),
        (
            "20270105",
            "WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=SU",
            "01-05 01-17 01-19 01-31",
        ),
        ("20200106", "YEARLY;BYWEEKNO=1;BYDAY=MO", "01-04 01-03"),
        ("20200103", "YEARLY;BYWEEKNO=53;BYDAY=FR", "01-01"),
        ("20200103", "YEARLY;BYWEEKNO=-1;BYDAY=TH", "12-30 12-28"),
        (
            "20200101",
            "YEARLY;BYYEARDAY=60,-1",
            "03-01 12-31 02-29 12-31",
        ),
        ("20200101", "YEARLY;BYDAY=20MO", "05-17 05-15"),
        ("20201126", "YEARLY;BYMONTH=11;BYDAY=4TH", "11-25 11-23"),
        ("20000229", "YEARLY", "02-29"),
        ("20000229", "YEARLY;RSCALE=GREGORIAN", "02-29"),
        (
            "20000229",
            "YEARLY;RSCALE=GREGORIAN;SKIP=FORWARD",
            "03-01 02-29",
        ),
        (
            "20270131",
            "MONTHLY;RSCALE=GREGORIAN;SKIP=BACKWARD;COUNT=4",
            "01-31 02-28 03-31 04-30",
        ),
        (
            "20201103",
            "YEARLY;INTERVAL=4;BYMONTH=11;BYDAY=TU;BYMONTHDAY=2,3,4,5,6,7,8",
            "11-07",
        ),
        ("20200313", "MONTHLY;BYDAY=FR;BYMONTHDAY=13", "08-13 10-13"),
        (
            "20270101",
            "MONTHLY;COUNT=4;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-2",
            "01-01 01-28 02-01 02-25",
        ),
        ("20251115", "MONTHLY;INTERVAL=10", "07-15 05-15"),
        ("20261230", "DAILY;COUNT=4", "01-01 01-02"),
        ("20270106", "WEEKLY;BYDAY=MO;COUNT=2", "01-06 01-11"),
        ("20270106", "DAILY;UNTIL=20270105", ""),
        (
            "20270101T090000",
            "DAILY;COUNT=3;BYHOUR=9,17;BYMINUTE=0",
            "01-01T09:00 01-01T17:00 01-02T09:00",
        ),
        (
            "20270101T220000",
            "HOURLY;INTERVAL=5;COUNT=3",
            "01-01T22:00 01-02T03:00 01-02T08:00",
        ),
        (
            "20270101T090000",
            "MINUTELY;INTERVAL=40;BYHOUR=9;COUNT=3",
            "01-01T09:00 01-01T09:40 01-02T09:00",
        ),
        (
            "20270101T090000",
            "SECONDLY;INTERVAL=120;COUNT=2",
            "01-01T09:00 01-01T09:02",
        ),
        (
            "20270327T013000",
            "DAILY;COUNT=3",
            "03-27T01:30 03-28T02:30 03-29T01:30",
        ),
    ] {
        let event = format!("DTSTART:{start} RRULE:FREQ={rule}");
        assert_eq!(occurrences(&[&event]).await, expected, "{event}");
    }
}

#[tokio::test]
async fn dates_are_added_and_taken_away() {
    let start = "DTSTART;TZID=Europe/Berlin:20270104T100000";
    for (lines, expected) in [
        (
            "RDATE:20270106T120000Z,20270104T090000Z",
            "01-04T09:00 01-06T12:00",
        ),
        (
            "RDATE;VALUE=PERIOD:20261231T120000Z/P2D",
            "12-31T12:00 01-04T09:00",
        ),
        ("RDATE;VALUE=DATE:20270109", "01-04T09:00 01-09T09:00"),
        (
            "RRULE:FREQ=DAILY;COUNT=3 EXDATE;VALUE=DATE:20270105",
            "01-04T09:00 01-06T09:00",
        ),
        (
            "RRULE:FREQ=DAILY;COUNT=3 EXDATE:20270104T100000",
            "01-05T09:00 01-06T09:00",
        ),
        (
            "RRULE:FREQ=DAILY;COUNT=3 EXRULE:FREQ=WEEKLY;BYDAY=TU",
            "01-04T09:00 01-06T09:00",
        ),
    ] {
        assert_eq!(
            occurrences(&[&format!("{start} {lines}")]).await,
            expected,
            "{lines}"
        );
    }
}

#[tokio::test]
async fn an_override_can_change_all_that_follow() {
    let found = occurrences(&[
        "UID:a SUMMARY:A DTSTART:20270104T090000Z RRULE:FREQ=DAILY;COUNT=7",
        "UID:a SUMMARY:B RECURRENCE-ID;RANGE=THISANDFUTURE:20270106T090000Z DTSTART:20270106T140000Z",
        "UID:a SUMMARY:C RECURRENCE-ID:20270107T090000Z DTSTART:20270107T080000Z",
        "UID:a STATUS:CANCELLED RECURRENCE-ID;RANGE=THISANDFUTURE:20270109T090000Z",
    ]);
    assert_eq!(
        found.await,
        "01-04T09:00A 01-05T09:00A 01-06T14:00B 01-07T08:00C 01-08T14:00B"
    );
}

#[tokio::test]
async fn the_newest_version_of_an_event_counts() {
    let found = occurrences(&[
        "UID:a SUMMARY:New SEQUENCE:2 DTSTART:20270105 RRULE:FREQ=DAILY;COUNT=2",
        "UID:a SUMMARY:Old SEQUENCE:1 DTSTART:20270104",
        "UID:a SEQUENCE:4 RECURRENCE-ID;TZID=Asia/Tokyo:20270106T000000 DTSTART:20270109",
        "UID:a SEQUENCE:3 RECURRENCE-ID:20270106 DTSTART:20270108",
        "UID:b SUMMARY:Alone RECURRENCE-ID:20270110 DTSTART:20270111",
        "UID:c SUMMARY:Same DTSTART:20270112",
        "UID:c SUMMARY:Same DTSTART:20270112",
        "UID:c SUMMARY:Same DTSTART:20270113",
    ]);
    assert_eq!(
        found.await,
        "01-05New 01-09New 01-11Alone 01-12Same 01-13Same"
    );
}

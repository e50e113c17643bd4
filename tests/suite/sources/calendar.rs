//! Calendars as `read_source` gives them.

use serde_json::{Value, json};

use super::{Rig, assert_has, ics};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/calendars");

async fn week(calendar: impl Into<Vec<u8>>) -> Value {
    let rig = Rig::new();
    let source = json!({"calendar": rig.serve("/a.ics", calendar)});
    rig.value(source, None, None).await.unwrap()
}

/// Each event as its start and summary.
fn listed(value: &Value) -> Vec<String> {
    let line = |event: &Value| {
        format!(
            "{} {}",
            event["start"].as_str().unwrap(),
            event["summary"].as_str().unwrap()
        )
    };
    value["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[tokio::test]
async fn every_sample_gives_its_expected_events() {
    let expected = std::fs::read(format!("{SAMPLES}/expected.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_slice(&expected).unwrap();
    assert_eq!(expected.len(), 14);
    for (file, case) in expected {
        let rig = Rig::new();
        rig.set_time(&format!(
            "2027-01-01T12:00[{}]",
            case["zone"].as_str().unwrap()
        ));
        let source = json!({"calendar": format!("{SAMPLES}/{file}")});
        let mut value = rig
            .value(source, case["from"].as_str(), case["to"].as_str())
            .await
            .unwrap();
        for event in value["events"].as_array_mut().unwrap() {
            event
                .as_object_mut()
                .unwrap()
                .shift_remove("location")
                .unwrap();
        }
        assert_eq!(value, json!({"events": case["occurrences"]}), "{file}");
    }
}

#[tokio::test]
async fn a_calendar_reads_the_same_however_it_was_saved() {
    let clean = ics(&["DTSTART:20270309T090000Z SUMMARY:Küchen\\,~fest LOCATION:Hall\\nOne"]);
    let expected = json!({"events": [{"summary": "Küchen, fest", "start": "2027-03-09T09:00:00+00:00",
        "end": "2027-03-09T09:00:00+00:00", "all_day": false, "location": "Hall One"}]});
    let wide = format!("\u{feff}{}", clean.replace("fest", "fe\r\n st"));
    for saved in [
        clean.clone().into_bytes(),
        clean.replace("\r\n", "\r").into(),
        clean.replace("0309T", "03  \r\n 09T").into(),
        clean.replace("\r\n", "\r\r\n").into(),
        clean.replace("\r\n", " \t\n\n").into(),
        format!("\n\n  {}", clean.trim_end()).into(),
        clean
            .replace("BEGIN:VEVENT", "begin:vevent")
            .replace("SUMMARY", "Summary")
            .into(),
        clean
            .replace("20270309T090000Z", "2027-03-09T10:00:00+01:00")
            .into(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(
            week(saved.clone()).await,
            expected,
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
}

#[tokio::test]
async fn one_bad_event_is_named_and_stops_no_other() {
    for (bad, warning) in [
        ("SUMMARY:Bad", "no DTSTART"),
        (
            &format!("SUMMARY:Bad DTSTART:20270309{}", " RRULE:x".repeat(17)),
            "too often",
        ),
        (
            "SUMMARY:Bad DTSTART:20270230T090000Z",
            "\"20270230T090000Z\" is no date",
        ),
        (
            "SUMMARY:Bad DTSTART:20200101T090000Z RRULE:FREQ=SOMETIMES",
            "FREQ=SOMETIMES",
        ),
        (
            "SUMMARY:Bad DTSTART:20200101T090000Z RRULE:FREQ=DAILY;BYHOUR=24",
            "BYHOUR=24",
        ),
        (
            "SUMMARY:Bad DTSTART:20270309 RRULE:FREQ=YEARLY;BYMONTH=2L;rscale=chinese",
            "is left out: it recurs by \"RSCALE=CHINESE\"",
        ),
        (
            "SUMMARY:Bad DTSTART:20200101T090000Z RRULE:FREQ=SECONDLY",
            "too often",
        ),
        (
            "SUMMARY:Bad DTSTART:20200101T090000Z RRULE:FREQ=MINUTELY",
            "100 times a day",
        ),
        (
            "SUMMARY:Bad DTSTART:00010101T090000Z RRULE:FREQ=HOURLY;COUNT=99999999999",
            "too often",
        ),
    ] {
        let value = week(ics(&[bad, "SUMMARY:Good DTSTART:20270309"])).await;
        assert_eq!(listed(&value), ["2027-03-09 Good"], "{bad}");
        assert_has(value["warnings"][0].as_str().unwrap(), warning);
    }
    let unended = ics(&[
        "SUMMARY:A DTSTART:20270309 BEGIN:VALARM",
        "SUMMARY:B DTSTART:20270310",
    ]);
    let value = week(unended.replacen("END:VEVENT\r\n", "", 1)).await;
    assert_eq!(listed(&value), ["2027-03-09 A", "2027-03-10 B"]);
}

#[tokio::test]
async fn hostile_rules_cannot_use_up_the_work_of_a_plain_series() {
    let hostile = "DTSTART:20270101T000000Z RRULE:FREQ=SECONDLY;BYHOUR=0;BYMINUTE=0;COUNT=999999";
    let mut events = vec![hostile; 2000];
    events.push("SUMMARY:Good DTSTART:19990101 RRULE:FREQ=DAILY");
    assert_eq!(listed(&week(ics(&events)).await).len(), 7);
}

#[tokio::test]
async fn a_zone_is_found_by_any_of_its_names() {
    for name in [
        "America/Chicago",
        "/mozilla.org/20050126_1/America/Chicago",
        "Central~Standard~Time",
        "\"(UTC-06:00)~Central~Time~(US~&~Canada)\"",
        "(GMT-06:00)~Central~Time~(US~&~Canada)",
        "\"(UTC-06:00)~Winnipeg,~Regina\"",
        "GMT-0500",
    ] {
        let rig = Rig::new();
        let url = rig.serve(
            "/a.ics",
            ics(&[&format!("SUMMARY:A DTSTART;TZID={name}:20270701T090000")]),
        );
        let value = rig
            .value(json!({"calendar": url}), Some("2027-07-01"), None)
            .await;
        assert_eq!(
            listed(&value.unwrap()),
            ["2027-07-01T15:00:00+01:00 A"],
            "{name}"
        );
    }
    let value = week(ics(&["SUMMARY:A DTSTART;TZID=Mars:20270309T090000"])).await;
    assert_eq!(listed(&value), ["2027-03-09T09:00:00+00:00 A"]);
    assert_has(
        value["warnings"][0].as_str().unwrap(),
        "\"Mars\" is unknown",
    );
}

#[tokio::test]
async fn what_is_no_whole_calendar_is_refused_with_its_cause() {
    let rig = Rig::new();
    for (body, cause) in [
        ("<html>", "is a web page, not a calendar"),
        ("{}", "no BEGIN:VCALENDAR"),
        ("BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:2027", "cut short"),
    ] {
        let error = rig
            .refusal(json!({"calendar": rig.serve("/a.ics", body)}))
            .await;
        assert_has(&error, "content.calendar: web.example is ");
        assert_has(&error, cause);
    }
}

#[tokio::test]
async fn the_window_takes_dates_or_times_and_refuses_the_rest() {
    let rig = Rig::new();
    let url = rig.serve(
        "/a.ics",
        ics(&["SUMMARY:A DTSTART:20270101T090000Z RRULE:FREQ=DAILY"]),
    );
    let read = |from, to| rig.value(json!({"calendar": url}), Some(from), Some(to));
    let value = read("2027-03-08T10:00", "2027-03-09T09:30:00Z")
        .await
        .unwrap();
    assert_eq!(listed(&value), ["2027-03-09T09:00:00+00:00 A"]);
    for (from, to, problem) in [
        ("soon", "", "from: takes a date"),
        ("2027-03-08", "2027-03-08", "to: must be after from"),
        ("2027-03-08", "2127-03-08", "to: is more than the limit"),
    ] {
        assert_has(&read(from, to).await.unwrap_err().to_string(), problem);
    }
    let value = read("2027-01-01", "2036-01-01").await.unwrap();
    assert_eq!(listed(&value).len(), 2000);
    assert_has(value["warnings"][0].as_str().unwrap(), "at most 2000");
}

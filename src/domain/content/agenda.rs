//! The events to come, day by day.

use std::collections::HashSet;

use jiff::{Timestamp, ZonedDateTime, civil::Date, tz::TimeZone};

use super::{
    Held, Page,
    draw::next_midnight,
    listing::{self, Item, Listing, Section},
};
use crate::domain::{
    error::Result,
    render::{
        frame::Size,
        lang::Lang,
        layout::{Finding, Kind, Renderer},
        templates::page::{NO_DATA, NOTHING_PLANNED},
    },
    sources::calendar::{self, Event, When, midnight},
};

/// How far it looks ahead unless `days` says.
pub const DAYS: u16 = 7;

/// Without `days`, later days only fill the page, so that today's page stays on show.
pub fn draw(
    held: &[&Held],
    days: Option<u16>,
    index: usize,
    now: &ZonedDateTime,
    path: &str,
    size: Size,
    renderer: &Renderer,
) -> Result<Page> {
    let (zone, lang) = (now.time_zone(), renderer.lang);
    let (mut events, mut findings, mut is_known) = (Vec::new(), Vec::new(), false);
    for held in held {
        if let Held::Calendar(calendar, [_, to]) = held {
            events.extend_from_slice(&calendar.events);
            let warnings = calendar.warnings.iter();
            findings.extend(
                warnings.map(|it| Finding::new(format!("{path}.calendar"), Kind::Hidden, it)),
            );
            is_known |= now.timestamp() < *to;
        }
    }
    let end = |event: &Event| event.when.instants(zone).1;
    // An invitation is in the calendars of both people.
    let mut seen = HashSet::new();
    events.retain(|event| {
        end(event) > now.timestamp() && seen.insert((event.when, event.summary.clone()))
    });
    calendar::sort(&mut events, zone);
    let dates = now.date().series(jiff::Span::new().days(1));
    let sections = dates
        .take(days.unwrap_or(DAYS).into())
        .map(|date| day(date, &events, now, lang));
    let mut sections: Vec<_> = sections
        .filter(|section| !section.items.is_empty())
        .collect();
    if sections.is_empty() {
        sections.push(day(now.date(), &[], now, lang));
    }
    let listing = Listing {
        sections,
        only_first_is_paged: days.is_none(),
        most_lines: 2,
        when_empty: match is_known {
            true => ("coffee", NOTHING_PLANNED),
            false => ("calendar", NO_DATA),
        },
    };
    let (mut drawing, pages) = listing::draw(&listing, index, path, size, renderer)?;
    drawing.findings.extend(findings);
    let until = events.iter().map(end).chain(next_midnight(now)).min();
    Ok(Page {
        drawing,
        pages,
        until,
    })
}

fn day(date: Date, events: &[Event], now: &ZonedDateTime, lang: Lang) -> Section {
    let zone = now.time_zone();
    let bounds = (
        midnight(date, zone),
        midnight(date.tomorrow().unwrap_or(date), zone),
    );
    let on_it = events
        .iter()
        .filter(|event| event.when.overlaps(bounds.0, bounds.1, zone));
    let mut items: Vec<_> = on_it.map(|event| item(event, bounds, zone, lang)).collect();
    // What takes the whole day goes first.
    items.sort_by_key(|item| item.lead.contains(':'));
    let (title, aside) = match date.duration_since(now.date()).as_hours() / 24 {
        0 => (lang.say("Today", "今天", "今日"), lang.date(date)),
        1 => (lang.say("Tomorrow", "明天", "明日"), lang.date(date)),
        _ => (lang.date(date), String::new()),
    };
    Section {
        title,
        aside,
        items,
    }
}

fn item(event: &Event, (from, to): (Timestamp, Timestamp), zone: &TimeZone, lang: Lang) -> Item {
    let clock = |time| zone.to_datetime(time).strftime("%H:%M").to_string();
    let (start, end) = event.when.instants(zone);
    let (lead, long_lead) = match event.when {
        When::Times(..) if start < from && end < to => (format!("–{}", clock(end)), None),
        When::Times(..) if start > from || end < to => {
            let ends_today = start < end && end <= to;
            (
                clock(start),
                ends_today.then(|| format!("{}–{}", clock(start), clock(end))),
            )
        }
        _ => (lang.say("All day", "全天", "終日"), None),
    };
    Item {
        long_lead: long_lead.unwrap_or_else(|| lead.clone()),
        lead,
        text: match event.summary.as_str() {
            "" => lang.say("Busy", "忙碌", "予定あり"),
            summary => summary.into(),
        },
        note: event.location.clone(),
    }
}

//! A day's agenda.

use std::mem::take;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Template,
    page::{Heading, NOTHING_PLANNED, Page, field, given, left_out},
    times::split_times,
};
use crate::domain::{
    error::Result,
    render::layout::{
        Drawing, Node, Valign,
        build::{column, row, text},
        compound::{note_beside, noted},
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Schedule {
    title: Option<String>,
    /// Shown beside the title. A date such as 2027-03-08 is spelt out with its weekday.
    date: Option<String>,
    /// In the order to show. Each may be a plain string, such as "09:00 Stand-up".
    #[serde(default)]
    items: Vec<Event>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub title: String,
    pub time: Option<String>,
    pub end: Option<String>,
    pub location: Option<String>,
    /// A smaller line below the title.
    pub note: Option<String>,
    /// Draws it in red.
    #[serde(default)]
    pub highlight: bool,
    /// Strikes it through.
    #[serde(default)]
    pub done: bool,
}

/// What a crowded agenda does without, so that it can show more events.
#[derive(Clone, Copy)]
struct Omit {
    ends: bool,
    /// Notes, and places that do not fit beside their titles.
    details: bool,
}

/// What leaving out an end time counts against a draft.
const END_LOSS: u32 = 3;

/// Leaving out a short text counts as the least cut, and a long one as the worst.
fn detail_loss(text: &Option<String>) -> u32 {
    (8 + text.as_ref().map_or(0, String::len) / 16).min(32) as u32
}

/// Draws an agenda under a heading. `name` is the path of the list.
pub fn draw_agenda(page: Page, heading: Heading, name: &str, events: &[Event]) -> Result<Drawing> {
    let has =
        |field: fn(&Event) -> &Option<String>| events.iter().any(|it| given(field(it)).is_some());
    let (has_ends, has_details) = (
        has(|it| &it.end),
        has(|it| &it.location) || has(|it| &it.note),
    );
    let omissions = [(false, false), (true, false), (false, true), (true, true)]
        .into_iter()
        .filter(|&(ends, details)| (has_ends || !ends) && (has_details || !details));
    let heading = &heading;
    page.draw(omissions.map(|(ends, details)| {
        move |page: &Page| {
            let rows = agenda(page, name, events, Omit { ends, details });
            Ok(page.titled(heading.clone(), [rows]))
        }
    }))
}

/// Each event's time and title. A title that starts with a time gives it up.
fn times_and_titles(events: &[Event], omit: Omit) -> Vec<(String, &str)> {
    let split = split_times(events.iter().map(|event| event.title.as_str()));
    let both = events.iter().zip(split).map(|(event, split)| {
        let (start, title) = match given(&event.time) {
            Some(time) => (time, event.title.as_str()),
            None => split.unwrap_or(("", &event.title)),
        };
        match given(&event.end).filter(|_| !omit.ends) {
            Some(end) => (format!("{start}–{end}"), title),
            None => (start.into(), title),
        }
    });
    both.collect()
}

fn agenda(page: &Page, name: &str, events: &[Event], omit: Omit) -> Node {
    let (size, minor, gap) = (page.body, page.minor(), page.body * 2 / 3);
    let times = times_and_titles(events, omit);
    let widths = times
        .iter()
        .map(|(time, _)| page.ruler.text_width(time, size, true));
    let time_width = widths.max().unwrap_or(0);
    // Beside a time that wide, titles would have too little room.
    let time_is_above = time_width > page.width() * 2 / 5;
    let room = match time_is_above {
        true => page.width(),
        false => page.width() - time_width,
    };
    let line = |(index, (event, (time, title))): (usize, (&Event, &(String, &str)))| {
        let name = format!("{name}[{index}]");
        let time = text(time, size).bold(true).name(format!("{name}.time"));
        let title = text(title, size)
            .name(format!("{name}.title"))
            .lines(page.lines_each(events.len()))
            .bold(event.highlight)
            .strike(event.done);
        let mut place = field(format!("{name}.location"), &event.location, minor);
        let mut note = field(format!("{name}.note"), &event.note, minor).shrinks_first();
        let mut omitted = Vec::new();
        if omit.ends {
            omitted.push(left_out(
                field(format!("{name}.end"), &event.end, size),
                END_LOSS,
            ));
        }
        if omit.details {
            if page.ruler.width(&title) + page.ruler.width(&place) + gap + size / 2 > room {
                omitted.push(left_out(take(&mut place), detail_loss(&event.location)));
            }
            omitted.push(left_out(take(&mut note), detail_loss(&event.note)));
        }
        let words = match omit.details && !place.is_absent() {
            true => note_beside(title, size, place, minor, page.ruler),
            false => noted(title, size, place, minor, room, page.ruler),
        };
        let words = [words, note].into_iter().chain(omitted);
        let line = if time_is_above || time_width == 0 {
            column(0, [time].into_iter().chain(words))
        } else {
            let time = time.width(time_width).valign(Valign::Top);
            row(gap, [time, column(0, words)])
        };
        line.name(name).red_if(event.highlight)
    };
    let lines = events.iter().zip(&times).enumerate().map(line);
    column(page.row_gap(), lines)
        .divider(true)
        .flow(u32::MAX)
        .in_reading_direction()
        .fill()
}

impl Template for Schedule {
    const DESCRIPTION: &str = "A day's agenda: times, titles and places.";
    const EXAMPLE: &str = r#"{"title": "今日日程", "date": "2027-03-08", "items": [
        {"time": "09:00", "title": "团队晨会", "location": "线上"},
        {"time": "10:30", "title": "产品设计评审", "location": "3 号会议室", "highlight": true},
        {"time": "12:00", "title": "午餐"},
        {"time": "14:00", "title": "客户演示", "location": "展厅"},
        {"time": "18:30", "title": "羽毛球", "location": "体育馆"}]}"#;

    fn draw(&self, page: Page) -> Result<Drawing> {
        let heading = page.heading(&self.title, page.lang.say("Schedule", "日程", "予定"));
        let heading = heading.aside(".date", page.date(&self.date));
        match self.items[..] {
            [] => page.draw_empty(heading, "coffee", NOTHING_PLANNED),
            _ => draw_agenda(page, heading, ".items", &self.items),
        }
    }
}

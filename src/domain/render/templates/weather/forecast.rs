//! The days to come: side by side, or one below another.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{sky, sky_icon, with_unit};
use crate::domain::{
    error::Result,
    render::{
        lang::{weekday_named, weekday_stem},
        layout::{
            Align, Kind, LOST, Node, Valign,
            build::{column, row, spacer, text},
        },
        templates::page::{Page, field, given, iso_date},
        text::SMALLEST,
    },
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Day {
    /// A name, an hour, or a date, which is shown as its weekday.
    day: Option<String>,
    condition: Option<String>,
    high: Option<String>,
    low: Option<String>,
    temperature: Option<String>,
    icon: Option<String>,
}

impl Day {
    /// A weekday is cut down to `letters`, if they are given: `Tue`, `Tu` or `二`.
    fn name(&self, page: &Page, size: u32, letters: Option<usize>) -> Node {
        let date = given(&self.day).and_then(iso_date);
        let mut name = date
            .map(|date| page.lang.weekday(date.weekday()))
            .or(self.day.clone());
        if let (Some(name), Some(letters)) = (&mut name, letters)
            && weekday_named(name).is_some()
        {
            let stem = weekday_stem(name);
            *name = stem
                .chars()
                .take(if stem.is_ascii() { letters } else { 1 })
                .collect();
        }
        field("", &name, size).bold(true)
    }

    /// An icon, or the words if they match none or say two things.
    fn sky(&self, page: &Page, id: &str, side: u32) -> Result<Node> {
        let simple = given(&self.condition).filter(|text| !text.contains(sky::CLAUSE_ENDS));
        let icon = sky_icon(page, id, &self.icon, simple, side)?;
        Ok(match icon.is_absent() {
            true => field(format!("{id}.condition"), &self.condition, SMALLEST).lines(3),
            false => icon,
        })
    }

    /// Its lines of figures. The high and low share one if they are `joined`.
    fn degrees(&self, joined: bool) -> Vec<String> {
        let [now, high, low] =
            [&self.temperature, &self.high, &self.low].map(|n| with_unit(n, "°"));
        let lines = match (high, low) {
            (Some(high), Some(low)) if joined => [now, Some(format!("{high}/{low}")), None],
            (Some(high), None) => [now, Some(high), None],
            // A low by itself would be taken for a high.
            (None, Some(low)) if joined => [now, Some(format!("–/{low}")), None],
            (None, Some(low)) => [now, Some("–".into()), Some(low)],
            (high, low) => [now, high, low],
        };
        lines.into_iter().flatten().collect()
    }
}

fn widest(days: &[Day], width: impl Fn(&Day) -> u32) -> u32 {
    days.iter().map(width).max().unwrap_or(0)
}

/// How many letters of each weekday's name fit in `width`, unless they all do.
fn letters(days: &[Day], page: &Page, size: u32, width: u32) -> Option<usize> {
    let is_weekday = |name: &str| iso_date(name).is_some() || weekday_named(name).is_some();
    let fit = |letters: &Option<usize>| {
        let mut weekdays = days
            .iter()
            .filter(|day| given(&day.day).is_some_and(is_weekday));
        weekdays.all(|day| page.ruler.width(&day.name(page, size, *letters)) <= width)
    };
    [None, Some(3)].into_iter().find(fit).unwrap_or(Some(2))
}

/// No day is narrower than its widest figure. Those that do not fit go in a second band.
pub fn side_by_side(days: &[Day], page: &Page) -> Result<Node> {
    let (size, gap) = (page.body.min(page.pick(12, 16, 28)), page.pick(3, 5, 9));
    let side = page.pick(16, page.body.max(16) * 3 / 2, page.body.max(16) * 3 / 2);
    let figures = |day: &Day, joined| column(0, day.degrees(joined).iter().map(|n| text(n, size)));
    // On a low page a day has no room for its icon below its name.
    let narrowest = if page.size.height < 120 { 46 } else { 2 * size };
    let fitting = |joined, spare: u32| {
        let width = widest(days, |day| page.ruler.width(&figures(day, joined)));
        ((page.width() + gap) / (width.max(narrowest) + gap + spare)).max(1) as usize
    };
    let joined = fitting(true, 1) >= days.len();
    let bands = days.len().div_ceil(fitting(joined, 1));
    let (bands, across) = match page.size.height {
        ..200 => (1, fitting(joined, 0).min(days.len())),
        _ => (bands, days.len().div_ceil(bands)),
    };
    let is_wide = page.is_small() && page.width() as usize / across >= 48;
    let taken = gap + if is_wide { side + 2 } else { 0 };
    let letters = letters(
        days,
        page,
        size,
        ((page.width() + gap) / across as u32).saturating_sub(taken),
    );
    let cell = |index: usize| {
        let Some(day) = days.get(index) else {
            return Ok(spacer());
        };
        let id = format!(".forecast[{index}]");
        let name = day.name(page, size, letters).lines(2).split(false);
        let head = [name.name(format!("{id}.day")), day.sky(page, &id, side)?];
        let head = match is_wide {
            true => row(2, head).valign(Valign::Middle),
            false => column(page.pick(0, 2, 4), head),
        };
        Ok(column(page.pick(0, 2, 4), [head, figures(day, joined)]).name(id))
    };
    let band = |band: usize| {
        let cells: Result<Vec<_>> = (band * across..(band + 1) * across).map(cell).collect();
        Ok(row(gap, cells?).divider(true))
    };
    let rows: Result<Vec<_>> = (0..bands).map(band).collect();
    let mut all = column(2 * gap - 1, rows?)
        .divider(true)
        .align(Align::Center)
        .name(".forecast");
    if letters.is_some() {
        all = all.remark(Kind::Shrunk, 4, "has its weekdays abbreviated to fit");
    }
    Ok(match days.len().saturating_sub(bands * across) {
        0 => all,
        left => {
            let message = format!("has room for only {across} of its {} days", days.len());
            all.remark(Kind::Hidden, 3 * LOST * left as u32, message)
        }
    })
}

pub fn stacked(days: &[Day], page: &Page) -> Result<Node> {
    let size = page.body.min(page.pick(16, 20, 32));
    let name_width = widest(days, |day| page.ruler.width(&day.name(page, size, None)));
    let figures = |day: &Day, joined| match joined {
        true => text(&day.degrees(true).join("  "), size),
        false => column(0, day.degrees(false).iter().map(|n| text(n, size))),
    };
    let width = |joined| widest(days, |day| page.ruler.width(&figures(day, joined)));
    let side = (size * 6 / 5).max(16);
    let joined = size > SMALLEST || name_width + side + width(true) + 6 <= page.width();
    let figures_width = width(joined);
    let line = |(index, day): (usize, &Day)| {
        let id = format!(".forecast[{index}]");
        let name = day.name(page, size, None).name(format!("{id}.day"));
        let parts = [
            name.width(name_width.min(page.width() / 3)),
            column(0, [day.sky(page, &id, side)?]).centered(),
            figures(day, joined)
                .width(figures_width)
                .align(Align::Right),
        ];
        Ok(row(size / 4, parts).name(id))
    };
    let lines: Result<Vec<_>> = days.iter().enumerate().map(line).collect();
    Ok(column(page.row_gap().min(7), lines?).divider(true).flow(3))
}

//! A month, with lunar dates and solar terms.

mod almanac;
mod month;

use jiff::civil::{Date, Weekday};
use schemars::JsonSchema;
use serde::Deserialize;

use self::{
    almanac::{Almanac, YEARS},
    month::Month,
};
use super::{
    Lang, Template,
    page::{Page, field, given, iso_date},
};
use crate::domain::{
    error::{Result, quote},
    render::{
        layout::{
            Drawing, Node, Valign,
            build::{column, row, text},
        },
        text::SMALLEST,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Calendar {
    /// The day to mark, as 2027-03-08. Default: today.
    date: Option<String>,
    /// Default: the date's.
    #[schemars(range(min = *YEARS.start(), max = *YEARS.end()))]
    year: Option<i16>,
    /// 1 to 12, or a year and month such as 2027-03. Default: the date's.
    month: Option<String>,
    /// Default: the month's name.
    title: Option<String>,
    week_start: Option<WeekStart>,
    /// Lunar dates, solar terms and festivals. Default: on in Chinese.
    lunar: Option<bool>,
    /// Days to frame. A short text goes in its day's cell, and a longer one below the month.
    #[serde(default)]
    events: Vec<Event>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum WeekStart {
    Monday,
    Sunday,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Event {
    /// A day of the month, or a date in it.
    day: String,
    text: Option<String>,
}

impl Calendar {
    fn layout(&self, page: &Page) -> Result<Node> {
        let mut month = self.month(page)?;
        let grid = month.grid(match self.week_start {
            Some(WeekStart::Sunday) => Weekday::Sunday,
            _ => Weekday::Monday,
        });
        let almanac = (month.lunar && month.today.first_of_month() == month.first)
            .then(|| Almanac::new(month.today, page.lang));
        if page.is_small() {
            return Ok(page.with_margins(self.label(&month, grid, almanac)));
        }
        let name = month_name(&month, "%B %Y", "%Y年%-m月");
        let lunar =
            almanac.map(|almanac| format!("{} {}", almanac.year(), almanac.month_and_day()));
        let aside = given(&self.title).map(|_| name.clone()).or(lunar);
        let notes = field(
            ".events",
            &Some(month.notes.join("    ")),
            page.pick(12, 12, 20),
        );
        let lines = if page.body > 16 { 3 } else { 6 };
        let body = column(2, [grid, notes.lines(lines)]).fill();
        Ok(page.headed(page.heading(&self.title, name).aside("", aside), body))
    }

    fn month<'a>(&'a self, page: &'a Page) -> Result<Month<'a>> {
        let (from, to) = (YEARS.start(), YEARS.end());
        let known = |date: &Date| YEARS.contains(&date.year());
        let today = match given(&self.date) {
            None => page.today,
            Some(text) => iso_date(text).filter(known).ok_or_else(|| {
                page.invalid(
                    ".date",
                    format!(
                        "takes a date such as 2027-03-08, from {from} to {to}, not {}",
                        quote(text)
                    ),
                )
            })?,
        };
        let (year, month) = (self.year.unwrap_or(today.year()), today.month().to_string());
        let month = given(&self.month).unwrap_or(&month).trim();
        let first =
            iso_date(&format!("{year}-{month}-1")).or_else(|| iso_date(&format!("{month}-1")));
        let first = first.filter(known).ok_or_else(|| {
            page.invalid(
                ".month",
                format!(
                    "takes 1 to 12, or a month such as 2027-03, from {from} to {to}, not {}",
                    quote(month)
                ),
            )
        })?;
        let event = |(index, event): (usize, &'a Event)| {
            let numbered = || {
                first
                    .with()
                    .day(event.day.trim().parse().ok()?)
                    .build()
                    .ok()
            };
            let date = iso_date(&event.day)
                .or_else(numbered)
                .filter(|date| date.first_of_month() == first);
            date.map(|date| (date.day(), given(&event.text)))
                .ok_or_else(|| {
                    let (days, month) = (first.days_in_month(), first.strftime("%Y-%m"));
                    let problem = format!(
                        "takes 1 to {days}, or a date in {month}, not {}",
                        quote(&event.day)
                    );
                    page.invalid(&format!(".events[{index}].day"), problem)
                })
        };
        Ok(Month {
            page,
            first,
            today,
            lunar: self
                .lunar
                .unwrap_or(matches!(page.lang, Lang::Simplified | Lang::Traditional)),
            events: self
                .events
                .iter()
                .enumerate()
                .map(event)
                .collect::<Result<_>>()?,
            notes: Vec::new(),
        })
    }

    /// For a shelf label: the month's name and notes beside the grid, or above and below it.
    fn label(&self, month: &Month, grid: Node, almanac: Option<Almanac>) -> Node {
        let page = month.page;
        let name = month_name(month, "%b", "%-m月");
        let name = text(&name, 16)
            .min_size(SMALLEST)
            .max_size(28)
            .lines(1)
            .bold(true);
        let year = text(&month.first.year().to_string(), SMALLEST).width(24);
        let head = row(4, [name, year]).valign(Valign::Bottom);
        let title = field(".title", &self.title, SMALLEST);
        let lunar = field(
            "",
            &almanac.map(|almanac| almanac.month_and_day()),
            SMALLEST,
        );
        let notes = field(".events", &Some(month.notes.join("\n")), SMALLEST).fill();
        let side = (page.width() * 3 / 8).max(80);
        if page.is_portrait() {
            let grid = column(0, [grid]).height(page.width().min(page.size.height / 2));
            column(3, [head, page.red_rule(), title, grid, lunar, notes])
        } else if page.width() >= side + 120 {
            let words = column(1, [head, page.red_rule(), title, lunar, notes]);
            row(4, [words.width(side), grid])
        } else {
            let name = text(&month_name(month, "%b %Y", "%Y年%-m月"), SMALLEST).bold(true);
            let notes = field(".events", &Some(month.notes.join("  ")), SMALLEST);
            column(
                0,
                [
                    row(4, [name, title.lines(1)]),
                    grid,
                    notes.lines(if page.size.height < 140 { 1 } else { 2 }),
                ],
            )
        }
    }
}

/// By `strftime`'s patterns.
fn month_name(month: &Month, english: &str, eastern: &str) -> String {
    let [english, eastern] = [english, eastern].map(|form| month.first.strftime(form).to_string());
    month.page.lang.say(&english, &eastern, &eastern)
}

impl Template for Calendar {
    const DESCRIPTION: &str =
        "A month, with lunar dates, solar terms and marked days. By default, this month.";
    const EXAMPLE: &str = r#"{"date": "2027-02-10", "events": [{"day": 14, "text": "纪念日"}, {"day": 22, "text": "开学"}]}"#;

    fn draw(&self, page: Page) -> Result<Drawing> {
        page.draw([|page: &Page| self.layout(page)])
    }
}

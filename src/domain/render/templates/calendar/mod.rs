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

impl Event {
    /// Its day in the month that starts on `first`.
    fn day_in(&self, first: Date) -> Result<i8, String> {
        let (days, month) = (first.days_in_month(), first.strftime("%Y-%m"));
        let day = match iso_date(&self.day) {
            Some(date) => (date.first_of_month() == first).then_some(date.day()),
            None => self.day.trim().parse().ok(),
        };
        let problem = || {
            format!(
                "takes 1 to {days}, or a date in {month}, not {}",
                quote(&self.day)
            )
        };
        day.filter(|day| (1..=days).contains(day))
            .ok_or_else(problem)
    }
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
        let known = |name: &str, example: &str, text: &str, date: Option<Date>| {
            let (from, to, text) = (YEARS.start(), YEARS.end(), quote(text));
            let problem = format!("takes {example}, from {from} to {to}, not {text}");
            date.filter(|date| YEARS.contains(&date.year()))
                .ok_or_else(|| page.invalid(name, problem))
        };
        let today = match given(&self.date) {
            None => page.today,
            Some(text) => known(".date", "a date such as 2027-03-08", text, iso_date(text))?,
        };
        let (year, month) = (self.year.unwrap_or(today.year()), today.month().to_string());
        let month = given(&self.month).unwrap_or(&month).trim();
        let first =
            iso_date(&format!("{year}-{month}-1")).or_else(|| iso_date(&format!("{month}-1")));
        let first = known(
            ".month",
            "1 to 12, or a month such as 2027-03",
            month,
            first,
        )?;
        let mut events = Vec::new();
        for (index, event) in self.events.iter().enumerate() {
            let day = event
                .day_in(first)
                .map_err(|problem| page.invalid(&format!(".events[{index}].day"), problem))?;
            events.push((day, given(&event.text)));
        }
        let is_chinese = matches!(page.lang, Lang::Simplified | Lang::Traditional);
        Ok(Month {
            page,
            first,
            today,
            lunar: self.lunar.unwrap_or(is_chinese),
            events,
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

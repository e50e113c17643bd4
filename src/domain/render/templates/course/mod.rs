//! A school timetable.

mod grid;

use schemars::JsonSchema;
use serde::Deserialize;

use self::grid::{Grid, day_of};
use super::{
    Template,
    page::{Arrangement, Heading, Page, field, given},
    schedule::{Event, draw_agenda},
};
use crate::domain::{
    error::{Result, quote},
    render::{
        layout::{
            Align, Drawing, Node, Valign,
            build::{column, row, spacer, text},
        },
        palette::Ink,
        text::SMALLEST,
    },
};

const MOST_DAYS: usize = 7;
const MOST_PERIODS: usize = 24;

#[derive(Deserialize, JsonSchema)]
pub struct Timetable {
    title: Option<String>,
    /// Shown beside the title: a class or a term, say.
    subtitle: Option<String>,
    /// The columns. Each may be just its list of courses, or just its name.
    #[serde(default)]
    #[schemars(length(max = MOST_DAYS))]
    days: Vec<Day>,
    /// The rows' names, such as their times. Default: 1, 2, 3…
    #[serde(default)]
    #[schemars(length(max = MOST_PERIODS))]
    periods: Vec<String>,
    /// Courses one by one, each with its day and time. With no days, one day's list.
    #[serde(default)]
    courses: Vec<Course>,
    /// The name of the day to draw in red.
    highlight: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Day {
    /// Default: Monday for the first, and so on.
    day: Option<String>,
    /// One for each period; "" is a free one. Each may be a plain string.
    #[serde(default)]
    #[schemars(length(max = MOST_PERIODS))]
    courses: Vec<Course>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Course {
    #[serde(default)]
    name: String,
    /// A day's name, or 1 for Monday to 7 for Sunday.
    day: Option<String>,
    /// The name or number of its period.
    time: Option<String>,
    location: Option<String>,
    teacher: Option<String>,
}

impl Timetable {
    fn is_week(&self) -> bool {
        let has_day = |course: &Course| given(&course.day).is_some();
        !self.days.is_empty() || self.courses.iter().any(has_day)
    }

    fn heading(&self, page: &Page) -> Heading {
        let heading = page.heading(&self.title, page.lang.say("Timetable", "课程表", "時間割"));
        heading.aside(".subtitle", given(&self.subtitle))
    }

    /// The column of the day to draw in red.
    fn marked(&self, page: &Page, days: &[String]) -> Result<Option<usize>> {
        let column = |name| match day_of(&mut days.to_vec(), name, page) {
            day if day < days.len() => Ok(day),
            _ => {
                let problem = format!("takes one of {}, not {}", days.join(", "), quote(name));
                Err(page.invalid(".highlight", problem))
            }
        };
        given(&self.highlight).map(column).transpose()
    }

    fn week(&self, page: &Page) -> Result<Node> {
        let grid = self.grid(page)?;
        let Grid { days, periods, .. } = &grid;
        let marked = self.marked(page, days)?;
        let (size, minor) = (page.body, page.minor().min(page.pick(12, 12, 20)));
        let widths = periods
            .iter()
            .map(|name| page.ruler.text_width(name, minor, false));
        let side = (widths.max().unwrap_or(0) + 4).min(page.width() / 5);
        let head = |(day, name): (usize, &String)| {
            // Without red, the marked day has to be the only one with a band.
            let band = (!page.is_small()).then_some(Ink::Black);
            text(name, SMALLEST)
                .name(format!(".days[{day}].day"))
                .max_size(size.min(page.pick(12, 16, 28)))
                .bold(!page.is_small() || days.len() < 6)
                .lines(1)
                .fill()
                .background((marked == Some(day)).then_some(Ink::Red).or(band))
                .radius(3)
                .padding(0, page.pick(0, 2, 4))
        };
        let heads = days.iter().enumerate().map(head);
        let heads = row(2, [spacer().width(side)].into_iter().chain(heads));
        let is_narrow = page.width() - side < 3 * size * days.len() as u32;
        let is_crowded = is_narrow || periods.len() > page.pick(3, 7, 9) && !page.is_portrait();
        let cell = |day: usize, period: usize| {
            let lines = grid.at(day, period).flat_map(|(course, id)| {
                let name = text(&course.name, size).name(id).split(false);
                [
                    name.lines(if is_crowded { 1 } else { 2 }),
                    field(format!("{id}.location"), &course.location, minor).lines(1),
                    field(format!("{id}.teacher"), &course.teacher, minor).lines(1),
                ]
            });
            column(0, lines)
                .valign(Valign::Middle)
                .red_if(marked == Some(day))
        };
        let line = |(period, name): (usize, &String)| {
            let cells = (0..days.len()).map(|day| cell(day, period));
            let cells = [text(name, minor).width(side)].into_iter().chain(cells);
            row(2, cells).name(format!(".periods[{period}]"))
        };
        let tight = page.is_small() && size == SMALLEST && periods.len() > 5 && !page.is_portrait();
        let gap = if tight { 0 } else { page.pick(1, 3, 5) };
        let lines = column(gap, periods.iter().enumerate().map(line));
        let lines = lines.whole(true).spread(true).divider(!tight).fill();
        let week = column(page.pick(1, 2, 4), [heads, lines]);
        Ok(page.headed(self.heading(page), week.align(Align::Center).fill()))
    }

    /// A paragraph for each day, where there is no room for a column each.
    fn day_by_day(&self, page: &Page) -> Result<Node> {
        let grid = self.grid(page)?;
        let marked = self.marked(page, &grid.days)?;
        let widths = grid
            .days
            .iter()
            .map(|day| page.ruler.text_width(day, page.body, true));
        let side = widths.max().unwrap_or(0).min(page.width() / 3);
        let line = |head: &str, words: &[String]| {
            let head = text(head, page.body).bold(true).width(side);
            let words = text(
                words.join(", ").trim_end_matches([' ', ',', '–']),
                page.body,
            );
            row(4, [head, words.fill()].map(|part| part.valign(Valign::Top)))
        };
        let day = |(day, name): (usize, &String)| {
            let period = |period| {
                let courses = grid.at(day, period).map(|(course, _)| course.in_words());
                let words = courses.collect::<Vec<_>>().join(" / ");
                if words.is_empty() {
                    "–".into()
                } else {
                    words
                }
            };
            let periods: Vec<_> = (0..grid.periods.len()).map(period).collect();
            line(name, &periods)
                .name(format!(".days[{day}]"))
                .red_if(marked == Some(day))
        };
        let is_numbered = (1..)
            .zip(&grid.periods)
            .all(|(n, name): (u32, _)| *name == n.to_string());
        let periods = text(&grid.periods.join(", "), page.minor())
            .name(".periods")
            .only_if(!is_numbered);
        let lines = grid.days.iter().enumerate().map(day).chain([periods]);
        let lines = column(page.row_gap(), lines).divider(true).flow(1).fill();
        Ok(page.titled(self.heading(page), [lines]))
    }
}

impl Course {
    fn in_words(&self) -> String {
        let details = [&self.location, &self.teacher]
            .into_iter()
            .filter_map(given);
        match details.collect::<Vec<_>>().join(", ").as_str() {
            "" => self.name.clone(),
            details => format!("{} ({details})", self.name),
        }
    }
}

impl Template for Timetable {
    const DESCRIPTION: &str = "A school timetable: a week's grid, or one day's list.";
    const EXAMPLE: &str = r#"{"title": "课程表", "subtitle": "三年级二班", "highlight": "周三",
        "periods": ["8:00", "8:55", "10:00", "10:55", "14:00", "14:55"], "days": [
        {"day": "周一", "courses": ["语文", "数学", "英语", "体育", "科学", "班会"]},
        {"day": "周二", "courses": ["数学", "语文", "音乐", "英语", "美术", "阅读"]},
        {"day": "周三", "courses": ["英语", "数学", "语文", "科学", "体育", "书法"]},
        {"day": "周四", "courses": ["语文", "英语", "数学", "美术", "信息", "劳动"]},
        {"day": "周五", "courses": ["数学", "语文", "体育", "音乐", "社团"]}]}"#;

    fn draw(&self, page: Page) -> Result<Drawing> {
        if self.is_week() {
            let all: [Arrangement; 2] = [&|page| self.week(page), &|page| self.day_by_day(page)];
            let is_narrow = page.is_portrait() || page.size.width <= 200;
            return page.draw(all.into_iter().take(if is_narrow { 2 } else { 1 }));
        }
        let event = |(index, course): (usize, &Course)| Event {
            title: course.name.clone(),
            time: course.time.clone().or(self.periods.get(index).cloned()),
            location: course.location.clone(),
            note: course.teacher.clone(),
            ..Event::default()
        };
        let events: Vec<_> = self.courses.iter().enumerate().map(event).collect();
        let heading = self.heading(&page);
        match events[..] {
            [] => page.draw_empty(heading, "school", ["No classes", "暂无课程", "授業なし"]),
            _ => draw_agenda(page, heading, ".courses", &events),
        }
    }
}

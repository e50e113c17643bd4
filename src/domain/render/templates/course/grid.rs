//! Finding each course's day and period, however they were given.

use jiff::civil::Weekday;

use super::{Course, Day, MOST_DAYS, MOST_PERIODS, Timetable};
use crate::domain::{
    error::Result,
    render::{
        lang::{weekday_named, weekday_stem},
        templates::page::{Page, given},
    },
};

type Dated<'a> = (usize, &'a Course, String);

/// The week as it is drawn.
pub struct Grid<'a> {
    pub days: Vec<String>,
    pub periods: Vec<String>,
    /// The day, the period, the course and its path.
    pub cells: Vec<(usize, usize, &'a Course, String)>,
}

impl Grid<'_> {
    /// The courses in one cell, each with its path.
    pub fn at(&self, day: usize, period: usize) -> impl Iterator<Item = (&Course, &str)> {
        let here = self
            .cells
            .iter()
            .filter(move |cell| (cell.0, cell.1) == (day, period));
        here.map(|(_, _, course, id)| (*course, id.as_str()))
    }
}

/// The index of a name, which is added if it is new.
fn place(names: &mut Vec<String>, name: &str) -> usize {
    names
        .iter()
        .position(|known| known.trim().eq_ignore_ascii_case(name.trim()))
        .unwrap_or_else(|| {
            names.push(name.into());
            names.len() - 1
        })
}

fn weekday(page: &Page, index: usize) -> String {
    let day = Weekday::Monday.wrapping_add(index as i64);
    if page.is_small() {
        page.lang.weekday_letter(day)
    } else {
        page.lang.weekday(day)
    }
}

/// A day's place in the week, from 0 for Monday, if that is all that its name or number says.
fn rank(name: &str) -> Option<usize> {
    match weekday_stem(name).parse::<usize>() {
        Ok(number @ 1..=MOST_DAYS) => Some(number - 1),
        _ => weekday_named(name).map(|day| day.to_monday_zero_offset() as usize),
    }
}

/// The column of the day that `name` names or numbers, added if it is new.
pub fn day_of(days: &mut Vec<String>, name: &str, page: &Page) -> usize {
    let same = |day: &String| day.trim().eq_ignore_ascii_case(name.trim());
    let alike = |day: &String| rank(name).is_some() && rank(day) == rank(name);
    let known = days
        .iter()
        .position(same)
        .or_else(|| days.iter().position(alike));
    known.unwrap_or_else(|| match name.trim().parse() {
        Ok(number @ 1..=MOST_DAYS) => place(days, &weekday(page, number - 1)),
        _ => place(days, name),
    })
}

impl Timetable {
    /// The names of the days, and each course with its day and its path.
    fn by_day(&self, page: &Page) -> Result<(Vec<String>, Vec<Dated<'_>>)> {
        let name = |(index, day): (usize, &Day)| {
            given(&day.day).map_or_else(|| weekday(page, index), Into::into)
        };
        let mut days: Vec<_> = self.days.iter().enumerate().map(name).collect();
        let mut courses = Vec::new();
        for (day, entry) in self.days.iter().enumerate() {
            for (index, course) in entry.courses.iter().enumerate() {
                courses.push((day, course, format!(".days[{day}].courses[{index}]")));
            }
        }
        let mut single: Vec<_> = self.courses.iter().enumerate().collect();
        single.sort_by_key(|(_, course)| given(&course.day).and_then(rank));
        for (index, course) in single {
            let id = format!(".courses[{index}]");
            let problem = match given(&course.day).map(|name| day_of(&mut days, name, page)) {
                Some(day @ ..MOST_DAYS) => {
                    courses.push((day, course, id));
                    continue;
                }
                Some(_) => format!("is past the limit of {MOST_DAYS} days"),
                None => "is missing; it takes a day's name, or 1 to 7".into(),
            };
            return Err(page.invalid(&format!("{id}.day"), problem));
        }
        Ok((days, courses))
    }

    pub fn grid(&self, page: &Page) -> Result<Grid<'_>> {
        let (days, courses) = self.by_day(page)?;
        let number = |time: &str| {
            time.trim()
                .parse()
                .ok()
                .filter(|n| (1..=MOST_PERIODS).contains(n))
        };
        let mut periods = self.periods.clone();
        let mut times: Vec<_> = courses
            .iter()
            .filter_map(|(_, course, _)| given(&course.time))
            .collect();
        // By the first number in each, so that 8:00 comes before 10:00.
        times.sort_by_key(|time| {
            let numbers = time
                .split(|c: char| !c.is_ascii_digit())
                .filter_map(|n| n.parse::<u32>().ok());
            (
                time.to_lowercase().contains("pm") && !time.starts_with("12"),
                numbers.collect::<Vec<_>>(),
            )
        });
        for time in times.into_iter().filter(|time| number(time).is_none()) {
            place(&mut periods, time);
        }
        let (mut next, mut cells) = ([0; MOST_DAYS], Vec::new());
        for (day, course, id) in courses {
            let period = match given(&course.time) {
                Some(time)
                    if !periods.iter().any(|name| name == time)
                        && let Some(n) = number(time) =>
                {
                    n - 1
                }
                Some(time) => place(&mut periods, time),
                None => next[day],
            };
            if period >= MOST_PERIODS {
                return Err(
                    page.invalid(&id, format!("is past the limit of {MOST_PERIODS} periods"))
                );
            }
            next[day] = period + 1;
            periods.extend((periods.len()..=period).map(|index| (index + 1).to_string()));
            cells.push((day, period, course, id));
        }
        Ok(Grid {
            days,
            periods,
            cells,
        })
    }
}

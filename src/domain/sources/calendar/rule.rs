//! A recurrence rule, and which days it picks.

use jiff::civil::{Date, Weekday};

use super::time::Written;
use crate::domain::error::quote;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Frequency {
    Secondly,
    Minutely,
    Hourly,
    Daily,
    Weekly,
    Monthly,
    Yearly,
}

/// Each list is sorted, and empty if the rule does not have that part.
#[derive(Clone, Debug)]
pub struct Rule {
    pub frequency: Frequency,
    pub interval: i64,
    pub count: Option<u64>,
    pub until: Option<Written>,
    pub week_start: Weekday,
    pub seconds: Vec<i16>,
    pub minutes: Vec<i16>,
    pub hours: Vec<i16>,
    /// Days from Monday, each with its place in the month or year, or 0 for all.
    weekdays: Vec<(i8, i16)>,
    month_days: Vec<i16>,
    year_days: Vec<i16>,
    weeks: Vec<i16>,
    pub months: Vec<i16>,
    pub positions: Vec<i16>,
    /// How many days after a month's last a day that it lacks falls. `None` leaves it out.
    skip: Option<i64>,
}

impl Rule {
    /// What the rule leaves out is taken from `start`. The error is the part that is wrong.
    pub fn parse(text: &str, start: Date) -> Result<Self, String> {
        let parts = Parts::of(text);
        let mut rule = Self {
            frequency: parts.get("FREQ", frequency)?.ok_or("no FREQ")?,
            interval: (parts.get("INTERVAL", |text| text.parse::<u32>().ok())?)
                .map_or(1, |interval| interval.max(1).into()),
            // Some programs write 0 or -1 for no end.
            count: (parts.get("COUNT", |text| text.parse::<i64>().ok())?)
                .and_then(|count| u64::try_from(count).ok().filter(|&count| count > 0)),
            until: parts.get("UNTIL", Written::parse)?,
            week_start: parts.get("WKST", weekday)?.unwrap_or(Weekday::Monday),
            seconds: parts.numbers("BYSECOND", 0, 60)?,
            minutes: parts.numbers("BYMINUTE", 0, 59)?,
            hours: parts.numbers("BYHOUR", 0, 23)?,
            weekdays: parts.list("BYDAY", placed_weekday)?,
            month_days: parts.numbers("BYMONTHDAY", -31, 31)?,
            year_days: parts.numbers("BYYEARDAY", -366, 366)?,
            weeks: parts.numbers("BYWEEKNO", -53, 53)?,
            months: parts.numbers("BYMONTH", 1, 12)?,
            positions: parts.numbers("BYSETPOS", -366, 366)?,
            skip: parts.get("SKIP", skip)?.flatten(),
        };
        rule.complete(start);
        Ok(rule)
    }

    fn complete(&mut self, start: Date) {
        if self.frequency < Frequency::Monthly {
            self.weekdays.iter_mut().for_each(|(_, place)| *place = 0);
        }
        if !(self.weekdays.is_empty() && self.month_days.is_empty() && self.year_days.is_empty()) {
            return;
        }
        let weekday = (start.weekday().to_monday_zero_offset(), 0);
        match self.frequency {
            Frequency::Weekly => self.weekdays.push(weekday),
            Frequency::Yearly if !self.weeks.is_empty() => self.weekdays.push(weekday),
            Frequency::Monthly => self.month_days.push(start.day().into()),
            Frequency::Yearly => {
                self.month_days.push(start.day().into());
                if self.months.is_empty() {
                    self.months.push(start.month().into());
                }
            }
            _ => {}
        }
    }

    pub fn picks(&self, date: Date) -> bool {
        let in_month = (date.day().into(), date.days_in_month().into());
        let in_year = || (date.day_of_year(), date.days_in_year());
        let counted = |list: &[i16], (place, of): (i16, i16)| {
            allows(list, place) || allows(list, place - of - 1)
        };
        let weekday = || {
            let (day, of) = match self.frequency == Frequency::Yearly && self.months.is_empty() {
                true => in_year(),
                false => in_month,
            };
            let weekday = date.weekday().to_monday_zero_offset();
            let places = [0, (day - 1) / 7 + 1, -((of - day) / 7 + 1)];
            (places.iter()).any(|&place| self.weekdays.binary_search(&(weekday, place)).is_ok())
        };
        allows(&self.months, date.month().into())
            && counted(&self.month_days, in_month)
            && (self.weekdays.is_empty() || weekday())
            && (self.year_days.is_empty() || counted(&self.year_days, in_year()))
            && (self.weeks.is_empty() || counted(&self.weeks, self.week(date)))
    }

    /// If the date ends a month that is too short for the rule, the day that SKIP gives instead.
    pub fn substitute(&self, date: Date) -> Option<Date> {
        let skip = self.skip.filter(|_| self.frequency >= Frequency::Monthly)?;
        let is_short = date == date.last_of_month()
            && self.month_days.last() > Some(&date.day().into())
            && self.weekdays.is_empty();
        is_short.then(|| date.saturating_add(super::time::days(skip)))
    }

    /// The number of the date's week, and how many its year has. A week belongs to the year
    /// of its fourth day.
    fn week(&self, date: Date) -> (i16, i16) {
        let to_fourth = 3 - i64::from(date.weekday().since(self.week_start));
        let fourth = date.saturating_add(super::time::days(to_fourth));
        let number = (fourth.day_of_year() - 1) / 7 + 1;
        let to_come = (fourth.days_in_year() - fourth.day_of_year()) / 7;
        (number, number + to_come)
    }
}

/// A part that is left out allows everything.
pub fn allows(list: &[i16], number: i16) -> bool {
    list.is_empty() || list.binary_search(&number).is_ok()
}

/// The error is the part that names another calendar, such as the Chinese (RFC 7529).
pub fn check_gregorian(text: &str) -> Result<(), String> {
    let scale = Parts::of(text).get("RSCALE", |name| (name == "GREGORIAN").then_some(()));
    scale.map(drop)
}

struct Parts(String);

impl Parts {
    fn of(text: &str) -> Self {
        Self(text.to_ascii_uppercase().replace([' ', '\\'], ""))
    }

    fn get<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        let mut parts = self.0.split(';').filter_map(|it| it.split_once('='));
        let part = parts.find(|(key, text)| *key == name && !text.is_empty());
        part.map(|(_, text)| parse(text).ok_or_else(|| quote(&format!("{name}={text}"))))
            .transpose()
    }

    fn list<T: Ord>(&self, name: &str, item: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, String> {
        let items = |text: &str| text.split_terminator(',').map(&item).collect();
        let mut list: Vec<T> = self.get(name, items)?.unwrap_or_default();
        list.sort();
        list.dedup();
        Ok(list)
    }

    /// Where a list counts from both ends, it has no 0.
    fn numbers(&self, name: &str, least: i16, most: i16) -> Result<Vec<i16>, String> {
        let fits = |number: &i16| (least..=most).contains(number) && (*number != 0 || least == 0);
        self.list(name, |text| text.parse().ok().filter(fits))
    }
}

fn frequency(name: &str) -> Option<Frequency> {
    Some(match name {
        "SECONDLY" => Frequency::Secondly,
        "MINUTELY" => Frequency::Minutely,
        "HOURLY" => Frequency::Hourly,
        "DAILY" => Frequency::Daily,
        "WEEKLY" => Frequency::Weekly,
        "MONTHLY" => Frequency::Monthly,
        "YEARLY" => Frequency::Yearly,
        _ => return None,
    })
}

fn skip(name: &str) -> Option<Option<i64>> {
    match name {
        "OMIT" => Some(None),
        "BACKWARD" => Some(Some(0)),
        "FORWARD" => Some(Some(1)),
        _ => None,
    }
}

fn weekday(name: &str) -> Option<Weekday> {
    let names = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
    let index = names.iter().position(|known| *known == name)?;
    Weekday::from_monday_zero_offset(index as i8).ok()
}

/// `TU`, `2TU` or `-1SU`.
fn placed_weekday(text: &str) -> Option<(i8, i16)> {
    let (place, name) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let place = if place.is_empty() {
        0
    } else {
        place.parse().ok()?
    };
    Some((weekday(name)?.to_monday_zero_offset(), place))
}

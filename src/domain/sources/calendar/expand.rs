//! The wall-clock times at which a rule recurs.
//!
//! A rule is walked period by period: a year, a month, a week or a day. Without COUNT the walk
//! starts at the period that is asked for, so the age of a series costs nothing.

use std::{cell::Cell, ops::RangeInclusive};

use jiff::{
    SignedDuration,
    civil::{Date, DateTime, Time},
};

use super::{
    rule::{Frequency, Rule, allows},
    time::{DAY, days, days_between},
};

/// Bounds the work on one calendar. Each series has a few steps of its own, which no other can
/// use up, and may borrow more from a common reserve.
pub struct Budget {
    series: Cell<u64>,
    reserve: Cell<u64>,
}

pub struct TooMuchWork;

impl Default for Budget {
    fn default() -> Self {
        Self {
            series: Cell::new(0),
            reserve: Cell::new(30_000_000),
        }
    }
}

impl Budget {
    const OWN_STEPS: u64 = 1000;
    const MOST_STEPS: u64 = 1_000_000;

    /// Starts on the next series.
    pub fn renew(&self) {
        self.series.set(0);
    }

    pub fn spend(&self, steps: usize) -> Result<(), TooMuchWork> {
        let steps = steps as u64;
        self.series.update(|spent| spent + steps);
        if self.series.get() <= Self::OWN_STEPS {
            return Ok(());
        }
        let left = self.reserve.get().checked_sub(steps);
        let left = left.filter(|_| self.series.get() <= Self::MOST_STEPS);
        self.reserve.set(left.ok_or(TooMuchWork)?);
        Ok(())
    }
}

/// The times after `start` and within `range`, in order. `start` itself is the first of COUNT.
/// UNTIL is left to the caller, who knows the zone.
pub fn expand(
    rule: &Rule,
    start: DateTime,
    range: RangeInclusive<DateTime>,
    budget: &Budget,
) -> Result<Vec<DateTime>, TooMuchWork> {
    let mut found = Vec::new();
    let mut left = rule.count.map_or(u64::MAX, |count| count - 1);
    // No zone is a day and a half from UTC.
    let until = rule
        .until
        .map(|until| until.civil().saturating_add(days(2)));
    let last = until.map_or(*range.end(), |until| until.min(*range.end()));
    if last < start || last < *range.start() {
        return Ok(found);
    }
    let periods = Periods { rule, start };
    let first = match rule.count {
        Some(_) => 0,
        None => periods.index(range.start().date()).max(0) / periods.step() * periods.step(),
    };
    let offsets = offsets(rule, start.time(), budget)?;
    for index in (first..=periods.index(last.date())).step_by(periods.step() as usize) {
        for time in periods.times(index, &offsets, budget)? {
            if left == 0 || time > last {
                return Ok(found);
            }
            if time > start {
                left -= 1;
                found.extend(range.contains(&time).then_some(time));
            }
        }
    }
    Ok(found)
}

/// The length in seconds of the unit that a rule's times are counted from.
fn unit(frequency: Frequency) -> i64 {
    match frequency {
        Frequency::Secondly => 1,
        Frequency::Minutely => 60,
        Frequency::Hourly => 3600,
        _ => DAY,
    }
}

/// The seconds from the start of each day, hour or minute at which the rule recurs.
fn offsets(rule: &Rule, start: Time, budget: &Budget) -> Result<Vec<i64>, TooMuchWork> {
    let fields = [
        (3600, &rule.hours, start.hour()),
        (60, &rule.minutes, start.minute()),
        (1, &rule.seconds, start.second()),
    ];
    let mut offsets = vec![0];
    for (length, list, default) in fields {
        if length < unit(rule.frequency) {
            let default = [default.into()];
            let list = if list.is_empty() { &default } else { &list[..] };
            budget.spend(offsets.len() * list.len())?;
            // There are no leap seconds here.
            let list = list.iter().filter(|&&number| number < 60);
            let within = |base| list.clone().map(move |&it| base + i64::from(it) * length);
            offsets = offsets.into_iter().flat_map(within).collect();
        }
    }
    Ok(offsets)
}

/// Numbers the periods from the one that holds `start`. Rules finer than daily go day by day.
struct Periods<'a> {
    rule: &'a Rule,
    start: DateTime,
}

impl Periods<'_> {
    fn step(&self) -> i64 {
        match self.rule.frequency < Frequency::Daily {
            true => 1,
            false => self.rule.interval,
        }
    }

    fn days_into_week(&self) -> i64 {
        self.start.weekday().since(self.rule.week_start).into()
    }

    fn index(&self, date: Date) -> i64 {
        let years = i64::from(date.year() - self.start.year());
        let days = days_between(self.start.date(), date);
        match self.rule.frequency {
            Frequency::Yearly => years,
            Frequency::Monthly => years * 12 + i64::from(date.month() - self.start.month()),
            Frequency::Weekly => (days + self.days_into_week()).div_euclid(7),
            _ => days,
        }
    }

    /// The period's days, leaving out the months that the rule does not name.
    fn days(&self, index: i64) -> Vec<Date> {
        let month = |from_january: i64| {
            let year = i16::try_from(i64::from(self.start.year()) + from_january / 12).ok();
            let month = (from_january % 12 + 1) as i8;
            let year = year.filter(|_| allows(&self.rule.months, month.into()));
            (1..=31).map_while(move |day| Date::new(year?, month, day).ok())
        };
        let day = |from_start: i64| self.start.date().checked_add(days(from_start)).ok();
        match self.rule.frequency {
            Frequency::Yearly => (index * 12..index * 12 + 12).flat_map(month).collect(),
            Frequency::Monthly => month(i64::from(self.start.month()) - 1 + index).collect(),
            Frequency::Weekly => {
                let first = index * 7 - self.days_into_week();
                (first..first + 7).filter_map(day).collect()
            }
            _ => day(index).into_iter().collect(),
        }
    }

    fn times(
        &self,
        index: i64,
        offsets: &[i64],
        budget: &Budget,
    ) -> Result<Vec<DateTime>, TooMuchWork> {
        let days = self.days(index);
        budget.spend(days.len() + 1)?;
        let picked = |date| {
            [
                self.rule.picks(date).then_some(date),
                self.rule.substitute(date),
            ]
        };
        let mut dates: Vec<_> = days.into_iter().flat_map(picked).flatten().collect();
        dates.dedup();
        let at = |date: Date, second: i64| {
            date.to_datetime(Time::midnight().wrapping_add(SignedDuration::from_secs(second)))
        };
        let mut times = Vec::new();
        if self.rule.frequency >= Frequency::Daily {
            for place in self.chosen(dates.len() * offsets.len(), budget)? {
                times.push(at(
                    dates[place / offsets.len()],
                    offsets[place % offsets.len()],
                ));
            }
        } else if let [date] = dates[..] {
            for second in self.units_of_day(index, budget)? {
                let places = self.chosen(offsets.len(), budget)?.into_iter();
                times.extend(places.map(|place| at(date, second + offsets[place])));
            }
        }
        Ok(times)
    }

    /// The seconds of day `index` at which the rule's hours, minutes or seconds begin.
    fn units_of_day(&self, index: i64, budget: &Budget) -> Result<Vec<i64>, TooMuchWork> {
        let (rule, unit) = (self.rule, unit(self.rule.frequency));
        let step = unit * rule.interval;
        let origin = self.start.time().duration_since(Time::midnight()).as_secs() / unit * unit;
        let first = (origin - index * DAY).rem_euclid(step);
        budget.spend((DAY / step) as usize)?;
        let allowed = |second: &i64| {
            let fields = [(3600, &rule.hours), (60, &rule.minutes), (1, &rule.seconds)];
            (fields.iter())
                .all(|&(length, list)| length < unit || allows(list, (second / length % 60) as i16))
        };
        Ok((first..DAY)
            .step_by(step as usize)
            .filter(allowed)
            .collect())
    }

    /// Which of a period's `count` times BYSETPOS keeps, in order.
    fn chosen(&self, count: usize, budget: &Budget) -> Result<Vec<usize>, TooMuchWork> {
        let positions = &self.rule.positions;
        if positions.is_empty() {
            budget.spend(count)?;
            return Ok((0..count).collect());
        }
        budget.spend(positions.len())?;
        let place = |&position: &i16| match usize::from(position.unsigned_abs()) {
            nth if nth > count => None,
            nth if position > 0 => Some(nth - 1),
            nth => Some(count - nth),
        };
        let mut places: Vec<_> = positions.iter().filter_map(place).collect();
        places.sort_unstable();
        places.dedup();
        Ok(places)
    }
}

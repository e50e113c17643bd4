//! The occurrences of the VEVENTs that share a UID: a series, and overrides of single
//! occurrences or of all from one on.

use std::{
    collections::{BTreeMap, HashSet},
    ops::RangeInclusive,
};

use jiff::{SignedDuration, Timestamp, civil::DateTime};

use super::{
    Event, When, Window,
    expand::{Budget, TooMuchWork, expand},
    midnight,
    parse::Component,
    rule::{Rule, check_gregorian},
    thin,
    time::{Length, days_between},
    vevent::{Key, Point, Vevent},
    zones::{Zone, Zones},
};
use crate::domain::error::quote;

/// One series may not crowd out the others.
const MOST_A_DAY: usize = 100;
const MOST_RULES: usize = 16;
/// What placing one occurrence costs, beside one step through a rule.
const STEPS_TO_PLACE: usize = 8;

type Warn<'a> = &'a mut dyn FnMut(&Component, String);

/// An entry with a RECURRENCE-ID.
struct Override<'a> {
    replaces: Point,
    and_future: bool,
    entry: Vevent<'a>,
}

/// Reads the series of one calendar.
pub struct Reader<'a> {
    window: &'a Window,
    bounds: (Timestamp, Timestamp),
    viewer: Zone,
    zones: &'a Zones<'a>,
    budget: &'a Budget,
}

impl<'a> Reader<'a> {
    pub fn new(window: &'a Window, zones: &'a Zones, budget: &'a Budget) -> Self {
        Self {
            window,
            bounds: (
                midnight(window.from, &window.zone),
                midnight(window.to, &window.zone),
            ),
            viewer: Zone::Known(window.zone.clone()),
            zones,
            budget,
        }
    }

    pub fn events(&self, components: &[&Component], warn: Warn) -> Vec<Event> {
        let (mut masters, mut others) = (Vec::new(), Vec::new());
        for component in components {
            match Vevent::read(component, &self.viewer, self.zones) {
                Ok(entry) if component.get("RECURRENCE-ID").is_some() => others.push(entry),
                Ok(entry) => masters.push(entry),
                Err(problem) => warn(component, format!("is left out: {problem}")),
            }
        }
        // Older versions go. Of equals all stay, since some feeds give every event one UID.
        let newest = masters.iter().map(|entry| entry.sequence).max();
        masters.retain(|entry| Some(entry.sequence) == newest);
        let overrides = self.overrides(others, masters.first());
        let name = masters.first().and_then(|it| it.component.text("SUMMARY"));
        let (mut events, mut seen, mut deleted) = (Vec::new(), HashSet::new(), HashSet::new());
        let mut add = |entry: &Vevent, whens: Vec<When>, warn: Warn| {
            if whens.is_empty() {
                return;
            }
            let (summary, location) = self.words(entry.component, &name, warn);
            let fresh = whens
                .into_iter()
                .filter(|&when| seen.insert((when, summary.clone())));
            events.extend(fresh.map(|when| Event {
                summary: summary.clone(),
                location: location.clone(),
                when,
            }));
            if thin(&mut events, &self.window.zone) {
                seen = events
                    .iter()
                    .map(|event| (event.when, event.summary.clone()))
                    .collect();
            }
        };
        for master in &masters {
            let mut rules = master
                .component
                .all("RRULE")
                .chain(master.component.all("EXRULE"));
            if let Err(scale) = rules.try_for_each(|rule| check_gregorian(rule.value)) {
                let cause = "only rules of the Gregorian calendar can be followed";
                warn(
                    master.component,
                    format!("is left out: it recurs by {scale}, and {cause}"),
                );
                continue;
            }
            self.budget.renew();
            let dates = self.dates(master, "EXDATE").into_iter();
            let excluded: HashSet<_> = dates.map(|(date, _)| date.key()).collect();
            match self.series(master, &overrides, &excluded, warn) {
                Ok(parts) => parts
                    .into_iter()
                    .for_each(|(entry, whens)| add(entry, whens, warn)),
                Err(TooMuchWork) => {
                    let limits = format!("{MOST_A_DAY} times a day and {MOST_RULES} rules");
                    warn(
                        master.component,
                        format!(
                            "is left out: it recurs too often to work out; the limits are {limits}"
                        ),
                    )
                }
            }
            deleted.extend(excluded);
        }
        for (_, Override { entry, .. }) in overrides.iter().filter(|it| !deleted.contains(it.0)) {
            let when = self.place(entry, &entry.start, entry.length);
            add(entry, when.into_iter().collect(), warn);
        }
        events
    }

    /// An event's summary, or else that of its series, and its location.
    fn words(
        &self,
        component: &Component,
        series: &Option<String>,
        warn: Warn,
    ) -> (String, Option<String>) {
        let summary = component
            .text("SUMMARY")
            .or(series.clone())
            .unwrap_or_default();
        let zone = component.get("DTSTART").and_then(|it| it.parameter("TZID"));
        if let Some(zone) = zone.filter(|zone| self.zones.get(zone).is_none()) {
            warn(
                component,
                format!(
                    "is taken as local time: the zone {} is unknown",
                    quote(zone)
                ),
            );
        }
        if summary.contains(char::REPLACEMENT_CHARACTER) {
            warn(component, "has letters that are not UTF-8".into());
        }
        (summary, component.text("LOCATION"))
    }

    /// The newest override of each occurrence.
    fn overrides<'e>(
        &self,
        mut entries: Vec<Vevent<'e>>,
        master: Option<&Vevent>,
    ) -> BTreeMap<Key, Override<'e>> {
        entries.sort_by_key(|entry| entry.sequence);
        let read = |mut entry: Vevent<'e>| {
            let id = entry.component.get("RECURRENCE-ID")?;
            let start = &master.unwrap_or(&entry).start;
            let floating = start.zone.as_ref().unwrap_or(&self.viewer);
            let replaces = Point::read(id.value, &id, floating, self.zones);
            let replaces = replaces.unwrap_or_else(|_| entry.start.clone()).like(start);
            let has_length = ["DTEND", "DURATION"]
                .iter()
                .any(|it| entry.component.get(it).is_some());
            if let Some(master) = master.filter(|_| !has_length) {
                entry.length = master.length;
            }
            let range = id.parameter("RANGE").unwrap_or_default();
            let and_future = range.eq_ignore_ascii_case("THISANDFUTURE");
            Some((
                replaces.key(),
                Override {
                    replaces,
                    and_future,
                    entry,
                },
            ))
        };
        entries.into_iter().filter_map(read).collect()
    }

    /// The values of RDATE or EXDATE, each with its length if it is a period.
    fn dates(&self, master: &Vevent, name: &'static str) -> Vec<(Point, Option<Length>)> {
        let floating = master.start.zone.as_ref().unwrap_or(&self.viewer);
        let dates = master.component.all(name).flat_map(move |property| {
            property.value.split(',').filter_map(move |text| {
                let point = |text| Point::read(text, &property, floating, self.zones).ok();
                let (start, end) = text.split_once('/').unwrap_or((text, ""));
                let start = point(start)?;
                let length = point(end).map(|end| start.until(&end));
                Some((
                    start.like(&master.start),
                    length.or_else(|| Length::parse(end)),
                ))
            })
        });
        dates.collect()
    }

    /// The occurrences of `master` that no override names, by the entry that says how they look.
    fn series<'e>(
        &self,
        master: &'e Vevent<'e>,
        overrides: &'e BTreeMap<Key, Override<'e>>,
        excluded: &HashSet<Key>,
        warn: Warn,
    ) -> Result<Vec<(&'e Vevent<'e>, Vec<When>)>, TooMuchWork> {
        if ["RRULE", "EXRULE"]
            .iter()
            .any(|name| master.component.all(name).count() > MOST_RULES)
        {
            return Err(TooMuchWork);
        }
        let mut rules = |name| {
            let texts = master
                .component
                .all(name)
                .filter(|it| !it.value.trim().is_empty());
            let parsed = texts.map(|it| Rule::parse(it.value, master.start.local.date()));
            let mut unread = |part| {
                warn(
                    master.component,
                    format!("has an {name} with {part}, which is ignored"),
                )
            };
            parsed
                .filter_map(|rule| rule.map_err(&mut unread).ok())
                .collect::<Vec<_>>()
        };
        let (rules, exrules) = (rules("RRULE"), rules("EXRULE"));
        let mut listed: Vec<_> = self.dates(master, "RDATE");
        if rules.is_empty() || rules.iter().any(|rule| master.start.is_within(rule)) {
            listed.push((master.start.clone(), None));
        }
        // The series falls into parts, each with the entry that says how it looks.
        self.budget.spend(overrides.len())?;
        let later = overrides
            .iter()
            .filter(|(_, it)| it.and_future)
            .map(|(&key, it)| {
                let moved = it.entry.start.like(&master.start).local;
                (
                    Some(key),
                    &it.entry,
                    moved.duration_since(it.replaces.local),
                )
            });
        let parts: Vec<_> = [(None, master, SignedDuration::ZERO)]
            .into_iter()
            .chain(later)
            .collect();
        let mut found = Vec::new();
        for (index, &(from, entry, shift)) in parts.iter().enumerate() {
            let to = parts.get(index + 1).and_then(|next| next.0);
            let range = self.range(entry.length, shift);
            let ruled_out = self.times(&exrules, &master.start, &range)?;
            let ruled_out: HashSet<_> = ruled_out.iter().map(Point::key).collect();
            let ruled = self.times(&rules, &master.start, &range)?;
            self.budget.spend(listed.len() * STEPS_TO_PLACE)?;
            let mut whens = Vec::new();
            let ruled = ruled.into_iter().map(|time| (time, None));
            for (time, length) in listed.iter().cloned().chain(ruled) {
                let key = time.key();
                let in_part = from <= Some(key) && to.is_none_or(|to| key < to);
                let gone = excluded.contains(&key) || ruled_out.contains(&key);
                if in_part && !gone && !overrides.contains_key(&key) {
                    let start = time.at(time.local.saturating_add(shift));
                    whens.extend(self.place(entry, &start, length.unwrap_or(entry.length)));
                }
            }
            found.push((entry, whens));
        }
        let span = days_between(self.window.from, self.window.to).max(1) as usize;
        match found.iter().map(|(_, whens)| whens.len()).sum::<usize>() > MOST_A_DAY * span {
            true => Err(TooMuchWork),
            false => Ok(found),
        }
    }

    /// The wall-clock times at which an occurrence could start, in any zone, and be seen.
    fn range(&self, length: Length, shift: SignedDuration) -> RangeInclusive<DateTime> {
        let margin = SignedDuration::from_hours(27);
        let from =
            DateTime::from(self.window.from).saturating_sub(length.roughly() + shift + margin);
        from..=DateTime::from(self.window.to).saturating_add(margin - shift)
    }

    fn times(
        &self,
        rules: &[Rule],
        start: &Point,
        range: &RangeInclusive<DateTime>,
    ) -> Result<Vec<Point>, TooMuchWork> {
        let mut all = Vec::new();
        for rule in rules {
            self.budget.spend(1)?;
            let times = expand(rule, start.local, range.clone(), self.budget)?;
            self.budget.spend(times.len() * STEPS_TO_PLACE)?;
            let times = times.into_iter().map(|time| start.at(time));
            all.extend(times.filter(|time| time.is_within(rule)));
        }
        Ok(all)
    }

    /// The occurrence, if it is seen in the window.
    fn place(&self, entry: &Vevent, start: &Point, length: Length) -> Option<When> {
        let (from, to) = self.bounds;
        let is_seen =
            |when: &When| !entry.is_cancelled && when.overlaps(from, to, &self.window.zone);
        start.lasting(length).filter(is_seen)
    }
}

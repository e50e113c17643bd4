//! What `read_source` answers.

use futures_util::future::try_join_all;
use jiff::{Timestamp, ToSpan, tz::TimeZone};
use serde_json::{Map, Value, json};

use super::{
    ports::Sources,
    read::{Purpose, Read},
};
use crate::{
    domain::{
        content::{Held, Query},
        error::{Error, Result, quote},
        render::lang::Lang,
        sources::{
            Validators,
            calendar::{self, MOST_EVENTS, Window, midnight},
        },
        zone::parse_time,
    },
    ports::Caller,
};

/// JSON is shortened to this, which an agent can still read.
const VALUE_BYTES: usize = 64 * 1024;
const DEFAULT_DAYS: i64 = 7;
const MOST_DAYS: i64 = 3660;

impl Sources {
    /// What a source holds. `from` and `to` are a calendar's window: a week from today by default.
    pub async fn read_source(
        &self,
        source: Value,
        from: Option<&str>,
        to: Option<&str>,
        caller: &Caller,
        zone: &TimeZone,
        lang: Lang,
    ) -> Result<Value> {
        let owned = caller.clone();
        let needs = match self
            .offload(move |this| this.parser(&owned).query(source, "source"))
            .await??
        {
            Query::Needs(needs) => needs,
            Query::Json(source) => {
                let mut read = Read::new(self, "source.json", caller);
                let (document, _) = read
                    .document(&source, &Validators::default())
                    .await?
                    .unwrap_or_default();
                let value = self
                    .offload(move |_| document.json().map(shortened))
                    .await?;
                return value.map_err(|problem| read.error(source, problem));
            }
        };
        let days = needs
            .iter()
            .find_map(|(_, need)| need.days())
            .map_or(DEFAULT_DAYS, i64::from);
        let (from, to) = bounds(from, to, days, self.host.now(), zone)?;
        let last = zone.to_datetime(to - 1.nanosecond()).date();
        let window = &Window {
            from: zone.to_datetime(from).date(),
            to: last.saturating_add(1.day()),
            zone: zone.clone(),
        };
        let reads = needs.iter().map(|(path, need)| async move {
            Read::new(self, path, caller)
                .need(need, None, Purpose::Tool(window), zone, lang)
                .await
        });
        let (mut events, mut warnings) = (Vec::new(), Vec::new());
        for entry in try_join_all(reads).await? {
            match entry.held {
                Held::Calendar(calendar, _) => {
                    events.extend(calendar.events);
                    warnings.extend(calendar.warnings);
                }
                Held::Weather(forecast) => return Ok(forecast.describe(lang)),
                Held::Feed(feed) => return Ok(json!(feed)),
                Held::Folder(files) => return Ok(shortened(json!({"pictures": files}))),
                Held::Picture(_) | Held::Json(_) => return Ok(json!({"readable": true})),
            }
        }
        if events.len() >= MOST_EVENTS {
            warnings.push(format!(
                "at most {MOST_EVENTS} events are given; for any others, ask for fewer days"
            ));
        }
        events.retain(|event| event.when.overlaps(from, to, zone));
        calendar::sort(&mut events, zone);
        let mut value =
            json!({"events": events.iter().map(|event| event.describe(zone)).collect::<Value>()});
        if !warnings.is_empty() {
            value["warnings"] = warnings.into();
        }
        Ok(value)
    }
}

fn bounds(
    from: Option<&str>,
    to: Option<&str>,
    days: i64,
    now: Timestamp,
    zone: &TimeZone,
) -> Result<(Timestamp, Timestamp)> {
    let read = |name, text: Option<&str>| {
        let text = text.map(str::trim).filter(|text| !text.is_empty())?;
        let time = parse_time(text, zone);
        let time = time.filter(|&time| (1..9000).contains(&zone.to_datetime(time).year()));
        let problem = || {
            format!(
                "takes a date such as 2027-03-08, or an ISO time, not {}",
                quote(text)
            )
        };
        Some(time.ok_or_else(|| Error::invalid(name, problem())))
    };
    let days_after = |time, days: i64| {
        midnight(
            zone.to_datetime(time).date().saturating_add(days.days()),
            zone,
        )
    };
    let from = read("from", from)
        .transpose()?
        .unwrap_or_else(|| days_after(now, 0));
    let to = read("to", to)
        .transpose()?
        .unwrap_or_else(|| days_after(from, days));
    if to <= from {
        return Err(Error::invalid(
            "to",
            "must be after from; it is the first day that is left out",
        ));
    }
    if to > days_after(from, MOST_DAYS) {
        return Err(Error::invalid(
            "to",
            format!("is more than the limit of {MOST_DAYS} days after from"),
        ));
    }
    Ok((from, to))
}

/// `value`, with ever less of each list, object and text until it is small enough.
fn shortened(value: Value) -> Value {
    let fits = |value: &Value| value.to_string().len() <= VALUE_BYTES;
    if fits(&value) {
        return value;
    }
    let steps = [
        (100, 1000, 64),
        (20, 200, 64),
        (3, 100, 64),
        (1, 50, 8),
        (1, 20, 4),
        (1, 20, 2),
    ];
    let mut cuts = steps
        .into_iter()
        .map(|(items, fields, depth)| cut(&value, items, fields, depth));
    cuts.find(fits).unwrap_or_else(|| cut(&value, 0, 0, 0))
}

/// Each cut leaves a mark that says how much is missing.
fn cut(value: &Value, items: usize, fields: usize, depth: usize) -> Value {
    let inner = |value| cut(value, items, fields, depth.saturating_sub(1));
    let more =
        |count: usize, kept: usize| (count > kept).then(|| format!("… {} more", count - kept));
    let (items, fields) = if depth == 0 { (0, 0) } else { (items, fields) };
    match value {
        Value::String(text) if text.len() > 200 => {
            format!("{}…", &text[..text.floor_char_boundary(200)]).into()
        }
        Value::Array(all) => all
            .iter()
            .take(items)
            .map(inner)
            .chain(more(all.len(), items).map(Value::from))
            .collect(),
        Value::Object(all) => {
            let kept = all
                .iter()
                .take(fields)
                .map(|(key, field)| (key.clone(), inner(field)));
            let mark = more(all.len(), fields).map(|mark| (mark, Value::Null));
            kept.chain(mark).collect::<Map<_, _>>().into()
        }
        other => other.clone(),
    }
}

//! The `[profile]` table.

use std::{collections::BTreeMap, time::Duration};

use jiff::civil::Weekday;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::values::{Fault, checked, optional};
use crate::domain::{
    drivers::pingping::command::{Channel, check_write},
    gatt::parse_hex,
    profile::{ModeName, Profile, ScreenTest, Toggle},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct OwnProfile {
    refresh_seconds: Option<Spanned<f64>>,
    hold_seconds: Option<Spanned<f64>>,
    week_start: Option<Spanned<String>>,
    gamma: Option<Spanned<f64>>,
    allow_dangerous: bool,
    modes: BTreeMap<ModeName, Spanned<Value>>,
    toggles: BTreeMap<Toggle, Spanned<Value>>,
    screen_test: BTreeMap<String, ScreenTest>,
}

impl OwnProfile {
    pub(super) fn check(self) -> Result<Profile, Fault> {
        let within = |number: Option<Spanned<f64>>, low: f64, high: f64| {
            let check = |&n: &f64| {
                (low..=high)
                    .contains(&n)
                    .then_some(n)
                    .ok_or(format!("takes a number from {low} to {high}"))
            };
            optional(number, check)
        };
        let refresh = within(self.refresh_seconds, 0.0, 120.0)?;
        Ok(Profile {
            modes: writes(self.modes, self.allow_dangerous)?,
            toggles: writes(self.toggles, self.allow_dangerous)?,
            refresh: refresh.map_or(Profile::default().refresh, Duration::from_secs_f64),
            hold: within(self.hold_seconds, 0.0, 600.0)?.map(Duration::from_secs_f64),
            week_start: optional(self.week_start, |text| weekday(text))?,
            allow_dangerous: self.allow_dangerous,
            gamma: within(self.gamma, 1.0, 3.0)?.map(|gamma| gamma as f32),
            screen_tests: self.screen_test,
        })
    }
}

/// Each value is one write in hex, or a list of them.
fn writes<K: Ord>(
    table: BTreeMap<K, Spanned<Value>>,
    allow_dangerous: bool,
) -> Result<BTreeMap<K, Vec<Vec<u8>>>, Fault> {
    let write = |value: &Value| {
        let bytes = parse_hex(
            value
                .as_str()
                .ok_or(r#"takes hex in quotes, such as "e1 02" or ["e1 02", "e2"]"#)?,
        )?;
        check_write(Channel::Rxtx, &bytes, allow_dangerous).map(|()| bytes)
    };
    let all = |value: &Value| match value {
        Value::Array(list) if !list.is_empty() => list.iter().map(write).collect(),
        one => write(one).map(|bytes| vec![bytes]),
    };
    table
        .into_iter()
        .map(|(key, value)| Ok((key, checked(&value, all)?)))
        .collect()
}

fn weekday(text: &str) -> Result<Weekday, String> {
    let mut days = Weekday::Monday.cycle_forward().take(7);
    let found = days.find(|day| format!("{day:?}").eq_ignore_ascii_case(text.trim()));
    found.ok_or("takes a day such as monday".into())
}

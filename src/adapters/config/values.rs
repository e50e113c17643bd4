//! Checking one value, so that a fault knows its place in the text.

use std::ops::Range;

use jiff::tz::TimeZone;
use toml::{Spanned, Value};

use crate::domain::zone::Zone;

/// What is wrong, and where in the text.
pub(super) type Fault = (Range<usize>, String);

pub fn zone(text: &str) -> Result<Zone, String> {
    Zone::parse(text, |name| TimeZone::get(name).ok())
}

/// Hours need no quotes.
pub(super) fn zone_of(value: &Value) -> Result<Zone, String> {
    value
        .as_str()
        .map_or_else(|| zone(&value.to_string()), zone)
}

pub(super) fn optional<T, R>(
    value: Option<Spanned<T>>,
    check: impl FnOnce(&T) -> Result<R, String>,
) -> Result<Option<R>, Fault> {
    value.map(|value| checked(&value, check)).transpose()
}

pub(super) fn checked<T, R>(
    value: &Spanned<T>,
    check: impl FnOnce(&T) -> Result<R, String>,
) -> Result<R, Fault> {
    check(value.get_ref()).map_err(|problem| (value.span(), problem))
}

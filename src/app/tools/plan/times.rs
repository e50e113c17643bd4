//! Times as results give them, and as `at` takes them.

use jiff::{Timestamp, tz::TimeZone};

use crate::domain::{
    error::{Error, Result, quote},
    zone,
};

/// With its offset, to the second.
pub fn local(time: Timestamp, zone: &TimeZone) -> String {
    format!("{:.0}", time.display_with_offset(zone.to_offset(time)))
}

pub(super) fn parse_time(text: &str, zone: &TimeZone) -> Result<Timestamp> {
    zone::parse_time(text, zone)
        .filter(|time| (2000..3000).contains(&zone.to_datetime(*time).year()))
        .ok_or_else(|| {
            Error::invalid(
                "at",
                format!(
                    "takes an ISO time such as 2027-02-06T09:00, not {}",
                    quote(text)
                ),
            )
        })
}

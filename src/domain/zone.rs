//! Time zones as people write them. The clock itself knows none.

use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};

use super::error::quote;

#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// An IANA name, or an offset such as `+08:00`.
    pub name: String,
    pub rules: TimeZone,
}

impl Zone {
    /// Reads hours (`8`, `5.75`), an offset (`+08:00`, `UTC+8`) or a name known to `lookup`.
    pub fn parse(text: &str, lookup: impl Fn(&str) -> Option<TimeZone>) -> Result<Self, String> {
        let text = text.trim();
        let plain = text
            .to_ascii_uppercase()
            .replace('−', "-")
            .replace('：', ":")
            .replace(' ', "");
        let offset = plain.trim_start_matches("UTC").trim_start_matches("GMT");
        let zone = match minutes(offset) {
            Some(minutes) => Some(minutes)
                .filter(|minutes| {
                    (-12.0 * 60.0..=14.0 * 60.0).contains(minutes) && minutes % 15.0 == 0.0
                })
                .and_then(|minutes| Offset::from_seconds(minutes as i32 * 60).ok())
                .map(Self::fixed),
            None => lookup(&text.replace(' ', "_")).and_then(Self::named),
        };
        zone.ok_or_else(|| {
            format!(
                "takes hours from -12 to 14 in quarters (8, 5.75), an offset (+05:45) or an IANA \
                 name (Asia/Shanghai), not {}",
                quote(text)
            )
        })
    }

    pub fn of_host(rules: TimeZone, now: Timestamp) -> Self {
        let name = match rules.iana_name() {
            Some(name) => name.into(),
            None => Self::fixed(rules.to_offset(now)).name,
        };
        Self { name, rules }
    }

    /// The name, unless that would lose the zone's summer time.
    pub fn lasting_name(&self) -> Option<String> {
        let whole = self.rules.iana_name().is_some() || self.rules.to_fixed_offset().is_ok();
        whole.then(|| self.name.clone())
    }

    fn named(rules: TimeZone) -> Option<Self> {
        let name = rules.iana_name()?.into();
        Some(Self { name, rules })
    }

    fn fixed(offset: Offset) -> Self {
        let sign = if offset.is_negative() { '-' } else { '+' };
        let minutes = offset.seconds().abs() / 60;
        Self {
            name: format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60),
            rules: TimeZone::fixed(offset),
        }
    }
}

fn minutes(offset: &str) -> Option<f64> {
    let sign = if offset.starts_with('-') { -1.0 } else { 1.0 };
    let digits = offset.strip_prefix(['+', '-']).unwrap_or(offset);
    let compact = digits.len() == 4 && digits.bytes().all(|b| b.is_ascii_digit());
    match digits
        .split_once(':')
        .or(compact.then(|| digits.split_at(2)))
    {
        Some((hours, minutes)) => {
            let minutes = minutes.parse::<u8>().ok().filter(|&minutes| minutes < 60)?;
            Some(sign * (f64::from(hours.parse::<u8>().ok()?) * 60.0 + f64::from(minutes)))
        }
        None => Some(offset.parse::<f64>().ok()? * 60.0),
    }
}

/// An ISO time or date, which is in `zone` unless it has an offset.
pub fn parse_time(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    let text = text.trim();
    let local = || zone.to_timestamp(text.replace('/', "-").parse().ok()?).ok();
    text.parse().ok().or_else(local)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<String, String> {
        Zone::parse(text, |name| TimeZone::get(name).ok()).map(|zone| zone.name)
    }

    #[test]
    fn reads_zones_as_people_write_them() {
        for (text, name) in [
            ("8", "+08:00"),
            ("8.0", "+08:00"),
            ("5.75", "+05:45"),
            ("-3.5", "-03:30"),
            ("0", "+00:00"),
            ("+08:00", "+08:00"),
            ("-0330", "-03:30"),
            ("utc +8", "+08:00"),
            ("GMT−5", "-05:00"),
            ("UTC", "UTC"),
            (" asia/shanghai ", "Asia/Shanghai"),
            ("America/New York", "America/New_York"),
        ] {
            assert_eq!(parse(text).as_deref(), Ok(name), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_zone_or_could_be_misread() {
        for text in [
            "",
            "15",
            "-13",
            "5.30",
            "480",
            "nan",
            "+8:75",
            "CST",
            "Mars/Base",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}

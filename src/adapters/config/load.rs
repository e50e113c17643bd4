//! Reading the file into settings.

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{
    clocks::{self, Clock},
    profile::OwnProfile,
    values::{Fault, checked, optional, zone_of},
};
use crate::domain::{
    cards::Length,
    error::{Error, Result},
    settings::Settings,
    sources::{NamedSource, SourceSettings, WeatherServer},
    text,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    default: Option<Spanned<String>>,
    #[serde(alias = "tz")]
    zone: Option<Spanned<Value>>,
    lang: Option<Spanned<String>>,
    orientation: Option<Spanned<String>>,
    min_redraw: Option<Spanned<Value>>,
    background: Option<bool>,
    #[serde(default)]
    allow_hosts: Vec<String>,
    #[serde(default)]
    sources: BTreeMap<String, NamedSource>,
    #[serde(default)]
    weather: WeatherServer,
    #[serde(default)]
    clocks: BTreeMap<Spanned<String>, Clock>,
    #[serde(default)]
    profile: OwnProfile,
}

pub fn load(path: &Path) -> Result<Settings> {
    let text = read(path)?;
    let mut settings = parse(&text).map_err(|(span, problem)| {
        let before = text.get(..span.start).unwrap_or_default();
        let number = before.matches('\n').count() + 1;
        let line = text.lines().nth(number - 1).unwrap_or_default();
        // The key alone: a value may be long, or pasted from somewhere private.
        let key = line.split(['=', '\r']).next().unwrap_or_default().trim();
        Error::invalid(
            format!("{}, line {number}, `{key}`", path.display()),
            problem,
        )
    })?;
    // Runners start in other folders, so a file is found from the configuration's own.
    for file in settings
        .sources
        .sources
        .values_mut()
        .filter_map(|source| source.bearer_file.as_mut())
        .filter(|file| !file.starts_with("~"))
    {
        *file = path.with_file_name("").join(&file);
    }
    Ok(settings)
}

pub(super) fn read(path: &Path) -> Result<String> {
    let refuse = |problem: String| Error::invalid(path.display().to_string(), problem);
    let bytes = fs::read(path).map_err(|error| refuse(format!("cannot be read: {error}")))?;
    text::decode(&bytes)
        .map(Into::into)
        .map_err(|problem| refuse(problem.into()))
}

fn parse(text: &str) -> Result<Settings, Fault> {
    let fault =
        |error: toml::de::Error| (error.span().unwrap_or_default(), error.message().to_owned());
    // The parser takes a bare NRF-5DBF28 for a botched number, which helps nobody.
    let not_toml = |(span, problem)| {
        (
            span,
            format!(
                "is not TOML ({problem}); text goes in straight quotes, and a path with backslashes in single ones"
            ),
        )
    };
    let document = toml::Deserializer::parse(text)
        .map_err(fault)
        .map_err(not_toml)?;
    let config = Config::deserialize(document).map_err(fault)?;
    let usual = Settings::default();
    let sources = SourceSettings {
        allow_hosts: config.allow_hosts,
        sources: config.sources,
        weather: config.weather,
    };
    let mut settings = Settings {
        profile: config.profile.check()?,
        configured_zone: optional(config.zone, zone_of)?,
        lang: optional(config.lang, |text| text.parse())?,
        orientation: optional(config.orientation, |text| text.parse())?,
        min_redraw: optional(config.min_redraw, min_redraw)?.unwrap_or(usual.min_redraw),
        background: config.background.unwrap_or(usual.background),
        sources,
        ..usual
    };
    for (name, clock) in config.clocks {
        let clock = clocks::check(&name, clock, &settings)?;
        settings.clocks.push(clock);
    }
    let default = config
        .default
        .map(|name| checked(&name, |text| settings.identify(text)));
    settings.default_clock = default.transpose()?;
    Ok(settings)
}

fn min_redraw(value: &Value) -> Result<Duration, String> {
    match value
        .as_str()
        .map_or_else(|| value.to_string(), Into::into)
        .trim()
    {
        "0" | "0s" | "0m" | "none" => Ok(Duration::ZERO),
        text => text.parse::<Length>().map(Into::into),
    }
}

//! The TOML configuration, which `docs/configuration.md` describes.

use std::{
    collections::BTreeMap, fmt::Display, fs, io::Write, ops::Range, path::Path, time::Duration,
};

use jiff::{civil::Weekday, tz::TimeZone};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::domain::{
    cards::Length,
    drivers::pingping::{
        command::{Channel, check_write},
        target,
    },
    error::{Error, Result},
    gatt::parse_hex,
    panel::{Panel, Stated},
    profile::{ModeName, Profile, ScreenTest, Toggle},
    render::{frame::Size, palette::Palette},
    settings::{NamedClock, Settings},
    sources::{NamedSource, SourceSettings, WeatherServer},
    text,
    zone::Zone,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Clock {
    #[serde(alias = "mac")]
    address: Spanned<String>,
    panel: Option<Spanned<String>>,
    inks: Option<Spanned<Palette>>,
    model: Option<String>,
    lang: Option<Spanned<String>>,
    orientation: Option<Spanned<String>>,
    #[serde(alias = "tz")]
    zone: Option<Spanned<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OwnProfile {
    refresh_seconds: Option<Spanned<f64>>,
    hold_seconds: Option<Spanned<f64>>,
    week_start: Option<Spanned<String>>,
    gamma: Option<Spanned<f64>>,
    allow_dangerous: bool,
    modes: BTreeMap<ModeName, Spanned<Value>>,
    toggles: BTreeMap<Toggle, Spanned<Value>>,
    screen_test: BTreeMap<String, ScreenTest>,
}

/// What is wrong, and where in the text.
type Fault = (Range<usize>, String);

pub fn zone(text: &str) -> Result<Zone, String> {
    Zone::parse(text, |name| TimeZone::get(name).ok())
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

/// Adds a screen test's answers, and leaves the rest of the file as its owner wrote it.
pub fn save_screen_test(path: &Path, key: &str, answers: &ScreenTest) -> Result<()> {
    let refuse = |problem: &dyn Display| Error::invalid(path.display().to_string(), problem);
    let text = if path.exists() {
        load(path).and_then(|_| read(path))?
    } else {
        String::new()
    };
    let mut document: toml_edit::DocumentMut = text.parse().map_err(|error| refuse(&error))?;
    let answers = toml::to_string(answers).map_err(|error| refuse(&error))?;
    let answers: toml_edit::DocumentMut = answers.parse().map_err(|error| refuse(&error))?;
    let mut item = document.as_item_mut();
    for name in ["profile", "screen_test"] {
        let mut table = toml_edit::Table::new();
        table.set_implicit(true);
        item = item[name].or_insert(table.into());
    }
    let table =
        toml_edit::Table::from_iter(answers.iter().map(|(key, value)| (key, value.clone())));
    item[key] = if item.is_inline_table() {
        toml_edit::value(table.into_inline_table())
    } else {
        table.into()
    };
    replace(path, &document.to_string()).map_err(|error| refuse(&error))
}

fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    // Through a link, the file that it points to is the one to replace.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_data()?;
    let (_, draft) = draft.keep()?;
    crate::rename::patiently(&draft, &path).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn read(path: &Path) -> Result<String> {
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
    let (
        usual,
        Config {
            allow_hosts,
            sources,
            weather,
            ..
        },
    ) = (Settings::default(), &config);
    let sources = SourceSettings {
        allow_hosts: allow_hosts.clone(),
        sources: sources.clone(),
        weather: weather.clone(),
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
        let id = checked(&clock.address, |text| text.parse())?;
        if let Some(twin) = settings.clocks.iter().find(|other| other.id.is(&id)) {
            return Err((
                clock.address.span(),
                format!("is the same device as {}", twin.name),
            ));
        }
        if let Some(twin) = settings.named(name.get_ref()) {
            return Err((name.span(), format!("is the same name as {}", twin.name)));
        }
        if name.get_ref().contains(char::is_control) {
            return Err((name.span(), "has a control character in its name".into()));
        }
        let (panel, stated) = match (clock.panel, clock.inks) {
            (Some(size), Some(inks)) => {
                let (size, palette) = (checked(&size, |text| size_of(text))?, inks.into_inner());
                (
                    target::panel(&size.to_string()).ok(),
                    Some(Panel { size, palette }),
                )
            }
            (None, Some(inks)) => return Err((inks.span(), "needs a `panel` beside it".into())),
            (size, None) => {
                let clock_panel = |text: &String| {
                    target::panel(text).map_err(|problem| {
                        format!("{problem}; a device of another family needs `inks` too")
                    })
                };
                (optional(size, clock_panel)?, None)
            }
        };
        settings.clocks.push(NamedClock {
            name: name.get_ref().trim().to_owned(),
            id,
            panel,
            stated: Stated {
                model: clock.model,
                panel: stated,
            },
            orientation: optional(clock.orientation, |text| text.parse())?,
            lang: optional(clock.lang, |text| text.parse())?,
            zone: optional(clock.zone, zone_of)?,
        });
    }
    let default = config
        .default
        .map(|name| checked(&name, |text| settings.identify(text)));
    settings.default_clock = default.transpose()?;
    Ok(settings)
}

fn size_of(text: &str) -> Result<Size, String> {
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|side| (8..=2048).contains(side))
    };
    let sides = text.split_once(['x', 'X', '×', '*']);
    let size = sides.and_then(|(width, height)| Some(Size::new(side(width)?, side(height)?)));
    size.ok_or("takes a size such as 400x300, of 8 to 2048 pixels each way".into())
}

fn weekday(text: &str) -> Result<Weekday, String> {
    let mut days = Weekday::Monday.cycle_forward().take(7);
    let found = days.find(|day| format!("{day:?}").eq_ignore_ascii_case(text.trim()));
    found.ok_or("takes a day such as monday".into())
}

/// Hours need no quotes.
fn zone_of(value: &Value) -> Result<Zone, String> {
    value
        .as_str()
        .map_or_else(|| zone(&value.to_string()), zone)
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

impl OwnProfile {
    fn check(self) -> Result<Profile, Fault> {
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

fn optional<T, R>(
    value: Option<Spanned<T>>,
    check: impl FnOnce(&T) -> Result<R, String>,
) -> Result<Option<R>, Fault> {
    value.map(|value| checked(&value, check)).transpose()
}

fn checked<T, R>(
    value: &Spanned<T>,
    check: impl FnOnce(&T) -> Result<R, String>,
) -> Result<R, Fault> {
    check(value.get_ref()).map_err(|problem| (value.span(), problem))
}

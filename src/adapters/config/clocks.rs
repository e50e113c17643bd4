//! A `[clocks.NAME]` table.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::values::{Fault, checked, optional, zone_of};
use crate::domain::{
    drivers::pingping::target,
    panel::{Panel, Stated},
    render::{frame::Size, palette::Palette},
    settings::{NamedClock, Settings},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Clock {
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

/// `settings` has the tables before this one.
pub(super) fn check(
    name: &Spanned<String>,
    clock: Clock,
    settings: &Settings,
) -> Result<NamedClock, Fault> {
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
    Ok(NamedClock {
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
    })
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

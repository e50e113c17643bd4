//! A card, and its parts.

use std::fmt;

use jiff::{Timestamp, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    blob::{Blob, ProcessId},
    during::During,
    length::Length,
    live::Live,
    place::Place,
};
use crate::domain::{
    error::quote,
    face::{Face, FaceKind},
    render::frame::Size,
};

/// The card of the older tools for what is in no slot: a face, or a picture kept as the screen.
pub const SCREEN: &str = "screen";
/// Their card for a picture that may not reach the disk.
pub const UNSAVED: &str = "unsaved";
/// The card of a `show` that gives no name and no timing.
pub const UNNAMED: &str = "note";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SlotId(#[schemars(range(max = 3))] pub u8);

impl SlotId {
    pub const ALL: [SlotId; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub fn card(self) -> String {
        format!("slot{self}")
    }

    pub fn of(card: &str) -> Option<Self> {
        let number = card.strip_prefix("slot").filter(|digit| digit.len() == 1)?;
        Self::ALL.get(number.parse::<usize>().ok()?).copied()
    }
}

impl fmt::Display for SlotId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A card's name as messages give it.
pub fn label(card: &str) -> String {
    SlotId::of(card).map_or_else(
        || format!("card {}", quote(card)),
        |slot| format!("slot {slot}"),
    )
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Card {
    pub name: String,
    /// One without an area, or any number with. Later ones lie over earlier ones.
    pub parts: Vec<Part>,
    /// `None` for a slot that is only saved.
    pub started: Option<Timestamp>,
    pub ends: Option<End>,
    pub during: Option<During>,
    pub urgent: bool,
    /// `None` follows the device's setting.
    pub mono: Option<bool>,
    /// Whether whoever filled it chose it by name, which keeps others out of slot 0.
    pub chosen: bool,
    /// The slot whose earlier content this keeps on the screen.
    pub stands_for: Option<String>,
}

/// When a card or an area is removed, and the `for` that said so.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub at: Timestamp,
    pub after: Length,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub area: Option<Area>,
    pub body: Body,
    /// The change that put it there, which tells a caller whether its content was overtaken.
    #[serde(default)]
    pub change: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub name: String,
    pub place: Place,
    pub ends: Option<End>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    /// An `Artwork`, drawn for a screen of this size.
    Drawn {
        artwork: Blob,
        screen: Size,
    },
    Live(Box<Live>),
    /// `None` is the face of this kind that was up last.
    Face(FaceKind, Option<Face>),
    /// An `Artwork` inside the first calendar face.
    Inset(Blob),
}

impl Body {
    pub fn blobs_mut(&mut self) -> Vec<&mut Blob> {
        match self {
            Self::Drawn { artwork, .. } | Self::Inset(artwork) => vec![artwork],
            Self::Live(live) => vec![&mut live.content, &mut live.data],
            Self::Face(..) => Vec::new(),
        }
    }

    /// What it is made from, whatever its data.
    pub fn blob(&self) -> Option<&Blob> {
        match self {
            Self::Drawn { artwork, .. } | Self::Inset(artwork) => Some(artwork),
            Self::Live(live) => Some(&live.content),
            Self::Face(..) => None,
        }
    }
}

impl Part {
    pub fn whole(body: Body) -> Self {
        Self {
            area: None,
            body,
            change: String::new(),
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.area.as_ref().map(|area| area.name.as_str())
    }

    /// The process in whose memory it lives, if it is not saved.
    pub fn holder(&self) -> Option<&ProcessId> {
        self.body.blob()?.holder.as_ref()
    }

    pub fn live(&self) -> Option<&Live> {
        match &self.body {
            Body::Live(live) => Some(live),
            _ => None,
        }
    }
}

impl Card {
    pub fn has_areas(&self) -> bool {
        self.parts.iter().any(|part| part.area.is_some())
    }

    /// Its parts, but for saved areas that an unsaved one of the same name hides.
    pub fn visible_parts(&self) -> impl Iterator<Item = &Part> {
        let is_hidden = |part: &Part| {
            let hides = |other: &Part| other.holder().is_some() && other.name() == part.name();
            part.holder().is_none() && self.parts.iter().any(hides)
        };
        self.parts.iter().filter(move |part| !is_hidden(part))
    }

    pub fn area_names(&self) -> Vec<&str> {
        self.visible_parts().filter_map(Part::name).collect()
    }

    /// The slot that it is, or stands for; else its own name.
    pub fn origin(&self) -> &str {
        self.stands_for.as_ref().unwrap_or(&self.name)
    }

    /// When it last started, if it applies now.
    pub fn start(&self, now: Timestamp, zone: &TimeZone) -> Option<Timestamp> {
        let opened = match &self.during {
            Some(during) => during.opened(now, zone)?,
            None => Timestamp::MIN,
        };
        Some(self.started?.max(opened))
    }

    /// Whether it neither ends nor comes and goes.
    pub fn is_lasting(&self) -> bool {
        self.ends.is_none() && self.during.is_none() && !self.urgent
    }
}

//! What a card shows.
//!
//! A [`Content`] is what the caller asked for, and [`Data`] is what its sources last held.
//! [`draw`] makes a page of the two.

mod agenda;
mod data;
mod describe;
mod draw;
mod footer;
mod forecast;
mod jinja;
mod listing;
mod needs;
mod parse;
mod payload;
mod picture;

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::picture::{Image, PictureStyle};
pub use self::{
    data::{Data, Held, Need, SourceData},
    draw::{Moment, Page, draw},
    parse::{Parser, Query},
    picture::compact,
};
pub use super::render::layout::json::shorthand::unquoted;
use super::sources::{
    Source,
    weather::{Location, Units},
};

/// One form, or several that take turns. The store holds this, so a change to any type in it
/// must still read the old JSON.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Content(Vec<Form>);

/// JSON sources, by the names that templates know them by.
type Bindings = BTreeMap<String, Source>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "form", rename_all = "snake_case")]
enum Form {
    Markdown {
        text: String,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        data: Bindings,
    },
    /// A layout is the template `custom`.
    Template {
        name: String,
        payload: Value,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        data: Bindings,
        /// A layout's pictures, in its order. Their `source` in the payload is empty.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pictures: Vec<Image>,
    },
    Picture {
        image: Image,
        look: PictureStyle,
    },
    Slideshow {
        folder: String,
        look: PictureStyle,
    },
    Face {
        name: String,
    },
    Calendar {
        sources: Vec<Source>,
        days: Option<u16>,
    },
    Weather {
        location: Location,
        units: Units,
    },
    Feed {
        source: Source,
        count: Option<u16>,
    },
}

const LAYOUT: &str = "custom";
/// The argument that errors after parsing name.
const ARGUMENT: &str = "content";

impl Content {
    /// The clock's own face that this asks for, as the caller spelt it.
    pub fn face(&self) -> Option<&str> {
        match &self.0[..] {
            [Form::Face { name }] => Some(name),
            _ => None,
        }
    }

    /// Whether it is read again at `every`. A picture from a file is kept as it was read.
    pub fn has_sources(&self) -> bool {
        let is_live = |need: &Need| !matches!(need, Need::Picture(Source::File(_)));
        self.needs().iter().any(|(_, need)| is_live(need))
    }

    pub fn default_every(&self) -> Duration {
        match &self.0[..] {
            [Form::Weather { .. } | Form::Slideshow { .. }] => Duration::from_hours(1),
            [_] if self.has_sources() => Duration::from_mins(15),
            _ => Duration::from_hours(1),
        }
    }

    /// Each form, with its path in the arguments.
    fn forms(&self) -> impl Iterator<Item = (String, &Form)> {
        let path = |index| match self.0.len() {
            1 => ARGUMENT.to_owned(),
            _ => format!("{ARGUMENT}[{index}]"),
        };
        (0..).map(path).zip(&self.0)
    }
}

/// The field that holds a template's payload.
fn payload_field(template: &str) -> &'static str {
    if template == LAYOUT {
        "layout"
    } else {
        "payload"
    }
}

//! The report that comes with every drawing.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Text ends in an ellipsis.
    Cut,
    /// Text is smaller than was asked.
    Shrunk,
    /// An element, or part of one, had no room.
    Hidden,
    MissingGlyph,
    SmallQr,
    /// A password is shown in its clean form, which is not the password.
    Cleaned,
    /// There was nothing to draw.
    Empty,
    /// An element had the colour of its background.
    Recoloured,
    /// A number is drawn as given, but was probably meant otherwise.
    Ambiguous,
    Picture,
    Overlap,
}

/// Something that did not come out as asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The path of the element or field, such as `payload.items[3].title`.
    pub element: String,
    pub kind: Kind,
    pub message: String,
}

impl Finding {
    pub fn new(element: impl Into<String>, kind: Kind, message: impl Into<String>) -> Self {
        Self {
            element: element.into(),
            kind,
            message: message.into(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.element, self.message)
    }
}

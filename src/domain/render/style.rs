//! Alignments and list marks, which layouts and Markdown share.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Valign {
    Top,
    Middle,
    Bottom,
}

impl Align {
    /// Where a line starts.
    pub fn start(rtl: bool) -> Self {
        if rtl { Self::Right } else { Self::Left }
    }
}

/// What stands before an item of a list.
#[derive(Clone, Copy)]
pub enum Mark {
    Bullet,
    Unchecked,
    Checked,
}

impl Mark {
    /// Beside text of this size.
    pub fn width(self, size: u32) -> u32 {
        match self {
            Self::Bullet => size / 2,
            _ => size * 7 / 8,
        }
    }
}

//! A picture as drawn, so that showing it again needs neither its files nor its fonts.

use serde::{Deserialize, Serialize};

use crate::domain::render::{
    frame::{Frame, Picture, Rect, Size},
    layout::Drawing,
    palette::Palette,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Artwork {
    pub colour: Frame,
    /// Only if it is more than `colour` in black, as that of a photo is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mono: Option<Frame>,
    /// The words in it, for a caller who cannot see.
    pub text: Vec<String>,
    /// Only in the copy of a screen that was made of areas.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub areas: Vec<AreaText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AreaText {
    pub name: String,
    pub rect: Rect,
    pub text: Vec<String>,
}

impl Artwork {
    pub fn new(Picture { colour, mono }: Picture, text: Vec<String>) -> Self {
        let palette = if colour.palette().has_colour() {
            Palette::Mono
        } else {
            colour.palette()
        };
        Self {
            mono: (mono != colour.without_colour()).then(|| mono.in_palette(palette)),
            colour,
            text,
            areas: Vec::new(),
        }
    }

    pub fn white(size: Size, palette: Palette) -> Self {
        Self {
            colour: Frame::white(size, palette),
            mono: None,
            text: Vec::new(),
            areas: Vec::new(),
        }
    }

    /// Lays `other` on it, as an area if that has a name.
    pub fn add(&mut self, name: Option<&str>, rect: Rect, other: Artwork, mono: bool) {
        self.colour.paste(&other.frame(mono), rect.x, rect.y);
        match name {
            // A deleted area keeps its pixels for a while, but not its name.
            Some("") => {}
            Some(name) => self.areas.push(AreaText {
                name: name.into(),
                rect,
                text: other.text,
            }),
            None => {
                self.text.extend(other.text);
                self.areas.extend(other.areas);
            }
        }
    }

    pub fn frame(&self, mono: bool) -> Frame {
        match &self.mono {
            _ if !mono => self.colour.clone(),
            Some(frame) => frame.in_palette(self.colour.palette()),
            None => self.colour.without_colour(),
        }
    }
}

impl From<Drawing> for Artwork {
    fn from(drawing: Drawing) -> Self {
        Self::new(drawing.picture, drawing.text)
    }
}

//! What the files of format 1 hold.

use base64::{Engine, engine::general_purpose::STANDARD};
use jiff::Timestamp;
use serde::Deserialize;

use crate::domain::{
    cards::{self, Artwork, Blob, Body, Part, Place, SlotId},
    drivers::pingping::{planes::Planes, target::PANELS},
    face::Face,
    record::Mode,
    render::frame::{Frame, Picture, Rect, Size},
};

#[derive(Default, Deserialize)]
pub struct Record {
    pub mode: Option<Mode>,
    pub clock_face: Option<Face>,
    pub calendar_face: Option<Face>,
    pub picture: Option<Shown>,
    /// A slot whose changes belong on the screen, though it did not get there.
    pub due: Option<SlotId>,
    pub mono: bool,
    pub redrawn_at: Option<Timestamp>,
    pub torn: bool,
    pub mode_at: Option<Timestamp>,
    pub picture_at: Option<Timestamp>,
    pub unsettled: bool,
}

#[derive(Deserialize)]
pub struct Shown {
    pub hash: String,
    pub slot: Option<SlotId>,
}

#[derive(Deserialize)]
pub struct Screen {
    pub content: Slot,
    pub mono: bool,
    pub hash: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    Whole(Drawn),
    Areas { size: Size, areas: Vec<Area> },
}

#[derive(Deserialize)]
pub struct Area {
    name: String,
    rect: Rect,
    artwork: Drawn,
}

#[derive(Deserialize)]
pub struct Drawn {
    picture: Frames,
    text: Vec<String>,
}

#[derive(Deserialize)]
struct Frames {
    colour: PlaneFrame,
    mono: PlaneFrame,
}

#[derive(Deserialize)]
#[serde(try_from = "StoredPlanes")]
struct PlaneFrame(Frame);

/// Rows packed as for the clock, in base64. A frame without red has no red plane.
#[derive(Deserialize)]
struct StoredPlanes {
    size: Size,
    white: String,
    red: String,
}

impl TryFrom<StoredPlanes> for PlaneFrame {
    type Error = String;

    fn try_from(StoredPlanes { size, white, red }: StoredPlanes) -> Result<Self, String> {
        let decode = |plane| STANDARD.decode(plane).map_err(|error| error.to_string());
        let planes = Planes {
            white: decode(white)?,
            red: decode(red)?,
        };
        let bytes = size.pixels().div_ceil(8);
        if bytes == 0 || planes.white.len() != bytes || ![0, bytes].contains(&planes.red.len()) {
            return Err(format!("the planes do not fit a {size} picture"));
        }
        Ok(Self(planes.frame(size)))
    }
}

impl Drawn {
    fn artwork(&self) -> Artwork {
        let (colour, mono) = (self.picture.colour.0.clone(), self.picture.mono.0.clone());
        Artwork::new(Picture { colour, mono }, self.text.clone())
    }
}

impl Slot {
    pub fn size(&self) -> Size {
        match self {
            Self::Whole(drawn) => drawn.picture.colour.0.size(),
            Self::Areas { size, .. } => *size,
        }
    }

    pub fn parts(&self) -> Vec<Part> {
        let screen = self.size();
        let part = |drawn: &Drawn| {
            Part::whole(Body::Drawn {
                artwork: Blob::new(&drawn.artwork(), None),
                screen,
            })
        };
        let area = |Area {
                        name,
                        rect,
                        artwork,
                    }: &Area| Part {
            area: Some(cards::Area {
                name: name.clone(),
                place: Place::Fixed {
                    rect: *rect,
                    of: screen,
                },
                ends: None,
            }),
            ..part(artwork)
        };
        match self {
            Self::Whole(drawn) => vec![part(drawn)],
            Self::Areas { areas, .. } => areas.iter().map(area).collect(),
        }
    }

    /// As one picture.
    pub fn copy(&self, mono: bool) -> Artwork {
        match self {
            Self::Whole(drawn) => drawn.artwork(),
            Self::Areas { size, areas } => {
                let mut copy = Artwork::white(*size, PANELS[0].palette);
                for area in areas {
                    copy.add(Some(&area.name), area.rect, area.artwork.artwork(), mono);
                }
                copy
            }
        }
    }
}

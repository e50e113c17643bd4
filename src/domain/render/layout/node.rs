//! The tree of typed elements that is laid out and painted. `build` makes one.

use qrcodegen::QrCode;

use super::elements::{Chart, Picture};
use crate::domain::render::{
    finding::Kind,
    frame::Size,
    markdown::{Document, PageSetup, Typeset},
    palette::Ink,
    style::{Align, Mark, Valign},
    text::{Prose, SMALLEST},
    typesetter::Typesetter,
};

/// An element. The default one is absent: rows and columns leave it out.
#[derive(Default)]
pub struct Node {
    /// What the report calls it. If empty, its parent's name.
    pub name: String,
    pub block: Block,
    pub shape: Shape,
    pub remarks: Vec<Remark>,
}

/// A finding that is known before the element is placed.
pub struct Remark {
    pub kind: Kind,
    pub loss: u32,
    pub message: String,
}

/// The box around any element, and where its content sits in it.
#[derive(Clone, Default)]
pub struct Block {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub weight: Option<f32>,
    pub grow: bool,
    /// Whether it is the first to be squeezed.
    pub shrinks_first: bool,
    /// Across and down.
    pub padding: (u32, u32),
    pub border: u32,
    pub radius: u32,
    pub background: Option<Ink>,
    /// Without one, the parent's.
    pub color: Option<Ink>,
    pub align: Option<Align>,
    pub valign: Option<Valign>,
    /// A table cell's natural and least widths, the same all down its column.
    pub basis: Option<(u32, u32)>,
}

#[derive(Default)]
pub enum Shape {
    #[default]
    Absent,
    Group(Group),
    Text(Text),
    Markdown(Markdown),
    /// Markdown whose size and page are chosen already.
    Typeset(Typeset),
    /// A character, and its size.
    Icon(String, u32),
    /// A list's marker, and the size of the text beside it.
    Mark(Mark, u32),
    /// With the path of its element.
    Picture(Picture, String),
    Rule {
        thickness: u32,
        dotted: bool,
    },
    Space,
    Bar {
        /// How much of it is filled.
        share: f64,
        thickness: u32,
        from_right: bool,
    },
    /// The share that is filled, and the reading to write.
    Gauge(f64, String),
    /// One row of a grid of marks.
    Marks(Vec<Option<f64>>),
    Chart {
        chart: Chart,
        bars: bool,
        size: u32,
    },
    Qr {
        code: QrCode,
        /// Whether it holds a Wi-Fi login.
        secret: bool,
    },
}

#[derive(Default)]
pub struct Group {
    pub across: bool,
    pub gap: u32,
    pub divider: bool,
    /// Children keep their height, and those that do not fit are left out and counted.
    pub whole: bool,
    /// The most columns that whole children may flow into; 0 if they do not flow.
    pub columns: u32,
    pub spread: bool,
    /// Children, or the columns that they flow into, start at the right.
    pub from_right: bool,
    /// Whether mirroring its parent leaves it as it is.
    pub keeps_order: bool,
    pub children: Vec<Node>,
}

pub struct Text {
    pub prose: Prose,
    pub size: u32,
    pub min_size: u32,
    pub max_size: u32,
    pub bold: bool,
    pub lines: u32,
    /// Whether a word that is wider than a line may go on in the next.
    pub split: bool,
    pub strike: bool,
}

impl Text {
    /// At one size, on as many lines as it needs.
    pub fn plain(text: &str, size: u32, bold: bool) -> Self {
        Self {
            prose: Prose::new(text),
            size,
            min_size: size,
            max_size: size,
            bold,
            lines: u32::MAX,
            split: true,
            strike: false,
        }
    }
}

/// To be set in whatever room it gets: at `size`, or as large as `max_size`.
pub struct Markdown {
    pub document: Document,
    pub size: u32,
    pub max_size: u32,
    pub bold: bool,
}

impl Markdown {
    pub fn fit(
        &self,
        largest: u32,
        room: Size,
        align: Option<Align>,
        typesetter: &dyn Typesetter,
    ) -> Typeset {
        let setup = PageSetup {
            typesetter,
            room,
            usual: self.size,
            bold: self.bold,
            align,
        };
        self.document.fit(setup, largest, SMALLEST)
    }
}

impl From<Shape> for Node {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            ..Self::default()
        }
    }
}

impl Node {
    pub fn is_absent(&self) -> bool {
        matches!(self.shape, Shape::Absent)
    }

    /// Whether any text in it runs from right to left.
    pub fn has_rtl(&self) -> bool {
        match &self.shape {
            Shape::Text(text) => text.prose.is_rtl(),
            Shape::Group(group) => group.children.iter().any(Self::has_rtl),
            _ => false,
        }
    }

    /// Whether a QR code in it holds a Wi-Fi login, be there room for that code or not.
    pub(super) fn is_secret(&self) -> bool {
        match &self.shape {
            Shape::Qr { secret, .. } => *secret,
            Shape::Group(group) => group.children.iter().any(Self::is_secret),
            _ => false,
        }
    }
}

impl Block {
    /// The padding and border together, across and down.
    pub(super) fn edges(&self) -> (u32, u32) {
        (self.padding.0 + self.border, self.padding.1 + self.border)
    }
}

impl Group {
    /// The pixels between all of its children.
    pub(super) fn gaps(&self) -> u32 {
        self.gap * (self.children.len() as u32).saturating_sub(1)
    }
}

/// A code's side, with two modules of white all round. The page's margins usually add the rest.
pub fn qr_modules(code: &QrCode) -> u32 {
    code.size() as u32 + 4
}

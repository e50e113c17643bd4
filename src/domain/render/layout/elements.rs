//! The elements of the language: the fields that each takes.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::domain::{
    limits::LAYOUT_ELEMENTS,
    render::{
        palette::Ink,
        picture::{Algo, Fit},
        style::{Align, Valign},
    },
};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    Black,
    White,
    Red,
    Yellow,
    Blue,
    Green,
}

impl From<Color> for Ink {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Ink::Black,
            Color::White => Ink::White,
            Color::Red => Ink::Red,
            Color::Yellow => Ink::Yellow,
            Color::Blue => Ink::Blue,
            Color::Green => Ink::Green,
        }
    }
}

/// The fields that every element takes.
#[derive(Deserialize, JsonSchema)]
pub struct Common {
    /// What the report calls this element, in place of its path.
    pub id: Option<String>,
    /// Pixels. Default: what the content needs, or the room that is left.
    #[schemars(range(max = 2000))]
    pub width: Option<u32>,
    /// Pixels.
    #[schemars(range(max = 2000))]
    pub height: Option<u32>,
    /// Its share of the parent's spare room. 0 keeps it as small as its content.
    #[schemars(range(min = 0, max = 1000))]
    pub weight: Option<f32>,
    /// Pixels on every side.
    #[schemars(range(max = 400))]
    pub padding: Option<u32>,
    /// Pixels left and right.
    #[schemars(range(max = 400))]
    pub padding_x: Option<u32>,
    /// Pixels above and below.
    #[schemars(range(max = 400))]
    pub padding_y: Option<u32>,
    /// Thickness in pixels.
    #[schemars(range(max = 40))]
    pub border: Option<u32>,
    /// Of the corners, in pixels.
    #[schemars(range(max = 1000))]
    pub radius: Option<u32>,
    pub background: Option<Color>,
    /// Inherited. Default: whichever of black and white shows on the background.
    pub color: Option<Color>,
    /// Inherited.
    pub align: Option<Align>,
    pub valign: Option<Valign>,
    /// Of text and icons, in pixels; inherited. Default 16, or 24 on the largest panel; at least 12.
    #[schemars(range(min = 1, max = 300))]
    pub size: Option<u32>,
    /// Inherited.
    pub bold: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Stack {
    /// Elements, or strings.
    #[serde(default)]
    pub children: Vec<Value>,
    /// A bold heading.
    pub title: Option<String>,
    /// Pixels between children.
    #[schemars(range(max = 400))]
    pub gap: Option<u32>,
    /// Dotted lines between children.
    #[serde(default)]
    pub divider: bool,
    /// In a column: leaves out children that do not fit.
    #[serde(default)]
    pub whole: bool,
    /// In a column: shares out the spare height.
    #[serde(default)]
    pub spread: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Text {
    pub text: String,
    /// The most lines that it may take.
    #[schemars(range(min = 1, max = 1000))]
    pub lines: Option<u32>,
    /// It shrinks down to this size before it is cut. Default 12.
    #[schemars(range(min = 1, max = 300))]
    pub min_size: Option<u32>,
    /// It grows up to this size where there is room.
    #[schemars(range(min = 1, max = 300))]
    pub max_size: Option<u32>,
    /// False ends a word that is too long in an ellipsis, in place of splitting it.
    pub split: Option<bool>,
    #[serde(default)]
    pub strike: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Markdown {
    pub text: String,
    #[schemars(range(min = 1, max = 300))]
    pub max_size: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Icon {
    #[schemars(description = format!("One emoji, or one of {}.", super::icons::names()))]
    pub name: String,
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct Picture {
    /// As for upload_image: a server path, base64, a data: URI or SVG text.
    pub source: Rc<str>,
    pub fit: Option<Fit>,
    pub algo: Option<Algo>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Rule {
    /// Pixels. Default 1.
    #[schemars(range(min = 1, max = 100))]
    pub thickness: Option<u32>,
    #[serde(default)]
    pub dotted: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Spacer {}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Marker {
    Bullet,
    Number,
    Check,
    None,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct List {
    /// Each may be a plain string.
    pub items: Vec<Item>,
    /// Default: check if any item has `done`, else bullet.
    pub marker: Option<Marker>,
    /// Pixels between items.
    #[schemars(range(max = 400))]
    pub gap: Option<u32>,
    /// Dotted lines between items.
    #[serde(default)]
    pub divider: bool,
    /// The most lines that an item may take.
    #[schemars(range(min = 1, max = 1000))]
    pub lines: Option<u32>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub text: String,
    /// Smaller text at the right.
    pub note: Option<String>,
    pub done: Option<bool>,
    pub color: Option<Color>,
    pub bold: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Table {
    /// Each row is a list of cells, or an object whose keys are the header's. A cell may be a plain string.
    pub rows: Vec<Vec<Cell>>,
    #[serde(default)]
    pub header: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    #[serde(default)]
    pub text: String,
    pub color: Option<Color>,
    pub bold: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Gauge {
    #[schemars(required)]
    pub value: Option<f64>,
    /// Default 0.
    pub min: Option<f64>,
    /// Default 100.
    pub max: Option<f64>,
    pub unit: Option<String>,
    pub label: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Marks {
    /// Each may be just its values.
    pub rows: Vec<MarkRow>,
    #[serde(default)]
    #[schemars(length(max = LAYOUT_ELEMENTS))]
    pub header: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkRow {
    pub label: Option<String>,
    /// 1 or true is filled, 0 or false empty, -1 a red cross, null blank.
    #[schemars(length(max = LAYOUT_ELEMENTS))]
    pub values: Vec<Option<f64>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Progress {
    #[schemars(required, range(min = 0))]
    pub value: Option<f64>,
    /// The value of a full bar. Default 100.
    #[schemars(range(min = 0))]
    pub max: Option<f64>,
    /// Shown above the bar, with the percentage.
    pub label: Option<String>,
    /// Of the bar, in pixels.
    #[schemars(range(min = 3, max = 100))]
    pub thickness: Option<u32>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Chart {
    /// null is a gap.
    #[schemars(length(max = LAYOUT_ELEMENTS))]
    pub values: Vec<Option<f64>>,
    /// One for each value.
    #[serde(default)]
    #[schemars(length(max = LAYOUT_ELEMENTS))]
    pub labels: Vec<String>,
    /// The bottom of the scale.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The index of the value to draw in red, from 0.
    pub highlight: Option<usize>,
    /// No numbers or axis.
    #[serde(default)]
    pub bare: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Qr {
    /// Encoded byte for byte.
    #[schemars(extend("exact" = true))]
    pub text: String,
}

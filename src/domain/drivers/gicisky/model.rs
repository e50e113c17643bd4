//! The models whose order of pixels is known.

use crate::domain::{
    panel::Panel,
    render::{frame::Size, palette::Palette},
    schema::name_of,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    pub id: u16,
    /// The only firmware that this row is for. Such a row comes before the model's usual one.
    pub firmware: Option<u16>,
    pub panel: Panel,
    pub order: Order,
    pub wrapping: Wrapping,
    /// Whether the first plane has 1 for black, and not for white.
    pub inverted: bool,
}

/// Rows run left to right, and columns top down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    RowsFromTop,
    RowsFromBottom,
    ColumnsFromLeft,
    ColumnsFromRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    None,
    /// Of this many bytes each.
    Records(u8),
    Blocks,
}

pub const MODELS: [Model; 11] = {
    use {Order::*, Palette::*, Wrapping::*};
    [
        Model::new(0x0028, 296, 128, Mono, ColumnsFromRight, None),
        Model::new(0x0033, 296, 128, Red, ColumnsFromRight, None),
        Model::new(0x002e, 296, 128, RedYellow, ColumnsFromRight, None),
        Model::new(0x004b, 400, 300, Red, RowsFromTop, None),
        Model::new(0x004e, 400, 300, RedYellow, RowsFromTop, None),
        Model::new(0x000b, 212, 104, Red, ColumnsFromLeft, None),
        Model::new(0x010b, 250, 128, Red, ColumnsFromLeft, None),
        Model::new(0x022b, 240, 416, Red, RowsFromBottom, Records(52)),
        Model {
            firmware: Some(0x8101),
            inverted: true,
            ..Model::new(0x012b, 800, 480, Red, RowsFromBottom, Records(60))
        },
        Model {
            inverted: true,
            ..Model::new(0x012b, 800, 480, Red, RowsFromBottom, Blocks)
        },
        Model::new(0x008b, 960, 640, Red, RowsFromTop, Blocks),
    ]
};

impl Model {
    const fn new(
        id: u16,
        width: u32,
        height: u32,
        palette: Palette,
        order: Order,
        wrapping: Wrapping,
    ) -> Self {
        let size = Size::new(width, height);
        Self {
            id,
            firmware: None,
            panel: Panel { size, palette },
            order,
            wrapping,
            inverted: false,
        }
    }

    pub fn find(id: u16, firmware: u16) -> Option<Self> {
        let fits =
            |model: &Self| model.id == id && model.firmware.is_none_or(|own| own == firmware);
        MODELS.into_iter().find(fits)
    }

    /// By its number in hex, such as `0033` or `0x33`.
    pub fn named(name: &str, firmware: u16) -> Option<Self> {
        let name = name.trim().to_lowercase();
        Self::find(
            u16::from_str_radix(name.trim_start_matches("0x"), 16).ok()?,
            firmware,
        )
    }

    pub fn list() -> String {
        let usual = MODELS.iter().filter(|model| model.firmware.is_none());
        let names = usual.map(|Model { id, panel, .. }| {
            format!("{id:04x} ({} {})", panel.size, name_of(panel.palette))
        });
        names.collect::<Vec<_>>().join(", ")
    }
}

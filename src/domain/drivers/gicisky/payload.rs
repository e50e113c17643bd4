//! A frame as the bytes that a model takes.

use super::model::{Model, Order, Wrapping};
use crate::domain::render::{
    frame::Frame,
    packing::pack,
    palette::{Ink, Palette},
};

const BLOCK: usize = 64;

pub fn payload(frame: &Frame, model: &Model) -> Vec<u8> {
    let planes = planes(frame, model);
    let (length, pieces): (usize, Vec<u8>) = match model.wrapping {
        Wrapping::None => return planes,
        Wrapping::Records(size) => {
            let pieces = wrap(&planes, size.into(), &[0x75, size + 7, size, 0, 0, 0, 0]);
            (pieces.len() + 4, pieces)
        }
        // Stored blocks only: the compressed kind is a private variant of QuickLZ.
        Wrapping::Blocks => (planes.len() / 2, wrap(&planes, BLOCK, &[0x74, 0x43, 0x40])),
    };
    [&(length as u32).to_le_bytes(), &pieces[..]].concat()
}

fn wrap(planes: &[u8], size: usize, header: &[u8]) -> Vec<u8> {
    let pieces = planes.chunks(size).flat_map(|piece| [header, piece]);
    pieces.flatten().copied().collect()
}

/// Every model's lines fill whole bytes, so none is padded.
pub fn planes(frame: &Frame, model: &Model) -> Vec<u8> {
    let pixels = in_order(frame, model.order);
    let inks = frame.palette().inks();
    let plane = |set: Ink| pack(&pixels, 1, |index| (inks[usize::from(index)] == set).into());
    let first = if model.inverted {
        Ink::Black
    } else {
        Ink::White
    };
    match model.panel.palette {
        Palette::Mono => plane(first),
        Palette::Red => [plane(first), plane(Ink::Red)].concat(),
        _ => pack(&pixels, 2, |index| match inks[usize::from(index)] {
            Ink::White => 1,
            Ink::Yellow => 2,
            Ink::Red => 3,
            _ => 0,
        }),
    }
}

fn in_order(frame: &Frame, order: Order) -> Vec<u8> {
    let upside_down = |frame: &Frame| {
        let rows = frame.indexes().rchunks(frame.size().width as usize);
        rows.flatten().copied().collect()
    };
    match order {
        Order::RowsFromTop => frame.indexes().to_vec(),
        Order::RowsFromBottom => upside_down(frame),
        Order::ColumnsFromRight => frame.turned(3).indexes().to_vec(),
        Order::ColumnsFromLeft => upside_down(&frame.turned(3)),
    }
}

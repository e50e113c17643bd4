//! A countdown's label.

use super::command::{CALENDAR_SLICE, Command};
use crate::domain::face::FaceKind;

/// The size of a countdown label's square cells in pixels, and how many it may have.
pub fn label_cells(kind: FaceKind) -> (u32, u32) {
    match kind {
        FaceKind::Clock => (16, 8),
        FaceKind::Calendar => (24, 4),
    }
}

pub fn label_commands(kind: FaceKind, bits: &[u8]) -> Vec<Command> {
    match kind {
        // Each write names the cells so far, and has no room for its last byte.
        FaceKind::Clock => (0..)
            .zip(bits.chunks(128))
            .map(|(index, part)| Command::ClockLabel {
                cells: index * 4 + (part.len() / 32) as u8,
                bits: part[..part.len() - 1].to_vec(),
            })
            .collect(),
        FaceKind::Calendar => (0..)
            .zip(bits.chunks(CALENDAR_SLICE))
            .map(|(slice, part)| Command::CalendarLabel {
                slice,
                bits: part.to_vec(),
            })
            .collect(),
    }
}

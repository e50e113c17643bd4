//! Each call has a picture and a tile of its own, so that pixels tell whose they are.

use std::sync::LazyLock;

use ppclock::domain::render::{
    frame::{Frame, Size},
    palette::Palette,
};

use super::wish::{CALLS, CLIENTS};
use crate::rig::{source, speckled};

/// The clock's smallest panel with red, for speed.
pub const PANEL: Size = Size::new(296, 128);
pub const AREA: Size = Size::new(64, 24);

/// They differ in a band each, and the rest can be compressed, so that changed ranges, zlib and
/// partial refreshes are all worth using.
pub static PICTURES: LazyLock<Vec<Picture>> = LazyLock::new(|| {
    let stripe = speckled(Size::new(PANEL.width, 7), 0);
    let picture = |n: u32| {
        let mut frame = Frame::white(PANEL, Palette::Red);
        (0..PANEL.height)
            .step_by(7)
            .for_each(|y| frame.paste(&stripe, 0, y));
        frame.paste(&speckled(Size::new(16, 128), (n + 1).into()), n * 18, 0);
        Picture::new(frame, 0)
    };
    (0..(CLIENTS * CALLS) as u32).map(picture).collect()
});

pub static TILES: LazyLock<Vec<Picture>> = LazyLock::new(|| {
    let tile = |n: usize| Picture::new(speckled(AREA, 100 + n as u64), tile_x(n));
    (0..CLIENTS * CALLS).map(tile).collect()
});

/// Each client has a place of its own for its tiles.
pub fn tile_x(call: usize) -> u32 {
    (call / CALLS) as u32 * AREA.width
}

pub struct Picture {
    pub source: String,
    /// With red, and without.
    frames: [Frame; 2],
    x: u32,
}

impl Picture {
    fn new(frame: Frame, x: u32) -> Self {
        Self {
            source: source(&frame),
            frames: [frame.clone(), frame.without_colour()],
            x,
        }
    }

    pub fn is_on(&self, screen: &Frame) -> bool {
        self.frames.iter().any(|own| {
            let rows = own.indexes().chunks(own.size().width as usize);
            let mut rows = rows.zip(screen.indexes().chunks(PANEL.width as usize));
            rows.all(|(own, row)| row[self.x as usize..].starts_with(own))
        })
    }
}

/// Whether it is one whole picture, or whole tiles on white.
pub fn is_whole(screen: &Frame) -> bool {
    let white = Frame::white(PANEL, screen.palette());
    let (mut rest, blank) = (screen.clone(), Frame::white(AREA, screen.palette()));
    for tile in TILES.iter().filter(|tile| tile.is_on(screen)) {
        rest.paste(&blank, tile.x, 0);
    }
    rest == white || PICTURES.iter().any(|picture| picture.is_on(screen))
}

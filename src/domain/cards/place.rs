//! Where an area lies, and how areas without a place share what is left.

use serde::{Deserialize, Serialize};

use crate::domain::{
    error::quote,
    render::frame::{Rect, Size},
};

/// Less than this, either way, is no room to share.
const SMALLEST: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// A share of the free room.
    Shared,
    /// This part of a screen of that size, and so the same part of any other.
    Fixed { rect: Rect, of: Size },
}

impl Place {
    /// A caller's rectangle, which has to lie on the screen.
    pub fn check([x, y, width, height]: [u32; 4], screen: Size) -> Result<Rect, String> {
        let fits =
            |start: u32, length: u32, room| length > 0 && start.saturating_add(length) <= room;
        if !fits(x, width, screen.width) || !fits(y, height, screen.height) {
            return Err(format!(
                "takes [x, y, width, height], not empty and inside the {screen} screen; not [{x}, {y}, {width}, {height}]"
            ));
        }
        Ok(Rect {
            x,
            y,
            width,
            height,
        })
    }

    /// A half, a quarter or all of the screen.
    pub fn named(text: &str) -> Result<Self, String> {
        let unknown = || {
            format!(
                "takes [x, y, width, height] or one of top, bottom, left, right, top-left, top-right, \
                 bottom-left, bottom-right and full, not {}",
                quote(text)
            )
        };
        let (mut across, mut down) = (None, None);
        for word in text.trim().to_lowercase().split(['-', '_', ' ']) {
            let earlier = match word {
                "left" => across.replace(0),
                "right" => across.replace(1),
                "top" | "upper" => down.replace(0),
                "bottom" | "lower" => down.replace(1),
                "full" | "half" => None,
                _ => return Err(unknown()),
            };
            if earlier.is_some() {
                return Err(unknown());
            }
        }
        let span = |half: Option<u32>| half.map_or((0, 2), |half| (half, 1));
        let ((x, width), (y, height)) = (span(across), span(down));
        Ok(Self::Fixed {
            rect: Rect {
                x,
                y,
                width,
                height,
            },
            of: Size::new(2, 2),
        })
    }

    fn within(self, screen: Rect) -> Option<Rect> {
        let Self::Fixed { rect, of } = self else {
            return None;
        };
        let scale = |start: u32, length: u32, from: u32, to: u32| {
            let edge =
                |at: u32| (u64::from(at.min(from)) * u64::from(to) / u64::from(from.max(1))) as u32;
            (
                edge(start),
                (edge(start.saturating_add(length)) - edge(start)).max(1),
            )
        };
        let (x, width) = scale(rect.x, rect.width, of.width, screen.width);
        let (y, height) = scale(rect.y, rect.height, of.height, screen.height);
        Some(Rect {
            x: screen.x + x,
            y: screen.y + y,
            width,
            height,
        })
    }
}

pub fn whole(Size { width, height }: Size) -> Rect {
    Rect {
        x: 0,
        y: 0,
        width,
        height,
    }
}

/// A rectangle for each place; `None` for those that share if too little is free.
pub fn arrange(places: &[Place], screen: Rect) -> Vec<Option<Rect>> {
    let fixed: Vec<_> = places.iter().map(|place| place.within(screen)).collect();
    let taken: Vec<_> = fixed.iter().flatten().copied().collect();
    if taken.len() == places.len() {
        return fixed;
    }
    let free = largest_free(&taken, screen);
    let shares = free.map_or_else(Vec::new, |free| share(free, places.len() - taken.len()));
    let mut shares = shares
        .into_iter()
        .filter(|rect| rect.width.min(rect.height) >= SMALLEST);
    fixed
        .into_iter()
        .map(|rect| rect.or_else(|| shares.next()))
        .collect()
}

/// `count` cells in reading order. They are wide rather than tall, as suits text.
pub fn share(room: Rect, count: usize) -> Vec<Rect> {
    let count = count.max(1) as u32;
    // How far cells are from 2:1, plus a little for each gap in the last row.
    let badness = |&columns: &u32| {
        let aspect = (room.width * count.div_ceil(columns)) as f32 / (room.height * columns) as f32;
        ((aspect / 2.0).ln().abs() * 1000.0) as u32
            + 100 * (count.next_multiple_of(columns) - count)
    };
    let columns = (1..=count).min_by_key(badness).unwrap_or(1);
    let rows = count.div_ceil(columns);
    let cell = |index: u32| {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(count - row * columns);
        let (x, y) = (room.width * column / in_row, room.height * row / rows);
        Rect {
            x: room.x + x,
            y: room.y + y,
            width: room.width * (column + 1) / in_row - x,
            height: room.height * (row + 1) / rows - y,
        }
    };
    (0..count).map(cell).collect()
}

/// Each edge of the largest free rectangle is the screen's, or touches a taken one.
fn largest_free(taken: &[Rect], screen: Rect) -> Option<Rect> {
    let (right, bottom) = (screen.x + screen.width, screen.y + screen.height);
    let mut by_height = taken.to_vec();
    by_height.sort_by_key(|rect| rect.y);
    let mut free = Vec::new();
    for x in taken
        .iter()
        .map(|rect| rect.x + rect.width)
        .chain([screen.x])
    {
        for end in taken
            .iter()
            .map(|rect| rect.x)
            .chain([right])
            .filter(|&end| end > x)
        {
            let crossing = by_height
                .iter()
                .filter(|rect| rect.x < end && x < rect.x + rect.width);
            let mut y = screen.y;
            for (top, below) in crossing
                .map(|rect| (rect.y, rect.y + rect.height))
                .chain([(bottom, bottom)])
            {
                free.push(Rect {
                    x,
                    y,
                    width: end - x,
                    height: top.saturating_sub(y),
                });
                y = y.max(below);
            }
        }
    }
    let usable = free
        .into_iter()
        .filter(|rect| rect.width.min(rect.height) >= SMALLEST);
    usable.max_by_key(|rect| rect.size().pixels())
}

//! Choosing the size at which a document is set, on one page or on several.

use super::{
    document::Document,
    flow::{Columns, Flow},
    rows,
    typeset::{PageSetup, Typeset},
};
use crate::domain::render::text::{SMALLEST, sizes, sizes_near};

/// More than the longest text takes.
const ENDLESS: u32 = u32::MAX / 2;

impl Document {
    /// At the largest size at which it fits well; failing that, as much as fits at the smallest.
    pub fn fit(&self, setup: PageSetup, largest: u32, smallest: u32) -> Typeset {
        let set = |size, columns| Flow::set(self, setup, size, setup.room.height, columns);
        let mut cramped: Option<Typeset> = None;
        let mut overflowing = Typeset::default();
        for size in sizes(largest, smallest) {
            let mut typeset = set(size, Columns::One);
            // A step or two of size is better than columns.
            if typeset.overflows
                && typeset.could_take_columns
                && (size * 4 <= largest * 3 || size == smallest)
            {
                typeset = set(size, Columns::Down);
            }
            if typeset.overflows {
                overflowing = typeset;
            } else if typeset.cramped {
                cramped = cramped
                    .filter(|larger| !larger.cuts_number)
                    .or(Some(typeset));
            } else if typeset.wrapped && size > setup.usual {
                // Grown text gives up a step, and a message two, to keep each line in one piece.
                let tenths = if setup.align.is_some() { 7 } else { 8 };
                return sizes_near(size, setup.usual, tenths)
                    .map(|size| set(size, Columns::One))
                    .find(|near| !near.wrapped && !near.overflows)
                    .unwrap_or(typeset);
            } else {
                return typeset;
            }
        }
        cramped.unwrap_or_else(|| overflowing.ending_in_ellipsis(setup))
    }

    /// On as many pages as it takes at `size`, or smaller if a number is too wide for that.
    pub fn pages(&self, setup: PageSetup, size: u32) -> Vec<Typeset> {
        let set = |size| Flow::set(self, setup, size, ENDLESS, Columns::Across);
        let mut whole = set(size);
        if whole.cuts_number {
            whole = sizes(size, SMALLEST)
                .skip(1)
                .map(set)
                .find(|smaller| !smaller.cuts_number)
                .unwrap_or(whole);
        }
        let pages = rows::paginate(&std::mem::take(&mut whole.rows), setup.room.height);
        let page = |rows| Typeset {
            rows,
            overflows: false,
            ..whole.clone()
        };
        let mut pages: Vec<_> = pages.into_iter().map(page).collect();
        if whole.overflows || pages.is_empty() {
            let last = pages.pop().unwrap_or(whole);
            pages.push(
                Typeset {
                    overflows: true,
                    ..last
                }
                .ending_in_ellipsis(setup),
            );
        }
        pages
    }
}

//! Choosing the size at which a document is set, on one page or on several.

use super::{
    document::Document,
    flow::{Columns, Flow},
    rows,
    setting::{Galley, Setting},
};
use crate::domain::render::layout::text::{SMALLEST, sizes};

/// More than the longest text takes.
const ENDLESS: u32 = u32::MAX / 2;

impl Document {
    /// At the largest size at which it fits well; failing that, as much as fits at the smallest.
    pub fn fit(&self, galley: Galley, largest: u32, smallest: u32) -> Setting {
        let set = |size, columns| Flow::set(self, galley, size, galley.room.height, columns);
        let mut strained: Option<Setting> = None;
        let mut overflowing = Setting::default();
        for size in sizes(largest, smallest) {
            let mut setting = set(size, Columns::One);
            // A step or two of size is better than columns.
            if setting.overflows
                && setting.could_take_columns
                && (size * 4 <= largest * 3 || size == smallest)
            {
                setting = set(size, Columns::Down);
            }
            if setting.overflows {
                overflowing = setting;
            } else if setting.strained {
                strained = strained
                    .filter(|larger| !larger.cuts_number)
                    .or(Some(setting));
            } else if setting.wrapped && size > galley.usual {
                // Grown text gives up a step, and a message two, to keep each line in one piece.
                let tenths = if galley.align.is_some() { 7 } else { 8 };
                let near = sizes(size, galley.usual)
                    .skip(1)
                    .take_while(|near| near * 10 >= size * tenths);
                let mut near = near.map(|size| set(size, Columns::One));
                return near
                    .find(|near| !near.wrapped && !near.overflows)
                    .unwrap_or(setting);
            } else {
                return setting;
            }
        }
        strained.unwrap_or_else(|| overflowing.ending_in_ellipsis(galley))
    }

    /// On as many pages as it takes at `size`, or smaller if a number is too wide for that.
    pub fn pages(&self, galley: Galley, size: u32) -> Vec<Setting> {
        let set = |size| Flow::set(self, galley, size, ENDLESS, Columns::Across);
        let mut whole = set(size);
        if whole.cuts_number {
            whole = sizes(size, SMALLEST)
                .skip(1)
                .map(set)
                .find(|smaller| !smaller.cuts_number)
                .unwrap_or(whole);
        }
        let pages = rows::paginate(&std::mem::take(&mut whole.rows), galley.room.height);
        let page = |rows| Setting {
            rows,
            overflows: false,
            ..whole.clone()
        };
        let mut pages: Vec<_> = pages.into_iter().map(page).collect();
        if whole.overflows || pages.is_empty() {
            let last = pages.pop().unwrap_or(whole);
            pages.push(
                Setting {
                    overflows: true,
                    ..last
                }
                .ending_in_ellipsis(galley),
            );
        }
        pages
    }
}

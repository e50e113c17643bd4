//! A document as it is set: a stack of rows, between any two of which a page may end.

use std::rc::Rc;

use crate::domain::render::{
    style::{Align, Mark},
    text::{Line, Prose},
};

/// A stretch of the page's width.
#[derive(Clone, Copy)]
pub struct Column {
    pub x: u32,
    pub width: u32,
    /// Whether it starts from the right. Without this, each paragraph decides.
    pub rtl: Option<bool>,
    /// Without this, text stands at its start.
    pub align: Option<Align>,
}

impl Column {
    /// The part that is `width` wide and `offset` from its start.
    pub fn part(self, offset: u32, width: u32) -> Self {
        let offset = offset.min(self.width);
        let width = width.min(self.width - offset);
        let from_left = if self.rtl == Some(true) {
            self.width - offset - width
        } else {
            offset
        };
        Self {
            x: self.x + from_left,
            width,
            align: None,
            ..self
        }
    }

    pub fn after(self, offset: u32) -> Self {
        self.part(offset, self.width)
    }

    /// With this direction, unless it has one.
    pub fn directed(self, rtl: bool) -> Self {
        Self {
            rtl: self.rtl.or(Some(rtl)),
            ..self
        }
    }
}

#[derive(Clone)]
pub struct Words {
    pub prose: Rc<Prose>,
    pub line: Line,
    pub size: u32,
    pub bold: bool,
}

#[derive(Clone)]
pub enum Part {
    Words(Words),
    /// With the size of the text beside it.
    Mark(Mark, u32),
    /// Fills its column and the row's height.
    Stroke(Stroke),
    /// The same, and the gap above the row.
    Continued(Stroke),
}

#[derive(Clone, Copy)]
pub enum Stroke {
    Solid,
    Dotted,
    Red,
}

#[derive(Clone, Default)]
pub struct Row {
    /// Above it, unless it is the first of a page.
    pub gap: u32,
    pub height: u32,
    /// From its top.
    pub baseline: u32,
    pub parts: Vec<(Column, Part)>,
    /// Whether a page had better not end after it.
    pub keeps: bool,
    /// The head of its table, to be repeated if it starts a page.
    pub head: Option<Rc<[Row]>>,
}

impl Row {
    pub fn stroke(column: Column, thickness: u32, stroke: Stroke) -> Self {
        Self {
            height: thickness,
            parts: vec![(column, Part::Stroke(stroke))],
            ..Self::default()
        }
    }

    /// Whether it is a line between two rows of a table, of no use at a page's edge.
    fn is_divider(&self) -> bool {
        self.head.is_some() && self.baseline == 0
    }
}

pub fn height(rows: &[Row]) -> u32 {
    let all: u32 = rows.iter().map(|row| row.gap + row.height).sum();
    all - rows.first().map_or(0, |row| row.gap)
}

/// How many of the rows fit in `room`. The first always does.
fn fitting(rows: &[Row], room: u32) -> usize {
    let mut used = rows.first().map_or(0, |row| row.height);
    let fits = |row: &&Row| {
        used += row.gap + row.height;
        used <= room
    };
    rows.len().min(1) + rows.iter().skip(1).take_while(fits).count()
}

/// Shares the rows among pages that are `room` high.
pub fn paginate(mut rows: &[Row], room: u32) -> Vec<Vec<Row>> {
    let mut pages = Vec::new();
    while let Some(first) = rows.first() {
        if first.is_divider() {
            rows = &rows[1..];
            continue;
        }
        let head = first.head.as_deref().filter(|head| 2 * height(head) < room);
        let mut page = head.unwrap_or_default().to_vec();
        let taken = if page.is_empty() {
            0
        } else {
            height(&page) + first.gap
        };
        let mut count = fitting(rows, room.saturating_sub(taken));
        if count < rows.len() {
            count = (count.div_ceil(2)..=count)
                .rev()
                .find(|&count| !rows[count - 1].keeps)
                .unwrap_or(count);
        }
        page.extend_from_slice(&rows[..count]);
        pages.push(page);
        rows = &rows[count..];
    }
    pages
}

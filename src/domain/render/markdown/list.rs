//! Setting lists.

use std::rc::Rc;

use super::{
    document::{Block, Item, List},
    flow::{Columns, Flow},
    rows::{Column, Part, Row, Words},
};
use crate::domain::render::{
    style::{Align, Mark},
    text::{Line, Prose, ascent, line_height},
};

/// A list takes another column only for this many more items.
const LEAST_IN_COLUMN: usize = 3;

/// The widths of a list's markers, each with the room after it.
#[derive(Clone, Copy)]
struct Markers {
    number: u32,
    mark: u32,
}

impl Flow<'_> {
    pub fn list(&mut self, list: &List, column: Column) {
        let (size, column) = (self.size(), column.directed(list.rtl));
        let last = self.number(list, list.items.len().saturating_sub(1), column);
        let tasks = list.items.iter().any(|item| item.done.is_some());
        let markers = Markers {
            number: last.map_or(0, |number| number.line.width + size * 2 / 5),
            mark: match (tasks, list.first) {
                (true, _) => Mark::Checked.width(size) + size * 2 / 5,
                (false, None) => Mark::Bullet.width(size) + size * 2 / 5,
                (false, Some(_)) => 0,
            },
        };
        let gap = self.leading() + size / 8;
        self.typeset.could_take_columns |= list.items.len() >= 2 * LEAST_IN_COLUMN;
        let across = self.columns_for(list, markers, column);
        if across > 1 {
            return self.in_columns(list, markers, column, across, gap);
        }
        for (index, item) in list.items.iter().enumerate() {
            if self.typeset.overflows {
                return;
            }
            self.space(if index > 0 { gap } else { 0 });
            let start = self.typeset.rows.len();
            let inner = column.after(self.indent(column, markers.number + markers.mark));
            // A marker needs a line of its own unless the item starts with words.
            if !matches!(
                item.blocks.first(),
                Some(Block::Paragraph(_) | Block::Heading(..))
            ) {
                self.push(self.empty_line(0));
                self.space(if item.blocks.is_empty() { 0 } else { gap });
            }
            self.blocks(&item.blocks, inner, gap);
            let parts = self.markers(list, index, markers, column);
            if let Some(first) = self.typeset.rows.get_mut(start) {
                first.parts.splice(0..0, parts);
            }
        }
    }

    fn empty_line(&self, accent_room: u32) -> Row {
        Row {
            height: line_height(self.size()) + accent_room,
            baseline: ascent(self.size()) + accent_room / 2,
            ..Row::default()
        }
    }

    /// A text that is known to fit one line.
    fn one_line(&self, prose: &Rc<Prose>) -> Words {
        let face = self.face(self.size(), false);
        let line = Line {
            clusters: 0..prose.len(),
            width: prose.width(face, prose.len()),
            cut: false,
        };
        Words {
            prose: prose.clone(),
            line,
            size: face.font.size,
            bold: face.font.bold,
        }
    }

    fn number(&self, list: &List, index: usize, column: Column) -> Option<Words> {
        let number = list.first? + index as u64;
        let text = if column.rtl == Some(true) {
            format!(".{number}")
        } else {
            format!("{number}.")
        };
        Some(self.one_line(&Rc::new(Prose::new(&text))))
    }

    fn markers(
        &self,
        list: &List,
        index: usize,
        markers: Markers,
        column: Column,
    ) -> Vec<(Column, Part)> {
        let (size, padding) = (self.size(), self.size() * 2 / 5);
        let number = self.number(list, index, column).map(|words| {
            let mut place = column.part(0, markers.number.saturating_sub(padding));
            place.align = Some(Align::start(column.rtl != Some(true)));
            (place, Part::Words(words))
        });
        let mark = match list.items[index].done {
            Some(true) => Some(Mark::Checked),
            Some(false) => Some(Mark::Unchecked),
            None => list.first.is_none().then_some(Mark::Bullet),
        };
        let place = column.part(markers.number, markers.mark.saturating_sub(padding));
        number
            .into_iter()
            .chain(mark.map(|mark| (place, Part::Mark(mark, size))))
            .collect()
    }

    /// How many columns the list can take with each item on one line.
    fn columns_for(&self, list: &List, markers: Markers, column: Column) -> usize {
        let (size, mut widest) = (self.size(), 0);
        if self.columns == Columns::One {
            return 1;
        }
        for item in list.items.iter() {
            let line = words_of(item).and_then(|prose| {
                let first = prose
                    .lines(self.face(size, false), column.width / 2)
                    .next()?;
                (first.line.clusters.end == prose.len()).then_some(first.line)
            });
            let Some(line) = line else { return 1 };
            widest = widest.max(line.width);
        }
        let fitting = (column.width + size) / (markers.number + markers.mark + widest + size);
        (fitting as usize).min(list.items.len() / LEAST_IN_COLUMN)
    }

    fn in_columns(&mut self, list: &List, markers: Markers, column: Column, most: usize, gap: u32) {
        let (size, count) = (self.size(), list.items.len());
        let marks = list
            .items
            .iter()
            .filter_map(words_of)
            .map(|prose| prose.accent_room(size));
        let empty = self.empty_line(marks.max().unwrap_or(0));
        let room = (self.left.saturating_sub(self.gap) + gap) / (empty.height + gap);
        let down = count.div_ceil(most).min(room.max(1) as usize);
        let across = count.div_ceil(down).min(most);
        let step = (column.width + size) / across as u32;
        for line in 0..down {
            let mut row = empty.clone();
            for place in 0..across {
                let index = match self.columns {
                    Columns::Across => line * across + place,
                    _ => place * down + line,
                };
                let Some(prose) = list.items.get(index).and_then(words_of) else {
                    break;
                };
                let column = column.part(place as u32 * step, step - size);
                row.parts.extend(self.markers(list, index, markers, column));
                let words = Part::Words(self.one_line(prose));
                row.parts
                    .push((column.after(markers.number + markers.mark), words));
            }
            self.space(if line > 0 { gap } else { 0 });
            self.push(row);
        }
        self.typeset.overflows |= down * across < count;
    }
}

/// The text of an item that has nothing else.
fn words_of(item: &Item) -> Option<&Rc<Prose>> {
    match &item.blocks[..] {
        [Block::Paragraph(prose)] => Some(prose),
        _ => None,
    }
}

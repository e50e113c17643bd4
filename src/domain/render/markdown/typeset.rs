//! The room that a document is set in, and what comes of setting it.

use super::rows::{self, Part, Row};
use crate::domain::render::{frame::Size, style::Align, text::Face, typesetter::Typesetter};

/// What a document is set in.
#[derive(Clone, Copy)]
pub struct PageSetup<'a> {
    pub typesetter: &'a dyn Typesetter,
    /// Of one page.
    pub room: Size,
    /// Text is set larger than this only where that looks better.
    pub usual: u32,
    pub bold: bool,
    /// Of paragraphs and headings.
    pub align: Option<Align>,
}

/// A document at one size, and how well that went.
#[derive(Clone, Default)]
pub struct Typeset {
    pub rows: Vec<Row>,
    pub size: u32,
    /// The number of clusters in the whole document.
    pub length: usize,
    /// Whether there is more than the rows hold.
    pub overflows: bool,
    /// Whether a number was too wide for its line.
    pub cuts_number: bool,
    /// Whether a word was split or a table lost its columns, which a smaller size may mend.
    pub(super) cramped: bool,
    /// Whether any line ends where the text has no line break.
    pub(super) wrapped: bool,
    /// Whether it has a list that is long enough for columns.
    pub(super) could_take_columns: bool,
}

impl Typeset {
    pub fn height(&self) -> u32 {
        rows::height(&self.rows)
    }

    pub(super) fn ending_in_ellipsis(mut self, setup: PageSetup) -> Self {
        while let Some(row) = self.rows.last_mut() {
            let last = row
                .parts
                .iter_mut()
                .rev()
                .find_map(|(column, part)| match part {
                    Part::Words(words) => Some((column.width, words)),
                    _ => None,
                });
            if let Some((width, words)) = last {
                let face = Face::new(setup.typesetter, words.size, words.bold);
                if let Some(line) = words.prose.cut_line(face, words.line.clusters.start, width) {
                    words.line = line;
                }
                break;
            }
            self.rows.pop();
        }
        self
    }
}

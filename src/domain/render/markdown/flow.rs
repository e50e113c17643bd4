//! Setting blocks as rows, at one size.

use std::rc::Rc;

use super::{
    document::{Block, Document, is_rtl},
    rows::{Column, Part, Row, Stroke, Words},
    typeset::{PageSetup, Typeset},
};
use crate::domain::render::{
    style::Align,
    text::{Face, Line, Prose, SMALLEST, ascent, line_height, line_pitch, sizes},
};

/// How a list of short items may take several columns.
#[derive(Clone, Copy, PartialEq)]
pub enum Columns {
    One,
    /// Down each column in turn.
    Down,
    /// Along each row, which keeps them in order wherever a page ends.
    Across,
}

pub struct Flow<'a> {
    pub setup: PageSetup<'a>,
    pub typeset: Typeset,
    pub columns: Columns,
    /// The height that is left. No text is looked at beyond it.
    pub left: u32,
    /// The room that the next row gets above it.
    pub gap: u32,
}

impl<'a> Flow<'a> {
    pub fn set(
        document: &Document,
        setup: PageSetup<'a>,
        size: u32,
        height: u32,
        columns: Columns,
    ) -> Typeset {
        let mut flow = Self {
            setup,
            typeset: Typeset {
                size,
                length: document.length,
                ..Typeset::default()
            },
            columns,
            left: height,
            gap: 0,
        };
        let page = Column {
            x: 0,
            width: setup.room.width,
            rtl: None,
            align: setup.align,
        };
        let body = match &document.blocks[..] {
            [Block::Heading(level @ ..=2, title), body @ ..]
                if !body.is_empty() && setup.align != Some(Align::Center) =>
            {
                flow.title(*level, title, page);
                // The title has a rule already.
                body.split_first()
                    .filter(|(first, _)| matches!(first, Block::Rule))
                    .map_or(body, |(_, rest)| rest)
            }
            all => all,
        };
        flow.blocks(body, page, flow.leading() + size / 2);
        flow.typeset
    }

    pub fn size(&self) -> u32 {
        self.typeset.size
    }

    /// The room between two lines of a paragraph.
    pub fn leading(&self) -> u32 {
        line_pitch(self.size()) - line_height(self.size())
    }

    pub fn face(&self, size: u32, bold: bool) -> Face<'a> {
        Face::new(self.setup.typesetter, size, bold || self.setup.bold)
    }

    /// Asks for at least this much room above the next row.
    pub fn space(&mut self, gap: u32) {
        self.gap = self.gap.max(gap);
    }

    pub fn push(&mut self, mut row: Row) {
        let first = self.typeset.rows.is_empty();
        row.gap = std::mem::take(&mut self.gap) * u32::from(!first);
        let needs = row.gap + row.height;
        // One line can do without the padding above and below it.
        let squeezed = first && self.left >= SMALLEST && self.size() == SMALLEST;
        self.typeset.overflows |= needs > self.left && !squeezed;
        if !self.typeset.overflows {
            self.left = self.left.saturating_sub(needs);
            self.typeset.rows.push(row);
        }
    }

    /// Marks the last row as one that a page had better not end with.
    pub fn keep(&mut self) {
        if let Some(last) = self.typeset.rows.last_mut() {
            last.keeps = true;
        }
    }

    pub fn blocks(&mut self, blocks: &[Block], column: Column, gap: u32) {
        let size = self.size();
        for (index, block) in blocks.iter().enumerate() {
            if self.typeset.overflows {
                return;
            }
            match blocks[..index].last() {
                Some(Block::Heading(..)) => self.space(gap.min(size / 3)),
                Some(Block::Paragraph(_)) if matches!(block, Block::List(_)) => {
                    self.space(gap.min(self.leading() + size / 4))
                }
                Some(_) => self.space(gap),
                None => {}
            }
            match block {
                Block::Paragraph(prose) => self.text(prose, self.face(size, false), column),
                Block::Heading(level, prose) => self.heading(*level, prose, column),
                Block::Code(prose) => self.code(prose, column),
                Block::Rule => self.push(Row::stroke(column, size.div_ceil(24), Stroke::Solid)),
                Block::Quote(blocks) => {
                    let column = column.directed(is_rtl(blocks));
                    let bar = column.part(0, size / 8 + 1);
                    let inner = column.after(self.indent(column, size * 3 / 4));
                    self.beside(bar, Stroke::Solid, |flow| flow.blocks(blocks, inner, gap));
                }
                Block::List(list) => self.list(list, column),
                Block::Table(table) => self.table(table, column),
            }
        }
    }

    /// As much of an indent as leaves room for words, however deep the nesting.
    pub fn indent(&self, column: Column, wanted: u32) -> u32 {
        wanted.min(column.width.saturating_sub(3 * self.size()))
    }

    /// Draws a bar down the side of the rows that `fill` adds.
    fn beside(&mut self, bar: Column, stroke: Stroke, fill: impl FnOnce(&mut Self)) {
        let start = self.typeset.rows.len();
        fill(self);
        for (index, row) in self.typeset.rows[start..].iter_mut().enumerate() {
            let part = if index == 0 {
                Part::Stroke
            } else {
                Part::Continued
            };
            row.parts.push((bar, part(stroke)));
        }
    }

    fn title(&mut self, level: u32, prose: &Rc<Prose>, page: Column) {
        let size = self.size();
        self.heading(level, prose, page);
        self.space(size / 6);
        self.push(Row::stroke(page, (size / 8).clamp(2, 5), Stroke::Red));
        self.keep();
        self.space(size / 2);
    }

    fn heading(&mut self, level: u32, prose: &Rc<Prose>, column: Column) {
        let size = self.size();
        let quarters = match (level, column.align == Some(Align::Center)) {
            (1, true) => 8,
            (1, false) | (2, true) => 6,
            (2, false) | (3, true) => 5,
            _ => 4,
        };
        // Hanzi come in few small sizes, so a heading takes one of the steps.
        let wanted = size * quarters / 4 + size / 12;
        let largest = sizes(160, size)
            .find(|&step| {
                step <= wanted
                    && line_height(step) + prose.accent_room(step) <= self.setup.room.height
            })
            .unwrap_or(size)
            .max(size);
        let smallest = sizes(largest, size)
            .filter(|&step| step > size)
            .last()
            .unwrap_or(size);
        let face = self.unwrapped(prose, largest, smallest, true, column);
        self.space(size * 3 / 4);
        self.text(prose, face.unwrap_or(self.face(smallest, true)), column);
        self.keep();
    }

    fn code(&mut self, prose: &Rc<Prose>, column: Column) {
        let (size, cramped) = (self.size(), self.typeset.cramped);
        let column = Column {
            rtl: Some(false),
            ..column
        };
        let inner = column.after(self.indent(column, size / 2));
        let smallest = sizes(size, SMALLEST).take(3).last().unwrap_or(size);
        let face = self.unwrapped(prose, size, smallest, false, inner);
        self.beside(column.part(0, 1), Stroke::Dotted, |flow| {
            flow.text(prose, face.unwrap_or(flow.face(smallest, false)), inner);
        });
        self.typeset.cramped = cramped;
    }

    /// The largest face in which no line of a text has to wrap.
    fn unwrapped(
        &self,
        prose: &Prose,
        largest: u32,
        smallest: u32,
        bold: bool,
        column: Column,
    ) -> Option<Face<'a>> {
        let mut faces = sizes(largest, smallest).map(|size| self.face(size, bold));
        faces.find(|&face| {
            prose
                .lines(face, column.width)
                .take(self.most_lines())
                .all(|line| !line.soft)
        })
    }

    /// More lines than the height that is left could hold.
    pub fn most_lines(&self) -> usize {
        (self.left / SMALLEST + 2) as usize
    }

    /// Breaks a text into lines, and notes how that went.
    pub fn lines(&mut self, prose: &Prose, face: Face, width: u32) -> Vec<Line> {
        let most = (self.left / face.font.size + 2) as usize;
        let (mut lines, mut rest) = (Vec::new(), 0);
        for next in prose.lines(face, width).take(most) {
            self.typeset.cuts_number |= next.line.cut;
            self.typeset.cramped |= next.split || next.line.cut;
            self.typeset.wrapped |= next.soft;
            rest = next.rest;
            lines.push(next.line);
        }
        self.typeset.overflows |= rest < prose.len() && lines.len() < most;
        lines
    }

    pub fn text(&mut self, prose: &Rc<Prose>, face: Face, column: Column) {
        let centred = column.align == Some(Align::Center);
        let width = if centred {
            prose.balanced_width(face, column.width)
        } else {
            column.width
        };
        let lines = self.lines(prose, face, width);
        self.side_by_side(vec![(prose, lines, column)], face);
    }

    /// Adds a row for each line of the longest of some texts.
    pub fn side_by_side(&mut self, texts: Vec<(&Rc<Prose>, Vec<Line>, Column)>, face: Face) {
        let (size, bold) = (face.font.size, face.font.bold);
        let count = texts
            .iter()
            .map(|(_, lines, _)| lines.len())
            .max()
            .unwrap_or(0);
        let marks = texts
            .iter()
            .map(|(prose, ..)| prose.accent_room(size))
            .max()
            .unwrap_or(0);
        for index in 0..count {
            let words = texts.iter().filter_map(|&(prose, ref lines, column)| {
                let (prose, line) = (prose.clone(), lines.get(index)?.clone());
                Some((
                    column,
                    Part::Words(Words {
                        prose,
                        line,
                        size,
                        bold,
                    }),
                ))
            });
            if index > 0 {
                self.space(line_pitch(size) - line_height(size));
            }
            self.push(Row {
                height: line_height(size) + marks,
                baseline: ascent(size) + marks / 2,
                parts: words.collect(),
                // No first or last line is left alone on a page, and a table's row stays whole.
                keeps: index + 1 < count && (index == 0 || index + 2 == count || texts.len() > 1),
                ..Row::default()
            });
        }
    }
}

//! A Markdown text as a tree of blocks.

use std::rc::Rc;

use crate::domain::render::{style::Align, text::Prose};

pub struct Document {
    pub(super) blocks: Vec<Block>,
    /// The number of clusters in it.
    pub(super) length: usize,
}

pub enum Block {
    Paragraph(Rc<Prose>),
    /// With its level, from 1.
    Heading(u32, Rc<Prose>),
    Code(Rc<Prose>),
    Rule,
    Quote(Vec<Block>),
    List(List),
    Table(Table),
}

pub struct List {
    /// The number of its first item, if it has numbers.
    pub first: Option<u64>,
    pub items: Vec<Item>,
    pub rtl: bool,
}

pub struct Item {
    /// Only a task has this.
    pub done: Option<bool>,
    pub blocks: Vec<Block>,
}

pub struct Table {
    pub aligns: Vec<Option<Align>>,
    /// The header comes first. Each has a cell for every column.
    pub rows: Vec<Vec<Rc<Prose>>>,
    pub rtl: bool,
}

/// The most that a message holds, in lines and in the width of Latin letters.
const MESSAGE_LINES: usize = 4;
const MESSAGE_LETTERS: usize = 64;

impl Document {
    /// Whether it is a few words, which look best large and centred.
    pub fn is_message(&self) -> bool {
        let (mut lines, mut letters) = (0, 0);
        for block in &self.blocks {
            let (Block::Paragraph(prose) | Block::Heading(_, prose)) = block else {
                return false;
            };
            lines += 1;
            for cluster in (0..prose.len()).map(|at| prose.get(at)) {
                lines += usize::from(cluster == "\n");
                letters += if cluster >= "\u{2e80}" { 2 } else { 1 };
            }
        }
        lines <= MESSAGE_LINES && letters <= MESSAGE_LETTERS
    }

    /// Whether it has nothing but paragraphs.
    pub fn is_plain(&self) -> bool {
        self.blocks
            .iter()
            .all(|block| matches!(block, Block::Paragraph(_)))
    }
}

/// Whether some blocks start from the right.
pub fn is_rtl(blocks: &[Block]) -> bool {
    match blocks.first() {
        Some(Block::Paragraph(prose) | Block::Heading(_, prose)) => prose.is_rtl(),
        Some(Block::Quote(blocks)) => is_rtl(blocks),
        Some(Block::List(List { rtl, .. }) | Block::Table(Table { rtl, .. })) => *rtl,
        Some(Block::Code(_) | Block::Rule) | None => false,
    }
}

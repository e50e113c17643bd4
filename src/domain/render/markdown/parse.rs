//! From the parser's events to a document.

use std::{iter::Peekable, rc::Rc};

use pulldown_cmark::{Alignment, Event, OffsetIter, Options, Parser, Tag, TagEnd};

use super::{
    document::{Block, Document, Item, List, Table, is_rtl},
    source::{prepare, reveal},
    spans::Spans,
};
use crate::domain::{
    error::{Error, Result},
    limits::LAYOUT_DEPTH,
    render::{
        style::Align,
        text::{Prose, Style, are_figures, check_length},
    },
};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

struct Reader<'a> {
    source: &'a str,
    path: &'a str,
    events: Peekable<OffsetIter<'a>>,
    spans: Spans,
    /// The box of the task that is being read.
    done: Option<bool>,
    length: usize,
}

impl Document {
    /// Any text is Markdown, so only one past a limit is refused. `path` names it then.
    pub fn parse(text: &str, path: &str) -> Result<Self> {
        // An escaped value counts as it was given.
        let given: usize = reveal(text).map(char::len_utf8).sum();
        check_length(given.max(text.len() / 4), path)?;
        let source = &prepare(text);
        let mut reader = Reader {
            source,
            path,
            events: Parser::new_ext(source, OPTIONS)
                .into_offset_iter()
                .peekable(),
            spans: Spans::default(),
            done: None,
            length: 0,
        };
        let blocks = reader.blocks(0)?;
        let length = reader.length;
        Ok(Self { blocks, length })
    }
}

impl Reader<'_> {
    /// Reads up to the end of the quote or item that is open.
    fn blocks(&mut self, depth: usize) -> Result<Vec<Block>> {
        if depth > LAYOUT_DEPTH {
            let problem = format!("nests lists or quotes past the limit of {LAYOUT_DEPTH} levels");
            return Err(Error::invalid(self.path, problem));
        }
        let mut blocks = Vec::new();
        loop {
            // The text of an item in a tight list comes with no paragraph around it.
            let text = self.inline();
            blocks.extend((!text.is_empty()).then_some(Block::Paragraph(text)));
            let Some((event, _)) = self.events.next() else {
                return Ok(blocks);
            };
            blocks.push(match event {
                Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) => return Ok(blocks),
                Event::Start(Tag::Heading { level, .. }) => {
                    Block::Heading(level as u32, self.inline())
                }
                Event::Start(Tag::CodeBlock(_)) => Block::Code(self.code()),
                Event::Start(Tag::BlockQuote(_)) => Block::Quote(self.blocks(depth + 1)?),
                Event::Start(Tag::List(first)) => Block::List(self.list(first, depth + 1)?),
                Event::Start(Tag::Table(aligns)) => Block::Table(self.table(&aligns)),
                Event::Rule => Block::Rule,
                _ => continue,
            });
        }
    }

    /// Reads text up to the next start or end of a block.
    fn inline(&mut self) -> Rc<Prose> {
        self.gather();
        self.take()
    }

    fn take(&mut self) -> Rc<Prose> {
        let prose = self.spans.take();
        self.length += prose.len();
        prose
    }

    fn gather(&mut self) {
        let spans = &mut self.spans;
        while let Some((event, bytes)) = self.events.peek() {
            match event {
                Event::Text(text) => match text.strip_prefix('=') {
                    Some(rest) if self.source[..bytes.start].ends_with('\\') => {
                        spans.literal("=");
                        spans.text(rest);
                    }
                    _ => spans.text(text),
                },
                Event::Code(text) => spans.code(text),
                Event::Html(html) | Event::InlineHtml(html) => spans.html(html),
                Event::SoftBreak | Event::HardBreak => spans.newline(),
                Event::TaskListMarker(done) => self.done = Some(*done),
                Event::Start(Tag::Strong) => spans.bold += 1,
                Event::End(TagEnd::Strong) => spans.bold -= 1,
                Event::Start(Tag::Emphasis) => spans.italic += 1,
                Event::End(TagEnd::Emphasis) => spans.italic -= 1,
                Event::Start(Tag::Strikethrough) => spans.strike += 1,
                Event::End(TagEnd::Strikethrough) => spans.strike -= 1,
                Event::Start(Tag::Link { .. } | Tag::Image { .. }) => {}
                Event::End(TagEnd::Link | TagEnd::Image) => {}
                _ => return,
            }
            self.events.next();
        }
    }

    fn code(&mut self) -> Rc<Prose> {
        let mut code = String::new();
        while let Some((Event::Text(text), _)) = self.events.next() {
            code.extend(reveal(&text));
        }
        let style = Style {
            code: true,
            ..Style::default()
        };
        let prose = Prose::styled(&[(code.trim_end().replace('\t', "    "), style)]);
        self.length += prose.len();
        Rc::new(prose)
    }

    fn list(&mut self, first: Option<u64>, depth: usize) -> Result<List> {
        let (outer, mut items) = (self.done.take(), Vec::new());
        while let Some((Event::Start(Tag::Item), _)) = self.events.next() {
            let blocks = self.blocks(depth)?;
            let done = self.done.take();
            items.push(Item { done, blocks });
        }
        self.done = outer;
        let from_right = items.iter().filter(|item| is_rtl(&item.blocks)).count();
        let rtl = 2 * from_right >= items.len();
        Ok(List { first, items, rtl })
    }

    fn table(&mut self, aligns: &[Alignment]) -> Table {
        let mut rows = Vec::new();
        while let Some((Event::Start(_), row)) = self.events.next() {
            let mut cells = Vec::with_capacity(aligns.len());
            while let Some((Event::Start(_), cell)) = self.events.next() {
                self.gather();
                self.events.next();
                // The parser drops the cells that the header has no column for.
                let surplus = self.source.get(cell.end..row.end).unwrap_or_default();
                let surplus = surplus.trim_end_matches(['|', ' ', '\t', '\n']);
                if cells.len() + 1 == aligns.len() && !surplus.is_empty() {
                    self.spans.literal(&format!(" {surplus}"));
                }
                cells.push(self.take());
            }
            cells.resize_with(aligns.len(), || Rc::new(Prose::new("")));
            rows.push(cells);
        }
        let rtl = rows
            .iter()
            .flatten()
            .find(|cell| !cell.is_empty())
            .is_some_and(|cell| cell.is_rtl());
        let align = |(column, align): (usize, &Alignment)| match align {
            Alignment::Left => Some(Align::Left),
            Alignment::Center => Some(Align::Center),
            Alignment::Right => Some(Align::Right),
            Alignment::None => {
                let cells = rows.iter().skip(1).map(|row| &row[column]);
                (column > 0 && are_figures(cells.map(|cell| cell.slice(0..cell.len()))))
                    .then_some(Align::Right)
            }
        };
        let aligns = aligns.iter().enumerate().map(align).collect();
        Table { aligns, rows, rtl }
    }
}

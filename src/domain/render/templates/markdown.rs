//! A page of Markdown.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Template,
    page::{NO_NOTES, Page},
};
pub use crate::domain::render::markdown::escape;
use crate::domain::{
    error::Result,
    render::{
        frame::Size,
        layout::{
            Align, Drawing, Node, Renderer, Valign,
            build::{column, text},
            node::Shape,
        },
        markdown::{Document, PageSetup, Typeset},
        text::{SMALLEST, clean, line_height, sizes},
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Note {
    #[serde(default)]
    text: String,
}

impl Template for Note {
    const DESCRIPTION: &str = "Markdown with tables and task lists, as large as fits. \
        ==Words== are red, and a newline breaks the line.";
    const EXAMPLE: &str = r##"{"text": "# Release 2.4\n- [x] Build **passed**\n- [ ] ==Needs approval==\n\n| Host | Load |\n|---|---|\n| `web` | 0.42 |"}"##;

    /// A document finds its own size, so one draft is enough.
    fn draw(&self, page: Page) -> Result<Drawing> {
        if clean(&self.text).is_empty() {
            return page.draw_once(page.with_margins(column(0, [page.nothing("edit", NO_NOTES)])));
        }
        let document = Document::parse(&self.text, &page.path_of(".text"))?;
        let block = TextBlock::new(&document, &page);
        page.draw_once(block.whole(block.fit(SMALLEST)).name(".text"))
    }
}

/// Draws page `index % count` of the text, and gives the count. A text takes more than one
/// page only if it would be hard to read on one.
pub fn page(
    text: &str,
    index: usize,
    path: &str,
    size: Size,
    renderer: &Renderer,
) -> Result<(Drawing, usize)> {
    let document = Document::parse(text, path)?;
    let page = Page::new(path, size, renderer);
    let block = TextBlock::new(&document, &page);
    let mut typeset = block.fit(page.pick(SMALLEST, 14, 16));
    if typeset.cuts_number {
        typeset = block.fit(SMALLEST);
    }
    let (root, count) = match typeset.overflows {
        true => block.one_of_many(index, page.pick(SMALLEST, 16, 20)),
        false => (block.whole(typeset), 1),
    };
    Ok((page.draw_once(root)?, count))
}

/// A document, and its place on the page.
struct TextBlock<'a> {
    document: &'a Document,
    setup: PageSetup<'a>,
    largest: u32,
    /// Across and down.
    margins: (u32, u32),
}

impl<'a> TextBlock<'a> {
    fn new(document: &'a Document, page: &Page<'a>) -> Self {
        let Size { width, height } = page.size;
        // An area of one line has no room for margins.
        let margin = |usual: u32, side: u32| usual.min(side.saturating_sub(16) / 12);
        let margins = (
            margin(page.pick(6, 14, 28), width),
            margin(page.pick(4, 10, 20), height),
        );
        let is_message = document.is_message();
        let message_size = (height.min(width) / 3).max(32).min(height * 2 / 3).min(128);
        let largest = match is_message {
            true if document.is_plain() => message_size,
            // Its headings are larger still.
            true => message_size * 5 / 8,
            false => page.pick(20, 28, 40).min(width / 12),
        };
        let setup = PageSetup {
            typesetter: page.ruler.typesetter,
            room: Size::new(width - 2 * margins.0, height - 2 * margins.1),
            usual: page.pick(16, 16, 24),
            bold: false,
            align: is_message.then_some(Align::Center),
        };
        let largest = sizes(128, SMALLEST)
            .find(|&step| step <= largest)
            .unwrap_or(SMALLEST);
        Self {
            document,
            setup,
            largest,
            margins,
        }
    }

    fn fit(&self, smallest: u32) -> Typeset {
        self.document
            .fit(self.setup, self.largest.max(smallest), smallest)
    }

    fn whole(&self, typeset: Typeset) -> Node {
        let is_centred = self.setup.align.is_some() || self.document.is_plain();
        Node::from(Shape::Typeset(typeset))
            .valign(if is_centred {
                Valign::Middle
            } else {
                Valign::Top
            })
            .padding(self.margins.0, self.margins.1)
    }

    /// One page with its number, and how many there are.
    fn one_of_many(&self, index: usize, size: u32) -> (Node, usize) {
        let mut setup = PageSetup {
            align: None,
            ..self.setup
        };
        // The number needs a line, unless that leaves fewer than two for the text.
        let line = line_height(SMALLEST);
        let numbered = setup.room.height >= 3 * line + 2;
        setup.room.height -= u32::from(numbered) * line;
        let mut pages = self.document.pages(setup, size);
        let (count, index) = (pages.len(), index % pages.len());
        let body = Node::from(Shape::Typeset(pages.swap_remove(index)));
        let number = text(&format!("{}/{count}", index + 1), SMALLEST).align(Align::Right);
        let parts = [
            body.height(setup.room.height),
            number.only_if(numbered && count > 1),
        ];
        (
            column(0, parts).padding(self.margins.0, self.margins.1),
            count,
        )
    }
}

//! A page of Markdown.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Template,
    page::{NO_NOTES, Page},
};
pub use crate::domain::render::layout::markdown::escape;
use crate::domain::{
    error::Result,
    render::{
        frame::Size,
        layout::{
            self, Align, Drawing, Node, Renderer, Valign,
            build::{column, text},
            markdown::{Document, Galley, Markdown, Setting},
            node::Shape,
            text::{SMALLEST, clean, line_height, sizes},
        },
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
        let sheet = TextBlock::new(&document, &page);
        page.draw_once(sheet.whole(sheet.fit(SMALLEST)).name(".text"))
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
    let (document, page) = (
        Document::parse(text, path)?,
        Page::new(path, size, renderer),
    );
    let sheet = TextBlock::new(&document, &page);
    let mut setting = sheet.fit(page.pick(SMALLEST, 14, 16));
    if setting.cuts_number() {
        setting = sheet.fit(SMALLEST);
    }
    let (root, count) = match setting.overflows() {
        true => sheet.one_of_many(index, page.pick(SMALLEST, 16, 20)),
        false => (sheet.whole(setting), 1),
    };
    Ok((layout::draw(root, path, size, renderer)?, count))
}

/// A document, and its place on the page.
struct TextBlock<'a> {
    document: &'a Document,
    galley: Galley<'a>,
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
        let loudest = (height.min(width) / 3).max(32).min(height * 2 / 3).min(128);
        let largest = match is_message {
            true if document.is_plain() => loudest,
            // Its headings are larger still.
            true => loudest * 5 / 8,
            false => page.pick(20, 28, 40).min(width / 12),
        };
        let galley = Galley {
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
            galley,
            largest,
            margins,
        }
    }

    fn fit(&self, smallest: u32) -> Setting {
        self.document
            .fit(self.galley, self.largest.max(smallest), smallest)
    }

    fn whole(&self, setting: Setting) -> Node {
        let floats = self.galley.align.is_some() || self.document.is_plain();
        Node::from(Shape::Markdown(Markdown::Set(setting)))
            .valign(if floats { Valign::Middle } else { Valign::Top })
            .padding(self.margins.0, self.margins.1)
    }

    /// One page with its number, and how many there are.
    fn one_of_many(&self, index: usize, size: u32) -> (Node, usize) {
        let mut galley = Galley {
            align: None,
            ..self.galley
        };
        // The number needs a line, unless that leaves fewer than two for the text.
        let line = line_height(SMALLEST);
        let numbered = galley.room.height >= 3 * line + 2;
        galley.room.height -= u32::from(numbered) * line;
        let mut pages = self.document.pages(galley, size);
        let (count, index) = (pages.len(), index % pages.len());
        let body = Node::from(Shape::Markdown(Markdown::Set(pages.swap_remove(index))));
        let number = text(&format!("{}/{count}", index + 1), SMALLEST).align(Align::Right);
        let parts = [
            body.height(galley.room.height),
            number.only_if(numbered && count > 1),
        ];
        (
            column(0, parts).padding(self.margins.0, self.margins.1),
            count,
        )
    }
}

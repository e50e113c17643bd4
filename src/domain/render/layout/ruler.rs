//! Measuring elements before they are placed.

use super::{
    build,
    node::{Node, Shape, Text, qr_modules},
    wrap,
};
use crate::domain::render::{
    frame::Size,
    text::{Face, SMALLEST, line_height},
    typesetter::Typesetter,
};

#[derive(Clone, Copy)]
pub struct Ruler<'a> {
    pub typesetter: &'a dyn Typesetter,
    /// Nothing is measured past this size.
    pub page: Size,
}

impl Ruler<'_> {
    /// The width of a text's first line.
    pub fn text_width(self, text: &str, size: u32, bold: bool) -> u32 {
        self.width(&build::text(text, size).bold(bold))
    }

    /// The width of an element if none of its text wraps.
    pub fn width(self, node: &Node) -> u32 {
        self.width_by(node, &|text| {
            wrap::width(text, self.page.width, self.typesetter)
        })
    }

    /// The width of an element if its text wraps wherever it can without splitting a word.
    pub fn least_width(self, node: &Node) -> u32 {
        self.width_by(node, &|text| {
            let face = Face::new(self.typesetter, text.min_size, text.bold);
            // Anything longer is no word, and may be split.
            text.prose.widths(face).0.min(8 * text.size)
        })
    }

    fn width_by(self, node: &Node, text_width: &dyn Fn(&Text) -> u32) -> u32 {
        if let Some(width) = node.block.width {
            return width;
        }
        let content = match &node.shape {
            Shape::Text(text) => text_width(text),
            Shape::Group(group) => {
                let widths = group
                    .children
                    .iter()
                    .map(|child| self.width_by(child, text_width));
                match group.across {
                    true => widths.sum::<u32>() + group.gaps(),
                    false => widths.max().unwrap_or(0),
                }
            }
            _ => self.natural(node, self.page).width,
        };
        content + 2 * node.block.edges().0
    }

    /// The size that a leaf's content asks for.
    pub(super) fn natural(self, node: &Node, room: Size) -> Size {
        match &node.shape {
            Shape::Text(text) => {
                // Without a limit on its lines, text grows only into room that it is given.
                let largest = match text.lines {
                    u32::MAX => text.size,
                    _ => text.max_size,
                };
                let block = wrap::fit(text, largest, room, self.typesetter);
                let extent = block.extent();
                if block.cut && block.lines.is_empty() {
                    return Size::new(room.width, line_height(block.size));
                }
                // Text that had to wrap or shrink would use all the width that it could get.
                let squeezed = block.cut || block.size < text.size;
                let width = if squeezed { room.width } else { extent.width };
                Size::new(width, extent.height)
            }
            Shape::Markdown(markdown) => {
                let typeset = markdown.fit(markdown.size, room, node.block.align, self.typesetter);
                let least = u32::from(typeset.overflows) * line_height(SMALLEST);
                Size::new(room.width, typeset.height().max(least))
            }
            Shape::Typeset(typeset) => Size::new(room.width, typeset.height()),
            Shape::Icon(_, size) => Size::new(*size, *size),
            Shape::Mark(mark, size) => Size::new(mark.width(*size), line_height(*size)),
            Shape::Rule { thickness, .. } => Size::new(*thickness, *thickness),
            Shape::Bar { thickness, .. } => Size::new(48, *thickness),
            Shape::Marks(values) => {
                let cell = room.width / values.len().max(1) as u32;
                Size::new(room.width, cell.min(48))
            }
            Shape::Gauge(..) => Size::new(room.width, (room.width / 2).min(room.height)),
            Shape::Chart { chart, .. } if chart.bare => Size::new(48, 16),
            Shape::Picture(..) | Shape::Chart { .. } => Size::new(48, 48),
            Shape::Qr { code, .. } => {
                let side = 2 * qr_modules(code);
                Size::new(side, side)
            }
            Shape::Absent | Shape::Space | Shape::Group(_) => Size::new(0, 0),
        }
    }
}

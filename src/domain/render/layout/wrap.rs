//! Breaking text into lines, and choosing the size at which it fits.

use super::node::Text;
use crate::domain::render::{
    frame::Size,
    text::{Face, Line, line_height, sizes, sizes_near},
    typesetter::Typesetter,
};

/// Text set at one size.
pub struct Paragraph {
    pub size: u32,
    pub lines: Vec<Line>,
    /// From one baseline to the next.
    pub pitch: u32,
    accent_room: u32,
    /// Whether text is left out. An ellipsis then stands for it.
    pub cut: bool,
    /// Whether any line ends where the text has no line break.
    wrapped: bool,
    split_word: bool,
}

impl Paragraph {
    pub fn extent(&self) -> Size {
        let width = self.lines.iter().map(|line| line.width).max();
        Size::new(width.unwrap_or(0), self.height() + self.accent_room)
    }

    /// Without the room that it would like for accents above and below.
    pub fn height(&self) -> u32 {
        match self.lines.len() as u32 {
            0 => 0,
            count => line_height(self.size) + (count - 1) * self.pitch,
        }
    }
}

/// The largest size up to `largest` at which the text fits `room`; failing that, as much
/// as fits at its smallest. A word is split only if no size keeps it whole.
pub fn fit(text: &Text, largest: u32, room: Size, typesetter: &dyn Typesetter) -> Paragraph {
    let set = |size| {
        let face = Face::new(typesetter, size, text.bold);
        let lines = lines_in(room.height, size, text.prose.pitch(size)).min(text.lines);
        wrap(text, face, room.width, lines as usize)
    };
    let mut with_split = None;
    let steps = sizes(largest, text.size).chain(sizes(text.size, text.min_size).skip(1));
    for paragraph in steps.map(set) {
        match paragraph {
            Paragraph { cut: true, .. } if paragraph.size == text.min_size => {
                return with_split.unwrap_or(paragraph);
            }
            Paragraph { cut: true, .. } => {}
            Paragraph {
                split_word: true, ..
            } => {
                if with_split
                    .as_ref()
                    .is_none_or(|_| paragraph.size >= text.size)
                {
                    with_split = Some(paragraph);
                }
            }
            whole if whole.size <= text.size || !whole.wrapped => return whole,
            // Grown text gives up a step or two if that keeps each of its lines in one piece.
            whole => {
                return sizes_near(whole.size, text.size, 7)
                    .map(set)
                    .find(|paragraph| !paragraph.wrapped && !paragraph.cut)
                    .unwrap_or(whole);
            }
        }
    }
    with_split.unwrap_or_else(|| set(text.min_size))
}

/// A few centred lines, made as even as they can be without taking another.
pub fn balance(text: &Text, paragraph: Paragraph, typesetter: &dyn Typesetter) -> Paragraph {
    if paragraph.cut || !paragraph.wrapped {
        return paragraph;
    }
    let face = Face::new(typesetter, paragraph.size, text.bold);
    let width = text.prose.balanced_width(face, paragraph.extent().width);
    wrap(text, face, width, paragraph.lines.len())
}

/// The width of the text's first line, or of as much of it as fits in `most`.
pub fn width(text: &Text, most: u32, typesetter: &dyn Typesetter) -> u32 {
    wrap(text, Face::new(typesetter, text.size, text.bold), most, 1)
        .extent()
        .width
}

fn lines_in(height: u32, size: u32, pitch: u32) -> u32 {
    match height.checked_sub(line_height(size)) {
        Some(spare) => 1 + spare / pitch,
        // One line can do without the padding above and below it.
        None => u32::from(height >= size + size.saturating_sub(16) / 6),
    }
}

/// Looks at no more text than `max_lines` hold, so a long text costs no more than a page.
fn wrap(text: &Text, face: Face, width: u32, max_lines: usize) -> Paragraph {
    let prose = &text.prose;
    let mut paragraph = Paragraph {
        size: face.font.size,
        lines: Vec::new(),
        pitch: prose.pitch(face.font.size),
        accent_room: prose.accent_room(face.font.size),
        cut: false,
        wrapped: false,
        split_word: false,
    };
    let mut start = 0;
    for next in prose.lines(face, width).take(max_lines) {
        paragraph.cut |= next.line.cut;
        paragraph.wrapped |= next.soft;
        paragraph.split_word |= next.split;
        paragraph.lines.push(next.line);
        start = next.rest;
        if (next.split || next.loose) && !text.split {
            break;
        }
    }
    if start < prose.len() {
        paragraph.cut = true;
        if let Some(last) = paragraph.lines.pop() {
            let last = prose.cut_line(face, last.clusters.start, width);
            paragraph.lines.extend(last);
        }
    }
    paragraph
}

//! The countdown's label: one line of text in a row of square cells.

use super::{
    canvas::{Canvas, Pen},
    frame::{Frame, Size},
    layout::Finding,
    palette::Palette,
    text::{Face, Missing, Prose},
    typesetter::Typesetter,
};
use crate::domain::{
    error::{Error, Result},
    limits::PAYLOAD_TEXT_BYTES,
};

/// Draws `text` in black on white, `cell` pixels high and as few cells wide as it needs.
pub fn draw(
    text: &str,
    cell: u32,
    max_cells: u32,
    typesetter: &dyn Typesetter,
) -> Result<(Frame, Vec<Finding>)> {
    let too_long = || {
        let problem = format!(
            "is too long: this label holds {max_cells} Chinese characters ({} px), or about {} \
             Latin letters",
            cell * max_cells,
            max_cells * 7 / 4,
        );
        Error::invalid("prefix", problem)
    };
    if text.len() > PAYLOAD_TEXT_BYTES {
        return Err(too_long());
    }
    let prose = Prose::new(text);
    let mut missing = Missing::default();
    let (mut glyphs, mut width) = (Vec::new(), 0);
    for piece in prose.left_to_right(0..prose.len()) {
        let cluster = prose.shown(&piece);
        // Letters are set smaller than hanzi, so that their tails stay in the cell.
        let letter = cluster.chars().all(|c| c < '\u{2100}');
        let face = Face::new(typesetter, if letter { cell * 7 / 8 } else { cell }, false);
        let glyph = face.glyph(if cluster == "\n" { " " } else { cluster }, &mut missing);
        let baseline = if letter { cell * 13 / 16 } else { cell * 7 / 8 };
        width += glyph.advance;
        if width > cell * max_cells {
            return Err(too_long());
        }
        glyphs.push((glyph, baseline));
    }
    let size = Size::new(width.div_ceil(cell).max(1) * cell, cell);
    let mut canvas = Canvas::new(size, Palette::Red);
    let mut x = (size.width - width) / 2;
    for (glyph, baseline) in glyphs {
        canvas.glyph(&glyph, x as i32, baseline as i32, Pen::BLACK);
        x += glyph.advance;
    }
    Ok((
        canvas.picture.mono,
        missing.finding("prefix").into_iter().collect(),
    ))
}

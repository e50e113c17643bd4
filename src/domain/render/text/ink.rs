//! A line's glyphs in their places, ready to be inked.

use std::sync::Arc;

use super::{
    face::{Face, Missing},
    line::{ELLIPSIS, Line},
    prose::{Prose, Style},
};
use crate::domain::render::{
    canvas::{Canvas, Pen, rect},
    palette::Ink,
    typesetter::Glyph,
};

struct Placed {
    glyph: Arc<Glyph>,
    /// From the line's left end: where its room starts, where its pen is, and where it ends.
    from: i32,
    pen: i32,
    to: i32,
    style: Style,
}

pub struct GlyphRun {
    glyphs: Vec<Placed>,
    size: u32,
}

impl GlyphRun {
    pub fn new(prose: &Prose, line: &Line, face: Face, missing: &mut Missing) -> Self {
        let (mut glyphs, mut x) = (Vec::with_capacity(line.clusters.len() + 1), 0);
        let mut add = |glyph: Arc<Glyph>, gap_before: i32, style| {
            let (from, to) = (x, x + gap_before + glyph.advance as i32);
            glyphs.push(Placed {
                glyph,
                from,
                pen: from + gap_before,
                to,
                style,
            });
            x = to;
        };
        let dots = line.cut.then(|| face.glyph(ELLIPSIS, missing));
        let (before, after) = match prose.is_rtl_at(line.clusters.start) {
            true => (dots, None),
            false => (None, dots),
        };
        if let Some(dots) = before {
            add(dots, 0, Style::default());
        }
        for piece in prose.left_to_right(line.clusters.clone()) {
            let style = prose.clusters[piece.start].style;
            let mut glyph = face.styled(style).glyph(prose.shown(&piece), missing);
            if style.italic {
                glyph = Arc::new(glyph.slanted(face.font.size));
            }
            add(
                glyph,
                prose.gap_before(face, &piece, line.clusters.start),
                style,
            );
        }
        if let Some(dots) = after {
            add(dots, 0, Style::default());
        }
        let size = face.font.size;
        Self { glyphs, size }
    }

    /// How far its ink reaches above and below the baseline.
    pub fn reach(&self) -> (i32, i32) {
        self.glyphs
            .iter()
            .fold((0, 0), |(above, below), Placed { glyph, .. }| {
                (
                    above.max(glyph.top),
                    below.max(glyph.height as i32 - glyph.top),
                )
            })
    }

    /// Strikes all of it through.
    pub fn strike(&mut self) {
        self.glyphs
            .iter_mut()
            .for_each(|placed| placed.style.strike = true);
    }

    pub fn paint(&self, canvas: &mut Canvas, x: u32, baseline: i32, pen: Pen, background: Pen) {
        let red = if background.colour == Ink::Red {
            pen
        } else {
            background.under(Ink::Red)
        };
        for placed in &self.glyphs {
            let pen = if placed.style.red { red } else { pen };
            canvas.glyph(&placed.glyph, x as i32 + placed.pen, baseline, pen);
            if placed.style.strike {
                let y = baseline - (self.size * 3 / 8) as i32;
                let width = (placed.to - placed.from).max(0) as u32;
                let left = x.saturating_add_signed(placed.from);
                canvas.fill(
                    rect(left, y.max(0) as u32, width, self.size.div_ceil(24)),
                    pen,
                );
            }
        }
    }
}

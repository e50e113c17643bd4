//! Flat shapes, inked at once into the picture with colour and the picture without.

use super::{
    frame::{Frame, Picture, Rect, Size},
    palette::{Ink, Palette},
    typesetter::Glyph,
};

/// An ink as it was asked for, and what stands for it on the panel, with colour and without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    pub colour: Ink,
    shown: Ink,
    mono: Ink,
    palette: Palette,
}

/// The ink that reads best on `background`.
pub fn contrast(background: Ink) -> Ink {
    match background {
        Ink::White | Ink::Yellow | Ink::Grey(128..) => Ink::Black,
        _ => Ink::White,
    }
}

impl Pen {
    pub const WHITE: Self = Self::plain(Ink::White, Palette::Mono);
    pub const BLACK: Self = Self::plain(Ink::Black, Palette::Mono);

    /// For white or black, which every palette has.
    pub const fn plain(ink: Ink, palette: Palette) -> Self {
        Self {
            colour: ink,
            shown: ink,
            mono: ink,
            palette,
        }
    }

    /// The pen for `ink` on this background. What differs from the background in colour also
    /// differs from it on a panel that lacks either, so red on black stays readable.
    pub fn under(self, ink: Ink) -> Self {
        if ink == self.colour {
            return self;
        }
        let usable = self.palette.has(ink) && ink != self.shown;
        Self {
            colour: ink,
            shown: if usable { ink } else { contrast(self.shown) },
            mono: contrast(self.mono),
            palette: self.palette,
        }
    }
}

pub struct Canvas {
    pub picture: Picture,
    /// Nothing is inked outside this. It lies within the picture.
    pub clip: Rect,
}

pub fn rect(x: u32, y: u32, width: u32, height: u32) -> Rect {
    Rect {
        x,
        y,
        width,
        height,
    }
}

/// The part of `inner` that lies in `outer`; it may be empty.
pub fn within(inner: Rect, outer: Rect) -> Rect {
    let (right, bottom) = (outer.x + outer.width, outer.y + outer.height);
    let (x, y) = (
        inner.x.clamp(outer.x, right),
        inner.y.clamp(outer.y, bottom),
    );
    let width = (inner.x + inner.width).clamp(x, right) - x;
    rect(x, y, width, (inner.y + inner.height).clamp(y, bottom) - y)
}

pub fn inset(area: Rect, x: u32, y: u32) -> Rect {
    let (width, height) = (
        area.width.saturating_sub(2 * x),
        area.height.saturating_sub(2 * y),
    );
    within(rect(area.x + x, area.y + y, width, height), area)
}

impl Canvas {
    pub fn new(size: Size, palette: Palette) -> Self {
        Self {
            picture: Picture {
                colour: Frame::white(size, palette),
                mono: Frame::white(size, palette),
            },
            clip: rect(0, 0, size.width, size.height),
        }
    }

    /// The pen's indexes in the picture with colour and the one without.
    fn indexes(&self, pen: Pen) -> (u8, u8) {
        let palette = self.picture.colour.palette();
        (palette.index(pen.shown), palette.index(pen.mono))
    }

    pub fn fill(&mut self, area: Rect, pen: Pen) {
        let (colour, mono) = self.indexes(pen);
        let area = within(area, self.clip);
        let stride = self.picture.colour.size().width;
        for y in area.y..area.y + area.height {
            let start = (y * stride + area.x) as usize;
            let row = start..start + area.width as usize;
            self.picture.colour.indexes_mut()[row.clone()].fill(colour);
            self.picture.mono.indexes_mut()[row].fill(mono);
        }
    }

    /// Every third pixel of a thin strip, along its length.
    pub fn dotted(&mut self, area: Rect, pen: Pen) {
        let thickness = area.width.min(area.height).max(1);
        let steps = (0..area.width.max(area.height)).step_by(3 * thickness as usize);
        for step in steps {
            let dot = match area.width >= area.height {
                true => rect(area.x + step, area.y, thickness, thickness),
                false => rect(area.x, area.y + step, thickness, thickness),
            };
            self.fill(within(dot, area), pen);
        }
    }

    pub fn rounded(&mut self, area: Rect, radius: u32, pen: Pen) {
        let radius = radius.min(area.width / 2).min(area.height / 2);
        for row in 0..radius {
            let (r, rise) = (radius as f32, (radius - row) as f32 - 0.5);
            let cut = (r - (r * r - rise * rise).sqrt()).round() as u32;
            for y in [area.y + row, area.y + area.height - 1 - row] {
                self.fill(rect(area.x + cut, y, area.width - 2 * cut, 1), pen);
            }
        }
        self.fill(inset(area, 0, radius), pen);
    }

    /// A rounded rectangle of `background` with an edge of `pen`.
    pub fn framed(&mut self, area: Rect, radius: u32, edge: u32, pen: Pen, background: Pen) {
        if edge > 0 {
            self.rounded(area, radius, pen);
        }
        self.rounded(
            inset(area, edge, edge),
            radius.saturating_sub(edge),
            background,
        );
    }

    /// Drawn with a square of this thickness, whose top left corner runs between the points.
    pub fn line(&mut self, from: (u32, u32), to: (u32, u32), thickness: u32, pen: Pen) {
        let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).max(1);
        for step in 0..=steps {
            let mix = |a: u32, b: u32| (a * (steps - step) + b * step + steps / 2) / steps;
            self.fill(
                rect(mix(from.0, to.0), mix(from.1, to.1), thickness, thickness),
                pen,
            );
        }
    }

    /// A glyph that would poke out of the clip, as a tall accent may, is made to fit it
    /// without leaving the baseline.
    pub fn glyph(&mut self, glyph: &Glyph, x: i32, baseline: i32, pen: Pen) {
        let clip = self.clip;
        let above = baseline - clip.y as i32;
        let below = clip.height as i32 - above;
        let squashed;
        let glyph = if glyph.top > above || glyph.height as i32 - glyph.top > below {
            squashed = glyph.squashed(above, below);
            &squashed
        } else {
            glyph
        };
        // It starts at the clip's left edge or within it, so only its right can be cut off.
        let left = (x + glyph.left)
            .min((clip.x + clip.width) as i32 - glyph.width as i32)
            .max(clip.x as i32) as usize;
        let width = glyph.width.min(clip.width) as usize;
        let stride = self.picture.colour.size().width as usize;
        let (colour, mono) = self.indexes(pen);
        for (frame, index) in [
            (&mut self.picture.colour, colour),
            (&mut self.picture.mono, mono),
        ] {
            let pixels = frame.indexes_mut();
            let rows = glyph
                .dots
                .chunks(glyph.width.max(1) as usize)
                .zip(baseline - glyph.top..);
            for (dots, y) in rows.filter(|&(_, y)| (y as u32).wrapping_sub(clip.y) < clip.height) {
                let row = &mut pixels[y as usize * stride + left..][..width];
                for (pixel, &dot) in row.iter_mut().zip(dots) {
                    // A mask, as a branch on each dot would often be mispredicted.
                    *pixel ^= (*pixel ^ index) & 0u8.wrapping_sub(dot.into());
                }
            }
        }
    }
}

//! Icons, list markers, rules, progress bars, gauges, marks and QR codes.

use qrcodegen::QrCode;

use super::{
    draft::LOST,
    painter::{Painter, Target},
};
use crate::domain::render::{
    canvas::{Pen, inset, rect, within},
    finding::Kind,
    frame::{Rect, Size},
    layout::node::{Block, Text, qr_modules},
    style::{Align, Mark, Valign},
    text::{Face, Missing, Prose, SMALLEST, line_height},
};

/// The inner radius of a gauge's ring.
fn inner_radius(radius: u32) -> u32 {
    radius.saturating_sub((radius / 5).max(5))
}

impl Painter<'_> {
    pub fn icon(&mut self, icon: &str, asked: u32, target: Target) {
        let size = asked.min(target.area.width).min(target.area.height);
        if size < asked.min(10) {
            return self.no_room(target);
        }
        self.report_shrunk(target.name, asked, size, 1);
        let mut missing = Missing::default();
        let glyph = Face::new(self.typesetter, size, false).glyph(icon, &mut missing);
        let square = target.aligned(Size::new(size, size), 0);
        let x = square.x as i32 + (size as i32 - glyph.width as i32) / 2;
        let y = square.y as i32 + (size as i32 - glyph.height as i32) / 2;
        self.draft
            .canvas
            .glyph(&glyph, x - glyph.left, y + glyph.top, target.pen);
        self.draft.findings.extend(missing.finding(target.name));
    }

    pub fn mark(&mut self, mark: Mark, size: u32, target: Target) {
        let (canvas, area) = (&mut self.draft.canvas, target.area);
        let side = match mark {
            Mark::Bullet => size / 4 + 1,
            _ => mark.width(size),
        };
        let x = area.x + area.width.saturating_sub(side) / 2;
        let y = area.y + (line_height(size) - side).div_ceil(2);
        let (square, thickness) = (rect(x, y, side, side), (size + 4) / 12);
        match mark {
            Mark::Bullet => canvas.rounded(square, side, target.pen),
            Mark::Unchecked => {
                canvas.framed(square, side / 5, thickness, target.pen, target.background)
            }
            Mark::Checked => {
                canvas.rounded(square, side / 5, target.pen);
                let thickness = thickness.max(2);
                let at = |u: u32, v: u32| {
                    (
                        x + (side - thickness) * u / 100,
                        y + (side - thickness) * v / 100,
                    )
                };
                canvas.line(at(20, 52), at(42, 75), thickness, target.background);
                canvas.line(at(42, 75), at(84, 28), thickness, target.background);
            }
        }
    }

    /// Along the longer side of its room. A width or height that is given is filled.
    pub fn rule(&mut self, thickness: u32, dotted: bool, block: &Block, target: Target) {
        let Size { width, height } = target.area.size();
        let size = match width >= height {
            true => Size::new(width, block.height.unwrap_or(thickness).min(height)),
            false => Size::new(block.width.unwrap_or(thickness).min(width), height),
        };
        match dotted {
            true => self
                .draft
                .canvas
                .dotted(target.aligned(size, 1), target.pen),
            false => self.draft.canvas.fill(target.aligned(size, 1), target.pen),
        }
    }

    pub fn bar(&mut self, share: f64, thickness: u32, from_right: bool, target: Target) {
        let size = Size::new(target.area.width, thickness.min(target.area.height));
        // Any smaller, and its outline alone would look like a full bar.
        if size.width.min(size.height) < 3 {
            return self.no_room(target);
        }
        self.report_shrunk(target.name, thickness, size.height, 4);
        let track = target.aligned(size, 1);
        let canvas = &mut self.draft.canvas;
        canvas.framed(track, size.height / 2, 1, target.pen, target.background);
        let padding = if size.height >= 8 { 2 } else { 1 };
        let full = inset(track, padding, padding);
        let width = (f64::from(full.width) * share).ceil() as u32;
        let x = full.x + u32::from(from_right) * (full.width - width);
        canvas.clip = within(Rect { x, width, ..full }, target.area);
        canvas.rounded(full, full.height / 2, target.pen);
    }

    /// Half a ring, filled from the left, with the reading inside or below it.
    pub fn gauge(&mut self, share: f64, reading: &str, target: Target) {
        let Rect { width, height, .. } = target.area;
        let radius = (width / 2).min(height);
        if radius < 20 {
            return self.no_room(target);
        }
        let prose = Prose::new(reading);
        let needed = prose.width(Face::new(self.typesetter, SMALLEST, true), prose.len());
        let half = inner_radius(radius) * 4 / 5;
        // A reading that is too wide for the dial stands below a smaller one.
        let below = match needed > 2 * half {
            true => line_height(SMALLEST),
            false => 0,
        };
        let radius = radius.min(height.saturating_sub(below));
        let dial = target.aligned(Size::new(2 * radius, radius + below), 1);
        self.arc(dial, share, target);
        let (area, largest) = if below > 0 {
            (rect(target.area.x, dial.y + radius, width, below), SMALLEST)
        } else {
            let height = (inner_radius(radius) * 3 / 5).max(SMALLEST);
            let (x, y) = (dial.x + radius - half, dial.y + radius - height);
            (rect(x, y, 2 * half, height), height.min(96))
        };
        let words = Target {
            area,
            align: Some(Align::Center),
            valign: Some(Valign::Bottom),
            ..target
        };
        let mut text = Text::plain(reading, SMALLEST, true);
        (text.max_size, text.lines) = (largest, 1);
        self.text(&text, words);
    }

    /// A half ring as wide as `dial`, filled from the left.
    fn arc(&mut self, dial: Rect, share: f64, target: Target) {
        let radius = dial.width / 2;
        let (outer, inner) = (radius as f32, inner_radius(radius) as f32);
        let edge = radius.div_ceil(64) as f32;
        for (x, y) in (0..radius).flat_map(|y| (0..2 * radius).map(move |x| (x, y))) {
            let (left, up) = (outer - x as f32 - 0.5, outer - y as f32 - 0.5);
            let distance = (left * left + up * up).sqrt();
            let outline = distance > outer - edge || distance < inner + edge || up < edge;
            let filled = || f64::from(up.atan2(left)) < share * std::f64::consts::PI;
            if (inner..outer).contains(&distance) && (outline || filled()) {
                let dot = rect(dial.x + x, dial.y + y, 1, 1);
                self.draft.canvas.fill(dot, target.pen);
            }
        }
    }

    /// Each mark is in the middle of an equal share of the width.
    pub fn marks(&mut self, values: &[Option<f64>], target: Target) {
        let (area, count) = (target.area, values.len().max(1) as u32);
        let cell = (area.width / count).min(area.height);
        if cell < 4 {
            return self.no_room(target);
        }
        let side = cell - cell.div_ceil(5);
        let (canvas, thickness) = (&mut self.draft.canvas, side.div_ceil(16));
        for (index, value) in (0..).zip(values) {
            let x = area.x + area.width * (2 * index + 1) / (2 * count) - side / 2;
            let y = area.y + (area.height - side) / 2;
            let square = rect(x, y, side, side);
            match *value {
                None => {}
                Some(0.0) => {
                    canvas.framed(square, side / 4, thickness, target.pen, target.background)
                }
                Some(0.0..) => canvas.rounded(square, side / 4, target.pen),
                Some(_) => {
                    let (red, thickness) = (target.accent(), side.div_ceil(7));
                    let (right, bottom) = (x + side - thickness, y + side - thickness);
                    canvas.line((x, y), (right, bottom), thickness, red);
                    canvas.line((x, bottom), (right, y), thickness, red);
                }
            }
        }
    }

    pub fn qr(&mut self, code: &QrCode, target: Target) {
        let modules = qr_modules(code);
        let scale = target.area.width.min(target.area.height) / modules;
        if scale < 2 {
            let (needs, has) = (2 * modules, target.area.size());
            let fate = ["was not drawn", "has 1 px modules, too small to scan"][scale as usize];
            let message = format!(
                "the QR code {fate}: it needs {needs}x{needs} px and has {has}; \
                 shorten its text or give it more room"
            );
            self.report(target.name, Kind::SmallQr, 10 * LOST * (2 - scale), message);
        }
        let square = target.aligned(Size::new(modules * scale, modules * scale), 1);
        self.draft.canvas.fill(square, Pen::WHITE);
        for (x, y) in (0..modules).flat_map(|y| (0..modules).map(move |x| (x, y))) {
            if code.get_module(x as i32 - 2, y as i32 - 2) {
                let module = rect(square.x + x * scale, square.y + y * scale, scale, scale);
                self.draft.canvas.fill(module, Pen::BLACK);
            }
        }
    }
}

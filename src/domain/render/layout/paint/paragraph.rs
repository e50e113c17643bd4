//! Painting a text element, and reporting what became of it.

use super::{
    draft::LOST,
    painter::{Painter, Target},
};
use crate::domain::{
    error::quote,
    render::{
        finding::Kind,
        frame::Size,
        layout::{
            node::Text,
            wrap::{self, Paragraph},
        },
        style::Align,
        text::{Face, GlyphRun, Missing, ascent},
    },
};

impl Painter<'_> {
    pub fn text(&mut self, text: &Text, target: Target) {
        let prose = &text.prose;
        if prose.is_empty() {
            return;
        }
        let mut paragraph = wrap::fit(text, text.max_size, target.area.size(), self.typesetter);
        if target.align == Some(Align::Center) {
            paragraph = wrap::balance(text, paragraph, self.typesetter);
        }
        let face = Face::new(self.typesetter, paragraph.size, text.bold);
        let mut missing = Missing::default();
        let ink = |line| GlyphRun::new(prose, line, face, &mut missing);
        let runs: Vec<_> = paragraph.lines.iter().map(ink).collect();
        let Some(mut baseline) = first_baseline(&paragraph, &runs, target) else {
            return self.no_room(target);
        };
        let canvas = &mut self.draft.canvas;
        canvas.clip = target.area;
        for (line, mut run) in paragraph.lines.iter().zip(runs) {
            let usual = Align::start(prose.is_rtl_at(line.clusters.start));
            let x = target.aligned(Size::new(line.width, 0), usual as u32).x;
            if text.strike {
                run.strike();
            }
            run.paint(canvas, x, baseline, target.pen, target.background);
            baseline += paragraph.pitch as i32;
        }
        self.draft.text.push(prose.drawn(&paragraph.lines));
        self.draft.findings.extend(missing.finding(target.name));
        self.report_shrunk(target.name, text.size, paragraph.size, 1);
        if let Some(line) = paragraph.lines.iter().find(|line| line.cut) {
            let (count, total) = (line.clusters.end, prose.len());
            let end = quote(prose.slice(count.saturating_sub(12)..count));
            let (loss, message) = match count {
                0 => (
                    LOST,
                    format!(
                        "was cut at its start: it has only {} px",
                        target.area.size()
                    ),
                ),
                _ => (
                    (8 + 24 * (total - count) / total) as u32,
                    format!("was cut after {end}: {count} of {total} characters fit"),
                ),
            };
            self.report(target.name, Kind::Cut, loss, message);
        }
    }
}

/// Where tall accents or deep tails would leave the area, all lines move to keep them in.
fn first_baseline(paragraph: &Paragraph, runs: &[GlyphRun], target: Target) -> Option<i32> {
    let height = paragraph.height();
    let top = target.aligned(Size::new(0, height), 0).y + ascent(paragraph.size);
    let usual = top as i32 - height.saturating_sub(target.area.height).div_ceil(2) as i32;
    let lower_lines = (runs.len() as i32 - 1) * paragraph.pitch as i32;
    let highest = target.area.y as i32 + runs.first()?.reach().0;
    let lowest = (target.area.y + target.area.height) as i32 - runs.last()?.reach().1 - lower_lines;
    Some(usual.clamp(highest.min(lowest), highest.max(lowest)))
}

//! Painting a page of Markdown, and reporting what it leaves out.

use std::rc::Rc;

use super::{
    draft::LOST,
    painter::{Painter, Target},
};
use crate::domain::{
    error::quote,
    render::{
        canvas::rect,
        finding::Kind,
        frame::{Rect, Size},
        layout::node::Markdown,
        markdown::{Part, Stroke, Typeset, Words},
        style::Align,
        text::{Face, GlyphRun, Line, Missing, Prose, ascent, line_height},
    },
};

/// The lines that were drawn of each text, in the order of their first lines.
#[derive(Default)]
struct Drawn<'a>(Vec<(&'a Rc<Prose>, Vec<&'a Line>)>);

impl<'a> Drawn<'a> {
    fn add(&mut self, Words { prose, line, .. }: &'a Words) {
        let mut earlier = self.0.iter_mut().rev().filter(|_| line.clusters.start > 0);
        match earlier.find(|(known, _)| Rc::ptr_eq(known, prose)) {
            Some((_, lines)) => lines.push(line),
            None => self.0.push((prose, vec![line])),
        }
    }
}

impl Painter<'_> {
    pub fn markdown(&mut self, markdown: &Markdown, target: Target) {
        let typeset = markdown.fit(
            markdown.max_size,
            target.area.size(),
            target.align,
            self.typesetter,
        );
        if !typeset.rows.is_empty() {
            self.report_shrunk(target.name, markdown.size, typeset.size, 1);
        }
        self.typeset(&typeset, target);
    }

    pub fn typeset(&mut self, typeset: &Typeset, target: Target) {
        if typeset.rows.is_empty() {
            if typeset.overflows {
                self.no_room(target);
            }
            return;
        }
        let (mut drawn, mut missing) = (Drawn::default(), Missing::default());
        let squeeze = typeset
            .height()
            .saturating_sub(target.area.height)
            .div_ceil(2);
        let mut y = target.aligned(Size::new(0, typeset.height()), 0).y;
        for (index, row) in typeset.rows.iter().enumerate() {
            let gap = if index > 0 { row.gap } else { 0 };
            y += gap;
            let baseline = (y + row.baseline).saturating_sub(squeeze);
            for (column, part) in &row.parts {
                let area = rect(target.area.x + column.x, y, column.width, row.height);
                match part {
                    Part::Words(words) => {
                        let (prose, line) = (&words.prose, &words.line);
                        let rtl = column.rtl.unwrap_or(prose.is_rtl_at(line.clusters.start));
                        let align = column.align.unwrap_or(Align::start(rtl));
                        let x = area.x + area.width.saturating_sub(line.width) * align as u32 / 2;
                        let face = Face::new(self.typesetter, words.size, words.bold);
                        let canvas = &mut self.draft.canvas;
                        GlyphRun::new(prose, line, face, &mut missing).paint(
                            canvas,
                            x,
                            baseline as i32,
                            target.pen,
                            target.background,
                        );
                        drawn.add(words);
                    }
                    Part::Mark(mark, size) => {
                        let y = baseline.saturating_sub(ascent(*size));
                        let area = rect(area.x, y, area.width, line_height(*size));
                        self.mark(*mark, *size, Target { area, ..target });
                    }
                    Part::Stroke(stroke) => self.stroke(*stroke, area, target),
                    Part::Continued(stroke) => {
                        let area = rect(area.x, y - gap, area.width, row.height + gap);
                        self.stroke(*stroke, area, target);
                    }
                }
            }
            y += row.height;
        }
        let texts = drawn
            .0
            .iter()
            .map(|(prose, lines)| prose.drawn(lines.iter().copied()));
        self.draft.text.extend(texts);
        self.draft.findings.extend(missing.finding(target.name));
        self.report_cut(typeset, &drawn, target);
    }

    fn stroke(&mut self, stroke: Stroke, mut area: Rect, target: Target) {
        let canvas = &mut self.draft.canvas;
        match stroke {
            Stroke::Solid => canvas.fill(area, target.pen),
            Stroke::Red => canvas.fill(area, target.accent()),
            Stroke::Dotted => {
                // The dots of a bar keep their step from one row to the next.
                if area.height > area.width {
                    let skipped = area.y.next_multiple_of(3) - area.y;
                    (area.y, area.height) = (area.y + skipped, area.height.saturating_sub(skipped));
                }
                canvas.dotted(area, target.pen);
            }
        }
    }

    fn report_cut(&mut self, typeset: &Typeset, drawn: &Drawn, target: Target) {
        let mut lines = drawn
            .0
            .iter()
            .flat_map(|(prose, lines)| lines.iter().map(move |line| (prose, line)));
        let shown: usize = lines.clone().map(|(_, line)| line.clusters.len()).sum();
        let last = lines.clone().next_back().filter(|_| typeset.overflows);
        let Some((prose, line)) = lines.rfind(|(_, line)| line.cut).or(last) else {
            return;
        };
        let (end, total) = (line.clusters.end, typeset.length.max(shown).max(1));
        let after = quote(prose.slice(end.saturating_sub(24)..end));
        let message = match typeset.overflows {
            // The numbers of a list are shown, but are not among the text's characters.
            true if shown == total => format!("was cut after {after}, near its end"),
            true => format!("was cut after {after}: about {shown} of {total} characters fit"),
            false => format!("was cut after {after}: a number is wider than the line"),
        };
        let loss = 8 + (LOST as usize - 16) * (total - shown) / total;
        self.report(target.name, Kind::Cut, loss as u32, message);
    }
}

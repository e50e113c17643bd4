//! A text cut into clusters, each with its style, its direction and the break after it.

use std::ops::Range;

use unicode_bidi::{BidiInfo, Level};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    breaks::{self, Break},
    clean::{clean, has_right_to_left, is_direction_mark, normalize},
    sizes::line_pitch,
};
use crate::domain::render::typesetter::Script;

/// The most clusters that are shaped together.
const LONGEST_PIECE: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub strike: bool,
    pub code: bool,
    pub red: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Cluster {
    bytes: Range<usize>,
    pub after: Break,
    pub style: Style,
    level: Level,
    /// Whether its paragraph runs from right to left.
    rtl: bool,
    /// Whether it is shaped together with the next.
    joins: bool,
}

#[derive(Clone, Debug)]
pub struct Prose {
    text: String,
    pub(super) clusters: Vec<Cluster>,
    /// Whether it has a script whose marks reach far above or below the line.
    tall: bool,
    /// Whether any of it runs from right to left.
    bidi: bool,
}

impl Prose {
    pub fn new(text: &str) -> Self {
        Self::of(clean(text), &[])
    }

    /// Blanks are kept as they are given.
    pub fn styled(spans: &[(String, Style)]) -> Self {
        let bidi = spans.iter().any(|(text, _)| has_right_to_left(text));
        let (mut text, mut styles) = (String::new(), Vec::new());
        for (span, style) in spans {
            text += &normalize(span, bidi);
            styles.push((text.len(), *style));
        }
        Self::of(text, &styles)
    }

    /// Each style holds up to its byte.
    fn of(text: String, styles: &[(usize, Style)]) -> Self {
        let bidi = has_right_to_left(&text);
        let ranges: Vec<_> = text
            .grapheme_indices(true)
            .filter(|(_, cluster)| !(bidi && cluster.starts_with(is_direction_mark)))
            .map(|(start, cluster)| start..start + cluster.len())
            .collect();
        let breaks = breaks::find(&text, &ranges);
        let mut styles = styles.iter().peekable();
        let cluster = |(bytes, after): (Range<usize>, Break)| {
            while styles.next_if(|(end, _)| *end <= bytes.start).is_some() {}
            Cluster {
                bytes,
                after,
                style: styles.peek().map(|(_, style)| *style).unwrap_or_default(),
                level: Level::ltr(),
                rtl: false,
                joins: false,
            }
        };
        let mut prose = Self {
            clusters: ranges.into_iter().zip(breaks).map(cluster).collect(),
            text,
            tall: false,
            bidi,
        };
        if bidi {
            prose.direct();
        }
        if !prose.text.is_ascii() {
            prose.join();
        }
        prose
    }

    /// Gives each cluster its direction, by UAX #9.
    fn direct(&mut self) {
        let info = BidiInfo::new(&self.text, None);
        let mut paragraphs = info.paragraphs.iter().peekable();
        for cluster in &mut self.clusters {
            let start = cluster.bytes.start;
            while paragraphs
                .next_if(|paragraph| paragraph.range.end <= start)
                .is_some()
            {}
            cluster.rtl = paragraphs
                .peek()
                .is_some_and(|paragraph| paragraph.level.is_rtl());
            cluster.level = info.levels[start];
        }
        // Left to those rules, -3 °C would read C° 3-.
        let mut start = 0;
        for end in 1..=self.len() {
            if self.clusters[end - 1].after == Break::Never {
                continue;
            }
            let number = self.slice(start..end);
            let is_signed = number.starts_with(['-', '−', '+']) || number.contains('°');
            let digit = (start..end).find(|&at| self.get(at).starts_with(char::is_numeric));
            if let Some(digit) = digit.filter(|_| is_signed && !has_right_to_left(number)) {
                let level = self.clusters[digit].level;
                self.clusters[start..end]
                    .iter_mut()
                    .for_each(|cluster| cluster.level = level);
            }
            start = end;
        }
    }

    fn join(&mut self) {
        let (mut length, mut before) = (0, None);
        for at in 0..self.len() {
            // Digits run from left to right in any script, so they are no part of a word.
            let text = self.get(at);
            let script = Script::of(text).filter(|_| !text.starts_with(char::is_numeric));
            self.tall |= script.is_some_and(|script| script != Script::Hebrew);
            if script.is_some() && script == before && length < LONGEST_PIECE {
                let Cluster { style, level, .. } = self.clusters[at];
                let last = &mut self.clusters[at - 1];
                last.joins =
                    last.after != Break::Allowed && (last.style, last.level) == (style, level);
                length = if last.joins { length + 1 } else { 1 };
            } else {
                length = 1;
            }
            before = script;
        }
    }

    pub fn len(&self) -> usize {
        self.clusters.len()
    }

    pub fn is_empty(&self) -> bool {
        self.clusters.is_empty()
    }

    pub fn get(&self, index: usize) -> &str {
        &self.text[self.clusters[index].bytes.clone()]
    }

    /// The text of some clusters.
    pub fn slice(&self, clusters: Range<usize>) -> &str {
        match &self.clusters[clusters] {
            [] => "",
            [only] => &self.text[only.bytes.clone()],
            [first, .., last] => &self.text[first.bytes.start..last.bytes.end],
        }
    }

    /// Whether it starts from the right, so that its marker or indent belongs there.
    pub fn is_rtl(&self) -> bool {
        self.is_rtl_at(0)
    }

    /// Whether the paragraph with this cluster runs from right to left.
    pub fn is_rtl_at(&self, index: usize) -> bool {
        self.clusters.get(index).is_some_and(|cluster| cluster.rtl)
    }

    /// From one baseline to the next.
    pub fn pitch(&self, size: u32) -> u32 {
        line_pitch(size) + self.accent_room(size)
    }

    /// The height that a line needs for its accents and vowel signs, beyond that of any line.
    pub fn accent_room(&self, size: u32) -> u32 {
        u32::from(self.tall) * (size / 6).max(3)
    }

    /// The parts that are drawn as one glyph each: clusters, and words that are shaped.
    pub(super) fn pieces(&self, clusters: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut end = clusters.start;
        std::iter::from_fn(move || {
            let start = end;
            end = (start..clusters.end)
                .find(|&at| !self.clusters[at].joins || at + 1 == clusters.end)?
                + 1;
            Some(start..end)
        })
    }

    /// The pieces of a line, in the order in which they stand.
    pub fn left_to_right(&self, clusters: Range<usize>) -> Vec<Range<usize>> {
        let pieces: Vec<_> = self.pieces(clusters).collect();
        if !self.bidi {
            return pieces;
        }
        let levels: Vec<_> = pieces
            .iter()
            .map(|piece| self.clusters[piece.start].level)
            .collect();
        let order = BidiInfo::reorder_visual(&levels).into_iter();
        order.map(|at| pieces[at].clone()).collect()
    }

    /// The text to draw for a piece. Brackets turn round where the text runs from the right.
    pub fn shown(&self, piece: &Range<usize>) -> &str {
        const PAIRS: [[&str; 2]; 7] = [
            ["(", ")"],
            ["[", "]"],
            ["{", "}"],
            ["<", ">"],
            ["«", "»"],
            ["‹", "›"],
            ["≤", "≥"],
        ];
        let text = self.slice(piece.clone());
        if self.clusters[piece.start].level.is_ltr() {
            return text;
        }
        let mirrored =
            |pair: &[&'static str; 2]| Some(pair[1 - pair.iter().position(|&one| one == text)?]);
        PAIRS.iter().find_map(mirrored).unwrap_or(text)
    }
}

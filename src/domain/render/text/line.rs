//! Filling lines with as much of a text as they hold.

use std::{iter, ops::Range};

use super::{breaks::Break, face::Face, prose::Prose};

pub const ELLIPSIS: &str = "…";
/// The start of a number could be taken for the whole, unless it has more clusters than this.
const LONGEST_QUANTITY: usize = 20;
/// No line holds more clusters than this.
const MEASURED: usize = 400;
const BALANCED_LINES: usize = 5;

#[derive(Clone)]
pub struct Line {
    pub clusters: Range<usize>,
    /// With the ellipsis, if the line has one.
    pub width: u32,
    /// Whether it ends in an ellipsis.
    pub cut: bool,
}

/// A line, and how it came to end.
pub struct Wrapped {
    pub line: Line,
    /// Where the next line starts.
    pub rest: usize,
    /// Whether it ends where the text has no line break.
    pub soft: bool,
    /// Whether it ends within a word.
    pub split: bool,
    /// Whether it ends within a URL or a very long token.
    pub loose: bool,
}

/// A place at which a line could end. Blanks before `rest` hang past its `width`.
#[derive(Clone, Copy)]
struct LineEnd {
    end: usize,
    width: u32,
    rest: usize,
}

/// The places within its width at which a line could end.
#[derive(Default)]
struct Candidates {
    /// The end of its paragraph.
    whole: Option<LineEnd>,
    /// The last for each kind of `Break`.
    last: [Option<LineEnd>; 4],
}

impl Candidates {
    fn furthest(&self, least: Break) -> Option<LineEnd> {
        let stops = self.last[least as usize..].iter().flatten();
        stops.max_by_key(|stop| stop.rest).copied()
    }
}

fn is_blank(cluster: &str) -> bool {
    matches!(cluster, " " | "\u{3000}")
}

impl Prose {
    /// Its lines. They end early if not even one cluster fits.
    pub fn lines(&self, face: Face, width: u32) -> impl Iterator<Item = Wrapped> {
        let mut start = 0;
        iter::from_fn(move || {
            let next = (start < self.len()).then(|| self.line(face, start, width))??;
            start = next.rest;
            Some(next)
        })
    }

    /// The width of its first `most` clusters on one line.
    pub fn width(&self, face: Face, most: usize) -> u32 {
        let step = |pen: u32, piece| pen.saturating_add_signed(self.step(face, &piece, 0));
        self.pieces(0..self.len().min(most)).fold(0, step)
    }

    /// The width of its widest word and of its widest line, going by its start if it is long.
    pub fn widths(&self, face: Face) -> (u32, u32) {
        let (mut widest_word, mut widest_line) = (0, 0);
        let (mut word, mut line) = (0u32, 0u32);
        for piece in self.pieces(0..self.len().min(MEASURED)) {
            match self.get(piece.start) {
                "\n" => (word, line) = (0, 0),
                text => {
                    let step = self.step(face, &piece, 0);
                    (word, line) = (
                        word.saturating_add_signed(step),
                        line.saturating_add_signed(step),
                    );
                    if !is_blank(text) {
                        (widest_word, widest_line) = (widest_word.max(word), widest_line.max(line));
                    }
                }
            }
            if self.clusters[piece.end - 1].after >= Break::Loose {
                word = 0;
            }
        }
        (widest_word, widest_line)
    }

    /// The least width, up to `most`, at which a few lines take no more than they do at `most`.
    /// Centred in that, they are as even as they can be.
    pub fn balanced_width(&self, face: Face, most: u32) -> u32 {
        // The number of lines and their width, unless they are many or part a word.
        let measure = |width| {
            let (mut count, mut widest, mut rest) = (0, 0, 0);
            for next in self.lines(face, width) {
                if next.split || next.loose || next.line.cut || count == BALANCED_LINES {
                    return None;
                }
                (count, widest, rest) = (count + 1, widest.max(next.line.width), next.rest);
            }
            (rest == self.len()).then_some((count, widest))
        };
        let Some((count @ 2.., mut best)) = measure(most) else {
            return most;
        };
        while let Some((_, narrower)) =
            measure(best.saturating_sub(1)).filter(|&(lines, width)| lines <= count && width < best)
        {
            best = narrower;
        }
        best
    }

    /// The pixels to add before a piece of the line from `start`.
    pub(super) fn gap_before(&self, face: Face, piece: &Range<usize>, start: usize) -> i32 {
        if piece.start == start {
            return 0;
        }
        let (before, style) = (piece.start - 1, self.clusters[piece.start].style);
        match self.clusters[before].style {
            same if same == style => face
                .styled(style)
                .kerning(self.get(before), self.get(piece.start)),
            // A leaning letter reaches past its advance.
            other if other.italic && !style.italic => (face.font.size / 12) as i32,
            _ => 0,
        }
    }

    /// How far a piece moves the pen.
    fn step(&self, face: Face, piece: &Range<usize>, start: usize) -> i32 {
        let advance = face
            .styled(self.clusters[piece.start].style)
            .advance(self.shown(piece));
        self.gap_before(face, piece, start) + advance as i32
    }

    fn line(&self, face: Face, start: usize, width: u32) -> Option<Wrapped> {
        let candidates = self.candidates(face, start, width, false);
        let wrapped = |stop: LineEnd, kind| Wrapped {
            line: Line {
                clusters: start..stop.end,
                width: stop.width,
                cut: false,
            },
            rest: stop.rest,
            soft: candidates.whole.is_none(),
            split: kind == Break::Split,
            loose: kind == Break::Loose,
        };
        if let Some(stop) = candidates.whole {
            return Some(wrapped(stop, Break::Allowed));
        }
        for kind in [Break::Allowed, Break::Loose, Break::Split] {
            if let Some(stop) = candidates.last[kind as usize] {
                return Some(wrapped(stop, kind));
            }
        }
        // A number that is wider than the line is cut, and the text goes on after it.
        candidates.last[Break::Never as usize]?;
        let mut rest = self.end_of_number(start);
        rest += (rest..self.len())
            .take_while(|&at| is_blank(self.get(at)))
            .count();
        rest += usize::from(rest < self.len() && self.get(rest) == "\n");
        Some(Wrapped {
            line: self.cut_line(face, start, width)?,
            rest,
            soft: true,
            split: false,
            loose: false,
        })
    }

    fn end_of_number(&self, start: usize) -> usize {
        let within =
            |&at: &usize| self.clusters[at].after == Break::Never || is_blank(self.get(at));
        (start + (start..self.len()).take_while(within).count() + 1).min(self.len())
    }

    /// As much from `start` as fits with an ellipsis after it. `None` if that alone is too wide.
    pub fn cut_line(&self, face: Face, start: usize, width: u32) -> Option<Line> {
        let dots = face.advance(ELLIPSIS);
        let candidates = self.candidates(face, start, width.checked_sub(dots)?, true);
        let in_long_number = || {
            let long = self.end_of_number(start) - start > LONGEST_QUANTITY;
            candidates.furthest(Break::Never).filter(|_| long)
        };
        let stop = candidates
            .whole
            .or(candidates.furthest(Break::Split))
            .or_else(in_long_number);
        Some(Line {
            clusters: start..stop.map_or(start, |stop| stop.end),
            width: stop.map_or(0, |stop| stop.width) + dots,
            cut: true,
        })
    }

    /// With `anywhere`, ends are also sought within a shaped word that a next line would take.
    fn candidates(&self, face: Face, start: usize, width: u32, anywhere: bool) -> Candidates {
        let mut candidates = Candidates::default();
        let mut pen = 0u32;
        let mut stop = LineEnd {
            end: start,
            width: 0,
            rest: start,
        };
        for piece in self.pieces(start..self.len()) {
            let first = self.get(piece.start);
            stop.rest = piece.end;
            if first == "\n" {
                break;
            }
            let after =
                |piece: &Range<usize>| pen.saturating_add_signed(self.step(face, piece, start));
            let next = after(&piece);
            if !is_blank(first) && next > width {
                if anywhere || candidates.last[Break::Allowed as usize].is_none() {
                    let parts =
                        (piece.start + 1..piece.end).map(|end| (end, after(&(piece.start..end))));
                    for (end, width) in parts.take_while(|part| part.1 <= width) {
                        let rest = end;
                        candidates.last[self.clusters[end - 1].after as usize] =
                            Some(LineEnd { end, width, rest });
                    }
                }
                return candidates;
            }
            pen = next;
            if !is_blank(first) {
                (stop.end, stop.width) = (piece.end, pen);
            }
            // An indent that leaves no room for a word gets a line to itself.
            let kind = self.clusters[piece.end - 1].after;
            let kind = if stop.end > start {
                kind
            } else {
                kind.min(Break::Loose)
            };
            candidates.last[kind as usize] = Some(stop);
        }
        candidates.whole = Some(stop);
        candidates
    }

    /// The text of some of its lines, with an ellipsis for what they leave out.
    pub fn drawn<'a>(&self, lines: impl IntoIterator<Item = &'a Line>) -> String {
        let (mut text, mut from) = (String::new(), None);
        for line in lines {
            text += self.slice(from.unwrap_or(line.clusters.start)..line.clusters.end);
            from = Some(line.clusters.end);
            if line.cut {
                text += ELLIPSIS;
                from = None;
            }
        }
        text
    }
}

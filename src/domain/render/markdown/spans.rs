//! Gathering the styled text of one paragraph, heading or cell.

use std::rc::Rc;

use super::{
    html::{self, Tag},
    source::reveal,
};
use crate::domain::render::text::{Prose, Style};

const HIGHLIGHT: &str = "==";

#[derive(Default)]
pub struct Spans {
    spans: Vec<(String, Style)>,
    /// Which spans are a `==` that may start or end red words.
    highlights: Vec<usize>,
    /// How many of each are open.
    pub bold: i32,
    pub italic: i32,
    pub strike: i32,
    /// The open tags of colour, which may reach over several paragraphs.
    colours: Vec<(&'static str, bool)>,
}

impl Spans {
    fn push(&mut self, text: &str, code: bool) {
        let style = Style {
            bold: self.bold > 0,
            italic: self.italic > 0,
            strike: self.strike > 0,
            code,
            red: self.colours.last().is_some_and(|&(_, red)| red),
        };
        let text: String = reveal(text).collect();
        if !text.is_empty() {
            self.spans.push((text, style));
        }
    }

    pub fn literal(&mut self, text: &str) {
        self.push(text, false);
    }

    pub fn code(&mut self, text: &str) {
        self.push(text, true);
    }

    pub fn text(&mut self, mut text: &str) {
        while let Some(at) = text.find(HIGHLIGHT) {
            let rest = text[at..].trim_start_matches('=');
            let signs = &text[at..text.len() - rest.len()];
            self.literal(&text[..at]);
            if signs == HIGHLIGHT {
                self.highlights.push(self.spans.len());
            }
            self.literal(signs);
            text = rest;
        }
        self.literal(text);
    }

    /// A line's end in the source. After a `<br>` it adds no second break.
    pub fn newline(&mut self) {
        if self.spans.last().is_none_or(|(text, _)| text != "\n") {
            self.literal("\n");
        }
    }

    pub fn html(&mut self, html: &str) {
        let open = self.colours.last().map(|&(name, _)| name);
        match html::read(&reveal(html).collect::<String>()) {
            Some(Tag::LineBreak) => self.literal("\n"),
            Some(Tag::Open(name, red)) => self.colours.push((name, red)),
            Some(Tag::Close(name)) if open == Some(name) => drop(self.colours.pop()),
            _ => self.literal(html),
        }
    }

    /// Makes `==words==` red, and leaves `a == b` and `a==b` alone.
    fn highlight(&mut self) {
        let mut open = None;
        for at in std::mem::take(&mut self.highlights) {
            let before = at
                .checked_sub(1)
                .and_then(|at| self.spans[at].0.chars().next_back());
            let after = self
                .spans
                .get(at + 1)
                .and_then(|(text, _)| text.chars().next());
            let is_ink = |c: Option<char>| c.is_some_and(|c| !c.is_whitespace());
            if let Some(start) = open.filter(|_| is_ink(before)) {
                self.spans[start..at]
                    .iter_mut()
                    .for_each(|(_, style): &mut (String, Style)| style.red = true);
                self.spans[start].0.clear();
                self.spans[at].0.clear();
                open = None;
            } else if is_ink(after) && !before.is_some_and(|c| c.is_ascii_alphanumeric()) {
                open = Some(at);
            }
        }
    }

    /// What has been gathered, without blanks at its ends.
    pub fn take(&mut self) -> Rc<Prose> {
        self.highlight();
        let mut spans = std::mem::take(&mut self.spans);
        let has_ink = |(text, _): &(String, Style)| !text.trim().is_empty();
        spans.truncate(spans.iter().rposition(has_ink).map_or(0, |last| last + 1));
        spans.drain(..spans.iter().position(has_ink).unwrap_or(0));
        if let Some((first, _)) = spans.first_mut() {
            *first = first.trim_start().into();
        }
        if let Some((last, _)) = spans.last_mut() {
            last.truncate(last.trim_end().len());
        }
        Rc::new(Prose::styled(&spans))
    }
}

//! Glyphs for clusters, and the report on those that no font has.

use std::sync::Arc;

use super::prose::Style;
use crate::domain::render::{
    finding::{Finding, Kind},
    typesetter::{Font, Glyph, Typesetter},
};

/// One font of a typesetter, with a stand-in for what it lacks.
#[derive(Clone, Copy)]
pub struct Face<'a> {
    pub typesetter: &'a dyn Typesetter,
    pub font: Font,
}

impl<'a> Face<'a> {
    pub fn new(typesetter: &'a dyn Typesetter, size: u32, bold: bool) -> Self {
        let mono = false;
        let font = Font { size, bold, mono };
        Self { typesetter, font }
    }

    pub(super) fn styled(mut self, style: Style) -> Self {
        self.font.bold |= style.bold;
        self.font.mono |= style.code;
        self
    }

    /// A cluster's first character if it is known, else an empty box.
    fn stand_in(self, cluster: &str) -> Arc<Glyph> {
        let first = &cluster[..cluster.ceil_char_boundary(1)];
        let draw = |cluster| self.typesetter.glyph(cluster, self.font);
        draw(first).or_else(|| draw("□")).unwrap_or_default()
    }

    /// The glyph to draw. A cluster that has none of its own is added to `missing`.
    pub fn glyph(self, cluster: &str, missing: &mut Missing) -> Arc<Glyph> {
        let glyph = self.typesetter.glyph(cluster, self.font);
        glyph.unwrap_or_else(|| {
            missing.add(cluster);
            self.stand_in(cluster)
        })
    }

    pub fn advance(self, cluster: &str) -> u32 {
        let advance = self.typesetter.advance(cluster, self.font);
        advance.unwrap_or_else(|| self.stand_in(cluster).advance)
    }

    pub(super) fn kerning(self, left: &str, right: &str) -> i32 {
        match (left.chars().next(), right.chars().next()) {
            (Some(left), Some(right)) => self.typesetter.kerning(left, right, self.font),
            _ => 0,
        }
    }
}

/// The first few clusters of a text that no font has.
#[derive(Default)]
pub struct Missing {
    named: Vec<String>,
    more: bool,
}

impl Missing {
    fn add(&mut self, cluster: &str) {
        let codes = cluster
            .chars()
            .take(8)
            .map(|c| format!("U+{:04X}", u32::from(c)));
        let codes = codes.collect::<Vec<_>>().join(" ");
        let name = format!("{} ({codes})", crate::domain::error::quote(cluster));
        if self.named.contains(&name) {
        } else if self.named.len() < 8 {
            self.named.push(name);
        } else {
            self.more = true;
        }
    }

    pub fn finding(self, element: &str) -> Option<Finding> {
        if self.named.is_empty() {
            return None;
        }
        let more = if self.more { " and others" } else { "" };
        let names = self.named.join(", ");
        let message = format!("no font has {names}{more}, so a stand-in was drawn");
        Some(Finding::new(element, Kind::MissingGlyph, message))
    }
}

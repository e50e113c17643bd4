//! What every element is painted with.

use super::draft::{Draft, LOST};
use crate::domain::render::{
    canvas::{Pen, rect},
    finding::{Finding, Kind},
    frame::{Rect, Size},
    palette::Ink,
    style::{Align, Valign},
    typesetter::Typesetter,
};

pub struct Painter<'a> {
    pub draft: Draft,
    pub typesetter: &'a dyn Typesetter,
}

/// A node's content box, and how to ink it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub name: &'a str,
    pub area: Rect,
    pub background: Pen,
    pub pen: Pen,
    pub align: Option<Align>,
    pub valign: Option<Valign>,
}

impl Target<'_> {
    /// The pen for what should stand out: red, unless that is already in use.
    pub fn accent(&self) -> Pen {
        let free = |ink: &Ink| ![self.pen.colour, self.background.colour].contains(ink);
        let ink = [Ink::Red, Ink::Black].into_iter().find(free);
        self.background.under(ink.unwrap_or(Ink::White))
    }

    /// Where content of this size goes. `usual` is its place if none is asked: 0 for the
    /// start, 1 for the middle.
    pub fn aligned(&self, size: Size, usual: u32) -> Rect {
        let area = self.area;
        let across = self.align.map_or(usual, |align| align as u32);
        let down = self.valign.map_or(usual, |valign| valign as u32);
        let x = area.x + area.width.saturating_sub(size.width) * across / 2;
        let y = area.y + area.height.saturating_sub(size.height) * down / 2;
        rect(x, y, size.width, size.height)
    }
}

impl Painter<'_> {
    pub fn report(&mut self, name: &str, kind: Kind, loss: u32, message: impl Into<String>) {
        self.draft.loss += loss;
        self.draft.findings.push(Finding::new(name, kind, message));
    }

    pub fn no_room(&mut self, target: Target) {
        let message = format!("was not drawn: it has only {} px", target.area.size());
        self.report(target.name, Kind::Hidden, LOST, message);
    }

    /// Reports a size that is less than was asked.
    pub fn report_shrunk(&mut self, name: &str, asked: u32, size: u32, loss: u32) {
        if size < asked {
            self.report(
                name,
                Kind::Shrunk,
                loss,
                format!("was shrunk from {asked} to {size} px to fit"),
            );
        }
    }
}

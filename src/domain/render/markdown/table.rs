//! Setting tables.

use std::rc::Rc;

use super::{
    document::Table,
    flow::Flow,
    rows::{Column, Row, Stroke},
};
use crate::domain::render::text::{Prose, SMALLEST, sizes};

/// The least width at which no word of a column is split, and the width at which none wraps.
type Widths = (u32, u32);

impl Flow<'_> {
    /// A wide table is set smaller, then wraps its cells, and at last gives up its columns.
    pub fn table(&mut self, table: &Table, column: Column) {
        let (body, column) = (self.size(), column.directed(table.rtl));
        let fit = |size, width_of: fn(&Widths) -> u32| {
            let room = column
                .width
                .checked_sub(gutter(size) * (table.aligns.len() as u32).saturating_sub(1))?;
            let widths = self.measure(table, size);
            (widths.iter().map(width_of).sum::<u32>() <= room).then(|| (size, share(&widths, room)))
        };
        let unwrapped = sizes(body, SMALLEST)
            .take(2)
            .find_map(|size| fit(size, |widths| widths.1));
        let wrapped = || sizes(body, SMALLEST).find_map(|size| fit(size, |widths| widths.0));
        match unwrapped.or_else(wrapped) {
            Some((size, widths)) => {
                self.typeset.cramped |= size * 4 < body * 3;
                self.grid(table, column, size, &widths);
            }
            None => {
                self.typeset.cramped = true;
                self.records(table, column);
            }
        }
    }

    fn measure(&self, table: &Table, size: u32) -> Vec<Widths> {
        let mut columns = vec![(0, 0); table.aligns.len()];
        for (index, row) in table.rows.iter().enumerate().take(self.most_lines()) {
            for (column, cell) in columns.iter_mut().zip(row) {
                let (least, natural) = cell.widths(self.face(size, index == 0));
                *column = (column.0.max(least), column.1.max(natural));
            }
        }
        columns
    }

    fn grid(&mut self, table: &Table, column: Column, size: u32, widths: &[u32]) {
        let mut offset = 0;
        let place = |(&width, &align)| {
            let place = Column {
                align,
                ..column.part(offset, width)
            };
            offset += width + gutter(size);
            place
        };
        let places: Vec<_> = widths.iter().zip(&table.aligns).map(place).collect();
        let (start, padding) = (self.typeset.rows.len(), size / 6 + 1);
        let Some((header, body)) = table.rows.split_first() else {
            return;
        };
        if header.iter().any(|cell| !cell.is_empty()) {
            self.cells(header, &places, size, true);
            self.keep();
            self.space(padding);
            self.push(Row::stroke(column, size.div_ceil(24), Stroke::Solid));
            self.keep();
            self.space(padding);
        }
        let head: Rc<[Row]> = self.typeset.rows[start..].into();
        for (index, cells) in body.iter().enumerate() {
            if self.typeset.overflows {
                break;
            }
            if index > 0 {
                self.divider(column, padding);
            }
            self.cells(cells, &places, size, false);
        }
        for row in &mut self.typeset.rows[start + head.len()..] {
            row.head = Some(head.clone());
        }
    }

    fn divider(&mut self, column: Column, padding: u32) {
        self.space(padding);
        self.push(Row::stroke(column, 1, Stroke::Dotted));
        self.keep();
        self.space(padding);
    }

    fn cells(&mut self, cells: &[Rc<Prose>], places: &[Column], size: u32, bold: bool) {
        let face = self.face(size, bold);
        let set = |(cell, place): (_, &Column)| {
            (
                cell,
                self.lines(Rc::as_ref(cell), face, place.width),
                *place,
            )
        };
        let texts = cells.iter().zip(places).map(set).collect();
        self.side_by_side(texts, face);
    }

    /// Each row as a list of its cells, each beside its header.
    fn records(&mut self, table: &Table, column: Column) {
        let size = self.size();
        let (header, body) = match &table.rows[..] {
            [header, body @ ..] if !body.is_empty() => (&header[..], body),
            only => (&[][..], only),
        };
        let face = self.face(size, false);
        let widest = header
            .iter()
            .map(|label| label.widths(face).1 + gutter(size))
            .max();
        let labels = widest.unwrap_or(0).min(column.width / 2);
        let places = [
            column.part(0, labels.saturating_sub(gutter(size))),
            column.after(labels),
        ];
        let blank = Rc::new(Prose::new(""));
        for (index, row) in body.iter().enumerate() {
            if index > 0 {
                self.divider(column, size / 3);
            }
            for (at, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                if self.typeset.overflows {
                    return;
                }
                let label = header.get(at).unwrap_or(&blank);
                self.cells(&[label.clone(), cell.clone()], &places, size, false);
                self.keep();
                self.space(self.leading());
            }
            if let Some(last) = self.typeset.rows.last_mut() {
                last.keeps = false;
            }
        }
    }
}

/// The least room between two columns.
fn gutter(size: u32) -> u32 {
    size * 2 / 3
}

/// Fills `room`. If that is short, the widest columns give way first.
fn share(widths: &[Widths], room: u32) -> Vec<u32> {
    let capped = |cap: u32| {
        widths
            .iter()
            .map(move |&(least, natural)| cap.min(natural).max(least))
    };
    let caps: Vec<_> = (0..=room).collect();
    let cap = caps
        .partition_point(|&cap| capped(cap).sum::<u32>() <= room)
        .saturating_sub(1) as u32;
    let spare = (room - capped(cap).sum::<u32>()) / (widths.len() as u32).max(1);
    capped(cap).map(|width| width + spare).collect()
}

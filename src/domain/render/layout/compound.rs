//! Lists, tables, progress bars, charts, gauges and grids of marks, checked and built as nodes.

use super::{
    build::{bar, column, mark, row, rule, spacer, text},
    elements::{Chart, Gauge, Item, List, Marker, Marks, Progress},
    node::{Node, Shape},
    number,
    ruler::Ruler,
};
use crate::domain::{
    error::{Error, Result},
    render::{
        finding::Kind,
        style::{Align, Mark, Valign},
        text::{SMALLEST, ascent},
    },
};

/// Text with a smaller note at its right, on the same baseline.
pub fn note_beside(main: Node, size: u32, note: Node, small: u32, ruler: Ruler) -> Node {
    let (width, lift) = (
        ruler.width(&note),
        ascent(size).saturating_sub(ascent(small)),
    );
    let note = column(0, [spacer().height(lift), note]).width(width);
    row(
        size / 2,
        [main.fill(), note].map(|part| part.valign(Valign::Top)),
    )
}

/// `name` is the path of what holds the items.
pub fn list(list: &List, name: &str, size: u32, bold: bool, ruler: Ruler) -> Node {
    let checks = list.items.iter().any(|item| item.done.is_some());
    let usual = if checks {
        Marker::Check
    } else {
        Marker::Bullet
    };
    let marker = list.marker.unwrap_or(usual);
    let number = |n: usize| text(&format!("{n}."), size).bold(bold).lines(1);
    let number_width = ruler.width(&number(list.items.len())) + 1;
    let small = match size {
        20.. => (size * 2 / 3).max(16),
        _ => SMALLEST,
    };
    let line = |(index, item): (usize, &Item)| {
        let name = format!("{name}.items[{index}]");
        let done = item.done == Some(true);
        let lead = match marker {
            Marker::None => Node::default(),
            Marker::Bullet => mark(Mark::Bullet, size),
            Marker::Check if done => mark(Mark::Checked, size),
            Marker::Check => mark(Mark::Unchecked, size),
            Marker::Number => number(index + 1).width(number_width).align(Align::Right),
        };
        let words = text(&item.text, size)
            .bold(item.bold.unwrap_or(bold))
            .lines(list.lines.unwrap_or(u32::MAX))
            .strike(done && marker != Marker::Check)
            .valign(Valign::Top);
        let note = item.note.as_deref().map(|note| text(note, small));
        let note = note.unwrap_or_default().name(format!("{name}.note"));
        let body = noted(words, size, note, small, ruler.page.width, ruler);
        row(size * 2 / 5, [lead.valign(Valign::Top), body.fill()])
            .color(item.color.map(Into::into))
            .name(name)
    };
    let usual_gap = if list.divider { size / 2 + 1 } else { size / 4 };
    let lines = list.items.iter().enumerate().map(line);
    column(list.gap.unwrap_or(usual_gap), lines)
        .divider(list.divider)
        .flow(u32::MAX)
        .in_reading_direction()
}

/// Text with a smaller note: at its right if that is short for `room`, and else below.
pub fn noted(main: Node, size: u32, note: Node, small: u32, room: u32, ruler: Ruler) -> Node {
    if note.is_absent() {
        return main;
    }
    let (width, gap) = (ruler.width(&note), size / 2);
    let shares_line = ruler.width(&main) + gap + width <= room.saturating_sub(2 * size);
    if shares_line && width <= room / 2 || width <= room / 4 {
        note_beside(main, size, note, small, ruler)
    } else {
        column(0, [main, note.shrinks_first()])
    }
}

/// Cells in columns that line up. The header may be empty. A row takes its first cell's name,
/// less the last index.
pub fn table(header: Vec<Node>, rows: Vec<Vec<Node>>, size: u32, ruler: Ruler) -> Node {
    let mut widths = Vec::new();
    for cells in rows.iter().chain([&header]) {
        widths.resize(widths.len().max(cells.len()), 0);
        for (width, cell) in widths.iter_mut().zip(cells) {
            *width = ruler.width(cell).max(*width);
        }
    }
    let widest = widths.iter().copied().max().unwrap_or(0);
    let narrow = (widest / 2).min(ruler.page.width / (widths.len() as u32 + 1));
    let line = |mut cells: Vec<Node>| {
        let first = cells.first().and_then(|cell| cell.name.rsplit_once('['));
        let name = first.map_or("", |(row, _)| row).to_owned();
        cells.resize_with(widths.len(), spacer);
        for (cell, &width) in cells.iter_mut().zip(&widths) {
            // Wide columns give way first, so that times and numbers stay whole.
            let least = if width <= narrow {
                width
            } else {
                width.min(40)
            };
            cell.block.basis = Some((width, least));
            cell.block.valign = Some(Valign::Top);
        }
        row(size * 2 / 3, cells).name(name)
    };
    let gap = (size / 3) | 1;
    let body = column(gap, rows.into_iter().map(line))
        .divider(true)
        .flow(1);
    match header.is_empty() {
        true => body.in_reading_direction(),
        false => column(gap / 2, [line(header), rule(1), body]).in_reading_direction(),
    }
}

/// Stands for a reading that is a gap.
const NO_READING: &str = "–";

fn without_reading(figure: Node) -> Node {
    figure.remark(Kind::Empty, 0, "has no reading, and is drawn empty")
}

pub fn progress(progress: &Progress, path: &str, size: u32, bold: bool) -> Result<Node> {
    let (value, max) = (progress.value.unwrap_or(0.0), progress.max.unwrap_or(100.0));
    if max == 0.0 && value > 0.0 {
        let path = format!("{path}.max");
        return Err(Error::invalid(path, "takes a number above 0"));
    }
    let share = if max > 0.0 { value / max } else { 0.0 };
    let mut bar = bar(share, progress.thickness.unwrap_or(size * 3 / 4));
    if progress.value.is_none() {
        bar = without_reading(bar);
    } else if share > 1.0 && progress.label.is_none() {
        let message = format!("is {value}, past its max of {max}, and is drawn full");
        bar = bar.remark(Kind::Cut, 0, message);
    } else if progress.max.is_none() && value > 0.0 && value < 1.0 {
        let message =
            format!("is drawn as {value} of 100; if it is a fraction, multiply it by 100");
        bar = bar.remark(Kind::Ambiguous, 0, message);
    }
    let Some(label) = &progress.label else {
        return Ok(bar);
    };
    // Rounding must not call unfinished work done.
    let most = if share < 1.0 { 99.0 } else { 1e6 };
    let percent = number::spell((share * 100.0).round().min(most));
    let words = |words: &str, field: &str| {
        let words = text(words, size).min_size(SMALLEST).lines(1);
        words.name(format!("{path}.{field}"))
    };
    let label = words(label, "label").bold(bold).fill();
    let percent = progress
        .value
        .map_or(NO_READING.into(), |_| format!("{percent}%"));
    let percent = words(&percent, "value").bold(true);
    Ok(column(2, [row(8, [label, percent]), bar]))
}

fn check_scale(min: f64, max: f64, path: &str) -> Result<()> {
    let problem = || format!("takes a number above min ({min}), not {max}");
    (min < max)
        .then_some(())
        .ok_or_else(|| Error::invalid(format!("{path}.max"), problem()))
}

pub fn chart(chart: Chart, path: &str, bars: bool, size: u32) -> Result<Node> {
    let (count, labels) = (chart.values.len(), chart.labels.len());
    if labels > 0 && labels != count {
        let problem = format!("takes one for each of the {count} values, not {labels}");
        return Err(Error::invalid(format!("{path}.labels"), problem));
    }
    if let (Some(min), Some(max)) = (chart.min, chart.max) {
        check_scale(min, max, path)?;
    }
    if let Some(index) = chart.highlight.filter(|&index| index >= count) {
        let problem = format!("takes an index below {count}, not {index}");
        return Err(Error::invalid(format!("{path}.highlight"), problem));
    }
    Ok(Shape::Chart { chart, bars, size }.into())
}

pub fn gauge(gauge: &Gauge, path: &str, size: u32, bold: bool) -> Result<Node> {
    let (min, max) = (gauge.min.unwrap_or(0.0), gauge.max.unwrap_or(100.0));
    check_scale(min, max, path)?;
    let share = gauge.value.and_then(|value| number::share(value, min, max));
    let unit = gauge.unit.as_deref().unwrap_or_default().trim();
    let space = match unit.starts_with(char::is_alphabetic) {
        true => "\u{a0}",
        false => "",
    };
    let figure = gauge.value.map_or(NO_READING.into(), number::spell);
    let reading = format!("{figure}{space}{unit}");
    let mut dial = Node::from(Shape::Gauge(share.unwrap_or(0.0), reading));
    if gauge.value.is_none() {
        dial = without_reading(dial);
    } else if gauge
        .value
        .is_some_and(|value| !(min..=max).contains(&value))
    {
        dial = dial.remark(
            Kind::Cut,
            0,
            "is beyond min or max, and is drawn at the end",
        );
    }
    let label = gauge.label.as_deref().map(|label| text(label, size));
    let label = label.unwrap_or_default().bold(bold).min_size(SMALLEST);
    let label = label.name(format!("{path}.label"));
    Ok(column(2, [dial.fit_content(), label]).align(Align::Center))
}

pub fn marks(marks: &Marks, path: &str, size: u32, bold: bool, ruler: Ruler) -> Node {
    let lengths = marks.rows.iter().map(|row| row.values.len());
    let count = lengths.max().unwrap_or(0).max(marks.header.len());
    let label = |label: &Option<String>| {
        let label = text(label.as_deref().unwrap_or_default(), size);
        label.bold(bold).min_size(SMALLEST)
    };
    let widths = marks.rows.iter().map(|row| ruler.width(&label(&row.label)));
    let side = widths.max().unwrap_or(0).min(ruler.page.width * 2 / 5);
    let beside = |label: Node, rest: Node| row(6, [label.width(side).only_if(side > 0), rest]);
    let heading = |index: usize| {
        let words = marks.header.get(index).map_or("", String::as_str);
        let words = text(words, SMALLEST).max_size(size).lines(1).fill();
        words.name(format!("{path}.header[{index}]"))
    };
    let header = row(0, (0..count).map(heading)).align(Align::Center);
    let header = beside(spacer(), header).only_if(!marks.header.is_empty());
    let lines = marks.rows.iter().enumerate().map(|(index, line)| {
        let mut values = line.values.clone();
        values.resize(count, None);
        beside(label(&line.label), Shape::Marks(values).into())
            .fit_content()
            .name(format!("{path}.rows[{index}]"))
    });
    column(0, [header].into_iter().chain(lines))
}

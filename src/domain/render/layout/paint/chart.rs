//! Bar and line charts.

use super::painter::{Painter, Target};
use crate::domain::render::{
    canvas::{Pen, rect, within},
    finding::Kind,
    frame::Rect,
    layout::{
        elements::Chart,
        node::Text,
        number::{abbreviate, share},
        wrap,
    },
    style::{Align, Valign},
    text::line_height,
};

/// The ends of a scale, with as many figures as it takes to tell them apart.
fn ends(values: [f64; 2]) -> [String; 2] {
    let longer = (0..=8).map(|decimals| values.map(|value| format!("{value:.decimals$}")));
    let mut spellings = std::iter::once(values.map(abbreviate)).chain(longer);
    spellings
        .find(|[high, low]| high != low)
        .unwrap_or_else(|| values.map(abbreviate))
}

struct Plot<'a, 'b> {
    painter: &'a mut Painter<'b>,
    chart: &'a Chart,
    target: Target<'a>,
    size: u32,
    /// Where the data goes: the spot, less the room for words.
    area: Rect,
    low: f64,
    high: f64,
}

pub fn paint(painter: &mut Painter, chart: &Chart, bars: bool, size: u32, target: Target) {
    let count = chart.values.len() as u32;
    let readings = || chart.values.iter().flatten().copied();
    if readings().next().is_none() {
        if count > 0 {
            painter.report(target.name, Kind::Empty, 0, "has only gaps");
        }
        return;
    }
    if target.area.height < 6 || target.area.width < if bars { count } else { 6 } {
        return painter.no_room(target);
    }
    let values = || readings().chain(bars.then_some(0.0));
    let low = chart.min.unwrap_or(values().fold(f64::MAX, f64::min));
    let high = chart.max.unwrap_or(values().fold(f64::MIN, f64::max));
    let off_scale = readings()
        .filter(|&value| value < low || value > high)
        .count();
    if off_scale > 0 {
        let message = format!("has {off_scale} values beyond min or max, drawn at the edge");
        painter.report(target.name, Kind::Cut, 0, message);
    }
    let area = target.area;
    let mut plot = Plot {
        painter,
        chart,
        target,
        size,
        area,
        low,
        high,
    };
    let line = line_height(size);
    let labelled = !chart.labels.is_empty() && area.height >= 2 * line + 4;
    if labelled {
        plot.area.height -= line + 2;
    } else if !chart.labels.is_empty() {
        plot.painter
            .report(target.name, Kind::Hidden, 4, "has no room for its labels");
    }
    let numbered = !chart.bare && plot.area.height >= 2 * line;
    let middles = if bars {
        plot.bars(numbered)
    } else {
        plot.line(numbered)
    };
    if labelled {
        plot.labels(&middles);
    }
}

impl Plot<'_, '_> {
    fn width_of(&self, words: &str) -> u32 {
        let text = Text::plain(words, self.size, false);
        wrap::width(&text, self.target.area.width, self.painter.typesetter)
    }

    fn write(&mut self, words: &str, area: Rect, align: Align) {
        let target = Target {
            area: within(area, self.target.area),
            align: Some(align),
            valign: Some(Valign::Top),
            ..self.target
        };
        self.painter
            .text(&Text::plain(words, self.size, false), target);
        self.painter.draft.canvas.clip = self.target.area;
    }

    fn pen(&self, stands_out: bool) -> Pen {
        match stands_out {
            true => self.target.accent(),
            false => self.target.pen,
        }
    }

    /// The row for `value`, for a mark that is `thickness` pixels high.
    fn y(&self, value: f64, thickness: u32) -> u32 {
        let flat = if self.low == 0.0 { 0.0 } else { 0.5 };
        let share = share(value, self.low, self.high).unwrap_or(flat);
        let travel = self.area.height.saturating_sub(thickness);
        self.area.y + ((1.0 - share) * f64::from(travel)).round() as u32
    }

    /// Writes the ends of the scale at the left, if that leaves `needed` pixels of width.
    fn scale(&mut self, needed: u32) {
        let [high, low] = ends([self.high, self.low]);
        let width = self.width_of(&high).max(self.width_of(&low));
        let (Rect { x, y, height, .. }, line) = (self.area, line_height(self.size));
        if self.area.width < width + 4 + needed.max(width) {
            return;
        }
        if high != low {
            self.write(&high, rect(x, y, width, line), Align::Right);
        }
        let level = if high == low {
            self.y(self.low, line)
        } else {
            y + height - line
        };
        self.write(&low, rect(x, level, width, line), Align::Right);
        self.area = rect(x + width + 4, y, self.area.width - width - 4, height);
        self.painter.draft.canvas.dotted(
            Rect {
                height: 1,
                ..self.area
            },
            self.target.pen,
        );
    }

    /// Draws the bars, and gives the middle of each.
    fn bars(&mut self, numbered: bool) -> Vec<u32> {
        let values = &self.chart.values;
        let (count, line) = (values.len() as u32, line_height(self.size));
        let fits = |value: &f64| self.width_of(&abbreviate(*value)) + 2 <= self.area.width / count;
        let each = numbered && values.iter().flatten().all(fits);
        if each {
            self.area.y += line;
            self.area.height -= line;
        } else if numbered {
            self.scale(count);
        }
        let (area, zero) = (self.area, self.y(0.0, 1));
        let pitch = area.width / count;
        let width = (pitch - (pitch + 1) / 3).clamp(1, 48);
        let first = area.x + (area.width - pitch * count) / 2;
        if !self.chart.bare {
            self.painter
                .draft
                .canvas
                .fill(rect(area.x, zero, area.width, 1), self.target.pen);
        }
        let mut middles = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            let x = first + index as u32 * pitch;
            middles.push(x + pitch / 2);
            let Some(value) = value else { continue };
            let y = self.y(value, 1);
            let pen = self.pen(value < 0.0 || self.chart.highlight == Some(index));
            let bar = rect(
                x + (pitch - width) / 2,
                y.min(zero),
                width,
                y.abs_diff(zero) + 1,
            );
            self.painter.draft.canvas.fill(bar, pen);
            if each {
                self.write(
                    &abbreviate(value),
                    rect(x, bar.y - line, pitch, line),
                    Align::Center,
                );
            }
        }
        middles
    }

    /// Draws the line, and gives the column of each point.
    fn line(&mut self, numbered: bool) -> Vec<u32> {
        if numbered {
            self.scale(24);
        }
        let (area, pen) = (self.area, self.target.pen);
        let dot = if area.height < 24 { 4 } else { 6 };
        let values = &self.chart.values;
        let (last, travel) = (values.len() as u32 - 1, area.width.saturating_sub(dot));
        let x = |index: u32| area.x + (travel * index).checked_div(last).unwrap_or(travel / 2);
        let points: Vec<_> = (0..)
            .zip(values)
            .map(|(index, value)| value.map(|value| (x(index), self.y(value, dot))))
            .collect();
        let latest = values.iter().rposition(Option::is_some);
        let marked = self.chart.highlight.or(latest).and_then(|at| points[at]);
        let accent = self.pen(self.chart.highlight.is_some());
        let canvas = &mut self.painter.draft.canvas;
        if !self.chart.bare {
            canvas.fill(rect(area.x, area.y + area.height - 1, area.width, 1), pen);
        }
        let centre = |(x, y): (u32, u32)| (x + dot / 2 - 1, y + dot / 2 - 1);
        for (index, &point) in points.iter().enumerate() {
            let before = index.checked_sub(1).and_then(|before| points[before]);
            match (before, point, points.get(index + 1).copied().flatten()) {
                (_, Some(from), Some(to)) => canvas.line(centre(from), centre(to), 2, pen),
                // Between two gaps there is no line to show it.
                (None, Some((x, y)), None) => canvas.rounded(rect(x, y, dot, dot), dot, pen),
                _ => {}
            }
        }
        if let Some((x, y)) = marked {
            canvas.rounded(rect(x, y, dot, dot), dot, accent);
        }
        (0..=last).map(|index| x(index) + dot / 2).collect()
    }

    fn labels(&mut self, middles: &[u32]) {
        let (labels, whole) = (&self.chart.labels, self.target.area);
        let widths: Vec<_> = labels.iter().map(|label| self.width_of(label)).collect();
        let left = |index: usize| {
            let start = middles[index].saturating_sub(widths[index] / 2);
            start
                .min(whole.x + whole.width - widths[index])
                .max(whole.x)
        };
        let named: Vec<_> = (0..labels.len())
            .filter(|&index| widths[index] > 0)
            .collect();
        let clear = |step: &usize| {
            let mut pairs = named
                .iter()
                .step_by(*step)
                .zip(named.iter().step_by(*step).skip(1));
            pairs.all(|(&a, &b)| left(a) + widths[a] + 4 <= left(b))
        };
        let step = (1..=named.len()).find(clear).unwrap_or(1);
        let line = line_height(self.size);
        for &index in named.iter().step_by(step) {
            let area = rect(
                left(index),
                whole.y + whole.height - line,
                widths[index],
                line,
            );
            self.write(&labels[index], area, Align::Center);
        }
        if step > 1 {
            let message = format!("has room for only one label in {step}");
            self.painter
                .report(self.target.name, Kind::Hidden, 0, message);
        }
    }
}

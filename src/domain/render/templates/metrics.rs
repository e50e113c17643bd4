//! A dashboard of figures.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Template,
    page::{NO_DATA, Page, field, given},
};
use crate::domain::{
    error::Result,
    limits::LAYOUT_ELEMENTS,
    render::{
        layout::{
            Align, Drawing, Node, Valign,
            build::{bar, column, row, spacer, sparkline, text},
        },
        text::{SMALLEST, ascent, line_height, sizes},
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Metrics {
    title: Option<String>,
    /// Shown beside the title: when the figures were taken, say.
    subtitle: Option<String>,
    /// Also taken as {"label": value, …}.
    #[serde(default)]
    items: Vec<Metric>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Metric {
    label: Option<String>,
    value: Option<String>,
    unit: Option<String>,
    /// Such as "+4%". Red if negative.
    change: Option<String>,
    /// Draws a bar, filled to this percentage.
    #[schemars(range(min = 0, max = 100))]
    progress: Option<f64>,
    /// Draws a small line chart of these values. null is a gap.
    #[serde(default)]
    #[schemars(length(max = LAYOUT_ELEMENTS))]
    history: Vec<Option<f64>>,
    /// Draws the value in red.
    #[serde(default)]
    highlight: bool,
}

impl Metric {
    fn has_graph(&self) -> bool {
        self.progress.is_some() || !self.history.is_empty()
    }

    fn label(&self, name: &str, size: u32) -> Node {
        let label = text(given(&self.label).unwrap_or_default(), size);
        label.name(format!("{name}.label")).fill()
    }

    fn change(&self, name: &str, size: u32) -> Node {
        let falls = given(&self.change).is_some_and(|change| {
            let sign = change.trim().trim_start_matches(['$', '¥', '€', '£', '(']);
            let moved = change.contains(|c| ('1'..='9').contains(&c));
            sign.starts_with(['-', '−', '–', '▼', '↓']) && moved
        });
        let change = field(format!("{name}.change"), &self.change, size);
        change.lines(1).red_if(falls)
    }

    /// The value, with its unit at `size`.
    fn figure(&self, name: &str, size: u32, large: u32) -> Node {
        let below = |size| line_height(size) - ascent(size);
        let lift = below(large).saturating_sub(below(size));
        let value = field(format!("{name}.value"), &self.value, large).bold(true);
        let unit = field(format!("{name}.unit"), &self.unit, size).padding(0, lift);
        // "64 %" and "-3 °C" read from the left on any page.
        let parts = if unit.has_rtl() {
            [unit, value]
        } else {
            [value, unit]
        };
        row(size / 4, parts.map(|part| part.lines(1)))
            .keep_order()
            .valign(Valign::Bottom)
            .red_if(self.highlight)
            .fit_content()
    }

    fn graph(&self, name: &str, height: u32) -> Node {
        let thickness = (height * 2 / 5).clamp(6, 16);
        let bar = self.progress.map(|value| bar(value / 100.0, thickness));
        let bar = bar.unwrap_or_default().name(format!("{name}.progress"));
        let chart = sparkline(&self.history).name(format!("{name}.history"));
        let chart = chart.only_if(!self.history.is_empty());
        row(4, [chart, bar.red_if(self.highlight)]).height(height)
    }
}

impl Metrics {
    fn is_rtl(&self) -> bool {
        let labels = self.items.iter().map(|metric| metric.label("", SMALLEST));
        2 * labels.filter(Node::has_rtl).count() >= self.items.len()
    }

    fn tiles(&self, page: &Page) -> Node {
        let (count, gap) = (self.items.len(), page.pick(9, 21, 41));
        let columns = match count {
            ..=4 if page.is_portrait() => 1,
            _ if page.is_strip() => count,
            ..=3 if page.is_small() => count,
            1 => 1,
            ..=6 => 2,
            _ => 3,
        };
        let columns = columns.min(page.width() as usize / 64).max(1);
        let (size, large) = match count.div_ceil(columns) {
            _ if page.is_strip() && self.items.iter().any(Metric::has_graph) => {
                (page.minor(), page.body)
            }
            _ if count == 1 => (page.body, page.body * 4),
            1 | 2 => (page.minor(), page.body * 2),
            _ => (page.minor(), page.body * 3 / 2),
        };
        let width = ((page.width() + gap) / columns as u32).saturating_sub(gap + 1);
        let large = large.min(page.size.height / 2).max(page.body);
        // One long figure does not make the others small.
        let figure = |metric: &Metric, name: &str| {
            let figures = sizes(large, page.body).map(|large| metric.figure(name, size, large));
            let mut fitting = figures.filter(|figure| page.ruler.width(figure) <= width);
            let figure = fitting
                .next()
                .unwrap_or_else(|| metric.figure(name, size, page.body));
            figure.height(line_height(large))
        };
        let line = |(line, metrics): (usize, &[Metric])| {
            // Tiles side by side keep the same room for a graph, so their figures line up.
            let graphs = metrics.iter().any(Metric::has_graph);
            let tile = |(index, metric): (usize, &Metric)| {
                let name = format!(".items[{}]", line * columns + index);
                let label = metric.label(&name, size).lines(1);
                let top = row(4, [label, metric.change(&name, size).bold(true)]);
                let parts = [
                    top.height(line_height(size)),
                    figure(metric, &name),
                    metric.graph(&name, (large * 3 / 5).max(10)).only_if(graphs),
                ];
                column(0, parts).valign(Valign::Middle)
            };
            let tiles = metrics.iter().enumerate().map(tile);
            row(
                gap,
                tiles.chain(std::iter::repeat_with(spacer)).take(columns),
            )
            .divider(true)
        };
        let lines = self.items.chunks(columns).enumerate().map(line);
        column(page.body * 2 / 3 - 3, lines)
            .spread(true)
            .divider(true)
            .fill()
    }

    /// One line each, for more than tiles can hold.
    fn lines(&self, page: &Page) -> Node {
        let (size, gap) = (page.body, page.body / 3);
        let figures = self
            .items
            .iter()
            .map(|metric| metric.figure("", size, size));
        let figures = figures
            .map(|figure| page.ruler.width(&figure))
            .fold(0, u32::max)
            .min(page.width());
        let graph_width = (3 * size).min(page.width() / 5);
        let line = |(index, metric): (usize, &Metric)| {
            let name = format!(".items[{index}]");
            let label = metric
                .label(&name, size)
                .lines(page.lines_each(self.items.len()));
            let (change, graph) = (metric.change(&name, size), metric.graph(&name, size));
            let graph = graph.width(graph_width).only_if(metric.has_graph());
            let figure = metric
                .figure(&name, size, size)
                .width(figures)
                .align(Align::Right);
            let taken = [&change, &graph, &figure].map(|part| page.ruler.width(part) + gap);
            let least = page.ruler.width(&label).min(5 * size);
            let line = match taken.iter().sum::<u32>() + least > page.width() {
                true => column(
                    0,
                    [
                        row(gap, [label, change]),
                        row(gap, [graph, spacer(), figure]),
                    ],
                ),
                false => row(gap, [label, change, graph, figure]),
            };
            line.name(name)
        };
        let lines = self.items.iter().enumerate().map(line);
        column(page.row_gap(), lines)
            .divider(true)
            .flow(u32::MAX)
            .fill()
    }
}

impl Template for Metrics {
    const DESCRIPTION: &str = "A dashboard of large figures, with changes, bars and sparklines.";
    const EXAMPLE: &str = r#"{"title": "Shop", "subtitle": "Updated 14:05", "items": [
        {"label": "Orders", "value": "1,284", "change": "+12%", "history": [31, 38, 35, 44, 42, 51, 58]},
        {"label": "Response", "value": 182, "unit": "ms", "history": [240, 205, 221, 190, 198, 176, 182]},
        {"label": "Monthly goal", "value": 64, "unit": "%", "progress": 64},
        {"label": "Disk", "value": 93, "unit": "%", "progress": 93, "highlight": true}]}"#;

    fn draw(&self, page: Page) -> Result<Drawing> {
        let heading = page.heading(&self.title, page.lang.say("Metrics", "数据", "指標"));
        let heading = &heading.aside(".subtitle", given(&self.subtitle));
        let bodies: &[fn(&Self, &Page) -> Node] = match self.items.len() {
            0 => return page.draw_empty(heading.clone(), "chart", NO_DATA),
            1..=12 => &[Self::tiles, Self::lines],
            _ => &[Self::lines],
        };
        let rtl = self.is_rtl();
        page.draw(bodies.iter().map(|body| {
            move |page: &Page| Ok(page.titled(heading.clone(), [body(self, page).mirrored(rtl)]))
        }))
    }
}

//! From a caller's JSON to nodes, one element at a time, so that every error has its path.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{catalog::kind_of, limits, shorthand, table};
use crate::domain::{
    error::{Error, Result, quote},
    limits::{LAYOUT_DEPTH, LAYOUT_ELEMENTS},
    render::{
        finding::Kind,
        layout::{
            build::{self, column, row},
            compound,
            elements::{self, Common, Stack, Table},
            icons,
            node::{Block, Markdown, Node, Shape},
            ruler::Ruler,
        },
        markdown::Document,
        style::{Align, Valign},
        text::SMALLEST,
    },
};

/// How much smaller than asked a layout is set.
#[derive(Clone, Copy)]
pub struct Reduction {
    /// The largest size of lists and tables.
    pub list_size: u32,
    /// Of text, icons, padding and gaps, in per cent.
    pub scale: u32,
}

/// What children inherit, but for colour, which depends on what is painted beneath.
#[derive(Clone, Copy)]
struct Style {
    size: u32,
    bold: bool,
    align: Option<Align>,
}

struct Reader<'a> {
    ruler: Ruler<'a>,
    reduction: Reduction,
    root: &'a str,
    count: usize,
}

/// Each node is named by its whole path, which starts with `path`.
pub fn read(layout: Value, path: &str, reduction: Reduction, ruler: Ruler) -> Result<Node> {
    let mut reader = Reader {
        ruler,
        reduction,
        root: path,
        count: 0,
    };
    let (width, height) = (ruler.page.width, ruler.page.height);
    let large = width.max(height) >= 600 && width.min(height) >= 400;
    let style = Style {
        size: reader.scaled(if large { 24 } else { 16 }).max(SMALLEST),
        bold: false,
        align: None,
    };
    let root = reader.element(layout, path, style, 1)?;
    Ok(match reduction.scale {
        100 => root,
        scale => {
            let message = format!("was set at {scale}% of its sizes and spacing to fit");
            root.remark(Kind::Shrunk, 0, message)
        }
    })
}

fn fields<T: DeserializeOwned>(value: &Value, path: &str) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::invalid(path, error))
}

fn plain_text(words: &str, style: Style) -> Node {
    let mut text = build::text(words, style.size).bold(style.bold);
    text.block.align = style.align;
    text.min_size(SMALLEST)
}

/// The element's type, and its fields as the schema has them.
fn checked(value: Value, path: &str) -> Result<(&'static str, Value)> {
    if value.is_null() {
        return Err(Error::invalid(path, "takes an element, not null"));
    }
    let mut value = shorthand::as_element(value);
    let kind = kind_of(&value, path)?;
    value["type"] = kind.name.into();
    if let Some(on) = value["border"].as_bool() {
        value["border"] = u32::from(on).into();
    }
    if kind.name == "table" {
        table::tabulate(&mut value, path)?;
    }
    shorthand::conform(kind.schema(), &mut value, path)?;
    Ok((kind.name, value))
}

impl Reader<'_> {
    fn scaled(&self, pixels: u32) -> u32 {
        pixels * self.reduction.scale / 100
    }

    fn spend(&mut self, elements: usize) -> Result<()> {
        self.count += elements;
        match self.count {
            0..=LAYOUT_ELEMENTS => Ok(()),
            _ => Err(limits::too_many(self.root)),
        }
    }

    /// A row of up to eight cells counts as one element.
    fn spend_grid(
        &mut self,
        header: usize,
        rows: impl Iterator<Item = usize> + Clone,
    ) -> Result<()> {
        let rows = rows.chain((header > 0).then_some(header));
        let columns = rows.clone().max().unwrap_or(0);
        self.spend(rows.count() * columns.div_ceil(8).max(1))
    }

    fn element(&mut self, value: Value, path: &str, outer: Style, depth: usize) -> Result<Node> {
        self.spend(1)?;
        if depth > LAYOUT_DEPTH {
            let problem = format!("is nested past the limit of {LAYOUT_DEPTH} levels");
            return Err(Error::invalid(path, problem));
        }
        if let Value::String(words) = &value {
            return Ok(plain_text(words, outer).name(path));
        }
        let (kind, mut value) = checked(value, path)?;
        // Taken out first, or each level would copy all the levels below it.
        let children = match value.get_mut("children") {
            Some(Value::Array(children)) => std::mem::take(children),
            _ => Vec::new(),
        };
        let mut common: Common = fields(&value, path)?;
        common.size = common.size.map(|size| self.scaled(size));
        let style = Style {
            size: common.size.unwrap_or(outer.size).max(SMALLEST),
            bold: common.bold.unwrap_or(outer.bold),
            align: common.align.or(outer.align),
        };
        let name = match &common.id {
            None => path.to_owned(),
            Some(id) => format!("{path} ({})", quote(id)),
        };
        let mut node = match kind {
            "row" | "column" | "box" => {
                let stack = Stack {
                    children,
                    ..fields(&value, path)?
                };
                self.stack(stack, kind == "row", path, style, depth)?
            }
            "picture" => Shape::Picture(fields(&value, path)?, path.to_owned()).into(),
            "list" | "table" => self.rows(kind, &value, &name, style)?,
            _ => self.leaf(kind, &value, &name, style, &common)?,
        };
        node.block = self.block(kind, &common, style);
        Ok(node.name(name))
    }

    fn block(&self, kind: &str, common: &Common, style: Style) -> Block {
        let boxed = u32::from(kind == "box");
        let padding = |side: Option<u32>| self.scaled(side.or(common.padding).unwrap_or(6 * boxed));
        let border = boxed * u32::from(common.background.is_none());
        // These keep their shape, in the middle of the room that is left.
        let is_figure = matches!(kind, "gauge" | "marks");
        let valign = (is_figure || kind == "progress").then_some(Valign::Middle);
        let weight = (is_figure && common.width.or(common.height).is_none()).then_some(1.0);
        Block {
            width: common.width,
            height: common.height,
            weight: common.weight.or(weight),
            padding: (padding(common.padding_x), padding(common.padding_y)),
            border: common.border.unwrap_or(border),
            radius: common.radius.unwrap_or(4 * boxed),
            background: common.background.map(Into::into),
            color: common.color.map(Into::into),
            align: style.align,
            valign: common.valign.or(valign),
            ..Block::default()
        }
    }

    fn stack(
        &mut self,
        stack: Stack,
        across: bool,
        path: &str,
        style: Style,
        depth: usize,
    ) -> Result<Node> {
        let mut children = Vec::new();
        if let Some(title) = &stack.title {
            let title = plain_text(title, style).bold(true);
            children.push(title.name(format!("{path}.title")));
        }
        for (index, child) in stack.children.into_iter().enumerate() {
            let path = format!("{path}.children[{index}]");
            children.push(self.element(child, &path, style, depth + 1)?);
        }
        let usual_gap = if across || stack.divider { 8 } else { 4 };
        let gap = self.scaled(stack.gap.unwrap_or(usual_gap));
        let group = match across {
            true => row(gap, children),
            false => column(gap, children).whole(stack.whole),
        };
        Ok(group.divider(stack.divider).spread(stack.spread))
    }

    /// A list or a table.
    fn rows(&mut self, kind: &str, value: &Value, path: &str, style: Style) -> Result<Node> {
        let size = style.size.min(self.reduction.list_size);
        let node = if kind == "list" {
            let list: elements::List = fields(value, path)?;
            self.spend(list.items.len())?;
            compound::list(&list, path, size, style.bold, self.ruler)
        } else {
            let given: Table = fields(value, path)?;
            self.spend_grid(given.header.len(), given.rows.iter().map(Vec::len))?;
            table::build(given, path, size, style.bold, self.ruler)
        };
        if size == style.size {
            return Ok(node);
        }
        let message = format!("was shrunk from {} to {size} px to fit", style.size);
        Ok(node.remark(Kind::Shrunk, 0, message))
    }

    fn leaf(
        &mut self,
        kind: &str,
        value: &Value,
        path: &str,
        Style { size, bold, .. }: Style,
        common: &Common,
    ) -> Result<Node> {
        let invalid = |field: &str, problem| Error::invalid(format!("{path}.{field}"), problem);
        Ok(match kind {
            "text" => {
                let text: elements::Text = fields(value, path)?;
                build::text(&text.text, size)
                    .bold(bold)
                    .min_size(text.min_size.unwrap_or(SMALLEST))
                    .max_size(text.max_size.unwrap_or(size))
                    .lines(text.lines.unwrap_or(u32::MAX))
                    .split(text.split.unwrap_or(true))
                    .strike(text.strike)
            }
            "markdown" => {
                let elements::Markdown { text, max_size } = fields(value, path)?;
                let document = Document::parse(&text, &format!("{path}.text"))?;
                let max_size = max_size.unwrap_or(size).max(size);
                Shape::Markdown(Markdown {
                    document,
                    size,
                    max_size,
                    bold,
                })
                .into()
            }
            "icon" => {
                let elements::Icon { name } = fields(value, path)?;
                icons::check(&name).map_err(|problem| invalid("name", problem))?;
                build::icon(&name, common.size.unwrap_or(size.max(self.scaled(24))))
            }
            "rule" => {
                let elements::Rule { thickness, dotted } = fields(value, path)?;
                let thickness = thickness.unwrap_or(1);
                Shape::Rule { thickness, dotted }.into()
            }
            "progress" => compound::progress(&fields(value, path)?, path, size, bold)?,
            "gauge" => compound::gauge(&fields(value, path)?, path, size, bold)?,
            "marks" => {
                let marks: elements::Marks = fields(value, path)?;
                self.spend_grid(
                    marks.header.len(),
                    marks.rows.iter().map(|row| row.values.len()),
                )?;
                compound::marks(&marks, path, size, bold, self.ruler)
            }
            "bar_chart" | "line_chart" => {
                let size = common.size.unwrap_or(SMALLEST).max(SMALLEST);
                compound::chart(fields(value, path)?, path, kind == "bar_chart", size)?
            }
            "qr" => {
                let elements::Qr { text } = fields(value, path)?;
                build::qr(&text).map_err(|problem| invalid("text", problem))?
            }
            _ => build::spacer(),
        })
    }
}

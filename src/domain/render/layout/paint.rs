//! Inking the placed nodes, and noting whatever did not come out as asked.

use super::{
    Finding, Kind, Renderer,
    arrange::Placed,
    canvas::{Pen, contrast, inset, rect, within},
    chart,
    draft::{Draft, LOST},
    elements::{Align, Valign},
    node::{Group, Node, Shape, Text},
    text::{SMALLEST, line_height},
};
use crate::domain::render::{
    frame::{Rect, Size},
    palette::Ink,
    typesetter::Typesetter,
};

pub struct Painter<'a> {
    pub draft: Draft,
    pub typesetter: &'a dyn Typesetter,
}

/// A node's content box, and how to ink it.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub name: &'a str,
    pub area: Rect,
    pub ground: Pen,
    pub pen: Pen,
    pub align: Option<Align>,
    pub valign: Option<Valign>,
}

impl Spot<'_> {
    /// The pen for what should stand out: red, unless that is already in use.
    pub fn accent(&self) -> Pen {
        let free = |ink: &Ink| ![self.pen.colour, self.ground.colour].contains(ink);
        let ink = [Ink::Red, Ink::Black].into_iter().find(free);
        self.ground.under(ink.unwrap_or(Ink::White))
    }

    /// Where content of this size goes. `usual` is its place if none is asked: 0 for the
    /// start, 1 for the middle.
    pub fn seat(&self, size: Size, usual: u32) -> Rect {
        let Rect {
            x,
            y,
            width,
            height,
        } = self.area;
        let across = self.align.map_or(usual, |align| align as u32);
        let down = self.valign.map_or(usual, |valign| valign as u32);
        let x = x + width.saturating_sub(size.width) * across / 2;
        let y = y + height.saturating_sub(size.height) * down / 2;
        rect(x, y, size.width, size.height)
    }
}

/// What a list in columns counts against a draft: a step or two of size is better.
const IN_COLUMNS: u32 = 3;

pub fn paint(root: &Node, placed: &Placed, size: Size, renderer: &Renderer) -> Draft {
    let mut draft = Draft::new(size, renderer.palette);
    draft.secret = root.is_secret();
    let paper = Pen::plain(Ink::White, renderer.palette);
    let page = Spot {
        name: "",
        area: draft.canvas.clip,
        ground: paper,
        pen: paper.under(Ink::Black),
        align: None,
        valign: None,
    };
    let typesetter = renderer.typesetter;
    let mut painter = Painter { draft, typesetter };
    painter.node(root, placed, page);
    painter.draft
}

fn name_of<'a>(node: &'a Node, parent: Spot<'a>) -> &'a str {
    match node.name.as_str() {
        "" => parent.name,
        name => name,
    }
}

fn texts(node: &Node) -> u32 {
    match &node.shape {
        Shape::Text(text) => u32::from(!text.prose.is_empty()),
        Shape::Group(group) => group.children.iter().map(texts).sum(),
        _ => 0,
    }
}

/// How many whole children are shown, and where the number of the others goes.
fn fitting(group: &Group, placed: &[Placed], area: Rect) -> (usize, Option<Rect>) {
    let (total, bottom) = (group.children.len(), area.y + area.height);
    let fits = |child: &&Placed| child.area.y + child.area.height <= bottom;
    let (shown, line) = (
        placed.iter().take_while(fits).count(),
        line_height(SMALLEST),
    );
    // The number takes the last line, unless that is the only one.
    if shown == total || total == 1 || area.height < 2 * line {
        return (shown.max(1).min(total), None);
    }
    let width = area.width.min(28);
    let x = if group.from_right {
        0
    } else {
        area.width - width
    };
    let count = rect(area.x + x, bottom - line, width, line);
    let clear = |child: &&Placed| fits(child) && !child.area.overlaps(count);
    (placed.iter().take_while(clear).count().max(1), Some(count))
}

impl Painter<'_> {
    pub fn report(&mut self, name: &str, kind: Kind, loss: u32, message: impl Into<String>) {
        self.draft.loss += loss;
        self.draft.findings.push(Finding::new(name, kind, message));
    }

    pub fn no_room(&mut self, spot: Spot) {
        let message = format!("was not drawn: it has only {} px", spot.area.size());
        self.report(spot.name, Kind::Hidden, LOST, message);
    }

    fn node(&mut self, node: &Node, placed: &Placed, parent: Spot) {
        let (name, block) = (name_of(node, parent), &node.block);
        for remark in &node.remarks {
            self.report(name, remark.kind, remark.loss, &remark.message);
        }
        let outer = within(placed.area, parent.area);
        let ground = block
            .background
            .map_or(parent.ground, |ink| parent.ground.under(ink));
        let inherited = match block.background {
            None | Some(Ink::White) => parent.pen.colour,
            Some(background) => contrast(background),
        };
        let mut ink = block.color.unwrap_or(inherited);
        if ink == ground.colour {
            ink = contrast(ground.colour);
            if block.color.is_some() {
                let message = "has the colour of its background, so another was used";
                self.report(name, Kind::Recoloured, 0, message);
            }
        }
        let pen = ground.under(ink);
        if block.background.is_some() || block.border > 0 {
            let radius = match (&node.shape, block.height) {
                // A pill whose text wraps keeps the corners of one line, which the text stays clear of.
                (Shape::Text(text), None) => block
                    .radius
                    .min(line_height(text.max_size) / 2 + block.edges().1),
                _ => block.radius,
            };
            self.draft.canvas.clip = outer;
            self.draft
                .canvas
                .framed(outer, radius, block.border, pen, ground);
        }
        let (across, down) = block.edges();
        let spot = Spot {
            name,
            area: within(inset(placed.area, across, down), outer),
            ground,
            pen,
            align: block.align,
            valign: match node.shape {
                Shape::Group(_) => block.valign,
                _ => block.valign.or(parent.valign),
            },
        };
        self.draft.canvas.clip = spot.area;
        match &node.shape {
            Shape::Group(group) => self.group(group, &placed.children, spot),
            Shape::Text(text) => self.text(text, spot),
            Shape::Markdown(markdown) => self.markdown(markdown, spot),
            Shape::Absent | Shape::Space => {}
            Shape::Picture(picture, path) => {
                if spot.area.size().pixels() == 0 {
                    self.no_room(spot);
                }
                self.draft
                    .pictures
                    .push((picture.clone(), path.clone(), spot.area));
            }
            _ if spot.area.size().pixels() == 0 => self.no_room(spot),
            Shape::Icon(icon, size) => self.icon(icon, *size, spot),
            Shape::Mark(mark, size) => self.mark(*mark, *size, spot),
            Shape::Rule { thickness, dotted } => self.rule(*thickness, *dotted, block, spot),
            &Shape::Bar {
                share,
                thickness,
                from_right,
            } => self.bar(share, block.height.unwrap_or(thickness), from_right, spot),
            Shape::Gauge(share, reading) => self.gauge(*share, reading, spot),
            Shape::Marks(values) => self.marks(values, spot),
            Shape::Chart { chart, bars, size } => chart::paint(self, chart, *bars, *size, spot),
            Shape::Qr { code, .. } => self.qr(code, spot),
        }
    }

    fn group(&mut self, group: &Group, placed: &[Placed], spot: Spot) {
        let (shown, count) = match group.whole {
            true => fitting(group, placed, spot.area),
            false => (placed.len(), None),
        };
        let mut inner = spot;
        // Only a row hands its vertical alignment down.
        inner.valign = group
            .across
            .then_some(spot.valign.unwrap_or(Valign::Middle));
        if count.is_some_and(|count| placed[0].area.overlaps(count)) {
            inner.area.height -= line_height(SMALLEST);
        }
        let (mut previous, mut in_columns) = (None::<Rect>, false);
        for (child, at) in group.children.iter().zip(placed).take(shown) {
            let Rect { x, y, width, .. } = at.area;
            let back = |start: u32| start.saturating_sub(group.gap.div_ceil(2));
            self.draft.canvas.clip = inner.area;
            match previous {
                Some(above) if group.columns > 1 && above.x != x => in_columns = true,
                Some(_) if group.divider => {
                    let line = match (group.across, group.columns) {
                        (true, _) if group.from_right => {
                            rect(x + width + group.gap / 2, spot.area.y, 1, spot.area.height)
                        }
                        (true, _) => rect(back(x), spot.area.y, 1, spot.area.height),
                        (false, 0) => rect(spot.area.x, back(y), spot.area.width, 1),
                        (false, _) => rect(x, back(y), width, 1),
                    };
                    self.draft.canvas.dotted(line, spot.pen);
                }
                _ => {}
            }
            self.node(child, at, inner);
            previous = Some(at.area);
        }
        self.draft.loss += IN_COLUMNS * u32::from(in_columns);
        self.left_out(&group.children[shown..], count, spot);
    }

    /// Reports the children that had no room, and writes their number at `count`.
    fn left_out(&mut self, children: &[Node], count: Option<Rect>, mut spot: Spot) {
        let message = match children.len() {
            0 => return,
            1 => "was left out for lack of room".into(),
            all => format!(
                "was left out for lack of room, with the {} after it",
                all - 1
            ),
        };
        let lost: u32 = children.iter().map(|child| texts(child).max(1)).sum();
        self.report(
            name_of(&children[0], spot),
            Kind::Hidden,
            LOST * lost,
            message,
        );
        if let Some(count) = count {
            (spot.area, spot.align) = (count, Some(Align::Right));
            let number = format!("+{}", children.len());
            self.text(&Text::plain(&number, SMALLEST, true), spot);
        }
    }
}

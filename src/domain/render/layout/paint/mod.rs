//! Painting the placed nodes, and reporting whatever did not come out as asked.

mod chart;
pub mod draft;
mod figures;
mod markdown;
mod painter;
mod paragraph;

use self::{
    draft::{Draft, LOST},
    painter::{Painter, Target},
};
use super::{
    arrange::Placed,
    node::{Group, Node, Shape, Text},
    renderer::Renderer,
};
use crate::domain::render::{
    canvas::{Pen, contrast, inset, rect, within},
    finding::Kind,
    frame::{Rect, Size},
    palette::Ink,
    style::{Align, Valign},
    text::{SMALLEST, line_height},
};

/// What a list in columns counts against a draft: a step or two of size is better.
const IN_COLUMNS: u32 = 3;

pub fn paint(root: &Node, placed: &Placed, size: Size, renderer: &Renderer) -> Draft {
    let mut draft = Draft::new(size, renderer.palette);
    draft.secret = root.is_secret();
    let paper = Pen::plain(Ink::White, renderer.palette);
    let page = Target {
        name: "",
        area: draft.canvas.clip,
        background: paper,
        pen: paper.under(Ink::Black),
        align: None,
        valign: None,
    };
    let typesetter = renderer.typesetter;
    let mut painter = Painter { draft, typesetter };
    painter.node(root, placed, page);
    painter.draft
}

fn name_of<'a>(node: &'a Node, parent: Target<'a>) -> &'a str {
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
    fn node(&mut self, node: &Node, placed: &Placed, parent: Target) {
        let (name, block) = (name_of(node, parent), &node.block);
        for remark in &node.remarks {
            self.report(name, remark.kind, remark.loss, &remark.message);
        }
        let outer = within(placed.area, parent.area);
        let background = block
            .background
            .map_or(parent.background, |ink| parent.background.under(ink));
        let inherited = match block.background {
            None | Some(Ink::White) => parent.pen.colour,
            Some(background) => contrast(background),
        };
        let mut ink = block.color.unwrap_or(inherited);
        if ink == background.colour {
            ink = contrast(background.colour);
            if block.color.is_some() {
                let message = "has the colour of its background, so another was used";
                self.report(name, Kind::Recoloured, 0, message);
            }
        }
        let pen = background.under(ink);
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
                .framed(outer, radius, block.border, pen, background);
        }
        let (across, down) = block.edges();
        let target = Target {
            name,
            area: within(inset(placed.area, across, down), outer),
            background,
            pen,
            align: block.align,
            valign: match node.shape {
                Shape::Group(_) => block.valign,
                _ => block.valign.or(parent.valign),
            },
        };
        self.draft.canvas.clip = target.area;
        match &node.shape {
            Shape::Group(group) => self.group(group, &placed.children, target),
            Shape::Text(text) => self.text(text, target),
            Shape::Markdown(markdown) => self.markdown(markdown, target),
            Shape::Typeset(typeset) => self.typeset(typeset, target),
            Shape::Absent | Shape::Space => {}
            Shape::Picture(picture, path) => {
                if target.area.size().pixels() == 0 {
                    self.no_room(target);
                }
                self.draft
                    .pictures
                    .push((picture.clone(), path.clone(), target.area));
            }
            _ if target.area.size().pixels() == 0 => self.no_room(target),
            Shape::Icon(icon, size) => self.icon(icon, *size, target),
            Shape::Mark(mark, size) => self.mark(*mark, *size, target),
            Shape::Rule { thickness, dotted } => self.rule(*thickness, *dotted, block, target),
            &Shape::Bar {
                share,
                thickness,
                from_right,
            } => self.bar(share, block.height.unwrap_or(thickness), from_right, target),
            Shape::Gauge(share, reading) => self.gauge(*share, reading, target),
            Shape::Marks(values) => self.marks(values, target),
            Shape::Chart { chart, bars, size } => chart::paint(self, chart, *bars, *size, target),
            Shape::Qr { code, .. } => self.qr(code, target),
        }
    }

    fn group(&mut self, group: &Group, placed: &[Placed], target: Target) {
        let (shown, count) = match group.whole {
            true => fitting(group, placed, target.area),
            false => (placed.len(), None),
        };
        let mut inner = target;
        // Only a row hands its vertical alignment down.
        inner.valign = group
            .across
            .then_some(target.valign.unwrap_or(Valign::Middle));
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
                        (true, _) if group.from_right => rect(
                            x + width + group.gap / 2,
                            target.area.y,
                            1,
                            target.area.height,
                        ),
                        (true, _) => rect(back(x), target.area.y, 1, target.area.height),
                        (false, 0) => rect(target.area.x, back(y), target.area.width, 1),
                        (false, _) => rect(x, back(y), width, 1),
                    };
                    self.draft.canvas.dotted(line, target.pen);
                }
                _ => {}
            }
            self.node(child, at, inner);
            previous = Some(at.area);
        }
        self.draft.loss += IN_COLUMNS * u32::from(in_columns);
        self.left_out(&group.children[shown..], count, target);
    }

    /// Reports the children that had no room, and writes their number at `count`.
    fn left_out(&mut self, children: &[Node], count: Option<Rect>, mut target: Target) {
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
            name_of(&children[0], target),
            Kind::Hidden,
            LOST * lost,
            message,
        );
        if let Some(count) = count {
            (target.area, target.align) = (count, Some(Align::Right));
            let number = format!("+{}", children.len());
            self.text(&Text::plain(&number, SMALLEST, true), target);
        }
    }
}

//! Giving each node its rectangle, by flexbox.
//!
//! The defaults are chosen so that a layout with no sizes in it looks right: pictures and
//! charts take the spare room, and when room is short, lists and long texts give way
//! before headings do.

use taffy::{
    AlignItems, AvailableSpace, Dimension, FlexDirection, JustifyContent, NodeId, Style,
    TaffyError, TaffyTree, TraversePartialTree,
    style_helpers::{auto, length},
};

use super::{
    canvas::{inset, rect, within},
    elements::{Align, Valign},
    flow::{Heights, flow},
    node::{Group, Node, Shape},
    ruler::Ruler,
    text::{SMALLEST, line_height},
};
use crate::domain::{
    error::{Error, Result},
    render::frame::{Rect, Size},
};

/// Where a node and its children are. A rectangle may reach past its parent's.
pub struct Placed {
    pub area: Rect,
    /// In a column of whole children, the last ones may have no place.
    pub children: Vec<Placed>,
}

/// How a node takes a surplus or a shortage of height.
#[derive(Clone, Copy, Default)]
struct Give {
    greedy: bool,
    shrink: f32,
    least: u32,
}

type Tree<'a> = TaffyTree<&'a Node>;

pub fn arrange(root: &Node, ruler: Ruler) -> Result<Placed> {
    let side = |asked: Option<u32>, room: u32| asked.unwrap_or(room).min(room);
    let width = side(root.block.width, ruler.page.width);
    let height = side(root.block.height, ruler.page.height);
    arrange_in(root, rect(0, 0, width, height), ruler)
        .map_err(|error| Error::Internal(format!("layout failed: {error}")))
}

fn arrange_in(node: &Node, area: Rect, ruler: Ruler) -> Result<Placed, TaffyError> {
    let (tree, id, _) = solve(node, area.width, Some(area.height), ruler)?;
    place(&tree, id, node, (area.x, area.y), area, ruler)
}

/// Runs flexbox. Without a height, the root is as tall as its content.
fn solve<'a>(
    root: &'a Node,
    width: u32,
    height: Option<u32>,
    ruler: Ruler,
) -> Result<(Tree<'a>, NodeId, Give), TaffyError> {
    let (mut tree, page) = (Tree::new(), ruler.page);
    let (id, give) = add(&mut tree, root, None, ruler)?;
    let mut style = tree.style(id)?.clone();
    style.size.width = length(width as f32);
    style.size.height = height.map_or(auto(), |height| length(height as f32));
    tree.set_style(id, style)?;
    let room = taffy::Size {
        width: AvailableSpace::Definite(page.width as f32),
        height: AvailableSpace::Definite(page.height as f32),
    };
    tree.compute_layout_with_measure(id, room, |inputs, _, node, style| {
        let measure = |_, room: taffy::Size<AvailableSpace>| {
            let width = room.width.into_option();
            let width = width.map_or(page.width, |width| (width + 0.01) as u32);
            let room = Size::new(width.min(page.width), page.height);
            let size = node.map_or(Size::new(0, 0), |node| ruler.natural(node, room));
            taffy::Size {
                width: size.width as f32,
                height: size.height as f32,
            }
        };
        taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
    })?;
    Ok((tree, id, give))
}

/// `origin` is the parent's corner, and `clip` the part of the parent that shows.
fn place(
    tree: &Tree,
    id: NodeId,
    node: &Node,
    origin: (u32, u32),
    clip: Rect,
    ruler: Ruler,
) -> Result<Placed, TaffyError> {
    let layout = tree.layout(id)?;
    let pixels = |value: f32| (value as u32).min(1 << 24);
    let x = origin.0 + pixels(layout.location.x);
    let y = origin.1 + pixels(layout.location.y);
    let area = rect(x, y, pixels(layout.size.width), pixels(layout.size.height));
    let mut children = Vec::new();
    if let Shape::Group(group) = &node.shape {
        let (across, down) = node.block.edges();
        let inner = within(inset(area, across, down), clip);
        for (id, child) in tree.child_ids(id).zip(&group.children) {
            children.push(place(tree, id, child, (x, y), inner, ruler)?);
        }
        let sticks_out = |last: &Placed| last.area.y + last.area.height > inner.y + inner.height;
        if group.columns > 0 && children.last().is_some_and(sticks_out) {
            let flowed = place_flow(group, inner, ruler)?;
            if !flowed.is_empty() {
                children = flowed;
            }
        }
    }
    Ok(Placed { area, children })
}

fn place_flow(group: &Group, area: Rect, ruler: Ruler) -> Result<Vec<Placed>, TaffyError> {
    let measure = |index: usize, width: u32| {
        let (tree, id, Give { least, .. }) = solve(&group.children[index], width, None, ruler)?;
        let full = tree.layout(id)?.size.height as u32;
        let line = widest_pitch(&group.children[index]);
        Ok(Heights { full, least, line })
    };
    let mut places = flow::<TaffyError>(group, area, ruler, measure)?;
    for place in places.iter_mut().filter(|_| group.from_right) {
        place.x = 2 * area.x + area.width - place.x - place.width;
    }
    let children = group.children.iter().zip(places);
    children
        .map(|(child, area)| arrange_in(child, area, ruler))
        .collect()
}

fn widest_pitch(node: &Node) -> u32 {
    match &node.shape {
        Shape::Text(text) => text.prose.pitch(text.size),
        Shape::Group(group) => group.children.iter().map(widest_pitch).fold(0, u32::max),
        _ => 0,
    }
}

fn give(node: &Node, children: &[Give]) -> Give {
    let give = |greedy, shrink, least| Give {
        greedy,
        shrink,
        least,
    };
    let content = match &node.shape {
        Shape::Text(text) if text.prose.is_empty() => Give::default(),
        Shape::Text(text) => {
            let shrink = if text.prose.len() > 40 { 30.0 } else { 1.0 };
            give(false, shrink, line_height(text.min_size))
        }
        Shape::Picture(..) | Shape::Chart { .. } => give(true, 10.0, 16),
        Shape::Gauge(..) => give(true, 1000.0, 32),
        Shape::Markdown(_) => give(false, 30.0, line_height(SMALLEST)),
        Shape::Marks(_) => give(true, 10.0, 4),
        Shape::Qr { code, .. } => give(true, 0.001, code.size() as u32 + 4),
        Shape::Icon(_, size) => give(false, 1.0, (*size).min(16)),
        Shape::Mark(_, size) => give(false, 0.0, line_height(*size)),
        Shape::Rule { thickness, .. } | Shape::Bar { thickness, .. } => {
            give(false, 0.0, *thickness)
        }
        Shape::Absent | Shape::Space => Give::default(),
        Shape::Group(group) => {
            let leasts = children.iter().map(|child| child.least);
            let greedy = children.iter().any(|child| child.greedy);
            let shrink = children
                .iter()
                .map(|child| child.shrink)
                .fold(0.0, f32::max);
            match group {
                Group { across: true, .. } => give(greedy, shrink, leasts.max().unwrap_or(0)),
                Group { whole: true, .. } => {
                    let least = leasts
                        .sum::<u32>()
                        .min(2 * line_height(SMALLEST) + group.gap);
                    give(greedy, 1000.0, least)
                }
                _ => give(greedy, shrink, leasts.sum::<u32>() + group.gaps()),
            }
        }
    };
    match node.block.height {
        Some(height) => give(false, 0.0, height),
        None if node.block.gives_way => give(content.greedy, 1000.0, content.least),
        None => Give {
            least: content.least + 2 * node.block.edges().1,
            ..content
        },
    }
}

fn add<'a>(
    tree: &mut Tree<'a>,
    node: &'a Node,
    parent: Option<(&Node, &Group)>,
    ruler: Ruler,
) -> Result<(NodeId, Give), TaffyError> {
    let block = &node.block;
    let side = |side: Option<u32>| side.map_or(auto(), |pixels| length(pixels as f32));
    let (across, down) = block.edges();
    let (across, down) = (length(across as f32), length(down as f32));
    let mut style: Style = Style {
        size: taffy::Size {
            width: side(block.width),
            height: side(block.height),
        },
        min_size: taffy::Size {
            width: length(0.0_f32),
            height: length(0.0_f32),
        },
        padding: taffy::Rect {
            left: across,
            right: across,
            top: down,
            bottom: down,
        },
        ..Style::default()
    };
    let (mut ids, mut gives) = (Vec::new(), Vec::new());
    if let Shape::Group(group) = &node.shape {
        let mut used = 0;
        for child in &group.children {
            let (id, give) = add(tree, child, Some((node, group)), ruler)?;
            ids.push(id);
            gives.push(give);
            used += give.least;
            // The rest could not be shown, so a long list costs no more than a page.
            if group.whole && used > ruler.page.height {
                break;
            }
        }
        as_parent(&mut style, node, group);
    }
    let give = give(node, &gives);
    match parent {
        Some((parent, Group { across: true, .. })) => in_row(&mut style, node, parent, ruler),
        Some((parent, group)) => in_column(&mut style, node, give, parent, group),
        None => {}
    }
    let id = match node.shape {
        Shape::Group(_) => tree.new_with_children(style, &ids)?,
        _ => tree.new_leaf_with_context(style, node)?,
    };
    Ok((id, give))
}

fn as_parent(style: &mut Style, node: &Node, group: &Group) {
    let gap = length(group.gap as f32);
    style.gap = taffy::Size {
        width: gap,
        height: gap,
    };
    style.flex_direction = match (group.across, group.from_right) {
        (false, _) => FlexDirection::Column,
        (true, false) => FlexDirection::Row,
        (true, true) => FlexDirection::RowReverse,
    };
    style.justify_content = match (group.across, node.block.align, node.block.valign) {
        (true, Some(Align::Center), _) | (false, _, Some(Valign::Middle)) => {
            JustifyContent::SAFE_CENTER
        }
        (true, Some(Align::Right), _) | (false, _, Some(Valign::Bottom)) => {
            JustifyContent::SAFE_END
        }
        _ => JustifyContent::START,
    };
}

fn weigh(style: &mut Style, weight: f32) {
    if weight > 0.0 {
        // Flexbox leaves room unused when the weights add up to less than 1.
        style.flex_grow = weight * 1000.0;
        style.flex_basis = Dimension::length(0.0);
    }
}

fn in_row(style: &mut Style, node: &Node, parent: &Node, ruler: Ruler) {
    let block = &node.block;
    let (weight, shrink) = match &node.shape {
        _ if block.width.is_some() => (0.0, 0.0),
        Shape::Text(text) => (0.0, (text.prose.len() as f32).powi(2).max(1.0)),
        Shape::Icon(..) | Shape::Mark(..) | Shape::Rule { .. } => (0.0, 0.0),
        _ => (1.0, 1.0),
    };
    style.flex_shrink = shrink;
    weigh(style, block.weight.unwrap_or(weight));
    if let Some((basis, least)) = block.basis {
        style.flex_basis = length(basis as f32);
        style.flex_shrink = (basis as f32).powi(2).max(1.0);
        style.flex_grow = 1.0;
        style.min_size.width = length(least as f32);
    } else if weight == 0.0 && shrink > 1.0 && block.weight.is_none() {
        // A neighbour that can wrap does so before this text loses a word or a number.
        style.min_size.width = length(ruler.least_width(node).min(ruler.page.width / 2) as f32);
    }
    style.align_self = match (parent.block.valign, block.height, &node.shape) {
        (None, None, _) | (_, None, Shape::Rule { .. } | Shape::Picture(..)) => None,
        (_, None, Shape::Chart { .. } | Shape::Qr { .. } | Shape::Gauge(..)) => None,
        (Some(Valign::Top), ..) => Some(AlignItems::START),
        (Some(Valign::Bottom), ..) => Some(AlignItems::SAFE_END),
        _ => Some(AlignItems::SAFE_CENTER),
    };
}

fn in_column(style: &mut Style, node: &Node, give: Give, parent: &Node, group: &Group) {
    let block = &node.block;
    let spacer = matches!(node.shape, Shape::Space) && block.height.is_none();
    style.flex_shrink = if group.whole { 0.0 } else { give.shrink };
    style.min_size.height = length(give.least as f32);
    match block.weight {
        Some(weight) => weigh(style, weight),
        None if give.greedy || spacer || block.grow || group.spread => style.flex_grow = 1000.0,
        None => {}
    }
    style.align_self = match parent.block.align.filter(|_| block.width.is_some()) {
        Some(Align::Center) => Some(AlignItems::SAFE_CENTER),
        Some(Align::Right) => Some(AlignItems::SAFE_END),
        _ => None,
    };
}

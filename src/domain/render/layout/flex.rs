//! Each node's flexbox style.
//!
//! The defaults are chosen so that a layout with no sizes in it looks right: pictures and
//! charts take the spare room, and when room is short, lists and long texts shrink
//! before headings do.

use taffy::{
    AlignItems, Dimension, FlexDirection, JustifyContent, NodeId, Style, TaffyError, TaffyTree,
    style_helpers::{auto, length},
};

use super::{
    node::{Group, Node, Shape, qr_modules},
    ruler::Ruler,
};
use crate::domain::{
    error::Result,
    render::{
        style::{Align, Valign},
        text::{SMALLEST, line_height},
    },
};

/// How a node takes a surplus or a shortage of height.
#[derive(Clone, Copy, Default)]
pub struct Flex {
    /// Whether it takes spare room without being asked.
    grows: bool,
    shrink: f32,
    pub least: u32,
}

pub type Tree<'a> = TaffyTree<&'a Node>;

fn flex(node: &Node, children: &[Flex]) -> Flex {
    let flex = |grows, shrink, least| Flex {
        grows,
        shrink,
        least,
    };
    let content = match &node.shape {
        Shape::Text(text) if text.prose.is_empty() => Flex::default(),
        Shape::Text(text) => {
            let shrink = if text.prose.len() > 40 { 30.0 } else { 1.0 };
            flex(false, shrink, line_height(text.min_size))
        }
        Shape::Picture(..) | Shape::Chart { .. } => flex(true, 10.0, 16),
        Shape::Gauge(..) => flex(true, 1000.0, 32),
        Shape::Markdown(_) | Shape::Typeset(_) => flex(false, 30.0, line_height(SMALLEST)),
        Shape::Marks(_) => flex(true, 10.0, 4),
        Shape::Qr { code, .. } => flex(true, 0.001, qr_modules(code)),
        Shape::Icon(_, size) => flex(false, 1.0, (*size).min(16)),
        Shape::Mark(_, size) => flex(false, 0.0, line_height(*size)),
        Shape::Rule { thickness, .. } | Shape::Bar { thickness, .. } => {
            flex(false, 0.0, *thickness)
        }
        Shape::Absent | Shape::Space => Flex::default(),
        Shape::Group(group) => {
            let leasts = children.iter().map(|child| child.least);
            let grows = children.iter().any(|child| child.grows);
            let shrink = children
                .iter()
                .map(|child| child.shrink)
                .fold(0.0, f32::max);
            match group {
                Group { across: true, .. } => flex(grows, shrink, leasts.max().unwrap_or(0)),
                Group { whole: true, .. } => {
                    let least = leasts
                        .sum::<u32>()
                        .min(2 * line_height(SMALLEST) + group.gap);
                    flex(grows, 1000.0, least)
                }
                _ => flex(grows, shrink, leasts.sum::<u32>() + group.gaps()),
            }
        }
    };
    match node.block.height {
        Some(height) => flex(false, 0.0, height),
        None if node.block.shrinks_first => flex(content.grows, 1000.0, content.least),
        None => Flex {
            least: content.least + 2 * node.block.edges().1,
            ..content
        },
    }
}

/// Adds a node and all that is in it to the tree.
pub fn add<'a>(
    tree: &mut Tree<'a>,
    node: &'a Node,
    parent: Option<(&Node, &Group)>,
    ruler: Ruler,
) -> Result<(NodeId, Flex), TaffyError> {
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
    let (mut ids, mut flexes) = (Vec::new(), Vec::new());
    if let Shape::Group(group) = &node.shape {
        let mut used = 0;
        for child in &group.children {
            let (id, flex) = add(tree, child, Some((node, group)), ruler)?;
            ids.push(id);
            flexes.push(flex);
            used += flex.least;
            // The rest could not be shown, so a long list costs no more than a page.
            if group.whole && used > ruler.page.height {
                break;
            }
        }
        as_parent(&mut style, node, group);
    }
    let flex = flex(node, &flexes);
    match parent {
        Some((parent, Group { across: true, .. })) => in_row(&mut style, node, parent, ruler),
        Some((parent, group)) => in_column(&mut style, node, flex, parent, group),
        None => {}
    }
    let id = match node.shape {
        Shape::Group(_) => tree.new_with_children(style, &ids)?,
        _ => tree.new_leaf_with_context(style, node)?,
    };
    Ok((id, flex))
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

fn set_weight(style: &mut Style, weight: f32) {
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
    set_weight(style, block.weight.unwrap_or(weight));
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

fn in_column(style: &mut Style, node: &Node, flex: Flex, parent: &Node, group: &Group) {
    let block = &node.block;
    let spacer = matches!(node.shape, Shape::Space) && block.height.is_none();
    style.flex_shrink = if group.whole { 0.0 } else { flex.shrink };
    style.min_size.height = length(flex.least as f32);
    match block.weight {
        Some(weight) => set_weight(style, weight),
        None if flex.grows || spacer || block.grow || group.spread => style.flex_grow = 1000.0,
        None => {}
    }
    style.align_self = match parent.block.align.filter(|_| block.width.is_some()) {
        Some(Align::Center) => Some(AlignItems::SAFE_CENTER),
        Some(Align::Right) => Some(AlignItems::SAFE_END),
        _ => None,
    };
}

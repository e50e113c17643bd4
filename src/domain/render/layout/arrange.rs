//! Giving each node its rectangle, by flexbox.

use taffy::{
    AvailableSpace, NodeId, TaffyError, TraversePartialTree,
    style_helpers::{auto, length},
};

use super::{
    build,
    flex::{Flex, Tree, add},
    flow::{Heights, flow},
    node::{Group, Node, Shape},
    ruler::Ruler,
};
use crate::domain::{
    error::{Error, Result},
    render::{
        canvas::{inset, rect, within},
        frame::{Rect, Size},
    },
};

/// Where a node and its children are. A rectangle may reach past its parent's.
pub struct Placed {
    pub area: Rect,
    /// In a column of whole children, the last ones may have no place.
    pub children: Vec<Placed>,
}

pub fn arrange(root: &Node, ruler: Ruler) -> Result<Placed> {
    let side = |asked: Option<u32>, room: u32| asked.unwrap_or(room).min(room);
    let width = side(root.block.width, ruler.page.width);
    let height = side(root.block.height, ruler.page.height);
    arrange_in(root, rect(0, 0, width, height), ruler)
        .map_err(|error| Error::Internal(format!("layout failed: {error}")))
}

impl Ruler<'_> {
    /// The height that `node` takes in a column of this width.
    pub fn height(self, node: Node, width: u32) -> Result<u32> {
        let page = Size::new(width.max(1), 4 * self.page.height.max(100));
        let column = build::column(0, [node, build::spacer()]);
        let placed = arrange(&column, Ruler { page, ..self })?;
        Ok(placed.children.first().map_or(0, |first| first.area.height))
    }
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
) -> Result<(Tree<'a>, NodeId, Flex), TaffyError> {
    let (mut tree, page) = (Tree::new(), ruler.page);
    let (id, flex) = add(&mut tree, root, None, ruler)?;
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
    Ok((tree, id, flex))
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
        let (tree, id, Flex { least, .. }) = solve(&group.children[index], width, None, ruler)?;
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

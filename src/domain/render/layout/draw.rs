//! Drawing one tree of nodes, or the best of several.

use super::{
    arrange,
    node::Node,
    paint::{self, draft::Draft},
    renderer::{Drawing, Renderer},
};
use crate::domain::{
    error::{Error, Result},
    render::frame::Size,
};

/// Draws elements at a size. A finding's element is `path`, followed by the node's name.
pub fn draw(root: Node, path: &str, size: Size, renderer: &Renderer) -> Result<Drawing> {
    draw_best([(0, || Ok(root))], path, size, renderer)
}

/// Draws the draft for which the loss of content and the draft's own cost are least.
/// Drafts come in order of cost, and a later one is made only if it could win.
pub fn draw_best<D: FnOnce() -> Result<Node>>(
    drafts: impl IntoIterator<Item = (u32, D)>,
    path: &str,
    size: Size,
    renderer: &Renderer,
) -> Result<Drawing> {
    let mut best: Option<(u32, Draft)> = None;
    for (cost, build) in drafts {
        let beats = |score, best: &Option<_>| best.as_ref().is_none_or(|(least, _)| score < *least);
        if !beats(cost, &best) {
            break;
        }
        renderer.cancel.check()?;
        let root = build()?;
        let placed = arrange::arrange(&root, renderer.ruler(size))?;
        let draft = paint::paint(&root, &placed, size, renderer);
        if beats(cost + draft.loss, &best) {
            best = Some((cost + draft.loss, draft));
        }
    }
    let (_, best) = best.ok_or_else(|| Error::Internal("there was no draft to draw".into()))?;
    let mut drawing = best.finish(renderer)?;
    for finding in &mut drawing.findings {
        finding.element.insert_str(0, path);
    }
    Ok(drawing)
}

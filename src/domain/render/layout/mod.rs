//! From elements to a picture, and a report on what did not fit.
//!
//! A tree of [`Node`]s comes from code through [`build`], or from a caller through `json`.
//! `arrange` gives each node a rectangle, and `paint` draws them.

mod arrange;
pub mod build;
pub mod compound;
mod draw;
pub mod elements;
mod flex;
mod flow;
pub(super) mod icons;
pub mod json;
pub mod node;
pub(super) mod number;
mod paint;
mod renderer;
mod ruler;
mod wrap;

pub use draw::{draw, draw_best};
pub use node::Node;
pub(super) use paint::draft::LOST;
pub use renderer::{Drawing, Renderer};
pub use ruler::Ruler;

pub use super::{
    finding::{Finding, Kind},
    style::{Align, Mark, Valign},
};

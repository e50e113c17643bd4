//! Markdown.
//!
//! `parse` makes a `document` of the text, `flow` sets that as `rows` at one size, and `fit`
//! chooses the size and the pages. `layout` paints a page.

mod document;
mod fit;
mod flow;
mod html;
mod list;
mod parse;
mod rows;
mod source;
mod spans;
mod table;
mod typeset;

pub use document::Document;
pub use rows::{Part, Stroke, Words};
pub use source::escape;
pub use typeset::{PageSetup, Typeset};

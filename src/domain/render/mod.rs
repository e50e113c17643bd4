//! From photos, text and layouts to frames in a panel's inks.

mod canvas;
pub mod decoder;
mod finding;
pub mod frame;
pub mod label;
pub mod lang;
pub mod layout;
mod markdown;
pub mod marks;
pub mod packing;
pub mod palette;
pub mod picture;
mod style;
pub mod templates;
pub mod text;
pub mod typesetter;

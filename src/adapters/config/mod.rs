//! The TOML configuration, which `docs/configuration.md` describes.

mod clocks;
mod load;
mod profile;
mod save;
mod values;

pub use self::{load::load, save::save_screen_test, values::zone};

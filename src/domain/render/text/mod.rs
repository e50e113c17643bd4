//! Text as it is drawn: cleaned, cut into clusters, broken into lines and inked.

mod breaks;
mod clean;
mod face;
mod ink;
mod line;
mod numbers;
mod prose;
mod sizes;

pub use clean::{check_length, clean};
pub use face::{Face, Missing};
pub use ink::GlyphRun;
pub use line::Line;
pub use numbers::{are_figures, find as find_numbers};
pub use prose::{Prose, Style};

pub use sizes::{SMALLEST, ascent, line_height, line_pitch, sizes, sizes_near};

//! Cards: what is wanted on a screen, and when.
//!
//! A [`Change`] makes one set of [`Cards`] into the next. [`Due::at`] is the rule: from the cards
//! and the time, it says what belongs on the screen. Slots and their areas are cards too.

mod apply;
mod artwork;
mod blob;
mod card;
mod change;
mod due;
mod during;
mod length;
mod live;
mod place;
mod set;
mod timing;

pub use apply::check_size;
pub use artwork::*;
pub use blob::*;
pub use card::*;
pub use change::*;
pub use due::*;
pub use during::*;
pub use length::*;
pub use live::*;
pub use place::*;
pub use set::*;
pub use timing::*;

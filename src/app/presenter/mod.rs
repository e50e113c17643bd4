//! The screen's one owner.
//!
//! A tool [`stage`]s a change to the cards, and waits. [`present`], holding the device's lock and
//! link, reads the store afresh, works out what is due, and sends the difference. So nothing is
//! decided on stale state, and all the changes that wait, in any process, cost one redraw.

mod command;
mod compose;
mod decide;
mod present;
mod reads;
mod stage;
mod upkeep;

pub use command::{command, correct_face};
pub use compose::{compose, draw_live};
pub use decide::held_until;
pub use present::{present, present_staged};
pub use reads::start_reads;
pub use stage::{Concluded, Staged, conclude, note_failure, pending, stage};
pub use upkeep::{read_battery, read_facts, set_time, sync_time};

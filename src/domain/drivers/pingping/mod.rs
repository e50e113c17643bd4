//! The `NRF-xxxxxx` clocks, which run the closed Pingping firmware. `docs/protocol.md` has the
//! evidence for every byte.
//!
//! A request becomes a `script`, whose `step`s are `command`s and pauses, and `player` runs it. A
//! picture in it is cut up by `transfer`, and `upload` matches its writes with their answers.

pub mod command;
mod family;
pub mod label;
pub mod planes;
mod player;
pub mod script;
pub mod step;
pub mod target;
pub mod transfer;
mod upload;

pub use family::Pingping;

//! Drives `NRF-` Bluetooth e-paper clocks for AI agents.
//!
//! Two types are central. A [`ports::Toolbox`] lists tools and calls one; MCP, REST and
//! the command line know nothing else. A [`domain::state::State`] is what calls change: the
//! cards that are wanted on a screen, beside what is believed to be there.
//!
//! The library exists for the two binaries and the tests. It is not a stable interface.

pub mod adapters;
pub mod app;
pub mod domain;
mod mutex;
pub mod ports;
mod private_file;
mod rename;
mod side_by_side;

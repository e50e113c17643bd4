//! All that is particular to a family of devices: names, UUIDs, panels, bytes and answers.
//!
//! A [`Driver`] turns a [`Request`] into an [`Exchange`]: a state machine without I/O, which is
//! handed events and the time, and says what to write next.

mod capabilities;
mod checks;
mod dialogue;
mod driver;
pub mod epd_nrf5;
mod exchange;
mod facts;
pub mod gicisky;
pub mod opendisplay;
pub mod pingping;
mod request;

pub use capabilities::*;
pub use driver::*;
pub use exchange::*;
pub use facts::*;
pub use request::*;

/// Our clock: the only family that is bound by itself, and what an address is taken for until
/// it has been heard.
pub const CLOCK: &dyn Driver = &pingping::Pingping;

pub const DRIVERS: &[&dyn Driver] = &[
    CLOCK,
    &epd_nrf5::EpdNrf5,
    &gicisky::Gicisky,
    &opendisplay::OpenDisplay,
];

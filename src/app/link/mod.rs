//! The link to each device. A call waits in its device's queue for a [`Session`], during which it
//! alone may connect and send. Between sessions the link stays open until it is idle.

mod claim;
mod connect;
mod connection;
mod device;
mod devices;
mod executor;
mod family;
mod greet;
mod queue;
mod scan;
mod session;
mod timing;

pub use device::Device;
pub use devices::Devices;
pub use executor::Guard;
pub use family::candidate;
pub use queue::{Ticket, Work};
pub use scan::listen;
pub use session::Session;

//! What every family checks before it writes.

use crate::domain::{
    error::{Error, Result},
    gatt::ATT_OVERHEAD,
    panel::Panel,
    render::frame::Frame,
};

/// Bluetooth allows no less.
const SMALLEST_MTU: u16 = 23;

/// The longest write that fits a link.
pub fn room(mtu: Option<u16>) -> usize {
    mtu.map_or(usize::MAX, |mtu| {
        usize::from(mtu.max(SMALLEST_MTU)) - ATT_OVERHEAD
    })
}

/// More would become a long write, which a firmware may not survive.
pub fn check_room(bytes: &[u8], room: usize) -> Result<()> {
    if bytes.len() <= room {
        return Ok(());
    }
    Err(Error::PastMtu {
        bytes: bytes.len(),
        mtu: (room + ATT_OVERHEAD) as u16,
    })
}

/// For bytes that come from a user. `hazard` is the harm that they can do.
pub fn check_raw(
    bytes: &[u8],
    limit: usize,
    hazard: Option<&str>,
    allow_dangerous: bool,
) -> Result<(), String> {
    match hazard {
        _ if bytes.len() > limit => Err(format!(
            "has {} bytes, and the limit on this channel is {limit}",
            bytes.len()
        )),
        Some(hazard) if !allow_dangerous => Err(format!(
            "{hazard}; it is refused unless the configuration has `allow_dangerous = true` under [profile]"
        )),
        _ => Ok(()),
    }
}

pub fn check_size(frame: &Frame, panel: Panel) -> Result<()> {
    let (own, sent) = (panel.size, frame.size());
    if own == sent {
        return Ok(());
    }
    Err(Error::Device(format!("has a {own} panel, not {sent}")))
}

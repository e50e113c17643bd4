//! Opcodes, and the forms of an answer.

use crate::domain::{
    drivers::{Role, Write, checks::check_raw},
    error::{Error, Result},
    gatt::{Characteristic, WriteKind},
};

pub const CHARACTERISTIC: Characteristic = Characteristic::short(0x2446, 0x2446);
pub const LONGEST_WRITE: usize = 232;

pub const CONFIG: u8 = 0x40;
pub const VERSION: u8 = 0x43;
pub const STATUS: u8 = 0x44;
pub const START: u8 = 0x70;
pub const DATA: u8 = 0x71;
pub const END: u8 = 0x72;
pub const DRAWN: u8 = 0x73;
pub const TIMED_OUT: u8 = 0x74;
pub const START_PARTIAL: u8 = 0x76;
/// In a refusal, it stands for any opcode.
pub const ANY: u8 = 0xff;

pub fn write(opcode: u8, body: &[u8], role: Role) -> Write {
    Write {
        to: CHARACTERISTIC,
        bytes: [&[0, opcode], body].concat(),
        kind: match opcode {
            DATA => WriteKind::WithoutResponse,
            _ => WriteKind::WithResponse,
        },
        role,
    }
}

/// Not printable, as it may hold a part of the configuration.
pub enum Answer<'a> {
    Taken(u8, &'a [u8]),
    Refused(u8),
    Other,
}

impl<'a> Answer<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        Ok(match *bytes {
            [0x00 | 0x80, _, 0xfe] => return Err(Error::Locked),
            [0x00 | 0x80, opcode, ref body @ ..] => Self::Taken(opcode, body),
            [0xff, opcode, ..] => Self::Refused(opcode),
            _ => Self::Other,
        })
    }
}

/// Checks bytes that come from a user.
pub fn check_write(bytes: &[u8], allow_dangerous: bool) -> Result<(), String> {
    // In either place, since it is not known what each release makes of the first byte.
    let opcodes = &bytes[..bytes.len().min(2)];
    if opcodes.contains(&CONFIG) {
        return Err("40 reads the Wi-Fi password and the key, and is never sent".into());
    }
    let hazard = opcodes.iter().find_map(|opcode| match opcode {
        0x0f => Some("0f restarts the device"),
        0x41 | 0x42 => Some("41 and 42 overwrite the device's configuration"),
        0x45 => Some("45 erases the device's configuration"),
        0x51 => Some("51 starts the bootloader"),
        0x52 => Some("52 cuts the power"),
        0x53 => Some("53 puts the device into deep sleep"),
        _ => None,
    });
    check_raw(bytes, LONGEST_WRITE, hazard, allow_dangerous)
}

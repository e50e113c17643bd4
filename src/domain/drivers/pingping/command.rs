//! Each write that the clock is known to take, to bytes and back. `docs/protocol.md` has
//! the evidence for every opcode; add none without it.

use jiff::{
    SignedDuration,
    civil::{Date, DateTime},
};
use serde::Deserialize;
use uuid::uuid;

use super::planes::Plane;
use crate::domain::{
    drivers::checks::check_raw, face::FaceKind, gatt::Characteristic, record::Buffer,
};

/// The two characteristics that may be written. Others, such as 221f and fef5, flash firmware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Rxtx,
    Epd,
}

impl Channel {
    pub const fn characteristic(self) -> Characteristic {
        match self {
            Self::Rxtx => Characteristic::short(0x1f10, 0x1f1f),
            Self::Epd => Characteristic {
                service: uuid!("13187b10-eba9-a3ba-044e-83d3217d9a38"),
                uuid: uuid!("4b646063-6264-f3a7-8941-e65356ea82fe"),
            },
        }
    }

    /// The longest write, in bytes.
    pub const fn limit(self) -> usize {
        match self {
            Self::Rxtx => 128,
            Self::Epd => 244,
        }
    }
}

/// What comes before the pixels in a picture write: opcode, plane and offset.
pub const DATA_HEADER: usize = 4;
pub const CALENDAR_SLICE: usize = 72;

/// What can be read from the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Model,
    Firmware,
    Battery,
}

impl Fact {
    pub const fn characteristic(self) -> Characteristic {
        match self {
            Self::Model => Characteristic::short(0x180a, 0x2a24),
            Self::Firmware => Characteristic::short(0x180a, 0x2a26),
            Self::Battery => Characteristic::short(0x180f, 0x2a19),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Local wall-clock time, within [`can_tell`].
    SetTime(DateTime),
    PictureMode,
    /// Enters the mode and steps to its next face.
    NextFace(FaceKind),
    Redraw,
    Invert,
    Colour,
    Rotate,
    Sleep {
        on: bool,
        start: u8,
        end: u8,
    },
    /// The first four cells of a clock label, or the rest of one of `cells` cells.
    ClockLabel {
        cells: u8,
        bits: Vec<u8>,
    },
    CalendarLabel {
        slice: u8,
        bits: Vec<u8>,
    },
    Countdown(FaceKind, Date),
    CountdownOff,
    Data {
        buffer: Buffer,
        plane: Plane,
        offset: u16,
        bits: Vec<u8>,
    },
    /// The closing byte.
    Show(Buffer),
}

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// Whether the time fits the clock's 32 bits of seconds.
pub fn can_tell(time: DateTime) -> bool {
    u32::try_from(time.duration_since(EPOCH).as_secs()).is_ok()
}

/// Checks bytes that come from a user.
pub fn check_write(channel: Channel, bytes: &[u8], allow_dangerous: bool) -> Result<(), String> {
    let hazard = match bytes {
        [0xe0, ..] => Some("e0 sets the panel type, which can ruin a panel"),
        [0xe6, ..] => Some("e6 calibrates the waveform, which can ruin a panel"),
        [0xef, ..] => Some("ef changes the activation, which can ruin a panel"),
        _ => None,
    };
    check_raw(bytes, channel.limit(), hazard, allow_dangerous)
}

impl Command {
    pub fn channel(&self) -> Channel {
        match self {
            Self::Data { .. } | Self::Show(_) => Channel::Epd,
            _ => Channel::Rxtx,
        }
    }

    /// Whether the panel refreshes, which keeps the clock busy.
    pub fn redraws(&self) -> bool {
        use Command::*;
        matches!(self, Redraw | PictureMode | Invert | Rotate | Show(_))
    }

    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::SetTime(time) => {
                let seconds = (time.duration_since(EPOCH).as_secs() as u32).to_be_bytes();
                let day = [
                    time.month(),
                    time.day(),
                    time.weekday().to_monday_one_offset(),
                ];
                let year = time.year().to_be_bytes();
                [&[0xdd][..], &seconds, &year, &day.map(|n| n as u8)].concat()
            }
            Self::PictureMode => vec![0xe1, 0x00],
            Self::NextFace(FaceKind::Calendar) => vec![0xe1, 0x01],
            Self::NextFace(FaceKind::Clock) => vec![0xe1, 0x02],
            Self::Redraw => vec![0xe2],
            Self::Invert => vec![0xe3],
            Self::Colour => vec![0xe4],
            Self::Rotate => vec![0xe5],
            Self::Sleep { on, start, end } => vec![0xfb, u8::from(*on), bcd(*start), bcd(*end)],
            Self::ClockLabel { cells, bits } => [&[*cells][..], bits].concat(),
            Self::CalendarLabel { slice, bits } => [&[0x99, *slice][..], bits].concat(),
            Self::Countdown(kind, date) => {
                let place = if *kind == FaceKind::Clock { 0x00 } else { 0xff };
                let (century, year) = ((date.year() / 100) as u8, (date.year() % 100) as u8);
                let digits = [century, year, date.month() as u8, date.day() as u8].map(bcd);
                [&[0xff, place][..], &digits].concat()
            }
            Self::CountdownOff => vec![0xfa],
            Self::Data {
                buffer,
                plane,
                offset,
                bits,
            } => {
                let opcode = if *buffer == Buffer::Screen {
                    0x03
                } else {
                    0x04
                };
                let plane = if *plane == Plane::White { 0xff } else { 0x00 };
                [&[opcode, plane][..], &offset.to_be_bytes(), bits].concat()
            }
            Self::Show(Buffer::Screen) => vec![0x01],
            Self::Show(Buffer::Inset) => vec![0xaa],
        }
    }

    /// `None` for anything that the protocol does not allow.
    pub fn decode(channel: Channel, bytes: &[u8]) -> Option<Self> {
        let command = match channel {
            _ if bytes.len() > channel.limit() => return None,
            Channel::Rxtx => decode_rxtx(bytes)?,
            Channel::Epd => decode_epd(bytes)?,
        };
        // Catches what the patterns let through: a wrong weekday, a digit that is not BCD.
        (command.encode() == bytes).then_some(command)
    }
}

fn decode_rxtx(bytes: &[u8]) -> Option<Command> {
    use Command::*;
    Some(match *bytes {
        [0xdd, a, b, c, d, ..] => {
            let seconds = u32::from_be_bytes([a, b, c, d]);
            SetTime(EPOCH + SignedDuration::from_secs(seconds.into()))
        }
        [0xe1, 0x00] => PictureMode,
        [0xe1, 0x01] => NextFace(FaceKind::Calendar),
        [0xe1, 0x02] => NextFace(FaceKind::Clock),
        [0xe2] => Redraw,
        [0xe3] => Invert,
        [0xe4] => Colour,
        [0xe5] => Rotate,
        [0xfb, on, start @ ..=0x23, end @ ..=0x23] => Sleep {
            on: on == 1,
            start: from_bcd(start),
            end: from_bcd(end),
        },
        [cells @ 1..=8, ref bits @ ..] if bits.len() == (usize::from(cells - 1) % 4) * 32 + 31 => {
            ClockLabel {
                cells,
                bits: bits.to_vec(),
            }
        }
        [0x99, slice @ ..4, ref bits @ ..] if bits.len() == CALENDAR_SLICE => CalendarLabel {
            slice,
            bits: bits.to_vec(),
        },
        [0xff, place, century, year, month, day] => {
            let year = i16::from(from_bcd(century)) * 100 + i16::from(from_bcd(year));
            let date = Date::new(year, from_bcd(month) as i8, from_bcd(day) as i8).ok()?;
            let kind = if place == 0 {
                FaceKind::Clock
            } else {
                FaceKind::Calendar
            };
            (year > 2000).then_some(Countdown(kind, date))?
        }
        [0xfa] => CountdownOff,
        _ => return None,
    })
}

fn decode_epd(bytes: &[u8]) -> Option<Command> {
    Some(match *bytes {
        [0x01] => Command::Show(Buffer::Screen),
        [0xaa] => Command::Show(Buffer::Inset),
        [opcode, plane, high, low, ref bits @ ..] if !bits.is_empty() => Command::Data {
            buffer: if opcode == 0x03 {
                Buffer::Screen
            } else {
                Buffer::Inset
            },
            plane: if plane == 0xff {
                Plane::White
            } else {
                Plane::Red
            },
            offset: u16::from_be_bytes([high, low]),
            bits: bits.to_vec(),
        },
        _ => return None,
    })
}

fn bcd(number: u8) -> u8 {
    (number / 10) << 4 | (number % 10)
}

fn from_bcd(byte: u8) -> u8 {
    (byte >> 4) * 10 + (byte & 0x0f)
}

/// What the clock notifies on epd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Stored,
    /// Busy, or past the end of the buffer.
    Refused,
}

impl Answer {
    pub const REFRESH_ENDED: [u8; 2] = [0xff, 0xff];

    /// `None` for a notification that answers no write.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0, 0] => Some(Self::Refused),
            [_, _] if bytes != Self::REFRESH_ENDED => Some(Self::Stored),
            _ => None,
        }
    }
}

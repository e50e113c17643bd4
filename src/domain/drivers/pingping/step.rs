//! One step of a script, and whether a retry may repeat it.

use std::time::Duration;

use jiff::tz::TimeZone;

use super::{
    command::{Channel, Command, Fact},
    transfer::Transfer,
};
use crate::domain::record::{Effect, Mode};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Pause(Duration),
    Write(Write),
    /// Sets the clock to the time in this zone, read at the moment of the write.
    Time(TimeZone),
    Picture(Box<Transfer>),
    /// For one notification, this long at most.
    Listen(Duration),
    Read(Fact),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub channel: Channel,
    pub bytes: Vec<u8>,
    pub repeat: Repeat,
    pub redraws: bool,
    pub effect: Option<Effect>,
}

/// Whether a retry after a dropped link sends a write again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Freely,
    /// Only if the link dropped during this very write.
    IfUnsure,
    Never,
}

impl From<Command> for Write {
    fn from(command: Command) -> Self {
        let (repeat, effect) = match command {
            Command::Invert | Command::Colour | Command::Rotate => (Repeat::Never, None),
            Command::NextFace(kind) => (Repeat::IfUnsure, Some(Effect::NextFace(kind))),
            Command::Sleep { on, start, end } => (
                Repeat::Freely,
                Some(Effect::SleepHours(on.then_some((start, end)))),
            ),
            // Sent again in the middle of a picture, it could redraw half of one.
            Command::PictureMode => (Repeat::IfUnsure, Some(Effect::Mode(Mode::Image))),
            _ => (Repeat::Freely, None),
        };
        Self {
            channel: command.channel(),
            bytes: command.encode(),
            repeat,
            redraws: command.redraws(),
            effect,
        }
    }
}

impl Write {
    pub fn data(bytes: Vec<u8>) -> Self {
        Self {
            channel: Channel::Epd,
            bytes,
            repeat: Repeat::Freely,
            redraws: false,
            effect: None,
        }
    }

    pub fn closing(transfer: &Transfer) -> Self {
        Self {
            effect: Some(Effect::Shown(transfer.buffer, transfer.hash.clone())),
            ..Command::Show(transfer.buffer).into()
        }
    }
}

impl From<Command> for Step {
    fn from(command: Command) -> Self {
        Self::Write(command.into())
    }
}

impl Step {
    pub fn repeat(&self) -> Repeat {
        match self {
            Self::Write(write) => write.repeat,
            _ => Repeat::Freely,
        }
    }
}

//! Scripts: the writes and pauses that carry out one action, as plain data.

use std::time::Duration;

use jiff::{civil::Date, tz::TimeZone};

use super::{
    command::{Channel, Command, Fact},
    label::label_commands,
    planes::Planes,
    step::{Repeat, Step, Write},
    transfer::Transfer,
};
use crate::domain::{
    drivers::request::WhichFace,
    face::{Face, FaceKind},
    profile::{ModeName, Profile, Toggle},
    record::{Buffer, Effect, Mode, Record},
    render::frame::Frame,
};

pub const SHORT_PAUSE: Duration = Duration::from_millis(300);
const LONG_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub steps: Vec<Step>,
}

impl Script {
    pub fn set_time(zone: TimeZone, redraw: bool) -> Self {
        let script = Self::of(Step::Time(zone));
        if redraw {
            script.and(Command::Redraw)
        } else {
            script
        }
    }

    pub fn battery() -> Self {
        Self::of(Step::Read(Fact::Battery))
    }

    pub fn facts() -> Self {
        Self::battery()
            .and(Step::Read(Fact::Model))
            .and(Step::Read(Fact::Firmware))
    }

    pub fn redraw() -> Self {
        Self::of(Command::Redraw)
    }

    pub fn picture_mode(profile: &Profile) -> Self {
        match profile.modes.get(&ModeName::Image) {
            Some(writes) => Self::custom(writes, Repeat::IfUnsure, Some(Effect::Mode(Mode::Image))),
            None => Self::of(Command::PictureMode),
        }
    }

    /// Sends the mode command `times` times, then redraws once.
    fn next_face(profile: &Profile, kind: FaceKind, times: u8, effect: Effect) -> Self {
        let mut once = match profile.modes.get(&ModeName::of_kind(kind)) {
            Some(writes) => Self::custom(writes, Repeat::IfUnsure, Some(effect)),
            None => Self::of(Step::Write(Write {
                effect: Some(effect),
                ..Command::NextFace(kind).into()
            }))
            .pause_after_write()
            .and(Command::Redraw),
        };
        let redraw = once.steps.pop_if(|last| *last == Command::Redraw.into());
        let mut script = Self::default();
        for _ in 0..times {
            script = script.pause_after_write().then(once.clone());
        }
        script.steps.extend(redraw);
        script
    }

    /// `last` is the face of this kind that was up last.
    pub fn face(profile: &Profile, kind: FaceKind, which: WhichFace, last: Option<Face>) -> Self {
        let step = |times| Self::next_face(profile, kind, times, Effect::NextFace(kind));
        match (which, last) {
            (WhichFace::Next(times), _) => step(times),
            // A full round, which leaves the count as unknown as it was.
            (WhichFace::Same, None) => Self::next_face(profile, kind, 3, Effect::Mode(kind.into())),
            (WhichFace::Numbered(face), _) | (WhichFace::Same, Some(face)) => {
                match profile.modes.get(&ModeName::of_face(kind, face)) {
                    Some(writes) => {
                        Self::custom(writes, Repeat::IfUnsure, Some(Effect::Face(kind, face)))
                    }
                    None => step(face.steps_from(last)),
                }
            }
        }
    }

    /// `None` if no bytes are known for it.
    pub fn toggle(profile: &Profile, toggle: Toggle) -> Option<Self> {
        if let Some(writes) = profile.toggles.get(&toggle) {
            return Some(Self::custom(writes, Repeat::Never, None));
        }
        match toggle {
            Toggle::Invert => Some(Self::of(Command::Invert)),
            Toggle::Rotate180 => Some(Self::of(Command::Rotate)),
            Toggle::ClockColor => Some(
                Self::of(Command::Colour)
                    .pause_after_write()
                    .and(Command::Redraw),
            ),
            Toggle::Font => Self::toggle(profile, Toggle::ClockColor),
            Toggle::HourFormat => None,
        }
    }

    /// The hours are 0 to 23.
    pub fn sleep(on: bool, start: u8, end: u8) -> Self {
        Self::of(Command::Sleep { on, start, end })
    }

    /// The date is after 2000, and the label within `label_cells`.
    pub fn countdown(kind: FaceKind, date: Date, label: Option<&Frame>) -> Self {
        let mut script = Self::default();
        if let Some(label) = label {
            let bits = Planes::of(label).white;
            for command in label_commands(kind, &bits) {
                script = script.and(command).and(Step::Pause(LONG_PAUSE));
            }
            if kind == FaceKind::Calendar {
                script = script.and(Step::Pause(LONG_PAUSE));
            }
        }
        script
            .and(Command::Countdown(kind, date))
            .and(Step::Pause(LONG_PAUSE))
            .and(Command::Redraw)
    }

    pub fn countdown_off() -> Self {
        Self::of(Command::CountdownOff)
            .and(Step::Pause(LONG_PAUSE))
            .and(Command::Redraw)
    }

    pub fn picture(transfer: Transfer) -> Self {
        Self::of(Step::Picture(Box::new(transfer)))
    }

    /// One write, never repeated. The record follows it if it is a known command.
    pub fn raw(channel: Channel, bytes: Vec<u8>) -> Self {
        // Only writes on epd are known to be answered.
        let wait = if channel == Channel::Epd {
            LONG_PAUSE
        } else {
            SHORT_PAUSE
        };
        let known = Command::decode(channel, &bytes).map(Write::from);
        Self::of(Step::Write(Write {
            channel,
            bytes,
            repeat: Repeat::Never,
            redraws: known.as_ref().is_none_or(|write| write.redraws),
            effect: known.and_then(|write| write.effect),
        }))
        .and(Step::Listen(wait))
    }

    pub fn is_raw(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Listen(_)))
    }

    /// An owner's writes from the profile. The first has the effect, and any may redraw.
    pub fn custom(writes: &[Vec<u8>], repeat: Repeat, mut effect: Option<Effect>) -> Self {
        writes.iter().fold(Self::default(), |script, bytes| {
            let write = match Command::decode(Channel::Rxtx, bytes) {
                Some(Command::Redraw) => Command::Redraw.into(),
                _ => Write {
                    channel: Channel::Rxtx,
                    bytes: bytes.clone(),
                    repeat,
                    redraws: true,
                    effect: effect.take(),
                },
            };
            script.pause_after_write().and(Step::Write(write))
        })
    }

    pub fn then(mut self, next: Script) -> Self {
        self.steps.extend(next.steps);
        self
    }

    /// Leaves out the plain redraws that would draw a torn buffer. Returns the torn buffer that
    /// some other write would still draw.
    pub fn spare_torn(&mut self, record: &Record) -> Option<Buffer> {
        let (mut mode, mut torn) = (record.mode.unwrap_or(Mode::Image), record.torn.clone());
        let (mut drawn, mut needed) = (None, false);
        self.steps.retain(|step| {
            let write = match step {
                Step::Write(write) if write.redraws || write.effect.is_some() => write,
                Step::Picture(transfer) => {
                    torn.retain(|&buffer| buffer != transfer.buffer);
                    return true;
                }
                _ => return true,
            };
            match write.effect {
                Some(Effect::Mode(new)) => (mode, needed) = (new, true),
                Some(Effect::NextFace(kind) | Effect::Face(kind, _)) => {
                    (mode, needed) = (kind.into(), true)
                }
                _ => {}
            }
            let buffer = match mode {
                Mode::Image => Some(Buffer::Screen),
                Mode::Calendar => Some(Buffer::Inset),
                Mode::Clock => None,
            };
            let spoils = buffer.filter(|buffer| write.redraws && torn.contains(buffer));
            // After a mode command the redraw is what was asked for.
            let spared = spoils.is_some() && !needed && *step == Command::Redraw.into();
            drawn = drawn.or(spoils.filter(|_| !spared));
            !spared
        });
        drawn
    }

    /// Where a retry starts when the link dropped during step `failed`; `None` if no retry
    /// is safe.
    pub fn resume_at(&self, failed: usize) -> Option<usize> {
        let settled = |step: &Step| step.repeat() != Repeat::Freely;
        let after_settled = self.steps[..failed]
            .iter()
            .rposition(settled)
            .map_or(0, |at| at + 1);
        (self.steps[failed].repeat() != Repeat::Never).then_some(after_settled)
    }

    fn of(step: impl Into<Step>) -> Self {
        Self::default().and(step)
    }

    fn and(mut self, step: impl Into<Step>) -> Self {
        self.steps.push(step.into());
        self
    }

    fn pause_after_write(self) -> Self {
        match self.steps.last() {
            Some(Step::Write(_)) => self.and(Step::Pause(SHORT_PAUSE)),
            _ => self,
        }
    }
}

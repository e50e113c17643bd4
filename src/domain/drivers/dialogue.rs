//! Exchanges in which each write awaits its answer before the next one goes.

use std::{collections::VecDeque, time::Duration};

use jiff::Timestamp;

use super::{
    checks::{check_room, room},
    exchange::{Action, Event, Exchange, Report, Role, Write},
    request::RawChannel,
};
use crate::domain::{
    error::{Error, Result},
    record::{Buffer, Effect, Mode},
    render::frame::Frame,
};

/// What to write, given what was answered. [`exchange`] adds the waiting.
pub trait Dialogue: Send + Sync + 'static {
    /// First of all, and again on each new link. `room` is the longest write that fits it.
    fn open(&mut self, room: usize, report: &mut Report) -> Result<Step>;

    fn answer(&mut self, _bytes: &[u8], _: &mut Report) -> Result<Step> {
        Ok(Step::Ignore)
    }

    /// The wait is over, and nothing came that ended it.
    fn silence(&mut self, report: &mut Report) -> Result<Step>;

    /// The effects to finish with, or `None` to open again on a new link.
    fn link_dropped(&mut self, _: &mut Report) -> Result<Option<Vec<Effect>>> {
        Ok(None)
    }

    fn progress(&self) -> (usize, usize) {
        (0, 0)
    }
}

pub enum Step {
    /// Write, and wait this long for the answer.
    Ask(Write, Duration),
    Wait(Duration),
    /// That was no answer, so the wait goes on.
    Ignore,
    Finish(Vec<Effect>),
}

/// The effects of a picture that was drawn.
pub fn shown(frame: &Frame) -> Vec<Effect> {
    let shown = Effect::Shown(Buffer::Screen, frame.hash());
    vec![Effect::Mode(Mode::Image), Effect::Redrawn, shown]
}

pub fn exchange(dialogue: impl Dialogue) -> Box<dyn Exchange> {
    Box::new(DialogueExchange {
        dialogue,
        state: State::Finished(VecDeque::new()),
        is_drawing: false,
        report: Report::default(),
    })
}

enum State {
    Writing(Write, Duration),
    Waiting(Timestamp),
    Finished(VecDeque<Effect>),
}

struct DialogueExchange<D> {
    dialogue: D,
    state: State,
    /// Whether the last write showed a picture, which is too late to call off.
    is_drawing: bool,
    report: Report,
}

impl<D> DialogueExchange<D> {
    fn take(&mut self, step: Step, now: Timestamp) {
        self.state = match step {
            Step::Ask(write, patience) => State::Writing(write, patience),
            Step::Wait(patience) => State::Waiting(now + patience),
            Step::Finish(effects) => State::Finished(effects.into()),
            Step::Ignore => return,
        };
    }
}

impl<D: Dialogue> Exchange for DialogueExchange<D> {
    fn next(&mut self, now: Timestamp) -> Result<Action> {
        Ok(match &mut self.state {
            State::Writing(write, _) => Action::Write(write.clone()),
            &mut State::Waiting(until) if now < until => Action::Listen {
                until,
                stoppable: !self.is_drawing,
            },
            State::Waiting(_) => {
                let step = self.dialogue.silence(&mut self.report)?;
                self.take(step, now);
                return self.next(now);
            }
            State::Finished(effects) => effects.pop_front().map_or(Action::Done, Action::Record),
        })
    }

    fn handle(&mut self, event: Event, now: Timestamp) -> Result<()> {
        let step = match (event, &self.state) {
            (Event::Connected { mtu }, _) => self.dialogue.open(room(mtu), &mut self.report)?,
            (Event::Written, State::Writing(write, patience)) => {
                self.report.writes += 1;
                self.is_drawing = write.role == Role::Show;
                Step::Wait(*patience)
            }
            (Event::Notified(bytes), State::Waiting(_)) => {
                self.dialogue.answer(&bytes, &mut self.report)?
            }
            _ => Step::Ignore,
        };
        self.take(step, now);
        Ok(())
    }

    fn link_dropped(&mut self) -> Result<bool> {
        let Some(effects) = self.dialogue.link_dropped(&mut self.report)? else {
            self.report.restarted |= self.report.writes > 0;
            return Ok(true);
        };
        self.state = State::Finished(effects.into());
        Ok(false)
    }

    fn progress(&self) -> (u32, u32) {
        let (done, total) = self.dialogue.progress();
        (done as u32, total as u32)
    }

    fn report(&self) -> Report {
        self.report.clone()
    }
}

/// For a request that needs neither a write nor an answer.
pub struct Nothing;

impl Dialogue for Nothing {
    fn open(&mut self, _: usize, report: &mut Report) -> Result<Step> {
        self.silence(report)
    }

    fn silence(&mut self, _: &mut Report) -> Result<Step> {
        Ok(Step::Finish(Vec::new()))
    }
}

/// One write of the caller's own, which is never repeated.
pub struct Raw {
    pub write: Write,
    pub channel: RawChannel,
    /// Whether a notification must not reach the caller.
    pub is_secret: fn(&[u8]) -> bool,
}

impl Dialogue for Raw {
    fn open(&mut self, room: usize, report: &mut Report) -> Result<Step> {
        check_room(&self.write.bytes, room)?;
        report.channel = self.channel;
        Ok(Step::Ask(self.write.clone(), Duration::from_secs(1)))
    }

    fn answer(&mut self, bytes: &[u8], report: &mut Report) -> Result<Step> {
        if (self.is_secret)(bytes) {
            return Ok(Step::Ignore);
        }
        report.notification = Some(bytes.into());
        self.silence(report)
    }

    fn silence(&mut self, _: &mut Report) -> Result<Step> {
        Ok(Step::Finish(Vec::new()))
    }

    fn link_dropped(&mut self, report: &mut Report) -> Result<Option<Vec<Effect>>> {
        match report.writes {
            0 => Err(Error::NotRepeated),
            _ => Ok(Some(Vec::new())),
        }
    }
}

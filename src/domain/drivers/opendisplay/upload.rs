//! Sending a picture. Data has no offsets, so whatever goes wrong, no write is sent twice: the
//! next try has a new start, which drops the open picture.

use std::time::Duration;

use super::{
    command::{ANY, Answer, DATA, DRAWN, END, START, TIMED_OUT},
    known::Known,
    partial,
    planes::Scheme,
    transfer::{Kind, Transfer},
};
use crate::domain::{
    drivers::{
        Report,
        checks::check_size,
        dialogue::{Dialogue, Step, shown},
    },
    error::{Error, Result},
    record::Effect,
    render::{frame::Frame, palette::Palette},
};

const FOR_START: Duration = Duration::from_secs(10);
const FOR_THE_REST: Duration = Duration::from_secs(90);
/// Each partial refresh leaves a faint ghost, which only a whole picture clears.
const MOST_PARTIALS_IN_A_ROW: u32 = 20;

pub struct Upload {
    known: Known,
    scheme: Scheme,
    upright: Frame,
    /// Upright. Only the first try is made from it.
    base: Option<Frame>,
    may_compress: bool,
    may_start_again: bool,
    room: usize,
    transfer: Transfer,
    /// How many of its writes have been answered. After all of them, the panel draws.
    answered: usize,
}

impl Upload {
    pub fn new(frame: &Frame, base: Option<&Frame>, known: Known) -> Result<Self> {
        let panel = known.panel()?;
        check_size(frame, panel)?;
        let may_be_partial = panel.palette == Palette::Mono
            && known
                .partials
                .is_some_and(|count| count < MOST_PARTIALS_IN_A_ROW);
        Ok(Self {
            known,
            scheme: known.scheme()?,
            upright: frame.clone(),
            base: base
                .filter(|base| may_be_partial && base.size() == panel.size)
                .cloned(),
            may_compress: true,
            may_start_again: true,
            room: 0,
            transfer: Transfer::default(),
            answered: 0,
        })
    }

    /// With the shortest kind of transfer that is left to try.
    fn start(&mut self) -> Step {
        let (display, room) = (self.known.display, self.room);
        let frame = self.upright.turned(display.quarter_turns);
        let partial = self.base.as_ref().and_then(|base| {
            let old = base.turned(display.quarter_turns);
            let area = partial::area(&old, &frame, display.partial)?;
            Some(Transfer::partial(&old, &frame, area, display.zlib, room))
        });
        self.transfer = partial.unwrap_or_else(|| {
            let planes = self.scheme.planes(&frame, display.panel_type);
            let zlib = || Transfer::zlib(&frame, &planes, display.zlib, display.partial, room);
            let zlib = self.may_compress.then(zlib).flatten();
            zlib.unwrap_or_else(|| Transfer::raw(&planes, room))
        });
        self.answered = 0;
        self.ask()
    }

    fn ask(&self) -> Step {
        match self.transfer.writes.get(self.answered) {
            Some(write) if self.answered == 0 => Step::Ask(write.clone(), FOR_START),
            Some(write) => Step::Ask(write.clone(), FOR_THE_REST),
            None => Step::Wait(FOR_THE_REST),
        }
    }

    /// The opcode of the write that awaits its answer.
    fn pending(&self) -> Option<u8> {
        Some(self.transfer.writes.get(self.answered)?.bytes[1])
    }

    /// A partial refresh gives way to the whole picture, and that has one more try.
    fn start_again(&mut self, why: &str, report: &mut Report) -> Result<Step> {
        if self.transfer.kind != Kind::Partial && !std::mem::take(&mut self.may_start_again) {
            return Err(Error::Device(why.into()));
        }
        (self.base, report.restarted) = (None, true);
        Ok(self.start())
    }

    fn refused(&mut self, report: &mut Report) -> Result<Step> {
        report.refusals += 1;
        if self.pending() == Some(START) && self.transfer.kind != Kind::Raw {
            self.may_compress = false;
            return Ok(self.start());
        }
        self.start_again("refused the picture", report)
    }

    fn drawn(&mut self, report: &mut Report) -> Vec<Effect> {
        (report.acknowledged, report.hangs_up) = (true, false);
        report.warnings.extend(self.known.warning());
        self.known.partials = match self.transfer.kind {
            Kind::Partial => self.known.partials.map(|count| count + 1),
            Kind::Zlib { tagged: true } => Some(0),
            _ => None,
        };
        [shown(&self.upright), vec![self.known.remember()]].concat()
    }
}

impl Dialogue for Upload {
    fn open(&mut self, room: usize, report: &mut Report) -> Result<Step> {
        // No link is kept with a picture open on it, or with answers still to come.
        (self.room, report.hangs_up) = (room, true);
        self.base.take_if(|_| report.restarted);
        Ok(self.start())
    }

    fn answer(&mut self, bytes: &[u8], report: &mut Report) -> Result<Step> {
        let answer = Answer::decode(bytes)?;
        let Some(pending) = self.pending() else {
            return match answer {
                Answer::Taken(DRAWN, _) => Ok(Step::Finish(self.drawn(report))),
                Answer::Taken(TIMED_OUT, _) => Err(Error::Device(
                    "took the picture, but its panel did not finish drawing".into(),
                )),
                Answer::Refused(END) => self.refused(report),
                _ => Ok(Step::Ignore),
            };
        };
        let is_last = self.answered + 1 == self.transfer.writes.len();
        match answer {
            Answer::Taken(opcode, _) if opcode == if is_last { END } else { pending } => {
                self.answered += 1;
                Ok(self.ask())
            }
            Answer::Taken(END, _) if pending == DATA => Err(Error::Device(
                "drew the picture before it had all of it, as firmware before 2.10 does".into(),
            )),
            Answer::Refused(opcode) if [pending, ANY].contains(&opcode) => self.refused(report),
            _ => Ok(Step::Ignore),
        }
    }

    fn silence(&mut self, report: &mut Report) -> Result<Step> {
        match self.pending() {
            Some(_) => self.start_again("stopped answering during the picture", report),
            None => Err(Error::Device(
                "took the picture, but did not say that it was drawn".into(),
            )),
        }
    }

    fn progress(&self) -> (usize, usize) {
        (self.answered, self.transfer.writes.len())
    }
}

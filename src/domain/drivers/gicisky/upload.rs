//! Sending a picture: three commands, and then whichever part the label asks for.

use std::time::Duration;

use super::{
    CONTROL, DATA,
    model::{Model, Wrapping},
    payload::payload,
};
use crate::domain::{
    drivers::{
        Report, Role, Write,
        checks::check_size,
        dialogue::{Dialogue, Step, shown},
    },
    error::{Error, Result},
    gatt::{ATT_OVERHEAD, Characteristic, WriteKind},
    record::Effect,
    render::frame::Frame,
};

const PATIENCE: Duration = Duration::from_secs(5);
/// Each part starts with its number.
const HEADER: usize = 4;
/// The longest value that a characteristic can have.
const LONGEST_VALUE: usize = 512;
/// How often a label may ask for one part.
const MOST_REQUESTS: usize = 3;

/// With a response, as the two clients that are known to work on hardware write.
pub fn write(to: Characteristic, bytes: Vec<u8>, role: Role) -> Write {
    let kind = WriteKind::WithResponse;
    Write {
        to,
        bytes,
        kind,
        role,
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Awaiting {
    #[default]
    PartSize,
    Ready,
    Request,
    /// It has asked for a part past the end.
    Completion,
}

pub struct Upload {
    frame: Frame,
    model: Model,
    payload: Vec<u8>,
    room: usize,
    attempt: Attempt,
}

/// What a new link starts afresh.
#[derive(Default)]
struct Attempt {
    awaiting: Awaiting,
    part_size: usize,
    /// For each part, whether it has gone out.
    sent: Vec<bool>,
    /// The parts asked for, in order.
    requests: Vec<usize>,
}

impl Upload {
    pub fn new(frame: &Frame, model: Model) -> Result<Self> {
        check_size(frame, model.panel)?;
        Ok(Self {
            payload: payload(frame, &model),
            frame: frame.clone(),
            model,
            room: 0,
            attempt: Attempt::default(),
        })
    }

    fn command(&mut self, bytes: Vec<u8>, awaiting: Awaiting) -> Result<Step> {
        self.attempt.awaiting = awaiting;
        Ok(Step::Ask(write(CONTROL, bytes, Role::Plain), PATIENCE))
    }

    fn announce(&mut self, longest: usize) -> Result<Step> {
        if !(HEADER + 1..=LONGEST_VALUE).contains(&longest) {
            return Err(Error::Device(format!("asks for writes of {longest} bytes")));
        }
        // No client sends shorter parts than the label asks for, so that is not known to work.
        if longest > self.room {
            let mtu = self.room + ATT_OVERHEAD;
            return Err(Error::Device(format!(
                "asks for writes of {longest} bytes, which do not fit this link's MTU of {mtu}"
            )));
        }
        self.attempt.part_size = longest - HEADER;
        self.attempt.sent = vec![false; self.payload.len().div_ceil(self.attempt.part_size)];
        let end: &[u8] = match self.model.wrapping {
            Wrapping::Blocks => &[1],
            _ => &[0; 3],
        };
        let length = (self.payload.len() as u32).to_le_bytes();
        self.command([&[0x02], &length[..], end].concat(), Awaiting::Ready)
    }

    fn part(&mut self, number: u32) -> Result<Step> {
        let (attempt, index) = (&mut self.attempt, number as usize);
        let Some(part) = self.payload.chunks(attempt.part_size).nth(index) else {
            self.check_all_sent()?;
            let before = std::mem::replace(&mut self.attempt.awaiting, Awaiting::Completion);
            return Ok(match before {
                Awaiting::Completion => Step::Ignore,
                _ => Step::Wait(PATIENCE),
            });
        };
        attempt.requests.push(index);
        // The second limit ends a label that asks for several parts in turn for ever.
        if attempt.requests.ends_with(&[index; MOST_REQUESTS])
            || attempt.requests.len() > MOST_REQUESTS * attempt.sent.len()
        {
            return Err(Error::Device(format!(
                "keeps asking for part {index} of the picture"
            )));
        }
        (attempt.sent[index], attempt.awaiting) = (true, Awaiting::Request);
        let is_last = index + 1 == attempt.sent.len();
        let role = if is_last { Role::Show } else { Role::Plain };
        let bytes = [&number.to_le_bytes(), part].concat();
        Ok(Step::Ask(write(DATA, bytes, role), PATIENCE))
    }

    fn check_all_sent(&self) -> Result<()> {
        match self.progress() {
            (sent, all) if sent == all => Ok(()),
            (sent, all) => Err(Error::Device(format!(
                "ended the picture after {sent} of its {all} parts"
            ))),
        }
    }

    /// The effects, if all that is missing is the label's confirmation.
    fn unconfirmed(&self, report: &mut Report) -> Option<Vec<Effect>> {
        (self.attempt.awaiting == Awaiting::Completion).then(|| {
            let warning =
                "The label took the whole picture, but did not confirm it. Look at its screen.";
            report.warnings.push(warning.into());
            shown(&self.frame)
        })
    }
}

impl Dialogue for Upload {
    fn open(&mut self, room: usize, report: &mut Report) -> Result<Step> {
        (self.room, self.attempt, report.hangs_up) = (room, Attempt::default(), true);
        self.command(vec![0x01], Awaiting::PartSize)
    }

    fn answer(&mut self, bytes: &[u8], report: &mut Report) -> Result<Step> {
        use Awaiting::*;
        match (self.attempt.awaiting, bytes) {
            (PartSize, &[0x01, low, high, ..]) => {
                self.announce(u16::from_le_bytes([low, high]).into())
            }
            (Ready, [0x02, 0x00, ..]) => self.command(vec![0x03], Request),
            (Request | Completion, &[0x05, 0x00, a, b, c, d, ..]) => {
                self.part(u32::from_le_bytes([a, b, c, d]))
            }
            (Request | Completion, [0x05, 0x08, ..]) => {
                self.check_all_sent()?;
                report.acknowledged = true;
                Ok(Step::Finish(shown(&self.frame)))
            }
            (PartSize, [0x01, ..]) | (Ready, [0x02, ..]) | (Request | Completion, [0x05, ..]) => {
                let status = hex::encode(&bytes[..bytes.len().min(6)]);
                Err(Error::Device(format!(
                    "refused the picture, with the answer {status}"
                )))
            }
            _ => Ok(Step::Ignore),
        }
    }

    fn silence(&mut self, report: &mut Report) -> Result<Step> {
        let silent = || Error::Device(format!("did not answer for {} s", PATIENCE.as_secs()));
        self.unconfirmed(report)
            .map(Step::Finish)
            .ok_or_else(silent)
    }

    fn link_dropped(&mut self, report: &mut Report) -> Result<Option<Vec<Effect>>> {
        Ok(self.unconfirmed(report))
    }

    fn progress(&self) -> (usize, usize) {
        let sent = &self.attempt.sent;
        (sent.iter().filter(|&&sent| sent).count(), sent.len())
    }
}

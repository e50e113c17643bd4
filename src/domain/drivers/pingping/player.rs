//! A script as an [`Exchange`]: steps through it, and knows where a retry may start.

use std::{collections::VecDeque, time::Duration};

use jiff::Timestamp;

use super::{
    command::{Answer, Channel, Command, Fact, can_tell},
    script::Script,
    step::{Repeat, Step, Write},
    transfer::{Extent, Transfer},
    upload::{Next, Upload},
};
use crate::domain::{
    drivers::{
        checks::{check_room, room},
        driver::DeviceState,
        exchange::{self, Action, Event, Exchange, Report, Role},
        request::RawChannel,
    },
    error::{Error, Result},
    gatt::WriteKind,
    record::{Buffer, Effect},
};

pub struct Player {
    script: Script,
    redraws_torn: Option<Buffer>,
    /// The step that is under way.
    at: usize,
    /// When its wait ends, once that has begun.
    until: Option<Timestamp>,
    picture: Option<Picture>,
    /// Whether the clock left writes of this picture unanswered once already.
    unconfirmed: bool,
    /// Effects that the executor has not been told yet.
    effects: VecDeque<Effect>,
    mtu: Option<u16>,
    /// The last redraw by any process, which keeps the clock busy for `refresh`.
    redrawn_at: Option<Timestamp>,
    refresh: Duration,
    done: u32,
    total: u32,
    report: Report,
}

/// One attempt at a picture.
struct Picture {
    chunks: Vec<Vec<u8>>,
    upload: Upload,
    began: Timestamp,
    /// Whether only changed ranges go.
    partial: bool,
    closed: bool,
    writing: Next,
}

impl Picture {
    fn elapsed(&self, now: Timestamp) -> Duration {
        now.duration_since(self.began).unsigned_abs()
    }
}

impl Player {
    pub fn new(mut script: Script, device: &DeviceState) -> Self {
        Self {
            redraws_torn: script.spare_torn(device.record),
            script,
            at: 0,
            until: None,
            picture: None,
            unconfirmed: false,
            effects: VecDeque::new(),
            mtu: None,
            redrawn_at: device.record.redrawn_at,
            refresh: device.profile.refresh,
            done: 0,
            total: 0,
            report: Report::default(),
        }
    }

    fn advance(&mut self) {
        (self.at, self.until, self.picture) = (self.at + 1, None, None);
    }

    /// Once something has gone wrong, what the buffer holds is unknown.
    fn extent(&self) -> Extent {
        match self.report.restarted {
            true => Extent::Whole,
            false => Extent::Changes,
        }
    }

    /// Starts the count again. It fails if a write that is left does not fit the link.
    fn count_writes(&mut self, mtu: Option<u16>) -> Result<()> {
        (self.mtu, self.done, self.total) = (mtu, 0, 0);
        for step in &self.script.steps[self.at..] {
            self.total += match step {
                Step::Write(write) => {
                    check_room(&write.bytes, room(mtu))?;
                    1
                }
                Step::Time(_) => 1,
                Step::Picture(transfer) => transfer.ranges(mtu, self.extent()).len() as u32 + 1,
                _ => 0,
            };
        }
        Ok(())
    }

    fn write(&mut self, write: Write, now: Timestamp) -> Action {
        self.report.writes += 1;
        if write.redraws {
            self.redrawn_at = Some(now);
        }
        let role = match (write.repeat, &write.effect) {
            (Repeat::Never, _) if !self.script.is_raw() => Role::Toggle,
            (_, Some(Effect::Shown(Buffer::Screen, _))) => Role::Show,
            _ => Role::Plain,
        };
        Action::Write(exchange::Write {
            to: write.channel.characteristic(),
            bytes: write.bytes,
            kind: WriteKind::WithResponse,
            role,
        })
    }

    fn taken(&mut self, write: Write) {
        self.effects
            .extend(write.redraws.then_some(Effect::Redrawn));
        self.effects.extend(write.effect);
        self.done += 1;
        self.advance();
    }

    fn begin_picture(&self, transfer: &Transfer, now: Timestamp) -> Picture {
        let since = |at| Duration::try_from(now.duration_since(at)).unwrap_or_default();
        let busy_for = self
            .redrawn_at
            .map(|at| self.refresh.saturating_sub(since(at)));
        let chunks = transfer.chunks(self.mtu, self.extent());
        Picture {
            upload: Upload::new(chunks.len(), busy_for.unwrap_or_default(), self.unconfirmed),
            chunks,
            began: now,
            partial: transfer.base.is_some() && self.extent() == Extent::Changes,
            closed: false,
            writing: Next::Done,
        }
    }

    /// `None` once the picture is over, or has to begin again.
    fn next_of_picture(&mut self, closing: Write, now: Timestamp) -> Result<Option<Action>> {
        let Some(picture) = &mut self.picture else {
            return Ok(None);
        };
        let next = picture.upload.next(picture.elapsed(now))?;
        picture.writing = next;
        let write = match next {
            Next::Data(index) => Write::data(picture.chunks[index].clone()),
            // The clock may lack the rest of the picture.
            Next::Close if picture.partial && picture.closed => return Err(Error::Unconfirmed),
            Next::Close => {
                picture.closed = true;
                closing
            }
            Next::Listen(until) => {
                return Ok(Some(Action::Listen {
                    until: picture.began + until,
                    stoppable: !picture.upload.is_closing(),
                }));
            }
            Next::Done => {
                self.report.acknowledged = picture.upload.acknowledged();
                self.report.refusals = picture.upload.refusals();
                self.done += picture.chunks.len() as u32;
                self.taken(closing);
                return Ok(None);
            }
        };
        Ok(Some(self.write(write, now)))
    }

    /// A picture that the clock did not confirm begins again, once.
    fn restart_picture(&mut self, error: Error) -> Result<()> {
        if error != Error::Unconfirmed || self.unconfirmed {
            return Err(error);
        }
        (self.picture, self.unconfirmed, self.report.restarted) = (None, true, true);
        // It goes whole now, which may take more writes.
        self.count_writes(self.mtu)
    }

    fn read(&mut self, fact: Fact, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes).replace(char::is_control, "");
        let text = Some(text).filter(|text| !text.is_empty());
        let facts = &mut self.report.facts;
        match fact {
            Fact::Model => facts.model = text,
            Fact::Firmware => facts.firmware = text,
            // Some clocks read 0, which means unknown.
            Fact::Battery => {
                facts.battery = bytes.first().copied().filter(|n| (1..=100).contains(n))
            }
        }
    }
}

impl Exchange for Player {
    fn redraws_torn(&self) -> Option<Buffer> {
        self.redraws_torn
    }

    fn next(&mut self, now: Timestamp) -> Result<Action> {
        loop {
            if let Some(effect) = self.effects.pop_front() {
                return Ok(Action::Record(effect));
            }
            match self.script.steps.get(self.at) {
                None => return Ok(Action::Done),
                Some(step @ (Step::Pause(wait) | Step::Listen(wait))) => {
                    let until = *self.until.get_or_insert(now + *wait);
                    match step {
                        _ if now >= until => self.advance(),
                        Step::Pause(_) => return Ok(Action::Pause { until }),
                        _ => {
                            return Ok(Action::Listen {
                                until,
                                stoppable: false,
                            });
                        }
                    }
                }
                Some(Step::Read(fact)) => return Ok(Action::Read(fact.characteristic())),
                Some(Step::Write(write)) => return Ok(self.write(write.clone(), now)),
                Some(Step::Time(zone)) => {
                    // The clock takes whole seconds; half of one rounds to the nearest.
                    let rounded = now + Duration::from_millis(500);
                    let time = zone.to_datetime(rounded);
                    if !can_tell(time) {
                        let problem =
                            format!("the host's time is {time}, which the clock cannot hold");
                        return Err(Error::Internal(problem));
                    }
                    self.report.time = Some(rounded);
                    return Ok(self.write(Command::SetTime(time).into(), now));
                }
                Some(Step::Picture(transfer)) => {
                    if self.picture.is_none() {
                        self.picture = Some(self.begin_picture(transfer, now));
                    }
                    match self.next_of_picture(Write::closing(transfer), now) {
                        Ok(Some(action)) => return Ok(action),
                        Ok(None) => {}
                        Err(error) => self.restart_picture(error)?,
                    }
                }
            }
        }
    }

    fn handle(&mut self, event: Event, now: Timestamp) -> Result<()> {
        match (event, self.script.steps.get(self.at), &mut self.picture) {
            (Event::Connected { mtu }, ..) => self.count_writes(mtu)?,
            (Event::Written, _, Some(picture)) => {
                picture.upload.sent(picture.writing, picture.elapsed(now));
            }
            (Event::Written, Some(Step::Write(write)), _) => {
                self.report.channel = match write.channel {
                    Channel::Rxtx => RawChannel::Rxtx,
                    Channel::Epd => RawChannel::Epd,
                };
                self.taken(write.clone());
            }
            (Event::Written, ..) => {
                self.done += 1;
                self.advance();
            }
            (Event::Read(bytes), Some(Step::Read(fact)), _) => {
                self.read(*fact, &bytes.unwrap_or_default());
                self.advance();
            }
            (Event::Notified(bytes), _, Some(picture)) => {
                if let Some(answer) = Answer::decode(&bytes)
                    && let Err(error) = picture.upload.heard(answer, picture.elapsed(now))
                {
                    self.restart_picture(error)?;
                }
            }
            (Event::Notified(bytes), Some(Step::Listen(_)), _) => {
                self.report.notification = Some(bytes);
                self.advance();
            }
            // What is notified between steps answers nothing of ours.
            (Event::Notified(_) | Event::Read(_), ..) => {}
        }
        Ok(())
    }

    fn link_dropped(&mut self) -> Result<bool> {
        match self.script.steps.get(self.at) {
            None | Some(Step::Listen(_)) => {
                self.advance();
                return Ok(false);
            }
            Some(Step::Write(Write {
                effect: Some(Effect::NextFace(_)),
                ..
            })) => {
                let doubt = "The link dropped during a mode command, so the face may be off by one. Correct it with `showing`.";
                self.report.warnings.push(doubt.into());
            }
            _ => {}
        }
        self.at = self.script.resume_at(self.at).ok_or(Error::NotRepeated)?;
        (self.until, self.picture, self.unconfirmed) = (None, None, false);
        self.report.restarted = true;
        Ok(true)
    }

    fn progress(&self) -> (u32, u32) {
        let sent = self
            .picture
            .as_ref()
            .map_or(0, |picture| picture.upload.progress());
        (self.done + sent as u32, self.total)
    }

    fn report(&self) -> Report {
        self.report.clone()
    }
}

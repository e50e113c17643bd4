//! A script as an [`Exchange`]. Picture data has no offsets, so a new link starts it all again.

use std::{collections::VecDeque, time::Duration};

use jiff::{Timestamp, tz::TimeZone};

use super::{
    answer::{Answer, Limits},
    command::{EPD, NEWEST, SHORTEST_WRITE, TIME},
    script::{Awaited, Step},
    transfer,
};
use crate::domain::{
    drivers::{
        Action, Event, Exchange, RawChannel, Report, Role, Write,
        checks::{check_room, room},
    },
    error::{Error, Result},
    gatt::WriteKind,
};

const PATIENCE: Duration = Duration::from_secs(2);
/// For a lithium coin cell.
const LOW_MILLIVOLTS: u16 = 2400;

#[derive(Default)]
pub struct Player {
    script: Vec<Step>,
    version: u8,
    left: VecDeque<Step>,
    mtu: Option<u16>,
    limits: Option<Limits>,
    /// When the wait that is under way ends.
    until: Option<Timestamp>,
    heard_last_line: bool,
    sent_raw: bool,
    /// Of a picture's writes.
    done: u32,
    total: u32,
    report: Report,
}

impl Player {
    pub fn new(script: Vec<Step>, version: u8) -> Self {
        let mut player = Self {
            script,
            version,
            ..Self::default()
        };
        player.report.channel = RawChannel::Epd;
        player
    }

    fn advance(&mut self) {
        self.left.pop_front();
        self.until = None;
    }

    fn has_heard(&self, awaited: Awaited) -> bool {
        match awaited {
            Awaited::Limits => self.limits.is_some(),
            Awaited::LastLine => self.heard_last_line,
            Awaited::Anything => self.report.notification.is_some(),
        }
    }

    fn cut(&mut self, planes: &[Vec<u8>]) -> Result<()> {
        let mut limits = match self.limits {
            Some(limits) => limits,
            // That release always answers, and would make garbage of the older flags.
            None if self.version == NEWEST => {
                return Err(Error::Device("did not say how it takes pictures".into()));
            }
            None => Limits {
                longest_write: SHORTEST_WRITE,
                rle: false,
            },
        };
        limits.longest_write = limits.longest_write.min(room(self.mtu));
        let writes = transfer::writes(planes, limits);
        (self.done, self.total) = (0, writes.len() as u32 + 1);
        self.advance();
        for (bytes, kind) in writes.into_iter().rev() {
            self.left.push_front(Step::Write(bytes, kind, Role::Plain));
        }
        Ok(())
    }

    /// The firmware takes a zone in whole hours only, so it is given local seconds and no zone.
    fn time(&mut self, zone: &TimeZone, mode: u8, now: Timestamp) -> Result<Vec<u8>> {
        let rounded = now + Duration::from_millis(500);
        let local = rounded.as_second() + i64::from(zone.to_offset(rounded).seconds());
        let seconds = u32::try_from(local).map_err(|_| {
            Error::Internal(format!(
                "the host's time is {now}, which the tag cannot hold"
            ))
        })?;
        self.report.time = Some(rounded);
        Ok([&[TIME], &seconds.to_be_bytes()[..], &[0, mode]].concat())
    }

    fn heard(&mut self, bytes: Vec<u8>) {
        match Answer::decode(&bytes) {
            Some(Answer::OtherLine) => return,
            Some(Answer::Limits(limits)) => self.limits = Some(limits),
            Some(Answer::Time { millivolts }) => {
                let facts = &mut self.report.facts;
                facts.battery_volts = millivolts.map(|millivolts| f64::from(millivolts) / 1000.0);
                facts.volts_are_low =
                    millivolts.is_some_and(|millivolts| millivolts <= LOW_MILLIVOLTS);
                self.heard_last_line = true;
            }
            Some(Answer::Config(_)) | None => {}
        }
        if self.sent_raw {
            self.report.notification.get_or_insert(bytes);
        }
    }
}

fn write(bytes: Vec<u8>, kind: WriteKind, role: Role) -> Result<Action> {
    Ok(Action::Write(Write {
        to: EPD,
        bytes,
        kind,
        role,
    }))
}

impl Exchange for Player {
    fn next(&mut self, now: Timestamp) -> Result<Action> {
        loop {
            match self.left.front().cloned() {
                None => return Ok(Action::Done),
                Some(Step::Write(bytes, kind, role)) => return write(bytes, kind, role),
                Some(Step::Raw(bytes)) => {
                    check_room(&bytes, room(self.mtu))?;
                    return write(bytes, WriteKind::WithResponse, Role::Plain);
                }
                Some(Step::Time(zone, mode)) => {
                    return write(
                        self.time(&zone, mode, now)?,
                        WriteKind::WithResponse,
                        Role::Plain,
                    );
                }
                Some(Step::Planes(planes)) => self.cut(&planes)?,
                Some(Step::Await(awaited)) => {
                    let until = *self.until.get_or_insert(now + PATIENCE);
                    if now < until && !self.has_heard(awaited) {
                        return Ok(Action::Listen {
                            until,
                            stoppable: !self.sent_raw,
                        });
                    }
                    self.advance();
                }
                Some(Step::Record(effect)) => {
                    self.advance();
                    return Ok(Action::Record(effect));
                }
                Some(Step::Warn(warning)) => {
                    self.report.warnings.push(warning.into());
                    self.advance();
                }
            }
        }
    }

    fn handle(&mut self, event: Event, _: Timestamp) -> Result<()> {
        match event {
            Event::Connected { mtu } => {
                (self.left, self.mtu) = (self.script.clone().into(), mtu);
                (self.limits, self.until, self.heard_last_line) = (None, None, false);
            }
            Event::Written => {
                self.sent_raw |= matches!(self.left.front(), Some(Step::Raw(_)));
                self.report.writes += 1;
                self.done += u32::from(self.done < self.total);
                self.advance();
            }
            Event::Notified(bytes) => self.heard(bytes),
            Event::Read(_) => {}
        }
        Ok(())
    }

    fn link_dropped(&mut self) -> Result<bool> {
        if matches!(self.left.front(), Some(Step::Raw(_))) {
            return Err(Error::NotRepeated);
        }
        self.left.clear();
        (self.done, self.total) = (0, 0);
        self.report.restarted |= !self.sent_raw;
        Ok(!self.sent_raw)
    }

    fn progress(&self) -> (u32, u32) {
        (self.done, self.total)
    }

    fn report(&self) -> Report {
        self.report.clone()
    }
}

//! Whatever a device of any family advertises and answers, and whenever its link drops, each
//! exchange ends, fits the link, writes no opcode but its own and no toggle twice, and records no
//! picture that it has not sent to the end.
//!
//! The input is a byte for the family and one for the MTU, then the advertisement and each answer,
//! after a byte for its length.

#![no_main]

use std::time::Duration;

use jiff::{Timestamp, tz::TimeZone};
use ppclock::domain::{
    drivers::{
        Action, DeviceState, Driver, Event, Report, Request, Role, WhichFace, Write,
        epd_nrf5::{self, EpdNrf5},
        gicisky::{self, Gicisky},
        opendisplay::{self, OpenDisplay},
        pingping::{
            Pingping,
            command::{Channel, Command},
            target::PANELS,
        },
    },
    face::FaceKind,
    identity::Sighting,
    panel::Panel,
    profile::Toggle,
    record::{Effect, Record},
    render::frame::Frame,
};

// In place of a length. A length of 0 is silence.
const DROP: u8 = 255;
const DELAY: u8 = 254;
/// The next answer comes between two writes, with nobody listening.
const UNASKED: u8 = 253;

const FAMILIES: [&dyn Driver; 4] = [&Gicisky, &OpenDisplay, &EpdNrf5, &Pingping];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [family, mtu, ref rest @ ..] = *input else {
        return;
    };
    let mut device = Device {
        driver: FAMILIES[usize::from(family) % FAMILIES.len()],
        rest,
        mtu: u16::from(mtu) + 23,
        panel: PANELS[2],
        sighting: Sighting::default(),
        record: Record::default(),
        now: Timestamp::UNIX_EPOCH + Duration::from_secs(1_800_000_000),
    };
    let advertised = device.message();
    let companies = [
        gicisky::advertisement::COMPANY,
        opendisplay::status::COMPANY,
    ];
    device.sighting.advertised.manufacturer_data =
        companies.map(|id| (id, advertised.clone())).into();
    device.driver.recognise(&device.sighting);
    let Some(greeting) = device.run(&Request::Greet) else {
        return;
    };
    device.panel = greeting.facts.panel.unwrap_or(device.panel);
    device.run(&Request::Facts);
    let Panel { size, palette } = device.panel;
    // Larger ones only make the run slow.
    if size.pixels() <= 640 * 384 {
        let white = Frame::white(size, palette);
        let mut dotted = white.clone();
        dotted.indexes_mut()[0] = 1;
        for (frame, base) in [(white.clone(), None), (dotted, Some(white))] {
            let enter_mode = base.is_none();
            device.run(&Request::Picture {
                frame,
                base,
                enter_mode,
            });
        }
    }
    device.run(&Request::Toggle(Toggle::ClockColor));
    device.run(&Request::Face(FaceKind::Calendar, WhichFace::Same));
});

struct Device<'a> {
    driver: &'a dyn Driver,
    rest: &'a [u8],
    mtu: u16,
    panel: Panel,
    sighting: Sighting,
    record: Record,
    now: Timestamp,
}

impl Device<'_> {
    fn message(&mut self) -> Vec<u8> {
        let length = self
            .rest
            .split_off_first()
            .map_or(0, |&length| usize::from(length));
        let message;
        (message, self.rest) = self.rest.split_at(length.min(self.rest.len()));
        message.into()
    }

    fn takes(&mut self, mark: u8) -> bool {
        self.rest.first() == Some(&mark) && self.rest.split_off_first().is_some()
    }

    fn run(&mut self, request: &Request) -> Option<Report> {
        self.driver.capabilities(self.panel).check(request).ok()?;
        let state = DeviceState {
            panel: self.panel,
            stated: &Default::default(),
            profile: &Default::default(),
            record: &self.record,
            zone: &TimeZone::UTC,
            sighting: Some(&self.sighting),
        };
        let mut exchange = self.driver.start(request, &state).ok()?;
        let connected = Event::Connected {
            mtu: Some(self.mtu),
        };
        exchange.handle(connected.clone(), self.now).ok()?;
        let mut roles = Vec::new();
        loop {
            while self.takes(UNASKED) {
                exchange
                    .handle(Event::Notified(self.message()), self.now)
                    .ok()?;
            }
            let action = exchange.next(self.now).ok()?;
            let (done, total) = exchange.progress();
            assert!(done <= total, "{done} of {total}");
            if let Action::Write(write) = &action {
                assert!(is_harmless(write) && write.bytes.len() + 3 <= self.mtu.into());
                assert!(write.role != Role::Toggle || !roles.contains(&Role::Toggle));
                roles.push(write.role);
            }
            let event = match action {
                Action::Done => return Some(exchange.report()),
                Action::Record(effect) => {
                    assert!(!matches!(effect, Effect::Shown(..)) || roles.contains(&Role::Show));
                    self.record.apply(&effect, self.now);
                    None
                }
                _ if self.takes(DROP) => exchange.link_dropped().ok()?.then(|| connected.clone()),
                Action::Write(_) => Some(Event::Written),
                Action::Read(_) => Some(Event::Read(Some(self.message()))),
                Action::Listen { .. } if self.takes(DELAY) => {
                    self.now += Duration::from_millis(700);
                    None
                }
                Action::Listen { until, .. } | Action::Pause { until } => {
                    assert!(until > self.now, "it waits for what is past");
                    let answer = Some(self.message()).filter(|bytes| !bytes.is_empty());
                    self.now = if answer.is_some() { self.now } else { until };
                    answer.map(Event::Notified)
                }
            };
            if let Some(event) = event {
                exchange.handle(event, self.now).ok()?;
            }
        }
    }
}

fn is_harmless(Write { to, bytes, .. }: &Write) -> bool {
    match *to {
        gicisky::DATA => true,
        gicisky::CONTROL => matches!(bytes[0], 0x01..=0x03),
        opendisplay::CHARACTERISTIC => {
            matches!(bytes[..], [0, 0x40 | 0x43 | 0x44 | 0x70..=0x72 | 0x76, ..])
        }
        epd_nrf5::command::EPD => epd_nrf5::command::hazard(bytes).is_none(),
        _ => [Channel::Rxtx, Channel::Epd].into_iter().any(|channel| {
            channel.characteristic() == *to && Command::decode(channel, bytes).is_some()
        }),
    }
}

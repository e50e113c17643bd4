//! Whatever a Gicisky label or an OpenDisplay board advertises and answers, each exchange ends,
//! fits the link, and writes no opcode but its own.

#![no_main]

use jiff::{Timestamp, tz::TimeZone};
use ppclock::domain::{
    drivers::{
        Action, DeviceState, Driver, Event, Report, Request, Write,
        gicisky::{self, Gicisky},
        opendisplay::{self, OpenDisplay},
    },
    identity::Sighting,
    panel::Panel,
    record::Record,
    render::frame::Frame,
};

// A byte for the family and one for the MTU. Then the advertisement and each answer, after a byte
// for its length; an empty answer is silence.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [family, mtu, ref rest @ ..] = *input else {
        return;
    };
    let (driver, company): (&dyn Driver, _) = match family % 2 {
        0 => (&Gicisky, gicisky::advertisement::COMPANY),
        _ => (&OpenDisplay, opendisplay::status::COMPANY),
    };
    let mut device = Device {
        driver,
        rest,
        mtu: u16::from(mtu) + 23,
        sighting: Sighting::default(),
        record: Record::default(),
    };
    let advertised = device.message();
    device
        .sighting
        .advertised
        .manufacturer_data
        .insert(company, advertised);
    driver.recognise(&device.sighting);
    let Some(panel) = device
        .run(&Request::Greet)
        .and_then(|report| report.facts.panel)
    else {
        return;
    };
    device.run(&Request::Facts);
    // Larger ones only make the run slow.
    if panel.size.pixels() <= 400 * 300 {
        let white = Frame::white(panel.size, panel.palette);
        let mut dotted = white.clone();
        dotted.indexes_mut()[0] = 1;
        for (frame, base) in [(white.clone(), None), (dotted, Some(white))] {
            device.run(&Request::Picture {
                frame,
                base,
                enter_mode: false,
            });
        }
    }
});

struct Device<'a> {
    driver: &'a dyn Driver,
    rest: &'a [u8],
    mtu: u16,
    sighting: Sighting,
    record: Record,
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

    fn run(&mut self, request: &Request) -> Option<Report> {
        let state = DeviceState {
            panel: Panel::default(),
            stated: &Default::default(),
            profile: &Default::default(),
            record: &self.record,
            zone: &TimeZone::UTC,
            sighting: Some(&self.sighting),
        };
        let mut exchange = self.driver.start(request, &state).ok()?;
        let (mut now, mut event) = (
            Timestamp::UNIX_EPOCH,
            Some(Event::Connected {
                mtu: Some(self.mtu),
            }),
        );
        loop {
            if let Some(event) = event.take() {
                exchange.handle(event, now).ok()?;
            }
            match exchange.next(now).ok()? {
                Action::Write(write) => {
                    assert!(is_harmless(&write) && write.bytes.len() + 3 <= self.mtu.into());
                    event = Some(Event::Written);
                }
                Action::Listen { until, .. } => match self.message() {
                    silence if silence.is_empty() => now = until,
                    answer => event = Some(Event::Notified(answer)),
                },
                Action::Record(effect) => self.record.apply(&effect, now),
                Action::Done => return Some(exchange.report()),
                other => panic!("neither family needs {other:?}"),
            }
        }
    }
}

fn is_harmless(write: &Write) -> bool {
    match write.to {
        gicisky::DATA => true,
        gicisky::CONTROL => matches!(write.bytes[0], 0x01..=0x03),
        _ => matches!(
            write.bytes[..],
            [0, 0x40 | 0x43 | 0x44 | 0x70..=0x72 | 0x76, ..]
        ),
    }
}

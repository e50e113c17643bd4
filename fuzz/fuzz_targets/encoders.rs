//! Whatever the builders and the packer make, the fake clock reads back the same.

#![no_main]

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use ppclock::{
    adapters::fake::Firmware,
    domain::{
        drivers::pingping::{
            command::{Channel, Command},
            label::label_cells,
            planes::Planes,
            script::Script,
            step::{Step, Write},
            target::{PANELS, Target},
            transfer::{Extent, Transfer},
        },
        face::FaceKind,
        panel::Panel,
        record::Buffer,
        render::{
            frame::{Frame, Size},
            palette::{Ink, Palette},
        },
    },
};
use tokio::time::Instant;

libfuzzer_sys::fuzz_target!(|input: (u8, u32, [u8; 4], &[u8], &[u8])| {
    let (kind, number, [a, b, c, d], first, second) = input;
    match kind % 16 {
        0 => picture(a, b, number as u16, first, second),
        1..8 => countdown(
            a,
            b,
            Date::new(2001 + (number % 7999) as i16, c as i8, d as i8).ok(),
            first,
        ),
        _ => {
            let time = TimeZone::UTC.to_datetime(Timestamp::from_second(number.into()).unwrap());
            for command in [
                Command::SetTime(time),
                Command::Sleep {
                    on: a > 127,
                    start: b % 24,
                    end: c % 24,
                },
            ] {
                assert_eq!(
                    Command::decode(Channel::Rxtx, &command.encode()),
                    Some(command)
                );
            }
        }
    }
});

fn frame(size: Size, pattern: &[u8]) -> Frame {
    let inks: Vec<_> = pattern
        .iter()
        .chain(&[0])
        .map(|byte| [Ink::White, Ink::Black, Ink::Red][usize::from(byte % 3)])
        .collect();
    let mut inks = inks.repeat(size.pixels().div_ceil(inks.len()));
    inks.truncate(size.pixels());
    Frame::from_inks(size, Palette::Red, inks)
}

fn picture(panel: u8, buffer: u8, mtu: u16, first: &[u8], second: &[u8]) {
    let panel = PANELS[usize::from(panel) % PANELS.len()];
    let target = Target::of(panel, Buffer::Inset)
        .filter(|_| buffer > 127)
        .or(Target::of(panel, Buffer::Screen))
        .unwrap();
    let mtu = Some(mtu % 600).filter(|&mtu| mtu > 23);
    let (mut clock, mut base) = (Firmware::new(panel), None);
    for frame in [first, second].map(|pattern| frame(target.size, pattern)) {
        let transfer = Transfer {
            base,
            ..Transfer::new(&frame, target)
        };
        for bytes in transfer
            .chunks(mtu, Extent::Changes)
            .into_iter()
            .chain([Write::closing(&transfer).bytes])
        {
            assert!(mtu.is_none_or(|mtu| bytes.len() + 3 <= mtu.into()));
            assert!(clock.take(Channel::Epd, &bytes, Instant::now()));
        }
        let shown = if target.buffer == Buffer::Screen {
            clock.screen.take()
        } else {
            clock.inset.take()
        };
        assert_eq!(
            shown,
            Some(if target.has_red {
                frame
            } else {
                frame.without_colour()
            })
        );
        base = Some(transfer.planes);
    }
}

fn countdown(kind: u8, cells: u8, date: Option<Date>, pattern: &[u8]) {
    let Some(date) = date else { return };
    let kind = if kind > 127 {
        FaceKind::Clock
    } else {
        FaceKind::Calendar
    };
    let (cell, most) = label_cells(kind);
    let label = frame(
        Size::new(cell * (u32::from(cells) % most + 1), cell),
        pattern,
    );
    let mut clock = Firmware::new(Panel::default());
    for step in Script::countdown(kind, date, Some(&label)).steps {
        if let Step::Write(write) = step {
            assert!(clock.take(write.channel, &write.bytes, Instant::now()));
        }
    }
    let bits = Planes::of(&label).white;
    assert_eq!(
        (clock.countdown, clock.label.len()),
        (
            Some((kind, date)),
            bits.len() - usize::from(kind == FaceKind::Clock)
        )
    );
    // Byte 127 of a clock label is never sent.
    assert!(
        clock
            .label
            .iter()
            .zip(&bits)
            .enumerate()
            .all(|(at, (got, sent))| got == sent || (at, kind) == (127, FaceKind::Clock))
    );
}

//! Whatever is built or packed decodes to what went in, and fits its channel.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use ppclock::{
    adapters::fake::Firmware,
    domain::{
        drivers::pingping::{
            command::{Channel, Command},
            label::label_cells,
            planes::{Plane, Planes},
            script::Script,
            step::{Step, Write},
            target::{PANELS, Target},
            transfer::{Extent, Transfer},
        },
        face::FaceKind,
        panel::Panel,
        record::Buffer,
        render::frame::{Frame, Size},
    },
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use tokio::time::Instant;

use crate::rig::speckled;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8972),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn kinds() -> impl Strategy<Value = FaceKind> {
    select(vec![FaceKind::Clock, FaceKind::Calendar])
}

fn dates() -> impl Strategy<Value = Date> {
    (2001..=9999i16, 1..=12i8, 1..=31i8)
        .prop_filter_map("a real date", |(y, m, d)| Date::new(y, m, d).ok())
}

fn commands() -> impl Strategy<Value = Command> {
    use Command::*;
    let buffers = || select(vec![Buffer::Screen, Buffer::Inset]);
    let time = |seconds: u32| {
        SetTime(TimeZone::UTC.to_datetime(Timestamp::from_second(seconds.into()).unwrap()))
    };
    prop_oneof![
        select(vec![
            PictureMode,
            Redraw,
            Invert,
            Colour,
            Rotate,
            CountdownOff
        ]),
        any::<u32>().prop_map(time),
        kinds().prop_map(NextFace),
        (any::<bool>(), 0..24u8, 0..24u8).prop_map(|(on, start, end)| Sleep { on, start, end }),
        (kinds(), dates()).prop_map(|(kind, date)| Countdown(kind, date)),
        (1..=8u8, vec(any::<u8>(), 127)).prop_map(|(cells, mut bits)| {
            bits.truncate(usize::from((cells - 1) % 4) * 32 + 31);
            ClockLabel { cells, bits }
        }),
        (0..4u8, vec(any::<u8>(), 72)).prop_map(|(slice, bits)| CalendarLabel { slice, bits }),
        (
            buffers(),
            select(vec![Plane::White, Plane::Red]),
            any::<u16>(),
            vec(any::<u8>(), 1..=240)
        )
            .prop_map(|(buffer, plane, offset, bits)| Data {
                buffer,
                plane,
                offset,
                bits
            }),
        buffers().prop_map(Show),
    ]
}

fn targets() -> impl Strategy<Value = Target> {
    select(super::targets().collect::<Vec<_>>())
}

fn as_shown(frame: Frame, target: Target) -> Frame {
    if target.has_red {
        frame
    } else {
        frame.without_colour()
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_command_decodes_to_itself(command in commands()) {
        let bytes = command.encode();
        prop_assert!(bytes.len() <= command.channel().limit());
        prop_assert_eq!(Command::decode(command.channel(), &bytes), Some(command));
    }

    #[test]
    fn a_countdown_gives_the_clock_its_label_and_date(kind in kinds(), date in dates(), cells in 0..8u32, seed: u64) {
        let (cell, most) = label_cells(kind);
        let label = speckled(Size::new(cell * (cells % most + 1), cell), seed).without_colour();
        let mut clock = Firmware::new(Panel::default());
        for step in Script::countdown(kind, date, Some(&label)).steps {
            if let Step::Write(write) = step {
                prop_assert!(clock.take(write.channel, &write.bytes, Instant::now()));
            }
        }
        let mut bits = Planes::of(&label).white;
        if kind == FaceKind::Clock {
            // The two bytes that are never sent.
            bits.pop();
            if let Some(byte) = bits.get_mut(127) {
                *byte = 0xff;
            }
        }
        prop_assert_eq!((clock.label, clock.countdown), (bits, Some((kind, date))));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_packed_frame_unpacks_to_itself(target in targets(), seed: u64) {
        let frame = speckled(target.size, seed);
        prop_assert_eq!(Planes::pack(&frame, target).unpack(target), as_shown(frame, target));
    }

    #[test]
    fn whole_and_changed_writes_fit_the_mtu_and_rebuild_the_picture(
        target in targets(),
        mtu in proptest::option::of(24..600u16),
        seed: u64,
        dots in vec(any::<prop::sample::Index>(), 0..40),
    ) {
        let panel = PANELS.into_iter().find(|panel| Target::of(*panel, target.buffer) == Some(target)).unwrap();
        let mut clock = Firmware::new(panel);
        let first = speckled(target.size, seed);
        let mut second = first.clone();
        dots.iter().for_each(|dot| *dot.get_mut(second.indexes_mut()) = 2);
        let changes = Transfer { base: Some(Planes::pack(&first, target)), ..Transfer::new(&second, target) };
        for (transfer, frame) in [(Transfer::new(&first, target), first), (changes, second)] {
            for bytes in transfer.chunks(mtu, Extent::Changes).into_iter().chain([Write::closing(&transfer).bytes]) {
                prop_assert!(bytes.len() <= mtu.map_or(244, |mtu| usize::from(mtu) - 3).min(244));
                prop_assert!(clock.take(Channel::Epd, &bytes, Instant::now()));
            }
            let shown = if target.buffer == Buffer::Screen { &clock.screen } else { &clock.inset };
            prop_assert_eq!(shown.as_ref(), Some(&as_shown(frame, target)));
        }
    }
}

#[test]
fn the_decoder_refuses_what_the_protocol_does_not_allow() {
    for (channel, text) in [
        (Channel::Rxtx, ""),
        (Channel::Rxtx, "e103"),
        (Channel::Rxtx, "e0"),
        (Channel::Rxtx, "dd6b3a0e8b07eb010306"),
        (Channel::Rxtx, "fb011607fb"),
        (Channel::Rxtx, "fb010a07"),
        (Channel::Rxtx, "fb012400"),
        (Channel::Rxtx, "ff0020270230"),
        (Channel::Rxtx, "ff0020000101"),
        (Channel::Rxtx, "01"),
        (Channel::Epd, "e2"),
        (Channel::Epd, "03ff0000"),
        (Channel::Epd, "0301000000"),
    ] {
        assert_eq!(
            Command::decode(channel, &hex::decode(text).unwrap()),
            None,
            "{text}"
        );
    }
}

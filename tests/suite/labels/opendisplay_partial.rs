//! Partial refresh.

use fastrand::Rng;
use ppclock::{
    adapters::fake::{Board, FakeFirmware},
    domain::{
        drivers::opendisplay::{OpenDisplay, config::Partial},
        panel::Panel,
        render::{
            frame::{Frame, Size},
            palette::Palette,
        },
    },
};
use serde_json::json;

use super::{Bench, DROPS, pattern};

fn mono(size: Size, random: &mut Rng) -> Frame {
    pattern(
        Panel {
            size,
            palette: Palette::Mono,
        },
        40,
        random,
    )
}

fn small_board() -> (Bench<Board>, Frame) {
    let frame = mono(Size::new(128, 64), &mut Rng::with_seed(1));
    (bench("128x64"), frame)
}

fn bench(size: &str) -> Bench<Board> {
    Bench::new(
        &OpenDisplay,
        Board::of_model(Some(&format!("{size}-mono"))).unwrap(),
    )
}

fn flip(frame: &mut Frame, x: u32, y: u32) {
    let at = y * frame.size().width + x;
    frame.indexes_mut()[at as usize] ^= 1;
}

/// Full and partial.
fn refreshes(bench: &Bench<Board>) -> (usize, usize) {
    let board = &bench.fake.device().firmware;
    (board.full_refreshes, board.partial_refreshes)
}

#[tokio::test(start_paused = true)]
async fn any_change_reaches_the_screen_at_any_width_rotation_and_mtu() {
    let mut partials = 0;
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let (width, height) = (random.u32(64..130), random.u32(64..130));
        let bench = bench(&format!("{width}x{height}"));
        let turns = random.u8(..4);
        {
            let mut device = bench.fake.device();
            device.behaviour.mtu = random.choice([23, 24, 104, 247]);
            device.firmware.display.quarter_turns = turns;
            device.firmware.display.partial = random
                .choice([Partial::AnyBox, Partial::AnyBox, Partial::WholeScreen])
                .unwrap();
        }
        let mut frame = mono(Size::new(width, height), &mut random).turned(turns);
        bench.show(&frame).await;
        for _ in 0..4 {
            let Size { width, height } = frame.size();
            let patch = mono(Size::new(random.u32(1..40), random.u32(1..40)), &mut random);
            frame.paste(&patch, random.u32(..width), random.u32(..height));
            if random.u8(..3) == 0 {
                bench.plan(random.usize(1..=2), random.choice(DROPS).unwrap());
            }
            bench.show(&frame).await;
            bench.fake.device().behaviour.faults.clear();
        }
        partials += refreshes(&bench).1;
    }
    assert!(partials > 40, "{partials}");
}

#[tokio::test(start_paused = true)]
async fn a_change_of_one_line_in_ten_takes_a_fifth_of_the_bytes_or_fewer() {
    let (bench, mut bytes) = (bench("400x300"), Vec::new());
    for fourth in ["Water the plants", "Call the plumber"] {
        let items = [
            "Buy milk and eggs",
            "Send the invoice",
            "Book the dentist",
            fourth,
            "Return the books",
            "Pay the rent",
            "Fix the bicycle",
            "Order new glasses",
            "Clean the kitchen",
            "Write to the landlord",
        ];
        let content = json!({"template": "todo", "payload": {"title": "Today", "items": items}});
        bench
            .rig
            .ok("show", json!({"name": "list", "content": content}))
            .await;
        let picture = bench.writes().into_iter().filter(|write| write[1] != 0x40);
        bytes.push(picture.map(|write| write.len()).sum::<usize>());
    }
    assert_eq!(refreshes(&bench), (1, 1));
    assert!(bytes[1] * 5 <= bytes[0], "{bytes:?}");
}

#[tokio::test(start_paused = true)]
async fn another_process_goes_on_from_the_same_etag() {
    let (bench, mut frame) = small_board();
    bench.show(&frame).await;
    bench.rig.ok("disconnect", json!({})).await;
    let bench = Bench {
        rig: bench.rig.sibling(),
        ..bench
    };
    flip(&mut frame, 127, 63);
    bench.show(&frame).await;
    assert_eq!(refreshes(&bench), (1, 1));
}

#[tokio::test(start_paused = true)]
async fn the_whole_picture_goes_when_the_device_shows_something_else() {
    let (bench, mut frame) = small_board();
    bench.show(&frame).await;
    bench.fake.device().firmware.etag = Some([1, 2, 3, 4]);
    flip(&mut frame, 0, 0);
    bench.show(&frame).await;
    assert_eq!(refreshes(&bench), (2, 0));
}

#[tokio::test(start_paused = true)]
async fn a_whole_picture_clears_the_ghosts_of_twenty_changes() {
    let (bench, mut frame) = small_board();
    for x in 0..23 {
        flip(&mut frame, x, 0);
        bench.show(&frame).await;
    }
    assert_eq!(refreshes(&bench), (2, 21));
}

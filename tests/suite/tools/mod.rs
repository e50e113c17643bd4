//! The tools, against their public contract.

mod arguments;
mod doctor;
mod faces;
mod page;
mod presenter;
mod reference;
mod runs;
mod settings;
mod slots;
mod table;

use ppclock::domain::render::frame::{Frame, Size};
use serde_json::{Value, json};

use crate::rig::{Rig, frame_of, source, speckled};

const SCREEN: Size = Size::new(400, 300);

fn card(seed: u64) -> Frame {
    speckled(SCREEN, seed)
}

fn with(mut arguments: Value, more: Value) -> Value {
    arguments
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    arguments
}

fn upload(seed: u64, more: Value) -> Value {
    with(json!({"source": source(&card(seed))}), more)
}

fn area(name: &str, y: u32, more: Value) -> Value {
    with(
        json!({"area_name": name, "rect": [0, y, 400, 40], "content": {"text": name}}),
        more,
    )
}

async fn capture(rig: &Rig, slot: Option<u8>) -> Frame {
    frame_of(
        &rig.call("capture_screen", json!({"slot": slot}))
            .await
            .png
            .unwrap(),
    )
}

//! Layouts and template payloads, at any size: made from their schemas, or any JSON at all.

#![no_main]

mod drawing;
#[path = "../../tests/suite/text/generate.rs"]
mod generate;

use std::sync::LazyLock;

use ppclock::domain::{
    error::Code,
    render::{frame::Size, label, templates},
};
use serde_json::{Map, Value};

static CATALOG: LazyLock<Map<String, Value>> = LazyLock::new(|| templates::catalog(None));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [mode, width, height, rest @ ..] = input else {
        return;
    };
    let size = match (u32::from(*width), u32::from(*height)) {
        (0, _) => Size::new(800, 480),
        (1..64, _) => Size::new(400, 300),
        (width, height) => Size::new(width - 63, height + 1),
    };
    let renderer = drawing::renderer();
    let mut generator = generate::Generator::new(rest, &CATALOG);
    let (name, payload) = match usize::from(*mode) {
        0..96 => ("custom", generator.element(0)),
        96..192 => generator.template(),
        mode => {
            let text = String::from_utf8_lossy(rest);
            if let Ok((frame, _)) = label::draw(&text, 16, 8, renderer.typesetter) {
                assert!(frame.size().width <= 128 && frame.size().width % 16 == 0);
            }
            let name = templates::NAMES[mode % templates::NAMES.len()];
            (name, serde_json::from_str(&text).unwrap_or(text.into()))
        }
    };
    match templates::render(name, payload, "payload", size, &renderer) {
        Ok(drawing) => {
            assert_eq!(drawing.picture.colour.size(), size);
            assert!(!drawing.picture.mono.has_colour());
        }
        Err(error) => assert_eq!(error.code(), Code::InvalidParam),
    }
});

//! Any text as Markdown at any size, and as an escaped value within Markdown.

#![no_main]

mod drawing;

use ppclock::domain::{
    error::Code,
    render::{frame::Size, templates::markdown},
};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [width, height, text @ ..] = input else {
        return;
    };
    let size = match (u32::from(*width), u32::from(*height)) {
        (0..32, _) => Size::new(400, 300),
        (width, height) => Size::new(width - 31, height + 1),
    };
    let renderer = drawing::renderer();
    let page = |text: &str| markdown::page(text, input.len(), "content", size, &renderer);
    let text = String::from_utf8_lossy(text);
    match page(&text) {
        Ok((drawing, count)) => assert!(count > 0 && drawing.picture.colour.size() == size),
        Err(error) => assert_eq!(error.code(), Code::InvalidParam),
    }
    // A value can neither nest past the limit nor make anything red.
    if let Ok((drawing, _)) = page(&format!("- {}", markdown::escape(&text))) {
        assert!(!drawing.picture.colour.has_colour());
    } else {
        assert!(text.len() > 60_000);
    }
});

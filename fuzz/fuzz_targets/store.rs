//! Any bytes as one document of the store, or as the configuration: nothing panics, and a
//! document that is refused stays as it is.

#![no_main]
#![allow(dead_code, reason = "the rig also serves the tests")]

#[path = "../../tests/suite/rig/mod.rs"]
mod rig;

use std::sync::Arc;

use ppclock::{adapters::config, ports::Toolbox};
use serde_json::json;

const DOCUMENTS: [&str; 5] = [
    "binding",
    "runs/journal",
    "NRF-5DBF28/record",
    "NRF-5DBF28/screen",
    "NRF-5DBF28/slot3",
];

// The first line names the document.
libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.split_once('\n') {
        Some((name, contents)) if DOCUMENTS.contains(&name) => {
            rig::on_paused_time(document(name, contents));
        }
        _ => {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            if config::load(file.path()).is_ok() {
                config::save_screen_test(file.path(), "NRF-5DBF28", &Default::default()).unwrap();
                config::load(file.path()).unwrap();
            }
        }
    }
});

async fn document(name: &str, contents: &str) {
    let store = rig::Memory::default();
    store
        .contents()
        .documents
        .insert(name.into(), contents.into());
    let rig = rig::Rig::with(|setup| {
        (setup.store, setup.settings.panel) = (Arc::new(store.clone()), rig::panel("212x128"));
        setup.settings.default_clock.take_if(|_| name == "binding");
    });
    let mut refused = false;
    for (tool, arguments) in [
        ("get_run_status", json!({"run_id": "1"})),
        ("capture_screen", json!({})),
        ("capture_screen", json!({"slot": 3})),
        (
            "upsert_screen_area",
            json!({"area_name": "a", "rect": [0, 0, 8, 8], "content": {}, "show": false}),
        ),
        ("set_mode", json!({"mode": "mono"})),
        ("set_mode", json!({"mode": "image3", "block": false})),
        ("delete_slot", json!({"slot": 3})),
        ("get_plan", json!({"at": "2027-01-05T12:00"})),
        ("show", json!({"content": "x", "name": "day", "area": "a"})),
        ("dismiss", json!({"name": "build"})),
    ] {
        if let Some(error) = rig.call(tool, arguments).await.error {
            assert!(!error.message.starts_with("internal error"), "{error:?}");
            refused |= error
                .message
                .starts_with(&format!("the store cannot be used: {name} "));
        }
    }
    rig.app.shutdown().await;
    assert!(!refused || store.contents().documents[name] == contents.as_bytes());
}

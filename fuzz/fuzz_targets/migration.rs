//! Any device folder of format 1, perhaps with one file damaged, and a migration that may be killed
//! at any write: each picture is as it was saved, before, meanwhile and after.

#![no_main]
#![allow(dead_code, reason = "the rig also serves the tests")]

#[path = "../../tests/suite/rig/mod.rs"]
mod rig;

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use ppclock::{
    domain::{
        drivers::pingping::planes::Planes,
        render::{
            frame::{Frame, Size},
            palette::Palette,
        },
    },
    ports::{Pictures, Toolbox},
};
use rig::{Memory, Rig, speckled};
use serde_json::{Value, json};

/// Deleting the fourth slot is the change that writes format 2.
const SLOTS: [u8; 3] = [0, 2, 3];
/// The small ones are for speed.
const SIZES: [Size; 3] = [Size::new(16, 8), Size::new(21, 13), Size::new(296, 128)];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut input = Unstructured::new(input);
    if let Ok((writes, files)) = input.arbitrary().and_then(|n| Ok((n, folder(&mut input)?))) {
        rig::on_paused_time(migrate(&files, writes));
    }
});

struct File {
    name: String,
    bytes: Vec<u8>,
    is_damaged: bool,
    /// The arguments of `capture_screen`, and what that may give if no file is damaged.
    holds: Option<(Value, Vec<Seen>)>,
}

/// A PNG, and all words in it.
type Seen = (Vec<u8>, Vec<Value>);

async fn migrate(files: &[File], writes: u8) {
    let (store, path) = (Memory::default(), |file: &File| {
        format!("NRF-5DBF28/{}", file.name)
    });
    let documents = files.iter().map(|file| (path(file), file.bytes.clone()));
    store.contents().documents.extend(documents);
    let rig = Rig::with(|setup| setup.store = Arc::new(store.clone()));
    let is_record_damaged = files[0].is_damaged;
    let captures = || {
        files
            .iter()
            .filter_map(|file| Some((file, file.holds.as_ref()?)))
    };
    let look = async |rig: &Rig| {
        let mut seen = Vec::new();
        for (_, (arguments, _)) in captures() {
            seen.push(capture(rig, arguments).await);
        }
        seen
    };
    let before = look(&rig).await;
    for ((file, (_, holds)), seen) in captures().zip(&before) {
        let is_right = seen.as_ref().is_some_and(|seen| holds.contains(seen));
        assert!(
            is_right || file.is_damaged || is_record_damaged,
            "{}",
            file.name
        );
    }

    let dying = store.for_another_process();
    dying.kill_after(usize::from(writes % 16));
    let killed = rig.sibling_on(dying);
    killed.call("delete_slot", json!({"slot": 1})).await;
    killed.app.shutdown().await;
    // A damaged record may say that the screen is from that slot, and so goes with it.
    let kept = usize::from(is_record_damaged && !before.is_empty());
    assert!(look(&rig).await[kept..] == before[kept..], "after a kill");

    let is_refused = rig
        .call("delete_slot", json!({"slot": 1}))
        .await
        .error
        .is_some();
    assert!(!is_refused || is_record_damaged);
    rig.app.shutdown().await;
    assert!(
        look(&rig.sibling()).await[kept..] == before[kept..],
        "in format 2"
    );
    for file in files {
        let contents = store.contents();
        let is_kept = contents.documents.get(&path(file)) == Some(&file.bytes);
        let is_json = serde_json::from_slice::<Value>(&file.bytes).is_ok();
        if is_refused || !is_json {
            assert!(is_kept, "{} was not read, and is gone", file.name);
        } else {
            assert!(
                !is_kept || file.is_damaged,
                "{} is not converted",
                file.name
            );
        }
    }
}

async fn capture(rig: &Rig, arguments: &Value) -> Option<Seen> {
    let outcome = rig.call("capture_screen", arguments.clone()).await;
    if let Some(error) = outcome.error {
        assert!(!error.message.starts_with("internal error"), "{error:?}");
    }
    let data = Value::from(outcome.data);
    let parts = data["areas"].as_array()?.iter().chain([&data]);
    let words = parts.filter_map(|part| part["text"].as_array()).flatten();
    Some((outcome.png?, words.cloned().collect()))
}

/// The record comes first, and then any screen.
fn folder(input: &mut Unstructured) -> Result<Vec<File>> {
    let file = |name: &str, content: &Value, holds| File {
        name: name.into(),
        bytes: json!({"format": 1, "content": content}).to_string().into(),
        is_damaged: false,
        holds,
    };
    let (mut files, mut shown) = (Vec::new(), Value::Null);
    let (mut slots, mut shown_mono) = (Vec::new(), None);
    for number in SLOTS {
        if input.arbitrary()? {
            slots.push((number, Slot::new(input)?));
        }
    }
    let any_slot = |input: &mut Unstructured| input.choose(&[None, Some(0), Some(3)]).copied();
    if input.arbitrary()? {
        let (from, mono, other) = (any_slot(input)?, input.arbitrary()?, Slot::new(input)?);
        let is_as_saved: bool = input.arbitrary()?;
        let saved = slots
            .iter()
            .find(|(number, _)| is_as_saved && Some(*number) == from);
        let slot = saved.map_or(&other, |(_, slot)| slot);
        let screen = json!({"content": slot.stored, "mono": mono, "hash": "ab"});
        files.push(file(
            "screen",
            &screen,
            Some((json!({}), vec![slot.seen(mono)])),
        ));
        shown_mono = mono.then(|| slot.seen(true));
        shown = json!({"hash": "ab", "slot": from});
    }
    for (number, slot) in &slots {
        // A slot that is on the screen without colour is captured so.
        let mono = shown_mono.clone().filter(|shown| *shown == slot.seen(true));
        let holds = (
            json!({"slot": number}),
            mono.into_iter().chain([slot.seen(false)]).collect(),
        );
        files.push(file(&format!("slot{number}"), &slot.stored, Some(holds)));
    }
    let mut record = json!({
        "mode": input.choose(&[Some("image"), Some("clock"), Some("calendar"), None])?,
        "picture": shown,
        "due": any_slot(input)?,
    });
    for name in ["clock_face", "calendar_face"] {
        record[name] = json!(input.choose(&[None, Some("first"), Some("third")])?);
    }
    for name in ["mono", "torn", "unsettled"] {
        record[name] = input.arbitrary::<bool>()?.into();
    }
    for name in ["redrawn_at", "mode_at", "picture_at"] {
        let times = [
            None,
            Some("2027-01-03T01:00:00Z"),
            Some("2031-01-01T00:00:00Z"),
        ];
        record[name] = json!(input.choose(&times)?);
    }
    files.insert(0, file("record", &record, None));
    if !input.is_empty() {
        let index = input.choose_index(files.len())?;
        let file = &mut files[index];
        let start = input.choose_index(file.bytes.len())?;
        let end = file.bytes.len().min(start + input.choose_index(64)?);
        let new = input.bytes(input.len())?;
        file.bytes.splice(start..end, new.iter().copied());
        file.is_damaged = true;
    }
    Ok(files)
}

struct Slot {
    stored: Value,
    /// With colour, and without.
    frames: [Frame; 2],
    words: Vec<Value>,
}

impl Slot {
    fn new(input: &mut Unstructured) -> Result<Self> {
        let size = *input.choose(&SIZES)?;
        let count = input.choose_index(4)?;
        if count == 0 {
            let whole = Self::drawn(size, input.arbitrary()?);
            let stored = json!({"whole": whole.stored});
            return Ok(Self { stored, ..whole });
        }
        let mut frames = [(); 2].map(|()| Frame::white(size, Palette::Red));
        let (mut areas, mut words) = (Vec::new(), Vec::new());
        for name in 0..count {
            let x = input.int_in_range(0..=size.width - 1)?;
            let y = input.int_in_range(0..=size.height - 1)?;
            let width = input.int_in_range(1..=size.width - x)?;
            let height = input.int_in_range(1..=size.height - y)?;
            let area = Self::drawn(Size::new(width, height), input.arbitrary()?);
            for (frame, part) in frames.iter_mut().zip(&area.frames) {
                frame.paste(part, x, y);
            }
            let rect = json!({"x": x, "y": y, "width": width, "height": height});
            areas.push(json!({"name": name.to_string(), "rect": rect, "artwork": area.stored}));
            words.extend(area.words);
        }
        let stored = json!({"areas": {"size": size, "areas": areas}});
        Ok(Self {
            stored,
            frames,
            words,
        })
    }

    /// For an odd seed the two frames differ in more than colour, as those of a photo do.
    fn drawn(size: Size, seed: u8) -> Self {
        let mono = speckled(size, (seed & !1).into()).without_colour();
        let frames = [speckled(size, seed.into()), mono];
        let [colour, mono] = frames.each_ref().map(|frame| {
            let Planes { white, red } = Planes::of(frame);
            let red = if frame.has_colour() { red } else { Vec::new() };
            json!({"size": size, "white": STANDARD.encode(white), "red": STANDARD.encode(red)})
        });
        let words = vec![format!("word {seed}").into()];
        let stored = json!({"picture": {"colour": colour, "mono": mono}, "text": words});
        Self {
            stored,
            frames,
            words,
        }
    }

    fn seen(&self, mono: bool) -> Seen {
        let frame = self.frames[usize::from(mono)].in_palette(Palette::Red);
        (rig::DECODER.png(&frame), self.words.clone())
    }
}

//! Every write recorded from the firmware author's web controller, with its pause.

use std::{collections::BTreeMap, time::Duration};

use jiff::civil::date;
use ppclock::domain::{
    drivers::pingping::{
        command::{Channel, Command},
        label::label_cells,
        planes::Planes,
        script::{SHORT_PAUSE, Script},
        step::{Step, Write},
        transfer::{Extent, Transfer},
    },
    face::FaceKind,
    record::Buffer,
    render::frame::Size,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::rig::{Rig, START, frame_of, panel};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

#[derive(Debug, PartialEq, Deserialize)]
struct Traced {
    channel: Channel,
    hex: String,
    #[serde(default)]
    after_ms: u128,
}

#[tokio::test(start_paused = true)]
async fn every_trace_is_reproduced() {
    let traces = std::fs::read(format!("{DATA}/traces.json")).unwrap();
    let traces: BTreeMap<String, Vec<Traced>> = serde_json::from_slice(&traces).unwrap();
    assert_eq!(traces.len(), 24);
    for (name, trace) in &traces {
        assert_eq!(&reproduce(name, trace).await, trace, "{name}");
    }
}

async fn reproduce(name: &str, trace: &[Traced]) -> Vec<Traced> {
    let call = async |tool, arguments| through_tool(Rig::new(), tool, arguments).await;
    match name {
        "clock mode" => call("set_mode", json!({"mode": "clock"})).await,
        "calendar mode" => call("set_mode", json!({"mode": "calendar"})).await,
        "picture mode" => call("set_mode", json!({"mode": "image"})).await,
        "clock colour" => call("toggle", json!({"name": "clock_color"})).await,
        "invert" => call("toggle", json!({"name": "invert"})).await,
        "rotate 180" => call("toggle", json!({"name": "rotate180"})).await,
        "refresh" => flatten(&Script::redraw()),
        "sleep on, 22 to 7" => {
            call("set_sleep", json!({"on": true, "start_h": 22, "end_h": 7})).await
        }
        "sleep off, 0 to 0" => call("set_sleep", json!({"on": false})).await,
        "countdown off" => call("countdown_off", json!({})).await,
        _ if name.contains(START) => call("set_time", json!({"tz": "Asia/Shanghai"})).await,
        _ if name.contains("New_York") => {
            let rig = Rig::with(|setup| setup.start = "2027-07-01T02:30:00Z");
            through_tool(rig, "set_time", json!({"tz": "America/New_York"})).await
        }
        _ if name.starts_with("countdown to 2027-12-31") => countdown(name, trace),
        _ => {
            upload(&format!(
                "{DATA}/{}",
                name.strip_prefix("upload ").expect(name)
            ))
            .await
        }
    }
}

/// What reaches the fake clock, and when.
async fn through_tool(rig: Rig, tool: &str, arguments: Value) -> Vec<Traced> {
    rig.ok(tool, arguments).await;
    let device = rig.clock.device();
    assert_eq!(device.firmware.rejected, [""; 0]);
    let mut last = device.log[0].at;
    let traced = device.log.iter().map(|write| Traced {
        channel: if write.to == Channel::Epd.characteristic() {
            Channel::Epd
        } else {
            Channel::Rxtx
        },
        hex: hex::encode(&write.bytes),
        after_ms: (write.at - std::mem::replace(&mut last, write.at)).as_millis(),
    });
    traced.collect()
}

async fn upload(card: &str) -> Vec<Traced> {
    let frame = frame_of(&std::fs::read(card).unwrap());
    let target = super::targets()
        .find(|target| target.size == frame.size())
        .unwrap();
    if target.buffer == Buffer::Inset {
        // No tool puts a caller's picture there.
        return flatten(&Script::picture(Transfer::new(&frame, target)));
    }
    let rig = Rig::with(|setup| setup.settings.panel = panel(&frame.size().to_string()));
    rig.ok("set_mode", json!({"mode": "image"})).await;
    rig.writes();
    through_tool(rig, "upload_image", json!({"source": card})).await
}

/// Glyphs depend on the font, so the label's bitmap is taken from the trace.
fn countdown(name: &str, trace: &[Traced]) -> Vec<Traced> {
    let kind = if name.contains("on the clock") {
        FaceKind::Clock
    } else {
        FaceKind::Calendar
    };
    let mut white = Vec::new();
    for write in trace {
        match Command::decode(write.channel, &hex::decode(&write.hex).unwrap()).unwrap() {
            Command::ClockLabel { bits, .. } => white.extend(bits.into_iter().chain([0xff])),
            Command::CalendarLabel { bits, .. } => white.extend(bits),
            _ => {}
        }
    }
    let cell = label_cells(kind).0;
    let size = Size::new(
        cell * name.rsplit(' ').next().unwrap().chars().count() as u32,
        cell,
    );
    assert_eq!(white.len() * 8, size.pixels());
    let label = Planes {
        white,
        red: Vec::new(),
    }
    .frame(size);
    flatten(&Script::countdown(kind, date(2027, 12, 31), Some(&label)))
}

fn flatten(script: &Script) -> Vec<Traced> {
    let (mut traced, mut waited) = (Vec::new(), Duration::ZERO);
    let mut push = |channel, bytes: &[u8], after: Duration| {
        traced.push(Traced {
            channel,
            hex: hex::encode(bytes),
            after_ms: after.as_millis(),
        });
    };
    for step in &script.steps {
        match step {
            Step::Pause(pause) => waited += *pause,
            Step::Write(write) => push(write.channel, &write.bytes, std::mem::take(&mut waited)),
            Step::Picture(picture) => {
                picture
                    .chunks(None, Extent::Whole)
                    .iter()
                    .for_each(|chunk| push(Channel::Epd, chunk, Duration::ZERO));
                push(Channel::Epd, &Write::closing(picture).bytes, SHORT_PAUSE);
            }
            _ => unreachable!("the rest is tested through its tool"),
        }
    }
    traced
}

//! What a client may ask for.

use fastrand::Rng;
use ppclock::domain::render::frame::Frame;
use serde_json::{Value, json};

use super::pictures::{AREA, PICTURES, TILES, tile_x};

pub const CLIENTS: usize = 4;
pub const CALLS: usize = 4;
pub const TOGGLES: [&str; 3] = ["invert", "rotate180", "clock_color"];

#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    Time,
    Sleep(u8),
    Toggle(&'static str),
    Face(&'static str),
    Countdown(i8),
    Disconnect,
    Mono(bool),
    Picture {
        slot: u8,
        if_changed: bool,
        show: bool,
        save: bool,
    },
    Slot(u8),
    /// Each client has an area of its own in slot 3.
    Area {
        save: bool,
    },
    /// The time, then the client's area: saved by one step and shown by the next.
    Batch,
    /// Each client has a card of its own.
    Show(Timing),
    Dismiss,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    Lasting,
    /// Only the first client's card ever is, as several would share the screen.
    Urgent,
    /// Seconds.
    For(u32),
    /// From this many minutes past nine, for a minute or for the rest of the day. A schedule
    /// starts at 09:02.
    During {
        from: u8,
        is_short: bool,
    },
}

impl Timing {
    pub fn during(self) -> Option<String> {
        let Self::During { from, is_short } = self else {
            return None;
        };
        Some(match is_short {
            true => format!("09:{from:02}-09:{:02}", from + 1),
            false => format!("09:{from:02}-23:00"),
        })
    }
}

impl Wish {
    /// With `edits_only`, one that can be merged with any other.
    pub fn new(random: &mut Rng, client: usize, edits_only: bool) -> Self {
        let save = edits_only || random.u8(..5) > 0;
        match random.u8(if edits_only { 11..23 } else { 0..30 }) {
            0 => Self::Time,
            1 => Self::Sleep(random.u8(..23)),
            2..5 => Self::Toggle(pick(random, TOGGLES)),
            5 => Self::Face(pick(
                random,
                [
                    "clock",
                    "clock2",
                    "clock3",
                    "calendar1",
                    "calendar",
                    "image",
                ],
            )),
            6 => Self::Countdown(random.i8(1..=31)),
            7 => Self::Disconnect,
            8 => Self::Batch,
            9 | 23 => Self::Dismiss,
            10 | 24 => Self::Show(Timing::For(random.u32(1..120))),
            25..28 => Self::Show(Timing::During {
                from: random.u8(2..6),
                is_short: random.bool(),
            }),
            28 | 29 if client == 0 => Self::Show(Timing::Urgent),
            11 | 28 | 29 => Self::Show(Timing::Lasting),
            12 | 13 => Self::Mono(random.bool()),
            14 => Self::Slot(random.u8(..2)),
            15..19 => Self::Area { save },
            _ => Self::Picture {
                slot: random.u8(..2),
                if_changed: random.bool(),
                show: !save || random.u8(..5) > 0,
                save,
            },
        }
    }

    /// `number` counts all clients' calls.
    pub fn call(&self, number: usize) -> (&'static str, Value) {
        let name = card_name(number / CALLS);
        let area = |show: bool, save: bool| {
            json!({
                "area_name": name,
                "rect": [tile_x(number), 0, AREA.width, AREA.height],
                "content": {"type": "picture", "source": TILES[number].source},
                "show": show, "save": save, "if_changed": true,
            })
        };
        match *self {
            Self::Time => ("set_time", json!({})),
            Self::Sleep(hour) => (
                "set_sleep",
                json!({"on": true, "start_h": hour, "end_h": 23}),
            ),
            Self::Toggle(name) => ("toggle", json!({"name": name})),
            Self::Face(mode) => ("set_mode", json!({"mode": mode})),
            Self::Countdown(day) => ("countdown", json!({"date": format!("2028-01-{day:02}")})),
            Self::Disconnect => ("disconnect", json!({})),
            Self::Mono(mono) => (
                "set_mode",
                json!({"mode": if mono { "mono" } else { "tricolor" }}),
            ),
            Self::Picture {
                slot,
                if_changed,
                show,
                save,
            } => (
                "upload_image",
                json!({"source": PICTURES[number].source, "slot": slot, "if_changed": if_changed, "show": show, "save": save}),
            ),
            Self::Slot(slot) => ("set_mode", json!({"mode": format!("image{slot}")})),
            Self::Area { save } => ("upsert_screen_area", area(true, save)),
            Self::Batch => (
                "run_batch",
                json!({"steps": [
                    {"tool": "set_time"},
                    {"tool": "upsert_screen_area", "arguments": area(false, true)},
                    {"tool": "set_mode", "arguments": {"mode": "image3"}},
                ]}),
            ),
            Self::Show(timing) => (
                "show",
                json!({
                    "content": {"picture": PICTURES[number].source},
                    "name": name,
                    "for": match timing {
                        Timing::For(seconds) => format!("{seconds}s"),
                        _ => "none".into(),
                    },
                    "during": timing.during().unwrap_or("none".into()),
                    "urgent": timing == Timing::Urgent,
                }),
            ),
            Self::Dismiss => ("dismiss", json!({"name": name})),
        }
    }

    pub fn is_area(&self) -> bool {
        matches!(self, Self::Area { .. } | Self::Batch)
    }

    /// Whether the pixels of this call are on `screen`, with or without their red.
    pub fn is_on(&self, number: usize, screen: &Frame) -> bool {
        match self {
            Self::Picture { .. } | Self::Show(_) => PICTURES[number].is_on(screen),
            _ => self.is_area() && TILES[number].is_on(screen),
        }
    }
}

/// Of its area too.
pub fn card_name(client: usize) -> String {
    format!("client {client}")
}

pub fn pick<T, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    random.choice(choices).unwrap()
}

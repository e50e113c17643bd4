//! What the calls answered and what the fake clock showed, and what must hold between the two.

use std::sync::Mutex;

use ppclock::{
    adapters::fake::{AnyFake, FakeClock},
    domain::{record::Mode, render::frame::Frame},
};
use serde_json::Value;
use tokio::time::Instant;

use super::{
    pictures::{PICTURES, is_whole},
    wish::{CALLS, Wish, card_name},
};

pub struct Ended {
    pub number: usize,
    pub wish: Wish,
    pub began: Instant,
    pub ended: Instant,
    /// As a client gets it.
    pub result: Value,
    /// Whether its process was killed or its store was full, so that it may have been saved or not.
    pub is_unsure: bool,
    /// Whether anybody wrote to the device while it ran.
    pub saw_writes: bool,
}

/// The clock, from some moment until the next.
struct Seen {
    at: Instant,
    pictures: usize,
    mode: Option<Mode>,
    screen: Option<Frame>,
}

pub struct History {
    clock: FakeClock,
    /// The device of another family that is called in its place.
    another: Option<AnyFake>,
    seen: Mutex<Vec<Seen>>,
}

impl Ended {
    pub fn is_ok(&self) -> bool {
        self.result["ok"] == true
    }

    pub fn may_have_drawn(&self) -> bool {
        self.saw_writes && self.result["error"]["code"] != "INVALID_PARAM"
    }

    /// For a batch, that of the step that saves.
    pub fn is_saved(&self) -> bool {
        let data = &self.result["data"];
        data["saved"] == true || data["steps"][1]["data"]["saved"] == true
    }

    fn reached_the_screen(&self) -> bool {
        let data = &self.result["data"];
        let data = if self.wish == Wish::Batch {
            &data["steps"][2]["data"]
        } else {
            data
        };
        let is_showing =
            matches!(self.wish, Wish::Show(_)) && data["showing"] == card_name(self.number / CALLS);
        self.is_ok() && (data["sent"] == true || data["reason"] == "unchanged" || is_showing)
    }

    /// Calls with the same place overwrite each other.
    pub fn place(&self) -> Option<String> {
        match self.wish {
            Wish::Picture {
                slot, save: true, ..
            } => Some(format!("slot {slot}")),
            Wish::Area { save: true } | Wish::Batch => {
                Some(format!("area {}", self.number / CALLS))
            }
            _ => None,
        }
    }
}

impl History {
    pub fn new(clock: FakeClock, another: Option<AnyFake>) -> Self {
        Self {
            clock,
            another,
            seen: Mutex::default(),
        }
    }

    pub fn look(&self) {
        if let Some(fake) = &self.another {
            let (device, mut seen) = (fake.device(), self.seen.lock().unwrap());
            let (screen, pictures) = (device.firmware.picture(), seen.len());
            if seen
                .last()
                .is_none_or(|last| last.screen.as_ref() != screen)
            {
                seen.push(Seen {
                    at: Instant::now(),
                    pictures,
                    mode: screen.map(|_| Mode::Image),
                    screen: screen.cloned(),
                });
            }
            return;
        }
        let (device, mut seen) = (self.clock.device(), self.seen.lock().unwrap());
        let (pictures, mode) = (device.firmware.pictures_shown, device.firmware.mode);
        if seen
            .last()
            .is_none_or(|last| (last.pictures, last.mode) != (pictures, mode))
        {
            seen.push(Seen {
                at: Instant::now(),
                pictures,
                mode,
                screen: device.firmware.screen.clone(),
            });
        }
    }

    /// `ok: true` means that the clock was as asked at some time during the call.
    pub fn check_success(&self, call: &Ended, earlier: &[Ended]) {
        let was_stopped = call.result["error"]["message"] == "the run was stopped";
        assert!(
            !(was_stopped && call.result["data"]["saved"] == true),
            "a call that was stopped is saved"
        );
        self.look();
        let (device, seen) = (self.clock.device(), self.seen.lock().unwrap());
        let first = seen
            .iter()
            .rposition(|seen| seen.at < call.began)
            .unwrap_or(0);
        let was = |is_so: &dyn Fn(&Seen) -> bool| seen[first..].iter().any(is_so);
        let is_own = |other: &&Ended| other.number / CALLS == call.number / CALLS;
        let shows = earlier
            .iter()
            .filter(is_own)
            .filter(|own| matches!(own.wish, Wish::Show(_)));
        let shows: Vec<_> = shows.map(|own| own.number).collect();
        let as_asked = match call.wish {
            _ if !call.is_ok() => true,
            // Only a face takes the time.
            Wish::Time if self.another.is_some() => true,
            Wish::Face(name) if self.another.is_some() && call.result["data"]["sent"] != false => {
                was(&|seen| seen.screen.is_some() == (name == "image"))
            }
            Wish::Time => device.firmware.time.is_some(),
            Wish::Sleep(_) => device.firmware.sleep_hours.is_some(),
            Wish::Countdown(_) => device.firmware.countdown.is_some(),
            Wish::Face(_) if call.result["data"]["sent"] == false => true,
            Wish::Face(name) => was(&|seen| {
                seen.mode
                    .is_some_and(|mode| name.starts_with(&format!("{mode:?}").to_lowercase()))
            }),
            _ if !call.reached_the_screen() => true,
            Wish::Mono(true) if call.result["data"]["sent"] == true => was(&|seen| {
                seen.screen
                    .as_ref()
                    .is_some_and(|screen| !screen.has_colour())
            }),
            Wish::Picture { .. } | Wish::Area { .. } | Wish::Batch | Wish::Show(_) => {
                was(&|seen| {
                    seen.mode == Some(Mode::Image)
                        && seen
                            .screen
                            .as_ref()
                            .is_some_and(|screen| call.wish.is_on(call.number, screen))
                })
            }
            Wish::Dismiss if call.result["data"]["sent"] == true => was(&|seen| {
                let own = shows.iter().map(|&number| &PICTURES[number]);
                let has_own = |screen| own.clone().any(|picture| picture.is_on(screen));
                seen.mode != Some(Mode::Image) || !seen.screen.as_ref().is_some_and(has_own)
            }),
            _ => true,
        };
        assert!(
            as_asked,
            "{:?} gave {}, but the clock was not as asked",
            call.wish, call.result
        );
    }

    pub fn check_no_picture_is_torn(&self) {
        assert_eq!(
            self.clock.device().firmware.torn_redraws,
            0,
            "part of a picture was drawn"
        );
        let seen = self.seen.lock().unwrap();
        let mut screens = seen.iter().filter_map(|seen| seen.screen.as_ref());
        assert!(
            screens.all(is_whole),
            "a picture that nobody sent was drawn"
        );
    }

    pub fn check_toggles(&self, calls: &[Ended]) {
        let firmware = &self.clock.device().firmware;
        let counts = [
            ("invert", firmware.inversions),
            ("rotate180", firmware.rotations),
            ("clock_color", firmware.colour_changes),
        ];
        for (name, count) in counts {
            let asked = calls.iter().filter(|call| call.wish == Wish::Toggle(name));
            let allowed = asked.clone().filter(|call| call.is_ok()).count()..=asked.count();
            assert!(
                allowed.contains(&count),
                "{name} was sent {count} times, not {allowed:?}"
            );
        }
    }

    /// Nothing is drawn from stale state: once an area has reached the screen, no later picture
    /// of the dashboard lacks it, or has an older one in its place.
    pub fn check_no_update_is_undone(&self, calls: &[Ended]) {
        let areas: Vec<_> = calls.iter().filter(|call| call.wish.is_area()).collect();
        let seen = self.seen.lock().unwrap();
        for pair in seen
            .windows(2)
            .filter(|pair| pair[0].pictures != pair[1].pictures)
        {
            let (at, Some(screen)) = (pair[1].at, &pair[1].screen) else {
                continue;
            };
            let has = |call: &&&Ended| call.wish.is_on(call.number, screen);
            if !areas.iter().any(|call| has(&call)) {
                continue;
            }
            for done in areas
                .iter()
                .filter(|call| call.ended < at && call.is_saved() && call.reached_the_screen())
            {
                let same_or_later = done.number..(done.number / CALLS + 1) * CALLS;
                let kept = areas
                    .iter()
                    .filter(has)
                    .any(|call| same_or_later.contains(&call.number));
                assert!(kept, "the area of call {} was undone", done.number);
            }
        }
    }
}

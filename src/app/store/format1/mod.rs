//! Converts a device's folder of format 1: a record, a file for each slot, and a copy of the screen.

mod files;

use jiff::Timestamp;

use self::files::{Record, Screen, Shown, Slot};
use super::documents::{Doc, Documents};
use crate::domain::{
    cards::{Blob, Body, Card, Due, Part, SCREEN, SlotId},
    drivers::pingping::target::PANELS,
    error::Result,
    record::{self, Buffer, Mode, Sending},
    state::{LastPicture, State},
};

/// `record` is the folder's record, if it has one. Nothing is written here.
pub fn convert(
    documents: &Documents,
    folder: &str,
    record: Option<&[u8]>,
    now: Timestamp,
) -> Result<State> {
    let old: Record = match record {
        Some(bytes) => documents.parse(&format!("{folder}/record"), bytes)?,
        None => Record::default(),
    };
    let (mut state, files) = (State::default(), documents.store.list(folder)?);
    let mut size = None;
    for name in SlotId::ALL
        .map(SlotId::card)
        .into_iter()
        .filter(|name| files.contains(name))
    {
        let parts = match documents.get::<Slot>(&Doc::named(format!("{folder}/{name}"))) {
            Ok(slot) => slot
                .inspect(|slot| size = Some(slot.size()))
                .map(|slot| slot.parts()),
            // The damaged file becomes the card's blob, so using the slot gives an error that names it.
            Err(_) => {
                let artwork = Blob {
                    id: name.clone(),
                    holder: None,
                    json: None,
                };
                Some(vec![Part::whole(Body::Drawn {
                    artwork,
                    screen: size.unwrap_or(state.screen.size()),
                })])
            }
        };
        if let Some(parts) = parts.filter(|parts| !parts.is_empty()) {
            state.cards.insert(Card {
                name,
                parts,
                ..Card::default()
            });
        }
    }
    if record.is_none() && state.cards.list.is_empty() {
        return Ok(state);
    }
    let screen = documents.get::<Screen>(&Doc::named(format!("{folder}/screen")));
    let is_last = |screen: &Screen| {
        old.picture
            .as_ref()
            .is_some_and(|shown| shown.hash == screen.hash)
    };
    let screen = screen.ok().flatten().filter(is_last);
    let size = screen.as_ref().map(|screen| screen.content.size()).or(size);
    state.screen.panel = PANELS
        .into_iter()
        .find(|panel| Some(panel.size) == size)
        .unwrap_or_default();
    state.cards.mono = old.mono;
    state.last_picture = old
        .picture
        .as_ref()
        .map(|shown| last_picture(shown, screen.as_ref(), &state));
    state.record = record::Record {
        mode: old.mode,
        clock_face: old.clock_face,
        calendar_face: old.calendar_face,
        face_kind: old.mode.and_then(Mode::face_kind).unwrap_or_default(),
        picture: state.last_picture.as_ref().map(|last| last.hash.clone()),
        torn: old.torn.then_some(Buffer::Screen).into_iter().collect(),
        redrawn_at: old.redrawn_at,
        mode_at: old.mode_at,
        picture_at: old.picture_at,
        unsettled: old.unsettled.then_some(Sending::Command),
        ..record::Record::default()
    };
    start_screen(
        &mut state,
        &old,
        screen.as_ref(),
        old.redrawn_at.unwrap_or(now).min(now),
    );
    Ok(state)
}

fn last_picture(shown: &Shown, screen: Option<&Screen>, state: &State) -> LastPicture {
    let cards = shown.slot.map(SlotId::card).into_iter().collect();
    let Some(Screen { content, mono, .. }) = screen else {
        return LastPicture {
            hash: shown.hash.clone(),
            cards,
            mono: state.cards.mono,
            copy: Blob::lost(),
        };
    };
    let copy = content.copy(*mono);
    LastPicture {
        hash: state.screen.for_panel(&copy.frame(*mono)).hash(),
        cards,
        mono: *mono,
        copy: Blob::new(&copy, None),
    }
}

/// Makes the recorded screen a card.
fn start_screen(state: &mut State, old: &Record, screen: Option<&Screen>, at: Timestamp) {
    let Some(mut card) = state.recorded_screen() else {
        return;
    };
    card.stands_for = old.due.map(SlotId::card).or(card.stands_for);
    if let Some(screen) = screen.filter(|_| old.mode == Some(Mode::Image)) {
        card.mono = Some(screen.mono).filter(|&mono| mono && !old.mono);
        card.parts = Some(screen.content.parts())
            .filter(|parts| !parts.is_empty())
            .unwrap_or(card.parts);
    }
    let slot = card
        .stands_for
        .as_ref()
        .and_then(|slot| state.cards.get(slot));
    if let Some(slot) = slot.filter(|slot| slot.parts == card.parts) {
        (card.name, card.stands_for) = (slot.name.clone(), None);
    }
    card.started = Some(at);
    let due = Due::of(vec![card.clone()], old.mono, state.screen.size());
    state.presented = Some(state.scene(due, at).presented(None));
    state.cards.insert(card);
}

/// Those of `files` that format 2 has taken over. One that could not be read is left alone.
pub fn converted_files<'a>(
    documents: &Documents,
    folder: &str,
    files: &'a [String],
) -> Vec<&'a String> {
    let converted = |file: &&String| {
        let name = format!("{folder}/{file}");
        match SlotId::of(file) {
            Some(_) => documents.get::<Slot>(&Doc::named(name)).is_ok(),
            None => *file == SCREEN && documents.get::<Screen>(&Doc::named(name)).is_ok(),
        }
    };
    files.iter().filter(converted).collect()
}

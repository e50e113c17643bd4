//! The pictures that the host keeps of a device, for the tools and resources that only read.

use super::{env::Env, link::Device, presenter::compose, setup::Setup};
use crate::domain::{
    cancel::Cancel,
    cards::{Artwork, Body, Card, Cards, Due, SlotId},
    error::Result,
    panel::Screen,
    state::State,
};

/// Calls `look` again if it fails and the state has changed meanwhile. Readers take no lock, so
/// a blob may be gone by the time that it is read.
pub fn with_state<R>(env: &Env, device: &Device, look: impl Fn(&State) -> Result<R>) -> Result<R> {
    loop {
        let state = device.state(env)?;
        match look(&state) {
            Err(_) if device.state(env)? != state => {}
            result => return result,
        }
    }
}

/// The last picture sent, as it was shown, if this process has a copy.
pub fn screen(env: &Env, device: &Device, state: &State) -> Result<Option<Artwork>> {
    let Some(last) = state
        .last_picture
        .as_ref()
        .filter(|last| env.store.process.can_read(last.copy.holder.as_ref()))
    else {
        return Ok(None);
    };
    let copy: Artwork = device.load(env, &last.copy)?;
    Ok(Some(Artwork {
        colour: copy.frame(last.mono),
        ..copy
    }))
}

/// What of a slot is on the disk.
pub fn saved_slot(cards: &Cards, slot: SlotId) -> Option<Card> {
    let mut card = cards.get(&slot.card())?.clone();
    card.parts.retain(|part| part.holder().is_none());
    Some(card).filter(|card| !card.parts.is_empty())
}

/// At the size that it was drawn for, and with its colour unless it was sent without.
pub fn slot(
    env: &Env,
    device: &Device,
    state: &State,
    slot: SlotId,
    cancel: &Cancel,
) -> Result<Option<Artwork>> {
    let (mut setup, now) = (Setup::stored(env, state), env.host.now());
    let Some(card) = saved_slot(&state.saved(now, &setup.zone.rules), slot) else {
        return Ok(None);
    };
    if let Some(Body::Drawn { screen: size, .. }) = card.parts.first().map(|part| &part.body) {
        setup.screen = Screen {
            orientation: None,
            ..setup.screen
        };
        setup.screen.panel.size = *size;
    }
    let mut scene = state.scene(Due::of(vec![card], false, setup.screen.size()), now);
    scene.battery_low = false;
    let composed =
        compose(env, device.id.get(), &setup, &scene, now, cancel).map_err(|(_, error)| error)?;
    Ok(Some(composed.artwork))
}

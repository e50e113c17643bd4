//! A change's way into the store: it waits there as pending, until sending or failing commits it
//! or stopping withdraws it.

use std::sync::Arc;

use jiff::Timestamp;

use crate::{
    app::{
        env::Env,
        link::{Device, Session},
    },
    domain::{
        cards::{Body, Cards, Change, Edit, Start},
        error::{Error, Result},
        state::{Fate, Pending, Receipt, SendFailure, State},
    },
};

pub struct Staged {
    pub id: String,
    /// As it was stored, which may be for another card than was asked.
    pub change: Change,
    /// Given at once if the screen has nothing to do with it.
    pub receipt: Option<Receipt>,
}

pub struct Concluded {
    /// Whether the change is in the cards, and stays there.
    pub committed: bool,
    pub result: Result<Receipt>,
}

pub fn pending(env: &Env, change: Change) -> Pending {
    Pending {
        id: format!("{:016x}", uuid::Uuid::new_v4().as_u64_pair().1),
        owner: env.store.process.id.clone(),
        at: env.host.now(),
        change,
        was_due: false,
        committed: None,
    }
}

pub async fn stage(env: &Arc<Env>, device: &Arc<Device>, change: Change) -> Result<Staged> {
    let device = device.clone();
    let staged = env.offload(move |env| {
        let (id, only_saves) = (device.id.get(), change.start == Start::Never);
        let add = |state: &mut State| add(env, &device, state, pending(env, change));
        if only_saves {
            env.store.save(id, add)
        } else {
            env.store.update(id, add)
        }
    });
    staged.await
}

/// Puts a change back, if it has dropped out of the store.
pub(super) async fn restage(session: &Session, staged: &Staged) -> Result<()> {
    let device = session.device.clone();
    let again = Pending {
        id: staged.id.clone(),
        ..pending(&session.env, staged.change.clone())
    };
    let restaged = session.update(move |env, state| {
        if state.receipt(&again.id).is_none() && state.waiting(&again.id).is_none() {
            let receipt = add(env, &device, state, again)?.receipt;
            state.receipts.extend(receipt);
        }
        Ok(())
    });
    restaged.await
}

fn add(env: &Env, device: &Device, state: &mut State, mut pending: Pending) -> Result<Staged> {
    let change = &pending.change;
    // Under the store's lock, so a change is either handed on with the others or made again.
    if device.is_superseded(env) {
        return Err(Error::Relearnt);
    }
    let (setup, process) = (device.setup(env, state), &env.store.process);
    let (now, zone) = (env.host.now(), &setup.zone.rules);
    let dismisses =
        change.is_by_card() && matches!(change.edit, Edit::Remove | Edit::RemoveArea(_));
    let finds_nothing = dismisses && !has_target(&state.wanted(now, zone, |_| true).cards, change);
    match change.put().map(|put| (&put.body, put.really_up)) {
        _ if dismisses => {}
        Some((Body::Face(kind, _), Some(face))) => state.record.set_face(*kind, face),
        Some((Body::Face(..), None)) => setup.remember_zone(state),
        _ => setup.remember(state),
    }
    if change.is_by_card() && !finds_nothing {
        // What lived in a process that has ended makes way at the next change, unless it has
        // an end of its own to wait for.
        state
            .cards
            .retain_parts(|card, part| card.ends.is_some() || !process.is_lost(part));
    }
    let before = state.wanted(now, zone, |_| true).cards;
    pending.change = pending.change.sparing_slots(&before)?;
    let after = state.apply(&pending, &before, now, zone)?;
    // A part that could not be drawn is tried again when it is asked for.
    let parts = after
        .get(&pending.change.card)
        .into_iter()
        .flat_map(|card| &card.parts);
    for blob in parts.filter_map(|part| part.body.blob()) {
        state
            .drawn
            .entry(blob.id.clone())
            .and_modify(|status| status.broken = None);
    }
    let due = state.due(&after, now, zone);
    let alters = state.due(&before, now, zone).key() != due.key();
    // A dismissal that finds nothing may be the second try at one that did not get through.
    let is_behind = pending.change.is_by_card()
        && (!finds_nothing || state.failure.is_some())
        && !state.has_presented(&state.scene(due.clone(), now));
    pending.was_due = match pending.change.edit {
        Edit::Put(_) | Edit::Keep(_) => pending.is_in(&due),
        Edit::RemoveArea(_) | Edit::Remove => alters || is_behind,
        Edit::Mono(_) => {
            due.is_picture()
                && due.cards.iter().all(|card| !card.urgent)
                && due
                    .layers
                    .iter()
                    .all(|layer| process.can_read(layer.part.holder()))
        }
    };
    let Change { start, .. } = pending.change;
    let waits = start != Start::Never && (pending.was_due || is_behind);
    let fate = if start == Start::Never {
        Fate::Saved
    } else {
        Fate::Unchanged
    };
    let staged = Staged {
        id: pending.id.clone(),
        change: pending.change.clone(),
        receipt: (!waits).then(|| pending.receipt(&due, fate)),
    };
    state.pending.push(pending);
    if !waits {
        state.commit(&staged.id, now);
    }
    Ok(staged)
}

/// Whether the card that a change names is there, with the area if it names one.
fn has_target(cards: &Cards, change: &Change) -> bool {
    cards.get(&change.card).is_some_and(|card| {
        change
            .area()
            .is_none_or(|area| card.area_names().contains(&area))
    })
}

/// `presented` is what came of waiting for the screen.
pub async fn conclude(
    env: &Arc<Env>,
    device: &Device,
    staged: &Staged,
    presented: Result<()>,
) -> Concluded {
    let stored = || device.state(env).ok()?.receipt(&staged.id).cloned();
    let ending = match staged.receipt.clone().or_else(stored) {
        Some(receipt) => Ok(Ok(receipt)),
        None => {
            let (id, error) = (staged.id.clone(), presented.err().unwrap_or_else(lost));
            // Nothing would ever send what is kept for an address that is another device's.
            let error = match device.is_superseded(env) && error != Error::Stopped {
                true => Error::Relearnt,
                false => error,
            };
            device
                .update(env, move |env, state| Ok(give_up(env, state, &id, error)))
                .await
        }
    };
    let (committed, result) = match ending {
        Ok(Ok(Receipt {
            fate: Fate::Refused { name, problem },
            ..
        })) => (false, Err(Error::Invalid { name, problem })),
        Ok(Ok(receipt)) => (true, Ok(receipt)),
        Ok(Err((committed, error))) => (committed, Err(error)),
        Err(error) => (false, Err(error)),
    };
    env.store.forget_change(device.id.get(), &staged.id);
    Concluded { committed, result }
}

fn lost() -> Error {
    Error::Store("it no longer has this change, so make it again".into())
}

/// Another process may have settled it at the last moment. If not, says whether it is kept.
fn give_up(env: &Env, state: &mut State, id: &str, error: Error) -> Result<Receipt, (bool, Error)> {
    if let Some(receipt) = state.receipt(id) {
        return Ok(receipt.clone());
    }
    let Some(index) = state.pending.iter().position(|pending| pending.id == id) else {
        return Err((false, error));
    };
    let pending = state.pending.remove(index);
    let kept = pending
        .change
        .clone()
        .after_failure()
        .filter(|_| !matches!(error, Error::Stopped | Error::Relearnt));
    let Some(change) = kept else {
        return Err((false, error));
    };
    let (now, zone) = (env.host.now(), env.store.zone_of(state));
    state.pending.insert(index, Pending { change, ..pending });
    state.commit(id, pending.at);
    let scene = state.scene_at(now, &zone);
    if !state.has_presented(&scene) {
        note_failure(state, scene.key, &error, now);
    }
    Err((true, error))
}

/// `key` says what did not get through.
pub fn note_failure(state: &mut State, key: String, error: &Error, now: Timestamp) {
    let earlier = state.failure.take().filter(|failure| failure.key == key);
    state.failure = Some(SendFailure {
        key,
        message: error.to_string(),
        at: now,
        count: earlier.map_or(1, |failure| failure.count.saturating_add(1)),
    });
}

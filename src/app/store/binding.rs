//! Remembering the devices that were found.

use std::sync::Arc;

use super::{
    documents::{binding, known},
    hand_over::{drop_waiting, hand_over},
    states::{States, UNBOUND, folder},
};
use crate::{
    domain::{
        error::{Error, Result},
        identity::ClockId,
        record::Record,
        state::State,
    },
    mutex::lock,
};

/// Notes a device that was reached by name.
pub fn introduce(states: &States, id: &ClockId) -> Result<()> {
    let transaction = states.begin();
    let writer = transaction.writer.as_ref().map_err(Error::clone)?;
    states.documents.update(&**writer, &known(), |known| {
        let known = known.get_or_insert_default();
        match known.iter_mut().find(|other| other.is(id)) {
            Some(other) => other.address = other.address.or(id.address.filter(|_| !id.is_clock())),
            None => known.push(id.clone()),
        }
    })
}

/// The device of another family that this name or address has led to before.
pub fn alias(states: &States, id: &ClockId) -> Option<ClockId> {
    let known = states.documents.get(&known()).ok()??;
    known
        .into_iter()
        .find(|other| !other.is_clock() && other.is(id))
}

/// Notes that an address is not the clock `old`, and hands on the cards that were saved for it.
pub fn rename(states: &States, old: &ClockId, new: &ClockId) -> Result<()> {
    introduce(states, new)?;
    finish_rename(states, old, new)
}

/// A kill or a full disk can leave cards behind, so this also comes before each use of the alias.
pub fn finish_rename(states: &States, old: &ClockId, new: &ClockId) -> Result<()> {
    if saved_unseen(states, old)?.is_none() {
        return Ok(());
    }
    let transaction = states.begin();
    let Some(mut saved) = saved_unseen(states, old)? else {
        return Ok(());
    };
    states.blobs.attach(folder(old), &mut saved);
    transaction.update(folder(new), true, |state| Ok(hand_over(saved, state)))?;
    transaction.update(folder(old), true, |state| {
        // A card of the same name was saved later, when the device was known, and replaces it.
        state.cards.list.clear();
        state.pending.retain(|pending| pending.committed.is_none());
        Ok(())
    })
}

/// What was saved for a clock that was never reached, if anything.
fn saved_unseen(states: &States, id: &ClockId) -> Result<Option<State>> {
    let mut saved = Arc::unwrap_or_clone(states.load_state(folder(id))?.state);
    drop_waiting(&mut saved);
    let is_empty = saved.cards.list.is_empty() && saved.pending.is_empty();
    Ok((!is_empty && !was_reached(&saved)).then_some(saved))
}

/// Removes what `rename` leaves of `old`, unless a real clock of that name may need it.
pub fn forget(states: &States, old: &ClockId) -> Result<()> {
    let transaction = states.begin();
    let writer = transaction.writer.as_ref().map_err(Error::clone)?;
    let (store, state) = (&states.documents.store, states.read(Some(old))?);
    let names = store.list(folder(old))?.into_iter();
    let names: Vec<_> = names
        .map(|name| format!("{}/{name}", folder(old)))
        .collect();
    let has_cards = !state.cards.list.is_empty() || !state.pending.is_empty();
    if has_cards || was_reached(&state) || names.iter().any(|name| store.is_held(name)) {
        return Ok(());
    }
    names.iter().try_for_each(|name| writer.remove(name))?;
    writer.remove_folder(folder(old))
}

/// A real clock's name can end in the same digits as another device's address.
fn was_reached(state: &State) -> bool {
    state.id.is_some() || state.record != Record::default()
}

/// Makes this the clock that calls reach, and gives it what was saved or is waiting. Returns the
/// cards that stay behind because it has its own, and whether the binding could be written.
pub fn bind(states: &States, id: &ClockId) -> Result<(Vec<String>, Result<()>)> {
    let transaction = states.begin();
    let mut unbound = Arc::unwrap_or_clone(states.load_state(UNBOUND)?.state);
    states.blobs.attach(UNBOUND, &mut unbound);
    // In this order, a kill loses nothing: handing over a second time changes nothing.
    let left = transaction.update(folder(id), false, |state| Ok(hand_over(unbound, state)))?;
    let written = match (states.unwritten(Some(id)), &transaction.writer) {
        // The binding alone would hide the cards that are still in the other folder.
        (Some(why), _) => Err(why),
        (None, Err(why)) => Err(why.clone()),
        (None, Ok(writer)) => states
            .documents
            .update(&**writer, &binding(), |bound| *bound = Some(id.clone())),
    };
    *lock(&states.unwritten_binding) = written.is_err().then(|| id.clone());
    if written.is_ok() {
        transaction.update(UNBOUND, false, |state| {
            state.cards.list.retain(|card| left.contains(&card.name));
            (state.pending, state.receipts) = Default::default();
            Ok(())
        })?;
    }
    Ok((left, written))
}

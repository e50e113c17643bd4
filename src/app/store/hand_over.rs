//! Giving a clock the cards that were saved before it was known.

use crate::domain::state::State;

/// Returns the cards that stay behind, because it has its own.
pub fn hand_over(unbound: State, state: &mut State) -> Vec<String> {
    if !unbound.cards.list.is_empty() || !unbound.pending.is_empty() {
        (state.screen, state.zone, state.zone_given) =
            (unbound.screen, unbound.zone, unbound.zone_given);
    }
    state.screen.panel = state.learnt.unwrap_or(state.screen.panel);
    state.cards.mono |= unbound.cards.mono;
    state.receipts.extend(unbound.receipts);
    for pending in unbound.pending {
        if state.pending.iter().all(|own| own.id != pending.id) {
            state.pending.push(pending);
        }
    }
    let mut left = Vec::new();
    for card in unbound.cards.list {
        match state.cards.get(&card.name) {
            None => state.cards.insert(card),
            Some(own) if own.parts == card.parts => {}
            Some(_) => left.push(card.name),
        }
    }
    left
}

/// Leaves only what is saved. Changes that wait are made again by their callers.
pub fn drop_waiting(state: &mut State) {
    state.pending.retain(|pending| pending.committed.is_some());
    state.receipts.clear();
}

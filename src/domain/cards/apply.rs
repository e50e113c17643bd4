//! What a change does to the cards, and when it is refused.

use super::{
    card::{Area, Body, Card, Part, SCREEN, SlotId, UNSAVED, label},
    change::{Change, Edit, Existing, Put, Start},
    due::Due,
    place::Place,
    set::Cards,
    timing::Occasion,
};
use crate::domain::{
    error::{Error, Result, quote},
    limits,
    render::frame::Size,
};

impl Change {
    /// The cards after it.
    pub fn apply(&self, cards: &Cards, on: &Occasion) -> Result<Cards> {
        let mut cards = cards.clone();
        cards.expire(on.at, on.zone);
        if let Edit::Mono(mono) = self.edit {
            set_mono(&mut cards, mono, on);
            return Ok(cards);
        }
        self.update_stand_in(&mut cards, on);
        let old = cards.get(&self.card).cloned();
        let is_new = old.is_none();
        let Some(mut card) = self.edited(old, &cards, on)? else {
            cards.remove(&self.card);
            return Ok(cards);
        };
        let unstarted = is_new || (self.is_by_card() && card.started.is_none());
        if self.start == Start::Again || (self.start == Start::IfNew && unstarted) {
            card.started = Some(cards.latest_start(on.at));
        }
        if self.put().is_some_and(|put| put.dismisses_urgent) {
            let is_up = |card: &Card| card.urgent && card.start(on.at, on.zone).is_some();
            cards.list.retain(|card| !is_up(card));
        }
        if let Some(name) = self.put().and_then(|put| put.moves_from.as_ref()) {
            cards.remove(name);
        }
        cards.insert(card);
        Ok(cards)
    }

    /// A slot that changes without the screen changing leaves its old content there, as a
    /// stand-in. The next change that may be seen gives the slot its place back.
    fn update_stand_in(&self, cards: &mut Cards, on: &Occasion) {
        let stands_in = |card: &Card| card.stands_for.as_ref() == Some(&self.card);
        if self.start != Start::Never {
            return cards.retain_parts(|card, _| !stands_in(card));
        }
        let lasting = cards
            .list
            .iter_mut()
            .filter(|card| card.is_lasting() && card.started.is_some());
        if let Some(front) = lasting
            .max_by_key(|card| card.started)
            .filter(|card| card.name == self.card)
        {
            let stand_in = Card {
                name: SCREEN.into(),
                stands_for: Some(self.card.clone()),
                ..front.clone()
            };
            front.started = None;
            cards.insert(stand_in);
        }
        if self.put().is_none() {
            // What is deleted leaves the disk, though not yet the screen.
            let parts = cards
                .list
                .iter_mut()
                .filter(|card| stands_in(card))
                .flat_map(|card| &mut card.parts);
            for part in parts {
                part.body
                    .blobs_mut()
                    .into_iter()
                    .for_each(|blob| blob.hand_to(on.by));
                if let Some(area) = part
                    .area
                    .as_mut()
                    .filter(|area| self.area().is_none_or(|name| name == area.name))
                {
                    area.name.clear();
                }
            }
        }
    }

    /// `None` removes the card.
    fn edited(&self, old: Option<Card>, cards: &Cards, on: &Occasion) -> Result<Option<Card>> {
        let label = label(&self.card);
        let mut card = match (&self.edit, old) {
            (Edit::Remove | Edit::Mono(_), _) => return Ok(None),
            (Edit::RemoveArea(_), None) if self.is_by_card() => return Ok(None),
            (Edit::RemoveArea(_), None) => {
                return Err(Error::invalid("slot", format!("{label} is empty")));
            }
            (Edit::Keep(_), None) if self.is_by_card() => {
                return Err(Error::invalid(
                    "content",
                    format!("is needed, as there is no {label}"),
                ));
            }
            (Edit::Keep(_), None) => {
                return Err(Error::invalid(
                    "mode",
                    format!("{label} is empty; upload a picture to it first"),
                ));
            }
            (Edit::Put(_), None) => self.new_card(cards)?,
            (_, Some(card)) => card,
        };
        match &self.edit {
            Edit::Put(put) => self.fill(&mut card, put, on)?,
            Edit::Keep(timing) => timing.apply(&mut card, None, on)?,
            Edit::RemoveArea(name) => self.remove_area(&mut card, name)?,
            Edit::Remove | Edit::Mono(_) => {}
        }
        if !self.is_by_card() {
            card.parts
                .iter()
                .try_for_each(|part| check_size(&card.name, &part.body, on.screen))?;
        }
        Ok(Some(card).filter(|card| !card.parts.is_empty()))
    }

    fn new_card(&self, cards: &Cards) -> Result<Card> {
        let counts = |name: &str| SlotId::of(name).is_none() && ![SCREEN, UNSAVED].contains(&name);
        let count = cards.list.iter().filter(|card| counts(&card.name)).count();
        if counts(&self.card) && count >= limits::CARDS {
            let problem = format!("this device has {count} cards, which is the limit; dismiss one");
            return Err(Error::invalid("name", problem));
        }
        Ok(Card {
            name: self.card.clone(),
            ..Card::default()
        })
    }

    fn fill(&self, card: &mut Card, put: &Put, on: &Occasion) -> Result<()> {
        let label = label(&self.card);
        match (&put.existing, &mut card.parts[..]) {
            (Existing::Refuses, [_, ..]) => {
                return Err(Error::invalid(
                    "name",
                    format!("there is a {label} already"),
                ));
            }
            (Existing::BecomesArea(name), [whole]) if whole.live().is_some() => {
                whole.area.get_or_insert_with(|| Area {
                    name: name.clone(),
                    place: Place::Shared,
                    ends: None,
                });
            }
            _ => {}
        }
        if !card.parts.is_empty() && card.has_areas() != put.area.is_some() {
            if !put.replace {
                let other = if self.is_by_card() { "name" } else { "slot" };
                let (has, them) = match card.has_areas() {
                    true => (format!("areas ({})", quoted(&card.area_names())), "them"),
                    false => ("a whole picture".into(), "it"),
                };
                let problem = format!(
                    "{label} has {has}; use another {other}, or pass replace=true to drop {them}"
                );
                return Err(Error::invalid("replace", problem));
            }
            card.parts.clear();
        }
        let mut part = Part {
            change: on.id.into(),
            ..Part::whole(put.body.clone())
        };
        let old = card.visible_parts().find(|old| old.name() == self.area());
        if let (Body::Live(live), Some(old)) = (&mut part.body, old.and_then(Part::live)) {
            (live.every, live.stale_after) = (old.every, old.stale_after);
        }
        if let Some((name, place)) = &put.area {
            let old = old.and_then(|old| old.area.as_ref());
            part.area = Some(Area {
                name: name.clone(),
                place: place.or(old.map(|old| old.place)).unwrap_or(Place::Shared),
                ends: old.and_then(|old| old.ends),
            });
        }
        // An unsaved area lies over the saved one of its name, which outlasts it.
        let spares_saved = part.area.is_some() && part.holder().is_some();
        let replaced =
            |old: &Part| old.name() == self.area() && !(spares_saved && old.holder().is_none());
        let index = card.parts.iter().position(|old| old.name() == self.area());
        card.parts.retain(|old| !replaced(old));
        card.parts.insert(index.unwrap_or(card.parts.len()), part);
        card.mono = put.mono.or(card.mono.filter(|_| put.area.is_some()));
        (card.chosen, card.stands_for) = (put.chosen, None);
        if !self.is_by_card() && put.area.is_none() {
            (card.ends, card.during, card.urgent) = (None, None, false);
        }
        self.check_room(card, on.screen)?;
        put.timing.apply(card, self.area(), on)
    }

    fn check_room(&self, card: &Card, screen: Size) -> Result<()> {
        let (label, count) = (label(&self.card), card.visible_parts().count());
        if count > limits::AREAS {
            let name = if self.is_by_card() {
                "area"
            } else {
                "area_name"
            };
            return Err(Error::invalid(
                name,
                format!("{label} has {} areas, which is the limit", limits::AREAS),
            ));
        }
        if Due::of(vec![card.clone()], false, screen).layers.len() < count {
            let problem = format!(
                "{label} has no free room for its areas without a rect; give each one, or dismiss an area"
            );
            return Err(Error::invalid("rect", problem));
        }
        Ok(())
    }

    fn remove_area(&self, card: &mut Card, name: &str) -> Result<()> {
        let (label, names) = (label(&self.card), card.area_names());
        if !self.is_by_card() && !card.has_areas() {
            return Err(Error::invalid(
                "slot",
                format!("{label} has a whole picture and no areas"),
            ));
        }
        if !self.is_by_card() && !names.contains(&name) {
            let problem = format!(
                "{label} has no area {}; it has {}",
                quote(name),
                quoted(&names)
            );
            return Err(Error::invalid("area_name", problem));
        }
        card.parts.retain(|part| part.name() != Some(name));
        Ok(())
    }
}

/// Urgent cards on the screen stay as they look, and the card beneath them changes.
fn set_mono(cards: &mut Cards, mono: bool, on: &Occasion) {
    let mut others = cards.clone();
    others.list.retain(|card| !card.urgent);
    let [due, beneath] = [&*cards, &others].map(|cards| Due::at(cards, on.at, on.zone, on.screen));
    cards.mono = mono;
    for card in &mut cards.list {
        if beneath.has(&card.name) {
            card.mono = None;
        } else if due.has(&card.name) {
            card.mono = Some(due.mono);
        }
    }
}

/// What was drawn for another screen is refused, not stretched.
pub fn check_size(card: &str, body: &Body, size: Size) -> Result<()> {
    match body {
        Body::Drawn { screen, .. } if *screen != size => Err(Error::invalid(
            "slot",
            format!(
                "{} was drawn for a {screen} panel and this one is {size}; correct the panel or the orientation, or delete the slot",
                label(card)
            ),
        )),
        _ => Ok(()),
    }
}

fn quoted(names: &[&str]) -> String {
    names
        .iter()
        .map(|name| quote(name))
        .collect::<Vec<_>>()
        .join(", ")
}

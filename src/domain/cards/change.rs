//! The changes that a call can make to the cards.

use serde::{Deserialize, Serialize};

use super::{
    blob::{Blob, ProcessId},
    card::{Body, SCREEN, SlotId, UNSAVED},
    place::Place,
    set::Cards,
    timing::Timing,
};
use crate::domain::{
    error::{Error, Result},
    face::Face,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub card: String,
    pub edit: Edit,
    pub start: Start,
    pub resend: Resend,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Put(Box<Put>),
    /// Leaves the content, but there must be some.
    Keep(Timing),
    RemoveArea(String),
    Remove,
    /// Sets whether all pictures are without colour.
    Mono(bool),
}

/// Whether the card goes to the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Again,
    IfNew,
    /// Nor does the screen change, even if it shows this card.
    Never,
}

/// Whether pixels that the screen is believed to show already are sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resend {
    /// And with the mode command.
    Everything,
    Always,
    AfterADay,
    /// That of `show` and `dismiss`.
    Never,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Put {
    pub body: Body,
    /// Its name, and its place unless it keeps the one that it has.
    pub area: Option<(String, Option<Place>)>,
    /// Allows areas to become a whole card, and the other way round.
    pub replace: bool,
    #[serde(default)]
    pub existing: Existing,
    pub chosen: bool,
    pub mono: Option<bool>,
    pub dismisses_urgent: bool,
    /// For a face: the one of its kind that the caller sees, if the host's count is off.
    pub really_up: Option<Face>,
    pub timing: Timing,
    /// A card that is removed in the same change, as its content moves here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves_from: Option<String>,
}

/// What a card does that has the name already.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Existing {
    #[default]
    GivesWay,
    Refuses,
    /// If it is whole, its content stays in the free room, as the area of this name.
    BecomesArea(String),
}

impl Put {
    pub fn whole(body: Body) -> Self {
        Self {
            body,
            area: None,
            replace: false,
            existing: Existing::GivesWay,
            chosen: false,
            mono: None,
            dismisses_urgent: false,
            really_up: None,
            timing: Timing::default(),
            moves_from: None,
        }
    }
}

impl Change {
    /// Puts a face, or a picture that is in no slot, on the screen.
    pub fn screen(put: Put, resend: Resend) -> Self {
        let unsaved = put.body.blob().is_some_and(|blob| blob.holder.is_some());
        Self {
            card: if unsaved { UNSAVED } else { SCREEN }.into(),
            edit: Edit::Put(Box::new(Put {
                replace: true,
                ..put
            })),
            start: Start::Again,
            resend,
        }
    }

    /// Keeps an older tool off what it did not mean to overwrite. A picture for which no slot was
    /// named may use slot 0 only if that is empty, or was filled the same way, and an unsaved area
    /// never drops a saved picture. Either is kept as the screen instead.
    pub fn sparing_slots(self, cards: &Cards) -> Result<Self> {
        let slot = cards
            .get(&self.card)
            .filter(|card| !self.is_by_card() && SlotId::of(&card.name).is_some());
        let is_in_the_way = |put: &&Put| {
            slot.is_some_and(|slot| {
                (slot.chosen && !put.chosen) || (self.holder().is_some() && !slot.has_areas())
            })
        };
        match self.put().filter(is_in_the_way) {
            None => Ok(self),
            Some(_) if self.start == Start::Never => Err(Error::invalid(
                "slot",
                "is needed with show=false, as slot 0 holds something that was saved there by name",
            )),
            Some(put) => Ok(Self::screen(put.clone(), self.resend)),
        }
    }

    /// The same change, allowed to drop whatever is in its way.
    pub fn forced(mut self) -> Self {
        if let Edit::Put(put) = &mut self.edit {
            (put.replace, put.chosen) = (true, true);
            if put.existing == Existing::Refuses {
                put.existing = Existing::GivesWay;
            }
        }
        self
    }

    pub fn put(&self) -> Option<&Put> {
        match &self.edit {
            Edit::Put(put) => Some(put),
            _ => None,
        }
    }

    pub fn area(&self) -> Option<&str> {
        match &self.edit {
            Edit::Put(put) => put.area.as_ref().map(|(name, _)| name.as_str()),
            Edit::RemoveArea(name) => Some(name),
            _ => None,
        }
    }

    pub fn holder(&self) -> Option<&ProcessId> {
        self.put()?.body.blob()?.holder.as_ref()
    }

    pub fn blobs_mut(&mut self) -> Vec<&mut Blob> {
        match &mut self.edit {
            Edit::Put(put) => put.body.blobs_mut(),
            _ => Vec::new(),
        }
    }

    /// Whether it comes from `show` or `dismiss`, and not from an older tool.
    pub fn is_by_card(&self) -> bool {
        self.resend == Resend::Never
    }

    /// What is left of it when the sending fails. An older tool's whole picture is not sent
    /// later, but its slot is saved.
    pub fn after_failure(self) -> Option<Self> {
        match self.edit {
            _ if self.is_by_card() => Some(self),
            _ if self.holder().is_some() => None,
            _ if self.area().is_some() => Some(self),
            Edit::Put(_) if SlotId::of(&self.card).is_some() => Some(Self {
                start: Start::Never,
                ..self
            }),
            Edit::Put(_) | Edit::Keep(_) => None,
            _ => Some(self),
        }
    }
}

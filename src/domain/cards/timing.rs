//! A change to when a card applies, and to how its data ages.

use std::time::Duration;

use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::{
    blob::ProcessId,
    card::{Body, Card, End, label},
    during::During,
    length::Length,
    live::Staleness,
};
use crate::domain::{
    error::{Error, Result},
    render::frame::Size,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The area's, if the change has one.
    pub length: Setting<Length>,
    pub during: Setting<During>,
    pub urgent: Option<bool>,
    pub every: Setting<Length>,
    pub stale_after: Option<Staleness>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Setting<T> {
    #[default]
    Keep,
    Clear,
    Set(T),
}

impl<T: Clone> Setting<T> {
    pub fn given(&self) -> Option<&T> {
        match self {
            Self::Set(value) => Some(value),
            Self::Keep | Self::Clear => None,
        }
    }

    fn apply<U>(&self, old: &mut Option<U>, make: impl FnOnce(T) -> U) {
        if !matches!(self, Self::Keep) {
            *old = self.given().cloned().map(make);
        }
    }
}

/// The circumstances of a change.
pub struct Occasion<'a> {
    pub id: &'a str,
    pub by: &'a ProcessId,
    pub at: Timestamp,
    /// From when its `for` counts.
    pub since: Timestamp,
    pub zone: &'a TimeZone,
    pub screen: Size,
}

impl Timing {
    pub(super) fn apply(&self, card: &mut Card, area: Option<&str>, on: &Occasion) -> Result<()> {
        let end = |after: Length| End {
            at: on
                .since
                .saturating_add(Duration::from(after))
                .unwrap_or(on.since),
            after,
        };
        for part in card
            .parts
            .iter_mut()
            .filter(|part| area.is_none() || part.name() == area)
        {
            if let Body::Live(live) = &mut part.body {
                self.every.apply(&mut live.every, |every| every);
                live.stale_after = self.stale_after.unwrap_or(live.stale_after);
            }
            if let Some(own) = part.area.as_mut().filter(|_| area.is_some()) {
                self.length.apply(&mut own.ends, end);
            }
        }
        if area.is_none() {
            self.length.apply(&mut card.ends, end);
        }
        self.during.apply(&mut card.during, |during| during);
        card.urgent = self.urgent.unwrap_or(card.urgent);
        let label = label(&card.name);
        match (&card.during, card.ends) {
            (Some(during), _) if during.is_over(on.at, on.zone) => Err(Error::invalid(
                "during",
                format!("{during} is over already"),
            )),
            (Some(_), Some(_)) if self.during.given().is_some() => Err(Error::invalid(
                "during",
                format!("does not go with the `for` that {label} has; pass for=\"none\" too"),
            )),
            (Some(_), Some(_)) => Err(Error::invalid(
                "for",
                format!("does not go with the `during` that {label} has; pass during=\"none\" too"),
            )),
            _ if card.urgent
                && card
                    .parts
                    .iter()
                    .any(|part| matches!(part.body, Body::Face(..))) =>
            {
                Err(Error::invalid(
                    "urgent",
                    "does not go with a face, which cannot share the screen",
                ))
            }
            _ => Ok(()),
        }
    }
}

//! The change that `show` proposes, and its result.

use serde::Serialize;

use crate::{
    app::{
        env::Env,
        jobs::{Delivery, Done, Proposal, ScreenEdit},
        presenter::draw_live,
        reply::Reply,
        setup::Setup,
        tools::{plan::local, slots::NOT_SAVED},
    },
    domain::{
        cancel::Cancel,
        cards::{Body, Cards, Change, Due, Occasion},
        content::Moment,
        error::Result,
        render::layout::Finding,
    },
};

pub(super) struct ShowCard {
    pub change: Change,
    pub save: Option<bool>,
    /// The place that a forecast is for.
    pub found: Option<String>,
}

#[derive(Serialize)]
struct ShowResult<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    areas: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<&'a str>,
    /// When the card, or the area, is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<bool>,
    report: &'a [Finding],
    #[serde(flatten)]
    delivery: &'a Delivery,
}

impl ScreenEdit for ShowCard {
    /// Draws it once, so that what cannot be drawn is refused and what is cut is reported.
    fn propose(
        &self,
        env: &Env,
        setup: &Setup,
        cards: &Cards,
        cancel: &Cancel,
    ) -> Result<Proposal> {
        let mut change = self.change.clone();
        let Some(Body::Live(live)) = self.change.put().map(|put| &put.body) else {
            return Ok(change.into());
        };
        let (now, zone, screen) = (env.host.now(), &setup.zone.rules, setup.screen.size());
        let occasion = Occasion {
            id: "new",
            by: &env.store.process.id,
            at: now,
            since: now,
            zone,
            screen,
        };
        let after = change.clone().forced().apply(cards, &occasion)?;
        let mut layers = Due::at(&after, now, zone, screen)
            .layers
            .into_iter()
            .chain(setup.layers(after.get(&change.card)));
        let size = layers
            .find(|layer| layer.part.change == occasion.id)
            .map_or(screen, |layer| layer.rect.size());
        let moment = Moment {
            now: now.to_zoned_datetime(zone.clone()),
            turn: 0,
            stale_since: None,
        };
        let drawing = draw_live(env, None, setup, live, size, &moment, cancel)?.drawing;
        if !self.save.unwrap_or(!drawing.secret) {
            change
                .blobs_mut()
                .into_iter()
                .for_each(|blob| blob.hand_to(&env.store.process.id));
        }
        Ok(Proposal {
            change,
            findings: drawing.findings,
        })
    }

    fn reply(&self, mut done: Done) -> Reply {
        done.note_overlaps();
        let (card, area) = (done.after.get(&done.change.card), done.change.area());
        let area_end = card.and_then(|card| {
            card.visible_parts()
                .find(|part| part.name() == area)?
                .area
                .as_ref()?
                .ends
        });
        let end = area_end
            .or(card.and_then(|card| card.ends))
            .filter(|_| !done.delivery.preview);
        let result = ShowResult {
            name: &done.change.card,
            areas: card
                .filter(|card| card.has_areas())
                .map(|card| card.area_names()),
            place: self.found.as_deref(),
            until: end.map(|end| local(end.at, &done.setup.zone.rules)),
            saved: done.saved,
            report: &done.findings,
            delivery: &done.delivery,
        };
        let is_kept_off = done.change.holder().is_some() && self.save.is_none();
        Reply::new(result)
            .warning(&done.findings)
            .warning(is_kept_off.then_some(NOT_SAVED))
    }
}

//! Each card as the plan lists it.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::times::local;
use crate::{
    app::{env::Env, link::Device, setup::Setup},
    domain::{
        cards::{Body, Card, End, Part, SlotId},
        content::Content,
        face::Face,
        render::frame::Rect,
        schema::name_of,
        state::State,
    },
};

#[derive(Serialize)]
pub(super) struct CardSummary {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<SlotId>,
    /// When it last started; `None` if it does not apply.
    started: Option<String>,
    during: Option<String>,
    urgent: bool,
    #[serde(flatten)]
    whole: PartSummary,
    areas: Vec<AreaSummary>,
}

#[derive(Serialize)]
struct AreaSummary {
    name: String,
    rect: [u32; 4],
    #[serde(flatten)]
    part: PartSummary,
}

#[derive(Default, Serialize)]
struct PartSummary {
    #[serde(rename = "for")]
    length: Option<String>,
    until: Option<String>,
    /// As `show` takes it, but for secrets; `None` for what an older tool drew.
    content: Option<Value>,
    saved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    every: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stale_after: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pages: Option<usize>,
    /// Of its data; for a card of areas, of the oldest.
    age_seconds: Option<i64>,
    error: Option<String>,
}

pub(super) struct Describer<'a> {
    pub env: &'a Env,
    pub device: &'a Device,
    pub state: &'a State,
    pub setup: &'a Setup,
    pub at: Timestamp,
}

impl Describer<'_> {
    pub(super) fn card(&self, card: &Card) -> CardSummary {
        let zone = &self.setup.zone.rules;
        let layers = self.setup.layers(Some(card));
        let areas = layers.iter().filter_map(|layer| {
            let area = layer.part.area.as_ref()?;
            let Rect {
                x,
                y,
                width,
                height,
            } = layer.rect;
            Some(AreaSummary {
                name: area.name.clone(),
                rect: [x, y, width, height],
                part: self.part(&layer.part, area.ends),
            })
        });
        let areas: Vec<_> = areas.collect();
        let whole = match &card.parts[..] {
            [part] if part.area.is_none() => self.part(part, card.ends),
            _ => PartSummary {
                saved: areas.iter().all(|area| area.part.saved),
                age_seconds: areas.iter().filter_map(|area| area.part.age_seconds).max(),
                error: areas.iter().find_map(|area| area.part.error.clone()),
                ..self.ending(card.ends)
            },
        };
        CardSummary {
            name: card.name.clone(),
            slot: SlotId::of(&card.name),
            started: card.start(self.at, zone).map(|start| local(start, zone)),
            during: card.during.as_ref().map(ToString::to_string),
            urgent: card.urgent,
            whole,
            areas,
        }
    }

    fn ending(&self, end: Option<End>) -> PartSummary {
        PartSummary {
            length: end.map(|end| end.after.to_string()),
            until: end.map(|end| local(end.at, &self.setup.zone.rules)),
            ..PartSummary::default()
        }
    }

    fn part(&self, part: &Part, end: Option<End>) -> PartSummary {
        let status = part
            .body
            .blob()
            .and_then(|blob| self.state.drawn.get(&blob.id));
        let mut summary = PartSummary {
            saved: part.holder().is_none(),
            pages: status.map(|status| status.pages).filter(|&pages| pages > 1),
            error: status.and_then(|status| Some(status.broken.clone()?.0)),
            ..self.ending(end)
        };
        match &part.body {
            Body::Face(kind, face) => {
                let number = face.map(Face::number).map(|number| number.to_string());
                summary.content =
                    Some(serde_json::json!({"face": name_of(kind) + &number.unwrap_or_default()}));
            }
            Body::Live(live) => {
                // What is not saved is kept from other callers too.
                let content = self
                    .device
                    .load::<Content>(self.env, &live.content)
                    .ok()
                    .filter(|_| summary.saved);
                summary.content = content.map(|content| content.describe());
                summary.every =
                    (live.reads.is_some() || summary.pages.is_some() || live.every.is_some())
                        .then(|| live.every().to_string());
                summary.stale_after = live.stale_after().map(|length| length.to_string());
                summary.age_seconds = Some(
                    self.env
                        .host
                        .now()
                        .duration_since(live.fresh_at)
                        .as_secs()
                        .max(0),
                );
                summary.error = live
                    .reads
                    .as_ref()
                    .and_then(|reads| reads.error.clone())
                    .or(summary.error);
            }
            Body::Drawn { .. } | Body::Inset(_) => {}
        }
        summary
    }
}

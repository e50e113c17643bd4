//! What is on the screen, why, and what comes next.

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    context::{Context, Plan},
    tool::{READS, Reach, Spec, Tool},
};
use crate::{
    app::{
        env::Env,
        link::Device,
        presenter::compose,
        reply::Reply,
        runner::{Runner, describe_runner},
        setup::Setup,
        snapshots,
    },
    domain::{
        cancel::Cancel,
        cards::{Body, Card, Due, End, Part, SlotId, label},
        content::Content,
        error::{Error, Result, quote},
        face::Face,
        render::frame::Rect,
        schema::name_of,
        state::{Scene, State},
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct GetPlan {
    /// An ISO time, such as 2027-02-06T09:00, in the device's zone unless it has an offset. Default: now
    at: Option<String>,
}

impl Tool for GetPlan {
    const SPEC: Spec = Spec {
        name: "get_plan",
        title: "See the plan",
        description: "The screen now or at another time, as a PNG, with why, the next change, and all cards with \
            their timing and errors. It needs no radio.",
        example: r#"{"at": "2027-02-06T09:00"}"#,
        annotations: READS,
        reach: Reach::Store,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let (env, device) = (context.core.env.clone(), context.device()?);
        Ok(Plan::Later(Box::pin(async move {
            let at = self.at.filter(|at| !at.trim().is_empty());
            env.draw(move |env, cancel| {
                snapshots::steadily(env, &device, |state| {
                    describe(env, &device, state, at.as_deref(), Some(cancel))
                })
            })
            .await
        })))
    }
}

#[derive(Serialize)]
struct PlanResult {
    at: String,
    zone: String,
    showing: Option<String>,
    why: String,
    /// Whether the device is believed to have this by now; left out for another time.
    #[serde(skip_serializing_if = "Option::is_none")]
    on_screen: Option<bool>,
    next_change: Option<String>,
    cards: Vec<CardSummary>,
    battery: Option<BatteryReading>,
    time_sync: Option<TimeSet>,
    /// Why the last sending failed, if none has got through since.
    error: Option<String>,
    runner: Option<Runner>,
    width: u32,
    height: u32,
}

#[derive(Serialize)]
struct BatteryReading {
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volts: Option<f64>,
    at: String,
}

#[derive(Serialize)]
struct TimeSet {
    at: String,
    zone: String,
}

#[derive(Serialize)]
struct CardSummary {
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

/// With its offset, to the second.
pub fn local(time: Timestamp, zone: &TimeZone) -> String {
    format!("{:.0}", time.display_with_offset(zone.to_offset(time)))
}

fn parse_time(text: &str, zone: &TimeZone) -> Result<Timestamp> {
    let in_zone = || {
        zone.to_timestamp(text.trim().parse::<DateTime>().ok()?)
            .ok()
    };
    let time = text.trim().parse::<Timestamp>().ok().or_else(in_zone);
    time.filter(|time| (2000..3000).contains(&zone.to_datetime(*time).year()))
        .ok_or_else(|| {
            Error::invalid(
                "at",
                format!(
                    "takes an ISO time such as 2027-02-06T09:00, not {}",
                    quote(text)
                ),
            )
        })
}

/// The picture is drawn only if `drawing` is given.
pub(super) fn describe(
    env: &Env,
    device: &Device,
    state: &State,
    asked: Option<&str>,
    drawing: Option<&Cancel>,
) -> Result<Reply> {
    let (mut state, now) = (state.clone(), env.host.now());
    let is_new = state.cards.list.is_empty() && state.pending.is_empty();
    let setup = if is_new {
        device.setup(env, &state)
    } else {
        Setup::stored(env, &state)
    };
    state.screen = setup.screen;
    let zone = &setup.zone.rules;
    let at = asked.map_or(Ok(now), |text| parse_time(text, zone))?;
    let cards = state
        .wanted(now, zone, |pending| {
            env.store.process.is_alive(&pending.owner)
        })
        .cards;
    let mut scene = state.scene(state.due(&cards, at, zone), now);
    let on_screen = asked.is_none().then(|| state.has_presented(&scene));
    turn_pages(&state, &mut scene, now, at);
    let (frame, problem) = match (scene.due.face(), drawing) {
        (None, Some(cancel)) if !scene.due.layers.is_empty() => match compose(
            env,
            device.id.get(),
            &setup,
            &scene,
            at,
            cancel,
        ) {
            Ok(composed) => (Some(composed.artwork.colour), None),
            Err((_, error)) if *device.state(env)? != state && !is_new => return Err(error),
            Err((index, _)) if scene.due.layers[index].part.holder().is_some() => (
                None,
                Some(
                    "There is no picture, as it was not saved and this process does not hold it."
                        .to_owned(),
                ),
            ),
            Err((_, error)) => (
                None,
                Some(format!(
                    "There is no picture, as it cannot be drawn: {error}"
                )),
            ),
        },
        _ => (None, None),
    };
    let next_change = [
        state.next_start_or_end(&cards, at, zone),
        state.next_redraw(&scene.due, at),
    ];
    let describer = Describer {
        env,
        device,
        state: &state,
        setup: &setup,
        at,
    };
    let result = PlanResult {
        at: local(at, zone),
        zone: setup.zone.name.clone(),
        showing: scene.due.top().map(|card| card.name.clone()),
        why: why(&state, &scene.due, at, zone),
        on_screen,
        next_change: next_change
            .into_iter()
            .flatten()
            .min()
            .map(|time| local(time, zone)),
        cards: cards.list.iter().map(|card| describer.card(card)).collect(),
        battery: state
            .battery
            .filter(|battery| battery.is_known())
            .map(|battery| BatteryReading {
                percent: battery.percent,
                volts: battery.volts,
                at: local(battery.at, zone),
            }),
        time_sync: state.time.as_ref().map(|time| TimeSet {
            at: local(time.at, zone),
            zone: env.store.zone(time.zone.as_deref()).name,
        }),
        error: state
            .failure
            .as_ref()
            .map(|failure| failure.message.clone()),
        runner: describe_runner(env),
        width: setup.screen.size().width,
        height: setup.screen.size().height,
    };
    let png = frame.map(|frame| env.pictures.png(&frame));
    Ok(Reply::new(result)
        .warning(problem)
        .warning(png.as_ref().and_then(|_| device.panel_warning(env)))
        .with_png(png)
        .on_device(device.name()))
}

/// To the pages that will be up at `at`, if all goes to plan.
fn turn_pages(state: &State, scene: &mut Scene, now: Timestamp, at: Timestamp) {
    for (layer, (turn, _)) in scene.due.layers.iter().zip(&mut scene.moments) {
        if let Some(live) = layer.part.live()
            && let Some(status) = state.drawn.get(&live.content.id).filter(|_| at > now)
        {
            *turn = status.turn
                + at.duration_since(status.turned_at).as_secs().max(0) as u64
                    / u64::from(live.every().0.max(1));
        }
    }
}

fn why(state: &State, due: &Due, at: Timestamp, zone: &TimeZone) -> String {
    match &due.cards[..] {
        [] if state.presented.is_none() => {
            "No card applies, and none has been drawn, so the screen is left alone.".into()
        }
        [] => "No card applies, so the device is back to its own face, or to white.".into(),
        [card] if card.urgent => format!("The {} is urgent.", label(&card.name)),
        [card] => {
            let start = card
                .start(at, zone)
                .map(|start| local(start, zone))
                .unwrap_or_default();
            format!(
                "Of the cards that apply, {} started last, at {start}.",
                label(&card.name)
            )
        }
        cards => format!("{} urgent cards share the screen.", cards.len()),
    }
}

struct Describer<'a> {
    env: &'a Env,
    device: &'a Device,
    state: &'a State,
    setup: &'a Setup,
    at: Timestamp,
}

impl Describer<'_> {
    fn card(&self, card: &Card) -> CardSummary {
        let zone = &self.setup.zone.rules;
        let layers = Due::of(vec![card.clone()], false, self.setup.screen.size()).layers;
        let areas = layers.iter().filter_map(|layer| {
            let (
                area,
                Rect {
                    x,
                    y,
                    width,
                    height,
                },
            ) = (layer.part.area.as_ref()?, layer.rect);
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

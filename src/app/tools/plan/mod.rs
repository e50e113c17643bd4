//! What is on the screen, why, and what comes next.

mod cards;
mod times;

use jiff::{Timestamp, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::times::local;
use self::{
    cards::{CardSummary, Describer},
    times::parse_time,
};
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
        cards::{Due, label},
        error::Result,
        state::{Scene, State},
    },
};

const NOT_HELD: &str =
    "There is no picture, as it was not saved and this process does not hold it.";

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
                snapshots::with_state(env, &device, |state| {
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
    let (mut frame, mut problem) = (None, None);
    if let Some(cancel) =
        drawing.filter(|_| scene.due.face().is_none() && !scene.due.layers.is_empty())
    {
        match compose(env, device.id.get(), &setup, &scene, at, cancel) {
            Ok(composed) => frame = Some(composed.artwork.colour),
            // The cards changed during the drawing, so the caller tries again.
            Err((_, error)) if *device.state(env)? != state && !is_new => return Err(error),
            Err((index, _)) if scene.due.layers[index].part.holder().is_some() => {
                problem = Some(NOT_HELD.to_owned())
            }
            Err((_, error)) => {
                problem = Some(format!(
                    "There is no picture, as it cannot be drawn: {error}"
                ))
            }
        }
    }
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

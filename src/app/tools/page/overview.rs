//! All that the page shows of one clock, in a call that draws nothing.

use std::{collections::BTreeMap, iter::successors};

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    app::{
        env::Env,
        link::Device,
        reply::Reply,
        snapshots,
        tools::{
            context::{Context, Plan},
            plan::{describe, local},
            tool::{READS, Reach, Spec, Tool},
        },
    },
    domain::{
        cards::{Card, Cards, Due},
        error::{Error, Result},
        state::State,
    },
    mutex::lock,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const HOUR: SignedDuration = SignedDuration::from_hours(1);

#[derive(Deserialize, JsonSchema)]
pub struct Overview {}

/// What is known even if the store cannot be read.
#[derive(Serialize)]
struct Outline {
    clocks: Vec<String>,
    /// Those under way on this clock, whoever started them.
    runs: Vec<Map<String, Value>>,
    #[serde(flatten)]
    stored: Option<Stored>,
}

#[derive(Serialize)]
struct Stored {
    /// The one that `set_time` takes if it is given none.
    zone: String,
    sleep_hours: Option<(u8, u8)>,
    /// `None` under `--tools core`.
    plan: Option<PlanView>,
}

#[derive(Serialize)]
struct PlanView {
    /// As `get_plan` gives it.
    #[serde(flatten)]
    summary: Map<String, Value>,
    /// The cards that the screen is believed to show, which a send that waits has not changed.
    on_show: Vec<String>,
    /// For each saved card, a text that changes when its picture does.
    versions: BTreeMap<String, String>,
    /// The next 24 hours. Each stretch lasts until the next.
    timeline: Vec<Stretch>,
    /// The whole hours among them.
    hours: Vec<String>,
}

#[derive(Serialize)]
struct Stretch {
    from: String,
    cards: Vec<String>,
}

impl Tool for Overview {
    const SPEC: Spec = Spec {
        name: "overview",
        title: "See a clock",
        description: "The clocks, and for one of them its runs, its plan and the picture on its screen.",
        example: "{}",
        annotations: READS,
        reach: Reach::Store,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let core = context.core.clone();
        let clocks = core.env.settings.clocks.iter();
        let clocks: Vec<_> = clocks.map(|clock| clock.name.clone()).collect();
        let device = match (context.device(), clocks.first()) {
            (Err(Error::Invalid { .. }), Some(first)) if context.device.is_none() => {
                core.devices.resolve(&core.env, Some(first))
            }
            (device, _) => device,
        };
        let has_cards = !core.surface.is_core();
        Ok(Plan::Later(Box::pin(async move {
            let outlined = move |env: &Env| Ok(outline(env, clocks, device.as_deref(), has_cards));
            core.env.offload(outlined).await
        })))
    }
}

fn outline(
    env: &Env,
    clocks: Vec<String>,
    device: Result<&Device, &Error>,
    has_cards: bool,
) -> Reply {
    let runs = device.map_or_else(|_| Vec::new(), |device| lock(&device.runs).clone());
    let runs = runs.iter().filter(|run| run.is_under_way());
    let runs = runs.map(|run| run.describe().into_data()).collect();
    let read = device.map_err(Error::clone).and_then(|device| {
        snapshots::with_state(env, device, |state| read(env, device, state, has_cards))
    });
    let error = read.as_ref().err().cloned();
    let (stored, png) = read.ok().unzip();
    Reply::new(Outline {
        clocks,
        runs,
        stored,
    })
    .with_png(png.flatten())
    .failing(error)
    .on_device(device.ok().and_then(Device::name))
}

/// With the picture on show, if there is one and a copy of it can be read.
fn read(
    env: &Env,
    device: &Device,
    state: &State,
    has_cards: bool,
) -> Result<(Stored, Option<Vec<u8>>)> {
    let plan = has_cards.then(|| plan_view(env, device, state));
    let stored = Stored {
        zone: device.setup(env, state).zone.name,
        sleep_hours: state.record.sleep_hours,
        plan: plan.transpose()?,
    };
    let shown = state.picture_on_show().filter(|_| has_cards);
    let copy = shown.and_then(|_| snapshots::screen(env, device, state).ok()?);
    Ok((stored, copy.map(|copy| env.pictures.png(&copy.colour))))
}

fn plan_view(env: &Env, device: &Device, state: &State) -> Result<PlanView> {
    let (now, zone) = (env.host.now(), &device.setup(env, state).zone.rules);
    // What waits is shown as a run, and may yet be stopped.
    let mut state = state.clone();
    state.pending.retain(|pending| pending.committed.is_some());
    let (cards, scene) = (state.saved(now, zone), state.scene_at(now, zone));
    let version = |card: &Card| {
        let due = Due::of(vec![card.clone()], cards.mono, state.screen.size());
        let scene = state.scene(due, now);
        (card.name.clone(), scene.key + &scene.data_key)
    };
    let on_show = match state.picture_on_show() {
        _ if state.has_presented(&scene) => names(&scene.due),
        Some(last) => last.cards.clone(),
        None => Vec::new(),
    };
    Ok(PlanView {
        summary: describe(env, device, &state, None, None)?.into_data(),
        on_show,
        versions: cards.list.iter().map(version).collect(),
        timeline: timeline(&state, &cards, now, zone),
        hours: hours(now, zone),
    })
}

fn names(due: &Due) -> Vec<String> {
    due.cards.iter().map(|card| card.name.clone()).collect()
}

fn timeline(state: &State, cards: &Cards, now: Timestamp, zone: &TimeZone) -> Vec<Stretch> {
    let starts = successors(Some(now), |&at| state.next_start_or_end(cards, at, zone));
    let stretch = |at: Timestamp| Stretch {
        // A moment later, as the text has no fractions and must lie inside the stretch.
        from: local(at + SignedDuration::from_nanos(999_999_999), zone),
        cards: names(&state.due(cards, at, zone)),
    };
    let within_a_day = starts.take_while(|&at| at < now + DAY);
    within_a_day.map(stretch).collect()
}

fn hours(now: Timestamp, zone: &TimeZone) -> Vec<String> {
    let local_seconds = now.as_second() + i64::from(zone.to_offset(now).seconds());
    let last = now - SignedDuration::from_secs(local_seconds % HOUR.as_secs());
    (1..=24).map(|n| local(last + HOUR * n, zone)).collect()
}

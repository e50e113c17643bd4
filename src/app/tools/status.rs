//! Asking after a device, and letting it go.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    context::{Context, Plan},
    tool::{READS, Reach, SETS, Spec, Tool, yes},
};
use crate::{
    app::{
        env::Env,
        jobs::Command,
        link::{Device, Session},
        presenter,
        reply::Reply,
        setup::Setup,
    },
    domain::{
        cards::SlotId, drivers::Facts, error::Result, face::Face, identity::Address,
        panel::Orientation, record::Mode, render::palette::Palette, state::State,
    },
    mutex::lock,
};

#[derive(Deserialize, JsonSchema)]
pub struct DeviceStatus {
    /// false answers at once, from what the host knows
    #[serde(default = "yes")]
    connect: bool,
}

impl Tool for DeviceStatus {
    const SPEC: Spec = Spec {
        name: "device_status",
        title: "Check the device",
        description: "The link, the panel's size and inks, what it `can` do and the recorded mode; after connecting, also model, firmware and battery.",
        example: r#"{"connect": false}"#,
        annotations: READS,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let env = &context.core.env;
        match context.device() {
            Ok(_) if self.connect => context.command(self),
            Ok(device) => Ok(Plan::Now(status(env, &device, 0)?.on_device(device.name()))),
            Err(error) => Ok(Plan::Now(Reply::new(Choice::of(env)).failing(Some(error)))),
        }
    }
}

#[async_trait]
impl Command for DeviceStatus {
    fn writes(&self) -> bool {
        false
    }

    async fn run(&self, session: &mut Session) -> Result<Reply> {
        let read = presenter::read_facts(session).await;
        Ok(status(&session.env, &session.device, 1)?.failing(read.err()))
    }
}

#[derive(Serialize)]
struct Status<'a> {
    connected: bool,
    mac: Option<Address>,
    idle_seconds: Option<f64>,
    connect_count: u32,
    connect_timeout: f64,
    idle_timeout: f64,
    runs: usize,
    family: &'static str,
    panel: String,
    inks: Palette,
    can: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    orientation: Option<Orientation>,
    #[serde(flatten)]
    recorded: Recorded,
    #[serde(flatten)]
    facts: &'a Facts,
    #[serde(flatten)]
    choice: Choice<'a>,
}

/// What the host believes the device to show.
#[derive(Serialize)]
pub struct Recorded {
    mode: Option<Mode>,
    face: Option<u8>,
    shown_slot: Option<SlotId>,
    mono: bool,
}

impl Recorded {
    pub fn of(state: &State) -> Self {
        Self {
            mode: state.record.mode,
            face: state.record.face_on_show().map(Face::number),
            shown_slot: state.picture_on_show().and_then(|last| last.slot()),
            mono: state.cards.mono,
        }
    }
}

/// What `device` takes, if there is a choice.
#[derive(Serialize)]
struct Choice<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    clocks: Option<Vec<&'a str>>,
}

impl<'a> Choice<'a> {
    fn of(env: &'a Env) -> Self {
        let clocks = &env.settings.clocks;
        Self {
            clocks: (clocks.len() > 1)
                .then(|| clocks.iter().map(|clock| clock.name.as_str()).collect()),
        }
    }
}

/// `own` is how many of the runs in the queue are this call's.
fn status(env: &Env, device: &Device, own: usize) -> Result<Reply> {
    let (state, link) = (device.state(env)?, lock(&device.status));
    let screen = Setup::screen_for_call(env, device.named.as_ref(), &state);
    let seen = link.sighting.as_ref().and_then(|sighting| sighting.address);
    Ok(Reply::new(Status {
        connected: link.connected,
        mac: seen.or(device.id.get().and_then(|id| id.address)),
        idle_seconds: link
            .used_at
            .filter(|_| link.connected)
            .map(|at| at.elapsed().as_millis() as f64 / 1000.0),
        connect_count: link.connect_count,
        connect_timeout: env.settings.connect_timeout.as_secs_f64(),
        idle_timeout: env.settings.idle_timeout.as_secs_f64(),
        runs: device.queue.calls().saturating_sub(own),
        family: device.driver().family(),
        panel: screen.size().to_string(),
        inks: screen.panel.palette,
        can: device.driver().capabilities(screen.panel).names(),
        orientation: screen.orientation,
        recorded: Recorded::of(&state),
        facts: &link.facts,
        choice: Choice::of(env),
    }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Disconnect {}

impl Tool for Disconnect {
    const SPEC: Spec = Spec {
        name: "disconnect",
        title: "Free the device",
        description: "Close the link, after any calls ahead, so that a phone can connect. The next call reconnects.",
        example: "{}",
        annotations: SETS,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        context.command(self)
    }
}

#[derive(Serialize)]
struct Disconnected {
    was_connected: bool,
    connected: bool,
}

#[async_trait]
impl Command for Disconnect {
    async fn run(&self, session: &mut Session) -> Result<Reply> {
        let was_connected = session.disconnect().await?;
        session.distrust().await?;
        Ok(Reply::new(Disconnected {
            was_connected,
            connected: false,
        }))
    }
}

//! Which process runs the plan, and a task for each device that has one.

use std::{collections::HashSet, future::pending, sync::Arc, time::Duration};

use serde::Serialize;
use tokio::{sync::watch, time::sleep};

use super::reconcile::reconcile;
use crate::{
    app::{
        env::{Env, guard_future},
        link::Devices,
        store::Role,
    },
    domain::{error::Result, identity::ClockId, state::State},
    ports::Claim,
};

/// A lock gives no sign when its holder is killed, so those who wait for it ask this often.
const TAKE_OVER: Duration = Duration::from_secs(2);
/// Timers stand still in a suspended host and miss a change of its clock, so no wait is longer.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
/// One sending writes the store several times, and one look serves them all.
const SETTLE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Server {
    Stdio,
    Http,
    Background,
}

#[derive(Serialize)]
pub struct Runner {
    kind: Server,
    pid: Option<u32>,
}

/// The process that runs the plan, or that will once there is one.
pub fn describe_runner(env: &Env) -> Option<Runner> {
    let process = &env.store.process;
    let id = [Role::Runner, Role::HttpServer, Role::Server]
        .into_iter()
        .find_map(|role| process.holder(role))?;
    let kinds = [
        (Role::HttpServer, Server::Http),
        (Role::Background, Server::Background),
    ];
    let kind = kinds.into_iter().find(|(role, _)| process.has(*role, &id));
    Some(Runner {
        kind: kind.map_or(Server::Stdio, |(_, kind)| kind),
        pid: id.0.split('-').next().and_then(|pid| pid.parse().ok()),
    })
}

/// Returns when the app closes or, for the background process, when it is not needed.
pub async fn supervise(env: Arc<Env>, devices: Arc<Devices>, server: Server) {
    let mut changes = match env.offload(move |env| enrol(env, server)).await {
        Ok(Some(changes)) => changes,
        Ok(None) => return,
        Err(error) => return tracing::warn!(%error, "this server cannot run the plan"),
    };
    let (leading, mut claim) = (watch::Sender::new(false), None);
    let mut kept = HashSet::new();
    loop {
        changes.mark_unchanged();
        let planned = env
            .offload(|env| Ok(planned(env)))
            .await
            .unwrap_or_default();
        if server == Server::Background && env.offload(resign).await.unwrap_or(true) {
            return;
        }
        if claim.is_none() && !planned.is_empty() {
            claim = env.offload(lead).await.ok().flatten();
            leading.send_if_modified(|leading| {
                std::mem::replace(leading, claim.is_some()) != claim.is_some()
            });
        }
        for id in &planned {
            if kept.insert(id.as_ref().map(|id| id.name().to_owned())) {
                env.tasks.spawn(keep(
                    env.clone(),
                    devices.clone(),
                    id.clone(),
                    changes.clone(),
                    leading.subscribe(),
                ));
            }
        }
        let wait = match (&claim, server) {
            (None, _) if !planned.is_empty() => Some(TAKE_OVER),
            (_, Server::Background) => Some(LONGEST_SLEEP),
            _ => None,
        };
        if env
            .closing
            .run_until_cancelled(wake(&mut changes, wait))
            .await
            .is_none()
        {
            return;
        }
    }
}

/// Makes this process known to the others. `None` if it is a second background process.
fn enrol(env: &Env, server: Server) -> Result<Option<watch::Receiver<()>>> {
    let (store, process) = (&env.store.documents.store, &env.store.process);
    let writer = store.lock()?;
    match server {
        Server::Background if process.holder(Role::Background).is_some() => return Ok(None),
        Server::Background => process.take(Role::Background, &*writer)?,
        Server::Http => process.take(Role::HttpServer, &*writer)?,
        Server::Stdio => {}
    }
    process.take(Role::Server, &*writer)?;
    store.watch().map(Some)
}

fn lead(env: &Env) -> Result<Option<Box<dyn Claim>>> {
    let store = &env.store.documents.store;
    let mut claim = store.claim("runner")?;
    if !claim.try_take()? {
        return Ok(None);
    }
    if let Err(error) = store
        .lock()
        .and_then(|writer| env.store.process.take(Role::Runner, &*writer))
    {
        tracing::warn!(%error, "others cannot be told who runs the plan");
    }
    Ok(Some(claim))
}

/// The devices that have cards, on the screen or on their way, or a time to be kept.
fn planned(env: &Env) -> Vec<Option<ClockId>> {
    let mut devices = env.store.devices();
    devices.retain(|id| {
        let has_plan = |state: Arc<State>| {
            let has_cards = !state.cards.list.is_empty() || !state.pending.is_empty();
            has_cards || state.presented.is_some() || state.time.is_some()
        };
        env.store.read(id.as_ref()).is_ok_and(has_plan)
            || env.store.has_unrecorded_drawing(id.as_ref())
    });
    devices
}

/// Whether the background process is to end. It decides under the store's lock, so that a caller
/// who saves a card either is seen here, or sees that there is no such process any more.
fn resign(env: &Env) -> Result<bool> {
    let (store, process) = (&env.store, &env.store.process);
    // Its store is gone, or it was told to end.
    if !process.has(Role::Background, &process.id) {
        return Ok(true);
    }
    let _writers_out = store.documents.store.lock()?;
    let states: Vec<_> = store
        .devices()
        .iter()
        .filter_map(|id| store.read(id.as_ref()).ok())
        .collect();
    let is_sending = states
        .iter()
        .any(|state| state.record.unsettled.is_some() && state.failure.is_none());
    let is_needed = states
        .iter()
        .any(|state| state.has_change_to_come(env.host.now(), &store.zone_of(state)));
    let is_relieved = process.holder(Role::HttpServer).is_some()
        && !(is_sending && process.has(Role::Runner, &process.id));
    if is_relieved || !is_needed {
        process.give_up_roles();
    }
    Ok(is_relieved || !is_needed)
}

async fn keep(
    env: Arc<Env>,
    devices: Arc<Devices>,
    id: Option<ClockId>,
    mut changes: watch::Receiver<()>,
    mut leading: watch::Receiver<bool>,
) {
    while !env.closing.is_cancelled() {
        changes.mark_unchanged();
        let reached = id
            .as_ref()
            .and_then(|id| env.store.read(Some(id)).ok()?.id.clone());
        // An address that has not been reached yet may be another family's, with another name.
        let given = env.settings.default_clock.as_ref();
        let given = given.filter(|given| id.as_ref().is_some_and(|id| id.is(given)));
        let device = devices.find_or_add(&env, reached.as_ref().or(given).or(id.as_ref()));
        if id.is_none() && device.bound(&env).is_ok_and(|bound| bound.is_some()) {
            // The clock that was bound has these cards now, and a task of its own.
            return;
        }
        let (mut reading, leads) = (device.reading.subscribe(), *leading.borrow_and_update());
        let wait = match guard_future(reconcile(&env, &device, leads)).await {
            Ok(next) => next.map(|at| {
                at.duration_since(env.host.now())
                    .try_into()
                    .unwrap_or(SETTLE)
            }),
            Err(error) => {
                tracing::warn!(device = device.name(), %error, "the plan cannot be run");
                Some(LONGEST_SLEEP)
            }
        };
        tokio::select! {
            () = env.closing.cancelled() => {}
            () = wake(&mut changes, wait.map(|wait: Duration| wait.min(LONGEST_SLEEP))) => {}
            Ok(()) = leading.changed() => {}
            Ok(()) = reading.changed() => sleep(SETTLE).await,
        }
    }
}

/// Waits for a change to the store, or until `wait` is over.
async fn wake(changes: &mut watch::Receiver<()>, wait: Option<Duration>) {
    let timer = async {
        match wait {
            Some(wait) => sleep(wait).await,
            None => pending().await,
        }
    };
    let changed = async {
        match changes.changed().await {
            Ok(()) => sleep(SETTLE).await,
            Err(_) => pending().await,
        }
    };
    tokio::select! {
        () = timer => {}
        () = changed => {}
    }
}

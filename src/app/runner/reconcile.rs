//! One look at one device.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::time::sleep;

use crate::{
    app::{
        env::Env,
        link::{Device, Session, Work},
        presenter::{held_until, note_failure, present, start_reads, sync_time},
        runs::Run,
    },
    domain::{
        cards::{Due, back_off},
        error::{Error, Result},
        state::{State, TimeSync},
    },
};

/// How long before a card is due its sources are read.
const READ_AHEAD: Duration = Duration::from_secs(60);
/// How soon to look again while the screen is up to a call or another process.
const LOOK_AGAIN: Duration = Duration::from_secs(5);

enum Task {
    Present,
    SyncTime,
}

/// Does what is due, and returns when to look again. A process that does not lead sees only to
/// the cards that live in its own memory.
pub async fn reconcile(
    env: &Arc<Env>,
    device: &Arc<Device>,
    leads: bool,
) -> Result<Option<Timestamp>> {
    let retry = (!catch_up(env, device, leads).await).then(|| env.host.now());
    let (mut state, now) = (device.state(env)?, env.host.now());
    let zone = env.store.zone_of(&state);
    let holds = |due: &Due| {
        due.layers
            .iter()
            .any(|layer| layer.part.holder() == Some(&env.store.process.id))
    };
    if !leads
        && state
            .cards
            .parts()
            .all(|part| part.holder() != Some(&env.store.process.id))
    {
        return Ok(retry);
    }
    let mut tidied = state.saved(now, &zone);
    tidied.follow_clock(now);
    if !state.pending.is_empty() || tidied != state.cards {
        // Any update drops the cards that are over, and the changes of processes that have ended.
        device.update(env, |_, _| Ok(())).await?;
        state = device.state(env)?;
    }
    let (cards, scene) = (state.saved(now, &zone), state.scene_at(now, &zone));
    let edge = cards.next_edge(now, &zone);
    let mended = state
        .drawn
        .values()
        .filter_map(|status| Some(status.broken.as_ref()?.1));
    let mut next = vec![
        edge,
        retry,
        state.next_redraw(&scene.due, now),
        mended.filter(|&at| at > now).min(),
    ];
    let mut soon = vec![scene.due.clone()];
    match edge.map(|edge| (edge, edge - READ_AHEAD)) {
        Some((edge, ahead)) if ahead <= now => soon.push(state.due(&cards, edge, &zone)),
        later => next.push(later.map(|(_, ahead)| ahead)),
    }
    for due in soon.iter().filter(|due| leads || holds(due)) {
        next.push(start_reads(env, device, due));
    }

    let mut tasks = Vec::new();
    if !state.is_up_to_date(&scene, now) && (leads || holds(&scene.due)) {
        let from = held_until(env, &state, &scene, now).max(retry_at(&state, &scene.key, now));
        tasks.push((Task::Present, scene.key.clone(), from.unwrap_or(now)));
    }
    if let Some(time) = state.time.as_ref().filter(|_| leads) {
        let due = time.due_at(now, &env.store.zone(time.zone.as_deref()).rules);
        // A device that is out of reach is so for the time too.
        let key = state
            .failure
            .as_ref()
            .map_or(TimeSync::KEY, |failure| &failure.key);
        let key = if tasks.is_empty() { TimeSync::KEY } else { key };
        tasks.push((
            Task::SyncTime,
            key.into(),
            retry_at(&state, key, now).map_or(due, |at| at.max(due)),
        ));
    }
    next.extend(tasks.iter().map(|&(_, _, at)| Some(at)));
    match tasks.into_iter().find(|&(_, _, at)| at <= now) {
        None if state.pending.is_empty() => Ok(next.into_iter().flatten().min()),
        Some((task, key, _)) if state.pending.is_empty() => {
            let before = state.clone();
            carry_out(env, device, task, key).await?;
            Ok(Some(if device.state(env)? == before {
                now + LOOK_AGAIN
            } else {
                now
            }))
        }
        // Whoever waits for a change presents all that is due with it.
        _ => Ok(Some(now + LOOK_AGAIN)),
    }
}

/// Writes what a full disk kept from the store, such as the end of a change that every runner
/// would else wait for. Returns false, after a pause, if there is still no room.
async fn catch_up(env: &Arc<Env>, device: &Arc<Device>, leads: bool) -> bool {
    let device = device.clone();
    let written = env.offload(move |env| {
        let (store, id) = (&env.store, device.id.get());
        match store.unwritten(id).is_some() || (leads && store.has_unrecorded_drawing(id)) {
            true => store.save(id, |_| Ok(())),
            false => Ok(()),
        }
    });
    let is_written = written.await.is_ok();
    if !is_written {
        // The failed write itself wakes the runner.
        env.closing.run_until_cancelled(sleep(LOOK_AGAIN)).await;
    }
    is_written
}

/// A device that cannot be reached is tried with back-off. Another scene is tried at once.
fn retry_at(state: &State, key: &str, now: Timestamp) -> Option<Timestamp> {
    let failure = state
        .failure
        .as_ref()
        .filter(|failure| failure.key == key && failure.at <= now)?;
    failure.at.checked_add(back_off(failure.count)).ok()
}

async fn carry_out(env: &Arc<Env>, device: &Arc<Device>, task: Task, key: String) -> Result<()> {
    let (run, ticket) = (
        Run::new("runner", env.closing.child_token(), None),
        device.queue.join(Work::Background)?,
    );
    let waiting = Session::wait(env.clone(), device.clone(), run, ticket);
    let Some(mut session) = env.closing.run_until_cancelled(waiting).await else {
        return Ok(());
    };
    let result = match task {
        Task::Present => present(&mut session, None).await,
        Task::SyncTime => sync_time(&mut session).await,
    };
    session.end().await;
    match result {
        // It gave way to a call, or has to look again.
        Ok(()) | Err(Error::Stopped | Error::Relearnt) => Ok(()),
        Err(error) => {
            tracing::info!(device = device.name(), code = ?error.code(), "the plan did not reach the clock");
            let noted = device.update(env, move |env, state| {
                note_failure(state, key, &error, env.host.now());
                Ok(())
            });
            noted.await
        }
    }
}

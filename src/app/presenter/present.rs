//! Bringing the screen into line with the cards.

use std::sync::Arc;

use super::{
    command::send_whole,
    decide::{Decision, decide},
    reads::await_reads,
    stage::{Staged, restage},
    upkeep::upkeep,
};
use crate::{
    app::{
        env::Env,
        link::{Guard, Session},
    },
    domain::{
        cards::Blob,
        drivers::{Report, Request},
        error::{Error, Result},
        record::Mode,
        state::{Fate, LastPicture, Presented, State},
    },
};

/// How often a change that has dropped out of the store is put back.
const RESTAGINGS: usize = 2;

/// After a full disk a change may drop out of the store while it waits: another process writes
/// over a state that only this one held, or writes its binding late. It is then made again.
pub async fn present_staged(session: &mut Session, staged: &Staged) -> Result<()> {
    present(session, Some(&staged.id)).await?;
    for _ in 0..RESTAGINGS {
        if session.state()?.receipt(&staged.id).is_some() {
            break;
        }
        restage(session, staged).await?;
        present(session, Some(&staged.id)).await?;
    }
    Ok(())
}

/// Returns once the change `own` has its receipt, whichever process sent it. The runner has no
/// change of its own, and returns as soon as there is nothing for it to do.
pub async fn present(session: &mut Session, own: Option<&str>) -> Result<()> {
    let (env, device, run) = (
        session.env.clone(),
        session.device.clone(),
        session.run.clone(),
    );
    let is_done = |state: &State| own.is_some_and(|own| state.waiting(own).is_none());
    let (mut last, mut linked) = (None::<Arc<Decision>>, false);
    loop {
        // Any update drops the changes of processes that have ended.
        let id = own.map(str::to_owned);
        if session
            .update(move |_, state| Ok(id.is_some_and(|id| state.waiting(&id).is_none())))
            .await?
        {
            return Ok(());
        }
        let decided = run.unless_stopped(async {
            if linked {
                session.ticket.let_others_stage().await;
            }
            await_reads(&env, &device).await;
            let (device, own, last) = (device.clone(), own.map(str::to_owned), last.take());
            env.draw(move |env, cancel| {
                decide(env, &device, own.as_deref(), last.as_deref(), cancel)
            })
            .await
        });
        let Some(decision) = decided.await?.map(Arc::new) else {
            return Ok(());
        };
        last = Some(decision.clone());
        let sent = match &decision.request {
            None => Ok(None),
            // Waiting for the device takes long, so all is decided again once it is there.
            Some(_) if !linked => {
                if session.is_connected().await || !session.claim_unless(is_done).await? {
                    session.connect().await?;
                    upkeep(session).await?;
                    linked = true;
                }
                continue;
            }
            Some(request) => {
                let panel = decision.state.screen.panel;
                send_whole(session, request, panel, Some(guard(&decision)))
                    .await
                    .map(Some)
            }
        };
        let settled = match sent {
            Ok(report) => {
                session
                    .update(move |env, state| settle(env, state, &decision, report))
                    .await
            }
            Err(error) => Err(error),
        };
        if settled != Err(Error::Outdated) {
            return settled;
        }
    }
}

/// A change that was withdrawn, or settled by another process, is not shown.
fn check(state: &State, decision: &Decision) -> Result<()> {
    let all_wait = decision
        .included
        .iter()
        .all(|pending| state.waiting(&pending.id).is_some());
    (all_wait && state.settled == decision.state.settled)
        .then_some(())
        .ok_or(Error::Outdated)
}

fn guard(decision: &Arc<Decision>) -> Guard {
    let decision = decision.clone();
    // Should it fail, the runner is to put the screen right, unless only older tools asked.
    let by_cards = decision.included.is_empty()
        || decision
            .included
            .iter()
            .any(|pending| pending.change.is_by_card());
    Arc::new(move |state| {
        check(state, &decision)?;
        // On the way from a face, the device first draws its last picture, which may be a card
        // that has ended. That has to go again, whoever asked.
        let uncovers = matches!(decision.request, Some(Request::Picture { .. }))
            && state.record.mode != Some(Mode::Image)
            && state.presented.is_some();
        if (by_cards || uncovers) && !state.has_presented(&decision.scene) {
            state.presented = Some(Presented::default());
        }
        Ok(())
    })
}

/// Notes that the scene is on the screen, and commits the changes that are part of it.
fn settle(env: &Env, state: &mut State, decision: &Decision, report: Option<Report>) -> Result<()> {
    let (
        now,
        Decision {
            scene, composed, ..
        },
    ) = (env.host.now(), decision);
    let fate = match report {
        Some(report) => Fate::Sent {
            acknowledged: (!matches!(decision.request, Some(Request::Face(..))))
                .then_some(report.acknowledged),
            writes: report.writes,
        },
        None if state.record != decision.state.record => return Err(Error::Outdated),
        None => check(state, decision).map(|()| Fate::Unchanged)?,
    };
    for pending in &decision.included {
        if state.waiting(&pending.id).is_none() {
            continue;
        }
        let refusal = decision.refused.iter().find(|(id, _)| *id == pending.id);
        let fate = match refusal {
            Some((_, Error::Invalid { name, problem })) => Fate::Refused {
                name: name.clone(),
                problem: problem.clone(),
            },
            _ => fate.clone(),
        };
        state.receipts.push(pending.receipt(&scene.due, fate));
        match refusal {
            Some(_) => state.pending.retain(|other| other.id != pending.id),
            None => state.commit(&pending.id, now),
        }
    }
    state.settled += u64::from(!decision.included.is_empty());
    if state.presented.is_some() || !scene.due.layers.is_empty() {
        state.presented = Some(scene.presented(composed.until));
    }
    state.failure = None;
    note_pages(state, decision, now);
    if scene.due.is_picture() {
        note_picture(env, state, decision);
    }
    Ok(())
}

fn note_pages(
    state: &mut State,
    Decision {
        scene, composed, ..
    }: &Decision,
    now: jiff::Timestamp,
) {
    for ((layer, &(turn, _)), &pages) in scene
        .due
        .layers
        .iter()
        .zip(&scene.moments)
        .zip(&composed.pages)
    {
        if let Some(live) = layer.part.live() {
            let status = state.drawn.entry(live.content.id.clone()).or_default();
            if status.turn != turn || status.pages <= 1 {
                status.turned_at = now;
            }
            (status.pages, status.turn, status.broken) = (pages, turn, None);
        }
    }
}

fn note_picture(
    env: &Env,
    state: &mut State,
    Decision {
        scene, composed, ..
    }: &Decision,
) {
    let is_unsaved = scene
        .due
        .layers
        .iter()
        .any(|layer| layer.part.holder().is_some());
    let holder = is_unsaved.then(|| env.store.process.id.clone());
    state.last_picture = Some(LastPicture {
        hash: state.record.picture.clone().unwrap_or_default(),
        cards: scene
            .due
            .cards
            .iter()
            .map(|card| card.origin().into())
            .collect(),
        mono: scene.due.mono,
        copy: composed
            .same_as
            .clone()
            .unwrap_or_else(|| Blob::new(&composed.artwork, holder)),
    });
}

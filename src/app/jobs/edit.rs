//! An edit's way from its proposal to its reply.

use std::sync::Arc;

use super::job::{Delivery, Done, Proposal, ScreenEdit};
use crate::{
    app::{
        env::{Env, guard_future},
        link::{Device, Session},
        presenter::{self, Concluded, Staged},
        reply::Reply,
        runner::ensure_background,
        runs::Run,
        setup::Setup,
    },
    domain::{
        cancel::Cancel,
        cards::{Cards, Change, Start, label},
        error::{Error, Result},
        render::layout::Finding,
        state::{Fate, Pending, Receipt, State},
    },
};

const SENT_LATER: &str =
    "The change is saved, and a running ppclock sends it when the device can be reached.";
const SAVED_UNBOUND: &str = "The change is saved for the first clock that is found by itself. A device that is named does not get it.";

/// The state as a change by this process would find it, and its cards with all that waits.
pub(super) fn expected_state(env: &Env, device: Option<&Device>) -> Result<(State, Setup, Cards)> {
    let mut state = device
        .map(|device| device.state(env))
        .transpose()?
        .map_or_else(State::default, Arc::unwrap_or_clone);
    let setup = Setup::for_call(env, device.and_then(|device| device.named.as_ref()), &state);
    setup.remember(&mut state);
    let is_alive = |pending: &Pending| env.store.process.is_alive(&pending.owner);
    let cards = state
        .wanted(env.host.now(), &setup.zone.rules, is_alive)
        .cards;
    Ok((state, setup, cards))
}

/// The change as it would be made, and the cards after it. Nothing is stored.
pub(super) fn try_out(
    env: &Env,
    state: &State,
    setup: &Setup,
    cards: &Cards,
    change: Change,
) -> Result<(Change, Cards)> {
    let pending = presenter::pending(env, change.sparing_slots(cards)?);
    let after = state.apply(&pending, cards, pending.at, &setup.zone.rules)?;
    Ok((pending.change, after))
}

/// Finds what the store rules out, before the radio is touched. Each edit sees what the earlier
/// ones will have done; an error comes with the index that its edit was given.
pub(super) fn check(
    env: &Env,
    device: &Device,
    edits: &[(usize, Arc<dyn ScreenEdit>)],
    cancel: &Cancel,
) -> Result<Result<(), (usize, Error)>> {
    let (state, setup, mut cards) = expected_state(env, Some(device))?;
    Ok(edits.iter().try_for_each(|(index, edit)| {
        let proposal = edit.propose(env, &setup, &cards, cancel);
        let tried =
            proposal.and_then(|proposal| try_out(env, &state, &setup, &cards, proposal.change));
        cards = tried.map_err(|error| (*index, error))?.1;
        Ok(())
    }))
}

/// Makes an edit in a session that is open already.
pub async fn edit_in(
    session: &mut Session,
    edit: Arc<dyn ScreenEdit>,
    old: Option<&Cards>,
) -> Result<Reply> {
    let (env, device) = (session.env.clone(), session.device.clone());
    let staged = StagedEdit::new(&env, &device, &session.run, edit, old).await?;
    let presented = staged.present(session).await;
    Ok(staged.finish(&env, &device, presented).await)
}

/// An edit that is in the store, and may have to wait for the screen.
pub(super) struct StagedEdit {
    edit: Arc<dyn ScreenEdit>,
    staged: Staged,
    findings: Vec<Finding>,
    setup: Setup,
    before: Cards,
}

impl StagedEdit {
    /// A slot that is not among `old` is new to the caller, even if an earlier step saved it.
    pub async fn new(
        env: &Arc<Env>,
        device: &Arc<Device>,
        run: &Run,
        edit: Arc<dyn ScreenEdit>,
        old: Option<&Cards>,
    ) -> Result<Self> {
        let (proposer, own) = (edit.clone(), device.clone());
        let proposed = env.draw(move |env, cancel| {
            let (_, setup, cards) = expected_state(env, Some(&own))?;
            Ok((proposer.propose(env, &setup, &cards, cancel)?, setup, cards))
        });
        let (
            Proposal {
                mut change,
                findings,
            },
            setup,
            before,
        ) = run.unless_stopped(proposed).await?;
        let is_unseen = before
            .get(&change.card)
            .is_some_and(|card| card.started.is_none());
        if change.start == Start::IfNew
            && is_unseen
            && old.is_some_and(|old| old.get(&change.card).is_none())
        {
            change.start = Start::Again;
        }
        let staged = presenter::stage(env, device, change).await?;
        Ok(Self {
            edit,
            staged,
            findings,
            setup,
            before,
        })
    }

    pub fn waits(&self) -> bool {
        self.staged.receipt.is_none()
    }

    pub async fn present(&self, session: &mut Session) -> Result<()> {
        match self.waits() {
            true => guard_future(presenter::present_staged(session, &self.staged)).await,
            false => Ok(()),
        }
    }

    /// `presented` is what came of waiting for the screen.
    pub async fn finish(
        self,
        env: &Arc<Env>,
        device: &Arc<Device>,
        presented: Result<()>,
    ) -> Reply {
        let Concluded { committed, result } =
            presenter::conclude(env, device, &self.staged, presented).await;
        let (change, mut warnings) = (self.staged.change, Vec::new());
        let state = device.state(env).unwrap_or_default();
        let uncovers_card = || {
            let due = state.scene_at(env.host.now(), &self.setup.zone.rules).due;
            due.layers.iter().any(|layer| layer.part.live().is_some())
        };
        if committed && (change.is_by_card() || uncovers_card()) {
            warnings.extend(ensure_background(env, device).await);
        }
        let delivery = result.as_ref().map_or_else(
            |_| Delivery::default(),
            |receipt| deliver(&change, receipt, &mut warnings),
        );
        if committed && change.is_by_card() && result.is_err() {
            warnings.push(match device.id.get() {
                Some(_) => SENT_LATER.into(),
                None => SAVED_UNBOUND.into(),
            });
        }
        if result.is_ok() && change.put().is_some() {
            warnings.extend(device.panel_warning(env));
        }
        let done = Done {
            saved: Some(
                committed
                    && change.holder().is_none()
                    && env.store.unwritten(device.id.get()).is_none(),
            ),
            after: state.saved(env.host.now(), &self.setup.zone.rules),
            record: state.record.clone(),
            before: self.before,
            setup: self.setup,
            findings: self.findings,
            change,
            delivery,
        };
        self.edit
            .reply(done)
            .warning(warnings)
            .failing(result.err())
    }
}

fn deliver(change: &Change, receipt: &Receipt, warnings: &mut Vec<String>) -> Delivery {
    let (showing, urgent) = receipt.showing.clone().unzip();
    let mut delivery = Delivery {
        sent: Some(false),
        showing: Some(showing.clone()),
        ..Delivery::default()
    };
    let (own, shown) = (
        label(&change.card),
        showing.as_deref().map_or("no card".into(), label),
    );
    let wants_screen = change.put().is_some() || !change.is_by_card();
    match receipt.fate {
        Fate::Sent {
            acknowledged,
            writes,
        } => {
            (delivery.sent, delivery.acknowledged) = (Some(true), acknowledged);
            (delivery.writes, delivery.mono) = (Some(writes), acknowledged.map(|_| receipt.mono));
            if acknowledged == Some(false) {
                warnings.push("This device confirms nothing, so the picture was sent but may not have been stored.".into());
            }
        }
        Fate::Unchanged => {
            (delivery.reason, delivery.mono) = (Some("unchanged"), Some(receipt.mono))
        }
        Fate::Overtaken => {
            delivery.reason = Some("overtaken");
            warnings.push(format!("This was overtaken by a later change before it could be sent; the screen has {shown}."));
        }
        Fate::Covered if urgent == Some(true) && wants_screen => {
            delivery.reason = Some("covered");
            warnings.push(format!("The urgent {shown} is on the screen, so nothing was sent. It stays until it ends or is dismissed."));
        }
        Fate::Covered if !change.is_by_card() && change.area().is_some() => {
            delivery.reason = Some("covered");
            warnings.push(format!(
                "The screen does not show {own}, so nothing was sent. Pass show=true to show it."
            ));
        }
        Fate::Covered if change.put().is_some() => delivery.reason = Some("covered"),
        Fate::Covered => delivery.reason = Some("unchanged"),
        Fate::Saved | Fate::Refused { .. } => delivery.reason = Some("saved"),
    }
    delivery
}

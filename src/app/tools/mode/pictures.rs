//! Showing a slot or the last picture, and choosing whether pictures use colour.

use async_trait::async_trait;

use super::result::{ModeResult, urgent_card};
use crate::{
    app::{
        env::Env,
        jobs::{Command, Delivery, Done, Proposal, ScreenEdit},
        link::Session,
        presenter,
        reply::Reply,
        setup::Setup,
        tools::slots::SlotResult,
    },
    domain::{
        cancel::Cancel,
        cards::{Cards, Change, Edit, Resend, SlotId, Start, Timing, label},
        drivers::Request,
        error::Result,
        profile::{Meaning, ModeName},
        record::Mode,
    },
};

/// A mode that is sent as it is, and not through the cards: the last picture, or the owner's own bytes.
pub(super) struct Direct {
    pub mode: ModeName,
    pub request: Request,
}

#[async_trait]
impl Command for Direct {
    async fn run(&self, session: &mut Session) -> Result<Reply> {
        let mut delivery = Delivery::default();
        if let Meaning::Mono(mono) = self.mode.into() {
            let noted = session.update(move |env, state| {
                // The owner's bytes stand in for the redraw.
                let (now, zone) = (env.host.now(), env.store.zone_of(state));
                let was_right = state.is_up_to_date(&state.scene_at(now, &zone), now);
                state.cards.mono = mono;
                if was_right
                    && let Some(until) = state.presented.as_ref().map(|presented| presented.until)
                {
                    state.presented = Some(state.scene_at(now, &zone).presented(until));
                }
                Ok(())
            });
            noted.await?;
            delivery.mono = Some(mono);
        } else if let Some(card) = urgent_card(session)? {
            session.warn(format!(
                "The urgent {} is on the screen, so nothing was sent.",
                label(&card)
            ));
            delivery = Delivery {
                sent: Some(false),
                reason: Some("covered"),
                showing: Some(Some(card)),
                ..delivery
            };
        }
        if delivery.sent.is_none() {
            presenter::command(session, &self.request).await?;
        }
        Ok(Reply::new(ModeResult {
            mode: self.mode,
            face: None,
            saved: None,
            delivery,
        }))
    }
}

pub(super) struct SetMono {
    pub mode: ModeName,
    pub mono: bool,
}

impl ScreenEdit for SetMono {
    fn propose(&self, _: &Env, _: &Setup, _: &Cards, _: &Cancel) -> Result<Proposal> {
        Ok(Change {
            card: String::new(),
            edit: Edit::Mono(self.mono),
            start: Start::IfNew,
            resend: Resend::Always,
        }
        .into())
    }

    fn reply(&self, done: Done) -> Reply {
        let is_lost =
            done.delivery.reason == Some("unchanged") && done.record.mode == Some(Mode::Image);
        let delivery = Delivery {
            mono: Some(done.after.mono),
            ..done.delivery
        };
        Reply::new(ModeResult {
            mode: self.mode,
            face: None,
            saved: done.saved,
            delivery,
        })
        .warning(
            is_lost.then_some("No copy of the picture on show is kept, so it was not redrawn."),
        )
    }
}

pub(super) struct ShowSlot {
    pub mode: ModeName,
    pub slot: SlotId,
    pub if_changed: bool,
}

impl ScreenEdit for ShowSlot {
    fn propose(&self, _: &Env, _: &Setup, _: &Cards, _: &Cancel) -> Result<Proposal> {
        let resend = if self.if_changed {
            Resend::AfterADay
        } else {
            Resend::Everything
        };
        Ok(Change {
            card: self.slot.card(),
            edit: Edit::Keep(Timing::default()),
            start: Start::Again,
            resend,
        }
        .into())
    }

    fn reply(&self, done: Done) -> Reply {
        SlotResult {
            mode: Some(self.mode),
            saved: None,
            report: None,
            ..SlotResult::of(done, self.slot)
        }
        .into_reply()
    }
}

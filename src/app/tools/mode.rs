//! What the screen shows: a face, a slot, or the same picture with or without red.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    context::{Context, Plan},
    slots::SlotResult,
    tool::{Reach, STEPS, Spec, Tool},
};
use crate::{
    app::{
        env::Env,
        jobs::{self, Command, Delivery, Done, Proposal, ScreenEdit},
        link::Session,
        presenter,
        reply::Reply,
        setup::Setup,
    },
    domain::{
        cancel::Cancel,
        cards::{Body, Cards, Change, Edit, Put, Resend, SlotId, Start, Timing, label},
        drivers::{Request, WhichFace},
        error::{Error, Result},
        face::{Face, FaceKind},
        profile::{Meaning, ModeName},
        record::Mode,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct SetMode {
    mode: ModeName,
    /// The face of that kind that is really up, if the host's count is off
    #[schemars(range(min = 1, max = 3))]
    showing: Option<u8>,
    /// For imageN: skip the radio if that picture is on show
    #[serde(default)]
    if_changed: bool,
}

impl Tool for SetMode {
    const SPEC: Spec = Spec {
        name: "set_mode",
        title: "Choose what the screen shows",
        description: "clock1-3 (large digits, dial, lunar month) and calendar1-3 choose a face, which the host can \
            only count, not see. image0-3 show a saved slot. mono and tricolor set whether pictures use red. \
            Plain clock and calendar step to the next face; plain image redraws the last picture.",
        example: r#"{"mode": "clock1"}"#,
        annotations: STEPS,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let (mode, showing) = (self.mode, self.showing.and_then(Face::numbered));
        let (env, device) = (&context.core.env, context.device()?);
        let capabilities = device.capabilities(env, &device.state(env).unwrap_or_default());
        let has_own_bytes = capabilities.switches && env.settings.profile.modes.contains_key(&mode);
        if let Meaning::Face(kind, face) = mode.into() {
            capabilities.check_face(kind, face)?;
        }
        let has_several = capabilities.faces > 1;
        match mode.into() {
            Meaning::Face(kind, None) => context.command(Step {
                has_several,
                mode,
                kind,
                showing,
            }),
            Meaning::Face(kind, Some(face)) => context.edit(false, |_| async move {
                Ok(TurnTo {
                    mode,
                    kind,
                    face,
                    showing,
                    assumed: has_several && !has_own_bytes,
                })
            }),
            _ if showing.is_some() => Err(Error::invalid(
                "showing",
                "goes only with a clock or calendar mode",
            )),
            Meaning::LastPicture => context.command(Direct {
                mode,
                request: Request::LastPicture,
            }),
            _ if has_own_bytes => context.command(Direct {
                mode,
                request: Request::OwnMode(mode),
            }),
            Meaning::Mono(mono) => {
                context.edit(false, |_| async move { Ok(SetMono { mode, mono }) })
            }
            Meaning::Slot(slot) => {
                let if_changed = self.if_changed;
                context.edit(false, |_| async move {
                    Ok(ShowSlot {
                        mode,
                        slot: SlotId(slot),
                        if_changed,
                    })
                })
            }
        }
    }
}

#[derive(Serialize)]
struct ModeResult {
    mode: ModeName,
    #[serde(flatten)]
    face: Option<FaceResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<bool>,
    #[serde(flatten)]
    delivery: Delivery,
}

#[derive(Serialize)]
struct FaceResult {
    face: Option<u8>,
    assumed: bool,
}

struct TurnTo {
    mode: ModeName,
    kind: FaceKind,
    face: Face,
    showing: Option<Face>,
    assumed: bool,
}

impl ScreenEdit for TurnTo {
    fn propose(&self, _: &Env, _: &Setup, _: &Cards, _: &Cancel) -> Result<Proposal> {
        let put = Put {
            really_up: self.showing,
            ..Put::whole(Body::Face(self.kind, Some(self.face)))
        };
        Ok(Change::screen(put, Resend::Always).into())
    }

    fn reply(&self, done: Done) -> Reply {
        let face = FaceResult {
            face: done.record.face(self.kind).map(Face::number),
            assumed: self.assumed,
        };
        Reply::new(ModeResult {
            mode: self.mode,
            face: Some(face),
            saved: None,
            delivery: done.delivery,
        })
    }
}

/// One face further. Such steps are never merged, so it is a command.
struct Step {
    /// Whether the device has more than one face of each kind.
    has_several: bool,
    mode: ModeName,
    kind: FaceKind,
    showing: Option<Face>,
}

#[async_trait]
impl Command for Step {
    async fn run(&self, session: &mut Session) -> Result<Reply> {
        let Self {
            has_several,
            mode,
            kind,
            showing,
        } = *self;
        if urgent_card(session)?.is_some() {
            let state = session.state()?;
            let face = Face::after(showing.or(state.record.face(kind)).filter(|_| has_several));
            return jobs::edit_in(
                session,
                Arc::new(TurnTo {
                    mode,
                    kind,
                    face,
                    showing,
                    assumed: has_several,
                }),
                None,
            )
            .await;
        }
        session.connect().await?;
        if let Some(face) = showing {
            presenter::correct_face(session, kind, face).await?;
        }
        presenter::command(session, &Request::Face(kind, WhichFace::Next(1))).await?;
        let face = FaceResult {
            face: session.state()?.record.face(kind).map(Face::number),
            assumed: has_several,
        };
        Ok(Reply::new(ModeResult {
            mode,
            face: Some(face),
            saved: None,
            delivery: Delivery::default(),
        }))
    }
}

fn urgent_card(session: &Session) -> Result<Option<String>> {
    let (state, now) = (session.state()?, session.env.host.now());
    let due = state.scene_at(now, &session.env.store.zone_of(&state)).due;
    Ok(due
        .top()
        .filter(|card| card.urgent)
        .map(|card| card.name.clone()))
}

/// A mode of which the host does not know the pixels.
struct Direct {
    mode: ModeName,
    request: Request,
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

struct SetMono {
    mode: ModeName,
    mono: bool,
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

struct ShowSlot {
    mode: ModeName,
    slot: SlotId,
    if_changed: bool,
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

//! Turning to one of the device's own faces.

use std::sync::Arc;

use async_trait::async_trait;

use super::result::{FaceResult, ModeResult, urgent_card};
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
        cards::{Body, Cards, Change, Put, Resend},
        drivers::{Request, WhichFace},
        error::Result,
        face::{Face, FaceKind},
        profile::ModeName,
    },
};

pub(super) struct TurnTo {
    pub mode: ModeName,
    pub kind: FaceKind,
    pub face: Face,
    pub showing: Option<Face>,
    pub assumed: bool,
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
pub(super) struct Step {
    /// Whether the device has more than one face of each kind.
    pub has_several: bool,
    pub mode: ModeName,
    pub kind: FaceKind,
    pub showing: Option<Face>,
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

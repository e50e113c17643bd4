//! What faces and pictures share: `set_mode`'s result, and the card that may stand in its way.

use serde::Serialize;

use crate::{
    app::{jobs::Delivery, link::Session},
    domain::{error::Result, profile::ModeName},
};

#[derive(Serialize)]
pub(super) struct ModeResult {
    pub mode: ModeName,
    #[serde(flatten)]
    pub face: Option<FaceResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<bool>,
    #[serde(flatten)]
    pub delivery: Delivery,
}

#[derive(Serialize)]
pub(super) struct FaceResult {
    pub face: Option<u8>,
    pub assumed: bool,
}

pub(super) fn urgent_card(session: &Session) -> Result<Option<String>> {
    let (state, now) = (session.state()?, session.env.host.now());
    let due = state.scene_at(now, &session.env.store.zone_of(&state)).due;
    Ok(due
        .top()
        .filter(|card| card.urgent)
        .map(|card| card.name.clone()))
}

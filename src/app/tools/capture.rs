//! Looking at what the host has sent or saved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    context::{Context, Plan},
    status::Recorded,
    tool::{READS, Reach, Spec, Tool},
};
use crate::{
    app::{env::Env, link::Device, reply::Reply, snapshots},
    domain::{
        cancel::Cancel,
        cards::{AreaText, Artwork, Body, Cards, SlotId},
        error::{Error, Result},
        render::frame::Rect,
        state::State,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct CaptureScreen {
    /// This slot instead of the last picture sent
    slot: Option<SlotId>,
}

impl Tool for CaptureScreen {
    const SPEC: Spec = Spec {
        name: "capture_screen",
        title: "See the screen",
        description: "The last picture sent, or a slot, as a PNG, with its areas, their text and the recorded \
            mode. This is the host's record: nothing can be read back from the device.",
        example: r#"{"slot": 3}"#,
        annotations: READS,
        reach: Reach::Store,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let (env, device) = (context.core.env.clone(), context.device()?);
        Ok(Plan::Later(Box::pin(async move {
            env.draw(move |env, cancel| {
                snapshots::with_state(env, &device, |state| {
                    capture(env, &device, state, self.slot, cancel)
                })
            })
            .await
        })))
    }
}

#[derive(Serialize)]
struct Capture {
    note: &'static str,
    #[serde(flatten)]
    recorded: Recorded,
    #[serde(skip_serializing_if = "Option::is_none")]
    slots: Option<[SlotKind; 4]>,
    slot: Option<SlotId>,
    on_show: bool,
    has_picture: bool,
    areas: Vec<CapturedArea>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<u32>,
}

#[derive(Serialize)]
struct SlotKind {
    slot: SlotId,
    kind: &'static str,
}

#[derive(Serialize)]
struct CapturedArea {
    area_name: String,
    rect: [u32; 4],
    text: Vec<String>,
}

impl From<AreaText> for CapturedArea {
    fn from(
        AreaText {
            name,
            rect:
                Rect {
                    x,
                    y,
                    width,
                    height,
                },
            text,
        }: AreaText,
    ) -> Self {
        Self {
            area_name: name,
            rect: [x, y, width, height],
            text,
        }
    }
}

fn kind(env: &Env, device: &Device, cards: &Cards, slot: SlotId) -> SlotKind {
    let is_readable = |body: &Body| {
        body.blob()
            .is_none_or(|blob| device.load::<serde::de::IgnoredAny>(env, blob).is_ok())
    };
    let kind = match snapshots::saved_slot(cards, slot) {
        None => "empty",
        // Capturing that slot says why.
        Some(card) if !card.parts.iter().all(|part| is_readable(&part.body)) => "unreadable",
        Some(card) if card.has_areas() => "areas",
        Some(_) => "whole",
    };
    SlotKind { slot, kind }
}

fn capture(
    env: &Env,
    device: &Device,
    state: &State,
    slot: Option<SlotId>,
    cancel: &Cancel,
) -> Result<Reply> {
    let cards = state.saved(env.host.now(), &env.store.zone_of(state));
    let (last, is_torn) = (state.last_picture.as_ref(), !state.record.torn.is_empty());
    let shown = state.picture_on_show().filter(|_| !is_torn);
    let (snapshot, on_show) = match slot {
        Some(slot) => {
            let snapshot = snapshots::slot(env, device, state, slot, cancel)?;
            let snapshot =
                snapshot.ok_or_else(|| Error::invalid("slot", format!("slot {slot} is empty")))?;
            // A slot may have changed since it was shown.
            let scene = state.scene_at(env.host.now(), &env.store.zone_of(state));
            (
                Some(snapshot),
                shown.is_some() && state.has_presented(&scene) && scene.due.has(&slot.card()),
            )
        }
        None => (snapshots::screen(env, device, state)?, shown.is_some()),
    };
    let warning = match (&snapshot, last) {
        (None, Some(_)) => Some(
            "No copy of the last picture sent is kept: it was not saved, or its slot was deleted.",
        ),
        (None, None) => Some("This host has sent no picture to this device."),
        _ if slot.is_some() || on_show => None,
        _ if is_torn => {
            Some("A later upload did not finish, so the device holds part of another picture.")
        }
        _ => Some("The device has left picture mode since this picture was sent."),
    };
    let (frame, text, areas) = match snapshot {
        Some(Artwork {
            colour,
            text,
            areas,
            ..
        }) => (Some(colour), text, areas),
        None => Default::default(),
    };
    let result = Capture {
        note: "This is the host's record, not a read-back from the device.",
        recorded: Recorded::of(state),
        slots: slot
            .is_none()
            .then(|| SlotId::ALL.map(|slot| kind(env, device, &cards, slot))),
        slot: slot.or(last.and_then(|last| last.slot())),
        on_show,
        has_picture: frame.is_some(),
        text: (frame.is_some() && (areas.is_empty() || !text.is_empty())).then_some(text),
        areas: areas.into_iter().map(Into::into).collect(),
        width: frame.as_ref().map(|frame| frame.size().width),
        height: frame.as_ref().map(|frame| frame.size().height),
    };
    Ok(Reply::new(result)
        .warning(warning)
        .with_png(frame.map(|frame| env.pictures.png(&frame)))
        .on_device(device.name()))
}

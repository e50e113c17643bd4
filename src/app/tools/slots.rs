//! What the tools that draw into a slot share: their arguments and their result.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    app::{
        env::Env,
        jobs::{Delivery, Done, Proposal, ScreenEdit},
        reply::Reply,
        setup::Setup,
    },
    domain::{
        cancel::Cancel,
        cards::{
            Artwork, Blob, Body, Cards, Change, Edit, ProcessId, Put, Resend, SCREEN, SlotId, Start,
        },
        error::{Error, Result},
        profile::ModeName,
        render::{
            layout::{Drawing, Finding},
            palette::Palette,
        },
    },
};

pub const NOT_SAVED: &str =
    "It gives away a password, so it was kept off the disk. Pass save=true to save it.";

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Output {
    /// Return the PNG; send and save nothing
    #[serde(default)]
    pub preview: bool,
    /// false only saves the slot
    pub show: Option<bool>,
    /// false keeps the picture off the disk. Default: true, but for a Wi-Fi code
    pub save: Option<bool>,
    /// Skip the radio if this picture is on show
    #[serde(default)]
    pub if_changed: bool,
    /// Use no red. Default: as set_mode last chose
    pub mono: Option<bool>,
}

pub fn resend(if_changed: bool) -> Resend {
    if if_changed {
        Resend::AfterADay
    } else {
        Resend::Always
    }
}

impl Output {
    /// The process that is to keep a picture in its memory, if it may not reach the disk.
    pub fn holder(self, env: &Env, secret: bool) -> Result<Option<ProcessId>> {
        match (self.save.unwrap_or(!secret), self.show) {
            (true, _) => Ok(None),
            (false, Some(false)) if !self.preview && self.save.is_none() => Err(Error::invalid(
                "save",
                "has to be true with show=false, as this gives away a password",
            )),
            (false, Some(false)) if !self.preview => Err(Error::invalid(
                "show",
                "with save=false too there is nothing to do; to look at the picture, pass preview=true",
            )),
            (false, _) => Ok(Some(env.store.process.id.clone())),
        }
    }

    /// `usually` is for a call that does not give `show`.
    pub fn change(self, slot: SlotId, edit: Edit, usually: Start) -> Change {
        Change {
            card: slot.card(),
            edit,
            start: self.show.map_or(
                usually,
                |show| if show { Start::Again } else { Start::Never },
            ),
            resend: resend(self.if_changed),
        }
    }
}

#[derive(Default, Serialize)]
pub struct SlotResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<ModeName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Vec<Finding>>,
    /// `None` if it is kept as the screen.
    pub slot: Option<SlotId>,
    /// Both are `None` for a panel with other inks, which has no such planes.
    pub bytes_bw: Option<usize>,
    pub bytes_red: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub areas: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<bool>,
    #[serde(flatten)]
    pub delivery: Delivery,
}

impl SlotResult {
    pub fn of(done: Done, slot: SlotId) -> Self {
        let (panel, card) = (done.setup.screen.panel, done.after.get(&done.change.card));
        let (plane, in_slot) = (
            panel.size.pixels() / 8,
            SlotId::of(&done.change.card).is_some(),
        );
        let (bytes_bw, bytes_red) = match panel.palette {
            Palette::Mono => (Some(plane), Some(0)),
            Palette::Red => (Some(plane), Some(plane)),
            _ => (None, None),
        };
        let names = card.map_or_else(Vec::new, |card| card.area_names());
        Self {
            slot: (done.change.card != SCREEN).then_some(slot),
            bytes_bw,
            bytes_red,
            areas: (done.change.area().is_some() || !names.is_empty())
                .then(|| names.into_iter().map(Into::into).collect()),
            saved: done.saved.map(|saved| saved && in_slot),
            report: Some(done.findings),
            delivery: done.delivery,
            ..Self::default()
        }
    }

    /// Each finding is a warning too.
    pub fn into_reply(self) -> Reply {
        Reply::new(&self).warning(self.report.iter().flatten())
    }
}

/// A whole picture for a slot.
pub struct WholePicture {
    pub template: Option<String>,
    pub warnings: Vec<String>,
    artwork: Artwork,
    findings: Vec<Finding>,
    slot: SlotId,
    change: Change,
}

impl WholePicture {
    pub fn new(
        env: &Env,
        mut drawing: Drawing,
        slot: Option<SlotId>,
        replace: bool,
        output: Output,
    ) -> Result<Self> {
        let holder = output.holder(env, drawing.secret)?;
        let is_kept_off = holder.is_some() && output.save.is_none();
        let findings = std::mem::take(&mut drawing.findings);
        let artwork = Artwork::from(drawing);
        // A preview shows the artwork itself, and spares the packing.
        let blob = if output.preview {
            Blob::new(&(), holder)
        } else {
            Blob::new(&artwork, holder)
        };
        let is_saved = blob.holder.is_none();
        let put = Put {
            replace,
            chosen: slot.is_some(),
            mono: output.mono,
            ..Put::whole(Body::Drawn {
                artwork: blob,
                screen: artwork.colour.size(),
            })
        };
        let slot = slot.unwrap_or_default();
        Ok(Self {
            template: None,
            warnings: is_kept_off.then(|| NOT_SAVED.into()).into_iter().collect(),
            change: match is_saved {
                true => output.change(slot, Edit::Put(Box::new(put)), Start::Again),
                false => Change::screen(put, resend(output.if_changed)),
            },
            artwork,
            findings,
            slot,
        })
    }
}

impl ScreenEdit for WholePicture {
    fn propose(&self, _: &Env, _: &Setup, _: &Cards, _: &Cancel) -> Result<Proposal> {
        Ok(Proposal {
            change: self.change.clone(),
            findings: self.findings.clone(),
        })
    }

    fn artwork(&self) -> Option<&Artwork> {
        Some(&self.artwork)
    }

    fn reply(&self, done: Done) -> Reply {
        let mut result = SlotResult {
            template: self.template.clone(),
            ..SlotResult::of(done, self.slot)
        };
        result.report.take_if(|_| self.template.is_none());
        let spared = "Slot 0 holds something that was saved there by name, so this is only kept as the screen. Pass `slot` to save it.";
        let spared = result.slot.is_none().then_some(spared);
        result.into_reply().warning(&self.warnings).warning(spared)
    }
}

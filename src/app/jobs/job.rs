//! What a tool hands over to be done.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use serde::Serialize;

use crate::{
    app::{
        env::Env,
        link::{Device, Session, Work},
        reply::Reply,
        setup::Setup,
    },
    domain::{
        cancel::Cancel,
        cards::{Artwork, Cards, Change},
        error::{Result, quote},
        record::Record,
        render::{
            frame::Frame,
            layout::{Finding, Kind},
        },
    },
};

pub enum Plan {
    Now(Reply),
    /// Needs time, but no place in a device's queue.
    Later(BoxFuture<'static, Result<Reply>>),
    Run(Arc<Device>, Work, Preparing),
}

/// Plans a call again, once its device has turned out otherwise than was assumed.
pub type Replan = Box<dyn Fn() -> Result<Plan> + Send + Sync>;

/// Drawing, or whatever else must be done before a job can take its turn.
pub type Preparing = BoxFuture<'static, Result<Job>>;

pub enum Job {
    Command(Box<dyn Command>),
    Edit(Arc<dyn ScreenEdit>),
    /// Each step with its tool's name.
    Batch(Vec<(&'static str, Job)>),
}

/// Work that needs the device to itself, and keeps its place in the queue.
#[async_trait]
pub trait Command: Send + Sync {
    /// Whether a store that cannot be read stops it before the radio is touched.
    fn needs_store(&self) -> bool {
        true
    }

    /// One that writes nothing lets changes to the screen pass it, to be merged.
    fn writes(&self) -> bool {
        true
    }

    async fn run(&self, session: &mut Session) -> Result<Reply>;
}

/// A change to the cards, which the presenter brings to the screen.
pub trait ScreenEdit: Send + Sync {
    /// The change, given the cards as the calls ahead leave them. It may draw.
    fn propose(&self, env: &Env, setup: &Setup, cards: &Cards, cancel: &Cancel)
    -> Result<Proposal>;

    /// All that a preview shows, if that is drawn already.
    fn artwork(&self) -> Option<&Artwork> {
        None
    }

    fn reply(&self, done: Done) -> Reply;
}

pub struct Proposal {
    pub change: Change,
    pub findings: Vec<Finding>,
}

impl From<Change> for Proposal {
    fn from(change: Change) -> Self {
        Self {
            change,
            findings: Vec::new(),
        }
    }
}

/// What came of an edit, whether or not it failed.
pub struct Done {
    /// As it was made, which may be for another card than was proposed.
    pub change: Change,
    pub findings: Vec<Finding>,
    pub setup: Setup,
    pub before: Cards,
    pub after: Cards,
    pub record: Record,
    /// Whether the change is on the disk; `None` for a preview.
    pub saved: Option<bool>,
    pub delivery: Delivery,
}

impl Done {
    /// Adds a finding for each area that the changed one overlaps.
    pub fn note_overlaps(&mut self) {
        let layers = self.setup.layers(self.after.get(&self.change.card));
        for (index, top) in layers.iter().enumerate() {
            for below in layers[..index]
                .iter()
                .filter(|below| below.rect.overlaps(top.rect))
            {
                if let (Some(top), Some(below)) = (top.part.name(), below.part.name())
                    && [Some(top), Some(below)].contains(&self.change.area())
                {
                    let message =
                        format!("area {} covers part of area {}", quote(top), quote(below));
                    self.findings
                        .push(Finding::new(top, Kind::Overlap, message));
                }
            }
        }
    }
}

/// The part of a result that says what reached the screen.
#[derive(Default, Serialize)]
pub struct Delivery {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub preview: bool,
    /// `None` after a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<bool>,
    /// Why nothing was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// The card on the screen, which may be none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub showing: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acknowledged: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mono: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
}

impl Delivery {
    pub fn previewing(frame: &Frame) -> Self {
        Self {
            preview: true,
            sent: Some(false),
            width: Some(frame.size().width),
            height: Some(frame.size().height),
            ..Self::default()
        }
    }
}

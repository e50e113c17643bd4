//! Calls to one device, in the order that they came.
//!
//! A change to the screen is staged as soon as only staged changes are ahead of it, and so is
//! merged with them. Anything else keeps its place: nothing behind it is staged before it is done.

use std::{collections::VecDeque, ops::Deref, sync::Arc};

use tokio::sync::watch;

use crate::{
    domain::{
        error::{Error, Result},
        limits::WAITING_RUNS,
    },
    ports::Purpose,
};

/// What a place in the queue is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Command,
    /// A change to the cards that is still being drawn, or a batch that may hold some.
    Edit,
    /// A change that is drawn, and is staged as soon as it may be.
    Ready,
    /// A staged change, or a call that writes nothing.
    Passable,
    /// The runner's.
    Background,
}

#[derive(Default)]
pub struct Queue(Arc<watch::Sender<Places>>);

#[derive(Default)]
struct Places {
    waiting: VecDeque<(u64, Work)>,
    issued: u64,
    /// Every ticket up to this number was waiting for a connection that failed so.
    failed: Option<(u64, Error)>,
}

impl Places {
    fn ahead_of(&self, ticket: &Place) -> impl Iterator<Item = Work> {
        let ahead = self
            .waiting
            .iter()
            .take_while(|(number, _)| *number != ticket.number);
        ahead.map(|&(_, work)| work)
    }

    fn calls(&self) -> usize {
        self.waiting
            .iter()
            .filter(|(_, work)| *work != Work::Background)
            .count()
    }
}

impl Work {
    fn holds_back(self) -> bool {
        !matches!(self, Self::Passable | Self::Background)
    }
}

/// A place in the queue, given up when its last clone is dropped.
#[derive(Clone)]
pub struct Ticket(Arc<Place>);

impl Deref for Ticket {
    type Target = Place;

    fn deref(&self) -> &Place {
        &self.0
    }
}

pub struct Place {
    number: u64,
    pub purpose: Purpose,
    places: Arc<watch::Sender<Places>>,
}

impl Queue {
    pub fn join(&self, work: Work) -> Result<Ticket> {
        let mut number = None;
        self.0.send_if_modified(|places| {
            // The one in front is running, not waiting.
            if places.calls() <= WAITING_RUNS || work == Work::Background {
                places.issued += 1;
                places.waiting.push_back((places.issued, work));
                number = Some(places.issued);
            }
            false
        });
        let full = || {
            Error::QueueFull(format!(
                "{WAITING_RUNS} runs are waiting for this device, which is the limit"
            ))
        };
        Ok(Ticket(Arc::new(Place {
            number: number.ok_or_else(full)?,
            purpose: if work == Work::Background {
                Purpose::Background
            } else {
                Purpose::Call
            },
            places: self.0.clone(),
        })))
    }

    /// Running and waiting.
    pub fn calls(&self) -> usize {
        self.0.borrow().calls()
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().waiting.is_empty()
    }
}

impl Place {
    pub fn is_first(&self) -> bool {
        self.places.borrow().ahead_of(self).next().is_none()
    }

    pub fn may_stage(&self) -> bool {
        !self.places.borrow().ahead_of(self).any(Work::holds_back)
    }

    /// Whether a call ahead may yet change the cards.
    pub fn follows_edits(&self) -> bool {
        self.places
            .borrow()
            .ahead_of(self)
            .any(|work| matches!(work, Work::Edit | Work::Ready))
    }

    pub fn mark(&self, work: Work) {
        self.places.send_modify(|places| {
            let own = places
                .waiting
                .iter_mut()
                .filter(|(number, _)| *number == self.number);
            own.for_each(|(_, old)| *old = work);
        });
    }

    pub async fn reach_front(&self) {
        self.wait_for(|places| places.ahead_of(self).next().is_none())
            .await;
    }

    pub async fn reach_staging(&self) {
        self.wait_for(|places| !places.ahead_of(self).any(Work::holds_back))
            .await;
    }

    /// Waits for the changes behind that are about to be staged, so that one sending serves all.
    pub async fn let_others_stage(&self) {
        let next = |places: &Places| {
            places
                .waiting
                .iter()
                .map(|&(_, work)| work)
                .find(|work| work.holds_back())
        };
        self.wait_for(|places| next(places) != Some(Work::Ready))
            .await;
    }

    async fn wait_for(&self, is_so: impl FnMut(&Places) -> bool) {
        // The sender is ours, so this cannot fail.
        let _ = self.places.subscribe().wait_for(is_so).await;
    }

    /// Fails every call that is now in the queue, as each would wait as long in vain.
    pub fn fail_all(&self, error: &Error) {
        self.places
            .send_modify(|places| places.failed = Some((places.issued, error.clone())));
    }

    /// The error of a connection that failed while this ticket waited.
    pub fn check(&self) -> Result<()> {
        match &self.places.borrow().failed {
            Some((last, error)) if self.number <= *last => Err(error.clone()),
            _ => Ok(()),
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.places
            .send_modify(|places| places.waiting.retain(|&(number, _)| number != self.number));
    }
}

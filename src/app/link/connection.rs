//! An open link, with the claim that keeps other processes off its device.

use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::Instant;

use crate::{
    domain::{
        drivers::Facts,
        error::{Error, Result},
        identity::Sighting,
    },
    ports::{Claim, Link},
};

#[derive(Default)]
pub struct Connection {
    pub link: Option<Box<dyn Link>>,
    /// Held from before a connection until after its end, and through a retry.
    pub claim: Option<Box<dyn Claim>>,
    /// `--idle-timeout` after the last call that used this link.
    pub keep_until: Option<Instant>,
    /// Whether a task is there to close it when idle.
    pub watched: bool,
}

/// What can be told of a link without waiting for a session.
#[derive(Default)]
pub struct LinkStatus {
    pub connected: bool,
    pub connect_count: u32,
    pub used_at: Option<Instant>,
    pub sighting: Option<Sighting>,
    pub facts: Facts,
    /// Until then the device is drawing, and the link has to stay open and silent.
    pub held_until: Option<Instant>,
}

impl LinkStatus {
    pub fn held_for(&self) -> Option<Duration> {
        let left = self.held_until?.saturating_duration_since(Instant::now());
        (self.connected && !left.is_zero()).then_some(left)
    }
}

impl Connection {
    pub fn link(&mut self) -> Result<&mut Box<dyn Link>> {
        self.link.as_mut().ok_or(Error::LinkDropped)
    }

    /// A notification that has arrived already. It fails if the link is gone.
    pub fn notification_now(&mut self) -> Result<Option<Vec<u8>>> {
        // Out of tokio's budget, a notification that has arrived would look absent.
        let next = tokio::task::unconstrained(self.link()?.notification()).now_or_never();
        next.map(|bytes| bytes.ok_or(Error::LinkDropped))
            .transpose()
    }

    /// It fails if the link is gone.
    pub fn discard_notifications(&mut self) -> Result<()> {
        while self.notification_now()?.is_some() {}
        Ok(())
    }
}

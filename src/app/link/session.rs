//! One call's time with a device.

use std::sync::Arc;

use tokio::{sync::OwnedMutexGuard, time::Instant};

use super::{connection::Connection, device::Device, queue::Ticket};
use crate::{
    app::{env::Env, runs::Run},
    domain::{
        error::Result,
        identity::{ClockId, Sighting},
        state::State,
    },
    mutex::lock,
    ports::Purpose,
};

pub struct Session {
    pub env: Arc<Env>,
    pub device: Arc<Device>,
    pub run: Arc<Run>,
    /// They reach the caller even if the call fails.
    pub warnings: Vec<String>,
    /// Whether this session found and bound the clock.
    pub bound: bool,
    pub ticket: Ticket,
    pub(super) connection: OwnedMutexGuard<Connection>,
    /// Whether the device has answered during this session.
    pub(super) proven: bool,
    pub(super) found: Option<Found>,
}

/// A device that is claimed, and not dialled yet.
pub(super) struct Found {
    pub id: ClockId,
    /// If it was heard just now.
    pub sighting: Option<Sighting>,
    /// When the search for it began.
    pub since: Instant,
}

impl Found {
    /// The search for it begins now.
    pub fn unheard(id: ClockId) -> Self {
        Self {
            id,
            sighting: None,
            since: Instant::now(),
        }
    }
}

impl Session {
    pub async fn wait(env: Arc<Env>, device: Arc<Device>, run: Arc<Run>, ticket: Ticket) -> Self {
        ticket.reach_front().await;
        Self {
            connection: device.connection.clone().lock_owned().await,
            warnings: Vec::new(),
            bound: false,
            proven: false,
            found: None,
            env,
            device,
            run,
            ticket,
        }
    }

    pub async fn end(mut self) {
        if self.proven {
            lock(&self.device.status).used_at = Some(Instant::now());
        }
        if self.ticket.purpose == Purpose::Call {
            let used_at = lock(&self.device.status).used_at;
            self.connection.keep_until = used_at.map(|at| at + self.env.settings.idle_timeout);
        }
        self.device
            .end_session(&self.env, &mut self.connection)
            .await;
        if self.connection.claim.is_none() {
            self.forget_if_superseded().await;
        }
    }

    pub fn state(&self) -> Result<Arc<State>> {
        self.device.state(&self.env)
    }

    pub async fn update<R: Send + 'static>(
        &self,
        change: impl FnOnce(&Env, &mut State) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        self.device.update(&self.env, change).await
    }

    /// After anything that may have changed the device in a way that the record does not know.
    pub async fn distrust(&self) -> Result<()> {
        self.update(|_, state| {
            state.record.distrust();
            Ok(())
        })
        .await
    }

    pub fn warn(&mut self, warning: impl ToString) {
        self.warnings.push(warning.to_string());
    }

    pub fn mtu(&self) -> Option<u16> {
        self.connection.link.as_ref()?.mtu()
    }

    pub async fn is_connected(&self) -> bool {
        match &self.connection.link {
            Some(link) => link.is_connected().await,
            None => false,
        }
    }

    /// The next notification, or `None` once the link is gone.
    pub async fn notification(&mut self) -> Option<Vec<u8>> {
        self.connection.link.as_mut()?.notification().await
    }

    /// Closes the link, but keeps other processes out.
    pub async fn hang_up(&mut self) {
        self.device.hang_up(&self.env, &mut self.connection).await;
    }

    pub(super) async fn release(&mut self) {
        self.found = None;
        self.device.release(&self.env, &mut self.connection).await;
    }
}

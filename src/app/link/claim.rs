//! Keeping other processes off a device, and waiting for one that has it.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::session::{Found, Session};
use crate::{
    app::store,
    domain::{
        error::{Error, Result},
        identity::ClockId,
        state::State,
    },
    ports::{Claim, Phase},
};

const CLAIM_POLL: Duration = Duration::from_millis(50);
/// How long another process may take over one sending, however short our own timeout.
const SENDING: Duration = Duration::from_secs(120);

/// Stands in where the store cannot even hold a lock.
struct NoClaim;

impl Claim for NoClaim {
    fn try_take(&mut self) -> Result<bool> {
        Ok(true)
    }

    fn is_wanted(&self) -> bool {
        false
    }
}

pub(super) fn claim_name(id: &ClockId) -> String {
    format!("{}/link", store::folder(id))
}

impl Session {
    /// Becomes the one process that may use the device, unless another first leaves the state
    /// `done`. Returns whether that took a wait, after which anything may have changed.
    pub async fn claim_unless(&mut self, done: impl Fn(&State) -> bool + Send) -> Result<bool> {
        self.ticket.check()?;
        self.run.report(Phase::Waiting, 0, 0);
        if self.connection.claim.is_some() {
            return Ok(false);
        }
        let run = self.run.clone();
        let claimed = run.unless_stopped(self.claim(done)).await;
        self.share_failure(claimed)
    }

    pub(super) async fn claim(&mut self, done: impl Fn(&State) -> bool) -> Result<bool> {
        let mut found = match self.device.bound(&self.env)?.cloned() {
            Some(id) => Found::unheard(id),
            None => self.discover().await?,
        };
        let mut claim = self
            .env
            .store
            .documents
            .store
            .claim(&claim_name(&found.id))
            .unwrap_or_else(|error| {
                tracing::warn!(%error, "other processes cannot be kept off the device");
                Box::new(NoClaim)
            });
        let (mut waited, mut last, mut moved_at) = (false, None, Instant::now());
        while !claim.try_take()? {
            waited = true;
            let state = self.state().unwrap_or_default();
            if done(&state) {
                return Ok(true);
            }
            // The timeout starts again whenever the other process makes progress.
            if last.as_ref() != Some(&state.record)
                || state.record.held_for(self.env.host.now()).is_some()
            {
                (last, moved_at) = (Some(state.record.clone()), Instant::now());
            }
            let patience = self.env.settings.connect_timeout;
            let patience = if state.record.unsettled.is_some() {
                patience.max(SENDING)
            } else {
                patience
            };
            if moved_at.elapsed() >= patience {
                return Err(Error::KeptByAnother {
                    seconds: patience.as_secs_f64(),
                });
            }
            sleep(CLAIM_POLL).await;
        }
        if waited {
            // The wait for another process does not count against the device's timeout.
            found = Found::unheard(found.id);
        }
        (self.connection.claim, self.found) = (Some(claim), Some(found));
        Ok(waited)
    }
}

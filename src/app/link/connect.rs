//! Getting a link: claiming the device, dialling until it answers, and binding it.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};

use super::session::{Found, Session};
use crate::{
    app::store,
    domain::{
        cards::label,
        error::{Error, Result},
        identity::{ClockId, Sighting},
    },
    mutex::lock,
    ports::{Link, Phase, Purpose},
};

const REDIAL: Duration = Duration::from_millis(250);
/// Windows can finish discovery with characteristics missing, so one miss proves nothing.
const FOREIGN_AFTER: u32 = 3;

const SILENCE: &str = if cfg!(windows) {
    "No Bluetooth device at all was heard, so the scan may be dead. Windows can do that to a \
     program that runs with nobody signed in."
} else {
    "No Bluetooth device at all was heard, so the scan may be dead."
};

impl Session {
    /// Makes sure of an open link that may be written to. From then on no other process does.
    pub async fn connect(&mut self) -> Result<()> {
        // The link may drop during the wait.
        self.await_hold().await?;
        self.reach().await
    }

    /// Makes sure of an open link, on which the device may still be drawing.
    pub async fn reach(&mut self) -> Result<()> {
        if self.is_connected().await {
            return Ok(());
        }
        if self.connection.link.is_some() {
            self.hang_up().await;
        }
        self.claim_unless(|_| false).await?;
        self.await_hold().await?;
        match self.open_and_greet().await {
            Err(Error::LinkDropped) => self.open_and_greet().await,
            result => result,
        }
    }

    async fn open_and_greet(&mut self) -> Result<()> {
        let run = self.run.clone();
        let opened = run.unless_stopped(self.open()).await;
        self.share_failure(opened)?;
        self.greet().await
    }

    /// Waits while the device draws. If the link that started that is gone, the record says how long.
    pub async fn await_hold(&mut self) -> Result<()> {
        let own = lock(&self.device.status).held_for();
        let recorded = || self.state().ok()?.record.held_for(self.env.host.now());
        // Without the claim, the hold is another process's to wait out.
        let Some(left) = self
            .connection
            .claim
            .as_ref()
            .and_then(|_| own.or_else(recorded))
        else {
            return Ok(());
        };
        self.run.report(Phase::Waiting, 0, 0);
        self.run
            .stop
            .run_until_cancelled(sleep(left))
            .await
            .ok_or(Error::Stopped)?;
        self.found = self.found.take().map(|found| Found::unheard(found.id));
        Ok(())
    }

    /// Closes the link, whichever process has it. Returns whether one was open.
    pub async fn disconnect(&mut self) -> Result<bool> {
        self.await_hold().await?;
        let mut open = self.connection.link.is_some();
        if self.device.id.get().is_some() && self.connection.claim.is_none() {
            let run = self.run.clone();
            open |= run.unless_stopped(self.claim(|_| false)).await?;
        }
        self.release().await;
        Ok(open)
    }

    /// A device that a call waited for in vain is out of reach for the calls behind it too.
    pub(super) fn share_failure<R>(&mut self, result: Result<R>) -> Result<R> {
        use Error::{ConnectTimeout, KeptByAnother, NoClockSeen};
        if let Err(ConnectTimeout { attempt: None, .. } | NoClockSeen { .. }) = &result
            && self.env.radio.devices_heard() == Some(0)
        {
            self.warn(SILENCE);
        }
        if let Err(error @ (ConnectTimeout { .. } | NoClockSeen { .. } | KeptByAnother { .. })) =
            &result
            && self.ticket.purpose == Purpose::Call
        {
            self.ticket.fail_all(error);
        }
        result
    }

    async fn open(&mut self) -> Result<()> {
        let known = || self.device.id.get().cloned().map(Found::unheard);
        let Found {
            id,
            sighting,
            since,
        } = self.found.take().or_else(known).ok_or(Error::LinkDropped)?;
        let (patience, mut attempt) = (self.env.settings.connect_timeout, None);
        let dialled = timeout_at(since + patience, self.dial(&id, sighting, &mut attempt)).await;
        let (link, sighting) = dialled.map_err(|_| Error::ConnectTimeout {
            device: id.name().into(),
            seconds: patience.as_secs_f64(),
            attempt,
        })??;
        tracing::info!(device = id.name(), mtu = link.mtu(), "connected");
        if self.device.id.get().is_none() {
            self.bind(id).await?;
        } else if lock(&self.device.status).connect_count == 0 {
            // By this, the name and the address of another family's device lead to one folder.
            let mut id = id;
            id.address = id.address.or(sighting.address.filter(|_| !id.is_clock()));
            let noted = self
                .env
                .offload(move |env| store::introduce(&env.store, &id));
            // It serves only to find the clock for a call that does not name it.
            if let Err(error) = noted.await {
                tracing::warn!(%error, "cannot note the device");
            }
        }
        (self.connection.link, self.proven) = (Some(link), true);
        let mut status = lock(&self.device.status);
        status.connect_count += 1;
        (status.connected, status.used_at, status.sighting) =
            (true, Some(Instant::now()), Some(sighting));
        Ok(())
    }

    /// Connects on each fresh advertisement until it works. `attempt` says how far it has got.
    async fn dial(
        &self,
        id: &ClockId,
        mut seen: Option<Sighting>,
        attempt: &mut Option<String>,
    ) -> Result<(Box<dyn Link>, Sighting)> {
        let mut misses = 0;
        loop {
            let sighting = match seen.take() {
                Some(sighting) => sighting,
                None => self.find(id, attempt).await?,
            };
            attempt.get_or_insert("it was heard, but did not answer".into());
            match self.link_to(id, &sighting).await {
                Ok(link) => return Ok((link, sighting)),
                Err(error @ Error::Bluetooth(_)) => {
                    *attempt = Some(format!("it was heard, but {error}"))
                }
                Err(Error::ForeignDevice { .. }) if misses + 1 < FOREIGN_AFTER => misses += 1,
                Err(error) => return Err(error),
            }
            sleep(REDIAL).await;
        }
    }

    async fn bind(&mut self, id: ClockId) -> Result<()> {
        let (bound, name) = (id.clone(), id.name().to_owned());
        let (left, written) = self
            .env
            .offload(move |env| store::bind(&env.store, &bound))
            .await?;
        self.device.id.get_or_init(|| id);
        self.bound = written.is_ok();
        self.warn(match written {
            Ok(()) => format!(
                "{name} is the one clock in range. It is now bound, and remembered for later calls."
            ),
            Err(error) => {
                format!("{name} is the one clock in range, but cannot be remembered: {error}")
            }
        });
        for card in left {
            self.warn(format!(
                "This clock has its own {}, so the one saved before a clock was bound is not used.",
                label(&card)
            ));
        }
        Ok(())
    }
}

//! Getting a link: finding the device, waiting out other processes and its sleep, binding.

use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::session::{Found, Session};
use crate::{
    app::{env::Env, store},
    domain::{
        cards::label,
        error::{Error, Result},
        identity::{ClockId, Sighting},
        state::State,
    },
    mutex::lock,
    ports::{Claim, Link, Phase, Purpose},
};

const SCAN_POLL: Duration = Duration::from_millis(100);
const LISTEN_POLL: Duration = Duration::from_secs(1);
const CLAIM_POLL: Duration = Duration::from_millis(50);
const REDIAL: Duration = Duration::from_millis(250);
/// How long to listen for a second clock before binding the first.
const LOOK_AROUND: Duration = Duration::from_secs(2);
/// How long another process may take over one sending, however short our own timeout.
const SENDING: Duration = Duration::from_secs(120);
/// Windows can finish discovery with characteristics missing, so one miss proves nothing.
const FOREIGN_AFTER: u32 = 3;

const SILENCE: &str = if cfg!(windows) {
    "No Bluetooth device at all was heard, so the scan may be dead. Windows can do that to a \
     program that runs with nobody signed in."
} else {
    "No Bluetooth device at all was heard, so the scan may be dead."
};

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

fn claim_name(id: &ClockId) -> String {
    format!("{}/link", store::folder(id))
}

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

    /// Lets the device finish drawing. The record tells of a hold whose process or link is gone.
    pub async fn await_hold(&mut self) -> Result<()> {
        let own = lock(&self.device.status).held_for();
        let recorded = || self.state().ok()?.record.held_for(self.env.host.now());
        // Without the claim, the wait for it comes first.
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
        if let Some(found) = &mut self.found {
            (found.sighting, found.since) = (None, Instant::now());
        }
        Ok(())
    }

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

    fn share_failure<R>(&mut self, result: Result<R>) -> Result<R> {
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

    async fn claim(&mut self, done: impl Fn(&State) -> bool) -> Result<bool> {
        let mut found = match self.device.bound(&self.env)?.cloned() {
            Some(id) => Found {
                id,
                sighting: None,
                since: Instant::now(),
            },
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
            // The other process has our patience anew whenever it gets on.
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
            // That wait was for the other process, and not for the device.
            (found.sighting, found.since) = (None, Instant::now());
        }
        (self.connection.claim, self.found) = (Some(claim), Some(found));
        Ok(waited)
    }

    async fn open(&mut self) -> Result<()> {
        let known = || {
            Some(Found {
                id: self.device.id.get()?.clone(),
                sighting: None,
                since: Instant::now(),
            })
        };
        let Some(Found {
            id,
            sighting,
            since,
        }) = self.found.take().or_else(known)
        else {
            return Err(Error::LinkDropped);
        };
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

    /// The one clock in range, or the one that another process binds meanwhile.
    async fn discover(&self) -> Result<Found> {
        let (mut since, patience) = (Instant::now(), self.env.settings.connect_timeout);
        let none = || Error::NoClockSeen {
            seconds: patience.as_secs_f64(),
        };
        let mut found: Vec<_> = self.held()?.into_iter().map(|id| (id, None)).collect();
        let mut until = since + patience;
        let scan = timeout_at(until, self.env.radio.scan(self.ticket.purpose)).await;
        let (mut scan, mut looking_around) = (scan.map_err(|_| none())??, false);
        while let Ok(seen) = timeout_at(until, scan.seen()).await {
            if let Some(id) = self.device.bound(&self.env)? {
                return Ok(Found {
                    id: id.clone(),
                    sighting: None,
                    since: Instant::now(),
                });
            }
            for sighting in seen? {
                let new = ClockId::of(&sighting)
                    .filter(|id| !found.iter().any(|(known, _)| known.is(id)));
                found.extend(new.map(|id| (id, Some(sighting))));
            }
            if !found.is_empty() && !std::mem::replace(&mut looking_around, true) {
                (until, since) = (Instant::now() + LOOK_AROUND, since + LOOK_AROUND);
            }
            self.give_way()?;
            if timeout_at(until, sleep(SCAN_POLL)).await.is_err() {
                break;
            }
        }
        if found.len() > 1 {
            let name = |(id, _): &(ClockId, _)| match id.address {
                Some(address) => format!("{} ({address})", id.name()),
                None => id.name().to_owned(),
            };
            let names = found.iter().map(name).collect::<Vec<_>>().join(", ");
            let problem =
                format!("several clocks are in range; name one here or with --mac: {names}");
            return Err(Error::invalid("device", problem));
        }
        let (id, sighting) = found.pop().ok_or_else(none)?;
        Ok(Found {
            id,
            sighting,
            since,
        })
    }

    /// The clocks that some process holds. They are in range, but do not advertise.
    fn held(&self) -> Result<Vec<ClockId>> {
        let documents = &self.env.store.documents;
        let mut known = documents.get(&store::known())?.unwrap_or_default();
        known.retain(|id| id.is_clock() && documents.store.is_held(&claim_name(id)));
        Ok(known)
    }

    /// The runner stops listening for a device as soon as a call wants it.
    fn give_way(&self) -> Result<()> {
        let is_wanted = || {
            self.device.queue.calls() > 0
                || self
                    .connection
                    .claim
                    .as_ref()
                    .is_some_and(|claim| claim.is_wanted())
        };
        match self.ticket.purpose == Purpose::Background && is_wanted() {
            true => Err(Error::Stopped),
            false => Ok(()),
        }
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

    async fn find(&self, id: &ClockId, attempt: &mut Option<String>) -> Result<Sighting> {
        let mut scan = self.env.radio.scan(self.ticket.purpose).await?;
        loop {
            let heard = scan.seen().await?;
            match heard.into_iter().find(|seen| id.is_seen_in(seen)) {
                Some(sighting) if id.driver().awaits_advertisement(&sighting) => {
                    attempt.get_or_insert("it was heard, but did not advertise its model".into());
                }
                Some(sighting) => return Ok(sighting),
                None => {}
            }
            // It may be silent because a call by its real name has the link.
            if self.device.is_superseded(&self.env) {
                return Err(Error::Relearnt);
            }
            sleep(SCAN_POLL).await;
            self.give_way()?;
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

/// Every device that is heard within `time`.
pub async fn listen(env: &Env, time: Duration) -> Result<Vec<Sighting>> {
    let until = Instant::now() + time;
    let listening = async {
        let mut scan = env.radio.scan(Purpose::Call).await?;
        // Asking is what starts the scan again, should the system have lost it.
        while Instant::now() + LISTEN_POLL < until {
            sleep(LISTEN_POLL).await;
            scan.seen().await?;
        }
        sleep_until(until).await;
        scan.seen().await
    };
    env.closing
        .run_until_cancelled(listening)
        .await
        .unwrap_or(Err(Error::Stopped))
}

//! Listening for devices: for one that is known, for the one clock in range, or for all.

use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::{
    claim::claim_name,
    session::{Found, Session},
};
use crate::{
    app::{env::Env, store},
    domain::{
        error::{Error, Result},
        identity::{ClockId, Sighting},
    },
    ports::Purpose,
};

const SCAN_POLL: Duration = Duration::from_millis(100);
const LISTEN_POLL: Duration = Duration::from_secs(1);
/// How long to listen for a second clock before binding the first.
const LOOK_AROUND: Duration = Duration::from_secs(2);

impl Session {
    pub(super) async fn find(
        &self,
        id: &ClockId,
        attempt: &mut Option<String>,
    ) -> Result<Sighting> {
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

    /// The one clock in range, or the one that another process binds meanwhile.
    pub(super) async fn discover(&self) -> Result<Found> {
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
                return Ok(Found::unheard(id.clone()));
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

//! Which family a device is of. Its advertisement picks a candidate and its services decide,
//! before anything is written.

use super::session::Session;
use crate::{
    app::store,
    domain::{
        drivers::{DRIVERS, Driver},
        error::{Error, Result, quote},
        identity::{ClockId, Sighting, is_clock_name},
    },
    ports::Link,
};

/// The family that a device's advertisement speaks for.
pub fn candidate(sighting: &Sighting) -> Option<&'static dyn Driver> {
    DRIVERS
        .iter()
        .copied()
        .find(|driver| driver.recognise(sighting).is_some())
}

fn foreign(id: &ClockId, why: String) -> Error {
    Error::ForeignDevice {
        device: id.address.map_or_else(|| id.name().into(), String::from),
        why,
    }
}

async fn by_services(id: &ClockId, link: &dyn Link) -> Result<&'static dyn Driver> {
    let services = link.services();
    let is_offered = |driver: &&&dyn Driver| {
        driver.services().required.iter().all(|wanted| {
            services
                .iter()
                .any(|(service, all)| *service == wanted.service && all.contains(&wanted.uuid))
        })
    };
    let offered: Vec<_> = DRIVERS.iter().filter(is_offered).collect();
    // Windows reports a link that failed during discovery as services that are empty.
    let is_empty = id.driver().services().required.iter().any(|wanted| {
        services
            .iter()
            .any(|(service, all)| *service == wanted.service && all.is_empty())
    });
    match offered[..] {
        [only] => Ok(*only),
        [] if is_empty || !link.is_connected().await => Err(Error::Bluetooth(
            "discovering services: the link failed".into(),
        )),
        [] => Err(foreign(
            id,
            "it lacks the services of every family that ppclock drives".into(),
        )),
        _ => Err(foreign(
            id,
            "it has the services of several families".into(),
        )),
    }
}

impl Session {
    /// A link on which the device has shown itself to be of the family that `id` says.
    pub(super) async fn link_to(&self, id: &ClockId, sighting: &Sighting) -> Result<Box<dyn Link>> {
        let (own, heard) = (id.driver(), candidate(sighting));
        let is_other = |driver: &&dyn Driver| driver.family() != own.family();
        if let Some(other) = heard.filter(is_other) {
            return Err(self.take_for(other, id, sighting).await?);
        }
        let mut link = self.env.radio.connect(sighting).await?;
        let name = sighting.name.as_deref().or(link.name()).map(str::to_owned);
        match (Some(by_services(id, &*link).await?).filter(is_other), name) {
            (Some(other), _) if heard.is_none() => Err(self.take_for(other, id, sighting).await?),
            (Some(other), _) => Err(foreign(
                id,
                format!(
                    "it advertises as {}, but has the services of {}",
                    own.family(),
                    other.family()
                ),
            )),
            // A clock chosen by address may be nameless, but not of another name.
            (None, Some(name)) if id.is_clock() && !is_clock_name(&name) => Err(foreign(
                id,
                format!(
                    "its name is {}, which does not start with NRF-",
                    quote(&name)
                ),
            )),
            (None, _) => link.subscribe(own.services().notifies).await.map(|()| link),
        }
    }

    /// An address that has never been reached was only assumed to be a clock's. From now on it
    /// stands for the device that it is. Returns what ends this attempt.
    async fn take_for(
        &self,
        driver: &dyn Driver,
        id: &ClockId,
        sighting: &Sighting,
    ) -> Result<Error> {
        let address = id.address.filter(|_| self.device.is_assumed(&self.env));
        let Some(address) = address.filter(|&address| sighting.address == Some(address)) else {
            let (seen, own) = (driver.family(), id.driver().family());
            return Ok(foreign(
                id,
                format!("it is of the family {seen}, not {own}"),
            ));
        };
        let (old, new) = (
            id.clone(),
            driver.naming().id_of(sighting.name.as_deref(), address),
        );
        self.env
            .offload(move |env| store::rename(&env.store, &old, &new))
            .await?;
        Ok(Error::Relearnt)
    }

    /// Removes the folder that an address had while it was taken for a clock's.
    pub(super) async fn forget_if_superseded(&self) {
        let is_superseded = |_: &&ClockId| self.device.is_superseded(&self.env);
        if let Some(id) = self.device.id.get().filter(is_superseded).cloned()
            && let Err(error) = self
                .env
                .offload(move |env| store::forget(&env.store, &id))
                .await
        {
            tracing::warn!(%error, "a folder that is no longer needed stays");
        }
    }
}

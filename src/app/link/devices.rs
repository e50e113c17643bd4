//! The devices that this process knows, and which one a call means.

use std::sync::{Arc, Mutex, OnceLock};

use super::device::Device;
use crate::{
    app::{env::Env, store},
    domain::{
        error::{Error, Result},
        identity::ClockId,
        settings::Settings,
    },
    mutex::lock,
};

/// Callers can name any address, so past this many the unused ones are forgotten.
const REMEMBERED: usize = 64;

#[derive(Default)]
pub struct Devices {
    default: OnceLock<Arc<Device>>,
    all: Mutex<Vec<Arc<Device>>>,
}

impl Devices {
    pub fn resolve(&self, env: &Env, name: Option<&str>) -> Result<Arc<Device>> {
        let settings = &env.settings;
        if let Some(text) = name {
            let id = settings
                .identify(text)
                .map_err(|problem| Error::invalid("device", problem))?;
            return Ok(self.find_or_add(env, Some(&id)));
        }
        if let Some(device) = self.default.get() {
            // A call may have named this clock before it was bound; then both share that queue.
            return Ok(match device.bound(env)? {
                Some(id) if device.queue.is_empty() || device.is_superseded(env) => {
                    self.find_or_add(env, Some(id))
                }
                _ => device.clone(),
            });
        }
        let id = match (&settings.default_clock, &settings.clocks[..]) {
            (Some(id), _) => Some(id.clone()),
            (None, [only]) => Some(only.id.clone()),
            (None, _) => env.store.documents.get(&store::binding())?,
        };
        if id.is_none() && !settings.clocks.is_empty() {
            let names = settings.names();
            let problem = format!(
                "is needed, as the configuration has no `default`; it takes one of {names}"
            );
            return Err(Error::invalid("device", problem));
        }
        Ok(self
            .default
            .get_or_init(|| self.find_or_add(env, id.as_ref()))
            .clone())
    }

    pub fn all(&self) -> Vec<Arc<Device>> {
        lock(&self.all).clone()
    }

    pub fn find_or_add(&self, env: &Env, id: Option<&ClockId>) -> Arc<Device> {
        let alias = id.and_then(|id| store::alias(&env.store, id));
        if let (Some(old), Some(new)) = (id.filter(|id| id.is_clock()), &alias)
            && let Err(error) = store::finish_rename(&env.store, old, new)
        {
            tracing::warn!(%error, "cards that were saved for an address wait for their device");
        }
        let (settings, id) = (&env.settings, alias.as_ref().or(id));
        let mut all = lock(&self.all);
        let is_meant = |device: &&Arc<Device>| match (device.id.get(), id) {
            (Some(own), Some(id)) => {
                own == id
                    || (own.is_clock() == id.is_clock() && is_surely(device, own, id, settings))
            }
            (own, id) => own.is_none() && id.is_none(),
        };
        if let Some(device) = all.iter().find(is_meant) {
            return device.clone();
        }
        if all.len() >= REMEMBERED {
            all.retain(|device| Arc::strong_count(device) > 1 || device.named.is_some());
        }
        let device = Device::new(settings, id.cloned());
        all.push(device.clone());
        device
    }
}

/// Two addresses that end alike imply the same name. So a name and an address are one device only
/// if the configuration or `--mac` says so, or the device has answered to both.
fn is_surely(device: &Device, own: &ClockId, id: &ClockId, settings: &Settings) -> bool {
    match &lock(&device.status).sighting {
        Some(seen) => own.is(id) && (id.address.is_none() || id.is_seen_in(seen)),
        None => {
            own.is(id) && (device.named.is_some() || settings.default_clock.as_ref() == Some(own))
        }
    }
}

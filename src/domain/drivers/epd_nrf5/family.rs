//! The tag as a [`Driver`].

use super::{
    command::{EPD, LONGEST_WRITE, SERVICE, hazard},
    greeting::{Greeting, Tag},
    player::Player,
    script,
};
use crate::domain::{
    drivers::{
        Capabilities, DeviceState, Driver, Exchange, Facts, Request, Services, checks::check_raw,
    },
    error::{Error, Result},
    face::FaceKind,
    identity::{Naming, Sighting},
    panel::Panel,
};

pub struct EpdNrf5;

impl Driver for EpdNrf5 {
    fn family(&self) -> &'static str {
        "epd-nrf5"
    }

    fn naming(&self) -> Naming {
        Naming {
            prefix: "NRF_EPD_",
            digits: 4,
        }
    }

    fn recognise(&self, sighting: &Sighting) -> Option<Facts> {
        let is_named = |name: &str| name.starts_with(self.naming().prefix);
        let is_ours = sighting.advertised.services.contains(&SERVICE)
            || sighting.name.as_deref().is_some_and(is_named);
        is_ours.then(Facts::default)
    }

    fn services(&self) -> Services {
        Services {
            required: &[EPD],
            notifies: EPD,
            longest_write: LONGEST_WRITE,
        }
    }

    fn capabilities(&self, _: Panel) -> Capabilities {
        Capabilities {
            faces: 1,
            // Its clock refreshes the whole panel every minute, which wears it.
            rests_on: Some(FaceKind::Calendar),
            ..Capabilities::default()
        }
    }

    fn start(&self, request: &Request, device: &DeviceState) -> Result<Box<dyn Exchange>> {
        if let Request::Raw { bytes, .. } = request {
            let allowed = device.profile.allow_dangerous;
            check_raw(bytes, LONGEST_WRITE, hazard(bytes), allowed)
                .map_err(|problem| Error::invalid("data_hex", problem))?;
        }
        match (request, device.record.memo.read::<Tag>()) {
            (Request::Greet, _) => Ok(Box::new(Greeting::new(device))),
            (_, Some(tag)) => Ok(Box::new(Player::new(
                script::steps(request, tag, device)?,
                tag.version,
            ))),
            // A check before the first link has nothing more to refuse.
            (_, None) if device.sighting.is_none() || !request.writes() => {
                Ok(Box::new(Player::default()))
            }
            (_, None) => Err(Error::Device("has not told its model".into())),
        }
    }
}

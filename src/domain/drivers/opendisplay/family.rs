//! The board as a [`Driver`].

use super::{
    command::{CHARACTERISTIC, CONFIG, LONGEST_WRITE, check_write},
    config::Reader,
    known::Known,
    queries::{Greeting, Inquiry},
    status::{COMPANY, Status},
    upload::Upload,
};
use crate::domain::{
    drivers::{
        Capabilities, DeviceState, Driver, Exchange, Facts, RawChannel, Request, Role, Services,
        Write,
        dialogue::{Nothing, Raw, exchange},
    },
    error::{Error, Result},
    gatt::WriteKind,
    identity::{Naming, Sighting},
    panel::Panel,
    render::palette::Palette,
};

const NAMING: Naming = Naming {
    prefix: "OD",
    digits: 6,
};

pub struct OpenDisplay;

impl Driver for OpenDisplay {
    fn family(&self) -> &'static str {
        "opendisplay"
    }

    fn naming(&self) -> Naming {
        NAMING
    }

    fn recognise(&self, sighting: &Sighting) -> Option<Facts> {
        let is_ours = sighting.advertised.manufacturer_data.contains_key(&COMPANY)
            || sighting
                .name
                .as_deref()
                .is_some_and(|name| NAMING.fits(name));
        is_ours.then(|| {
            status(sighting)
                .map(|status| status.facts(None))
                .unwrap_or_default()
        })
    }

    fn services(&self) -> Services {
        Services {
            required: &[CHARACTERISTIC],
            notifies: CHARACTERISTIC,
            longest_write: LONGEST_WRITE,
        }
    }

    fn capabilities(&self, panel: Panel) -> Capabilities {
        Capabilities {
            checks_base: panel.palette == Palette::Mono,
            ..Capabilities::default()
        }
    }

    fn start(&self, request: &Request, device: &DeviceState) -> Result<Box<dyn Exchange>> {
        let before = device.record.memo.read::<Known>();
        let known = || before.ok_or_else(|| Error::Device("has not told its panel".into()));
        Ok(match request {
            Request::Greet => exchange(Greeting {
                before,
                stated_scheme: device.stated.model.clone(),
                advertised: device.sighting.and_then(status),
                reader: Reader::default(),
            }),
            Request::Facts => exchange(Inquiry::new(known()?)),
            Request::Picture { frame, base, .. } => {
                exchange(Upload::new(frame, base.as_ref(), known()?)?)
            }
            Request::Raw { bytes, .. } => exchange(raw(bytes, device.profile.allow_dangerous)?),
            // The battery is in the advertisement.
            _ => exchange(Nothing),
        })
    }
}

fn status(sighting: &Sighting) -> Option<Status> {
    Status::decode(sighting.advertised.manufacturer_data.get(&COMPANY)?)
}

fn raw(bytes: &[u8], allow_dangerous: bool) -> Result<Raw> {
    check_write(bytes, allow_dangerous).map_err(|problem| Error::invalid("data_hex", problem))?;
    Ok(Raw {
        write: Write {
            to: CHARACTERISTIC,
            bytes: bytes.into(),
            kind: WriteKind::WithResponse,
            role: Role::Plain,
        },
        channel: RawChannel::Rxtx,
        // Another program on this host may be reading the configuration over the same link.
        is_secret: |bytes| bytes.get(1) == Some(&CONFIG),
    })
}

//! The label as a [`Driver`].

use std::time::Duration;

use super::{
    CONTROL, DATA,
    advertisement::{Advertisement, COMPANY},
    model::Model,
    upload::{Upload, write},
};
use crate::domain::{
    drivers::{
        Capabilities, DeviceState, Driver, Exchange, Facts, RawChannel, Report, Request, Role,
        Services,
        checks::check_raw,
        dialogue::{Dialogue, Nothing, Raw, Step, exchange},
    },
    error::{Error, Result, quote},
    identity::{Naming, Sighting},
    panel::Panel,
    record::{Effect, Memo},
};

const NAMING: Naming = Naming {
    prefix: "NEMR",
    digits: 8,
};
/// Its name just after the batteries go in.
const FIRST_NAME: &str = "PICKSMART";
const LONGEST_WRITE: usize = 244;
/// The reference client calls 2.2 V empty.
const LOW_MILLIVOLTS: u16 = 2400;
const AFTER_SUBSCRIBING: Duration = Duration::from_secs(1);

pub struct Gicisky;

impl Driver for Gicisky {
    fn family(&self) -> &'static str {
        "gicisky"
    }

    fn naming(&self) -> Naming {
        NAMING
    }

    fn recognise(&self, sighting: &Sighting) -> Option<Facts> {
        let is_named = |name: &str| NAMING.fits(name) || name == FIRST_NAME;
        match advertisement(sighting) {
            Some(heard) => Some(facts(heard, Model::find(heard.model, heard.firmware))),
            None => sighting
                .name
                .as_deref()
                .is_some_and(is_named)
                .then(Facts::default),
        }
    }

    fn awaits_advertisement(&self, sighting: &Sighting) -> bool {
        advertisement(sighting).is_none()
    }

    fn services(&self) -> Services {
        Services {
            required: &[CONTROL, DATA],
            notifies: CONTROL,
            longest_write: LONGEST_WRITE,
        }
    }

    fn capabilities(&self, _: Panel) -> Capabilities {
        Capabilities::default()
    }

    fn start(&self, request: &Request, device: &DeviceState) -> Result<Box<dyn Exchange>> {
        let unheard = || Error::Device("has not advertised its model".into());
        Ok(match request {
            Request::Greet => {
                let heard = device
                    .sighting
                    .and_then(advertisement)
                    .ok_or_else(unheard)?;
                let model = model(heard, device.stated.model.as_deref())?;
                exchange(Greeting {
                    facts: facts(heard, Some(model)),
                    memo: Memo::of(&(model.id, heard.firmware)),
                })
            }
            Request::Picture { frame, .. } => {
                let known = device.record.memo.read();
                let model = known.and_then(|(id, firmware)| Model::find(id, firmware));
                exchange(Upload::new(frame, model.ok_or_else(unheard)?)?)
            }
            Request::Raw { channel, bytes } => {
                exchange(raw(*channel, bytes, device.profile.allow_dangerous)?)
            }
            // The advertisement has told all that there is.
            _ => exchange(Nothing),
        })
    }
}

fn advertisement(sighting: &Sighting) -> Option<Advertisement> {
    Advertisement::decode(sighting.advertised.manufacturer_data.get(&COMPANY)?)
}

fn facts(heard: Advertisement, model: Option<Model>) -> Facts {
    Facts {
        model: Some(format!("{:04x}", heard.model)),
        firmware: Some(format!("{:04x}", heard.firmware)),
        battery_volts: Some(f64::from(heard.millivolts) / 1000.0),
        volts_are_low: heard.millivolts <= LOW_MILLIVOLTS,
        panel: model.map(|model| model.panel),
        ..Facts::default()
    }
}

fn model(heard: Advertisement, stated: Option<&str>) -> Result<Model> {
    match stated {
        Some(name) => Model::named(name, heard.firmware).ok_or_else(|| {
            let problem = format!("takes {}, not {}", Model::list(), quote(name));
            Error::invalid("model", problem)
        }),
        None => Model::find(heard.model, heard.firmware).ok_or_else(|| Error::UnknownModel {
            model: format!("{:04x}", heard.model),
            lines: format!(
                "model = \"0033\"  # the one that it is like: {}",
                Model::list()
            ),
        }),
    }
}

fn raw(channel: RawChannel, bytes: &[u8], allow_dangerous: bool) -> Result<Raw> {
    let hazard = match bytes {
        [0x19, ..] => Some("19 changes the label's address"),
        [0x40, ..] => Some("40 overwrites the label's settings"),
        _ => None,
    };
    check_raw(bytes, LONGEST_WRITE, hazard, allow_dangerous)
        .map_err(|problem| Error::invalid("data_hex", problem))?;
    let (to, channel) = match channel {
        RawChannel::Alt | RawChannel::Rxtx => (CONTROL, RawChannel::Rxtx),
        RawChannel::Epd => (DATA, RawChannel::Epd),
    };
    Ok(Raw {
        write: write(to, bytes.into(), Role::Plain),
        channel,
        is_secret: |_| false,
    })
}

struct Greeting {
    facts: Facts,
    memo: Memo,
}

impl Dialogue for Greeting {
    fn open(&mut self, _: usize, report: &mut Report) -> Result<Step> {
        report.facts = self.facts.clone();
        Ok(Step::Wait(AFTER_SUBSCRIBING))
    }

    fn silence(&mut self, _: &mut Report) -> Result<Step> {
        Ok(Step::Finish(vec![Effect::Remember(self.memo.clone())]))
    }
}

//! The screen and the slots, as pictures with addresses.

use std::sync::Arc;

use super::{core::Core, snapshots};
use crate::{
    domain::{cards::SlotId, error::Result, render::frame::Frame, settings::Settings},
    ports::Resource,
};

struct Place {
    resource: Resource,
    device: Option<String>,
    slot: Option<SlotId>,
}

pub fn list(settings: &Settings) -> Vec<Resource> {
    places(settings).map(|place| place.resource).collect()
}

pub async fn read(core: Arc<Core>, uri: String) -> Option<Result<Vec<u8>>> {
    let Place { device, slot, .. } =
        places(&core.env.settings).find(|place| place.resource.uri == uri)?;
    let devices = core.devices.clone();
    let png = core.env.draw(move |env, cancel| {
        let device = devices.resolve(env, device.as_deref())?;
        snapshots::with_state(env, &device, |state| {
            let artwork = match slot {
                Some(slot) => snapshots::slot(env, &device, state, slot, cancel)?,
                None => snapshots::screen(env, &device, state)?,
            };
            let screen = device.setup(env, state).screen;
            let white = || Frame::white(screen.size(), screen.panel.palette);
            Ok(env
                .pictures
                .png(&artwork.map_or_else(white, |artwork| artwork.colour)))
        })
    });
    Some(png.await)
}

/// Those of the default clock, then, if there are several, those of each.
fn places(settings: &Settings) -> impl Iterator<Item = Place> {
    let several = settings.clocks.len() > 1;
    let default = (!several || settings.default_clock.is_some()).then_some(None);
    let named = settings.clocks.iter().filter(move |_| several).map(Some);
    default.into_iter().chain(named).flat_map(|clock| {
        std::iter::once(None)
            .chain(SlotId::ALL.map(Some))
            .map(move |slot| {
                let (path, name, what) = match slot {
                    Some(slot) => (
                        format!("slots/{slot}"),
                        format!("slot {slot}"),
                        "The picture in this slot",
                    ),
                    None => (
                        "screen".into(),
                        "screen".into(),
                        "The last picture sent, by the host's record",
                    ),
                };
                let (path, name) = match clock {
                    Some(clock) => (
                        format!("clocks/{}/{path}", clock.id.name()),
                        format!("{}: {name}", clock.name),
                    ),
                    None => (path, name),
                };
                let description = format!("{what}; white if none is kept");
                Place {
                    resource: Resource {
                        uri: format!("ppclock://{path}"),
                        name,
                        description,
                    },
                    device: clock.map(|clock| clock.name.clone()),
                    slot,
                }
            })
    })
}

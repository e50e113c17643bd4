//! The clock as a [`Driver`]: how it is recognised, and which script each request is.

use super::{
    command::{Channel, check_write},
    label::label_cells,
    planes::Planes,
    player::Player,
    script::Script,
    step::Repeat,
    target::Target,
    transfer::Transfer,
};
use crate::domain::{
    drivers::{
        capabilities::Capabilities,
        driver::{DeviceState, Driver, Services},
        exchange::Exchange,
        facts::Facts,
        request::{RawChannel, Request, WhichFace},
    },
    error::{Error, Result},
    face::{Face, FaceKind},
    identity::{Naming, Sighting},
    panel::Panel,
    profile::{ModeName, Toggle},
    record::{Buffer, Effect},
    schema::name_of,
};

pub struct Pingping;

impl Driver for Pingping {
    fn family(&self) -> &'static str {
        "pingping"
    }

    fn naming(&self) -> Naming {
        Naming::CLOCK
    }

    fn recognise(&self, sighting: &Sighting) -> Option<Facts> {
        sighting.is_clock().then(Facts::default)
    }

    fn services(&self) -> Services {
        const EPD: crate::domain::gatt::Characteristic = Channel::Epd.characteristic();
        Services {
            required: const { &[EPD, Channel::Rxtx.characteristic()] },
            notifies: EPD,
            longest_write: Channel::Epd.limit(),
        }
    }

    fn capabilities(&self, panel: Panel) -> Capabilities {
        Capabilities {
            faces: 3,
            rests_on: None,
            switches: true,
            keeps_picture: true,
            checks_base: false,
            inset: Target::of(panel, Buffer::Inset).map(|target| target.size),
            label_cells: Some(label_cells),
        }
    }

    fn start(&self, request: &Request, device: &DeviceState) -> Result<Box<dyn Exchange>> {
        Ok(Box::new(Player::new(script(request, device)?, device)))
    }
}

fn script(request: &Request, device: &DeviceState) -> Result<Script> {
    let DeviceState {
        panel,
        profile,
        record,
        ..
    } = *device;
    let target = |buffer| {
        let none = || Error::Internal(format!("a {} panel has no inset", panel.size));
        Target::of(panel, buffer).ok_or_else(none)
    };
    let face = |kind, which| Script::face(profile, kind, which, record.face(kind));
    Ok(match request {
        Request::Picture {
            frame,
            base,
            enter_mode,
        } => {
            let target = target(Buffer::Screen)?;
            let picture = Script::picture(Transfer {
                base: base.as_ref().map(|base| Planes::pack(base, target)),
                ..Transfer::new(frame, target)
            });
            match enter_mode {
                false => picture,
                // The mode command redraws the buffer, so a torn one is filled first.
                true if record.torn.contains(&Buffer::Screen) => {
                    picture.then(Script::picture_mode(profile))
                }
                true => Script::picture_mode(profile).then(picture),
            }
        }
        Request::Inset { frame, show } => {
            let inset = Script::picture(Transfer::new(frame, target(Buffer::Inset)?));
            match show {
                true => inset.then(face(FaceKind::Calendar, WhichFace::Numbered(Face::First))),
                false => inset,
            }
        }
        Request::Face(kind, which) => face(*kind, *which),
        Request::LastPicture => Script::picture_mode(profile),
        Request::OwnMode(mode) => {
            let writes = profile.modes.get(mode).map_or(&[][..], Vec::as_slice);
            let is_picture = !matches!(mode, ModeName::Mono | ModeName::Tricolor);
            Script::custom(
                writes,
                Repeat::IfUnsure,
                is_picture.then_some(Effect::UnknownPicture),
            )
        }
        Request::Time { zone, redraw } => Script::set_time(zone.clone(), *redraw),
        Request::Toggle(toggle) => {
            Script::toggle(profile, *toggle).ok_or_else(|| unknown(*toggle))?
        }
        Request::Sleep { on, start, end } => Script::sleep(*on, *start, *end),
        Request::Countdown { kind, date, label } => Script::countdown(*kind, *date, label.as_ref()),
        Request::CountdownOff => Script::countdown_off(),
        Request::Raw { channel, bytes } => {
            let channel = match channel {
                RawChannel::Alt | RawChannel::Rxtx => Channel::Rxtx,
                RawChannel::Epd => Channel::Epd,
            };
            check_write(channel, bytes, profile.allow_dangerous)
                .map_err(|problem| Error::invalid("data_hex", problem))?;
            Script::raw(channel, bytes.clone())
        }
        Request::Greet => Script::default(),
        Request::Facts => Script::facts(),
        Request::Battery => Script::battery(),
    })
}

fn unknown(toggle: Toggle) -> Error {
    let name = name_of(toggle);
    let problem = format!(
        "no bytes are known for {name}, and a guess can erase a clock. If you know your firmware's, add \
         these lines to the configuration, with the byte for XX:\n[profile.toggles]\n{name} = [\"XX\", \"e2\"]"
    );
    Error::invalid("name", problem)
}

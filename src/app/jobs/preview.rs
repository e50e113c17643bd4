//! An edit's picture, with nothing stored or sent.

use super::{
    edit::{expected_state, try_out},
    job::{Delivery, Done, Proposal, ScreenEdit},
};
use crate::{
    app::{env::Env, link::Device, presenter::compose, reply::Reply},
    domain::{
        cancel::Cancel,
        cards::Due,
        error::{Error, Result},
    },
};

/// `device` is `None` if the call does not say which of several it means.
pub fn preview(
    env: &Env,
    device: Option<&Device>,
    edit: &dyn ScreenEdit,
    cancel: &Cancel,
) -> Result<Reply> {
    let (state, setup, before) = expected_state(env, device)?;
    let Proposal { change, findings } = edit.propose(env, &setup, &before, cancel)?;
    let (tried, refusal) = match try_out(env, &state, &setup, &before, change.clone()) {
        Ok(tried) => (tried, None),
        Err(error) => (
            try_out(env, &state, &setup, &before, change.forced())?,
            Some(error),
        ),
    };
    let ((change, mut after), now) = (tried, env.host.now());
    after.retain_parts(|_, part| {
        part.holder()
            .is_none_or(|holder| *holder == env.store.process.id)
    });
    let due = match after.get(&change.card) {
        Some(card) => Due::of(vec![card.clone()], after.mono, setup.screen.size()),
        None => state.due(&after, now, &setup.zone.rules),
    };
    let mono = due.mono || !setup.screen.panel.palette.has_colour();
    let frame = match edit.artwork() {
        Some(artwork) => artwork.frame(due.mono),
        None if due.face().is_some() => {
            return Err(Error::invalid(
                "preview",
                "cannot show a face, which the device draws by itself",
            ));
        }
        None => {
            let (id, scene) = (
                device.and_then(|device| device.id.get()),
                state.scene(due, now),
            );
            compose(env, id, &setup, &scene, now, cancel)
                .map_err(|(_, error)| error)?
                .artwork
                .colour
        }
    };
    let delivery = Delivery {
        mono: Some(mono),
        ..Delivery::previewing(&frame)
    };
    let reply = edit.reply(Done {
        change,
        findings,
        setup,
        before,
        after,
        record: state.record,
        saved: None,
        delivery,
    });
    Ok(reply
        .warning(refusal.map(|error| format!("Without preview this is refused. {error}")))
        .warning(device.and_then(|device| device.panel_warning(env)))
        .with_png(Some(env.pictures.png(&frame)))
        .on_device(device.and_then(Device::name)))
}

//! Drawing a scene.

use jiff::Timestamp;

use crate::{
    app::{env::Env, link::Device, setup::Setup},
    domain::{
        cancel::Cancel,
        cards::{Artwork, Blob, Body, Layer, Live, check_size},
        content::{self, Moment, Page},
        error::{Error, Result},
        identity::ClockId,
        render::{
            frame::{Frame, Size},
            marks,
        },
        state::{Scene, State},
    },
};

pub struct Composed {
    /// Upright, as the screen shows it; for an inset, only that.
    pub artwork: Artwork,
    /// A blob that is this very picture, if there is one already.
    pub same_as: Option<Blob>,
    /// When time alone changes it.
    pub until: Option<Timestamp>,
    /// How many pages each layer has.
    pub pages: Vec<usize>,
}

/// An error comes with the index of its layer.
pub fn compose(
    env: &Env,
    id: Option<&ClockId>,
    setup: &Setup,
    scene: &Scene,
    now: Timestamp,
    cancel: &Cancel,
) -> Result<Composed, (usize, Error)> {
    let (due, size) = (&scene.due, setup.screen.size());
    let mut composed = Composed {
        artwork: Artwork::white(size, setup.screen.panel.palette),
        same_as: None,
        until: None,
        pages: vec![1; due.layers.len()],
    };
    for (index, (Layer { card, part, rect }, &(turn, stale_since))) in
        due.layers.iter().zip(&scene.moments).enumerate()
    {
        let failed = |error| (index, error);
        let artwork = match &part.body {
            Body::Face(..) => continue,
            Body::Inset(artwork) => {
                let inset: Artwork = env.store.load(id, artwork).map_err(failed)?;
                composed.artwork = Artwork::white(inset.colour.size(), inset.colour.palette());
                inset
            }
            Body::Drawn { artwork, .. } => {
                let loaded = env.store.load(id, artwork).map_err(failed)?;
                check_size(card, &part.body, size).map_err(failed)?;
                composed.same_as = Some(artwork.clone())
                    .filter(|_| due.layers.len() == 1 && part.area.is_none() && !scene.battery_low);
                loaded
            }
            Body::Live(live) => {
                let moment = Moment {
                    now: now.to_zoned_datetime(setup.zone.rules.clone()),
                    turn,
                    stale_since,
                };
                let page = draw_live(env, id, setup, live, rect.size(), &moment, cancel)
                    .map_err(failed)?;
                composed.until = composed.until.into_iter().chain(page.until).min();
                composed.pages[index] = page.pages;
                page.drawing.into()
            }
        };
        composed.artwork.add(part.name(), *rect, artwork, due.mono);
    }
    if scene.battery_low {
        marks::low_battery(&mut composed.artwork.colour, due.mono);
    }
    Ok(composed)
}

pub fn draw_live(
    env: &Env,
    id: Option<&ClockId>,
    setup: &Setup,
    live: &Live,
    size: Size,
    moment: &Moment,
    cancel: &Cancel,
) -> Result<Page> {
    let (content, data) = (
        env.store.load(id, &live.content)?,
        env.store.load(id, &live.data)?,
    );
    let mut renderer = setup.renderer(env, &live.caller, cancel);
    renderer.lang = live.lang;
    content::draw(&content, &data, size, moment, &renderer)
}

/// The last picture sent, from its copy, as the panel takes it.
pub(super) fn last_frame(env: &Env, device: &Device, state: &State) -> Option<Frame> {
    let last = state.last_picture.as_ref()?;
    let copy: Artwork = device.load(env, &last.copy).ok()?;
    Some(state.screen.for_panel(&copy.frame(last.mono)))
}

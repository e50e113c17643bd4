//! A device's screen, zone and language, from whichever of the configuration, the flags, the
//! store and the host decides each.

use serde::Serialize;

use super::env::Env;
use crate::domain::{
    caller::Caller,
    cancel::Cancel,
    cards::{Card, Due, Layer},
    panel::Screen,
    render::{lang::Lang, layout::Renderer, picture::PictureOptions},
    settings::NamedClock,
    state::State,
    zone::Zone,
};

#[derive(Clone)]
pub struct Setup {
    pub screen: Screen,
    pub zone: Zone,
    pub zone_source: ZoneSource,
    pub lang: Lang,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ZoneSource {
    Argument,
    Config,
    Flag,
    /// The last one given for this clock.
    Remembered,
    Host,
}

impl Setup {
    /// For a call. `named` is the device's part of the configuration.
    pub fn for_call(env: &Env, named: Option<&NamedClock>, state: &State) -> Self {
        let settings = &env.settings;
        let configured = named
            .and_then(|named| named.zone.as_ref())
            .or(settings.configured_zone.as_ref());
        let (zone, zone_source) = match (configured, &settings.zone) {
            (Some(zone), _) => (zone.clone(), ZoneSource::Config),
            (None, Some(zone)) => (zone.clone(), ZoneSource::Flag),
            _ if state.zone_given => (
                env.store.zone(state.zone.as_deref()),
                ZoneSource::Remembered,
            ),
            _ => (env.store.zone(None), ZoneSource::Host),
        };
        Self {
            screen: Self::screen_for_call(env, named, state),
            zone,
            zone_source,
            lang: named
                .and_then(|named| named.lang)
                .or(settings.lang)
                .unwrap_or_else(|| env.host.lang()),
        }
    }

    pub fn screen_for_call(env: &Env, named: Option<&NamedClock>, state: &State) -> Screen {
        let orientation = named
            .and_then(|named| named.orientation)
            .or(env.settings.orientation);
        Screen {
            panel: state
                .learnt
                .or(named.and_then(|named| named.panel))
                .unwrap_or(env.settings.panel),
            orientation: orientation.or(state.screen.orientation),
        }
    }

    /// As the last call left it, for whichever process draws the cards.
    pub fn stored(env: &Env, state: &State) -> Self {
        Self {
            screen: state.screen,
            zone: env.store.zone(state.zone.as_deref()),
            zone_source: ZoneSource::Remembered,
            lang: env.settings.lang.unwrap_or_else(|| env.host.lang()),
        }
    }

    pub fn remember_zone(&self, state: &mut State) {
        state.zone = self.zone.lasting_name();
        state.zone_given = self.zone_source != ZoneSource::Host;
    }

    pub fn remember(&self, state: &mut State) {
        state.screen = self.screen;
        self.remember_zone(state);
    }

    /// The parts of a card, each where it lies when the card has the screen to itself.
    pub fn layers(&self, card: Option<&Card>) -> Vec<Layer> {
        Due::of(
            card.into_iter().cloned().collect(),
            false,
            self.screen.size(),
        )
        .layers
    }

    pub fn renderer<'a>(&self, env: &'a Env, caller: &'a Caller, cancel: &Cancel) -> Renderer<'a> {
        Renderer {
            typesetter: &*env.typesetter,
            pictures: &*env.pictures,
            caller,
            options: PictureOptions {
                gamma: env.settings.profile.gamma,
                ..PictureOptions::default()
            },
            today: self.zone.rules.to_datetime(env.host.now()).date(),
            palette: self.screen.panel.palette,
            lang: self.lang,
            cancel: cancel.clone(),
        }
    }
}

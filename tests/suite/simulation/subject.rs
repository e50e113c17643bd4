//! The device that a schedule is played on.

use ppclock::{
    adapters::fake::{AnyFake, Behaviour, FAKES, Fake, FakeFirmware, epd_nrf5::Tag},
    domain::{
        identity::{Address, ClockId},
        panel::Stated,
        render::palette::Palette,
        settings::{NamedClock, Settings},
    },
};

const ADDRESS: Address = Address([0xff, 0xff, 0x12, 0x34, 0x56, 0x78]);

/// A device of the family at this place in `FAKES`, with the clock's panel, which `settings` then
/// name. Where they named the clock, they give its bare address. For odd seeds an OpenDisplay board
/// is mono, and so takes partial refreshes.
pub fn another(
    family: usize,
    seed: u64,
    behaviour: &Behaviour,
    settings: &mut Settings,
) -> (ClockId, AnyFake) {
    let (driver, make) = FAKES[family];
    let (id, mut stated) = (driver.naming().id(ADDRESS), Stated::default());
    // None of them can be driven without its notifications.
    let behaviour = Behaviour {
        notifies_nothing: false,
        ..behaviour.clone()
    };
    let fake = match driver.family() {
        "epd-nrf5" => {
            let mut tag = Tag::of_model(None).unwrap();
            (tag.number, tag.model.panel, stated.panel) =
                (0xee, settings.panel, Some(settings.panel));
            Fake::of(&id, tag, behaviour).any()
        }
        "gicisky" => {
            // It takes parts of one length only.
            make(
                &id,
                Some("0033"),
                Behaviour {
                    mtu: Some(247),
                    ..behaviour
                },
            )
            .unwrap()
        }
        "opendisplay" if seed % 2 == 1 => {
            settings.panel.palette = Palette::Mono;
            make(&id, Some("296x128-mono"), behaviour).unwrap()
        }
        _ => make(&id, Some("296x128-red"), behaviour).unwrap(),
    };
    let named = settings
        .default_clock
        .take()
        .map_or(id.clone(), |_| ADDRESS.into());
    settings.clocks.push(NamedClock {
        name: "subject".into(),
        id: named,
        stated,
        panel: Some(settings.panel),
        orientation: None,
        lang: None,
        zone: None,
    });
    (id, fake)
}

//! The fake devices that `--simulate` puts in range.

use std::{str::FromStr, sync::Arc, time::Duration};

use ppclock::{
    adapters::fake::{Behaviour, FAKES, FakeClock, FakeRadio, Maker},
    domain::{
        drivers::{CLOCK, Driver, pingping::target},
        error::{Error, Result, quote},
        identity::{Address, ClockId},
        settings::Settings,
    },
    ports::Radio,
};

/// For a device of another family whose address is not given.
const ADDRESS: Address = Address([0xff, 0xff, 0x12, 0x34, 0x56, 0x78]);

/// `FAMILY`, `FAMILY:MODEL`, or nothing for our clock.
#[derive(Clone)]
pub struct Simulated {
    driver: &'static dyn Driver,
    model: Option<String>,
}

fn fake_of(family: &str) -> Result<(&'static dyn Driver, Maker), String> {
    let found = FAKES.iter().find(|(driver, _)| driver.family() == family);
    found.copied().ok_or_else(|| {
        let families: Vec<_> = FAKES.iter().map(|(driver, _)| driver.family()).collect();
        format!(
            "takes one of {}, not {}",
            families.join(", "),
            quote(family)
        )
    })
}

impl FromStr for Simulated {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (family, model) = match text.split_once(':') {
            Some((family, model)) => (family, Some(model)),
            None if text.is_empty() => (CLOCK.family(), None),
            None => (&*text, None),
        };
        let (driver, make) = fake_of(&family.replace('_', "-"))?;
        make(&driver.naming().id(ADDRESS), model, Behaviour::default())?;
        Ok(Self {
            driver,
            model: model.map(Into::into),
        })
    }
}

impl Simulated {
    fn is_clock(&self) -> bool {
        self.driver.family() == CLOCK.family()
    }

    /// As the flag takes it.
    pub fn text(&self) -> String {
        let model = self.model.iter().map(|model| format!(":{model}"));
        model.fold(self.driver.family().into(), |text, model| text + &model)
    }

    /// Each model has a store of its own, as its panel is remembered there.
    pub fn folder(&self) -> String {
        match self.is_clock() {
            true => "simulated".into(),
            false => format!(
                "simulated-{}",
                self.text()
                    .replace(|c: char| !c.is_ascii_alphanumeric(), "-")
            ),
        }
    }

    /// Makes the simulated device the one that calls reach. `is_named` is whether `--mac` was given.
    pub fn adjust(&self, settings: &mut Settings, is_named: bool) -> Result<()> {
        settings.simulated = true;
        // A fake draws at once.
        settings.profile.hold.get_or_insert(Duration::ZERO);
        if !self.is_clock() {
            let named = settings.default_clock.take().filter(|_| is_named);
            settings.default_clock = Some(self.own_id(named).map_err(refused)?);
        } else if let Some(model) = &self.model {
            settings.panel = target::panel(model).map_err(refused)?;
        }
        Ok(())
    }

    /// An address is taken for this family's, and a name has to be one of its.
    fn own_id(&self, named: Option<ClockId>) -> Result<ClockId, String> {
        match named {
            Some(id) if id.driver().family() == self.driver.family() => Ok(id),
            Some(id) if id.address.is_none() => Err(format!(
                "is {}, but {} is a name of {}",
                self.text(),
                id.name(),
                id.driver().family()
            )),
            _ => Ok(self
                .driver
                .naming()
                .id(named.and_then(|id| id.address).unwrap_or(ADDRESS))),
        }
    }

    /// A fake for each device that is named and, unless one is the default, a clock to be found.
    pub fn radio(&self, settings: &Settings) -> Result<Arc<dyn Radio>> {
        let default = settings.default_clock.clone();
        let default = default.or_else(|| (settings.clocks.len() != 1).then(FakeClock::usual_id));
        let is_default = |id: &ClockId| default.as_ref().is_some_and(|default| default.is(id));
        let mut ids: Vec<_> = settings.clocks.iter().map(|clock| &clock.id).collect();
        match ids.iter_mut().find(|id| is_default(id)) {
            Some(listed) => {
                *listed = default
                    .as_ref()
                    .filter(|_| !self.is_clock())
                    .unwrap_or(listed)
            }
            None => ids.extend(&default),
        }
        let fake = |id: &ClockId| {
            let behaviour = Behaviour {
                mtu: Some(247),
                ..Behaviour::default()
            };
            let named = settings.clocks.iter().find(|clock| clock.id.is(id));
            if id.is_clock() {
                let panel = named
                    .and_then(|named| named.panel)
                    .unwrap_or(settings.panel);
                return Ok(FakeClock::new(id, panel, behaviour).any());
            }
            let asked = self
                .model
                .as_deref()
                .filter(|_| !self.is_clock() && is_default(id));
            let model = asked.or(named.and_then(|named| named.stated.model.as_deref()));
            let (_, make) = fake_of(id.driver().family())?;
            make(&with_address(id), model, behaviour)
                .map_err(|problem| format!("the `model` of {} {problem}", id.name()))
        };
        let fakes = ids.into_iter().map(fake).collect::<Result<_, _>>();
        Ok(Arc::new(FakeRadio(fakes.map_err(refused)?)))
    }
}

/// A device that was given by its name gets an address that ends in the same digits.
fn with_address(id: &ClockId) -> ClockId {
    let mut id = id.clone();
    let (name, usual) = (id.name(), hex::encode(ADDRESS.0));
    let digits = id.driver().naming().digits;
    let implied = format!(
        "{}{}",
        &usual[..usual.len() - digits],
        &name[name.len() - digits..]
    );
    id.address = id.address.or(implied.parse().ok());
    id
}

fn refused(problem: String) -> Error {
    Error::invalid("--simulate", problem)
}

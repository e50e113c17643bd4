//! What the flags and the configuration come to.

use std::time::Duration;

use super::{
    identity::ClockId,
    panel::{Orientation, Panel, Stated},
    profile::Profile,
    render::lang::Lang,
    sources::SourceSettings,
    zone::Zone,
};

#[derive(Clone, Debug)]
pub struct Settings {
    pub clocks: Vec<NamedClock>,
    /// The clock for calls that name none: `--mac`, else the configuration's `default`.
    pub default_clock: Option<ClockId>,
    pub connect_timeout: Duration,
    /// Zero connects for each call.
    pub idle_timeout: Duration,
    /// The zone at the top of the configuration, which goes before `--tz`.
    pub configured_zone: Option<Zone>,
    pub zone: Option<Zone>,
    /// These three are for clocks that the configuration gives none.
    pub panel: Panel,
    pub orientation: Option<Orientation>,
    /// `None` is the host's.
    pub lang: Option<Lang>,
    /// The least time between redraws for new data and page turns.
    pub min_redraw: Duration,
    /// Whether a background process may be started.
    pub background: bool,
    pub sources: SourceSettings,
    pub profile: Profile,
    pub simulated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedClock {
    pub name: String,
    pub id: ClockId,
    /// A clock's. Other devices tell their own, or else it is `stated`.
    pub panel: Option<Panel>,
    pub stated: Stated,
    pub orientation: Option<Orientation>,
    pub lang: Option<Lang>,
    pub zone: Option<Zone>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            clocks: Vec::new(),
            default_clock: None,
            connect_timeout: Duration::from_secs(90),
            idle_timeout: Duration::from_secs(300),
            configured_zone: None,
            zone: None,
            orientation: None,
            lang: None,
            min_redraw: Duration::from_secs(300),
            background: true,
            sources: SourceSettings::default(),
            panel: Panel::default(),
            profile: Profile::default(),
            simulated: false,
        }
    }
}

impl Settings {
    pub fn named(&self, name: &str) -> Option<&NamedClock> {
        let name = name.trim().to_lowercase();
        self.clocks
            .iter()
            .find(|clock| clock.name.to_lowercase() == name)
    }

    /// A clock by its configured name, its address or its advertised name.
    pub fn identify(&self, text: &str) -> Result<ClockId, String> {
        if let Some(clock) = self.named(text) {
            return Ok(clock.id.clone());
        }
        text.parse().map_err(|problem| match self.names() {
            names if names.is_empty() => problem,
            names => format!("{problem}, nor a configured device ({names})"),
        })
    }

    pub fn names(&self) -> String {
        let names: Vec<_> = self
            .clocks
            .iter()
            .map(|clock| clock.name.as_str())
            .collect();
        names.join(", ")
    }

    /// Under which name a clock's screen test is kept. A simulated pass must never vouch
    /// for a real clock.
    pub fn screen_test_key(&self, id: &ClockId) -> String {
        let prefix = if self.simulated { "simulated-" } else { "" };
        format!("{prefix}{}", id.name())
    }
}

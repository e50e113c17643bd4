//! The flags that both binaries take, and the choice of adapters that follows from them.

pub mod background;
mod simulate;

use std::{path::PathBuf, sync::Arc, time::Duration};

use etcetera::BaseStrategy;
use ppclock::{
    adapters::{
        ble::Ble, config, fetch::Fetcher, files::Files, fonts::Fonts, pictures::Decoder,
        system::System,
    },
    app::{App, Ports, Surface},
    domain::{
        drivers::pingping::target,
        error::{Error, Result},
        panel::{Orientation, Panel},
        render::lang::Lang,
        settings::Settings,
        zone::Zone,
    },
};

use self::simulate::Simulated;

#[derive(clap::Args)]
#[command(next_help_heading = "Clock options")]
pub struct ClockFlags {
    /// The device's address, or a name such as NRF-5DBF28 [default: the one clock found]
    #[arg(long, global = true, value_name = "CLOCK")]
    mac: Option<String>,
    /// Seconds to wait for the device, in all, per connection
    #[arg(long, global = true, value_name = "SECONDS", default_value = "90", value_parser = seconds)]
    connect_timeout: Duration,
    /// Seconds until an idle link is closed; 0 connects for each call
    #[arg(long, global = true, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    idle_timeout: Duration,
    /// Hours (8, 5.75), +08:00 or an IANA name [default: as last given, else the host's]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, value_parser = config::zone)]
    tz: Option<Zone>,
    /// The screen: 400x300, 800x480, 296x128, 250x128 or 212x128
    #[arg(long, global = true, value_name = "SIZE", default_value = "400x300", value_parser = target::panel)]
    panel: Panel,
    /// How it hangs: landscape, portrait, or either with -flipped [default: as last given]
    #[arg(long, global = true, value_name = "WAY")]
    orientation: Option<Orientation>,
    /// The language of fixed labels: en, zh, zh-TW or ja [default: the host's]
    #[arg(long, global = true, value_name = "LANG")]
    lang: Option<Lang>,
    /// Where slots and the record are kept [default: the platform's]
    #[arg(long, global = true, value_name = "FOLDER", env = "PPCLOCK_STATE_DIR")]
    state_dir: Option<PathBuf>,
    /// The TOML configuration [default: the platform's]
    #[arg(long, global = true, value_name = "FILE", env = "PPCLOCK_CONFIG")]
    config: Option<PathBuf>,
    /// Use a fake clock or, as in --simulate=epd-nrf5:07, another device, with state of its own
    #[arg(long, global = true, value_name = "FAMILY[:MODEL]", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    simulate: Option<Simulated>,
}

/// A year is for ever here, and keeps sums of times far from overflow.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim()
        .parse()
        .ok()
        .filter(|seconds| (0.0..=31_536_000.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("takes a number of seconds, from 0 to a year")
}

impl ClockFlags {
    pub fn app(&self, surface: Surface) -> Result<App> {
        let settings = self.settings()?;
        let ports = Ports {
            radio: match &self.simulate {
                Some(simulated) => simulated.radio(&settings)?,
                None => Arc::new(Ble::default()),
            },
            host: Arc::new(System),
            store: Arc::new(Files::new(self.state_folder()?)),
            pictures: Arc::new(Decoder::new(std::env::current_exe().unwrap_or_default())),
            typesetter: Arc::new(Fonts::default()),
            fetch: Arc::new(Fetcher::default()),
            launcher: Arc::new(background::OwnProgram(self.for_background())),
        };
        Ok(App::new(ports, settings, surface))
    }

    /// The zone, the orientation and the language are in the store by then.
    fn for_background(&self) -> Vec<String> {
        let absolute = |path: &Option<PathBuf>| {
            Some(
                std::path::absolute(path.as_ref()?)
                    .ok()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let flags = [
            ("mac", self.mac.clone()),
            (
                "connect-timeout",
                Some(self.connect_timeout.as_secs_f64().to_string()),
            ),
            (
                "idle-timeout",
                Some(self.idle_timeout.as_secs_f64().to_string()),
            ),
            ("panel", Some(self.panel.size.to_string())),
            ("state-dir", absolute(&self.state_dir)),
            ("config", absolute(&self.config)),
            ("simulate", self.simulate.as_ref().map(Simulated::text)),
        ];
        flags
            .into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", value?)))
            .collect()
    }

    pub fn config_file(&self) -> Option<PathBuf> {
        self.config.clone().or_else(usual_config_file)
    }

    fn settings(&self) -> Result<Settings> {
        // A file that was asked for has to be there.
        let file = self
            .config_file()
            .filter(|file| self.config.is_some() || file.exists());
        let configured = file
            .map(|file| config::load(&file))
            .transpose()?
            .unwrap_or_default();
        let mac = self
            .mac
            .as_ref()
            .map(|mac| configured.identify(mac))
            .transpose();
        if self.connect_timeout.is_zero() {
            return Err(Error::invalid(
                "--connect-timeout",
                "takes more than 0 seconds",
            ));
        }
        let mut settings = Settings {
            default_clock: mac
                .map_err(|problem| Error::invalid("--mac", problem))?
                .or(configured.default_clock),
            connect_timeout: self.connect_timeout,
            idle_timeout: self.idle_timeout,
            zone: self.tz.clone(),
            panel: self.panel,
            orientation: self.orientation.or(configured.orientation),
            lang: self.lang.or(configured.lang),
            ..configured
        };
        if let Some(simulated) = &self.simulate {
            simulated.adjust(&mut settings, self.mac.is_some())?;
        }
        Ok(settings)
    }

    fn state_folder(&self) -> Result<PathBuf> {
        let folder = self.state_dir.clone().or_else(usual_state_folder);
        let folder = folder.ok_or_else(|| {
            Error::invalid("--state-dir", "is needed, as this user has no home folder")
        })?;
        Ok(match &self.simulate {
            Some(simulated) => folder.join(simulated.folder()),
            None => folder,
        })
    }
}

fn usual_config_file() -> Option<PathBuf> {
    let base = etcetera::base_strategy::choose_native_strategy().ok()?;
    let folder = match std::env::consts::OS {
        "macos" => base.data_dir(),
        _ => base.config_dir(),
    };
    Some(folder.join("ppclock").join("config.toml"))
}

pub fn usual_state_folder() -> Option<PathBuf> {
    let base = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some(match std::env::consts::OS {
        "macos" => base.data_dir().join("ppclock"),
        // Not in AppData, of which a Store app's children get a copy of their own. A store that
        // version 0.2.0 made there stays in use.
        "windows" => {
            let (usual, older) = (
                base.home_dir().join(".ppclock"),
                base.cache_dir().join("ppclock"),
            );
            if older.exists() && !usual.exists() {
                older
            } else {
                usual
            }
        }
        _ => base.state_dir()?.join("ppclock"),
    })
}

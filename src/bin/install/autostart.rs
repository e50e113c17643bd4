//! The `autostart` subcommand.

use std::path::PathBuf;

use clap::ArgMatches;
use etcetera::BaseStrategy;
use ppclock::{
    adapters::{
        autostart::{Autostart, Folder, Launchd, Manager, RunKey, Server, Step, Systemd},
        detach,
    },
    app::Surface,
    domain::error::{Error, Result},
    ports::Outcome,
};
use serde_json::{Value, json};

use super::{absolute, given_flags, missing, program};
use crate::wiring::{self, ClockFlags};

#[derive(clap::Subcommand)]
pub enum Switch {
    /// Start the HTTP server now and at each login, with the clock options given here
    On {
        /// Let other machines connect, with a token
        #[arg(long)]
        lan: bool,
        /// The port to listen on
        #[arg(long, default_value = "8972", value_parser = clap::value_parser!(u16).range(1..))]
        port: u16,
        /// A folder whose files callers may name; repeat it for more
        #[arg(long, value_name = "FOLDER")]
        image_dir: Vec<PathBuf>,
        /// Only print what would be done
        #[arg(long)]
        dry_run: bool,
    },
    /// Stop that server and remove its entry; end the cards' background process too
    Off {
        /// Only print what would be done
        #[arg(long)]
        dry_run: bool,
    },
    /// Say whether it is on, and whether the server runs
    Status,
    /// Start the saved server; Windows runs this at sign-in
    #[command(hide = true)]
    Start { folder: Option<PathBuf> },
}

impl Switch {
    /// The status afterwards, or the steps of a dry run.
    pub async fn run(self, clock: &ClockFlags, matches: &ArgMatches) -> Result<Outcome> {
        let mut autostart = this_account()?;
        match self {
            Self::On {
                lan,
                port,
                image_dir,
                dry_run,
            } => {
                let server = Server {
                    program: program("ppclock-mcp")?,
                    port,
                    lan,
                    flags: server_flags(clock, matches, &image_dir)?,
                };
                if !server.program.exists() {
                    return Err(Error::invalid("autostart", missing(&server.program)));
                }
                if dry_run {
                    return Ok(would(
                        autostart.steps_on(&server)?.iter().map(Step::to_string),
                    ));
                }
                autostart.on(&server)?;
            }
            Self::Off { dry_run: true } => {
                let steps = autostart
                    .steps_off()
                    .into_iter()
                    .map(|step| step.to_string());
                let background = "end the cards' background process, if it runs".into();
                return Ok(would(steps.chain([background])));
            }
            Self::Off { dry_run: false } => {
                autostart.off()?;
                clock.app(Surface::CommandLine)?.stop_background()?;
            }
            Self::Status => {}
            Self::Start { folder } => {
                autostart.folder = folder.map_or(autostart.folder, Folder);
                autostart.start()?;
            }
        }
        Ok(outcome(json!(autostart.status()?)))
    }
}

fn would(steps: impl Iterator<Item = String>) -> Outcome {
    let steps: Vec<_> = steps.map(|step| json!({"would": step})).collect();
    outcome(json!({"steps": steps}))
}

fn outcome(data: Value) -> Outcome {
    Outcome {
        tool: "autostart",
        data: data.as_object().cloned().unwrap_or_default(),
        error: None,
        png: None,
    }
}

/// The store and the configuration are always named, as the server will not have this shell's
/// environment to find them by.
fn server_flags(
    clock: &ClockFlags,
    matches: &ArgMatches,
    image_dirs: &[PathBuf],
) -> Result<Vec<String>> {
    // A flag or a configuration that the server would refuse is better refused here.
    clock.app(Surface::CommandLine)?;
    let mut flags = given_flags(matches);
    let usual = [
        ("--state-dir", wiring::usual_state_folder()),
        ("--config", clock.config_file().filter(|file| file.exists())),
    ];
    for (flag, path) in usual {
        if let (Some(path), false) = (path, flags.iter().any(|given| given == flag)) {
            flags.extend([flag.into(), absolute(&path)]);
        }
    }
    for folder in image_dirs {
        flags.extend(["--image-dir".into(), absolute(folder)]);
    }
    Ok(flags)
}

/// An account has one entry, so `--state-dir` does not move its folder.
fn this_account() -> Result<Autostart> {
    let homeless = || Error::invalid("autostart", "this user has no home folder");
    let base = etcetera::choose_base_strategy().map_err(|_| homeless())?;
    let manager: Box<dyn Manager> = match std::env::consts::OS {
        "windows" => Box::new(RunKey {
            program: program("ppclock")?,
        }),
        "macos" => Box::new(Launchd {
            home: base.home_dir().to_owned(),
        }),
        _ => Box::new(Systemd {
            config_home: base.config_dir(),
        }),
    };
    let state = wiring::usual_state_folder().ok_or_else(homeless)?;
    Ok(Autostart {
        manager,
        folder: Folder(state.join("autostart")),
        detach: |program, arguments| detach::spawn(program, arguments).map(drop),
    })
}

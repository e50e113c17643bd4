//! The background process, which is either program started with a hidden first argument.

use std::{env, io, sync::Arc};

use clap::Parser;
use ppclock::{
    adapters::{detach, signals::stop_requested},
    app::{Server, Surface},
    ports::{Launched, Launcher, Toolbox},
};

use super::ClockFlags;

/// The first process only starts the second and ends. That leaves the second outside the tree of
/// processes that a client may kill together with its server.
const DETACH: &str = "--detach-background";
const RUN: &str = "--background";

/// With the flags that give the new process our store and our configuration.
pub struct OwnProgram(pub Vec<String>);

impl Launcher for OwnProgram {
    fn start_background(&self) -> io::Result<Launched> {
        start(DETACH, &self.0)
    }
}

fn start(first: &str, flags: &[String]) -> io::Result<Launched> {
    detach::spawn(&env::current_exe()?, &[&[first.to_owned()], flags].concat())
}

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    clock: ClockFlags,
}

/// Does not return if this is the background process.
pub fn run_if_asked() {
    let words = || {
        env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned())
    };
    let ended = match words().next().as_deref() {
        Some(DETACH) => start(RUN, &words().skip(1).collect::<Vec<_>>()).is_ok(),
        Some(RUN) => run(&Flags::parse_from(words()).clock).is_ok(),
        _ => return,
    };
    std::process::exit(i32::from(!ended))
}

fn run(flags: &ClockFlags) -> Result<(), Box<dyn std::error::Error>> {
    let app = Arc::new(flags.app(Surface::CommandLine)?);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        tokio::select! {
            _ = app.run_plan(Server::Background) => {}
            () = stop_requested() => {}
        }
        app.shutdown().await;
    });
    runtime.shutdown_background();
    Ok(())
}

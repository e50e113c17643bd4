//! The command line: its own flags and subcommands, and the tools' from their table.

mod install;
mod wiring;

use std::{env, sync::Arc};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use ppclock::{
    adapters::{
        cli::{self, Bar, Client, Output, Terminal},
        config,
        logs::LogFlags,
        signals,
    },
    app::{self, Surface},
    domain::error::{Error, Result},
    ports::{Call, Caller, Outcome, Owner, ToolInfo, Toolbox},
};
use tracing::level_filters::LevelFilter;
use wiring::ClockFlags;

const EXAMPLES: &str = "\
Examples:
  ppclock doctor
  ppclock set-time
  ppclock upload-image cat.jpg --slot 1
  ppclock --simulate render-template memo memo.json --preview --out memo.png

Exit codes: 0 done, 1 INTERNAL, 2 INVALID_PARAM, 3 DEVICE_NOT_FOUND, 4 CONNECT_TIMEOUT,
5 DEVICE_DISCONNECTED, 6 BLE_ERROR, 130 interrupted.";

/// Drives Bluetooth e-paper clocks, tags and boards.
#[derive(Parser)]
#[command(name = "ppclock", version, after_help = EXAMPLES, subcommand_required = true, arg_required_else_help = true)]
struct Flags {
    #[command(flatten)]
    clock: ClockFlags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    logs: LogFlags,
}

#[derive(Subcommand)]
enum Own {
    /// Check Bluetooth, the device and the store, and name the fix for each failure
    #[command(after_help = "Example:\n  ppclock doctor --screen-test")]
    Doctor {
        /// Then try what is only inferred about the firmware, asking what the screen shows
        #[arg(long)]
        screen_test: bool,
        /// Which device, if there are several: name or address
        #[arg(long)]
        device: Option<String>,
    },
    /// Print an MCP client's configuration, with the clock options given here
    #[command(after_help = "Example:\n  ppclock setup claude-desktop --mac NRF-5DBF28")]
    Setup { client: Client },
    /// Have the system run the HTTP server for this account
    #[command(after_help = "Example:\n  ppclock autostart on --lan")]
    Autostart {
        #[command(subcommand)]
        switch: install::Switch,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  ppclock completions bash > ~/.local/share/bash-completion/completions/ppclock"
    )]
    Completions { shell: clap_complete::Shell },
}

fn command(tools: &[ToolInfo]) -> clap::Command {
    Own::augment_subcommands(Flags::command()).subcommands(tools.iter().map(cli::subcommand))
}

fn main() {
    ppclock::adapters::pictures::serve_if_child(ppclock::adapters::fonts::files);
    ppclock::adapters::ble::exit_if_probe();
    wiring::background::run_if_asked();
    run();
}

#[tokio::main(flavor = "current_thread")]
async fn run() {
    let tools = app::tools(Surface::CommandLine);
    let words = cli::join_booleans(env::args_os(), &tools);
    // After set-time, --tz is that tool's own argument.
    let own_tz = words
        .iter()
        .any(|word| word == "set-time" || word == "set_time");
    let parsed = command(&tools)
        .mut_arg("tz", |tz| tz.global(!own_tz))
        .try_get_matches_from(&words);
    let (flags, matches) =
        match parsed.and_then(|matches| Ok((Flags::from_arg_matches(&matches)?, matches))) {
            Ok(parsed) => parsed,
            Err(error) if error.use_stderr() && words.iter().any(|word| word == "--json") => {
                let tool = tools.iter().find(|tool| {
                    words
                        .iter()
                        .any(|word| names(tool, &word.to_string_lossy()))
                });
                let problem = error.to_string();
                let problem = problem
                    .trim_start_matches("error: ")
                    .split("\n\n")
                    .next()
                    .unwrap_or_default();
                let failure = failed(
                    tool.map_or("ppclock", |tool| tool.name),
                    Error::invalid("arguments", problem),
                );
                finish(
                    &Output {
                        json: true,
                        out: None,
                    },
                    failure,
                )
            }
            Err(error) => error.exit(),
        };
    let logs = match flags.logs.start(LevelFilter::OFF) {
        Ok(logs) => logs,
        Err(error) => finish(&flags.output, failed("ppclock", error)),
    };
    let called = matches
        .subcommand()
        .and_then(|(name, typed)| Some((tools.iter().find(|tool| names(tool, name))?, typed)));
    let (name, outcome) = match (called, Own::from_arg_matches(&matches)) {
        (Some((tool, typed)), _) => (tool.name, call(&flags, tool, typed).await),
        (
            _,
            Ok(Own::Doctor {
                screen_test,
                device,
            }),
        ) => (
            "doctor",
            doctor(&flags, screen_test, device.as_deref()).await,
        ),
        (_, Ok(Own::Setup { client })) => match install::setup(&flags.clock, &matches, client) {
            Ok(()) => return,
            Err(error) => ("setup", Err(error)),
        },
        (_, Ok(Own::Autostart { switch })) => {
            ("autostart", switch.run(&flags.clock, &matches).await)
        }
        (_, Ok(Own::Completions { shell })) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(&tools), "ppclock", &mut script);
            return cli::print(&String::from_utf8_lossy(&script));
        }
        (_, Err(error)) => error.exit(),
    };
    drop(logs);
    finish(
        &flags.output,
        outcome.unwrap_or_else(|error| failed(name, error)),
    )
}

fn names(tool: &ToolInfo, word: &str) -> bool {
    tool.name == word.replace('-', "_")
}

fn failed(tool: &'static str, error: Error) -> Outcome {
    Outcome {
        tool,
        data: Default::default(),
        error: Some(error.into()),
        png: None,
    }
}

/// Exits without waiting for a thread that may still be reading stdin.
fn finish(output: &Output, outcome: Outcome) -> ! {
    std::process::exit(deliver(output, outcome))
}

/// Returns the exit code.
fn deliver(output: &Output, mut outcome: Outcome) -> i32 {
    if outcome.tool == "doctor" && !output.json {
        cli::print_doctor(&outcome);
    } else {
        output.deliver(&mut outcome);
    }
    match outcome.error == Some(Error::Stopped.into()) {
        true => 130,
        false => cli::exit_code(&outcome).into(),
    }
}

async fn call(flags: &Flags, tool: &ToolInfo, typed: &ArgMatches) -> Result<Outcome> {
    let (arguments, bar) = (cli::read_arguments(tool, typed)?, Bar::default());
    let app = flags.clock.app(Surface::CommandLine)?;
    let progress = Some(bar.listener(app.connect_timeout()));
    let called = app.call(Call {
        tool: tool.name,
        arguments,
        caller: Caller::Local,
        progress,
    });
    let called =
        called.ok_or_else(|| Error::Internal(format!("{} is not in the table", tool.name)))?;
    let outcome = until_interrupted(&bar, called).await;
    let Some(left) = app.held_for() else {
        app.shutdown().await;
        return outcome;
    };
    let code = deliver(
        &flags.output,
        outcome.unwrap_or_else(|error| failed(tool.name, error)),
    );
    eprintln!(
        "Keeping the link for {:.0} s while the screen draws. Ctrl-C ends that, and may leave it faint.",
        left.as_secs_f64().ceil()
    );
    tokio::select! {
        () = app.shutdown() => {}
        () = signals::stop_requested() => app.hang_up().await,
    }
    std::process::exit(code)
}

async fn until_interrupted(bar: &Bar, call: impl Future<Output = Outcome>) -> Result<Outcome> {
    let outcome = tokio::select! {
        biased;
        () = signals::stop_requested() => Err(Error::Stopped),
        outcome = call => Ok(outcome),
    };
    bar.clear();
    outcome
}

async fn doctor(flags: &Flags, screen_test: bool, device: Option<&str>) -> Result<Outcome> {
    let (app, bar) = (flags.clock.app(Surface::CommandLine)?, Bar::default());
    let owner = screen_test.then(|| Arc::new(Terminal(bar.clone())) as Arc<dyn Owner>);
    let examined = app.doctor(device, owner, Some(bar.listener(app.connect_timeout())));
    let outcome = until_interrupted(&bar, examined).await;
    app.shutdown().await;
    let mut outcome = outcome?;
    let key = outcome.data.shift_remove("screen_test_key");
    if let (Some(key), Some(answers), None) = (
        key.as_ref().and_then(|key| key.as_str()),
        outcome.data.get("screen_test"),
        &outcome.error,
    ) {
        let saved = serde_json::from_value(answers.clone())
            .map_err(|error| Error::Internal(error.to_string()))
            .and_then(|answers| {
                let file = flags.clock.config_file().ok_or_else(|| {
                    Error::invalid("--config", "is needed, as this user has no home folder")
                })?;
                config::save_screen_test(&file, key, &answers)?;
                eprintln!(
                    "The answers are saved in {}. Restart any server that uses it.",
                    file.display()
                );
                Ok(())
            });
        outcome.error = saved.err().map(Into::into);
    }
    Ok(outcome)
}

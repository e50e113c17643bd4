//! The server: its flags, and the choice of transport.

mod arena;
mod wiring;

use std::{
    env,
    error::Error,
    fmt::Display,
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use clap::{Parser, ValueEnum};
use futures_util::future::OptionFuture;
use ppclock::{
    adapters::{
        autostart::Folder,
        http::{Listener, Options, TOKEN_VARIABLE},
        logs::LogFlags,
        signals::stop_requested,
        stdio,
    },
    app::{Server, Surface},
    ports::Caller,
};
use tracing::level_filters::LevelFilter;

/// Lets AI agents drive Bluetooth e-paper clocks, tags and boards through MCP.
#[derive(Parser)]
#[command(name = "ppclock-mcp", version)]
struct Flags {
    /// How clients reach the server
    #[arg(long, value_enum, default_value = "stdio", ignore_case = true)]
    transport: Transport,
    /// Which tools are listed
    #[arg(long, value_enum, default_value = "all", ignore_case = true)]
    tools: Tools,
    /// A call that has waited this long returns its run, which goes on
    #[arg(long, value_name = "SECONDS", value_parser = wiring::seconds)]
    max_wait: Option<Duration>,
    #[command(flatten)]
    clock: wiring::ClockFlags,
    #[command(flatten)]
    logs: LogFlags,
    /// The address to listen on. Any but loopback needs a token in PPCLOCK_MCP_TOKEN
    #[arg(long, default_value = "127.0.0.1", help_heading = "HTTP")]
    host: String,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value = "8972", help_heading = "HTTP")]
    port: u16,
    /// A folder whose files callers may name; repeat it for more [default: any on stdio, none over HTTP]
    #[arg(long, value_name = "FOLDER", help_heading = None)]
    image_dir: Vec<PathBuf>,
    /// A file that holds the token, in place of PPCLOCK_MCP_TOKEN
    #[arg(long, value_name = "FILE", help_heading = "HTTP")]
    token_file: Option<PathBuf>,
    /// The folder of `ppclock autostart`, if that began this server
    #[arg(long, hide = true)]
    autostart: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Transport {
    /// One client, which starts this program
    Stdio,
    /// MCP at /mcp and REST at /api/tools
    Http,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tools {
    /// Every tool
    All,
    /// The 13 core tools
    Core,
}

fn main() -> ExitCode {
    ppclock::adapters::pictures::serve_if_child(ppclock::adapters::fonts::files);
    ppclock::adapters::ble::exit_if_probe();
    wiring::background::run_if_asked();
    let flags = Flags::parse();
    if matches!(flags.transport, Transport::Http) {
        arena::restart_with_one_arena();
    }
    let autostart = flags.autostart.clone().map(Folder);
    match run(flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error}"));
            autostart.inspect(|folder| folder.report(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(flags: Flags) -> Result<(), Box<dyn Error>> {
    let _logs = flags.logs.start(LevelFilter::INFO)?;
    let has_log_file = flags.logs.log_file.is_some();
    // One thread is enough, since the core moves CPU and disk work to blocking threads.
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().build()?;
    let served = runtime.block_on(serve(flags));
    // A read of stdin cannot be interrupted, so its thread is not waited for.
    runtime.shutdown_background();
    if let (Err(error), true) = (&served, has_log_file) {
        tracing::error!("{error}");
    }
    served
}

async fn serve(flags: Flags) -> Result<(), Box<dyn Error>> {
    let max_wait = flags.max_wait;
    let surface = match flags.tools {
        Tools::All => Surface::All { max_wait },
        Tools::Core => Surface::Core { max_wait },
    };
    let app = Arc::new(flags.clock.app(surface)?);
    let image_dirs: Vec<_> = flags
        .image_dir
        .iter()
        .map(|dir| image_dir(dir))
        .collect::<Result<_, _>>()?;
    match flags.transport {
        Transport::Stdio => {
            if io::stdin().is_terminal() {
                tell(
                    "Waiting for an MCP client on standard input; Ctrl-C stops. To serve a \
                     browser or curl instead, add --transport http.",
                );
            }
            let (input, output) = (tokio::io::stdin(), tokio::io::stdout());
            let caller = match image_dirs.is_empty() {
                true => Caller::Local,
                false => Caller::Confined {
                    image_dirs: image_dirs.into(),
                },
            };
            app.run_plan(Server::Stdio);
            stdio::serve(app, caller, input, output, stop_requested()).await;
        }
        Transport::Http => {
            let token = token(flags.token_file.as_deref())?;
            let listener = Listener::open(&Options {
                host: flags.host,
                port: flags.port,
                token,
                image_dirs,
            })?;
            let address = listener.address;
            tell(&format!(
                "Listening on http://{address}/ (MCP at /mcp, REST at /api/tools)"
            ));
            app.run_plan(Server::Http);
            let autostart = flags.autostart.map(Folder);
            let _running = autostart.as_ref().map(Folder::announce).transpose()?;
            let turned_off = OptionFuture::from(autostart.as_ref().map(Folder::turned_off));
            let stop = async {
                tokio::select! {
                    () = stop_requested() => {}
                    Some(()) = turned_off => {}
                }
            };
            listener.serve(app, stop).await;
        }
    }
    Ok(())
}

fn image_dir(dir: &Path) -> Result<PathBuf, String> {
    let readable = std::fs::read_dir(dir).and_then(|_| std::path::absolute(dir));
    readable
        .map_err(|error| format!("--image-dir {dir:?} is not a folder that can be read: {error}"))
}

fn token(file: Option<&Path>) -> Result<String, String> {
    let Some(file) = file else {
        let token = env::var_os(TOKEN_VARIABLE).unwrap_or_default();
        return Ok(token.to_string_lossy().into_owned());
    };
    let problem = |problem: &dyn Display| format!("--token-file {}: {problem}", file.display());
    let bytes = fs::read(file).map_err(|error| problem(&error))?;
    // Windows PowerShell saves UTF-16, with a byte order mark.
    match encoding_rs::UTF_8.decode(&bytes).0.trim() {
        "" => Err(problem(&"it is empty")),
        token => Ok(token.to_owned()),
    }
}

/// For the person at the terminal, whatever the level of logging.
fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

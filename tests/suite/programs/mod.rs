//! The two programs, run as a user runs them, on `--simulate` and real files.

mod cli;
mod config;
mod promises;
mod simulate;
mod store;

use std::{
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

const CLOCK: &str = "NRF-5DBF28";

/// A user's folder, with a configuration that names the clock so that nothing scans.
struct Home(TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

impl Home {
    fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.write("config.toml", format!("default = '{CLOCK}'\n"));
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ppclock"));
        command
            .current_dir(self.0.path())
            .env("PPCLOCK_STATE_DIR", "state")
            .env("PPCLOCK_CONFIG", "config.toml");
        let names_family = words.iter().any(|word| word.starts_with("--simulate"));
        command
            .args((!names_family).then_some("--simulate"))
            .args(words)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// The words are split at spaces.
    fn run(&self, line: &str) -> Ran {
        self.feed(line, b"")
    }

    fn feed(&self, line: &str, input: &[u8]) -> Ran {
        let mut child = self
            .command(&line.split(' ').collect::<Vec<_>>())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

fn card() -> Vec<u8> {
    std::fs::read(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/cards/card-400x300.png"
    ))
    .unwrap()
}

//! Results on the terminal, as JSON, and as exit codes.

use std::{
    fmt::Write as _,
    io::{self, IsTerminal, Write},
    path::PathBuf,
};

use console::style;
use serde_json::{Map, Value};

use super::picture;
use crate::{
    domain::error::{Code, Error},
    ports::Outcome,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Output options")]
pub struct Output {
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Save the result's PNG, such as a preview
    #[arg(long, global = true, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

pub fn exit_code(outcome: &Outcome) -> u8 {
    match outcome.error.as_ref().map(|error| error.code) {
        None => 0,
        Some(Code::Internal) => 1,
        Some(Code::InvalidParam) => 2,
        Some(Code::DeviceNotFound) => 3,
        Some(Code::ConnectTimeout) => 4,
        Some(Code::DeviceDisconnected) => 5,
        Some(Code::BleError) => 6,
    }
}

impl Output {
    /// Saves the picture if asked to, which can fail the outcome, and prints it.
    pub fn deliver(&self, outcome: &mut Outcome) {
        match (&self.out, &outcome.png) {
            (Some(path), Some(png)) => {
                if let Err(error) = std::fs::write(path, png) {
                    outcome.error = Some(
                        Error::invalid(
                            "--out",
                            format!("cannot write {}: {error}", path.display()),
                        )
                        .into(),
                    );
                }
            }
            (Some(_), None) if outcome.error.is_none() => {
                warn("this result has no picture for --out; --preview gives one")
            }
            _ => {}
        }
        if self.json {
            return print(&(escaped(&serde_json::json!(outcome).to_string()) + "\n"));
        }
        let mut text = String::new();
        if let (Some(png), true) = (&outcome.png, io::stdout().is_terminal()) {
            text += &picture::blocks(png).unwrap_or_default();
        }
        let mut data = outcome.data.clone();
        // The warnings say the same.
        data.shift_remove("report");
        let warnings = data.shift_remove("warnings").unwrap_or_default();
        if outcome.error.is_none() || data.contains_key("steps") || data.contains_key("saved") {
            fields(&mut text, &data, 0);
        }
        print(&text);
        complain(outcome, &warnings);
    }
}

/// Warnings and the error, on stderr.
pub fn complain(outcome: &Outcome, warnings: &Value) {
    warnings
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .for_each(warn);
    if let Some(error) = &outcome.error {
        let label = format!("error ({}):", scalar(&serde_json::json!(error.code)));
        eprintln!(
            "{} {}",
            style(label).for_stderr().red().bold(),
            // Ours may hold lines to add to the configuration.
            lines(&error.message)
        );
        if let Some(hint) = &error.hint {
            eprintln!("{hint}");
        }
    }
}

pub(super) fn warn(text: &str) {
    eprintln!(
        "{} {}",
        style("warning:").for_stderr().yellow().bold(),
        escaped(text)
    );
}

/// A reader that has left, such as `head`, is no failure.
pub fn print(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes());
}

fn fields(text: &mut String, data: &Map<String, Value>, depth: usize) {
    let indent = "  ".repeat(depth);
    for (key, value) in data.iter().filter(|(_, value)| !value.is_null()) {
        match value {
            Value::Array(items) if depth == 0 && items.iter().any(Value::is_object) => {
                let _ = writeln!(text, "{key}:");
                for item in items.iter().filter_map(Value::as_object) {
                    let start = text.len();
                    fields(text, item, 1);
                    text.replace_range(start..text.len().min(start + 1), "-");
                }
            }
            // A guide, or a file that autostart would write.
            Value::String(long) if matches!((depth, &**key), (0, "text") | (1, "would")) => {
                *text += &format!("{indent}{key}: {}\n", lines(long))
            }
            _ => drop(writeln!(text, "{indent}{key}: {}", scalar(value))),
        }
    }
}

pub fn scalar(value: &Value) -> String {
    escaped(&value.as_str().map_or_else(|| value.to_string(), Into::into))
}

/// Each line after the first is indented, so that none can pass for output of its own.
fn lines(text: &str) -> String {
    text.split('\n')
        .map(escaped)
        .collect::<Vec<_>>()
        .join("\n  ")
}

/// Names and labels come from strangers' devices and files, and must not steer the terminal. What
/// could is written as JSON writes it.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match c {
            '\n' => safe.push_str("\\n"),
            _ if c.is_control() || reorders => safe += &format!("\\u{:04x}", u32::from(c)),
            _ => safe.push(c),
        }
    }
    safe
}

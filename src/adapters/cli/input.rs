//! Arguments that come from files and from standard input.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;

use super::print::warn;
use crate::domain::{
    error::{Error, Result, quote},
    json,
    limits::{MESSAGE_BYTES, MIB},
    text,
};

const STDIN: &str = "-";

pub fn reads_stdin(name: &str) -> bool {
    ["source", "text", "prefix", "content"].contains(&name)
}

pub fn text(name: &str, typed: &str) -> Result<String> {
    if name == "content" && Path::new(typed).extension().is_some() && Path::new(typed).is_file() {
        warn(
            "this shows the file's name; put @ before it for its text, or give a picture to upload-image",
        );
    }
    // A note may start with a mention, so only a file that is there is read.
    let file = typed
        .strip_prefix('@')
        .filter(|path| name == "content" && Path::new(path).is_file());
    let is_like_file = !typed.contains(' ') && Path::new(typed).extension().is_some();
    if name == "content" && typed.starts_with('@') && is_like_file && file.is_none() {
        warn("there is no such file, so this shows its name");
    }
    let Some(typed) = file.or((typed == STDIN && reads_stdin(name)).then_some(STDIN)) else {
        return Ok(typed.to_owned());
    };
    let bytes = read(name, typed)?;
    match name {
        "source" if bytes.is_empty() => Err(Error::invalid(name, "standard input is empty")),
        "source" => Ok(STANDARD.encode(bytes)),
        _ => Ok(decoded(name, typed, &bytes)?
            .trim_end_matches(['\r', '\n'])
            .to_owned()),
    }
}

/// JSON itself, bare numbers such as `0,0,400,60`, or the name of a file of JSON.
pub fn json(name: &str, typed: &str) -> Result<Value> {
    let parse = |text: &str, advice: &str| {
        json::check(text.as_bytes()).map_err(|excess| Error::invalid(name, excess))?;
        serde_json::from_str(text).map_err(|error| {
            Error::invalid(
                name,
                format!(
                    "is not JSON{advice}: {}",
                    json::explain(text.as_bytes(), &error)
                ),
            )
        })
    };
    if typed.trim_start().starts_with(['{', '[']) {
        return parse(
            typed,
            " (if the shell drops the quotes, put it in a file and give its name)",
        );
    }
    if typed.contains(',')
        && let Ok(list) = parse(&format!("[{typed}]"), "")
    {
        return Ok(list);
    }
    let path = typed.strip_prefix('@').unwrap_or(typed);
    parse(
        &decoded(name, path, &read(name, path)?)?,
        &format!(" in {}", place(path)),
    )
}

fn read(name: &str, path: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let source: io::Result<Box<dyn Read>> = match path {
        STDIN => Ok(Box::new(io::stdin())),
        _ => File::open(path).map(|file| Box::new(file) as _),
    };
    match source.and_then(|source| {
        source
            .take(MESSAGE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
    }) {
        Err(error) => Err(Error::invalid(
            name,
            format!("cannot read {}: {error}", place(path)),
        )),
        Ok(length) if length > MESSAGE_BYTES => Err(Error::invalid(
            name,
            format!(
                "{} is past the limit of {} MiB",
                place(path),
                MESSAGE_BYTES / MIB
            ),
        )),
        Ok(_) => Ok(bytes),
    }
}

fn decoded<'a>(name: &str, path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    text::decode(bytes)
        .map_err(|problem| Error::invalid(name, format!("{} {problem}", place(path))))
}

fn place(path: &str) -> String {
    if path == STDIN {
        "standard input".into()
    } else {
        format!("the file {}", quote(path))
    }
}

//! The fields that name sources.

use std::path::PathBuf;

use serde_json::Value;

use super::{Parser, fields::string};
use crate::domain::{
    content::{
        Bindings, Form,
        picture::{Image, PictureStyle, compact},
    },
    error::{Error, Result},
    limits::{CONTENT_SOURCES, SOURCE_BYTES},
    render::{decoder::Opened, layout::json::shorthand::unquote},
    sources::Source,
};

impl Parser<'_> {
    /// A URL or a configured name, never a path.
    pub(super) fn remote(&self, value: &Value, path: &str) -> Result<Source> {
        let text = string(value, path)?;
        let source =
            Source::remote(text, self.settings).map_err(|problem| Error::invalid(path, problem))?;
        source.ok_or_else(|| Error::invalid(path, Source::unknown(text, self.settings)))
    }

    /// A remote source, or else what the text names or holds on this machine.
    fn open(&self, text: &str, path: &str) -> Result<Result<Opened, Source>> {
        let invalid = |problem| Error::invalid(path, problem);
        if let Some(source) = Source::remote(text, self.settings).map_err(invalid)? {
            return Ok(Err(source));
        }
        let opened = self.pictures.open(text, self.caller, SOURCE_BYTES);
        // "example.com/secret.ics" is a URL that lacks its scheme, and must not be repeated.
        let host = text.trim().split_once('/').map(|(host, _)| host);
        let is_url = host.is_some_and(|host| !host.starts_with(['.', '<']) && host.contains('.'));
        opened.map(Ok).map_err(|problem| match is_url {
            true => invalid(format!(
                "is no file, and otherwise {}",
                Source::unknown(text, self.settings)
            )),
            false => invalid(problem),
        })
    }

    pub(super) fn calendars(&self, mut value: Value, path: &str) -> Result<Vec<Source>> {
        let one = |value: &Value, path: &str| match self.open(string(value, path)?, path)? {
            Err(remote) => Ok(remote),
            Ok(Opened::File { path: file, .. }) => Ok(Source::File(spelt(file, path)?)),
            Ok(_) => Err(Error::invalid(
                path,
                "takes a URL, a source's name or the path of a file",
            )),
        };
        unquote(&mut value);
        match &value {
            Value::Array(items) if (1..=CONTENT_SOURCES).contains(&items.len()) => {
                let items = items.iter().enumerate();
                items
                    .map(|(index, item)| one(item, &format!("{path}[{index}]")))
                    .collect()
            }
            Value::Array(_) => Err(Error::invalid(
                path,
                format!("takes 1 to {CONTENT_SOURCES} calendars"),
            )),
            _ => Ok(vec![one(&value, path)?]),
        }
    }

    pub(super) fn picture(&self, text: &str, look: PictureStyle, path: &str) -> Result<Form> {
        let image = match self.open(text, path)? {
            Ok(Opened::Folder { path: folder, .. }) => {
                let folder = spelt(folder, path)?;
                return Ok(Form::Slideshow { folder, look });
            }
            Ok(Opened::File { path: file, .. }) => Image::Linked(Source::File(spelt(file, path)?)),
            Ok(Opened::Inline(bytes)) => {
                let uri = compact(&bytes, self.pictures);
                Image::Inline(uri.map_err(|problem| Error::invalid(path, problem))?)
            }
            Err(remote) => Image::Linked(remote),
        };
        Ok(Form::Picture { image, look })
    }

    pub(super) fn bindings(&self, (mut value, path): (Value, String)) -> Result<Bindings> {
        unquote(&mut value);
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let binding = |(name, source): (String, Value)| match is_name(&name) {
            true => Ok((
                name.clone(),
                self.remote(&source, &format!("{path}.{name}"))?,
            )),
            false => Err(Error::invalid(
                &path,
                "takes names of Latin letters, digits and _, which a template can use",
            )),
        };
        match value {
            Value::Null => Ok(Bindings::new()),
            Value::Object(fields) if fields.len() <= CONTENT_SOURCES => {
                fields.into_iter().map(binding).collect()
            }
            _ => {
                let problem = format!(
                    "takes up to {CONTENT_SOURCES} names and their sources, as in {{\"t\": \"https://…\"}}"
                );
                Err(Error::invalid(path, problem))
            }
        }
    }
}

fn spelt(file: PathBuf, path: &str) -> Result<String> {
    let text = file.into_os_string().into_string();
    text.map_err(|_| Error::invalid(path, "leads to a path that is not Unicode"))
}

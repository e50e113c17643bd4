//! What a content needs from its sources, and its templates filled with that data.

use serde_json::Value;

use super::{
    Bindings, Content, Form, agenda,
    data::{Data, Held, Need, unread},
    jinja::{self, Context, Filler, Markup},
    payload, payload_field,
    picture::Image,
};
use crate::domain::{
    error::{Error, Result},
    sources::Source,
};

impl Content {
    /// Each need once, with the path of the argument that names its source.
    pub fn needs(&self) -> Vec<(String, Need)> {
        let mut all: Vec<(String, Need)> = Vec::new();
        for (path, form) in self.forms() {
            for (field, need) in form.needs() {
                if all.iter().all(|(_, known)| *known != need) {
                    all.push((format!("{path}.{field}"), need));
                }
            }
        }
        all
    }

    /// Puts back what `last` has for each template that the new data does not fit, as when a
    /// server answers with an error in JSON. Gives the first such misfit.
    pub fn keep_fitting(&self, data: &mut Data, last: &Data) -> Option<Error> {
        let mut first = None;
        for (path, form) in self.forms() {
            let misfit = match form {
                Form::Markdown { .. } => form.markdown(data, &path).err(),
                Form::Template { .. } => form.payload(data, &path).err(),
                _ => None,
            };
            if misfit.is_some() {
                for (_, need) in form.json_needs() {
                    data.set(&need, last.get(&need).cloned());
                }
            }
            first = first.or(misfit);
        }
        first
    }
}

impl Form {
    pub(super) fn needs(&self) -> Vec<(String, Need)> {
        let linked = |field: &str, image: &Image| match image {
            Image::Linked(source) => Some((field.into(), Need::Picture(source.clone()))),
            Image::Inline(_) => None,
        };
        let own = match self {
            Self::Markdown { .. } | Self::Face { .. } => Vec::new(),
            Self::Template { name, pictures, .. } => {
                let field = payload_field(name);
                pictures
                    .iter()
                    .filter_map(|image| linked(field, image))
                    .collect()
            }
            Self::Picture { image, .. } => linked("picture", image).into_iter().collect(),
            Self::Slideshow { folder, .. } => {
                vec![("picture".into(), Need::Folder(folder.clone()))]
            }
            Self::Calendar { sources, days } => {
                let field = |index| match sources.len() {
                    1 => "calendar".to_owned(),
                    _ => format!("calendar[{index}]"),
                };
                let days = days.unwrap_or(agenda::DAYS);
                let needs = sources
                    .iter()
                    .map(|source| Need::Calendar(source.clone(), days));
                (0..).map(field).zip(needs).collect()
            }
            Self::Weather { location, units } => {
                vec![("weather".into(), Need::Weather(location.clone(), *units))]
            }
            Self::Feed { source, .. } => vec![("feed".into(), Need::Feed(source.clone()))],
        };
        let json = self.json_needs().into_iter();
        json.map(|(name, need)| (format!("data.{name}"), need))
            .chain(own)
            .collect()
    }

    /// By the names that the templates use.
    fn json_needs(&self) -> Vec<(&str, Need)> {
        let (bindings, texts): (&Bindings, _) = match self {
            Self::Markdown { text, data } if !data.is_empty() => (data, vec![text.as_str()]),
            Self::Template { payload, data, .. } if !data.is_empty() => {
                (data, payload::texts(payload))
            }
            _ => return Vec::new(),
        };
        let used: Vec<_> = texts.into_iter().flat_map(jinja::variables).collect();
        let need = |name: &str, source: &Source| {
            let paths = used.iter().filter_map(|path| path.split_first());
            let own = paths.filter(|(first, _)| *first == name);
            Need::Json(source.clone(), own.map(|(_, rest)| rest.to_vec()).collect())
        };
        bindings
            .iter()
            .map(|(name, source)| (name.as_str(), need(name, source)))
            .collect()
    }

    /// What its templates see, or `None` if it has no `data` and so no templates.
    fn context(&self, data: &Data, path: &str) -> Result<Option<Context>> {
        let needs = self.json_needs();
        let value = |(name, need): &(&str, Need)| {
            let value = match data.held(need) {
                Some(Held::Json(text)) => serde_json::from_str(text).ok(),
                _ => None,
            };
            Ok((
                name.to_string(),
                value.ok_or_else(|| unread(&format!("{path}.data.{name}")))?,
            ))
        };
        (!needs.is_empty())
            .then(|| needs.iter().map(value).collect())
            .transpose()
    }

    /// Its Markdown, with the data filled in.
    pub(super) fn markdown(&self, data: &Data, path: &str) -> Result<String> {
        let Self::Markdown { text, .. } = self else {
            return Ok(String::new());
        };
        match self.context(data, path)? {
            Some(context) => {
                Filler::new(context, 1).text(text, Markup::Markdown, &format!("{path}.markdown"))
            }
            None => Ok(text.clone()),
        }
    }

    /// Its payload, with the data filled in.
    pub(super) fn payload(&self, data: &Data, path: &str) -> Result<Value> {
        let Self::Template { name, payload, .. } = self else {
            return Ok(Value::Null);
        };
        match self.context(data, path)? {
            Some(context) => payload::fill(
                name,
                payload,
                context,
                &format!("{path}.{}", payload_field(name)),
            ),
            None => Ok(payload.clone()),
        }
    }
}

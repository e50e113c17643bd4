//! The fields that hold plain values.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::domain::{
    content::{Bindings, Form, jinja},
    error::{Error, Result, quote},
    render::{layout::json::shorthand::unquote, templates, text::check_length},
    schema,
    sources::weather::{Location, Units},
};

/// The fields of a form that have not been read yet, and its path.
pub(super) struct Fields<'a>(pub Map<String, Value>, pub &'a str);

impl Fields<'_> {
    /// A field, and its path. One that is absent is null.
    pub(super) fn take(&mut self, name: &str) -> (Value, String) {
        (
            self.0.shift_remove(name).unwrap_or_default(),
            format!("{}.{name}", self.1),
        )
    }

    pub(super) fn options<T: DeserializeOwned + JsonSchema>(self) -> Result<T> {
        schema::parse(&schema::of::<T>(), self.0.into(), self.1)
    }

    pub(super) fn finish(self, form: &str) -> Result<()> {
        match self.0.keys().next() {
            Some(key) => Err(Error::invalid(
                self.1,
                format!("{} does not go with {form}", quote(key)),
            )),
            None => Ok(()),
        }
    }
}

pub(super) fn string<'a>(value: &'a Value, path: &str) -> Result<&'a str> {
    let text = value.as_str().filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| Error::invalid(path, "takes a text that is not empty"))
}

pub(super) fn markdown(value: &Value, data: Bindings, path: &str) -> Result<Form> {
    let text = match value {
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => string(value, path)?.to_owned(),
    };
    check_length(text.len(), path)?;
    if !data.is_empty() {
        jinja::check(&text, &data, path)?;
    }
    Ok(Form::Markdown { text, data })
}

pub(super) fn template_name(value: &Value, path: &str) -> Result<String> {
    let name = string(value, path)?.trim().to_lowercase();
    templates::index_of(&name, path).map(|_| name)
}

pub(super) fn location(mut value: Value, path: &str) -> Result<Location> {
    unquote(&mut value);
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let numbers: Option<Vec<f64>> = match &value {
        Value::Array(items) => items
            .iter()
            .map(|it| it.as_f64().or_else(|| number(it.as_str()?)))
            .collect(),
        Value::String(text) => text.split([',', '，']).map(number).collect(),
        _ => None,
    };
    match (numbers.as_deref(), value.as_str().map(str::trim)) {
        (Some(&[latitude, longitude]), _) if latitude.abs() <= 90.0 && longitude.abs() <= 180.0 => {
            Ok(Location::Point(
                [latitude, longitude].map(|degrees| (degrees * 1e4).round() / 1e4),
            ))
        }
        (None | Some([_]), Some(name)) if (1..=200).contains(&name.len()) => {
            Ok(Location::Name(name.into()))
        }
        _ => {
            let problem = "takes a place's name, or [latitude, longitude] within ±90 and ±180";
            Err(Error::invalid(path, problem))
        }
    }
}

pub(super) fn units(word: Option<String>, path: &str) -> Result<Units> {
    match word
        .unwrap_or_default()
        .trim()
        .trim_start_matches('°')
        .to_lowercase()
        .as_str()
    {
        "" | "metric" | "celsius" | "c" => Ok(Units::Metric),
        "imperial" | "fahrenheit" | "f" | "us" => Ok(Units::Imperial),
        other => Err(Error::invalid(
            path,
            format!("takes metric or imperial, not {}", quote(other)),
        )),
    }
}

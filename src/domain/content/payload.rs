//! Walks through a template's payload, for its Jinja templates and its pictures.

use serde_json::Value;

use super::jinja::{self, Context, Filler, Markup};
use crate::domain::{error::Result, json};

/// The object or list that `text` holds as JSON. Clients and the command line send such strings.
pub fn unquoted(text: &str) -> Option<Value> {
    let text = json::trim(text.as_bytes());
    (matches!(text.first(), Some(b'{' | b'[')) && json::check(text).is_ok())
        .then(|| serde_json::from_slice(text).ok())?
}

pub fn unquote(value: &mut Value) {
    if let Some(inner) = value.as_str().and_then(unquoted) {
        *value = inner;
    }
}

/// The strings that are Jinja templates.
pub fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) if jinja::is_template(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// Where in a payload a value stands.
pub struct Place<'a> {
    /// Empty for an item of a list.
    pub field: &'a str,
    pub path: &'a str,
    pub markup: Markup,
}

impl<'a> Place<'a> {
    pub fn root(template: &str, path: &'a str) -> Self {
        let markup = if template == "markdown" {
            Markup::Markdown
        } else {
            Markup::None
        };
        Self {
            field: "",
            path,
            markup,
        }
    }
}

/// Calls `visit` with each Jinja template.
pub fn each_template(
    value: &mut Value,
    place: Place,
    visit: &mut dyn FnMut(&mut Value, Place) -> Result<()>,
) -> Result<()> {
    let kind = value["type"].as_str().unwrap_or_default().trim();
    let is_markdown = kind.eq_ignore_ascii_case("markdown")
        || kind.is_empty() && value["markdown"].is_string() && value["text"].is_null();
    let markup = if is_markdown {
        Markup::Markdown
    } else {
        place.markup
    };
    match value {
        Value::String(text) if jinja::is_template(text) => visit(value, place),
        Value::Array(items) => items.iter_mut().enumerate().try_for_each(|(index, item)| {
            let path = &format!("{}[{index}]", place.path);
            each_template(
                item,
                Place {
                    field: "",
                    path,
                    markup,
                },
                visit,
            )
        }),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(field, value)| {
            let path = &format!("{}.{field}", place.path);
            each_template(
                value,
                Place {
                    field,
                    path,
                    markup,
                },
                visit,
            )
        }),
        _ => Ok(()),
    }
}

pub fn fill(template: &str, payload: &Value, context: Context, path: &str) -> Result<Value> {
    /// These are always taken as text, and may go into a QR code, where every byte counts.
    const TEXT_FIELDS: [&str; 5] = ["text", "qr", "url", "ssid", "password"];
    let filler = Filler::new(context, texts(payload).len());
    let mut filled = payload.clone();
    each_template(
        &mut filled,
        Place::root(template, path),
        &mut |value, place| {
            let (
                text,
                Place {
                    field,
                    path,
                    markup,
                },
            ) = (value.as_str().unwrap_or_default(), place);
            *value = match (markup, field) {
                (Markup::None, _) if TEXT_FIELDS.contains(&field) => {
                    filler.text(text, markup, path)?.into()
                }
                (Markup::None, _) => as_text(filler.value(text, path)?),
                (Markup::Markdown, _) => as_text(filler.text(text, markup, path)?.into()),
            };
            Ok(())
        },
    )?;
    Ok(filled)
}

/// Templates read a string of JSON as structure. A zero-width space, which is never drawn,
/// keeps it text.
fn as_text(value: Value) -> Value {
    match value {
        Value::String(text) if unquoted(&text).is_some() => format!("\u{200b}{text}").into(),
        Value::Array(items) => items.into_iter().map(as_text).collect(),
        other => other,
    }
}

/// Calls `visit` with the source of each picture in a layout, and its path.
pub fn each_picture(
    element: &mut Value,
    path: &str,
    visit: &mut dyn FnMut(&mut String, &str) -> Result<()>,
) -> Result<()> {
    let child = |child: &mut Value,
                 path: String,
                 visit: &mut dyn FnMut(&mut String, &str) -> Result<()>| {
        // A text such as "[1]" is no list of children.
        if child.as_str().is_some_and(|text| text.contains('{')) {
            unquote(child);
        }
        each_picture(child, &path, visit)
    };
    match element {
        Value::Array(items) => (items.iter_mut().enumerate())
            .try_for_each(|(index, item)| child(item, format!("{path}[{index}]"), visit)),
        Value::Object(fields) => {
            fields
                .iter_mut()
                .try_for_each(|(key, field)| match (key.as_str(), field) {
                    ("source" | "src" | "path", Value::String(source)) => {
                        visit(source, &format!("{path}.{key}"))
                    }
                    ("children" | "elements" | "items" | "content", field) => {
                        child(field, format!("{path}.{key}"), visit)
                    }
                    _ => Ok(()),
                })
        }
        _ => Ok(()),
    }
}

//! Walks through a template's payload, for its Jinja templates and its pictures.

use serde_json::Value;

use super::jinja::{self, Context, Filler, Markup};
use crate::domain::{
    error::Result,
    render::layout::json::shorthand::{is_name_of, unquote, unquoted},
};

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
    if value.as_str().is_some_and(jinja::is_template) {
        return visit(value, place);
    }
    let mut descend = |value: &mut Value, field: &str, path: &str| {
        each_template(
            value,
            Place {
                field,
                path,
                markup,
            },
            visit,
        )
    };
    match value {
        Value::Array(items) => items
            .iter_mut()
            .enumerate()
            .try_for_each(|(index, item)| descend(item, "", &format!("{}[{index}]", place.path))),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(field, value)| {
            descend(value, field, &format!("{}.{field}", place.path))
        }),
        _ => Ok(()),
    }
}

pub fn fill(template: &str, payload: &Value, context: Context, path: &str) -> Result<Value> {
    /// These are always taken as text, and may go into a QR code, where every byte counts.
    const TEXT_FIELDS: [&str; 5] = ["text", "qr", "url", "ssid", "password"];
    let filler = Filler::new(context, texts(payload).len());
    let mut filled = payload.clone();
    let mut fill = |value: &mut Value, place: Place| {
        let (text, path) = (value.as_str().unwrap_or_default(), place.path);
        *value = match place.markup {
            Markup::None if TEXT_FIELDS.contains(&place.field) => {
                filler.text(text, Markup::None, path)?.into()
            }
            Markup::None => as_text(filler.value(text, path)?),
            markup => as_text(filler.text(text, markup, path)?.into()),
        };
        Ok(())
    };
    each_template(&mut filled, Place::root(template, path), &mut fill)?;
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

type VisitPicture<'a> = &'a mut dyn FnMut(&mut String, &str) -> Result<()>;

/// Calls `visit` with the source of each picture in a layout, and its path.
pub fn each_picture(element: &mut Value, path: &str, visit: VisitPicture) -> Result<()> {
    match element {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                each_picture_in_child(item, &format!("{path}[{index}]"), visit)?;
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let path = &format!("{path}.{key}");
                match field {
                    Value::String(source) if is_name_of("source", key) => visit(source, path)?,
                    _ if is_name_of("children", key) => each_picture_in_child(field, path, visit)?,
                    _ => {}
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn each_picture_in_child(child: &mut Value, path: &str, visit: VisitPicture) -> Result<()> {
    // A text such as "[1]" is no list of children.
    if child.as_str().is_some_and(|text| text.contains('{')) {
        unquote(child);
    }
    each_picture(child, path, visit)
}

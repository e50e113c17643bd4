//! Reading payloads as callers guess them.
//!
//! Only shapes that can mean one thing are taken: a plain string for an object whose first
//! field is text, one item for a list, and a synonym for a field that is not also given.

use serde_json::{Map, Value, json};

use crate::domain::{error::Result, json, render::layout::number, schema};

/// A field, and what else callers call it.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &[&str])] = &[
    ("text", &["content", "body", "message", "task", "title", "label", "name", "data", "url", "value", "markdown"]),
    ("title", &["heading", "name", "text", "event", "label", "content", "position", "role", "job_title"]),
    ("name", &["icon", "subject", "course", "title", "text"]),
    ("label", &["name", "title", "text"]),
    ("children", &["elements", "items", "content"]),
    ("items", &["events", "tasks", "todos", "metrics", "entries", "list", "schedule"]),
    ("days", &["week", "schedule", "timetable"]),
    ("courses", &["classes", "lessons", "subjects", "items"]),
    ("periods", &["times"]),
    ("events", &["marks", "items"]),
    ("day", &["name", "date", "weekday", "label"]),
    ("time", &["start", "when", "period"]),
    ("location", &["place", "room", "where", "city"]),
    ("note", &["due", "description", "detail"]),
    ("footer", &["author", "from", "signature"]),
    ("caption", &["subtitle", "description", "label", "note"]),
    ("company", &["organization", "org"]),
    ("website", &["url", "web"]),
    ("phone", &["tel", "mobile"]),
    ("qr", &["qrcode", "qr_code"]),
    ("url", &["link"]),
    ("password", &["pass", "psk"]),
    ("security", &["encryption", "auth"]),
    ("temperature", &["temp"]),
    ("condition", &["weather", "summary", "description", "text", "code", "weather_code"]),
    ("high", &["max", "temp_high"]),
    ("low", &["min", "temp_low", "templow"]),
    ("done", &["checked", "completed"]),
    ("highlight", &["important", "urgent", "alert"]),
    ("change", &["delta"]),
    ("history", &["values", "series", "sparkline"]),
    ("values", &["data"]),
    ("value", &["percent", "progress"]),
    ("header", &["headers", "columns"]),
    ("source", &["src", "path"]),
    ("size", &["font_size", "fontSize"]),
    ("color", &["colour"]),
    ("background", &["bg", "fill"]),
    ("weight", &["flex", "grow"]),
    ("lines", &["max_lines"]),
    ("lang", &["language"]),
    ("credit", &["attribution", "footer"]),
];

/// Whether `key` is the name of `field`, or one of its synonyms.
pub fn is_name_of(field: &str, key: &str) -> bool {
    key == field
        || SYNONYMS
            .iter()
            .any(|(name, synonyms)| *name == field && synonyms.contains(&key))
}

/// What sensors report in place of a reading.
const GAPS: [&str; 8] = [
    "",
    "-",
    "unavailable",
    "unknown",
    "none",
    "null",
    "nan",
    "n/a",
];

/// Expands the shorthands in `value` and checks it. A gap among readings becomes null.
pub fn conform(schema: &Value, value: &mut Value, path: &str) -> Result<()> {
    expand(schema, value);
    // A schema gives each value one type, so a zero stands in for each gap during the check.
    let mut gaps = Vec::new();
    each_reading(schema, value, &mut |reading| {
        let word = reading.as_str().map(|word| word.trim().to_lowercase());
        let is_gap = reading.is_null() || word.is_some_and(|word| GAPS.contains(&&*word));
        gaps.push(is_gap);
        if is_gap || reading.is_boolean() {
            *reading = u8::from(*reading == true).into();
        }
    });
    schema::conform(schema, value, path)?;
    if gaps.contains(&true) {
        let mut gaps = gaps.into_iter();
        each_reading(schema, value, &mut |reading| {
            if gaps.next() == Some(true) {
                *reading = Value::Null;
            }
        });
    }
    Ok(())
}

/// Visits the items of every list of numbers, and the number that a gauge or a bar shows.
fn each_reading(schema: &Value, value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) if schema["items"]["type"] == "number" => {
            items.iter_mut().for_each(visit);
        }
        Value::Array(items) if schema["items"]["type"].is_string() => {
            for item in items {
                each_reading(&schema["items"], item, visit);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let schema = &schema["properties"][key];
                let is_reading = matches!(key.as_str(), "value" | "progress");
                if field.is_array() {
                    each_reading(schema, field, visit);
                } else if is_reading && schema["type"] == "number" && !field.is_boolean() {
                    visit(field);
                }
            }
        }
        _ => {}
    }
}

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

/// A list stands for a column of its items, and a plain value for a text.
pub fn as_element(value: Value) -> Value {
    match value {
        Value::Object(_) => value,
        Value::Array(_) => json!({"children": value}),
        text => json!({"text": text}),
    }
}

fn expand(schema: &Value, value: &mut Value) {
    match schema["type"].as_str() {
        Some("string") if value.is_f64() && schema["exact"] != true => {
            *value = value.as_f64().map(number::spell).into();
        }
        Some("object") => {
            // An item such as "[1]" is text, not a list.
            if value
                .as_str()
                .is_some_and(|text| text.trim_start().starts_with('{') && text.contains(':'))
            {
                unquote(value);
            }
            let Some(known) = schema["properties"].as_object() else {
                return;
            };
            let main = known.iter().find(|(_, field)| match value {
                Value::Array(_) => field["type"] == "array",
                Value::String(_) | Value::Number(_) => field["type"] == "string",
                _ => false,
            });
            if let Some((key, _)) = main {
                *value = json!({key: value.take()});
            }
            if let Some(fields) = value.as_object_mut() {
                rename(known, fields);
                for (key, field) in fields {
                    let schema = known.get(key).unwrap_or(&Value::Null);
                    if key == "value" {
                        spell_boolean(schema, field);
                    }
                    expand(schema, field);
                }
            }
        }
        Some("array") => {
            unquote(value);
            match value {
                Value::String(text) if schema["items"]["type"] != "number" => {
                    let lines = text.lines().filter(|line| !line.trim().is_empty());
                    *value = lines.collect();
                }
                Value::Object(fields) if let Some(items) = keyed(&schema["items"], fields) => {
                    *value = items;
                }
                Value::Object(_) | Value::Number(_) => *value = json!([value.take()]),
                _ => {}
            }
            for item in value.as_array_mut().into_iter().flatten() {
                // An empty cell, or a free period.
                let each = &schema["items"];
                if item.is_null()
                    && (each["type"] == "string"
                        || each["type"] == "object" && each["required"].is_null())
                {
                    *item = "".into();
                }
                spell_boolean(each, item);
                expand(each, item);
            }
        }
        _ => {}
    }
}

/// Only for data. Elsewhere `"qr": false` would be a QR code of the word.
fn spell_boolean(schema: &Value, value: &mut Value) {
    if value.is_boolean() && (schema["type"] == "string" || schema["type"] == "object") {
        *value = value.to_string().into();
    }
}

/// `{"CPU": 42}` as `[{"label": "CPU", "value": 42}]`, and days likewise.
fn keyed(item: &Value, fields: &Map<String, Value>) -> Option<Value> {
    let known = item["properties"].as_object()?;
    let pairs = [("label", "value"), ("day", "courses")];
    let (name, content) = pairs
        .into_iter()
        .find(|(a, b)| known.contains_key(*a) && known.contains_key(*b))?;
    let entries = fields
        .iter()
        .map(|(key, value)| json!({name: key, content: value}));
    (!fields.contains_key(name) && !fields.contains_key(content)).then(|| entries.collect())
}

fn rename(known: &Map<String, Value>, fields: &mut Map<String, Value>) {
    if fields.keys().all(|key| known.contains_key(key)) {
        return;
    }
    for &(name, synonyms) in SYNONYMS {
        let stray = |key: &&&str| fields.contains_key(**key) && !known.contains_key(**key);
        if known.contains_key(name)
            && !fields.contains_key(name)
            && let Some(key) = synonyms.iter().find(stray)
            && let Some(value) = fields.shift_remove(*key)
        {
            fields.insert(name.into(), value);
        }
    }
}

//! Holding payloads to the limits.

use serde_json::Value;

use super::shorthand::is_name_of;
use crate::domain::{
    error::{Error, Result},
    limits::LAYOUT_ELEMENTS,
    render::text::check_length,
};

pub fn too_many(path: &str) -> Error {
    let problem = format!("is past the limit of {LAYOUT_ELEMENTS} elements, items and rows");
    Error::invalid(path, problem)
}

/// Refuses a template's payload whose lists hold too many items, numbers aside.
pub fn check_items(payload: &Value, path: &str) -> Result<()> {
    fn count(value: &Value) -> usize {
        match value {
            Value::Array(items) => {
                let items = items
                    .iter()
                    .filter(|item| !item.is_number() && !item.is_null());
                items.map(|item| 1 + count(item)).sum()
            }
            Value::Object(fields) => fields.values().map(count).sum(),
            _ => 0,
        }
    }
    match count(payload) {
        0..=LAYOUT_ELEMENTS => Ok(()),
        _ => Err(too_many(path)),
    }
}

/// Refuses a payload with too much text. A picture's source has a limit of its own.
pub fn check_text(payload: &Value, path: &str, is_layout: bool) -> Result<()> {
    /// A key any longer is no field's name, so it is a caller's label or heading.
    const LONGEST_NAME: usize = 16;
    fn bytes(value: &Value, is_element: bool) -> usize {
        let field = |(key, value): (&String, &Value)| match key.as_str() {
            key if is_element && value.is_string() && is_name_of("source", key) => 0,
            _ if key.len() > LONGEST_NAME => key.len() + bytes(value, false),
            key => bytes(value, is_element && is_name_of("children", key)),
        };
        match value {
            Value::String(text) => text.len(),
            // Each entry counts for something, or a million empty ones would pass.
            Value::Array(items) => items
                .iter()
                .map(|item| bytes(item, is_element).max(1))
                .sum(),
            Value::Object(fields) => fields.iter().map(field).sum(),
            _ => 0,
        }
    }
    check_length(bytes(payload, is_layout), path)
}

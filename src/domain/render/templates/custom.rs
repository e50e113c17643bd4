//! A caller's own layout, and the calendar's inset.

use serde_json::{Value, json};

use crate::domain::{
    error::Result,
    render::{
        frame::Size,
        layout::{
            self, Align, Drawing, Renderer, Valign, build,
            json::{
                limits,
                read::{Reduction, read},
                shorthand::{as_element, is_name_of},
            },
        },
        text::SMALLEST,
    },
};

pub const DESCRIPTION: &str = "Your own layout: one element, usually a column or row of \
    others. {\"text\": \"…\"} alone shows a message as large as fits.";

pub const EXAMPLE: &str = r#"{"type": "column", "gap": 10, "children": [
  {"type": "row", "children": [
    {"type": "icon", "name": "server"},
    {"text": "Home lab", "size": 24, "bold": true},
    {"type": "spacer"},
    {"text": "1 alert", "bold": true, "background": "red", "padding_x": 8, "radius": 20}]},
  {"type": "row", "gap": 10, "weight": 1, "children": [
    {"type": "box", "title": "Requests", "children": [
      {"type": "bar_chart", "values": [42, 58, 51, 77, 96], "labels": ["Mo", "Tu", "We", "Th", "Fr"], "highlight": 4}]},
    {"type": "box", "children": [
      {"type": "table", "header": ["Host", "Load"], "rows": [["web", "0.42"], ["db", "1.80"], ["cache", "0.07"], ["mail", "0.15"], ["media", "0.93"]]}]}]},
  {"type": "progress", "label": "Nightly backup", "value": 72}]}"#;

/// Whether the element has a field, by any of its names.
fn has(element: &Value, field: &str) -> bool {
    let mut fields = element.as_object().into_iter().flatten();
    fields.any(|(key, value)| !value.is_null() && is_name_of(field, key))
}

fn default(element: &mut Value, key: &str, value: impl Into<Value>) {
    if element[key].is_null() {
        element[key] = value.into();
    }
}

/// Whether a message is too long to read well centred.
fn is_long(text: &str) -> bool {
    text.chars().count() > 60 || text.lines().count() > 3
}

fn margin(size: Size) -> u32 {
    (size.width.min(size.height).saturating_sub(16) / 20).min(20)
}

/// `{"text": …}` with no type is a message: centred, and as large as fits.
fn message(element: &mut Value, size: Size) {
    let text = element["text"].as_str().unwrap_or_default();
    let long = is_long(text);
    if !long {
        default(element, "align", "center");
    }
    default(element, "valign", "middle");
    if !has(element, "size") {
        let largest = (size.height / 3).max(32).min(size.height * 2 / 3);
        default(element, "max_size", largest.clamp(12, 128));
        default(element, "size", 12);
    }
}

/// Gives the outermost element its defaults.
fn with_defaults(payload: Value, size: Size) -> Value {
    let mut root = match payload {
        Value::Null => json!({}),
        payload => as_element(payload),
    };
    if root["type"].is_null() && root["children"].is_null() && !root["text"].is_null() {
        let fields = root
            .as_object_mut()
            .filter(|fields| fields.contains_key("title"));
        match fields.and_then(|fields| fields.shift_remove("text")) {
            Some(text) => root["children"] = json!([{"text": text, "weight": 1}]),
            None => message(&mut root, size),
        }
    }
    if !has(&root, "source") {
        let boxed = root["type"] == "box" || !root["border"].is_null();
        default(&mut root, "padding", margin(size).max(2 * u32::from(boxed)));
    }
    root
}

/// The ways to set a layout, with the cost of each: the largest size of lists and tables,
/// and the scale of everything in per cent. A change of scale costs almost as much as
/// a lost element.
const DRAFTS: [(u32, u32, u32); 7] = [
    (0, u32::MAX, 100),
    (3, 20, 100),
    (4, 16, 100),
    (5, 14, 100),
    (6, 12, 100),
    (36, 12, 75),
    (38, 12, 50),
];

pub fn draw(payload: Value, path: &str, size: Size, renderer: &Renderer) -> Result<Drawing> {
    let layout = &with_defaults(payload, size);
    let rows = has_rows(layout);
    let drafts = DRAFTS
        .into_iter()
        .filter(|&(cost, _, scale)| cost == 0 || scale < 100 || rows);
    let drafts = drafts.map(|(cost, list_size, scale)| {
        let (reduction, ruler) = (Reduction { list_size, scale }, renderer.ruler(size));
        (cost, move || read(layout.clone(), path, reduction, ruler))
    });
    layout::draw_best(drafts, "", size, renderer)
}

/// Whether there may be a list or table, which a further draft could set smaller.
fn has_rows(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields
            .iter()
            .any(|(key, value)| key == "items" || key == "rows" || has_rows(value)),
        Value::Array(items) => items.iter().any(has_rows),
        _ => false,
    }
}

/// The picture that `calendar_text` puts into the calendar.
pub fn inset(text: &str, size: Size, renderer: &Renderer) -> Result<Drawing> {
    limits::check_text(&text.into(), "text", false)?;
    let align = if is_long(text) {
        Align::Left
    } else {
        Align::Center
    };
    let message = build::text(text, SMALLEST)
        .max_size(size.height / 2)
        .align(align)
        .valign(Valign::Middle)
        .padding(margin(size), margin(size));
    layout::draw(message, "text", size, renderer)
}

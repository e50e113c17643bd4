//! The table of elements: each one's name, schema and example.

use std::sync::{LazyLock, OnceLock};

use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use crate::domain::{
    error::{Error, Result, quote},
    render::layout::elements::*,
    schema,
};

pub struct ElementType {
    pub name: &'static str,
    description: &'static str,
    /// Of its own fields.
    own_schema: fn() -> Value,
    schema: OnceLock<Value>,
    example: &'static str,
}

pub static COMMON: LazyLock<Value> = LazyLock::new(schema::of::<Common>);

impl ElementType {
    /// With the fields that every element takes. It is made when first needed.
    pub fn schema(&self) -> &Value {
        self.schema.get_or_init(|| {
            let mut schema = (self.own_schema)();
            let mut properties = Map::new();
            properties.insert(
                "type".into(),
                json!({"type": "string", "enum": [self.name]}),
            );
            for part in [&schema, &*COMMON] {
                properties.extend(part["properties"].as_object().cloned().unwrap_or_default());
            }
            schema["properties"] = properties.into();
            schema["additionalProperties"] = false.into();
            schema
        })
    }
}

fn element<T: JsonSchema>(
    name: &'static str,
    description: &'static str,
    example: &'static str,
) -> ElementType {
    ElementType {
        name,
        description,
        own_schema: schema::of::<T>,
        schema: OnceLock::new(),
        example,
    }
}

#[rustfmt::skip]
static ELEMENTS: LazyLock<Vec<ElementType>> = LazyLock::new(|| vec![
    element::<Stack>("column", "Children from top to bottom.",
        r#"{"type": "column", "children": [{"text": "Kitchen", "size": 24, "bold": true}, "21.5 °C"]}"#),
    element::<Stack>("row", "Children from left to right. Columns, boxes, lists and charts share the width equally.",
        r#"{"type": "row", "children": ["Build", {"type": "spacer"}, {"text": "failed", "color": "red"}]}"#),
    element::<Stack>("box", "A column with a border and padding.",
        r#"{"type": "box", "title": "Next train", "children": [{"text": "08:12", "size": 32}]}"#),
    element::<Text>("text", "Wraps, then shrinks, then ends in an ellipsis.",
        r#"{"type": "text", "text": "Back at 3", "size": 32, "bold": true, "align": "center"}"#),
    element::<Markdown>("markdown", "As the template, at its `size`.",
        r#"{"type": "markdown", "text": "Build **failed**\n- ==2 errors==\n- ~~1 warning~~"}"#),
    element::<Icon>("icon", "A named icon or an emoji. Named icons are sharpest at 24 and 48 px.",
        r#"{"type": "icon", "name": "rain", "size": 48}"#),
    element::<Picture>("picture", "A dithered picture that takes the room that is left.",
        r#"{"type": "picture", "source": "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 3'><circle cx='2' cy='1.5' r='1.2' fill='gray'/></svg>"}"#),
    element::<Rule>("rule", "A line across a column, or down a row.",
        r#"{"type": "rule", "thickness": 2, "color": "red"}"#),
    element::<Spacer>("spacer", "Empty room that pushes its neighbours apart.",
        r#"{"type": "spacer", "height": 8}"#),
    element::<List>("list", "Items with bullets, numbers or check boxes. They flow into columns; those that do not fit are counted.",
        r#"{"type": "list", "items": [{"text": "Milk", "done": true}, {"text": "Eggs", "note": "12"}, "Rice"]}"#),
    element::<Table>("table", "Rows of cells, with numbers flush right. Rows that do not fit are counted.",
        r#"{"type": "table", "header": ["Host", "Load"], "rows": [["web", "0.42"], ["db", {"text": "1.80", "color": "red", "bold": true}]]}"#),
    element::<Progress>("progress", "A progress bar.",
        r#"{"type": "progress", "label": "Backup", "value": 72}"#),
    element::<Gauge>("gauge", "A dial with its reading.",
        r#"{"type": "gauge", "label": "Humidity", "value": 64, "unit": "%"}"#),
    element::<Marks>("marks", "A grid of marks, as for habits.",
        r#"{"type": "marks", "header": ["M", "T", "W", "T", "F"], "rows": [{"label": "Run", "values": [1, 0, 1, 1, 0]}, {"label": "Read", "values": [1, 1, -1, 1, null]}]}"#),
    element::<Chart>("bar_chart", "Bars, with their values where there is room. Negative ones are red.",
        r#"{"type": "bar_chart", "values": [4, 7, 5, 9], "labels": ["Q1", "Q2", "Q3", "Q4"], "highlight": 3}"#),
    element::<Chart>("line_chart", "A line, with the ends of its scale.",
        r#"{"type": "line_chart", "values": [12, 14, 19, 22, 17], "labels": ["6", "9", "12", "15", "18"]}"#),
    element::<Qr>("qr", "A QR code, as large as fits, always black on white.",
        r#"{"type": "qr", "text": "https://example.com"}"#),
]);

/// A schema as callers read it, without empty defaults and the keys that only we read.
pub fn published(schema: &Value) -> Value {
    let Some(fields) = schema.as_object() else {
        return schema.clone();
    };
    let says_something = |(key, value): &(&String, &Value)| match key.as_str() {
        "default" => **value != json!([]) && *value != "",
        "additionalProperties" | "exact" => false,
        _ => true,
    };
    let fields = fields.iter().filter(says_something);
    fields
        .map(|(key, value)| (key.clone(), published(value)))
        .collect()
}

pub fn elements() -> Vec<Value> {
    let describe = |element: &ElementType| {
        let example: Value = serde_json::from_str(element.example).expect("an example is JSON");
        json!({"name": element.name, "description": element.description,
            "schema": published(&(element.own_schema)()), "example": example})
    };
    ELEMENTS.iter().map(describe).collect()
}

/// The schema of a whole layout: any one element.
pub fn root_schema() -> Value {
    let names: Vec<_> = ELEMENTS.iter().map(|element| element.name).collect();
    json!({"type": "object", "properties": {
        "text": {"type": "string", "description": "By itself: a message, as large as fits."},
        "type": {"type": "string", "enum": names, "description": "The outermost element. Its other fields are those in `elements` and `common_fields`."},
        "children": {"type": "array", "items": {}, "description": "The elements in a row, column or box."},
    }})
}

fn named(name: &str) -> Option<&'static ElementType> {
    ELEMENTS.iter().find(|known| known.name == name)
}

/// The element that a value is: what its `type` says, or else what its fields imply.
pub fn kind_of(value: &Value, path: &str) -> Result<&'static ElementType> {
    const IMPLIED: [(&str, &str); 11] = [
        ("children", "column"),
        ("elements", "column"),
        ("text", "text"),
        ("content", "text"),
        ("items", "list"),
        ("rows", "table"),
        ("source", "picture"),
        ("icon", "icon"),
        ("markdown", "markdown"),
        ("values", "bar_chart"),
        ("value", "progress"),
    ];
    if let Some(exact) = value["type"].as_str().and_then(named) {
        return Ok(exact);
    }
    let given = match &value["type"] {
        Value::Null => {
            let implied = IMPLIED.iter().find(|(key, _)| !value[key].is_null());
            implied.map_or("column", |(_, kind)| kind).into()
        }
        Value::String(name) => name.trim().to_lowercase().replace(['-', ' '], "_"),
        other => other.to_string(),
    };
    let name = match given.as_str() {
        "col" => "column",
        "image" => "picture",
        "divider" | "line" | "hr" => "rule",
        "progress_bar" => "progress",
        "qrcode" | "qr_code" => "qr",
        name => name,
    };
    named(name).ok_or_else(|| {
        let takes = schema::takes(&root_schema()["properties"]["type"]);
        let problem = format!("takes {takes}, not {}", quote(&given));
        Error::invalid(format!("{path}.type"), problem)
    })
}

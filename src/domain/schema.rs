//! JSON schemas that every MCP client accepts, and the reading of values by them.
//!
//! Clients reject or mangle references, lists of types and formats, so a schema here is inlined
//! and gives each property one type, or an `anyOf` that starts with a string. Some clients send
//! numbers and objects as strings, so a value is first brought to the type that its schema names.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use super::{
    error::{Error, Result, quote},
    json,
};

/// The flat schema of `T`, which must not be recursive.
pub fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|s| {
        s.inline_subschemas = true;
        s.meta_schema = None;
    });
    let mut schema = settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value();
    flatten(&mut schema);
    if let Some(root) = schema.as_object_mut() {
        root.shift_remove("description");
    }
    schema
}

fn flatten(schema: &mut Value) {
    let Some(map) = schema.as_object_mut() else {
        return;
    };
    map.retain(|key, value| match key.as_str() {
        "title" | "format" => false,
        "default" => !value.is_null(),
        "additionalProperties" => *value != true,
        _ => true,
    });
    if let Some(Value::Array(types)) = map.get("type") {
        let real = types.iter().find(|name| *name != "null").cloned();
        map.insert("type".into(), real.unwrap_or_default());
    }
    if let Some(Value::Array(choices)) = map.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(text)) = map.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    if let Some(Value::Object(properties)) = map.get_mut("properties") {
        properties.values_mut().for_each(flatten);
    }
    if let Some(items) = map.get_mut("items") {
        flatten(items);
    }
}

/// Reads `value` as a `T`. An error names the field, starting from `path`.
pub fn parse<T: DeserializeOwned>(schema: &Value, mut value: Value, path: &str) -> Result<T> {
    conform(schema, &mut value, path)?;
    serde_json::from_value(value).map_err(|error| Error::invalid(name(path), error))
}

/// Brings `value` to the types that `schema` names, and checks it. Null counts as absent.
pub fn conform(schema: &Value, value: &mut Value, path: &str) -> Result<()> {
    if let Some(text) = schema["anyOf"].get(0) {
        // Whoever reads a list or an object knows better what is wrong with it.
        return match value {
            Value::Array(_) | Value::Object(_) => Ok(()),
            _ => conform(text, value, path),
        };
    }
    let Some(kind) = schema["type"].as_str() else {
        return Ok(());
    };
    if let ("array" | "object", Value::String(text)) = (kind, &*value) {
        // Inside a string it has escaped the limits on the message.
        json::check(text.as_bytes()).map_err(|excess| Error::invalid(name(path), excess))?;
        if text.trim_start().starts_with(['{', '['])
            && let Err(error) = serde_json::from_str::<IgnoredAny>(text)
        {
            return Err(Error::invalid(
                name(path),
                format!("is not JSON: {}", json::explain(text.as_bytes(), &error)),
            ));
        }
    }
    // JSON's 1.10 arrives as 1.1, and a long row of digits without its last ones.
    if schema["exact"] == true && value.is_f64() {
        let problem = "is a number that may have lost digits; put it in quotes to keep it exact";
        return Err(Error::invalid(name(path), problem));
    }
    if let Some(coerced) = coerce(kind, value) {
        *value = coerced;
    }
    let within = |n: f64, low: &str, high: &str| {
        schema[low].as_f64().is_none_or(|low| n >= low)
            && schema[high].as_f64().is_none_or(|high| n <= high)
    };
    let fits = match (kind, &mut *value) {
        ("boolean", Value::Bool(_)) => true,
        ("integer" | "number", Value::Number(n)) => {
            (kind == "number" || !n.is_f64())
                && n.as_f64().is_some_and(|n| within(n, "minimum", "maximum"))
        }
        ("string", Value::String(text)) => choose(schema, text),
        ("array", Value::Array(items)) if within(items.len() as f64, "minItems", "maxItems") => {
            for (index, item) in items.iter_mut().enumerate() {
                conform(&schema["items"], item, &format!("{path}[{index}]"))?;
            }
            true
        }
        ("object", Value::Object(fields)) => return conform_fields(schema, fields, path),
        _ => false,
    };
    if fits {
        return Ok(());
    }
    let problem = format!("takes {}, not {}", takes(schema), got(value));
    Err(Error::invalid(name(path), problem))
}

fn conform_fields(schema: &Value, fields: &mut Map<String, Value>, path: &str) -> Result<()> {
    let child = |key: &str| match path {
        "" => key.to_owned(),
        _ => format!("{path}.{key}"),
    };
    let properties = schema["properties"].as_object();
    for (key, value) in fields.iter_mut() {
        match properties.and_then(|known| known.get(key)) {
            Some(_) if value.is_null() => {}
            Some(property) => conform(property, value, &child(key))?,
            None if schema["additionalProperties"] == false => {
                let known = properties.into_iter().flat_map(Map::keys);
                let problem = match known.map(String::as_str).collect::<Vec<_>>().join(", ") {
                    none if none.is_empty() => "is not known; nothing is taken here".into(),
                    known => format!("is not known; the known names are {known}"),
                };
                return Err(Error::invalid(child(quote(key).trim_matches('"')), problem));
            }
            None => {}
        }
    }
    if properties.is_some() {
        fields.retain(|_, value| !value.is_null());
    }
    match required(schema).find(|key| !fields.contains_key(*key)) {
        Some(key) => {
            let takes = takes(&schema["properties"][key]);
            let problem = format!("is missing; it takes {takes}");
            Err(Error::invalid(child(key), problem))
        }
        None => Ok(()),
    }
}

/// The names of an object's required properties, in the order of their declaration.
pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    let names = schema["required"].as_array().into_iter().flatten();
    names.filter_map(Value::as_str)
}

fn coerce(kind: &str, value: &Value) -> Option<Value> {
    match (kind, value) {
        ("string", Value::Number(n)) => Some(n.to_string().into()),
        ("integer", Value::Number(n)) if n.is_f64() => {
            let whole = n.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e15)?;
            Some((whole as i64).into())
        }
        ("boolean", Value::String(text)) => {
            let flag: bool = text.trim().to_ascii_lowercase().parse().ok()?;
            Some(flag.into())
        }
        ("integer" | "number", Value::String(text)) => {
            let number = serde_json::Number::from_f64(text.trim().parse().ok()?)?.into();
            coerce(kind, &number).or(Some(number))
        }
        ("array" | "object", Value::String(text)) => serde_json::from_str(text).ok(),
        _ => None,
    }
}

/// Whether `text` is allowed. It is respelt if it differs from a choice in case or padding.
fn choose(schema: &Value, text: &mut String) -> bool {
    let Some(choices) = schema["enum"].as_array() else {
        return true;
    };
    let mut names = choices.iter().filter_map(Value::as_str);
    let found = names.find(|name| name.eq_ignore_ascii_case(text.trim()));
    found.map(|name| name.clone_into(text)).is_some()
}

/// What a schema allows, in words.
pub fn takes(schema: &Value) -> String {
    if let Some(forms) = schema["anyOf"].as_array() {
        return forms.iter().map(takes).collect::<Vec<_>>().join(" or ");
    }
    if let Some(choices) = schema["enum"].as_array() {
        let names: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
        return format!("one of {}", names.join(", "));
    }
    let range = |low: &str, high: &str, from: &str, unit: &str| match (
        schema[low].as_f64(),
        schema[high].as_f64(),
    ) {
        (Some(low), Some(high)) if low == high => format!(" of {low}{unit}"),
        (Some(low), Some(high)) => format!(" {from} {low} to {high}{unit}"),
        (Some(low), None) => format!(" of at least {low}{unit}"),
        (None, Some(high)) => format!(" of at most {high}{unit}"),
        (None, None) => String::new(),
    };
    match schema["type"].as_str() {
        Some("boolean") => "true or false".into(),
        Some("integer") => format!("a whole number{}", range("minimum", "maximum", "from", "")),
        Some("number") => format!("a number{}", range("minimum", "maximum", "from", "")),
        Some("string") => "a string".into(),
        Some("array") => format!("a list{}", range("minItems", "maxItems", "of", " items")),
        Some("object") => "a JSON object".into(),
        _ => "any value".into(),
    }
}

/// The public name of a choice such as a mode.
pub fn name_of(choice: impl serde::Serialize) -> String {
    let name = serde_json::to_value(choice).unwrap_or_default();
    name.as_str().unwrap_or_default().to_owned()
}

fn got(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "an object".into(),
        plain => plain.to_string(),
    }
}

fn name(path: &str) -> &str {
    if path.is_empty() { "arguments" } else { path }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(rename_all = "lowercase")]
    enum Side {
        Left,
        Right,
    }

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Row {
        #[schemars(range(max = 23))]
        hour: u8,
        side: Option<Side>,
        on: Option<bool>,
        text: Option<String>,
    }

    fn rows(value: Value) -> Result<Vec<Row>> {
        parse(&of::<Vec<Row>>(), value, "rows")
    }

    #[test]
    fn optional_properties_have_one_type() {
        let side = json!({"type": "string", "enum": ["left", "right"]});
        assert_eq!(of::<Row>()["properties"]["side"], side);
    }

    #[test]
    fn values_sent_as_strings_read_like_typed_ones() {
        let clean = rows(json!([{"hour": 7, "side": "left", "on": true, "text": "8"}])).unwrap();
        for loose in [
            json!([{"hour": "07", "side": " Left", "on": "True", "text": 8}]),
            json!(r#"[{"hour": 7.0, "side": "left", "on": true, "text": "8"}]"#),
        ] {
            assert_eq!(rows(loose).unwrap(), clean);
        }
    }

    #[test]
    fn json_in_a_string_is_held_to_the_limits() {
        let error = rows(json!("[".repeat(65))).unwrap_err();
        assert!(error.to_string().contains("limit of 64"), "{error}");
    }

    #[test]
    fn errors_name_the_field_and_what_it_takes() {
        let hours = "a whole number from 0 to 23";
        for (row, message) in [
            (json!({"hour": 24}), format!("hour: takes {hours}, not 24")),
            (
                json!({"hour": 1.5}),
                format!("hour: takes {hours}, not 1.5"),
            ),
            (
                json!({"hour": null}),
                format!("hour: is missing; it takes {hours}"),
            ),
            (
                json!({"hour": 1, "side": "up"}),
                r#"side: takes one of left, right, not "up""#.into(),
            ),
            (
                json!({"our": 1}),
                "our: is not known; the known names are hour, side, on, text".into(),
            ),
        ] {
            let error = rows(json!([{"hour": 0}, row])).unwrap_err();
            assert_eq!(error.to_string(), format!("rows[1].{message}"));
        }
    }
}

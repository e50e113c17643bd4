//! The templates. Each turns a payload into elements on a [`Page`].
//!
//! A template is drafted from its roomiest text size down, and the first draft that loses
//! nothing is drawn. So a short list is set large and a long one small.

mod businesscard;
mod calendar;
mod course;
mod custom;
pub mod markdown;
mod memo;
mod metrics;
pub mod page;
mod qrcode;
pub mod schedule;
mod times;
mod todo;
pub mod weather;

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use self::page::Page;
use super::{
    frame::Size,
    lang::{self, Lang},
    layout::{
        Drawing, Renderer,
        json::{catalog, limits, shorthand},
    },
};
use crate::domain::{
    error::{Error, Result, quote},
    schema,
};
pub use custom::inset;

pub const NAMES: &[&str] = &[
    "schedule",
    "businesscard",
    "memo",
    "course",
    "qrcode",
    "custom",
    "todo",
    "weather",
    "metrics",
    "calendar",
    "markdown",
];

trait Template: DeserializeOwned + JsonSchema {
    const DESCRIPTION: &str;
    /// A typical payload, as JSON.
    const EXAMPLE: &str;

    /// Brings a payload in another natural shape to that of the schema.
    fn reshape(_payload: &mut Value) {}

    fn draw(&self, page: Page) -> Result<Drawing>;
}

struct Definition {
    description: &'static str,
    example: &'static str,
    schema: LazyLock<Value>,
    draw: fn(&Value, Value, &str, Size, &Renderer) -> Result<Drawing>,
}

/// In the order of `NAMES`.
static DEFINITIONS: LazyLock<[Definition; NAMES.len()]> = LazyLock::new(|| {
    [
        define::<schedule::Schedule>(),
        define::<businesscard::Card>(),
        define::<memo::Memo>(),
        define::<course::Timetable>(),
        define::<qrcode::Qrcode>(),
        Definition {
            description: custom::DESCRIPTION,
            example: custom::EXAMPLE,
            schema: LazyLock::new(catalog::root_schema),
            draw: |_, payload, path, size, renderer| custom::draw(payload, path, size, renderer),
        },
        define::<todo::Todo>(),
        define::<weather::Weather>(),
        define::<metrics::Metrics>(),
        define::<calendar::Calendar>(),
        define::<markdown::Note>(),
    ]
});

fn define<T: Template>() -> Definition {
    let schema = LazyLock::<Value>::new(|| {
        let mut schema = schema::of::<T>();
        schema["properties"]["lang"] = lang::schema();
        schema["additionalProperties"] = false.into();
        schema
    });
    Definition {
        description: T::DESCRIPTION,
        example: T::EXAMPLE,
        schema,
        draw: draw::<T>,
    }
}

fn draw<T: Template>(
    schema: &Value,
    mut payload: Value,
    path: &str,
    size: Size,
    renderer: &Renderer,
) -> Result<Drawing> {
    T::reshape(&mut payload);
    shorthand::conform(schema, &mut payload, path)?;
    limits::check_items(&payload, path)?;
    let mut page = Page::new(path, size, renderer);
    page.lang = Lang::of(&payload, path, renderer.lang)?;
    let template: T =
        serde_json::from_value(payload).map_err(|error| Error::invalid(path, error))?;
    template.draw(page)
}

/// A template's place in `NAMES`. `path` names the argument in the error.
pub fn index_of(name: &str, path: &str) -> Result<usize> {
    NAMES
        .iter()
        .position(|known| *known == name)
        .ok_or_else(|| {
            let problem = format!("takes one of {}, not {}", NAMES.join(", "), quote(name));
            Error::invalid(path, problem)
        })
}

/// Draws a template. `path` names the payload in errors and findings.
pub fn render(
    name: &str,
    mut payload: Value,
    path: &str,
    size: Size,
    renderer: &Renderer,
) -> Result<Drawing> {
    let definition = &DEFINITIONS[index_of(name, "name")?];
    shorthand::unquote(&mut payload);
    limits::check_text(&payload, path, name == "custom")?;
    (definition.draw)(&definition.schema, payload, path, size, renderer)
}

/// Draws an area's content: a layout, or `{"template": NAME, "payload": …}`.
pub fn render_content(
    mut content: Value,
    path: &str,
    size: Size,
    renderer: &Renderer,
) -> Result<Drawing> {
    static TEMPLATED: LazyLock<Value> = LazyLock::new(|| {
        json!({"type": "object", "additionalProperties": false, "required": ["template"],
            "properties": {"template": {"type": "string", "enum": NAMES}, "payload": {}}})
    });
    shorthand::unquote(&mut content);
    if content["template"].is_null() && content["payload"].is_null() {
        return render("custom", content, path, size, renderer);
    }
    schema::conform(&TEMPLATED, &mut content, path)?;
    let payload = content.get_mut("payload").map_or(json!({}), Value::take);
    let name = content["template"].as_str().unwrap_or_default();
    render(name, payload, &format!("{path}.payload"), size, renderer)
}

/// Each template's schema and example, and the layout's elements. With `only`, just that
/// template, and the elements only if it is `custom`.
pub fn catalog(only: Option<&str>) -> Map<String, Value> {
    let wanted = |name: &str| only.is_none_or(|only| only == name);
    let describe = |(name, template): (&&str, &Definition)| {
        let example: Value = serde_json::from_str(template.example).expect("an example is JSON");
        json!({"name": name, "description": template.description, 
            "schema": catalog::published(&template.schema), "example": example})
    };
    let templates = NAMES.iter().zip(&*DEFINITIONS);
    let templates = templates.filter(|(name, _)| wanted(name)).map(describe);
    let mut catalog = Map::from_iter([
        ("templates".into(), templates.collect()),
        ("elements".into(), json!([])),
    ]);
    if wanted("custom") {
        catalog.insert("elements".into(), catalog::elements().into());
        catalog.insert("common_fields".into(), catalog::published(&catalog::COMMON));
    }
    catalog
}

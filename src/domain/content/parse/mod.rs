//! From a caller's JSON to a [`Content`].

mod fields;
mod sources;

use schemars::JsonSchema;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Map, Value};

use self::fields::{Fields, location, markdown, string, template_name, units};
use super::{Bindings, Content, Form, LAYOUT, Need, jinja, payload, picture::PictureStyle};
use crate::domain::{
    caller::Caller,
    error::{Error, Result},
    json,
    limits::{CONTENT_PAGES, CONTENT_SOURCES},
    render::{
        decoder::Pictures,
        layout::json::shorthand::{unquote, unquoted},
        text::check_length,
    },
    sources::{Source, SourceSettings},
};

const FORMS: [&str; 8] = [
    "template", "layout", "picture", "face", "calendar", "weather", "feed", "markdown",
];

/// Reads content for one caller. It opens the files that are named, so it blocks.
pub struct Parser<'a> {
    pub settings: &'a SourceSettings,
    pub pictures: &'a dyn Pictures,
    pub caller: &'a Caller,
}

/// What `read_source` is asked for.
pub enum Query {
    Json(Source),
    /// Each with the path of its argument.
    Needs(Vec<(String, Need)>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CalendarOptions {
    #[schemars(range(min = 1, max = 366))]
    days: Option<u16>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FeedOptions {
    #[schemars(range(min = 1, max = 30))]
    count: Option<u16>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WeatherOptions {
    units: Option<String>,
}

/// Whether a string starts like an object, alone or in a list, however its key is quoted.
fn starts_like_object(text: &str) -> bool {
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || "\u{feff}[".contains(c));
    let key = start
        .strip_prefix('{')
        .and_then(|rest| rest.split_once(':'));
    key.is_some_and(|(key, _)| {
        let name = key.trim().trim_matches(['"', '\'', '“', '”', '\\']);
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// Whether JSON inside a string is meant as content, and not as text to show.
fn is_content(value: &Value) -> bool {
    match value {
        Value::Object(fields) => !fields.is_empty(),
        Value::Array(items) => {
            items.iter().any(is_content) || !items.is_empty() && items.iter().all(Value::is_string)
        }
        _ => false,
    }
}

impl Parser<'_> {
    pub fn content(&self, value: Value, path: &str) -> Result<Content> {
        let mut forms = Vec::new();
        self.add(value, path, &mut forms)?;
        let content = Content(forms);
        let needs = content.needs();
        let remote = needs
            .iter()
            .filter(|(_, need)| !matches!(need, Need::Picture(Source::File(_))));
        let problem = match &content.0[..] {
            [] => "is an empty list; give it a page".into(),
            _ if remote.count() > CONTENT_SOURCES => {
                format!("is past the limit of {CONTENT_SOURCES} sources")
            }
            _ => return Ok(content),
        };
        Err(Error::invalid(path, problem))
    }

    pub fn query(&self, mut value: Value, path: &str) -> Result<Query> {
        unquote(&mut value);
        let mut fields = value.as_object().cloned().unwrap_or_default();
        fields.retain(|_, field| !field.is_null());
        let has = |form: &str| fields.contains_key(form);
        if has("json") {
            let mut fields = Fields(fields, path);
            let (source, path) = fields.take("json");
            fields.finish("json")?;
            return self.remote(&source, &path).map(Query::Json);
        }
        let needs = match ["calendar", "weather", "feed", "picture"]
            .into_iter()
            .any(has)
        {
            true => self.form(Fields(fields, path))?.needs(),
            false => Vec::new(),
        };
        if needs.is_empty() {
            let problem = r#"takes {"calendar": SOURCE}, {"feed": SOURCE}, {"json": SOURCE} or {"weather": PLACE}"#;
            return Err(Error::invalid(path, problem));
        }
        let named = |(field, need)| (format!("{path}.{field}"), need);
        Ok(Query::Needs(needs.into_iter().map(named).collect()))
    }

    fn add(&self, value: Value, path: &str, forms: &mut Vec<Form>) -> Result<()> {
        if forms.len() == CONTENT_PAGES {
            return Err(Error::invalid(
                path,
                format!("is past the limit of {CONTENT_PAGES} pages"),
            ));
        }
        let inner = value.as_str().and_then(unquoted).filter(is_content);
        // Drawn as text, mistyped JSON could put a calendar's secret address on the screen.
        if let Some(text) = value
            .as_str()
            .filter(|text| inner.is_none() && starts_like_object(text))
        {
            let text = json::trim(text.as_bytes());
            let error = serde_json::from_slice::<IgnoredAny>(text).err();
            let cause = error.map_or("too large".into(), |error| json::explain(text, &error));
            let problem = format!(
                r#"starts like JSON but is not ({cause}); to show it as text, pass {{"markdown": TEXT}}"#
            );
            return Err(Error::invalid(path, problem));
        }
        match inner.unwrap_or(value) {
            Value::Array(items) => {
                for (index, item) in items.into_iter().enumerate() {
                    let path = format!("{path}[{index}]");
                    self.add(item, &path, forms)?;
                    if let Some(Form::Face { .. }) = forms.last() {
                        return Err(Error::invalid(
                            path,
                            "is a face, which the clock draws by itself, so it cannot be a page of a list",
                        ));
                    }
                }
            }
            Value::Object(mut fields) => {
                fields.retain(|_, field| !field.is_null());
                forms.push(self.form(Fields(fields, path))?);
            }
            text => forms.push(markdown(&text, Bindings::new(), path)?),
        }
        Ok(())
    }

    fn form(&self, mut fields: Fields) -> Result<Form> {
        let named: Vec<_> = FORMS
            .into_iter()
            .filter(|form| fields.0.contains_key(*form))
            .collect();
        let [form] = named[..] else {
            let problem = match named[..] {
                [] => format!(
                    "takes Markdown, a list of pages, or an object with one of {}",
                    FORMS.join(", ")
                ),
                _ => format!(
                    "has {}; a list makes them pages, and areas put them side by side",
                    named.join(" and ")
                ),
            };
            return Err(Error::invalid(fields.1, problem));
        };
        let (value, path) = fields.take(form);
        match form {
            "picture" => self.picture(string(&value, &path)?, fields.options()?, &path),
            "calendar" => Ok(Form::Calendar {
                sources: self.calendars(value, &path)?,
                days: fields.options::<CalendarOptions>()?.days,
            }),
            "feed" => Ok(Form::Feed {
                source: self.remote(&value, &path)?,
                count: fields.options::<FeedOptions>()?.count,
            }),
            "weather" => {
                let units_path = format!("{}.units", fields.1);
                Ok(Form::Weather {
                    location: location(value, &path)?,
                    units: units(fields.options::<WeatherOptions>()?.units, &units_path)?,
                })
            }
            "face" => {
                fields.finish(form)?;
                let name = string(&value, &path)?.trim().into();
                Ok(Form::Face { name })
            }
            _ => {
                let data = self.bindings(fields.take("data"))?;
                let payload = (form == "template").then(|| fields.take("payload"));
                fields.finish(form)?;
                match (form, payload) {
                    (_, Some((payload, at))) => {
                        self.template(template_name(&value, &path)?, payload, data, &at)
                    }
                    ("layout", _) => self.template(LAYOUT.into(), value, data, &path),
                    _ => markdown(&value, data, &path),
                }
            }
        }
    }

    fn template(
        &self,
        name: String,
        mut payload: Value,
        data: Bindings,
        path: &str,
    ) -> Result<Form> {
        unquote(&mut payload);
        if payload.is_null() {
            payload = Map::new().into();
        }
        let mut pictures = Vec::new();
        if name == LAYOUT {
            payload::each_picture(&mut payload, path, &mut |source, path| {
                let problem = match source {
                    _ if pictures.len() == CONTENT_PAGES => {
                        format!("is past the limit of {CONTENT_PAGES} pictures")
                    }
                    _ if !data.is_empty() && source.contains("{{") => {
                        "cannot come from data".into()
                    }
                    _ if let Form::Picture { image, .. } =
                        self.picture(source, PictureStyle::default(), path)? =>
                    {
                        pictures.push(image);
                        source.clear();
                        return Ok(());
                    }
                    _ => "is a folder; a slideshow is {\"picture\": FOLDER}".into(),
                };
                Err(Error::invalid(path, problem))
            })?;
        }
        if !data.is_empty() {
            check_length(
                payload::texts(&payload).iter().map(|text| text.len()).sum(),
                path,
            )?;
            let root = payload::Place::root(&name, path);
            payload::each_template(&mut payload, root, &mut |text, place| match place.field {
                "type" => Err(Error::invalid(place.path, "cannot come from data")),
                _ => jinja::check(text.as_str().unwrap_or_default(), &data, place.path),
            })?;
        }
        Ok(Form::Template {
            name,
            payload,
            data,
            pictures,
        })
    }
}

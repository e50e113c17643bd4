//! A content as its caller gave it, without its secrets.

use std::fmt;

use serde_json::{Value, json};

use super::{
    Bindings, Content, Form, LAYOUT, payload,
    picture::{Image, PictureStyle},
};
use crate::domain::{
    render::layout::json::shorthand::unquoted,
    sources::{Source, WebUrl},
};

const LEFT_OUT: &str = "(left out)";

impl Content {
    /// Each URL is cut to its host, and inline pictures and passwords are left out.
    pub fn describe(&self) -> Value {
        self.spell(Secrets::Hidden)
    }

    /// In the same shape, to be parsed again. It must never be given out.
    pub fn with_secrets(&self) -> Value {
        self.spell(Secrets::Kept)
    }

    fn spell(&self, secrets: Secrets) -> Value {
        match &self.0[..] {
            [only] => only.describe(secrets),
            forms => forms.iter().map(|form| form.describe(secrets)).collect(),
        }
    }
}

#[derive(Clone, Copy)]
enum Secrets {
    Hidden,
    Kept,
}

impl Secrets {
    fn source(self, source: &Source) -> String {
        match (self, source) {
            (Self::Kept, Source::Url(url)) => json!(url).as_str().unwrap_or_default().into(),
            _ => source.to_string(),
        }
    }

    fn image(self, image: &Image) -> String {
        match (self, image) {
            (Self::Hidden, Image::Inline(_)) => LEFT_OUT.into(),
            (Self::Kept, Image::Inline(uri)) => uri.clone(),
            (_, Image::Linked(source)) => self.source(source),
        }
    }

    fn payload(self, payload: &Value) -> Value {
        match self {
            Self::Hidden => without_secrets(payload),
            Self::Kept => payload.clone(),
        }
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Content({})", self.describe())
    }
}

impl Form {
    fn describe(&self, secrets: Secrets) -> Value {
        let spelt = |source: &Source| secrets.source(source);
        let names = |data: &Bindings| {
            let pairs = data.iter().map(|(name, source)| (name, spelt(source)));
            (!data.is_empty()).then(|| pairs.collect::<Value>())
        };
        let picture = |source: String, look: &PictureStyle| {
            let mut fields = json!(look);
            fields["picture"] = source.into();
            fields
        };
        let mut fields = match self {
            Self::Markdown { text, data } if data.is_empty() => return text.as_str().into(),
            Self::Markdown { text, data } => json!({"markdown": text, "data": names(data)}),
            Self::Template {
                name,
                payload,
                data,
                pictures,
            } => {
                let mut payload = secrets.payload(payload);
                if name == LAYOUT {
                    let mut sources = pictures.iter().map(|image| secrets.image(image));
                    // The visit cannot fail.
                    let _ = payload::each_picture(&mut payload, "", &mut |source, _| {
                        *source = sources.next().unwrap_or_default();
                        Ok(())
                    });
                    json!({"layout": payload, "data": names(data)})
                } else {
                    json!({"template": name, "payload": payload, "data": names(data)})
                }
            }
            Self::Picture {
                image: source,
                look,
            } => picture(secrets.image(source), look),
            Self::Slideshow { folder, look } => picture(folder.clone(), look),
            Self::Face { name } => json!({"face": name}),
            Self::Calendar { sources, days } => match &sources[..] {
                [only] => json!({"calendar": spelt(only), "days": days}),
                _ => {
                    json!({"calendar": sources.iter().map(spelt).collect::<Value>(), "days": days})
                }
            },
            Self::Weather { location, units } => json!({"weather": location, "units": units}),
            Self::Feed { source, count } => json!({"feed": spelt(source), "count": count}),
        };
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|_, field| !field.is_null());
        }
        fields
    }
}

fn without_secrets(value: &Value) -> Value {
    match value {
        Value::String(text) if text.to_ascii_uppercase().contains("WIFI:") => LEFT_OUT.into(),
        Value::String(text) if let Some(inner) = unquoted(text) => without_secrets(&inner),
        Value::String(text) if let Ok(url) = WebUrl::parse(text) => url.to_string().into(),
        Value::Array(items) => items.iter().map(without_secrets).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(key, field)| match key.as_str() {
                "password" | "pass" | "psk" => (key, LEFT_OUT.into()),
                _ => (key, without_secrets(field)),
            })
            .collect(),
        other => other.clone(),
    }
}

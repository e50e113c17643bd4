//! Making or changing a card: the arguments here, the card's `body`, and the `edit` that stores it.

mod body;
mod edit;

use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use self::{
    body::{face_body, live_body},
    edit::ShowCard,
};
use super::{
    context::{Context, Drawer, Plan},
    tool::{OVERWRITES, Reach, Spec, Tool, checked_name},
};
use crate::{
    domain::{
        cards::{
            Change, Edit, Existing, Place, Put, Resend, Setting, Staleness, Start, Timing, UNNAMED,
        },
        content::unquoted,
        error::{Error, Result},
        render::{frame::Size, lang::Lang},
    },
    ports::Annotations,
};

#[derive(Deserialize, JsonSchema)]
pub struct Show {
    /// Markdown (==words== are red), or JSON: {"calendar": ICS URL}, {"weather": place}, {"feed": URL},
    /// {"picture": path, URL or folder for a slideshow}, {"template": name, "payload": …}, {"layout": …},
    /// {"face": "clock2"}, {"data": {"t": JSON URL}, "markdown": "# {{ t.state }}"}, or a list of these as pages
    #[schemars(schema_with = "content_schema")]
    content: Value,
    /// The same name changes the card. Without it a timed or urgent card gets a fresh one
    name: Option<String>,
    /// Remove it after this long: 90s, 10m, 2h
    #[serde(rename = "for")]
    length: Option<String>,
    /// When it applies: "07:00-18:00", "mon-fri 22:00-06:00", "sat,sun", "2027-02-06 09:00-10:00"
    during: Option<String>,
    /// Go before all other cards until dismissed
    urgent: Option<bool>,
    /// Change only this named part of the card, and leave the rest to others
    area: Option<String>,
    /// The area's place: top, bottom, left, right, top-left and so on, or [x, y, w, h]. Default: its own, or free room
    #[serde(default)]
    #[schemars(schema_with = "rect_schema")]
    rect: Option<Value>,
    /// Start an existing card again. Default: true, but false for an area
    front: Option<bool>,
    /// How often sources are read or pages turn. Default: 15m; 1h for pages and weather
    every: Option<String>,
    /// Mark older data with "as of". Default for sources: 3 times every
    stale_after: Option<String>,
    /// Allow a whole card to become areas, or the other way round
    #[serde(default)]
    replace: bool,
    /// Return the PNG; send and save nothing
    #[serde(default)]
    preview: bool,
    /// false keeps it off the disk. Default: true, but for a Wi-Fi code
    save: Option<bool>,
    /// Set only by the web page.
    #[serde(skip)]
    pub(super) existing: Existing,
    #[serde(skip)]
    pub(super) moves_from: Option<String>,
    /// The web page's language, in place of the device's.
    #[serde(skip)]
    pub(super) lang: Option<Lang>,
}

fn content_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"anyOf": [
        {"type": "string"},
        {"type": "object"},
        {"type": "array", "items": {"anyOf": [{"type": "string"}, {"type": "object"}]}},
    ]})
}

fn rect_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "integer"}}]})
}

impl Tool for Show {
    const SPEC: Spec = Spec {
        name: "show",
        title: "Show a card",
        description: "Put a note, an alert, a picture, an agenda, the weather or live data on the screen, now or on a \
            schedule; ppclock keeps it fresh. The card that started last is shown, and when it ends the one \
            beneath returns. `showing` names the card on the screen. Timing that is left out stays; \"none\" clears it.",
        example: r#"{"content": "Back at **3**", "for": "20m"}"#,
        annotations: Annotations {
            idempotent: false,
            open_world: true,
            ..OVERWRITES
        },
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let timing = self.timing()?;
        let is_timed = timing.length.given().is_some()
            || timing.during.given().is_some()
            || self.urgent == Some(true);
        let name = match &self.name {
            Some(name) => checked_name("name", name)?,
            None if is_timed => {
                format!("{UNNAMED}-{:06x}", uuid::Uuid::new_v4().as_fields().0 >> 8)
            }
            None => UNNAMED.into(),
        };
        let area = self
            .area
            .as_deref()
            .map(|area| checked_name("area", area))
            .transpose()?;
        if self.rect.is_some() && area.is_none() {
            return Err(Error::invalid("rect", "needs an `area` to place"));
        }
        context.edit(self.preview, |mut drawer| {
            drawer.setup.lang = self.lang.unwrap_or(drawer.setup.lang);
            self.prepare(name, area, timing, drawer)
        })
    }
}

impl Show {
    fn timing(&self) -> Result<Timing> {
        let timing = Timing {
            length: setting("for", &self.length)?,
            during: setting("during", &self.during)?,
            urgent: self.urgent,
            every: setting("every", &self.every)?,
            stale_after: match setting("stale_after", &self.stale_after)? {
                Setting::Keep => None,
                Setting::Clear => Some(Staleness::Never),
                Setting::Set(length) => Some(Staleness::After(length)),
            },
        };
        match (timing.length.given(), timing.during.given()) {
            (Some(_), Some(_)) => Err(Error::invalid("for", "does not go with `during`")),
            _ => Ok(timing),
        }
    }

    async fn prepare(
        self,
        card: String,
        area: Option<String>,
        timing: Timing,
        drawer: Drawer,
    ) -> Result<ShowCard> {
        let place = self
            .rect
            .as_ref()
            .map(|rect| place(rect, drawer.setup.screen.size()));
        let place = place
            .transpose()
            .map_err(|problem| Error::invalid("rect", problem))?;
        let start = if self.front.unwrap_or(area.is_none()) {
            Start::Again
        } else {
            Start::IfNew
        };
        let spelt = self.content.as_str().and_then(unquoted);
        let keeps = *spelt.as_ref().unwrap_or(&self.content) == serde_json::json!({"keep": true});
        let (edit, found) = if keeps {
            if area.is_some() {
                return Err(Error::invalid(
                    "area",
                    "does not go with content that is kept",
                ));
            }
            (Edit::Keep(timing), None)
        } else {
            let content = drawer
                .env
                .sources
                .prepare(self.content, "content", &drawer.caller)
                .await?;
            let (body, found) = match content.face() {
                Some(_) if area.is_some() => {
                    return Err(Error::invalid(
                        "area",
                        "cannot hold a face, which fills the screen",
                    ));
                }
                Some(face) => (face_body(face, &drawer)?, None),
                None => live_body(content, &timing, &drawer).await?,
            };
            let put = Put {
                area: area.map(|area| (area, place)),
                replace: self.replace,
                existing: self.existing,
                moves_from: self.moves_from,
                chosen: true,
                timing,
                ..Put::whole(body)
            };
            (Edit::Put(Box::new(put)), found)
        };
        Ok(ShowCard {
            change: Change {
                card,
                edit,
                start,
                resend: Resend::Never,
            },
            save: self.save,
            found,
        })
    }
}

fn setting<T: FromStr<Err = String>>(argument: &str, text: &Option<String>) -> Result<Setting<T>> {
    match text.as_deref().map(str::trim) {
        None => Ok(Setting::Keep),
        Some(none) if none.eq_ignore_ascii_case("none") => Ok(Setting::Clear),
        Some(text) => text
            .parse()
            .map(Setting::Set)
            .map_err(|problem| Error::invalid(argument, problem)),
    }
}

/// A word, or four numbers as a list or in text.
fn place(rect: &Value, screen: Size) -> Result<Place, String> {
    let text = rect.as_str().map_or_else(|| rect.to_string(), Into::into);
    let numbers = text
        .split([',', ' ', '[', ']', '"', '，'])
        .filter(|word| !word.is_empty());
    let whole = |word: &str| {
        word.parse::<f64>()
            .ok()
            .filter(|n| n.fract() == 0.0 && *n >= 0.0)
            .map(|n| n as u32)
    };
    match numbers.map(whole).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, width, height]) => Place::check([x, y, width, height], screen)
            .map(|rect| Place::Fixed { rect, of: screen }),
        _ => Place::named(&text),
    }
}

//! Making or changing a card.

use std::{str::FromStr, time::Duration};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    context::{Context, Drawer, Plan},
    plan::local,
    slots::NOT_SAVED,
    tool::{OVERWRITES, Reach, Spec, Tool, checked_name},
};
use crate::{
    app::{
        env::Env,
        jobs::{Delivery, Done, Proposal, ScreenEdit},
        presenter::draw_live,
        reply::Reply,
        setup::Setup,
    },
    domain::{
        cancel::Cancel,
        cards::{
            Blob, Body, Cards, Change, Due, Edit, Existing, Length, Live, Occasion, Place, Put,
            Reads, Resend, Setting, Staleness, Start, Timing, UNNAMED,
        },
        content::{Content, Moment, unquoted},
        error::{Error, Result, quote},
        profile::{Meaning, ModeName},
        render::{frame::Size, lang::Lang, layout::Finding},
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
    #[serde(skip)]
    pub(super) existing: Existing,
    /// In place of the clock's.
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

fn face_body(name: &str, drawer: &Drawer) -> Result<Body> {
    let mode = serde_json::from_value::<ModeName>(name.trim().to_lowercase().into());
    match mode.map(Meaning::from) {
        Ok(Meaning::Face(kind, face)) => drawer
            .capabilities
            .check_face(kind, face)
            .map(|()| Body::Face(kind, face)),
        _ => Err(Error::invalid(
            "content.face",
            format!(
                "takes clock, clock1 to clock3, calendar or calendar1 to calendar3, not {}",
                quote(name)
            ),
        )),
    }
}

/// With the first reading of its sources, and the place that a forecast is for.
async fn live_body(
    content: Content,
    timing: &Timing,
    drawer: &Drawer,
) -> Result<(Body, Option<String>)> {
    let Drawer {
        env, caller, setup, ..
    } = drawer;
    let reading = env
        .sources
        .read(
            &content,
            &Default::default(),
            caller,
            &setup.zone.rules,
            setup.lang,
        )
        .await;
    if let Some(error) = reading.error {
        return Err(error);
    }
    if reading.public
        && timing
            .every
            .given()
            .is_some_and(|&every| every < Length::MINUTE)
    {
        return Err(Error::invalid(
            "every",
            "takes at least a minute for a source at a public address",
        ));
    }
    let (caller, lang) = (caller.clone(), setup.lang);
    let live = env.offload(move |env| {
        let now = env.host.now();
        let reads = Reads {
            tried_at: now,
            public: reading.public,
            failures: 0,
            error: None,
            retry_after: None,
        };
        Ok(Live {
            content: Blob::new(&content, None),
            data: Blob::new(&reading.data, None),
            caller,
            lang,
            every: None,
            default_every: Length(
                content
                    .default_every()
                    .min(Duration::from_hours(24))
                    .as_secs() as u32,
            ),
            stale_after: Staleness::Usual,
            fresh_at: now,
            reads: content.has_sources().then_some(reads),
        })
    });
    Ok((Body::Live(Box::new(live.await?)), reading.place))
}

struct ShowCard {
    change: Change,
    save: Option<bool>,
    found: Option<String>,
}

#[derive(Serialize)]
struct ShowResult<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    areas: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<&'a str>,
    /// When the card, or the area, is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<bool>,
    report: &'a [Finding],
    #[serde(flatten)]
    delivery: &'a Delivery,
}

impl ScreenEdit for ShowCard {
    /// Draws it once, so that what cannot be drawn is refused and what is cut is reported.
    fn propose(
        &self,
        env: &Env,
        setup: &Setup,
        cards: &Cards,
        cancel: &Cancel,
    ) -> Result<Proposal> {
        let mut change = self.change.clone();
        let Some(Body::Live(live)) = self.change.put().map(|put| &put.body) else {
            return Ok(change.into());
        };
        let (now, zone, screen) = (env.host.now(), &setup.zone.rules, setup.screen.size());
        let occasion = Occasion {
            id: "new",
            by: &env.store.process.id,
            at: now,
            since: now,
            zone,
            screen,
        };
        let after = change.clone().forced().apply(cards, &occasion)?;
        let alone = Due::of(
            after.get(&change.card).cloned().into_iter().collect(),
            false,
            screen,
        );
        let mut layers = Due::at(&after, now, zone, screen)
            .layers
            .into_iter()
            .chain(alone.layers);
        let size = layers
            .find(|layer| layer.part.change == occasion.id)
            .map_or(screen, |layer| layer.rect.size());
        let moment = Moment {
            now: now.to_zoned_datetime(zone.clone()),
            turn: 0,
            stale_since: None,
        };
        let drawing = draw_live(env, None, setup, live, size, &moment, cancel)?.drawing;
        if !self.save.unwrap_or(!drawing.secret) {
            change
                .blobs_mut()
                .into_iter()
                .for_each(|blob| blob.hand_to(&env.store.process.id));
        }
        Ok(Proposal {
            change,
            findings: drawing.findings,
        })
    }

    fn reply(&self, mut done: Done) -> Reply {
        done.note_overlaps();
        let (card, area) = (done.after.get(&done.change.card), done.change.area());
        let area_end = card.and_then(|card| {
            card.visible_parts()
                .find(|part| part.name() == area)?
                .area
                .as_ref()?
                .ends
        });
        let end = area_end
            .or(card.and_then(|card| card.ends))
            .filter(|_| !done.delivery.preview);
        let result = ShowResult {
            name: &done.change.card,
            areas: card
                .filter(|card| card.has_areas())
                .map(|card| card.area_names()),
            place: self.found.as_deref(),
            until: end.map(|end| local(end.at, &done.setup.zone.rules)),
            saved: done.saved,
            report: &done.findings,
            delivery: &done.delivery,
        };
        let is_kept_off = done.change.holder().is_some() && self.save.is_none();
        Reply::new(result)
            .warning(&done.findings)
            .warning(is_kept_off.then_some(NOT_SAVED))
    }
}

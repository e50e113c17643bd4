//! Slots as named rectangles, which several agents keep current; and deleting slots.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    context::{Context, Plan},
    slots::{NOT_SAVED, Output, SlotResult},
    tool::{OVERWRITES, Reach, Spec, Tool, checked_name},
};
use crate::{
    app::{
        env::Env,
        jobs::{Done, Proposal, ScreenEdit},
        reply::Reply,
        setup::Setup,
    },
    domain::{
        caller::Caller,
        cancel::Cancel,
        cards::{Artwork, Blob, Body, Cards, Change, Edit, Place, Put, Resend, SlotId, Start},
        error::{Error, Result, quote},
        render::{
            frame::Rect,
            layout::{Drawing, Renderer},
            templates,
        },
    },
};

fn dashboard() -> SlotId {
    SlotId(3)
}

#[derive(Deserialize, JsonSchema)]
pub struct UpsertArea {
    /// Yours to choose; the same name updates the area
    area_name: String,
    /// [x, y, width, height] in pixels. Default: where the area is
    rect: Option<[u16; 4]>,
    /// A layout as for the custom template, such as {"text": "…"}, or {"template", "payload"}
    content: Map<String, Value>,
    #[serde(default = "dashboard")]
    slot: SlotId,
    /// Allow dropping the slot's whole picture
    #[serde(default)]
    replace: bool,
    #[serde(flatten)]
    output: Output,
}

impl Tool for UpsertArea {
    const SPEC: Spec = Spec {
        name: "upsert_screen_area",
        title: "Add or update a screen area",
        description: "Draw one named rectangle of a shared dashboard and leave the others as they are. \
            Unless `show` is given, it is shown if the slot is new or is what the clock shows.",
        example: r#"{"area_name": "build", "rect": [0, 0, 400, 60], "content": {"text": "Build passed"}}"#,
        annotations: OVERWRITES,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let name = checked_name("area_name", &self.area_name)?;
        self.output.holder(&context.core.env, false)?;
        context.edit(self.output.preview, |drawer| async move {
            let mut upsert = Upsert {
                name,
                arguments: self,
                caller: drawer.caller.clone(),
                drawn: None,
            };
            let Some(pixels) = upsert.arguments.rect else {
                return Ok(upsert);
            };
            let rect = Place::check(pixels.map(u32::from), drawer.setup.screen.size())
                .map_err(|problem| Error::invalid("rect", problem))?;
            let drawn = drawer.draw(move |_, renderer| {
                upsert.drawn = Some((rect, upsert.draw(rect, &renderer)?));
                Ok(upsert)
            });
            drawn.await
        })
    }
}

struct Upsert {
    name: String,
    arguments: UpsertArea,
    caller: Caller,
    /// If the call gave the rectangle. Otherwise that is known only after the calls ahead.
    drawn: Option<(Rect, Drawing)>,
}

impl Upsert {
    fn draw(&self, rect: Rect, renderer: &Renderer) -> Result<Drawing> {
        templates::render_content(
            self.arguments.content.clone().into(),
            "content",
            rect.size(),
            renderer,
        )
    }
}

impl ScreenEdit for Upsert {
    fn propose(
        &self,
        env: &Env,
        setup: &Setup,
        cards: &Cards,
        cancel: &Cancel,
    ) -> Result<Proposal> {
        let UpsertArea {
            slot,
            replace,
            output,
            ..
        } = &self.arguments;
        let screen = setup.screen.size();
        let (rect, drawing) = match &self.drawn {
            Some(drawn) => drawn.clone(),
            None => {
                let layers = setup.layers(cards.get(&slot.card()));
                let layer = layers
                    .iter()
                    .find(|layer| layer.part.name() == Some(&self.name));
                let missing = || {
                    Error::invalid(
                        "rect",
                        format!(
                            "is needed, as slot {slot} has no area {}",
                            quote(&self.name)
                        ),
                    )
                };
                let rect = layer.ok_or_else(missing)?.rect;
                (
                    rect,
                    self.draw(rect, &setup.renderer(env, &self.caller, cancel))?,
                )
            }
        };
        let (findings, holder) = (
            drawing.findings.clone(),
            output.holder(env, drawing.secret)?,
        );
        let put = Put {
            area: Some((self.name.clone(), Some(Place::Fixed { rect, of: screen }))),
            replace: *replace,
            chosen: true,
            mono: output.mono,
            ..Put::whole(Body::Drawn {
                artwork: Blob::new(&Artwork::from(drawing), holder),
                screen,
            })
        };
        Ok(Proposal {
            change: output.change(*slot, Edit::Put(Box::new(put)), Start::IfNew),
            findings,
        })
    }

    fn reply(&self, mut done: Done) -> Reply {
        done.note_overlaps();
        let is_kept_off = done.change.holder().is_some() && self.arguments.output.save.is_none();
        let result = SlotResult {
            area_name: Some(self.name.clone()),
            ..SlotResult::of(done, self.arguments.slot)
        };
        result
            .into_reply()
            .warning(is_kept_off.then_some(NOT_SAVED))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct DeleteArea {
    area_name: String,
    #[serde(default = "dashboard")]
    slot: SlotId,
    #[serde(flatten)]
    output: Output,
}

impl Tool for DeleteArea {
    const SPEC: Spec = Spec {
        name: "delete_screen_area",
        title: "Delete a screen area",
        description: "Remove one named area. Unless `show` is given, the screen is redrawn if it shows that slot.",
        example: r#"{"area_name": "build"}"#,
        annotations: OVERWRITES,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let area_name = checked_name("area_name", &self.area_name)?;
        if self.output.save == Some(false) && !self.output.preview {
            return Err(Error::invalid(
                "save",
                "cannot be false here; to see the screen without the area, pass preview=true",
            ));
        }
        context.edit(self.output.preview, |_| async move {
            Ok(Self { area_name, ..self })
        })
    }
}

impl ScreenEdit for DeleteArea {
    fn propose(&self, _: &Env, _: &Setup, _: &Cards, _: &Cancel) -> Result<Proposal> {
        Ok(self
            .output
            .change(
                self.slot,
                Edit::RemoveArea(self.area_name.clone()),
                Start::IfNew,
            )
            .into())
    }

    fn reply(&self, done: Done) -> Reply {
        SlotResult {
            area_name: Some(self.area_name.clone()),
            report: None,
            ..SlotResult::of(done, self.slot)
        }
        .into_reply()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct DeleteSlot {
    slot: SlotId,
}

impl Tool for DeleteSlot {
    const SPEC: Spec = Spec {
        name: "delete_slot",
        title: "Delete a slot",
        description: "Remove a slot's picture and areas from the host. The screen does not change.",
        example: r#"{"slot": 1}"#,
        annotations: OVERWRITES,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        context.edit(false, |_| async { Ok(self) })
    }
}

#[derive(Serialize)]
struct Deleted {
    slot: SlotId,
    deleted: bool,
    sent: bool,
}

impl ScreenEdit for DeleteSlot {
    fn propose(&self, _: &Env, _: &Setup, _: &Cards, _: &Cancel) -> Result<Proposal> {
        Ok(Change {
            card: self.slot.card(),
            edit: Edit::Remove,
            start: Start::Never,
            resend: Resend::Always,
        }
        .into())
    }

    fn reply(&self, done: Done) -> Reply {
        let (slot, deleted) = (self.slot, done.before.get(&done.change.card).is_some());
        Reply::new(Deleted {
            slot,
            deleted,
            sent: false,
        })
        .warning((!deleted).then(|| format!("Slot {slot} was empty.")))
    }
}

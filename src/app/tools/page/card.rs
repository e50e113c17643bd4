//! One card by itself: its picture, and its content to edit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::references::editable;
use crate::{
    app::{
        env::Env,
        link::Device,
        presenter::compose,
        reply::Reply,
        setup::Setup,
        snapshots,
        tools::{
            context::{Context, Plan},
            tool::{READS, Reach, Spec, Tool},
        },
    },
    domain::{
        cancel::Cancel,
        cards::{Due, Part, label},
        content::Content,
        error::{Error, Result},
        state::State,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct GetCard {
    name: String,
}

#[derive(Serialize)]
struct Editable {
    /// Those that are saved as content, and not as pixels.
    parts: Vec<EditablePart>,
}

#[derive(Serialize)]
struct EditablePart {
    area: Option<String>,
    content: Value,
}

impl Tool for GetCard {
    const SPEC: Spec = Spec {
        name: "get_card",
        title: "See a card",
        description: "A card as it would look now, and its content with references for what is hidden.",
        example: r#"{"name": "note"}"#,
        annotations: READS,
        reach: Reach::Store,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let (env, device) = (context.core.env.clone(), context.device()?);
        Ok(Plan::Later(Box::pin(async move {
            env.draw(move |env, cancel| {
                snapshots::with_state(env, &device, |state| self.look(env, &device, state, cancel))
            })
            .await
        })))
    }
}

impl GetCard {
    fn look(&self, env: &Env, device: &Device, state: &State, cancel: &Cancel) -> Result<Reply> {
        let (setup, now) = (Setup::stored(env, state), env.host.now());
        let cards = state.saved(now, &setup.zone.rules);
        let absent = || Error::invalid("name", format!("there is no {}", label(&self.name)));
        let card = cards.get(&self.name).ok_or_else(absent)?;
        let mut parts = Vec::new();
        for part in card.visible_parts().filter(|part| part.holder().is_none()) {
            if let Some(live) = part.live() {
                let content: Content = device.load(env, &live.content)?;
                parts.push(EditablePart {
                    area: part.name().map(Into::into),
                    content: editable(&content, &live.content.id),
                });
            }
        }
        let reply = Reply::new(Editable { parts });
        let is_here = |part: &Part| env.store.process.can_read(part.holder());
        let due = Due::of(vec![card.clone()], cards.mono, setup.screen.size());
        if !card.parts.iter().all(is_here) || due.face().is_some() {
            return Ok(reply);
        }
        let scene = state.scene(due, now);
        match compose(env, device.id.get(), &setup, &scene, now, cancel) {
            Ok(composed) => Ok(reply.with_png(Some(env.pictures.png(&composed.artwork.colour)))),
            // What cannot be drawn can still be edited.
            Err((_, error @ Error::Invalid { .. })) => Ok(reply.warning([error])),
            Err((_, error)) => Err(error),
        }
    }
}

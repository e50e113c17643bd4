//! What the screen shows: a face, a slot, or the same picture with or without red.

mod faces;
mod pictures;
mod result;

use schemars::JsonSchema;
use serde::Deserialize;

use self::{
    faces::{Step, TurnTo},
    pictures::{Direct, SetMono, ShowSlot},
};
use super::{
    context::{Context, Plan},
    tool::{Reach, STEPS, Spec, Tool},
};
use crate::domain::{
    cards::SlotId,
    drivers::Request,
    error::{Error, Result},
    face::Face,
    profile::{Meaning, ModeName},
};

#[derive(Deserialize, JsonSchema)]
pub struct SetMode {
    mode: ModeName,
    /// The face of that kind that is really up, if the host's count is off
    #[schemars(range(min = 1, max = 3))]
    showing: Option<u8>,
    /// For imageN: skip the radio if that picture is on show
    #[serde(default)]
    if_changed: bool,
}

impl Tool for SetMode {
    const SPEC: Spec = Spec {
        name: "set_mode",
        title: "Choose what the screen shows",
        description: "clock1-3 (large digits, dial, lunar month) and calendar1-3 choose a face, which the host can \
            only count, not see. image0-3 show a saved slot. mono and tricolor set whether pictures use red. \
            Plain clock and calendar step to the next face; plain image redraws the last picture.",
        example: r#"{"mode": "clock1"}"#,
        annotations: STEPS,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let (mode, showing) = (self.mode, self.showing.and_then(Face::numbered));
        let (env, device) = (&context.core.env, context.device()?);
        let capabilities = device.capabilities(env, &device.state(env).unwrap_or_default());
        let has_own_bytes = capabilities.switches && env.settings.profile.modes.contains_key(&mode);
        if let Meaning::Face(kind, face) = mode.into() {
            capabilities.check_face(kind, face)?;
        }
        let has_several = capabilities.faces > 1;
        match mode.into() {
            Meaning::Face(kind, None) => context.command(Step {
                has_several,
                mode,
                kind,
                showing,
            }),
            Meaning::Face(kind, Some(face)) => context.edit(false, |_| async move {
                Ok(TurnTo {
                    mode,
                    kind,
                    face,
                    showing,
                    assumed: has_several && !has_own_bytes,
                })
            }),
            _ if showing.is_some() => Err(Error::invalid(
                "showing",
                "goes only with a clock or calendar mode",
            )),
            Meaning::LastPicture => context.command(Direct {
                mode,
                request: Request::LastPicture,
            }),
            _ if has_own_bytes => context.command(Direct {
                mode,
                request: Request::OwnMode(mode),
            }),
            Meaning::Mono(mono) => {
                context.edit(false, |_| async move { Ok(SetMono { mode, mono }) })
            }
            Meaning::Slot(slot) => {
                let if_changed = self.if_changed;
                context.edit(false, |_| async move {
                    Ok(ShowSlot {
                        mode,
                        slot: SlotId(slot),
                        if_changed,
                    })
                })
            }
        }
    }
}

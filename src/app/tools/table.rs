//! The tools that one surface lists, and the checking of their arguments.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    context::{Context, Plan},
    tool::{Reach, Spec, Tool},
};
use crate::{
    app::{
        core::{Core, Surface},
        jobs::Preparing,
    },
    domain::{
        caller::Caller,
        error::{Error, Result, quote},
        schema,
    },
    ports::ToolInfo,
};

const BATCH: &str = "run_batch";

#[derive(Clone, Copy)]
pub enum Group {
    Core,
    Further,
    /// Of use only where a call can return before its run is over.
    Watching,
}

pub struct Declaration {
    spec: Spec,
    group: Group,
    schema: fn() -> Value,
    plan: fn(Value, &Context) -> Result<Plan>,
}

pub fn declare<T: Tool>(group: Group) -> Declaration {
    Declaration {
        spec: T::SPEC,
        group,
        schema: schema::of::<T>,
        plan: |arguments, context| {
            let tool: T = serde_json::from_value(arguments)
                .map_err(|error| Error::invalid("arguments", error))?;
            tool.plan(context)
        },
    }
}

impl Declaration {
    fn info(&self, surface: Surface) -> ToolInfo {
        let Spec {
            name,
            title,
            description,
            example,
            annotations,
            reach,
        } = self.spec;
        let mut schema = (self.schema)();
        if schema["properties"].is_null() {
            schema["properties"] = json!({});
        }
        if reach != Reach::Host {
            schema["properties"]["device"] = json!({
                "description": "Name or address, if there are several",
                "type": "string",
            });
        }
        if reach == Reach::Clock && matches!(surface, Surface::All { .. }) {
            schema["properties"]["block"] = json!({
                "description": "false returns a run_id at once",
                "type": "boolean",
                "default": true,
            });
        }
        schema["additionalProperties"] = false.into();
        ToolInfo {
            name,
            title,
            description,
            schema,
            example,
            annotations,
        }
    }
}

/// Arguments that conform to their tool's schema, with the shared ones taken out.
struct Checked {
    own: Value,
    device: Option<String>,
    block: bool,
}

pub struct Table {
    infos: Vec<ToolInfo>,
    declarations: Vec<Declaration>,
}

impl Table {
    pub fn new(mut declarations: Vec<Declaration>, surface: Surface) -> Self {
        declarations.retain(|declaration| match declaration.group {
            Group::Core => true,
            Group::Further => !surface.is_core(),
            Group::Watching => matches!(surface, Surface::All { .. }),
        });
        let infos = declarations
            .iter()
            .map(|declaration| declaration.info(surface))
            .collect();
        Self {
            infos,
            declarations,
        }
    }

    pub fn infos(&self) -> &[ToolInfo] {
        &self.infos
    }

    /// What the call is to do, and whether its caller waits for it.
    pub fn plan(
        &self,
        core: &Arc<Core>,
        tool: &str,
        arguments: Value,
        caller: Caller,
    ) -> Result<(Plan, bool)> {
        let index = self.infos.iter().position(|info| info.name == tool);
        let index = index.ok_or_else(|| Error::invalid("tool", "is not listed"))?;
        let Checked { own, device, block } = self.check(index, arguments)?;
        let plan_step =
            &|context: &Context, tool: &str, arguments| self.plan_step(context, tool, arguments);
        let context = Context {
            core,
            caller,
            device,
            plan_step,
        };
        Ok(((self.declarations[index].plan)(own, &context)?, block))
    }

    fn plan_step(
        &self,
        context: &Context,
        tool: &str,
        arguments: Value,
    ) -> Result<(&'static str, Preparing)> {
        let specs = self
            .declarations
            .iter()
            .map(|declaration| &declaration.spec)
            .enumerate();
        let allowed = specs.filter(|(_, spec)| spec.reach == Reach::Clock && spec.name != BATCH);
        let Some((index, spec)) = allowed.clone().find(|(_, spec)| spec.name == tool.trim()) else {
            let names: Vec<_> = allowed.map(|(_, spec)| spec.name).collect();
            return Err(Error::invalid(
                "tool",
                format!("takes one of {}, not {}", names.join(", "), quote(tool)),
            ));
        };
        let Checked { own, device, block } = self.check(index, arguments)?;
        if !block {
            return Err(Error::invalid(
                "block",
                "belongs on the batch, not on a step",
            ));
        }
        if let Some(device) = device {
            let (named, own) = (
                context
                    .core
                    .devices
                    .resolve(&context.core.env, Some(&device))?,
                context.device()?,
            );
            if !named
                .id
                .get()
                .zip(own.id.get())
                .is_some_and(|(named, own)| named.is(own))
            {
                return Err(Error::invalid(
                    "device",
                    "a batch runs on one device; name it on the batch",
                ));
            }
        }
        match (self.declarations[index].plan)(own, context)? {
            Plan::Run(_, _, job) => Ok((spec.name, job)),
            _ => Err(Error::invalid(
                "tool",
                "with these arguments it does not use the device; call it by itself",
            )),
        }
    }

    fn check(&self, index: usize, mut arguments: Value) -> Result<Checked> {
        if arguments.is_null() {
            arguments = json!({});
        }
        schema::conform(&self.infos[index].schema, &mut arguments, "")?;
        let mut take = |key| arguments.as_object_mut()?.swap_remove(key);
        let device =
            take("device").and_then(|device| device.as_str().map(|name| name.trim().to_owned()));
        Ok(Checked {
            device: device.filter(|name| !name.is_empty()),
            block: take("block") != Some(false.into()),
            own: arguments,
        })
    }
}

//! Several calls on one link.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    context::{Context, Plan},
    tool::{ANYTHING, Reach, Spec, Tool},
};
use crate::{
    app::{
        jobs::{Job, in_step, learn_panel},
        link::Work,
    },
    domain::{error::Result, limits::BATCH_STEPS},
};

#[derive(Deserialize, JsonSchema)]
pub struct RunBatch {
    #[schemars(length(min = 1, max = BATCH_STEPS))]
    steps: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Step {
    /// A tool that uses the device
    tool: String,
    arguments: Option<Map<String, Value>>,
}

impl Tool for RunBatch {
    const SPEC: Spec = Spec {
        name: "run_batch",
        title: "Run several steps",
        description: "Check every step first, then run them in order on one link, with no other call between. \
            It stops at a failure and reports each step.",
        example: r#"{"steps": [{"tool": "set_time"}, {"tool": "set_mode", "arguments": {"mode": "clock1"}}]}"#,
        annotations: ANYTHING,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let device = context.device()?;
        let plan = |(index, step): (usize, Step)| {
            (context.plan_step)(
                context,
                &step.tool,
                step.arguments.unwrap_or_default().into(),
            )
            .map_err(in_step(index))
        };
        let planned = self
            .steps
            .into_iter()
            .enumerate()
            .map(plan)
            .collect::<Result<Vec<_>>>()?;
        if device.must_learn(&context.core.env) {
            return Ok(learn_panel(device));
        }
        let preparing = async move {
            let mut jobs = Vec::new();
            for (index, (tool, job)) in planned.into_iter().enumerate() {
                jobs.push((tool, job.await.map_err(in_step(index))?));
            }
            Ok(Job::Batch(jobs))
        };
        Ok(Plan::Run(device, Work::Edit, Box::pin(preparing)))
    }
}

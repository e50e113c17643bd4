//! Several calls in one session.

use std::sync::Arc;

use serde::Serialize;

use super::{
    edit::{check, edit_in, expected_state},
    job::Job,
};
use crate::{
    app::{
        env::Env,
        link::{Device, Session},
        reply::Reply,
    },
    domain::{
        cards::Cards,
        error::{Error, Result},
    },
    ports::Outcome,
};

#[derive(Serialize)]
struct BatchResult {
    steps: Vec<StepResult>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum StepResult {
    Ran(Outcome),
    Skipped {
        ok: bool,
        tool: &'static str,
        skipped: bool,
    },
}

/// Says which step an argument belongs to.
pub fn in_step(index: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Invalid { name, problem } if name == "tool" => {
            Error::invalid(format!("steps[{index}].tool"), problem)
        }
        Error::Invalid { name, problem } => {
            Error::invalid(format!("steps[{index}].arguments.{name}"), problem)
        }
        other => other,
    }
}

/// Finds what the store rules out of any job, before the radio is touched.
pub(super) async fn check_job(env: &Arc<Env>, device: &Arc<Device>, job: &Job) -> Result<()> {
    let edit_of = |(index, job): (usize, &Job)| match job {
        Job::Edit(edit) => Some((index, edit.clone())),
        _ => None,
    };
    let edits: Vec<_> = match job {
        Job::Command(command) if !command.needs_store() => return Ok(()),
        Job::Command(_) => return device.state(env).map(drop),
        Job::Edit(edit) => vec![(0, edit.clone())],
        Job::Batch(steps) => steps
            .iter()
            .map(|(_, job)| job)
            .enumerate()
            .filter_map(edit_of)
            .collect(),
    };
    let device = device.clone();
    let checked = env
        .draw(move |env, cancel| check(env, &device, &edits, cancel))
        .await?;
    checked.map_err(|(index, error)| match job {
        Job::Batch(_) => in_step(index)(error),
        _ => error,
    })
}

async fn run_batch(session: &mut Session, steps: &[(&'static str, Job)]) -> Result<Reply> {
    let (_, _, old) = expected_state(&session.env, Some(&session.device))?;
    let (mut results, mut warnings, mut error) = (Vec::new(), Vec::new(), None);
    for (index, &(tool, ref job)) in steps.iter().enumerate() {
        if error.is_some() {
            results.push(StepResult::Skipped {
                ok: false,
                tool,
                skipped: true,
            });
            continue;
        }
        let mut reply = Reply::or_failure(
            run_in(session, job, Some(&old))
                .await
                .map_err(in_step(index)),
        );
        reply.warnings.append(&mut session.warnings);
        warnings.extend(
            reply
                .warnings
                .iter()
                .map(|warning| format!("steps[{index}]: {warning}")),
        );
        error = reply.error.clone();
        let reply = reply.on_device(session.device.name());
        results.push(StepResult::Ran(
            reply.into_outcome(tool, session.env.settings.simulated),
        ));
    }
    let mut reply = Reply::new(BatchResult { steps: results }).warning(warnings);
    reply.error = error;
    Ok(reply)
}

/// In a session that is open already. For a step, `old` is the cards before its batch.
pub(super) async fn run_in(session: &mut Session, job: &Job, old: Option<&Cards>) -> Result<Reply> {
    session.run.check()?;
    match job {
        Job::Command(command) => command.run(session).await,
        Job::Edit(edit) => edit_in(session, edit.clone(), old).await,
        Job::Batch(steps) => Box::pin(run_batch(session, steps)).await,
    }
}

//! A call's way from its arguments to its outcome.

use std::{future::ready, sync::Arc};

use futures_util::{FutureExt, future::BoxFuture};
use tokio::time::timeout;

use super::{
    core::{Core, Surface},
    env::{guard, guard_future},
    jobs, journal,
    link::Device,
    reply::Reply,
    runs::Run,
    tools::{Plan, Table, page},
};
use crate::ports::{Call, Outcome};

pub fn call(
    core: &Arc<Core>,
    table: &Arc<Table>,
    call: Call,
) -> Option<BoxFuture<'static, Outcome>> {
    let Call {
        tool,
        arguments,
        caller,
        progress,
    } = call;
    let tool = table.infos().iter().find(|info| info.name == tool)?.name;
    let outcome = {
        let simulated = core.env.settings.simulated;
        move |reply| Reply::or_failure(reply).into_outcome(tool, simulated)
    };
    let started = guard(|| {
        let (plan, block) = table.plan(core, tool, arguments.clone(), caller.clone())?;
        Ok(match plan {
            Plan::Now(reply) => ready(outcome(Ok(reply))).boxed(),
            Plan::Later(reply) => guard_future(reply).map(outcome).boxed(),
            Plan::Run(device, work, job) => {
                let run = Run::new(tool, core.env.closing.child_token(), progress);
                let (own, table) = (core.clone(), table.clone());
                let replan = Box::new(move || {
                    Ok(table.plan(&own, tool, arguments.clone(), caller.clone())?.0)
                });
                jobs::start(
                    &core.env,
                    &core.runs,
                    &run,
                    device.clone(),
                    work,
                    job,
                    replan,
                )?;
                wait_for_run(core.clone(), device, run, block)
            }
        })
    });
    Some(started.unwrap_or_else(|error| ready(outcome(Err(error))).boxed()))
}

/// As `call`, once the references in the arguments are resolved.
pub fn call_for_page(
    core: &Arc<Core>,
    table: &Arc<Table>,
    asked: Call,
) -> Option<BoxFuture<'static, Outcome>> {
    let Call {
        tool,
        mut arguments,
        caller,
        progress,
    } = asked;
    let tool = table.infos().iter().find(|info| info.name == tool)?.name;
    let (core, own, table) = (core.clone(), core.clone(), table.clone());
    Some(Box::pin(async move {
        let resolve = move |_: &_| page::resolve(&own, &mut arguments).map(|()| arguments);
        match core.env.offload(resolve).await {
            Ok(arguments) => {
                let resolved = Call {
                    tool,
                    arguments,
                    caller,
                    progress,
                };
                let started = call(&core, &table, resolved);
                started.expect("the tool was found above").await
            }
            Err(error) => {
                Reply::or_failure(Err(error)).into_outcome(tool, core.env.settings.simulated)
            }
        }
    }))
}

/// Waits for a run on the caller's behalf, and stops it if the caller goes away.
fn wait_for_run(
    core: Arc<Core>,
    device: Arc<Device>,
    run: Arc<Run>,
    block: bool,
) -> BoxFuture<'static, Outcome> {
    let abandoned = run.stop.clone().drop_guard();
    Box::pin(async move {
        let finished = async {
            if !block && run.accepted().await {
                return None;
            }
            Some(run.outcome().await)
        };
        let finished = match core.max_wait() {
            Some(limit) => timeout(limit, finished).await.ok().flatten(),
            None => finished.await,
        };
        let outcome = match finished {
            Some(outcome) => outcome,
            None => answer_with_run(&core, &device, &run, block).await,
        };
        abandoned.disarm();
        outcome
    })
}

/// For a caller who cannot wait for its result.
async fn answer_with_run(
    core: &Arc<Core>,
    device: &Device,
    run: &Arc<Run>,
    waited: bool,
) -> Outcome {
    run.detach();
    let goes_on = match core.surface {
        Surface::Core { .. } => {
            "Not done yet: the run goes on, and later calls wait their turn. Do not repeat the call."
        }
        _ => {
            "Not done yet: the run goes on. Call get_run_status with this run_id and `wait`; do not repeat the call."
        }
    };
    let reply = run
        .describe()
        .on_device(device.name())
        .warning((waited && !run.is_over()).then_some(goes_on));
    // A task of its own, so that the run's end is noted even if the caller leaves now.
    let (noted, first_note) = tokio::sync::oneshot::channel();
    let (task_core, task_run) = (core.clone(), run.clone());
    core.env.tasks.spawn(async move {
        note(&task_core, &task_run, None).await;
        let _ = noted.send(());
        note(&task_core, &task_run, Some(task_run.outcome().await)).await;
    });
    let _ = first_note.await;
    reply.into_outcome(run.tool, core.env.settings.simulated)
}

async fn note(core: &Core, run: &Arc<Run>, outcome: Option<Outcome>) {
    let run = run.clone();
    let noted = core
        .env
        .offload(move |env| journal::note(&env.store, &run, outcome.as_ref()));
    if let Err(error) = noted.await {
        tracing::warn!(%error, "a run will not be remembered after a restart");
    }
}

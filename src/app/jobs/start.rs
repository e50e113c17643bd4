//! A job's way through its device's queue.

use std::sync::Arc;

use super::{
    batch::{check_job, run_in},
    edit::StagedEdit,
    job::{Job, Plan, Preparing, Replan, ScreenEdit},
};
use crate::{
    app::{
        env::{Env, guard_future},
        link::{Device, Session, Ticket, Work},
        reply::Reply,
        runs::{Run, Runs},
    },
    domain::{
        error::{Error, Result},
        identity::ClockId,
    },
    mutex::lock,
};

/// A call is planned again when it learns the family, the panel, and that the panel has changed.
/// The fourth plan does the work.
const PLANS: usize = 4;

/// Queues a job, which from then on runs by itself.
pub fn start(
    env: &Arc<Env>,
    runs: &Arc<Runs>,
    run: &Arc<Run>,
    device: Arc<Device>,
    work: Work,
    job: Preparing,
    replan: Replan,
) -> Result<()> {
    let ticket = device.queue.join(work)?;
    runs.add(run.clone());
    lock(&device.runs).push(run.clone());
    let (runs, run) = (runs.clone(), run.clone());
    // `replan` holds the arguments, which may be large, and a known clock never needs it.
    let is_known_clock = device.id.get().is_none_or(ClockId::is_clock) && !device.is_assumed(env);
    let replan = (!is_known_clock).then_some(replan);
    let mut call = Call {
        env: env.clone(),
        device,
        run: run.clone(),
    };
    env.tasks.spawn(async move {
        let mut reply =
            Reply::or_failure(guard_future(call.run_and_replan(ticket, job, replan)).await);
        let Call { env, device, .. } = &call;
        if let Some(error) = env.store.unwritten(device.id.get()) {
            reply
                .warnings
                .push(format!("Only this process knows of this call, as {error}"));
        }
        let (tool, name) = (run.tool, device.name());
        match &reply.error {
            Some(error) => tracing::info!(tool, device = name, code = ?error.code, "run failed"),
            None => tracing::info!(tool, device = name, "run done"),
        }
        run.finish(
            reply
                .on_device(name)
                .into_outcome(tool, env.settings.simulated),
        );
        lock(&device.runs).retain(|other| !other.is_over());
        if !run.accepted().await {
            runs.forget(&run);
        }
    });
    Ok(())
}

struct Call {
    env: Arc<Env>,
    device: Arc<Device>,
    run: Arc<Run>,
}

impl Call {
    /// The call keeps its place in the queue while it is planned again.
    async fn run_and_replan(
        &mut self,
        mut ticket: Ticket,
        mut job: Preparing,
        replan: Option<Replan>,
    ) -> Result<Reply> {
        let (relearnt, mut warnings) = (Some(Error::Relearnt.into()), Vec::new());
        for _ in 0..PLANS {
            let mut reply = Reply::or_failure(self.run_once(ticket.clone(), job).await);
            let Some(replan) = replan.as_ref().filter(|_| reply.error == relearnt) else {
                return Ok(reply.warning(warnings));
            };
            warnings.append(&mut reply.warnings);
            let (device, work);
            (device, work, job) = match replan()? {
                Plan::Now(reply) => return Ok(reply.warning(warnings)),
                Plan::Later(reply) => {
                    drop(ticket);
                    return Ok(self.run.unless_stopped(reply).await?.warning(warnings));
                }
                Plan::Run(device, work, job) => (device, work, job),
            };
            if Arc::ptr_eq(&device, &self.device) {
                ticket.mark(work);
            } else {
                (ticket, self.device) = (device.queue.join(work)?, device);
            }
        }
        Err(Error::Relearnt)
    }

    async fn run_once(&self, ticket: Ticket, job: Preparing) -> Result<Reply> {
        let job = self.run.unless_stopped(job).await?;
        let must_wait = match &job {
            Job::Edit(_) => !ticket.may_stage(),
            _ => !ticket.is_first(),
        };
        if must_wait {
            // What a call ahead may yet change cannot be checked now.
            if !ticket.follows_edits() {
                self.run
                    .unless_stopped(check_job(&self.env, &self.device, &job))
                    .await?;
            }
            self.run.accept();
        }
        match &job {
            Job::Edit(edit) => return self.edit(ticket, edit.clone()).await,
            Job::Command(command) if !command.writes() => ticket.mark(Work::Passable),
            _ => {}
        }
        let mut session = self.session(ticket).await?;
        let replied = guard_future(async {
            check_job(&self.env, &self.device, &job).await?;
            self.run.start();
            run_in(&mut session, &job, None).await
        });
        let reply = Reply::or_failure(replied.await);
        Ok(end(session, reply).await)
    }

    /// An edit is staged before its turn, so that whoever reaches the device first sends it.
    async fn edit(&self, ticket: Ticket, edit: Arc<dyn ScreenEdit>) -> Result<Reply> {
        let Self { env, device, run } = self;
        ticket.mark(Work::Ready);
        run.unless_stopped(async {
            ticket.reach_staging().await;
            Ok(())
        })
        .await?;
        let staged = StagedEdit::new(env, device, run, edit, None).await?;
        ticket.mark(Work::Passable);
        run.accept();
        if !staged.waits() {
            return Ok(staged.finish(env, device, Ok(())).await);
        }
        match self.session(ticket).await {
            Ok(mut session) => {
                run.start();
                let presented = staged.present(&mut session).await;
                let reply = staged.finish(env, device, presented).await;
                Ok(end(session, reply).await)
            }
            Err(error) => Ok(staged.finish(env, device, Err(error)).await),
        }
    }

    async fn session(&self, ticket: Ticket) -> Result<Session> {
        let waiting = Session::wait(
            self.env.clone(),
            self.device.clone(),
            self.run.clone(),
            ticket,
        );
        self.run.unless_stopped(async { Ok(waiting.await) }).await
    }
}

async fn end(mut session: Session, mut reply: Reply) -> Reply {
    reply.warnings.append(&mut session.warnings);
    reply.bound = session.bound;
    session.end().await;
    reply
}

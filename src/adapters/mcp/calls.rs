//! Starts the tool calls of MCP and REST. It bounds the calls that wait, and refuses new ones
//! once the server stops.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::{Map, Value};
use tokio::{sync::Semaphore, time::timeout};

use crate::{
    domain::error::Error,
    ports::{Call, Caller, OnProgress, Outcome, Toolbox},
};

/// Calls of any kind that may be unanswered at one time.
pub const WAITING_CALLS: usize = 384;
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);
const LAST_ANSWERS: Duration = Duration::from_secs(1);

pub struct Calls {
    pub toolbox: Arc<dyn Toolbox>,
    caller: Caller,
    permits: Arc<Semaphore>,
    stopping: AtomicBool,
}

pub enum Started {
    Done(Outcome),
    /// Dropping it cancels the call.
    Waiting(BoxFuture<'static, Outcome>),
}

impl Calls {
    pub(super) fn new(toolbox: Arc<dyn Toolbox>, caller: Caller) -> Self {
        Self {
            toolbox,
            caller,
            permits: Arc::new(Semaphore::new(WAITING_CALLS)),
            stopping: AtomicBool::new(false),
        }
    }

    /// `None` if there is no such tool.
    pub fn start(
        &self,
        tool: &str,
        arguments: Value,
        progress: Option<OnProgress>,
    ) -> Option<Started> {
        self.admit(tool, arguments, progress, |call| self.toolbox.call(call))
    }

    pub fn start_for_page(&self, tool: &str, arguments: Value) -> Option<Started> {
        self.admit(tool, arguments, None, |call| {
            self.toolbox.call_for_page(call)
        })
    }

    fn admit(
        &self,
        tool: &str,
        arguments: Value,
        progress: Option<OnProgress>,
        start: impl FnOnce(Call) -> Option<BoxFuture<'static, Outcome>>,
    ) -> Option<Started> {
        if self.stopping.load(Ordering::Relaxed) {
            return self.refuse(tool, Error::Stopped);
        }
        let Ok(permit) = self.permits.clone().try_acquire_owned() else {
            let why = format!("{WAITING_CALLS} calls are waiting, which is the server's limit");
            return self.refuse(tool, Error::QueueFull(why));
        };
        let mut call = start(Call {
            tool,
            arguments,
            caller: self.caller.clone(),
            progress,
        })?;
        Some(match (&mut call).now_or_never() {
            Some(outcome) => Started::Done(logged(outcome)),
            None => Started::Waiting(Box::pin(async move {
                let _permit = permit;
                logged(call.await)
            })),
        })
    }

    fn refuse(&self, tool: &str, error: Error) -> Option<Started> {
        let known = self.toolbox.tools().iter().find(|info| info.name == tool)?;
        Some(Started::Done(logged(Outcome {
            tool: known.name,
            data: Map::new(),
            error: Some(error.into()),
            png: None,
        })))
    }

    /// Stops every run, frees the clocks, and gives waiting callers a moment to hear of it.
    pub async fn shutdown(&self) {
        self.stopping.store(true, Ordering::Relaxed);
        let freed = timeout(SHUTDOWN_TIMEOUT, self.toolbox.shutdown()).await;
        if freed.is_err() {
            tracing::warn!("the clock was not freed in {SHUTDOWN_TIMEOUT:?}");
        }
        let all_answered = self.permits.acquire_many(WAITING_CALLS as u32);
        let _ = timeout(LAST_ANSWERS, all_answered).await;
    }
}

/// Neither arguments nor messages are logged: they may hold a Wi-Fi password.
fn logged(outcome: Outcome) -> Outcome {
    match &outcome.error {
        Some(error) => tracing::debug!("{} failed: {:?}", outcome.tool, error.code),
        None => tracing::debug!("{} succeeded", outcome.tool),
    }
    outcome
}

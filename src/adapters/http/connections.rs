//! The open connections. When there are too many, the one that has been quiet for longest
//! makes room, so idle and slow ones can never lock a newcomer out.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::task::AbortHandle;

use crate::{adapters::mcp::WAITING_CALLS, mutex::lock};

pub const CONNECTIONS: usize = 512;
// So there is always a connection with no call waiting on it.
const _: () = assert!(CONNECTIONS > WAITING_CALLS);

/// How long a request's head may take, which is also how long a connection may idle.
pub(super) const READ_TIMEOUT: Duration = Duration::from_secs(20);
pub(super) const READ_BUFFER: usize = 64 * 1024;

#[derive(Default)]
pub(super) struct Connections {
    open: Mutex<Vec<(Arc<Activity>, AbortHandle)>>,
    counter: Arc<AtomicU64>,
}

/// When a connection was last used, by a counter that all share, and how many calls wait on it.
pub(super) struct Activity {
    counter: Arc<AtomicU64>,
    last_used: AtomicU64,
    calls: AtomicUsize,
}

impl Activity {
    pub fn touch(&self) {
        self.last_used
            .store(self.counter.fetch_add(1, Relaxed), Relaxed);
    }

    pub fn start_call(self: &Arc<Self>) -> CallGuard {
        self.calls.fetch_add(1, Relaxed);
        CallGuard(self.clone())
    }
}

/// Keeps a connection open while a call waits on it.
pub(super) struct CallGuard(Arc<Activity>);

impl Drop for CallGuard {
    fn drop(&mut self) {
        self.0.calls.fetch_sub(1, Relaxed);
        self.0.touch();
    }
}

impl Connections {
    /// Serves one more, on a task of its own.
    pub fn admit<F: Future<Output = ()> + Send + 'static>(
        &self,
        serve: impl FnOnce(Arc<Activity>) -> F,
    ) {
        let Self { open, counter } = self;
        let mut open = lock(open);
        open.retain(|(_, task)| !task.is_finished());
        if open.len() >= CONNECTIONS {
            let rank = |activity: &Activity| {
                (
                    activity.calls.load(Relaxed),
                    activity.last_used.load(Relaxed),
                )
            };
            let quietest = (0..open.len()).min_by_key(|&index| rank(&open[index].0));
            open.swap_remove(quietest.unwrap_or(0)).1.abort();
        }
        let activity = Arc::new(Activity {
            counter: counter.clone(),
            last_used: counter.fetch_add(1, Relaxed).into(),
            calls: 0.into(),
        });
        let task = tokio::spawn(serve(activity.clone()));
        open.push((activity, task.abort_handle()));
    }
}

//! Turns a call's progress into notifications: every phase, a few of the writes, and a
//! heartbeat while nothing happens, for clients that reset their timeout on progress.

use std::{pin::Pin, time::Duration};

use futures_util::{
    FutureExt,
    future::{BoxFuture, maybe_done},
    stream,
};
use tokio::{
    sync::mpsc::{UnboundedReceiver, unbounded_channel},
    time::{Instant, sleep_until},
};

use super::{
    message::Id,
    reply::{Event, Pending},
    revision::Revision,
};
use crate::ports::{OnProgress, Phase, Progress};

const HEARTBEAT: Duration = Duration::from_secs(5);
const BETWEEN_WRITES: Duration = Duration::from_millis(250);
/// Progress counts thousandths of a percent, which leaves heartbeats room to rise.
const PERCENT: u64 = 1000;

pub struct Reporter {
    token: String,
    revision: Revision,
    updates: UnboundedReceiver<Progress>,
    latest: Progress,
    /// The phase and time of the last notification.
    last_sent: (Option<Phase>, Instant),
    level: u64,
}

impl Reporter {
    pub fn new(token: Id, revision: Revision) -> (Self, OnProgress) {
        let (sender, updates) = unbounded_channel();
        let reporter = Self {
            token: token.0.to_owned(),
            revision,
            updates,
            latest: Progress::default(),
            last_sent: (None, Instant::now()),
            level: 0,
        };
        let report = move |progress| sender.send(progress).unwrap_or(());
        (reporter, Box::new(report))
    }

    pub fn follow(self, response: BoxFuture<'static, String>) -> Pending {
        let start = Some((self, maybe_done(response)));
        Box::pin(stream::unfold(start, |state| async {
            let (mut reporter, mut response) = state?;
            let notification = tokio::select! {
                biased;
                json = reporter.next() => Some(json),
                // The call may have reported on its way out.
                () = &mut response => reporter.next().now_or_never(),
            };
            Some(match notification {
                Some(json) => (Event::Progress(json), Some((reporter, response))),
                None => (
                    Event::Response(Pin::new(&mut response).take_output()?),
                    None,
                ),
            })
        }))
    }

    async fn next(&mut self) -> String {
        let (phase, at) = self.last_sent;
        loop {
            tokio::select! {
                biased;
                Some(update) = self.updates.recv() => self.latest = update,
                () = sleep_until(at + HEARTBEAT) => break,
            }
            if phase != Some(self.latest.phase) || at.elapsed() >= BETWEEN_WRITES {
                break;
            }
        }
        self.notification()
    }

    fn notification(&mut self) -> String {
        let Progress { phase, done, total } = self.latest;
        self.last_sent = (Some(phase), Instant::now());
        let (reached, message) = match phase {
            Phase::Sending if total > 0 => (
                99 * PERCENT * u64::from(done) / u64::from(total),
                format!("{} ({done} of {total} writes)", phase.name()),
            ),
            Phase::Done => (100 * PERCENT, phase.name().to_owned()),
            _ => (0, phase.name().to_owned()),
        };
        // It must rise every time, also when a retry starts the count again.
        self.level = reached.max(self.level + 1);
        let percent = self.level as f64 / PERCENT as f64;
        let mut params = format!(r#""progressToken":{},"progress":{percent}"#, self.token);
        if percent <= 100.0 {
            params += r#","total":100"#;
        }
        if self.revision >= Revision::Mar2025 {
            params += &format!(r#","message":"{message}""#);
        }
        format!(r#"{{"jsonrpc":"2.0","method":"notifications/progress","params":{{{params}}}}}"#)
    }
}

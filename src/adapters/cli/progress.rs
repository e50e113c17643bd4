//! Progress bars on stderr, when that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::ports::{OnProgress, Phase, Progress};

#[derive(Clone)]
pub struct Bar(ProgressBar);

impl Default for Bar {
    fn default() -> Self {
        Self(ProgressBar::no_length().with_style(styled("")))
    }
}

impl Bar {
    /// `patience` is how long the wait for the device may take.
    pub fn listener(&self, patience: Duration) -> OnProgress {
        let bar = self.0.clone();
        let waiting = styled(&format!(
            "waiting for the device [{{waited}}] {{elapsed}} of {}s",
            patience.as_secs()
        ));
        let waiting = waiting.with_key(
            "waited",
            move |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
                let filled = (state.elapsed().div_duration_f32(patience).min(1.0) * 30.0) as usize;
                let _ = write!(out, "{:30}", "=".repeat(filled));
            },
        );
        let sending = styled("sending [{bar:30}] {pos}/{len} writes").progress_chars("=> ");
        Box::new(move |Progress { phase, done, total }| match phase {
            _ if bar.is_hidden() => {}
            Phase::Queued => {}
            Phase::Waiting => {
                bar.set_style(waiting.clone());
                bar.reset();
                bar.enable_steady_tick(Duration::from_millis(200));
            }
            Phase::Sending => {
                if done == 0 {
                    bar.set_style(sending.clone());
                    bar.reset();
                    bar.set_length(total.into());
                }
                bar.set_position(done.into());
            }
            Phase::Done => bar.finish_and_clear(),
        })
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

fn styled(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

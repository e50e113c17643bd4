//! Whether a process has been killed. Its store and its radio both go by that.

use std::sync::Arc;

use tokio::sync::watch;

/// How many more writes it makes, to the disk or to the device. `None` is no limit.
#[derive(Clone, Default)]
pub struct Life(Arc<watch::Sender<Option<usize>>>);

impl Life {
    pub fn end_after(&self, writes: usize) {
        self.0.send_replace(Some(writes));
    }

    pub fn is_over(&self) -> bool {
        *self.0.borrow() == Some(0)
    }

    pub async fn over(&self) {
        let mut left = self.0.subscribe();
        left.wait_for(|left| *left == Some(0)).await.unwrap();
    }

    /// Whether one more write takes place.
    pub fn spend(&self) -> bool {
        let was_over = self.is_over();
        self.0
            .send_modify(|left| *left = left.map(|left| left.saturating_sub(1)));
        !was_over
    }
}

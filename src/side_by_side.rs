//! Using a second core.

use std::{panic::resume_unwind, thread};

/// Runs `second` on a thread of its own, which costs about a tenth of a millisecond.
pub fn side_by_side<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let other = scope.spawn(second);
        let own = first();
        let other = other.join().unwrap_or_else(|panic| resume_unwind(panic));
        (own, other)
    })
}

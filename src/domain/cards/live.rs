//! Content that a card draws afresh, and when its sources are read.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{blob::Blob, length::Length};
use crate::domain::{caller::Caller, render::lang::Lang};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Live {
    pub content: Blob,
    /// The last good data of its sources.
    pub data: Blob,
    /// Whose rules its paths go by.
    pub caller: Caller,
    pub lang: Lang,
    pub every: Option<Length>,
    pub default_every: Length,
    pub stale_after: Staleness,
    /// When the data was last good, or the content was given.
    pub fresh_at: Timestamp,
    /// `None` if it has no sources.
    pub reads: Option<Reads>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Staleness {
    /// Three times `every` for sources, and never for the rest.
    #[default]
    Usual,
    Never,
    After(Length),
}

/// How reading a part's sources has gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reads {
    pub tried_at: Timestamp,
    /// Whether any is at a public address.
    pub public: bool,
    /// In a row.
    pub failures: u32,
    pub error: Option<String>,
    /// How long a server asked to be left alone.
    pub retry_after: Option<Length>,
}

/// One minute after a first failure, then twice as long each time, up to an hour.
pub fn back_off(failures: u32) -> Duration {
    Duration::from_secs((30 << failures.clamp(1, 7)).min(3600))
}

impl Live {
    pub fn every(&self) -> Length {
        let public = self.reads.as_ref().is_some_and(|reads| reads.public);
        let every = self.every.unwrap_or(self.default_every);
        if public {
            every.max(Length::MINUTE)
        } else {
            every
        }
    }

    pub fn stale_after(&self) -> Option<Length> {
        match self.stale_after {
            Staleness::Usual => self
                .reads
                .as_ref()
                .map(|_| Length(self.every().0.saturating_mul(3))),
            Staleness::Never => None,
            Staleness::After(length) => Some(length),
        }
    }

    pub fn stale_at(&self) -> Option<Timestamp> {
        self.fresh_at
            .checked_add(Duration::from(self.stale_after()?))
            .ok()
    }

    pub fn next_read(&self, now: Timestamp) -> Option<Timestamp> {
        let (reads, every) = (self.reads.as_ref()?, Duration::from(self.every()));
        let wait = match reads.failures {
            0 => every,
            // A source that is read each second is not given up for a minute at once.
            failures => back_off(failures).min(every.saturating_mul(1 << failures.min(12))),
        };
        let wait = wait.max(reads.retry_after.map(Duration::from).unwrap_or_default());
        // A try that lies ahead means that the host's clock was put back.
        if reads.tried_at > now {
            Some(now)
        } else {
            reads.tried_at.checked_add(wait).ok()
        }
    }
}

//! Reads request bodies within the limits on size, memory and time.
//!
//! Memory is charged as bytes arrive, not as they are announced, so a sender who stalls
//! holds only what it has sent, and not for long. Small bodies never wait.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::{
    StatusCode,
    body::{Body, Incoming},
};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout},
};

use super::{
    connections::{Activity, CONNECTIONS, READ_BUFFER, READ_TIMEOUT},
    response::Refusal,
};
use crate::domain::{
    json::Excess,
    limits::{BODY_MEMORY, MESSAGE_BYTES},
};

/// What each connection may hold without asking.
const UNCHARGED: usize = 64 * 1024;
/// What is left beside the connections' own, the reserve, and the copy that parsing makes.
const SHARED: usize = BODY_MEMORY - CONNECTIONS * (UNCHARGED + READ_BUFFER) - 2 * MESSAGE_BYTES;
/// The least rate: each time this many bytes arrive, the timeout moves on by a second.
const BYTES_A_SECOND: u32 = 16 * 1024;

pub struct Memory {
    shared: Arc<Semaphore>,
    /// Room for one whole body. Without it, half-read bodies could fill the shared memory
    /// and wait for each other for ever.
    reserve: Arc<Semaphore>,
}

/// A body's share of the memory, to be kept for as long as its call runs.
#[derive(Default)]
pub struct Reservation {
    shared: Option<OwnedSemaphorePermit>,
    reserve: Option<OwnedSemaphorePermit>,
}

impl Memory {
    pub fn new() -> Self {
        Self {
            shared: Arc::new(Semaphore::new(SHARED)),
            reserve: Arc::new(Semaphore::new(1)),
        }
    }

    pub async fn read(
        &self,
        mut body: Incoming,
        activity: &Activity,
    ) -> Result<(Bytes, Reservation), Refusal> {
        let too_large = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, Excess::Bytes);
        if body.size_hint().lower() > MESSAGE_BYTES as u64 {
            return Err(too_large());
        }
        let (mut text, mut reservation) = (Vec::new(), Reservation::default());
        let mut time_left = READ_TIMEOUT;
        while let Some(chunk) = next_chunk(&mut body, &mut time_left).await? {
            if text.is_empty() && body.is_end_stream() {
                return Ok((chunk, reservation));
            }
            let length = text.len() + chunk.len();
            if length > MESSAGE_BYTES {
                return Err(too_large());
            }
            if length > UNCHARGED && reservation.reserve.is_none() {
                self.charge(&mut reservation, chunk.len() as u32).await;
            }
            text.extend_from_slice(&chunk);
            activity.touch();
        }
        Ok((text.into(), reservation))
    }

    async fn charge(&self, reservation: &mut Reservation, bytes: u32) {
        tokio::select! {
            biased;
            Ok(more) = self.shared.clone().acquire_many_owned(bytes) => match &mut reservation.shared {
                Some(shared) => shared.merge(more),
                none => *none = Some(more),
            },
            Ok(reserve) = self.reserve.clone().acquire_owned() => {
                // The reserve covers the whole body, so others can have its share.
                *reservation = Reservation { shared: None, reserve: Some(reserve) };
            }
        }
    }
}

/// Only time spent waiting for the sender uses up `time_left`; waiting for memory does not.
async fn next_chunk(
    body: &mut Incoming,
    time_left: &mut Duration,
) -> Result<Option<Bytes>, Refusal> {
    let start = Instant::now();
    let frame = timeout(*time_left, body.frame()).await.map_err(|_| {
        let rate = BYTES_A_SECOND / 1024;
        let why =
            format!("the body fell {READ_TIMEOUT:?} behind the least rate of {rate} KiB a second");
        Refusal::new(StatusCode::REQUEST_TIMEOUT, why)
    })?;
    let frame = frame.transpose().map_err(|error| {
        Refusal::new(
            StatusCode::BAD_REQUEST,
            format_args!("broken body: {error}"),
        )
    })?;
    Ok(frame.map(|frame| {
        let chunk = frame.into_data().unwrap_or_default();
        let earned = Duration::from_secs(chunk.len() as u64) / BYTES_A_SECOND;
        *time_left = READ_TIMEOUT.min(time_left.saturating_sub(start.elapsed()) + earned);
        chunk
    }))
}

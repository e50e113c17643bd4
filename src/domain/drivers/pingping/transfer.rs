//! A picture cut into writes.

use std::ops::Range;

use super::{
    command::{Channel, Command, DATA_HEADER},
    planes::{Plane, Planes},
    target::Target,
};
use crate::domain::{drivers::checks::room, record::Buffer, render::frame::Frame};

#[derive(Clone, Debug, PartialEq)]
pub struct Transfer {
    pub buffer: Buffer,
    pub planes: Planes,
    /// What the clock's buffer is trusted to hold. Only what differs need be sent.
    pub base: Option<Planes>,
    /// The frame's, for the record.
    pub hash: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The ranges that differ from the base, if there is one.
    Changes,
}

impl Transfer {
    pub fn new(frame: &Frame, target: Target) -> Self {
        Self {
            buffer: target.buffer,
            planes: Planes::pack(frame, target),
            base: None,
            hash: frame.hash(),
        }
    }

    /// What each data write holds: at least one, each short enough for the MTU where it is known.
    pub fn ranges(&self, mtu: Option<u16>, extent: Extent) -> Vec<(Plane, Range<usize>)> {
        let room = room(mtu).min(Channel::Epd.limit()) - DATA_HEADER;
        let base = self.base.as_ref().filter(|_| extent == Extent::Changes);
        let mut parts = Vec::new();
        for plane in [Plane::White, Plane::Red] {
            let old = base.map_or(&[][..], |base| base.plane(plane));
            let ranges = differing(self.planes.plane(plane), old, room);
            parts.extend(ranges.map(|range| (plane, range)));
        }
        if parts.is_empty() {
            // The answer to a first write tells whether the clock is ready for the closing byte.
            parts.push((Plane::White, 0..1));
        }
        parts
    }

    /// The data writes.
    pub fn chunks(&self, mtu: Option<u16>, extent: Extent) -> Vec<Vec<u8>> {
        let encode = |(plane, range): (Plane, Range<usize>)| {
            let data = Command::Data {
                buffer: self.buffer,
                plane,
                offset: range.start as u16,
                bits: self.planes.plane(plane)[range].to_vec(),
            };
            data.encode()
        };
        self.ranges(mtu, extent).into_iter().map(encode).collect()
    }
}

/// The fewest ranges of at most `room` bytes that cover each byte in which `new` differs.
fn differing(new: &[u8], old: &[u8], room: usize) -> impl Iterator<Item = Range<usize>> {
    let differs = move |&at: &usize| old.get(at) != Some(&new[at]);
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = (next..new.len()).find(differs)?;
        next = (start..new.len().min(start + room)).rfind(differs)? + 1;
        Some(start..next)
    })
}

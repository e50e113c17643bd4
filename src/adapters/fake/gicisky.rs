//! A Gicisky label in software.

use tokio::time::Instant;

use super::{FakeFirmware, Received, Response, reject};
use crate::domain::{
    drivers::gicisky::{
        CONTROL, DATA,
        advertisement::COMPANY,
        model::{Model, Order, Wrapping},
    },
    gatt::Characteristic,
    identity::Advertised,
    render::{
        frame::{Frame, Size},
        packing::unpack,
        palette::{Ink, Palette},
    },
};

const USUAL_FIRMWARE: u16 = 0x8101;

pub struct Label {
    pub model: Model,
    /// What it advertises as its model and its firmware.
    pub claims: (u16, u16),
    pub longest_write: u16,
    pub pictures_shown: usize,
    screen: Option<Frame>,
    /// The length announced, and the payload so far once `03` has started it.
    upload: Option<(usize, Option<Vec<u8>>)>,
    draws_until: Option<Instant>,
    rejected: Vec<String>,
}

impl Label {
    pub fn new(model: Model) -> Self {
        let is_usual = Model::find(model.id, USUAL_FIRMWARE) == Some(model);
        Self {
            model,
            claims: (model.id, if is_usual { USUAL_FIRMWARE } else { 0x0101 }),
            longest_write: 244,
            pictures_shown: 0,
            screen: None,
            upload: None,
            draws_until: None,
            rejected: Vec::new(),
        }
    }

    fn command(&mut self, bytes: &[u8]) -> Result<Vec<u8>, &'static str> {
        let has_blocks = self.model.wrapping == Wrapping::Blocks;
        match (bytes, &mut self.upload) {
            ([0x01], _) => Ok([&[0x01], &self.longest_write.to_le_bytes()[..]].concat()),
            (&[0x02, a, b, c, d, ref end @ ..], _)
                if end == if has_blocks { &[1][..] } else { &[0; 3] } =>
            {
                self.upload = Some((u32::from_le_bytes([a, b, c, d]) as usize, None));
                Ok(vec![0x02, 0x00, 0x00])
            }
            ([0x03], Some((_, payload))) => {
                *payload = Some(Vec::new());
                Ok(request(0))
            }
            _ => Err("is no command that it takes now"),
        }
    }

    fn part(&mut self, write: Received) -> Result<Vec<u8>, &'static str> {
        let Some((length, Some(payload))) = &mut self.upload else {
            return Err("is a part of no picture");
        };
        let size = usize::from(self.longest_write) - 4;
        let wanted = (payload.len() / size) as u32;
        let part = write
            .bytes
            .strip_prefix(&wanted.to_le_bytes())
            .ok_or("was not asked for")?;
        if part.len() != size.min(*length - payload.len()) {
            return Err("is a part of the wrong length");
        }
        if write.refuse {
            return Ok(request(wanted));
        }
        payload.extend(part);
        if payload.len() < *length {
            return Ok(request(wanted + 1));
        }
        let frame =
            unwrap(payload, self.model.wrapping).and_then(|planes| frame(&planes, self.model));
        self.upload = None;
        self.screen = Some(frame.ok_or("ends a picture that is not in this model's form")?);
        self.pictures_shown += 1;
        self.draws_until = Some(write.now + write.refresh);
        Ok(vec![0x05, 0x08, 0, 0, 0, 0])
    }
}

fn request(part: u32) -> Vec<u8> {
    [&[0x05, 0x00], &part.to_le_bytes()[..]].concat()
}

fn unwrap(payload: &[u8], wrapping: Wrapping) -> Option<Vec<u8>> {
    let (header, size) = match wrapping {
        Wrapping::None => return Some(payload.into()),
        Wrapping::Records(size) => (vec![0x75, size + 7, size, 0, 0, 0, 0], size.into()),
        Wrapping::Blocks => (vec![0x74, 0x43, 0x40], 64),
    };
    let (length, pieces) = payload.split_first_chunk()?;
    let mut planes = Vec::new();
    for piece in pieces.chunks(header.len() + size) {
        planes.extend(piece.strip_prefix(&header[..])?);
    }
    let expected = if wrapping == Wrapping::Blocks {
        planes.len() / 2
    } else {
        payload.len()
    };
    (u32::from_le_bytes(*length) as usize == expected).then_some(planes)
}

fn frame(planes: &[u8], model: Model) -> Option<Frame> {
    use Ink::*;
    let (size, palette) = (model.panel.size, model.panel.palette);
    let (pixels, bits) = (size.pixels(), if palette == Palette::Mono { 1 } else { 2 });
    if planes.len() * 8 != pixels * bits {
        return None;
    }
    let (codes, inks) = match palette {
        Palette::RedYellow => (
            unpack(planes, 2, pixels),
            [Black, White, Yellow, Red].map(Some),
        ),
        _ => {
            let (first, red) = planes.split_at(pixels / 8);
            let both = unpack(first, 1, pixels)
                .into_iter()
                .zip(unpack(red, 1, pixels));
            let (clear, set) = if model.inverted {
                (White, Black)
            } else {
                (Black, White)
            };
            let codes = both.map(|(first, red)| first | red << 1).collect();
            (codes, [Some(clear), Some(set), Some(Red), None])
        }
    };
    let Size { width, height } = size;
    let ink = |at: u32| {
        let (x, y) = (at % width, at / width);
        let place = match model.order {
            Order::RowsFromTop => at,
            Order::RowsFromBottom => (height - 1 - y) * width + x,
            Order::ColumnsFromLeft => x * height + y,
            Order::ColumnsFromRight => (width - 1 - x) * height + y,
        };
        inks[usize::from(codes[place as usize])]
    };
    let inks = (0..width * height).map(ink).collect::<Option<_>>()?;
    Some(Frame::from_inks(size, palette, inks))
}

impl FakeFirmware for Label {
    fn of_model(model: Option<&str>) -> Result<Self, String> {
        let model = Model::named(model.unwrap_or("0033"), USUAL_FIRMWARE);
        model
            .map(Self::new)
            .ok_or_else(|| format!("takes {}", Model::list()))
    }

    fn advertised(&self, battery: u8) -> Advertised {
        let ([high, low], [major, minor]) =
            (self.claims.0.to_be_bytes(), self.claims.1.to_be_bytes());
        let tenths_of_a_volt = 22 + (u16::from(battery) * 8 / 100) as u8;
        let data = vec![low, tenths_of_a_volt, major, minor, high | 0x40];
        Advertised {
            manufacturer_data: [(COMPANY, data)].into(),
            ..Advertised::default()
        }
    }

    fn accepts_links(&self, now: Instant) -> bool {
        self.draws_until.is_none_or(|until| now >= until)
    }

    fn characteristics(&self) -> Vec<Characteristic> {
        vec![CONTROL, DATA]
    }

    fn write(&mut self, write: Received) -> Option<Response> {
        let answer = match write.to {
            CONTROL | DATA if !self.accepts_links(write.now) => Err("comes while it draws"),
            CONTROL => self.command(write.bytes),
            DATA => self.part(write),
            _ => return None,
        };
        let answer = answer.map_err(|why| reject(&mut self.rejected, write.bytes, why));
        Some(Response {
            stored: answer.is_ok(),
            answers: answer.into_iter().collect(),
            after_refresh: None,
        })
    }

    fn link_ended(&mut self, _: Instant) {
        self.upload = None;
    }

    fn picture(&self) -> Option<&Frame> {
        self.screen.as_ref()
    }

    fn rejected(&mut self) -> &mut Vec<String> {
        &mut self.rejected
    }
}

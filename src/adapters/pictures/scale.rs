//! From a decoder's rows to the view that was asked for.
//!
//! Rows are put on white and averaged in boxes as they come, so a large picture is never held
//! whole for this. Lanczos does the last step, of at least two. Turning and colour
//! conversion come last, when there are few pixels left.

use fast_image_resize::{
    FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer,
    images::{TypedImage, TypedImageRef},
    pixels::{U8, U8x3, U8x4},
};
use image::{DynamicImage, RgbImage, metadata::Orientation};

use super::{
    Result,
    colour::{self, Profile},
};
use crate::{
    domain::{
        limits::PICTURE_PIXELS,
        render::{
            frame::Size,
            palette::Palette,
            picture::{self, only_inks},
        },
    },
    ports::{Decoded, Fitting, View},
};

/// The channels of a pixel, a byte each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Grey,
    GreyAlpha,
    Rgb,
    Rgba,
    /// As JPEG stores it: 255 is no ink.
    Cmyk,
}

impl Layout {
    pub fn channels(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::GreyAlpha => 2,
            Self::Rgb => 3,
            Self::Rgba | Self::Cmyk => 4,
        }
    }

    fn opaque(self) -> Self {
        match self {
            Self::GreyAlpha => Self::Grey,
            Self::Rgba => Self::Rgb,
            _ => self,
        }
    }
}

pub fn check_size(size: Size) -> Result<()> {
    match u64::from(size.width) * u64::from(size.height) {
        0 => Err("the picture has no pixels".into()),
        1..=PICTURE_PIXELS => Ok(()),
        _ => Err(format!(
            "the picture is {size}, past the limit of {} megapixels",
            PICTURE_PIXELS / 1_000_000
        )),
    }
}

/// The view of a picture as it is stored, before its orientation is applied.
#[derive(Clone, Copy)]
pub struct Plan {
    view: View,
    orientation: Orientation,
    upright: [f64; 2],
    palette: Palette,
}

impl Plan {
    pub fn new(fitting: &Fitting, size: Size, orientation: Option<Orientation>) -> Result<Self> {
        check_size(size)?;
        Ok(Self::of_extent(
            fitting,
            [size.width, size.height].map(f64::from),
            orientation,
        ))
    }

    /// For pixels that need not be square.
    pub fn of_extent(
        fitting: &Fitting,
        mut upright: [f64; 2],
        orientation: Option<Orientation>,
    ) -> Self {
        use Orientation::*;
        let orientation = orientation.unwrap_or(NoTransforms);
        let on_its_side = matches!(
            orientation,
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH
        );
        if on_its_side {
            upright.reverse();
        }
        let mut view = picture::view(fitting, upright);
        if on_its_side {
            view.part.reverse();
            view.size = Size::new(view.size.height, view.size.width);
        }
        Self {
            view,
            orientation,
            upright,
            palette: fitting.palette,
        }
    }

    /// Stored pixels for each pixel of the view, across and down.
    pub fn ratios(&self, size: Size) -> [f64; 2] {
        let View { part, size: wanted } = self.view;
        [
            f64::from(size.width) * part[0] / f64::from(wanted.width),
            f64::from(size.height) * part[1] / f64::from(wanted.height),
        ]
    }

    /// The width and height of the boxes. Averaging along a row is slower than Lanczos, and
    /// is done only where it saves much memory.
    fn boxes(&self, size: Size) -> [usize; 2] {
        let [across, down] = self.ratios(size).map(|ratio| (ratio / 2.0) as usize);
        [if across < 4 { 1 } else { across }, down.clamp(1, 257)]
    }
}

pub struct Scaler {
    plan: Plan,
    size: Size,
    /// The picture's width and height, which can end part of the way through a pixel.
    extent: [f64; 2],
    layout: Layout,
    boxes: [usize; 2],
    on_white: Vec<u8>,
    /// The sums of the `summed` rows that have come of the current boxes.
    sums: Vec<u16>,
    summed: usize,
    boxed: Vec<u8>,
}

impl Scaler {
    pub fn new(plan: Plan, size: Size, layout: Layout) -> Self {
        let boxes = plan.boxes(size);
        let (width, height) = (size.width as usize, size.height as usize);
        let channels = layout.opaque().channels();
        Self {
            plan,
            size,
            extent: [width as f64, height as f64],
            layout,
            boxes,
            on_white: Vec::new(),
            sums: vec![0; width * channels],
            summed: 0,
            boxed: Vec::with_capacity(
                width.div_ceil(boxes[0]) * height.div_ceil(boxes[1]) * channels,
            ),
        }
    }

    pub fn with_extent(self, extent: [f64; 2]) -> Self {
        Self { extent, ..self }
    }

    /// Takes one or more whole rows.
    pub fn push(&mut self, rows: &[u8]) {
        for row in rows.chunks_exact(self.size.width as usize * self.layout.channels()) {
            let row = match self.layout {
                Layout::GreyAlpha => put_on_white::<2, 1>(row, &mut self.on_white),
                Layout::Rgba => put_on_white::<4, 3>(row, &mut self.on_white),
                _ => row,
            };
            if self.boxes == [1, 1] {
                self.boxed.extend_from_slice(row);
                continue;
            }
            for (sum, &value) in self.sums.iter_mut().zip(row) {
                *sum += u16::from(value);
            }
            self.summed += 1;
            if self.summed == self.boxes[1] {
                self.close_boxes();
            }
        }
    }

    fn close_boxes(&mut self) {
        let (rows, channels) = (self.summed as u64, self.layout.opaque().channels());
        if self.boxes[0] == 1 {
            let scale = 1.0 / rows as f32;
            // Adding 2²³ rounds into the low bits, which unlike `as` is done in vectors.
            let mean = |&sum: &u16| (f32::from(sum) * scale + 8_388_608.0).to_bits() as u8;
            self.boxed.extend(self.sums.iter().map(mean));
        } else {
            for sums in self.sums.chunks(self.boxes[0] * channels) {
                let count = rows * (sums.len() / channels) as u64;
                self.boxed.extend((0..channels).map(|channel| {
                    let sums = sums[channel..].iter().step_by(channels);
                    ((sums.map(|&sum| u64::from(sum)).sum::<u64>() + count / 2) / count) as u8
                }));
            }
        }
        self.sums.fill(0);
        self.summed = 0;
    }

    pub fn finish(mut self, profile: Option<Profile>) -> Result<Decoded> {
        if self.summed > 0 {
            self.close_boxes();
        }
        let (
            layout,
            Plan {
                view,
                orientation,
                upright,
                palette,
            },
        ) = (self.layout.opaque(), self.plan);
        let (rgb, warning) = colour::to_srgb(self.resize()?, layout, profile, palette);
        let picture = RgbImage::from_raw(view.size.width, view.size.height, rgb);
        let mut picture = DynamicImage::from(picture.ok_or("the picture ends early")?);
        picture.apply_orientation(orientation);
        Ok(Decoded {
            extent: upright,
            rgb: picture.into_rgb8().into_raw(),
            warnings: warning.into_iter().collect(),
        })
    }

    fn resize(self) -> Result<Vec<u8>> {
        let View { part, size: wanted } = self.plan.view;
        if self.size == wanted && part == [1.0; 2] {
            return Ok(self.boxed);
        }
        let in_inks = match self.layout.opaque() {
            Layout::Grey => self.boxed.iter().all(|v| matches!(v, 0 | 255)),
            Layout::Cmyk => false,
            _ => only_inks(self.boxed.as_chunks().0, self.plan.palette),
        };
        // An enlarged QR code or pixel drawing keeps its corners.
        let enlarged = self
            .plan
            .ratios(self.size)
            .iter()
            .all(|&ratio| ratio <= 1.0);
        let algorithm = match in_inks && enlarged {
            true => ResizeAlg::Nearest,
            false => ResizeAlg::Convolution(FilterType::Lanczos3),
        };
        let [(left, width), (top, height)] = [0, 1].map(|i| {
            let whole = self.extent[i] / self.boxes[i] as f64;
            let start = whole * (1.0 - part[i]) / 2.0;
            (start, (whole * part[i]).min(whole - start))
        });
        let options = ResizeOptions::new()
            .resize_alg(algorithm)
            .use_alpha(false)
            .crop(left, top, width, height);
        let boxed = Size::new(
            self.size.width.div_ceil(self.boxes[0] as u32),
            self.size.height.div_ceil(self.boxes[1] as u32),
        );
        let resize = match self.layout.opaque() {
            Layout::Grey => resize::<U8>,
            Layout::Cmyk => resize::<U8x4>,
            _ => resize::<U8x3>,
        };
        resize(&self.boxed, boxed, wanted, &options)
    }
}

/// By type, since the call for any type would link in code for ten more.
fn resize<P: PixelTrait>(
    pixels: &[u8],
    from: Size,
    to: Size,
    options: &ResizeOptions,
) -> Result<Vec<u8>> {
    let source = TypedImageRef::<P>::from_buffer(from.width, from.height, pixels)
        .map_err(|_| "the picture ends early")?;
    let mut resized = vec![0; to.pixels() * P::size()];
    let mut view = TypedImage::from_buffer(to.width, to.height, &mut resized)
        .expect("the buffer has the view's size");
    Resizer::new()
        .resize_typed(&source, &mut view, options)
        .map_err(|error| format!("the picture cannot be scaled: {error}"))?;
    Ok(resized)
}

fn put_on_white<'a, const FROM: usize, const TO: usize>(
    row: &[u8],
    out: &'a mut Vec<u8>,
) -> &'a [u8] {
    let pixels = row.as_chunks::<FROM>().0;
    out.resize(pixels.len() * TO, 0);
    let pairs = out.as_chunks_mut::<TO>().0.iter_mut().zip(pixels);
    // Screenshots carry an alpha channel that they do not use.
    if pixels.iter().fold(255, |all, pixel| all & pixel[TO]) == 255 {
        pairs.for_each(|(out, pixel)| out.copy_from_slice(&pixel[..TO]));
    } else {
        for (out, pixel) in pairs {
            let ink = |i: usize| (u16::from(255 - pixel[i]) * u16::from(pixel[TO]) + 127) / 255;
            *out = std::array::from_fn(|i| 255 - ink(i) as u8);
        }
    }
    out
}

//! JPEG, decoded at a half, a quarter or an eighth where that is still enough.

mod halves;

use image::metadata::Orientation;
use libjpeg_turbo_rs::{DecodeLimits, Decoder, Image, JpegError, PixelFormat, ScalingFactor};

use super::{
    Format, Result,
    colour::Profile,
    scale::{Layout, Plan, Scaler},
};
use crate::{
    domain::render::frame::Size,
    ports::{Decoded, Fitting},
    side_by_side::side_by_side,
};

/// Encoders write about ten. Each one is a pass over the whole picture, for a few bytes.
const SCANS: usize = 100;

const LIMITS: DecodeLimits = DecodeLimits {
    max_scans: SCANS,
    max_pixels: u64::MAX,
    max_width: usize::MAX,
    max_height: usize::MAX,
    max_memory: None,
};

/// Whether its EXIF data asks for a turn or a flip.
pub fn is_turned(bytes: &[u8]) -> bool {
    Decoder::new(bytes).is_ok_and(|decoder| decoder.exif_orientation().is_some_and(|turn| turn > 1))
}

pub fn decode(bytes: &[u8], fitting: &Fitting) -> Result<Decoded> {
    let decoder = Decoder::new_with_limits(bytes, LIMITS).map_err(explain)?;
    let header = decoder.header().clone();
    let size = Size::new(header.width.into(), header.height.into());
    let plan = Plan::new(
        fitting,
        size,
        decoder.exif_orientation().and_then(Orientation::from_exif),
    )?;

    let [across, down] = plan.ratios(size);
    let enough = |&shrink: &u32| !header.is_lossless && f64::from(shrink) <= across.min(down);
    let shrink = [8, 4, 2].into_iter().find(enough).unwrap_or(1);
    let (layout, format) = match header.components.len() {
        1 => (Layout::Grey, PixelFormat::Grayscale),
        4 => (Layout::Cmyk, PixelFormat::Cmyk),
        _ => (Layout::Rgb, PixelFormat::Rgb),
    };
    let pixels = |file: &[u8]| -> Result<Image> {
        let mut decoder = Decoder::new_with_limits(file, LIMITS).map_err(explain)?;
        decoder.set_scale(ScalingFactor::try_new(1, shrink).map_err(explain)?);
        decoder.set_output_format(format);
        decoder.decode_image().map_err(explain)
    };
    let mut parts = match halves::halves(bytes, &header) {
        Some([upper, lower]) => {
            let (upper, lower) = side_by_side(|| pixels(&upper), || pixels(&lower));
            vec![upper?, lower?]
        }
        None => vec![pixels(bytes)?],
    };

    let height: usize = parts.iter().map(|part| part.height).sum();
    let scaled = Size::new(parts[0].width as u32, height as u32);
    let exact = |side: u32, scaled: u32| match side == scaled {
        true => f64::from(side),
        false => f64::from(side) / f64::from(shrink),
    };
    let extent = [
        exact(size.width, scaled.width),
        exact(size.height, scaled.height),
    ];
    let mut scaler = Scaler::new(plan, scaled, layout).with_extent(extent);
    parts.iter().for_each(|part| scaler.push(&part.data));
    scaler.finish(parts[0].icc_profile.take().map(Profile::Icc))
}

fn explain(error: JpegError) -> String {
    match error {
        JpegError::Unsupported(_) => Format::Jpeg.unsupported(error),
        JpegError::LimitExceeded { .. } => format!("the JPEG is too large: {error}"),
        _ => Format::Jpeg.damaged(error),
    }
}

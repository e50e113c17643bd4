//! From any picture to a panel's inks.
//!
//! [`prepare`] reads a picture and places it. [`Prepared::dither`] then cleans what is drawn
//! rather than photographed, applies the adjustments, turns each pixel into shares of the
//! inks in linear light, and lays dots in those shares.

mod adjust;
mod bayer;
mod dbs;
mod diffuse;
mod enhance;
mod gamut;
mod graphic;
mod inks;
mod options;
mod pale;
mod place;
mod shares;
mod target;
mod window;

use std::borrow::Cow;

pub use options::{Algo, PictureOptions};
use place::Placement;
use shares::Separation;
use target::Target;

pub use super::decoder::Fit;
use super::{
    decoder::{Fitting, Pictures, Source, View},
    frame::{Frame, Picture, Size},
    palette::Palette,
};
use crate::{
    domain::{
        cancel::Cancel,
        error::{Error, Result},
    },
    side_by_side::side_by_side,
};

/// A pixel in sRGB.
type Rgb = [u8; 3];

const WHITE: Rgb = [255; 3];

/// Whether there is nothing here but the pure colours of the palette's inks.
pub fn only_inks(pixels: &[Rgb], palette: Palette) -> bool {
    // A picture made for a panel with red shows it as black on one without.
    let palette = if palette == Palette::Mono {
        Palette::Red
    } else {
        palette
    };
    let inks: Vec<_> = palette.inks().iter().map(|ink| ink.rgb()).collect();
    pixels.iter().all(|pixel| inks.contains(pixel))
}

/// What a decoder is to give of a picture of this upright width and height.
pub fn view(fitting: &Fitting, extent: [f64; 2]) -> View {
    Placement::new(fitting, extent).view()
}

/// A picture to be drawn, and how.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub source: Source<'a>,
    /// The argument or field that held the source, for errors and warnings.
    pub name: &'a str,
    pub size: Size,
    pub palette: Palette,
    pub options: &'a PictureOptions,
    pub cancel: &'a Cancel,
}

/// Which frames of a [`Picture`] are dithered. A preview shows one, so it can skip the other,
/// which is then only a recoloured copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Versions {
    Both,
    Colour,
    Mono,
}

/// The picture and its warnings.
pub fn draw(
    pictures: &dyn Pictures,
    request: Request,
    versions: Versions,
) -> Result<(Picture, Vec<String>)> {
    let prepared = prepare(pictures, request)?;
    let picture = prepared.picture(versions)?;
    let mut warnings = prepared.warnings;
    let indexes = picture.colour.indexes();
    if indexes.iter().all(|&index| index == indexes[0]) {
        warnings.push(format!(
            "{}: the whole picture came out in one colour. What is transparent counts as white.",
            request.name
        ));
    }
    Ok((picture, warnings))
}

/// A picture at its final size, ready to be dithered with or without colour.
pub struct Prepared {
    placement: Placement,
    rgb: Vec<u8>,
    palette: Palette,
    /// If so it is a photo, however flat its highlights have become.
    enhanced: bool,
    options: PictureOptions,
    cancel: Cancel,
    warnings: Vec<String>,
}

/// Reads the source and fits it to the size.
pub fn prepare(pictures: &dyn Pictures, request: Request) -> Result<Prepared> {
    let Request {
        source,
        name,
        size,
        palette,
        options,
        cancel,
    } = request;
    let degrees = options.rotate.unwrap_or(0.0).rem_euclid(360.0);
    let turn = (degrees * 1000.0).round() as u32 % 360_000;
    let fitting = Fitting {
        size,
        palette,
        fit: options.fit,
        turn,
    };
    let decoded = pictures.decode(source, &fitting, cancel);
    cancel.check()?;
    let mut decoded = decoded.map_err(|problem| Error::invalid(name, problem))?;
    let placement = Placement::new(&fitting, decoded.extent);
    if decoded.rgb.len() != 3 * placement.view().size.pixels() {
        return Err(Error::Internal(
            "the decoder gave another size than was asked for".into(),
        ));
    }
    let (pixels, width) = (
        decoded.rgb.as_chunks_mut().0,
        placement.view().size.width as usize,
    );
    let enhanced =
        options.enhance && !only_inks(pixels, palette) && !graphic::is_drawing(pixels, width);
    if enhanced {
        enhance::enhance(pixels, width);
    }
    let named = |warning| format!("{name}: {warning}");
    Ok(Prepared {
        rgb: placement.turn(decoded.rgb),
        placement,
        palette,
        enhanced,
        options: options.clone(),
        cancel: cancel.clone(),
        warnings: decoded.warnings.into_iter().map(named).collect(),
    })
}

impl Prepared {
    pub fn picture(&self, versions: Versions) -> Result<Picture> {
        if versions != Versions::Both || !self.palette.has_colour() {
            return self.dither(versions == Versions::Mono).map(Picture::flat);
        }
        let (colour, mono) = side_by_side(|| self.dither(false), || self.dither(true));
        let (colour, mono) = (colour?, mono?);
        Ok(match colour.has_colour() {
            true => Picture { colour, mono },
            false => Picture::flat(colour),
        })
    }

    pub fn dither(&self, mono: bool) -> Result<Frame> {
        self.cancel.check()?;
        let (options, width) = (&self.options, self.placement.size().width as usize);
        let palette = match mono && self.palette.has_colour() {
            true => Palette::Mono,
            false => self.palette,
        };
        // `none` is a plain threshold, for callers who want to decide for themselves.
        let diffusion = match options.algo {
            Algo::None => 0.0,
            _ => options.diffusion.unwrap_or(1.0),
        };
        let mut pixels = Cow::from(self.rgb.as_chunks().0);
        if diffusion > 0.0 && !self.enhanced && !only_inks(&pixels, self.palette) {
            graphic::clean(&mut pixels, width, palette);
        }
        adjust::apply(&mut pixels, options);
        if only_inks(&pixels, self.palette) {
            // As in a layout, `mono` makes a colour black.
            let index = |&pixel: &Rgb| palette.inks().iter().position(|ink| ink.rgb() == pixel);
            let indexes = pixels
                .iter()
                .map(|pixel| index(pixel).map_or(Palette::BLACK, |index| index as u8));
            return Ok(self.placement.mount(indexes.collect(), self.palette));
        }
        let separation = Separation::new(palette, options.gamma, diffusion);
        let indexes = match separation.colours() {
            0 => self.lay_dots::<1>(&pixels, width, &separation),
            1 => self.lay_dots::<2>(&pixels, width, &separation),
            _ => self.lay_dots::<3>(&pixels, width, &separation),
        }?;
        // Black and white have the same indexes in every palette.
        Ok(self.placement.mount(indexes, self.palette))
    }

    fn lay_dots<const C: usize>(
        &self,
        pixels: &[Rgb],
        width: usize,
        separation: &Separation,
    ) -> Result<Vec<u8>> {
        let kernel = match self.options.algo {
            Algo::None | Algo::Bayer => return Ok(bayer::dither(pixels, width, separation)),
            Algo::Dbs => return dbs::dither::<C>(pixels, width, separation, &self.cancel),
            Algo::FloydSteinberg => diffuse::FLOYD_STEINBERG,
            Algo::Atkinson => diffuse::ATKINSON,
            Algo::Stucki => diffuse::STUCKI,
            Algo::Jarvis => diffuse::JARVIS,
        };
        diffuse::dither(
            &mut Target::<C>::new(pixels, width, separation),
            &kernel,
            &self.cancel,
        )
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

//! The picture pipeline, from a source to a frame.

mod access;
mod child;
mod enhance;
mod formats;
mod inks;
mod jpeg_restarts;
mod look;
mod sources;
mod svg;
mod tiff;

use std::{io::Cursor, sync::LazyLock};

use base64::{Engine, engine::general_purpose::STANDARD};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use ppclock::{
    adapters::pictures::Decoder,
    domain::{
        cancel::Cancel,
        error::{Code, Result},
        render::{
            frame::{Frame, Size},
            palette::{Ink, Palette},
            picture::{Algo, PictureOptions, Prepared, Request, prepare},
        },
    },
    ports::{Caller, Opened, Pictures, Source},
};

const SIZE: Size = Size::new(64, 48);

const ALGOS: [Algo; 7] = [
    Algo::None,
    Algo::FloydSteinberg,
    Algo::Atkinson,
    Algo::Bayer,
    Algo::Stucki,
    Algo::Jarvis,
    Algo::Dbs,
];

static DECODER: LazyLock<Decoder> = LazyLock::new(decoder);

fn decoder() -> Decoder {
    Decoder::new(env!("CARGO_BIN_EXE_ppclock"))
}

fn read(source: &str, caller: &Caller, size: Size, look: &PictureOptions) -> Result<Prepared> {
    let request = Request {
        source: Source::Text(source, caller),
        name: "source",
        size,
        palette: Palette::Red,
        options: look,
        cancel: &Cancel::default(),
    };
    prepare(&*DECODER, request)
}

fn with(algo: Algo) -> PictureOptions {
    PictureOptions {
        algo,
        ..PictureOptions::default()
    }
}

fn plain(source: &str) -> Result<Prepared> {
    read(source, &Caller::Local, SIZE, &PictureOptions::default())
}

fn screen(source: &str) -> Frame {
    plain(source).unwrap().dither(false).unwrap()
}

fn draw(picture: &RgbImage, size: Size, look: &PictureOptions) -> Frame {
    read(&source(picture), &Caller::Local, size, look)
        .unwrap()
        .dither(false)
        .unwrap()
}

#[track_caller]
fn refusal(result: Result<Prepared>) -> String {
    let error = result.err().expect("it should be refused");
    assert_eq!(error.code(), Code::InvalidParam);
    error.to_string()
}

#[track_caller]
fn assert_refused(source: &str, cause: &str) {
    let message = refusal(plain(source));
    assert!(
        message.starts_with("source: ") && message.contains(cause),
        "{message}"
    );
}

fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let picture: DynamicImage = picture.into();
    if format == ImageFormat::Jpeg {
        return jpeg(&picture.into_rgb8(), false);
    }
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn jpeg(picture: &RgbImage, progressive: bool) -> Vec<u8> {
    use libjpeg_turbo_rs::{Encoder, PixelFormat, Subsampling};
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let encoder = Encoder::new(picture, width, height, PixelFormat::Rgb);
    encoder
        .subsampling(Subsampling::S444)
        .progressive(progressive)
        .encode()
        .unwrap()
}

fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

fn source(picture: &RgbImage) -> String {
    base64(&encode(picture.clone(), ImageFormat::Png))
}

fn paint(size: Size, colour: impl Fn(u32, u32) -> [u8; 3]) -> RgbImage {
    RgbImage::from_fn(size.width, size.height, |x, y| Rgb(colour(x, y)))
}

fn rgb(ink: Ink) -> [u8; 3] {
    ink.rgb()
}

/// Blocks of the three inks that look different however they are turned or flipped.
fn flag() -> (RgbImage, Frame) {
    let ink = |x: u32, y: u32| match (x / 16, y / 16) {
        (0, 0) | (1, 0) | (3, 1) => Ink::Black,
        (0, 2) | (2, 1) => Ink::Red,
        _ => Ink::White,
    };
    let inks = (0..64 * 48).map(|i| ink(i % 64, i / 64)).collect();
    (
        paint(SIZE, |x, y| rgb(ink(x, y))),
        Frame::from_inks(SIZE, Palette::Red, inks),
    )
}

/// One colour with a little grain, as a photo has.
fn grainy(size: Size, colour: [u8; 3]) -> RgbImage {
    paint(size, |x, y| {
        colour.map(|value| value.saturating_add(((x + y) % 3) as u8).saturating_sub(1))
    })
}

fn share(frame: &Frame, ink: Ink) -> f64 {
    frame.inks().iter().filter(|&&other| other == ink).count() as f64 / frame.inks().len() as f64
}

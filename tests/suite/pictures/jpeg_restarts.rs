//! A JPEG with restart markers is decoded in two halves, and has to look as one without does.

use libjpeg_turbo_rs::{Encoder, PixelFormat, Subsampling};
use ppclock::{adapters::pictures::decode_uncapped, domain::render::picture::Fit, ports::Fitting};

use super::*;

fn file(size: Size, subsampling: Subsampling, grey: bool, interval: u16) -> Vec<u8> {
    let picture = paint(size, |x, y| {
        [(x / 2) as u8, (y / 2) as u8, (x ^ y) as u8 / 16]
    });
    let (pixels, format) = match grey {
        true => (
            DynamicImage::from(picture).into_luma8().into_raw(),
            PixelFormat::Grayscale,
        ),
        false => (picture.into_raw(), PixelFormat::Rgb),
    };
    Encoder::new(&pixels, size.width as usize, size.height as usize, format)
        .subsampling(subsampling)
        .restart_blocks(interval)
        .encode()
        .unwrap()
}

fn pixels(file: &[u8], size: Size) -> std::result::Result<Vec<u8>, String> {
    let fitting = Fitting {
        size,
        palette: Palette::Red,
        fit: Fit::Stretch,
        turn: 0,
    };
    decode_uncapped(file, &fitting, Vec::new).map(|decoded| decoded.rgb)
}

#[test]
fn restart_markers_do_not_change_the_picture() {
    use Subsampling::*;
    let mut dice = fastrand::Rng::with_seed(8972);
    for (subsampling, grey) in [(S444, false), (S422, false), (S420, false), (S420, true)] {
        for (interval, shrink) in [(1, 1), (1, 8), (3, 2), (4, 4), (20, 8), (500, 2)] {
            let size = Size::new(dice.u32(200..330), dice.u32(200..400));
            let view = Size::new(size.width / shrink, size.height / shrink);
            let [plain, marked] = [0, interval]
                .map(|interval| pixels(&file(size, subsampling, grey, interval), view).unwrap());
            // Colour is smoothed from row to row, but not across the cut.
            let worst = plain.iter().zip(&marked).map(|(a, b)| a.abs_diff(*b)).max();
            assert_eq!(plain.len(), marked.len());
            assert!(
                worst <= Some(6),
                "{size} {subsampling:?} {interval}: {worst:?}"
            );
        }
    }
}

#[test]
fn one_that_is_cut_short_in_either_half_is_refused() {
    let file = file(Size::new(256, 256), Subsampling::S420, false, 2);
    for tenths in 3..10 {
        let problem = pixels(&file[..file.len() * tenths / 10], SIZE).err();
        assert!(
            problem.is_some_and(|problem| problem.contains("damaged")),
            "{tenths}"
        );
    }
}

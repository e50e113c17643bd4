//! A painted draft, and how it becomes the finished drawing.

use crate::domain::{
    error::Result,
    render::{
        canvas::Canvas,
        decoder::Source,
        finding::{Finding, Kind},
        frame::{Rect, Size},
        layout::{
            elements,
            renderer::{Drawing, Renderer},
        },
        palette::Palette,
        picture::{PictureOptions, Request, prepare},
    },
};

/// What an element that is not drawn counts against a draft.
pub const LOST: u32 = 40;

/// A drawing without its pictures, which cost too much to make for every draft.
pub struct Draft {
    pub canvas: Canvas,
    pub findings: Vec<Finding>,
    pub text: Vec<String>,
    /// Each with the path of its element.
    pub pictures: Vec<(elements::Picture, String, Rect)>,
    /// How much is missing, for choosing among drafts. A whole element counts as `LOST`.
    pub loss: u32,
    pub secret: bool,
}

impl Draft {
    pub fn new(size: Size, palette: Palette) -> Self {
        Self {
            canvas: Canvas::new(size, palette),
            findings: Vec::new(),
            text: Vec::new(),
            pictures: Vec::new(),
            loss: 0,
            secret: false,
        }
    }

    pub fn finish(mut self, renderer: &Renderer) -> Result<Drawing> {
        for (picture, path, area) in self.pictures {
            renderer.cancel.check()?;
            let options = PictureOptions {
                algo: picture.algo.unwrap_or(renderer.options.algo),
                fit: picture.fit.unwrap_or_default(),
                ..renderer.options.clone()
            };
            // A picture with no room is still read, so that a bad source is always an error.
            let size = Size::new(area.width.max(1), area.height.max(1));
            let request = Request {
                source: Source::Text(&picture.source, renderer.caller),
                name: &format!("{path}.source"),
                size,
                palette: renderer.palette,
                options: &options,
                cancel: &renderer.cancel,
            };
            let prepared = prepare(renderer.pictures, request)?;
            let warnings = prepared.warnings().iter();
            self.findings
                .extend(warnings.map(|warning| Finding::new(&path, Kind::Picture, warning)));
            if area.size().pixels() > 0 {
                let page = &mut self.canvas.picture;
                page.colour.paste(&prepared.dither(false)?, area.x, area.y);
                page.mono.paste(&prepared.dither(true)?, area.x, area.y);
            }
        }
        Ok(Drawing {
            picture: self.canvas.picture,
            findings: self.findings,
            text: self.text,
            secret: self.secret,
        })
    }
}

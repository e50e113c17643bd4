//! What a drawing is made with, and what comes of it.

use super::ruler::Ruler;
use crate::domain::{
    caller::Caller,
    cancel::Cancel,
    render::{
        decoder::Pictures,
        finding::Finding,
        frame::{Picture, Size},
        lang::Lang,
        palette::Palette,
        picture::PictureOptions,
        typesetter::Typesetter,
    },
};

#[derive(Clone)]
pub struct Renderer<'a> {
    pub typesetter: &'a dyn Typesetter,
    pub pictures: &'a dyn Pictures,
    pub caller: &'a Caller,
    /// The dithering and gamma for pictures.
    pub options: PictureOptions,
    pub today: jiff::civil::Date,
    pub palette: Palette,
    /// For wherever the payload does not decide.
    pub lang: Lang,
    pub cancel: Cancel,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub picture: Picture,
    pub findings: Vec<Finding>,
    /// The words drawn, in reading order. What a QR code holds is not among them.
    pub text: Vec<String>,
    /// Whether it gives away a password, as a Wi-Fi code does.
    pub secret: bool,
}

impl<'a> Renderer<'a> {
    pub fn ruler(&self, page: Size) -> Ruler<'a> {
        let typesetter = self.typesetter;
        Ruler { typesetter, page }
    }
}

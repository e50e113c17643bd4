//! What the targets that draw share.

use std::sync::{Arc, LazyLock};

use ppclock::{
    adapters::{fonts::Fonts, pictures::Decoder},
    domain::render::{lang::Lang, layout::Renderer, palette::Palette},
    ports::Caller,
};

static FONTS: LazyLock<Fonts> = LazyLock::new(Fonts::default);
pub static DECODER: LazyLock<Arc<Decoder>> = LazyLock::new(|| Arc::new(Decoder::new("ppclock")));
/// With no folders, so that no input can name a file.
static CALLER: LazyLock<Caller> = LazyLock::new(|| Caller::Remote {
    image_dirs: [].into(),
});

pub fn renderer() -> Renderer<'static> {
    Renderer {
        typesetter: &*FONTS,
        pictures: &**DECODER,
        caller: &CALLER,
        options: Default::default(),
        today: jiff::civil::date(2027, 3, 8),
        palette: Palette::Red,
        lang: Lang::Simplified,
        cancel: Default::default(),
    }
}

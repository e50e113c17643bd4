//! Whole pictures: a caller's, or a white one.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    context::{Context, Plan},
    slots::{Output, WholePicture, resend},
    tool::{OVERWRITES, Reach, SETS, Spec, Tool},
};
use crate::{
    app::{
        env::Env,
        jobs::{Done, Proposal, ScreenEdit},
        reply::Reply,
        setup::Setup,
    },
    domain::{
        cancel::Cancel,
        cards::{Artwork, Blob, Body, Cards, Change, Put, SlotId},
        error::Result,
        render::{
            decoder::Source,
            layout::Drawing,
            picture::{self, PictureOptions, Versions},
        },
    },
    ports::Annotations,
};

#[derive(Deserialize, JsonSchema)]
pub struct UploadImage {
    /// A path on the server, a URL, base64, a data: URI or SVG text
    source: String,
    /// Default: 0, unless something was saved there by name
    slot: Option<SlotId>,
    #[serde(flatten)]
    options: PictureOptions,
    /// Allow dropping the slot's areas
    #[serde(default)]
    replace: bool,
    #[serde(flatten)]
    output: Output,
}

impl Tool for UploadImage {
    const SPEC: Spec = Spec {
        name: "upload_image",
        title: "Show a picture",
        description: "Fit a picture (JPEG, PNG, WebP, GIF, BMP, TIFF, ICO, HEIC, SVG) to the screen, dither it, \
            save it in a slot on the host and show it. For text, use render_template.",
        example: r#"{"source": "cat.jpg", "slot": 1, "fit": "cover"}"#,
        annotations: Annotations {
            open_world: true,
            ..OVERWRITES
        },
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let Self {
            source,
            slot,
            mut options,
            replace,
            output,
        } = self;
        output.holder(&context.core.env, false)?;
        context.edit(output.preview, |drawer| async move {
            let fetched = drawer.env.sources.picture(&source, "source").await?;
            let versions = match (output.preview, output.mono.unwrap_or(drawer.mono)) {
                (false, _) => Versions::Both,
                (true, false) => Versions::Colour,
                (true, true) => Versions::Mono,
            };
            let size = drawer.setup.screen.size();
            let drawn = drawer.draw(move |env, renderer| {
                options.gamma = renderer.options.gamma;
                let request = picture::Request {
                    source: fetched
                        .as_deref()
                        .map_or(Source::Text(&source, renderer.caller), Source::Bytes),
                    name: "source",
                    size,
                    palette: renderer.palette,
                    options: &options,
                    cancel: &renderer.cancel,
                };
                let (picture, warnings) = picture::draw(renderer.pictures, request, versions)?;
                let drawing = Drawing {
                    picture,
                    findings: Vec::new(),
                    text: Vec::new(),
                    secret: false,
                };
                let mut whole = WholePicture::new(env, drawing, slot, replace, output)?;
                whole.warnings.extend(warnings);
                Ok(whole)
            });
            drawn.await
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ClearScreen {
    /// Skip the radio if the screen is white already
    #[serde(default)]
    if_changed: bool,
}

impl Tool for ClearScreen {
    const SPEC: Spec = Spec {
        name: "clear_screen",
        title: "Clear the screen",
        description: "Show a white picture, and dismiss urgent cards. Slots and other cards are kept.",
        example: "{}",
        annotations: SETS,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        context.edit(false, |_| async { Ok(self) })
    }
}

impl ScreenEdit for ClearScreen {
    fn propose(&self, _: &Env, setup: &Setup, _: &Cards, _: &Cancel) -> Result<Proposal> {
        let screen = setup.screen.size();
        let artwork = Blob::new(&Artwork::white(screen, setup.screen.panel.palette), None);
        let put = Put {
            dismisses_urgent: true,
            ..Put::whole(Body::Drawn { artwork, screen })
        };
        Ok(Change::screen(put, resend(self.if_changed)).into())
    }

    fn reply(&self, done: Done) -> Reply {
        Reply::new(done.delivery)
    }
}

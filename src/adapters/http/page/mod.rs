//! The web page, whose files lie beside this one. It reaches the clock through `/api/` alone,
//! so the files hold nothing private and need no token. `main.js` says how they fit together.

use http_body_util::{Either, Full};

use super::response::{Response, with_headers};

/// With Trusted Types required and none defined, no script can turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

pub struct File {
    path: &'static str,
    media_type: &'static str,
    text: &'static str,
}

macro_rules! files {
    ($($media_type:literal: $($name:literal)+;)+) => {
        &[
            File { path: "/", media_type: "text/html; charset=utf-8", text: include_str!("index.html") },
            $($(File {
                path: concat!("/page/", $name),
                media_type: concat!($media_type, "; charset=utf-8"),
                text: include_str!($name),
            },)+)+
        ]
    };
}

const FILES: &[File] = files! {
    "text/css": "base.css" "layout.css" "plan.css" "editor.css" "screen.css";
    "image/svg+xml": "favicon.svg" "icons.svg";
    "text/javascript": "api.js" "cards.js" "clock.js" "controls.js" "describe.js" "dialogs.js"
        "dom.js" "editor.js" "en.js" "form.js" "header.js" "kinds.js" "language.js" "main.js"
        "marks.js" "notes.js" "numbers.js" "options.js" "photo.js" "plan.js" "preview.js"
        "progress.js" "request.js" "runs.js" "samples.js" "screen.js" "send.js" "stage.js"
        "tabs.js" "timeline.js" "zh.js";
};

pub fn find(path: &str) -> Option<&'static File> {
    FILES.iter().find(|file| file.path == path)
}

impl File {
    pub fn respond(&self) -> Response {
        let headers = [
            ("content-type", self.media_type),
            ("content-security-policy", POLICY),
            ("x-content-type-options", "nosniff"),
            ("referrer-policy", "same-origin"),
            // After an upgrade, no old script may meet a new one.
            ("cache-control", "no-cache"),
        ];
        with_headers(Response::new(Either::Left(Full::from(self.text))), headers)
    }
}

//! From `show`'s content to what a card keeps.

use std::time::Duration;

use crate::{
    app::tools::context::Drawer,
    domain::{
        cards::{Blob, Body, Length, Live, Reads, Staleness, Timing},
        content::Content,
        error::{Error, Result, quote},
        profile::{Meaning, ModeName},
    },
};

pub(super) fn face_body(name: &str, drawer: &Drawer) -> Result<Body> {
    let mode = serde_json::from_value::<ModeName>(name.trim().to_lowercase().into());
    match mode.map(Meaning::from) {
        Ok(Meaning::Face(kind, face)) => drawer
            .capabilities
            .check_face(kind, face)
            .map(|()| Body::Face(kind, face)),
        _ => Err(Error::invalid(
            "content.face",
            format!(
                "takes clock, clock1 to clock3, calendar or calendar1 to calendar3, not {}",
                quote(name)
            ),
        )),
    }
}

/// With the first reading of its sources, and the place that a forecast is for.
pub(super) async fn live_body(
    content: Content,
    timing: &Timing,
    drawer: &Drawer,
) -> Result<(Body, Option<String>)> {
    let Drawer {
        env, caller, setup, ..
    } = drawer;
    let reading = env
        .sources
        .read(
            &content,
            &Default::default(),
            caller,
            &setup.zone.rules,
            setup.lang,
        )
        .await;
    if let Some(error) = reading.error {
        return Err(error);
    }
    if reading.public
        && timing
            .every
            .given()
            .is_some_and(|&every| every < Length::MINUTE)
    {
        return Err(Error::invalid(
            "every",
            "takes at least a minute for a source at a public address",
        ));
    }
    let (caller, lang) = (caller.clone(), setup.lang);
    let live = env.offload(move |env| {
        let now = env.host.now();
        let reads = Reads {
            tried_at: now,
            public: reading.public,
            failures: 0,
            error: None,
            retry_after: None,
        };
        Ok(Live {
            content: Blob::new(&content, None),
            data: Blob::new(&reading.data, None),
            caller,
            lang,
            every: None,
            default_every: Length(
                content
                    .default_every()
                    .min(Duration::from_hours(24))
                    .as_secs() as u32,
            ),
            stale_after: Staleness::Usual,
            fresh_at: now,
            reads: content.has_sources().then_some(reads),
        })
    });
    Ok((Body::Live(Box::new(live.await?)), reading.place))
}

//! The first line is a card's content, and the rest is what each of its sources holds. They
//! give a page of the right size, or `INVALID_PARAM`.

#![no_main]

mod drawing;

use std::sync::Arc;

use futures_util::FutureExt;
use jiff::{Timestamp, tz::TimeZone};
use ppclock::{
    app::sources::Sources,
    domain::{
        content::{Content, Data, Moment, draw},
        error::{Code, Result},
        render::{frame::Size, lang::Lang},
    },
    ports::{Fetch, Fetched, Host, Request, Response},
};

/// It opens no socket, and never makes a future wait.
struct World(Vec<u8>);

#[async_trait::async_trait]
impl Fetch for World {
    async fn get(&self, _: Request<'_>) -> Response {
        Response {
            public: true,
            outcome: Ok(Fetched::New(self.0.clone().into(), Default::default())),
        }
    }
}

impl Host for World {
    fn now(&self) -> Timestamp {
        "2027-03-08T08:00Z".parse().unwrap()
    }

    fn lang(&self) -> Lang {
        Lang::English
    }

    fn own_zone(&self) -> TimeZone {
        TimeZone::UTC
    }

    fn zone(&self, name: &str) -> Option<TimeZone> {
        TimeZone::get(name).ok()
    }

    fn offload(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }
}

async fn show(input: &[u8]) -> Result<()> {
    let end = input.iter().position(|&byte| byte == b'\n');
    let (line, rest) = input.split_at(end.unwrap_or(input.len()));
    let world = Arc::new(World(rest.into()));
    let sources = Sources::new(
        world.clone(),
        drawing::DECODER.clone(),
        world.clone(),
        Default::default(),
    );
    let renderer = drawing::renderer();
    let (caller, lang) = (renderer.caller, renderer.lang);
    let text = String::from_utf8_lossy(line);
    let content = sources.prepare(text.into(), "content", caller).await?;
    let reading = sources
        .read(&content, &Data::default(), caller, &TimeZone::UTC, lang)
        .await;
    reading.error.map_or(Ok(()), Err)?;
    let stored = serde_json::to_string(&(&content, &reading.data)).unwrap();
    let (content, data): (Content, Data) = serde_json::from_str(&stored).unwrap();
    assert_eq!(data, reading.data);
    assert!(!content.describe().is_null());
    // The length picks the settings, so that the seeds stay readable.
    let n = input.len() as u32;
    let size = Size::new(1 + n * 37 % 480, 1 + n * 23 % 401);
    let moment = Moment {
        now: world.now().to_zoned_datetime(TimeZone::UTC),
        turn: (n % 5).into(),
        stale_since: n.is_multiple_of(3).then(|| world.now()),
    };
    let page = draw(&content, &data, size, &moment, &renderer)?;
    assert_eq!(page.drawing.picture.colour.size(), size);
    assert!(page.pages > 0 && page.until.is_none_or(|until| until > world.now()));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Err(error) = show(input).now_or_never().unwrap() {
        assert_eq!(error.code(), Code::InvalidParam);
    }
});

//! The whole app on fake clocks, with its store in memory and its work inline, so that on
//! tokio's paused time a test is quick and always the same.

mod memory;
mod web;

use std::{
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use futures_util::future::BoxFuture;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use ppclock::{
    adapters::{
        fake::{AnyFake, Behaviour, FakeClock, FakeRadio, Fault},
        fonts::Fonts,
        pictures::Decoder,
    },
    app::{App, Ports, Surface},
    domain::{
        drivers::pingping::target,
        error::Failure,
        panel::Panel,
        render::lang::Lang,
        render::{
            frame::{Frame, Size},
            palette::{Ink, Palette},
        },
        settings::Settings,
    },
    ports::{Call, Caller, Host, Launched, Launcher, Outcome, Pictures, Radio, Store, Toolbox},
};
use serde_json::Value;
use tokio::time::Instant;

pub use self::{memory::Memory, web::Web};

pub const START: &str = "2027-01-03T01:02:03Z";

/// The fuzz targets are built without the program.
const PROGRAM: Option<&str> = option_env!("CARGO_BIN_EXE_ppclock");
pub static DECODER: LazyLock<Arc<Decoder>> =
    LazyLock::new(|| Arc::new(Decoder::new(PROGRAM.unwrap_or("ppclock"))));
static FONTS: LazyLock<Arc<Fonts>> = LazyLock::new(Arc::default);

pub struct Setup {
    pub behaviour: Behaviour,
    /// The default names the clock, as `--mac` would.
    pub settings: Settings,
    pub surface: Surface,
    pub store: Arc<dyn Store>,
    /// Further clocks in range.
    pub others: Vec<FakeClock>,
    /// Devices of any family in range.
    pub devices: Vec<AnyFake>,
    pub start: &'static str,
    pub host_zone: &'static str,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            behaviour: Behaviour::default(),
            settings: Settings {
                default_clock: Some(FakeClock::usual_id()),
                ..Settings::default()
            },
            surface: Surface::All { max_wait: None },
            store: Arc::new(Memory::default()),
            others: Vec::new(),
            devices: Vec::new(),
            start: START,
            host_zone: "Asia/Shanghai",
        }
    }
}

pub struct Rig {
    pub app: Arc<App>,
    pub clock: FakeClock,
    pub store: Arc<dyn Store>,
    pub world: Arc<World>,
    settings: Settings,
    surface: Surface,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(adjust: impl FnOnce(&mut Setup)) -> Self {
        let mut setup = Setup::default();
        adjust(&mut setup);
        let clock = FakeClock::new(
            &FakeClock::usual_id(),
            setup.settings.panel,
            setup.behaviour,
        );
        let clocks = [&clock]
            .into_iter()
            .chain(&setup.others)
            .map(FakeClock::any);
        let world = World {
            radio: FakeRadio(clocks.chain(setup.devices).collect()),
            clock,
            web: Arc::default(),
            launches: AtomicUsize::new(0),
            launched: Mutex::default(),
            jitter: Mutex::default(),
            start: Mutex::new((setup.start.parse().unwrap(), Instant::now())),
            zone: TimeZone::get(setup.host_zone).unwrap(),
        };
        let radio = Arc::new(world.radio.clone());
        Self::start(
            Arc::new(world),
            setup.store,
            radio,
            setup.settings,
            setup.surface,
        )
    }

    pub fn faulty(faults: &[(usize, Fault)]) -> Self {
        Self::with(|setup| setup.behaviour.faults = faults.iter().copied().collect())
    }

    /// Another process, with the same clocks and the same store.
    pub fn sibling(&self) -> Self {
        self.sibling_with(|_| {})
    }

    pub fn sibling_with(&self, adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = self.settings.clone();
        adjust(&mut settings);
        Self::start(
            self.world.clone(),
            self.store.clone(),
            Arc::new(self.world.radio.clone()),
            settings,
            self.surface,
        )
    }

    pub fn sibling_on(&self, store: impl Store + 'static) -> Self {
        self.sibling_through(store, self.world.radio.clone())
    }

    pub fn sibling_through(
        &self,
        store: impl Store + 'static,
        radio: impl Radio + 'static,
    ) -> Self {
        Self::start(
            self.world.clone(),
            Arc::new(store),
            Arc::new(radio),
            self.settings.clone(),
            self.surface,
        )
    }

    fn start(
        world: Arc<World>,
        store: Arc<dyn Store>,
        radio: Arc<dyn Radio>,
        settings: Settings,
        surface: Surface,
    ) -> Self {
        let ports = Ports {
            radio,
            host: world.clone(),
            store: store.clone(),
            pictures: DECODER.clone(),
            typesetter: FONTS.clone(),
            fetch: world.web.clone(),
            launcher: world.clone(),
        };
        Self {
            app: Arc::new(App::new(ports, settings.clone(), surface)),
            clock: world.clock.clone(),
            store,
            world,
            settings,
            surface,
        }
    }

    /// The call is queued before this returns.
    pub fn call(&self, tool: &str, arguments: Value) -> BoxFuture<'static, Outcome> {
        let call = Call {
            tool,
            arguments,
            caller: Caller::Local,
            progress: None,
        };
        self.app
            .call(call)
            .unwrap_or_else(|| panic!("{tool} is not listed"))
    }

    /// The data of a call that has to succeed.
    pub async fn ok(&self, tool: &str, arguments: Value) -> Value {
        let outcome = self.call(tool, arguments).await;
        assert_eq!(outcome.error, None, "{tool}");
        outcome.data.into()
    }

    pub async fn fail(&self, tool: &str, arguments: Value) -> Failure {
        let outcome = self.call(tool, arguments).await;
        outcome
            .error
            .unwrap_or_else(|| panic!("{tool} succeeded: {:?}", outcome.data))
    }

    /// The writes since the last look, in hex.
    pub fn writes(&self) -> Vec<String> {
        self.clock
            .device()
            .log
            .drain(..)
            .map(|write| hex::encode(write.bytes))
            .collect()
    }

    /// The last picture that the clock showed.
    pub fn screen(&self) -> Frame {
        self.clock
            .device()
            .firmware
            .screen
            .clone()
            .expect("a picture was shown")
    }
}

/// What the processes of one test share.
pub struct World {
    pub radio: FakeRadio,
    clock: FakeClock,
    pub web: Arc<Web>,
    /// How often a background process was asked for. None ever starts.
    pub launches: AtomicUsize,
    /// What a launch claims; without it, it fails.
    pub launched: Mutex<Option<Launched>>,
    /// With it, offloaded work is done after a random while, and not inline.
    pub jitter: Mutex<Option<fastrand::Rng>>,
    start: Mutex<(Timestamp, Instant)>,
    zone: TimeZone,
}

impl World {
    /// Moves the time of day, which no timer notices: as when the host sleeps or its clock is set.
    pub fn jump(&self, by: SignedDuration) {
        self.start.lock().unwrap().0 += by;
    }
}

impl Launcher for World {
    fn start_background(&self) -> std::io::Result<Launched> {
        self.launches.fetch_add(1, Ordering::Relaxed);
        self.launched
            .lock()
            .unwrap()
            .ok_or(std::io::Error::other("this is a test"))
    }
}

impl Host for World {
    fn now(&self) -> Timestamp {
        let (start, at) = *self.start.lock().unwrap();
        start + at.elapsed()
    }

    fn lang(&self) -> Lang {
        Lang::English
    }

    fn own_zone(&self) -> TimeZone {
        self.zone.clone()
    }

    fn zone(&self, name: &str) -> Option<TimeZone> {
        TimeZone::get(name).ok()
    }

    fn offload(&self, work: Box<dyn FnOnce() + Send>) {
        let delay = self
            .jitter
            .lock()
            .unwrap()
            .as_mut()
            .map(|random| random.u64(..20));
        match delay {
            Some(millis) => drop(tokio::spawn(async move {
                tokio::time::sleep(Duration::from_millis(millis)).await;
                work();
            })),
            None => work(),
        }
    }
}

pub fn panel(size: &str) -> Panel {
    target::panel(size).unwrap()
}

/// Every ink in every write, and different for each seed.
pub fn speckled(size: Size, seed: u64) -> Frame {
    let mut random = fastrand::Rng::with_seed(seed);
    let inks = (0..size.pixels()).map(|_| [Ink::White, Ink::Black, Ink::Red][random.usize(..3)]);
    Frame::from_inks(size, Palette::Red, inks.collect())
}

/// A `source` that the pipeline passes through unchanged.
pub fn source(frame: &Frame) -> String {
    STANDARD.encode(DECODER.png(frame))
}

/// Reads a PNG in the three inks.
pub fn frame_of(png: &[u8]) -> Frame {
    let image = image::load_from_memory(png).unwrap().into_rgb8();
    let ink = |pixel: &image::Rgb<u8>| match pixel.0 {
        [255, 255, 255] => Ink::White,
        [0, 0, 0] => Ink::Black,
        [255, 0, 0] => Ink::Red,
        other => panic!("{other:?} is not an ink"),
    };
    Frame::from_inks(
        Size::new(image.width(), image.height()),
        Palette::Red,
        image.pixels().map(ink).collect(),
    )
}

pub fn warns(data: &Value, words: &str) -> bool {
    data["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .any(|warning| warning.as_str().unwrap().contains(words))
}

/// For what is no `tokio::test`.
pub fn on_paused_time<T>(work: impl Future<Output = T>) -> T {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(true).build();
    runtime.unwrap().block_on(work)
}

//! All that one seed decides.

use std::{ops::Range, time::Duration};

use fastrand::Rng;
use ppclock::{
    adapters::fake::{Behaviour, FakeClock, Fault},
    domain::{profile::ScreenTest, settings::Settings},
};

use super::{
    pictures::PANEL,
    wish::{CALLS, CLIENTS, TOGGLES, Wish, pick},
};
use crate::rig::panel;

pub const PROCESSES: usize = 3;

pub struct Schedule {
    pub behaviour: Behaviour,
    pub settings: Settings,
    /// Whether the processes are servers, which run the plan.
    pub servers: bool,
    pub clients: Vec<Client>,
    /// After how long, which process, and how.
    pub restarts: Vec<(Duration, usize, Ending)>,
    /// When, and for how many documents there is still room by its start.
    pub full_disk: Option<(Range<Duration>, usize)>,
    /// Whether every call is an edit that is made while the clock sleeps, and nothing fails.
    pub is_burst: bool,
}

pub enum Ending {
    Asked,
    /// After this many more writes, to the disk or to the device.
    Killed(usize),
}

pub struct Client {
    pub process: usize,
    pub calls: Vec<Planned>,
}

pub struct Planned {
    pub after: Duration,
    pub wish: Wish,
    pub stopped_after: Option<Duration>,
}

impl Schedule {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let (notifies_nothing, answers_late) = (random.u8(..6) == 0, random.u8(..3) == 0);
        let fault = |random: &mut Rng| {
            let late = Fault::DelayNotification(Duration::from_millis(
                random.u64(..if answers_late { 4000 } else { 250 }),
            ));
            // A refusal that is notified only after the closing byte, or never, cannot be told
            // from a silent clock's success by anyone.
            let refuse = if notifies_nothing || answers_late {
                Fault::Stall
            } else {
                Fault::Refuse
            };
            let kinds = [
                Fault::DropBefore,
                Fault::DropDuring,
                Fault::DropAfter,
                Fault::Stall,
                Fault::LoseNotification,
                late,
                refuse,
                refuse,
            ];
            let last = pick(random, [8, 50, 250]);
            (random.usize(1..=last), pick(random, kinds))
        };
        let mut behaviour = Behaviour {
            sleep: Duration::from_secs(pick(random, [0, 0, 1, 20, 55, 100])),
            write_time: Duration::from_millis(pick(random, [0, 30, 70])),
            refresh: Duration::from_secs(pick(random, [0, 2, 17])),
            drops_idle_after: pick(random, [None, Some(33), Some(59)]).map(Duration::from_secs),
            mtu: pick(random, [None, Some(247), Some(185)]),
            notifies_nothing,
            lacks_services: false,
            faults: (0..random.usize(..9)).map(|_| fault(random)).collect(),
        };
        let mut settings = Settings {
            default_clock: random.bool().then(FakeClock::usual_id),
            idle_timeout: Duration::from_secs(pick(random, [0, 5, 300])),
            panel: panel(&PANEL.to_string()),
            ..Settings::default()
        };
        let test = ScreenTest {
            changed_ranges: Some(random.bool()),
            ..ScreenTest::default()
        };
        settings
            .profile
            .screen_tests
            .insert(FakeClock::usual_id().name().into(), test);
        let is_burst = random.u8(..10) == 0;
        let client = |random: &mut Rng, index| Client {
            process: random.usize(..PROCESSES),
            calls: (0..if is_burst { 1 } else { random.usize(1..=CALLS) })
                .map(|_| Planned {
                    after: if is_burst {
                        Duration::from_millis(random.u64(..15_000))
                    } else {
                        moment(random)
                    },
                    wish: Wish::new(random, index, is_burst),
                    stopped_after: (!is_burst && random.u8(..5) == 0).then(|| moment(random)),
                })
                .collect(),
        };
        let clients: Vec<_> = (0..if is_burst {
            CLIENTS
        } else {
            random.usize(1..=CLIENTS)
        })
            .map(|index| client(random, index))
            .collect();
        let restart = |random: &mut Rng| {
            let most = pick(random, [1, 8, 60]);
            let ending = match random.u8(..3) {
                0 => Ending::Asked,
                _ => Ending::Killed(random.usize(..most)),
            };
            (
                moment(random),
                random.choice(&clients).unwrap().process,
                ending,
            )
        };
        let restarts = (0..if is_burst { 0 } else { random.usize(..3) })
            .map(|_| restart(random))
            .collect();
        let fills = random.choice(&clients).unwrap().calls[0].after;
        if is_burst {
            behaviour.sleep = Duration::from_secs(20);
            behaviour.faults.clear();
        }
        let mut schedule = Self {
            behaviour,
            settings,
            servers: random.bool(),
            clients,
            restarts,
            full_disk: (!is_burst && random.u8(..5) == 0).then(|| {
                (
                    fills..fills + moment(random) + moment(random),
                    random.usize(..4),
                )
            }),
            is_burst,
        };
        // By chance alone, a fault would seldom meet a toggle's one write.
        if !is_burst && random.u8(..12) == 0 {
            let (write, fault) = fault(random);
            schedule
                .behaviour
                .faults
                .extend([(1, Fault::DropDuring), (write % 4 + 1, fault)]);
            for client in &mut schedule.clients {
                client.calls[0].wish = Wish::Toggle(pick(random, TOGGLES));
            }
        }
        schedule
    }
}

fn moment(random: &mut Rng) -> Duration {
    let longest = pick(random, [1, 3000, 25_000, 100_000]);
    Duration::from_millis(random.u64(..longest))
}

//! The checks of the radio and the link. One attempt to connect passes through all of them, and
//! its error says where it stopped.

use std::time::Duration;

use super::{
    fixes::{self, Topic},
    verdict::{Check, Verdict},
};
use crate::{
    app::link::Session,
    domain::{
        error::{Error, SELDOM},
        gatt::ATT_OVERHEAD,
        state::Battery,
    },
    mutex::lock,
};

const LINUX: bool = cfg!(target_os = "linux");
/// Between the 30 ms of a short interval and the 60 ms or more of Linux's default.
const SLOW_WRITE: Duration = Duration::from_millis(55);

pub async fn checks(session: &mut Session, error: Option<&Error>) -> Vec<Check> {
    let write = session.time_for_a_write().await;
    let heard = session.env.radio.devices_heard();
    let mut checks = as_if_connected(session, heard, write);
    let Some(error) = error else {
        return checks;
    };
    let (failed, passed) = match error {
        Error::NoAdapter(_) | Error::AdapterOff => (Some(Topic::Adapter), 0),
        Error::NoPermission => (Some(Topic::Permission), 0),
        Error::ConnectTimeout {
            attempt: Some(_), ..
        } => (Some(Topic::Connection), 3),
        Error::NoClockSeen { .. }
        | Error::ConnectTimeout { .. }
        | Error::Invalid { .. }
        | Error::Bluetooth(_) => (Some(Topic::Scan), 2),
        Error::KeptByAnother { .. } => (Some(Topic::Connection), 0),
        Error::Locked | Error::UnknownModel { .. } | Error::Device(_) => (Some(Topic::Services), 4),
        Error::ForeignDevice { .. } => (Some(Topic::Services), 3),
        _ => (None, 0),
    };
    for check in &mut checks[passed..] {
        *check = match check.check {
            topic if Some(topic) == failed => failure(topic, error, heard),
            topic => Check::new(topic, Verdict::Skipped, ""),
        };
    }
    checks
}

fn failure(topic: Topic, error: &Error, heard: Option<usize>) -> Check {
    let mut check = Check::new(topic, Verdict::Failed, error);
    match (topic, error) {
        (Topic::Scan, _) => {
            check.detail += &in_all(heard);
            if heard == Some(0) {
                check.fix = Some(fixes::dead_scan().into());
            }
        }
        (Topic::Connection, Error::ConnectTimeout { .. }) if LINUX => {
            check.fix = check
                .fix
                .map(|usual| format!("{SELDOM} Otherwise: {usual}"));
        }
        _ => {}
    }
    check
}

fn in_all(heard: Option<usize>) -> String {
    match heard {
        None => String::new(),
        Some(1) => "; 1 device heard in all".into(),
        Some(count) => format!("; {count} devices heard in all"),
    }
}

fn as_if_connected(session: &Session, heard: Option<usize>, write: Option<Duration>) -> Vec<Check> {
    let ok = |topic, detail: &str| Check::new(topic, Verdict::Ok, detail);
    let warn_if = |poor, topic, detail: String| {
        let verdict = if poor { Verdict::Warning } else { Verdict::Ok };
        Check::new(topic, verdict, detail)
    };
    let status = lock(&session.device.status);
    let (seen, facts) = (status.sighting.as_ref(), &status.facts);
    let name = seen.and_then(|seen| seen.name.as_deref());
    let signal = seen.and_then(|seen| seen.rssi);
    let scan = format!(
        "{}{}{}",
        name.unwrap_or("the device"),
        signal.map_or(String::new(), |rssi| format!(" at {rssi} dBm")),
        in_all(heard)
    );
    let services = format!(
        "{}; model {}, firmware {}",
        session.device.driver().family(),
        facts.model.as_deref().unwrap_or("unknown"),
        facts.firmware.as_deref().unwrap_or("unknown")
    );
    let battery = Battery::of(facts, session.env.host.now());
    let level = battery.percent.map(|percent| format!("{percent}%"));
    let level = level.or(battery.volts.map(|volts| format!("{volts} V")));
    let simulated = session.env.settings.simulated;
    let needed = session.device.driver().services().longest_write + ATT_OVERHEAD;
    vec![
        ok(
            Topic::Adapter,
            if simulated { "simulated" } else { "found" },
        ),
        ok(Topic::Permission, "may use Bluetooth"),
        ok(Topic::Scan, &scan),
        ok(Topic::Connection, "connected"),
        ok(Topic::Services, &services),
        match session.mtu() {
            Some(mtu) if usize::from(mtu) >= needed => ok(Topic::Mtu, &mtu.to_string()),
            Some(mtu) => warn_if(
                true,
                Topic::Mtu,
                format!("{mtu}; {needed} allows whole writes"),
            ),
            None => warn_if(
                true,
                Topic::Mtu,
                format!("not reported; {needed} is assumed"),
            ),
        },
        match write {
            // Only Linux has a setting that helps.
            Some(time) => warn_if(
                LINUX && time > SLOW_WRITE,
                Topic::Speed,
                format!("{} ms for a write", time.as_millis()),
            ),
            None => ok(
                Topic::Speed,
                "not measured, as the device has nothing to read",
            ),
        },
        match level {
            Some(level) => warn_if(battery.is_low(), Topic::Battery, level),
            None => ok(Topic::Battery, "not reported, as on many devices"),
        },
    ]
}

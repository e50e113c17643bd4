//! Finding clocks.

use std::{sync::Arc, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    context::{Context, Plan},
    tool::{READS, Reach, Spec, Tool},
};
use crate::{
    app::{
        core::Core,
        link::{candidate, listen},
        reply::Reply,
    },
    domain::{
        drivers::Facts,
        error::{Result, SLEEP},
        identity::Sighting,
        render::palette::Palette,
    },
    mutex::lock,
    ports::Annotations,
};

#[derive(Deserialize, JsonSchema)]
pub struct ScanDevices {
    /// Seconds to listen
    #[serde(default = "five")]
    #[schemars(range(min = 0.1, max = 300))]
    timeout: f64,
}

fn five() -> f64 {
    5.0
}

impl Tool for ScanDevices {
    const SPEC: Spec = Spec {
        name: "scan_devices",
        title: "Scan for devices",
        description: "List the NRF- clocks in range and, under `others`, devices that are used only if named in `device`. A sleeping clock can take 30 to 60 s to show up. \
            With one clock there is no need to scan: every tool finds it.",
        example: r#"{"timeout": 45}"#,
        annotations: Annotations {
            open_world: true,
            ..READS
        },
        reach: Reach::Host,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        Ok(Plan::Later(Box::pin(scan(
            context.core.clone(),
            Duration::from_secs_f64(self.timeout),
        ))))
    }
}

#[derive(Serialize)]
struct ScanResult {
    devices: Vec<Sighting>,
    others: Vec<Other>,
}

/// A device of another family, with whatever it advertises.
#[derive(Serialize)]
struct Other {
    #[serde(flatten)]
    sighting: Sighting,
    family: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inks: Option<Palette>,
    #[serde(flatten)]
    facts: Facts,
}

impl Other {
    fn of(sighting: Sighting) -> Option<Self> {
        let driver = candidate(&sighting)?;
        let facts = driver.recognise(&sighting)?;
        Some(Self {
            family: driver.family(),
            size: facts.panel.map(|panel| panel.size.to_string()),
            inks: facts.panel.map(|panel| panel.palette),
            sighting,
            facts,
        })
    }
}

async fn scan(core: Arc<Core>, asked: Duration) -> Result<Reply> {
    let time = core.max_wait().map_or(asked, |limit| asked.min(limit));
    let mut devices = listen(&core.env, time).await?;
    devices.retain(|device| candidate(device).is_some());
    // A clock stops advertising while we hold it.
    for device in core.devices.all() {
        let status = lock(&device.status);
        if let Some(held) = status.sighting.clone().filter(|_| status.connected) {
            devices.retain(|listed| listed.handle != held.handle);
            devices.push(held);
        }
    }
    devices.sort_by_key(|device| std::cmp::Reverse(device.rssi));
    // A clock that we hold may be nameless.
    let is_other = |device: &mut Sighting| !device.is_clock() && candidate(device).is_some();
    let others: Vec<_> = devices
        .extract_if(.., is_other)
        .filter_map(Other::of)
        .collect();
    let cut_short = (time < asked).then(|| {
        format!(
            "Listened for {} s only, which is --max-wait.",
            time.as_secs_f64()
        )
    });
    let none =
        (devices.is_empty() && others.is_empty()).then(|| format!("No device was heard. {SLEEP}"));
    Ok(Reply::new(ScanResult { devices, others })
        .warning(cut_short)
        .warning(none))
}

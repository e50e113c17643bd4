//! The time of day.

use async_trait::async_trait;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    context::{Context, Plan},
    tool::{Reach, SETS, Spec, Tool},
};
use crate::{
    app::{jobs::Command, link::Session, presenter, reply::Reply, setup::ZoneSource},
    domain::{
        drivers::Request,
        error::{Error, Result},
        zone::Zone,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct SetTime {
    /// Hours (8, 5.75), +08:00 or an IANA name. Default: the configured zone, else the last one given, else the host's
    tz: Option<String>,
}

impl Tool for SetTime {
    const SPEC: Spec = Spec {
        name: "set_time",
        title: "Set the time",
        description: "Set the clock to the current local time. From then on a running ppclock keeps it right, daylight saving included.",
        example: r#"{"tz": "Asia/Shanghai"}"#,
        annotations: SETS,
        reach: Reach::Clock,
    };

    fn plan(self, context: &Context) -> Result<Plan> {
        let parse = |text: String| Zone::parse(&text, |name| context.core.env.host.zone(name));
        let zone = self
            .tz
            .filter(|text| !text.trim().is_empty())
            .map(parse)
            .transpose();
        context.check(&Request::Time {
            zone: TimeZone::UTC,
            redraw: true,
        })?;
        context.command(TellTime(
            zone.map_err(|problem| Error::invalid("tz", problem))?,
        ))
    }
}

#[derive(Serialize)]
struct TimeResult {
    local_time: Option<String>,
    tz: String,
    tz_source: ZoneSource,
    /// Only ever false, for a device that cannot take the time just now.
    #[serde(skip_serializing_if = "Option::is_none")]
    sent: Option<bool>,
}

/// With the zone that the call gave, if any.
struct TellTime(Option<Zone>);

#[async_trait]
impl Command for TellTime {
    async fn run(&self, session: &mut Session) -> Result<Reply> {
        session.connect().await?;
        let mut setup = session.device.setup(&session.env, &*session.state()?);
        if let Some(zone) = &self.0 {
            (setup.zone, setup.zone_source) = (zone.clone(), ZoneSource::Argument);
        }
        let report = presenter::set_time(session, &setup.zone, true).await?;
        let result = TimeResult {
            local_time: report
                .time
                .map(|time| format!("{:.0}", setup.zone.rules.to_datetime(time))),
            tz: setup.zone.name.clone(),
            tz_source: setup.zone_source,
            sent: report.time.is_none().then_some(false),
        };
        let remembered = session.update(move |_, state| {
            setup.remember_zone(state);
            Ok(())
        });
        remembered.await?;
        presenter::read_battery(session).await?;
        Ok(Reply::new(result))
    }
}

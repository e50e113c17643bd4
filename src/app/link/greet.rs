//! The start of every link, and what a device tells of itself.

use super::session::Session;
use crate::{
    domain::{
        drivers::Facts,
        error::{Error, Result},
        panel::Panel,
        record::Effect,
        schema::name_of,
        settings::NamedClock,
        state::{Battery, State},
    },
    mutex::lock,
};

impl Session {
    /// Fails with `Relearnt` if the panel is another than calls have been drawing for.
    pub(super) async fn greet(&mut self) -> Result<()> {
        let (greeted, effects, report) = self.run_greeting().await;
        let panel = report.facts.panel;
        self.warnings.extend(report.warnings);
        self.note_facts(report.facts).await;
        if let Err(error) = greeted {
            let error = match error {
                // A read that a dead link failed is no fault of the device's.
                Error::Device(_) if !self.is_connected().await => Error::LinkDropped,
                error => self.with_table(error),
            };
            self.hang_up().await;
            return Err(error);
        }
        self.warnings.extend(self.unused_settings(panel));
        if effects.is_empty() && panel.is_none() {
            return Ok(());
        }
        let changed = self.update(move |env, state: &mut State| {
            let apply = |effect: &Effect| state.record.apply(effect, env.host.now());
            effects.iter().for_each(apply);
            Ok(panel.is_some_and(|panel| {
                state.screen.panel = panel;
                state.learnt.replace(panel).is_some_and(|old| old != panel)
            }))
        });
        match changed.await {
            Ok(true) => Err(Error::Relearnt),
            Ok(false) => Ok(()),
            Err(error) => {
                self.hang_up().await;
                Err(error)
            }
        }
    }

    /// A warning if the device's table says something that is not used. A clock tells no panel.
    fn unused_settings(&self, told: Option<Panel>) -> Option<String> {
        let NamedClock {
            name,
            panel,
            stated,
            ..
        } = self.device.named.as_ref()?;
        let used = told.or(*panel).unwrap_or(self.env.settings.panel);
        let (size, inks) = (used.size, name_of(used.palette));
        let differs = match stated.panel {
            Some(stated) => stated != used,
            None => panel.is_some_and(|panel| panel.size != size),
        };
        let (keys, advice) = match (differs, told) {
            (true, Some(_)) => ("`panel` and `inks` are", " Only `model` overrides that."),
            (true, None) => ("`panel` and `inks` are", ""),
            (false, None) if stated.model.is_some() => ("`model` is", ""),
            _ => return None,
        };
        Some(format!(
            "The configured {keys} not used for {name}, which is {size} with inks \"{inks}\".{advice}"
        ))
    }

    /// Puts the lines that override an unknown model into this device's table.
    fn with_table(&self, error: Error) -> Error {
        let (Error::UnknownModel { model, lines }, Some(id)) = (&error, self.device.id.get())
        else {
            return error;
        };
        let table = serde_json::Value::from(self.device.name());
        let address = id.address.map_or_else(|| id.name().into(), String::from);
        Error::UnknownModel {
            model: model.clone(),
            lines: format!("[clocks.{table}]\naddress = \"{address}\"\n{lines}"),
        }
    }

    /// Keeps them for `device_status`, and the battery for the mark on pictures.
    pub(super) async fn note_facts(&self, facts: Facts) {
        let battery = Battery::of(&facts, self.env.host.now());
        {
            let mut status = lock(&self.device.status);
            status.facts = facts.or(std::mem::take(&mut status.facts));
        }
        if battery.is_known() {
            let noted = self.update(move |_, state| {
                state.battery = Some(battery);
                Ok(())
            });
            // The doctor asks for the facts even when the store is of no use.
            if let Err(error) = noted.await {
                tracing::warn!(%error, "cannot note the battery");
            }
        }
    }
}

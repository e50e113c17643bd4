//! The process that runs the plan when clients end their servers, and commands end.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use crate::{
    app::{env::Env, link::Device, store::Role},
    domain::{error::Result, state::State},
    ports::Launched,
};

/// How long a new process may take to make itself known.
const START: Duration = Duration::from_secs(10);

/// Starts it if the device's cards need it. Returns a warning if nothing will run them.
pub async fn ensure_background(env: &Arc<Env>, device: &Device) -> Option<String> {
    let process = &env.store.process;
    let is_needed = || {
        let has_work = |state: Arc<State>| {
            state.has_change_to_come(env.host.now(), &env.store.zone_of(&state))
        };
        let is_served = || {
            [Role::HttpServer, Role::Background]
                .into_iter()
                .any(|role| process.holder(role).is_some())
        };
        device.state(env).is_ok_and(has_work) && !is_served()
    };
    if !is_needed() {
        return None;
    }
    let warning = |why| {
        Some(format!(
            "{why}, so the cards change only while a ppclock server runs."
        ))
    };
    if !env.settings.background {
        return warning("The configuration forbids a background process".into())
            .filter(|_| process.holder(Role::Server).is_none());
    }
    if let Some(error) = env.store.unwritten(device.id.get()) {
        return warning(format!("No other process can see the card ({error})"));
    }
    let launched = env.offload(|env| Ok(env.launcher.start_background())).await;
    if let Ok(Err(error)) = launched {
        return warning(format!(
            "The background process could not be started ({error})"
        ));
    }
    let deadline = Instant::now() + START;
    while is_needed() {
        if Instant::now() >= deadline {
            return warning("The background process did not start".into());
        }
        sleep(Duration::from_millis(5)).await;
    }
    matches!(launched, Ok(Ok(Launched::InJob))).then(|| {
        "Windows keeps the background process in this program's job, so the cards may stop changing when \
         that ends. `ppclock autostart on` keeps them going."
            .into()
    })
}

/// Tells it to end. Returns whether there was one.
pub fn stop_background(env: &Env) -> Result<bool> {
    let process = &env.store.process;
    let running = process.holder(Role::Background);
    running.map_or(Ok(false), |id| {
        process.revoke(Role::Background, &id).map(|()| true)
    })
}

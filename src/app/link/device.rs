//! One device, as this process knows it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use serde::de::DeserializeOwned;
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

use super::{
    connection::{Connection, LinkStatus},
    queue::Queue,
};
use crate::{
    app::{env::Env, runs::Run, setup::Setup, store},
    domain::{
        cards::Blob,
        drivers::{CLOCK, Capabilities, DeviceState, Driver, Exchange, Request},
        error::Result,
        identity::{ClockId, Sighting},
        panel::Panel,
        settings::{NamedClock, Settings},
        state::State,
    },
    mutex::lock,
};

/// A lock gives no sign that it is wanted, so its holder asks. Another process waits this long.
const IDLE_POLL: Duration = Duration::from_millis(250);

pub struct Device {
    /// Empty until a clock has been found and bound.
    pub id: OnceLock<ClockId>,
    /// Its part of the configuration.
    pub named: Option<NamedClock>,
    pub queue: Queue,
    /// The calls that have not ended, oldest first.
    pub runs: Mutex<Vec<Arc<Run>>>,
    pub(super) connection: Arc<tokio::sync::Mutex<Connection>>,
    pub status: Mutex<LinkStatus>,
    /// The contents whose sources are being read, by id, and since when.
    pub reading: watch::Sender<HashMap<String, Instant>>,
}

impl Device {
    pub(super) fn new(settings: &Settings, id: Option<ClockId>) -> Arc<Self> {
        let named = id
            .as_ref()
            .and_then(|id| settings.clocks.iter().find(|clock| clock.id.is(id)));
        Arc::new(Self {
            // The configuration may have only the address of a device of another family.
            id: named
                .filter(|_| id.as_ref().is_some_and(ClockId::is_clock))
                .map(|clock| clock.id.clone())
                .or(id)
                .map_or_else(OnceLock::new, OnceLock::from),
            named: named.cloned(),
            queue: Queue::default(),
            runs: Mutex::default(),
            connection: Arc::default(),
            status: Mutex::default(),
            reading: Default::default(),
        })
    }

    /// The configured name, else the advertised one.
    pub fn name(&self) -> Option<&str> {
        let configured = self.named.as_ref().map(|named| named.name.as_str());
        configured.or(self.id.get().map(ClockId::name))
    }

    pub fn driver(&self) -> &'static dyn Driver {
        self.id.get().map_or(CLOCK, ClockId::driver)
    }

    pub fn capabilities(&self, env: &Env, state: &State) -> Capabilities {
        let screen = Setup::screen_for_call(env, self.named.as_ref(), state);
        self.driver().capabilities(screen.panel)
    }

    /// What the driver makes of a request. `sighting` is that of the open link, if there is one.
    pub fn start(
        &self,
        env: &Env,
        state: &State,
        request: &Request,
        panel: Panel,
        sighting: Option<&Sighting>,
    ) -> Result<Box<dyn Exchange>> {
        self.driver().capabilities(panel).check(request)?;
        let stated = self.named.as_ref().map(|named| named.stated.clone());
        let known = DeviceState {
            panel,
            stated: &stated.unwrap_or_default(),
            profile: &env.settings.profile,
            record: &state.record,
            zone: &self.setup(env, state).zone.rules,
            sighting,
        };
        self.driver().start(request, &known)
    }

    /// Whether it has to be asked for its panel before anything is drawn for it.
    pub fn must_learn(&self, env: &Env) -> bool {
        self.id.get().is_some_and(|id| !id.is_clock())
            && self.state(env).is_ok_and(|state| state.learnt.is_none())
    }

    /// Whether it is a bare address, which is taken for a clock's but has never answered as one.
    pub fn is_assumed(&self, env: &Env) -> bool {
        let Some(id) = self
            .id
            .get()
            .filter(|id| id.is_clock() && id.address.is_some())
        else {
            return false;
        };
        let documents = &env.store.documents;
        let known = documents
            .get(&store::known())
            .ok()
            .flatten()
            .unwrap_or_default();
        let bound = documents.get(&store::binding()).ok().flatten();
        !known
            .iter()
            .chain(&bound)
            .any(|other| other.is_clock() && other.is(id))
    }

    /// For a call that draws without the radio, if the panel is only a guess.
    pub fn panel_warning(&self, env: &Env) -> Option<String> {
        let address = self.id.get()?.address?;
        let is_stated = self
            .named
            .as_ref()
            .is_some_and(|named| named.panel.is_some())
            || env.settings.panel != Panel::default();
        let is_guess = !is_stated && lock(&self.status).connect_count == 0 && self.is_assumed(env);
        is_guess.then(|| format!(
            "{address} has not been reached yet, so this is drawn for a {} clock. If it is another device, call device_status once and repeat this.",
            env.settings.panel.size
        ))
    }

    /// Whether its address has turned out to be another family's, and so another `Device`'s.
    pub fn is_superseded(&self, env: &Env) -> bool {
        self.id
            .get()
            .is_some_and(|id| id.is_clock() && store::alias(&env.store, id).is_some())
    }

    /// Its identity, which another process may have bound since we last looked.
    pub fn bound(&self, env: &Env) -> Result<Option<&ClockId>> {
        if self.id.get().is_none()
            && let Some(id) = env.store.documents.get(&store::binding())?
        {
            self.id.get_or_init(|| id);
        }
        Ok(self.id.get())
    }

    pub fn state(&self, env: &Env) -> Result<Arc<State>> {
        env.store.read(self.id.get())
    }

    pub fn setup(&self, env: &Env, state: &State) -> Setup {
        Setup::for_call(env, self.named.as_ref(), state)
    }

    pub fn load<T: DeserializeOwned>(&self, env: &Env, blob: &Blob) -> Result<T> {
        env.store.load(self.id.get(), blob)
    }

    /// Changes its state, off the async threads.
    pub async fn update<R: Send + 'static>(
        &self,
        env: &Arc<Env>,
        change: impl FnOnce(&Env, &mut State) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        let id = self.id.get().cloned();
        env.offload(move |env| env.store.update(id.as_ref(), |state| change(env, state)))
            .await
    }

    /// Closes the link, but keeps other processes out.
    pub(super) async fn hang_up(&self, env: &Arc<Env>, connection: &mut Connection) {
        if connection.link.take().is_some() {
            tracing::info!(device = self.name(), "disconnected");
        }
        connection.keep_until = None;
        let was_drawing = {
            let mut status = lock(&self.status);
            let was_drawing = status.held_for().is_some();
            (status.connected, status.held_until) = (false, None);
            was_drawing
        };
        env.radio.settle().await;
        if was_drawing {
            tracing::warn!(
                device = self.name(),
                "the link dropped during a refresh, which may have left the screen faint"
            );
            let doubted = self.update(env, |_, state| {
                state.record.distrust();
                Ok(())
            });
            if let Err(error) = doubted.await {
                tracing::warn!(%error, "cannot note that the screen is in doubt");
            }
        }
    }

    /// Frees the device for a phone or another process.
    pub(super) async fn release(&self, env: &Arc<Env>, connection: &mut Connection) {
        if connection.claim.is_some() {
            self.hang_up(env, connection).await;
            connection.claim = None;
        }
    }

    /// Frees the device even while it draws.
    pub async fn let_go(&self, env: &Arc<Env>) {
        self.release(env, &mut *self.connection.lock().await).await;
    }

    /// Only calls keep a link open. The runner's next redraw is minutes away, and an open link
    /// drains the battery.
    fn has_use_for(&self, env: &Env, connection: &Connection) -> bool {
        let is_awaited = self.queue.calls() > 0 && !env.settings.idle_timeout.is_zero();
        is_awaited
            || connection
                .keep_until
                .is_some_and(|until| Instant::now() < until)
    }

    /// Closes the link now, or once it is idle.
    pub(super) async fn end_session(self: &Arc<Self>, env: &Arc<Env>, connection: &mut Connection) {
        let is_held = lock(&self.status).held_for().is_some();
        if connection.link.is_none() || !(is_held || self.has_use_for(env, connection)) {
            self.release(env, connection).await;
        } else if !std::mem::replace(&mut connection.watched, true) {
            env.tasks.spawn(self.clone().close_when_idle(env.clone()));
        }
    }

    /// Lives only as long as the link, so a server without one does nothing at all.
    async fn close_when_idle(self: Arc<Self>, env: Arc<Env>) {
        loop {
            // A hold outlasts even the end of the program.
            let held_for = lock(&self.status).held_for();
            match held_for {
                Some(left) => sleep(left.min(IDLE_POLL)).await,
                None => drop(env.closing.run_until_cancelled(sleep(IDLE_POLL)).await),
            }
            let mut connection = self.connection.lock().await;
            let is_held = lock(&self.status).held_for().is_some();
            let is_alive = connection.discard_notifications().is_ok();
            let is_wanted = || {
                connection
                    .claim
                    .as_ref()
                    .is_some_and(|claim| claim.is_wanted())
            };
            let is_of_use = || {
                !env.closing.is_cancelled() && self.has_use_for(&env, &connection) && !is_wanted()
            };
            if !(is_alive && (is_held || is_of_use())) {
                self.release(&env, &mut connection).await;
                connection.watched = false;
                return;
            }
        }
    }
}

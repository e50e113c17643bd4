//! The executor: carries out a driver's exchange on the link, and owns progress, cancelling, the
//! record and the one retry.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::time::{Instant, sleep, timeout};

use super::session::Session;
use crate::{
    domain::{
        drivers::{Action, Event, Exchange, Report, Request, Role, Write},
        error::{Error, Result},
        panel::Panel,
        record::{Effect, Sending},
        state::State,
    },
    mutex::lock,
    ports::{Phase, Purpose},
};

/// Only Linux gives a write a deadline of its own. One this late is taken as a dropped link.
const WRITE_DEADLINE: Duration = Duration::from_secs(10);

/// Sees the state before the first write, and again before a picture is shown. An error
/// calls the sending off.
pub type Guard = Arc<dyn Fn(&mut State) -> Result<()> + Send + Sync>;

struct Execution<'a> {
    session: &'a mut Session,
    exchange: Box<dyn Exchange>,
    guard: Guard,
    is_picture: bool,
    /// When the link began. The time is counted from there, so that a change of the host's clock
    /// cannot disturb a driver's waits.
    start: (Timestamp, Instant),
    /// Not yet in the record.
    effects: Vec<Effect>,
    /// Whether the device took a write that must not be repeated.
    toggled: bool,
}

impl Session {
    /// What the driver makes of a request, as the record now stands.
    pub fn exchange(&self, request: &Request, panel: Panel) -> Result<Box<dyn Exchange>> {
        let mut state = match self.state() {
            Err(_) if !request.writes() => State::default(),
            state => Arc::unwrap_or_clone(state?),
        };
        if state.record.unsettled.is_some() {
            // The last sending was cut short, and may have started a refresh that is not recorded.
            state.record.redrawn_at = Some(self.env.host.now());
        }
        let sighting = lock(&self.device.status).sighting.clone();
        self.device
            .start(&self.env, &state, request, panel, sighting.as_ref())
    }

    /// How it ended, its effects, which are not recorded yet, and its report.
    pub(super) async fn run_greeting(&mut self) -> (Result<()>, Vec<Effect>, Report) {
        let panel = self.state().unwrap_or_default().screen.panel;
        let mut execution = match Execution::new(self, &Request::Greet, panel, None) {
            Ok(execution) => execution,
            Err(error) => return (Err(error), Vec::new(), Report::default()),
        };
        let greeted = match execution.connected().await {
            Ok(()) => execution.run().await,
            failed => failed,
        };
        (greeted, execution.effects, execution.exchange.report())
    }

    pub async fn send(
        &mut self,
        request: &Request,
        panel: Panel,
        guard: Option<Guard>,
    ) -> Result<Report> {
        match request.writes() {
            true => self.connect().await?,
            false => self.reach().await?,
        }
        let sending = request.sending();
        let mut execution = Execution::new(self, request, panel, guard)?;
        execution.connected().await?;
        if request.writes() {
            execution.begin(sending).await?;
        }
        let result = execution.run_with_retry().await;
        let ended = execution.end(result.is_ok() && sending.is_some()).await;
        let (report, toggled) = (execution.exchange.report(), execution.toggled);
        self.warnings.extend_from_slice(&report.warnings);
        self.note_facts(report.facts.clone()).await;
        if report.hangs_up {
            self.hang_up().await;
        }
        match result {
            Err(Error::LinkDropped) if toggled => return Err(Error::NotRedrawn),
            Err(_) if toggled => {
                self.warn("The clock took the toggle before this, so do not repeat it.")
            }
            _ => {}
        }
        result.and(ended).map(|()| report)
    }
}

impl<'a> Execution<'a> {
    fn new(
        session: &'a mut Session,
        request: &Request,
        panel: Panel,
        guard: Option<Guard>,
    ) -> Result<Self> {
        Ok(Self {
            exchange: session.exchange(request, panel)?,
            guard: guard.unwrap_or_else(|| Arc::new(|_| Ok(()))),
            is_picture: matches!(request.sending(), Some(Sending::Picture(_))),
            start: (session.env.host.now(), Instant::now()),
            effects: Vec::new(),
            toggled: false,
            session,
        })
    }

    async fn connected(&mut self) -> Result<()> {
        self.start = (self.session.env.host.now(), Instant::now());
        self.handle(Event::Connected {
            mtu: self.session.mtu(),
        })?;
        self.hurry(true).await;
        Ok(())
    }

    async fn hurry(&mut self, fast: bool) {
        if let Some(link) = self
            .session
            .connection
            .link
            .as_mut()
            .filter(|_| self.is_picture)
        {
            link.hurry(fast).await;
        }
    }

    async fn begin(&mut self, sending: Option<Sending>) -> Result<()> {
        self.session.run.check()?;
        let (guard, id) = (self.guard.clone(), self.session.device.id.get().cloned());
        let by_call = self.session.ticket.purpose == Purpose::Call;
        self.session
            .update(move |env, state| {
                guard(state)?;
                // The device is in reach again, so the runner need not wait out its back-off.
                state.failure.take_if(|_| by_call);
                state.id = id.filter(|id| id.address.is_some()).or(state.id.take());
                state.record.untouched = false;
                if let Some(sending) = sending {
                    state.record.begin(sending, env.host.now());
                }
                Ok(())
            })
            .await
    }

    async fn end(&mut self, settled: bool) -> Result<()> {
        self.hurry(false).await;
        if !settled && self.effects.is_empty() {
            return Ok(());
        }
        self.record(move |state| {
            state.record.unsettled.take_if(|_| settled);
            Ok(())
        })
        .await
    }

    /// Writes the effects so far, and one more change.
    async fn record(
        &mut self,
        also: impl FnOnce(&mut State) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let effects = std::mem::take(&mut self.effects);
        let recorded = self.session.update(move |env, state| {
            effects
                .iter()
                .for_each(|effect| state.record.apply(effect, env.host.now()));
            Ok(also(state))
        });
        recorded.await?
    }

    async fn run_with_retry(&mut self) -> Result<()> {
        let mut retried = false;
        loop {
            match self.run().await {
                Err(Error::LinkDropped) => self.session.hang_up().await,
                result => return result,
            }
            if !self.exchange.link_dropped()? {
                continue;
            }
            // A link that had died while idle does not use up the retry.
            if self.session.proven && std::mem::replace(&mut retried, true) {
                return Err(Error::LinkDropped);
            }
            self.session.connect().await.map_err(|error| match error {
                Error::ConnectTimeout { .. } if retried => Error::LinkDropped,
                other => other,
            })?;
            self.connected().await?;
        }
    }

    async fn run(&mut self) -> Result<()> {
        loop {
            // If the link is gone, the next write or wait finds out.
            while let Ok(Some(bytes)) = self.session.connection.notification_now() {
                self.handle(Event::Notified(bytes))?;
            }
            let action = self.exchange.next(self.now())?;
            if let (done, total @ 1..) = self.exchange.progress() {
                self.session.run.report(Phase::Sending, done, total);
            }
            if !self.effects.is_empty() && !matches!(action, Action::Record(_) | Action::Done) {
                self.record(|_| Ok(())).await?;
            }
            match action {
                Action::Done => return Ok(()),
                Action::Record(effect) => {
                    if let Effect::Hold(time) = effect {
                        lock(&self.session.device.status).held_until = Some(Instant::now() + time);
                    }
                    self.effects.push(effect);
                }
                Action::Write(write) => self.write(write).await?,
                Action::Read(from) => {
                    let bytes = self.session.connection.link()?.read(from).await;
                    self.session.proven |= bytes.is_some();
                    self.handle(Event::Read(bytes))?;
                }
                Action::Pause { until } => {
                    let pause = sleep(self.left(until));
                    self.session
                        .run
                        .stop
                        .run_until_cancelled(pause)
                        .await
                        .ok_or(Error::Stopped)?;
                }
                Action::Listen { until, stoppable } => self.listen(until, stoppable).await?,
            }
        }
    }

    async fn write(&mut self, write: Write) -> Result<()> {
        self.session.run.check()?;
        if write.role == Role::Show {
            let guard = self.guard.clone();
            // From here until the picture is noted, the screen may show either one.
            self.record(move |state| guard(state).map(|()| state.record.picture = None))
                .await?;
        }
        let written = self
            .session
            .connection
            .link()?
            .write(write.to, &write.bytes, write.kind);
        timeout(WRITE_DEADLINE, written)
            .await
            .unwrap_or(Err(Error::LinkDropped))?;
        self.session.proven = true;
        self.toggled |= write.role == Role::Toggle;
        self.handle(Event::Written)
    }

    async fn listen(&mut self, until: Timestamp, stoppable: bool) -> Result<()> {
        let (left, run) = (self.left(until), self.session.run.clone());
        let heard = timeout(left, self.session.connection.link()?.notification());
        let heard = match stoppable {
            true => run
                .stop
                .run_until_cancelled(heard)
                .await
                .ok_or(Error::Stopped)?,
            false => heard.await,
        };
        match heard {
            Ok(bytes) => self.handle(Event::Notified(bytes.ok_or(Error::LinkDropped)?)),
            Err(_) => Ok(()),
        }
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        self.exchange.handle(event, self.now())
    }

    fn now(&self) -> Timestamp {
        self.start.0 + self.start.1.elapsed()
    }

    fn left(&self, until: Timestamp) -> Duration {
        until
            .duration_since(self.now())
            .try_into()
            .unwrap_or_default()
    }
}

//! What a handler is given besides its arguments, and what it returns.

use std::{future::ready, sync::Arc};

use async_trait::async_trait;
use serde_json::Value;

pub use crate::app::jobs::Plan;
use crate::{
    app::{
        core::Core,
        env::Env,
        jobs::{self, Command, Job, Preparing, ScreenEdit},
        link::{Device, Session, Work},
        presenter,
        reply::Reply,
        setup::Setup,
    },
    domain::{
        caller::Caller,
        drivers::{CLOCK, Capabilities, Report, Request},
        error::{Error, Result},
        record::Record,
        render::layout::Renderer,
    },
};

/// Checks one step of a batch, and gives its tool's name and its job.
type PlanStep<'a> = &'a dyn Fn(&Context, &str, Value) -> Result<(&'static str, Preparing)>;

pub struct Context<'a> {
    pub core: &'a Arc<Core>,
    pub caller: Caller,
    pub device: Option<String>,
    pub plan_step: PlanStep<'a>,
}

/// All that a call needs to draw. It owns its parts, so that a future can take it.
pub struct Drawer {
    pub env: Arc<Env>,
    pub caller: Caller,
    pub setup: Setup,
    pub capabilities: Capabilities,
    /// Whether the device shows pictures without colour.
    pub mono: bool,
    /// `None` if the call needs no device and does not say which of several it means.
    pub device: Option<Arc<Device>>,
}

impl Drawer {
    /// Off the async threads, and cancelled with its call.
    pub async fn draw<R: Send + 'static>(
        &self,
        work: impl FnOnce(&Env, Renderer) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        let (setup, caller) = (self.setup.clone(), self.caller.clone());
        self.env
            .draw(move |env, cancel| work(env, setup.renderer(env, &caller, cancel)))
            .await
    }
}

impl Context<'_> {
    pub fn device(&self) -> Result<Arc<Device>> {
        self.core
            .devices
            .resolve(&self.core.env, self.device.as_deref())
    }

    pub fn drawer(&self, needs_device: bool) -> Result<Drawer> {
        let device = match self.device() {
            Err(Error::Invalid { .. }) if !needs_device && self.device.is_none() => None,
            device => Some(device?),
        };
        let env = self.core.env.clone();
        let state = device
            .as_ref()
            .map(|device| device.state(&env))
            .transpose()?
            .unwrap_or_default();
        let setup = Setup::for_call(
            &env,
            device.as_ref().and_then(|device| device.named.as_ref()),
            &state,
        );
        Ok(Drawer {
            capabilities: device
                .as_ref()
                .map_or(CLOCK, |device| device.driver())
                .capabilities(setup.screen.panel),
            caller: self.caller.clone(),
            mono: state.cards.mono,
            env,
            setup,
            device,
        })
    }

    pub fn command(&self, command: impl Command + 'static) -> Result<Plan> {
        let job = Job::Command(Box::new(command));
        Ok(Plan::Run(
            self.device()?,
            Work::Command,
            Box::pin(ready(Ok(job))),
        ))
    }

    pub fn send(
        &self,
        request: Request,
        reply: impl Fn(&Report, &Record) -> Reply + Send + Sync + 'static,
    ) -> Result<Plan> {
        self.check(&request)?;
        self.command(SendRequest { request, reply })
    }

    /// Lets the driver refuse a request before the radio is touched.
    pub fn check(&self, request: &Request) -> Result<()> {
        let (env, device) = (&self.core.env, self.device()?);
        let state = device.state(env)?;
        let panel = device.setup(env, &state).screen.panel;
        device.start(env, &state, request, panel, None).map(drop)
    }

    /// An edit that is prepared first, and then either made or previewed.
    pub fn edit<E, F>(&self, preview: bool, prepare: impl FnOnce(Drawer) -> F) -> Result<Plan>
    where
        E: ScreenEdit + 'static,
        F: Future<Output = Result<E>> + Send + 'static,
    {
        let drawer = self.drawer(!preview)?;
        let (env, device) = (drawer.env.clone(), drawer.device.clone());
        if let Some(device) = device.clone().filter(|device| device.must_learn(&env)) {
            return Ok(jobs::learn_panel(device));
        }
        let prepared = prepare(drawer);
        Ok(match device {
            Some(device) if !preview => Plan::Run(
                device,
                Work::Edit,
                Box::pin(async { Ok(Job::Edit(Arc::new(prepared.await?))) }),
            ),
            device => Plan::Later(Box::pin(async move {
                let edit = prepared.await?;
                env.draw(move |env, cancel| jobs::preview(env, device.as_deref(), &edit, cancel))
                    .await
            })),
        })
    }
}

pub struct SendRequest<F> {
    pub request: Request,
    pub reply: F,
}

#[async_trait]
impl<F: Fn(&Report, &Record) -> Reply + Send + Sync> Command for SendRequest<F> {
    async fn run(&self, session: &mut Session) -> Result<Reply> {
        let report = presenter::command(session, &self.request).await?;
        Ok((self.reply)(&report, &session.state()?.record))
    }
}

//! HTTP/1.1 on one connection.

use std::{convert::Infallible, path::PathBuf, sync::Arc, time::Duration};

use futures_util::FutureExt;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite, copy, sink},
    time::timeout,
};

use super::{
    body::Memory,
    connections::{Activity, Connections, READ_BUFFER, READ_TIMEOUT},
    guard::Guard,
    router::Router,
    sessions::Sessions,
    state::Shared,
};
use crate::{
    adapters::mcp,
    ports::{Caller, Toolbox},
};

const HEAD_BYTES: usize = 32 * 1024;
const LINGER: Duration = Duration::from_secs(5);

pub struct Server {
    router: Router,
    connections: Connections,
}

impl Server {
    /// Callers may name files only inside `image_dirs`.
    pub fn new(toolbox: Arc<dyn Toolbox>, guard: Guard, image_dirs: Vec<PathBuf>) -> Arc<Self> {
        let shared = Shared {
            mcp: mcp::Server::new(
                toolbox,
                Caller::Remote {
                    image_dirs: image_dirs.into(),
                },
            ),
            memory: Memory::new(),
            sessions: Sessions::default(),
        };
        Arc::new(Self {
            router: Router { guard, shared },
            connections: Connections::default(),
        })
    }

    /// Serves one connection, on a task of its own.
    pub fn attach(self: &Arc<Self>, io: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        self.connections
            .admit(|activity| serve_connection(self.clone(), activity, io));
    }

    pub async fn shutdown(&self) {
        self.router.shared.mcp.calls.shutdown().await;
    }
}

async fn serve_connection(
    server: Arc<Server>,
    activity: Arc<Activity>,
    mut io: impl AsyncRead + AsyncWrite + Unpin,
) {
    let service = service_fn(|request| {
        server
            .router
            .respond(request, &activity)
            .map(Ok::<_, Infallible>)
    });
    let served = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(READ_TIMEOUT)
        .max_header_size(HEAD_BYTES)
        .max_buf_size(READ_BUFFER)
        .writev(false)
        .serve_connection(TokioIo::new(&mut io), service)
        .await;
    match served {
        // Closing with bytes unread would reset the connection, and a client that is still
        // sending would never see why it was refused.
        Ok(()) => drop(timeout(LINGER, copy(&mut io, &mut sink())).await),
        Err(error) => tracing::trace!("a connection ended: {error}"),
    }
}

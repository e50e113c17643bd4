//! MCP's Streamable HTTP transport. A quick answer is plain JSON; a slow one is a stream of
//! server-sent events, whose head and keep-alives hold off the timeouts of proxies.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, Either, StreamBody};
use hyper::{
    HeaderMap, StatusCode,
    body::{Frame, Incoming},
    header::{ACCEPT, HeaderName, HeaderValue},
};
use tokio::{runtime::Handle, time::timeout};

use super::{
    body::Reservation,
    connections::{Activity, CallGuard},
    response::{Refusal, Response, empty, json, with_headers},
    state::Shared,
};
use crate::adapters::mcp::{Answer, Context, Event, Fault, Headers, Pending, Reply, Status};

static SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
static VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
static METHOD: HeaderName = HeaderName::from_static("mcp-method");
static NAME: HeaderName = HeaderName::from_static("mcp-name");

const QUICK: Duration = Duration::from_millis(100);
const KEEP_ALIVE: Duration = Duration::from_secs(10);

pub async fn post(
    server: &Shared,
    all: &HeaderMap,
    body: Incoming,
    activity: &Arc<Activity>,
) -> Result<Response, Refusal> {
    let header = |name: &HeaderName| all.get(name).map(HeaderValue::as_bytes);
    let headers = Headers {
        version: header(&VERSION),
        method: header(&METHOD),
        name: header(&NAME),
    };
    let modern = headers.are_modern();
    let (text, reservation) = server.memory.read(body, activity).await?;
    let session = match header(&SESSION)
        .filter(|_| !modern)
        .map(|id| server.sessions.find(id))
    {
        // A client that keeps its old header must still be able to start again.
        Some(None) if !is_initialize(&text) => return Err(no_session()),
        session => session.flatten(),
    };
    let context = Context {
        session: session.as_ref(),
        headers: Some(&headers),
    };
    let reply = server.mcp.handle(&text, context);
    drop(text);
    Ok(match reply {
        Reply::Nothing => empty(StatusCode::ACCEPTED),
        Reply::Now(answer) => now(server, answer),
        Reply::Later(pending) => {
            let call = Call {
                running: Some((pending, reservation)),
                outlives_client: !modern,
                _call: activity.start_call(),
            };
            Box::pin(later(call, accepts_events(all))).await
        }
    })
}

fn is_initialize(text: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Request<'a> {
        method: &'a str,
    }
    serde_json::from_slice(text).is_ok_and(|Request { method }| method == "initialize")
}

pub fn names_session(headers: &HeaderMap) -> bool {
    headers.contains_key(&SESSION)
}

pub fn delete(server: &Shared, headers: &HeaderMap) -> Result<Response, Refusal> {
    match headers.get(&SESSION) {
        Some(id) if server.sessions.close(id.as_bytes()) => Ok(empty(StatusCode::OK)),
        _ => Err(no_session()),
    }
}

/// A refusal as a JSON-RPC error.
pub fn error(message: String) -> String {
    Fault::invalid_request(message).answer(None).json
}

fn no_session() -> Refusal {
    let why = "this session has ended; send initialize to start another";
    Refusal::new(StatusCode::NOT_FOUND, why)
}

/// `*/*` does not count: curl sends it, and its user is better served with JSON.
fn accepts_events(headers: &HeaderMap) -> bool {
    let mut values = headers.get_all(ACCEPT).iter().flat_map(HeaderValue::to_str);
    values.any(|value| value.contains("text/event-stream"))
}

fn now(server: &Shared, answer: Answer) -> Response {
    let status = match answer.status {
        Status::Ok => StatusCode::OK,
        Status::BadRequest => StatusCode::BAD_REQUEST,
        Status::NotFound => StatusCode::NOT_FOUND,
    };
    let mut response = json(status, answer.json);
    if let Some(terms) = answer.agreed {
        let id = server.sessions.open(terms).simple().to_string();
        let id = HeaderValue::try_from(id).expect("hex digits fit a header");
        response.headers_mut().insert(&SESSION, id);
    }
    response
}

async fn later(mut call: Call, streams: bool) -> Response {
    let mut early = Vec::new();
    let response = async {
        loop {
            match call.next().await? {
                Event::Response(text) => return Some(text),
                Event::Progress(text) if streams => early.push(event(&text)),
                Event::Progress(_) => {}
            }
        }
    };
    let ended = match streams {
        true => timeout(QUICK, response).await,
        false => Ok(response.await),
    };
    match ended {
        Ok(Some(text)) if early.is_empty() => return json(StatusCode::OK, text),
        Ok(Some(text)) => early.push(event(&text)),
        // Cancelled, so there is nothing to say.
        Ok(None) if !streams => return empty(StatusCode::ACCEPTED),
        Ok(None) | Err(_) => {}
    }
    let rest = stream::unfold(call, |mut call| async {
        let text = match timeout(KEEP_ALIVE, call.next()).await {
            Ok(next) => next.map(|(Event::Progress(text) | Event::Response(text))| event(&text))?,
            Err(_) => ": waiting\n\n".to_owned(),
        };
        Some((text, call))
    });
    let frames = (stream::iter(early).chain(rest)).map(|text| Ok(Frame::data(text.into())));
    let response = Response::new(Either::Right(StreamBody::new(frames).boxed_unsync()));
    let headers = [
        ("content-type", "text/event-stream"),
        ("cache-control", "no-cache"),
        ("x-accel-buffering", "no"),
    ];
    with_headers(response, headers)
}

fn event(json: &str) -> String {
    format!("data: {json}\n\n")
}

/// A request under way. hyper drops it if the client goes away, which the modern revision
/// counts as cancelling and the older ones do not.
struct Call {
    running: Option<(Pending, Reservation)>,
    outlives_client: bool,
    _call: CallGuard,
}

impl Call {
    async fn next(&mut self) -> Option<Event> {
        let event = self.running.as_mut()?.0.next().await;
        if !matches!(event, Some(Event::Progress(_))) {
            self.running = None;
        }
        event
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if self.outlives_client
            && let Some((pending, reservation)) = self.running.take()
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(async move {
                pending.count().await;
                drop(reservation);
            });
        }
    }
}

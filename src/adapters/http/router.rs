//! Which path leads where, and which of them need the token.

use std::sync::Arc;

use hyper::{Method, Request, StatusCode, body::Incoming, header::ALLOW, http::request::Parts};

use super::{
    connections::Activity,
    guard::Guard,
    page,
    response::{Refusal, Response, json},
    rest::{self, Audience},
    state::Shared,
    streamable,
};

const HEALTH: &str = concat!(
    r#"{"ok":true,"version":""#,
    env!("CARGO_PKG_VERSION"),
    r#""}"#
);

pub struct Router {
    pub guard: Guard,
    pub shared: Shared,
}

/// A new path is a variant here, with its line in `of`, `is_public` and `follow`.
#[derive(Clone, Copy)]
enum Route<'a> {
    Page(&'static page::File),
    Health,
    Mcp,
    Tools,
    Tool(&'a str, Audience),
    Unknown,
}

impl<'a> Route<'a> {
    fn of(path: &'a str) -> Self {
        if let Some(file) = page::find(path) {
            return Self::Page(file);
        }
        match path.strip_suffix('/').unwrap_or(path) {
            "/mcp" => Self::Mcp,
            "/health" => Self::Health,
            "/api/tools" => Self::Tools,
            other => match other.rsplit_once('/') {
                Some(("/api/tools", name)) => Self::Tool(name, Audience::Anyone),
                Some(("/api/page", name)) => Self::Tool(name, Audience::Page),
                _ => Self::Unknown,
            },
        }
    }

    /// An unknown path is 404 with or without a token, which tells a client that looks
    /// under `/.well-known/` that there is no OAuth here.
    fn is_public(self) -> bool {
        matches!(self, Self::Page(_) | Self::Health | Self::Unknown)
    }
}

impl Router {
    pub async fn respond(&self, request: Request<Incoming>, activity: &Arc<Activity>) -> Response {
        activity.touch();
        let (head, body) = request.into_parts();
        let route = Route::of(head.uri.path());
        let response = self.follow(route, &head, body, activity).await;
        response.unwrap_or_else(|refusal| match route {
            Route::Mcp => refusal.respond(streamable::error),
            Route::Tool(name, _) => refusal.respond(|why| rest::error(Some(name), why)),
            _ => refusal.respond(|why| rest::error(None, why)),
        })
    }

    async fn follow(
        &self,
        route: Route<'_>,
        head: &Parts,
        body: Incoming,
        activity: &Arc<Activity>,
    ) -> Result<Response, Refusal> {
        self.guard.check_source(&head.headers)?;
        if !route.is_public() {
            self.guard.check_token(&head.headers)?;
        }
        let only = |methods| {
            let why = format_args!("this path takes only {methods}");
            Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, why).with_header(ALLOW, methods))
        };
        match (route, &head.method) {
            (Route::Mcp, &Method::POST) => {
                streamable::post(&self.shared, &head.headers, body, activity).await
            }
            (Route::Mcp, &Method::DELETE) if streamable::names_session(&head.headers) => {
                streamable::delete(&self.shared, &head.headers)
            }
            (Route::Tool(name, audience), &Method::POST) => {
                rest::call(&self.shared, name, audience, head, body, activity).await
            }
            (Route::Tools, &Method::GET | &Method::HEAD) => Ok(rest::list(&self.shared)),
            (Route::Health, &Method::GET | &Method::HEAD) => Ok(json(StatusCode::OK, HEALTH)),
            (Route::Page(file), &Method::GET | &Method::HEAD) => Ok(file.respond()),
            (Route::Mcp | Route::Tool(..), _) => only("POST"),
            (Route::Page(_) | Route::Tools | Route::Health, _) => only("GET, HEAD"),
            (Route::Unknown, _) => Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "there is no such path; there are /, /mcp, /api/tools, /api/tools/NAME and /health",
            )),
        }
    }
}

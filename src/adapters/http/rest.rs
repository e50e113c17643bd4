//! The tools as plain HTTP, for curl, cron and Home Assistant.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::{StatusCode, body::Incoming, http::request::Parts};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    connections::Activity,
    response::{self, Refusal, Response},
    state::Shared,
};
use crate::{
    adapters::mcp::{Revision, Started, describe_tool},
    domain::{
        error::{Code, quote},
        json, text,
    },
    ports::{Outcome, ToolInfo},
};

/// Whose tools a path leads to.
#[derive(Clone, Copy)]
pub enum Audience {
    Anyone,
    /// The web page's own, which may change with it.
    Page,
}

pub fn list(server: &Shared) -> Response {
    let describe = |tool: &ToolInfo| {
        let mut entry = describe_tool(tool, Revision::Jul2026);
        entry["example"] = serde_json::from_str(tool.example).unwrap_or_default();
        entry
    };
    let tools = Value::from_iter(server.mcp.calls.toolbox.tools().iter().map(describe));
    response::json(StatusCode::OK, format!(r#"{{"tools":{tools}}}"#))
}

/// If the client goes away, hyper drops this future, which cancels the call.
pub async fn call(
    server: &Shared,
    tool: &str,
    audience: Audience,
    head: &Parts,
    body: Incoming,
    activity: &Arc<Activity>,
) -> Result<Response, Refusal> {
    // Ignoring `?preview=true` would send a picture that was only to be looked at.
    if head.uri.query().is_some_and(|query| !query.is_empty()) {
        return Err(invalid("arguments go in a JSON body, not in the URL"));
    }
    let (text, _reservation) = server.memory.read(body, activity).await?;
    let arguments = parse(&text)?;
    drop(text);
    let started = match audience {
        Audience::Anyone => server.mcp.calls.start(tool, arguments, None),
        Audience::Page => server.mcp.calls.start_for_page(tool, arguments),
    };
    let outcome = match started {
        Some(Started::Done(outcome)) => outcome,
        Some(Started::Waiting(call)) => {
            let _call = activity.start_call();
            call.await
        }
        None => {
            let why = format!(
                "there is no tool {}; GET /api/tools lists them",
                quote(tool)
            );
            return Err(Refusal::new(StatusCode::NOT_FOUND, why));
        }
    };
    Ok(respond(&outcome))
}

fn parse(text: &[u8]) -> Result<Value, Refusal> {
    let text = text::decode(text).map_err(|problem| invalid(format!("the body {problem}")))?;
    let text = text.trim().as_bytes();
    if text.is_empty() {
        return Ok(Value::Null);
    }
    json::check(text).map_err(invalid)?;
    serde_json::from_slice(text).map_err(|error| {
        invalid(format!(
            "the body is not JSON: {}",
            json::explain(text, &error)
        ))
    })
}

fn invalid(why: impl ToString) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, why)
}

fn respond(outcome: &Outcome) -> Response {
    #[derive(Serialize)]
    struct Body<'a> {
        #[serde(flatten)]
        outcome: &'a Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        image: Option<Value>,
    }

    let status = match outcome.error.as_ref().map(|error| error.code) {
        None => StatusCode::OK,
        Some(Code::InvalidParam) => StatusCode::BAD_REQUEST,
        Some(Code::DeviceNotFound) => StatusCode::NOT_FOUND,
        Some(Code::Internal) => StatusCode::INTERNAL_SERVER_ERROR,
        Some(Code::DeviceDisconnected) => StatusCode::BAD_GATEWAY,
        Some(Code::BleError) => StatusCode::SERVICE_UNAVAILABLE,
        Some(Code::ConnectTimeout) => StatusCode::GATEWAY_TIMEOUT,
    };
    let image = (outcome.png.as_ref())
        .map(|png| json!({"mime_type": "image/png", "base64": BASE64_STANDARD.encode(png)}));
    let body = serde_json::to_vec(&Body { outcome, image }).expect("an outcome has string keys");
    response::json(status, body)
}

/// A refusal in the shape of a tool's failure. The fault is always in the request.
pub fn error(tool: Option<&str>, message: String) -> String {
    let error = json!({"code": Code::InvalidParam, "message": message});
    json!({"ok": false, "tool": tool, "error": error}).to_string()
}

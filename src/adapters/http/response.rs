//! The responses that every route builds on.

use std::convert::Infallible;

use bytes::Bytes;
use http_body_util::{Either, Full, combinators::UnsyncBoxBody};
use hyper::{
    StatusCode,
    header::{CONTENT_TYPE, HeaderName, HeaderValue},
};

pub type Response = hyper::Response<Either<Full<Bytes>, UnsyncBoxBody<Bytes, Infallible>>>;

pub fn empty(status: StatusCode) -> Response {
    let mut response = Response::new(Either::Left(Full::default()));
    *response.status_mut() = status;
    response
}

pub fn json(status: StatusCode, text: impl Into<Bytes>) -> Response {
    let mut response = empty(status).map(|_| Either::Left(Full::new(text.into())));
    let kind = const { HeaderValue::from_static("application/json") };
    response.headers_mut().insert(CONTENT_TYPE, kind);
    response
}

/// A request turned away before any tool was called. Each route words it in its own format.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    pub header: Option<(HeaderName, &'static str)>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self {
            status,
            message: message.to_string(),
            header: None,
        }
    }

    pub fn with_header(self, name: HeaderName, value: &'static str) -> Self {
        let header = Some((name, value));
        Self { header, ..self }
    }

    pub(super) fn respond(self, format: impl FnOnce(String) -> String) -> Response {
        tracing::debug!("refused with {}: {}", self.status, self.message);
        let mut response = json(self.status, format(self.message));
        if let Some((name, value)) = self.header {
            let value = HeaderValue::from_static(value);
            response.headers_mut().insert(name, value);
        }
        response
    }
}

pub fn with_headers<const N: usize>(
    mut response: Response,
    headers: [(&'static str, &'static str); N],
) -> Response {
    for (name, value) in headers {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

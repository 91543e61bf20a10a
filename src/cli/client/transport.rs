//! Delivers an HTTP request to a server in this process or in another.

use std::io;
use std::time::Duration;

use axum::body::{self, Body};
use axum::http::{Method, Request, StatusCode, header, request};
use axum::{BoxError, Router};
use tokio::runtime::{self, Runtime};
use tower::ServiceExt;

use super::access::DataDirectoryAccess;
use crate::store::Token;
use crate::web::Server;

/// Long enough for the server to import the largest export.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) struct RawResponse {
    pub status: StatusCode,
    pub body: Vec<u8>,
}

/// A channel for requests that are authorized as the GM.
pub(super) enum Transport {
    InProcess {
        router: Router,
        gm_token: Token,
        runtime: Runtime,
    },
    Network {
        agent: ureq::Agent,
        base_url: String,
        gm_token: Token,
    },
}

impl Transport {
    pub fn new(access: DataDirectoryAccess) -> io::Result<Self> {
        match access {
            DataDirectoryAccess::Exclusive(service) => {
                let server = Server::new(*service, Vec::new())?;
                Ok(Self::InProcess {
                    router: server.get_router(),
                    gm_token: server.get_gm_token(),
                    runtime: runtime::Builder::new_current_thread()
                        .enable_time()
                        .build()?,
                })
            }
            DataDirectoryAccess::ThroughServer { url, gm_token } => Ok(Self::Network {
                agent: build_agent(),
                base_url: url,
                gm_token,
            }),
        }
    }

    pub fn is_network(&self) -> bool {
        matches!(self, Self::Network { .. })
    }

    /// Sends a request to `path`, which may have a query. An error status is not an `Err`.
    pub fn send_request(
        &self,
        method: &Method,
        path: &str,
        body: &[u8],
    ) -> Result<RawResponse, BoxError> {
        match self {
            Self::InProcess {
                router,
                gm_token,
                runtime,
            } => {
                let request = start_request(method, gm_token)
                    .uri(path)
                    .header(header::HOST, "localhost")
                    .body(Body::from(body.to_vec()))?;
                runtime.block_on(call_router(router.clone(), request))
            }
            Self::Network {
                agent,
                base_url,
                gm_token,
            } => {
                let request = start_request(method, gm_token)
                    .uri(format!("{base_url}{path}"))
                    .body(body)?;
                let mut response = agent.run(request)?;
                Ok(RawResponse {
                    status: response.status(),
                    body: response.body_mut().with_config().read_to_vec()?,
                })
            }
        }
    }
}

fn build_agent() -> ureq::Agent {
    // The GM token must reach only the server, never a proxy or the target of a redirect.
    ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(REQUEST_TIMEOUT))
        .build()
        .into()
}

fn start_request(method: &Method, gm_token: &Token) -> request::Builder {
    let authorization = format!("Bearer {}", gm_token.expose_secret());
    Request::builder()
        .method(method)
        .header(header::AUTHORIZATION, authorization)
}

async fn call_router(router: Router, request: Request<Body>) -> Result<RawResponse, BoxError> {
    let response = router.oneshot(request).await?;
    Ok(RawResponse {
        status: response.status(),
        body: body::to_bytes(response.into_body(), usize::MAX)
            .await?
            .into(),
    })
}

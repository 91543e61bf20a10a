//! The `Host` and `Origin` checks, which keep the pages of other servers from calling this one.

use std::net::IpAddr;

use axum::http::header::{self, HeaderMap, HeaderName};
use axum::http::uri::{Authority, Scheme};
use axum::http::{StatusCode, Uri};

use super::error::{HttpError, Result};
use crate::api::ApiErrorCode;

const HTTP_PORT: u16 = 80;
const HTTPS_PORT: u16 = 443;

const X_FORWARDED_HOST: HeaderName = HeaderName::from_static("x-forwarded-host");
const X_FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");

/// Where the token that authorizes a request comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenSource {
    /// This includes cookies, which a browser also sends for a page on another port.
    Headers,
    /// The page that sent the request knows the token.
    Query,
}

/// The value of an `Origin` header.
struct Origin {
    scheme: Scheme,
    authority: Authority,
}

impl Origin {
    /// Returns `None` for an origin without a scheme, such as `null`.
    fn parse(text: &str) -> Option<Self> {
        let parts = text.parse::<Uri>().ok()?.into_parts();
        Some(Self {
            scheme: parts.scheme?,
            authority: parts.authority?,
        })
    }

    fn is_https(&self) -> bool {
        self.scheme == Scheme::HTTPS
    }

    fn has_name(&self, authority: &Authority) -> bool {
        has_same_name(&self.authority, authority)
    }

    /// Compares the name and the port. A missing port is the default of this origin's scheme.
    fn has_name_and_port(&self, authority: &Authority) -> bool {
        let default_port = if self.is_https() {
            HTTPS_PORT
        } else {
            HTTP_PORT
        };
        let get_port = |authority: &Authority| authority.port_u16().unwrap_or(default_port);
        self.has_name(authority) && get_port(&self.authority) == get_port(authority)
    }
}

/// Parses a value of `--host`: `NAME`, or `NAME:PORT` for an HTTPS proxy on that port.
pub fn parse_allowed_host(value: &str) -> Option<Authority> {
    value.parse().ok()
}

/// Returns the `Host` header if it names this server.
///
/// This prevents DNS rebinding: another site can point its own name at this machine, but its pages
/// cannot be served under an IP address or `localhost`.
pub fn check_host(headers: &HeaderMap, allowed_hosts: &[String]) -> Result<Authority> {
    if let Some(host) = read_authority(headers, &header::HOST)
        && (is_address_or_localhost(&host)
            || list_authorities(allowed_hosts).any(|allowed| has_same_name(&allowed, &host)))
    {
        return Ok(host);
    }
    Err(HttpError::new(
        StatusCode::FORBIDDEN,
        ApiErrorCode::BadHost,
        "ondeck does not answer to this host name; use its address, or start it with --host NAME",
    ))
}

/// Rejects a request from a page that this server did not serve, directly or through a proxy.
///
/// The exception is an overlay: a page on any port of an allowed host that sends its own token.
pub fn check_origin(
    headers: &HeaderMap,
    host: &Authority,
    allowed_hosts: &[String],
    token_source: TokenSource,
) -> Result<()> {
    let Some(header_value) = headers.get(header::ORIGIN) else {
        return Ok(());
    };
    if let Some(origin) = header_value.to_str().ok().and_then(Origin::parse) {
        let is_overlay = token_source == TokenSource::Query
            && list_authorities(allowed_hosts).any(|allowed| origin.has_name(&allowed));
        if is_overlay || is_own_origin(&origin, headers, host, allowed_hosts) {
            return Ok(());
        }
    }
    Err(HttpError::new(
        StatusCode::FORBIDDEN,
        ApiErrorCode::BadOrigin,
        "pages of other sites may not call ondeck",
    ))
}

/// The `X-Forwarded` headers can be trusted here, because a page cannot set them on a request to
/// another origin: that needs a CORS preflight, which this server never grants.
fn is_own_origin(
    origin: &Origin,
    headers: &HeaderMap,
    host: &Authority,
    allowed_hosts: &[String],
) -> bool {
    if read_first_value(headers, &X_FORWARDED_PROTO) == Some("https") && !origin.is_https() {
        return false;
    }
    let forwarded_host = read_authority(headers, &X_FORWARDED_HOST);
    if origin.has_name_and_port(forwarded_host.as_ref().unwrap_or(host)) {
        return origin.has_name(host)
            || list_authorities(allowed_hosts).any(|allowed| origin.has_name(&allowed));
    }
    // By default, nginx replaces `Host` with the address to which it forwards.
    let is_host_replaced =
        forwarded_host.is_none() && is_address_or_localhost(host) && !origin.has_name(host);
    origin.is_https()
        && list_authorities(allowed_hosts)
            .filter(|allowed| allowed.port().is_some() || is_host_replaced)
            .any(|allowed| origin.has_name_and_port(&allowed))
}

fn list_authorities(allowed_hosts: &[String]) -> impl Iterator<Item = Authority> {
    allowed_hosts
        .iter()
        .filter_map(|value| parse_allowed_host(value))
}

fn has_same_name(first: &Authority, second: &Authority) -> bool {
    first.host().eq_ignore_ascii_case(second.host())
}

fn is_address_or_localhost(authority: &Authority) -> bool {
    let name = authority.host();
    let is_ip_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    is_ip_address || name.eq_ignore_ascii_case("localhost")
}

fn read_authority(headers: &HeaderMap, name: &HeaderName) -> Option<Authority> {
    read_first_value(headers, name)?.parse().ok()
}

/// Each proxy in a chain appends to a header, so the first value describes the browser's request.
fn read_first_value<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    let values = headers.get(name)?.to_str().ok()?;
    values.split(',').next().map(str::trim)
}

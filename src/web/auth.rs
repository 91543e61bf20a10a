//! Reads tokens from requests, stores them in cookies, and decides what each screen may show.

use std::ops::Deref;
use std::time::Duration;

use axum::http::header::{self, HeaderMap, HeaderValue};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use sha2::{Digest, Sha256};

use super::error::Result;
use super::state::AppState;
use crate::api::paths::Screen;
use crate::store::TableId;
use crate::table::{self, GmSnapshot, PlayerSnapshot, RoleSnapshot, Snapshot, Token, Tokens};

const COOKIE_PREFIX: &str = "ondeck_";

/// 400 days, the longest lifetime that browsers allow.
const COOKIE_MAX_AGE: Duration = Duration::from_hours(400 * 24);

/// Returns the bearer token if there is an `Authorization` header, and otherwise the cookie tokens.
pub fn read_tokens(headers: &HeaderMap) -> Tokens {
    match headers.get(header::AUTHORIZATION) {
        Some(value) => parse_bearer_token(value).map_or_else(Tokens::default, Tokens::from),
        None => read_cookie_tokens(headers),
    }
}

fn parse_bearer_token(value: &HeaderValue) -> Option<Token> {
    let (scheme, credentials) = value.to_str().ok()?.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("bearer") {
        return None;
    }
    Some(credentials.trim().into())
}

/// Cookies are not scoped by port, so other programs on this host share the `Cookie` header.
/// `CookieJar::from_headers` would discard the whole header if one of their values is not ASCII.
fn read_cookie_tokens(headers: &HeaderMap) -> Tokens {
    let header_values = headers.get_all(header::COOKIE).iter();
    header_values
        .flat_map(|value| Cookie::split_parse(String::from_utf8_lossy(value.as_bytes())))
        .filter_map(Result::ok)
        .filter(|cookie| cookie.name().starts_with(COOKIE_PREFIX))
        .map(|cookie| Token::from(cookie.value()))
        .collect()
}

/// Builds the cookie that signs a browser in as the GM.
pub fn build_gm_cookie(state: &AppState, token: &Token) -> CookieJar {
    build_token_cookie(format_cookie_name(state, "gm"), token)
}

/// Builds the cookie that lets a browser watch the table `table_id`.
pub fn build_watch_cookie(state: &AppState, table_id: TableId, token: &Token) -> CookieJar {
    let name = format_cookie_name(state, &format!("watch_{table_id}"));
    build_token_cookie(name, token)
}

/// Builds the cookie that lets a browser act for the PCs that it claimed at `table_id`.
pub fn build_player_cookie(state: &AppState, table_id: TableId, token: &Token) -> CookieJar {
    let name = format_cookie_name(state, &format!("player_{table_id}"));
    build_token_cookie(name, token)
}

/// Cookies are not scoped by port, so each data directory needs cookie names of its own.
///
/// The path distinguishes a directory from its copy, which has the same tokens. The GM's token
/// distinguishes containers that use the same path. Neither can be derived from the digest.
fn format_cookie_name(state: &AppState, suffix: &str) -> String {
    let digest = Sha256::new()
        .chain_update(state.get_gm_token().expose_secret())
        .chain_update(state.data_directory.as_os_str().as_encoded_bytes())
        .finalize();
    let directory_id = u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]);
    format!("{COOKIE_PREFIX}{directory_id:08x}_{suffix}")
}

fn build_token_cookie(name: String, token: &Token) -> CookieJar {
    let mut cookie = Cookie::new(name, token.expose_secret().to_owned());
    cookie.set_path("/");
    cookie.set_max_age(COOKIE_MAX_AGE.try_into().ok());
    cookie.set_http_only(true);
    // A browser withholds a `Strict` cookie when a camera app opens the link from a QR code.
    cookie.set_same_site(SameSite::Lax);
    CookieJar::new().add(cookie)
}

/// A snapshot restricted to what one screen may show.
#[derive(Debug)]
pub enum ScreenSnapshot {
    Gm(GmSnapshot),
    Phone(PlayerSnapshot),
    Tv(PlayerSnapshot),
}

impl ScreenSnapshot {
    /// Restricts `snapshot` to `screen`. The GM's browser shows the phone and TV screens exactly as
    /// a player would see them.
    ///
    /// Fails with 403 if `screen` is the GM's and `snapshot` is not.
    pub fn authorize(screen: Screen, snapshot: RoleSnapshot, tokens: &Tokens) -> Result<Self> {
        match (screen, snapshot) {
            (Screen::Gm, RoleSnapshot::Gm(snapshot)) => Ok(Self::Gm(snapshot)),
            (Screen::Gm, RoleSnapshot::Player(_)) => {
                Err(table::Error::Forbidden("this screen is the GM's").into())
            }
            (Screen::Phone, snapshot) => Ok(Self::Phone(snapshot.into_player_snapshot(tokens))),
            (Screen::Tv, snapshot) => {
                let spectator_snapshot = snapshot.into_player_snapshot(tokens).into_spectator();
                Ok(Self::Tv(spectator_snapshot))
            }
        }
    }
}

impl Deref for ScreenSnapshot {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        match self {
            Self::Gm(snapshot) => snapshot,
            Self::Phone(snapshot) | Self::Tv(snapshot) => snapshot,
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::response::IntoResponse;

    use super::*;

    fn build_cookie_headers(cookies: &[u8]) -> HeaderMap {
        let value = HeaderValue::from_bytes(cookies).unwrap();
        HeaderMap::from_iter([(header::COOKIE, value)])
    }

    #[test]
    fn non_ascii_cookies_of_other_programs_are_ignored() {
        let headers = build_cookie_headers(b"utf8=Zo\xc3\xab; ondeck_gm=abc; latin1=\xeb; flag");
        assert!(read_tokens(&headers).contains_token(&"abc".into()));
    }

    #[test]
    fn only_prefixed_cookies_are_tokens() {
        let headers = build_cookie_headers(b"session=abc");
        assert!(read_tokens(&headers).is_empty());
    }

    #[test]
    fn authorization_header_overrides_cookies() {
        let mut headers = build_cookie_headers(b"ondeck_gm=abc");
        headers.insert(header::AUTHORIZATION, "bearer def".parse().unwrap());
        let tokens = read_tokens(&headers);
        assert!(tokens.contains_token(&"def".into()));
        assert!(!tokens.contains_token(&"abc".into()));
    }

    #[test]
    fn token_cookie_is_persistent_and_hidden_from_scripts() {
        let response = build_token_cookie("ondeck_gm".into(), &"abc".into()).into_response();
        assert_eq!(
            response.headers()[header::SET_COOKIE],
            "ondeck_gm=abc; HttpOnly; SameSite=Lax; Path=/; Max-Age=34560000"
        );
    }
}

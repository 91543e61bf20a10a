//! The server that runs instead of the usual one when the database cannot be opened, so that a GM
//! without a terminal can restore a backup.
//!
//! It has one page, on a loopback port of its own, behind a random token.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, thread};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::routing::RouterExt;
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::acceptor::Acceptor;
use super::assets;
use super::pages::render_rescue_page;
use crate::api::paths::RescuePagePath;
use crate::backup::{RestoreOutcome, RestoreSource, find_last_good_backup, restore_backup};
use crate::store::Token;

/// There is no `form-action`, because the form redirects to the port of the usual server.
const SECURITY_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

/// A server on a thread of its own, which stops when this handle is dropped.
pub struct RescueServer {
    link: String,
    state: Arc<RescueState>,
    _shutdown_guard: DropGuard,
}

struct RescueState {
    data_directory: PathBuf,
    token: Token,
    /// Set by a successful restore.
    outcome: watch::Sender<Option<RestoreOutcome>>,
    /// Set once the usual server listens.
    gm_link: watch::Sender<Option<String>>,
}

impl RescueServer {
    /// Starts to serve the page for `data_directory`.
    ///
    /// # Errors
    ///
    /// Fails if no port can be bound, or if the thread cannot be spawned.
    pub fn start_listening(data_directory: &Path) -> io::Result<Self> {
        let state = Arc::new(RescueState {
            data_directory: data_directory.to_owned(),
            token: Token::generate(),
            outcome: watch::Sender::new(None),
            gm_link: watch::Sender::new(None),
        });
        let router = Router::new()
            .typed_get(show_page)
            .typed_post(restore_and_redirect)
            .merge(assets::build_router())
            .with_state(Arc::clone(&state));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let shutdown = CancellationToken::new();
        let listener = runtime.block_on(async {
            let acceptor = Acceptor::spawn(router, shutdown.clone());
            acceptor.open_listener(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))
        })?;
        let link = format!("http://{}{}", listener.address, state.build_page_path());
        let thread_shutdown = shutdown.clone();
        thread::Builder::new()
            .name("rescue".to_owned())
            .spawn(move || {
                runtime.block_on(thread_shutdown.cancelled());
                drop(listener);
            })?;
        Ok(Self {
            link,
            state,
            _shutdown_guard: shutdown.drop_guard(),
        })
    }

    /// Returns the page's URL, which holds its token.
    pub fn get_link(&self) -> &str {
        &self.link
    }

    /// Waits until the GM has restored the database.
    pub async fn wait_for_restore(&self) -> Option<RestoreOutcome> {
        wait_for_value(&self.state.outcome).await
    }

    /// Sends the browser that asked for the restore to `gm_link`.
    pub fn redirect_browser(&self, gm_link: String) {
        self.state.gm_link.send_replace(Some(gm_link));
    }
}

impl RescueState {
    fn build_page_path(&self) -> RescuePagePath {
        RescuePagePath {
            token: self.token.expose_secret().to_owned(),
        }
    }

    /// Reads files on the async thread, which has no other client to delay.
    fn build_page_response(&self, failure: Option<&str>) -> Response {
        let backup = find_last_good_backup(&self.data_directory);
        let page = render_rescue_page(&self.build_page_path(), backup.as_ref(), failure);
        (SECURITY_HEADERS, page).into_response()
    }

    async fn build_redirect_response(&self) -> Response {
        let gm_link = wait_for_value(&self.gm_link).await.unwrap_or_default();
        (SECURITY_HEADERS, Redirect::to(&gm_link)).into_response()
    }
}

async fn show_page(path: RescuePagePath, State(state): State<Arc<RescueState>>) -> Response {
    if Token::from(path.token) != state.token {
        return StatusCode::NOT_FOUND.into_response();
    }
    if state.outcome.borrow().is_some() {
        return state.build_redirect_response().await;
    }
    state.build_page_response(None)
}

async fn restore_and_redirect(
    path: RescuePagePath,
    State(state): State<Arc<RescueState>>,
) -> Response {
    if Token::from(path.token) != state.token {
        return StatusCode::NOT_FOUND.into_response();
    }
    // The restore blocks this thread, so a second request sees its outcome.
    if state.outcome.borrow().is_none() {
        let source = match find_last_good_backup(&state.data_directory) {
            Some(backup) => RestoreSource::Backup(backup.id),
            None => RestoreSource::NoBackup,
        };
        let outcome = RestoreOutcome::from(restore_backup(&state.data_directory, &source));
        if !outcome.is_restored {
            return state.build_page_response(Some(&outcome.message));
        }
        state.outcome.send_replace(Some(outcome));
    }
    state.build_redirect_response().await
}

async fn wait_for_value<T: Clone>(sender: &watch::Sender<Option<T>>) -> Option<T> {
    let mut receiver = sender.subscribe();
    let value = receiver.wait_for(Option::is_some).await.ok()?;
    value.clone()
}

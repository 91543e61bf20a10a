//! The server: HTML pages, the JSON API and WebSockets. It contains no game rules.
//!
//! A request passes from the `acceptor` through the `middleware` to a handler in `endpoints`,
//! `pages` or `websocket`. A handler only extracts its arguments, calls the table worker or a
//! service through the shared `state`, and formats the result.
//!
//! All connections share one async thread, so nothing that runs on it may read a file or compute
//! for long.

mod acceptor;
mod assets;
mod auth;
mod backup_status;
mod connection;
mod endpoints;
mod error;
mod extractors;
mod fragments;
mod invitation;
mod listeners;
mod middleware;
mod minify;
mod network;
mod origin;
mod pages;
mod rate_limit;
mod render_cache;
mod rescue_server;
mod router;
mod server;
mod state;
mod sync;
mod token_index;
mod websocket;
mod yielding_body;

pub use rescue_server::RescueServer;
pub use server::Server;

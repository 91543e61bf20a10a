//! WebSockets that keep clients up to date.
//!
//! A *view socket* sends JSON to a program. A *screen socket* sends HTML to a page and receives its
//! commands. Each socket reads only the table's latest snapshot, so a slow client skips revisions
//! and delays no other client.

mod handshake;
mod screen_encoder;
mod session;
mod view_encoder;

pub use handshake::build_router;

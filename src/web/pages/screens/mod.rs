//! The live screens of a table: the GM's, a player's phone and the TV.
//!
//! A screen consists of fragments, which its WebSocket sends again when they change. The phone and
//! the TV are rendered from a `PlayerSnapshot`, which has no access to the GM's data.

mod client_fragments;
mod gm;
pub mod handlers;
pub mod links;
mod phone;
mod public_fragments;
mod tv;

pub use client_fragments::render_client_fragments;
pub use gm::{deal_attack_damage, show_stat_panel};
pub use phone::PlayerPanel;

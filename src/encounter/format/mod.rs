//! The saved form of an encounter.
//!
//! Every type that a [`Patch`](patch::Patch) contains is frozen: a renamed field or variant keeps
//! its serialized name with `#[serde(rename)]`, and an unknown field is an error.

pub(super) mod patch;
mod saved_events;
pub(super) mod step;

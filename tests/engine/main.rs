//! Tests of the engine through its public API. They also run without the `app` feature.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod cards;
mod combat_rules;
mod encounter_rules;
mod explanations;
mod limits;
mod modifiers;
mod odds;
mod player_permissions;
mod properties;
mod stat_blocks;

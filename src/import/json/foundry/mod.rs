//! Actors of Foundry's dnd5e system, from before and after it introduced activities in version 4.
//!
//! The file holds the inputs of most totals, so they are derived as the game's rules do.

mod activity;
mod actor;
mod armor_class;
mod enrichers;
mod items;
mod roll_data;

pub(super) use actor::{is_actor, parse_actor};

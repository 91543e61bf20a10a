//! Actors of Foundry's pf2e system.

mod actor;
mod items;
mod slugs;
mod spells;

pub(in crate::import) use actor::FOUNDRY_ACTORS;

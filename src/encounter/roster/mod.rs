//! Who is in the fight: adding, naming, editing and removing combatants.

pub(super) mod abilities;
mod aliases;
pub(super) mod collection;
pub(super) mod combatant;
mod companions;
pub(super) mod details;
mod editing;
mod membership;
mod naming;
mod party_update;
mod profiles;

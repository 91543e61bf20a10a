//! What happens to a combatant besides its position in the order.

mod action_points;
pub(super) mod activity;
pub(super) mod combatant_states;
pub(super) mod effect;
mod effect_application;
mod effect_expiry;
pub(super) mod health;
mod hit_points;

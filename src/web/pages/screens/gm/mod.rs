//! The GM's screen.

mod body;
mod fragments;
mod pending_rolls;
mod row;
mod stat_panel;
mod turn_details;
mod turn_panel;
mod turn_rolls;

pub use body::render_body;
pub use fragments::render_gm_fragments;
pub use stat_panel::show_stat_panel;
pub use turn_rolls::deal_attack_damage;

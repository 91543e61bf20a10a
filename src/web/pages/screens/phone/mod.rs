//! A player's phone.

mod body;
mod character;
mod player_panel;
mod roll_picker;
mod turn_alert;

pub use body::render_body;
pub use player_panel::PlayerPanel;

//! The turn order: counts, rolls, ties, rounds, and every way of taking a turn at another time.

mod announced_turn;
mod cards;
mod count_overrides;
pub(super) mod cursor;
pub(super) mod deck_state;
pub(super) mod drawn_card;
pub(super) mod entry;
pub(super) mod go;
mod hold;
mod insertion;
mod look_ahead;
mod lowering;
pub(super) mod ordering;
pub(super) mod pending_roll;
mod ready;
mod roll_groups;
mod rolls;
mod rounds;
mod secret_tiebreaks;
mod surprise;
mod swaps;
mod ties;
pub(super) mod turn_order;
pub(super) mod turn_selection;
pub(super) mod turn_state;
mod turns;

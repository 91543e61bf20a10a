//! Invariants that hold after every command of every random fight.

mod combat_state;
mod commands;
mod history;
mod noninterference;
mod permissions;
mod secrecy;
mod triggers;
mod turn_order;

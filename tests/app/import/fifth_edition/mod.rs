//! The readers of fifth edition.

mod abilities;
mod fight_club;
mod five_tools;
mod foundry;
mod improved_initiative;
mod monster_apis;
mod pasted_text;
mod support;

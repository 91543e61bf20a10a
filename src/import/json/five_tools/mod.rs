//! Monsters from 5etools and its homebrew files.

mod entries;
mod header;
mod modifications;
mod monster;
mod references;
mod tags;

pub(super) use monster::{is_monster, parse_monster};
pub(super) use references::ReferenceIndex;

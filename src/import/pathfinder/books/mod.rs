//! The `pathfinder` pack: the books of the Pathfinder Reference Document as SQLite databases.

mod database;
mod names;
mod reader;
mod sections;

pub(in crate::import) use reader::read_books;

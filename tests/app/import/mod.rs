//! The importers. All creatures in these tests are invented.

mod cli;
mod combat_manager;
mod detection;
mod fifth_edition;
mod foundry_pathfinder;
mod hero_lab;
mod invalid_input;
mod json;
mod obsidian;
mod pathfinder2e;
mod pathfinder_books;
mod pathfinder_lines;
mod stat_blocks;
mod tables;
mod workbooks;

//! Bestiary packs, installed from small invented files in a directory or on loopback.

mod installation;
mod lookup;
mod mirror;

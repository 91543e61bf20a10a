//! Typed records of what a command did, who may see each, and their text.

pub(super) mod attack;
pub(super) mod combat;
pub(super) mod data;
mod emit;
pub(super) mod event;
mod text;

//! Bestiary packs: open game content that the GM downloads once, and that is then read-only.
//!
//! Installing verifies the published files, reads their creatures, and writes them as one file of
//! the data directory. That file is read only when a search or a command needs it.

mod cache;
mod catalogue;
mod download;
mod error;
mod installed_pack;
mod manager;
mod pack_id;
mod source;

pub use error::PackError;
pub use manager::{PackManager, PackState, PackStatus};
pub use pack_id::PackId;
pub use source::PackSource;

pub(super) use cache::PackCache;
pub(super) use installed_pack::InstalledPack;

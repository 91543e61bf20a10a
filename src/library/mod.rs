//! The library: creatures, parties and prepared encounters, and the bestiary packs beneath them.
//!
//! [`LibraryService`] searches and edits the items. The command parser resolves names through a
//! read-only lookup, and [`RulesetUpload`] validates the GM's own rulesets.

mod capture;
mod conflict_policy;
pub mod creature_form;
mod difficulty;
mod draft;
mod draft_saving;
mod error;
mod input;
mod intact_items;
mod item;
mod key_list;
mod loading;
mod lookup;
mod member_draft;
mod name;
mod name_conflicts;
mod name_resolver;
mod packs;
mod plurals;
mod reference;
mod replacement;
mod ruleset_family;
mod ruleset_upload;
mod search;
mod service;
mod summary;
mod upsert;

pub use conflict_policy::ConflictPolicy;
pub use difficulty::{Assessment, MemberXp, TableParty};
pub use draft::{DraftOrigin, GroupDraft};
pub use draft_saving::ValidatedDraft;
pub use error::{Error, Result};
pub use input::LibraryItemInput;
pub use item::{LibraryItem, LibraryItemKind, LibraryItemRecord};
pub use member_draft::MemberDraft;
pub use packs::{PackError, PackId, PackManager, PackSource, PackState, PackStatus};
pub use reference::{ItemReference, ItemReferenceError};
pub use ruleset_upload::{ReplacedRuleset, RulesetUpload};
pub use search::{FilterValues, SearchQuery, SearchResults, SearchRow, SortColumn, SortDirection};
pub use service::LibraryService;
pub use summary::ItemSummary;
pub use upsert::{NameConflict, UpsertSummary};

pub(crate) use capture::capture_item;
pub(crate) use intact_items::list_intact_items;
pub(crate) use item::find_content_name;
pub(crate) use loading::load_item;
pub(crate) use lookup::{StoreLookup, run_with_lookup};
pub(crate) use name::validate_display_name;
pub(crate) use name_resolver::NameResolver;
pub(crate) use replacement::find_namesake_id;
pub(crate) use search::{list_filter_values, search_items};
pub(crate) use upsert::{LibraryWrite, UpsertPlan, plan_missing_items};

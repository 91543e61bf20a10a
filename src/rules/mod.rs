//! Games as data: a TOML file becomes a validated [`Ruleset`].
//!
//! ```
//! use ondeck::rules::Ruleset;
//!
//! let house = Ruleset::parse("house", "extends = 'defilar'\n[order]\npc = 'd10 + modifier'")?;
//! assert!(house.summary().iter().any(|line| line.contains("d10")));
//! # Ok::<(), ondeck::rules::Faults>(())
//! ```
//!
//! [`schema`] declares the syntax of the file, and a [`Shelf`] finds a ruleset by its id. A
//! [`Sheet`] holds one combatant's stats, catalogue entries and bonuses, from which
//! [`Ruleset::calculate`] computes a [`ModifierBreakdown`]. A `ModifierSet` adds the combatant's
//! effects, and computes its current AC, saves and attacks.

mod ability;
mod ability_score;
mod armor_class;
mod baseline;
mod breakdown;
mod builtin;
mod catalogue;
mod challenge_rating;
mod combat_rules;
mod combat_summary;
mod current_number;
mod custom_entries;
mod deck;
mod description;
mod diagnostic;
mod effect_description;
mod effects;
mod embedded;
mod encounter_rules;
mod house_rule_form;
mod initiative_change;
mod keys;
mod modifier;
mod modifier_base;
mod modifier_set;
mod modifier_term;
mod number_change;
mod number_terms;
mod parse;
mod profile;
mod profile_builder;
mod ruleset;
pub mod schema;
mod sheet;
mod sheet_edit;
mod sheet_error;
mod shelf;
mod side;
mod skills;
mod sources;
mod special_effects;
mod stacking;
mod stat;
mod summary;
mod ties;

pub(crate) use armor_class::PrintedArmorClass;
pub use baseline::PrintedNumber;
pub use breakdown::ModifierBreakdown;
pub use builtin::BuiltIn;
pub use catalogue::{CatalogueEntry, ConditionalEffect, EntryEffect};
pub use challenge_rating::{ChallengeRating, ChallengeRatingError};
pub use combat_rules::CombatRules;
pub(crate) use current_number::CurrentNumber;
pub(crate) use deck::DrawRule;
pub use deck::{Card, Deck};
pub use diagnostic::{Diagnostic, Faults};
pub use effects::NamedEffect;
pub use encounter_rules::{
    Budget, CreatureXp, DEFAULT_RATING_LABEL, Difficulty, EncounterRules, PartyLevels,
};
pub use house_rule_form::HouseRuleForm;
pub use keys::{CombatantKey, TableOptionKey};
pub(crate) use modifier_set::ModifierSet;
pub use modifier_term::{ModifierTerm, UNTYPED};
pub use number_change::AttackRange;
pub(crate) use profile::{InitiativeMethod, InitiativeProfile, NO_TIE_KEY};
pub use ruleset::Ruleset;
pub use sheet::{Bonus, Sheet};
pub use sheet_edit::SheetEdit;
pub use sheet_error::SheetError;
pub use shelf::{RulesetLoadError, RulesetMetadata, Shelf};
pub use side::Side;
pub(crate) use sources::AppliedEffect;
pub use stat::{Stat, StatRangeError};
pub(crate) use ties::{RollOff, TieCriterion, TieStep};

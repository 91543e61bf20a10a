//! The syntax of a ruleset file. Every key is optional, so that a file can extend another and
//! override a single key.
//!
//! These types generate the published JSON Schema (`docs/ruleset.schema.json`). Their doc comments
//! are its descriptions, written for GMs, and their serde names are its keys and `$defs` names, so
//! a change to either changes the schema. A line break in a doc comment is kept in the description;
//! `#[doc = "..."]` wraps a long description without one.

mod ability;
mod checks;
mod combat_start;
mod damage;
mod deck;
mod effect;
mod effect_part;
mod encounters;
mod falling;
mod file;
mod hold;
mod modifier;
mod order;
mod rule_formula;
mod stat;
mod time;
mod value;

pub use ability::AbilityFile;
pub use checks::{
    AttackRules, CheckRules, ConcentrationRules, CriticalRule, NaturalRule, SaveRules,
};
pub use combat_start::{CombatStartRules, FlatFootedEnd, SurpriseRule};
pub use damage::{DamageRules, DefenceKind, OngoingTiming};
pub use deck::{DeckFile, ShuffleRule};
pub use effect::{
    EffectKind, EffectRules, Evasion, TurnTableRow, UsualDuration, ZeroHitPointTrait,
};
pub use effect_part::EffectPart;
pub use encounters::{DifficultyFile, EncountersFile};
pub use falling::{DyingRule, FallingRules, LifeEffects, NonlethalRule};
pub use file::RulesetFile;
pub use hold::{HoldKeyword, HoldRules, HoldWarning, UnusedHoldPolicy};
pub use modifier::{EntryFile, FixedPosition, ModifierFile, SurpriseTurn};
pub use order::{Direction, DurationAnchor, OrderRules, ReadyRule, RollFrequency, TurnSelection};
pub use rule_formula::RuleFormula;
pub use stat::{StatFile, StatScope};
pub use time::{RestRules, TimeRules};
pub use value::{NumberOrFormula, StringOrList};

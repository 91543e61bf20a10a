//! Creatures, parties and encounters outside any fight, as the library stores them.
//!
//! The types belong to no ruleset: each ruleset uses the parts that it defines and ignores the
//! rest. Those that a fight saves say so. [`language`](crate::language) converts the others to and
//! from text and the saved records.

mod attack;
mod content;
mod counter;
mod defences;
mod details;
mod stat_block;

pub use attack::{Attack, CriticalRange, DamagePart};
pub use content::{Creature, CreatureGroup, GroupMember, LibraryContent};
pub use counter::{Counter, CounterReset};
pub(crate) use defences::join_types;
pub use defences::{DamageAdjustment, DamageReduction, DamageType, Defences, Regeneration};
pub use details::{Details, Paragraph, Section, Skill};
pub use stat_block::{ArmorClass, EntrySwitch, HitPoints, SourceText, StatBlock, StatValue};

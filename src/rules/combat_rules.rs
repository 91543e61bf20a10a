//! The validated tables that say what happens on a turn.

use indexmap::IndexMap;

use super::schema::{
    AttackRules, CheckRules, ConcentrationRules, DamageRules, FallingRules, SaveRules, TimeRules,
};

/// A ruleset's saves, checks, damage, falling and time. The default declares none of them.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CombatRules {
    /// By the word that `ask` and `save=` take.
    pub saves: IndexMap<String, SaveRules>,
    /// The key of each skill's ability, by the name of the skill.
    pub skills: IndexMap<String, String>,
    pub checks: CheckRules,
    pub concentration: ConcentrationRules,
    pub attacks: Option<AttackRules>,
    pub damage: DamageRules,
    pub falling: Option<FallingRules>,
    pub time: Option<TimeRules>,
}

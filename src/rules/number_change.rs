//! One change that an effect makes to one number.

use crate::dice::Formula;

/// The two kinds of attack, which different effects and abilities change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AttackRange {
    Melee,
    Ranged,
}

/// A number that an effect can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    ArmorClass,
    Attack(AttackRange),
    Damage(AttackRange),
    /// Every save, and each check that counts as one.
    AllSaves,
    /// The save at this index of `[saves]`.
    Save(usize),
    /// The score at this index of `[abilities]`.
    Score(usize),
    /// Every ability check and skill check.
    AllChecks,
    /// The checks of the ability at this index of `[abilities]`, and of its skills.
    AbilityChecks(usize),
    /// The DCs of the combatant's own abilities.
    Dcs,
    Initiative,
    /// Current and maximum hit points.
    HitPoints,
    MaxHitPoints,
}

impl Target {
    /// Returns whether a change to `self` is a change to `other`.
    pub fn includes(self, other: Self) -> bool {
        self == other
            || matches!(
                (self, other),
                (Self::AllSaves, Self::Save(_)) | (Self::AllChecks, Self::AbilityChecks(_))
            )
    }
}

/// What a change does to its number.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Operation {
    Add(Formula),
    /// Overrides the number, whatever is added to it.
    Set(Formula),
    /// Replaces a lower printed number.
    RaiseBase(Formula),
    /// Replaces a lower total.
    RaiseTotal(Formula),
    Advantage,
    Disadvantage,
    Fail,
    /// Removes the bonuses that a flat-footed combatant loses.
    FlatFooted,
    Note(String),
}

/// An [`Operation`] on one [`Target`], with the conditions under which it applies.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct NumberChange {
    pub target: Target,
    pub operation: Operation,
    /// Case-folded. `None` if the change is untyped.
    pub bonus_type: Option<String>,
    /// A change with a circumstance is a reminder, and never counts.
    pub circumstance: Option<String>,
    /// The lowest value of the effect at which the change applies.
    pub min_value: Option<i32>,
}

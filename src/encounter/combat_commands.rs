//! The arguments of the commands that run a turn: damage, effects, checks and time.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::ids::CombatantId;
use crate::creature::DamagePart;
use crate::creature::{
    Attack, Counter, DamageAdjustment, DamageReduction, DamageType, Regeneration,
};
use crate::dice::Amount;
use crate::strings::is_default;

/// One hit on one or more targets.
#[derive(Debug, Clone, PartialEq)]
pub struct DamageRequest {
    pub target_ids: Vec<CombatantId>,
    /// Rolled once for all targets.
    pub amount: Amount,
    /// Without a type, the amount is final and meets no defence.
    pub types: Vec<DamageType>,
    /// Further damage of the same hit, which meets defences on its own.
    pub extra_parts: Vec<DamagePart>,
    /// The targets that take half.
    pub halved_ids: Vec<CombatantId>,
    /// The save that decides each target's share.
    pub save: Option<SaveRequest>,
    /// Whether the hit is critical, which matters to one who falls. `amount` is not multiplied.
    pub is_critical: bool,
}

impl DamageRequest {
    /// Creates damage that has no type and allows no save.
    pub fn new(target_ids: Vec<CombatantId>, amount: impl Into<Amount>) -> Self {
        Self {
            target_ids,
            amount: amount.into(),
            types: Vec::new(),
            extra_parts: Vec::new(),
            halved_ids: Vec::new(),
            save: None,
            is_critical: false,
        }
    }
}

/// A save against a DC. Part of the saved format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveRequest {
    /// A key of the ruleset's `[saves]`.
    pub kind: String,
    pub dc: i32,
}

/// Damage that an effect deals once a round. Part of the saved format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OngoingDamage {
    pub amount: Amount,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub damage_type: Option<DamageType>,
}

/// One application of an effect to one or more targets.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct EffectRequest {
    pub target_ids: Vec<CombatantId>,
    pub label: String,
    pub duration: EffectDuration,
    /// Whether the effect is hidden from the table.
    pub gm_only: bool,
    /// The strength of the effect, such as the 2 of "Frightened 2".
    pub value: Option<i32>,
    /// The combatant that caused the effect. `None` means the active one.
    pub source_id: Option<CombatantId>,
    pub damage: Option<OngoingDamage>,
    /// The hit points that the effect heals once a round.
    pub healing: Option<Amount>,
    /// The save that each of the bearer's turns ends with. A success ends the effect.
    pub save: Option<SaveRequest>,
    /// Whether the effect ends when its source stops concentrating.
    pub needs_concentration: bool,
}

impl EffectRequest {
    pub(super) fn list_combatant_ids(&self) -> Vec<CombatantId> {
        let mut combatant_ids = self.target_ids.clone();
        combatant_ids.extend(self.source_id);
        if let EffectDuration::UntilStart(anchor_id) | EffectDuration::UntilEnd(anchor_id) =
            self.duration
        {
            combatant_ids.push(anchor_id);
        }
        combatant_ids
    }
}

/// When an effect ends.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum EffectDuration {
    /// When it is cleared.
    #[default]
    Open,
    After(TimeSpan),
    /// When this combatant's next turn starts.
    UntilStart(CombatantId),
    /// When this combatant's next turn ends.
    UntilEnd(CombatantId),
}

/// A length of game time.
#[derive(Debug, Clone, PartialEq)]
pub struct TimeSpan {
    pub amount: Amount,
    pub unit: TimeUnit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum TimeUnit {
    Rounds,
    Minutes,
    Hours,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum RestKind {
    /// 1 hour.
    Short,
    /// 8 hours.
    Long,
}

/// The answer to a pending check.
#[derive(Debug, Clone, PartialEq)]
pub enum CheckAnswer {
    /// The program's dice.
    Program,
    /// The faces of real dice: all of them, or only the d20 that counts. The program rolls any
    /// bonus dice that are left out.
    Faces(Vec<i32>),
    /// The total of real dice, including the modifier.
    Total(i32),
    Outcome(CheckOutcome),
    /// Drops the check, with no consequence.
    Skip,
}

/// The degree of success of a check, from worst to best.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum CheckOutcome {
    CriticalFail,
    Fail,
    Pass,
    CriticalPass,
}

impl CheckOutcome {
    pub fn is_success(self) -> bool {
        self >= Self::Pass
    }
}

/// Which effects and checks are taken into account.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    All,
    /// Only those that the table sees.
    Public,
}

/// One change to a combatant's defences, counters or attacks.
///
/// Adding an item replaces the one of the same type or name. Removing `None` removes all.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum AbilityEdit {
    AddImmunity(DamageType),
    RemoveImmunity(Option<DamageType>),
    AddResistance(DamageAdjustment),
    RemoveResistance(Option<DamageType>),
    AddVulnerability(DamageAdjustment),
    RemoveVulnerability(Option<DamageType>),
    /// Replaces all damage reductions.
    Reductions(Vec<DamageReduction>),
    FastHealing(i32),
    Regeneration(Option<Regeneration>),
    /// Adds a counter that has all of its uses.
    AddCounter(Counter),
    RemoveCounter(Option<String>),
    AddAttack(Attack),
    RemoveAttack(Option<String>),
}

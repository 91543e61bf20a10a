//! One application of an effect to a combatant. Part of the saved format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::check::{CheckCause, PendingCheck};
use crate::creature::DamageType;
use crate::dice::Amount;
use crate::encounter::combat_commands::{OngoingDamage, SaveRequest, Visibility};
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::initiative::entry::InitiativeCount;
use crate::strings::{equals_ignore_case, is_default};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Effect {
    pub label: String,
    #[serde(rename = "until")]
    pub expiry: EffectExpiry,
    /// Whether the effect is hidden from the table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gm_only: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<i32>,
    /// The combatant whose concentration the effect depends on.
    #[serde(rename = "concentrator", default, skip_serializing_if = "is_default")]
    pub concentrator_id: Option<CombatantId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub triggers: Option<Arc<EffectTriggers>>,
    /// The temporary hit points that the effect gave, which end with it.
    #[serde(rename = "temp", default, skip_serializing_if = "is_default")]
    pub granted_temp: i32,
    /// Whether this is no effect of the game, but the timer of `expires=`.
    #[serde(rename = "removes", default, skip_serializing_if = "is_default")]
    pub removes_bearer: bool,
}

/// What an effect does once a round.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EffectTriggers {
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<OngoingDamage>,
    #[serde(rename = "heal", skip_serializing_if = "is_default")]
    pub healing: Option<Amount>,
    #[serde(skip_serializing_if = "is_default")]
    pub save: Option<SaveRequest>,
}

impl Effect {
    /// Creates a public effect that has no value and no triggers.
    pub(in crate::encounter) fn new(label: &str, expiry: EffectExpiry) -> Self {
        Self {
            label: label.into(),
            expiry,
            gm_only: false,
            value: None,
            concentrator_id: None,
            triggers: None,
            granted_temp: 0,
            removes_bearer: false,
        }
    }

    pub(super) fn has_label(&self, label: &str) -> bool {
        !self.removes_bearer && equals_ignore_case(&self.label, label)
    }

    pub(super) fn has_any_label(&self, labels: &[String]) -> bool {
        labels.iter().any(|label| self.has_label(label))
    }

    /// Whether both are applications of one effect, which shows once.
    pub fn is_same_effect(&self, other: &Self) -> bool {
        self.gm_only == other.gm_only && self.has_label(&other.label)
    }

    pub(super) fn is_repeated_by(&self, other: &Self) -> bool {
        self.is_same_effect(other)
            && self.expiry == other.expiry
            && self.value == other.value
            && self.concentrator_id == other.concentrator_id
            && self.triggers == other.triggers
            && self.granted_temp == other.granted_temp
    }

    /// Whether passing `check` ends this application.
    pub(super) fn is_ended_by(&self, check: &PendingCheck) -> bool {
        let has_cause = match &check.cause {
            CheckCause::EffectSave { label, save } => {
                self.has_label(label) && self.get_save() == Some(save)
            }
            CheckCause::OngoingDamage { label, damage_type } => {
                self.has_label(label)
                    && self
                        .get_damage()
                        .is_some_and(|damage| damage.damage_type == *damage_type)
            }
            _ => false,
        };
        has_cause && self.gm_only == check.gm_only
    }

    /// Returns the narrowest visibility that includes this effect.
    pub(super) fn get_visibility(&self) -> Visibility {
        if self.gm_only {
            Visibility::All
        } else {
            Visibility::Public
        }
    }

    pub fn get_damage(&self) -> Option<&OngoingDamage> {
        self.triggers.as_ref()?.damage.as_ref()
    }

    pub(super) fn get_damage_amount(&self) -> Option<&Amount> {
        Some(&self.get_damage()?.amount)
    }

    pub(super) fn get_damage_type(&self) -> Option<&DamageType> {
        self.get_damage()?.damage_type.as_ref()
    }

    pub fn get_healing(&self) -> Option<&Amount> {
        self.triggers.as_ref()?.healing.as_ref()
    }

    pub fn get_save(&self) -> Option<&SaveRequest> {
        self.triggers.as_ref()?.save.as_ref()
    }

    /// Formats the label with the value, such as "Frightened 2".
    pub(super) fn format_label(&self) -> String {
        match self.value {
            Some(value) => format!("{} {value}", self.label),
            None => self.label.clone(),
        }
    }

    pub(in crate::encounter) fn estimate_size(&self) -> usize {
        let ahead_size = match &self.expiry {
            EffectExpiry::Position { ahead, .. } => size_of_val(ahead.as_slice()),
            _ => 0,
        };
        size_of::<Self>() + self.label.len() + ahead_size
    }
}

/// The moment at which an effect ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum EffectExpiry {
    /// When the effect is cleared.
    Cleared,
    /// When this combatant's next turn starts.
    Start(CombatantId),
    /// When this combatant's next turn ends. It becomes `End` when that turn starts.
    NextEnd(CombatantId),
    /// When this turn, which has started, ends.
    End(TurnSlotId),
    /// When `slot` starts its turn in `round`.
    Turn { round: u32, slot: TurnSlotId },
    /// When `round` reaches `count`, after the slots that were `ahead` on that count.
    #[serde(rename = "place")]
    Position {
        round: u32,
        count: InitiativeCount,
        ahead: Vec<TurnSlotId>,
    },
    /// When this round ends.
    RoundEnd(u32),
}

impl EffectExpiry {
    /// Returns the last round in which the effect can be active.
    pub(super) fn get_last_round(&self) -> Option<u32> {
        match self {
            Self::Turn { round, .. } | Self::Position { round, .. } | Self::RoundEnd(round) => {
                Some(*round)
            }
            Self::Cleared | Self::Start(_) | Self::NextEnd(_) | Self::End(_) => None,
        }
    }

    /// Returns the combatant without whose turn the effect would never end.
    pub(crate) fn get_anchor_id(&self) -> Option<CombatantId> {
        match self {
            Self::Start(combatant_id) | Self::NextEnd(combatant_id) => Some(*combatant_id),
            Self::End(slot) => Some(slot.combatant_id),
            Self::Cleared | Self::Turn { .. } | Self::Position { .. } | Self::RoundEnd(_) => None,
        }
    }
}

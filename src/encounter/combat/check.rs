//! A check that waits for an answer. Part of the saved format.

use serde::{Deserialize, Serialize};

use super::hit::Hit;
use crate::creature::DamageType;
use crate::encounter::combat_commands::{SaveRequest, Visibility};
use crate::limits::MAX_NAME_CHARS;
use crate::strings::{equals_ignore_case, is_default};

/// Its dice and its modifier are not stored, because they follow the combatant's current numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PendingCheck {
    /// The logical time of the request, which orders the checks of all combatants.
    pub tick: u32,
    pub cause: CheckCause,
    /// Whether only effects that are hidden from the table cause the check.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gm_only: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum CheckCause {
    /// The GM asked for a save.
    Asked {
        kind: String,
        dc: Option<i32>,
    },
    /// The save decides the share of `hit`.
    Damage {
        save: SaveRequest,
        hit: Hit,
    },
    /// The save ends the applications of the effect `label` that allow it.
    EffectSave {
        label: String,
        save: SaveRequest,
    },
    /// A flat check ends the applications of the effect `label` that deal this type of damage.
    OngoingDamage {
        label: String,
        #[serde(rename = "type")]
        damage_type: Option<DamageType>,
    },
    Concentration {
        dc: i32,
    },
    Dying,
    /// A d6 restores the counter `label`.
    Recharge {
        label: String,
    },
}

impl PendingCheck {
    pub fn is_visible(&self, visibility: Visibility) -> bool {
        visibility == Visibility::All || !self.gm_only
    }

    /// Whether this check makes `older` obsolete.
    pub(super) fn replaces(&self, older: &Self) -> bool {
        use CheckCause::*;

        let has_same_cause = match (&self.cause, &older.cause) {
            (
                Asked { kind, .. },
                Asked {
                    kind: older_kind, ..
                },
            ) => kind == older_kind,
            // Dropping one of these would lose its damage.
            (Damage { .. }, _) => false,
            (
                EffectSave { label, save },
                EffectSave {
                    label: older_label,
                    save: older_save,
                },
            ) => equals_ignore_case(label, older_label) && save == older_save,
            (Concentration { .. }, Concentration { .. }) => true,
            (cause, older_cause) => cause == older_cause,
        };
        has_same_cause && self.gm_only == older.gm_only
    }

    pub(in crate::encounter) fn estimate_size(&self) -> usize {
        let hit_size = match &self.cause {
            CheckCause::Damage { hit, .. } => hit.estimate_size(),
            _ => 0,
        };
        size_of::<Self>() + MAX_NAME_CHARS + hit_size
    }
}

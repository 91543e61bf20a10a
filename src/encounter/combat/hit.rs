//! Damage on its way to one target. [`Hit`] is part of the saved format.

use serde::{Deserialize, Serialize};

use crate::creature::{DamageType, join_types};
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::strings::is_default;

const NONLETHAL_TYPE: &str = "nonlethal";

/// Damage whose dice have been rolled, before the target's defences.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hit {
    pub amount: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub types: Vec<DamageType>,
    #[serde(rename = "critical", skip_serializing_if = "is_default")]
    pub is_critical: bool,
    /// How `amount` came about, such as "halved to 10". Empty if it was typed.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<String>,
    /// Further damage of other types. These parts have none of their own.
    #[serde(rename = "plus", skip_serializing_if = "is_default")]
    pub extra_parts: Vec<Hit>,
}

/// What causes a hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum HitOrigin {
    Command,
    Ongoing,
    /// Further ongoing damage at the same moment, which does not worsen dying again.
    RepeatedOngoing,
}

impl Hit {
    /// Changes the amount, and records `reason` with the result.
    pub(super) fn adjust_amount(&mut self, reason: &str, amount: i32) {
        if self.steps.is_empty() {
            self.steps.push(self.format_amount());
        }
        self.amount = amount.max(0);
        self.steps.push(format!("{reason} → {}", self.amount));
    }

    /// Changes the amount of every part by `scale`, and records `reason` with each result.
    pub(super) fn scale_amounts(&mut self, reason: &str, scale: fn(i32) -> i32) {
        self.adjust_amount(reason, scale(self.amount));
        for part in &mut self.extra_parts {
            part.adjust_amount(reason, scale(part.amount));
        }
    }

    /// Adds the amount of `part`, which has met the defences, and records its steps.
    pub(super) fn merge_part(&mut self, part: &Self) {
        if self.steps.is_empty() {
            self.steps.push(self.format_amount());
        }
        self.steps.push(match part.steps.as_slice() {
            [] => format!("plus {}", part.format_amount()),
            steps => format!("plus {}", steps.join(", ")),
        });
        self.amount = self
            .amount
            .saturating_add(part.amount)
            .min(MAX_NUMBER_MAGNITUDE);
    }

    /// Formats every part, as in "14 piercing plus 7 fire".
    pub(crate) fn format_parts(&self) -> String {
        let parts = std::iter::once(self).chain(&self.extra_parts);
        Vec::from_iter(parts.map(Self::format_amount)).join(" plus ")
    }

    /// Formats the amount with its types, such as "14 slashing magic".
    pub(crate) fn format_amount(&self) -> String {
        if self.types.is_empty() {
            return self.amount.to_string();
        }
        format!("{} {}", self.amount, join_types(&self.types, " "))
    }

    pub(super) fn is_nonlethal(&self) -> bool {
        self.types
            .iter()
            .any(|damage_type| damage_type.as_str() == NONLETHAL_TYPE)
    }

    pub(super) fn estimate_size(&self) -> usize {
        let type_sizes = self
            .types
            .iter()
            .map(|damage_type| damage_type.as_str().len());
        let step_sizes = self.steps.iter().map(String::len);
        type_sizes
            .chain(step_sizes)
            .map(|size| size + size_of::<String>())
            .chain(
                self.extra_parts
                    .iter()
                    .map(|part| size_of::<Self>() + part.estimate_size()),
            )
            .sum()
    }
}

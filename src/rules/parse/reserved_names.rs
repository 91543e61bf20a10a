//! The names that a ruleset's stats and options cannot have.

use crate::rules::keys::{CombatantKey, TableOptionKey};
use crate::rules::ruleset::MODIFIER_VARIABLE;

/// The names that already have a meaning in formulas.
const FORMULA_KEYWORDS: [&str; 3] = ["min", "max", MODIFIER_VARIABLE];

/// Whether a stat or an option may have the name of a built-in key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ReservedNames {
    Reject,
    Allow,
}

impl ReservedNames {
    pub fn rejects_stat_key(self, key: &str) -> bool {
        self == Self::Reject
            && (key.parse().is_ok_and(CombatantKey::is_reserved) || FORMULA_KEYWORDS.contains(&key))
    }

    pub fn rejects_option_key(self, key: &str) -> bool {
        self == Self::Reject && key.parse::<TableOptionKey>().is_ok()
    }
}

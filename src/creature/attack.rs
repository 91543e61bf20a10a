//! An attack of a stat block. Part of the saved format.

use serde::{Deserialize, Serialize};

use super::defences::DamageType;
use crate::dice::Amount;
use crate::strings::is_default;

/// An attack with its printed numbers.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attack {
    /// The name without its count, such as "claws". It cannot contain a colon.
    pub name: String,
    /// How often each of `bonuses` is rolled, such as the 2 of "2 claws".
    #[serde(
        default = "get_default_count",
        skip_serializing_if = "is_default_count"
    )]
    pub count: u32,
    /// The bonus of each roll, such as `[11, 6]`.
    pub bonuses: Vec<i32>,
    /// `None` if a hit deals no damage.
    pub damage: Option<Amount>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage_types: Vec<DamageType>,
    /// Further damage of other types, such as "plus 1d6 fire".
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra_damage: Vec<DamagePart>,
    /// What else a hit does, such as "grab". It cannot contain a colon.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rider: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_ranged: bool,
    /// Whether the attack ignores armour, so that it is not compared with the target's AC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_touch: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub critical: CriticalRange,
}

impl Attack {
    /// Creates a single melee attack that deals no damage.
    pub fn new(name: impl Into<String>, bonuses: Vec<i32>) -> Self {
        Self {
            name: name.into(),
            count: get_default_count(),
            bonuses,
            damage: None,
            damage_types: Vec::new(),
            extra_damage: Vec::new(),
            rider: String::new(),
            is_ranged: false,
            is_touch: false,
            critical: CriticalRange::default(),
        }
    }
}

fn get_default_count() -> u32 {
    1
}

fn is_default_count(count: &u32) -> bool {
    *count == get_default_count()
}

/// A part of a hit that meets defences on its own.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DamagePart {
    pub amount: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub types: Vec<DamageType>,
}

/// The faces that threaten a critical hit, and what such a hit multiplies by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CriticalRange {
    pub min_face: i32,
    pub multiplier: i32,
}

impl Default for CriticalRange {
    fn default() -> Self {
        Self {
            min_face: 20,
            multiplier: 2,
        }
    }
}

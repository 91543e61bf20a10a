//! The types that describe what happens on a turn: checks, counters, attacks and current numbers.

use serde::{Deserialize, Serialize};

use crate::strings::is_default;

/// A roll against a DC that waits for an answer. It never blocks the turn.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckView {
    #[serde(rename = "who")]
    pub roller_name: String,
    /// The key of a save, or `concentration`, `flat`, `recharge` or the game's dying check.
    pub kind: String,
    /// The dice without their modifier, such as "1d20" or "2d20kh1+1d4".
    pub dice: String,
    /// `None` if there is no DC, or if the GM gave it and the viewer is not the GM.
    pub dc: Option<i32>,
    /// The handle to name in the `check` command.
    pub id: String,
    /// The name of the check for display, such as "Reflex save".
    pub label: String,
    /// What the check decides, such as "21 fire damage" or "ends Hold Person". May be empty.
    pub cause: String,
    /// The number of sides of the die that decides the check.
    pub sides: u32,
    /// The number that is added to the dice.
    pub modifier: i32,
}

/// A limited number of uses.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CounterView {
    pub label: String,
    pub left: i32,
    pub max: i32,
    /// When the uses return, in words, such as "recharges on 5 or more".
    pub reset: String,
}

/// An attack with its current numbers.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AttackView {
    pub name: String,
    /// How often each of `bonuses` is rolled.
    pub count: u32,
    pub bonuses: Vec<i32>,
    /// The damage formula, such as "1d8+5". Empty if the attack deals none.
    pub damage: String,
    pub types: Vec<String>,
    /// Everything after the bonuses, such as "1d8+5 slashing plus 1d6 fire, 19-20, grab".
    pub summary: String,
    /// What changes the rolls and the damage. Empty if they are as printed.
    pub why: String,
    /// The damage formulas before any change.
    #[serde(skip)]
    pub(super) printed_formulas: Vec<String>,
}

impl AttackView {
    /// Formats the name with its count, such as "2 claws".
    pub fn format_name(&self) -> String {
        match self.count {
            1 => self.name.clone(),
            count => format!("{count} {}", self.name),
        }
    }
}

/// Why a number differs from the printed one, and what the GM has to judge about it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NumberExplanation {
    /// `ac`, the key of a save, `melee`, `ranged`, `melee-damage`, `ranged-damage` or `max-hp`.
    #[serde(rename = "number")]
    pub key: String,
    /// The name of the number for display, such as "Reflex".
    pub label: String,
    /// The parts of the current value, such as "18 + 1 Haste - 2 Entangled". May be empty.
    pub why: String,
    /// What depends on distance, sight or the attacker, and is therefore not counted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reminders: Vec<String>,
}

//! The types of one row of the turn order.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use strum::Display;

use super::combat_model::{AttackView, CounterView, NumberExplanation};
use super::combatant_ref::CombatantRef;
use crate::encounter::{Health, Life};
use crate::rules::Side;
use crate::strings::is_default;

/// One turn of the order. In the table's view, an NPC's numbers other than its count are empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    pub name: String,
    pub side: Side,
    /// `None` if a roll is pending, or if the combatant always acts first or last.
    pub count: Option<i32>,
    /// The initiative modifier.
    pub modifier: Option<i32>,
    pub status: RowStatus,
    /// The explanation of the row's position, such as "d8 (7) + 1 Swashbuckler".
    pub why: String,
    pub flat_footed: bool,
    /// Whether the combatant has a readied action.
    pub readied: bool,
    /// The remaining action points.
    pub ap: Option<i32>,
    pub hp: Option<i32>,
    /// The current armour class, which is lower while the combatant is flat-footed.
    pub ac: Option<i32>,
    pub effects: Vec<EffectView>,
    /// The handle that addresses the combatant in a command.
    pub id: String,
    /// The 1-based number of this turn among the combatant's turns in a round.
    pub turn: u8,
    /// Whether this turn is the next one.
    pub on_deck: bool,
    /// Whether this is the last opportunity to take a held turn.
    pub last_call: bool,
    /// The number of turns that the combatant has had in this encounter.
    pub turns: u32,
    /// The faces of the initiative roll.
    pub faces: Vec<i32>,
    /// The card that determines the count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card: Option<String>,
    pub max_hp: Option<i32>,
    /// `None` if the combatant has no temporary hit points.
    pub temp_hp: Option<i32>,
    pub wounds: Option<HealthLevel>,
    /// `None` for an NPC in the table's view.
    pub life: Option<Life>,
    /// The nonlethal damage taken, if the viewer may know it.
    pub nonlethal: Option<i32>,
    /// The current bonus of each known save, by key.
    pub saves: BTreeMap<String, i32>,
    pub counters: Vec<CounterView>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub death_successes: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub death_failures: Option<i32>,
    /// The dying value, in a game that has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dying: Option<i32>,
    /// The name of the condition that prevents all action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cannot_act: Option<String>,
    /// The label of the effect that the combatant concentrates on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub concentrating: Option<String>,
    /// The combatant that this one is a companion of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<CombatantRef>,
    /// The time until the combatant is removed, such as "2 rounds".
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires: Option<String>,
    /// One for each number that differs from the printed one, or that has a reminder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub explanations: Vec<NumberExplanation>,
}

impl Row {
    /// Formats the card if there is one, and otherwise the count.
    pub fn format_count(&self) -> Option<String> {
        self.card
            .clone()
            .or_else(|| self.count.map(|count| count.to_string()))
    }
}

/// A [`Row`] with every number, and the fields that only the GM sees.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GmRow {
    #[serde(flatten)]
    pub row: Row,
    /// Whether the combatant is hidden from the table.
    pub hidden: bool,
    /// Whether surprise still affects this turn.
    pub surprised: bool,
    /// The group whose roll the combatant shares.
    pub group: Option<String>,
    pub note: String,
    /// The trigger of the readied action, as the GM or the player described it.
    pub readied_for: String,
    /// The rules that the GM has to apply, and the values that the GM has to supply.
    pub reminders: Vec<String>,
    /// The name by which the table knows the combatant, if it is not `name`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alias: Option<String>,
    /// Each defence in words, such as "DR 10/silver" or "regeneration 5 (suspended)".
    #[serde(default, skip_serializing_if = "is_default")]
    pub defences: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attacks: Vec<AttackView>,
}

impl Deref for GmRow {
    type Target = Row;

    fn deref(&self) -> &Row {
        &self.row
    }
}

/// The progress of a turn in the current round.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RowStatus {
    #[default]
    Waiting,
    Active,
    /// Finished, or not available in this round.
    Done,
    /// Held, to be taken later.
    Holding,
    /// Skipped because the combatant is out of the fight.
    Out,
    /// Without a count until a pending roll is resolved.
    Rolling,
}

/// A coarse measure of hit points, which is all that the table learns of an NPC's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum HealthLevel {
    /// At the maximum.
    Unhurt,
    /// Above half of the maximum.
    Hurt,
    /// At or below half of the maximum.
    Bloodied,
    /// At or below 0.
    Down,
}

impl HealthLevel {
    /// Returns `None` if hit points are not tracked.
    pub(super) fn from_health(health: Health) -> Option<Self> {
        Some(match health.hp? {
            ..=0 => Self::Down,
            hp if hp >= health.max => Self::Unhurt,
            hp if hp > health.max / 2 => Self::Hurt,
            _ => Self::Bloodied,
        })
    }
}

/// The applications of one effect to a combatant, shown once.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EffectView {
    pub label: String,
    /// The remaining duration, such as "2 rounds", if the effect expires and the viewer may know.
    #[serde(rename = "left")]
    pub remaining: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gm_only: bool,
    /// The highest value among the applications.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<i32>,
    /// What the effect does on each turn, such as "1d6 fire damage" or "Will DC 15 ends it".
    #[serde(default, skip_serializing_if = "is_default")]
    pub triggers: Vec<String>,
}

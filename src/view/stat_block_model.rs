//! The types that describe a stat block with its current numbers. They are for the GM alone.

use serde::{Deserialize, Serialize};

use super::combat_model::{AttackView, CounterView};

/// A combatant's stat block.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatBlockView {
    pub name: String,
    /// The handle to name in commands.
    pub id: String,
    pub subtitle: String,
    /// As printed, such as "1/3".
    pub cr: Option<String>,
    /// What the game calls `cr`, such as "CR" or "Level".
    pub rating_label: String,
    pub initiative: Option<i32>,
    pub hp: Option<i32>,
    pub max_hp: Option<i32>,
    pub hit_dice: Option<String>,
    pub ac: Option<i32>,
    /// The printed remarks on the AC, such as "touch 8, flat-footed 29 (+21 natural, -2 size)".
    pub ac_note: String,
    /// The parts of `ac` if it is not as printed, or else empty.
    pub ac_why: String,
    pub abilities: Vec<TestView>,
    pub saves: Vec<TestView>,
    pub skills: Vec<TestView>,
    /// The defences and traits that the engine applies, in words.
    pub defences: Vec<String>,
    /// The attacks that no paragraph describes.
    pub attacks: Vec<AttackView>,
    /// The counters that no paragraph describes.
    pub counters: Vec<CounterView>,
    pub sections: Vec<SectionView>,
}

/// A save, an ability or a skill that the `test` command rolls.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestView {
    pub label: String,
    /// The argument of `test`.
    pub keyword: String,
    /// The current score of an ability, in a game that prints scores.
    pub score: Option<i32>,
    pub modifier: i32,
    /// The parts of `modifier`, and any advantage. Empty if the roll is as printed.
    pub why: String,
    /// What depends on a circumstance, and is therefore not counted.
    pub reminders: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SectionView {
    /// May be empty.
    pub heading: String,
    pub paragraphs: Vec<ParagraphView>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParagraphView {
    /// May be empty.
    pub label: String,
    pub spans: Vec<TextSpan>,
    pub attacks: Vec<AttackView>,
    pub counters: Vec<CounterView>,
}

/// A run of a paragraph's text. Joined, the `text` of the spans is the printed text.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextSpan {
    pub text: String,
    /// `None` for plain text.
    pub action: Option<SpanAction>,
}

/// What the GM can do with a number in a paragraph.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SpanAction {
    /// Roll dice. They are damage if they have a type.
    Dice(DiceView),
    /// Roll a d20 with a bonus, as the `dice` command rolls `formula`.
    Bonus { formula: String, why: String },
    /// Ask for a save against a DC.
    Dc(DcView),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DiceView {
    pub formula: String,
    #[serde(rename = "type")]
    pub damage_type: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DcView {
    /// The current DC.
    pub dc: i32,
    /// The parts of `dc` if it is not as printed, or else empty.
    pub why: String,
    /// The key of the save, if the text names one.
    pub save: Option<String>,
    /// The damage that the save halves, if the text gives any.
    pub damage: Option<DiceView>,
}

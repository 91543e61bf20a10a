//! The `[effects]` table.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::effect_part::EffectPart;
use super::rule_formula::RuleFormula;

/// A condition, a buff or a trait: what `effect` and `with=` do with this label.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct EffectRules {
    /// What sort of thing it is.
    pub kind: EffectKind,
    /// One line that says what it does; by default one that is made from its keys.
    pub summary: String,
    /// The duration that the page suggests.
    pub lasts: Option<UsualDuration>,
    /// Whether the page suggests tying it to its caster's concentration.
    pub concentration: bool,
    /// Its `value` when none is given. Formulas of this entry can use `value`.
    pub value: Option<i32>,
    /// What its `value` stands for, such as "caster level".
    pub value_label: Option<String>,
    /// The stat that holds its `value` when none is given.
    pub value_stat: Option<String>,
    /// What it adds to each number, such as `{ attack = -2, saves = "-value" }`.
    pub adds: IndexMap<String, RuleFormula>,
    /// The type of those bonuses and penalties; by default untyped.
    #[serde(rename = "type")]
    pub bonus_type: Option<String>,
    /// The circumstance in which its changes apply, which makes them reminders that are never counted.
    pub when: Option<String>,
    /// The lowest `value` at which its changes apply.
    pub from_value: Option<i32>,
    /// What an ability score or AC counts as.
    pub sets: IndexMap<String, RuleFormula>,
    /// What stands in for a lower printed AC, before anything is added.
    pub base: IndexMap<String, RuleFormula>,
    /// The lowest AC, after everything is added.
    pub at_least: IndexMap<String, RuleFormula>,
    /// The rolls that are made twice, keeping the better.
    pub advantage: Vec<String>,
    /// The rolls that are made twice, keeping the worse.
    pub disadvantage: Vec<String>,
    /// The saves that fail with no roll.
    pub fails: Vec<String>,
    /// Whether AC is as when flat-footed.
    pub flat_footed: bool,
    /// A reminder to show beside each number.
    pub notes: IndexMap<String, String>,
    /// What else it does to numbers, with another type or under other circumstances.
    pub also: Vec<EffectPart>,
    /// How far its `value` drops as each turn of its bearer ends. It ends at 0.
    pub fades: i32,
    /// The `value` at which its bearer dies.
    pub kills_at: Option<RuleFormula>,
    /// Effects that its bearer counts as having too.
    pub implies: Vec<String>,
    /// Effects that do not count while this one lasts.
    pub replaces: Vec<String>,
    /// Effects that end when this one begins.
    pub dispels: Vec<String>,
    /// Whether its bearer cannot act, which also breaks concentration.
    pub no_actions: bool,
    /// Whether its bearer cannot concentrate.
    pub no_concentration: bool,
    /// Whether it ends when its bearer cannot act.
    pub needs_actions: bool,
    /// Whether it ends when its bearer is unconscious.
    pub needs_consciousness: bool,
    /// Whether it ends with the fight.
    pub fight_only: bool,
    /// Its ongoing damage when none is given.
    pub damage: Option<RuleFormula>,
    /// The type of that damage.
    pub damage_type: Option<String>,
    /// The temporary hit points that it gives as it begins. What is left ends with it.
    pub temp: Option<RuleFormula>,
    /// Types of damage that it halves, or "all".
    pub resists: Vec<String>,
    /// Types of damage that it prevents.
    pub immune: Vec<String>,
    /// How it improves the saves against damage that `damage.evasion` names.
    pub evasion: Option<Evasion>,

    /// How it changes what 0 hit points means.
    pub at_zero: Option<ZeroHitPointTrait>,
    /// What it adds to `falling.limit`.
    pub dying_limit: Option<RuleFormula>,
    /// The rows of a table that is rolled on as its bearer's turn starts.
    pub turn_table: Vec<TurnTableRow>,
    /// A reminder for when its bearer is healed.
    pub when_healed: Option<String>,
    /// A reminder for when it ends.
    pub afterwards: Option<String>,
}

impl EffectRules {
    /// Returns the keys that change numbers, in the form of an element of `also`.
    pub(in crate::rules) fn to_first_part(&self) -> EffectPart {
        EffectPart {
            adds: self.adds.clone(),
            bonus_type: self.bonus_type.clone(),
            when: self.when.clone(),
            from_value: self.from_value,
            sets: self.sets.clone(),
            base: self.base.clone(),
            at_least: self.at_least.clone(),
            advantage: self.advantage.clone(),
            disadvantage: self.disadvantage.clone(),
            fails: self.fails.clone(),
            flat_footed: self.flat_footed,
            notes: self.notes.clone(),
        }
    }
}

/// What sort of thing an effect is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum EffectKind {
    /// A state that the game's rules name.
    #[default]
    Condition,
    /// A spell, a stance or the like.
    Buff,
    /// A lasting ability, which is given with `with=`.
    Trait,
}

/// The duration that an effect usually has.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum UsualDuration {
    /// Until its bearer's next turn starts.
    NextTurn,
    /// This many rounds.
    Rounds(RuleFormula),
    /// This many minutes.
    Minutes(RuleFormula),
    /// This many hours.
    Hours(RuleFormula),
}

/// How a save against damage is improved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[derive(PartialOrd, Ord)]
pub enum Evasion {
    /// A success takes no damage.
    #[default]
    Standard,
    /// A success takes none, and a failure half.
    Improved,
}

/// How a trait changes what 0 hit points means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ZeroHitPointTrait {
    /// Its owner is dead at 0.
    #[default]
    Destroyed,
    /// Its owner stays in the fight below 0, and loses 1 hit point a turn.
    FightsOn,
    /// Its owner stays in the fight below 0, and loses nothing.
    StaysUp,
}

/// One row of a table. The die has as many sides as the last row's `up_to`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TurnTableRow {
    /// The highest face that gives this result.
    pub up_to: u32,
    /// What happens.
    pub result: String,
}

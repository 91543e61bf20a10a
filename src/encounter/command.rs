//! Commands, with every name resolved to an id.

use std::sync::Arc;

use strum::{Display, IntoStaticStr, VariantArray};

use super::combat_commands::{
    AbilityEdit, CheckAnswer, DamageRequest, EffectRequest, RestKind, TimeSpan, Visibility,
};
use super::ids::CombatantId;
use super::roster::combatant::ExtraTurn;
use super::settings::SettingChange;
use super::state::Encounter;
use crate::creature::Details;
use crate::dice::Amount;
use crate::rules::{Card, Ruleset, SheetEdit, Side};

/// An operation on a fight. Each accepted command is one undo step.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Selects the ruleset, then applies `settings`.
    Rules {
        ruleset: Arc<Ruleset>,
        settings: Vec<SettingChange>,
    },
    /// Replaces the ruleset with one that differs only in its catalogue, and keeps the fight.
    Define(Arc<Ruleset>),
    /// Records the id of the ruleset to offer after this fight, and changes nothing in it.
    DeferRules(String),
    /// Changes the table's options.
    Options(Vec<SettingChange>),
    /// Adds combatants.
    Add {
        side: Side,
        /// The name without a number.
        name: String,
        /// The number of numbered copies. `None` adds one combatant without a number.
        copies: Option<Amount>,
        edits: Vec<CombatantEdit>,
    },
    /// Applies all of the commands or none of them, as one undo step.
    Batch(Vec<Command>),
    /// Changes a combatant.
    Set {
        combatant_id: CombatantId,
        edits: Vec<CombatantEdit>,
    },
    /// Removes a combatant from the encounter.
    Remove(CombatantId),
    /// Moves a combatant next to `other_id`, and gives it that combatant's count.
    Move {
        combatant_id: CombatantId,
        placement: Placement,
        other_id: CombatantId,
    },
    /// Starts the fight.
    Start,
    /// Applies the command that adds a library item, and starts the fight, as one undo step.
    StartPrepared(Box<Command>),
    /// Names a fight that has not started after the prepared encounter that was added to it.
    NameFight(String),
    /// Gives the party what it has gained in another fight, from that fight's
    /// [`build_party_encounter`](Encounter::build_party_encounter).
    UpdateParty(Arc<Encounter>),
    /// Ends the fight, and keeps only the PCs and their companions.
    End,
    /// Resolves the pending roll of a combatant or of its group.
    Roll {
        combatant_id: CombatantId,
        input: RollInput,
    },
    /// Resolves all pending rolls with the program's dice. A player's command lists its PCs, which
    /// restricts it to their rolls that are not secret.
    RollAll(Option<Vec<CombatantId>>),
    /// Discards a roll, which becomes pending again.
    Reroll(CombatantId),
    /// Resolves a tie without dice. The combatants are listed first to last.
    Choose(Vec<CombatantId>),
    /// Records that the active combatant has acted.
    Act,
    /// Ends the active turn.
    Next,
    /// Holds the active turn for later.
    Hold,
    /// Takes a held, tied or picked turn.
    Go {
        combatant_id: CombatantId,
        timing: GoTiming,
    },
    /// Readies an action for the active combatant, with a note that may be empty.
    Ready(String),
    /// Fires a readied action.
    Trigger(CombatantId),
    /// Moves a PC to a later count for this round.
    Lower {
        combatant_id: CombatantId,
        target: LowerTarget,
    },
    /// Swaps the counts of the active combatant and `other_id`.
    Swap {
        other_id: CombatantId,
        /// Selects among the turns of `other_id`. `None` selects the earliest that is eligible.
        count: Option<i32>,
    },
    /// Returns the discarded cards to the deck.
    Shuffle,
    /// Spends action points.
    Spend {
        combatant_id: CombatantId,
        points: i32,
    },
    /// Deals damage to each target.
    Damage(DamageRequest),
    /// Restores hit points to each target, up to its maximum.
    Heal {
        target_ids: Vec<CombatantId>,
        amount: Amount,
    },
    /// Gives temporary hit points to each target, which keeps the larger pool.
    Temp {
        target_ids: Vec<CombatantId>,
        amount: Amount,
    },
    /// Applies an effect to each target.
    Effect(EffectRequest),
    /// Ends every application of the effect that has `label`.
    Clear {
        target_ids: Vec<CombatantId>,
        label: String,
    },
    /// Asks each target for a save.
    Ask {
        target_ids: Vec<CombatantId>,
        /// A key of the ruleset's `[saves]`.
        kind: String,
        dc: Option<i32>,
    },
    /// Answers a combatant's oldest pending check.
    Check {
        combatant_id: CombatantId,
        answer: CheckAnswer,
        /// `Public` in a player's command.
        scope: Visibility,
    },
    /// Rolls an attack and its damage. It deals no damage, and undo passes over it.
    Attack {
        combatant_id: CombatantId,
        /// The name of the attack, or a prefix that only it has.
        attack_name: String,
        target_id: Option<CombatantId>,
        /// The 1-based number of the one bonus to roll, once. `None` makes every roll of the attack.
        roll_number: Option<usize>,
    },
    /// Rolls a save, an ability check or a skill check for the GM's log. Undo passes over it.
    Test {
        combatant_id: CombatantId,
        /// The stat of the save, the key of the ability, or a prefix of a name that only it has.
        test_name: String,
    },
    /// Makes a dying combatant stable.
    Stabilize(CombatantId),
    /// Spends uses of a counter. A negative `use_count` returns uses.
    Use {
        combatant_id: CombatantId,
        /// The label of the counter, or a prefix that only it has.
        label: String,
        use_count: i32,
    },
    /// Rolls dice for the log. Undo passes over it.
    Dice {
        amount: Amount,
        /// The character of the player who rolls, which makes the roll public.
        roller_id: Option<CombatantId>,
    },
    /// Lets time pass between fights.
    Wait(TimeSpan),
    /// Lets the party rest between fights.
    Rest(RestKind),
    /// Reverts the last command.
    Undo,
    /// Reapplies the last reverted command.
    Redo,
}

impl Command {
    /// Lists the combatants that the command refers to, except those nested in a batch.
    pub(super) fn list_combatant_ids(&self) -> Vec<CombatantId> {
        match self {
            Self::Move {
                combatant_id,
                other_id,
                ..
            }
            | Self::Lower {
                combatant_id,
                target: LowerTarget::After(other_id),
            }
            | Self::Attack {
                combatant_id,
                target_id: Some(other_id),
                ..
            } => vec![*combatant_id, *other_id],
            Self::Set { combatant_id, .. }
            | Self::Remove(combatant_id)
            | Self::Roll { combatant_id, .. }
            | Self::Reroll(combatant_id)
            | Self::Go { combatant_id, .. }
            | Self::Trigger(combatant_id)
            | Self::Lower { combatant_id, .. }
            | Self::Spend { combatant_id, .. }
            | Self::Check { combatant_id, .. }
            | Self::Attack { combatant_id, .. }
            | Self::Test { combatant_id, .. }
            | Self::Stabilize(combatant_id)
            | Self::Use { combatant_id, .. } => vec![*combatant_id],
            Self::Swap { other_id, .. } => vec![*other_id],
            Self::Dice { roller_id, .. } => Vec::from_iter(*roller_id),
            Self::Effect(request) => request.list_combatant_ids(),
            Self::RollAll(Some(target_ids))
            | Self::Choose(target_ids)
            | Self::Damage(DamageRequest { target_ids, .. })
            | Self::Heal { target_ids, .. }
            | Self::Temp { target_ids, .. }
            | Self::Clear { target_ids, .. }
            | Self::Ask { target_ids, .. } => target_ids.clone(),
            Self::Rules { .. }
            | Self::Define(_)
            | Self::Options(_)
            | Self::Add { .. }
            | Self::Batch(_)
            | Self::DeferRules(_)
            | Self::StartPrepared(_)
            | Self::NameFight(_)
            | Self::UpdateParty(_)
            | Self::Start
            | Self::End
            | Self::RollAll(None)
            | Self::Act
            | Self::Next
            | Self::Hold
            | Self::Ready(_)
            | Self::Shuffle
            | Self::Wait(_)
            | Self::Rest(_)
            | Self::Undo
            | Self::Redo => Vec::new(),
        }
    }

    /// Whether the command only rolls dice. It is logged, but undo and redo pass over it.
    pub fn is_roll_only(&self) -> bool {
        matches!(
            self,
            Self::Dice { .. } | Self::Attack { .. } | Self::Test { .. }
        )
    }

    /// Whether the command belongs to the next encounter when it is given after `end`.
    pub fn opens_next_encounter(&self) -> bool {
        match self {
            Self::Batch(commands) => commands.iter().any(Self::opens_next_encounter),
            Self::Add { .. } | Self::Start | Self::StartPrepared(_) | Self::Rules { .. } => true,
            _ => false,
        }
    }
}

/// One change to a combatant. `None` clears the value.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum CombatantEdit {
    /// A change to the stats, catalogue entries or bonuses.
    Sheet(SheetEdit),
    Name(String),
    Side(Side),
    /// The current hit points. The maximum is raised to match if it is lower.
    Hp(Option<Amount>),
    MaxHp(Option<Amount>),
    /// Current and maximum hit points, rolled from the Hit Dice of its details.
    RolledHp,
    /// The temporary hit points.
    Temp(Amount),
    Ac(Option<i32>),
    /// The printed flat-footed armour class.
    FlatAc(Option<i32>),
    /// The group whose initiative roll the combatant shares.
    Group(Option<String>),
    /// Whether the combatant is hidden from the table.
    Hidden(bool),
    Surprised(bool),
    /// The GM's private note.
    Note(String),
    /// The turns that follow the first in each round.
    ExtraTurns(Vec<ExtraTurn>),
    /// The GM's override of the initiative count.
    Count(Option<i32>),
    /// The GM's override of whether the combatant is out.
    Out(Option<bool>),
    /// A change to the defences, counters or attacks.
    Ability(AbilityEdit),
    /// The combatant that this one is a companion of.
    Owner(Option<CombatantId>),
    /// Like `Owner`, for an owner that an earlier command of the same batch adds.
    OwnerNamed(String),
    /// The number of rounds after which the combatant is removed.
    Expires(Option<Amount>),
    /// The name by which the table knows an NPC.
    Alias(Option<String>),
    /// The details of its stat block, which no key spells.
    Details(Arc<Details>),
}

/// The source of a roll's result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum RollInput {
    /// The faces of real dice.
    Faces(Vec<i32>),
    /// The total of real dice, including the modifier.
    Total(i32),
    /// Real cards: all that were drawn, or only the one that is kept.
    Cards(Vec<Card>),
    /// The program's dice or deck.
    Program,
}

/// A position relative to another turn in the order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Placement {
    Before,
    After,
}

/// When a combatant takes the turn that it asks for with [`Command::Go`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GoTiming {
    /// At once, unless the active combatant has acted.
    Now,
    /// After the active turn.
    Next,
}

/// The count that [`Command::Lower`] moves to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LowerTarget {
    /// This count.
    To(i32),
    /// The earliest count that comes after this combatant.
    After(CombatantId),
}

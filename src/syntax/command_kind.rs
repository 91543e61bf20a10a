//! The command keywords and their properties.
//!
//! Every method matches exhaustively, so the compiler lists what a new command has to define.

use strum::{Display, EnumIter, IntoEnumIterator, IntoStaticStr, VariantArray};

use crate::rules::Ruleset;
use crate::rules::schema::HoldKeyword;

/// The first token of a command line. The variants are in the order that help lists them.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumIter, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum CommandKind {
    Rules,
    Option,
    Add,
    Set,
    Unset,
    Define,
    Remove,
    Rename,
    Move,
    Start,
    Roll,
    Draw,
    Shuffle,
    Reroll,
    Choose,
    Next,
    Act,
    Pass,
    Delay,
    Hold,
    Go,
    Ready,
    Trigger,
    Lower,
    Swap,
    Spend,
    Damage,
    Heal,
    Temp,
    Effect,
    Clear,
    Ask,
    Check,
    Attack,
    Test,
    Stabilize,
    Use,
    Dice,
    Undo,
    Redo,
    End,
    Wait,
    Rest,
}

impl CommandKind {
    /// Finds the command whose keyword is `token`, ignoring ASCII case.
    pub fn from_keyword(token: &str) -> Option<Self> {
        Self::iter().find(|kind| kind.get_keyword().eq_ignore_ascii_case(token))
    }

    /// Returns the command that resolves a pending roll in `rules`: `draw` or `roll`.
    pub fn for_roll(rules: &Ruleset) -> Self {
        match rules.get_deck() {
            Some(_) => Self::Draw,
            None => Self::Roll,
        }
    }

    /// Returns the command that holds a turn in `rules`, if turns can be held.
    pub fn for_hold(rules: &Ruleset) -> Option<Self> {
        Some(match rules.hold.as_ref()?.word {
            HoldKeyword::Pass => Self::Pass,
            HoldKeyword::Delay => Self::Delay,
            HoldKeyword::Hold => Self::Hold,
        })
    }

    /// Lists the commands that exist in `rules`.
    pub fn list_available(rules: &Ruleset) -> impl Iterator<Item = Self> {
        Self::iter().filter(|kind| kind.is_available(rules))
    }

    /// Returns the lowercase keyword.
    pub fn get_keyword(self) -> &'static str {
        self.into()
    }

    /// Returns whether the command exists in `rules`.
    pub fn is_available(self, rules: &Ruleset) -> bool {
        match self {
            Self::Draw | Self::Shuffle => rules.get_deck().is_some(),
            Self::Choose => rules.ties.roll_off.is_some(),
            Self::Pass | Self::Delay | Self::Hold => Self::for_hold(rules) == Some(self),
            Self::Ready | Self::Trigger => rules.order.ready.is_some(),
            Self::Lower => rules.order.lower,
            Self::Swap => rules.order.swap,
            Self::Spend => rules.order.points.is_some(),
            Self::Ask | Self::Test => !rules.get_combat_rules().saves.is_empty(),
            Self::Attack => rules.get_combat_rules().attacks.is_some(),
            Self::Stabilize => rules.get_combat_rules().falling.is_some(),
            Self::Rules
            | Self::Option
            | Self::Add
            | Self::Set
            | Self::Unset
            | Self::Define
            | Self::Remove
            | Self::Rename
            | Self::Move
            | Self::Start
            | Self::Roll
            | Self::Reroll
            | Self::Next
            | Self::Act
            | Self::Go
            | Self::Damage
            | Self::Heal
            | Self::Temp
            | Self::Effect
            | Self::Clear
            | Self::Check
            | Self::Use
            | Self::Dice
            | Self::Undo
            | Self::Redo
            | Self::End
            | Self::Wait
            | Self::Rest => true,
        }
    }

    /// Returns whether a player is refused the command regardless of its arguments.
    ///
    /// [`authorize_command`](crate::view::authorize_command) decides on the other commands.
    pub fn is_gm_only(self) -> bool {
        match self {
            Self::Rules
            | Self::Option
            | Self::Add
            | Self::Define
            | Self::Remove
            | Self::Rename
            | Self::Move
            | Self::Start
            | Self::Shuffle
            | Self::Reroll
            | Self::Ask
            | Self::Attack
            | Self::Test
            | Self::Stabilize
            | Self::Undo
            | Self::Redo
            | Self::End
            | Self::Wait
            | Self::Rest => true,
            Self::Set
            | Self::Unset
            | Self::Roll
            | Self::Draw
            | Self::Choose
            | Self::Next
            | Self::Act
            | Self::Pass
            | Self::Delay
            | Self::Hold
            | Self::Go
            | Self::Ready
            | Self::Trigger
            | Self::Lower
            | Self::Swap
            | Self::Spend
            | Self::Damage
            | Self::Heal
            | Self::Temp
            | Self::Effect
            | Self::Clear
            | Self::Check
            | Self::Use
            | Self::Dice => false,
        }
    }

    /// Formats the keyword with the syntax of its arguments, such as `spend NAME N`.
    pub fn format_usage(self) -> String {
        match self.get_argument_syntax() {
            Some(arguments) => format!("{self} {arguments}"),
            None => self.to_string(),
        }
    }

    /// Returns the syntax of the arguments, or `None` if the command takes none.
    pub(crate) fn get_argument_syntax(self) -> Option<&'static str> {
        Some(match self {
            Self::Rules => "ID [OPTION=VALUE]...",
            Self::Option => "OPTION=VALUE...",
            Self::Add => "pc|ally|enemy|event NAME [xN] [KEY=VALUE]...",
            Self::Set | Self::Define => "NAME KEY=VALUE...",
            Self::Unset => "NAME KEY[=VALUE]...",
            Self::Remove | Self::Reroll | Self::Trigger | Self::Stabilize => "NAME",
            Self::Rename => "NAME NEW",
            Self::Move => "NAME before|after OTHER",
            Self::Roll => "[NAME [FACE... | total=N]]",
            Self::Draw => "[NAME [CARD...]]",
            Self::Choose => "NAME NAME...",
            Self::Go => "NAME [next]",
            Self::Ready => "[\"NOTE\"]",
            Self::Lower => "NAME COUNT | after OTHER",
            Self::Swap => "OTHER [COUNT]",
            Self::Spend => "NAME N",
            Self::Damage => "NAME... AMOUNT [KEY=VALUE]...",
            Self::Heal | Self::Temp => "NAME... AMOUNT",
            Self::Effect => {
                "NAME... LABEL [rounds=N | until=start:WHO | until=end:WHO] [KEY=VALUE]..."
            }
            Self::Clear => "NAME... LABEL",
            Self::Ask => "NAME... KIND [dc=N]",
            Self::Check => "NAME [FACE | total=N | pass | fail | skip]",
            Self::Attack => "NAME ATTACK [TARGET] [roll=N]",
            Self::Test => "NAME SAVE|ABILITY|SKILL",
            Self::Use => "NAME COUNTER [N]",
            Self::Dice => "FORMULA",
            Self::Wait => "N rounds|minutes|hours",
            Self::Rest => "[short|long]",
            Self::Start
            | Self::Shuffle
            | Self::Next
            | Self::Act
            | Self::Pass
            | Self::Delay
            | Self::Hold
            | Self::Undo
            | Self::Redo
            | Self::End => return None,
        })
    }

    /// Returns the one-line description that help shows.
    pub fn get_description(self) -> &'static str {
        match self {
            Self::Rules => "pick the game",
            Self::Option => "change auto, npc-rolls, secret or the game's own options",
            Self::Add => "add combatants",
            Self::Set => "change a combatant",
            Self::Unset => "take back a key, an entry or a bonus",
            Self::Define => "add an entry to this table's catalogue: bonus=2 type=luck",
            Self::Remove => "take a combatant out of the encounter",
            Self::Rename => "change a name",
            Self::Move => "put one beside another, on that one's count",
            Self::Start => "start the fight",
            Self::Roll => "pay a roll with real dice; without them the program rolls",
            Self::Draw => "say which real card was drawn; without one the program deals",
            Self::Shuffle => "put the cards that nobody holds back in the deck",
            Self::Reroll => "throw out a roll",
            Self::Choose => "settle a tie without dice, first to last",
            Self::Next => "end the turn",
            Self::Act => "the one who is up has acted",
            Self::Pass | Self::Delay | Self::Hold => "the one who is up holds the turn for later",
            Self::Go => "take a held or tied turn, or be picked",
            Self::Ready => "ready an action, which ends the turn",
            Self::Trigger => "fire a readied action",
            Self::Lower => "take a later count for this round",
            Self::Swap => "the one who is up waits, taking a later one's count",
            Self::Spend => "spend action points",
            Self::Damage => "take hit points",
            Self::Heal => "give hit points back, up to the maximum",
            Self::Temp => "give temporary hit points; the larger pool stays",
            Self::Effect => "begin an effect",
            Self::Clear => "end an effect",
            Self::Ask => "ask for a save",
            Self::Check => "answer the oldest check; without an answer the program rolls",
            Self::Attack => "roll an attack and its damage, and deal none",
            Self::Test => "roll a save, an ability or a skill, for you alone",
            Self::Stabilize => "give first aid to one who is dying",
            Self::Use => "spend uses of a counter; -1 gives one back",
            Self::Dice => "roll dice for the log, such as 2d6+3",
            Self::Undo => "take back the last command",
            Self::Redo => "bring it back, with the same dice",
            Self::End => "end the fight, and keep the PCs for the next",
            Self::Wait => "let time pass between fights",
            Self::Rest => "rest between fights: 8 hours, or 1 if short",
        }
    }
}

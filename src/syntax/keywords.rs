//! The keywords that appear in arguments, shared by the parser, the formatter and completion.

use strum::{Display, IntoStaticStr, VariantArray};

/// Separates the keys that a printed total includes from the keys that are added to it.
/// Saved libraries contain this keyword.
pub const SEPARATOR: &str = "then";
/// `go NAME next`
pub const GO_NEXT: &str = "next";
/// `lower NAME after OTHER`
pub const LOWER_AFTER: &str = "after";
/// `roll NAME total=N`
pub const ROLL_TOTAL: &str = "total";
/// `ask NAME KIND dc=N`
pub const ASK_DC: &str = "dc";
/// `check NAME skip`
pub const CHECK_SKIP: &str = "skip";
/// `attack=NAME:BONUS:DAMAGE:ranged`
pub const ATTACK_RANGED: &str = "ranged";
/// `attack=NAME:BONUS:DAMAGE:touch`
pub const ATTACK_TOUCH: &str = "touch";
/// `attack=NAME:BONUS:-`
pub const ATTACK_NO_DAMAGE: &str = "-";
/// `attack="NAME:BONUS:DAMAGE:plus AMOUNT TYPE"`
pub const ATTACK_EXTRA_DAMAGE: &str = "plus";
/// `attack="NAME:BONUS:DAMAGE:with TEXT"`
pub const ATTACK_RIDER: &str = "with";
/// `attack NAME ATTACK roll=N`
pub const ATTACK_ROLL: &str = "roll";
/// `hp=roll`
pub const HP_ROLL: &str = "roll";

/// A key of the `effect` command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum EffectKey {
    Rounds,
    Minutes,
    Hours,
    Until,
    Value,
    From,
    Damage,
    Heal,
    Save,
    Concentration,
    Hidden,
}

/// A key of the `damage` command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum DamageKey {
    Type,
    Plus,
    Half,
    Save,
    Crit,
}

/// The `RESET` of `counter=LABEL:MAX:RESET`, unless it is a number of rounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum ResetKeyword {
    Turn,
    Round,
    Fight,
    Short,
    Long,
    /// Followed by the lowest face that recharges, as in `recharge5`.
    Recharge,
    Never,
}

/// The `start` or `end` of `until=start:NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum TurnBoundary {
    Start,
    End,
}

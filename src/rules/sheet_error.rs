//! The reasons for which an edit to a sheet is rejected.

use super::sheet::Bonus;
use super::side::Side;
use super::stat::StatRangeError;
use crate::limits::MAX_ITEMS_PER_COMBATANT;
use crate::strings;

/// The reason why [`Sheet::edited`](crate::rules::Sheet::edited) rejected an edit.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SheetError {
    /// The ruleset has no stat `key`.
    #[error("{ruleset_name} has no stat `{key}`")]
    UnknownStat { key: String, ruleset_name: String },
    /// The stat `key` does not apply to `side`.
    #[error("{} has no `{key}` in {ruleset_name}", describe_side(*side))]
    InapplicableStat {
        key: String,
        side: Side,
        ruleset_name: String,
    },
    /// The stat `key` is required, so it cannot be unset.
    #[error("{} must have `{key}`", describe_side(*side))]
    RequiredStat { key: String, side: Side },
    /// A stat's value is outside its range.
    #[error(transparent)]
    StatOutOfRange(#[from] StatRangeError),
    /// The catalogue has no entry `name`.
    #[error(
        "{ruleset_name} has no entry `{name}`{}",
        format_suggestions(name, similar_names)
    )]
    UnknownEntry {
        name: String,
        ruleset_name: String,
        similar_names: Vec<String>,
    },
    /// The sheet does not have the entry `name`.
    #[error(
        "`{name}` is not among its entries{}",
        format_suggestions(name, similar_names)
    )]
    MissingEntry {
        name: String,
        similar_names: Vec<String>,
    },
    /// The entry has no switch, or none with the given number.
    #[error("{entry_name} has no such circumstance to switch")]
    UnknownSwitch { entry_name: String },
    /// No count formula for `side` uses the modifier.
    #[error("{} has no modifier for a bonus to add to in {ruleset_name}", describe_side(*side))]
    NoModifier { side: Side, ruleset_name: String },
    /// The absolute value of a bonus exceeds `max_magnitude`.
    #[error("a bonus is within {max_magnitude} of zero")]
    BonusOutOfRange { max_magnitude: i32 },
    /// The sheet does not have the bonus to be removed.
    #[error("there is no bonus {0} to take back")]
    MissingBonus(Bonus),
    /// The sheet would have more than [`MAX_ITEMS_PER_COMBATANT`] entries, or as many bonuses.
    #[error(
        "a combatant has at most {MAX_ITEMS_PER_COMBATANT} entries \
         and {MAX_ITEMS_PER_COMBATANT} bonuses"
    )]
    TooManyItems,
    /// The sheet would act both first and last.
    #[error("nobody can act both first and last")]
    ConflictingPositions,
}

fn describe_side(side: Side) -> &'static str {
    match side {
        Side::Pc => "a PC",
        Side::Ally | Side::Enemy => "an NPC",
        Side::Event => "an event",
    }
}

fn format_suggestions(name: &str, similar_names: &[String]) -> String {
    strings::format_suggestions(name, similar_names.iter().map(String::as_str))
}

//! Errors that skip one record and let the rest of the file be imported.

use super::number_parser::NumberParseError;
use super::text::format_excerpt;
use crate::encounter::Refusal;
use crate::limits;
use crate::rules::StatRangeError;

/// The reason why a row, stat block, JSON record or worksheet is skipped.
///
/// Each message follows "line 3 (Bog Imp) is left out: ". Fields that quote the file hold excerpts.
#[derive(Debug, thiserror::Error)]
pub(super) enum RecordError {
    // Any format.
    #[error("it has no name")]
    MissingName,
    #[error("{label} `{text}` {source}")]
    InvalidNumber {
        label: String,
        text: String,
        source: NumberParseError,
    },
    #[error(
        "a combatant has at most {} turns a round",
        limits::MAX_TURNS_PER_ROUND
    )]
    TooManyTurns,

    #[error(
        "it lists more than {} unknown entries",
        limits::MAX_ITEMS_PER_COMBATANT
    )]
    TooManyUnknownEntries,
    #[error("it is larger than {} MB", limits::MAX_RECORD_BYTES >> 20)]
    RecordTooLarge,
    #[error(transparent)]
    StatOutOfRange(#[from] StatRangeError),
    /// The engine would refuse to add the creature to a fight.
    #[error(transparent)]
    Refused(#[from] Refusal),

    // Pathfinder stat blocks.
    #[error("it has no Init, Dex, hp or AC")]
    MissingStats,
    #[error(
        "a stat block has at most {} kB of text",
        limits::MAX_DETAILS_BYTES >> 10
    )]
    TooMuchText,
    #[error("it is not a Pathfinder 1e character")]
    NotPathfinderCharacter,

    // Pathbuilder.
    #[error("it has no level")]
    MissingLevel,

    // Obsidian.
    #[error("its YAML is broken: {0}")]
    InvalidYaml(String),
    #[error("its layout `{0}` is for a game that is not read")]
    UnknownLayout(String),
    #[error("it only refers to `{0}`; import the note that has those stats")]
    BestiaryReference(String),

    // Tables.
    #[error("it is above the header")]
    AboveHeader,
    #[error("it adds up the other rows")]
    TotalRow,
    #[error("a quote is not closed, so it runs on over {line_count} lines")]
    UnclosedQuote { line_count: usize },
    #[error("it has more cells than the header; a cell with the separator in it needs \"quotes\"")]
    TooManyCells,
    #[error("{heading} `{text}` is a modifier; give the score, or an Init")]
    SignedAbilityScore { heading: String, text: String },
    #[error("{heading} `{text}` is not pc, ally, enemy or event")]
    UnknownSide { heading: String, text: String },
    #[error("an event needs its count under Init")]
    MissingEventCount,
    #[error("it is hidden")]
    HiddenWorksheet,
    #[error("it has no Name column")]
    MissingNameColumn,

    // JSON.
    #[error("it is not a JSON object")]
    NotJsonObject,
    #[error("its JSON is broken: {0}")]
    InvalidJson(serde_json::Error),
    #[error("it is a copy of {name}, which is not in this file")]
    MissingOriginal { name: String },
    #[error("it is a copy with a change that is not read: {change}")]
    UnsupportedCopy { change: String },
    #[error("it is a copy of too many or too large other creatures")]
    CopyTooLarge,
    #[error("it has no stats in a form that is read")]
    UnknownRecordFormat,
    #[error("it has no stat block")]
    MissingStatBlock,
    #[error("an encounter holds at most {} combatants", limits::MAX_COMBATANTS)]
    TooManyCombatants,
    #[error("nobody is in it")]
    EmptyEncounter,
}

impl RecordError {
    /// Reports that `text`, the value of the field or column `label`, failed to parse as a number.
    pub fn from_invalid_number(label: &str, text: &str, source: NumberParseError) -> Self {
        Self::InvalidNumber {
            label: format_excerpt(label),
            text: format_excerpt(text),
            source,
        }
    }
}

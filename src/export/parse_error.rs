//! Errors in an export file.

use super::format::FORMAT_VERSION;
use crate::encoding::strip_control_characters;
use crate::encounter::{ErrorCode, Refusal};
use crate::rules::Faults;

/// The reason why a file is not a usable export.
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    /// A later release wrote the file.
    #[error(
        "this export is from a newer ondeck (format {found_version}; this one reads up to \
         {FORMAT_VERSION})"
    )]
    UnsupportedVersion { found_version: u32 },

    /// Decoding the file would take too much memory.
    #[error("this export is too large: it has {count} {unit}, and at most {limit} are read")]
    TooLarge {
        count: usize,
        limit: usize,
        unit: &'static str,
    },

    /// The file is not what any release writes. The message may quote it, so it is sanitized.
    #[error("this export is damaged: {}", strip_control_characters(&.0.to_string()))]
    Corrupt(#[from] Corruption),
}

/// What is wrong with a corrupt export.
#[derive(Debug, thiserror::Error)]
pub enum Corruption {
    #[error(transparent)]
    InvalidJson(#[from] serde_json::Error),
    /// A part is not valid JSON, or has an unknown key or a value of the wrong type.
    #[error("{part}: {source}")]
    InvalidPart {
        part: String,
        source: serde_json::Error,
    },
    #[error("{part} was changed or removed after the export was made")]
    ChecksumMismatch { part: String },
    #[error("its header does not match its list of checksums")]
    InvalidHeader,
    #[error(transparent)]
    InvalidRuleset(Faults),
    /// The name of a table or of a library item is invalid.
    #[error(transparent)]
    InvalidName(Refusal),
    #[error("it holds control characters")]
    ControlCharacters,
    /// A step's ruleset index is out of range.
    #[error("a ruleset is missing")]
    MissingRuleset,
    /// A fight's base entry is not a step with a ruleset.
    #[error("a fight has no rules")]
    InvalidBaseStep,
    /// A fight's index is out of range, or its journal cannot be replayed.
    #[error("a fight of {table_name} does not add up")]
    InconsistentFight {
        table_name: String,
        #[source]
        source: Option<Box<dyn std::error::Error + Send + Sync>>,
    },
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        Self {
            code: ErrorCode::BadValue,
            message: error.to_string(),
        }
    }
}

//! The error that a command returns.

use serde::{Deserialize, Serialize};

use crate::rules::{RulesetLoadError, SheetError};

/// The machine-readable category of a [`Refusal`]. The serialized names are stable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The line does not follow the grammar.
    Syntax,
    /// The command, key, option or ruleset does not exist, or this ruleset lacks it.
    UnknownWord,
    /// No combatant or effect has the name.
    UnknownName,
    /// The name matches more than one combatant or library item.
    Ambiguous,
    /// Another combatant has the name.
    NameTaken,
    /// The value is out of range or has the wrong type.
    BadValue,
    /// The combatant has no pending roll.
    NotOwed,
    /// The rules do not allow the command in the current state.
    NotNow,
    /// The input exceeds one of the [`limits`](crate::limits).
    Limit,
    /// The sender's role does not allow the command.
    Forbidden,
    /// A player must wait for the GM.
    GmNotReady,
}

/// The reason why a command was rejected. A rejected command changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: ErrorCode,
    /// The explanation for the user, in the game's terms.
    pub message: String,
}

impl From<SheetError> for Refusal {
    fn from(error: SheetError) -> Self {
        Self {
            code: ErrorCode::BadValue,
            message: error.to_string(),
        }
    }
}

impl From<RulesetLoadError> for Refusal {
    fn from(error: RulesetLoadError) -> Self {
        Self {
            code: ErrorCode::UnknownWord,
            message: error.to_string(),
        }
    }
}

/// Returns early with a [`Refusal`] that has the given code and formatted message.
///
/// A player may receive the message, so it must name no combatant other than those in the command
/// and the active one.
macro_rules! return_error {
    ($code:ident, $($message:tt)*) => {
        return Err($crate::encounter::Refusal {
            code: $crate::encounter::ErrorCode::$code,
            message: format!($($message)*),
        })
    };
}
pub(crate) use return_error;

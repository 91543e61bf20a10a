//! What to do when something is saved under a name that is taken.

use serde::{Deserialize, Serialize};

/// The choice between a saved item or ruleset and a different one with the same name.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ConflictPolicy {
    /// Overwrites the saved one.
    Replace,
    /// Saves the new one under the name with a numeric suffix.
    KeepBoth,
}

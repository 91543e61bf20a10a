//! How much of a counter is spent. Part of the saved format.

use serde::{Deserialize, Serialize};

use crate::strings::is_default;

/// A counter that has all of its uses has no `CounterUsage`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CounterUsage {
    pub label: String,
    #[serde(rename = "used")]
    pub used_count: i32,
    /// For a counter with a cooldown, the turns that have to start before its uses return.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns_left: i32,
}

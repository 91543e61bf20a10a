//! A reference from one part of a view to a combatant.

use serde::{Deserialize, Serialize};

/// The name of a combatant or a group, with the handle that addresses it in a command.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CombatantRef {
    pub name: String,
    /// The handle, such as `@3`.
    pub id: String,
}

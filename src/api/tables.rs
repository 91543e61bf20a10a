//! Requests and responses for tables, their fights and their tokens.

use serde::{Deserialize, Serialize};

use crate::encounter::Event;
use crate::store::{Revision, TableId};
use crate::strings::is_default;
use crate::table::RoleSnapshot;

/// The body of a successful response that has no data: `{}`.
#[derive(Debug, Serialize, Deserialize)]
pub struct EmptyResponse {}

/// A table as one viewer sees it.
#[derive(Debug, Serialize, Deserialize)]
pub struct ViewResponse<V> {
    /// Increases with every accepted command, including `undo`.
    pub revision: Revision,
    pub view: V,
    /// The events of the command that was applied, as far as the viewer may know them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(flatten)]
    pub context: ViewContext,
}

/// What a viewer is told besides the view.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewContext {
    /// For a player or a spectator, the end of the public log, oldest first.
    #[serde(rename = "log", skip_serializing_if = "is_default")]
    pub public_log: Vec<Event>,
    /// For the GM, the automatic events since the last turn ended, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub turn_events: Vec<Event>,
    /// For the GM between fights, whether `rules ID` would bring in another version of the ruleset.
    #[serde(rename = "rules_outdated", skip_serializing_if = "is_default")]
    pub has_outdated_rules: bool,
}

impl From<&RoleSnapshot> for ViewContext {
    fn from(snapshot: &RoleSnapshot) -> Self {
        match snapshot {
            RoleSnapshot::Gm(snapshot) => Self {
                turn_events: snapshot.get_turn_events().to_vec(),
                has_outdated_rules: snapshot.has_outdated_rules(),
                ..Self::default()
            },
            RoleSnapshot::Player(snapshot) => Self {
                public_log: snapshot.get_public_log().iter().rev().cloned().collect(),
                ..Self::default()
            },
        }
    }
}

/// Creates a table.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CreateTableRequest {
    pub name: Option<String>,
    /// A ruleset id, optionally followed by table options.
    pub rules: Option<String>,
    /// The id of a sample fight to start from. It takes precedence over `rules`.
    pub sample: Option<String>,
}

/// The parts of a table's link. It has no `Debug`, because it holds a token.
#[derive(Serialize, Deserialize)]
pub struct TableLinkResponse {
    pub id: TableId,
    /// The token that permits watching the table and claiming a PC.
    pub watch_token: String,
}

/// A newly issued token. It has no `Debug`, so that it cannot be logged.
#[derive(Serialize, Deserialize)]
pub struct TokenResponse {
    pub token: String,
}

/// The new name of a table, or the name of the PC to claim.
#[derive(Debug, Serialize, Deserialize)]
pub struct NameRequest {
    pub name: String,
}

/// The query string of a completion request.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CompletionQuery {
    /// The partial command whose last argument is completed.
    pub line: String,
}

/// Pauses a table's current fight and creates another.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CreateFightRequest {
    /// The name of a library encounter to add and start.
    pub prepared: Option<String>,
}

/// The query string of an odds request.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct OddsQuery {
    /// Whether to ignore the rolls made so far.
    pub fresh: Option<bool>,
}

//! The identifier of a saved item or of a pack's creature.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::packs::PackId;
use crate::store::ItemId;

/// What commands accept after an `@`, such as `12` or `pathfinder:40`.
///
/// In JSON, a saved item is a number and a pack's creature is a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "SerializedReference", try_from = "SerializedReference")]
pub enum ItemReference {
    Saved(ItemId),
    Pack { pack_id: PackId, index: usize },
}

/// The text is not an [`ItemReference`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a library item is referred to as in `12` or `pathfinder:40`")]
pub struct ItemReferenceError;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SerializedReference {
    Number(ItemId),
    Text(String),
}

impl ItemReference {
    /// Returns `None` for a pack's creature.
    pub fn get_item_id(self) -> Option<ItemId> {
        match self {
            Self::Saved(item_id) => Some(item_id),
            Self::Pack { .. } => None,
        }
    }

    /// Returns `None` for a saved item.
    pub fn get_pack_id(self) -> Option<PackId> {
        match self {
            Self::Saved(_) => None,
            Self::Pack { pack_id, .. } => Some(pack_id),
        }
    }
}

impl From<ItemId> for ItemReference {
    fn from(item_id: ItemId) -> Self {
        Self::Saved(item_id)
    }
}

impl fmt::Display for ItemReference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Saved(item_id) => item_id.fmt(formatter),
            Self::Pack { pack_id, index } => write!(formatter, "{pack_id}:{index}"),
        }
    }
}

impl FromStr for ItemReference {
    type Err = ItemReferenceError;

    fn from_str(text: &str) -> Result<Self, ItemReferenceError> {
        let Some((pack_id, index)) = text.split_once(':') else {
            return text.parse().map(Self::Saved).or(Err(ItemReferenceError));
        };
        Ok(Self::Pack {
            pack_id: pack_id.parse().or(Err(ItemReferenceError))?,
            index: index.parse().or(Err(ItemReferenceError))?,
        })
    }
}

impl From<ItemReference> for SerializedReference {
    fn from(reference: ItemReference) -> Self {
        match reference {
            ItemReference::Saved(item_id) => Self::Number(item_id),
            ItemReference::Pack { .. } => Self::Text(reference.to_string()),
        }
    }
}

impl TryFrom<SerializedReference> for ItemReference {
    type Error = ItemReferenceError;

    fn try_from(reference: SerializedReference) -> Result<Self, ItemReferenceError> {
        match reference {
            SerializedReference::Number(item_id) => Ok(Self::Saved(item_id)),
            SerializedReference::Text(text) => text.parse(),
        }
    }
}

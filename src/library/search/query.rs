//! The parameters of a search.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::library::item::LibraryItemKind;
use crate::rules::ChallengeRating;
use crate::store::TableId;
use crate::strings::is_default;

/// A search of the library, and the query string that encodes it. An empty value is an absent one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchQuery {
    /// The words to find in item names. An empty text matches every item.
    #[serde(rename = "q")]
    pub text: String,
    #[serde(deserialize_with = "parse_optional")]
    pub kind: Option<LibraryItemKind>,
    #[serde(rename = "game", deserialize_with = "parse_optional")]
    pub ruleset_id: Option<String>,
    #[serde(deserialize_with = "parse_optional")]
    pub min_cr: Option<ChallengeRating>,
    #[serde(deserialize_with = "parse_optional")]
    pub max_cr: Option<ChallengeRating>,
    #[serde(rename = "type", deserialize_with = "parse_optional")]
    pub creature_type: Option<String>,
    /// Excludes the encounters of every other table.
    #[serde(rename = "table", deserialize_with = "parse_optional")]
    pub table_id: Option<TableId>,
    /// `None` puts the best match first.
    #[serde(deserialize_with = "parse_optional")]
    pub sort: Option<SortColumn>,
    #[serde(
        deserialize_with = "parse_or_default",
        skip_serializing_if = "is_default"
    )]
    pub direction: SortDirection,
    #[serde(
        deserialize_with = "parse_or_default",
        skip_serializing_if = "is_default"
    )]
    pub offset: usize,
    /// The default is [`Self::DEFAULT_LIMIT`].
    #[serde(deserialize_with = "parse_optional")]
    pub limit: Option<usize>,
}

impl SearchQuery {
    pub const DEFAULT_LIMIT: usize = 50;
    /// The most rows that the server returns for one request.
    pub const MAX_LIMIT: usize = 200;

    /// Creates a search for `text`, with no filter.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

/// The value by which matches are sorted. Items that lack it come last in either direction.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SortColumn {
    Name,
    Game,
    Cr,
    Type,
    Hp,
    Ac,
    Initiative,
    Source,
}

/// The direction of a [`SortColumn`].
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display, strum::EnumString,
)]
pub enum SortDirection {
    #[default]
    #[serde(rename = "asc")]
    #[strum(serialize = "asc")]
    Ascending,
    #[serde(rename = "desc")]
    #[strum(serialize = "desc")]
    Descending,
}

/// A form submits its blank fields too.
fn parse_optional<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    match String::deserialize(deserializer)?.trim() {
        "" => Ok(None),
        text => text.parse().map(Some).map_err(D::Error::custom),
    }
}

fn parse_or_default<'de, D: Deserializer<'de>, T: Default + FromStr<Err: Display>>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(parse_optional(deserializer)?.unwrap_or_default())
}

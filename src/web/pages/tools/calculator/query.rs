//! The query string of the calculator, which is also the fields of its form.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::store::TableId;
use crate::web::pages::urls::TABLE_PARAMETER;

/// The name or handle of the combatant whose sheet is the starting point.
pub const COMBATANT_PARAMETER: &str = "who";
/// The ruleset to use when there is no table.
pub const RULESET_PARAMETER: &str = "rules";
/// The sheet's entries, switches and bonuses, as `KEY=VALUE` arguments.
pub const MODIFIER_SOURCES_PARAMETER: &str = "has";
/// The text of the custom bonus field.
pub const BONUS_PARAMETER: &str = "bonus";
/// Present when the button that adds the custom bonus was pressed.
pub const ADD_BONUS_PARAMETER: &str = "add-bonus";
/// The text to search the catalogue for.
pub const SEARCH_PARAMETER: &str = "q";
/// The kind of catalogue entry to list.
pub const KIND_PARAMETER: &str = "kind";
/// Each stat's parameter is this prefix and the stat's key.
pub const STAT_PARAMETER_PREFIX: &str = "stat-";

/// A map and not a struct, because the names of the stat parameters depend on the ruleset.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct CalculatorQuery(BTreeMap<String, String>);

impl CalculatorQuery {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn get_or_empty(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    /// Returns the table's id, or `None` if the parameter is missing or not a number.
    pub fn parse_table_id(&self) -> Option<TableId> {
        self.get(TABLE_PARAMETER)?.parse().ok()
    }

    pub fn get_stat_text(&self, stat_key: &str) -> Option<&str> {
        self.get(&format!("{STAT_PARAMETER_PREFIX}{stat_key}"))
            .map(str::trim)
    }
}

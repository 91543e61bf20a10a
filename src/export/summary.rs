//! An overview of an export's contents.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::strings;

/// What an export contains, or what restoring it added.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExportSummary {
    #[serde(rename = "tables")]
    pub table_names: Vec<String>,
    #[serde(rename = "fights")]
    pub fight_count: usize,
    #[serde(rename = "library")]
    pub library_item_count: usize,
    #[serde(rename = "house_rules")]
    pub house_rule_ids: Vec<String>,
}

impl fmt::Display for ExportSummary {
    /// Writes the counts, such as "1 table, 2 fights, 0 library items and 0 rulesets".
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            format_count(self.table_names.len(), "table"),
            format_count(self.fight_count, "fight"),
            format_count(self.library_item_count, "library item"),
            format_count(self.house_rule_ids.len(), "ruleset"),
        ];
        formatter.write_str(&strings::format_list(counts, "and"))
    }
}

fn format_count(count: usize, noun: &str) -> String {
    strings::format_count(i64::try_from(count).unwrap_or(i64::MAX), noun)
}

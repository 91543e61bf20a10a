//! Parses the header row of a table.

use super::heading_index::{ColumnKind, HeadingIndex, HeadingMatch, list_stat_headings};
use crate::import::text::{format_excerpt, normalize_keyword};
use crate::strings;

/// A known heading shorter than this is too likely to occur inside an unrelated one.
const MIN_SUBSTRING_MATCH_BYTES: usize = 3;
/// A known heading shorter than this is one edit away from too many unrelated ones.
const MIN_TYPO_MATCH_BYTES: usize = 4;

/// A column whose cells are imported.
pub(super) struct Column {
    pub index: usize,
    /// An excerpt of the heading, for messages.
    pub heading: String,
    pub kind: ColumnKind,
    rank: usize,
}

pub(super) struct Header {
    /// Of the kind `Player` in a table that names its rows under PC or Player.
    pub name_column: Column,
    /// The other imported columns, in order of precedence.
    pub columns: Vec<Column>,
    /// Includes the cells of unrecognized columns.
    pub cell_count: usize,
    /// Messages about columns that are ignored or have no effect under the ruleset.
    pub warnings: Vec<String>,
}

impl Header {
    /// Returns `None` if `cells` is not a header row.
    pub fn parse(cells: &[&str], headings: &HeadingIndex) -> Option<Self> {
        let mut candidates = list_recognized_columns(cells, headings);
        let find_position = |kind| candidates.iter().position(|column| column.kind == kind);
        let name_position =
            find_position(ColumnKind::Name).or_else(|| find_position(ColumnKind::Player))?;
        let name_column = candidates.remove(name_position);
        // With no other heading beside it, a word such as "Monster" is a title.
        if candidates.is_empty() && normalize_keyword(name_column.get_cell(cells)) != "name" {
            return None;
        }
        let mut header = Self {
            name_column,
            columns: Vec::new(),
            cell_count: cells.len(),
            warnings: Vec::new(),
        };
        for column in candidates {
            header.add_column(column, headings);
        }
        for cell in cells {
            if headings.find_heading(cell).is_none() {
                header.check_unrecognized_heading(cell, headings);
            }
        }
        Some(header)
    }

    /// Adds `column`, or a warning if a column of higher precedence holds the same value.
    fn add_column(&mut self, column: Column, headings: &HeadingIndex) {
        if let Some(preferred_column) = self.find_duplicate(&column) {
            self.warnings.push(format!(
                "column {} (`{}`) is passed over for `{}`",
                column.index + 1,
                column.heading,
                preferred_column.heading
            ));
            return;
        }
        let rules = headings.get_rules();
        if let Some(stat_key) = column.kind.get_stat_key()
            && rules.find_stat(stat_key).is_none()
        {
            self.warnings.push(format!(
                "column `{}` means nothing in {}; its plain numbers are kept for the rules {}",
                column.heading,
                rules.get_name(),
                strings::format_list(headings.list_rulesets_with_stat(stat_key), "and")
            ));
        }
        self.columns.push(column);
    }

    fn find_duplicate(&self, column: &Column) -> Option<&Column> {
        let mut columns = self.columns.iter();
        match column.kind {
            ColumnKind::Name => Some(&self.name_column),
            // Feature lists under different headings are all imported.
            ColumnKind::Features => columns.find(|other| other.rank == column.rank),
            _ => columns.find(|other| other.kind == column.kind),
        }
    }

    /// Adds a warning if `cell` resembles the heading of a stat that has no column.
    fn check_unrecognized_heading(&mut self, cell: &str, headings: &HeadingIndex) {
        let excerpt = format_excerpt(cell);
        let actual_heading = normalize_keyword(&excerpt);
        let similar_stat = headings
            .get_rules()
            .list_stats()
            .filter(|stat| !stat.on_request)
            .filter(|stat| {
                !self
                    .columns
                    .iter()
                    .any(|column| column.holds_stat(&stat.key))
            })
            .find(|stat| {
                list_stat_headings(stat)
                    .any(|heading| is_similar(&actual_heading, &normalize_keyword(heading)))
            });
        if let Some(stat) = similar_stat {
            let label = &stat.label;
            self.warnings.push(format!(
                "column `{excerpt}` is not read; if it holds {label}, head it `{label}`"
            ));
        }
    }
}

impl Column {
    /// Returns this column's cell in `cells`; empty if the row is too short.
    pub fn get_cell<'a>(&self, cells: &[&'a str]) -> &'a str {
        cells.get(self.index).copied().unwrap_or_default()
    }

    pub fn holds_stat(&self, stat_key: &str) -> bool {
        self.kind.get_stat_key() == Some(stat_key)
    }
}

/// Lists a column for each recognized heading in `cells`, in order of precedence.
fn list_recognized_columns(cells: &[&str], headings: &HeadingIndex) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        if let Some(HeadingMatch { kind, rank }) = headings.find_heading(cell) {
            columns.push(Column {
                index,
                heading: format_excerpt(cell),
                kind: kind.clone(),
                rank: *rank,
            });
        }
    }
    columns.sort_by_key(|column| column.rank);
    columns
}

/// Returns whether `actual` contains `known` or is one edit away from it. Both are normalized.
fn is_similar(actual: &str, known: &str) -> bool {
    (known.len() >= MIN_SUBSTRING_MATCH_BYTES && actual.contains(known))
        || (known.len() >= MIN_TYPO_MATCH_BYTES && strsim::osa_distance(actual, known) == 1)
}

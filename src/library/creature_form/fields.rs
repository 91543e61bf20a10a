//! The values of a form, and the rows that their names imply.

use indexmap::{IndexMap, IndexSet};

use super::names;
use crate::creature::CounterReset;
use crate::language::normalize_key;
use crate::syntax::keywords::ResetKeyword;

/// The value of each field by name, in the order of the form. A missing field is empty.
#[derive(Debug, Clone, Default)]
pub struct FormFields(IndexMap<String, String>);

/// A change to a list of rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum RowEdit {
    /// Appends a row to the list at a path. The other edits take the path of a row.
    Add,
    Remove,
    Up,
    Down,
}

/// Appends `segment` to `path`, which is empty for the top level.
pub fn join_path(path: &str, segment: &str) -> String {
    if path.is_empty() {
        return segment.into();
    }
    format!("{path}.{segment}")
}

/// Formats the name of the field for the stat `key`, which a saved creature spells normalized.
pub fn format_stat_name(key: &str) -> String {
    join_path(names::STATS, &normalize_key(key))
}

/// Formats the value of a counter's `reset` field. A cooldown has its rounds in another field.
pub(super) fn format_reset_choice(reset: &CounterReset) -> String {
    match reset {
        CounterReset::Turn => ResetKeyword::Turn.to_string(),
        CounterReset::Round => ResetKeyword::Round.to_string(),
        CounterReset::Fight => ResetKeyword::Fight.to_string(),
        CounterReset::ShortRest => ResetKeyword::Short.to_string(),
        CounterReset::LongRest => ResetKeyword::Long.to_string(),
        CounterReset::Recharge(min_face) => format!("{}{min_face}", ResetKeyword::Recharge),
        CounterReset::Cooldown(_) => names::COOLDOWN.into(),
        CounterReset::Never => ResetKeyword::Never.to_string(),
    }
}

impl FromIterator<(String, String)> for FormFields {
    /// A browser can send a line break as CRLF.
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let pairs = pairs.into_iter();
        Self(
            pairs
                .map(|(name, value)| (name, value.replace("\r\n", "\n")))
                .collect(),
        )
    }
}

impl FormFields {
    pub fn get_value(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn set_value(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    /// Removes the field `name`, and returns its value.
    pub fn take_value(&mut self, name: &str) -> String {
        self.0.shift_remove(name).unwrap_or_default()
    }

    pub fn count_fields(&self) -> usize {
        self.0.len()
    }

    /// Lists the distinct segments that follow `path`, in the order of the form.
    pub fn list_segments(&self, path: &str) -> Vec<&str> {
        let mut segments = IndexSet::new();
        for name in self.0.keys() {
            if let Some(rest) = strip_path(name, path) {
                segments.extend(rest.split('.').next());
            }
        }
        segments.into_iter().collect()
    }

    /// Lists the path of each row of the list at `list_path`.
    pub fn list_rows(&self, list_path: &str) -> Vec<String> {
        let segments = self.list_segments(list_path).into_iter();
        segments
            .map(|segment| join_path(list_path, segment))
            .collect()
    }

    /// Returns whether every field of the row at `row_path` is empty.
    pub fn is_blank(&self, row_path: &str) -> bool {
        let mut fields = self.0.iter();
        fields.all(|(name, value)| strip_path(name, row_path).is_none() || value.trim().is_empty())
    }

    /// Applies `edit` at `path`. A row that cannot move stays where it is.
    pub fn edit_rows(&mut self, edit: RowEdit, path: &str) {
        match edit {
            RowEdit::Add => self.add_row(path),
            RowEdit::Remove => self.remove_row(path),
            RowEdit::Up => self.swap_with_neighbor(path, -1),
            RowEdit::Down => self.swap_with_neighbor(path, 1),
        }
    }

    /// Returns whether both forms have the same rows in the same order, and the same values.
    pub(super) fn has_same_values(&self, other: &Self) -> bool {
        let is_subset = |left: &Self, right: &Self| {
            let mut fields = left.0.iter();
            fields.all(|(name, value)| right.get_value(name) == value)
        };
        is_subset(self, other) && is_subset(other, self) && self.has_rows_in_number_order()
    }

    /// The writer numbers the rows of each list from 0, so any other order is an edit.
    fn has_rows_in_number_order(&self) -> bool {
        let mut last_numbers: IndexMap<&str, usize> = IndexMap::new();
        for name in self.0.keys() {
            let Some((list_path, number)) = find_row_number(name) else {
                continue;
            };
            if last_numbers.insert(list_path, number) > Some(number) {
                return false;
            }
        }
        true
    }

    fn add_row(&mut self, list_path: &str) {
        let segments = self.list_segments(list_path).into_iter();
        let last_number = segments.filter_map(|text| text.parse::<u32>().ok()).max();
        let number = last_number.map_or(0, |number| number.saturating_add(1));
        self.set_value(format!("{list_path}.{number}."), "");
    }

    /// A link to the row is cleared too, because a later row can get the same number.
    fn remove_row(&mut self, row_path: &str) {
        self.0.retain(|name, value| {
            let is_link = name.ends_with(names::LINKED_ROW) && value == row_path;
            !is_link && strip_path(name, row_path).is_none()
        });
    }

    fn swap_with_neighbor(&mut self, row_path: &str, offset: isize) {
        let Some((list_path, _)) = row_path.rsplit_once('.') else {
            return;
        };
        let mut rows = self.list_rows(list_path);
        let Some(index) = rows.iter().position(|row| row == row_path) else {
            return;
        };
        match index.checked_add_signed(offset) {
            Some(other_index) if other_index < rows.len() => rows.swap(index, other_index),
            _ => return,
        }
        // Only the order within a list matters, so its fields can all move to the end.
        self.0.sort_by_cached_key(|name, _| {
            rows.iter().position(|row| strip_path(name, row).is_some())
        });
    }
}

/// Returns the rest of `name` after `path` and its dot.
fn strip_path<'a>(name: &'a str, path: &str) -> Option<&'a str> {
    name.strip_prefix(path)?.strip_prefix('.')
}

/// Returns the path of the innermost list that has the field `name`, and its row's number.
fn find_row_number(name: &str) -> Option<(&str, usize)> {
    let (row_path, _) = name.rsplit_once('.')?;
    let (list_path, number) = row_path.rsplit_once('.')?;
    Some((list_path, number.parse().ok()?))
}

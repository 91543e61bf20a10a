//! Catalogue entries that a GM adds to a ruleset with the `define` command.

use toml::{Table, Value};

use super::diagnostic::Faults;
use super::ruleset::Ruleset;
use crate::strings;

/// The `book` that marks an entry as custom. Saved with fights: the value is frozen.
const CUSTOM_ENTRY_BOOK: &str = "House rules";

const BOOK_KEY: &str = "book";
const CATALOGUE_KEY: &str = "catalogue";

impl Ruleset {
    /// Returns a copy of this ruleset with the entry `name` added or replaced.
    ///
    /// `entry` has the keys of a `[catalogue]` entry in a ruleset file.
    ///
    /// # Errors
    ///
    /// Returns the diagnostics if the resulting ruleset is invalid.
    pub fn with_custom_entry(&self, name: &str, mut entry: Table) -> Result<Self, Faults> {
        entry.insert(BOOK_KEY.into(), CUSTOM_ENTRY_BOOK.into());
        self.with_entries(Table::from_iter([(name.into(), entry.into())]))
    }

    /// Returns a copy of this ruleset with the custom entries of `other`.
    ///
    /// Returns `None` if `other` has no custom entries, or if they are invalid in this ruleset.
    pub fn with_custom_entries_from(&self, other: &Self) -> Option<Self> {
        let has_custom_entries = other
            .list_entries()
            .any(|entry| entry.book.as_deref() == Some(CUSTOM_ENTRY_BOOK));
        if !has_custom_entries {
            return None;
        }
        let mut other_file: Table = other.source.parse().ok()?;
        let Value::Table(mut entries) = other_file.remove(CATALOGUE_KEY)? else {
            return None;
        };
        entries.retain(|_, entry| {
            entry.get(BOOK_KEY).and_then(Value::as_str) == Some(CUSTOM_ENTRY_BOOK)
        });
        self.with_entries(entries).ok()
    }

    /// Adds `entries` to the source text and parses it again, so that the source stays complete.
    fn with_entries(&self, entries: Table) -> Result<Self, Faults> {
        let mut file: Table = self.source.parse().unwrap_or_default();
        let catalogue = file
            .entry(CATALOGUE_KEY)
            .or_insert_with(|| Table::new().into());
        if let Value::Table(catalogue) = catalogue {
            for (name, entry) in entries {
                // A replaced entry keeps its spelling, which sheets refer to.
                let existing_name = catalogue
                    .keys()
                    .find(|existing_name| strings::equals_ignore_case(existing_name, &name))
                    .cloned();
                catalogue.insert(existing_name.unwrap_or(name), entry);
            }
        }
        Self::parse_saved(&self.id, &file.to_string())
    }
}

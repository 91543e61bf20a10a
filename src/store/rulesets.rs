//! The `rulesets` table: the source of every ruleset that a saved fight has used.
//!
//! A row's id contains the checksum of its contents, so any copy can replace a damaged row.

use std::sync::Arc;

use rusqlite::params;
use rusqlite::types::ValueRef;

use super::checksum::compute_checksum;
use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::{Error, Result};
use crate::rules::{BuiltIn, Ruleset, Shelf};

/// The distance between the row ids of different rulesets that have the same checksum.
const ROW_ID_STRIDE: i64 = 1 << 32;

/// The saved columns of a ruleset.
#[derive(PartialEq, Eq)]
struct RulesetText {
    ruleset_id: String,
    source: String,
}

impl RulesetText {
    fn compute_checksum(&self) -> i64 {
        let columns = [self.ruleset_id.as_str(), self.source.as_str()];
        compute_checksum(columns.map(ValueRef::from)).into()
    }

    fn matches_row_id(&self, row_id: i64) -> bool {
        self.compute_checksum() == row_id % ROW_ID_STRIDE
    }
}

impl Store {
    /// Returns the ruleset in row `row_id`. Each row is parsed once.
    pub(super) fn load_ruleset(&self, row_id: i64) -> Result<Arc<Ruleset>> {
        if let Some(ruleset) = self.ruleset_cache.borrow().get(&row_id) {
            return Ok(Arc::clone(ruleset));
        }
        let text = self
            .find_intact_ruleset(row_id)?
            .or_else(|| self.find_ruleset_copy(row_id))
            .ok_or_else(|| {
                let reason = "its saved ruleset is damaged, and no file has the same text";
                Error::from_failed_check(reason.to_owned())
            })?;
        let ruleset = Ruleset::parse_saved(&text.ruleset_id, &text.source)
            .map(Arc::new)
            .map_err(|error| Error::from_decode_error("its saved ruleset", error))?;
        let mut cache = self.ruleset_cache.borrow_mut();
        cache.insert(row_id, Arc::clone(&ruleset));
        Ok(ruleset)
    }

    /// Returns the row id of `ruleset`, which is written unless an intact row holds it already.
    pub(super) fn intern_ruleset(&mut self, ruleset: &Arc<Ruleset>) -> Result<i64> {
        let text = RulesetText {
            ruleset_id: ruleset.get_id().to_owned(),
            source: ruleset.get_source().to_owned(),
        };
        let mut row_id = text.compute_checksum();
        while let Some(saved_text) = self.find_intact_ruleset(row_id)? {
            if saved_text == text {
                return Ok(row_id);
            }
            row_id += ROW_ID_STRIDE;
        }
        self.execute_statement(
            "REPLACE INTO rulesets VALUES (?, ?, ?)",
            params![row_id, text.ruleset_id, text.source],
        )?;
        let cache = self.ruleset_cache.get_mut();
        cache.insert(row_id, Arc::clone(ruleset));
        Ok(row_id)
    }

    /// Returns `None` if the row `row_id` is missing or damaged.
    fn find_intact_ruleset(&self, row_id: i64) -> Result<Option<RulesetText>> {
        let sql = "SELECT name, source FROM rulesets WHERE id = ?";
        let texts = self.query_rows(sql, [row_id], |row| {
            let (ruleset_id, source) = row.try_into()?;
            Ok(RulesetText { ruleset_id, source })
        });
        let mut texts = skip_if_corrupt(texts)?.into_iter().flatten();
        Ok(texts.find(|text| text.matches_row_id(row_id)))
    }

    /// Searches the built-in rulesets and the GM's files for the one that row `row_id` held.
    fn find_ruleset_copy(&self, row_id: i64) -> Option<RulesetText> {
        let built_in_texts = BuiltIn.list_ids().into_iter().filter_map(|ruleset_id| {
            let source = BuiltIn.find(&ruleset_id).ok()?.get_source().to_owned();
            Some(RulesetText { ruleset_id, source })
        });
        let directory = self.get_ruleset_directory();
        let file_texts = directory.list_files().into_iter().filter_map(|file| {
            let source = directory.find(&file.id).ok()?.get_source().to_owned();
            let ruleset_id = file.id;
            Some(RulesetText { ruleset_id, source })
        });
        let mut texts = built_in_texts.chain(file_texts);
        texts.find(|text| text.matches_row_id(row_id))
    }
}

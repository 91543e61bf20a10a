//! The `settings` table: values that apply to the whole data directory.

use std::collections::BTreeSet;

use rusqlite::params;

use super::connection::{Store, get_text_column};
use super::damage::skip_if_corrupt;
use super::error::{Error, Result};
use super::ids::TableId;
use super::manifests::Manifest;
use super::token::Token;

const GM_TOKEN_KEY: &str = "gm_token";
const LATEST_TABLE_KEY: &str = "latest_table";

impl Store {
    /// Returns the GM's token, or `None` if none has been generated yet.
    ///
    /// # Errors
    ///
    /// Fails if the database cannot be read.
    pub fn get_gm_token(&self) -> Result<Option<Token>> {
        Ok(self.get_setting(GM_TOKEN_KEY)?.map(Token::from))
    }

    pub(crate) fn set_gm_token(&mut self, token: &Token) -> Result<()> {
        self.set_setting(GM_TOKEN_KEY, token.expose_secret())
    }

    /// Returns the id of the table that the GM opened last. That table may have been deleted.
    ///
    /// A damaged value must not block the list of tables, and opening any table replaces it.
    pub(crate) fn get_latest_table_id(&self) -> Result<Option<TableId>> {
        let value = skip_if_corrupt(self.get_setting(LATEST_TABLE_KEY))?;
        Ok(value.flatten().and_then(|text| text.parse().ok()))
    }

    pub(crate) fn set_latest_table_id(&mut self, table_id: TableId) -> Result<()> {
        self.set_setting(LATEST_TABLE_KEY, &table_id.to_string())
    }

    pub(crate) fn get_setting(&self, key: &str) -> Result<Option<String>> {
        if !self.list_setting_keys()?.contains(key) {
            return Ok(None);
        }
        let value = self.query_checked_row("SELECT * FROM settings WHERE key = ?", [key], |row| {
            if get_text_column(row, "key")? != key {
                return Err(Error::from_missing_row());
            }
            Ok(Some(row.get("value")?))
        });
        value.map_err(|error| error.with_subject(format_args!("the setting {key}")))
    }

    pub(crate) fn set_setting(&mut self, key: &str, value: &str) -> Result<()> {
        // The manifest comes last, so that this is safe outside a transaction too.
        self.write_checked_row(
            "REPLACE INTO settings VALUES (?, ?, ?)",
            params![key, value],
        )?;
        let mut keys = self.list_setting_keys()?;
        if keys.insert(key.to_owned()) {
            self.save_manifest(Manifest::Settings, &keys)?;
        }
        Ok(())
    }

    pub(super) fn list_setting_keys(&self) -> Result<BTreeSet<String>> {
        self.load_manifest(Manifest::Settings)
    }
}

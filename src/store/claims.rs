//! The `claims` table: which player controls which character.

use rusqlite::params;

use super::checksum::verify_checksum;
use super::connection::Store;
use super::error::{Error, Result};
use super::ids::TableId;
use super::manifests::Manifest;
use super::token::Token;

/// A player's claim on one player character.
#[derive(Debug, Clone)]
pub(crate) struct Claim {
    /// The character's `claim_key`, which stays the same from one fight to the next.
    pub claim_key: String,
    pub player_token: Token,
}

impl Store {
    pub(crate) fn list_claims(&self, table_id: TableId) -> Result<Vec<Claim>> {
        let expected_count: usize = self.load_manifest(Manifest::Claims(table_id))?;
        self.query_claims(table_id, expected_count)
            .map_err(|error| error.with_subject(format_args!("a claim of table {table_id}")))
    }

    /// Replaces all claims of the table `table_id` with `claims`.
    pub(crate) fn replace_claims(&mut self, table_id: TableId, claims: &[Claim]) -> Result<()> {
        self.execute_statement("DELETE FROM claims WHERE table_id = ?", [table_id])?;
        for claim in claims {
            self.write_checked_row(
                "INSERT INTO claims VALUES (?, ?, ?, ?)",
                params![table_id, claim.claim_key, claim.player_token],
            )?;
        }
        self.save_manifest(Manifest::Claims(table_id), &claims.len())
    }

    fn query_claims(&self, table_id: TableId, expected_count: usize) -> Result<Vec<Claim>> {
        // A damaged claim of another table may sort into this range.
        let sql = "SELECT * FROM claims WHERE table_id = ?";
        let rows = self.query_rows(sql, [table_id], |row| {
            if verify_checksum(row).is_err() || row.get::<_, TableId>("table_id")? != table_id {
                return Ok(None);
            }
            Ok(Some(Claim {
                claim_key: row.get("seat")?,
                player_token: row.get("token")?,
            }))
        })?;
        let claims: Vec<Claim> = rows.into_iter().flatten().collect();
        let is_distinct = claims.is_sorted_by(|claim, next| claim.claim_key < next.claim_key);
        if !is_distinct || claims.len() != expected_count {
            let reason = "it is missing, or its checksum does not match".to_owned();
            return Err(Error::from_failed_check(reason));
        }
        Ok(claims)
    }
}

//! Granting and revoking access: character claims and token rotation.

use super::error::{Error, Result};
use super::role_snapshot::{GmSnapshot, RoleSnapshot};
use super::snapshot::Snapshot;
use super::tokens::Tokens;
use super::transaction::Transaction;
use crate::encounter::{CombatantId, Refusal, return_error};
use crate::language::CommandParser;
use crate::rules::Side;
use crate::store::{Claim, TableId, Token};

impl Transaction<'_> {
    /// Claims the player character `name`, and returns the player's token. If `tokens` already
    /// hold a player's token, it is reused, so one player can control several characters.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] unless `name` is a visible, unclaimed player character.
    pub fn claim_character(
        &mut self,
        table_id: TableId,
        tokens: &Tokens,
        name: &str,
    ) -> Result<Token> {
        let snapshot = self.get_snapshot(table_id, tokens)?;
        let encounter = &snapshot.encounter;
        let combatant_id = CommandParser::for_player(encounter).resolve_combatant(name)?;
        check_claimable(&snapshot, combatant_id)?;
        let player_token = match snapshot.find_player_token(tokens) {
            Some(token) => token.clone(),
            None => Token::generate(),
        };
        let claim = Claim {
            claim_key: encounter.get_combatant(combatant_id).claim_key.clone(),
            player_token: player_token.clone(),
        };
        self.update_table(table_id, |table, store, _| {
            table.update_claims(store, |claims| claims.push(claim))
        })?;
        Ok(player_token)
    }

    /// Removes any claim on the character `name`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if `name` is unknown, and [`Error::Forbidden`] unless `tokens`
    /// are those of the GM or of the character's player.
    pub fn release_character(
        &mut self,
        table_id: TableId,
        tokens: &Tokens,
        name: &str,
    ) -> Result<()> {
        let snapshot = self.get_snapshot(table_id, tokens)?;
        let combatant_id = resolve_releasable_character(&snapshot, name)?;
        let claim_key = &snapshot.encounter.get_combatant(combatant_id).claim_key;
        self.update_table(table_id, |table, store, _| {
            table.update_claims(store, |claims| {
                claims.retain(|claim| claim.claim_key != *claim_key);
            })
        })?;
        Ok(())
    }

    /// Lists the watch token and the player tokens of a table, without loading its fight. The list
    /// is empty for an unknown table.
    pub fn list_table_tokens(&self, table_id: TableId) -> Result<Vec<Token>> {
        let Some(table) = self.store.find_table(table_id)? else {
            return Ok(Vec::new());
        };
        let claims = self.store.list_claims(table_id)?;
        let player_tokens = claims.into_iter().map(|claim| claim.player_token);
        Ok(player_tokens.chain([table.watch_token]).collect())
    }

    /// Replaces a table's watch token, and removes all claims, since the old token made them.
    pub fn rotate_watch_token(&mut self, table_id: TableId) -> Result<GmSnapshot> {
        let snapshot = self.update_table(table_id, |table, store, _| {
            table.set_watch_token(store, Token::generate())?;
            table.update_claims(store, Vec::clear)
        })?;
        Ok(GmSnapshot::new(snapshot))
    }

    /// Replaces the GM's token. The old one stops working at once, even on open subscriptions.
    pub fn rotate_gm_token(&mut self) -> Result<Token> {
        let gm_token = Token::generate();
        self.store.set_gm_token(&gm_token)?;
        *self.gm_token = gm_token.clone();
        // Every snapshot holds the token, so each must be either dropped or rebuilt.
        self.cache.evict_unsubscribed_tables(self.publisher);
        for table_id in self.publisher.list_table_ids() {
            self.queue_snapshot(table_id)?;
        }
        Ok(gm_token)
    }
}

fn check_claimable(
    snapshot: &Snapshot,
    combatant_id: CombatantId,
) -> std::result::Result<(), Refusal> {
    let combatant = snapshot.encounter.get_combatant(combatant_id);
    let name = combatant.get_public_name();
    if combatant.side != Side::Pc {
        return_error!(BadValue, "{name} is not a player character");
    }
    if snapshot.find_claim(combatant_id).is_some() {
        return_error!(
            NameTaken,
            "{name} is someone else's; the GM can release that claim"
        );
    }
    Ok(())
}

fn resolve_releasable_character(sender: &RoleSnapshot, name: &str) -> Result<CombatantId> {
    let encounter = &sender.encounter;
    let RoleSnapshot::Player(player_snapshot) = sender else {
        return Ok(CommandParser::for_gm(encounter).resolve_combatant(name)?);
    };
    let combatant_id = CommandParser::for_player(encounter).resolve_combatant(name)?;
    let own_character_ids = player_snapshot.list_own_character_ids();
    if !own_character_ids.contains(&combatant_id) {
        return Err(Error::Forbidden(
            "only the GM can release another's character",
        ));
    }
    Ok(combatant_id)
}

//! The table, the game and the party that a draft is built for.

use std::sync::Arc;

use super::request::PartyFields;
use crate::library::TableParty;
use crate::rules::{PartyLevels, Ruleset, RulesetMetadata, Shelf};
use crate::table::Tokens;
use crate::web::error::Result;
use crate::web::pages::components::library::load_item_ruleset;
use crate::web::pages::urls::BuilderQuery;
use crate::web::state::SharedState;

pub struct BuilderContext {
    pub query: BuilderQuery,
    /// The rules of the table, or without one, those of the draft.
    pub rules: Arc<Ruleset>,
    /// The games to choose from. Empty at a table.
    pub rulesets: Vec<RulesetMetadata>,
    pub table_party: TableParty,
    pub party_fields: PartyFields,
}

impl BuilderContext {
    /// `draft_ruleset_id` is the game if `query` names no table.
    pub async fn load_for_query(
        state: &SharedState,
        tokens: Tokens,
        query: BuilderQuery,
        draft_ruleset_id: &str,
    ) -> Result<Self> {
        let mut table_party = TableParty::default();
        let mut rulesets = Vec::new();
        let rules = if let Some(table_id) = query.table_id {
            let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
            let rules = load_table_rules(state, snapshot.get_rules()).await?;
            if let Some(encounter_rules) = rules.get_encounter_rules() {
                table_party = TableParty::from_encounter(snapshot.get_encounter(), encounter_rules);
            }
            rules
        } else {
            rulesets = state
                .read_rulesets(|directory| directory.list_metadata())
                .await?;
            load_item_ruleset(state, draft_ruleset_id).await?
        };
        let party_fields = PartyFields {
            size: match table_party.count_characters() {
                0 => String::new(),
                size => size.to_string(),
            },
            level: String::new(),
        };
        Ok(Self {
            query,
            rules,
            rulesets,
            table_party,
            party_fields,
        })
    }

    /// Returns the levels of the table's PCs, or else those that the GM has typed.
    pub fn find_party_levels(&self) -> Option<PartyLevels> {
        let table_levels = self.table_party.to_levels();
        table_levels.or_else(|| self.party_fields.parse_levels())
    }
}

/// Prefers the game's current file, because a fight keeps the version that it began under.
async fn load_table_rules(state: &SharedState, saved_rules: &Arc<Ruleset>) -> Result<Arc<Ruleset>> {
    let saved_rules = Arc::clone(saved_rules);
    state
        .read_rulesets(move |directory| directory.find(saved_rules.get_id()).unwrap_or(saved_rules))
        .await
}

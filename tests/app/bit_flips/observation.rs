//! Reading everything that a data directory offers, one observation at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ondeck::library::SearchQuery;
use ondeck::store::{self, Damage, DamageScope, ItemId, Store};
use ondeck::table::{self, CommandRequest, Error, TableService, Tokens, Transaction, find_damage};

use super::campaign::{CREATURE_COUNT, Campaign, CampaignTable};

const SEARCH_QUERIES: [&str; 3] = ["", "ast 01", "beast 177"];

/// What one read returned.
#[derive(Debug, PartialEq)]
pub enum Observation {
    Value(String),
    /// An error or a report named damage to it.
    Damaged,
}

pub struct Observations {
    pub values: BTreeMap<String, Observation>,
    /// What verification reported, before and after the directory was opened for writing.
    pub damage_list: Vec<Damage>,
}

impl Observations {
    /// Fails if the directory cannot be opened at all.
    pub fn read_from(data_directory: &Path, campaign: &Campaign) -> table::Result<Self> {
        let verify_directory = || find_damage(&Store::open_read_only(data_directory)?);
        let mut damage_list = verify_directory()?;
        let mut service = TableService::open(data_directory)?;
        if !damage_list.is_empty() {
            damage_list.extend(verify_directory()?);
        }
        let mut observations = Self {
            values: BTreeMap::new(),
            damage_list,
        };
        let is_same_token = *service.get_gm_token() == campaign.gm_token;
        observations.record_presence("GM token", is_same_token, DamageScope::Database);
        let gm_tokens = Tokens::from(service.get_gm_token().clone());
        service.run_transaction(|transaction| {
            for table in &campaign.tables {
                observations.read_table(transaction, table, &gm_tokens);
                observations.read_fights(transaction, table);
            }
            observations.read_library(transaction);
            Ok(())
        })?;
        Ok(observations)
    }

    fn read_table(
        &mut self,
        transaction: &mut Transaction,
        table: &CampaignTable,
        gm_tokens: &Tokens,
    ) {
        let id = table.id;
        let summaries = transaction.list_tables().unwrap_or_default();
        let is_listed = summaries.iter().any(|summary| summary.id == id);
        self.record_presence(
            &format!("table {id} in the list"),
            is_listed,
            DamageScope::Table(id),
        );

        let state = transaction.get_gm_snapshot(id, gm_tokens).map(|snapshot| {
            let name = snapshot.get_table_name();
            let revision = snapshot.get_revision();
            let labels = [snapshot.get_undo_label(), snapshot.get_redo_label()];
            format!("{name} {revision} {labels:?} {:?}", snapshot.get_gm_view())
        });
        self.record_result(&format!("table {id}"), state);
        for (index, token) in table.tokens.iter().enumerate() {
            let snapshot = transaction.get_snapshot(id, &token.clone().into());
            let view =
                snapshot.map(|snapshot| serde_json::to_string(&snapshot.get_view()).unwrap());
            self.record_result(&format!("token {index} of table {id}"), view);
        }
        for key in &table.idempotency_keys {
            // The line is refused unless its key is recognized first.
            let request = CommandRequest {
                line: "no-such-command".to_owned(),
                revision: None,
                key: Some(key.clone()),
            };
            let result = transaction.execute_command(id, gm_tokens, &request);
            let subject = format!("{key} of table {id}");
            if matches!(result, Err(Error::Refused(_))) && self.has_damaged_fight(table) {
                self.values.insert(subject, Observation::Damaged);
            } else {
                self.record_result(&subject, result.map(|_| String::new()));
            }
        }
    }

    fn read_fights(&mut self, transaction: &mut Transaction, table: &CampaignTable) {
        let table_id = table.id;
        let listings = transaction.list_fights(table_id);
        for &fight_id in &table.fight_ids {
            let report = transaction.load_fight_report(table_id, fight_id);
            let text = report.map(|report| format!("{report:?}"));
            self.record_result(&format!("fight {fight_id}"), text);

            let subject = format!("fight {fight_id} in the list");
            let listing = listings.as_ref().map_err(Error::clone).map(|listings| {
                let listing = listings.iter().find(|listing| listing.id == fight_id);
                listing.map(|listing| format!("{listing:?}"))
            });
            let scope = DamageScope::Fight { table_id, fight_id };
            match listing.transpose() {
                Some(result) if !self.is_reported(scope) => self.record_result(&subject, result),
                _ => self.record_presence(&subject, false, scope),
            }
        }
    }

    fn read_library(&mut self, transaction: &mut Transaction) {
        let library = transaction.get_library();
        let item_ids = || (1..=CREATURE_COUNT).map(ItemId::new);
        for id in item_ids() {
            let item = library.get_item(id).map(|item| format!("{item:?}"));
            self.record_result(&format!("item {id}"), item.map_err(Error::from));
        }
        for query in SEARCH_QUERIES {
            let results = library.search_items(&SearchQuery {
                limit: Some(usize::MAX),
                ..SearchQuery::from_text(query)
            });
            // A damaged item's name can match nothing, and its misspellings are no wrong data.
            let results = results.unwrap();
            let rows = results.rows.iter().filter(|_| !results.is_approximate);
            let found_ids: BTreeSet<ItemId> =
                rows.filter_map(|row| row.reference.get_item_id()).collect();
            for id in item_ids() {
                let is_found = found_ids.contains(&id);
                let subject = format!("item {id} in the search for `{query}`");
                self.record_presence(&subject, is_found, DamageScope::LibraryItem(id));
            }
        }
    }

    fn record_result(&mut self, subject: &str, result: table::Result<String>) {
        let observation = match result {
            Ok(value) => Observation::Value(value),
            Err(Error::Store(store::Error::Corrupt { .. })) => Observation::Damaged,
            Err(error) => Observation::Value(format!("error: {error}")),
        };
        self.values.insert(subject.to_owned(), observation);
    }

    /// Something may be absent only if damage to its `scope` has been reported.
    fn record_presence(&mut self, subject: &str, is_present: bool, scope: DamageScope) {
        let observation = if !is_present && self.is_reported(scope) {
            Observation::Damaged
        } else {
            Observation::Value(is_present.to_string())
        };
        self.values.insert(subject.to_owned(), observation);
    }

    fn is_reported(&self, scope: DamageScope) -> bool {
        self.damage_list.iter().any(|damage| damage.scope == scope)
    }

    fn has_damaged_fight(&self, table: &CampaignTable) -> bool {
        let table_id = table.id;
        let mut fight_ids = table.fight_ids.iter().copied();
        fight_ids.any(|fight_id| self.is_reported(DamageScope::Fight { table_id, fight_id }))
    }
}

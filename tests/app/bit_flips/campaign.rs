//! A data directory with several tables, fights, claims and idempotency keys, and 200 creatures.

use std::fs;
use std::path::Path;

use ondeck::store::{FightId, TableId};
use ondeck::table::{CommandRequest, Token, Tokens, Transaction};
use tempfile::TempDir;

use crate::support::process::run_ondeck_in;
use crate::support::table_service::GmClient;

pub const CREATURE_COUNT: i64 = 200;

const TABLES: [(&str, &str); 3] = [
    ("Friday", "rules dnd5e-2014"),
    ("Sunday", "rules defilar"),
    ("Zoë's game", "rules house"),
];
const OPENING_LINES: [&str; 6] = [
    "add enemy Orc x2 hp=9",
    "add enemy Spy hidden=yes hp=4",
    "damage Ana 3",
    "undo",
    "redo",
    "effect Bram Bless",
];
const FIGHTS_PER_TABLE: usize = 3;

pub struct Campaign {
    pub directory: TempDir,
    pub gm_token: Token,
    pub tables: Vec<CampaignTable>,
}

pub struct CampaignTable {
    pub id: TableId,
    /// The watch token, followed by one token for each claim.
    pub tokens: Vec<Token>,
    pub fight_ids: Vec<FightId>,
    pub idempotency_keys: Vec<String>,
}

impl Campaign {
    pub fn create_on_disk() -> Self {
        let directory = tempfile::tempdir().unwrap();
        import_creatures(directory.path());
        let mut client = GmClient::open(directory.path());
        let ruleset_directory = client.service.get_ruleset_directory();
        let source = "extends = 'old-school'\n";
        ruleset_directory.save_ruleset("house", source).unwrap();
        let GmClient { service, tokens } = &mut client;
        let tables = TABLES.map(|(name, rules_line)| {
            let table = service
                .run_transaction(|transaction| create_table(transaction, tokens, name, rules_line));
            table.unwrap()
        });
        Self {
            gm_token: service.get_gm_token().clone(),
            directory,
            tables: tables.into(),
        }
    }
}

fn import_creatures(data_directory: &Path) {
    let mut csv = "Name,HP,AC\n".to_owned();
    for number in 1..=CREATURE_COUNT {
        csv += &format!("Beast {number:03},{number},{}\n", 10 + number % 9);
    }
    run_ondeck_in(
        data_directory,
        &["import", "-", "--rules", "dnd5e-2014"],
        csv,
    )
    .assert_success();
}

fn create_table(
    transaction: &mut Transaction,
    gm_tokens: &Tokens,
    name: &str,
    rules_line: &str,
) -> ondeck::table::Result<CampaignTable> {
    let script = [rules_line, "add pc Ana hp=900", "add pc Bram hp=900"];
    let id = transaction.create_table(name, &script)?.get_table_id();
    let mut idempotency_keys = Vec::new();
    for fight_number in 1..=FIGHTS_PER_TABLE {
        let closing_lines: &[&str] = if fight_number < FIGHTS_PER_TABLE {
            &["start", "roll", "end"]
        } else {
            &["start", "roll", "damage Spy 1"]
        };
        for line in OPENING_LINES.iter().chain(closing_lines) {
            let key = format!("key {}", idempotency_keys.len());
            let request = CommandRequest {
                line: (*line).to_owned(),
                revision: None,
                key: Some(key.clone()),
            };
            transaction.execute_command(id, gm_tokens, &request)?;
            idempotency_keys.push(key);
        }
    }
    for name in ["Ana", "Bram"] {
        transaction.claim_character(id, gm_tokens, name)?;
    }
    let fights = transaction.list_fights(id)?;
    Ok(CampaignTable {
        id,
        tokens: transaction.list_table_tokens(id)?,
        fight_ids: fights.iter().map(|fight| fight.id).collect(),
        idempotency_keys,
    })
}

/// Returns a data directory with the house rule and those of `file_names` that `source` has.
pub fn copy_directory(source: &Path, file_names: &[&str]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("rulesets")).unwrap();
    for name in file_names.iter().chain(&["rulesets/house.toml"]) {
        fs::copy(source.join(name), directory.path().join(name)).unwrap();
    }
    directory
}

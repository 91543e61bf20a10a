//! Exporting a data directory and importing the export.

use ondeck::Fight;
use ondeck::export::{PartialExport, ValidatedExport};
use ondeck::library::LibraryItemKind;
use ondeck::rules::{BuiltIn, Shelf};
use ondeck::store::{FightId, Store, TableId};
use ondeck::table::{self, Error, FightReport, Tokens, Transaction};
use tempfile::TempDir;

use crate::support::assertions::{assert_contains, assert_not_contains, assert_starts_with};
use crate::support::generator::CommandGenerator;
use crate::support::saved_data::convert_to_version_1;
use crate::support::table_service::{GmClient, execute_line};

const OPERATIONS_PER_TABLE: usize = 150;

struct TestDataDirectory {
    client: GmClient,
    directory: TempDir,
}

impl TestDataDirectory {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        Self {
            client: GmClient::open(directory.path()),
            directory,
        }
    }

    fn open_store(&self) -> Store {
        Store::open_read_only(self.directory.path()).unwrap()
    }

    fn export_json(&self) -> String {
        let partial_export = PartialExport::from_store(&self.open_store()).unwrap();
        assert_eq!(partial_export.unreadable_parts, [""; 0]);
        serde_json::to_string(&partial_export.export).unwrap()
    }

    /// Imports `json` and returns the summary of what was added.
    fn import_json(&mut self, json: &str) -> String {
        let export = ValidatedExport::parse(json.as_bytes()).unwrap();
        let summary = self
            .client
            .service
            .run_transaction(|transaction| export.restore(transaction));
        summary.unwrap().to_string()
    }

    fn save_house_ruleset(&self, source: &str) {
        self.client
            .service
            .get_ruleset_directory()
            .save_ruleset("house", source)
            .unwrap();
    }

    /// Creates two tables with the same name, and applies random operations to each.
    fn generate_tables(&mut self, seed: u64) -> Vec<TableId> {
        let mut generator = CommandGenerator::new(seed);
        self.save_house_ruleset("extends = 'defilar' # Zoë's\n");
        let built_in_id = generator.random.pick_item(BuiltIn.list_ids()).unwrap();
        let mut table_ids = Vec::new();
        for ruleset_id in ["house", &built_in_id] {
            let table_id = self
                .client
                .create_table("Same name", &[&format!("rules {ruleset_id}")]);
            let GmClient { service, tokens } = &mut self.client;
            let result = service.run_transaction(|transaction| {
                for _ in 0..OPERATIONS_PER_TABLE {
                    match apply_random_operation(transaction, table_id, tokens, &mut generator) {
                        Ok(()) | Err(Error::Refused(_) | Error::NotFound) => {}
                        Err(error) => return Err(error),
                    }
                }
                Ok(())
            });
            result.unwrap();
            table_ids.push(table_id);
        }
        table_ids
    }

    /// Loads the report of each fight. Its id is cleared, because ids differ between directories.
    fn load_fight_reports(&mut self, table_id: TableId) -> Vec<FightReport> {
        let reports = self.client.service.run_transaction(|transaction| {
            let mut reports = Vec::new();
            for listing in transaction.list_fights(table_id)? {
                let mut report = transaction.load_fight_report(table_id, listing.id)?;
                assert_eq!(report.listing, listing);
                report.listing.id = FightId::default();
                reports.push(report);
            }
            Ok(reports)
        });
        reports.unwrap()
    }

    /// Runs `line` and returns the resulting encounter or error message.
    fn execute_line(&mut self, table_id: TableId, line: &str) -> Result<ondeck::Encounter, String> {
        match self.client.execute_line(table_id, line) {
            Ok(snapshot) => Ok(snapshot.get_encounter().clone()),
            Err(error) => Err(error.to_string()),
        }
    }
}

/// Usually runs a command; sometimes creates or resumes a fight, or saves to the library.
fn apply_random_operation(
    transaction: &mut Transaction,
    table_id: TableId,
    tokens: &Tokens,
    generator: &mut CommandGenerator,
) -> table::Result<()> {
    match generator.random.pick_below(40) {
        0 => {
            let prepared_encounter = generator.random.pick_from(&[None, Some("Foes")]);
            transaction.create_fight(table_id, prepared_encounter)?;
        }
        1 => {
            let fight_id = FightId::new(generator.random.pick_item(1..=12).unwrap());
            transaction.resume_fight(table_id, fight_id)?;
        }
        2 => {
            transaction.save_to_library(table_id, LibraryItemKind::Encounter, "Foes", None)?;
        }
        3 => {
            transaction.save_to_library(table_id, LibraryItemKind::Creature, "@2", None)?;
        }
        4..=7 => {
            let line = generator.random.pick_from(&["end", "undo", "undo", "redo"]);
            execute_line(transaction, table_id, tokens, line)?;
        }
        _ => {
            let snapshot = transaction.get_gm_snapshot(table_id, tokens)?;
            let line = generator.generate_next_line(&Fight::from(snapshot.get_encounter().clone()));
            execute_line(transaction, table_id, tokens, &line)?;
        }
    }
    Ok(())
}

#[test]
fn export_round_trips_exactly_and_importing_it_again_adds_nothing() {
    for seed in 0..8 {
        let mut source = TestDataDirectory::new();
        let table_ids = source.generate_tables(seed);
        let json = source.export_json();
        assert_not_contains(&json, source.client.service.get_gm_token().expose_secret());

        let mut destination = TestDataDirectory::new();
        assert_starts_with(&destination.import_json(&json), "2 tables");
        assert!(
            destination.export_json() == json,
            "seed {seed}: the exports differ"
        );
        for table_id in table_ids {
            assert_eq!(
                source.load_fight_reports(table_id),
                destination.load_fight_reports(table_id)
            );
            for line in ["redo"; 3].into_iter().chain(["undo"; 20]) {
                assert!(
                    source.execute_line(table_id, line) == destination.execute_line(table_id, line),
                    "seed {seed}: the results of `{line}` differ"
                );
            }
        }

        let empty_summary = "0 tables, 0 fights, 0 library items and 0 rulesets";
        assert_eq!(source.import_json(&json), empty_summary);
        assert_eq!(destination.import_json(&json), empty_summary);
    }
}

#[test]
fn conflicting_table_and_ruleset_are_imported_under_new_names() {
    let create_directory = |line| {
        let mut directory = TestDataDirectory::new();
        directory.client.create_table("Friday", &[line]);
        directory.save_house_ruleset(&format!("extends = 'defilar' # {line}"));
        directory
    };
    let json = create_directory("add pc Ana").export_json();
    let mut destination = create_directory("add pc Bram");
    assert_eq!(
        destination.import_json(&json),
        "1 table, 1 fight, 0 library items and 1 ruleset"
    );
    assert_starts_with(&destination.import_json(&json), "0 tables");

    let service = &mut destination.client.service;
    let tables = service
        .run_transaction(|transaction| transaction.list_tables())
        .unwrap();
    let table_names: Vec<String> = tables.into_iter().map(|table| table.name).collect();
    assert_eq!(table_names, ["Friday", "Friday (imported)"]);
    let ruleset_ids = service.get_ruleset_directory().list_ids();
    assert!(ruleset_ids.ends_with(&["house".into(), "house-2".into()]));
}

#[test]
fn corrupt_or_newer_export_is_rejected_with_its_reason() {
    let mut source = TestDataDirectory::new();
    source.client.create_table("Friday", &["add pc Ana"]);
    // Without checksums, only the checks of the contents can reject these.
    let export = serde_json::from_str(&source.export_json()).unwrap();
    let json = convert_to_version_1(export).to_string();
    let cases = [
        (r#""version":1"#, r#""version":2"#, "list of checksums"),
        (r#""version":1"#, r#""version":3"#, "newer ondeck"),
        (r#""current":0"#, r#""current":1"#, "does not add up"),
        (r#""previous":null"#, r#""previous":0"#, "does not add up"),
        (r#""insert":[10]"#, r#""insert":[20]"#, "does not add up"),
        (
            r#""name":"Ana""#,
            r#""name":"\u001b[2J""#,
            "control characters",
        ),
        ("]}]}]}", "", "damaged"),
    ];
    for (original, replacement, expected_message) in cases {
        assert_contains(&json, original);
        let invalid_json = json.replace(original, replacement);
        let error = ValidatedExport::parse(invalid_json.as_bytes()).unwrap_err();
        assert_contains(&error.to_string(), expected_message);
    }
}

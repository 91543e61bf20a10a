//! A row that is changed or missing is named, and everything else keeps working.

use std::fs;
use std::path::Path;

use ondeck::library::SearchQuery;
use ondeck::store::{ItemId, TableId};
use ondeck::table::CommandRequest;
use tempfile::TempDir;

use crate::support::assertions::assert_contains;
use crate::support::data_directory::FIGHT_SCRIPT;
use crate::support::process::run_ondeck_in;
use crate::support::saved_data::{describe_damage, open_database};
use crate::support::table_service::GmClient;

const FRIDAY_ID: TableId = TableId::new(1);
const SUNDAY_ID: TableId = TableId::new(2);
const HOUSE_RULE: &str = "extends = 'defilar'\n";

/// Runs `line` with itself as its idempotency key.
fn execute_once(client: &mut GmClient, table_id: TableId, line: &str) {
    let request = CommandRequest {
        line: line.to_owned(),
        revision: None,
        key: Some(line.to_owned()),
    };
    let result = client.service.run_transaction(|transaction| {
        transaction.execute_command(table_id, &client.tokens, &request)
    });
    result.unwrap();
}

/// Creates Friday (fights 1 and 2, one claim), Sunday (fight 3, a house rule) and two creatures.
fn create_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let arguments = ["import", "-", "--rules", "defilar"];
    run_ondeck_in(directory.path(), &arguments, "Name,HP\nGoblin,6\nOgre,30\n").assert_success();
    let mut client = GmClient::open(directory.path());
    let ruleset_directory = client.service.get_ruleset_directory();
    ruleset_directory.save_ruleset("house", HOUSE_RULE).unwrap();
    client.create_table("Friday", &[]);
    let later_lines = ["end", "add enemy Orc", "damage Josh 1", "damage Josh 2"];
    for line in FIGHT_SCRIPT.lines().chain(later_lines) {
        execute_once(&mut client, FRIDAY_ID, line);
    }
    let claim = client.service.run_transaction(|transaction| {
        transaction.claim_character(FRIDAY_ID, &client.tokens, "Josh")
    });
    claim.unwrap();
    client.create_table("Sunday", &["rules house", "add pc Ana hp=9"]);
    directory
}

fn create_damaged_directory(sql: &str) -> TempDir {
    let directory = create_directory();
    execute_sql(directory.path(), sql);
    directory
}

fn execute_sql(data_directory: &Path, sql: &str) {
    open_database(data_directory).execute_batch(sql).unwrap();
}

#[test]
fn changed_or_missing_row_is_named_and_other_tables_keep_working() {
    let cases = [
        (
            "DELETE FROM entries WHERE revision = 9",
            "command 3 of 3 in fight 2, after revision 8",
        ),
        (
            "DELETE FROM entries WHERE revision = 8",
            "command 2 of 3 in fight 2",
        ),
        (
            "UPDATE entries SET revision = 99 WHERE revision = 8",
            "command 2 of 3 in fight 2",
        ),
        (
            "UPDATE entries SET key = 'other' WHERE revision = 2",
            "command 2 of 6 in fight 1",
        ),
        ("DELETE FROM fights WHERE id = 1", "fight 1: it is missing"),
        (
            "UPDATE fights SET dropped = 1 WHERE id = 1",
            "fight 1: its checksum",
        ),
        (
            "DELETE FROM base_steps WHERE id = 2",
            "the start of fight 2",
        ),
        ("DELETE FROM tables WHERE id = 1", "table 1: it is missing"),
        ("DELETE FROM claims", "a claim of table 1"),
        (
            "DELETE FROM settings WHERE key = 'latest_table'",
            "the setting latest_table",
        ),
        (
            "DELETE FROM library WHERE id = 2",
            "library item 2 (ogre): it is missing",
        ),
        (
            "UPDATE library SET folded = 'egre' WHERE id = 2",
            "library item 2 (ogre): its checksum",
        ),
        (
            "DELETE FROM library_names WHERE id = 1",
            "the index of library names",
        ),
        (
            "DELETE FROM library_ids WHERE id = 1",
            "the index of library names",
        ),
    ];
    let source = create_directory();
    assert_eq!(describe_damage(source.path()), "");
    for (sql, expected_description) in cases {
        let directory = tempfile::tempdir().unwrap();
        fs::copy(
            source.path().join("ondeck.db"),
            directory.path().join("ondeck.db"),
        )
        .unwrap();
        execute_sql(directory.path(), sql);
        let description = describe_damage(directory.path());
        assert_contains(&description, expected_description);
        assert_eq!(description.lines().count(), 1, "{sql}: {description}");

        let mut client = GmClient::open(directory.path());
        client.execute_line(SUNDAY_ID, "add goblin").unwrap();
    }
}

#[test]
fn either_copy_of_the_manifests_suffices() {
    for sql in [
        "DELETE FROM manifests",
        "UPDATE spare_manifests SET contents = '{}'",
    ] {
        let directory = create_damaged_directory(sql);
        run_ondeck_in(directory.path(), &["export"], "").assert_success();
        let mut client = GmClient::open(directory.path());
        client.execute_line(FRIDAY_ID, "add ogre").unwrap();
    }
}

#[test]
fn idempotency_key_is_recognized_when_its_index_lacks_it() {
    let directory = create_directory();
    let mut client = GmClient::open(directory.path());
    execute_sql(
        directory.path(),
        "DROP INDEX entries_by_key;
         CREATE INDEX entries_by_key ON entries (table_id, key) WHERE revision < 8;
         PRAGMA writable_schema = ON;
         UPDATE sqlite_schema SET sql = replace(sql, 'revision < 8', 'key IS NOT NULL')",
    );
    let expected_revision = client.get_snapshot(FRIDAY_ID).get_revision();
    execute_once(&mut client, FRIDAY_ID, "damage Josh 2");
    assert_eq!(
        client.get_snapshot(FRIDAY_ID).get_revision(),
        expected_revision
    );
}

#[test]
fn damaged_library_item_is_skipped_named_and_can_be_deleted() {
    let directory = create_damaged_directory("UPDATE library SET stock = '{' WHERE id = 2");
    let export = run_ondeck_in(directory.path(), &["export"], "");
    export.assert_failure("library item 2 (ogre)");
    assert_eq!(export.parse_json()["library"].as_array().unwrap().len(), 1);
    assert_eq!(export.parse_json()["missing"][0], "library item 2 (ogre)");

    let mut client = GmClient::open(directory.path());
    let error = client.execute_line(SUNDAY_ID, "add ogre").unwrap_err();
    assert_contains(&error.to_string(), "library item 2 (ogre)");
    let results = client.service.run_transaction(|transaction| {
        let mut library = transaction.get_library();
        let results = library.search_items(&SearchQuery::default())?;
        library.delete_item(ItemId::new(2))?;
        Ok(results)
    });
    let results = results.unwrap();
    assert_eq!((results.rows.len(), results.damaged.len()), (1, 1));
    assert_eq!(describe_damage(directory.path()), "");
}

#[test]
fn damaged_ruleset_is_read_from_a_copy_or_restored_by_an_import() {
    let directory = create_directory();
    let backup = run_ondeck_in(directory.path(), &["export"], "").stdout;
    execute_sql(
        directory.path(),
        "UPDATE rulesets SET source = source || '#'",
    );
    assert!(run_ondeck_in(directory.path(), &["export"], "").stdout == backup);

    fs::remove_file(directory.path().join("rulesets/house.toml")).unwrap();
    assert_contains(
        &describe_damage(directory.path()),
        "fight 3: its saved ruleset",
    );
    run_ondeck_in(directory.path(), &["import", "-"], backup).assert_success();
    assert_eq!(describe_damage(directory.path()), "");
}

#[test]
fn export_names_a_house_rule_file_that_it_cannot_read() {
    let directory = create_directory();
    fs::create_dir(directory.path().join("rulesets/other.toml")).unwrap();
    let export = run_ondeck_in(directory.path(), &["export"], "");
    export.assert_failure("the file of the house rule other");
    assert_eq!(export.parse_json()["house_rules"][0]["text"], HOUSE_RULE);
}

#[test]
fn repaired_table_continues_from_its_last_intact_command() {
    let cases = [
        ("DELETE FROM entries WHERE revision = 9", 899),
        ("DELETE FROM fights WHERE id = 2", 897),
        ("DELETE FROM base_steps WHERE id = 2", 900),
        ("DELETE FROM tables WHERE id = 1", 897),
        ("DELETE FROM claims", 897),
    ];
    for (sql, expected_hit_points) in cases {
        let directory = create_damaged_directory(sql);
        let mut client = GmClient::open(directory.path());
        let mut repair_table = || {
            let service = &mut client.service;
            service
                .run_transaction(|transaction| transaction.repair_table(FRIDAY_ID))
                .unwrap()
        };
        assert_eq!(repair_table().len(), 1, "{sql}");
        assert_eq!(repair_table().len(), 0, "{sql}");
        assert_eq!(describe_damage(directory.path()), "", "{sql}");

        let snapshot = client.execute_line(FRIDAY_ID, "add pc Bram").unwrap();
        assert!(snapshot.get_revision().get_value() > 9, "{sql}");
        let view = serde_json::to_value(snapshot.get_gm_view()).unwrap();
        let rows = view["order"].as_array().unwrap();
        let row = rows.iter().find(|row| row["name"] == "Josh").unwrap();
        assert_eq!(row["hp"], expected_hit_points, "{sql}");
        let fights = client
            .service
            .run_transaction(|transaction| transaction.list_fights(FRIDAY_ID));
        assert_eq!(fights.unwrap().len(), 2, "{sql}");
    }
}

//! Damage in a format-1 database does not block the migration of the rest.

use std::fs;

use ondeck::store::TableId;
use ondeck::table::TableService;

use crate::support::assertions::assert_contains;
use crate::support::saved_data::{copy_fixture_directory, describe_damage, open_database};
use crate::support::table_service::GmClient;

const SQLITE_PAGE_BYTES: usize = 4096;

#[test]
fn damaged_row_is_reported_after_the_migration() {
    let cases = [
        (
            "UPDATE entries SET entry = x'ff' || '' WHERE fight = 1",
            "in fight 1",
        ),
        (
            "UPDATE fights SET ruleset = 999 WHERE id = 1",
            "the start of fight 1",
        ),
        ("DELETE FROM fights WHERE id = 1", "fight 1"),
        ("DELETE FROM tables WHERE id = 1", "table 1: it is missing"),
        (
            "UPDATE library SET folded = x'ff' || '' WHERE id = 1",
            "library item 1",
        ),
    ];
    for (sql, expected_description) in cases {
        let directory = copy_fixture_directory();
        let sql = format!("PRAGMA foreign_keys = OFF; {sql}");
        open_database(directory.path()).execute_batch(&sql).unwrap();
        let mut client = GmClient::open(directory.path());
        client.execute_line(TableId::new(2), "undo").unwrap();
        let description = describe_damage(directory.path());
        assert_contains(&description, expected_description);
        assert_eq!(description.lines().count(), 1, "{sql}: {description}");
    }
}

#[test]
fn overwritten_page_is_reported_after_the_migration() {
    for (sql_table, expected_description) in [("entries", "fight"), ("library", "library item")] {
        let directory = copy_fixture_directory();
        let sql = "SELECT max(pageno) FROM dbstat WHERE name = ? AND pagetype = 'leaf'";
        let page_number: u32 = open_database(directory.path())
            .query_row(sql, [sql_table], |row| row.get(0))
            .unwrap();
        let path = directory.path().join("ondeck.db");
        let mut bytes = fs::read(&path).unwrap();
        bytes[(page_number as usize - 1) * SQLITE_PAGE_BYTES..][..SQLITE_PAGE_BYTES].fill(0xa5);
        fs::write(&path, bytes).unwrap();

        let mut service = TableService::open(directory.path()).unwrap();
        let tables = service.run_transaction(|transaction| transaction.list_tables());
        assert_eq!(tables.unwrap().len(), 8);
        let description = describe_damage(directory.path());
        assert_contains(&description, expected_description);
        assert!(description.lines().count() < 4, "{description}");
    }
}

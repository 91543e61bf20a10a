//! Undo history and failed writes, through an in-process `TableService`.

use ondeck::encounter::Phase;
use ondeck::table::Error;

use crate::support::assertions::assert_contains;
use crate::support::saved_data::open_database;
use crate::support::table_service::GmClient;

#[test]
fn undo_and_redo_are_exact_across_fights_and_restarts() {
    let directory = tempfile::tempdir().unwrap();
    let script = "rules pathfinder; add pc Ana hp=9; add enemy Orc x2; start; roll; damage Ana 4; \
                  end; heal Ana 1; rules defilar; add enemy Rat; start; roll; next; end; start";
    let mut client = GmClient::open(directory.path());
    let table_id = client.create_table("Test", &[]);
    let mut snapshots = vec![client.get_snapshot(table_id)];
    for line in script.split("; ") {
        snapshots.push(client.execute_line(table_id, line).unwrap());
    }
    drop(client);

    let mut expected_revision = snapshots.last().unwrap().get_revision();
    let undo_steps = snapshots
        .iter()
        .rev()
        .skip(1)
        .map(|snapshot| ("undo", snapshot));
    let redo_steps = snapshots.iter().skip(1).map(|snapshot| ("redo", snapshot));
    for (line, expected) in undo_steps.chain(redo_steps) {
        let actual = GmClient::open(directory.path())
            .execute_line(table_id, line)
            .unwrap();
        assert_eq!(
            actual.get_encounter(),
            expected.get_encounter(),
            "{line} to revision {}",
            expected.get_revision()
        );
        expected_revision = expected_revision.next();
        assert_eq!(actual.get_revision(), expected_revision);
    }
}

#[test]
fn new_command_discards_a_fight_that_could_be_redone() {
    let directory = tempfile::tempdir().unwrap();
    let mut client = GmClient::open(directory.path());
    let table_id = client.create_table("Test", &[]);
    for line in "add pc Ana; start; end; add enemy Orc; undo; undo; go Ana; end".split("; ") {
        client.execute_line(table_id, line).unwrap();
    }
    assert!(matches!(
        client.execute_line(table_id, "redo"),
        Err(Error::Refused(_))
    ));
    assert_eq!(
        client.get_snapshot(table_id).get_encounter().get_phase(),
        Phase::Ended
    );
}

#[test]
fn failed_write_returns_an_error_and_leaves_the_fight_unchanged() {
    const CREATE_FAILING_TRIGGER: &str =
        "CREATE TRIGGER fail BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'no room'); END";

    let directory = tempfile::tempdir().unwrap();
    let mut client = GmClient::open(directory.path());
    let table_id = client.create_table("Test", &[]);
    let original = client.execute_line(table_id, "add pc Ana").unwrap();
    let subscription = client
        .service
        .run_transaction(|transaction| transaction.subscribe(table_id, &client.tokens))
        .unwrap();

    let database = open_database(directory.path());
    database.execute_batch(CREATE_FAILING_TRIGGER).unwrap();
    let error = client.execute_line(table_id, "add pc Bram").unwrap_err();
    assert_contains(&error.to_string(), "Nothing was changed");
    let after_failure = client.get_snapshot(table_id);
    assert_eq!(after_failure.get_revision(), original.get_revision());
    assert_eq!(after_failure.get_encounter(), original.get_encounter());
    assert!(!subscription.receiver.has_changed().unwrap());

    database.execute_batch("DROP TRIGGER fail").unwrap();
    let after_retry = client.execute_line(table_id, "add pc Bram").unwrap();
    assert_eq!(after_retry.get_revision(), original.get_revision().next());
    assert!(subscription.receiver.has_changed().unwrap());
}

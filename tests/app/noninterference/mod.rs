//! A watcher or a player gets the same from a server with secrets as from one without them.
//!
//! Two servers play the two sides of `TwinFights` at tables with the same id. Revision numbers may
//! differ, and so may the wait while the GM takes hidden turns or makes secret rolls.

mod table_client;
mod twin_tables;

use std::cell::RefCell;

use proptest::test_runner::{TestCaseError, TestCaseResult};

use crate::support::generator::CommandGenerator;
use crate::support::random_fights::check_each_ruleset;
use crate::support::server::TestServer;
use crate::support::twin_fights::{ProgramDice, TwinFights};
use table_client::{TableClient, Transport};
use twin_tables::TwinTables;

const FIGHTS_PER_RULESET: u32 = 2;

fn check_fight(tables: &mut TwinTables, twins: &mut TwinFights, seeds: &[u64]) -> TestCaseResult {
    tables.apply_last_line(twins)?;
    for &seed in seeds {
        let mut generator = CommandGenerator::new(seed);
        if twins.advance(&mut generator).map_err(TestCaseError::fail)? {
            tables.apply_last_line(twins)?;
            tables.compare_random_requests(twins, &mut generator)?;
        }
    }
    Ok(())
}

#[test]
fn secrets_change_nothing_that_a_client_receives() {
    let plain_server = TestServer::start_empty();
    let secret_server = TestServer::start_empty();
    // Shrinking would replay hundreds of fights over HTTP, so proptest is not told of a failure.
    let failures = RefCell::new(Vec::new());
    check_each_ruleset(FIGHTS_PER_RULESET, |ruleset_id, seeds| {
        let mut twins = TwinFights::new(ruleset_id, ProgramDice::Unused);
        let mut tables = TwinTables::create(&plain_server, &secret_server);
        if let Err(error) = check_fight(&mut tables, &mut twins, seeds) {
            let script = twins.format_script();
            failures.borrow_mut().push(format!("{script}{error}"));
        }
        Ok(())
    });
    let failures = failures.into_inner();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

fn create_claimed_table<'a>(server: &'a TestServer, script: &str) -> TableClient<'a> {
    let mut table = TableClient::create(server);
    for line in script.split("; ") {
        table.run_gm_line(line).unwrap();
    }
    assert_eq!(table.claim_character("Ana"), "201");
    table.read_frames();
    table
}

#[test]
fn each_socket_gets_one_frame_for_a_public_change_and_none_for_a_secret_one() {
    let server = TestServer::start_empty();
    let mut table = create_claimed_table(&server, "rules defilar; add pc Ana");
    for (line, expected_count) in [("add enemy Spy hidden=yes", 0), ("add enemy Orc", 1)] {
        table.run_gm_line(line).unwrap();
        let frame_counts: Vec<usize> = table.read_frames().iter().map(Vec::len).collect();
        assert_eq!(frame_counts, [expected_count; 5], "{line}");
    }
}

#[test]
fn secret_preparation_of_the_next_fight_makes_no_command_stale() {
    let server = TestServer::start_empty();
    let mut table = create_claimed_table(&server, "rules defilar; add pc Ana hp=5; start; end");
    let seen_revision = Some(table.revision);
    table.run_gm_line("damage Ana 1").unwrap();
    let collect_errors = |table: &mut TableClient| {
        ["next", "roll Ana 3"]
            .map(|line| table.try_player_line(Transport::Http, line, seen_revision))
    };
    let expected_errors = collect_errors(&mut table);
    for line in ["add enemy Spy hidden=yes", "undo", "redo"] {
        table.run_gm_line(line).unwrap();
        assert_eq!(
            collect_errors(&mut table),
            expected_errors,
            "after `{line}`"
        );
    }
}

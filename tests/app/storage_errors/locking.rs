//! A data directory that another process has locked.

use crate::support::data_directory::{create_checkpointed_directory, run_on_table};
use crate::support::process::run_ondeck_in;
use crate::support::server::{SERVE_ARGUMENTS, TestServer};

#[test]
fn second_server_reports_the_first_and_does_not_affect_it() {
    let server = TestServer::start_in(create_checkpointed_directory());
    let output = run_ondeck_in(server.get_data_directory(), SERVE_ARGUMENTS, "");
    output.assert_failure("another ondeck is using");
    output.assert_failure(server.get_url());

    // The REPL still connects to the first server.
    run_on_table(server.get_data_directory(), "Friday", "damage Josh 5");
    assert_eq!(server.get_gm_view()["order"][0]["hp"], 895);
}

//! Runs each `.fight` script in `tests/fights` and `examples` as a test named after its path, and
//! likewise each example in `docs/combat.md`.
//!
//! `cargo test --test scenarios pathfinder::delay` selects scenarios by name. Every accepted command
//! is also undone and redone on a copy of the fight, which must restore each state exactly.
//!
//! A line that starts with `#=` is an expectation about the command above it. Here `|` separates
//! alternatives:
//!
//! ```text
//! #= refused | code limit                every other command must be accepted
//! #= says TEXT | says lacks TEXT         the message of the refusal
//! #= round 2 | active Ana                a field of the view; "-" is null or empty
//! #= order Ana, Bram | counts 20, 15
//! #= owed Ana, Bram | dice 2d6, 3d6      in any order
//! #= checks Ana death 10, Orc ref -      who, kind and DC, in any order; also your_checks
//! #= checks[Ana].dice 2d20kh1            a field of Ana's oldest check
//! #= Ana.status holding                  a field of one row; effects are given by label
//! #= Ana.saves.fort 3 | Orc.counters.Breath 1
//! #= Ana.effects[Mage Armor].value 2     an item by its label, name, number or who
//! #= Ana.explanations[ac].why contains Haste     or `lacks`; these work on any field
//! #= log TEXT | log lacks TEXT | log -   the events of the command; TEXT is part of one event
//! #= history TEXT | turn_log TEXT        the same for the whole log, and for the turn's events
//! #= hint yes                            whether the command emitted a hint
//! #= lacks TEXT                          TEXT is nowhere in the view or in the whole log
//! #= table ... | as Ana ...              the same for the table, and for the player of Ana
//! ```
//!
//! A line that starts with `#!` is a directive about the command below it:
//!
//! ```text
//! #! faces 3 20 | faces -                exactly these faces are rolled by the program, or none
//! #! as Ana                              the command is sent by the player of Ana
//! #! house extends = "pathfinder"        one line of the file that `rules house` selects
//! ```
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod support;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};

use crate::support::files::{list_files_recursively, read_code_blocks, resolve_path};
use crate::support::scenario::runner::run_script;

/// Detects a discovery bug, which would otherwise pass by running no tests.
const MIN_SCENARIO_COUNT: usize = 200;

fn run_scenario_file(path: &Path) -> Result<(), Failed> {
    let script = fs::read_to_string(path)?;
    run_script(&script).map_err(|error| format!("{}:{error}", path.display()).into())
}

/// Returns `DIRECTORY::FILE_STEM`, such as `pathfinder::delay`.
fn format_test_name(path: &Path) -> String {
    let directory_name = path.parent().unwrap().file_name().unwrap();
    format!(
        "{}::{}",
        directory_name.display(),
        path.file_stem().unwrap().display()
    )
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for directory in ["tests/fights", "examples"] {
        for path in list_files_recursively(&resolve_path(directory), "fight") {
            trials.push(Trial::test(format_test_name(&path), move || {
                run_scenario_file(&path)
            }));
        }
    }
    for (number, script) in (1..).zip(read_code_blocks("docs/combat.md", "text")) {
        trials.push(Trial::test(format!("docs::combat-{number}"), move || {
            run_script(&script).map_err(Failed::from)
        }));
    }
    assert!(
        trials.len() > MIN_SCENARIO_COUNT,
        "only {} scenarios were found",
        trials.len()
    );
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

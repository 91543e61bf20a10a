//! The JSON and plain output of `odds`, `modifier`, `import` and `rules`.

use crate::support::snapshot::{assert_snapshot, record_invocation};

/// Records each of `invocations` without and with `--json`.
fn record_both_formats(invocations: &[&[&str]], input: &str) -> String {
    let mut transcript = String::new();
    for &arguments in invocations {
        transcript += &record_invocation(arguments, input);
        transcript += &record_invocation(&[arguments, &["--json"]].concat(), input);
    }
    transcript
}

#[test]
fn odds_output_is_unchanged() {
    let script = "rules defilar\nadd pc Ana speed=1\nadd pc Bram\nadd enemy Rat\nroll Ana 5\n";
    assert_snapshot(
        "odds",
        &record_both_formats(&[&["odds", "-"], &["odds", "-", "--fresh"]], script),
    );
}

#[test]
fn modifier_output_is_unchanged() {
    let invocations: [&[&str]; 4] = [
        &[
            "modifier",
            "dex=17",
            "with=Reactionary",
            "with=Tactician",
            "with=Anticipate Peril",
            "bonus=+1:luck",
        ],
        &["modifier", "--search", "uncanny"],
        &["modifier", "--rules", "defilar", "--search"],
        &["modifier", "--rules", "defilar", "sped=1"],
    ];
    assert_snapshot("modifier", &record_both_formats(&invocations, ""));
}

#[test]
fn import_output_is_unchanged() {
    let invocations: [&[&str]; 4] = [
        &[
            "import",
            "tests/released/inputs/creatures.csv",
            "--rules",
            "pathfinder-core",
        ],
        &[
            "import",
            "tests/released/inputs/encounter.json",
            "--rules",
            "dnd5e-2014",
            "--dry-run",
        ],
        &[
            "import",
            "tests/released/inputs/stat-block.txt",
            "--dry-run",
        ],
        &["import", "tests/fixtures/format-1/every-field/export.json"],
    ];
    assert_snapshot("import", &record_both_formats(&invocations, ""));
}

#[test]
fn rules_output_is_unchanged() {
    let valid_path = "tests/fixtures/format-1/every-field/rulesets/house.toml";
    let invalid_path = "tests/released/inputs/invalid.toml";
    let mut transcript = record_both_formats(&[&["rules", "list"]], "");
    transcript += &record_invocation(&["rules", "show", "defilar"], "");
    transcript += &record_invocation(&["rules", "check", valid_path], "");
    transcript += &record_invocation(&["rules", "check", invalid_path], "");
    assert_snapshot("rules", &transcript);
}

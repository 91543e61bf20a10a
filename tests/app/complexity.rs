//! Regression tests for inputs on which a quadratic algorithm would be too slow.
//!
//! No test measures time. Each input is large enough that a regression stalls the test run.

use ondeck::import;
use ondeck::rules::Ruleset;

use crate::support::assertions::assert_contains;
use crate::support::import::format_keys;

fn generate_lines(line_count: usize, format_line: impl Fn(usize) -> String) -> String {
    (0..line_count)
        .map(|index| format_line(index) + "\n")
        .collect()
}

#[test]
fn suggestions_are_computed_only_for_reported_diagnostics() {
    let stats = generate_lines(20_000, |index| format!("s{index}.default = 'x{index}'"));
    let source = format!("extends = 'defilar'\n[stats]\n{stats}");
    let diagnostics = Ruleset::parse("house", &source).unwrap_err().0;
    assert_eq!(diagnostics.len(), 30);
    assert_contains(&diagnostics[0].message, "`x0` is not in [stats]");
}

#[test]
fn feat_lookup_does_not_scan_the_catalogue() {
    let entries = generate_lines(4_000, |index| format!("'Feat {index} (old)'.bonus = 1"));
    let source = format!("extends = 'defilar'\n[catalogue]\n{entries}");
    let ruleset = Ruleset::parse("house", &source).unwrap();
    let csv = format!("Name,Feats\nImp,{}Feat 7", "a;".repeat(60_000));
    let result = import::read(csv.as_bytes(), &ruleset).unwrap();
    assert_eq!(format_keys(&result.creatures[0]), r#"with="Feat 7 (old)""#);
}

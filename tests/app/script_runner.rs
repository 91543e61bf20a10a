//! `ondeck run` and `ondeck rules`.

use serde_json::{Value, json};

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::files::{encode_latin1, encode_utf16};
use crate::support::json::list_field_values;
use crate::support::process::run_ondeck;

const SCRIPT: &str = "\
# pirates
rules defilar
add pc Josh with=Swashbuckler hp=12 ac=15
add enemy Orc

start
roll Josh 7
";

#[test]
fn json_output_has_one_object_per_command_with_its_line_number() {
    let output = run_ondeck(&["run", "-", "--json"], SCRIPT);
    output.assert_success();
    let results = Value::from(output.parse_json_lines());
    assert_eq!(list_field_values(&results, "line"), [2, 3, 4, 6, 7]);
    assert_eq!(results[3]["view"]["owed"][0]["for"], "initiative");

    let actual_row = &results[4]["view"]["order"][0];
    let expected_row = json!({
        "name": "Josh",
        "side": "pc",
        "count": 8,
        "modifier": 1,
        "status": "active",
        "why": "d8 (7) + 1 Swashbuckler",
        "flat_footed": false,
        "readied": false,
        "ap": null,
        "hp": 12,
        "ac": 15,
        "effects": [],
    });
    for (field, expected) in expected_row.as_object().unwrap() {
        assert_eq!(actual_row.get(field), Some(expected), "{field}");
    }
}

#[test]
fn refused_line_is_reported_and_stops_the_script_without_keep_going() {
    let script = format!("{SCRIPT}nxet\nnext\n");
    let output = run_ondeck(&["run", "-"], &script);
    assert_eq!(output.exit_code, 1);
    assert_eq!(
        output.stderr.trim(),
        "-, line 8: there is no command `nxet`; did you mean `next`?"
    );
    assert_not_contains(&output.stdout, "Orc is up");

    let output = run_ondeck(&["run", "-", "--keep-going"], &script);
    assert_eq!(output.exit_code, 1);
    assert_contains(&output.stdout, "Round 1: Orc is up");
    assert!(
        !output.stdout.contains('\u{1b}'),
        "piped output contains an ANSI escape"
    );
}

#[test]
fn usage_error_exits_with_code_2() {
    let invocations: [&[&str]; 3] = [
        &["run", "no-such-file"],
        &["run"],
        &["run", "-", "--as", "Nobody"],
    ];
    for arguments in invocations {
        assert_eq!(run_ondeck(arguments, SCRIPT).exit_code, 2, "{arguments:?}");
    }
}

#[test]
fn seed_determines_the_rolls() {
    let script = "rules pathfinder\nadd enemy Rat x9\nstart\nroll";
    let run_with_seed = |seed| run_ondeck(&["run", "-", "--seed", seed], script).stdout;
    assert_eq!(run_with_seed("7"), run_with_seed("7"));
    assert_ne!(run_with_seed("7"), run_with_seed("8"));
}

#[test]
fn player_output_and_errors_never_name_a_hidden_combatant() {
    let script = "rules pathfinder\nadd pc Ana\nadd enemy Stalker hidden=yes\nstart\n\
                  roll Stalker 25\nroll Stalkr 2\nroll\n";
    let option_lists: [&[&str]; 4] = [
        &["--as", "table"],
        &["--as", "Ana"],
        &["--as", "table", "--json"],
        &["--as", "ana", "--json"],
    ];
    for options in option_lists {
        let output = run_ondeck(&[&["run", "-", "--keep-going"], options].concat(), script);
        assert_contains(&output.stdout, "Ana");
        assert_not_contains(&output.join_streams(), "Stalk");
    }
}

#[test]
fn script_encoding_and_line_endings_do_not_affect_the_output() {
    let script = "rules defilar\nadd pc \"Zoë Ní Bhriain\"\nstart\nroll zoë 3\n";
    let arguments = ["run", "-", "--json"];
    let expected = run_ondeck(&arguments, script).stdout;
    let variants = [
        format!("\u{feff}{script}").into_bytes(),
        script.replace('\n', "\r\n").into_bytes(),
        script.replace('\n', "\r").into_bytes(),
        encode_utf16(script),
        encode_latin1(script),
    ];
    for bytes in variants {
        assert_eq!(run_ondeck(&arguments, bytes).stdout, expected);
    }
}

#[test]
fn rulesets_are_listed_and_shown_with_their_comments() {
    let rulesets = run_ondeck(&["rules", "list", "--json"], "").parse_json();
    assert!(list_field_values(&rulesets, "id").contains(&json!("immortal-passive")));
    let output = run_ondeck(&["rules", "show", "Defilar"], "");
    assert_contains(&output.stdout, "# Speed comes from class");
    let output = run_ondeck(&["rules", "show", "defiler"], "");
    assert_contains(&output.stderr, "did you mean `defilar`?");
}

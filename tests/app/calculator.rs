//! `ondeck modifier` and `ondeck odds`.

use serde_json::json;

use crate::support::assertions::{assert_contains, assert_starts_with};
use crate::support::json::list_field_values;
use crate::support::process::run_ondeck;
use crate::support::server::TestServer;

#[test]
fn modifier_explains_each_term_that_is_not_counted() {
    let mut arguments = vec![
        "modifier",
        "dex=17",
        "with=Reactionary",
        "with=tactician",
        "hp=12",
    ];
    let expected_note = "Reactionary is a higher trait bonus";
    assert_contains(&run_ondeck(&arguments, "").stdout, expected_note);

    arguments.push("--json");
    let breakdown = run_ondeck(&arguments, "").parse_json();
    let expected_term = json!({
        "source": "Tactician",
        "value": 1,
        "type": "trait",
        "counted": false,
        "note": expected_note,
        "when": null,
    });
    assert_eq!(breakdown["total"], 5);
    assert_eq!(breakdown["parts"][2], expected_term);
    assert_eq!(run_ondeck(&["modifier", "with=Nonsense"], "").exit_code, 1);
}

#[test]
fn catalogue_is_searched_by_name_and_filtered_by_kind() {
    let output = run_ondeck(&["modifier", "--search", "cat grace"], "");
    assert_starts_with(&output.stdout, "Cat's Grace  spell, Core Rulebook");

    let entries = run_ondeck(&["modifier", "--kind", "traits", "--json"], "").parse_json();
    let kinds = list_field_values(&entries, "kind");
    assert!(kinds.len() > 40);
    assert!(kinds.iter().all(|kind| kind == "trait"));
}

#[test]
fn odds_list_combatants_in_insertion_order() {
    let script = "rules defilar\nadd enemy Orc score=5\nadd pc Ana\n";
    let expected = json!({"combatants": [
        {"name": "Orc", "places": [0.5, 0.5], "before": {"Ana": 0.5}},
        {"name": "Ana", "places": [0.5, 0.5], "before": {"Orc": 0.5}},
    ]});
    assert_eq!(
        run_ondeck(&["odds", "-", "--json"], script).parse_json(),
        expected
    );
    assert_contains(
        &run_ondeck(&["odds", "-"], script).stdout,
        "Ana    50%  50%",
    );
    run_ondeck(&["odds", "-"], "add pc Ana").assert_failure("no exact odds");
}

#[test]
fn page_does_not_make_a_character_its_own_rival() {
    let server = TestServer::start_empty();
    server.create_table("pathfinder", "add pc Ana; add enemy Orc");
    let character_url = "/calculator?table=1&amp;who=%401";
    assert_contains(&server.get_text("/t/1/odds"), character_url);

    let newcomer_page = server.get_text("/calculator?table=1");
    assert_contains(&newcomer_page, "33% for a newcomer to go first");
    assert_contains(&newcomer_page, character_url);
    let character_page = server.get_text(&character_url.replace("&amp;", "&"));
    assert_contains(&character_page, "50% for Ana to go first");
}

//! Correcting a file before it is saved: names, sides, a party, the game and the encoding.

use serde_json::json;

use super::support::{format_import_url, get_column, get_row, import_text, start_server};
use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::process::{run_ondeck, run_ondeck_in, run_repl};
use crate::support::server::TestServer;

const SHEET: &str = "Name,Dex,HP\nWren,17,31\nTam,12,24\nMule,10,13";
const FIFTH_EDITION_JSON: &str =
    r#"[{"name": "Imp", "dexterity": 17, "hit_points": 10, "armor_class": 13}]"#;

#[test]
fn sheet_becomes_a_party_with_corrected_names_and_sides() {
    let server = start_server("pathfinder", "add enemy Orc");
    let edits = r#"[{"item": 1, "name": " Tamsin "}, {"item": "mule", "side": "ally"}]"#;
    let report = import_text(&server, &[("party", "Heroes"), ("edits", edits)], SHEET);
    assert_eq!(
        get_column(&report["creatures"], "side"),
        json!(["pc", "pc", "ally"])
    );
    assert_eq!(report["party"], json!({"name": "Heroes", "combatants": 2}));

    server.run_script("add heroes; add mule");
    for (name, side) in [("Wren", "pc"), ("Tamsin", "pc"), ("Mule", "ally")] {
        assert_eq!(get_row(&server, name)["side"], side);
    }
}

#[test]
fn invalid_choice_is_refused_and_saves_nothing() {
    let server = TestServer::start_empty();
    let cases = [
        (("edits", r#"[{"item": 9, "name": "X"}]"#), 422, "no item 9"),
        (
            ("edits", r#"[{"item": "Wern", "side": "pc"}]"#),
            422,
            "did you mean `Wren`",
        ),
        (
            ("edits", r#"[{"item": 0, "name": " "}]"#),
            422,
            "a name is one line",
        ),
        (("edits", r#"[{"item": 0, "nmae": "X"}]"#), 400, "nmae"),
        (("side", "event"), 422, "cannot become an event"),
        (("encoding", "morse"), 400, "not an encoding"),
        (("table", "7"), 404, "not_found"),
    ];
    for (parameter, status, expected_message) in cases {
        let response = server.send_as_gm(
            "POST",
            &format_import_url("/api/import", &[parameter]),
            SHEET,
        );
        response.assert_status(status);
        assert_contains(&response.body, expected_message);
    }
    let response = server.send_as_gm("POST", "/api/import?party=Us&side=enemy", SHEET);
    assert_contains(&response.body, "there is no PC to put in Us");
    let response = server.send_as_gm("POST", "/api/import?party=Us", "Name,HP\nTam,1\ntam,2");
    assert_contains(&response.body, "two PCs called tam");
    assert_eq!(server.get_json("/api/library")["total"], 0);
}

#[test]
fn content_tells_the_game_and_the_table_decides_only_for_a_plain_sheet() {
    let server = start_server("defilar", "add pc Ana");
    let cases = [
        (None, FIFTH_EDITION_JSON, "dnd5e-2014"),
        (None, SHEET, "defilar"),
        (
            Some(("rules", "dnd5e-2024")),
            FIFTH_EDITION_JSON,
            "dnd5e-2024",
        ),
    ];
    for (choice, text, expected) in cases {
        let parameters: Vec<_> = choice.into_iter().chain([("table", "1")]).collect();
        assert_eq!(import_text(&server, &parameters, text)["rules"], expected);
    }
    assert_eq!(server.get_json("/api/library?game=defilar")["total"], 3);
}

#[test]
fn preview_of_a_long_file_is_bounded_and_shows_its_taken_names() {
    let server = TestServer::start_empty();
    import_text(&server, &[], "Name,HP\nRat 900,2");
    let rows: Vec<String> = (1..=1000).map(|number| format!("Rat {number},3")).collect();
    let text = format!("Name,HP\n{}", rows.join("\n"));
    let dialog = server
        .send_as_gm("POST", "/library/import?dry_run=true", &text)
        .body;
    assert_eq!(dialog.matches("<tbody").count(), 300);
    assert_contains(&dialog, "this becomes Rat 900 (2)");
    assert_contains(&dialog, "And 700 more");
}

#[test]
fn command_line_takes_the_same_choices_with_and_without_a_server() {
    let server = TestServer::start_empty();
    let directory = tempfile::tempdir().unwrap();
    for data_directory in [directory.path(), server.get_data_directory()] {
        let arguments = "import - --party Us --rename tam=Tamsin --side Mule=ally";
        let mut arguments: Vec<&str> = arguments.split(' ').collect();
        let output = run_ondeck_in(data_directory, &arguments, SHEET);
        assert_contains(&output.stdout, "The party Us has 2 PCs");

        let changed_sheet = SHEET.replace("24", "25");
        let dry_run_arguments = [arguments.as_slice(), &["--dry-run"]].concat();
        let output = run_ondeck_in(data_directory, &dry_run_arguments, &changed_sheet);
        assert_contains(&output.stdout, "! Tamsin (2) has a number");
        arguments.extend(["--on-conflict", "replace"]);
        let output = run_ondeck_in(data_directory, &arguments, &changed_sheet);
        assert_contains(&output.stdout, "2 updated (Tamsin and Us)");
        assert_contains(&run_repl(data_directory, "add us\n").stdout, "25/25");
    }
}

#[test]
fn guessed_encoding_is_named_and_another_can_be_given() {
    let bytes = b"Name,HP\nFaer\xfbn,3";
    let output = run_ondeck(&["import", "-", "--dry-run"], bytes);
    assert_contains(&output.stdout, "Faerûn");
    assert_contains(&output.stdout, "Read as windows-1252");

    let output = run_ondeck(
        &["import", "-", "--dry-run", "--encoding", "windows-1257"],
        bytes,
    );
    assert_contains(&output.stdout, "Faerūn");
    assert_not_contains(&output.stdout, "Read as");
}

//! Telling a file's format, game and encoding from its content.

use std::fs;
use std::path::Path;

use ondeck::import::{self, Error, TextEncoding, detect_ruleset_id, guess_ruleset_id};
use ondeck::language::preview_creature;
use ondeck::rules::{BuiltIn, Shelf};

use crate::support::import::{assert_warnings, import_file};

/// Each file in `samples/`, with the name of its format and its ruleset.
#[rustfmt::skip]
const SAMPLES: [(&str, &str, Option<&str>); 18] = [
    ("5e-bits.json", "5e-bits or Open5e JSON", Some("dnd5e-2014")),
    ("5etools.json", "5etools JSON", Some("dnd5e-2014")),
    ("combat-manager.xml", "Combat Manager XML", Some("pathfinder")),
    ("dnd5e-2014.txt", "5e stat blocks", Some("dnd5e-2014")),
    ("dnd5e-2024.md", "5e stat blocks", Some("dnd5e-2024")),
    ("fight-club.xml", "Fight Club XML", Some("dnd5e-2014")),
    ("foundry-dnd5e.json", "Foundry dnd5e JSON", Some("dnd5e-2014")),
    ("foundry-pf1.json", "Foundry Pathfinder actors", Some("pathfinder")),
    ("foundry-pf2e.json", "Foundry Pathfinder 2e actors", Some("pathfinder2e")),
    ("hero-lab.xml", "Hero Lab XML", Some("pathfinder")),
    ("improved-initiative.json", "Improved Initiative JSON", Some("dnd5e-2014")),
    ("obsidian-5e.md", "Fantasy Statblocks YAML", Some("dnd5e-2014")),
    ("obsidian-pathfinder.md", "Fantasy Statblocks YAML", Some("pathfinder")),
    ("obsidian-pathfinder2e.md", "Fantasy Statblocks YAML", Some("pathfinder2e")),
    ("pathbuilder.json", "Pathbuilder JSON", Some("pathfinder2e")),
    ("pathfinder.txt", "Pathfinder stat blocks", Some("pathfinder")),
    ("pathfinder2e.txt", "Pathfinder 2e stat blocks", Some("pathfinder2e")),
    ("table.csv", "table", None),
];

fn read_sample(file_name: &str) -> String {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/import/samples");
    fs::read_to_string(directory.join(file_name)).unwrap()
}

#[test]
fn every_format_is_detected_with_its_game_and_can_join_a_fight() {
    for (file_name, expected_format, expected_ruleset_id) in SAMPLES {
        let file = read_sample(file_name).into_bytes();
        assert_eq!(detect_ruleset_id(&file), expected_ruleset_id, "{file_name}");
        let rules = BuiltIn.find(guess_ruleset_id(&file)).unwrap();
        let result = import::read(&file, &rules).unwrap();
        assert_eq!(result.format_name, expected_format, "{file_name}");
        assert_warnings(&result, &[]);
        preview_creature(&result.creatures[0], &rules).unwrap();
    }
}

#[test]
fn every_format_is_read_alike_as_windows_saves_it() {
    for (file_name, ..) in SAMPLES {
        let text = read_sample(file_name);
        let windows_text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16_file: Vec<u8> = windows_text
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let expected = import_file(text).unwrap().creatures;
        assert_eq!(
            import_file(utf16_file).unwrap().creatures,
            expected,
            "{file_name}"
        );
    }
}

#[test]
fn unknown_structured_file_is_rejected_though_it_quotes_a_stat_block() {
    let import_error = |file: &str| import_file(file).unwrap_err();
    assert!(matches!(
        import_error("// mine\n{\"name\": \"Imp CR 1\"}"),
        Error::JsonComment
    ));
    let xml = "<notes>\nImp CR 1\nInit +6\nAC 14\n</notes>";
    assert!(matches!(import_error(xml), Error::UnknownXml));
    assert!(matches!(
        import_error(&xml.replace("notes", "html")),
        Error::WebPage
    ));
    assert!(matches!(
        import_error("title: Imp CR 1\ntext: Init +6; AC 14"),
        Error::UnknownYaml
    ));
    assert!(matches!(
        import_error(r#"{"text": "Imp CR 1 Init +6"}"#),
        Error::UnknownJson
    ));
}

#[test]
fn encoding_is_detected_unless_it_is_chosen() {
    let rules = BuiltIn.find("pathfinder").unwrap();
    let legacy_file: &[u8] = b"Name,HP\nFaer\xfbn,3";
    let unicode_file = "Name,HP\nFaerûn,3".as_bytes();
    let cases = [
        (legacy_file, None, "Faerûn", "windows-1252", true),
        (legacy_file, Some("cp1257"), "Faerūn", "windows-1257", false),
        (unicode_file, None, "Faerûn", "UTF-8", false),
    ];
    for (file, label, expected_name, expected_encoding, is_guessed) in cases {
        let encoding = label.map(|label| label.parse().unwrap());
        let summary = import::read_with_encoding(file, &rules, encoding)
            .unwrap()
            .summary(&rules);
        assert_eq!(summary.creatures[0].name, expected_name);
        assert_eq!(summary.encoding.as_deref(), Some(expected_encoding));
        assert_eq!(summary.is_encoding_guessed, is_guessed);
    }
    assert!("klingon".parse::<TextEncoding>().is_err());
}

//! Files that are unsupported, too large or corrupt.

use ondeck::import::Error;
use ondeck::language::{apply_keys_to_sheet, tokenize_line};
use ondeck::limits::{MAX_FILE_BYTES, MAX_TABLE_COLUMNS};
use ondeck::rules::{BuiltIn, Sheet, Shelf};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_assert, proptest};
use proptest::sample::{Index, select};

use crate::support::import::{
    BELL_STAT_BLOCK, IMP_STAT_BLOCK, TABLE_CSV, build_json_stat_block, format_keys, import_file,
};

const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202e}';

macro_rules! assert_import_error {
    ($file:expr, $expected:pat) => {
        let result = import_file($file);
        assert!(matches!(result, Err($expected)), "{result:?}");
    };
}

/// Generates a valid file in which some characters are replaced with short random strings.
fn generate_corrupt_file() -> impl Strategy<Value = String> {
    let valid_file = select(vec![
        [IMP_STAT_BLOCK, BELL_STAT_BLOCK].concat(),
        TABLE_CSV.into(),
        build_json_stat_block("Imp", 9, 1, "").to_string(),
    ]);
    let replacement = (any::<Index>(), "[\u{1b}\u{202e}é–𝔸\n\",;/(@ 0-9]{0,3}");
    (valid_file, vec(replacement, 1..12)).prop_map(|(file, replacements)| {
        let mut characters: Vec<String> = file.chars().map(String::from).collect();
        for (index, text) in replacements {
            *index.get_mut(&mut characters) = text;
        }
        characters.concat()
    })
}

#[test]
fn unreadable_file_is_rejected_with_a_specific_error() {
    assert_import_error!(" \n", Error::Empty);
    assert_import_error!("Name,HP\n", Error::Empty);
    assert_import_error!("[]", Error::Empty);
    assert_import_error!("Dear diary", Error::UnknownFormat);
    assert_import_error!("Who,Init,HP\nWren,1,2", Error::NoNameColumn);
    assert_import_error!("{\"a\": 1}", Error::UnknownJson);
    assert_import_error!("%PDF-1.7", Error::Pdf);
    assert_import_error!("N\0a\0m\0e\0", Error::NotText);
    assert_import_error!("[{\"name\": ", Error::Json(_));
    assert_import_error!("PK\x03\x04", Error::Workbook(_));
}

#[test]
fn file_above_a_size_limit_is_rejected() {
    assert_import_error!(
        format!("Name,HP{}", ",".repeat(MAX_TABLE_COLUMNS)),
        Error::TooManyColumns
    );
    assert_import_error!(" ".repeat(MAX_FILE_BYTES + 1), Error::TooLarge);
}

proptest! {
    #[test]
    fn corrupt_file_yields_only_printable_text_and_valid_keys(file in generate_corrupt_file()) {
        let result = import_file(file).unwrap_or_default();
        let names = result.creatures.iter().map(|creature| &creature.name);
        for text in names.chain(&result.warnings) {
            prop_assert!(!text.contains(char::is_control), "{:?}", text);
            prop_assert!(!text.contains(RIGHT_TO_LEFT_OVERRIDE), "{:?}", text);
        }
        let ruleset = BuiltIn.find("pathfinder").unwrap();
        for creature in &result.creatures {
            let tokens = tokenize_line(&format_keys(creature)).unwrap();
            let sheet = apply_keys_to_sheet(&ruleset, creature.side, &Sheet::default(), &tokens);
            prop_assert!(sheet.is_ok());
        }
    }
}

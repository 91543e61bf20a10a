//! Reads the files of a bestiary pack. The first byte selects the pack.
#![no_main]

use ondeck::import::{PackFile, PackFormat, read_pack};
use ondeck::rules::{BuiltIn, Shelf};
use ondeck_fuzz::check_import_result;

/// Separates the files of a pack that has several.
const FILE_SEPARATOR: u8 = b'\x1c';
const FIXTURE_NAMES: [&str; 4] = [
    "Creature.json",
    "CreatureAction.json",
    "CreatureActionAttack.json",
    "CreatureTrait.json",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| check_pack(input));

fn check_pack(input: &[u8]) {
    let Some((selector, bytes)) = input.split_first() else {
        return;
    };
    let build_file = |(name, bytes): (&str, &[u8])| PackFile {
        name: name.into(),
        bytes: bytes.into(),
    };
    let (format, ruleset_id, files) = match selector % 3 {
        0 => (
            PackFormat::Pathfinder,
            "pathfinder",
            vec![build_file(("book-b1.db", bytes))],
        ),
        1 => (
            PackFormat::FifthEdition2014,
            "dnd5e-2014",
            vec![build_file(("5e-SRD-Monsters.json", bytes))],
        ),
        _ => {
            let contents = bytes.split(|byte| *byte == FILE_SEPARATOR);
            let files = FIXTURE_NAMES.into_iter().zip(contents).map(build_file);
            (PackFormat::FifthEdition2024, "dnd5e-2024", files.collect())
        }
    };
    let ruleset = BuiltIn.find(ruleset_id).unwrap();
    check_import_result(read_pack(format, &files, &ruleset), &ruleset);
}

//! The SQLite books of the `pathfinder` pack.

use ondeck::import::{Error, ImportResult, PackFile, PackFormat, read_pack};
use ondeck::rules::{BuiltIn, Shelf};
use rusqlite::{Connection, MAIN_DB};

use crate::support::import::{format_creatures, format_paragraphs};

const BOOK_SQL: &str = "
CREATE TABLE sections (section_id, parent_id, lft, rgt, type, subtype, name, body, description, source);
CREATE TABLE creature_details (section_id, cr, alignment, size, creature_type, init, ac, hp, dr, melee, dexterity);
CREATE TABLE creature_spells (section_id, name, body);
CREATE TABLE ability_types (section_id, ability_type);
CREATE TABLE affliction_details (section_id, contracted, save, effect);
INSERT INTO sections (section_id, parent_id, lft, rgt, type, subtype, name, body) VALUES
  (1, NULL, 1, 22, 'section', NULL, 'Eels', NULL),
  (2, 1, 2, 7, 'creature', NULL, 'Eel', NULL),
  (3, 2, 3, 6, 'section', 'special_abilities', 'Special Abilities', NULL),
  (4, 3, 4, 5, 'ability', NULL, 'Coil', 'Once per day, an old eel can coil.'),
  (5, 1, 8, 21, 'creature', NULL, 'Eel, Glass', NULL),
  (6, 5, 9, 10, 'section', NULL, 'Tactics', '<p><b>Base Statistics </b>Dry, it has</p><p><b>AC </b>9</p>'),
  (7, 5, 11, 16, 'section', 'special_abilities', 'Special Abilities', NULL),
  (8, 7, 12, 15, 'ability', NULL, 'Poison', 'Bite:'),
  (9, 8, 13, 14, 'affliction', 'poison', 'Eel Venom', NULL),
  (10, 5, 17, 18, 'section', NULL, NULL, '<p>It lives in <i>wells</i>.</p>'),
  (11, 5, 19, 20, 'animal_companion', NULL, 'Eel', 'For druids.');
INSERT INTO creature_details VALUES
  (2, '1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (5, '&mdash', 'N', 'Small', 'Animal', '+3; Senses scent', '13', '9', '2/&mdash',
   'fin +2 (1d4/&times;3)', '16, Con 12');
INSERT INTO creature_spells VALUES
  (5, 'eel spell-like abilities', '(CL 1st)<p>1/day-<i>glow</i><sup>D</sup></p>');
INSERT INTO ability_types VALUES (8, 'Extraordinary');
INSERT INTO affliction_details VALUES (9, 'injury', 'Fortitude DC 11, ', '1 Str');
";

fn build_book(title: &str) -> PackFile {
    let mut connection = Connection::open_in_memory().unwrap();
    connection.execute_batch(BOOK_SQL).unwrap();
    connection
        .execute("UPDATE sections SET source = ?", [title])
        .unwrap();
    PackFile {
        name: "book.db".into(),
        bytes: connection.serialize(MAIN_DB).unwrap().to_vec(),
    }
}

fn read_books(files: &[PackFile]) -> Result<ImportResult, Error> {
    read_pack(
        PackFormat::Pathfinder,
        files,
        &BuiltIn.find("pathfinder").unwrap(),
    )
}

#[test]
fn creature_has_its_own_sections_and_the_abilities_of_its_family() {
    let result = read_books(&[build_book("Wells")]).unwrap();
    assert_eq!(
        format_creatures(&result),
        [
            "enemy Glass Eel: dex=16 init=+3 hp=9 ac=13 con=12 dr=2/- counter=glow:1:long \
          attack=fin:+2:1d4:x3"
        ]
    );
    assert_eq!(
        format_paragraphs(&result.creatures[0]),
        [
            "|Source|Wells",
            "|Listed as|Eel, Glass",
            "|Senses|scent",
            "Defense|DR|2/—",
            "Offense|Melee|fin +2 (1d4/×3)",
            "Offense|Eel Spell-Like Abilities|(CL 1st)",
            "Offense|1/day|glow[D]",
            "Tactics|Base Statistics|Dry, it has AC 9",
            "Special Abilities|Poison (Ex)|Bite: Eel Venom—injury; save Fortitude DC 11; effect 1 Str.",
            "Special Abilities|Coil|Once per day, an old eel can coil.",
            "Description||It lives in wells.",
        ]
    );
}

#[test]
fn repeated_name_gets_its_book() {
    let result = read_books(&[build_book("Wells"), build_book("Rivers")]).unwrap();
    let names = result.creatures.iter().map(|creature| &creature.name);
    assert_eq!(Vec::from_iter(names), ["Glass Eel", "Glass Eel (Rivers)"]);
}

#[test]
fn file_that_is_not_a_book_is_refused() {
    let mut truncated_book = build_book("Wells");
    truncated_book.bytes.truncate(5_000);
    let other_file = PackFile {
        name: "book.db".into(),
        bytes: b"not a database".to_vec(),
    };
    let mut book_with_invalid_column = build_book("Wells");
    let bytes = &mut book_with_invalid_column.bytes;
    let column_offset = bytes.windows(9).position(|window| window == b"dexterity");
    bytes[column_offset.unwrap()] = 0xff;
    for file in [truncated_book, other_file, book_with_invalid_column] {
        let result = read_books(&[file]);
        assert!(matches!(result, Err(Error::Book(_))), "{result:?}");
    }
}

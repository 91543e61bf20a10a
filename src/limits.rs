//! Every bound on input. Each is well above real use, and input that exceeds it is rejected.

/// Combatants in one encounter. Each extra turn in a round counts as a combatant.
pub const MAX_COMBATANTS: usize = 600;
/// Combatants in a saved fight. Format 1 allowed this many, and those fights still open.
pub const MAX_SAVED_COMBATANTS: usize = 2_000;
/// The estimated memory of one fight's undo history.
pub const MAX_HISTORY_BYTES: usize = 256 << 20;

/// Bytes in the saved history of one fight. Past it, a fight can only be ended or undone.
pub const MAX_JOURNAL_BYTES: usize = 16 << 20;
/// Characters in a name or in an effect's label.
pub const MAX_NAME_CHARS: usize = 100;
/// Bytes in one command line.
pub const MAX_LINE_BYTES: usize = 4_096;
/// Bytes in the keys of one saved creature.
pub const MAX_KEYS_BYTES: usize = 16 << 10;
/// The absolute value of any number in a command, a formula or a formula's result.
pub const MAX_NUMBER_MAGNITUDE: i32 = 1_000_000;
/// Effects on one combatant. The same limit applies to its catalogue entries and to its bonuses.
pub const MAX_ITEMS_PER_COMBATANT: usize = 100;
/// Effects on all combatants of one encounter.
pub const MAX_EFFECTS_PER_ENCOUNTER: usize = 3_000;
/// Pending checks of one combatant.
pub const MAX_CHECKS_PER_COMBATANT: usize = 20;
/// Types of one hit, or of one defence against it.
pub const MAX_DAMAGE_TYPES: usize = 20;
/// Counters of one combatant. The same limit applies to its attacks and to each kind of defence.
pub const MAX_ABILITIES_PER_COMBATANT: usize = 30;
/// Rolls in one attack. The same limit applies to its critical multiplier.
pub const MAX_ROLLS_PER_ATTACK: usize = 12;
/// Turns that one combatant takes in a round.
pub const MAX_TURNS_PER_ROUND: usize = 10;
/// Dice in one formula.
pub const MAX_DICE_PER_FORMULA: u32 = 20;
/// Dice in one amount, such as damage.
pub const MAX_DICE_PER_AMOUNT: u32 = 1_000;
/// Sides of one die.
pub const MAX_DIE_SIDES: u32 = 100;
/// Characters in one formula.
pub const MAX_FORMULA_CHARS: usize = 200;
/// The depth of nested parentheses in a formula.
pub const MAX_FORMULA_NESTING: usize = 16;
/// Cards in a deck.
pub const MAX_DECK_CARDS: usize = 200;
/// Stats in a ruleset. The same limit applies to its options.
pub const MAX_STATS: usize = 100;
/// Entries in a ruleset's catalogue.
pub const MAX_CATALOGUE_ENTRIES: usize = 5_000;
/// Entries in a ruleset's `[effects]` table.
pub const MAX_EFFECT_DEFINITIONS: usize = 500;
/// Elements of one effect's `also`. The same limit applies to all the effects that it implies.
pub const MAX_PARTS_PER_EFFECT: usize = 10;
/// Saves in a ruleset. The same limit applies to its ability scores.
pub const MAX_SAVES: usize = 12;
/// Difficulties in a ruleset's `[encounters]` table.
pub const MAX_DIFFICULTIES: usize = 12;
/// Bytes in a ruleset file.
pub const MAX_RULESET_BYTES: usize = 1 << 20;
/// Bytes in a party or an encounter that the builder posts.
pub const MAX_DRAFT_BYTES: usize = 8 << 20;
/// Bytes in a script or in an imported file.
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// Bytes in one fight of an imported export, without whitespace.
pub const MAX_EXPORTED_FIGHT_BYTES: usize = 2 * MAX_JOURNAL_BYTES;
/// Commands in one fight of an imported export.
pub const MAX_EXPORTED_FIGHT_COMMANDS: usize = 250_000;
/// Commands in all fights of an imported export.
pub const MAX_EXPORTED_COMMANDS: usize = 2_000_000;
/// Bytes in an imported export. It is larger than other files, because it holds whole campaigns.
pub const MAX_EXPORT_BYTES: usize = 128 << 20;
/// Creatures and warnings from one imported file, including the members of its encounters.
pub const MAX_IMPORT_ENTRIES: usize = 200_000;
/// Stats and catalogue entries of all creatures from one imported file.
pub const MAX_IMPORT_VALUES: usize = 1_000_000;
/// Bytes in one creature of a JSON file, or in one YAML document, which are parsed whole.
pub const MAX_RECORD_BYTES: usize = 8 << 20;
/// The depth of nested lists and mappings in a YAML document.
pub const MAX_YAML_DEPTH: usize = 32;
/// Keys and values in a YAML document.
pub const MAX_YAML_NODES: usize = 1_000_000;
/// The text of a YAML document with its aliases expanded, as a multiple of its length.
pub const MAX_YAML_EXPANSION: usize = 4;
/// Lines of pasted 5e or Pathfinder 2e stat blocks, without the blank ones.
pub const MAX_PASTED_LINES: usize = 2_000_000;
/// Columns in an imported table.
pub const MAX_TABLE_COLUMNS: usize = 16_384;
/// Bytes in a workbook after decompression.
pub const MAX_WORKBOOK_BYTES: u64 = 128 << 20;
/// Cells in the ranges of a workbook's sheets, including empty cells.
pub const MAX_WORKBOOK_CELLS: u64 = 10_000_000;
/// Sheets in a workbook.
pub const MAX_WORKBOOK_SHEETS: usize = 100;
/// The estimated memory of one stat block's details.
pub const MAX_DETAILS_BYTES: usize = 128 << 10;
/// The count of one attack, such as the 2 of "2 claws".
pub const MAX_ATTACK_COUNT: u32 = 50;
/// Skills in a ruleset.
pub const MAX_SKILLS: usize = 200;

//! Sample inputs for the importers, and assertions on their results.

use ondeck::creature::{Creature, Skill};
use ondeck::import::{self, Error, ImportResult};
use ondeck::language::format_stat_block;
use ondeck::rules::{BuiltIn, Shelf};
use serde_json::{Value, json};

use super::assertions::assert_contains;

pub const IMP_STAT_BLOCK: &str = "Bog Imp CR 1/2
Source Marsh Notes pg. 4
XP 200
Imp rogue 4
NE Small fey (aquatic)
Init +6 (+8 in reeds); Senses scent; Perception –1
DEFENSE
AC 16, touch 13, flat-footed 14 (+2 armor, +2 Dex, +1
shield, +1 size)
hp 9 (2d8) (currently 4)
Defensive Abilities unearthly speed, uncanny
dodge; DR 2/iron
OFFENSE
Special Attacks swallow whole (AC 11, hp 2), summon (any one CR 1 or lower imp)
TACTICS
Base Statistics Without its brew, its statistics are Init +4; AC 14; hp 5; Str 9, Dex 11.
STATISTICS
Str 9, Dex 15, Con 10, Int 8, Wis 9, Cha 6
Feats Dodge, Improved
InitiativeB
Languages Common, Sylvan
";
pub const IMP_EXPECTED: &str = "enemy Bog Imp: dex=15 init=+6 hp=9 ac=16 flat-ac=14 level=2 \
    with=\"Uncanny Dodge\" str=9 con=10 int=8 wis=9 cha=6 dr=2/iron";

pub const BELL_STAT_BLOCK: &str = "Bell, Mythic CR 9/MR 3
XP 6,400
N Huge construct (mythic)
Init +12M/–8, dual initiative; Senses tremorsense 30 ft.
DEFENSE
AC 20, touch 3, flat-footed 20 (–5 Dex, +17 natural, –2 size)
hp 120 (8d10+76)
STATISTICS
Str 20, Dex —, Con —, Int 3, Wis 11, Cha 1
";
pub const BELL_EXPECTED: &str = "enemy Bell, Mythic: init=+12/-8 hp=120 ac=20 flat-ac=20 \
    with=Construct level=8 str=20 int=3 wis=11 cha=1";

pub const TABLE_CSV: &str =
    "Name,Side,Init,Dex,HP,AC\nZoë,pc,+7,17,31,18\nBog Imp,enemy,-1,8,9,16\n";
pub const TABLE_EXPECTED: [&str; 2] = [
    "pc Zoë: dex=17 init=+7 hp=31 ac=18",
    "enemy Bog Imp: dex=8 init=-1 hp=9 ac=16",
];

/// Builds a stat block in the JSON format of Improved Initiative.
pub fn build_json_stat_block(
    name: &str,
    dexterity: i32,
    initiative_modifier: i32,
    player: &str,
) -> Value {
    json!({
        "Name": name,
        "HP": { "Value": 9 },
        "AC": { "Value": 16 },
        "Abilities": { "Dex": dexterity },
        "InitiativeModifier": initiative_modifier,
        "Player": player,
    })
}

pub fn import_with_ruleset(
    ruleset_id: &str,
    file: impl AsRef<[u8]>,
) -> Result<ImportResult, Error> {
    import::read(file.as_ref(), &BuiltIn.find(ruleset_id).unwrap())
}

/// Imports `file` with the Pathfinder ruleset.
pub fn import_file(file: impl AsRef<[u8]>) -> Result<ImportResult, Error> {
    import_with_ruleset("pathfinder", file)
}

/// Formats the stat block of `creature` as the keys of an `add` command.
pub fn format_keys(creature: &Creature) -> String {
    format_stat_block(&creature.stat_block)
}

/// Formats each paragraph of `creature` as `HEADING|LABEL|TEXT`.
pub fn format_paragraphs(creature: &Creature) -> Vec<String> {
    let mut lines = Vec::new();
    for section in &creature.stat_block.details.as_ref().unwrap().sections {
        for paragraph in &section.paragraphs {
            lines.push([&*section.heading, &paragraph.label, &paragraph.text].join("|"));
        }
    }
    lines
}

/// Formats the skills of `creature` as a stat block prints them.
pub fn format_skills(creature: &Creature) -> String {
    let format_skill = |skill: &Skill| {
        format!("{} {:+} ({})", skill.name, skill.bonus, skill.note).replace(" ()", "")
    };
    let skills = &creature.stat_block.details.as_ref().unwrap().skills;
    skills
        .iter()
        .map(format_skill)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Formats each imported creature as `SIDE NAME: KEYS`.
pub fn format_creatures(result: &ImportResult) -> Vec<String> {
    let format_creature = |creature: &Creature| {
        format!(
            "{} {}: {}",
            creature.side,
            creature.name,
            format_keys(creature)
        )
    };
    result.creatures.iter().map(format_creature).collect()
}

/// Returns the initiative modifier that the import summary shows for the first creature.
pub fn get_first_modifier(result: &ImportResult, ruleset_id: &str) -> Option<i32> {
    let ruleset = BuiltIn.find(ruleset_id).unwrap();
    result.summary(&ruleset).creatures[0].modifier
}

/// Asserts that `file` imports as the `expected` creatures, without warnings.
#[track_caller]
pub fn assert_imports_as(file: impl AsRef<[u8]>, expected: &[&str]) {
    let result = import_file(&file).unwrap();
    let text = String::from_utf8_lossy(file.as_ref());
    assert!(
        result.warnings.is_empty(),
        "{:#?} for:\n{text}",
        result.warnings
    );
    assert_eq!(format_creatures(&result), expected, "{text}");
}

/// Asserts that there is one warning for each of the `expected` substrings, in the same order.
#[track_caller]
pub fn assert_warnings(result: &ImportResult, expected: &[&str]) {
    assert_eq!(
        result.warnings.len(),
        expected.len(),
        "{:#?}",
        result.warnings
    );
    for (warning, substring) in result.warnings.iter().zip(expected) {
        assert_contains(warning, substring);
    }
}

//! Pathfinder 2e: pasted stat blocks, Foundry actors and Pathbuilder characters.

use ondeck::creature::Creature;
use ondeck::import::ImportResult;
use ondeck::rules::Side;

use crate::support::import::{
    assert_warnings, format_creatures, format_keys, format_paragraphs, format_skills,
    import_with_ruleset,
};

const PASTED_BLOCK: &str = include_str!("samples/pathfinder2e.txt");
const FOUNDRY_ACTOR: &str = include_str!("samples/foundry-pf2e.json");
const PATHBUILDER_CHARACTER: &str = include_str!("samples/pathbuilder.json");
const SHORT_BLOCK: &str = "Mud Hen Creature –1
Tiny Animal
Perception +4
Str –2, Dex +3, Con +0, Int –4, Wis +1, Cha +0
AC 15; Fort +2, Ref +7, Will +3
HP 7
Speed 20 feet
Melee [one-action] beak +6, Damage 1d4 piercing
";
const SHORT_EXPECTED: &str = "enemy Mud Hen: dex=3 init=+4 hp=7 ac=15 level=-1 str=-2 con=0 int=-4 wis=1 \
                              cha=0 fort=2 ref=7 will=3 attack=beak:+6/+1/-4:1d4:piercing";

fn import_text(text: &str) -> ImportResult {
    import_with_ruleset("pathfinder2e", text).unwrap()
}

#[track_caller]
fn import_creature(text: &str) -> Creature {
    let mut result = import_text(text);
    assert_warnings(&result, &[]);
    assert_eq!(result.creatures.len(), 1);
    result.creatures.remove(0)
}

#[test]
fn pasted_block_has_typed_numbers_defences_counters_and_strikes() {
    let creature = import_creature(PASTED_BLOCK);
    let expected = [
        "dex=3 init=+14 hp=95 ac=24 level=6 str=26 con=4 int=-2 wis=2 cha=0 fort=16 ref=13 will=10",
        "with=Ferocity resist=poison:3 vulnerable=cold:5 immune=fire regeneration=5:cold,acid",
        r#"counter=Fireball:2:long counter="Kiln Breath:1:1d4" counter=Glaze:2:long"#,
        r#"attack="jaws:+17/+12/+7:2d8+8:piercing:silver:plus 1d6 fire:with Grab""#,
        r#"attack="claw:+17/+13/+9:2d6+8:slashing:with 1d4 persistent bleed""#,
        r#"attack="slip glob:+14/+9/+4:-:ranged:with sticky clay""#,
    ];
    assert_eq!(format_keys(&creature), expected.join(" "));
    let expected =
        "Perception +14 (+16 near flames), Athletics +15, Clay Lore +9, Stealth +13 (+15 in smoke)";
    assert_eq!(format_skills(&creature), expected);
    let details = creature.stat_block.details.unwrap();
    assert_eq!(details.creature_type.as_deref(), Some("beast"));
    assert_eq!(details.armor_class_note, "22 when cracked");
}

#[test]
fn wrapped_lines_are_joined_into_their_abilities() {
    let paragraphs = format_paragraphs(&import_creature(PASTED_BLOCK));
    assert_eq!(paragraphs.len(), 17, "{paragraphs:#?}");
    for expected in [
        "|Ash Sight|The stalker sees through smoke.",
        "Defense|Saves|+1 status to all saves vs. magic",
        "Defense|Resistances|poison 3, physical 4 (except adamantine)",
        "Offense|Glaze|[one-action] Frequency twice per day; Effect It gains 10 temporary Hit Points \
         and hardens.\nSuccess The glaze holds.",
    ] {
        assert!(paragraphs.contains(&expected.into()), "{paragraphs:#?}");
    }
}

#[test]
fn every_layout_of_a_paste_gives_the_same_creature() {
    let variants = [
        SHORT_BLOCK.replace('\n', "\n\n"),
        SHORT_BLOCK
            .replace("Hen Creature", "HenCreature")
            .replace("Tiny Animal", "TinyAnimal"),
        SHORT_BLOCK
            .replace("Hen Creature", "Hen\nCREATURE")
            .replace("Tiny ", "TINY\n"),
        SHORT_BLOCK.replace("[one-action] beak +6", "Single Action beak +6 [+1/-4]"),
        SHORT_BLOCK
            .replace("[one-action]", "◆")
            .replace("piercing", "P"),
        format!(
            "## {}",
            SHORT_BLOCK
                .replace("AC", "---\n**AC**")
                .replace("Fort", "**Fort**")
        ),
    ];
    for text in variants {
        let result = import_text(&text);
        assert_eq!(format_creatures(&result), [SHORT_EXPECTED], "{text}");
        assert_warnings(&result, &[]);
    }
}

#[test]
fn paste_without_line_breaks_is_read_with_a_warning() {
    let result = import_text(&SHORT_BLOCK.replace('\n', " "));
    assert_eq!(format_creatures(&result), [SHORT_EXPECTED]);
    assert_warnings(&result, &["it has no line breaks"]);
}

#[test]
fn blocks_in_one_paste_are_read_independently() {
    let invalid_block = SHORT_BLOCK.replace("HP 7", "HP 2d6");
    let hazard = "Sinkhole Hazard 1\nComplex Trap\nStealth +7 (trained)\nAC 12; Fort +5, Ref +1\n";
    let result = import_text(&[&invalid_block, SHORT_BLOCK, hazard].concat());
    let expected_hazard = "enemy Sinkhole: init=+7 ac=12 level=1 fort=5 ref=1";
    assert_eq!(format_creatures(&result), [SHORT_EXPECTED, expected_hazard]);
    let expected = [
        "1 (Mud Hen) is left out: HP `2d6`",
        "(Sinkhole): it states no hit points",
    ];
    assert_warnings(&result, &expected);
}

#[test]
fn foundry_npc_is_read_as_a_book_prints_it() {
    let creature = import_creature(FOUNDRY_ACTOR);
    let expected = r#"dex=4 init=+10 hp=40 ac=19 level=3 str=-1 fort=6 ref=11 will=9 vulnerable="cold iron:5" immune=sonic fast-healing=2 attack="Dart:+12/+8/+4:2d4+2:ranged:piercing:with reed sap""#;
    assert_eq!(format_keys(&creature), expected);
    assert_eq!(
        format_skills(&creature),
        "Perception +10, Stealth +12 (+14 in reeds)"
    );
    let expected = [
        "|Senses|low-light vision",
        "|Languages|Fey",
        "Defense|Saves|+1 status to all saves vs. sonic",
        "Defense|HP|fast healing 2",
        "Defense|Immunities|death effects, sonic",
        "Defense|Weaknesses|cold iron 5",
        "Defense|Resistances|all damage 3 (except force)",
        "Offense|Speed|25 feet, swim 30 feet",
        "Offense|Ranged|[one-action] Dart +12 (agile, thrown 20 feet), Damage 2d4+2 piercing plus reed sap",
        "Offense|Primal Prepared Spells|DC 20, attack +12; 2nd Gust (×2)",
        "Offense|Shrill Note|[two-actions] (sonic) It deals 4d6 sonic damage (DC 20 basic Fortitude save).",
        "Description||It pipes & lures.",
    ];
    assert_eq!(format_paragraphs(&creature), expected);
}

#[test]
fn foundry_npc_can_roll_a_skill_for_initiative() {
    let actor = FOUNDRY_ACTOR.replace(r#""statistic": "perception""#, r#""statistic": "stealth""#);
    assert_eq!(
        import_creature(&actor).stat_block.get_stat("init"),
        Some(12)
    );
}

#[test]
fn totals_that_foundry_derives_are_missing_with_a_warning() {
    let elite_actor =
        FOUNDRY_ACTOR.replace(r#""allSaves""#, r#""adjustment": "elite", "allSaves""#);
    let character = r#"{"name": "Oda", "type": "character", "system":
        {"details": {"keyability": {"value": "str"}, "level": {"value": 2}}, "attributes": {"hp": {"value": 30}}}}"#;
    let result = import_text(&format!(
        "[{elite_actor}, {character}, {{\"name\": \"Loot\"}}]"
    ));
    assert_eq!(format_creatures(&result)[1], "pc Oda: hp=30 level=2");
    let expected = [
        "lack the elite adjustment",
        "(Oda): its hit points are the current ones",
        "(Oda): it states no initiative or AC",
        "record 3 (Loot) is left out",
    ];
    assert_warnings(&result, &expected);
}

#[test]
fn pathbuilder_totals_follow_from_level_proficiency_and_runes() {
    let creature = import_creature(PATHBUILDER_CHARACTER);
    assert_eq!(creature.side, Side::Pc);
    let expected = r#"dex=4 init=+19 hp=110 ac=26 level=8 str=-1 con=2 int=0 wis=3 cha=0 with=Evasion with="Incredible Initiative" fort=15 ref=19 will=16 attack="Shortbow:+17/+12/+7:2d6+2:ranged:piercing:plus 1d6 cold""#;
    assert_eq!(format_keys(&creature), expected);
    assert_eq!(
        format_skills(&creature),
        "Perception +17, Athletics -1, Stealth +17, Marsh Lore +10"
    );
}

#[test]
fn pathbuilder_character_without_a_level_is_left_out() {
    let result = import_text(&PATHBUILDER_CHARACTER.replace(r#""level": 8,"#, ""));
    assert_warnings(&result, &["(Tamsin Reed) is left out: it has no level"]);
}

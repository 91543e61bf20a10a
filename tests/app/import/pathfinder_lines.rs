//! The lines of a Pathfinder stat block, which all formats of that game share.

use ondeck::creature::Creature;
use ondeck::language::preview_creature;
use ondeck::rules::{BuiltIn, Shelf};

use crate::support::import::{format_keys, format_paragraphs, import_file};

const BASE_KEYS: &str = "init=+1 hp=9 ac=12";

fn import_lines(lines: &str) -> Creature {
    let text = format!("Eel CR 1\nInit +1\nAC 12\nhp 9\n{lines}");
    let mut result = import_file(text).unwrap();
    assert_eq!(result.warnings, [""; 0], "{lines}");
    assert_eq!(result.creatures.len(), 1, "{lines}");
    result.creatures.remove(0)
}

/// Asserts that each text adds its expected keys, and that a fight accepts the creature.
#[track_caller]
fn assert_keys(cases: &[(&str, &str)]) {
    let rules = BuiltIn.find("pathfinder").unwrap();
    for (lines, expected) in cases {
        let creature = import_lines(lines);
        let keys = format_keys(&creature).replace('"', "");
        let actual = keys.strip_prefix(BASE_KEYS).unwrap().trim();
        assert_eq!(actual, *expected, "{lines}");
        preview_creature(&creature, &rules).unwrap();
    }
}

#[test]
fn attack_lines_are_split_into_attacks() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Melee 2 fins +3 (1d4–1), tail –2 (1d6) or horn +11/+6 (1d8+5)",
            "attack=2 fins:+3:1d4-1 attack=tail:-2:1d6 attack=horn:+11/+6:1d8+5"),
        ("Melee fin +3 (1d4) and\ntail +1\n(1d6) horn+2(1d8)",
            "attack=fin:+3:1d4 attack=tail:+1:1d6 attack=horn:+2:1d8"),
        ("Melee 2 fins +6/+6 (1d4)", "attack=fins:+6/+6:1d4"),
        ("Melee Fin x2 (Eel) +4 x2 (1d4/20/x2)", "attack=2 Fin:+4:1d4"),
        ("Melee ball and chain +4 (1d4) vs. fey, fin +2 1d6+1",
            "attack=ball and chain:+4:1d4 attack=fin:+2:1d6+1"),
        ("Melee tongue +2 touch (glue)\nRanged spit +4 ranged touch",
            "attack=tongue:+2:-:touch:with glue attack=spit:+4:-:ranged:touch"),
        ("Melee chill touch +5 (1d6 cold)", "attack=chill touch:+5:1d6:touch:cold"),
        ("Melee fin +1 (1d4)\nRanged fin +2 (1d4)", "attack=fin:+1:1d4 attack=fin (ranged):+2:1d4:ranged"),
        ("Melee swarm (2d6 plus poison), fin +1 (1d1+1)", "attack=fin:+1:2"),
    ]);
}

#[test]
fn damage_is_split_into_critical_range_parts_and_rider() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Melee fin +1 (1d6/18–20/×3 plus 1d6 fire, grab, and 2 acid)",
            "attack=fin:+1:1d6:18-20/x3:plus 1d6 fire:plus 2 acid:with grab"),
        ("Melee fin +1 (1d6 plus poison/19-20)", "attack=fin:+1:1d6:19-20:with poison"),
        ("Melee fin +1 (1d6+4+1d8 cold/x19-20)", "attack=fin:+1:1d6+4:19-20:plus 1d8 cold"),
        ("Melee fin +1 (1d6 negative energy plus 1d4 Con drain)",
            "attack=fin:+1:1d6:negative:with 1d4 Con drain"),
        ("Melee fin +1 (1d4 Strength)", "attack=fin:+1:-:with 1d4 Strength"),
        ("Melee fin +1 (1d4 plus 2d6 vs. good and 1 bleed)", "attack=fin:+1:1d4:with 2d6 vs. good, 1 bleed"),
        ("Melee fin +1 (2d6 acid or fire)", "attack=fin:+1:2d6:with acid or fire"),
        ("Melee fin +1/+1 (1d8+2/1d6+1/×3)", "attack=fin:+1/+1:1d8+2:x3"),
    ]);
}

#[test]
fn weapons_get_the_damage_types_of_the_rules() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Melee +2 holy cold iron short sword +9 (1d6)",
            "attack=+2 holy cold iron short sword:+9:1d6:piercing:cold iron:good:+2"),
        ("Melee +1 ghost touch greataxe +9 (1d12)", "attack=+1 ghost touch greataxe:+9:1d12:slashing:+1"),
        ("Melee sap +1 (1d6 nonlethal)", "attack=sap:+1:1d6:nonlethal:bludgeoning"),
        ("DR 5/magic\nMelee 2 talons +1 (1d4), club +1 (1d6)",
            "dr=5/magic attack=2 talons:+1:1d4:slashing:magic attack=club:+1:1d6:bludgeoning"),
    ]);
    let text = "Imp CR 1\nLE Tiny outsider (evil, lawful)\nInit +1\nMelee sting +1 (1d4)";
    let keys = format_keys(&import_file(text).unwrap().creatures[0]);
    assert_eq!(keys, "init=+1 attack=sting:+1:1d4:piercing:evil:lawful");
}

#[test]
fn unconditional_defences_are_typed() {
    #[rustfmt::skip]
    assert_keys(&[
        ("DR 15/cold iron, epic, and good", "dr=15/cold iron and epic and good"),
        ("DR 5/+1 or wood*", "dr=5/+1 or wood"),
        ("DR 10/chaos or silver (see text)", "dr=10/chaotic or silver"),
        ("DR 10/magic (ranged attacks only), DR 2/—", "dr=2/-"),
        ("Immune cold iron, fire (60 points), magic, acid and poison, piercing damage",
            "immune=acid immune=poison immune=piercing"),
        ("Resist acid 5\ncold 10, negative energy 5, fire 5 (in water only)",
            "resist=acid:5 resist=cold:10 resist=negative:5"),
        ("Weaknesses fear of fire, vulnerable to cold iron, sonic, and sunlight", "vulnerable=sonic"),
        ("Defensive Abilities orc ferocity, improved evasion\nFeats DiehardB",
            "with=Improved Evasion with=Diehard"),
    ]);
}

#[test]
fn hit_point_line_gives_hit_dice_and_healing() {
    #[rustfmt::skip]
    let cases = [
        ("(7 HD; 4d8+3d10+9); fast healing 2", "level=7 fast-healing=2"),
        ("(2d8 plus 5 false life); fast healing 2 (in water only)", "level=2"),
        ("each (3d6); regeneration 5 (good weapons and spells, cold iron)", "level=3 regeneration=5:good,cold iron"),
    ];
    for (remainder, expected) in cases {
        let result = import_file(format!("Eel CR 1\nInit +1\nAC 12\nhp 9 {remainder}")).unwrap();
        let keys = format_keys(&result.creatures[0]).replace('"', "");
        assert_eq!(keys, format!("{BASE_KEYS} {expected}"));
    }
}

#[test]
fn limited_uses_become_counters() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Special Attacks spray (cone, 2d6 acid, usable every 1d4+1 rounds), rage (14 rounds/day)",
            "counter=spray:1:1d4+1 counter=rage (rounds):14:long"),
        ("SQ smite 2/day (+3), ki pool (6 points), hexes (ward, doom [1/week])",
            "counter=smite:2:long counter=ki pool:6:long counter=doom:1:never"),
        ("Spell-Like Abilities (CL 3rd; concentration +5)\nAt will—glow\n3/day—fog (DC 12, small), gust",
            "concentration=5 counter=fog:3:long counter=gust:3:long"),
        ("Bard Spells Known (CL 4th) 2nd (1/day)—hush 1st (4/day)—hum 0 (at will)—tap",
            "counter=2nd-level spells:1:long counter=1st-level spells:4:long"),
        ("Special Abilities\nHowl (Su) Three times per day, an eel can howl.\n\
          Rot (Ex) Bite—injury; frequency 1/day.\nGlare (Su) A foe can be affected once per day.",
            "counter=Howl:3:long"),
    ]);
    let text =
        "Wyrm CR 9\nN Large dragon\nInit +1\nSpecial Attacks breath weapon (30-ft. cone, 4d6 cold)";
    let keys = format_keys(&import_file(text).unwrap().creatures[0]);
    assert_eq!(keys, r#"init=+1 counter="breath weapon:1:1d4""#);
}

#[test]
fn armor_class_and_skills_keep_their_circumstances() {
    let text = "Eel CR 1\nInit +1; Senses spell perception; Perception +4\n\
        AC 16, touch 12, flat-footed 14 (+4 mage armor, +2 Dex; +2 dodge vs. giants); never surprised\n\
        Skills Knowl. (arcana, nature) +3, Perception +6\nStealth +5 (+9 in reeds), any one";
    let creature = import_file(text).unwrap().creatures.remove(0);
    let details = creature.stat_block.details.as_deref().unwrap();
    assert_eq!(details.touch_armor_class, Some(12));
    assert_eq!(
        details.armor_class_note,
        "+2 dodge vs. giants, never surprised"
    );
    let part_types = details
        .armor_class_parts
        .iter()
        .map(|part| part.bonus_type.as_deref());
    assert_eq!(Vec::from_iter(part_types), [Some("armor"), Some("dex")]);
    let skills = details.skills.iter();
    let skills = skills.map(|skill| format!("{} {} {}", skill.name, skill.bonus, skill.note));
    assert_eq!(
        Vec::from_iter(skills),
        [
            "Perception 6 also printed as +4",
            "Knowledge (arcana) 3 ",
            "Knowledge (nature) 3 ",
            "Stealth 5 +9 in reeds",
        ]
    );
    assert_eq!(
        format_paragraphs(&creature),
        ["|Senses|spell perception", "Statistics|Skills|any one"]
    );
}

#[test]
fn label_words_inside_values_start_no_line() {
    let creature = import_lines(
        "Melee fin +1\nranged touch (1d4)\nSpecial Attacks gulp (1d6 acid, AC 11,\nhp 2)\n\
         Str 8, Dex 12\nFeats Iron\nWill, Reach Spell,\nRanged Study, Two-Weapon Defense\n\
         Quicken Spell-Like Ability (fog)\nSQ Aura of Dread",
    );
    assert_eq!(
        format_paragraphs(&creature),
        [
            "Offense|Melee|fin +1 ranged touch (1d4)",
            "Offense|Special Attacks|gulp (1d6 acid, AC 11, hp 2)",
            "Statistics|Feats|Iron Will, Reach Spell, Ranged Study, Two-Weapon Defense \
             Quicken Spell-Like Ability (fog)",
            "Statistics|SQ|Aura of Dread",
        ]
    );
}

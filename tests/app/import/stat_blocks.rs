//! Pasted Pathfinder stat blocks.

use ondeck::{Fight, Seeded};

use crate::support::import::{
    BELL_EXPECTED, BELL_STAT_BLOCK, IMP_EXPECTED, IMP_STAT_BLOCK, assert_imports_as,
    assert_warnings, format_creatures, format_keys, format_paragraphs, get_first_modifier,
    import_file,
};

#[test]
fn whitespace_markup_and_heading_variants_import_identically() {
    let variants = [
        IMP_STAT_BLOCK.to_owned(),
        IMP_STAT_BLOCK.replace('\n', " "),
        IMP_STAT_BLOCK.replace('\n', ""),
        IMP_STAT_BLOCK.replace('\n', "\r\n\r\n"),
        IMP_STAT_BLOCK.replace(' ', "\u{a0}"),
        IMP_STAT_BLOCK.replace(" CR 1/2", ""),
        IMP_STAT_BLOCK.replace(" CR 1/2", "\nCR 1/2"),
        IMP_STAT_BLOCK.replace(" CR 1/2", " (CR 1/2)"),
        IMP_STAT_BLOCK.replace(" CR 1/2\nSource Marsh Notes pg. 4\nXP 200", ""),
        IMP_STAT_BLOCK
            .replace("Init ", "**Init:** ")
            .replace("Bog", "## Bog"),
        format!("```text\n{IMP_STAT_BLOCK}```\n"),
        format!("Name\nThe marsh, part 2\n{IMP_STAT_BLOCK}"),
    ];
    for text in variants {
        assert_imports_as(text, &[IMP_EXPECTED]);
    }
}

const NEWT_STAT_BLOCK: &str = "Cinder Newt CR 2
XP 600
Newt adept 1
N Small magical beast (fire)
Init +3 (+5 in ash); Senses scent; Perception +4
DEFENSE
AC 15, touch 14, flat-footed 12 (+3 Dex, +1 natural, +1 size)
hp 13 (2d10+2)
Fort +4, Ref +6 (+1 vs. traps), Will +1; +2 vs. fear
Immune fire; SR 13
OFFENSE
Speed 20 ft.
Melee fin +4 (1d4 plus
1d6 fire)
Adept Spells Prepared (CL 1st)
1st—glow, fog
(DC 12)
0—tap
TACTICS
Morale It flees at 3 hp. Skills do not save it.
STATISTICS
Str 8, Dex 16, Con 12, Int 2, Wis 12, Cha 7
Skills Swim +7; Racial Modifiers +4 Swim
ECOLOGY
Treasure none
SPECIAL ABILITIES
Spark (Su) Once per day, a newt can light a fire within
30 feet.
Soot (Ex or Su) It leaves tracks.
";

#[test]
fn every_section_is_kept_with_or_without_line_breaks() {
    for text in [NEWT_STAT_BLOCK.into(), NEWT_STAT_BLOCK.replace('\n', " ")] {
        let creature = import_file(text).unwrap().creatures.remove(0);
        assert_eq!(
            format_paragraphs(&creature),
            [
                "|XP|600",
                "||Newt adept 1",
                "|Init|(+5 in ash)",
                "|Senses|scent",
                "Defense|Ref|(+1 vs. traps)",
                "Defense|Saves|+2 vs. fear",
                "Defense|Immune|fire",
                "Defense|SR|13",
                "Offense|Speed|20 ft.",
                "Offense|Melee|fin +4 (1d4 plus 1d6 fire)",
                "Offense|Adept Spells Prepared|(CL 1st)",
                "Offense|1st|glow, fog (DC 12)",
                "Offense|0|tap",
                "Tactics|Morale|It flees at 3 hp. Skills do not save it.",
                "Statistics|Racial Modifiers|+4 Swim",
                "Ecology|Treasure|none",
                "Special Abilities|Spark (Su)|Once per day, a newt can light a fire within 30 feet.",
                "Special Abilities|Soot (Ex or Su)|It leaves tracks.",
            ]
        );
        let details = creature.stat_block.details.unwrap();
        assert_eq!(details.subtitle, "N Small magical beast (fire)");
        assert_eq!(details.creature_type.as_deref(), Some("magical beast"));
        assert_eq!(details.challenge_rating.unwrap().to_string(), "2");
        assert_eq!(details.hit_dice.as_ref().unwrap().to_string(), "2d10+2");
        assert_eq!(details.sections[2].paragraphs[1].attack_names, ["fin"]);
        assert_eq!(details.sections[6].paragraphs[0].counter_labels, ["Spark"]);
    }
}

#[test]
fn class_and_description_lines_are_not_taken_for_the_name() {
    for introduction in [
        "Old Newt\nFemale newt witch 4 (Tome of Ponds 65)",
        "Old Newt\nMale Newt Ranger 1",
        "Old Newt\nSparks drip from the tail of this fat\norange newt.\nXP 400\nNewt adept 1",
        "# Old Newt\nA source of sparks\n\n**Source** Pond Notes pg. 3",
        "Old Newt\nSparks drip from its long tail.\nCR 2",
    ] {
        let text = format!("{introduction}\nN Small animal\nInit +3\nAC 15\nhp 13");
        assert_imports_as(text, &["enemy Old Newt: init=+3 hp=13 ac=15"]);
    }
}

#[test]
fn numbers_in_prose_start_no_creature_and_change_none() {
    for prose in [
        "Description\nBell Kin\nBase Statistics\nCR 3; Size Tiny\nDR 5/iron\nStr 11, Dex 16",
        "Each of its chimes has the bell’s CR – 2, and rings.\nMelee fin +1 (1d4)",
        "Special Abilities\nCrack (Su) If cracked, it has Init +1; AC 9; hp 5.",
        "Description\nBell Pit: CR 1; Type mechanical; Perception DC 20",
    ] {
        assert_imports_as(format!("{BELL_STAT_BLOCK}{prose}"), &[BELL_EXPECTED]);
    }
}

#[test]
fn long_text_after_a_stat_block_is_cut_with_a_warning() {
    let adventure = "The road goes on to the next town.\n".repeat(5_000);
    let result = import_file(format!("{BELL_STAT_BLOCK}{adventure}")).unwrap();
    assert_eq!(format_creatures(&result), [BELL_EXPECTED]);
    assert_warnings(&result, &["the end is left out"]);
}

#[test]
fn consecutive_stat_blocks_are_separated() {
    assert_imports_as(
        [IMP_STAT_BLOCK, BELL_STAT_BLOCK, IMP_STAT_BLOCK].concat(),
        &[IMP_EXPECTED, BELL_EXPECTED, IMP_EXPECTED],
    );
    assert_imports_as(
        [BELL_STAT_BLOCK, &IMP_STAT_BLOCK.replace(" CR 1/2", "")].concat(),
        &[BELL_EXPECTED, IMP_EXPECTED],
    );

    let blocks = [
        IMP_STAT_BLOCK,
        IMP_STAT_BLOCK,
        BELL_STAT_BLOCK,
        IMP_STAT_BLOCK,
    ];
    let result = import_file(blocks.concat().replace('\n', " ")).unwrap();
    assert_eq!(
        format_creatures(&result),
        [IMP_EXPECTED, IMP_EXPECTED, BELL_EXPECTED, IMP_EXPECTED]
    );
    assert_warnings(&result, &["check the name"; 3]);
}

#[test]
fn long_input_is_imported_completely() {
    assert_imports_as(BELL_STAT_BLOCK.repeat(2_000), &[BELL_EXPECTED; 2_000]);
}

#[test]
fn modifier_is_computed_from_feats_when_init_is_missing() {
    let result = import_file(IMP_STAT_BLOCK.replace("Init +6 (+8 in reeds); ", "")).unwrap();
    assert_eq!(get_first_modifier(&result, "pathfinder"), Some(6));
    assert_warnings(&result, &["stat block 1 (Bog Imp): it has no Init"]);
}

#[test]
fn each_invalid_stat_block_is_identified_in_a_warning() {
    let without_name = "Ooze\nDEFENSE\nAC 5\nhp 3\n";
    let without_stats = "Wisp CR 2\nXP 600\n";
    let with_invalid_hp = IMP_STAT_BLOCK.replace("hp 9", "hp 2d8");
    let text = [
        BELL_STAT_BLOCK,
        without_name,
        without_stats,
        &with_invalid_hp,
    ]
    .concat();
    let result = import_file(text).unwrap();
    assert_eq!(format_creatures(&result), [BELL_EXPECTED]);
    assert_warnings(
        &result,
        &[
            "a block after it",
            "2 (Wisp) is left out",
            "3 (Bog Imp) is left out: hp `2d8`",
        ],
    );
}

#[test]
fn imported_keys_are_accepted_by_the_add_command() {
    let mut fight = Fight::new();
    let mut dice = Seeded::new(1);
    fight.run("rules pathfinder", &mut dice).unwrap();
    for file in [
        IMP_STAT_BLOCK,
        BELL_STAT_BLOCK,
        "Name,Side,Init\nTide,event,20",
    ] {
        for creature in import_file(file).unwrap().creatures {
            let keys = format_keys(&creature);
            let line = format!("add {} \"{}\" {keys}", creature.side, creature.name);
            fight.run(&line, &mut dice).unwrap();
        }
    }
    assert_eq!(fight.view().order.len(), 4);
}

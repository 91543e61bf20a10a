//! What is typed from the lines of a stat block, which all formats share.

use ondeck::creature::Creature;

use super::support::{EDITION_2014, format_paragraphs};
use crate::support::import::{format_keys, import_with_ruleset};

const HEADER: &str = "Eel\nSmall beast, unaligned\nArmor Class 12\nHit Points 9\n";

fn import_lines(lines: &str) -> Creature {
    let result = import_with_ruleset(EDITION_2014, format!("{HEADER}{lines}"));
    result.unwrap().creatures.remove(0)
}

/// Asserts the keys that each text adds to those of [`HEADER`].
#[track_caller]
fn assert_keys(cases: &[(&str, &str)]) {
    for (lines, expected) in cases {
        let keys = format_keys(&import_lines(lines));
        assert_eq!(
            keys.strip_prefix("hp=9 ac=12").unwrap().trim(),
            *expected,
            "{lines}"
        );
    }
}

#[test]
fn attacks_are_typed_in_each_wording() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage.",
            "attack=Bite:+4:1d6+2:piercing"),
        ("Spit. Ranged Attack Roll: −1, range 30 ft. Hit: 1 (1d4 – 1) Acid damage.",
            "attack=Spit:-1:1d4-1:ranged:acid"),
        ("Nip. Melee Attack Roll: +2 (with Advantage at night), reach 5 ft. 1 Piercing damage.",
            "attack=Nip:+2:1:piercing"),
        ("Zap. Melee Spell Attack: +4 to hit. Hit: 3 (1d6) cold damage plus 2 (1d4) fire or acid damage.",
            r#"attack="Zap:+4:1d6:cold:plus 1d4""#),
        ("Jab. +3 to hit, reach 5 ft., one target. Hit: 9 (1d6 + 1 plus 1d8).",
            "attack=Jab:+3:1d6+1+1d8"),
        ("Net (Eel Form Only). Ranged Weapon Attack: +3 to hit. Hit: The target is grappled (escape DC 11).",
            r#"attack="Net:+3:-:ranged:with grapple (escape DC 11)""#),
        ("Sting. Melee Weapon Attack: +3 to hit. Hit: 2 (1d4) piercing damage, and the target must make a \
          DC 12 Constitution saving throw, taking 7 (2d6) poison damage on a failure.",
            r#"attack="Sting:+3:1d4:piercing:with DC 12 CON save""#),
    ]);
}

#[test]
fn each_range_and_known_condition_is_an_attack_of_its_own() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Pike. Melee or Ranged Weapon Attack: +3 to hit. Hit: 4 (1d6 + 1) piercing damage, or 5 (1d8 + 1) \
          piercing damage if used with two hands, plus 2 (1d4) fire damage.",
            "attack=\"Pike:+3:1d6+1:piercing:plus 1d4 fire\" \
             attack=\"Pike (two-handed):+3:1d8+1:piercing:plus 1d4 fire\" \
             attack=\"Pike (ranged):+3:1d6+1:ranged:piercing:plus 1d4 fire\""),
        ("Dart. Melee or Ranged Weapon Attack: +3 to hit. Hit: 7 (2d6) piercing damage in melee or 3 (1d6) \
          piercing damage at range.",
            r#"attack=Dart:+3:2d6:piercing attack="Dart (ranged):+3:1d6:ranged:piercing""#),
        ("Cut. Melee Attack Roll: +3. Hit: 3 (1d6) Slashing damage, plus 2 (1d4) Slashing damage if the \
          attack roll had Advantage.",
            r#"attack=Cut:+3:1d6:slashing attack="Cut (with advantage):+3:1d6:slashing:plus 1d4 slashing""#),
        ("Rod. Melee Weapon Attack: +2 to hit. Hit: 3 (1d6) force damage, or 9 (2d8) force damage when lit.",
            "attack=Rod:+2:1d6:force"),
    ]);
}

#[test]
fn attack_without_fixed_numbers_remains_text() {
    for text in [
        "Melee Weapon Attack: your spell attack modifier to hit. Hit: 1d8 cold damage.",
        "Melee Weapon Attack: +3 plus PB to hit. Hit: 1d8 cold damage.",
        "Melee Weapon Attack: +3 to hit. Hit: 1d8 + 2 + the spell's level cold damage.",
        "The eel can attack 2 creatures.",
    ] {
        let creature = import_lines(&format!("Actions\nSlam. {text}"));
        assert_eq!(creature.stat_block.attacks, [], "{text}");
        assert_eq!(
            format_paragraphs(&creature),
            [format!("Actions/Slam: {text}")]
        );
    }
}

#[test]
fn limited_uses_are_counters() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Jolt (Recharge 5–6). Sparks fly.", "counter=Jolt:1:recharge5"),
        ("Jolt (Eel Form Only; Recharge 6). Sparks fly.", "counter=Jolt:1:recharge6"),
        ("Jolt (Recharges after a Short or Long Rest). Sparks fly.", "counter=Jolt:1:short"),
        ("Jolt (2/Long Rest). Sparks fly.", "counter=Jolt:2:long"),
        ("Jolt (1/Turn). Sparks fly.", ""),
        ("Jolt (Costs 2 Actions). Sparks fly.", ""),
        ("Legendary Resistance (3/Day, or 4/Day in Lair). It succeeds.", r#"counter="Legendary Resistance:3:long""#),
        ("Legendary Actions\nThe eel can take two legendary actions.", r#"counter="Legendary Actions:2:turn""#),
        ("Legendary Actions\nLegendary Action Uses: 3 (4 in Lair). They return.", r#"counter="Legendary Actions:3:turn""#),
        ("Magic. It casts:\nAt will: glow\n2/day each: mist (self only, briefly), wall of reeds\n1/day: sink, swim",
            r#"counter=Mist:2:long counter="Wall of Reeds:2:long" counter="Sink or Swim:1:long""#),
        ("Magic. It casts:\nCantrips (at will): glow\n1st level (4 slots): mist\n2nd level (1 slot): sink",
            r#"counter="1st-level slots:4:long" counter="2nd-level slots:1:long""#),
        ("Magic. Slots return when it finishes a short or long rest.\n1st–3rd level (2 3rd-level slots): mist",
            r#"counter="3rd-level slots:2:short""#),
        ("Mist (1/Day). It casts:\n1/Day: Mist", "counter=Mist:1:long"),
    ]);
}

#[test]
fn only_unconditional_defences_are_typed() {
    #[rustfmt::skip]
    assert_keys(&[
        ("Damage Resistances cold; bludgeoning, piercing, and slashing from nonmagical attacks", "resist=cold"),
        ("Damage Resistances cold, bludgeoning, and slashing from nonmagical weapons", "resist=cold"),
        ("Damage Resistances acid, cold while submerged", ""),
        ("Resistances Piercing and Slashing", "resist=piercing resist=slashing"),
        ("Immunities Poison; Charmed, Poisoned\nVulnerabilities Fire", "vulnerable=fire immune=poison"),
        ("Evasion. It takes no damage instead of half.", "with=Evasion"),
        ("Regeneration. It regains 5 hit points at the start of its turn. After fire damage, this doesn't \
          function. It dies only if it starts its turn with 0 hit points.", "regeneration=5:fire"),
        ("Regeneration. It regains 5 Hit Points at the start of each turn if it has at least 1. After Radiant \
          damage, this doesn't function.", "regeneration=5:radiant:mortal"),
        ("Regeneration. It regains 5 (2d4) hit points at the start of its turn.", ""),
    ]);
}

#[test]
fn paragraph_links_its_attacks_and_counters() {
    let creature =
        import_lines("Web (Recharge 5–6). Ranged Weapon Attack: +5 to hit. Hit: It sticks.");
    let paragraph = &creature.stat_block.details.unwrap().sections[0].paragraphs[0];
    assert_eq!(paragraph.attack_names, ["Web"]);
    assert_eq!(paragraph.counter_labels, ["Web"]);
}

//! Stat blocks that are pasted as plain text or Markdown.

use ondeck::language::preview_creature;
use ondeck::rules::{BuiltIn, Shelf};
use proptest::prelude::{ProptestConfig, any, prop_assert, proptest};
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::support::{
    EDITION_2014, EDITION_2024, format_details, format_paragraphs, import_creature, import_edition,
};
use crate::support::import::{assert_warnings, format_keys, import_with_ruleset};

const HAG_2014: &str = "Silt Hag
Medium fey (hag), neutral evil
Armor Class 14 (natural armor)
Hit Points 27 (5d8 + 5)
Speed 30 ft., swim 30 ft.
STR DEX CON INT WIS CHA
9 (–1) 15 (+2) 12 (+1) 10 (+0) 8 (–1) 16 (+3)
Saving Throws Str +1, Wis –1
Skills Sleight of Hand +4, Stealth +6
Damage Resistances cold; slashing from nonmagical attacks
Senses passive Perception 9
Languages —
Challenge 1/2 (100 XP) Proficiency Bonus +2
Innate Spellcasting. She casts these spells:
At will: glow
1/day each: mist, wall of reeds
Speed Burst. She dashes through mud.
Actions
Claw. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) slashing damage.";

const HAG_MARKDOWN: &str = "___
> ## Silt Hag
> *Medium fey (hag), neutral evil*
> ___
> - **Armor Class** 14 (natural armor)
> - **Hit Points** 27 (5d8 + 5)
> - **Speed** :: 30 ft., swim 30 ft.
>
> |STR|DEX|CON|INT|WIS|CHA|
> |:---:|:---:|:---:|:---:|:---:|:---:|
> |9 (-1)|15 (+2)|12 (+1)|10 (+0)|8 (-1)|16 (+3)|
>
> - **Saving Throws** Str +1, Wis -1
> - **Skills** Sleight of Hand +4, Stealth +6
> - **Damage Resistances** cold; slashing from nonmagical attacks
> - **Senses** passive Perception 9
> - **Languages** —
> - **Challenge** 1/2 (100 XP)
> - **Proficiency Bonus** +2
>
> ***Innate Spellcasting.*** She casts these spells:
> - **At will:** *glow*
> - **1/day each:** *mist*, [wall of reeds](spells/reeds)
>
> **Speed Burst**. She dashes through mud.
> ### Actions
> ***Claw.*** *Melee Weapon Attack:* +4 to hit, reach 5 ft., one target.
> **Hit:** 5 (1d6 + 2) slashing damage.

# Chapter 2
The road goes on.";

const WARDEN_2024: &str = "Reed Warden
Medium or Small Plant, Neutral
AC 15    Initiative +4 (14)
HP 33 (6d8 + 6)
Speed 30 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 10 +0 +0 Dex 14 +2 +4 Con 12 +1 +1
Int 7 −2 −2 Wis 13 +1 +3 Cha 8 −1 −1
Immunities Poison; Poisoned
CR 2 (XP 450; PB +2)
Actions
Lash. Melee Attack Roll: +4, reach 10 ft. Hit: 6 (1d8 + 2) Slashing damage.
Bonus Actions
Root (2/Day). Its Speed is 0, and it regains 3 Hit Points.";
const WARDEN_SCORES: &str = "MOD SAVE MOD SAVE MOD SAVE
Str 10 +0 +0 Dex 14 +2 +4 Con 12 +1 +1
Int 7 −2 −2 Wis 13 +1 +3 Cha 8 −1 −1";

/// Breaks each line of `text` between words, as a column of `width` bytes does.
fn wrap_lines(text: &str, width: usize) -> String {
    let mut output = String::new();
    for line in text.lines() {
        let mut line_length = 0;
        for word in line.split(' ') {
            if line_length + word.len() > width {
                output.push('\n');
                line_length = 0;
            }
            output.extend([word, " "]);
            line_length += word.len() + 1;
        }
        output.push('\n');
    }
    output
}

#[test]
fn block_of_2014_is_read_whole() {
    let hag = import_creature(EDITION_2014, HAG_2014);
    assert_eq!(hag.name, "Silt Hag");
    assert_eq!(
        format_keys(&hag),
        "dex=15 hp=27 ac=14 str=9 con=12 int=10 wis=8 cha=16 str-save=1 resist=cold \
         counter=Mist:1:long counter=\"Wall of Reeds:1:long\" attack=Claw:+4:1d6+2:slashing"
    );
    assert_eq!(
        format_details(&hag),
        "Medium fey (hag), neutral evil | fey | 1/2 | 5d8+5 | natural armor | \
         Sleight of Hand +4, Stealth +6"
    );
    assert_eq!(
        format_paragraphs(&hag),
        [
            "/Speed: 30 ft., swim 30 ft.",
            "/Resistances: cold; slashing from nonmagical attacks",
            "/Senses: passive Perception 9",
            "/XP: 100",
            "/Proficiency Bonus: +2",
            "Traits/Innate Spellcasting: She casts these spells:\nAt will: glow\n\
             1/day each: mist, wall of reeds",
            "Traits/Speed Burst: She dashes through mud.",
            "Actions/Claw: Melee Weapon Attack: +4 to hit, reach 5 ft., one target. \
             Hit: 5 (1d6 + 2) slashing damage.",
        ]
    );
}

#[test]
fn layout_of_a_2014_block_makes_no_difference() {
    let expected = import_creature(EDITION_2014, HAG_2014);
    let scores = "STR DEX CON INT WIS CHA\n9 (–1) 15 (+2) 12 (+1) 10 (+0) 8 (–1) 16 (+3)";
    let stacked_scores =
        "STR\n9\n(-1)\nDEX\n15\n(+2)\nCON\n12\n(+1)\nINT\n10\n(+0)\nWIS\n8\n(-1)\nCHA\n16\n(+3)";
    for text in [
        HAG_MARKDOWN.into(),
        wrap_lines(HAG_2014, 42),
        HAG_2014.replace('\n', " "),
        HAG_2014.replace('\n', "\r\n\r\n"),
        HAG_2014.replace(scores, stacked_scores),
        HAG_2014
            .replace("Armor Class ", "Armor Class\n")
            .replace("Skills", "Skills:"),
        HAG_2014.replace("slashing damage", "slash-\ning damage"),
    ] {
        assert_eq!(import_creature(EDITION_2014, &text), expected, "{text}");
    }
}

#[test]
fn block_of_2024_has_its_initiative_and_saves_in_any_layout() {
    let expected = import_creature(EDITION_2024, WARDEN_2024);
    assert_eq!(
        format_keys(&expected),
        "dex=14 init=+4 hp=33 ac=15 str=10 con=12 int=7 wis=13 cha=8 dex-save=4 wis-save=3 \
         immune=poison counter=Root:2:long attack=Lash:+4:1d8+2:slashing"
    );
    let row_table = "| | STR | DEX | CON | INT | WIS | CHA |\n|-|-|-|-|-|-|-|\n\
        | Score | 10 | 14 | 12 | 7 | 13 | 8 |\n| Mod | +0 | +2 | +1 | -2 | +1 | -1 |\n\
        | Save | +0 | +4 | +1 | -2 | +3 | -1 |";
    let html_cells = WARDEN_SCORES
        .split_whitespace()
        .map(|cell| format!("<td>{cell}</td>\n"));
    let html_table = format!("<table>\n{}</table>", String::from_iter(html_cells));
    for text in [
        WARDEN_2024.replace(WARDEN_SCORES, row_table),
        WARDEN_2024.replace(WARDEN_SCORES, &html_table),
        WARDEN_2024.replace("    Initiative", "\nInitiative"),
        WARDEN_2024.replace('\n', " "),
    ] {
        assert_eq!(import_creature(EDITION_2024, &text), expected, "{text}");
    }
}

#[test]
fn blocks_of_one_paste_do_not_mix() {
    let expected = import_creature(EDITION_2024, WARDEN_2024);
    let text = format!("{WARDEN_2024}\nReed Folk\nReed Warden\n{WARDEN_2024}\n\n{WARDEN_2024}");
    let result = import_edition(EDITION_2024, &text);
    assert_warnings(&result, &[]);
    assert_eq!(result.creatures, vec![expected; 3]);

    let result = import_edition(EDITION_2024, &[WARDEN_2024; 2].join(" ").replace('\n', " "));
    assert_eq!(result.creatures[1].name, "Reed Warden");
    assert_warnings(&result, &["shares a line with another stat block"]);
}

#[test]
fn heading_above_a_description_is_the_name() {
    let text = HAG_2014.replace("Silt Hag\n", "# Silt Hag\nShe lives under the ferry.\n");
    let hag = import_creature(EDITION_2014, &text);
    assert_eq!(hag.name, "Silt Hag");
    let description = format_paragraphs(&hag).pop().unwrap();
    assert_eq!(description, "Description/: She lives under the ferry.");
}

#[test]
fn doubtful_block_has_a_warning() {
    #[rustfmt::skip]
    let cases = [
        ("Reed Warden\n", "", "line 1 is left out: it has no name"),
        ("HP 33 (6d8 + 6)", "HP 10 + 5 per level", "it states no hit points"),
        ("Con 12 +1 +1", "Con", "its ability scores cannot be matched"),
        ("Dex 14 +2 +4", "Dex 14 +5 +4", "its DEX modifier does not fit the score"),
        ("Speed 30 ft.", "HP 40", "it states its Hit Points twice"),
        ("CR 2 ", "CR 2/3 ", "is not a CR"),
        ("Bonus Actions", "Legendary Actions", "how many legendary actions"),
        ("AC 15 ", "AC 99999999999 ", "is left out: Armor Class `99999999999`"),
    ];
    for (original, replacement, expected) in cases {
        let result = import_edition(EDITION_2024, &WARDEN_2024.replace(original, replacement));
        assert_warnings(&result, &[expected]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn spliced_block_is_refused_or_can_join_a_fight(indexes in any::<[Index; 3]>()) {
        let characters = Vec::from_iter([HAG_MARKDOWN, WARDEN_2024, HAG_2014].join("\n").chars());
        let [end, start, length] = indexes.map(|index| index.index(characters.len()));
        let tail = characters[start..].iter().take(length);
        let text = String::from_iter(characters[..end].iter().chain(tail));
        let rules = BuiltIn.find(EDITION_2024).unwrap();
        for text in [text.replace('\n', " "), text] {
            for creature in import_with_ruleset(EDITION_2024, &text).unwrap_or_default().creatures {
                prop_assert!(preview_creature(&creature, &rules).is_ok(), "{}", text);
            }
        }
    }
}

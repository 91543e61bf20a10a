//! Monsters from 5etools.

use serde_json::{Value, json};

use super::support::{
    EDITION_2014, EDITION_2024, format_details, format_paragraphs, import_creature, import_edition,
};
use crate::support::import::{assert_warnings, format_keys};

fn build_sentry() -> Value {
    json!({
        "name": "Brine Sentry", "source": "Fen", "dex": 14, "ac": [17], "hp": { "average": 52 },
        "trait": [{ "name": "Rust", "entries": ["The sentry creaks."] }],
        "action": [{ "name": "Slam", "entries": ["{@atk mw} {@hit 5} to hit. {@h}7 ({@damage 2d6}) cold damage."] }],
    })
}

fn build_copy(name: &str, original_name: &str, modifications: Value) -> Value {
    let copy = json!({ "name": original_name, "source": "fen", "_mod": modifications });
    json!({ "name": name, "source": "Fen", "_copy": copy })
}

#[test]
fn monster_is_read_whole_with_its_lair() {
    let file = json!({
        "monster": [{
            "name": "Tide Seer", "size": ["S", "M"], "alignment": ["L", "NX", "C", "E"],
            "type": { "type": "fey", "tags": ["hag"] }, "cr": { "cr": "5", "lair": "6" },
            "ac": [12, { "ac": 15, "condition": "with {@spell mage armor|phb}" }],
            "hp": { "average": 27, "formula": "6d8" }, "dex": 14, "save": { "dex": "+5" },
            "initiative": { "proficiency": 2, "advantageMode": "adv" },
            "speed": { "walk": 30, "fly": { "number": 10, "condition": "(hover)" } },
            "resist": [{ "resist": ["fire", "acid"], "note": "while wet" }, "cold"],
            "action": [
                { "name": "Ray", "entries": ["{@atkr r} {@hit 5}. {@h}7 ({@damage 2d6}) Cold damage."] },
                { "name": "Wave {@recharge 5}", "entries": [
                    "{@actSave str} {@dc 13}. {@actSaveFail} {@i {@condition prone|xphb|Knocked down}}.",
                    { "type": "list", "items": [{ "type": "item", "name": "Ebb", "entry": "It pulls." }] },
                ]},
            ],
            "spellcasting": [{
                "name": "Magic", "headerEntries": ["It casts:"], "displayAs": "bonus",
                "daily": { "2e": ["{@spell mist}"] }, "spells": { "1": { "slots": 3, "spells": ["sink"] } },
            }],
            "legendary": [{ "name": "Drift", "entries": ["It moves."] }],
            "legendaryGroup": { "name": "Cove", "source": "Fen" },
        }],
        "legendaryGroup": [{ "name": "Cove", "source": "Fen", "lairActions": ["Water rises."] }],
    });
    let seer = import_creature(EDITION_2024, &file.to_string());
    assert_eq!(
        format_keys(&seer),
        "dex=14 init=+8 hp=27 ac=12 with=Advantage dex-save=5 resist=cold \
         counter=\"Legendary Actions:3:turn\" counter=Wave:1:recharge5 counter=Mist:2:long \
         counter=\"1st-level slots:3:long\" attack=Ray:+5:2d6:ranged:cold"
    );
    assert_eq!(
        format_details(&seer),
        "Small or Medium fey (hag), any evil alignment | fey | 5 | 6d8 | 15 with mage armor | "
    );
    assert_eq!(
        format_paragraphs(&seer),
        [
            "/Speed: 30 ft., fly 10 ft. (hover)",
            "/Resistances: cold; fire, acid while wet",
            "/Challenge: 6 in its lair",
            "Actions/Ray: Ranged Attack Roll: +5. Hit: 7 (2d6) Cold damage.",
            "Actions/Wave (Recharge 5–6): Strength Saving Throw: DC 13. Failure: Knocked down.\n\
             Ebb. It pulls.",
            "Bonus Actions/Magic: It casts:\n2/day each: mist\n1st level (3 slots): sink",
            "Legendary Actions/Legendary Action Uses: 3",
            "Legendary Actions/Drift: It moves.",
            "Lair Actions/: Water rises.",
        ]
    );
}

#[test]
fn copy_is_resolved_from_the_same_file() {
    let modifications = json!({
        "*": { "mode": "replaceTxt", "replace": "the sentry", "with": "Barnacle", "flags": "i" },
        "action": [
            { "mode": "removeArr", "names": "Slam" },
            { "mode": "appendArr", "items": { "name": "Groan", "entries": ["It groans."] } },
        ],
    });
    let mut copy = build_copy("Barnacle", "brine sentry", modifications);
    copy["hp"] = json!({ "average": 70 });
    let result = import_edition(
        EDITION_2014,
        &json!({ "monster": [copy, build_sentry()] }).to_string(),
    );
    assert_warnings(&result, &[]);
    assert_eq!(format_keys(&result.creatures[0]), "dex=14 hp=70 ac=17");
    assert_eq!(
        format_paragraphs(&result.creatures[0]),
        [
            "Traits/Rust: Barnacle creaks.",
            "Actions/Groan: It groans.",
            "Description/Source: Fen"
        ]
    );
}

#[test]
fn unresolvable_copy_is_left_out_with_its_cause() {
    let replace_text = |pattern: &str, replacement: &str| json!({ "mode": "replaceTxt", "replace": pattern, "with": replacement });
    let expansion = replace_text("e", &"e".repeat(10_000));
    let monsters = [
        build_sentry(),
        build_copy("A", "Kelp Ox", json!({})),
        build_copy("B", "B", json!({})),
        build_copy("C", "Brine Sentry", json!({ "_": { "mode": "addSkills" } })),
        build_copy(
            "D",
            "Brine Sentry",
            json!({ "*": replace_text("sentr(y|ies)", "D") }),
        ),
        build_copy(
            "E",
            "Brine Sentry",
            json!({ "trait": [expansion, expansion] }),
        ),
    ];
    let result = import_edition(EDITION_2014, &json!({ "monster": monsters }).to_string());
    assert_eq!(result.creatures.len(), 1);
    assert_warnings(
        &result,
        &[
            "(A) is left out: it is a copy of Kelp Ox from fen, which is not in this file",
            "(B) is left out: it is a copy of too many",
            "(C) is left out: it is a copy with a change that is not read: addSkills",
            "(D) is left out: it is a copy with a change that is not read: a regular expression",
            "(E) is left out: it is a copy of too many or too large",
        ],
    );
}

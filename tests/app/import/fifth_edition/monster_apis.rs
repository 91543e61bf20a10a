//! 5e-bits, Open5e, and the two packs that are in their formats.

use ondeck::import::{Error, ImportResult, PackFile, PackFormat, read_pack};
use ondeck::rules::{BuiltIn, Shelf};
use serde_json::{Value, json};

use super::support::{
    EDITION_2014, EDITION_2024, format_details, format_paragraphs, import_creature, import_edition,
};
use crate::support::import::{assert_warnings, format_keys};

const BITE_2014: &str = "Melee Weapon Attack: +5 to hit. Hit: 6 (1d6 + 3) piercing damage.";
const BITE_2024: &str = "Melee Attack Roll: +5, reach 5 ft. 6 (1d6 + 3) Piercing damage.";

fn build_srd_monster(bite_text: &str) -> Value {
    json!({
        "index": "weir-pike", "name": "Weir Pike", "size": "Large", "type": "beast",
        "alignment": "unaligned", "dexterity": 14, "constitution": 14, "challenge_rating": 0.25,
        "armor_class": [
            { "type": "natural", "value": 14 },
            { "type": "condition", "value": 11, "condition": { "name": "Prone" } },
        ],
        "hit_points": 30, "hit_dice": "4d10", "speed": { "walk": "5 ft.", "swim": "40 ft." },
        "proficiencies": [
            { "value": 4, "proficiency": { "name": "Saving Throw: DEX" } },
            { "value": 6, "proficiency": { "name": "Skill: Stealth" } },
        ],
        "damage_resistances": ["piercing and slashing from nonmagical weapons", "cold"],
        "senses": { "darkvision": "60 ft.", "passive_perception": 10 },
        "actions": [
            { "name": "Bite", "desc": bite_text },
            { "name": "Surge", "desc": "It *leaps*.", "usage": { "type": "recharge on roll", "min_value": 5 } },
        ],
        "legendary_actions": [{ "name": "Dart", "desc": "It swims." }],
    })
}

fn read_json_pack(format: PackFormat, documents: &[Value]) -> Result<ImportResult, Error> {
    let build_file = |document: &Value| PackFile {
        name: "rows.json".into(),
        bytes: document.to_string().into(),
    };
    let files = Vec::from_iter(documents.iter().map(build_file));
    read_pack(format, &files, &BuiltIn.find(EDITION_2024).unwrap())
}

#[test]
fn monster_from_5e_bits_is_read_whole_as_a_file_or_a_pack() {
    let document = json!([build_srd_monster(BITE_2014)]);
    let pike = import_creature(EDITION_2014, &document.to_string());
    assert_eq!(
        format_keys(&pike),
        "dex=14 hp=30 ac=14 con=14 dex-save=4 resist=cold counter=\"Legendary Actions:3:turn\" \
         counter=Surge:1:recharge5 attack=Bite:+5:1d6+3:piercing"
    );
    assert_eq!(
        format_details(&pike),
        "Large beast, unaligned | beast | 1/4 | 4d10+8 | natural armor, 11 while prone | Stealth +6"
    );
    assert_eq!(
        format_paragraphs(&pike),
        [
            "/Speed: 5 ft., swim 40 ft.",
            "/Resistances: cold; piercing and slashing from nonmagical weapons",
            "/Senses: darkvision 60 ft., passive Perception 10",
            &format!("Actions/Bite: {BITE_2014}"),
            "Actions/Surge (Recharge 5–6): It leaps.",
            "Legendary Actions/Legendary Action Uses: 3",
            "Legendary Actions/Dart: It swims.",
        ]
    );
    let pack = read_json_pack(PackFormat::FifthEdition2014, &[document]).unwrap();
    assert_eq!(pack.creatures, [pike]);
}

#[test]
fn monster_of_2024_without_an_initiative_has_a_warning() {
    let result = import_edition(EDITION_2024, &build_srd_monster(BITE_2024).to_string());
    assert_warnings(&result, &["it states no initiative, so DEX alone is used"]);
}

#[test]
fn open5e_version_1_has_saves_skills_and_an_introduction() {
    let page = json!({ "results": [{
        "name": "Weir Pike", "dexterity": 14, "dexterity_save": 4, "wisdom_save": null,
        "armor_class": 14, "armor_desc": "scales", "hit_points": 30, "hit_dice": "4d10+8",
        "skills": { "animal_handling": -1 }, "damage_immunities": "cold, poison",
        "challenge_rating": "1/2", "speed": { "fly": 20, "hover": true }, "reactions": null,
        "legendary_desc": "The pike can take 2 legendary actions.",
        "legendary_actions": [{ "name": "Dart", "desc": "It swims." }],
    }]});
    let pike = import_creature(EDITION_2014, &page.to_string());
    assert_eq!(
        format_keys(&pike),
        "dex=14 hp=30 ac=14 dex-save=4 immune=cold immune=poison counter=\"Legendary Actions:2:turn\""
    );
    assert_eq!(
        format_details(&pike),
        " |  | 1/2 | 4d10+8 | scales | Animal Handling -1"
    );
    assert_eq!(format_paragraphs(&pike)[0], "/Speed: fly 20 ft. (hover)");
}

#[test]
fn open5e_version_2_has_the_order_and_the_cost_of_actions() {
    let monster = json!({
        "name": "Weir Pike", "ability_scores": { "dexterity": 14 }, "initiative_bonus": 4,
        "armor_class": 14, "hit_points": 30, "document": { "key": "fen-folio" },
        "actions": [
            { "name": "Thrash", "desc": "Foam.", "action_type": "LEGENDARY_ACTION", "legendary_action_cost": 2 },
            { "name": "Bite", "desc": BITE_2024, "action_type": "ACTION", "order_in_statblock": 1 },
            { "name": "Lurk", "desc": "Mud.", "action_type": "ACTION", "order_in_statblock": 0,
              "usage_limits": { "type": "PER_DAY", "param": 2 } },
        ],
    });
    let result = import_edition(EDITION_2024, &monster.to_string());
    assert_warnings(&result, &["how many legendary actions"]);
    assert_eq!(
        format_paragraphs(&result.creatures[0]),
        [
            "Actions/Lurk (2/Day): Mud.",
            &format!("Actions/Bite: {BITE_2024}"),
            "Legendary Actions/Thrash (Costs 2 Actions): Foam.",
        ]
    );
}

#[test]
fn fixtures_are_joined_by_their_parent() {
    let build_row = |model: &str, fields: Value| json!([{ "model": format!("api_v2.{model}"), "pk": model, "fields": fields }]);
    let documents = [
        build_row(
            "creatureaction",
            json!({
                "parent": "creature", "name": "Bite", "desc": BITE_2024, "action_type": "BONUS_ACTION",
                "uses_type": "RECHARGE", "uses_param": 4,
            }),
        ),
        build_row(
            "creature",
            json!({
                "name": "Weir Pike", "size": "large", "type": "beast", "challenge_rating": "0.125",
                "armor_class": 14, "armor_detail": "natural armor", "hit_points": 30, "walk": 5,
                "initiative_bonus": 4, "ability_score_dexterity": 14, "saving_throw_dexterity": 4,
                "ability_score_charisma": -3, "saving_throw_charisma": 30, "skill_bonus_stealth": 6,
            }),
        ),
        build_row(
            "creaturetrait",
            json!({ "parent": "other", "name": "Glow", "desc": "Dim." }),
        ),
    ];
    let result = read_json_pack(PackFormat::FifthEdition2024, &documents).unwrap();
    assert_warnings(&result, &["its CHA of -3 is no score"]);
    let pike = &result.creatures[0];
    assert_eq!(
        format_keys(pike),
        "dex=14 init=+4 hp=30 ac=14 dex-save=4 counter=Bite:1:recharge4 attack=Bite:+5:1d6+3:piercing"
    );
    assert_eq!(
        format_details(pike),
        "Large Beast | beast | 1/8 |  |  | Stealth +6"
    );
    let bite = format!("Bonus Actions/Bite (Recharge 4–6): {BITE_2024}");
    assert_eq!(format_paragraphs(pike), ["/Speed: 5 ft.", &bite]);

    let result = read_json_pack(PackFormat::FifthEdition2024, &[json!({})]);
    assert!(matches!(result, Err(Error::Json(_))), "{result:?}");
}

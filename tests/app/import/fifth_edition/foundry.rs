//! Actors of Foundry's dnd5e system.

use ondeck::rules::Side;
use serde_json::{Value, json};

use super::support::{
    EDITION_2014, EDITION_2024, format_details, format_paragraphs, import_creature, import_edition,
};
use crate::support::import::{assert_warnings, format_keys};

/// Builds an actor with a STR of +3, a DEX of +4 and a proficiency bonus of +3.
fn build_actor(armor_class: Value, items: Value) -> Value {
    json!({
        "name": "Moor Knight", "type": "npc", "items": items,
        "system": {
            "abilities": { "str": { "value": 16, "proficient": 1 }, "dex": { "value": 18 }, "con": { "value": null } },
            "attributes": { "ac": armor_class, "hp": { "value": 4, "max": 40 } },
            "details": { "cr": 5 },
        },
    })
}

fn build_armor(kind: &str, armor: Value) -> Value {
    let system = json!({ "equipped": true, "type": { "value": kind }, "armor": armor });
    json!({ "name": kind, "type": "equipment", "system": system })
}

#[test]
fn placeholders_of_activities_become_printed_numbers() {
    let items = json!([
        { "name": "Blade", "type": "weapon", "system": {
            "description": { "value": "<p>[[/attack extended]]. [[/damage average extended]].</p>" },
            "damage": { "base": { "number": 1, "denomination": 8, "types": ["slashing"] } },
            "magicalBonus": 1,
            "activities": { "a": { "type": "attack", "activation": { "type": "action" }, "damage": {
                "includeBase": true, "parts": [{ "number": 1, "denomination": 6, "types": ["fire"] }],
            }}},
        }},
        { "name": "Howl", "type": "feat", "system": {
            "description": { "value": "<p>The [[lookup @name lowercase]]{monster} forces a [[/save]] save \
                against [[/damage 2d6 thunder average]] damage and &amp;Reference[prone], as \
                @UUID[Compendium.x.Item.y]{Shout} does, [[lookup @scale.x]] times.</p>" },
            "uses": { "max": "1", "recovery": [{ "period": "recharge", "formula": "5" }] },
            "activities": { "b": { "type": "save", "activation": { "type": "bonus" },
                "save": { "ability": ["wis"], "dc": { "calculation": "str" } } } },
        }},
    ]);
    let mut actor = build_actor(json!({ "calc": "natural", "flat": 15 }), items);
    let system = &mut actor["system"];
    system["source"] = json!({ "rules": "2024" });
    system["attributes"]["init"] = json!({ "bonus": "@prof * 2" });
    system["skills"] = json!({ "ste": { "value": 2 }, "ath": { "value": 0 } });
    system["traits"] =
        json!({ "size": "lg", "dr": { "value": ["cold", "slashing"], "bypasses": ["mgc"] } });

    let knight = import_creature(EDITION_2024, &actor.to_string());
    assert_eq!(
        format_keys(&knight),
        "dex=18 init=+10 hp=40 ac=15 str=16 str-save=6 resist=cold counter=Howl:1:recharge5 \
         attack=\"Blade:+7:1d8+4:slashing:plus 1d6 fire\""
    );
    assert_eq!(format_details(&knight), "Large |  | 5 |  |  | Stealth +10");
    assert_eq!(
        format_paragraphs(&knight),
        [
            "/Resistances: cold; slashing from attacks that aren't magical",
            "/Senses: passive Perception 10",
            "Actions/Blade: Melee Attack Roll: +7, reach 5 ft. \
             Hit: 8 (1d8+4) slashing damage plus 3 (1d6) fire damage.",
            "Bonus Actions/Howl (Recharge 5–6): The moor knight forces a DC 14 Wisdom save against \
             7 (2d6) thunder damage and prone, as Shout does, (?) times.",
        ]
    );
}

#[test]
fn weapon_from_before_activities_is_derived_from_its_data() {
    let items = json!([{ "name": "Spear", "type": "weapon", "data": {
        "actionType": "mwak", "proficient": true, "properties": { "ver": true, "fin": true },
        "damage": { "parts": [["1d6 + @mod", "piercing"]], "versatile": "1d8 + @mod" },
    }}]);
    let actor = build_actor(json!({ "value": 13 }), items);
    assert_eq!(
        format_keys(&import_creature(EDITION_2014, &actor.to_string())),
        "dex=18 hp=40 ac=13 str=16 str-save=6 attack=Spear:+7:1d6+4:piercing \
         attack=\"Spear (two-handed):+7:1d8+4:piercing\""
    );
}

#[test]
fn armor_class_follows_its_method_and_the_equipment() {
    let shield = build_armor("shield", json!({ "value": 2 }));
    for (method, items, expected) in [
        ("flat", json!([shield]), Some(11)),
        ("natural", json!([shield]), Some(13)),
        ("default", json!([]), Some(14)),
        ("mage", json!([]), Some(17)),
        (
            "default",
            json!([build_armor("light", json!({ "value": 11 })), shield]),
            Some(17),
        ),
        (
            "default",
            json!([build_armor("medium", json!({ "value": 14, "dex": 2 }))]),
            Some(16),
        ),
        (
            "default",
            json!([build_armor("heavy", json!({ "value": 18 }))]),
            Some(18),
        ),
        ("moonlit", json!([]), None),
    ] {
        let actor = build_actor(json!({ "calc": method, "flat": 11 }), items);
        let result = import_edition(EDITION_2014, &actor.to_string());
        assert_eq!(
            result.creatures[0].stat_block.armor_class.normal, expected,
            "{actor}"
        );
        assert_eq!(result.warnings.is_empty(), expected.is_some(), "{actor}");
    }
}

#[test]
fn character_has_warnings_for_what_only_foundry_computes() {
    let effect = json!({ "name": "Ward", "transfer": true, "changes": [{ "key": "system.attributes.ac.bonus" }] });
    let items = json!([{ "name": "Fighter", "type": "class", "system": { "levels": 9 }, "effects": [effect] }]);
    let mut actor = build_actor(json!({ "calc": "default" }), items);
    actor["type"] = json!("character");
    actor["system"]["details"] = json!({});
    actor["system"]["attributes"]["hp"]["max"] = json!(null);
    let result = import_edition(EDITION_2014, &actor.to_string());
    assert_warnings(
        &result,
        &[
            "only its current hit points",
            "leave out the effect of Ward",
        ],
    );
    assert_eq!(result.creatures[0].side, Side::Pc);
    assert_eq!(
        format_keys(&result.creatures[0]),
        "dex=18 hp=4 ac=14 str=16 level=9 str-save=7"
    );
}

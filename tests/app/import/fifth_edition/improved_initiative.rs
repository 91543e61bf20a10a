//! Whole stat blocks of Improved Initiative, and the state of its combatants.

use serde_json::json;

use super::support::{EDITION_2014, format_details, import_creature, import_edition};
use crate::support::import::{assert_warnings, build_json_stat_block, format_keys};

#[test]
fn stat_block_is_read_whole() {
    let block = json!({
        "Name": "Bog Imp", "Type": "Tiny fiend, lawful evil", "Challenge": "1/4",
        "HP": { "Value": 9, "Notes": "(2d4+4)" }, "AC": { "Value": 13, "Notes": "(hide)" },
        "Abilities": { "Dex": 15, "Con": 14 },
        "DamageResistances": ["cold", "piercing", "and slashing from nonmagical weapons"],
        "Saves": [{ "Name": "Con", "Modifier": 4 }],
        "Skills": [{ "Name": "Insight", "Modifier": -1 }],
        "Actions": [{
            "Name": "Sting", "Usage": "2/Day",
            "Content": "_Melee Weapon Attack:_ +4 to hit. _Hit:_ 4 (1d4 + 2) poison damage.",
        }],
    });
    let imp = import_creature(EDITION_2014, &block.to_string());
    assert_eq!(
        format_keys(&imp),
        "dex=15 hp=9 ac=13 con=14 con-save=4 resist=cold counter=Sting:2:long attack=Sting:+4:1d4+2:poison"
    );
    assert_eq!(
        format_details(&imp),
        "Tiny fiend, lawful evil | fiend | 1/4 | 2d4+4 | hide | Insight -1"
    );
}

#[test]
fn special_initiative_roll_and_level_are_kept() {
    for (key, value, expected) in [
        ("InitiativeAdvantage", json!(true), "with=Advantage"),
        (
            "InitiativeSpecialRoll",
            json!("advantage"),
            "with=Advantage",
        ),
        (
            "InitiativeSpecialRoll",
            json!("disadvantage"),
            "with=Disadvantage",
        ),
        ("Challenge", json!("3"), "level=3"),
    ] {
        let mut block = build_json_stat_block("Wren", 15, 0, "player");
        block[key] = value;
        let keys = format_keys(&import_creature(EDITION_2014, &block.to_string()));
        assert_eq!(keys, format!("dex=15 hp=9 ac=16 {expected}"));
    }
}

#[test]
fn combatants_keep_their_groups_and_temporary_hit_points() {
    let block = build_json_stat_block("Imp", 15, 0, "");
    let encounter = json!({ "Name": "Ford", "Combatants": [
        { "StatBlock": block, "InitiativeGroup": "k3x", "TemporaryHP": 0 },
        { "StatBlock": block, "InitiativeGroup": "q9z" },
        { "StatBlock": block, "InitiativeGroup": "k3x", "TemporaryHP": 5, "Alias": "Boss" },
        { "StatBlock": block, "InitiativeGroup": null },
    ]});
    let result = import_edition(EDITION_2014, &encounter.to_string());
    assert_warnings(&result, &[]);
    let blocks = result.encounters[0]
        .members
        .iter()
        .map(|member| &member.creature.stat_block);
    assert_eq!(
        Vec::from_iter(blocks.map(|block| (block.group.as_deref(), block.hit_points.temporary))),
        [
            (Some("Imp group"), None),
            (Some("Imp group 2"), None),
            (Some("Imp group"), Some(5)),
            (None, None),
        ]
    );
}

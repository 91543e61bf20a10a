//! Improved Initiative exports and fifth edition monster lists.

use serde_json::json;

use crate::support::import::{
    assert_imports_as, assert_warnings, build_json_stat_block, format_creatures, format_keys,
    import_file,
};
use crate::support::process::run_ondeck;

#[test]
fn improved_initiative_modifier_is_added_to_the_dexterity_modifier() {
    let file = json!([
        build_json_stat_block("Bog Imp", 15, 0, ""),
        build_json_stat_block("Wren", 9, 4, "player"),
        { "Name": "Fog" },
    ]);
    let result = import_file(file.to_string()).unwrap();
    assert_eq!(
        format_creatures(&result),
        [
            "enemy Bog Imp: dex=15 hp=9 ac=16",
            "pc Wren: dex=9 init=+3 hp=9 ac=16"
        ]
    );
    assert_warnings(&result, &["record 3 (Fog) is left out"]);
}

#[test]
fn improved_initiative_backup_may_mix_current_and_legacy_keys() {
    let imp = build_json_stat_block("Bog Imp", 15, 0, "");
    let old_imp = build_json_stat_block("Old Imp", 15, 0, "");
    let rook = build_json_stat_block("Rook", 10, 0, "");
    let bard = build_json_stat_block("Bard", 12, 0, "player");
    let saved_encounter = json!({
        "Name": "Ford",
        "Combatants": [
            { "StatBlock": imp, "CurrentHP": 9 },
            { "StatBlock": imp, "Alias": "Boss", "CurrentHP": 4, "Hidden": true },
            { "StatBlock": imp },
            {},
        ],
    });
    let backup = json!({
        "ImprovedInitiative.Creatures": r#"["gone"]"#,
        "Creatures.a.b": imp,
        "ImprovedInitiative.Creatures.a.b": old_imp.to_string(),
        "ImprovedInitiative.Creatures.cut": "{\"Name\":",
        "ImprovedInitiative.PlayerCharacters.c": rook.to_string(),
        "PersistentCharacters.d": { "Name": "Wren", "CurrentHP": 2, "StatBlock": bard },
        "SavedEncounters.e": saved_encounter,
        "Spells.f": { "Name": "Mire" },
    });

    let result = import_file(backup.to_string()).unwrap();
    let expected_creatures = [
        "enemy Bog Imp: dex=15 hp=9 ac=16",
        "pc Rook: dex=10 hp=9 ac=16",
        "pc Wren: dex=12 hp=9 ac=16",
    ];
    assert_eq!(format_creatures(&result), expected_creatures);
    assert_warnings(
        &result,
        &[
            "Creatures.cut is left out",
            "(Ford), combatant 4 is left out",
        ],
    );

    let expected_members = [
        ("Bog Imp", "dex=15 hp=9 ac=16", Some(2)),
        ("Boss", "dex=15 hp=4 ac=16 max-hp=9 hidden=yes", None),
    ];
    let members = &result.encounters[0].members;
    assert_eq!(members.len(), expected_members.len());
    for (member, (name, keys, copies)) in members.iter().zip(expected_members) {
        assert_eq!(member.creature.name, name);
        assert_eq!(format_keys(&member.creature), keys);
        assert_eq!(member.copies, copies.map(i32::into));
    }

    let output = run_ondeck(
        &["import", "-", "--dry-run", "--json"],
        saved_encounter.to_string(),
    );
    assert_eq!(
        output.parse_json()["encounters"],
        json!([{ "name": "Ford", "combatants": 3 }])
    );
}

#[test]
fn fifth_edition_monsters_import_from_three_schemas() {
    let srd_api = json!([{
        "name": "Imp",
        "dexterity": 15,
        "hit_points": 9,
        "armor_class": [{ "value": 12 }, { "value": 15 }],
    }]);
    assert_imports_as(srd_api.to_string(), &["enemy Imp: dex=15 hp=9 ac=12"]);

    let open5e_v1 = json!({
        "results": [{ "name": "Imp", "dexterity": "15", "hit_points": 9.0, "armor_class": 12 }],
    });
    assert_imports_as(
        format!("```json\n{open5e_v1:#}\n```"),
        &["enemy Imp: dex=15 hp=9 ac=12"],
    );

    let open5e_v2 = json!({
        "name": "Imp",
        "ability_scores": { "dexterity": 15 },
        "initiative_bonus": 5,
        "hit_points": null,
    });
    let result = import_file(open5e_v2.to_string()).unwrap();
    assert_eq!(format_creatures(&result), ["enemy Imp: dex=15 init=+5"]);
    assert_warnings(&result, &["record 1 (Imp): it states no hit points or AC"]);
}

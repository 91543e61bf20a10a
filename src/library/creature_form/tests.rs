//! Tests of writing a creature to a form and parsing it back.

use std::sync::Arc;

use super::*;
use crate::creature::{Creature, Details};
use crate::language::{CreatureRecord, format_stat_block};
use crate::rules::{BuiltIn, Shelf, Side};

const EVERY_KEY: &str = "dex=15 init=12/-8 dex-save=3 pace=6 with=Evasion with=Alert off=Alert \
    bonus=+2:luck acts=first hp=5 max-hp=9 temp=2 ac=16 flat-ac=14 count=20 turns=2 group=Pack \
    owner=Ana expires=1d4 alias=Dog note=\"Flees at 2 hp\" hidden=yes surprised=no out=no \
    dr=\"10/magic and silver or good; 5/-\" resist=cold:10 resist=acid vulnerable=fire \
    immune=poison immune=\"cold iron\" fast-healing=2 regeneration=5:acid,fire \
    counter=Breath:1:recharge5 counter=\"Roar: loud:2:1d4\" counter=Wish:1:never \
    attack=\"2 Bows:+11/+6:1d8+5:ranged:touch:19-20/x3:piercing:+1:plus 1d6 fire,good:with grab\" \
    attack=Net:-1:- hp=4 then dex=17";

const EVERY_DETAIL: &str = r#"{"cr": "1/3", "type": "magical beast", "subtitle": "N Small",
    "hit_dice": "2d8+4", "touch_ac": 12, "ac_note": "hide",
    "ac_parts": [{"value": 2, "type": "natural"}, {"value": -1}],
    "skills": [{"name": "Stealth", "bonus": -2, "note": "+8 in reeds"}],
    "sections": [
        {"paragraphs": [{"text": "One line\nand another"}]},
        {"heading": "Offense", "paragraphs": [
            {"label": "Melee", "text": "", "attacks": ["Net", "Bows"], "counters": ["Breath"]}]}]}"#;

fn build_creature(keys: &str, details_json: &str) -> Creature {
    let details: Details = serde_json::from_str(details_json).unwrap();
    Creature::from(CreatureRecord {
        name: "Eel".into(),
        side: Side::Enemy,
        keys: keys.into(),
        details: Some(Arc::new(details)),
    })
}

fn parse_fields(fields: &FormFields, original: &Creature, ruleset_id: &str) -> ParsedCreature {
    parse_creature(fields, original, &BuiltIn.find(ruleset_id).unwrap())
}

/// Parses the form of `original` with `changes`, which are pairs of a name and a value.
fn parse_edited(original: &Creature, changes: &[(&str, &str)]) -> ParsedCreature {
    let mut fields = write_creature(original);
    for (name, value) in changes {
        fields.set_value(*name, *value);
    }
    parse_fields(&fields, original, "pathfinder")
}

#[test]
fn renaming_keeps_every_value_and_its_spelling() {
    for keys in [EVERY_KEY, "HP=4d8+8 Dex=+15", "hp=roll", ""] {
        let details = EVERY_DETAIL.replace(
            r#", "attacks": ["Net", "Bows"], "counters": ["Breath"]"#,
            "",
        );
        let details = if keys == EVERY_KEY {
            EVERY_DETAIL
        } else {
            &details
        };
        let original = build_creature(keys, details);
        let parsed = parse_edited(&original, &[("name", "Pike")]);
        assert_eq!(parsed.errors, FieldErrors::new(), "{keys}");
        assert_eq!(parsed.creature.stat_block, original.stat_block, "{keys}");
        assert_eq!(format_stat_block(&parsed.creature.stat_block), keys);
    }
}

#[test]
fn unchanged_form_keeps_values_that_it_would_refuse() {
    let original = build_creature("hp=-5 dex=-3 with=Bogus", "{}");
    let parsed = parse_edited(&original, &[("skills.0.name", "")]);
    assert!(parsed.errors.is_empty());
    assert_eq!(parsed.creature, original);
}

#[test]
fn invalid_value_is_an_error_of_its_own_field() {
    let original = build_creature(
        "hp=5 attack=Bite:+1:1d4 attack=Claw:+1:1 counter=Roar:1:1d4",
        "{}",
    );
    for (name, value, expected) in [
        ("name", " ", "cannot be empty"),
        ("name", "@3", "cannot start with @"),
        ("hp", "-5", "0 or more, not -5"),
        ("hp", "2-7", "0 or more, not -5"),
        ("hp", "12/20", "one number"),
        ("hit_dice", "many", "dice such as"),
        ("cr", "2/3", "a CR is"),
        ("stats.dex", "-1", "0 to 1000"),
        ("stats.dex", "12/14", "whole number"),
        (
            "entries.0.name",
            "Improved Initative",
            "Improved Initiative",
        ),
        ("immunities", "fire 10", "type of damage"),
        ("dr", "silver", "write DR as"),
        ("subtitle", "\u{1b}[2J", "control characters"),
        ("attacks.0.name", "Bite: hard", "colon"),
        ("attacks.1.name", "bite", "another one"),
        ("attacks.0.to_hit", "+1/x", "such as +11/+6"),
        ("attacks.0.types", "ranged", "types of damage only"),
        ("attacks.0.threat", "21", "2 to 20"),
        ("counters.0.count", "0", "1 or more"),
        ("counters.0.reset", "", "choose when"),
        ("counters.0.cooldown", "", "cannot be empty"),
    ] {
        let errors = parse_edited(&original, &[(name, value)]).errors;
        assert_eq!(Vec::from_iter(errors.keys()), [name], "{value}");
        assert!(errors[name].contains(expected), "{name}: {}", errors[name]);
        assert!(!errors[name].contains('='), "{name}: {}", errors[name]);
    }
}

#[test]
fn creature_that_a_fight_would_refuse_is_an_error_of_the_form() {
    let parsed = parse_edited(&build_creature("alias=Dog", "{}"), &[("side", "pc")]);
    assert!(parsed.errors[""].contains("no alias"));
}

#[test]
fn link_follows_a_renamed_attack_and_ends_with_a_removed_one() {
    let original = build_creature(EVERY_KEY, EVERY_DETAIL);
    let mut fields = write_creature(&original);
    fields.set_value("attacks.0.name", "Darts");
    fields.edit_rows(RowEdit::Remove, "attacks.1");
    fields.edit_rows(RowEdit::Add, "attacks");
    fields.set_value("attacks.1.name", "Kick");
    fields.set_value("attacks.1.to_hit", "3");
    let block = parse_fields(&fields, &original, "pathfinder")
        .creature
        .stat_block;
    let details = block.details.unwrap();
    assert_eq!(details.sections[1].paragraphs[0].attack_names, ["Darts"]);
    assert_eq!(block.attacks.len(), 2);
}

#[test]
fn moving_a_row_is_an_edit() {
    let original = build_creature(EVERY_KEY, EVERY_DETAIL);
    let mut fields = write_creature(&original);
    fields.edit_rows(RowEdit::Up, "sections.0");
    fields.edit_rows(RowEdit::Down, "sections.0");
    fields.edit_rows(RowEdit::Down, "sections.0");
    let block = parse_fields(&fields, &original, "pathfinder")
        .creature
        .stat_block;
    let mut expected = original.stat_block.details.unwrap().sections.clone();
    expected.reverse();
    assert_eq!(block.details.unwrap().sections, expected);
}

#[test]
fn creature_can_be_written_for_every_game() {
    for ruleset in BuiltIn.list_rulesets() {
        let mut fields = FormFields::default();
        fields.set_value("name", "Eel");
        fields.set_value("sections.0.paragraphs.0.text", "It bites for 1d4.");
        for stat in ruleset.list_stats().filter(|stat| stat.required) {
            let value = 3.clamp(*stat.range.start(), *stat.range.end());
            fields.set_value(format_stat_name(&stat.key), value.to_string());
        }
        let parsed = parse_creature(&fields, &Creature::default(), &ruleset);
        assert_eq!(parsed.errors, FieldErrors::new(), "{}", ruleset.get_id());
        assert_eq!(parsed.preview.unwrap().sections.len(), 1);
    }
}

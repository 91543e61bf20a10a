//! Checks the alternative spellings that the parser accepts, and the lines that it refuses.

use super::parser::CommandParser;
use crate::encounter::ErrorCode;
use crate::syntax::format_command;
use crate::{Fight, Seeded};

/// The combatants have the handles `@1` to `@6`.
fn build_fight(ruleset_id: &str) -> Fight {
    let mut fight = Fight::new();
    for line in [
        &format!("rules {ruleset_id}"),
        "add pc Ana hp=9",
        "add enemy Orc counter=Breath:1:recharge5",
        "add enemy Mage",
        "add enemy 5",
        "add enemy type=b",
        "add enemy Vampire alias=Stranger",
    ] {
        fight.run(line, &mut Seeded::new(1)).unwrap();
    }
    fight
}

/// Asserts that each line is parsed to the command that is formatted as the text beside it.
#[track_caller]
fn assert_parsed_as(ruleset_id: &str, cases: &[(&str, &str)]) {
    let fight = build_fight(ruleset_id);
    let parser = CommandParser::for_gm(fight.encounter());
    for &(line, expected) in cases {
        let command = parser.parse_line(line).expect(line).unwrap();
        let formatted_line = format_command(&command, fight.encounter());
        assert_eq!(formatted_line.as_deref(), Some(expected), "{line}");
    }
}

#[test]
fn amounts_can_have_spaces() {
    assert_parsed_as(
        "pathfinder",
        &[
            ("dice 2d6 + 3", "dice 2d6+3"),
            (
                "damage Orc Ana 2d6 +3 type=fire",
                "damage @2 @1 2d6+3 type=fire",
            ),
            ("heal Orc 5 + 3", "heal @2 8"),
            ("temp Ana (d4 + 1) * 2", "temp @1 (1d4+1)*2"),
            ("add enemy Rat x1d4 hp=4d8+8", "add enemy Rat x1d4 hp=4d8+8"),
        ],
    );
}

#[test]
fn released_lines_keep_their_meaning() {
    assert_parsed_as(
        "pathfinder",
        &[
            ("damage Orc 5 +3", "damage @2 @4 3"),
            ("damage 5 5", "damage @4 5"),
            ("damage Orc type=b 3", "damage @2 @5 3"),
            ("effect Orc a=b rounds=2", "effect @2 a=b rounds=2"),
            ("effect Orc value=2", "effect @2 value=2"),
            ("effect Orc Ana", "effect @2 Ana"),
            ("effect type=b 2", "effect @5 2"),
            ("clear Orc a=b", "clear @2 a=b"),
        ],
    );
}

#[test]
fn defences_can_be_written_as_printed() {
    assert_parsed_as(
        "pathfinder",
        &[
            (
                r#"set Orc dr="5/Cold-Iron OR good""#,
                r#"set @2 dr="5/cold iron or good""#,
            ),
            ("set Orc dr=10/—", "set @2 dr=10/-"),
            ("damage Orc 5 type=+1", "damage @2 5 type=+1"),
            ("set Orc dr=10", "set @2 dr=10/-"),
            ("set Orc dr=10/magic;5/-", r#"set @2 dr="10/magic; 5/-""#),
            (
                r#"set Orc dr="15/epic, good, and silver, 5/evil""#,
                r#"set @2 dr="15/epic and good and silver; 5/evil""#,
            ),
            ("set Orc resist=fire,cold", "set @2 resist=fire resist=cold"),
            (
                r#"set Orc resist="acid 10, cold: 5""#,
                "set @2 resist=acid:10 resist=cold:5",
            ),
            (
                r#"set Orc regeneration="5 (acid or fire)""#,
                "set @2 regeneration=5:acid,fire",
            ),
            (
                r#"set Orc regeneration="5:acid, fire""#,
                "set @2 regeneration=5:acid,fire",
            ),
            ("unset Orc resist=fire:10", "unset @2 resist=fire"),
        ],
    );
}

#[test]
fn counters_and_attacks_can_be_written_as_printed() {
    assert_parsed_as(
        "pathfinder",
        &[
            ("set Orc counter=Smite:3:day", "set @2 counter=Smite:3:long"),
            (
                r#"set Orc counter="Web:1:Recharge 5–6""#,
                "set @2 counter=Web:1:recharge5",
            ),
            (
                r#"set Orc counter="Breath:1:1d4 rounds""#,
                "set @2 counter=Breath:1:1d4",
            ),
            (
                "set Orc attack=Axe:4:1d12+4:melee:19–20/×3",
                "set @2 attack=Axe:+4:1d12+4:19-20/x3",
            ),
            (
                "unset Orc counter=Breath:1:recharge5",
                "unset @2 counter=Breath",
            ),
        ],
    );
}

#[test]
fn saves_labels_and_times_have_short_and_long_forms() {
    assert_parsed_as(
        "pathfinder",
        &[
            ("damage Orc 7 save=Reflex:15", "damage @2 7 save=ref:15"),
            (
                "damage Orc Ana 7 slashing magic half=Orc,Ana",
                "damage @2 @1 7 type=slashing type=magic half=@2 half=@1",
            ),
            ("ask Ana Orc fortitude DC 15", "ask @1 @2 fort dc=15"),
            ("ask Ana will:12", "ask @1 will dc=12"),
            ("check Ana crit success", "check @1 critical-pass"),
            ("check Ana =17", "check @1 total=17"),
            (
                "effect Ana Mage Armor hours=1",
                r#"effect @1 "Mage Armor" hours=1"#,
            ),
            ("effect Ana Mage Cursed", "effect @1 @3 Cursed"),
            ("wait 1 hour", "wait 1 hours"),
            ("wait 10min", "wait 10 minutes"),
            ("rest", "rest long"),
        ],
    );
    assert_parsed_as(
        "pathfinder2e",
        &[("effect Orc Frightened 2", "effect @2 Frightened value=2")],
    );
    assert_parsed_as("dnd5e-2024", &[("ask Orc dex-save", "ask @2 dex")]);
}

#[test]
fn invalid_lines_are_refused_with_a_code_and_a_reason() {
    let fight = build_fight("pathfinder");
    let parser = CommandParser::for_gm(fight.encounter());
    for (line, code, expected_text) in [
        ("damage Orc lots", ErrorCode::BadValue, "a formula such as"),
        ("damage Orc 99999999999", ErrorCode::Limit, "within 1000000"),
        ("damage Orc 1001d6", ErrorCode::Limit, "up to 1000 dice"),
        ("damage Orc Nobody 3", ErrorCode::UnknownName, "`Nobody`"),
        ("damage Orc 3 Ana", ErrorCode::UnknownName, "`3`"),
        (
            "damage Orc 3 typ=fire",
            ErrorCode::UnknownWord,
            "did you mean `type`",
        ),
        (
            "damage Orc 3 type=",
            ErrorCode::BadValue,
            "a type of damage",
        ),
        ("damage Orc 3 save=ref", ErrorCode::BadValue, "ref:15"),
        (
            "damage Orc 3 save=dex:12",
            ErrorCode::UnknownWord,
            "fort, ref or will",
        ),
        ("effect Orc minutes=2", ErrorCode::Syntax, "write it as"),
        ("effect Orc On fire", ErrorCode::Syntax, "quotes"),
        (
            "effect Orc Prone rounds=1 hours=1",
            ErrorCode::Syntax,
            "one end",
        ),
        ("set Orc hp=12/20", ErrorCode::BadValue, "max-hp=20 hp=12"),
        ("set Orc dr=magic", ErrorCode::BadValue, "N/BYPASS"),
        (
            "set Orc dr=5/magic,silver",
            ErrorCode::BadValue,
            "`and` or `or`",
        ),
        ("set Orc resist=10", ErrorCode::BadValue, "a type of damage"),
        (
            "set Orc counter=Breath:1:recharge7",
            ErrorCode::BadValue,
            "recharge6",
        ),
        (
            "set Orc attack=Axe:4:1d12:18-19",
            ErrorCode::BadValue,
            "19-20",
        ),
        ("set Orc owner=Nobody", ErrorCode::UnknownName, "`Nobody`"),
        ("check Ana pas", ErrorCode::BadValue, "did you mean `pass`"),
        (
            "wait 2 days",
            ErrorCode::BadValue,
            "rounds, minutes or hours",
        ),
        ("wait 2", ErrorCode::Syntax, "write it as"),
    ] {
        let refusal = parser.parse_line(line).expect_err(line);
        assert_eq!(refusal.code, code, "{line}");
        assert!(refusal.message.contains(expected_text), "{line}: {refusal}");
    }
}

#[test]
fn game_without_combat_rules_refuses_their_commands_and_keys() {
    let fight = build_fight("defilar");
    let parser = CommandParser::for_gm(fight.encounter());
    for line in [
        "ask Ana will",
        "attack Orc bite",
        "stabilize Ana",
        "damage Ana 3 save=ref:12",
        "set Orc dr=5",
        "unset Orc resist=fire",
    ] {
        let refusal = parser.parse_line(line).expect_err(line);
        assert_eq!(refusal.code, ErrorCode::UnknownWord, "{line}");
    }
}

#[test]
fn player_resolves_an_alias_and_never_the_true_name() {
    let fight = build_fight("pathfinder");
    let gm_parser = CommandParser::for_gm(fight.encounter());
    let player_parser = CommandParser::for_player(fight.encounter());
    let vampire_id = gm_parser.resolve_combatant("vamp").unwrap();
    assert_eq!(gm_parser.resolve_combatant("stra"), Ok(vampire_id));
    assert_eq!(player_parser.resolve_combatant("stra"), Ok(vampire_id));
    for name in ["Vampire", "Vampyre"] {
        let refusal = player_parser.resolve_combatant(name).unwrap_err();
        assert_eq!(
            refusal.message,
            format!("nobody in the fight is called `{name}`")
        );
    }
}

#[test]
fn arguments_of_a_turn_are_completed() {
    let mut fight = build_fight("pathfinder");
    for line in ["ask Ana will", "effect Orc Prone"] {
        fight.run(line, &mut Seeded::new(1)).unwrap();
    }
    let parser = CommandParser::for_gm(fight.encounter());
    for (line, expected) in [
        ("check ", &["Ana"][..]),
        ("check Ana p", &["pass"]),
        ("use ", &["Orc"]),
        ("use Orc ", &["Breath"]),
        (
            "damage Orc 3 ",
            &["type=", "plus=", "half=", "save=", "crit="],
        ),
        ("damage Orc 3 type=fi", &["type=fire"]),
        ("damage Orc 3 save=r", &["save=ref:"]),
        ("effect Orc Ana Prone co", &["concentration="]),
        ("effect Orc Prone from=a", &["from=Ana"]),
        ("clear Ana Orc p", &["Prone"]),
        ("ask Ana w", &["will"]),
        ("ask Ana will ", &["dc="]),
        ("set Orc with=feroc", &["with=Ferocity"]),
        ("wait 1 h", &["hours"]),
        ("stab", &[]),
    ] {
        assert_eq!(parser.complete_line(line).words, expected, "{line}");
    }
}

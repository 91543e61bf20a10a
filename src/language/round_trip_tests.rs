//! Checks that [`format_command`] is the inverse of [`CommandParser::parse_line`].

use std::collections::HashSet;

use strum::IntoEnumIterator;

use super::parser::CommandParser;
use crate::encounter::Command;
use crate::rules::{BuiltIn, Shelf};
use crate::syntax::{CommandKind, format_command};
use crate::{Fight, Roller, Seeded};

const LINES_PER_KIND: usize = 12;
const NAMES: &[&str] = &["Ana", "\"Old Tom\"", "orc1", "@4", "Shade"];
const NUMBERS: &[&str] = &["0", "1", "+3", "-2", "20"];
const TEXTS: &[&str] = &["Prone", "\"two words\"", r#""a \"b\" \\""#, "\"#1\"", "Zoë"];
const OPTIONS: &[&str] = &["auto=npcs", "npc_rolls=side", "secret=on", "SECRET=no"];
const KEYS: &[&str] = &[
    "hp=7",
    "hp=",
    "max-hp=9",
    "temp=2",
    "ac=15",
    "flat-ac=12",
    "count=4",
    "out=yes",
    "out=",
    "hidden=on",
    "surprised=no",
    "group=\"Wolf pack\"",
    "note=\"flees at 2 hp\"",
    "side=ally",
    "turns=3",
    "acts=last",
    "with=\"Improved Initiative\"",
    "with=",
    "bonus=-2:luck",
    "on=Entry:2",
    "off=Entry",
    "dex=14",
    "init=+12/-8",
    "then",
    "hp=4d8+8",
    "dr=\"10/magic and silver or good; 5/-\"",
    "dr=",
    "resist=fire,cold:10",
    "vulnerable=\"cold iron 5\"",
    "immune=acid",
    "immune=",
    "fast-healing=2",
    "regeneration=5:acid,fire",
    "counter=Breath:1:recharge5",
    "counter=\"Spit: acid:2:1d4\"",
    "attack=Bow:+11/+6:1d8+5:ranged:19-20/x3:piercing",
    "owner=Ana",
    "owner=",
    "expires=1d4",
    "alias=\"The Stranger\"",
];
const AMOUNTS: &[&str] = &["0", "+3", "-2", "24/5", "(2d6+4)*2", "2d6 + 3"];
const REMOVALS: &[&str] = &[
    "hp",
    "note",
    "with=Deafened",
    "bonus=2:luck",
    "resist=fire,cold",
    "counter=Breath",
    "attack=Bow",
    "regeneration",
];
const DAMAGE_KEYS: &[&str] = &[
    "",
    "type=fire,magic",
    "half=Ana",
    "save=Reflex:15",
    "crit=yes",
];
const EFFECT_KEYS: &[&str] = &[
    "",
    "hidden=yes",
    "value=2",
    "from=Ana",
    "damage=1d6:fire",
    "heal=3",
    "save=will:15",
    "concentration=yes",
];

/// Lists the alternatives for each argument of `kind`. An empty alternative omits the argument.
fn list_argument_choices(kind: CommandKind) -> Vec<&'static [&'static str]> {
    match kind {
        CommandKind::Rules => vec![&["pathfinder", "defilar"], OPTIONS],
        CommandKind::Option => vec![OPTIONS, OPTIONS],
        CommandKind::Add => vec![&["pc", "enemy"], TEXTS, &["", "x3", "x1d4+1"], KEYS, KEYS],
        CommandKind::Set => vec![NAMES, KEYS, KEYS],
        CommandKind::Unset => vec![NAMES, REMOVALS],
        CommandKind::Define => vec![TEXTS, &["bonus=2"]],
        CommandKind::Remove
        | CommandKind::Reroll
        | CommandKind::Trigger
        | CommandKind::Stabilize => vec![NAMES],
        CommandKind::Rename => vec![NAMES, TEXTS],
        CommandKind::Clear => vec![NAMES, &["", "Ana"], TEXTS],
        CommandKind::Move => vec![NAMES, &["before", "after"], NAMES],
        CommandKind::Roll => vec![NAMES, &["", "4", "3,5", "total=17"]],
        CommandKind::Draw => vec![NAMES, &["", "KS", "10h 2c", "joker", "7"]],
        CommandKind::Choose => vec![NAMES, NAMES],
        CommandKind::Go => vec![NAMES, &["", "next"]],
        CommandKind::Ready => vec![TEXTS],
        CommandKind::Lower => vec![NAMES, &["3", "after Ana"]],
        CommandKind::Swap => vec![NAMES, &["", "4"]],
        CommandKind::Spend => vec![NAMES, NUMBERS],
        CommandKind::Damage => vec![NAMES, NAMES, AMOUNTS, DAMAGE_KEYS, DAMAGE_KEYS],
        CommandKind::Heal | CommandKind::Temp => vec![NAMES, NAMES, AMOUNTS],
        CommandKind::Ask => vec![NAMES, &["ref", "Will", "dex"], &["", "dc=15"]],
        CommandKind::Check => vec![
            NAMES,
            &["", "4", "3,5", "total=17", "critical-fail", "skip"],
        ],
        CommandKind::Attack => vec![NAMES, TEXTS, &["", "Ana"], &["", "roll=2"]],
        CommandKind::Test => vec![NAMES, TEXTS],
        CommandKind::Use => vec![NAMES, TEXTS, &["", "2", "-1"]],
        CommandKind::Dice => vec![AMOUNTS],
        CommandKind::Wait => vec![AMOUNTS, &["rounds", "min", "hour"]],
        CommandKind::Rest => vec![&["", "short", "long"]],
        CommandKind::Effect => vec![
            NAMES,
            &["", "Ana"],
            TEXTS,
            &[
                "",
                "rounds=1d4",
                "hours=2",
                "until=start:Ana",
                "until=end:Shade",
            ],
            EFFECT_KEYS,
            EFFECT_KEYS,
        ],
        CommandKind::Start
        | CommandKind::Shuffle
        | CommandKind::Next
        | CommandKind::Act
        | CommandKind::Pass
        | CommandKind::Delay
        | CommandKind::Hold
        | CommandKind::Undo
        | CommandKind::Redo
        | CommandKind::End => Vec::new(),
    }
}

fn generate_line(kind: CommandKind, dice: &mut Seeded) -> String {
    let mut tokens = vec![kind.get_keyword()];
    for choices in list_argument_choices(kind) {
        let face = dice.roll(choices.len().try_into().unwrap());
        tokens.push(choices[face as usize - 1]);
    }
    tokens.join(" ")
}

/// Adds the combatants before selecting the ruleset, which could require stats of them.
fn build_fight(ruleset_id: &str) -> Fight {
    let mut fight = Fight::new();
    for line in [
        "add pc Ana",
        "add ally \"Old Tom\"",
        "add enemy Orc x2",
        "add enemy Shade hidden=yes",
        &format!("rules {ruleset_id}"),
    ] {
        fight.run(line, &mut Seeded::new(1)).unwrap();
    }
    fight
}

#[test]
fn formatted_commands_parse_to_the_same_command() {
    let mut dice = Seeded::new(1);
    let mut parsed_kinds = HashSet::new();
    for ruleset_id in BuiltIn.list_ids() {
        let fight = build_fight(&ruleset_id);
        let encounter = fight.encounter();
        let parser = CommandParser::for_gm(encounter);
        // `define` has no formatted form, and parsing it validates a whole ruleset.
        for kind in CommandKind::iter().filter(|&kind| kind != CommandKind::Define) {
            for _ in 0..LINES_PER_KIND {
                let line = generate_line(kind, &mut dice);
                let Ok(Some(command)) = parser.parse_line(&line) else {
                    continue;
                };
                let formatted_line = format_command(&command, encounter).expect(&line);
                let reparsed = parser.parse_line(&formatted_line).expect(&formatted_line);
                assert_eq!(reparsed, Some(command), "`{line}` as `{formatted_line}`");
                parsed_kinds.insert(kind);
            }
        }
    }
    let untested_kinds: Vec<_> = CommandKind::iter()
        .filter(|kind| !parsed_kinds.contains(kind))
        .collect();
    assert_eq!(untested_kinds, [CommandKind::Define]);
}

#[test]
fn commands_without_a_single_line_are_not_formatted() {
    let fight = build_fight("pathfinder");
    let encounter = fight.encounter();
    for command in [
        Command::Batch(vec![Command::Next]),
        Command::Define(encounter.get_rules().clone()),
        Command::RollAll(Some(Vec::new())),
    ] {
        assert_eq!(format_command(&command, encounter), None);
    }
}

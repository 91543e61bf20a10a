//! Compares the odds with icepool's exact fractions and with closed-form values.

use ondeck::odds::{CombatantOdds, Moment, Odds, OddsError, calculate_first_turn_probability};
use ondeck::rules::Ruleset;
use ondeck::rules::{Sheet, SheetEdit, Side};
use ondeck::{Command, Fight, Seeded};

use crate::support::assertions::{assert_close, assert_contains};
use crate::support::encounter::{build_encounter, get_combatant_id};
use crate::support::files::read_repository_file;

/// These cycles define the rosters of `tests/fixtures/icepool-places.txt`.
const DEXTERITY_CYCLE: [i32; 12] = [14, 14, 12, 18, 10, 16, 12, 14, 8, 20, 13, 15];
const BONUS_CYCLE: [i32; 5] = [0, 4, 0, 0, 2];

/// The Dexterity scores that break ties in a roster. They do not affect its modifiers.
#[derive(Clone, Copy)]
enum TieScores {
    Mixed,
    Equal,
}

fn calculate_odds(script: &str) -> Vec<CombatantOdds> {
    build_encounter(script)
        .odds(Moment::Now)
        .unwrap()
        .combatants
}

fn calculate_roster_odds(size: usize, tie_scores: TieScores) -> Vec<CombatantOdds> {
    let mut script = String::from("rules pathfinder");
    for index in 0..size {
        let dexterity = DEXTERITY_CYCLE[index % DEXTERITY_CYCLE.len()];
        let modifier = dexterity / 2 - 5 + BONUS_CYCLE[index % BONUS_CYCLE.len()];
        let tie_score = match tie_scores {
            TieScores::Mixed => dexterity,
            TieScores::Equal => 10,
        };
        script += &format!("; add pc P{index} dex={tie_score} init={modifier}");
    }
    calculate_odds(&script)
}

fn parse_fraction(fraction: &str) -> f64 {
    let (numerator, denominator) = fraction.split_once('/').unwrap();
    numerator.parse::<f64>().unwrap() / denominator.parse::<f64>().unwrap()
}

#[test]
fn odds_match_icepool() {
    let fixture = read_repository_file("tests/fixtures/icepool-places.txt");
    for line in fixture.lines().skip(1) {
        let fields: Vec<&str> = line.split(' ').collect();
        let [size, roster_kind, combatant_index, fractions @ ..] = fields.as_slice() else {
            panic!("the fixture line has fewer than three fields: {line}");
        };
        let tie_scores = match *roster_kind {
            "samedex" => TieScores::Equal,
            _ => TieScores::Mixed,
        };
        let combatants = calculate_roster_odds(size.parse().unwrap(), tie_scores);
        let probabilities = &combatants[combatant_index.parse::<usize>().unwrap()].places;
        assert_eq!(probabilities.len(), fractions.len());
        let description = format!("{size} {roster_kind} {combatant_index}");
        for (&actual, fraction) in probabilities.iter().zip(fractions) {
            assert_close(actual, parse_fraction(fraction), &description);
        }
    }
}

#[test]
fn odds_of_large_fights_are_accurate_to_twelve_digits() {
    for combatant in calculate_odds("rules pathfinder; add enemy Rat x150") {
        for probability in combatant.places {
            assert_close(probability, 1.0 / 150.0, "identical combatants");
        }
    }
    let size = 200;
    let combatants = calculate_roster_odds(size, TieScores::Mixed);
    for index in 0..size {
        let row_sum = combatants[index].places.iter().sum();
        assert_close(row_sum, 1.0, "sum over one combatant's positions");
        let column_sum = combatants
            .iter()
            .map(|combatant| combatant.places[index])
            .sum();
        assert_close(column_sum, 1.0, "sum over one position's combatants");
    }
}

#[test]
fn resolved_tie_rolls_are_treated_as_fixed() {
    let tie_script = "rules pathfinder; add pc Ana; add pc Bram; roll Ana 10; roll Bram 10";
    let cases = [
        ("roll Ana 15", 0, 14.5 / 20.0),
        ("roll Ana 15; roll Bram 15; roll Bram 1", 0, 19.5 / 20.0),
        ("choose Bram Ana; add pc Cyd", 1, 0.5),
    ];
    for (script, combatant_index, expected_first_probability) in cases {
        let combatants = calculate_odds(&format!("{tie_script}; {script}"));
        assert_close(
            combatants[combatant_index].places[0],
            expected_first_probability,
            script,
        );
    }
}

#[test]
fn rolled_order_is_certain_except_for_open_ties() {
    let encounter =
        build_encounter("rules defilar; add pc Ana; add enemy Rat x2; start; roll Ana 8");
    let current_odds = encounter.odds(Moment::Now).unwrap();
    assert_eq!(current_odds.combatants[1].places, [0.0, 0.5, 0.5]);
    let fresh_odds = encounter.odds(Moment::Fresh).unwrap();
    assert_close(
        fresh_odds.combatants[0].places[0],
        5.0 / 8.0,
        "before any roll",
    );
}

#[test]
fn unsupported_fight_is_reported_with_its_reason() {
    let cases = [
        ("add pc Ana", "people pick"),
        ("rules pathfinder; add enemy Hydra turns=2", "several turns"),
        (
            "rules pathfinder; add pc Ana; start; roll; add pc Bram",
            "already set",
        ),
        ("add pc Ana; rules immortal-passive", "Ana needs el=N"),
    ];
    for (script, expected_message) in cases {
        let error = build_encounter(script).odds(Moment::Now).unwrap_err();
        assert_contains(&error.to_string(), expected_message);
    }
}

#[test]
fn dice_with_too_many_outcomes_are_refused() {
    let source = "name = 'Wide'\nabout = 'Wide dice.'\n[stats]\ninit = { default = 0 }\n\
                  [order]\npc = '20d100 + init'\nnpc = '20d100 + init'";
    let command = Command::Rules {
        ruleset: Ruleset::parse("wide", source).unwrap().into(),
        settings: Vec::new(),
    };
    let mut fight = Fight::new();
    fight.apply(&command, &mut Seeded::new(1)).unwrap();
    for modifier in 0..120 {
        fight
            .run(
                &format!("add enemy Rat init={modifier}"),
                &mut Seeded::new(1),
            )
            .unwrap();
    }
    assert_eq!(
        fight.encounter().odds(Moment::Now),
        Err(OddsError::TooLarge)
    );
}

#[test]
fn party_odds_do_not_depend_on_secret_state() {
    let party_script = "rules pathfinder secret=on; add pc Ana dex=16; add pc Bram";
    let secret_script = "add pc Spy hidden=yes; add enemy Orc dex=20; add enemy Imp hidden=yes";
    let with_secrets = build_encounter(&format!("{party_script}; {secret_script}; start; roll"));
    let without_secrets = build_encounter(party_script);
    assert_eq!(
        Odds::calculate_for_party(&with_secrets),
        Odds::calculate_for_party(&without_secrets)
    );
}

#[test]
fn feat_increases_the_probability_of_going_first() {
    let encounter = build_encounter("rules pathfinder; add pc Ana; add enemy Orc");
    let ana_id = get_combatant_id(&encounter, "Ana");
    let calculate_probability = |sheet| {
        calculate_first_turn_probability(&encounter, Side::Pc, sheet, Some(ana_id)).unwrap()
    };
    let without_feat = Sheet::default();
    let edits = [SheetEdit::With("Improved Initiative".into())];
    let with_feat = without_feat
        .edited(encounter.get_rules(), Side::Pc, &edits)
        .unwrap();

    assert_close(
        calculate_probability(&without_feat),
        0.5,
        "without the feat",
    );
    // Of the 400 pairs of d20 rolls, +4 wins 264 and ties 16.
    let expected = (264.0 + 16.0 / 2.0) / 400.0;
    assert_close(calculate_probability(&with_feat), expected, "with the feat");
}

#[test]
fn condition_changes_the_odds_until_the_roll() {
    let script = "rules pathfinder; add pc Ana; add enemy Orc; effect Orc Deafened";
    // Of the 400 pairs of d20 rolls, +4 wins 264 and ties 16.
    let expected = (264.0 + 16.0 / 2.0) / 400.0;
    assert_close(calculate_odds(script)[0].places[0], expected, "deafened");
    let odds = calculate_odds(&format!("{script}; clear Orc Deafened"));
    assert_close(odds[0].places[0], 0.5, "cleared");
}

#[test]
fn companion_directly_follows_its_owner() {
    let setup = "rules dnd5e-2014; add ally Hawk; add pc Ana; add enemy Orc; \
                 set Hawk owner=Ana; add ally Wolf dex=20 owner=Ana";
    let open_tie = format!("{setup}; start; roll Ana 10; roll Orc 10");
    for (script, moment) in [
        (setup, Moment::Now),
        (&open_tie, Moment::Now),
        (&open_tie, Moment::Fresh),
    ] {
        let odds = build_encounter(script).odds(moment).unwrap().combatants;
        let expected_places = [
            [0.0, 0.5, 0.5, 0.0],
            [0.5, 0.5, 0.0, 0.0],
            [0.5, 0.0, 0.0, 0.5],
            [0.0, 0.0, 0.5, 0.5],
        ];
        assert_eq!(odds.len(), expected_places.len());
        for (combatant, places) in odds.iter().zip(expected_places) {
            for (actual, expected) in combatant.places.iter().zip(places) {
                assert_close(*actual, expected, &combatant.name);
            }
        }
    }
}

#[test]
fn companion_of_a_fallen_owner_rolls_for_itself() {
    let odds = calculate_odds(
        "rules pathfinder; add pc Ana; add ally Wolf owner=Ana; add enemy Orc; set Ana out=yes",
    );
    assert_eq!(odds.len(), 2);
    assert_close(odds[0].places[0], 0.5, "Wolf");
}

#[test]
fn unchanged_sheet_has_the_odds_of_its_combatant() {
    let encounter = build_encounter(
        "rules pathfinder; add pc Ana dex=18; add ally Wolf owner=Ana; add pc Bram; \
         add enemy Orc x2 group=Pack; effect Ana Shaken",
    );
    let odds = encounter.odds(Moment::Fresh).unwrap().combatants;
    let dexterity = [SheetEdit::Stat("dex".into(), Some(18))];
    let rules = encounter.get_rules();
    let ana_sheet = Sheet::default()
        .edited(rules, Side::Pc, &dexterity)
        .unwrap();
    let cases = [
        (0, Side::Pc, ana_sheet),
        (1, Side::Ally, Sheet::default()),
        (3, Side::Enemy, Sheet::default()),
    ];
    for (index, side, sheet) in cases {
        let expected = &odds[index];
        let id = get_combatant_id(&encounter, &expected.name);
        let actual = calculate_first_turn_probability(&encounter, side, &sheet, Some(id));
        assert_close(actual.unwrap(), expected.places[0], &expected.name);
    }
}

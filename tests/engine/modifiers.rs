//! The modifier calculator, and the effect of catalogue entries in a fight.

use ondeck::language::{apply_keys_to_sheet, tokenize_line};
use ondeck::rules::{BuiltIn, ModifierBreakdown, Sheet, Shelf, Side};
use ondeck::view::build_gm_view;

use crate::support::assertions::assert_contains;
use crate::support::encounter::{build_encounter, try_as_gm};

/// The keys of a Pathfinder PC, and the expected description of its initiative roll.
const PATHFINDER_CASES: &[(&str, &str)] = &[
    (r#"with="Anticipate Peril" caster_level=9"#, "rolls 1d20+5"),
    (
        r#"with="Anticipate Peril" caster_level=3 with="Rod of Alertness""#,
        "rolls 1d20+3",
    ),
    ("with=Forewarned level=7", "rolls 1d20+3"),
    ("with=Forewarned level=20 dex=12", "acts on 31"),
    (r#"with="Cunning Initiative" wis=17"#, "rolls 1d20+3"),
    (
        concat!(
            r#"dex=15 with="Cat's Grace" "#,
            r#"with="Belt of Incredible Dexterity +2" with="Reduce Person""#
        ),
        "rolls 1d20+5",
    ),
    (
        r#"dex=14 with="Touch of Gracelessness" penalty_roll=2 caster_level=3"#,
        "rolls 1d20+1",
    ),
    ("dex=3 with=Exhausted", "rolls 1d20-5"),
    (r#"dex=18 with=Helpless with="Cat's Grace""#, "rolls 1d20-5"),
    ("with=Fatigued with=Exhausted", "rolls 1d20-3"),
    (
        "with=Shaken with=Frightened with=Panicked with=Sickened",
        "rolls 1d20-4",
    ),
    ("with=Deafened with=Deaf level=5", "rolls 1d20-2"),
    (
        r#"dex=8 cha=18 with="Noble Scion (Scion of War)" with="Cat's Grace""#,
        "rolls 1d20+4",
    ),
    (r#"with="War Sight" level=10"#, "rolls 2d20kh1"),
    (r#"with="War Sight" level=11"#, "rolls 3d20kh1"),
    (r#"with="Ill Omen""#, "rolls 2d20kl1"),
    (r#"with="Ill Omen" with="War Sight" level=1"#, "rolls 1d20"),
    (r#"with="Cold Celerity""#, "rolls 1d20+2"),
    (r#"off="Cold Celerity" with="Cold Celerity""#, "rolls 1d20"),
    (
        r#"with="Giant Vendetta" on="Giant Vendetta:2""#,
        "rolls 1d20+2",
    ),
    (
        r#"with="Improved Initiative (mythic)" tier=2"#,
        "rolls 1d20+2",
    ),
    (
        r#"with="Improved Initiative (mythic)" tier=2 on="Improved Initiative (mythic)""#,
        "acts on 22",
    ),
    ("bonus=+2:racial with=Fleet-Footed", "rolls 1d20+2"),
];

/// Calculates the modifier of a PC with `keys`, and asserts that the terms add up to the total.
#[track_caller]
fn calculate_modifier(ruleset_id: &str, keys: &str) -> ModifierBreakdown {
    let ruleset = BuiltIn.find(ruleset_id).unwrap();
    let tokens = tokenize_line(keys).unwrap();
    let sheet = apply_keys_to_sheet(&ruleset, Side::Pc, &Sheet::default(), &tokens).unwrap();
    let breakdown = ruleset.calculate(Side::Pc, &sheet);
    let term_sum: i32 = breakdown
        .parts
        .iter()
        .map(|term| term.get_contribution())
        .sum();
    assert_eq!(term_sum, breakdown.total, "{keys}");
    breakdown
}

#[test]
fn entries_stack_as_the_rulebooks_specify() {
    for &(keys, expected_roll) in PATHFINDER_CASES {
        assert_eq!(
            calculate_modifier("pathfinder", keys).roll,
            expected_roll,
            "{keys}"
        );
    }
    let keys = "speed=1 with=Swashbuckler bonus=+1:luck bonus=+1:luck";
    assert_eq!(calculate_modifier("defilar", keys).total, 4);
    assert_eq!(calculate_modifier("immortal-reactive", "el=3").total, 3);
}

#[test]
fn every_entry_contributes_a_term_or_a_reminder() {
    let ruleset = BuiltIn.find("pathfinder").unwrap();
    assert_eq!(ruleset.list_entries().count(), 280);
    for entry in ruleset.list_entries() {
        let name = &entry.name;
        let breakdown = calculate_modifier("pathfinder", &format!("with=\"{name}\""));
        let has_term = breakdown
            .parts
            .iter()
            .any(|term| term.source == *name && term.is_counted && term.value != Some(0));
        assert!(
            has_term || breakdown.has_reminder_for(name),
            "{name} has no effect"
        );
        assert!(entry.book.is_some(), "{name} has no book");
    }
}

#[test]
fn term_that_needs_a_missing_stat_has_no_value() {
    let breakdown = calculate_modifier("pathfinder", r#"with="Anticipate Peril (mythic)" tier=1"#);
    assert_eq!(breakdown.missing_stats, ["caster_level"]);
    assert_eq!(breakdown.parts[1].value, None);
}

#[test]
fn entries_affect_rolls_ties_flat_footedness_and_surprise() {
    let view = build_gm_view(&build_encounter(
        r#"rules pathfinder;
           add pc Ana dex=12 ac=18 with="Cat's Grace";
           add pc Bram dex=15 bonus=+1;
           add pc Cyd with="War Sight" level=7 surprised=yes;
           add pc Dara with=Foresight surprised=yes;
           add pc Ed surprised=yes with="Iaijutsu Master";
           start; roll Bram 10; roll Ana 10; roll Cyd 2 19; roll Dara 1"#,
    ));
    let actual_rows: Vec<_> = view
        .order
        .iter()
        .map(|row| (row.name.as_str(), row.count.unwrap(), row.flat_footed))
        .collect();
    let expected_rows = [
        ("Ed", 20, true),
        ("Ana", 13, true),
        ("Bram", 13, true),
        ("Dara", 1, false),
        ("Cyd", 19, true),
    ];
    assert_eq!(actual_rows, expected_rows);
    assert_eq!(view.round, 0);
    assert_eq!(view.active.as_deref(), Some("Ed"));
    assert_eq!(view.order[1].ac, Some(15));
}

#[test]
fn custom_entry_survives_reselecting_the_ruleset_and_can_be_redefined() {
    let script = "rules pathfinder; define Hunch bonus=level/2:insight; \
                  add pc Ana with=hunch level=8 bonus=+1:insight";
    let get_modifier_after =
        |line| build_gm_view(&build_encounter(&format!("{script}; {line}"))).order[0].modifier;
    assert_eq!(get_modifier_after("rules pathfinder"), Some(4));
    assert_eq!(get_modifier_after("define HUNCH bonus=6"), Some(7));

    let refusal = try_as_gm(&build_encounter(script), "define Odd bonus=levle").unwrap_err();
    assert_contains(&refusal.message, "did you mean `level`?");
}

#[test]
fn unknown_entry_name_gets_suggestions() {
    let encounter = build_encounter("rules pathfinder; add pc Ana");
    for (name, expected_suggestion) in [
        ("Improved Initative", "`Improved Initiative`"),
        ("reactionery", "`Reactionary`"),
        ("Master Tactician", "(divine strategist cleric)"),
    ] {
        let refusal = try_as_gm(&encounter, &format!("set Ana with=\"{name}\"")).unwrap_err();
        assert_contains(&refusal.message, expected_suggestion);
    }
}

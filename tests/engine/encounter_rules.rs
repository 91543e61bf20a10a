//! The `[encounters]` table: XP, budgets and difficulty in each game, and its validation.

use ondeck::rules::{BuiltIn, CreatureXp, Difficulty, EncounterRules, PartyLevels, Ruleset, Shelf};

use crate::support::assertions::assert_contains;

fn load_rules(ruleset_id: &str) -> EncounterRules {
    let ruleset = BuiltIn.find(ruleset_id).unwrap();
    ruleset.get_encounter_rules().unwrap().clone()
}

fn build_party(levels: &[i32]) -> PartyLevels {
    PartyLevels::new(levels.to_vec()).unwrap()
}

fn list_budget_values(ruleset_id: &str, levels: &[i32]) -> Vec<u64> {
    let budgets = load_rules(ruleset_id).list_budgets(&build_party(levels));
    budgets.iter().map(|budget| budget.xp).collect()
}

#[test]
fn creature_xp_follows_the_rating() {
    let party = build_party(&[5; 4]);
    for (ruleset_id, rating, expected) in [
        ("pathfinder", "1/3", CreatureXp::Listed(135)),
        ("pathfinder-core", "25", CreatureXp::Listed(1_638_400)),
        ("pathfinder", "31", CreatureXp::OffScale),
        ("dnd5e-2014", "1/4", CreatureXp::Listed(50)),
        ("dnd5e-2024", "17", CreatureXp::Listed(18_000)),
        ("dnd5e-2024", "1/3", CreatureXp::Unlisted),
        ("pathfinder2e", "0", CreatureXp::Unlisted),
        ("pathfinder2e", "1", CreatureXp::Listed(10)),
        ("pathfinder2e", "9", CreatureXp::Listed(160)),
        ("pathfinder2e", "10", CreatureXp::OffScale),
        ("pathfinder2e", "1/2", CreatureXp::Unlisted),
    ] {
        let actual = load_rules(ruleset_id).find_creature_xp(rating.parse().unwrap(), Some(&party));
        assert_eq!(actual, Some(expected), "{ruleset_id} {rating}");
    }
}

#[test]
fn only_relative_xp_needs_a_party() {
    let find_xp = |ruleset_id| load_rules(ruleset_id).find_creature_xp("1".parse().unwrap(), None);
    assert_eq!(find_xp("pathfinder"), Some(CreatureXp::Listed(400)));
    assert_eq!(find_xp("pathfinder2e"), None);
}

#[test]
fn party_level_is_the_rounded_mean_adjusted_for_size() {
    let rules = load_rules("pathfinder");
    for (levels, expected) in [
        (&[3, 3, 3, 4][..], 3),
        (&[3, 3, 4, 4], 4),
        (&[5; 3], 4),
        (&[5; 5], 5),
        (&[5; 6], 6),
    ] {
        let actual = rules.compute_party_level(&build_party(levels));
        assert_eq!(actual, expected, "{levels:?}");
    }
}

#[test]
fn budgets_follow_the_party() {
    for (ruleset_id, levels, expected) in [
        (
            "pathfinder",
            &[5; 4][..],
            &[1200, 1600, 2400, 3200, 4800][..],
        ),
        ("pathfinder", &[1; 4], &[200, 400, 600, 800, 1200]),
        ("pathfinder", &[1; 3], &[135, 200, 400, 600, 800]),
        ("pathfinder", &[40; 4], &[]),
        ("dnd5e-2024", &[3; 5], &[750, 1125, 2000]),
        ("dnd5e-2014", &[1, 20], &[6450, 13_275, 22_100]),
        ("dnd5e-2024", &[20, 21], &[]),
        ("pathfinder2e", &[7; 4], &[40, 60, 80, 120, 160]),
        ("pathfinder2e", &[7; 3], &[30, 40, 60, 90, 120]),
        ("pathfinder2e", &[7; 6], &[60, 100, 120, 180, 240]),
    ] {
        let actual = list_budget_values(ruleset_id, levels);
        assert_eq!(actual, expected, "{ruleset_id} {levels:?}");
    }
}

#[test]
fn difficulty_is_the_first_whose_budget_covers_the_xp() {
    use Difficulty::{Below, Beyond, Within};

    let party = build_party(&[1; 4]);
    for (ruleset_id, total_xp, expected) in [
        ("dnd5e-2024", 10, Within("Low".into())),
        ("dnd5e-2024", 200, Within("Low".into())),
        ("dnd5e-2024", 201, Within("Moderate".into())),
        ("dnd5e-2024", 401, Beyond("High".into())),
        ("pathfinder2e", 120, Within("Severe".into())),
        // These count as the nearest CR: 1/3, 1, 2, 4 and 5.
        ("pathfinder", 135, Below("Easy".into())),
        ("pathfinder", 405, Within("Average".into())),
        ("pathfinder", 500, Within("Challenging".into())),
        ("pathfinder", 1200, Within("Epic".into())),
        ("pathfinder", 1600, Beyond("Epic".into())),
    ] {
        let actual = load_rules(ruleset_id).find_difficulty(total_xp, &party);
        assert_eq!(actual, Some(expected), "{ruleset_id} {total_xp}");
    }
}

#[test]
fn award_is_shared_or_scaled_to_the_standard_party() {
    let party = build_party(&[2; 5]);
    assert_eq!(load_rules("pathfinder").compute_award(1204, &party), 240);
    assert_eq!(load_rules("pathfinder2e").compute_award(100, &party), 80);
}

#[test]
fn rating_label_and_note_come_from_the_file() {
    let get_label = |id| BuiltIn.find(id).unwrap().get_rating_label().to_owned();
    assert_eq!(get_label("pathfinder2e"), "Level");
    assert_eq!(get_label("defilar"), "CR");
    assert_eq!(BuiltIn.find("defilar").unwrap().get_encounter_rules(), None);
    assert_contains(load_rules("dnd5e-2014").get_note().unwrap(), "2024");
    assert_eq!(load_rules("dnd5e-2024").get_note(), None);
}

#[test]
fn invalid_table_is_rejected_with_its_cause() {
    for (base_id, line, expected) in [
        ("defilar", "level = 'speed'", "needs `xp`"),
        ("pathfinder", "level = 'levle'", "did you mean `level`?"),
        ("pathfinder", "xp.high = 5", "not `high`"),
        ("pathfinder", "xp.'0.5' = 200", "has 1/2 twice"),
        ("pathfinder", "xp.2 = 5", "cannot be worth less XP"),
        ("pathfinder", "party_size = 0", "`party_size` is 1 to"),
        ("pathfinder", "level_by_size.few = 1", "not `few`"),
        ("pathfinder", "relative = true", "cannot be used with"),
        ("pathfinder", "difficulties.X = {}", "exactly one of"),
        (
            "pathfinder",
            "difficulties.X.budget = 1",
            "needs `party_size`",
        ),
        (
            "pathfinder",
            "difficulties.X.by_level = [1]",
            "the same one of",
        ),
        (
            "pathfinder",
            "difficulties.Hard.per_character = 1",
            "needs `budget`",
        ),
    ] {
        let text = format!("extends = '{base_id}'\n[encounters]\n{line}");
        let faults = Ruleset::parse("house", &text).unwrap_err();
        assert_contains(&faults.to_string(), expected);
    }
}

//! The tables of a ruleset file that run the turn: their validation, their summary and their data.

use ondeck::rules::schema::EffectKind;
use ondeck::rules::{BuiltIn, Ruleset, Shelf};

use crate::support::assertions::assert_contains;
use crate::support::files::resolve_path;

const COMBAT_RULESET_IDS: [&str; 5] = [
    "pathfinder",
    "pathfinder-core",
    "pathfinder2e",
    "dnd5e-2014",
    "dnd5e-2024",
];

/// One line that is added to `pathfinder`, and part of the expected diagnostic.
const INVALID_LINES: &[(&str, &str)] = &[
    (
        "effects.X.adds.atack = 1",
        "no number `atack` here; did you mean `attack`?",
    ),
    (
        "effects.X.adds.speed = 1",
        "no number `speed` here, only: ac, attack",
    ),
    (
        "effects.X.add.ac = 1",
        "no key `add` here; did you mean `adds`?",
    ),
    (
        "effects.X.adds.ac = 'valeu'",
        "`valeu` is not in [stats]; did you mean `value`?",
    ),
    (
        "effects.X.adds.ac = 'max_hp'",
        "this key can also use `value`",
    ),
    (
        "effects.X.adds.ac = '1d4'",
        "`1d4` rolls dice, which this key cannot",
    ),
    ("effects.X.adds.ac = '2 ? 3'", "? 3"),
    (
        "effects.X.sets.fort = 1",
        "no number `fort` here, only: ac, str",
    ),
    (
        "effects.X.at_least.dex = 1",
        "no number `dex` here, only: ac",
    ),
    ("effects.X.advantage = ['ac']", "no number `ac` here"),
    (
        "effects.X.advantage = ['ref', 'ref']",
        "`ref` is in `advantage` twice",
    ),
    (
        "effects.X.fails = ['attack']",
        "only: saves, fort, ref, will",
    ),
    (
        "effects.X.also = [{ adds = { wil = 1 } }]",
        "did you mean `will`",
    ),
    (
        "effects.X.also = [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}]",
        "`also` holds at most 10",
    ),
    (
        "effects.X.implies = ['Prnoe']",
        "`Prnoe` is not in [effects]; did you mean `Prone`?",
    ),
    (
        "effects.Helpless.implies = ['Dying']",
        "`Helpless` implies itself",
    ),
    (
        "effects.X.replaces = ['X']",
        "cannot be in its own `replaces`",
    ),
    (
        "effects.Grappled.replaces = ['Pinned']",
        "replace each other",
    ),
    (
        "effects.X.implies = ['Dying', 'Slow', 'Aid', 'Bane', 'Bless', 'Prone', 'Rage', 'Shield']",
        "implies at most 10 others",
    ),
    ("effects.shaken = {}", "already, spelled `Shaken`"),
    ("effects.' X' = {}", "no space at either end"),
    ("effects.X.value = 0", "`value` is 1 to 1000, not 0"),
    ("effects.X.fades = -1", "`fades` is 0 to 1000, not -1"),
    ("effects.X.value_stat = 'levl'", "did you mean `level`?"),
    (
        "effects.X.lasts = { rounds = 'time' }",
        "`time` is not in [stats]",
    ),
    ("effects.X.kills_at = '1d6'", "rolls dice"),
    (
        "effects.X.turn_table = [{ up_to = 6, result = 'a' }, { up_to = 3, result = 'b' }]",
        "a higher `up_to`",
    ),
    (
        "effects.X.turn_table = [{ up_to = 101, result = 'a' }]",
        "the last is 2 to 100",
    ),
    ("abilities.luck = {}", "`luck` is not in [stats]"),
    ("abilities.dex.modifier = 'dex / 2'", "can use only `score`"),
    ("abilities.dex.moves = ['saves']", "no number `saves` here"),
    ("saves.luck = {}", "`luck` needs `stat`"),
    ("saves.luck.stat = 'fort'", "holds another save or a score"),
    ("saves.flat.stat = 'tier'", "ondeck uses it already"),
    ("saves.'Good Luck'.stat = 'tier'", "use small letters"),
    (
        "saves.luck = { stat = 'tier', from_score = true }",
        "`from_score` needs `ability`",
    ),
    (
        "saves.fort.ability = 'cn'",
        "not in [abilities]; did you mean `con`?",
    ),
    ("stats.luck-save = {}", "cannot be a stat's key"),
    (
        "checks.critical_margin = 0",
        "`critical_margin` is 1 to 1000",
    ),
    (
        "concentration.save = 'will'",
        "a `save` or a `bonus`, not both",
    ),
    (
        "without = ['concentration.dc']",
        "[concentration] needs `dc`",
    ),
    ("attacks.min_damage = -1", "`min_damage` is 0 to 1000"),
    ("damage.evasion = ['reflex']", "`reflex` is not in [saves]"),
    ("damage.defences = ['dr', 'dr']", "list none twice"),
    ("damage.vulnerable = 'hp'", "can also use `damage`"),
    ("falling.dead_at = '-1d6'", "rolls dice"),
    ("falling.dying = 'value'", "needs `limit`"),
    ("falling.dying = 'death-saves'", "need `successes`"),
    ("falling.below_zero = false", "needs `below_zero`"),
    ("falling.wounded = 'Hurt'", "`Hurt` is not in [effects]"),
    (
        "without = ['effects.Disabled']",
        "`Disabled` is not in [effects]",
    ),
    (
        "time.rounds_per_minute = 0",
        "`rounds_per_minute` is 1 to 60",
    ),
    (
        "time.long_rest.ends = ['Tired']",
        "`Tired` is not in [effects]",
    ),
    (
        "time.short_rest.turns_into.Prone = 'Up'",
        "`Up` is not in [effects]",
    ),
];

fn summarize_ruleset(source: &str) -> String {
    Ruleset::parse("house", source)
        .unwrap()
        .summary()
        .join("\n")
}

/// Converts "Cat's Grace" to "cats-grace".
fn format_file_stem(label: &str) -> String {
    let words = label.to_lowercase().replace(['\'', '(', ')'], "");
    words.replace(' ', "-")
}

#[test]
fn each_invalid_key_has_a_specific_diagnostic() {
    for (line, expected_message) in INVALID_LINES {
        let source = format!("extends = 'pathfinder'\n{line}");
        let faults = Ruleset::parse("house", &source).expect_err(line);
        assert_contains(&faults.to_string(), expected_message);
    }
}

#[test]
fn effect_table_has_a_size_limit() {
    let mut source = String::from("extends = 'defilar'\n");
    for index in 0..500 {
        source += &format!("effects.E{index}.adds.ac = 1\n");
    }
    assert!(Ruleset::parse("house", &source).is_ok());
    source += "effects.Extra = {}";
    let faults = Ruleset::parse("house", &source).unwrap_err();
    assert_contains(&faults.to_string(), "at most 500");
}

#[test]
fn every_built_in_effect_has_a_scenario_and_a_written_summary() {
    for id in COMBAT_RULESET_IDS {
        let ruleset = BuiltIn.find(id).unwrap();
        let directory = resolve_path(&format!(
            "tests/fights/conditions-{}",
            id.trim_end_matches("-core")
        ));
        assert!(ruleset.list_effects().count() > 20, "{id}");
        for effect in ruleset.list_effects() {
            let label = effect.label;
            let path = directory.join(format_file_stem(label) + ".fight");
            assert!(path.exists(), "{id}: {label} has no scenario");
            assert!(effect.rules.summary.ends_with('.'), "{id}: {label}");
        }
    }
}

#[test]
fn both_pathfinder_rulesets_have_the_same_combat_tables() {
    let ruleset = BuiltIn.find("pathfinder").unwrap();
    let core_ruleset = BuiltIn.find("pathfinder-core").unwrap();
    assert_eq!(ruleset.get_combat_rules(), core_ruleset.get_combat_rules());
    assert!(ruleset.list_effects().eq(core_ruleset.list_effects()));
}

#[test]
fn other_games_have_no_combat_tables() {
    for ruleset in BuiltIn.list_rulesets() {
        let id = ruleset.get_id();
        let has_tables = *ruleset.get_combat_rules() != Default::default()
            || ruleset.list_effects().next().is_some();
        assert_eq!(has_tables, COMBAT_RULESET_IDS.contains(&id), "{id}");
    }
}

#[test]
fn traits_are_not_suggested_and_buffs_are_not_catalogue_entries() {
    let ruleset = BuiltIn.find("pathfinder").unwrap();
    for effect in ruleset.list_effects() {
        let is_suggested = ruleset
            .list_conditions()
            .iter()
            .any(|label| label == effect.label);
        assert_eq!(is_suggested, effect.rules.kind != EffectKind::Trait);
    }
    // The importers match feats with `find_entry`.
    assert_eq!(ruleset.find_entry("Power Attack"), None);
    assert_eq!(
        ruleset.find_source_name("power attack"),
        Some("Power Attack")
    );
}

#[test]
fn combat_stats_leave_out_those_of_catalogue_entries() {
    let ruleset = BuiltIn.find("pathfinder").unwrap();
    let stats = ruleset.list_combat_stats();
    let keys: Vec<&str> = stats.iter().map(|stat| stat.key.as_str()).collect();
    let expected_keys = "dex str con fort ref will concentration spell_level level int wis cha";
    assert_eq!(keys.join(" "), expected_keys);
}

#[test]
fn required_stat_is_asked_for_despite_its_inherited_definition() {
    let source = "extends = 'dnd5e-2014'\nstats.wis.required = true";
    let ruleset = Ruleset::parse("house", source).unwrap();
    assert!(!ruleset.find_stat("wis").unwrap().on_request);
}

#[test]
fn summary_describes_each_combat_table() {
    let cases = [
        (
            "pathfinder",
            "Saves: Fortitude, Reflex and Will; a natural 20 or 1 decides.",
        ),
        (
            "pathfinder",
            "meets immunity, then vulnerability, then resistance, then DR.",
        ),
        (
            "pathfinder",
            "Hit points go below 0; one at exactly 0 is disabled; a total of -con or less is death.",
        ),
        ("pathfinder", "A short rest turns Exhausted into Fatigued."),
        (
            "pathfinder",
            "A change to STR, DEX, CON, INT, WIS or CHA moves",
        ),
        ("pathfinder-core", "or their first regular turn comes up."),
        (
            "dnd5e-2014",
            "asks a Constitution save against max(10, damage / 2).",
        ),
        (
            "dnd5e-2014",
            "it is stable after 3 successes; it dies after 3 failures.",
        ),
        ("dnd5e-2024", "knocks out, leaving 1 hit point."),
        (
            "pathfinder2e",
            "turn ends; a DC 15 flat check then ends it.",
        ),
        ("pathfinder2e", "a critical hit multiplies the total"),
        ("pathfinder2e", "lowers Doomed and Drained by 1."),
    ];
    for (id, expected_text) in cases {
        assert_contains(
            &summarize_ruleset(&format!("extends = '{id}'")),
            expected_text,
        );
    }
}

#[test]
fn summary_describes_the_effects_that_the_file_declares() {
    let summary = summarize_ruleset(
        "extends = 'dnd5e-2014'
         [effects.Hexed]
         type = 'curse'
         adds = { saves = '-1d4' }
         implies = ['Prone']
         no_actions = true
         also = [{ disadvantage = ['attack'], from_value = 2, when = 'at night' }]",
    );
    let expected_line = "Hexed: -1d4 curse to saves; disadvantage on attack from value 2 at night \
                         (a reminder); cannot act; counts as Prone.";
    assert_contains(&summary, expected_line);
    assert!(!summary.contains("Blinded"));
}

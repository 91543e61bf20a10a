//! Parses a ruleset file, then either renders its diagnostics or runs a fight under it.
#![no_main]

use std::hint::black_box;
use std::sync::Arc;

use ondeck::language::quote_token;
use ondeck::odds::Moment;
use ondeck::rules::Ruleset;
use ondeck::{Command, Encounter, Fight, Seeded};
use ondeck_fuzz::check_views;

const ADD_COMMANDS: [&str; 4] = [
    "add pc Ann hp=9 ac=12 counter=Ki:1:recharge5",
    "add pc Bo hp=9",
    "add ally Cat hp=9 owner=Ann",
    "add enemy Orc x2 hp=9 regeneration=2:fire",
];
const MAX_STATS_PER_COMBATANT: usize = 12;
const MAX_APPLIED_EFFECTS: usize = 6;

/// Every ruleset refuses some of these commands.
const FIGHT_SCRIPT: &str = "start; roll; go Ann; pass; delay; next; go Ann; ready; next; \
                            trigger Ann; spend Bo 1; add enemy Late; roll; next; next; next; \
                            next; next; roll; next; undo; redo";

/// Run for each of the ruleset's saves, whose key replaces `KIND`, after `FIGHT_SCRIPT`.
const SAVE_SCRIPT: &str = "ask Ann o1 KIND dc=12; check Ann 20; check o1; \
                           damage Bo o2 3 type=fire save=KIND:15; check Bo 1; check o2";

/// Reaches the rules of damage, attacks, falling and time.
const COMBAT_SCRIPT: &str = "set o1 attack=Axe:+4/+4:1d8+2:2-20; attack o1 Axe Ann; \
                             set Ann resist=fire vulnerable=fire; set Bo dr=2/magic; use Ann Ki; \
                             effect Bo Bleed damage=1:fire concentration=yes from=Ann; \
                             damage Ann Bo 3 type=fire; check Ann; damage Cat 12 type=nonlethal; \
                             damage Ann o1 10 crit=yes; next; next; next; roll; next; next; next; \
                             check Ann; check Ann 1; check Bo; damage Ann 1; stabilize Ann; end; \
                             wait 5 hours; rest short; heal Ann 3; rest";

libfuzzer_sys::fuzz_target!(|source: &str| check_ruleset(source));

fn check_ruleset(source: &str) {
    match Ruleset::parse("house", source) {
        Ok(ruleset) => run_fight(&Arc::new(ruleset)),
        Err(diagnostics) => assert!(
            !diagnostics
                .render_diagnostics("house.toml", source)
                .is_empty()
        ),
    }
}

fn run_fight(ruleset: &Arc<Ruleset>) {
    black_box(ruleset.summary());
    let mut fight = Fight::new();
    let mut dice = Seeded::new(0);
    let select_ruleset = Command::Rules {
        ruleset: Arc::clone(ruleset),
        settings: Vec::new(),
    };
    let _ = fight.apply(&select_ruleset, &mut dice);
    for (number, add_command) in (1..).zip(ADD_COMMANDS) {
        let _ = fight.run(add_command, &mut dice);
        for stat in ruleset.list_stats().take(MAX_STATS_PER_COMBATANT) {
            let _ = fight.run(&format!("set @{number} {}={number}", stat.key), &mut dice);
        }
    }
    check_odds(fight.encounter());
    run_script(&mut fight, FIGHT_SCRIPT, &mut dice);
    // The last effects are those that the file adds to the ruleset that it extends.
    let labels: Vec<&str> = ruleset.list_effects().map(|effect| effect.label).collect();
    for (value, label) in (1..).zip(labels.iter().rev().take(MAX_APPLIED_EFFECTS)) {
        let line = format!("effect Ann o1 {} value={value}", quote_token(label));
        run_script(&mut fight, &line, &mut dice);
    }
    for kind in ruleset.get_combat_rules().saves.keys() {
        run_script(&mut fight, &SAVE_SCRIPT.replace("KIND", kind), &mut dice);
    }
    run_script(&mut fight, COMBAT_SCRIPT, &mut dice);
}

fn run_script(fight: &mut Fight, script: &str, dice: &mut Seeded) {
    for line in script.split("; ") {
        if fight.run(line, dice).is_ok() {
            check_views(fight);
        }
    }
}

/// Asserts that each combatant's position probabilities add up to 1, if the odds are available.
fn check_odds(encounter: &Encounter) {
    for moment in [Moment::Now, Moment::Fresh] {
        let Ok(odds) = encounter.odds(moment) else {
            continue;
        };
        for combatant in odds.combatants {
            let probability_sum: f64 = combatant.places.iter().sum();
            assert!((probability_sum - 1.0).abs() < 1e-6, "{combatant:?}");
        }
    }
}

//! Benchmarks of the engine: advancing a turn, building views, dealing damage and rolling dice.
#![allow(clippy::unwrap_used)]

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Bencher, BenchmarkId, Criterion, criterion_group, criterion_main};
use ondeck::dice::Roll;
use ondeck::{Command, Fight, Seeded};

const COMBATANT_COUNTS: [usize; 4] = [12, 100, 300, 600];
const PC_COUNT: usize = 4;

/// The number of turns that are timed before they are undone: two rounds of the largest fight.
const LARGE_BATCH_SIZE: u64 = 4_000;
/// Eight rounds of the smallest fight, which barely changes the length of its history.
const SMALL_BATCH_SIZE: u64 = 96;

/// The numbers of combatants in the fights with effects.
const EFFECT_COMBATANT_COUNTS: [usize; 3] = [12, 120, 600];
const FIREBALL_TARGET_COUNT: usize = 6;

/// Conditions and buffs, which change numbers and have no triggers.
const TIMED_EFFECTS: [&str; 5] = ["Haste", "Bless", "Shaken", "Entangled", "\"Mage Armor\""];
/// The healing offsets the damage, so that nobody falls however many turns are timed.
const TRIGGERED_EFFECTS: [&str; 5] = [
    "Haste",
    "Bless",
    "Shaken save=will:15",
    "Bleed damage=1d4",
    "Mending heal=4",
];

/// Builds a fight between PCs and goblins in which `completed_turn_count` turns have ended.
fn build_fight(combatant_count: usize, completed_turn_count: usize) -> Fight {
    let mut fight = Fight::new();
    let mut dice = Seeded::new(1);
    let goblin_count = combatant_count - PC_COUNT;
    let script = [
        "rules pathfinder",
        &format!("add pc Hero x{PC_COUNT} dex=16 hp=30"),
        &format!("add enemy Goblin x{goblin_count} dex=14 hp=6 ac=16"),
        "start",
        "roll",
        "effect h1 Blessed rounds=100000",
    ];
    for line in script {
        fight.run(line, &mut dice).unwrap();
    }
    for _ in 0..completed_turn_count {
        fight.apply(&Command::Next, &mut dice).unwrap();
    }
    fight
}

/// Builds a fight in which each combatant has `copy_count` applications of each of `effects`.
///
/// The applications are made on different turns, and none expires during a benchmark.
fn build_effect_fight(combatant_count: usize, effects: &[&str], copy_count: usize) -> Fight {
    let mut fight = Fight::new();
    let mut dice = Seeded::new(1);
    let keys = "dex=14 con=12 hp=1000 ac=16 fort=3 ref=4 will=1 attack=Sword:+5:1d8+2";
    let script = [
        "rules pathfinder",
        &format!("add pc Hero x{PC_COUNT} {keys}"),
        &format!("add enemy Goblin x{} {keys}", combatant_count - PC_COUNT),
        "start",
        "roll",
    ];
    for line in script {
        fight.run(line, &mut dice).unwrap();
    }
    for number in 1..=combatant_count {
        for effect in effects.repeat(copy_count) {
            let line = format!("effect @{number} {effect} rounds=100000");
            fight.run(&line, &mut dice).unwrap();
        }
        fight.apply(&Command::Next, &mut dice).unwrap();
    }
    fight
}

/// Times `Command::Next`, including the ends of rounds.
///
/// Each batch of turns is undone outside the measurement, so that the history does not grow.
fn measure_next_turn(bencher: &mut Bencher, fight: &mut Fight, max_batch_size: u64) {
    let mut dice = Seeded::new(1);
    bencher.iter_custom(|turn_count| {
        let mut elapsed = Duration::ZERO;
        for completed_count in (0..turn_count).step_by(max_batch_size as usize) {
            let batch_size = max_batch_size.min(turn_count - completed_count);
            let start_time = Instant::now();
            for _ in 0..batch_size {
                black_box(fight.apply(&Command::Next, &mut dice).unwrap());
            }
            elapsed += start_time.elapsed();

            for _ in 0..batch_size {
                fight.undo().unwrap();
            }
            // A new command clears the redo stack. Do that here, outside the measurement.
            fight.apply(&Command::Act, &mut dice).unwrap();
            fight.undo().unwrap();
        }
        elapsed
    });
}

fn bench_next_by_combatant_count(criterion: &mut Criterion) {
    for combatant_count in COMBATANT_COUNTS {
        let mut fight = build_fight(combatant_count, 0);
        criterion.bench_function(&format!("next/{combatant_count}"), |bencher| {
            measure_next_turn(bencher, &mut fight, LARGE_BATCH_SIZE);
        });
    }
}

fn bench_next_with_effects(criterion: &mut Criterion) {
    for (name, effects) in [("timed", TIMED_EFFECTS), ("triggered", TRIGGERED_EFFECTS)] {
        let mut group = criterion.benchmark_group(format!("next_with_{name}_effects"));
        let mut bench_fight = |combatant_count, copy_count| {
            let mut fight = build_effect_fight(combatant_count, &effects, copy_count);
            let id = format!("{combatant_count}x{}", effects.len() * copy_count);
            group.bench_function(id, |bencher| {
                measure_next_turn(bencher, &mut fight, LARGE_BATCH_SIZE);
            });
        };
        for combatant_count in EFFECT_COMBATANT_COUNTS {
            bench_fight(combatant_count, 1);
        }
        bench_fight(EFFECT_COMBATANT_COUNTS[0], 10);
    }
}

fn bench_views_with_effects(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("view_with_effects");
    for combatant_count in EFFECT_COMBATANT_COUNTS {
        let fight = build_effect_fight(combatant_count, &TIMED_EFFECTS, 1);
        group.bench_function(BenchmarkId::new("gm", combatant_count), |bencher| {
            bencher.iter(|| fight.view());
        });
    }
}

/// Times parsing the line, rolling its damage and each target's save, and undoing all that.
fn bench_fireball(criterion: &mut Criterion) {
    let mut fight = build_effect_fight(EFFECT_COMBATANT_COUNTS[0], &TIMED_EFFECTS, 1);
    let mut dice = Seeded::new(1);
    fight.run("option auto=npcs", &mut dice).unwrap();
    let targets: Vec<String> = (1..=FIREBALL_TARGET_COUNT)
        .map(|number| format!("g{number}"))
        .collect();
    let line = format!("damage {} 8d6 type=fire save=ref:15", targets.join(" "));
    criterion.bench_function(&format!("fireball/{FIREBALL_TARGET_COUNT}"), |bencher| {
        bencher.iter(|| {
            black_box(fight.run(&line, &mut dice).unwrap());
            fight.undo().unwrap();
        });
    });
}

fn bench_next_by_history_length(criterion: &mut Criterion) {
    for history_length in [100, 50_000] {
        let mut fight = build_fight(COMBATANT_COUNTS[0], history_length);
        criterion.bench_function(&format!("next_after/{history_length}"), |bencher| {
            measure_next_turn(bencher, &mut fight, SMALL_BATCH_SIZE);
        });
    }
}

fn bench_views(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("view");
    for combatant_count in COMBATANT_COUNTS {
        let fight = build_fight(combatant_count, combatant_count / 2);
        group.bench_function(BenchmarkId::new("gm", combatant_count), |bencher| {
            bencher.iter(|| fight.view());
        });
        group.bench_function(BenchmarkId::new("table", combatant_count), |bencher| {
            bencher.iter(|| fight.encounter().table_view());
        });
    }
}

fn bench_dice(criterion: &mut Criterion) {
    let mut dice = Seeded::new(1);
    criterion.bench_function("parse_and_roll/2d6+3", |bencher| {
        bencher.iter(|| {
            let roll: Roll = black_box("2d6+3").parse().unwrap();
            roll.total(&roll.roll_faces(&mut dice))
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .nresamples(2_000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(700));
    targets = bench_next_by_combatant_count, bench_next_with_effects, bench_next_by_history_length,
        bench_views, bench_views_with_effects, bench_fireball, bench_dice
}
criterion_main!(benches);

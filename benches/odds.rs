//! Times the odds for the rosters of `odds_icepool.py`, and that script if icepool is installed.
#![allow(clippy::unwrap_used)]

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use ondeck::odds::Moment;
use ondeck::{Fight, Seeded};

/// These cycles must match the ones in `odds_icepool.py`.
const DEXTERITY_CYCLE: [usize; 12] = [14, 14, 12, 18, 10, 16, 12, 14, 8, 20, 13, 15];
const BONUS_CYCLE: [usize; 5] = [0, 4, 0, 0, 2];

/// The roster sizes that icepool is also timed on.
const COMPARED_SIZES: [usize; 3] = [12, 30, 100];
const COMPARED_SAMPLE_COUNT: usize = 51;
const LARGE_SIZE: usize = 500;
const LARGE_SAMPLE_COUNT: usize = 3;

/// The Dexterity scores that break ties in a roster. They do not affect its modifiers.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum TieScores {
    Mixed,
    #[strum(to_string = "samedex")]
    Equal,
    Distinct,
}

fn build_roster(size: usize, tie_scores: TieScores) -> Fight {
    let mut fight = Fight::new();
    let mut dice = Seeded::new(0);
    fight.run("rules pathfinder", &mut dice).unwrap();
    for index in 0..size {
        let dexterity = DEXTERITY_CYCLE[index % DEXTERITY_CYCLE.len()];
        let bonus = BONUS_CYCLE[index % BONUS_CYCLE.len()];
        let modifier = (dexterity / 2 + bonus).cast_signed() - 5;
        let tie_score = match tie_scores {
            TieScores::Mixed => dexterity,
            TieScores::Equal => 10,
            TieScores::Distinct => index,
        };
        let line = format!("add pc P{index} dex={tie_score} init={modifier}");
        fight.run(&line, &mut dice).unwrap();
    }
    fight
}

/// Returns the median time to calculate the odds of `fight`, in milliseconds.
fn measure_odds_ms(fight: &Fight, sample_count: usize) -> f64 {
    let mut samples: Vec<Duration> = Vec::new();
    for _ in 0..sample_count {
        let start_time = Instant::now();
        black_box(fight.encounter().odds(Moment::Now).unwrap());
        samples.push(start_time.elapsed());
    }
    samples.sort();
    samples[sample_count / 2].as_secs_f64() * 1e3
}

/// Returns the median time that `odds_icepool.py` reports, or `None` if the script cannot run.
fn measure_icepool_ms(size: usize) -> Option<f64> {
    let script_path = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/odds_icepool.py");
    let output = Command::new("python3")
        .arg(script_path)
        .arg(size.to_string())
        .output()
        .ok()?;
    String::from_utf8_lossy(&output.stdout)
        .split(' ')
        .find_map(|field| field.strip_prefix("median=")?.parse().ok())
}

fn main() {
    for size in COMPARED_SIZES {
        let fight = build_roster(size, TieScores::Mixed);
        let ondeck_ms = measure_odds_ms(&fight, COMPARED_SAMPLE_COUNT);
        let comparison = match measure_icepool_ms(size) {
            Some(icepool_ms) => {
                let ratio = icepool_ms / ondeck_ms;
                format!("icepool {icepool_ms:.1} ms, {ratio:.0} times as long")
            }
            None => "`pip install icepool==2.1.3` to compare".into(),
        };
        println!("{size:4} combatants: {ondeck_ms:.3} ms; {comparison}");
    }
    for tie_scores in [TieScores::Mixed, TieScores::Equal, TieScores::Distinct] {
        let fight = build_roster(LARGE_SIZE, tie_scores);
        let ondeck_ms = measure_odds_ms(&fight, LARGE_SAMPLE_COUNT);
        println!("{LARGE_SIZE:4} combatants, {tie_scores}: {ondeck_ms:.0} ms");
    }
}

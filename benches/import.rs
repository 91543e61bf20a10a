//! Benchmarks of parsing and summarizing generated files, at two sizes a factor of ten apart.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use ondeck::import;
use ondeck::rules::{BuiltIn, Shelf};

const CREATURE_COUNTS: [u64; 2] = [2_000, 20_000];
const SAMPLE_COPY_COUNTS: [u64; 2] = [200, 2_000];
/// Each sample of the tests that is timed, with the XML element of its creature, if it has one.
const SAMPLES: [(&str, Option<&str>); 15] = [
    ("pathfinder.txt", None),
    ("hero-lab.xml", Some("character")),
    ("combat-manager.xml", Some("Monster")),
    ("foundry-pf1.json", None),
    ("dnd5e-2014.txt", None),
    ("dnd5e-2024.md", None),
    ("5e-bits.json", None),
    ("5etools.json", None),
    ("improved-initiative.json", None),
    ("foundry-dnd5e.json", None),
    ("fight-club.xml", Some("monster")),
    ("pathfinder2e.txt", None),
    ("foundry-pf2e.json", None),
    ("pathbuilder.json", None),
    ("obsidian-pathfinder.md", None),
];

/// Returns a file with `copy_count` copies of the creature in the sample `file_name`.
fn repeat_sample(file_name: &str, element_name: Option<&str>, copy_count: u64) -> String {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/import/samples");
    let sample = fs::read_to_string(directory.join(file_name)).unwrap();
    let range = match element_name {
        Some(name) => {
            let end_tag = format!("</{name}>");
            sample.find(&format!("<{name}")).unwrap()
                ..sample.find(&end_tag).unwrap() + end_tag.len()
        }
        None => 0..sample.len(),
    };
    let record = &sample[range];
    sample.replace(record, &format!("{record}\n").repeat(copy_count as usize))
}

fn generate_csv(creature_count: u64) -> String {
    let mut csv = String::from("Name,Init,AC,HP,Dex,Defensive Abilities\n");
    for index in 0..creature_count {
        csv += &format!(
            "Imp {index},+6,\"16, touch 13, flat-footed 14 (+2 Dex)\",9 (2d8),15,uncanny dodge\n"
        );
    }
    csv
}

fn generate_stat_blocks(creature_count: u64) -> String {
    let mut text = String::new();
    for index in 0..creature_count {
        text += &format!(
            "Imp {index} CR 1\nXP 400\nNE Small fey\nInit +6; Senses scent; Perception –1\n\
             DEFENSE\nAC 16, touch 13, flat-footed 14 (+2 Dex)\nhp 9 (2d8)\n\
             OFFENSE\nSpeed 30 ft.\n\
             STATISTICS\nStr 9, Dex 15, Con 10, Int 8, Wis 9, Cha 6\nFeats Improved Initiative\n\n"
        );
    }
    text
}

fn bench_import(criterion: &mut Criterion) {
    let ruleset = BuiltIn.find(BuiltIn::DEFAULT_RULESET_ID).unwrap();
    let mut group = criterion.benchmark_group("import");
    group.sample_size(10);
    for creature_count in CREATURE_COUNTS {
        group.throughput(Throughput::Elements(creature_count));
        let inputs = [
            ("table", generate_csv(creature_count)),
            ("stat blocks", generate_stat_blocks(creature_count)),
        ];
        for (format_name, file) in inputs {
            group.bench_function(BenchmarkId::new(format_name, creature_count), |bencher| {
                bencher.iter(|| {
                    import::read(file.as_bytes(), &ruleset)
                        .unwrap()
                        .summary(&ruleset)
                });
            });
        }
    }
}

/// Times what `ondeck import --dry-run` does: detecting the game, parsing and summarizing.
fn bench_formats(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("formats");
    group.sample_size(10);
    for copy_count in SAMPLE_COPY_COUNTS {
        group.throughput(Throughput::Elements(copy_count));
        for (file_name, element_name) in SAMPLES {
            let file = repeat_sample(file_name, element_name, copy_count).into_bytes();
            group.bench_function(BenchmarkId::new(file_name, copy_count), |bencher| {
                bencher.iter(|| {
                    let ruleset = BuiltIn.find(import::guess_ruleset_id(&file)).unwrap();
                    let summary = import::read(&file, &ruleset).unwrap().summary(&ruleset);
                    assert_eq!(summary.creatures.len() as u64, copy_count);
                    summary
                });
            });
        }
    }
}

criterion_group!(benches, bench_import, bench_formats);
criterion_main!(benches);

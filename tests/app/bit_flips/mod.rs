//! After one flipped bit, everything reads as before or is reported as damaged.
//!
//! `ONDECK_FLIPS` sets the number of flips in each test.

mod campaign;
mod observation;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use ondeck::export::{Export, PartialExport, ValidatedExport};
use ondeck::store::{self, Store};
use ondeck::table::{self, TableService};
use serde_json::{Value, json};

use self::campaign::{Campaign, copy_directory};
use self::observation::{Observation, Observations};
use crate::support::random::Random;
use crate::support::server::TestServer;

const DEFAULT_FLIP_COUNT: usize = 6;
const PAGE_BYTES: usize = 4_096;
/// A page's header and its first cell pointers. In the first page, the header of the file too.
const PAGE_PREFIX_BYTES: usize = 32;
const DATABASE: &str = "ondeck.db";
const WAL: &str = "ondeck.db-wal";
const WAL_INDEX: &str = "ondeck.db-shm";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    SameData,
    /// Some records were reported as damaged, and all others were the same.
    LocalDamage,
    /// The whole file was refused as damaged, or as being of a later format.
    Refused,
}

/// What an intact data directory contains.
struct Baseline {
    observations: Observations,
    export: Value,
}

impl Baseline {
    fn read_from(data_directory: &Path, campaign: &Campaign) -> Self {
        let observations = Observations::read_from(data_directory, campaign).unwrap();
        assert_eq!(observations.damage_list, []);
        let export = read_export(data_directory);
        Self {
            observations,
            export,
        }
    }

    /// Panics on any difference that is not reported.
    fn compare_directory(&self, data_directory: &Path, campaign: &Campaign, flip: &str) -> Outcome {
        let rescue = Store::open_read_only(data_directory)
            .and_then(|store| PartialExport::from_store(&store));
        match rescue {
            Ok(rescue) => self.check_rescue(&rescue, flip),
            Err(error) => assert_is_refusal(&error.into(), flip),
        }
        let observations = match Observations::read_from(data_directory, campaign) {
            Ok(observations) => observations,
            Err(error) => {
                assert_is_refusal(&error, flip);
                return Outcome::Refused;
            }
        };
        let mut outcome = Outcome::SameData;
        for (subject, actual) in &observations.values {
            if *actual == Observation::Damaged {
                assert_ne!(observations.damage_list, [], "{flip}: {subject}");
                outcome = Outcome::LocalDamage;
            } else {
                assert_eq!(
                    *actual, self.observations.values[subject],
                    "{flip}: {subject}"
                );
            }
        }
        outcome
    }

    /// A rescue is the whole export, or names what it lacks and holds only original data.
    fn check_rescue(&self, rescue: &PartialExport, flip: &str) {
        let export = serde_json::to_value(&rescue.export).unwrap();
        if rescue.unreadable_parts.is_empty() {
            assert!(export == self.export, "{flip}: the export differs");
            return;
        }
        ValidatedExport::parse(export.to_string().as_bytes()).expect(flip);
        let original_items = self.export["library"].as_array().unwrap();
        for item in export["library"].as_array().unwrap() {
            assert!(original_items.contains(item), "{flip}: {item}");
        }
        let original_journals = list_journals(&self.export);
        for journal in list_journals(&export) {
            let mut originals = original_journals.iter();
            let is_prefix = originals.any(|original| original.starts_with(journal));
            assert!(is_prefix, "{flip}: a rescued journal differs");
        }
    }
}

fn list_journals(export: &Value) -> Vec<&[Value]> {
    let tables = export["tables"].as_array().unwrap().iter();
    let fights = tables.flat_map(|table| table["fights"].as_array().unwrap());
    fights
        .map(|fight| fight["journal"].as_array().unwrap().as_slice())
        .collect()
}

fn read_export(data_directory: &Path) -> Value {
    let store = Store::open_read_only(data_directory).unwrap();
    serde_json::to_value(PartialExport::from_store(&store).unwrap().export).unwrap()
}

fn assert_is_refusal(error: &table::Error, flip: &str) {
    use store::Error::{Corrupt, UnsupportedVersion};
    let is_refusal = matches!(
        error,
        table::Error::Store(Corrupt { .. } | UnsupportedVersion { .. })
    );
    assert!(is_refusal, "{flip}: {error}");
}

/// Flips one bit of `original_bytes` at a time, at the offset that `pick_offset` returns, and
/// prints the tally of the outcomes of `check_bytes`.
fn run_flips(
    target: &str,
    original_bytes: &[u8],
    pick_offset: impl Fn(&mut Random, usize) -> usize,
    mut check_bytes: impl FnMut(&[u8], &str) -> Outcome,
) {
    let flip_count =
        env::var("ONDECK_FLIPS").map_or(DEFAULT_FLIP_COUNT, |text| text.parse().unwrap());
    let mut random = Random::new(11);
    let mut tally: BTreeMap<Outcome, usize> = BTreeMap::new();
    for _ in 0..flip_count {
        let offset = pick_offset(&mut random, original_bytes.len());
        let bit = random.pick_below(8);
        let mut bytes = original_bytes.to_vec();
        bytes[offset] ^= 1 << bit;
        let flip = format!("{target}, bit {bit} of byte {offset}");
        *tally.entry(check_bytes(&bytes, &flip)).or_default() += 1;
    }
    println!("{target}: {flip_count} flips, no silent difference: {tally:?}");
}

fn run_database_flips(target: &str, pick_offset: impl Fn(&mut Random, usize) -> usize) {
    let campaign = Campaign::create_on_disk();
    let source = campaign.directory.path();
    let baseline = Baseline::read_from(source, &campaign);
    let original_bytes = fs::read(source.join(DATABASE)).unwrap();
    run_flips(target, &original_bytes, pick_offset, |bytes, flip| {
        let directory = copy_directory(source, &[]);
        fs::write(directory.path().join(DATABASE), bytes).unwrap();
        baseline.compare_directory(directory.path(), &campaign, flip)
    });
}

#[test]
fn flip_in_the_database_is_harmless_or_reported() {
    run_database_flips(DATABASE, Random::pick_below);
}

/// Few random bits are in the structure of the B-trees, where a flip hides rows that are intact.
#[test]
fn flip_in_a_page_header_is_harmless_or_reported() {
    run_database_flips("page headers", |random, file_size| {
        let page_index = random.pick_below(file_size / PAGE_BYTES);
        page_index * PAGE_BYTES + random.pick_below(PAGE_PREFIX_BYTES)
    });
}

#[test]
fn flip_in_the_wal_after_a_kill_is_harmless_or_reported() {
    let campaign = Campaign::create_on_disk();
    let mut server = TestServer::start_in(copy_directory(campaign.directory.path(), &[DATABASE]));
    for _ in 0..13 {
        let response = server.send_gm_command(&json!({"line": "damage Ana 1"}));
        response.assert_status(200);
    }
    server.kill_process();
    let source = server.get_data_directory();
    let intact_copy = copy_directory(source, &[DATABASE, WAL, WAL_INDEX]);
    let baseline = Baseline::read_from(intact_copy.path(), &campaign);

    // A copy of a data directory often lacks the WAL's index.
    let mut file_sets = [&[DATABASE, WAL_INDEX][..], &[DATABASE]]
        .into_iter()
        .cycle();
    let original_bytes = fs::read(source.join(WAL)).unwrap();
    run_flips(WAL, &original_bytes, Random::pick_below, |bytes, flip| {
        let directory = copy_directory(source, file_sets.next().unwrap());
        fs::write(directory.path().join(WAL), bytes).unwrap();
        baseline.compare_directory(directory.path(), &campaign, flip)
    });
}

#[test]
fn flip_in_an_export_is_harmless_or_reported() {
    let campaign = Campaign::create_on_disk();
    let expected_export = read_export(campaign.directory.path());
    let original_bytes = expected_export.to_string().into_bytes();
    run_flips(
        "export",
        &original_bytes,
        Random::pick_below,
        |bytes, flip| {
            assert!(
                Export::has_signature(bytes) || serde_json::from_slice::<Value>(bytes).is_err(),
                "{flip}"
            );
            let Ok(export) = ValidatedExport::parse(bytes) else {
                return Outcome::Refused;
            };
            let directory = tempfile::tempdir().unwrap();
            let mut service = TableService::open(directory.path()).unwrap();
            service
                .run_transaction(|transaction| export.restore(transaction))
                .unwrap();
            assert!(read_export(directory.path()) == expected_export, "{flip}");
            Outcome::SameData
        },
    );
}

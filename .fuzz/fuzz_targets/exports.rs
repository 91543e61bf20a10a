//! Parses an export. Validation replays every fight in it.
#![no_main]

use std::hint::black_box;

use ondeck::export::ValidatedExport;

libfuzzer_sys::fuzz_target!(|file: &[u8]| check_export(file));

fn check_export(file: &[u8]) {
    if let Ok(export) = ValidatedExport::parse(file) {
        black_box(export.build_summary().to_string());
    }
}

//! Imports a file under the ruleset that its content names, or else under a built-in one.
#![no_main]

use ondeck::import::{detect_ruleset_id, read};
use ondeck::rules::{BuiltIn, Shelf};
use ondeck_fuzz::{check_import_result, split_ruleset_selector};

libfuzzer_sys::fuzz_target!(|input: &[u8]| check_import(input));

fn check_import(input: &[u8]) {
    let Some((selected_ruleset, file)) = split_ruleset_selector(input) else {
        return;
    };
    let detected_ruleset = detect_ruleset_id(file).map(|id| BuiltIn.find(id).unwrap());
    let ruleset = detected_ruleset.unwrap_or(selected_ruleset);
    check_import_result(read(file, &ruleset), &ruleset);
}

//! Parses a text as a dice formula and as an amount.
//!
//! Each must round-trip through text. A roll's totals and distribution must match its range, and an
//! amount that parses must be rollable.
#![no_main]

use std::hint::black_box;

use ondeck::Seeded;
use ondeck::dice::{Amount, Formula, Roll};
use ondeck::limits::MAX_NUMBER_MAGNITUDE;

const VARIABLE_VALUES: [Option<i32>; 6] = [
    None,
    Some(0),
    Some(3),
    Some(-1),
    Some(MAX_NUMBER_MAGNITUDE),
    Some(-MAX_NUMBER_MAGNITUDE),
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    check_formula(text);
    check_amount(text);
});

/// Selects a value by the length of `name`, so that one mutation can reach an extreme value.
fn resolve_variable(name: &str) -> Option<i32> {
    VARIABLE_VALUES[name.len() % VARIABLE_VALUES.len()]
}

fn check_formula(text: &str) {
    let Ok(formula) = text.parse::<Formula>() else {
        return;
    };
    black_box(formula.to_string());
    black_box(formula.evaluate_terms(&resolve_variable).ok());
    black_box(formula.evaluate_constant(&resolve_variable).ok());
    if let Ok(roll) = formula.build_roll(&resolve_variable) {
        check_roll(&roll);
    }
}

fn check_amount(text: &str) {
    let Ok(amount) = text.parse::<Amount>() else {
        return;
    };
    assert_eq!(amount.to_string().parse::<Amount>().as_ref(), Ok(&amount));
    let rolled = amount.roll(&mut Seeded::new(0));
    assert!(rolled.total.abs() <= MAX_NUMBER_MAGNITUDE);
    assert_eq!(
        rolled.explanation.is_empty(),
        amount.get_constant().is_some()
    );
}

fn check_roll(roll: &Roll) {
    assert_eq!(roll.to_string().parse::<Roll>().as_ref(), Ok(roll));
    let faces = roll.roll_faces(&mut Seeded::new(0));
    assert!(roll.range().contains(&roll.total(&faces).unwrap()));

    let distribution = roll.compute_distribution();
    assert!(distribution.iter().map(|(total, _)| total).eq(roll.range()));
    let probability_sum: f64 = distribution
        .iter()
        .map(|(_, probability)| probability)
        .sum();
    assert!((probability_sum - 1.0).abs() < 1e-9);
}

//! Assertions that print the values involved when they fail.

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected `{expected}` in:\n{text}");
}

#[track_caller]
pub fn assert_not_contains(text: &str, unexpected: &str) {
    assert!(
        !text.contains(unexpected),
        "unexpected `{unexpected}` in:\n{text}"
    );
}

#[track_caller]
pub fn assert_starts_with(text: &str, prefix: &str) {
    assert!(
        text.starts_with(prefix),
        "expected the prefix `{prefix}` in:\n{text}"
    );
}

/// Asserts that two probabilities agree to twelve decimal places.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, description: &str) {
    assert!(
        (actual - expected).abs() < 1e-12,
        "{description}: expected {expected}, got {actual}"
    );
}

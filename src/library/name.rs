//! Validation of user-chosen names.

use crate::encounter::{Refusal, return_error};
use crate::limits::MAX_NAME_CHARS;
use crate::strings;

/// Returns `name` without surrounding whitespace, if it can name a library item or a table.
pub(crate) fn validate_display_name(name: &str) -> Result<&str, Refusal> {
    let name = name.trim();
    let has_valid_length = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if !has_valid_length || name.contains(strings::is_control) {
        return_error!(
            BadValue,
            "a name is one line of 1 to {MAX_NAME_CHARS} characters"
        );
    }
    Ok(name)
}

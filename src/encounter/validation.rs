//! Checks on the text and numbers in a command, which a library user can build without the parser.

use super::error::{Refusal, return_error};
use crate::creature::DamageType;
use crate::limits::{MAX_DAMAGE_TYPES, MAX_LINE_BYTES, MAX_NAME_CHARS, MAX_NUMBER_MAGNITUDE};
use crate::strings;

/// Returns `name` trimmed. `description` is the subject of the error message, such as "a name".
pub(crate) fn validate_name<'a>(description: &str, name: &'a str) -> Result<&'a str, Refusal> {
    let name = name.trim();
    if name.is_empty() {
        return_error!(BadValue, "{description} cannot be empty");
    }
    if name.chars().count() > MAX_NAME_CHARS {
        return_error!(
            Limit,
            "{description} has at most {MAX_NAME_CHARS} characters"
        );
    }
    // The parser would read it as a handle.
    if name.starts_with('@') {
        return_error!(BadValue, "{description} cannot start with @");
    }
    validate_note(name)
}

/// Returns `note` trimmed.
pub(super) fn validate_note(note: &str) -> Result<&str, Refusal> {
    if note.len() > MAX_LINE_BYTES {
        return_error!(Limit, "a note has at most {MAX_LINE_BYTES} bytes");
    }
    if note.contains(strings::is_control) {
        return_error!(BadValue, "text cannot hold control characters");
    }
    Ok(note.trim())
}

pub(super) fn validate_damage_types(types: &[DamageType]) -> Result<(), Refusal> {
    if types.len() > MAX_DAMAGE_TYPES {
        return_error!(
            Limit,
            "a hit or a defence has at most {MAX_DAMAGE_TYPES} types"
        );
    }
    for damage_type in types {
        validate_name("a type of damage", damage_type.as_str())?;
    }
    Ok(())
}

pub(super) fn validate_number(number: i32) -> Result<i32, Refusal> {
    if !(-MAX_NUMBER_MAGNITUDE..=MAX_NUMBER_MAGNITUDE).contains(&number) {
        return_error!(Limit, "numbers are within {MAX_NUMBER_MAGNITUDE} of zero");
    }
    Ok(number)
}

pub(super) fn validate_optional_number(number: Option<i32>) -> Result<Option<i32>, Refusal> {
    number.map(validate_number).transpose()
}

pub(super) fn validate_non_negative(number: i32) -> Result<i32, Refusal> {
    if validate_number(number)? < 0 {
        return_error!(BadValue, "that takes a number from 0 up, not {number}");
    }
    Ok(number)
}

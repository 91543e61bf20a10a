//! Parses the library form of `add`.

use crate::dice::Amount;

/// A request for a library item, such as `3 dire wolves hidden=yes` or `dire wolf x3`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LibraryQuery {
    pub copies: Option<Amount>,
    /// The name, which can span several unquoted tokens.
    pub name: String,
    /// The `KEY=VALUE` tokens that follow the name.
    pub keys: Vec<String>,
}

impl LibraryQuery {
    /// Classifies each of `tokens` as the number of copies, a part of the name, or a key.
    pub fn from_tokens(tokens: &[String]) -> Self {
        let mut copies = None;
        let mut name_parts = Vec::new();
        let mut keys = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            // A bare number counts copies only in front of a name.
            let token_copies = if index == 0 && tokens.len() > 1 {
                // A name can start with a word such as "D20", so dice need their count.
                let starts_with_digit =
                    token.starts_with(|character: char| character.is_ascii_digit());
                parse_multiplier(token)
                    .or_else(|| parse_copy_count(token).filter(|_| starts_with_digit))
            } else {
                parse_multiplier(token)
            };
            if copies.is_none() && token_copies.is_some() {
                copies = token_copies;
            } else if token.contains('=') && !name_parts.is_empty() {
                keys.push(token.clone());
            } else {
                name_parts.push(token.as_str());
            }
        }
        Self {
            copies,
            name: name_parts.join(" "),
            keys,
        }
    }
}

/// Parses `xN`, where `N` can be a formula.
pub(super) fn parse_multiplier(token: &str) -> Option<Amount> {
    parse_copy_count(token.strip_prefix(['x', 'X', '×'])?)
}

/// Saturates on overflow, so that the engine refuses the number with its combatant limit.
fn parse_copy_count(text: &str) -> Option<Amount> {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(text.parse().unwrap_or(i32::MAX).into());
    }
    // A name such as "X-23" is also a formula.
    if text.starts_with(['+', '-', '−', '–']) {
        return None;
    }
    text.parse().ok()
}

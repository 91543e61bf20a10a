//! Reading and changing single keys of a saved stat block, whatever else it holds.
//!
//! A key can be in a field, among the unparsed keys or in an override. The saved text is the one
//! form that has them all, in the order in which they apply.

use crate::encounter::Refusal;
use crate::rules::CombatantKey;
use crate::strings::equals_ignore_case;
use crate::syntax::{format_key, quote_token, tokenize_keys};

/// The keys of a [`CreatureRecord`](crate::language::CreatureRecord).
pub(super) struct KeyList<'a> {
    original_text: &'a str,
    tokens: Result<Vec<String>, Refusal>,
    is_edited: bool,
}

impl<'a> KeyList<'a> {
    pub fn parse(text: &'a str) -> Self {
        Self {
            original_text: text,
            tokens: tokenize_keys(text),
            is_edited: false,
        }
    }

    /// Formats the keys, which keep their spelling unless one was edited.
    ///
    /// # Errors
    ///
    /// Fails if a key was edited although the original text is malformed.
    pub fn into_text(self) -> Result<String, Refusal> {
        if !self.is_edited {
            return Ok(self.original_text.into());
        }
        let texts: Vec<String> = self
            .tokens?
            .iter()
            .map(|token| format_token(token))
            .collect();
        Ok(texts.join(" "))
    }

    /// Returns the value of the last occurrence of `key`, which is the one in effect.
    pub fn find_value(&self, key: CombatantKey) -> Option<&str> {
        let tokens = self.tokens.iter().flatten();
        tokens.rev().find_map(|token| find_token_value(token, key))
    }

    /// Removes each occurrence of `key` whose value satisfies `is_removed`.
    pub fn remove_values(&mut self, key: CombatantKey, is_removed: impl Fn(&str) -> bool) {
        self.edit_tokens(|tokens| {
            tokens.retain(|token| !find_token_value(token, key).is_some_and(&is_removed));
        });
    }

    /// Adds an occurrence of `key` that applies after all other keys.
    pub fn append_value(&mut self, key: CombatantKey, value: &str) {
        self.edit_tokens(|tokens| tokens.push(format!("{key}={value}")));
    }

    /// Makes `value` the only value of `key`. It comes first, because keys that follow an unparsed
    /// one are unparsed too.
    pub fn set_value(&mut self, key: CombatantKey, value: &str) {
        self.remove_values(key, |_| true);
        self.edit_tokens(|tokens| tokens.insert(0, format!("{key}={value}")));
    }

    fn edit_tokens(&mut self, edit: impl FnOnce(&mut Vec<String>)) {
        self.is_edited = true;
        if let Ok(tokens) = &mut self.tokens {
            edit(tokens);
        }
    }
}

fn find_token_value(token: &str, key: CombatantKey) -> Option<&str> {
    let (keyword, value) = token.split_once('=')?;
    equals_ignore_case(keyword, key.get_keyword()).then_some(value)
}

fn format_token(token: &str) -> String {
    match token.split_once('=') {
        Some((key, value)) if quote_token(key) == key => format_key(key, value),
        _ => quote_token(token).into_owned(),
    }
}

//! Parses the arguments of `define`, whose keys are those of an entry in a ruleset file.

use toml::{Table, Value};

use super::combatant_keys::normalize_key;
use super::values::parse_boolean;
use crate::encounter::{Refusal, return_error};
use crate::rules::Ruleset;
use crate::{limits, strings};

/// Returns `rules` with the catalogue entry `entry_name`, which `tokens` describe.
pub(super) fn define_entry(
    rules: &Ruleset,
    entry_name: &str,
    tokens: &[String],
) -> Result<Ruleset, Refusal> {
    if entry_name.trim().is_empty() || entry_name.chars().count() > limits::MAX_NAME_CHARS {
        return_error!(
            BadValue,
            "an entry's name has 1 to {} characters",
            limits::MAX_NAME_CHARS
        );
    }
    let entry = parse_entry_table(tokens)?;
    match rules.with_custom_entry(entry_name.trim(), entry) {
        Ok(extended_rules) => Ok(extended_rules),
        Err(diagnostics) => {
            let messages = diagnostics.0.iter().map(|diagnostic| &diagnostic.message);
            return_error!(BadValue, "{}", strings::format_list(messages, "and"))
        }
    }
}

fn parse_entry_table(tokens: &[String]) -> Result<Table, Refusal> {
    let mut entry = Table::new();
    for token in tokens {
        let Some((key, text)) = token.split_once('=') else {
            return_error!(Syntax, "`{token}` is not KEY=VALUE")
        };
        let key = normalize_key(key);
        let value = match key.as_str() {
            // `bonus=2:luck` is short for `bonus=2 type=luck`.
            "bonus" => {
                let (amount, type_name) = text.split_once(':').unwrap_or((text, ""));
                if !type_name.is_empty() {
                    entry.insert("type".into(), type_name.into());
                }
                parse_integer_or_string(amount)
            }
            "never_flat_footed" => parse_boolean("`never-flat-footed`", text)?.into(),
            _ => parse_integer_or_string(text),
        };
        entry.insert(key, value);
    }
    Ok(entry)
}

fn parse_integer_or_string(text: &str) -> Value {
    strings::parse_integer(text).map_or_else(|| text.into(), Value::from)
}

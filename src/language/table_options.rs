//! Parses the `OPTION=VALUE` arguments of `rules` and `option`.

use strum::IntoEnumIterator;

use super::values::{KeywordEnum, parse_boolean};
use crate::encounter::{AutoRollMode, NpcRolls, Refusal, SettingChange, return_error};
use crate::rules::{Ruleset, TableOptionKey};
use crate::strings;

/// Lists the built-in options, then the options that `rules` defines.
pub(super) fn list_option_keys(rules: &Ruleset) -> impl Iterator<Item = &str> {
    let built_in_keys = TableOptionKey::iter()
        .map(|key| -> &str { key.get_keyword() })
        .filter(|key| !has_ruleset_option(rules, key));
    built_in_keys.chain(rules.list_options().map(|(key, _)| key))
}

fn has_ruleset_option(rules: &Ruleset, key: &str) -> bool {
    rules.list_options().any(|(own_key, _)| own_key == key)
}

pub(super) fn parse_settings(
    rules: &Ruleset,
    tokens: &[String],
) -> Result<Vec<SettingChange>, Refusal> {
    tokens
        .iter()
        .map(|token| parse_setting(rules, token))
        .collect()
}

fn parse_setting(rules: &Ruleset, token: &str) -> Result<SettingChange, Refusal> {
    let (input_key, value) = token.split_once('=').unwrap_or((token, ""));
    let hyphenated_key = input_key.replace('_', "-");
    let key = list_option_keys(rules).find(|key| strings::equals_ignore_case(key, &hyphenated_key));
    let Some(key) = key else {
        return_error!(
            UnknownWord,
            "{} has no option `{input_key}`{}",
            rules.get_name(),
            strings::format_suggestions(input_key, list_option_keys(rules))
        )
    };
    // A saved ruleset can have an option with the name of a built-in option that was added later.
    let built_in_key = if has_ruleset_option(rules, key) {
        None
    } else {
        TableOptionKey::find_variant(key)
    };
    let subject = format!("`{key}`");
    Ok(match built_in_key {
        Some(TableOptionKey::Auto) => {
            SettingChange::Auto(AutoRollMode::parse_variant(&subject, value)?)
        }
        Some(TableOptionKey::NpcRolls) => {
            SettingChange::NpcRolls(NpcRolls::parse_variant(&subject, value)?)
        }
        Some(TableOptionKey::Secret) => SettingChange::Secret(parse_boolean(&subject, value)?),
        None => SettingChange::RulesetOption {
            key: key.into(),
            enabled: parse_boolean(&subject, value)?,
        },
    })
}

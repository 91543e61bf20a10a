//! Parses the arguments of `effect` and `clear`.

use strum::VariantArray;

use super::checks::parse_save_request;
use super::defences::parse_damage_type;
use super::parser::{CommandParser, ParseResult};
use super::values::{KeywordEnum, parse_amount, parse_boolean, parse_number};
use crate::encounter::{
    CombatantId, Command, EffectDuration, EffectRequest, ErrorCode, OngoingDamage, Refusal,
    TimeSpan, TimeUnit, return_error,
};
use crate::rules::Ruleset;
use crate::strings;
use crate::syntax::keywords::{EffectKey, TurnBoundary};

/// The most words in a ruleset's label that is recognized without quotes.
const MAX_UNQUOTED_LABEL_WORDS: usize = 5;

/// The `NAME... LABEL` of a command.
struct TargetedLabel {
    target_ids: Vec<CombatantId>,
    label: String,
}

impl CommandParser<'_> {
    pub(super) fn parse_effect(&self, arguments: &[String]) -> ParseResult {
        let [first_name, second_token, other_tokens @ ..] = arguments else {
            return Ok(None);
        };
        // `effect Orc rounds=2` lacks its label, and must not create an effect that never expires.
        if is_duration_token(second_token) {
            return self.resolve_combatant(first_name).map(|_| None);
        }
        // The second token is never a key, because the label of a single target can contain `=`.
        let key_index = other_tokens.iter().position(|token| token.contains('='));
        let (tokens, key_tokens) = arguments.split_at(2 + key_index.unwrap_or(other_tokens.len()));
        let (tokens, value) = split_trailing_value(self.get_rules(), tokens);
        let Some(TargetedLabel { target_ids, label }) = self.parse_targeted_label(tokens)? else {
            return Ok(None);
        };
        let mut request = EffectRequest {
            target_ids,
            label,
            value,
            ..EffectRequest::default()
        };
        for token in key_tokens {
            let Some((key, value)) = token.split_once('=') else {
                return Ok(None);
            };
            let key = parse_effect_key(self.get_rules(), key)?;
            if key == EffectKey::Until && !value.contains(':') {
                return Ok(None);
            }
            self.apply_effect_key(&mut request, key, value)?;
        }
        Ok(Some(Command::Effect(request)))
    }

    pub(super) fn parse_clear(&self, arguments: &[String]) -> ParseResult {
        let parsed = self.parse_targeted_label(arguments)?;
        Ok(parsed.map(|TargetedLabel { target_ids, label }| Command::Clear { target_ids, label }))
    }

    fn parse_targeted_label(&self, tokens: &[String]) -> Result<Option<TargetedLabel>, Refusal> {
        let [_, _, ..] = tokens else {
            return Ok(None);
        };
        let label_index = find_ruleset_label(self.get_rules(), tokens).unwrap_or(tokens.len() - 1);
        let (names, label_words) = tokens.split_at(label_index);
        match self.resolve_leading_names(names) {
            (target_ids, None) => Ok(Some(TargetedLabel {
                target_ids,
                label: label_words.join(" "),
            })),
            // After the first name, an unknown word is as likely to be part of the label.
            (target_ids, Some(error))
                if !target_ids.is_empty() && error.code == ErrorCode::UnknownName =>
            {
                return_error!(
                    Syntax,
                    "{} (a name or a label with spaces needs \"quotes\")",
                    error.message
                )
            }
            (_, Some(error)) => Err(error),
        }
    }

    fn apply_effect_key(
        &self,
        request: &mut EffectRequest,
        key: EffectKey,
        value: &str,
    ) -> Result<(), Refusal> {
        if is_duration_key(key) && request.duration != EffectDuration::Open {
            return_error!(
                Syntax,
                "an effect has one end: `rounds`, `minutes`, `hours` or `until`"
            );
        }
        let subject = format!("`{key}`");
        let parse_span = |unit| {
            let amount = parse_amount(&subject, value)?;
            Ok::<_, Refusal>(EffectDuration::After(TimeSpan { amount, unit }))
        };
        match key {
            EffectKey::Rounds => request.duration = parse_span(TimeUnit::Rounds)?,
            EffectKey::Minutes => request.duration = parse_span(TimeUnit::Minutes)?,
            EffectKey::Hours => request.duration = parse_span(TimeUnit::Hours)?,
            EffectKey::Until => request.duration = self.parse_turn_boundary(value)?,
            EffectKey::Value => request.value = Some(parse_number(&subject, value)?),
            EffectKey::From => request.source_id = Some(self.resolve_combatant(value)?),
            EffectKey::Damage => request.damage = Some(parse_ongoing_damage(value)?),
            EffectKey::Heal => request.healing = Some(parse_amount(&subject, value)?),
            EffectKey::Save => request.save = Some(parse_save_request(self.get_rules(), value)?),
            EffectKey::Concentration => {
                request.needs_concentration = parse_boolean(&subject, value)?
            }
            EffectKey::Hidden => request.gm_only = parse_boolean(&subject, value)?,
        }
        Ok(())
    }

    /// Parses `start:NAME` or `end:NAME`.
    fn parse_turn_boundary(&self, text: &str) -> Result<EffectDuration, Refusal> {
        let (boundary, name) = text.split_once(':').unwrap_or((text, ""));
        let boundary = TurnBoundary::parse_variant("`until`", boundary)?;
        let combatant_id = self.resolve_combatant(name)?;
        Ok(match boundary {
            TurnBoundary::Start => EffectDuration::UntilStart(combatant_id),
            TurnBoundary::End => EffectDuration::UntilEnd(combatant_id),
        })
    }
}

/// Returns the index at which the longest label of `rules` that ends `tokens` starts. The first
/// token is always a name. Such a label needs no quotes, even if somebody is called "Mage".
pub(super) fn find_ruleset_label(rules: &Ruleset, tokens: &[String]) -> Option<usize> {
    let min_index = tokens.len().saturating_sub(MAX_UNQUOTED_LABEL_WORDS).max(1);
    (min_index..tokens.len()).find(|&index| rules.find_effect(&tokens[index..].join(" ")).is_some())
}

/// Removes the number of `Frightened 2` from the end of `tokens`, if `rules` has that label.
fn split_trailing_value<'t>(rules: &Ruleset, tokens: &'t [String]) -> (&'t [String], Option<i32>) {
    if let Some((last_token, leading_tokens)) = tokens.split_last()
        && let Some(value) = strings::parse_integer(last_token)
        && find_ruleset_label(rules, leading_tokens).is_some()
    {
        return (leading_tokens, Some(value));
    }
    (tokens, None)
}

fn is_duration_token(token: &str) -> bool {
    token
        .split_once('=')
        .and_then(|(key, _)| EffectKey::find_variant(key))
        .is_some_and(is_duration_key)
}

fn is_duration_key(key: EffectKey) -> bool {
    matches!(
        key,
        EffectKey::Rounds | EffectKey::Minutes | EffectKey::Hours | EffectKey::Until
    )
}

/// Lists the keys of `effect` that `rules` has a use for.
pub(super) fn list_effect_keys(rules: &Ruleset) -> Vec<&'static str> {
    let has_saves = !rules.get_combat_rules().saves.is_empty();
    EffectKey::VARIANTS
        .iter()
        .filter(|&&key| has_saves || key != EffectKey::Save)
        .map(Into::into)
        .collect()
}

fn parse_effect_key(rules: &Ruleset, key: &str) -> Result<EffectKey, Refusal> {
    match EffectKey::find_variant(key) {
        Some(effect_key) => Ok(effect_key),
        None => return_error!(
            UnknownWord,
            "an effect has no key `{key}`{}",
            strings::format_suggestions(key, list_effect_keys(rules))
        ),
    }
}

/// Parses `AMOUNT` or `AMOUNT:TYPE`.
fn parse_ongoing_damage(text: &str) -> Result<OngoingDamage, Refusal> {
    const SUBJECT: &str = "`damage`";
    let (amount_text, type_name) = text.split_once(':').unwrap_or((text, ""));
    let mut damage = OngoingDamage {
        amount: parse_amount(SUBJECT, amount_text)?,
        damage_type: None,
    };
    if !type_name.trim().is_empty() {
        damage.damage_type = Some(parse_damage_type(SUBJECT, type_name)?);
    }
    Ok(damage)
}

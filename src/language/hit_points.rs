//! Parses the arguments of `damage`, `heal` and `temp`.

use super::abilities::parse_damage_part;
use super::checks::parse_save_request;
use super::defences::parse_damage_types;
use super::parser::{CommandParser, ParseResult};
use super::values::{KeywordEnum, parse_amount, parse_boolean};
use crate::creature::DamageType;
use crate::dice::Amount;
use crate::encounter::{CombatantId, Command, DamageRequest, Refusal, return_error};
use crate::rules::Ruleset;
use crate::strings;
use crate::syntax::CommandKind;
use crate::syntax::keywords::DamageKey;

const OPERATORS: [char; 7] = ['+', '-', '*', '/', '−', '–', '×'];

/// The `NAME... AMOUNT` of a command.
struct TargetedAmount {
    target_ids: Vec<CombatantId>,
    amount: Amount,
}

impl CommandParser<'_> {
    pub(super) fn parse_damage(&self, arguments: &[String]) -> ParseResult {
        let (mut tokens, assignments) = self.split_damage_arguments(arguments);
        let types = take_trailing_types(self.get_rules(), &mut tokens);
        let Some(hit) = self.parse_targeted_amount(CommandKind::Damage, &tokens)? else {
            return Ok(None);
        };
        let mut request = DamageRequest {
            types,
            ..DamageRequest::new(hit.target_ids, hit.amount)
        };
        for (key, value) in assignments {
            self.apply_damage_key(&mut request, key, value)?;
        }
        Ok(Some(Command::Damage(request)))
    }

    pub(super) fn parse_heal(&self, arguments: &[String]) -> ParseResult {
        let parsed = self.parse_targeted_amount(CommandKind::Heal, arguments)?;
        Ok(
            parsed
                .map(|TargetedAmount { target_ids, amount }| Command::Heal { target_ids, amount }),
        )
    }

    pub(super) fn parse_temp(&self, arguments: &[String]) -> ParseResult {
        let parsed = self.parse_targeted_amount(CommandKind::Temp, arguments)?;
        Ok(
            parsed
                .map(|TargetedAmount { target_ids, amount }| Command::Temp { target_ids, amount }),
        )
    }

    /// Separates the `KEY=VALUE` arguments from the others. A name can contain `=`, so a token in
    /// front of the amount is a key only if `damage` has that key and nobody has that name.
    fn split_damage_arguments<'t>(
        &self,
        arguments: &'t [String],
    ) -> (Vec<String>, Vec<(&'t str, &'t str)>) {
        let last_positional_index = arguments.iter().rposition(|token| !token.contains('='));
        let mut tokens = Vec::new();
        let mut assignments = Vec::new();
        for (index, token) in arguments.iter().enumerate() {
            let assignment = token.split_once('=').filter(|(key, _)| {
                Some(index) > last_positional_index
                    || (DamageKey::find_variant(key).is_some()
                        && self.resolve_combatant(token).is_err())
            });
            match assignment {
                Some(assignment) => assignments.push(assignment),
                None => tokens.push(token.clone()),
            }
        }
        (tokens, assignments)
    }

    fn apply_damage_key(
        &self,
        request: &mut DamageRequest,
        key: &str,
        value: &str,
    ) -> Result<(), Refusal> {
        match DamageKey::find_variant(key) {
            Some(DamageKey::Type) => request.types.extend(parse_damage_types("`type`", value)?),
            Some(DamageKey::Plus) => request.extra_parts.push(parse_damage_part(value, ':')?),
            Some(DamageKey::Half) => request.halved_ids.extend(self.resolve_name_list(value)?),
            Some(DamageKey::Save) => {
                request.save = Some(parse_save_request(self.get_rules(), value)?)
            }
            Some(DamageKey::Crit) => request.is_critical = parse_boolean("`crit`", value)?,
            None => return_error!(
                UnknownWord,
                "`damage` has no key `{key}`{}",
                strings::format_suggestions(key, list_damage_keys(self.get_rules()))
            ),
        }
        Ok(())
    }

    /// The amount is the last token, unless it is a formula that was typed with spaces.
    fn parse_targeted_amount(
        &self,
        kind: CommandKind,
        tokens: &[String],
    ) -> Result<Option<TargetedAmount>, Refusal> {
        let Some((last_token, names @ [_, ..])) = tokens.split_last() else {
            return Ok(None);
        };
        let (mut target_ids, name_error) = self.resolve_leading_names(names);
        let Some(name_error) = name_error else {
            let amount = parse_amount(&format!("`{kind}`"), last_token)?;
            return Ok(Some(TargetedAmount { target_ids, amount }));
        };
        // The 2 of `2 + 3` can also abbreviate a name.
        if tokens[target_ids.len()].starts_with(OPERATORS) {
            target_ids.pop();
        }
        match tokens[target_ids.len()..].join(" ").parse() {
            Ok(amount) if !target_ids.is_empty() => Ok(Some(TargetedAmount { target_ids, amount })),
            _ => Err(name_error),
        }
    }
}

/// Lists the keys of `damage` that `rules` has a use for.
pub(super) fn list_damage_keys(rules: &Ruleset) -> Vec<&'static str> {
    let combat_rules = rules.get_combat_rules();
    let mut keys = vec![DamageKey::Type, DamageKey::Plus, DamageKey::Half];
    if !combat_rules.saves.is_empty() {
        keys.push(DamageKey::Save);
    }
    if combat_rules.falling.is_some() {
        keys.push(DamageKey::Crit);
    }
    keys.into_iter().map(Into::into).collect()
}

/// Removes the types that end a line such as `damage Orc 7 fire`. Only the types that `rules` lists
/// can omit `type=`, so that a misplaced name is an error.
fn take_trailing_types(rules: &Ruleset, tokens: &mut Vec<String>) -> Vec<DamageType> {
    let known_names = &rules.get_combat_rules().damage.types;
    let mut types = Vec::new();
    while let [_, _, .., last_token] = tokens.as_slice() {
        let damage_type = DamageType::new(last_token);
        let is_known = known_names
            .iter()
            .any(|name| DamageType::new(name) == damage_type);
        // The type `+1` is also an amount.
        if !is_known || !last_token.starts_with(char::is_alphabetic) {
            break;
        }
        types.insert(0, damage_type);
        tokens.pop();
    }
    types
}

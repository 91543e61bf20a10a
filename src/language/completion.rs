//! Completes the last token of a line with the values that are valid now.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::combat_completion::{
    list_check_answers, list_subject_names, to_key_prefixes, to_strings,
};
use super::combatant_keys::list_keys;
use super::parser::CommandParser;
use super::table_options::list_option_keys;
use super::values::KeywordEnum;
use crate::encounter::Visibility;
use crate::encounter::{AutoRollMode, Combatant, NpcRolls, Phase, Placement, RestKind, TimeUnit};
use crate::rules::schema::FixedPosition;
use crate::rules::{CombatantKey, Side, TableOptionKey};
use crate::strings;
use crate::syntax::keywords::{self, DamageKey, EffectKey};
use crate::syntax::{ArgumentKind, CommandKind, Token, quote_token, scan_line};
use crate::view::{ActionKind, Audience, GmView, build_gm_view};

const MAX_COMPLETIONS: usize = 300;

/// The replacements for the last token of a line. The field names are part of the HTTP API.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// The byte offset at which the last token starts.
    pub start: usize,
    /// The complete tokens, quoted as needed.
    pub words: Vec<String>,
}

impl CommandParser<'_> {
    /// Completes the last token of `line`. A player's parser returns no completions.
    pub fn complete_line(&self, line: &str) -> Completions {
        if self.audience != Audience::Gm {
            return Completions::default();
        }
        let (preceding_tokens, partial_token) = split_partial_token(line);
        let words = match partial_token.text.split_once('=') {
            Some((key, partial_value)) => {
                let key = strings::fold_case(key);
                let values = self.list_key_values(&preceding_tokens, &key);
                select_matches(&values.unwrap_or_default(), partial_value)
                    .map(|value| format!("{key}={value}"))
                    .collect()
            }
            None => {
                let candidates = self.list_next_tokens(&preceding_tokens, &partial_token.text);
                select_matches(&candidates, &partial_token.text).collect()
            }
        };
        Completions {
            start: partial_token.start,
            words,
        }
    }

    fn list_next_tokens(&self, preceding_tokens: &[String], prefix: &str) -> Vec<String> {
        let Some((keyword, arguments)) = preceding_tokens.split_first() else {
            return self.list_command_keywords();
        };
        CommandKind::from_keyword(keyword)
            .and_then(|kind| self.list_argument_values(kind, arguments, prefix))
            .unwrap_or_default()
    }

    fn list_command_keywords(&self) -> Vec<String> {
        let view = build_gm_view(self.encounter);
        CommandKind::list_available(self.get_rules())
            .filter(|&kind| is_usable_now(kind, &view))
            .map(|kind| kind.to_string())
            .collect()
    }

    /// Lists the values of the argument after `arguments`, or `None` if it has no completions.
    fn list_argument_values(
        &self,
        kind: CommandKind,
        arguments: &[String],
        prefix: &str,
    ) -> Option<Vec<String>> {
        let rules = self.get_rules();
        Some(match kind.get_argument_kind(arguments.len())? {
            ArgumentKind::Keyword(keyword) => to_strings([keyword]),
            ArgumentKind::RulesetId => self.shelf.list_ids(),
            ArgumentKind::NamedRulesetOption => {
                let named_rules = self.shelf.find(arguments.first()?).ok()?;
                to_key_prefixes(list_option_keys(&named_rules))
            }
            ArgumentKind::CurrentRulesetOption => to_key_prefixes(list_option_keys(rules)),
            ArgumentKind::SideOrLibraryName => {
                let mut values = to_strings(Side::list_keywords());
                values.extend(self.list_library_names(prefix));
                values
            }
            ArgumentKind::LibraryNameAfterCopies => match arguments.first()?.parse::<u32>() {
                Ok(_) => self.list_library_names(prefix),
                Err(_) => return None,
            },
            ArgumentKind::KeyAssignment => to_key_prefixes(list_keys(rules)),
            ArgumentKind::KeyName => to_strings(list_keys(rules)),
            ArgumentKind::Combatant => self.list_combatant_names(),
            ArgumentKind::EligibleCombatant => {
                let action_kind = ActionKind::from_command_kind(kind)?;
                list_eligible_names(&build_gm_view(self.encounter), action_kind)
            }
            ArgumentKind::TiedCombatant => {
                let ties = build_gm_view(self.encounter).available.ties;
                ties.into_iter().flatten().map(|tied| tied.name).collect()
            }
            ArgumentKind::PendingRoller => {
                let rolls = build_gm_view(self.encounter).fight.pending_rolls;
                rolls.into_iter().map(|roll| roll.roller_name).collect()
            }
            ArgumentKind::RollTotal if rules.get_deck().is_some() => return None,
            ArgumentKind::RollTotal => to_key_prefixes([keywords::ROLL_TOTAL]),
            ArgumentKind::Placement => to_strings(Placement::list_keywords()),
            ArgumentKind::TargetOrDamageKey => self.list_damage_arguments(arguments),
            ArgumentKind::TargetOrEffect => self.list_effect_arguments(arguments),
            ArgumentKind::TargetOrAppliedEffect => self.list_clear_arguments(arguments),
            ArgumentKind::TargetOrSave => self.list_ask_arguments(arguments),
            ArgumentKind::CheckRoller
            | ArgumentKind::Attacker
            | ArgumentKind::CounterOwner
            | ArgumentKind::DyingCombatant => {
                list_subject_names(kind, &build_gm_view(self.encounter))?
            }
            ArgumentKind::CheckAnswer => list_check_answers(rules),
            ArgumentKind::AttackName => {
                let attacks = &self.find_first_combatant(arguments)?.attacks;
                attacks.iter().map(|attack| attack.name.clone()).collect()
            }
            ArgumentKind::TestName => {
                let combatant_id = self.resolve_combatant(arguments.first()?).ok()?;
                let modifiers = self
                    .encounter
                    .build_modifiers(combatant_id, Visibility::All);
                let tests = self.encounter.list_d20_tests(combatant_id, &modifiers);
                tests.into_iter().map(|test| test.keyword).collect()
            }
            ArgumentKind::CounterLabel => {
                let counters = &self.find_first_combatant(arguments)?.counters;
                counters
                    .iter()
                    .map(|counter| counter.label.clone())
                    .collect()
            }
            ArgumentKind::TimeUnit => to_strings(TimeUnit::list_keywords()),
            ArgumentKind::RestKind => to_strings(RestKind::list_keywords()),
            ArgumentKind::Amount => return None,
        })
    }

    fn find_first_combatant(&self, arguments: &[String]) -> Option<&Combatant> {
        let combatant_id = self.resolve_combatant(arguments.first()?).ok()?;
        self.encounter.find_combatant(combatant_id)
    }

    /// Lists the values of `key` in the command that `preceding_tokens` start.
    fn list_key_values(&self, preceding_tokens: &[String], key: &str) -> Option<Vec<String>> {
        let keyword = preceding_tokens.first();
        match keyword.and_then(|keyword| CommandKind::from_keyword(keyword)) {
            Some(CommandKind::Damage) => {
                Some(self.list_damage_key_values(DamageKey::find_variant(key)?))
            }
            Some(CommandKind::Effect) => {
                Some(self.list_effect_key_values(EffectKey::find_variant(key)?))
            }
            _ => CombatantKey::find_variant(key)
                .and_then(|combatant_key| self.list_combatant_key_values(combatant_key))
                .or_else(|| self.list_option_values(key)),
        }
    }

    /// Returns `None` for a key that takes a number or free text.
    fn list_combatant_key_values(&self, key: CombatantKey) -> Option<Vec<String>> {
        Some(match key {
            CombatantKey::With => to_strings(self.get_rules().list_source_names()),
            CombatantKey::Resist | CombatantKey::Vulnerable | CombatantKey::Immune => {
                self.get_rules().get_combat_rules().damage.types.clone()
            }
            CombatantKey::Owner => self.list_combatant_names(),
            CombatantKey::On | CombatantKey::Off => {
                let entries = self.get_rules().list_entries();
                entries.map(|entry| entry.name.clone()).collect()
            }
            CombatantKey::Hidden | CombatantKey::Surprised | CombatantKey::Out => {
                to_strings(["yes", "no"])
            }
            CombatantKey::Acts => to_strings(FixedPosition::list_keywords()),
            CombatantKey::Side => to_strings(Side::list_keywords()),
            CombatantKey::Bonus
            | CombatantKey::FlatAc
            | CombatantKey::Hp
            | CombatantKey::MaxHp
            | CombatantKey::Temp
            | CombatantKey::Ac
            | CombatantKey::Group
            | CombatantKey::Turns
            | CombatantKey::Note
            | CombatantKey::Count
            | CombatantKey::Name
            | CombatantKey::Dr
            | CombatantKey::FastHealing
            | CombatantKey::Regeneration
            | CombatantKey::Counter
            | CombatantKey::Attack
            | CombatantKey::Expires
            | CombatantKey::Alias => return None,
        })
    }

    fn list_option_values(&self, key: &str) -> Option<Vec<String>> {
        match TableOptionKey::find_variant(key) {
            Some(TableOptionKey::Auto) => Some(to_strings(AutoRollMode::list_keywords())),
            Some(TableOptionKey::NpcRolls) => Some(to_strings(NpcRolls::list_keywords())),
            Some(TableOptionKey::Secret) | None => {
                let is_option = list_option_keys(self.get_rules()).any(|option| option == key);
                is_option.then(|| to_strings(["on", "off"]))
            }
        }
    }

    fn list_library_names(&self, prefix: &str) -> Vec<String> {
        match self.library {
            Some(library) => library.list_names(prefix, self.get_rules().get_id(), MAX_COMPLETIONS),
            None => Vec::new(),
        }
    }
}

/// Splits `line` into its complete tokens, case-folded, and the token that is being typed.
fn split_partial_token(line: &str) -> (Vec<String>, Token) {
    let mut scanned_line = scan_line(line);
    let ends_in_token = scanned_line.has_unclosed_quote || !line.ends_with(char::is_whitespace);
    let last_token = if ends_in_token {
        scanned_line.tokens.pop()
    } else {
        None
    };
    let partial_token = last_token.unwrap_or(Token {
        start: line.len(),
        text: String::new(),
    });
    let complete_tokens = scanned_line
        .tokens
        .iter()
        .map(|token| strings::fold_case(&token.text))
        .collect();
    (complete_tokens, partial_token)
}

/// Selects and quotes the `candidates` that start with `prefix`, ignoring case.
fn select_matches(candidates: &[String], prefix: &str) -> impl Iterator<Item = String> {
    let folded_prefix = strings::fold_case(prefix);
    candidates
        .iter()
        .filter(move |candidate| strings::fold_case(candidate).starts_with(&folded_prefix))
        .take(MAX_COMPLETIONS)
        .map(|candidate| quote_token(candidate).into_owned())
}

/// A command that the view can offer is completed only while it is offered.
fn is_usable_now(kind: CommandKind, view: &GmView) -> bool {
    if kind == CommandKind::Choose {
        return !view.available.ties.is_empty();
    }
    if matches!(kind, CommandKind::Wait | CommandKind::Rest) {
        return matches!(view.fight.phase, Phase::Setup | Phase::Ended);
    }
    if let Some(names) = list_subject_names(kind, view) {
        return !names.is_empty();
    }
    ActionKind::from_command_kind(kind).is_none_or(|action_kind| {
        let actions = &view.available.actions;
        actions.iter().any(|action| action.kind == action_kind)
    })
}

/// Lists, in turn order, the combatants that have an available action of `action_kind`.
fn list_eligible_names(view: &GmView, action_kind: ActionKind) -> Vec<String> {
    let eligible_handles: FxHashSet<&str> = view
        .available
        .actions
        .iter()
        .filter(|action| action.kind == action_kind)
        .filter_map(|action| action.id.as_deref())
        .collect();
    view.order
        .iter()
        .filter(|row| row.turn == 1 && eligible_handles.contains(row.id.as_str()))
        .map(|row| row.name.clone())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fight, Seeded};

    fn build_fight() -> Fight {
        let mut fight = Fight::new();
        for line in [
            "rules pathfinder",
            "add pc Ana",
            "add enemy \"Old Orc\"",
            "start",
            "roll Ana 20",
            "roll Old 3",
            "delay",
        ] {
            fight.run(line, &mut Seeded::new(1)).unwrap();
        }
        fight
    }

    #[test]
    fn only_currently_valid_tokens_are_completed() {
        let fight = build_fight();
        let parser = CommandParser::for_gm(fight.encounter());
        let complete = |line| parser.complete_line(line).words;
        assert_eq!(complete("s"), ["set"]);
        assert_eq!(complete("go "), ["Ana"]);
        assert_eq!(complete("damage \"old o"), ["\"Old Orc\""]);
        assert_eq!(complete("set Ana with=deafe"), ["with=Deafened"]);
        assert!(complete("trigger ").is_empty());
    }

    #[test]
    fn player_gets_no_completions() {
        let fight = build_fight();
        let parser = CommandParser::for_player(fight.encounter());
        assert_eq!(parser.complete_line("damage "), Completions::default());
    }
}

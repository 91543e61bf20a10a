//! Parses saves, and the arguments of `ask` and `check`.

use super::name_resolution::NameScope;
use super::parser::{CommandParser, ParseResult};
use super::roll_input::{parse_faces, parse_total};
use super::values::{KeywordEnum, parse_number, reject_keyword};
use crate::encounter::{
    CheckAnswer, CheckOutcome, Command, Refusal, SaveRequest, Visibility, return_error,
};
use crate::rules::Ruleset;
use crate::strings;
use crate::syntax::keywords;

impl CommandParser<'_> {
    pub(super) fn parse_ask(&self, arguments: &[String]) -> ParseResult {
        let (tokens, dc) = split_trailing_dc(arguments)?;
        let Some((save_text, names @ [_, ..])) = tokens.split_last() else {
            return Ok(None);
        };
        let target_ids = self.resolve_names(names, NameScope::Combatants)?;
        let rules = self.get_rules();
        let (kind, dc) = if save_text.contains(':') && dc.is_none() {
            let save = parse_save_request(rules, save_text)?;
            (save.kind, Some(save.dc))
        } else {
            (parse_save_kind(rules, save_text)?, dc)
        };
        Ok(Some(Command::Ask {
            target_ids,
            kind,
            dc,
        }))
    }

    pub(super) fn parse_check(&self, arguments: &[String]) -> ParseResult {
        let [name, answer_tokens @ ..] = arguments else {
            return Ok(None);
        };
        Ok(Some(Command::Check {
            combatant_id: self.resolve_combatant(name)?,
            answer: parse_check_answer(answer_tokens)?,
            scope: Visibility::All,
        }))
    }
}

/// Removes `dc=N`, `DC N` or `N` from the end of `tokens`.
fn split_trailing_dc(tokens: &[String]) -> Result<(&[String], Option<i32>), Refusal> {
    let Some((last_token, leading_tokens)) = tokens.split_last() else {
        return Ok((tokens, None));
    };
    if let Some((key, value)) = last_token.split_once('=') {
        if !strings::equals_ignore_case(key, keywords::ASK_DC) {
            return_error!(UnknownWord, "`ask` has no key `{key}`; did you mean `dc`?");
        }
        return Ok((leading_tokens, Some(parse_number("`dc`", value)?)));
    }
    let Some(dc) = strings::parse_integer(last_token) else {
        return Ok((tokens, None));
    };
    match leading_tokens {
        [other_tokens @ .., keyword] if keyword.eq_ignore_ascii_case(keywords::ASK_DC) => {
            Ok((other_tokens, Some(dc)))
        }
        _ => Ok((leading_tokens, Some(dc))),
    }
}

/// Parses `KIND:DC`.
pub(super) fn parse_save_request(rules: &Ruleset, text: &str) -> Result<SaveRequest, Refusal> {
    let (kind, dc) = text.split_once(':').unwrap_or((text, ""));
    let kind = parse_save_kind(rules, kind)?;
    let dc = strings::fold_case(dc.trim());
    if dc.is_empty() {
        return_error!(BadValue, "`save` takes KIND:DC, such as {kind}:15");
    }
    let dc = parse_number("a DC", dc.trim_start_matches(keywords::ASK_DC))?;
    Ok(SaveRequest { kind, dc })
}

/// Returns the key of the save that `text` names by its key, its stat or a prefix of its label.
pub(super) fn parse_save_kind(rules: &Ruleset, text: &str) -> Result<String, Refusal> {
    let saves = &rules.get_combat_rules().saves;
    if saves.is_empty() {
        return_error!(UnknownWord, "{} has no saves", rules.get_name());
    }
    let folded_text = strings::fold_case(text.trim());
    let mut prefix_matches = Vec::new();
    for (kind, save) in saves {
        if strings::equals_ignore_case(kind, &folded_text) || save.stat == folded_text {
            return Ok(kind.clone());
        }
        if !folded_text.is_empty() && strings::fold_case(&save.label).starts_with(&folded_text) {
            prefix_matches.push(kind);
        }
    }
    if let [kind] = prefix_matches[..] {
        return Ok(kind.clone());
    }
    return_error!(
        UnknownWord,
        "a save in {} is {}, not `{text}`{}",
        rules.get_name(),
        strings::format_list(saves.keys(), "or"),
        strings::format_suggestions(text, saves.keys().map(String::as_str))
    )
}

fn parse_check_answer(tokens: &[String]) -> Result<CheckAnswer, Refusal> {
    let Some(first_token) = tokens.first() else {
        return Ok(CheckAnswer::Program);
    };
    if let [token] = tokens
        && let Some((key, value)) = token.split_once('=')
    {
        return parse_total(key, value).map(CheckAnswer::Total);
    }
    if !first_token.starts_with(char::is_alphabetic) {
        return parse_faces(tokens).map(CheckAnswer::Faces);
    }
    let text = tokens.join(" ");
    let keyword = strings::fold_case(&text)
        .replace([' ', '_'], "-")
        .replace("crit-", "critical-")
        .replace("success", "pass")
        .replace("failure", "fail");
    match CheckOutcome::find_variant(&keyword) {
        Some(outcome) => Ok(CheckAnswer::Outcome(outcome)),
        None if keyword == keywords::CHECK_SKIP => Ok(CheckAnswer::Skip),
        None => reject_keyword("`check`", &text, &list_check_answers()),
    }
}

/// Lists the forms of the argument of `check`, for an error message.
fn list_check_answers() -> Vec<&'static str> {
    let mut answers = vec!["a die's face", "total=N"];
    answers.extend(CheckOutcome::list_keywords().into_iter().rev());
    answers.push(keywords::CHECK_SKIP);
    answers
}

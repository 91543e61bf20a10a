//! Parses a line into a [`Command`].

use std::sync::Arc;

use super::combatant_keys::{parse_edits, parse_removals};
use super::definition::define_entry;
use super::name_resolution::NameScope;
use super::parser::{CommandParser, ParseResult};
use super::roll_input::parse_roll_input;
use super::table_options::parse_settings;
use super::time::{parse_rest, parse_wait};
use super::values::{KeywordEnum, parse_amount, parse_number};
use crate::dice::Roller;
use crate::encounter::{
    CombatantEdit, CombatantId, Command, Event, Fight, GoTiming, LowerTarget, Placement, Refusal,
    return_error,
};
use crate::rules::Ruleset;
use crate::strings;
use crate::syntax::{CommandKind, keywords, tokenize_line};
use crate::view::Audience;

type EditParser = fn(&Ruleset, &[String]) -> Result<Vec<CombatantEdit>, Refusal>;

impl Fight {
    /// Parses `line` as the GM, with the built-in rulesets, and applies it. Returns the events,
    /// which are empty for a comment or a blank line.
    ///
    /// # Errors
    ///
    /// Fails if `line` cannot be parsed or the rules refuse it. The fight is then unchanged.
    pub fn run(&mut self, line: &str, roller: &mut dyn Roller) -> Result<&[Event], Refusal> {
        match CommandParser::for_gm(self.encounter()).parse_line(line)? {
            Some(command) => self.apply(&command, roller),
            None => Ok(&[]),
        }
    }
}

impl CommandParser<'_> {
    /// Parses `line`. Returns `None` for a comment or a blank line.
    ///
    /// # Errors
    ///
    /// Fails if `line` is malformed, if it names a command, key or combatant that is unknown to
    /// the parser's audience, or if a player gives arguments to a GM-only command.
    pub fn parse_line(&self, line: &str) -> Result<Option<Command>, Refusal> {
        let tokens = tokenize_line(line)?;
        let Some((keyword, arguments)) = tokens.split_first() else {
            return Ok(None);
        };
        let kind = parse_command_kind(self.get_rules(), keyword)?;
        // Parsing these arguments could reveal the contents of the shelf or the library. GM-only
        // commands that take no arguments are refused by `authorize_command`.
        if self.audience == Audience::Table
            && kind.is_gm_only()
            && kind.get_argument_syntax().is_some()
        {
            return_error!(Forbidden, "only the GM can do that");
        }
        if let Some(command) = self.parse_arguments(kind, arguments)? {
            return Ok(Some(command));
        }
        let usage = kind.format_usage();
        if arguments.len() > 1 {
            return_error!(
                Syntax,
                "write it as `{usage}`; a name with spaces needs \"quotes\""
            );
        }
        return_error!(Syntax, "write it as `{usage}`")
    }

    fn parse_arguments(&self, kind: CommandKind, arguments: &[String]) -> ParseResult {
        let without_arguments = |command| Ok(arguments.is_empty().then_some(command));
        match kind {
            CommandKind::Rules => self.parse_rules(arguments),
            CommandKind::Option => self.parse_option(arguments),
            CommandKind::Add => self.parse_add(arguments),
            CommandKind::Set => self.parse_set(arguments, parse_edits),
            CommandKind::Unset => self.parse_set(arguments, parse_removals),
            CommandKind::Define => self.parse_define(arguments),
            CommandKind::Remove => self.parse_single_name(arguments, Command::Remove),
            CommandKind::Rename => self.parse_rename(arguments),
            CommandKind::Move => self.parse_move(arguments),
            CommandKind::Start => without_arguments(Command::Start),
            CommandKind::Roll | CommandKind::Draw => self.parse_roll(arguments),
            CommandKind::Shuffle => without_arguments(Command::Shuffle),
            CommandKind::Reroll => self.parse_reroll(arguments),
            CommandKind::Choose => self.parse_choose(arguments),
            CommandKind::Next => without_arguments(Command::Next),
            CommandKind::Act => without_arguments(Command::Act),
            CommandKind::Pass | CommandKind::Delay | CommandKind::Hold => {
                without_arguments(Command::Hold)
            }
            CommandKind::Go => self.parse_go(arguments),
            CommandKind::Ready => Ok(Some(Command::Ready(arguments.join(" ")))),
            CommandKind::Trigger => self.parse_single_name(arguments, Command::Trigger),
            CommandKind::Lower => self.parse_lower(arguments),
            CommandKind::Swap => self.parse_swap(arguments),
            CommandKind::Spend => self.parse_spend(arguments),
            CommandKind::Damage => self.parse_damage(arguments),
            CommandKind::Heal => self.parse_heal(arguments),
            CommandKind::Temp => self.parse_temp(arguments),
            CommandKind::Effect => self.parse_effect(arguments),
            CommandKind::Clear => self.parse_clear(arguments),
            CommandKind::Ask => self.parse_ask(arguments),
            CommandKind::Check => self.parse_check(arguments),
            CommandKind::Attack => self.parse_attack(arguments),
            CommandKind::Test => self.parse_test(arguments),
            CommandKind::Stabilize => self.parse_single_name(arguments, Command::Stabilize),
            CommandKind::Use => self.parse_use(arguments),
            CommandKind::Dice => parse_dice(arguments),
            CommandKind::Wait => parse_wait(arguments),
            CommandKind::Rest => parse_rest(arguments),
            CommandKind::Undo => without_arguments(Command::Undo),
            CommandKind::Redo => without_arguments(Command::Redo),
            CommandKind::End => without_arguments(Command::End),
        }
    }

    fn parse_rules(&self, arguments: &[String]) -> ParseResult {
        let [ruleset_id, option_tokens @ ..] = arguments else {
            return Ok(None);
        };
        let mut ruleset = self.shelf.find(ruleset_id)?;
        // Selecting the current game again keeps the entries that `define` added to it.
        if ruleset.get_id() == self.get_rules().get_id()
            && let Some(extended_ruleset) = ruleset.with_custom_entries_from(self.get_rules())
        {
            ruleset = Arc::new(extended_ruleset);
        }
        let settings = parse_settings(&ruleset, option_tokens)?;
        Ok(Some(Command::Rules { ruleset, settings }))
    }

    fn parse_option(&self, arguments: &[String]) -> ParseResult {
        if arguments.is_empty() {
            return Ok(None);
        }
        let settings = parse_settings(self.get_rules(), arguments)?;
        Ok(Some(Command::Options(settings)))
    }

    fn parse_set(&self, arguments: &[String], parse_keys: EditParser) -> ParseResult {
        let Some((name, key_tokens @ [_, ..])) = arguments.split_first() else {
            return Ok(None);
        };
        Ok(Some(Command::Set {
            combatant_id: self.resolve_combatant(name)?,
            edits: self.resolve_owners(parse_keys(self.get_rules(), key_tokens)?)?,
        }))
    }

    fn parse_define(&self, arguments: &[String]) -> ParseResult {
        let Some((entry_name, key_tokens @ [_, ..])) = arguments.split_first() else {
            return Ok(None);
        };
        let ruleset = define_entry(self.get_rules(), entry_name, key_tokens)?;
        Ok(Some(Command::Define(Arc::new(ruleset))))
    }

    fn parse_single_name(
        &self,
        arguments: &[String],
        build_command: fn(CombatantId) -> Command,
    ) -> ParseResult {
        let [name] = arguments else {
            return Ok(None);
        };
        Ok(Some(build_command(self.resolve_combatant(name)?)))
    }

    fn parse_rename(&self, arguments: &[String]) -> ParseResult {
        let [name, new_name] = arguments else {
            return Ok(None);
        };
        Ok(Some(Command::Set {
            combatant_id: self.resolve_combatant(name)?,
            edits: vec![CombatantEdit::Name(new_name.clone())],
        }))
    }

    fn parse_move(&self, arguments: &[String]) -> ParseResult {
        let [name, placement, other_name] = arguments else {
            return Ok(None);
        };
        let placement = Placement::parse_variant("`move`", placement)?;
        Ok(Some(Command::Move {
            combatant_id: self.resolve_combatant(name)?,
            placement,
            other_id: self.resolve_combatant(other_name)?,
        }))
    }

    fn parse_roll(&self, arguments: &[String]) -> ParseResult {
        let [name, input_tokens @ ..] = arguments else {
            return Ok(Some(Command::RollAll(None)));
        };
        Ok(Some(Command::Roll {
            combatant_id: self.resolve_roller(name)?,
            input: parse_roll_input(self.get_rules(), input_tokens)?,
        }))
    }

    fn parse_reroll(&self, arguments: &[String]) -> ParseResult {
        let [name] = arguments else {
            return Ok(None);
        };
        Ok(Some(Command::Reroll(self.resolve_roller(name)?)))
    }

    fn parse_choose(&self, arguments: &[String]) -> ParseResult {
        let [_, _, ..] = arguments else {
            return Ok(None);
        };
        let roller_ids = self.resolve_names(arguments, NameScope::CombatantsAndGroups)?;
        Ok(Some(Command::Choose(roller_ids)))
    }

    fn parse_go(&self, arguments: &[String]) -> ParseResult {
        let (name, timing) = match arguments {
            [name] => (name, GoTiming::Now),
            [name, keyword] if keyword.eq_ignore_ascii_case(keywords::GO_NEXT) => {
                (name, GoTiming::Next)
            }
            _ => return Ok(None),
        };
        Ok(Some(Command::Go {
            combatant_id: self.resolve_combatant(name)?,
            timing,
        }))
    }

    fn parse_lower(&self, arguments: &[String]) -> ParseResult {
        match arguments {
            [name, count] => Ok(Some(Command::Lower {
                combatant_id: self.resolve_combatant(name)?,
                target: LowerTarget::To(parse_number("`lower`", count)?),
            })),
            [name, keyword, other_name] if keyword.eq_ignore_ascii_case(keywords::LOWER_AFTER) => {
                Ok(Some(Command::Lower {
                    combatant_id: self.resolve_combatant(name)?,
                    target: LowerTarget::After(self.resolve_combatant(other_name)?),
                }))
            }
            _ => Ok(None),
        }
    }

    fn parse_swap(&self, arguments: &[String]) -> ParseResult {
        match arguments {
            [other_name] => Ok(Some(Command::Swap {
                other_id: self.resolve_combatant(other_name)?,
                count: None,
            })),
            [other_name, count] => Ok(Some(Command::Swap {
                other_id: self.resolve_combatant(other_name)?,
                count: Some(parse_number("`swap`", count)?),
            })),
            _ => Ok(None),
        }
    }

    fn parse_spend(&self, arguments: &[String]) -> ParseResult {
        let [name, points] = arguments else {
            return Ok(None);
        };
        Ok(Some(Command::Spend {
            combatant_id: self.resolve_combatant(name)?,
            points: parse_number("`spend`", points)?,
        }))
    }

    fn parse_attack(&self, arguments: &[String]) -> ParseResult {
        let mut arguments = arguments;
        let mut roll_number = None;
        if let [_, _, .., last_token] = arguments
            && let Some((key, value)) = last_token.split_once('=')
            && key.eq_ignore_ascii_case(keywords::ATTACK_ROLL)
        {
            roll_number = Some(usize::try_from(parse_number("`roll`", value)?).unwrap_or(0));
            arguments = &arguments[..arguments.len() - 1];
        }
        let (name, attack_name, target_name) = match arguments {
            [name, attack_name] => (name, attack_name, None),
            [name, attack_name, target_name] => (name, attack_name, Some(target_name)),
            _ => return Ok(None),
        };
        Ok(Some(Command::Attack {
            combatant_id: self.resolve_combatant(name)?,
            attack_name: attack_name.clone(),
            roll_number,
            target_id: target_name
                .map(|name| self.resolve_combatant(name))
                .transpose()?,
        }))
    }

    fn parse_test(&self, arguments: &[String]) -> ParseResult {
        let [name, words @ ..] = arguments else {
            return Ok(None);
        };
        if words.is_empty() {
            return Ok(None);
        }
        Ok(Some(Command::Test {
            combatant_id: self.resolve_combatant(name)?,
            test_name: words.join(" "),
        }))
    }

    fn parse_use(&self, arguments: &[String]) -> ParseResult {
        let (name, label, use_count) = match arguments {
            [name, label] => (name, label, 1),
            [name, label, count] if !count.starts_with(char::is_alphabetic) => {
                (name, label, parse_number("`use`", count)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(Command::Use {
            combatant_id: self.resolve_combatant(name)?,
            label: label.clone(),
            use_count,
        }))
    }
}

fn parse_dice(arguments: &[String]) -> ParseResult {
    if arguments.is_empty() {
        return Ok(None);
    }
    Ok(Some(Command::Dice {
        amount: parse_amount("`dice`", &arguments.join(" "))?,
        roller_id: None,
    }))
}

/// Parses `keyword` as a command that exists in `rules`.
fn parse_command_kind(rules: &Ruleset, keyword: &str) -> Result<CommandKind, Refusal> {
    let Some(kind) = CommandKind::from_keyword(keyword) else {
        let keywords = CommandKind::list_available(rules).map(CommandKind::get_keyword);
        return_error!(
            UnknownWord,
            "there is no command `{keyword}`{}",
            strings::format_suggestions(keyword, keywords)
        )
    };
    if kind.is_available(rules) {
        return Ok(kind);
    }
    let ruleset_name = rules.get_name();
    if let CommandKind::Pass | CommandKind::Delay | CommandKind::Hold = kind
        && let Some(hold_kind) = CommandKind::for_hold(rules)
    {
        return_error!(
            UnknownWord,
            "{ruleset_name} has no `{keyword}`; did you mean `{hold_kind}`?"
        );
    }
    return_error!(UnknownWord, "{ruleset_name} has no `{keyword}`")
}

//! Parses the arguments of `add`: an inline combatant, or an item of the library.

use super::combatant_keys::{parse_edits, parse_token};
use super::creature_format::format_stat_block;
use super::library_query::{LibraryQuery, parse_multiplier};
use super::parser::{CommandParser, LibraryLookup};
use super::stat_block_parser::parse_stat_block;
use super::values::KeywordEnum;
use crate::creature::{Creature, GroupMember, LibraryContent, StatBlock};
use crate::dice::Amount;
use crate::encounter::{Command, Refusal, return_error};
use crate::rules::Side;
use crate::strings;
use crate::syntax::{CommandKind, format_key, keywords, tokenize_line};

/// The arguments of `add`, with any library name resolved.
struct AddArguments {
    content: LibraryContent,
    copies: Option<Amount>,
    /// The `KEY=VALUE` tokens, which are applied after the stat blocks of `content`.
    key_tokens: Vec<String>,
}

impl CommandParser<'_> {
    /// Returns `None` if `tokens` do not match the command's usage.
    pub(super) fn parse_add(&self, tokens: &[String]) -> Result<Option<Command>, Refusal> {
        let Some(arguments) = self.parse_add_arguments(tokens)? else {
            return Ok(None);
        };
        let rules = self.get_rules();
        let extra_edits = self.resolve_owners(parse_edits(rules, &arguments.key_tokens)?)?;
        let mut members = list_requested_members(&arguments)?;
        if let LibraryContent::Creature(_) = arguments.content {
            return Ok(self.build_add_commands(&members, &extra_edits)?.pop());
        }
        self.remove_present_members(&mut members);
        let mut commands = self.build_add_commands(&members, &extra_edits)?;
        if commands.is_empty() {
            let group_name = arguments.content.get_name();
            return_error!(
                NameTaken,
                "everyone in {group_name} is in the fight already"
            );
        }
        if let LibraryContent::Group(group) = &arguments.content
            && !group.is_party()
        {
            commands.push(Command::NameFight(group.name.clone()));
        }
        Ok(Some(Command::Batch(commands)))
    }

    /// Parses `line`, the arguments of `add` with or without that keyword, into members to save.
    /// A blank line has no members.
    ///
    /// # Errors
    ///
    /// Fails if `line` is malformed, if it names no library item, or if one of its keys is invalid
    /// in the current ruleset and in every ruleset of the shelf.
    pub fn parse_group_members(&self, line: &str) -> Result<Vec<GroupMember>, Refusal> {
        let arguments = match self.find_exactly_named_item(line)? {
            Some(arguments) => Some(arguments),
            None => self.parse_member_arguments(line)?,
        };
        let Some(arguments) = arguments else {
            return Ok(Vec::new());
        };
        let mut members = list_requested_members(&arguments)?;
        for token in &arguments.key_tokens {
            self.validate_key_in_any_ruleset(token)?;
        }
        for member in &mut members {
            append_keys(&mut member.creature.stat_block, &arguments.key_tokens);
        }
        Ok(members)
    }

    /// Returns the library item whose whole name `line` has in front of its keys. The name is not
    /// tokenized, because it can start with a side ("Enemy Archer") or hold a `#` ("Guard #2").
    fn find_exactly_named_item(&self, line: &str) -> Result<Option<AddArguments>, Refusal> {
        let Some(library) = self.library else {
            return Ok(None);
        };
        let keys_start = match line.split_once('=') {
            Some((head, _)) => head.rfind(char::is_whitespace).unwrap_or(0),
            None => line.len(),
        };
        let (name_text, key_text) = line.split_at(keys_start);
        let mut tokens: Vec<String> = name_text.split_whitespace().map(String::from).collect();
        let name = LibraryQuery::from_tokens(&tokens).name;
        let is_same_name = |other: &String| strings::equals_ignore_case(other, &name);
        let first_names = library.list_names(&name, self.get_rules().get_id(), 1);
        if !first_names.iter().any(is_same_name) {
            return Ok(None);
        }
        tokens.extend(tokenize_line(key_text)?);
        self.find_library_item(library, &tokens).map(Some)
    }

    /// Returns `None` if `line` is blank.
    fn parse_member_arguments(&self, line: &str) -> Result<Option<AddArguments>, Refusal> {
        let tokens = tokenize_line(line)?;
        let tokens = match tokens.as_slice() {
            [keyword, arguments @ ..]
                if CommandKind::from_keyword(keyword) == Some(CommandKind::Add) =>
            {
                arguments
            }
            arguments => arguments,
        };
        if tokens.is_empty() {
            return Ok(None);
        }
        let Some(arguments) = self.parse_add_arguments(tokens)? else {
            return_error!(
                Syntax,
                "write it as `enemy NAME [xN] [KEY=VALUE]...`, or as `[N] NAME` from the library"
            )
        };
        Ok(Some(arguments))
    }

    /// Returns `None` if `tokens` match neither form of `add`.
    fn parse_add_arguments(&self, tokens: &[String]) -> Result<Option<AddArguments>, Refusal> {
        let [first_token, other_tokens @ ..] = tokens else {
            return Ok(None);
        };
        let side_error = match Side::parse_variant("`add`", first_token) {
            Ok(side) => return Ok(parse_inline_creature(side, other_tokens)),
            Err(error) => error,
        };
        let Some(library) = self.library else {
            return Err(side_error);
        };
        match self.find_library_item(library, tokens) {
            Ok(arguments) => Ok(Some(arguments)),
            // `add enmy Orc` is more likely a misspelled side than a missing library item.
            Err(_) if !other_tokens.is_empty() && is_similar_to_side(first_token) => {
                Err(side_error)
            }
            Err(library_error) => Err(library_error),
        }
    }

    fn find_library_item(
        &self,
        library: &dyn LibraryLookup,
        tokens: &[String],
    ) -> Result<AddArguments, Refusal> {
        let query = LibraryQuery::from_tokens(tokens);
        Ok(AddArguments {
            content: library.find_content(&query.name, self.get_rules().get_id())?,
            // `add 1 goblin` adds "Goblin", not "Goblin 1".
            copies: query
                .copies
                .filter(|copies| copies.get_constant() != Some(1)),
            key_tokens: query.keys,
        })
    }

    /// Reports the error of the current ruleset if no ruleset accepts `token`.
    fn validate_key_in_any_ruleset(&self, token: &str) -> Result<(), Refusal> {
        let Err(error) = parse_token(self.get_rules(), token) else {
            return Ok(());
        };
        for rules in self.shelf.list_rulesets() {
            if parse_token(&rules, token).is_ok() {
                return Ok(());
            }
        }
        Err(error)
    }
}

/// Parses `NAME [xN] [KEY=VALUE]...`. Returns `None` if the name is missing or `xN` is repeated.
fn parse_inline_creature(side: Side, tokens: &[String]) -> Option<AddArguments> {
    let (name, other_tokens) = tokens.split_first()?;
    let mut copies = None;
    let mut key_tokens = Vec::new();
    for token in other_tokens {
        match parse_multiplier(token) {
            Some(_) if copies.is_some() => return None,
            Some(count) => copies = Some(count),
            None => key_tokens.push(token.clone()),
        }
    }
    let creature = Creature {
        name: name.clone(),
        side,
        stat_block: StatBlock::default(),
    };
    Some(AddArguments {
        content: LibraryContent::Creature(creature),
        copies,
        key_tokens,
    })
}

fn is_similar_to_side(token: &str) -> bool {
    !strings::find_similar(token, Side::list_keywords()).is_empty()
}

fn list_requested_members(arguments: &AddArguments) -> Result<Vec<GroupMember>, Refusal> {
    match &arguments.content {
        LibraryContent::Creature(creature) => Ok(vec![GroupMember {
            creature: creature.clone(),
            copies: arguments.copies.clone(),
        }]),
        LibraryContent::Group(group) if arguments.copies.is_some() => {
            return_error!(BadValue, "{} is added whole, with no number", group.name)
        }
        LibraryContent::Group(group) => Ok(group.members.clone()),
    }
}

/// Adds `key_tokens` to `block`: as its own keys if it has none, and otherwise as an override.
/// The block is parsed from the joined text so that both parts keep their spelling.
fn append_keys(block: &mut StatBlock, key_tokens: &[String]) {
    if key_tokens.is_empty() {
        return;
    }
    let mut parts = Vec::new();
    if !block.is_empty() {
        parts.push(format_stat_block(block));
        parts.push(keywords::SEPARATOR.into());
    }
    for token in key_tokens {
        parts.push(match token.split_once('=') {
            Some((key, value)) => format_key(strings::fold_case(key), value),
            None => strings::fold_case(token),
        });
    }
    let details = block.details.take();
    *block = parse_stat_block(&parts.join(" "));
    block.set_details(details);
}

//! Parsing and validating an item that the GM has typed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::Result;
use super::item::LibraryItem;
use super::lookup::run_with_lookup;
use super::name::validate_display_name;
use super::replacement::{find_replaced_content, inherit_details};
use crate::creature::{Creature, CreatureGroup, Details, GroupMember, LibraryContent};
use crate::dice::Seeded;
use crate::encounter::{Command, Fight, Refusal, return_error};
use crate::language::CommandParser;
use crate::limits::MAX_COMBATANTS;
use crate::rules::{BuiltIn, Ruleset, Shelf, Side};
use crate::store::{ItemId, Store, TableId};
use crate::strings::format_suggestions;
use crate::syntax::quote_token;

/// The dice of the validation fight affect nothing that is saved, so any seed will do.
const VALIDATION_SEED: u64 = 0;

/// A creature, a party or an encounter, as the HTTP API takes it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LibraryItemInput {
    pub name: String,
    /// The id of the item's ruleset. The default is [`BuiltIn::DEFAULT_RULESET_ID`].
    pub rules: Option<String>,
    /// For a creature, its side. The default is [`Side::Enemy`].
    pub side: Option<Side>,
    /// For a creature, its `KEY=VALUE` arguments as `add` takes them.
    pub keys: String,
    /// For a creature, the rest of its stat block. By default, a replaced creature's is kept.
    pub details: Option<Arc<Details>>,
    /// For a party or an encounter, the arguments of one `add` command on each line.
    pub members: Option<String>,
    /// For an encounter, the table that it belongs to. The default is all tables.
    pub table: Option<TableId>,
}

impl LibraryItemInput {
    /// Builds an item with no source. Members can refer to the library in `store`.
    pub(crate) fn parse_item(&self, store: &Store) -> Result<LibraryItem> {
        self.parse_over(store, None)
    }

    /// Builds the item that replaces `item_id`, with the details that keys cannot express.
    pub(crate) fn parse_replacement(&self, store: &Store, item_id: ItemId) -> Result<LibraryItem> {
        self.parse_over(store, find_replaced_content(store, item_id)?.as_ref())
    }

    fn parse_over(&self, store: &Store, replaced: Option<&LibraryContent>) -> Result<LibraryItem> {
        let ruleset_directory = store.get_ruleset_directory();
        let ruleset_id = self.rules.as_deref().unwrap_or(BuiltIn::DEFAULT_RULESET_ID);
        let ruleset = ruleset_directory.find(ruleset_id).map_err(Refusal::from)?;
        let empty_fight = create_empty_fight(Arc::clone(&ruleset))?;
        let mut content = run_with_lookup(store, self.table, |lookup| {
            let parser = CommandParser::for_gm(empty_fight.encounter())
                .with_shelf(&ruleset_directory)
                .with_library(lookup);
            self.parse_content(&parser)
        })?;
        if let Some(replaced) = replaced {
            inherit_details(&mut content, replaced);
        }
        if let LibraryContent::Creature(creature) = &mut content {
            if self.details.is_some() {
                creature.stat_block.set_details(self.details.clone());
            }
            check_hit_points(creature)?;
            check_entries(creature, replaced, &ruleset, &ruleset_directory)?;
        }
        check_content_can_be_added(&content, empty_fight)?;
        Ok(LibraryItem {
            ruleset_id: ruleset.get_id().to_owned(),
            source: String::new(),
            table_id: self.table,
            content,
        })
    }

    fn parse_content(
        &self,
        parser: &CommandParser<'_>,
    ) -> std::result::Result<LibraryContent, Refusal> {
        let name = validate_display_name(&self.name)?;
        if let Some(member_lines) = &self.members {
            return build_group_content(CreatureGroup {
                name: name.to_owned(),
                members: parse_member_lines(parser, member_lines)?,
            });
        }
        let side = self.side.unwrap_or(Side::Enemy);
        let line = format!("{side} {} {}", quote_token(name), self.keys);
        match parser.parse_group_members(&line)?.pop() {
            Some(GroupMember {
                creature,
                copies: None,
            }) => Ok(LibraryContent::Creature(creature)),
            _ => return_error!(
                BadValue,
                "a creature is kept once; say how many when you add it"
            ),
        }
    }
}

/// A fight accepts a combatant that is already dying, but no creature starts that way.
fn check_hit_points(creature: &Creature) -> std::result::Result<(), Refusal> {
    if let Some(hit_points @ ..0) = creature.stat_block.hit_points.current {
        return_error!(BadValue, "hit points are 0 or more, not {hit_points}");
    }
    Ok(())
}

/// Refuses an entry that no game has, unless the `replaced` item has it too.
fn check_entries(
    creature: &Creature,
    replaced: Option<&LibraryContent>,
    ruleset: &Ruleset,
    shelf: &dyn Shelf,
) -> std::result::Result<(), Refusal> {
    let old_entries = match replaced {
        Some(LibraryContent::Creature(old)) => old.stat_block.entries.as_slice(),
        _ => &[],
    };
    for name in &creature.stat_block.entries {
        let has_entry = |rules: &Ruleset| rules.find_source_name(name).is_some();
        if has_entry(ruleset) || old_entries.contains(name) {
            continue;
        }
        if !shelf.list_rulesets().iter().any(|rules| has_entry(rules)) {
            let suggestions = format_suggestions(name, ruleset.list_source_names());
            return_error!(
                UnknownWord,
                "{} has no entry `{name}`{suggestions}",
                ruleset.get_name()
            );
        }
    }
    Ok(())
}

/// Wraps `group` for saving, and refuses it if it has no members.
pub(super) fn build_group_content(
    group: CreatureGroup,
) -> std::result::Result<LibraryContent, Refusal> {
    if group.members.is_empty() {
        return_error!(BadValue, "there is nobody to save in {}", group.name);
    }
    Ok(LibraryContent::Group(group))
}

fn parse_member_lines(
    parser: &CommandParser<'_>,
    member_lines: &str,
) -> std::result::Result<Vec<GroupMember>, Refusal> {
    let mut members = Vec::new();
    for (line_number, line) in (1..).zip(member_lines.lines()) {
        let line_members = parser
            .parse_group_members(line)
            .map_err(|refusal| Refusal {
                code: refusal.code,
                message: format!("line {line_number}: {refusal}"),
            })?;
        members.extend(line_members);
        if members.len() > MAX_COMBATANTS {
            return_error!(
                Limit,
                "an encounter holds at most {MAX_COMBATANTS} combatants"
            );
        }
    }
    Ok(members)
}

pub(super) fn create_empty_fight(ruleset: Arc<Ruleset>) -> std::result::Result<Fight, Refusal> {
    let command = Command::Rules {
        ruleset,
        settings: Vec::new(),
    };
    let mut fight = Fight::new();
    fight.apply(&command, &mut Seeded::new(VALIDATION_SEED))?;
    Ok(fight)
}

/// Adds `content` to `empty_fight`, so that it is refused now and not in the middle of a game.
pub(super) fn check_content_can_be_added(
    content: &LibraryContent,
    mut empty_fight: Fight,
) -> std::result::Result<(), Refusal> {
    let parser = CommandParser::for_gm(empty_fight.encounter());
    let commands = parser.build_add_commands(&content.list_members(), &[])?;
    empty_fight.apply(&Command::Batch(commands), &mut Seeded::new(VALIDATION_SEED))?;
    Ok(())
}

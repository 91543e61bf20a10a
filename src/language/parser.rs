//! The context in which a line is parsed.

use crate::creature::LibraryContent;
use crate::encounter::{Combatant, CombatantId, Command, Encounter, Refusal};
use crate::rules::{BuiltIn, Ruleset, Shelf};
use crate::view::Audience;

/// The result of parsing a command's arguments. `Ok(None)` means that they do not match the
/// command's usage, which [`CommandParser::parse_line`] then reports.
pub(super) type ParseResult = Result<Option<Command>, Refusal>;

/// The source of the creatures that a line such as `add 3 goblins` names.
pub trait LibraryLookup {
    /// Finds the item called `name`. Among items of the same name, one that was saved for
    /// `ruleset_id` is preferred.
    ///
    /// # Errors
    ///
    /// Fails if `name` matches no item or several, or if the library cannot be read.
    fn find_content(&self, name: &str, ruleset_id: &str) -> Result<LibraryContent, Refusal>;

    /// Lists at most `limit` item names that start with `prefix`, for a fight under `ruleset_id`.
    fn list_names(&self, prefix: &str, ruleset_id: &str, limit: usize) -> Vec<String>;
}

/// Parses and completes lines against one encounter, as one audience sees it.
#[derive(Clone, Copy)]
pub struct CommandParser<'a> {
    pub(super) encounter: &'a Encounter,
    pub(super) audience: Audience,
    pub(super) shelf: &'a dyn Shelf,
    pub(super) library: Option<&'a dyn LibraryLookup>,
}

impl<'a> CommandParser<'a> {
    /// Creates a parser that resolves the name of any combatant.
    pub fn for_gm(encounter: &'a Encounter) -> Self {
        Self {
            encounter,
            audience: Audience::Gm,
            shelf: &BuiltIn,
            library: None,
        }
    }

    /// Creates a parser that neither resolves nor suggests a hidden combatant, or the true name of
    /// one that has an alias.
    pub fn for_player(encounter: &'a Encounter) -> Self {
        Self {
            audience: Audience::Table,
            ..Self::for_gm(encounter)
        }
    }

    /// Makes `rules ID` search `shelf` in place of the built-in rulesets.
    pub fn with_shelf(self, shelf: &'a dyn Shelf) -> Self {
        Self { shelf, ..self }
    }

    /// Makes `add NAME` search `library`.
    pub fn with_library(self, library: &'a dyn LibraryLookup) -> Self {
        Self {
            library: Some(library),
            ..self
        }
    }

    pub(super) fn get_rules(&self) -> &'a Ruleset {
        self.encounter.get_rules()
    }

    /// A player's list is in the order added, because an error can quote it and the turn order can
    /// be secret.
    pub(super) fn list_visible_combatants(
        &self,
    ) -> impl Iterator<Item = (CombatantId, &'a Combatant)> + use<'a> {
        let mut combatants: Vec<_> = self.encounter.list_combatants().collect();
        if self.audience == Audience::Table {
            let expired_ids = self.encounter.list_publicly_expired_ids();
            combatants.retain(|(combatant_id, combatant)| {
                self.audience.can_see(combatant) && !expired_ids.contains(combatant_id)
            });
            combatants.sort_unstable_by_key(|(combatant_id, _)| *combatant_id);
        }
        combatants.into_iter()
    }
}

//! Executes the lines of a script on a fight that exists only in memory.

use super::ruleset_resolver::RulesetResolver;
use crate::dice::Seeded;
use crate::encounter::{Encounter, Event, Fight, Refusal};
use crate::language::CommandParser;
use crate::table::build_response_events;

pub(super) struct ScriptRunner {
    fight: Fight,
    dice: Seeded,
    resolver: RulesetResolver,
}

impl ScriptRunner {
    /// Starts an empty fight. Without a `seed`, the dice are random.
    pub fn new(resolver: RulesetResolver, seed: Option<u64>) -> Self {
        Self {
            fight: Fight::new(),
            dice: Seeded::new(seed.unwrap_or_else(rand::random)),
            resolver,
        }
    }

    pub fn get_encounter(&self) -> &Encounter {
        self.fight.encounter()
    }

    /// Executes `line` as the GM and returns its events; `None` for a blank line or a comment.
    pub fn execute_line(&mut self, line: &str) -> Result<Option<Vec<Event>>, Refusal> {
        let parser = CommandParser::for_gm(self.fight.encounter()).with_shelf(&self.resolver);
        let Some(command) = parser.parse_line(line)? else {
            return Ok(None);
        };
        let events = self.fight.apply(&command, &mut self.dice)?;
        Ok(Some(build_response_events(&command, events)))
    }
}

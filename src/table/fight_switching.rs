//! Pausing a table's fight for a new one or a paused one, with the party going along.

use super::error::{Error, Result};
use super::open_table::OpenTable;
use crate::dice::Roller;
use crate::encounter::{Command, Encounter, Event, EventKind};
use crate::store::{FightId, NewFight, Store};

impl OpenTable {
    /// Like [`Self::switch_to_fight`], but brings along what the party has gained. That is one undo
    /// step, if there is anything.
    pub fn resume_fight(
        &mut self,
        store: &mut Store,
        fight_id: FightId,
        roller: &mut dyn Roller,
    ) -> Result<()> {
        let party = self.get_encounter().build_party_encounter();
        self.switch_to_fight(store, fight_id)?;
        if self.get_encounter().has_same_party(&party) {
            return Ok(());
        }
        match self.apply_command(store, &Command::UpdateParty(party.into()), roller, None) {
            // The fight must stay reachable whatever has become of the party.
            Err(Error::Refused(refusal)) => {
                let text = format!("The party is as this fight left it, because {refusal}.");
                self.report_event(Event::from_text(EventKind::Hint, text));
                Ok(())
            }
            result => result,
        }
    }

    /// Pauses the current fight for a new one that starts from `party`. If `opening` is given, it
    /// is the first command, and undoing it returns to the paused fight.
    pub fn switch_to_new_fight(
        &mut self,
        store: &mut Store,
        party: &Encounter,
        opening: Option<&Command>,
        roller: &mut dyn Roller,
    ) -> Result<()> {
        if opening.is_some() {
            self.discard_later_fights(store)?;
        }
        let fight_id = store.insert_fight(NewFight {
            table_id: self.get_table_id(),
            previous_fight_id: opening.and(Some(self.get_current_fight_id())),
            created_at: None,
            base_step: &party.to_step(),
        })?;
        self.switch_to_fight(store, fight_id)?;
        match opening {
            Some(command) => self.apply_command(store, command, roller, None),
            None => Ok(()),
        }
    }
}

//! Listing, creating, resuming and deleting a table's fights, and saving their combatants to the library.

use super::error::{Error, Result};
use super::fight_report::FightReport;
use super::fight_summary::{FightListing, FightSummary, is_undone};
use super::role_snapshot::GmSnapshot;
use super::transaction::Transaction;
use super::worker::TableWorker;
use crate::encounter::{Command, Encounter, ErrorCode, Phase, Refusal};
use crate::language::CommandParser;
use crate::library::{
    ConflictPolicy, LibraryItemKind, UpsertSummary, capture_item, run_with_lookup,
};
use crate::store::{FightId, Revision, Store, TableId};
use crate::syntax::{CommandKind, CommandLine};

/// A table's current fight, whose summary is not saved.
struct CurrentFight {
    id: FightId,
    summary: FightSummary,
}

impl TableWorker {
    /// Like [`Transaction::list_fights`], but the saved fights are read off the worker thread.
    pub async fn list_fights(&self, table_id: TableId) -> Result<Vec<FightListing>> {
        let _command_guard = self.lock_commands(table_id).await;
        let current_fight = self
            .run_job(move |transaction| transaction.summarize_current_fight(table_id))
            .await?;
        self.read_store(move |store| list_fights(store, table_id, &current_fight))
            .await
    }

    /// Like [`Transaction::create_fight`], but the library is searched off the worker thread.
    pub async fn create_fight(
        &self,
        table_id: TableId,
        prepared_name: Option<String>,
    ) -> Result<GmSnapshot> {
        let _command_guard = self.lock_commands(table_id).await;
        let snapshot = self
            .run_job(move |transaction| transaction.load_gm_snapshot(table_id))
            .await?;
        let opening = self
            .read_store(move |store| {
                FightOpening::parse(store, &snapshot, prepared_name.as_deref())
            })
            .await?;
        self.run_job(move |transaction| transaction.open_fight(table_id, &opening))
            .await
    }

    /// Takes back the deletion of a fight that was current, and returns to it if possible.
    pub async fn undelete_current_fight(&self, fight_id: FightId) -> Result<()> {
        // Two jobs, because another thread can load the fight only once it is undeleted.
        let table_id = self
            .run_job(move |transaction| transaction.undelete_fight(fight_id))
            .await?;
        self.run_job(move |transaction| transaction.reinstate_fight(table_id, fight_id))
            .await
    }
}

impl Transaction<'_> {
    /// Returns the fights of a table, oldest first.
    pub fn list_fights(&mut self, table_id: TableId) -> Result<Vec<FightListing>> {
        let current_fight = self.summarize_current_fight(table_id)?;
        list_fights(self.store, table_id, &current_fight)
    }

    /// Returns the final order and the whole log of a fight.
    pub fn load_fight_report(&self, table_id: TableId, fight_id: FightId) -> Result<FightReport> {
        FightReport::load(self.store, table_id, fight_id)
    }

    /// Pauses the current fight and sets up another with the same party. If `prepared_name` is
    /// given, adds that library item and starts the fight, all of which one `undo` takes back.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if `prepared_name` is unknown or cannot be added.
    pub fn create_fight(
        &mut self,
        table_id: TableId,
        prepared_name: Option<&str>,
    ) -> Result<GmSnapshot> {
        let snapshot = self.load_gm_snapshot(table_id)?;
        let opening = FightOpening::parse(self.store, &snapshot, prepared_name)?;
        self.open_fight(table_id, &opening)
    }

    /// Pauses the current fight and returns to the paused fight `fight_id`, with the party as it is
    /// now.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if that fight has ended.
    pub fn resume_fight(&mut self, table_id: TableId, fight_id: FightId) -> Result<GmSnapshot> {
        if self.load_table(table_id)?.get_current_fight_id() == fight_id {
            return self.queue_snapshot(table_id).map(GmSnapshot::new);
        }
        let record = self.store.find_fight(table_id, fight_id)?;
        let record = record.filter(|record| !is_undone(record));
        let summary = FightSummary::from_record(&record.ok_or(Error::NotFound)?)?;
        if summary.phase == Phase::Ended {
            return Err(Error::Refused(Refusal {
                code: ErrorCode::NotNow,
                message: "that fight is over, and can only be read".to_owned(),
            }));
        }
        let snapshot = self.update_table(table_id, |table, store, roller| {
            table.resume_fight(store, fight_id, roller)
        })?;
        Ok(GmSnapshot::new(snapshot))
    }

    /// Deletes a fight, and returns whether it was the current one. In that case the table gets a
    /// new fight with the same party.
    pub fn delete_fight(&mut self, table_id: TableId, fight_id: FightId) -> Result<bool> {
        let table = self.store.find_table(table_id)?.ok_or(Error::NotFound)?;
        if !self.store.has_fight(table_id, fight_id)? {
            return Err(Error::NotFound);
        }
        let is_current = table.current_fight_id == fight_id;
        if is_current {
            self.update_table(table_id, |table, store, roller| {
                let party = table.get_encounter().build_party_encounter();
                table.switch_to_new_fight(store, &party, None, roller)
            })?;
        }
        self.store.delete_fight(table_id, fight_id)?;
        self.reload_table(table_id)?;
        Ok(is_current)
    }

    /// Makes an undeleted fight current again, unless a command has been given in the fight that
    /// replaced it.
    fn reinstate_fight(&mut self, table_id: TableId, fight_id: FightId) -> Result<()> {
        self.update_table(table_id, |table, store, _| {
            let replacement_id = table.get_current_fight_id();
            let replacement = store.find_fight(table_id, replacement_id)?;
            if replacement_id > fight_id && replacement.is_some_and(|fight| fight.entry_count == 0)
            {
                table.switch_to_fight(store, fight_id)?;
                store.discard_fights_from(replacement_id, is_undone)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Saves part of the current fight to the library. For a creature, `name` selects the
    /// combatant; for the party or the encounter (all NPCs), it names the new item. Without a
    /// `policy`, it replaces only what a fight has saved under that name.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if `name` is invalid or if there is nobody to save.
    pub fn save_to_library(
        &mut self,
        table_id: TableId,
        kind: LibraryItemKind,
        name: &str,
        policy: Option<ConflictPolicy>,
    ) -> Result<UpsertSummary> {
        let snapshot = self.load_gm_snapshot(table_id)?;
        let item = capture_item(snapshot.get_encounter(), table_id, kind, name)?;
        Ok(self.get_library().save_item(&item, policy)?)
    }

    fn summarize_current_fight(&mut self, table_id: TableId) -> Result<CurrentFight> {
        let table = self.load_table(table_id)?;
        Ok(CurrentFight {
            id: table.get_current_fight_id(),
            summary: table.summarize_current_fight(),
        })
    }

    fn open_fight(&mut self, table_id: TableId, opening: &FightOpening) -> Result<GmSnapshot> {
        if self.load_gm_snapshot(table_id)?.get_revision() != opening.revision {
            return Err(Error::Stale);
        }
        let snapshot = self.update_table(table_id, |table, store, roller| {
            let command = opening.command.as_ref();
            if !can_reuse_fight(table.get_encounter(), command) {
                return table.switch_to_new_fight(store, &opening.party, command, roller);
            }
            match command {
                Some(command) => table.apply_command(store, command, roller, None),
                None => Ok(()),
            }
        })?;
        Ok(GmSnapshot::new(snapshot))
    }
}

/// The start of a new fight, which is valid for as long as its table stays at `revision`.
struct FightOpening {
    revision: Revision,
    party: Encounter,
    /// Adds a library item to `party` and starts the fight.
    command: Option<Command>,
}

impl FightOpening {
    fn parse(store: &Store, snapshot: &GmSnapshot, prepared_name: Option<&str>) -> Result<Self> {
        let party = snapshot.get_encounter().build_party_encounter();
        let mut command = None;
        if let Some(name) = prepared_name {
            let line = CommandLine::new(CommandKind::Add).with_argument(name);
            let add_command = run_with_lookup(store, Some(snapshot.get_table_id()), |lookup| {
                let parser = CommandParser::for_gm(&party).with_library(lookup);
                parser.parse_line(&line.to_string())
            })?;
            command = add_command.map(|add_command| Command::StartPrepared(add_command.into()));
        }
        Ok(Self {
            revision: snapshot.get_revision(),
            party,
            command,
        })
    }
}

fn list_fights(
    store: &Store,
    table_id: TableId,
    current_fight: &CurrentFight,
) -> Result<Vec<FightListing>> {
    let table = store.find_table(table_id)?.ok_or(Error::NotFound)?;
    if table.current_fight_id != current_fight.id {
        return Err(Error::Stale);
    }
    let mut listings = Vec::new();
    for record in store.list_fights(table_id)? {
        let is_current = record.id == current_fight.id;
        let summary = if is_current {
            current_fight.summary.clone()
        } else {
            FightSummary::from_record(&record)?
        };
        if is_current || !is_undone(&record) {
            listings.push(FightListing {
                id: record.id,
                began: record.created_at,
                current: is_current,
                summary,
            });
        }
    }
    Ok(listings)
}

/// Returns whether the new fight can be `encounter` itself, because nobody would be left behind.
fn can_reuse_fight(encounter: &Encounter, opening_command: Option<&Command>) -> bool {
    let is_everyone_joining = encounter
        .list_combatants()
        .all(|(combatant_id, _)| encounter.joins_next_fight(combatant_id));
    match encounter.get_phase() {
        Phase::Setup => is_everyone_joining,
        // The opening command starts the next fight. Without one, it must be created.
        Phase::Ended => is_everyone_joining && opening_command.is_some(),
        Phase::Rolling | Phase::Turn => false,
    }
}

//! One table in memory. Every change is written to the store as it is made.
//!
//! Each fight has its own journal, so opening a table costs only as much as its current fight.
//! Undo and redo continue from one fight into the adjacent one.

use std::sync::Arc;
use std::{mem, thread};

use super::error::{Error, InternalError, Result};
use super::fight_summary::{FightSummary, is_undone};
use super::load_policy::{FightKey, LoadPolicy, LoadRequest};
use super::loaded_fight::LoadedFight;
use super::response_events::build_response_events;
use super::ruleset_monitor::RulesetMonitor;
use super::snapshot::{Snapshot, ViewCache};
use super::turn_rolls::RollId;
use crate::dice::Roller;
use crate::encounter::{Command, Encounter, Event, Phase, Refusal, return_error};
use crate::limits::MAX_JOURNAL_BYTES;
use crate::store::{
    Claim, FightId, JournalEntry, JournalRecord, NewFight, Revision, Store, TableId, TableRecord,
    Token,
};
use crate::view::Audience;

/// Freeing a fight with a larger journal would delay the worker thread noticeably.
const MAX_INLINE_RELEASE_BYTES: usize = 1 << 20;

/// A fight with the size of its journal.
#[derive(Debug)]
pub(super) struct MeasuredFight {
    key: FightKey,
    loaded_fight: LoadedFight,
    journal_bytes: usize,
}

impl MeasuredFight {
    pub fn load(store: &Store, table_id: TableId, key: FightKey) -> Result<Self> {
        Ok(Self {
            key,
            loaded_fight: LoadedFight::load(store, table_id, key.fight_id, key.start_revision)?,
            journal_bytes: store.measure_journal(table_id, key.fight_id, Revision::default())?,
        })
    }
}

/// A table with its claims and its current fight.
#[derive(Debug)]
pub(super) struct OpenTable {
    record: TableRecord,
    claims: Arc<[Claim]>,
    current: LoadedFight,
    /// The size of the current fight's journal.
    journal_bytes: usize,
    /// The fight that the current job asked for in its previous attempt.
    preloaded_fight: Option<Box<MeasuredFight>>,
    load_policy: LoadPolicy,
    /// The events of the last command, until the next snapshot takes them.
    command_events: Vec<Event>,
    ruleset_monitor: Arc<RulesetMonitor>,
    cached_snapshot: Option<Arc<Snapshot>>,
}

impl OpenTable {
    pub fn load(store: &Store, table_id: TableId) -> Result<Self> {
        let record = store.find_table(table_id)?.ok_or(Error::NotFound)?;
        let key = FightKey {
            fight_id: record.current_fight_id,
            start_revision: record.fight_start_revision,
        };
        let current = MeasuredFight::load(store, table_id, key)?;
        Ok(Self {
            record,
            claims: store.list_claims(table_id)?.into(),
            current: current.loaded_fight,
            journal_bytes: current.journal_bytes,
            preloaded_fight: None,
            load_policy: LoadPolicy::default(),
            command_events: Vec::new(),
            ruleset_monitor: Arc::new(RulesetMonitor::new(store.get_ruleset_directory())),
            cached_snapshot: None,
        })
    }

    pub fn set_load_policy(&mut self, load_policy: LoadPolicy) {
        self.load_policy = load_policy;
    }

    pub fn preload_fight(&mut self, fight: Box<MeasuredFight>) {
        self.preloaded_fight = Some(fight);
    }

    /// Drops the table without delaying the calling thread.
    pub fn release_memory(self) {
        release_fight(self.current, self.journal_bytes);
    }

    pub fn get_journal_bytes(&self) -> usize {
        self.journal_bytes
    }

    pub fn get_encounter(&self) -> &Encounter {
        self.current.fight.encounter()
    }

    pub fn get_table_id(&self) -> TableId {
        self.record.id
    }

    pub fn get_current_fight_id(&self) -> FightId {
        self.record.current_fight_id
    }

    pub fn summarize_current_fight(&mut self) -> FightSummary {
        FightSummary::from_fight(&mut self.current.fight)
    }

    /// See [`LoadedFight::is_stale`].
    pub fn is_stale(&self, command: &Command, audience: Audience, seen_revision: Revision) -> bool {
        self.current.is_stale(command, audience, seen_revision)
    }

    /// Returns the last snapshot, or builds the first one.
    pub fn get_snapshot(&mut self, gm_token: &Token) -> Arc<Snapshot> {
        match &self.cached_snapshot {
            Some(snapshot) => Arc::clone(snapshot),
            None => self.rebuild_snapshot(gm_token),
        }
    }

    /// Replaces the last snapshot. It must be called after every change.
    pub fn rebuild_snapshot(&mut self, gm_token: &Token) -> Arc<Snapshot> {
        let command_events = mem::take(&mut self.command_events);
        let snapshot = Arc::new(Snapshot {
            table: self.record.clone(),
            revision: self.current.get_revision(),
            encounter: self.get_encounter().clone(),
            history: self.current.build_history_summary(command_events),
            claims: Arc::clone(&self.claims),
            gm_token: gm_token.clone(),
            ruleset_monitor: Arc::clone(&self.ruleset_monitor),
            views: ViewCache::default(),
        });
        self.cached_snapshot = Some(Arc::clone(&snapshot));
        snapshot
    }

    pub fn set_name(&mut self, store: &mut Store, name: &str) -> Result<()> {
        name.clone_into(&mut self.record.name);
        Ok(store.update_table(&self.record)?)
    }

    pub fn set_watch_token(&mut self, store: &mut Store, watch_token: Token) -> Result<()> {
        self.record.watch_token = watch_token;
        Ok(store.update_table(&self.record)?)
    }

    pub fn update_claims(
        &mut self,
        store: &mut Store,
        edit_claims: impl FnOnce(&mut Vec<Claim>),
    ) -> Result<()> {
        let mut claims = self.claims.to_vec();
        edit_claims(&mut claims);
        store.replace_claims(self.record.id, &claims)?;
        self.claims = claims.into();
        Ok(())
    }

    /// Applies `command` and appends it to the journal. A refused command changes nothing.
    pub fn apply_command(
        &mut self,
        store: &mut Store,
        command: &Command,
        roller: &mut dyn Roller,
        idempotency_key: Option<&str>,
    ) -> Result<()> {
        if let Some(paused_fight) = self.load_paused_fight(store, command)? {
            self.apply_to_current_fight(store, command, roller)?;
            self.append_to_journal(store, command, idempotency_key)?;
            return self.return_to_previous_fight(store, paused_fight);
        }
        if let Some(fight_id) = self.current.find_adjacent_fight_id(command) {
            self.apply_to_adjacent_fight(store, fight_id, command, roller)?;
        } else if self.current.is_finished() && command.opens_next_encounter() {
            self.apply_to_new_fight(store, command, roller)?;
        } else {
            self.apply_to_current_fight(store, command, roller)?;
        }
        self.append_to_journal(store, command, idempotency_key)
    }

    /// Records that the last command dealt the damage of the attack `roll_id`.
    pub fn mark_damage_dealt(&mut self, roll_id: RollId) {
        self.current.rolls.mark_dealt(roll_id);
    }

    /// Pauses the current fight and makes `fight_id` current. Undo does not revert this.
    pub fn switch_to_fight(&mut self, store: &mut Store, fight_id: FightId) -> Result<()> {
        let key = FightKey {
            fight_id,
            start_revision: self.current.get_revision().next(),
        };
        let other_fight = self.load_other_fight(store, key)?;
        self.command_events.clear();
        self.replace_current_fight(store, other_fight)
    }

    /// Makes `event` the only one that the next snapshot reports.
    pub fn report_event(&mut self, event: Event) {
        self.command_events = vec![event];
    }

    /// Reads again which fights undo and redo continue into.
    pub fn reload_fight_links(&mut self, store: &Store) -> Result<()> {
        let (table_id, fight_id) = (self.record.id, self.record.current_fight_id);
        let record = store
            .find_fight(table_id, fight_id)?
            .ok_or(Error::NotFound)?;
        self.current.previous_fight_id = record.previous_fight_id;
        self.current.next_fight_id = store.find_next_fight_id(table_id, fight_id, is_undone)?;
        Ok(())
    }

    fn load_other_fight(&mut self, store: &Store, key: FightKey) -> Result<MeasuredFight> {
        match self.preloaded_fight.take() {
            Some(fight) if fight.key == key => Ok(*fight),
            _ if self.load_policy.should_defer(store) => {
                let request = LoadRequest::new(self.record.id, Some(key));
                Err(InternalError::NotLoaded(request).into())
            }
            _ => MeasuredFight::load(store, self.record.id, key),
        }
    }

    /// Loads the fight that `command` returns to, unless that has been resumed and ended since.
    fn load_paused_fight(
        &mut self,
        store: &Store,
        command: &Command,
    ) -> Result<Option<MeasuredFight>> {
        let Some(fight_id) = self.current.find_paused_fight_id(command) else {
            return Ok(None);
        };
        let key = FightKey {
            fight_id,
            // One revision is the undo, and one the change of fight.
            start_revision: self.current.get_revision().next().next(),
        };
        let fight = self.load_other_fight(store, key)?;
        let phase = fight.loaded_fight.fight.encounter().get_phase();
        Ok((phase != Phase::Ended).then_some(fight))
    }

    /// Makes `fight` current, and lets redo continue from it into the fight that undo is leaving.
    fn return_to_previous_fight(
        &mut self,
        store: &mut Store,
        mut fight: MeasuredFight,
    ) -> Result<()> {
        fight.loaded_fight.next_fight_id = Some(self.record.current_fight_id);
        self.replace_current_fight(store, fight)
    }

    fn apply_to_current_fight(
        &mut self,
        store: &mut Store,
        command: &Command,
        roller: &mut dyn Roller,
    ) -> Result<()> {
        check_journal_limit(self.journal_bytes, command)?;
        let events = self.current.fight.apply(command, roller)?;
        self.command_events = build_response_events(command, events);
        if !matches!(command, Command::Undo | Command::Redo) && !command.is_roll_only() {
            self.discard_later_fights(store)?;
        }
        Ok(())
    }

    fn apply_to_adjacent_fight(
        &mut self,
        store: &mut Store,
        fight_id: FightId,
        command: &Command,
        roller: &mut dyn Roller,
    ) -> Result<()> {
        let key = FightKey {
            fight_id,
            start_revision: self.current.get_revision(),
        };
        let mut adjacent_fight = self.load_other_fight(store, key)?;
        let events = adjacent_fight.loaded_fight.fight.apply(command, roller)?;
        self.command_events = build_response_events(command, events);
        adjacent_fight
            .loaded_fight
            .inherit_player_conflicts(&self.current);
        match command {
            Command::Undo => self.return_to_previous_fight(store, adjacent_fight),
            _ => self.replace_current_fight(store, adjacent_fight),
        }
    }

    /// Starts a fight from the final state of the current one, with `command` as its first step.
    fn apply_to_new_fight(
        &mut self,
        store: &mut Store,
        command: &Command,
        roller: &mut dyn Roller,
    ) -> Result<()> {
        let mut new_fight = self.current.build_successor();
        new_fight.previous_fight_id = Some(self.record.current_fight_id);
        let events = new_fight.fight.apply(command, roller)?;
        self.command_events = build_response_events(command, events);

        self.discard_later_fights(store)?;
        let fight_id = store.insert_fight(NewFight {
            table_id: self.record.id,
            previous_fight_id: new_fight.previous_fight_id,
            created_at: None,
            base_step: &self
                .get_encounter()
                .to_step()
                .with_events(new_fight.inherited_log.clone()),
        })?;
        let measured_fight = MeasuredFight {
            key: FightKey {
                fight_id,
                start_revision: new_fight.get_revision(),
            },
            loaded_fight: new_fight,
            journal_bytes: 0,
        };
        self.replace_current_fight(store, measured_fight)
    }

    /// A new command clears the redo stack, and with it the fights that redo would have reached.
    pub fn discard_later_fights(&mut self, store: &mut Store) -> Result<()> {
        if let Some(fight_id) = self.current.next_fight_id.take() {
            store.discard_fights_from(fight_id, is_undone)?;
        }
        Ok(())
    }

    fn replace_current_fight(&mut self, store: &mut Store, fight: MeasuredFight) -> Result<()> {
        let summary = self.summarize_current_fight();
        summary.save(store, self.record.current_fight_id)?;
        self.record.current_fight_id = fight.key.fight_id;
        self.record.fight_start_revision = fight.loaded_fight.get_revision();
        release_fight(
            mem::replace(&mut self.current, fight.loaded_fight),
            mem::replace(&mut self.journal_bytes, fight.journal_bytes),
        );
        Ok(store.update_table(&self.record)?)
    }

    /// Saves `command`, which has just been applied to the current fight, as the next revision.
    fn append_to_journal(
        &mut self,
        store: &mut Store,
        command: &Command,
        idempotency_key: Option<&str>,
    ) -> Result<()> {
        let entry = match command {
            Command::Undo => JournalEntry::Undo,
            Command::Redo => JournalEntry::Redo,
            _ => {
                let fight = &mut self.current.fight;
                // A PC that comes from another fight keeps its key, and with it its player.
                if !matches!(command, Command::UpdateParty(_)) {
                    fight.replace_new_claim_keys(|| format!("{:016x}", rand::random::<u64>()));
                }
                JournalEntry::Step(fight.build_last_step().unwrap_or_default())
            }
        };
        let revision = self.current.get_revision().next();
        let LoadedFight { fight, rolls, .. } = &mut self.current;
        rolls.record_command(command, &self.command_events, fight.encounter(), revision);
        if command.is_roll_only() {
            self.current.record_roll(revision);
        } else {
            self.current.record_revision(revision);
        }
        store.append_journal_record(
            self.record.id,
            self.record.current_fight_id,
            &JournalRecord { revision, entry },
            idempotency_key,
        )?;
        self.journal_bytes +=
            store.measure_journal(self.record.id, self.record.current_fight_id, revision)?;
        Ok(())
    }
}

/// Refuses `command` if the journal is full, unless it is needed to leave the fight.
fn check_journal_limit(
    journal_bytes: usize,
    command: &Command,
) -> std::result::Result<(), Refusal> {
    // A fight must have started before it can end.
    let is_exempt = matches!(
        command,
        Command::Start | Command::End | Command::Undo | Command::Redo
    );
    if journal_bytes >= MAX_JOURNAL_BYTES && !is_exempt {
        return_error!(
            Limit,
            "this fight's history has reached its limit of {} MB; `end` it and start another",
            MAX_JOURNAL_BYTES >> 20
        );
    }
    Ok(())
}

/// Drops `fight`, on a thread of its own if it is large.
fn release_fight(fight: LoadedFight, journal_bytes: usize) {
    if journal_bytes > MAX_INLINE_RELEASE_BYTES
        && let Err(error) = thread::Builder::new().spawn(move || drop(fight))
    {
        tracing::debug!(%error, "failed to spawn a thread; the fight was dropped inline");
    }
}

#[cfg(test)]
mod tests {
    use super::super::service::TableService;
    use super::*;
    use crate::encounter::ErrorCode;

    #[test]
    fn full_journal_accepts_only_the_commands_that_leave_the_fight() {
        let data_directory = tempfile::tempdir().unwrap();
        let mut service = TableService::open(data_directory.path()).unwrap();
        let result = service.run_transaction(|transaction| {
            let script = ["rules pathfinder auto=all", "add pc Ana"];
            let table_id = transaction.create_table("Friday", &script)?.get_table_id();
            transaction.update_table(table_id, |table, store, roller| {
                table.journal_bytes = MAX_JOURNAL_BYTES - 1;
                table.apply_command(store, &Command::Start, roller, None)?;
                let result = table.apply_command(store, &Command::Next, roller, None);
                assert!(matches!(result, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Limit));

                let exempt_commands = [Command::Undo, Command::Redo, Command::End];
                let next_fight_commands = [Command::Start, Command::Next];
                for command in exempt_commands.iter().chain(&next_fight_commands) {
                    table.apply_command(store, command, roller, None)?;
                }
                Ok(())
            })
        });
        result.unwrap();
    }
}

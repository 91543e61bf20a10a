//! A fight in memory, with its revision and its links to adjacent fights.

use super::conflict_detection::ConflictTracker;
use super::error::{Error, Result};
use super::fight_history::{ReplayError, check_consistency, replay_entry};
use super::fight_summary::is_undone;
use super::snapshot::HistorySummary;
use super::turn_rolls::RollHistory;
use crate::encounter::{Command, Encounter, Event, Fight, Phase, Step};
use crate::store::{FightId, JournalEntry, JournalRecord, Revision, Store, TableId};
use crate::view::{Audience, get_undo_label};

/// The number of journal entries for which conflicts are tracked when a fight is loaded. After a
/// restart, a client that is further behind has its commands treated as stale.
const CONFLICT_WINDOW_ENTRIES: usize = 64;
/// The number of log events in a snapshot.
const MAX_SNAPSHOT_EVENTS: usize = 30;

/// A fight to which commands can be applied.
#[derive(Debug)]
pub(super) struct LoadedFight {
    pub fight: Fight,
    /// The fight into which undo continues. This fight follows its end if `initial_phase` is
    /// `Ended`, and otherwise has paused it.
    pub previous_fight_id: Option<FightId>,
    /// The fight into which redo continues.
    pub next_fight_id: Option<FightId>,
    /// The end of the previous fight's public log, oldest first, which the base step saves. Without
    /// it, adding a hidden combatant after `end` would empty the players' log.
    pub inherited_log: Vec<Event>,
    pub rolls: RollHistory,
    /// The phase before the first command.
    initial_phase: Phase,
    revision: Revision,
    gm_conflicts: ConflictTracker,
    player_conflicts: ConflictTracker,
}

impl LoadedFight {
    /// Wraps `fight`, whose state is that of `revision`, without adjacent fights.
    fn new(fight: Fight, revision: Revision) -> Self {
        Self {
            gm_conflicts: ConflictTracker::new(Audience::Gm, fight.encounter(), revision),
            player_conflicts: ConflictTracker::new(Audience::Table, fight.encounter(), revision),
            initial_phase: fight.encounter().get_phase(),
            fight,
            previous_fight_id: None,
            next_fight_id: None,
            inherited_log: Vec::new(),
            rolls: RollHistory::default(),
            revision,
        }
    }

    /// Builds the fight that starts from the final state of this one.
    pub fn build_successor(&self) -> Self {
        let fight = Fight::from(self.fight.encounter().clone());
        let mut successor = Self::new(fight, self.revision);
        successor.inherited_log = self.list_public_log();
        successor.inherited_log.reverse();
        successor.inherit_player_conflicts(self);
        successor
    }

    /// Continues the players' conflict tracking from `adjacent_fight`, which was current until now.
    /// They must not notice a change of fight, because a hidden combatant can cause it.
    pub fn inherit_player_conflicts(&mut self, adjacent_fight: &Self) {
        self.player_conflicts = adjacent_fight.player_conflicts.clone();
    }

    /// Loads a fight that is the table's current one from `start_revision` on.
    pub fn load(
        store: &Store,
        table_id: TableId,
        fight_id: FightId,
        start_revision: Revision,
    ) -> Result<Self> {
        let record = store
            .find_fight(table_id, fight_id)?
            .ok_or(Error::NotFound)?;
        let base_step = store.load_base_step(fight_id)?;
        let journal = store.load_journal(table_id, fight_id)?;
        let mut loaded_fight = Self::replay_journal(base_step, journal, start_revision)
            .map_err(|error| error.into_store_error(fight_id))?;
        loaded_fight.previous_fight_id = record.previous_fight_id;
        loaded_fight.next_fight_id = store.find_next_fight_id(table_id, fight_id, is_undone)?;
        Ok(loaded_fight)
    }

    /// Tracking conflicts costs more than replaying, so it is limited to the last entries. Entries
    /// up to `start_revision` are never tracked, because another fight was current after them.
    fn replay_journal(
        base_step: Step,
        mut journal: Vec<JournalRecord>,
        start_revision: Revision,
    ) -> std::result::Result<Self, ReplayError> {
        let start_index = journal.partition_point(|record| record.revision <= start_revision);
        let window_index = journal.len().saturating_sub(CONFLICT_WINDOW_ENTRIES);
        let tracked_records = journal.split_off(start_index.max(window_index));

        let inherited_log = base_step.get_events().to_vec();
        let mut fight = Fight::from(Encounter::from_step(base_step));
        let initial_phase = fight.encounter().get_phase();
        let mut revision = start_revision;
        for record in journal {
            replay_entry(&mut fight, record.entry)?;
            revision = revision.max(record.revision);
        }
        let mut loaded_fight = Self::new(fight, revision);
        loaded_fight.inherited_log = inherited_log;
        loaded_fight.initial_phase = initial_phase;
        for record in tracked_records {
            let is_roll_only =
                matches!(&record.entry, JournalEntry::Step(step) if step.is_roll_only());
            replay_entry(&mut loaded_fight.fight, record.entry)?;
            if is_roll_only {
                loaded_fight.record_roll(record.revision);
            } else {
                loaded_fight.record_revision(record.revision);
            }
        }
        check_consistency(&loaded_fight.fight)?;
        Ok(loaded_fight)
    }

    pub fn get_revision(&self) -> Revision {
        self.revision
    }

    /// Records that the fight's present state is that of `revision`.
    pub fn record_revision(&mut self, revision: Revision) {
        let encounter = self.fight.encounter();
        self.revision = revision;
        self.gm_conflicts.record_revision(encounter, revision);
        self.player_conflicts.record_revision(encounter, revision);
    }

    /// Records that `revision` only rolled dice, which conflicts with no command.
    pub fn record_roll(&mut self, revision: Revision) {
        self.revision = revision;
        self.gm_conflicts.record_roll(revision);
        self.player_conflicts.record_roll(revision);
    }

    /// Returns whether `command` conflicts with a change after `seen_revision` that is visible to
    /// `audience`.
    pub fn is_stale(&self, command: &Command, audience: Audience, seen_revision: Revision) -> bool {
        let tracker = match audience {
            Audience::Gm => &self.gm_conflicts,
            Audience::Table => &self.player_conflicts,
        };
        tracker.is_stale(self.fight.encounter(), command, seen_revision)
    }

    /// Returns the adjacent fight that `command` applies to, if it is an undo or a redo for which
    /// this fight has no step left.
    pub fn find_adjacent_fight_id(&self, command: &Command) -> Option<FightId> {
        match command {
            Command::Undo if !self.has_commands() => self.get_ended_fight_id(),
            Command::Redo if self.fight.get_redo_events().is_none() => self.next_fight_id,
            _ => None,
        }
    }

    /// Returns the paused fight that `command` returns to, if it undoes the start of this one.
    pub fn find_paused_fight_id(&self, command: &Command) -> Option<FightId> {
        let undoes_start = matches!(command, Command::Undo)
            && self.initial_phase != Phase::Ended
            && self.fight.has_single_command();
        self.previous_fight_id.filter(|_| undoes_start)
    }

    fn get_ended_fight_id(&self) -> Option<FightId> {
        self.previous_fight_id
            .filter(|_| self.initial_phase == Phase::Ended)
    }

    /// Returns whether one of this fight's own commands ended it. A fight whose commands have all
    /// been undone is also in [`Phase::Ended`], which it inherits from the previous fight.
    pub fn is_finished(&self) -> bool {
        self.fight.encounter().get_phase() == Phase::Ended && self.has_commands()
    }

    pub fn build_history_summary(&self, command_events: Vec<Event>) -> HistorySummary {
        let events_newest_first = self.fight.list_command_events().flatten().rev();
        HistorySummary {
            undo_label: self.format_undo_label(),
            redo_label: self.format_redo_label(),
            recent_events: events_newest_first
                .take(MAX_SNAPSHOT_EVENTS)
                .cloned()
                .collect(),
            command_events,
            turn_events: self.fight.list_turn_events().into_iter().cloned().collect(),
            turn_rolls: self.rolls.list_turn_rolls(self.fight.encounter()),
            public_log: self.list_public_log(),
        }
    }

    /// Lists the end of the public log, newest first.
    fn list_public_log(&self) -> Vec<Event> {
        let own_events = self
            .fight
            .list_public_log(MAX_SNAPSHOT_EVENTS)
            .into_iter()
            .rev();
        let inherited_events = self.inherited_log.iter().rev().cloned();
        own_events
            .chain(inherited_events)
            .take(MAX_SNAPSHOT_EVENTS)
            .collect()
    }

    fn format_undo_label(&self) -> Option<String> {
        if let Some(events) = self.fight.get_undo_events() {
            Some(get_undo_label(events))
        } else if self.get_ended_fight_id().is_some() {
            Some("the end of the last fight".to_owned())
        } else {
            None
        }
    }

    fn format_redo_label(&self) -> Option<String> {
        if let Some(events) = self.fight.get_redo_events() {
            Some(get_undo_label(events))
        } else if self.next_fight_id.is_some() {
            Some("the start of the next fight".to_owned())
        } else {
            None
        }
    }

    /// A command that only rolls dice does not count, because undo passes over it.
    fn has_commands(&self) -> bool {
        self.fight.get_undo_events().is_some()
    }
}

//! Detecting stale commands.
//!
//! A command carries the revision that its sender saw. It is stale only if the state that it
//! depends on has changed since then: two `next` commands conflict, but `next` and `damage` do not.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::combat_conflicts::CombatConflicts;
use super::versioned::Versioned;
use crate::encounter::{CombatantId, Command, Encounter, Phase, TurnSlotId};
use crate::store::Revision;
use crate::view::{self, Audience};

/// Distinguishes one turn from the next, even if the same combatant is active in both.
#[derive(Debug, Clone, PartialEq, Eq)]
struct TurnKey {
    phase: Phase,
    round: u32,
    active_turn: Option<ActiveTurnKey>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct ActiveTurnKey {
    slot: TurnSlotId,
    is_last_call: bool,
    turn_count: u32,
}

/// Distinguishes one pending roll from the next one of the same owner.
#[derive(Debug, Clone, PartialEq, Eq)]
struct PendingRollKey {
    round: u32,
    turn_index: u8,
    tie_depth: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum RollOwner {
    Combatant(CombatantId),
    Group(String),
}

/// Records when the turn and each pending roll, check and counter last changed, as one audience
/// sees them.
///
/// Players have a tracker of their own, because a stale error caused by a hidden change would
/// reveal that change.
#[derive(Debug, Clone)]
pub(super) struct ConflictTracker {
    audience: Audience,
    /// Changes before this revision are unknown, so they are assumed to have happened at it.
    first_revision: Revision,
    current_revision: Revision,
    /// The last revision that did more than roll dice.
    last_change_revision: Revision,
    turn: Versioned<TurnKey>,
    /// The value is `None` for an owner whose roll has been resolved.
    rolls: FxHashMap<RollOwner, Versioned<Option<PendingRollKey>>>,
    combat: CombatConflicts,
}

impl ConflictTracker {
    pub fn new(audience: Audience, encounter: &Encounter, revision: Revision) -> Self {
        let encounter = &*get_visible_state(encounter, audience);
        let mut tracker = Self {
            audience,
            first_revision: revision,
            current_revision: revision,
            last_change_revision: revision,
            turn: Versioned::new(build_turn_key(encounter, audience), revision),
            rolls: FxHashMap::default(),
            combat: CombatConflicts::new(audience, encounter, revision),
        };
        tracker.record_pending_rolls(encounter, revision);
        tracker
    }

    /// Records that `encounter` is the state at `revision`.
    pub fn record_revision(&mut self, encounter: &Encounter, revision: Revision) {
        self.current_revision = revision;
        self.last_change_revision = revision;
        let encounter = &*get_visible_state(encounter, self.audience);
        let turn_key = build_turn_key(encounter, self.audience);
        self.turn.update_value(turn_key, revision);
        self.record_pending_rolls(encounter, revision);
        self.combat.record_revision(encounter, revision);
    }

    /// Records that `revision` only rolled dice.
    pub fn record_roll(&mut self, revision: Revision) {
        self.current_revision = revision;
    }

    /// Returns whether the state that `command` depends on has changed after `seen_revision`.
    /// `encounter` must be the state at the last recorded revision.
    pub fn is_stale(
        &self,
        encounter: &Encounter,
        command: &Command,
        seen_revision: Revision,
    ) -> bool {
        if seen_revision > self.current_revision {
            return true;
        }
        // The rules refuse a player's turn commands and rolls between fights. After a restart, a
        // stale error in their place would reveal that a hidden combatant opened the next fight.
        let is_between_fights =
            self.audience == Audience::Table && self.turn.value.phase == Phase::Ended;
        if is_between_fights && !matches!(command, Command::Check { .. } | Command::Use { .. }) {
            return false;
        }
        let has_turn_changed = self.turn.changed_at > seen_revision;
        let has_roll_changed = |combatant_id: &CombatantId| {
            self.get_last_roll_change(encounter, *combatant_id) > seen_revision
        };
        // There is no wildcard arm, so that a new command does not compile without a rule.
        match command {
            // A player may give none of these, and a stale error would reveal any secret change.
            Command::Undo | Command::Redo | Command::Wait(_) | Command::Rest(_) => {
                self.audience == Audience::Gm && seen_revision < self.last_change_revision
            }

            Command::Check { combatant_id, .. } => {
                self.combat.get_last_check_change(*combatant_id) > seen_revision
            }
            Command::Use {
                combatant_id,
                label,
                ..
            } => self.combat.get_last_counter_change(*combatant_id, label) > seen_revision,

            Command::Roll { combatant_id, .. } => has_roll_changed(combatant_id),
            Command::Choose(combatant_ids) => combatant_ids.iter().any(has_roll_changed),
            Command::RollAll(_) => self.has_new_pending_roll(seen_revision),

            // The GM can end a fight during any turn, so `end` conflicts only with another `end`.
            Command::End => has_turn_changed && encounter.get_phase() == Phase::Ended,
            Command::Start
            | Command::Act
            | Command::Next
            | Command::Hold
            | Command::Go { .. }
            | Command::Ready(_)
            | Command::Trigger(_)
            | Command::Lower { .. }
            | Command::Swap { .. }
            | Command::Spend { .. } => has_turn_changed,

            // These name their targets, so they mean the same at every revision.
            Command::Rules { .. }
            | Command::Define(_)
            | Command::Options(_)
            | Command::Add { .. }
            | Command::Batch(_)
            | Command::DeferRules(_)
            | Command::StartPrepared(_)
            | Command::NameFight(_)
            | Command::UpdateParty(_)
            | Command::Set { .. }
            | Command::Remove(_)
            | Command::Move { .. }
            | Command::Reroll(_)
            | Command::Shuffle
            | Command::Damage(_)
            | Command::Heal { .. }
            | Command::Temp { .. }
            | Command::Effect(_)
            | Command::Clear { .. }
            | Command::Ask { .. }
            | Command::Stabilize(_)
            | Command::Attack { .. }
            | Command::Test { .. }
            | Command::Dice { .. } => false,
        }
    }

    fn record_pending_rolls(&mut self, encounter: &Encounter, revision: Revision) {
        let mut pending_rolls = build_pending_roll_keys(encounter, self.audience);
        for (owner, roll) in &mut self.rolls {
            roll.update_value(pending_rolls.remove(owner), revision);
        }
        for (owner, key) in pending_rolls {
            let roll = Versioned::new(Some(key), revision);
            self.rolls.insert(owner, roll);
        }
    }

    /// Returns the revision at which the roll of `combatant_id`, or of its group, last changed.
    fn get_last_roll_change(&self, encounter: &Encounter, combatant_id: CombatantId) -> Revision {
        let mut owners = vec![RollOwner::Combatant(combatant_id)];
        if let Some(group) = encounter.get_roll_group(combatant_id) {
            owners.push(RollOwner::Group(group.to_owned()));
        }
        owners
            .iter()
            .filter_map(|owner| self.rolls.get(owner))
            .map(|roll| roll.changed_at)
            .fold(self.first_revision, Revision::max)
    }

    fn has_new_pending_roll(&self, seen_revision: Revision) -> bool {
        self.rolls
            .values()
            .any(|roll| roll.value.is_some() && roll.changed_at > seen_revision)
    }
}

fn build_turn_key(encounter: &Encounter, audience: Audience) -> TurnKey {
    TurnKey {
        phase: encounter.get_phase(),
        round: encounter.get_round(),
        active_turn: build_active_turn_key(encounter, audience),
    }
}

fn get_visible_state(encounter: &Encounter, audience: Audience) -> Cow<'_, Encounter> {
    match audience {
        Audience::Gm => Cow::Borrowed(encounter),
        Audience::Table => encounter.to_public_state(),
    }
}

fn build_active_turn_key(encounter: &Encounter, audience: Audience) -> Option<ActiveTurnKey> {
    if audience == Audience::Table && encounter.is_secret() {
        return None;
    }
    let slot = encounter.get_active_slot()?;
    Some(ActiveTurnKey {
        slot,
        is_last_call: encounter.get_turn_state(slot).is_last_call,
        turn_count: encounter.get_activity(slot.combatant_id).turn_count,
    })
}

/// Returns the first pending roll of each owner.
fn build_pending_roll_keys(
    encounter: &Encounter,
    audience: Audience,
) -> FxHashMap<RollOwner, PendingRollKey> {
    let mut keys = FxHashMap::default();
    for roll in view::list_visible_pending_rolls(encounter, audience) {
        let owner = match roll.group {
            Some(group) => RollOwner::Group(group),
            None => RollOwner::Combatant(roll.slot.combatant_id),
        };
        keys.entry(owner).or_insert(PendingRollKey {
            round: encounter.get_round(),
            turn_index: roll.slot.turn_index,
            tie_depth: roll.tie_depth,
        });
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Seeded;
    use crate::encounter::Fight;
    use crate::language::CommandParser;

    const SETUP: [&str; 5] = [
        "rules pathfinder",
        "add pc Ana hp=9",
        "add pc Bram hp=9",
        "add enemy Spy hidden=yes",
        "start",
    ];
    /// These give the order Spy, Ana, Bram.
    const ROLLS: [&str; 3] = ["roll Spy 20", "roll Ana 10", "roll Bram 5"];

    struct TrackedFight {
        fight: Fight,
        tracker: ConflictTracker,
    }

    impl TrackedFight {
        fn new(audience: Audience, script: &[&str]) -> Self {
            let fight = Fight::new();
            let tracker = ConflictTracker::new(audience, fight.encounter(), Revision::default());
            let mut tracked_fight = Self { fight, tracker };
            for line in SETUP.iter().chain(script) {
                tracked_fight.run_line(line);
            }
            tracked_fight
        }

        /// Applies `line`, and returns the revision before it.
        fn run_line(&mut self, line: &str) -> Revision {
            let previous_revision = self.tracker.current_revision;
            self.fight.run(line, &mut Seeded::new(0)).unwrap();
            self.tracker
                .record_revision(self.fight.encounter(), previous_revision.next());
            previous_revision
        }

        fn is_stale(&self, line: &str, seen_revision: Revision) -> bool {
            let encounter = self.fight.encounter();
            let command = CommandParser::for_gm(encounter).parse_line(line).unwrap();
            self.tracker
                .is_stale(encounter, &command.unwrap(), seen_revision)
        }
    }

    #[test]
    fn turn_change_makes_only_turn_commands_and_undo_stale() {
        let mut fight = TrackedFight::new(Audience::Gm, &ROLLS);
        let seen_revision = fight.run_line("next");
        assert!(fight.is_stale("next", seen_revision));
        assert!(fight.is_stale("undo", seen_revision));
        assert!(!fight.is_stale("damage Ana 1", seen_revision));
        assert!(!fight.is_stale("end", seen_revision));
        assert!(!fight.is_stale("next", seen_revision.next()));
    }

    #[test]
    fn damage_makes_undo_stale_but_not_next() {
        let mut fight = TrackedFight::new(Audience::Gm, &ROLLS);
        let seen_revision = fight.run_line("damage Ana 1");
        assert!(fight.is_stale("undo", seen_revision));
        assert!(!fight.is_stale("next", seen_revision));
    }

    #[test]
    fn roll_conflicts_only_with_the_same_combatants_roll() {
        let mut fight = TrackedFight::new(Audience::Gm, &[]);
        let seen_revision = fight.run_line("roll Ana 10");
        assert!(fight.is_stale("roll Ana 12", seen_revision));
        assert!(!fight.is_stale("roll Bram 12", seen_revision));
        assert!(!fight.is_stale("roll", seen_revision));
    }

    #[test]
    fn roll_all_is_stale_if_a_roll_has_become_pending() {
        let mut fight = TrackedFight::new(Audience::Gm, &[]);
        let seen_revision = fight.run_line("add pc Cleo");
        assert!(fight.is_stale("roll", seen_revision));
    }

    #[test]
    fn end_conflicts_with_another_end() {
        let mut fight = TrackedFight::new(Audience::Gm, &ROLLS);
        let seen_revision = fight.run_line("end");
        assert!(fight.is_stale("end", seen_revision));
    }

    #[test]
    fn end_of_a_hidden_turn_is_no_conflict_for_players() {
        let mut fight = TrackedFight::new(Audience::Table, &ROLLS);
        let seen_revision = fight.run_line("next");
        assert!(!fight.is_stale("next", seen_revision));
    }

    #[test]
    fn future_revision_is_always_stale() {
        let fight = TrackedFight::new(Audience::Gm, &ROLLS);
        assert!(fight.is_stale("damage Ana 1", fight.tracker.current_revision.next()));
    }
}

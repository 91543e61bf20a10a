//! The GM's recent rolls, and whether the damage of each attack has been dealt.
//!
//! They are kept in memory only. After a restart no damage is on offer, so none is dealt twice.

use std::collections::VecDeque;

use crate::encounter::{
    AttackReport, CombatEvent, CombatantId, Command, Encounter, Event, EventData, Phase, Refusal,
    TurnSlotId, return_error,
};
use crate::limits::MAX_ATTACK_COUNT;
use crate::store::Revision;

const MAX_RECORDED_ROLLS: usize = MAX_ATTACK_COUNT as usize;

/// Identifies a roll within its table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RollId {
    /// The revision of the command that made the roll.
    pub revision: Revision,
    /// The index of the roll among the events of that command.
    pub index: usize,
}

/// Which damage of an attack to deal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HitKind {
    #[default]
    Rolled,
    /// The damage of a threat that the GM rules a critical hit.
    Confirmed,
}

/// An attack, a d20 test or plain dice that the GM rolled.
#[derive(Debug, Clone)]
pub struct TurnRoll {
    pub id: RollId,
    pub event: Event,
    /// Whether the attack's damage has been dealt, and not undone.
    pub is_dealt: bool,
}

impl TurnRoll {
    pub fn get_attack(&self) -> Option<&AttackReport> {
        match self.event.get_data() {
            EventData::Combat {
                event: CombatEvent::AttackRolled(report),
                ..
            } => Some(report),
            _ => None,
        }
    }

    /// Returns the attack's target, if it is still in `encounter`. The name is compared too,
    /// because an id is reused after its `add` is undone.
    pub fn find_target_id(&self, encounter: &Encounter) -> Option<CombatantId> {
        let report = self.get_attack()?;
        let target = encounter.find_combatant(report.target_id?)?;
        report
            .target_id
            .filter(|_| report.target_name.as_ref() == Some(&target.name))
    }

    /// Builds the command that deals the damage to `target_id`, or else to the attack's target.
    pub(super) fn build_damage_command(
        &self,
        encounter: &Encounter,
        target_id: Option<CombatantId>,
        hit_kind: HitKind,
    ) -> Result<Command, Refusal> {
        if self.is_dealt {
            return_error!(NotNow, "that damage has been dealt already");
        }
        let Some(target_id) = target_id.or_else(|| self.find_target_id(encounter)) else {
            return_error!(BadValue, "choose a target first");
        };
        let request = self.get_attack().and_then(|report| match hit_kind {
            HitKind::Rolled => report.build_damage_request(target_id),
            HitKind::Confirmed => report.build_critical_request(target_id),
        });
        match request {
            Some(request) => Ok(Command::Damage(request)),
            None => return_error!(BadValue, "that roll has no such damage"),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
struct TurnKey {
    phase: Phase,
    round: u32,
    active_slot: Option<TurnSlotId>,
}

impl From<&Encounter> for TurnKey {
    fn from(encounter: &Encounter) -> Self {
        Self {
            phase: encounter.get_phase(),
            round: encounter.get_round(),
            active_slot: encounter.get_active_slot(),
        }
    }
}

#[derive(Debug)]
struct RecordedRoll {
    id: RollId,
    event: Event,
    turn: TurnKey,
    /// The undo depth just after the damage was dealt.
    dealt_at_depth: Option<i64>,
}

/// The last rolls of one fight, oldest first.
#[derive(Debug, Default)]
pub(super) struct RollHistory {
    rolls: VecDeque<RecordedRoll>,
    /// The number of commands that undo can revert, relative to when the fight was loaded.
    undo_depth: i64,
}

impl RollHistory {
    /// Records `command`, which emitted `events` and left `encounter` at `revision`.
    pub fn record_command(
        &mut self,
        command: &Command,
        events: &[Event],
        encounter: &Encounter,
        revision: Revision,
    ) {
        match command {
            Command::Undo => self.undo_depth -= 1,
            Command::Redo => self.undo_depth += 1,
            // A player's own dice.
            Command::Dice {
                roller_id: Some(_), ..
            } => {}
            _ if command.is_roll_only() => self.record_rolls(events, encounter, revision),
            _ => self.record_change(),
        }
    }

    /// Records that the last command dealt the damage of `roll_id`.
    pub fn mark_dealt(&mut self, roll_id: RollId) {
        if let Some(roll) = self.rolls.iter_mut().find(|roll| roll.id == roll_id) {
            roll.dealt_at_depth = Some(self.undo_depth);
        }
    }

    /// Lists the rolls that were made in the current turn of `encounter`, oldest first.
    pub fn list_turn_rolls(&self, encounter: &Encounter) -> Vec<TurnRoll> {
        let current_turn = TurnKey::from(encounter);
        let rolls = self.rolls.iter().filter(|roll| roll.turn == current_turn);
        rolls
            .map(|roll| TurnRoll {
                id: roll.id,
                event: roll.event.clone(),
                is_dealt: roll
                    .dealt_at_depth
                    .is_some_and(|depth| depth <= self.undo_depth),
            })
            .collect()
    }

    fn record_rolls(&mut self, events: &[Event], encounter: &Encounter, revision: Revision) {
        for (index, event) in events.iter().enumerate() {
            if self.rolls.len() == MAX_RECORDED_ROLLS {
                self.rolls.pop_front();
            }
            self.rolls.push_back(RecordedRoll {
                id: RollId { revision, index },
                event: event.clone(),
                turn: TurnKey::from(encounter),
                dealt_at_depth: None,
            });
        }
    }

    /// A new command clears the redo stack, so damage that was undone can no longer return.
    fn record_change(&mut self) {
        for roll in &mut self.rolls {
            roll.dealt_at_depth
                .take_if(|depth| *depth > self.undo_depth);
        }
        self.undo_depth += 1;
    }
}

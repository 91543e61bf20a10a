//! Setting up another fight with the same party, and starting a prepared one.

use super::error::Refusal;
use super::events::data::EventData;
use super::format::patch::{Patch, Patchable};
use super::history::Fight;
use super::ids::CombatantId;
use super::initiative::cursor::Phase;
use super::state::Encounter;
use super::validation::validate_name;
use crate::dice::{Roller, Seeded};
use crate::rules::Side;

impl Encounter {
    /// Returns the name of the prepared encounter that the fight came from. It is the GM's secret.
    pub fn get_fight_name(&self) -> Option<&str> {
        self.metadata.fight_name.as_deref()
    }

    /// Whether a new fight takes `combatant_id` along: the party, and the allies of a setup.
    pub fn joins_next_fight(&self, combatant_id: CombatantId) -> bool {
        if self.get_phase() != Phase::Setup {
            return self.is_lasting_party_member(combatant_id);
        }
        let owner_id = self.get_combatant(combatant_id).owner_id;
        let side = self.get_combatant(owner_id.unwrap_or(combatant_id)).side;
        matches!(side, Side::Pc | Side::Ally)
    }

    /// Builds the setup of a new fight, with those who [join it](Self::joins_next_fight). No time
    /// passes, so they keep their effects.
    ///
    /// The pending checks of a running fight are not copied, because that fight can be resumed.
    pub fn build_party_encounter(&self) -> Self {
        let mut encounter = self.clone();
        encounter.retain_combatants(Self::joins_next_fight);
        if self.get_phase().is_running() {
            encounter.drop_all_checks();
            for combatant_id in encounter.roster.list_ids() {
                encounter.reset_fight_counters(combatant_id);
            }
        }
        encounter.count_durations_from_setup();
        encounter.reset_rounds(Phase::Setup);
        // Only the consequences of ended effects are queued, and those roll no dice.
        encounter.run_triggers(&mut Seeded::new(0));
        encounter.events.clear();
        encounter.assign_fixed_counts();
        // These edits are the new encounter's initial state, not part of its first command.
        encounter.take_changes(&mut Patch::default());
        encounter
    }

    /// A running fight keeps its name, because what joins it is a reinforcement.
    pub(super) fn set_fight_name(&mut self, name: &str) -> Result<(), Refusal> {
        if !self.get_phase().is_running() {
            self.metadata.edit().fight_name = Some(validate_name("a name", name)?.into());
        }
        Ok(())
    }

    /// Calls `add_combatants`, and starts the fight.
    pub(super) fn start_prepared_fight(
        &mut self,
        add_combatants: impl FnOnce(&mut Self, &mut dyn Roller) -> Result<(), Refusal>,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        self.metadata.edit().fight_name = None;
        add_combatants(self, roller)?;
        if let Some(name) = self.metadata.fight_name.clone() {
            self.emit_event(EventData::PreparedFightOpened { name });
            // A step's first event is its undo label.
            self.events.rotate_right(1);
        }
        self.start_fight()
    }
}

impl Fight {
    /// Whether [`undo`](Self::undo) would revert the fight's only command.
    pub fn has_single_command(&self) -> bool {
        let steps = self.list_undo_steps().iter();
        steps.filter(|step| !step.is_roll_only()).take(2).count() == 1
    }
}

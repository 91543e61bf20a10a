//! The encounter as it would be without its hidden combatants, and with aliases for true names.
//!
//! Everything that a player receives is computed from this state, so a view or an error cannot
//! depend on a hidden combatant. The other half of the guarantee is in the mechanisms: none of them
//! lets a hidden combatant change the state of a visible one.

use std::borrow::Cow;

use super::command::Command;
use super::error::Refusal;
use super::ids::CombatantId;
use super::state::Encounter;
use crate::dice::Seeded;

impl Encounter {
    /// Returns the state that the table sees.
    ///
    /// It is ahead of the real state while the GM takes a hidden turn or makes a secret roll.
    pub(crate) fn to_public_state(&self) -> Cow<'_, Self> {
        let has_disguises = self
            .list_combatants()
            .any(|(_, combatant)| combatant.hidden || combatant.alias.is_some());
        let has_secrets = has_disguises
            || self.is_secret()
            || self.has_secret_tiebreaks()
            || self.metadata.publicly_ended_round.is_some();
        if !has_secrets {
            return Cow::Borrowed(self);
        }
        let mut public_state = self.simulate_hidden_turns();
        public_state.apply_aliases();
        public_state.remove_hidden_combatants();
        public_state.discard_secret_tiebreaks();
        public_state.conceal_setup();
        public_state.simulate_auto_transitions(&mut Self::run_expiry_triggers);
        Cow::Owned(public_state)
    }

    /// Lists the combatants that the table has seen expire, ahead of the real state.
    pub(crate) fn list_publicly_expired_ids(&self) -> Vec<CombatantId> {
        let mut expiring_ids = self
            .combatant_states
            .list_ids_with_effect(|effect| effect.removes_bearer);
        if !expiring_ids.is_empty() {
            let public_state = self.to_public_state();
            expiring_ids.retain(|&combatant_id| !public_state.roster.contains(combatant_id));
        }
        expiring_ids
    }

    /// Whether the table sees a turn that has not come, or is over, in the real state.
    pub(crate) fn is_waiting_for_gm(&self, public_state: &Self) -> bool {
        self.get_phase() != public_state.get_phase()
            || self.get_round() != public_state.get_round()
            || self.get_active_slot() != public_state.get_active_slot()
    }

    /// Returns the refusal that `command` would get, without applying it.
    pub(crate) fn check_command(&self, command: &Command) -> Result<(), Refusal> {
        // No result of the program's dice causes a refusal, so the seed is arbitrary.
        self.clone().dispatch_command(command, &mut Seeded::new(0))
    }
}

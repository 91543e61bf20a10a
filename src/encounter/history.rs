//! An encounter with its undo history.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::command::Command;
use super::error::{Refusal, return_error};
use super::events::event::Event;
use super::format::patch::{Patch, Patchable};
use super::format::step::Step;
use super::ids::CombatantId;
use super::state::Encounter;
use crate::dice::Roller;
use crate::limits::MAX_HISTORY_BYTES;
use crate::rules::BuiltIn;

/// An encounter with undo, redo and a log.
///
/// ```
/// use ondeck::{Command, Fight, Seeded};
///
/// let mut fight = Fight::new();
/// let mut dice = Seeded::new(7);
/// for line in ["rules defilar", "add enemy Orc", "add enemy Captain score=6", "start"] {
///     fight.run(line, &mut dice)?;
/// }
/// fight.apply(&Command::Next, &mut dice)?;
/// assert_eq!(fight.view().active.as_deref(), Some("Orc"));
/// fight.apply(&Command::Undo, &mut dice)?;
/// assert_eq!(fight.view().active.as_deref(), Some("Captain"));
/// # Ok::<(), ondeck::Refusal>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Fight {
    encounter: Encounter,
    /// Each step holds the inverse patch of one applied command.
    undo_stack: Vec<Step>,
    /// Each step holds the forward patch of one reverted command.
    redo_stack: Vec<Step>,
    /// The estimated memory of `undo_stack`, in bytes.
    history_size: usize,
}

impl Default for Fight {
    fn default() -> Self {
        Self::new()
    }
}

impl Fight {
    /// Creates an empty fight, which has no turn order until a ruleset is selected.
    pub fn new() -> Self {
        Self::from(Encounter {
            rules: BuiltIn::load_initial_ruleset(),
            ..Encounter::default()
        })
    }

    /// Returns the current state.
    pub fn encounter(&self) -> &Encounter {
        &self.encounter
    }

    /// Applies `command`, and returns its events. Undo returns those of the reverted command.
    ///
    /// # Errors
    ///
    /// Returns a [`Refusal`] if the rules reject the command. The fight is then unchanged.
    pub fn apply(
        &mut self,
        command: &Command,
        roller: &mut dyn Roller,
    ) -> Result<&[Event], Refusal> {
        match command {
            Command::Undo => return self.undo(),
            Command::Redo => return self.redo(),
            // A fight can always be ended.
            Command::End => {}
            _ => self.check_history_size()?,
        }
        let previous_rules = Arc::clone(&self.encounter.rules);
        let result = self.encounter.execute_command(command, roller);
        let mut step = Step::take_from(&mut self.encounter, previous_rules);
        if let Err(refusal) = result {
            step.swap_with(&mut self.encounter);
            return Err(refusal);
        }
        debug_assert!(
            self.encounter.is_consistent(),
            "inconsistent after {command:?}"
        );
        if command.is_roll_only() {
            step.mark_roll_only();
        }
        Ok(self.push_new_step(step))
    }

    /// Reverts the last command, and returns its events. Rolls that changed nothing stay in the log.
    ///
    /// # Errors
    ///
    /// Returns a [`Refusal`] if there is no command to revert.
    pub fn undo(&mut self) -> Result<&[Event], Refusal> {
        let Some(index) = self.find_undo_index() else {
            return_error!(NotNow, "there is nothing to undo")
        };
        let mut step = self.undo_stack.remove(index);
        self.history_size = self.history_size.saturating_sub(step.estimate_size());
        step.swap_with(&mut self.encounter);
        Ok(self.redo_stack.push_mut(step).get_events())
    }

    /// Reapplies the last reverted command with the same dice, and returns its events.
    ///
    /// # Errors
    ///
    /// Returns a [`Refusal`] if there is no reverted command.
    pub fn redo(&mut self) -> Result<&[Event], Refusal> {
        let Some(mut step) = self.redo_stack.pop() else {
            return_error!(NotNow, "there is nothing to redo")
        };
        step.swap_with(&mut self.encounter);
        Ok(self.push_undo_step(step))
    }

    /// Lists the events of each command that has not been reverted, oldest first.
    pub fn list_command_events(
        &self,
    ) -> impl DoubleEndedIterator<Item = &[Event]> + ExactSizeIterator {
        self.undo_stack.iter().map(Step::get_events)
    }

    /// Returns the events of the command that [`undo`](Self::undo) would revert.
    pub fn get_undo_events(&self) -> Option<&[Event]> {
        Some(self.undo_stack.get(self.find_undo_index()?)?.get_events())
    }

    /// Returns the events of the command that [`redo`](Self::redo) would reapply.
    pub fn get_redo_events(&self) -> Option<&[Event]> {
        self.redo_stack.last().map(Step::get_events)
    }

    /// Gives each combatant that became a PC for the first time in the last command a claim key
    /// from `generate_key`, as part of that command.
    ///
    /// The engine's own keys are unique only within one state. They repeat after a removal or an
    /// undo, and in another fight of the same table.
    pub fn replace_new_claim_keys(&mut self, mut generate_key: impl FnMut() -> String) {
        let Some(step) = self.undo_stack.last_mut() else {
            return;
        };
        let list_ids_with_keys = |encounter: &Encounter| -> BTreeSet<CombatantId> {
            encounter
                .list_combatants()
                .filter(|(_, combatant)| !combatant.claim_key.is_empty())
                .map(|(combatant_id, _)| combatant_id)
                .collect()
        };
        step.swap_with(&mut self.encounter);
        let previous_ids = list_ids_with_keys(&self.encounter);
        step.swap_with(&mut self.encounter);
        for &combatant_id in list_ids_with_keys(&self.encounter).difference(&previous_ids) {
            self.encounter.roster.edit(combatant_id).claim_key = generate_key();
        }
        // `step` already holds the previous value of each of these combatants.
        self.encounter.take_changes(&mut Patch::default());
    }

    /// Calls `inspect` with the latest state that satisfies `predicate`, or else with the first.
    ///
    /// Unlike undo and redo, this leaves the commands and the rolls in their order.
    pub fn inspect_latest_state<T>(
        &mut self,
        predicate: impl Fn(&Encounter) -> bool,
        inspect: impl FnOnce(&Encounter) -> T,
    ) -> T {
        let mut index = self.undo_stack.len();
        while index > 0 && !predicate(&self.encounter) {
            index -= 1;
            self.undo_stack[index].swap_with(&mut self.encounter);
        }
        let value = inspect(&self.encounter);
        for step in &mut self.undo_stack[index..] {
            step.swap_with(&mut self.encounter);
        }
        value
    }

    /// Builds the forward step of the last command, for [`replay`](Self::replay).
    pub fn build_last_step(&mut self) -> Option<Step> {
        let step = self.undo_stack.last_mut()?;
        step.swap_with(&mut self.encounter);
        let forward_step = step.clone();
        step.swap_with(&mut self.encounter);
        Some(forward_step)
    }

    /// Applies a saved forward step.
    pub fn replay(&mut self, mut step: Step) {
        step.swap_with(&mut self.encounter);
        self.push_new_step(step);
    }

    pub(super) fn list_undo_steps(&self) -> &[Step] {
        &self.undo_stack
    }

    fn find_undo_index(&self) -> Option<usize> {
        self.undo_stack
            .iter()
            .rposition(|step| !step.is_roll_only())
    }

    fn push_new_step(&mut self, step: Step) -> &[Event] {
        if !step.is_roll_only() {
            self.redo_stack.clear();
        }
        self.push_undo_step(step)
    }

    fn push_undo_step(&mut self, step: Step) -> &[Event] {
        self.history_size += step.estimate_size();
        self.undo_stack.push_mut(step).get_events()
    }

    fn check_history_size(&self) -> Result<(), Refusal> {
        if self.history_size > MAX_HISTORY_BYTES {
            let max_megabytes = MAX_HISTORY_BYTES >> 20;
            return_error!(
                Limit,
                "a fight's history is at most {max_megabytes} MB; `end` this fight"
            );
        }
        Ok(())
    }
}

impl From<Encounter> for Fight {
    /// Creates a fight that starts from `encounter` and has no history.
    fn from(encounter: Encounter) -> Self {
        Self {
            encounter,
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
            history_size: 0,
        }
    }
}

//! Spending the uses of a counter, and getting them back.

use super::check::CheckCause;
use super::counter_usage::CounterUsage;
use crate::creature::{Counter, CounterReset};
use crate::dice::Roller;
use crate::encounter::amounts::roll_valid_amount;
use crate::encounter::combat_commands::{AbilityEdit, Visibility};
use crate::encounter::command::CombatantEdit;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::CombatantId;
use crate::encounter::roster::abilities::find_ability;
use crate::encounter::state::Encounter;
use crate::encounter::validation::validate_number;
use crate::strings::format_count;

impl Encounter {
    pub(crate) fn find_counter_usage(
        &self,
        combatant_id: CombatantId,
        label: &str,
    ) -> Option<&CounterUsage> {
        let usages = self.combatant_states.get_counter_usages(combatant_id);
        usages.iter().find(|usage| usage.label == label)
    }

    pub(crate) fn count_uses_left(&self, combatant_id: CombatantId, counter: &Counter) -> i32 {
        let usage = self.find_counter_usage(combatant_id, &counter.label);
        counter
            .max
            .saturating_sub(usage.map_or(0, |usage| usage.used_count))
    }

    /// A negative `use_count` returns uses.
    pub(in crate::encounter) fn use_counter(
        &mut self,
        combatant_id: CombatantId,
        label: &str,
        use_count: i32,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let combatant = self.get_combatant(combatant_id);
        let name = &combatant.name;
        let counter = find_ability(name, &combatant.counters, label)?.clone();
        let old_left = self.count_uses_left(combatant_id, &counter);
        let left = old_left.saturating_sub(validate_number(use_count)?);
        if use_count == 0 {
            return_error!(BadValue, "use a counter at least once");
        }
        if !(0..=counter.max).contains(&left) {
            let uses = format_count(old_left, "use");
            return_error!(
                BadValue,
                "{name} has {uses} of {} left, out of {}",
                counter.label,
                counter.max
            );
        }

        let running_cooldown = self
            .find_counter_usage(combatant_id, &counter.label)
            .map(|usage| usage.turns_left);
        let new_cooldown = match &counter.reset {
            CounterReset::Cooldown(rounds) if running_cooldown.is_none() => {
                Some(roll_valid_amount(rounds, 1, roller))
            }
            _ => None,
        };
        let turns_left = new_cooldown
            .as_ref()
            .map(|rolled| rolled.total)
            .or(running_cooldown)
            .unwrap_or(0);
        let usages = self.combatant_states.edit_counter_usages(combatant_id);
        usages.retain(|usage| usage.label != counter.label);
        if left < counter.max {
            usages.push(CounterUsage {
                label: counter.label.clone(),
                used_count: counter.max - left,
                turns_left,
            });
        }
        let event = CombatEvent::CounterUsed {
            label: counter.label,
            use_count,
            left,
            max: counter.max,
        };
        self.emit_combat_event(combatant_id, event);
        if let Some(rolled) = new_cooldown {
            self.emit_amount_rolled(combatant_id, "rounds until it returns", &rolled);
        }
        self.drop_obsolete_checks(combatant_id);
        Ok(())
    }

    /// A counter that `edits` define anew has all of its uses, and a removed one has no usage.
    pub(in crate::encounter) fn drop_edited_counter_usages(
        &mut self,
        combatant_id: CombatantId,
        edits: &[CombatantEdit],
    ) {
        let mut usages = self
            .combatant_states
            .get_counter_usages(combatant_id)
            .to_vec();
        if usages.is_empty() {
            return;
        }
        let counters = &self.get_combatant(combatant_id).counters;
        usages.retain(|usage| {
            let is_redefined = edits.iter().any(|edit| {
                matches!(edit, CombatantEdit::Ability(AbilityEdit::AddCounter(counter)) if counter.label == usage.label)
            });
            !is_redefined && counters.iter().any(|counter| counter.label == usage.label)
        });
        *self.combatant_states.edit_counter_usages(combatant_id) = usages;
    }

    fn list_spent_counters(&self, combatant_id: CombatantId) -> Vec<Counter> {
        if self
            .combatant_states
            .get_counter_usages(combatant_id)
            .is_empty()
        {
            return Vec::new();
        }
        let mut counters = self.get_combatant(combatant_id).counters.clone();
        counters.retain(|counter| {
            self.find_counter_usage(combatant_id, &counter.label)
                .is_some()
        });
        counters
    }

    /// Returns all uses to the counters that satisfy `should_reset`.
    pub(super) fn reset_counters(
        &mut self,
        combatant_id: CombatantId,
        should_reset: impl Fn(&Counter) -> bool,
    ) {
        for counter in self.list_spent_counters(combatant_id) {
            if should_reset(&counter) {
                let usages = self.combatant_states.edit_counter_usages(combatant_id);
                usages.retain(|usage| usage.label != counter.label);
                let label = counter.label;
                self.emit_combat_event(combatant_id, CombatEvent::CounterReset { label });
                self.drop_obsolete_checks(combatant_id);
            }
        }
    }

    pub(in crate::encounter) fn reset_round_counters(&mut self) {
        for combatant_id in self.combatant_states.list_ids_with_counter_usages() {
            self.reset_counters(combatant_id, |counter| counter.reset == CounterReset::Round);
        }
    }

    pub(super) fn update_counters_at_turn_start(
        &mut self,
        combatant_id: CombatantId,
        roller: &mut dyn Roller,
    ) {
        for Counter { label, reset, .. } in self.list_spent_counters(combatant_id) {
            let is_due = match reset {
                CounterReset::Turn => true,
                CounterReset::Cooldown(_) => self.advance_cooldown(combatant_id, &label),
                CounterReset::Recharge(_) if !self.is_out(combatant_id) => {
                    let cause = CheckCause::Recharge { label };
                    self.request_check(combatant_id, cause, Visibility::Public, roller);
                    continue;
                }
                _ => false,
            };
            if is_due {
                self.reset_counters(combatant_id, |counter| counter.label == label);
            }
        }
    }

    /// Returns whether the cooldown is over.
    fn advance_cooldown(&mut self, combatant_id: CombatantId, label: &str) -> bool {
        let usages = self.combatant_states.edit_counter_usages(combatant_id);
        let Some(usage) = usages.iter_mut().find(|usage| usage.label == label) else {
            return false;
        };
        usage.turns_left = usage.turns_left.saturating_sub(1);
        usage.turns_left <= 0
    }

    /// Returns the lowest face that restores the counter `label`, if it is one that recharges.
    pub(super) fn find_recharge_face(&self, combatant_id: CombatantId, label: &str) -> Option<i32> {
        let counters = &self.get_combatant(combatant_id).counters;
        match counters
            .iter()
            .find(|counter| counter.label == label)?
            .reset
        {
            CounterReset::Recharge(min_face) => Some(min_face),
            _ => None,
        }
    }

    pub(super) fn needs_recharge(&self, combatant_id: CombatantId, label: &str) -> bool {
        self.find_recharge_face(combatant_id, label).is_some()
            && self.find_counter_usage(combatant_id, label).is_some()
    }
}

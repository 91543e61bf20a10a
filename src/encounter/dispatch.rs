//! Routes a command to its mechanism, then runs the transitions that follow from it.

use std::mem;
use std::ops::ControlFlow;

use super::command::Command;
use super::error::{Refusal, return_error};
use super::events::data::EventData;
use super::events::event::Event;
use super::initiative::cursor::Phase;
use super::initiative::pending_roll::PendingRoll;
use super::initiative::turns::TriggerRunner;
use super::state::Encounter;
use crate::dice::Roller;

/// A command causes only a few transitions in a row. The bound stops a corrupt state from looping.
const MAX_AUTO_TRANSITIONS: usize = 20;

impl Encounter {
    /// On an error the state may be partly changed, and the caller must revert it.
    pub(super) fn execute_command(
        &mut self,
        command: &Command,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        self.dispatch_command(command, roller)?;
        self.run_auto_transitions(roller);
        self.update_announced_slot();
        Ok(())
    }

    pub(super) fn dispatch_command(
        &mut self,
        command: &Command,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        for combatant_id in command.list_combatant_ids() {
            if !self.roster.contains(combatant_id) {
                return_error!(UnknownName, "that combatant is no longer in the fight");
            }
        }
        let result = match command {
            Command::Rules { ruleset, settings } => self.select_ruleset(ruleset, settings),
            Command::Define(ruleset) => self.update_catalogue(ruleset),
            Command::DeferRules(ruleset_id) => {
                self.defer_ruleset(ruleset_id);
                Ok(())
            }
            Command::Options(settings) => self.change_settings(settings),
            Command::Add {
                side,
                name,
                copies,
                edits,
            } => self.add_combatants(*side, name, copies.as_ref(), edits, roller),
            Command::Batch(commands) => self.dispatch_batch(commands, roller),
            Command::Set {
                combatant_id,
                edits,
            } => self.edit_combatant(*combatant_id, edits, roller),
            Command::Remove(combatant_id) => {
                self.remove_combatant(*combatant_id);
                Ok(())
            }
            Command::Move {
                combatant_id,
                placement,
                other_id,
            } => self.move_combatant(*combatant_id, *placement, *other_id),
            Command::Start => self.start_fight(),
            Command::StartPrepared(add_command) => self.start_prepared_fight(
                |encounter, roller| encounter.dispatch_command(add_command, roller),
                roller,
            ),
            Command::NameFight(name) => self.set_fight_name(name),
            Command::UpdateParty(party) => self.update_party(party, roller),
            Command::End => self.end_fight(),
            Command::Roll {
                combatant_id,
                input,
            } => self.roll_for_combatant(*combatant_id, input, roller),
            Command::RollAll(pc_ids) => self.roll_all(pc_ids.as_deref(), roller),
            Command::Reroll(combatant_id) => self.discard_roll(*combatant_id),
            Command::Choose(combatant_ids) => self.choose_tie_order(combatant_ids),
            Command::Act => self.record_action(),
            Command::Next => self.end_active_turn(),
            Command::Hold => self.hold_active_turn(),
            Command::Go {
                combatant_id,
                timing,
            } => self.take_turn(*combatant_id, *timing, &mut |encounter| {
                encounter.run_triggers(roller)
            }),
            Command::Ready(note) => self.ready_action(note),
            Command::Trigger(combatant_id) => self.fire_readied_action(*combatant_id),
            Command::Lower {
                combatant_id,
                target,
            } => self.lower_count(*combatant_id, *target),
            Command::Swap { other_id, count } => self.swap_counts(*other_id, *count),
            Command::Shuffle => self.shuffle_deck(),
            Command::Spend {
                combatant_id,
                points,
            } => self.spend_points(*combatant_id, *points),
            Command::Damage(request) => self.deal_damage(request, roller),
            Command::Heal { target_ids, amount } => self.heal_targets(target_ids, amount, roller),
            Command::Temp { target_ids, amount } => {
                self.give_temporary_hit_points(target_ids, amount, roller)
            }
            Command::Effect(request) => self.apply_effect_request(request, roller),
            Command::Clear { target_ids, label } => self.clear_effect(target_ids, label),
            Command::Ask {
                target_ids,
                kind,
                dc,
            } => self.ask_for_saves(target_ids, kind, *dc, roller),
            Command::Check {
                combatant_id,
                answer,
                scope,
            } => self.answer_check(*combatant_id, answer, *scope, roller),
            Command::Attack {
                combatant_id,
                attack_name,
                target_id,
                roll_number,
            } => self.roll_attack(*combatant_id, attack_name, *target_id, *roll_number, roller),
            Command::Test {
                combatant_id,
                test_name,
            } => self.roll_d20_test(*combatant_id, test_name, roller),
            Command::Stabilize(combatant_id) => self.stabilize_combatant(*combatant_id),
            Command::Use {
                combatant_id,
                label,
                use_count,
            } => self.use_counter(*combatant_id, label, *use_count, roller),
            Command::Dice { amount, roller_id } => self.roll_dice(amount, *roller_id, roller),
            Command::Wait(span) => self.wait_for_time(span, roller),
            Command::Rest(kind) => self.rest_party(*kind, roller),
            Command::Undo | Command::Redo => return_error!(NotNow, "only a fight has a history"),
        };
        self.run_triggers(roller);
        result
    }

    fn dispatch_batch(
        &mut self,
        commands: &[Command],
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        for command in commands {
            self.dispatch_command(command, roller)?;
        }
        // A step's first event is its undo label, which must describe the whole batch.
        let events = mem::take(&mut self.events);
        let public_parts: Vec<EventData> = events
            .iter()
            .filter_map(Event::get_public_data)
            .cloned()
            .collect();
        let public_data = (!public_parts.is_empty()).then_some(EventData::Batch {
            parts: public_parts,
        });
        let parts = events.into_iter().map(Event::into_data).collect();
        self.events
            .push(Event::new(EventData::Batch { parts }, public_data));
        Ok(())
    }

    /// Rolls automatic dice, begins and ends rounds, and activates the next turn, until the
    /// encounter needs input.
    fn run_auto_transitions(&mut self, roller: &mut dyn Roller) {
        let mut transition_count = 0;
        while transition_count < MAX_AUTO_TRANSITIONS {
            self.assign_fixed_counts();
            self.roll_automatically(roller);
            let flow =
                self.run_next_transition(|_| true, &mut |encounter| encounter.run_triggers(roller));
            let had_active_slot = self.get_active_slot().is_some();
            self.run_triggers(roller);
            // A combatant that expired as its turn came up hands the turn on. Each does so once.
            if had_active_slot && self.get_active_slot().is_none() {
                continue;
            }
            if flow.is_break() {
                return;
            }
            transition_count += 1;
        }
    }

    /// Runs the transitions that the table expects. It rolls no dice, and does not wait for a
    /// secret roll.
    pub(super) fn simulate_auto_transitions(&mut self, run_triggers: TriggerRunner<'_>) {
        let mut transition_count = 0;
        while transition_count < MAX_AUTO_TRANSITIONS {
            self.assign_fixed_counts();
            let flow =
                self.run_next_transition(|pending_roll| !pending_roll.is_secret, run_triggers);
            let had_active_slot = self.get_active_slot().is_some();
            run_triggers(self);
            if had_active_slot && self.get_active_slot().is_none() {
                continue;
            }
            if flow.is_break() {
                return;
            }
            transition_count += 1;
        }
    }

    /// `is_blocking` selects the pending rolls that a round waits for.
    fn run_next_transition(
        &mut self,
        is_blocking: fn(&PendingRoll) -> bool,
        run_triggers: TriggerRunner<'_>,
    ) -> ControlFlow<()> {
        match self.get_phase() {
            Phase::Rolling => {
                self.update_first_round();
                if !self.has_fighters() || self.list_pending_rolls().iter().any(is_blocking) {
                    return ControlFlow::Break(());
                }
                self.begin_round();
                ControlFlow::Continue(())
            }
            Phase::Turn if self.get_active_slot().is_none() && self.has_fighters() => {
                let has_turn_left = if self.follows_order() {
                    self.activate_next_turn_where(|_, _| true, run_triggers)
                } else {
                    self.activate_opening_turn() || self.has_unpicked_turn()
                };
                if has_turn_left {
                    return ControlFlow::Break(());
                }
                self.end_round();
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break(()),
        }
    }
}

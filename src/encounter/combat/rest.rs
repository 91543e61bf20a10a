//! Short and long rests.

use std::sync::Arc;

use super::health::Life;
use crate::creature::CounterReset;
use crate::dice::Roller;
use crate::encounter::combat_commands::{RestKind, TimeUnit, Visibility};
use crate::encounter::error::Refusal;
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::events::data::EventData;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::schema::{RestRules, RuleFormula};
use crate::strings::format_list;

const LONG_REST_HOURS: u32 = 8;

impl Encounter {
    pub(in crate::encounter) fn rest_party(
        &mut self,
        kind: RestKind,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        self.require_no_fight()?;
        let rules = Arc::clone(&self.rules);
        let time_rules = rules.combat.time.clone().unwrap_or_default();
        let (rest_rules, hour_count) = match kind {
            RestKind::Short => (&time_rules.short_rest, 1),
            RestKind::Long => (&time_rules.long_rest, LONG_REST_HOURS),
        };
        let mut resting_ids = self.roster.list_ids();
        resting_ids.retain(|&combatant_id| {
            let health = self.get_health(combatant_id);
            self.is_party_member(combatant_id)
                && health.life != Life::Dead
                && !(rest_rules.needs_hp && health.is_at_or_below_zero())
        });

        self.emit_event(EventData::PartyRested { kind });
        let round_count = self
            .get_rounds_per_unit(TimeUnit::Hours)
            .saturating_mul(hour_count);
        self.pass_time(round_count, roller);
        for combatant_id in resting_ids {
            self.reset_counters(combatant_id, |counter| match counter.reset {
                CounterReset::Never => false,
                CounterReset::LongRest => kind == RestKind::Long,
                _ => true,
            });
            self.apply_rest_to_effects(combatant_id, rest_rules);
            // The maximum must be restored before the rest heals up to it.
            self.apply_consequences(combatant_id);
            self.apply_rest_to_health(combatant_id, rest_rules);
        }
        if let Some(text) = rest_rules.note.clone() {
            self.emit_event(EventData::RulesetAdvice { text });
        }
        Ok(())
    }

    fn apply_rest_to_effects(&mut self, combatant_id: CombatantId, rest_rules: &RestRules) {
        self.end_effects(combatant_id, |effect| {
            effect.has_any_label(&rest_rules.ends)
        });
        self.reduce_effects(combatant_id, |effect| {
            effect.has_any_label(&rest_rules.reduces).then_some(1)
        });
        for (old_label, new_label) in &rest_rules.turns_into {
            if self.has_effect(combatant_id, old_label, Visibility::Public) {
                self.replace_effect(combatant_id, old_label, new_label, None);
            }
        }
    }

    fn apply_rest_to_health(&mut self, combatant_id: CombatantId, rest_rules: &RestRules) {
        let mut health = self.get_health(combatant_id);
        if rest_rules.ends_temp {
            health.temp = 0;
            self.commit_health(combatant_id, health);
        }
        let is_hurt = health.hp.is_some_and(|hp| hp < health.max) || health.nonlethal > 0;
        if let Some(formula) = &rest_rules.heals
            && is_hurt
        {
            match self.evaluate_health_formula(combatant_id, Some(formula)) {
                Some(amount) => self.apply_healing(combatant_id, amount.max(0), "rest".into()),
                None => self.emit_missing_stats(combatant_id, formula),
            }
        }
        let health = self.get_health(combatant_id);
        if health.hp.is_none_or(|hp| hp >= health.max) {
            self.end_effects(combatant_id, |effect| {
                effect.has_any_label(&rest_rules.ends_if_unhurt)
            });
        }
    }

    fn emit_missing_stats(&mut self, combatant_id: CombatantId, formula: &RuleFormula) {
        let combatant = self.get_combatant(combatant_id);
        let mut keys: Vec<&str> = formula.list_variables().collect();
        keys.retain(|key| {
            self.rules.find_stat(key).is_some()
                && combatant
                    .sheet
                    .resolve_stat(&self.rules, combatant.side, key)
                    .is_none()
        });
        keys.sort_unstable();
        keys.dedup();
        let labels = keys.into_iter().map(|key| self.rules.get_label(key));
        let event = CombatEvent::Reminder {
            topic: "rest".into(),
            text: format!(
                "not healed, because its {} is not known",
                format_list(labels, "or")
            ),
        };
        self.emit_combat_event(combatant_id, event);
    }
}

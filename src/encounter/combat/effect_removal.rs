//! Ending effects, and lowering their values.

use std::mem;

use super::effect::Effect;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::events::data::EventData;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::strings::format_suggestions;

impl Encounter {
    /// Ends the public applications of `label` on each target, or else the GM-only ones.
    ///
    /// Of several targets, those that lack the effect are passed over.
    pub(in crate::encounter) fn clear_effect(
        &mut self,
        target_ids: &[CombatantId],
        label: &str,
    ) -> Result<(), Refusal> {
        self.check_targets(target_ids)?;
        self.require_effect(target_ids, label, Visibility::All)?;
        let label = label.trim();
        for &target_id in target_ids {
            let gm_only = !self.has_effect(target_id, label, Visibility::Public);
            self.end_effects(target_id, |effect| {
                effect.gm_only == gm_only && effect.has_label(label)
            });
        }
        Ok(())
    }

    pub(super) fn has_effect(
        &self,
        combatant_id: CombatantId,
        label: &str,
        visibility: Visibility,
    ) -> bool {
        self.list_effects(combatant_id, visibility)
            .any(|effect| effect.has_label(label))
    }

    /// Fails unless one of `target_ids` has the effect `label`.
    pub(crate) fn require_effect(
        &self,
        target_ids: &[CombatantId],
        label: &str,
        visibility: Visibility,
    ) -> Result<(), Refusal> {
        let has_effect =
            |&target_id: &CombatantId| self.has_effect(target_id, label.trim(), visibility);
        let Some(&target_id) = target_ids
            .first()
            .filter(|_| !target_ids.iter().any(has_effect))
        else {
            return Ok(());
        };
        let labels = self
            .list_effects(target_id, visibility)
            .map(|effect| effect.label.as_str());
        let suggestions = format_suggestions(label, labels);
        let name = self.get_name(target_id);
        return_error!(UnknownName, "{name} has no effect `{label}`{suggestions}")
    }

    /// Ends the applications that satisfy `should_end`. Transitions call this, so everything that
    /// follows from it is queued.
    pub(in crate::encounter) fn end_effects(
        &mut self,
        combatant_id: CombatantId,
        should_end: impl Fn(&Effect) -> bool,
    ) {
        if !self.get_effects(combatant_id).iter().any(&should_end) {
            return;
        }
        let effects = self.combatant_states.edit_effects(combatant_id);
        let (ended, remaining): (Vec<Effect>, _) =
            mem::take(effects).into_iter().partition(should_end);
        *effects = remaining;
        self.handle_ended_effects(combatant_id, &ended);
    }

    pub(super) fn handle_ended_effects(&mut self, combatant_id: CombatantId, ended: &[Effect]) {
        for (index, effect) in ended.iter().enumerate() {
            if effect.removes_bearer {
                self.triggers
                    .push_back(Trigger::CombatantExpired { combatant_id });
                continue;
            }
            self.queue_effect_consequences(combatant_id, effect);
            let mut others = self.get_effects(combatant_id).iter().chain(&ended[..index]);
            if !others.any(|other| other.is_same_effect(effect)) {
                self.emit_effect_ended(combatant_id, effect);
            }
            self.withdraw_temporary_hit_points(combatant_id, effect);
        }
    }

    fn emit_effect_ended(&mut self, combatant_id: CombatantId, effect: &Effect) {
        self.emit_event(EventData::EffectEnded {
            subject: self.build_subject(combatant_id),
            label: effect.label.clone(),
            gm_only: effect.gm_only,
        });
        let named_effect = self.rules.find_effect(&effect.label);
        if let Some(text) =
            named_effect.and_then(|named_effect| named_effect.rules.afterwards.clone())
        {
            let topic = format!("after {}", effect.label);
            self.emit_combat_event(combatant_id, CombatEvent::Reminder { topic, text });
        }
    }

    /// A pool that is larger than what `effect` gave has another source, and stays.
    fn withdraw_temporary_hit_points(&mut self, combatant_id: CombatantId, effect: &Effect) {
        let mut health = self.get_health(combatant_id);
        if (1..=effect.granted_temp).contains(&health.temp) {
            health.temp = 0;
            self.combatant_states.set_health(combatant_id, health);
        }
    }

    pub(super) fn queue_effect_consequences(&mut self, combatant_id: CombatantId, effect: &Effect) {
        if self.has_effect_rules() && self.rules.affects_initiative(&effect.label) {
            self.triggers
                .push_back(Trigger::ProfileOutdated { combatant_id });
        }
        self.triggers
            .push_back(Trigger::StateChanged { combatant_id });
        if let Some(combatant_id) = effect.concentrator_id {
            self.triggers
                .push_back(Trigger::ConcentrationChanged { combatant_id });
        }
    }

    /// Lowers the value of each application by what `get_reduction` returns. One that reaches 0 ends.
    pub(super) fn reduce_effects(
        &mut self,
        combatant_id: CombatantId,
        get_reduction: impl Fn(&Effect) -> Option<i32>,
    ) {
        let compute_value = |effect: &Effect| {
            Some(
                effect
                    .value
                    .unwrap_or(1)
                    .saturating_sub(get_reduction(effect)?),
            )
        };
        if self
            .get_effects(combatant_id)
            .iter()
            .all(|effect| get_reduction(effect).is_none())
        {
            return;
        }
        self.end_effects(combatant_id, |effect| {
            compute_value(effect).is_some_and(|value| value <= 0)
        });
        let mut reduced: Vec<Effect> = Vec::new();
        for effect in self.combatant_states.edit_effects(combatant_id) {
            if let Some(value) = compute_value(effect) {
                effect.value = Some(value);
                reduced.push(effect.clone());
            }
        }
        for effect in &reduced {
            self.queue_effect_consequences(combatant_id, effect);
            let is_stronger =
                |other: &Effect| other.is_same_effect(effect) && other.value > effect.value;
            if !reduced.iter().any(is_stronger) {
                let event = CombatEvent::EffectReduced {
                    label: effect.format_label(),
                    gm_only: effect.gm_only,
                };
                self.emit_combat_event(combatant_id, event);
            }
        }
    }
}

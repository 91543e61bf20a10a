//! Applying effects.

use std::sync::Arc;

use super::effect::{Effect, EffectExpiry, EffectTriggers};
use crate::creature::DamageType;
use crate::dice::{Amount, Roller};
use crate::encounter::amounts::{roll_valid_amount, validate_amount};
use crate::encounter::combat_commands::{EffectRequest, OngoingDamage, Visibility};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::encounter::validation::{validate_damage_types, validate_name, validate_non_negative};
use crate::limits::{MAX_EFFECTS_PER_ENCOUNTER, MAX_ITEMS_PER_COMBATANT};
use crate::rules::schema::{EffectKind, EffectRules, RuleFormula};
use crate::strings::equals_ignore_case;

impl Encounter {
    /// Lists the applications of effects to a combatant, without the timer that removes it.
    pub(crate) fn list_effects(
        &self,
        combatant_id: CombatantId,
        visibility: Visibility,
    ) -> impl Iterator<Item = &Effect> {
        self.get_effects(combatant_id).iter().filter(move |effect| {
            !effect.removes_bearer && (visibility == Visibility::All || !effect.gm_only)
        })
    }

    pub(in crate::encounter) fn apply_effect_request(
        &mut self,
        request: &EffectRequest,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        self.check_effect_request(request)?;
        let rules = Arc::clone(&self.rules);
        let label = validate_name("an effect's label", &request.label)?;
        let default_rules = EffectRules::default();
        let effect_rules = rules
            .find_effect(label)
            .map_or(&default_rules, |named_effect| named_effect.rules);
        let (expiry, duration_roll) = self.build_expiry(&request.duration, roller)?;
        // A buff's default is only its lowest caster level, which is not worth showing.
        let default_value = effect_rules
            .value
            .filter(|_| effect_rules.kind == EffectKind::Condition || effect_rules.fades > 0);
        let template = Effect {
            gm_only: request.gm_only,
            value: request.value.or(default_value),
            concentrator_id: self.find_concentrator(request)?,
            ..Effect::new(label, expiry)
        };
        for &target_id in &request.target_ids {
            let effect = Effect {
                triggers: self.build_effect_triggers(target_id, request, &template, effect_rules),
                ..template.clone()
            };
            self.emit_effect_started(target_id, &effect, &duration_roll);
            self.end_effects(target_id, |other| {
                other.gm_only == effect.gm_only
                    && effect_rules
                        .dispels
                        .iter()
                        .any(|label| other.has_label(label))
            });
            let granted_temp =
                self.grant_temporary_hit_points(target_id, &effect, effect_rules, roller);
            self.insert_effect(
                target_id,
                Effect {
                    granted_temp,
                    ..effect
                },
            );
            self.check_bearer_effect_limit(target_id, &template)?;
            if effect_rules.kills_at.is_some() || effect_rules.dying_limit.is_some() {
                self.apply_lethal_effects(target_id);
            }
        }
        if let Some(concentrator_id) = template.concentrator_id {
            let has_visible_target = (request.target_ids.iter())
                .any(|&target_id| !self.is_hidden_from(target_id, concentrator_id));
            let visibility = if has_visible_target && !request.gm_only {
                Visibility::Public
            } else {
                Visibility::All
            };
            self.break_concentration(concentrator_id, visibility, |other| {
                !equals_ignore_case(&other.label, label)
            });
            self.triggers.push_back(Trigger::StateChanged {
                combatant_id: concentrator_id,
            });
        }
        self.check_total_effect_limit(request)
    }

    fn check_effect_request(&self, request: &EffectRequest) -> Result<(), Refusal> {
        self.check_targets(&request.target_ids)?;
        if let Some(value) = request.value {
            validate_non_negative(value)?;
        }
        if let Some(damage) = &request.damage {
            validate_amount(&damage.amount, 0)?;
            validate_damage_types(damage.damage_type.as_slice())?;
        }
        if let Some(healing) = &request.healing {
            validate_amount(healing, 0)?;
        }
        if let Some(save) = &request.save {
            self.check_save(&save.kind, Some(save.dc))?;
        }
        Ok(())
    }

    /// While nobody is up, a single target is taken to have cast the effect on itself.
    fn find_concentrator(&self, request: &EffectRequest) -> Result<Option<CombatantId>, Refusal> {
        if !request.needs_concentration {
            return Ok(None);
        }
        match (
            request.source_id.or(self.get_active_id()),
            request.target_ids.as_slice(),
        ) {
            (Some(source_id), _) | (None, &[source_id]) => Ok(Some(source_id)),
            (None, _) => {
                return_error!(BadValue, "nobody is up, so say who concentrates: from=NAME")
            }
        }
    }

    fn build_effect_triggers(
        &self,
        target_id: CombatantId,
        request: &EffectRequest,
        effect: &Effect,
        effect_rules: &EffectRules,
    ) -> Option<Arc<EffectTriggers>> {
        let build_default_damage = || {
            Some(OngoingDamage {
                amount: self.build_rule_amount(target_id, effect, effect_rules.damage.as_ref()?)?,
                damage_type: effect_rules.damage_type.as_deref().map(DamageType::new),
            })
        };
        let triggers = EffectTriggers {
            damage: request.damage.clone().or_else(build_default_damage),
            healing: request.healing.clone(),
            save: request.save.clone(),
        };
        (triggers != EffectTriggers::default()).then(|| Arc::new(triggers))
    }

    fn build_rule_amount(
        &self,
        target_id: CombatantId,
        effect: &Effect,
        formula: &RuleFormula,
    ) -> Option<Amount> {
        let default_value = || self.rules.find_effect(&effect.label)?.rules.value;
        let variables = [("value", effect.value.or_else(default_value).unwrap_or(1))];
        let modifiers = self.build_modifiers(target_id, Visibility::Public);
        modifiers
            .build_roll(formula, &variables)?
            .to_string()
            .parse()
            .ok()
    }

    /// Returns the points that the effect gave. A GM-only effect gives none, as they would show.
    fn grant_temporary_hit_points(
        &mut self,
        target_id: CombatantId,
        effect: &Effect,
        effect_rules: &EffectRules,
        roller: &mut dyn Roller,
    ) -> i32 {
        let health = self.get_health(target_id);
        let formula = effect_rules
            .temp
            .as_ref()
            .filter(|_| health.hp.is_some() && !effect.gm_only);
        let Some(amount) =
            formula.and_then(|formula| self.build_rule_amount(target_id, effect, formula))
        else {
            return 0;
        };
        let rolled = roll_valid_amount(&amount, 0, roller);
        self.apply_temporary_hit_points(target_id, rolled.total, rolled.explanation);
        if rolled.total > health.temp {
            rolled.total
        } else {
            0
        }
    }

    /// Replaces the public applications of `old_label` by one of `new_label` that has no end.
    pub(super) fn replace_effect(
        &mut self,
        combatant_id: CombatantId,
        old_label: &str,
        new_label: &str,
        value: Option<i32>,
    ) {
        let effect = Effect {
            value,
            ..Effect::new(new_label, EffectExpiry::Cleared)
        };
        self.emit_effect_started(combatant_id, &effect, "");
        self.insert_effect(combatant_id, effect.clone());
        self.end_effects(combatant_id, |other| {
            !other.gm_only && other.has_label(old_label) && *other != effect
        });
    }

    fn emit_effect_started(&mut self, target_id: CombatantId, effect: &Effect, explanation: &str) {
        self.emit_event(EventData::EffectStarted {
            subject: self.build_subject(target_id),
            label: effect.format_label(),
            explanation: explanation.into(),
            gm_only: effect.gm_only,
        });
    }

    /// An application that repeats another in every respect takes its position.
    fn insert_effect(&mut self, combatant_id: CombatantId, effect: Effect) {
        self.queue_effect_consequences(combatant_id, &effect);
        let effects = self.combatant_states.edit_effects(combatant_id);
        match effects
            .iter_mut()
            .find(|other| other.is_repeated_by(&effect))
        {
            Some(other) => *other = effect,
            None => effects.push(effect),
        }
    }

    fn is_secret_effect(&self, bearer_id: CombatantId, effect: &Effect) -> bool {
        effect.gm_only || self.get_combatant(bearer_id).hidden
    }

    /// Public and secret effects are counted apart, so that a refusal reveals no secret effect.
    fn count_effects(&self, bearer_id: CombatantId, is_secret: bool) -> usize {
        self.list_effects(bearer_id, Visibility::All)
            .filter(|effect| self.is_secret_effect(bearer_id, effect) == is_secret)
            .count()
    }

    fn check_bearer_effect_limit(
        &self,
        bearer_id: CombatantId,
        effect: &Effect,
    ) -> Result<(), Refusal> {
        if self.count_effects(bearer_id, self.is_secret_effect(bearer_id, effect))
            > MAX_ITEMS_PER_COMBATANT
        {
            return_error!(
                Limit,
                "a combatant has at most {MAX_ITEMS_PER_COMBATANT} effects"
            );
        }
        Ok(())
    }

    fn check_total_effect_limit(&self, request: &EffectRequest) -> Result<(), Refusal> {
        for is_secret in [false, true] {
            let has_grown = request.target_ids.iter().any(|&target_id| {
                (request.gm_only || self.get_combatant(target_id).hidden) == is_secret
            });
            let bearer_ids = self.list_combatants().map(|(bearer_id, _)| bearer_id);
            let counts = bearer_ids.map(|bearer_id| self.count_effects(bearer_id, is_secret));
            if has_grown && counts.sum::<usize>() > MAX_EFFECTS_PER_ENCOUNTER {
                return_error!(
                    Limit,
                    "an encounter holds at most {MAX_EFFECTS_PER_ENCOUNTER} effects"
                );
            }
        }
        Ok(())
    }
}

//! What happens to a combatant as its first turn of a round starts, and as that turn ends.

use std::sync::Arc;

use super::check::CheckCause;
use super::dying_checks::OngoingLoss;
use super::effect::Effect;
use super::health::{Life, RegenerationState};
use super::hit::{Hit, HitOrigin};
use crate::dice::{Amount, Roller};
use crate::encounter::amounts::{join_explanations, roll_valid_amount};
use crate::encounter::combat_commands::Visibility;
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::schema::OngoingTiming;

impl Encounter {
    pub(in crate::encounter) fn run_turn_start_rules(
        &mut self,
        combatant_id: CombatantId,
        roller: &mut dyn Roller,
    ) {
        let old_life = self.get_life(combatant_id);
        if old_life == Life::Dead {
            return;
        }
        self.update_counters_at_turn_start(combatant_id, roller);
        let loss = match self.rules.combat.damage.ongoing {
            OngoingTiming::Start => self.deal_ongoing_damage(combatant_id, roller),
            OngoingTiming::End => OngoingLoss::None,
        };
        self.apply_ongoing_healing(combatant_id, roller);
        self.apply_regeneration(combatant_id);
        self.roll_turn_tables(combatant_id, roller);
        if self.get_health(combatant_id).is_staggered() {
            self.emit_combat_event(combatant_id, CombatEvent::Staggered);
        }
        if old_life != Life::Ok {
            self.start_dying_turn(combatant_id, old_life, loss, roller);
        }
    }

    pub(in crate::encounter) fn run_turn_end_rules(
        &mut self,
        combatant_id: CombatantId,
        roller: &mut dyn Roller,
    ) {
        if self.get_life(combatant_id) == Life::Dead {
            return;
        }
        if self.rules.combat.damage.ongoing == OngoingTiming::End {
            self.deal_ongoing_damage(combatant_id, roller);
        }
        self.request_effect_saves(combatant_id, roller);
        self.fade_effects(combatant_id);
    }

    /// Of the applications that `get_amount` accepts and that are one source, lists the largest.
    fn list_strongest_applications(
        &self,
        combatant_id: CombatantId,
        get_amount: fn(&Effect) -> Option<&Amount>,
    ) -> Vec<Effect> {
        let estimate_total =
            |effect: &Effect| get_amount(effect).map(Amount::estimate_double_total);
        let mut strongest: Vec<Effect> = Vec::new();
        for effect in self.get_effects(combatant_id) {
            if get_amount(effect).is_none() {
                continue;
            }
            let is_same_source = |other: &&mut Effect| {
                other.is_same_effect(effect) && other.get_damage_type() == effect.get_damage_type()
            };
            match strongest.iter_mut().find(is_same_source) {
                Some(other) if estimate_total(effect) > estimate_total(other) => {
                    *other = effect.clone()
                }
                Some(_) => {}
                None => strongest.push(effect.clone()),
            }
        }
        strongest
    }

    fn deal_ongoing_damage(
        &mut self,
        combatant_id: CombatantId,
        roller: &mut dyn Roller,
    ) -> OngoingLoss {
        let mut loss = OngoingLoss::None;
        for effect in self.list_strongest_applications(combatant_id, Effect::get_damage_amount) {
            let Some(amount) = effect.get_damage_amount() else {
                continue;
            };
            if self.get_life(combatant_id) == Life::Dead {
                break;
            }
            let rolled = roll_valid_amount(amount, 0, roller);
            let mut hit = Hit {
                amount: rolled.total,
                types: Vec::from_iter(effect.get_damage_type().cloned()),
                ..Hit::default()
            };
            let parts = [
                effect.label.as_str(),
                &rolled.explanation,
                &hit.format_amount(),
            ];
            let part_count = if hit.types.is_empty() { 2 } else { 3 };
            hit.steps
                .push(join_explanations(parts.into_iter().take(part_count)));
            let origin = match loss {
                OngoingLoss::None => HitOrigin::Ongoing,
                OngoingLoss::Taken => HitOrigin::RepeatedOngoing,
            };
            if self.get_health(combatant_id).hp.is_none() {
                self.emit_untracked_amount(
                    combatant_id,
                    &effect.label,
                    format!("takes {} damage", hit.format_amount()),
                );
            } else if self.apply_hit(combatant_id, hit, origin, roller) > 0 {
                loss = OngoingLoss::Taken;
            }
            self.request_flat_check(combatant_id, effect, roller);
        }
        loss
    }

    /// Tells the GM of damage or healing that cannot be applied, for lack of hit points.
    fn emit_untracked_amount(&mut self, combatant_id: CombatantId, topic: &str, text: String) {
        let topic = topic.into();
        self.emit_combat_event(combatant_id, CombatEvent::Reminder { topic, text });
    }

    /// An effect that has a save of its own gets no flat check.
    fn request_flat_check(
        &mut self,
        combatant_id: CombatantId,
        effect: Effect,
        roller: &mut dyn Roller,
    ) {
        if self.rules.combat.damage.ongoing_dc.is_none()
            || effect.get_save().is_some()
            || self.get_life(combatant_id) == Life::Dead
        {
            return;
        }
        let visibility = effect.get_visibility();
        let cause = CheckCause::OngoingDamage {
            damage_type: effect.get_damage_type().cloned(),
            label: effect.label,
        };
        self.request_check(combatant_id, cause, visibility, roller);
    }

    fn apply_ongoing_healing(&mut self, combatant_id: CombatantId, roller: &mut dyn Roller) {
        for effect in self.list_strongest_applications(combatant_id, Effect::get_healing) {
            if let Some(amount) = effect.get_healing() {
                let rolled = roll_valid_amount(amount, 0, roller);
                let explanation = join_explanations([effect.label.as_str(), &rolled.explanation]);
                self.heal_automatically(combatant_id, rolled.total, &explanation);
            }
        }
        let fast_healing = self.get_combatant(combatant_id).defences.fast_healing;
        if fast_healing > 0 {
            self.heal_automatically(combatant_id, fast_healing, "fast healing");
        }
    }

    /// Logs nothing for one who is dead or unhurt.
    fn heal_automatically(&mut self, combatant_id: CombatantId, amount: i32, cause: &str) {
        let health = self.get_health(combatant_id);
        let Some(hp) = health.hp else {
            return self.emit_untracked_amount(combatant_id, cause, format!("heals {amount}"));
        };
        if health.life != Life::Dead && (hp < health.max || health.nonlethal > 0) {
            self.apply_healing(combatant_id, amount, cause.into());
        }
    }

    fn apply_regeneration(&mut self, combatant_id: CombatantId) {
        let Some(regeneration) = &self.get_combatant(combatant_id).defences.regeneration else {
            return;
        };
        let points = regeneration.points;
        let mut health = self.get_health(combatant_id);
        if health.regeneration == RegenerationState::Suspended {
            health.regeneration = RegenerationState::Resuming;
            self.emit_combat_event(combatant_id, CombatEvent::RegenerationSkipped);
            self.commit_health(combatant_id, health);
        } else {
            health.regeneration = RegenerationState::Active;
            self.commit_health(combatant_id, health);
            self.heal_automatically(combatant_id, points, "regeneration");
        }
    }

    fn roll_turn_tables(&mut self, combatant_id: CombatantId, roller: &mut dyn Roller) {
        if self.get_effects(combatant_id).is_empty() || self.is_out(combatant_id) {
            return;
        }
        let rules = Arc::clone(&self.rules);
        let mut rolled_labels = Vec::new();
        let mut events = Vec::new();
        for effect in self.get_effects(combatant_id) {
            if let Some(named_effect) = rules.find_effect(&effect.label)
                && let Some(last_row) = named_effect.rules.turn_table.last()
                && !rolled_labels.contains(&named_effect.label)
            {
                rolled_labels.push(named_effect.label);
                let face = roller.roll(last_row.up_to);
                let mut rows = named_effect.rules.turn_table.iter();
                let row = rows.find(|row| face <= row.up_to).unwrap_or(last_row);
                events.push(CombatEvent::Reminder {
                    topic: named_effect.label.into(),
                    text: format!("{} (d{}: {face})", row.result, last_row.up_to),
                });
            }
        }
        for event in events {
            self.emit_combat_event(combatant_id, event);
        }
    }

    fn request_effect_saves(&mut self, combatant_id: CombatantId, roller: &mut dyn Roller) {
        let mut requests: Vec<(CheckCause, Visibility)> = Vec::new();
        for effect in self.get_effects(combatant_id) {
            if let Some(save) = effect.get_save()
                && self.rules.combat.saves.contains_key(&save.kind)
            {
                let cause = CheckCause::EffectSave {
                    label: effect.label.clone(),
                    save: save.clone(),
                };
                let request = (cause, effect.get_visibility());
                if !requests.contains(&request) {
                    requests.push(request);
                }
            }
        }
        for (cause, visibility) in requests {
            if self.get_life(combatant_id) != Life::Dead {
                self.request_check(combatant_id, cause, visibility, roller);
            }
        }
    }

    fn fade_effects(&mut self, combatant_id: CombatantId) {
        let rules = Arc::clone(&self.rules);
        self.reduce_effects(combatant_id, |effect| {
            effect.value?;
            let fading = rules.find_effect(&effect.label)?.rules.fades;
            (fading > 0).then_some(fading)
        });
    }
}

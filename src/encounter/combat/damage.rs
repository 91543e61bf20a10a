//! Dealing damage. Every hit, whatever causes it, ends in [`Encounter::apply_hit`].

use std::sync::Arc;

use super::check::CheckCause;
use super::defences::DefenceResolver;
use super::health::{Health, HealthChange, Life, RegenerationState};
use super::hit::{Hit, HitOrigin};
use super::hit_points::HealthReport;
use crate::creature::{DamageType, join_types};
use crate::dice::{Amount, Roller};
use crate::encounter::amounts::{roll_amount, validate_damage_parts};
use crate::encounter::combat_commands::{CheckOutcome, DamageRequest, Visibility};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::encounter::validation::validate_damage_types;
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::schema::{DyingRule, Evasion, FallingRules, NonlethalRule, RuleFormula};

impl Encounter {
    pub(in crate::encounter) fn deal_damage(
        &mut self,
        request: &DamageRequest,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let mut hit = roll_hit(&request.amount, &request.types, roller)?;
        self.check_damage_request(request)?;
        hit.is_critical = request.is_critical;
        for part in &request.extra_parts {
            hit.extra_parts
                .push(roll_hit(&part.amount, &part.types, roller)?);
        }
        for &target_id in &request.target_ids {
            let mut share = hit.clone();
            if request.halved_ids.contains(&target_id) {
                share.scale_amounts("halved", |amount| amount / 2);
            }
            match &request.save {
                Some(save) => {
                    self.check_pending_damage_limit(target_id)?;
                    let cause = CheckCause::Damage {
                        save: save.clone(),
                        hit: share,
                    };
                    self.request_check(target_id, cause, Visibility::Public, roller);
                }
                None => {
                    self.apply_hit(target_id, share, HitOrigin::Command, roller);
                }
            }
        }
        Ok(())
    }

    fn check_damage_request(&self, request: &DamageRequest) -> Result<(), Refusal> {
        self.check_targets(&request.target_ids)?;
        self.require_hit_points(&request.target_ids)?;
        validate_damage_types(&request.types)?;
        validate_damage_parts(&request.extra_parts)?;
        if let Some(save) = &request.save {
            self.check_save(&save.kind, Some(save.dc))?;
        }
        for &halved_id in &request.halved_ids {
            if !request.target_ids.contains(&halved_id) {
                let name = self.get_name(halved_id);
                return_error!(BadValue, "{name} takes half, but is not among the targets");
            }
        }
        Ok(())
    }

    /// Deals the share of `hit` that the `outcome` of a save of `kind` leaves.
    pub(super) fn apply_saved_hit(
        &mut self,
        target_id: CombatantId,
        mut hit: Hit,
        kind: &str,
        outcome: CheckOutcome,
        roller: &mut dyn Roller,
    ) {
        let has_degrees = self.rules.combat.checks.critical_margin.is_some();
        match (outcome, self.find_evasion(target_id, kind)) {
            (CheckOutcome::CriticalPass, _) if has_degrees => {
                hit.scale_amounts("saved critically", |_| 0)
            }
            (CheckOutcome::CriticalPass | CheckOutcome::Pass, Some(_)) => {
                hit.scale_amounts("evaded", |_| 0)
            }
            (CheckOutcome::CriticalPass | CheckOutcome::Pass, None) => {
                hit.scale_amounts("saved", |amount| amount / 2)
            }
            (_, Some(Evasion::Improved)) => {
                hit.scale_amounts("improved evasion", |amount| amount / 2)
            }
            (CheckOutcome::CriticalFail, _) if has_degrees => {
                hit.is_critical = true;
                hit.scale_amounts("failed critically", |amount| {
                    amount.saturating_mul(2).min(MAX_NUMBER_MAGNITUDE)
                });
            }
            (CheckOutcome::CriticalFail | CheckOutcome::Fail, _) => {}
        }
        self.apply_hit(target_id, hit, HitOrigin::Command, roller);
    }

    fn find_evasion(&self, combatant_id: CombatantId, save_kind: &str) -> Option<Evasion> {
        if !self
            .rules
            .combat
            .damage
            .evasion
            .iter()
            .any(|kind| kind == save_kind)
        {
            return None;
        }
        let modifiers = self.build_modifiers(combatant_id, Visibility::All);

        modifiers
            .list_effects()
            .filter_map(|effect| effect.rules.evasion)
            .max()
    }

    /// Applies the target's defences to `hit`, deals the rest, and returns that amount.
    pub(super) fn apply_hit(
        &mut self,
        target_id: CombatantId,
        mut hit: Hit,
        origin: HitOrigin,
        roller: &mut dyn Roller,
    ) -> i32 {
        let rules = Arc::clone(&self.rules);
        let old_health = self.get_health(target_id);
        let mut health = old_health;
        if health.hp.is_none() {
            return 0;
        }
        self.apply_defences(target_id, &mut hit, &mut health);
        for mut part in std::mem::take(&mut hit.extra_parts) {
            self.apply_defences(target_id, &mut part, &mut health);
            hit.merge_part(&part);
        }

        let mut change = HealthChange::Damage;
        let damage = health.absorb_damage(hit.amount);
        match &rules.combat.falling {
            Some(falling) if hit.is_nonlethal() && falling.nonlethal == NonlethalRule::Tally => {
                change = HealthChange::NonlethalDamage;
                let excess = self.add_nonlethal_damage(target_id, &mut health, damage);
                self.subtract_hit_points(target_id, &mut health, &hit, excess, origin);
            }
            _ => self.subtract_hit_points(target_id, &mut health, &hit, damage, origin),
        }
        let report = HealthReport {
            change,
            amount: hit.amount,
            explanation: explain_hit(&hit, change),
        };
        self.commit_health_change(target_id, health, report);

        let has_fallen = !old_health.is_at_or_below_zero() && health.is_at_or_below_zero();
        let moves_ahead = rules
            .combat
            .falling
            .as_ref()
            .is_some_and(|falling| falling.moves_ahead);
        if has_fallen && moves_ahead && !self.is_out(target_id) {
            self.move_fallen_combatant(target_id);
        }
        if hit.amount > 0 {
            self.request_concentration_check(target_id, hit.amount, origin, roller);
        }
        hit.amount
    }

    fn apply_defences(&self, target_id: CombatantId, hit: &mut Hit, health: &mut Health) {
        if hit.types.is_empty() {
            return;
        }
        let modifiers = self.build_modifiers(target_id, Visibility::All);
        let defences = &self.get_combatant(target_id).defences;
        let resolver =
            DefenceResolver::new(&self.rules.combat.damage, defences, &modifiers, &hit.types);
        resolver.apply_defences(hit);
        if hit.amount > 0 && resolver.suspends_regeneration() {
            health.regeneration = RegenerationState::Suspended;
        }
    }

    /// Returns the part of `damage` that is lethal, because the tally has reached the maximum.
    fn add_nonlethal_damage(
        &self,
        target_id: CombatantId,
        health: &mut Health,
        damage: i32,
    ) -> i32 {
        let limit = match self.get_combatant(target_id).defences.regeneration {
            Some(_) => MAX_NUMBER_MAGNITUDE,
            None => health.max,
        };
        let nonlethal_damage = damage.min(limit.saturating_sub(health.nonlethal)).max(0);
        health.nonlethal += nonlethal_damage;
        damage - nonlethal_damage
    }

    /// `damage` is the part of `hit` that reaches the hit points.
    fn subtract_hit_points(
        &self,
        target_id: CombatantId,
        health: &mut Health,
        hit: &Hit,
        damage: i32,
        origin: HitOrigin,
    ) {
        if damage == 0 {
            return;
        }
        let old_health = *health;
        health.add_hit_points(-damage, self.get_min_hp());
        let Some(falling) = &self.rules.combat.falling else {
            return;
        };
        if !health.is_at_or_below_zero() || health.life == Life::Dead {
            return;
        }

        let overflow = damage.saturating_sub(old_health.hp.unwrap_or(0).max(0));
        let reaches = |threshold: &Option<RuleFormula>, points: i32| {
            self.evaluate_health_formula(target_id, threshold.as_ref())
                .is_some_and(|threshold| points >= threshold)
        };
        let is_massive = reaches(&falling.lethal_damage, hit.amount)
            || reaches(&falling.lethal_overflow, overflow);
        let is_knockout = hit.is_nonlethal() && falling.nonlethal == NonlethalRule::Knockout;
        health.is_stable = is_knockout && old_health.life != Life::Dying;
        if health.is_stable {
            health.hp = old_health.hp.map(|hp| hp.min(falling.knockout_hp));
        } else if is_massive && !self.is_regenerating(target_id, health) {
            health.life = Life::Dead;
        } else if self.is_party_member(target_id) {
            self.worsen_dying(target_id, falling, health, hit, origin);
        }
    }

    fn worsen_dying(
        &self,
        target_id: CombatantId,
        falling: &FallingRules,
        health: &mut Health,
        hit: &Hit,
        origin: HitOrigin,
    ) {
        let step_count = if hit.is_critical { 2 } else { 1 };
        let was_down = self.get_health(target_id).is_at_or_below_zero();
        match falling.dying {
            DyingRule::DeathSaves if was_down => {
                health.death_failures = health.death_failures.saturating_add(step_count);
            }
            DyingRule::Value if health.dying == 0 => {
                health.dying = self.get_wounded_value(target_id).saturating_add(step_count);
            }
            DyingRule::Value if origin != HitOrigin::RepeatedOngoing => {
                health.dying = health.dying.saturating_add(step_count);
            }
            DyingRule::HitPoints | DyingRule::DeathSaves | DyingRule::Value => {}
        }
    }
}

fn roll_hit(
    amount: &Amount,
    types: &[DamageType],
    roller: &mut dyn Roller,
) -> Result<Hit, Refusal> {
    let rolled = roll_amount(amount, 0, roller)?;
    let mut hit = Hit {
        amount: rolled.total,
        types: types.to_vec(),
        ..Hit::default()
    };
    if !rolled.explanation.is_empty() {
        hit.steps
            .push(format!("{} = {}", rolled.explanation, hit.format_amount()));
    }
    Ok(hit)
}

fn explain_hit(hit: &Hit, change: HealthChange) -> String {
    if !hit.steps.is_empty() {
        hit.steps.join(", ")
    } else if change == HealthChange::NonlethalDamage {
        String::new()
    } else {
        join_types(&hit.types, " ")
    }
}

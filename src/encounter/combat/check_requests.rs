//! Asking for checks, and dropping those whose cause is gone.

use super::check::{CheckCause, PendingCheck};
use super::health::Life;
use crate::dice::Roller;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::CombatantId;
use crate::encounter::settings::AutoRollMode;
use crate::encounter::state::Encounter;
use crate::encounter::validation::validate_optional_number;
use crate::limits::MAX_CHECKS_PER_COMBATANT;
use crate::strings::format_list;

impl Encounter {
    /// Lists a combatant's pending checks, oldest first.
    pub(crate) fn list_checks(
        &self,
        combatant_id: CombatantId,
        visibility: Visibility,
    ) -> impl Iterator<Item = &PendingCheck> {
        let checks = self.combatant_states.get_checks(combatant_id).iter();
        checks.filter(move |check| check.is_visible(visibility))
    }

    pub(crate) fn list_ids_with_checks(&self) -> Vec<CombatantId> {
        self.combatant_states.list_ids_with_checks()
    }

    /// Identifies the check that `check` would answer for a combatant.
    #[cfg(feature = "app")]
    pub(crate) fn find_oldest_check(
        &self,
        combatant_id: CombatantId,
        visibility: Visibility,
    ) -> Option<&PendingCheck> {
        self.list_checks(combatant_id, visibility).next()
    }

    pub(in crate::encounter) fn ask_for_saves(
        &mut self,
        target_ids: &[CombatantId],
        kind: &str,
        dc: Option<i32>,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        self.check_targets(target_ids)?;
        self.check_save(kind, dc)?;
        for &target_id in target_ids {
            let cause = CheckCause::Asked {
                kind: kind.into(),
                dc,
            };
            self.request_check(target_id, cause, Visibility::Public, roller);
        }
        Ok(())
    }

    pub(super) fn check_save(&self, kind: &str, dc: Option<i32>) -> Result<(), Refusal> {
        validate_optional_number(dc)?;
        let saves = &self.rules.combat.saves;
        if saves.is_empty() {
            return_error!(UnknownWord, "{} has no saves", self.rules.get_name());
        }
        if !saves.contains_key(kind) {
            let kinds = format_list(saves.keys(), "or");
            return_error!(UnknownWord, "a save is {kinds}, not `{kind}`");
        }
        Ok(())
    }

    /// Every other kind of check replaces its predecessor, so only these can accumulate.
    pub(super) fn check_pending_damage_limit(&self, target_id: CombatantId) -> Result<(), Refusal> {
        let checks = self.list_checks(target_id, Visibility::All);
        let damage_checks = checks.filter(|check| matches!(check.cause, CheckCause::Damage { .. }));
        if damage_checks.count() >= MAX_CHECKS_PER_COMBATANT {
            let name = self.get_name(target_id);
            return_error!(
                Limit,
                "{name} has {MAX_CHECKS_PER_COMBATANT} unanswered saves against damage; answer or skip one"
            );
        }
        Ok(())
    }

    /// Asks for a check, or resolves it at once if nobody has to roll it. With `Visibility::All`,
    /// only the GM learns of it.
    pub(super) fn request_check(
        &mut self,
        combatant_id: CombatantId,
        cause: CheckCause,
        visibility: Visibility,
        roller: &mut dyn Roller,
    ) {
        if self.get_life(combatant_id) == Life::Dead {
            return self.emit_combat_event(combatant_id, CombatEvent::CheckIgnored);
        }
        let check = PendingCheck {
            tick: self.turn_order.advance_tick(),
            cause,
            gm_only: visibility == Visibility::All,
        };
        self.combatant_states
            .retain_checks(combatant_id, |older| !check.replaces(older));

        let modifiers = self.build_modifiers(combatant_id, visibility);
        let terms = self.build_check_terms(combatant_id, &check.cause, &modifiers);
        if terms.failing_condition.is_some() || self.is_rolled_automatically(combatant_id) {
            return self.roll_check(combatant_id, check, roller);
        }
        let event = CombatEvent::CheckRequested {
            label: terms.label,
            dc: terms.dc,
            gm_only: check.gm_only,
        };
        self.emit_combat_event(combatant_id, event);
        self.combatant_states.edit_checks(combatant_id).push(check);
    }

    fn is_rolled_automatically(&self, combatant_id: CombatantId) -> bool {
        match self.settings.auto {
            AutoRollMode::None => false,
            AutoRollMode::Npcs => !self.is_party_member(combatant_id),
            AutoRollMode::All => true,
        }
    }

    pub(in crate::encounter) fn drop_obsolete_checks(&mut self, combatant_id: CombatantId) {
        let checks = self.combatant_states.get_checks(combatant_id);
        let is_needed = |check: &&PendingCheck| self.has_cause(combatant_id, check);
        if !checks.iter().all(|check| is_needed(&check)) {
            let needed_checks = checks.iter().filter(is_needed).cloned().collect();
            *self.combatant_states.edit_checks(combatant_id) = needed_checks;
        }
    }

    pub(in crate::encounter) fn drop_all_checks(&mut self) {
        for combatant_id in self.list_ids_with_checks() {
            self.combatant_states.edit_checks(combatant_id).clear();
        }
    }

    fn has_cause(&self, combatant_id: CombatantId, check: &PendingCheck) -> bool {
        let health = self.get_health(combatant_id);
        let has_save = |kind: &String| self.rules.combat.saves.contains_key(kind);
        let has_effect = || {
            let mut effects = self.get_effects(combatant_id).iter();
            effects.any(|effect| effect.is_ended_by(check))
        };
        match &check.cause {
            _ if health.life == Life::Dead => false,
            CheckCause::Asked { kind, .. } => has_save(kind),
            CheckCause::Damage { .. } => health.hp.is_some(),
            CheckCause::EffectSave { save, .. } => has_save(&save.kind) && has_effect(),
            CheckCause::OngoingDamage { .. } => {
                self.rules.combat.damage.ongoing_dc.is_some() && has_effect()
            }
            CheckCause::Concentration { .. } => self
                .find_concentration_visibility(combatant_id)
                .is_some_and(|visibility| check.gm_only || visibility == Visibility::Public),
            CheckCause::Dying => health.life == Life::Dying && self.is_party_member(combatant_id),
            CheckCause::Recharge { label } => self.needs_recharge(combatant_id, label),
        }
    }
}

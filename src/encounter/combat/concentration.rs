//! Effects that last only while the combatant that caused them concentrates.

use rustc_hash::FxHashMap;

use super::check::CheckCause;
use super::effect::Effect;
use super::hit::HitOrigin;
use crate::dice::Roller;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;

impl Encounter {
    /// Maps each combatant that concentrates to the label of its effect.
    pub(crate) fn index_concentration(
        &self,
        visibility: Visibility,
    ) -> FxHashMap<CombatantId, &str> {
        let mut labels = FxHashMap::default();
        let bearer_ids = self
            .combatant_states
            .list_ids_with_effect(|effect| effect.concentrator_id.is_some());
        for bearer_id in bearer_ids {
            for effect in self.list_effects(bearer_id, visibility) {
                if let Some(concentrator_id) = effect.concentrator_id {
                    labels
                        .entry(concentrator_id)
                        .or_insert(effect.label.as_str());
                }
            }
        }
        labels
    }

    fn list_concentration_bearers(&self, concentrator_id: CombatantId) -> Vec<CombatantId> {
        self.combatant_states
            .list_ids_with_effect(|effect| effect.concentrator_id == Some(concentrator_id))
    }

    /// Returns `Public` if the table sees an effect that a combatant concentrates on, `All` if only
    /// the GM does, and `None` if there is none.
    pub(super) fn find_concentration_visibility(
        &self,
        concentrator_id: CombatantId,
    ) -> Option<Visibility> {
        let bearer_ids = self.list_concentration_bearers(concentrator_id);
        let has_public_effect = |&bearer_id: &CombatantId| {
            !self.get_combatant(bearer_id).hidden
                && self
                    .list_effects(bearer_id, Visibility::Public)
                    .any(|effect| effect.concentrator_id == Some(concentrator_id))
        };
        if bearer_ids.iter().any(has_public_effect) {
            Some(Visibility::Public)
        } else {
            (!bearer_ids.is_empty()).then_some(Visibility::All)
        }
    }

    /// Ends, on every bearer, the effects of `concentrator_id` that satisfy `should_end`.
    pub(in crate::encounter) fn end_concentration(
        &mut self,
        concentrator_id: CombatantId,
        should_end: impl Fn(&Effect) -> bool,
    ) {
        for bearer_id in self.list_concentration_bearers(concentrator_id) {
            self.end_effects(bearer_id, |effect| {
                effect.concentrator_id == Some(concentrator_id) && should_end(effect)
            });
        }
    }

    /// Like [`end_concentration`](Self::end_concentration), but if only the GM knows the cause
    /// (`Visibility::All`), it ends only the effects that the table does not see.
    pub(super) fn break_concentration(
        &mut self,
        concentrator_id: CombatantId,
        cause_visibility: Visibility,
        should_end: impl Fn(&Effect) -> bool,
    ) {
        for bearer_id in self.list_concentration_bearers(concentrator_id) {
            let can_end_all =
                cause_visibility == Visibility::Public || self.get_combatant(bearer_id).hidden;
            self.end_effects(bearer_id, |effect| {
                effect.concentrator_id == Some(concentrator_id)
                    && (can_end_all || effect.gm_only)
                    && should_end(effect)
            });
        }
    }

    /// Whether a bearer is hidden, and the combatant that concentrates on its effect is not.
    pub(super) fn is_hidden_from(
        &self,
        bearer_id: CombatantId,
        concentrator_id: CombatantId,
    ) -> bool {
        self.get_combatant(bearer_id).hidden && !self.get_combatant(concentrator_id).hidden
    }

    pub(super) fn request_concentration_check(
        &mut self,
        combatant_id: CombatantId,
        damage: i32,
        origin: HitOrigin,
        roller: &mut dyn Roller,
    ) {
        let rules = &self.rules.combat.concentration;
        let formula = match origin {
            HitOrigin::Command => rules.dc.as_ref(),
            HitOrigin::Ongoing | HitOrigin::RepeatedOngoing => {
                rules.ongoing_dc.as_ref().or(rules.dc.as_ref())
            }
        };
        // One who has fallen loses its effects without a check.
        if let Some(formula) = formula
            && self.get_life(combatant_id).is_conscious()
            && let Some(visibility) = self.find_concentration_visibility(combatant_id)
            && let Some(dc) = self
                .build_modifiers(combatant_id, Visibility::Public)
                .evaluate(formula, &[("damage", damage)])
        {
            self.request_check(
                combatant_id,
                CheckCause::Concentration { dc },
                visibility,
                roller,
            );
        }
    }
}

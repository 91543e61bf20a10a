//! Builds the views of pending checks.

use super::audience::Audience;
use super::builder::ViewBuilder;
use super::combat_model::CheckView;
use crate::encounter::{CheckCause, CombatantId, PendingCheck};
use crate::rules::ModifierSet;

impl ViewBuilder<'_> {
    /// Builds the checks of `combatant_ids` that the audience may know of, oldest first.
    pub fn build_check_views(self, combatant_ids: &[CombatantId]) -> Vec<CheckView> {
        let visibility = self.audience.get_visibility();
        let mut views = Vec::new();
        for &combatant_id in combatant_ids {
            let mut checks = self
                .encounter
                .list_checks(combatant_id, visibility)
                .peekable();
            if checks.peek().is_none() || !self.can_see_numbers(combatant_id) {
                continue;
            }
            let modifiers = self.encounter.build_modifiers(combatant_id, visibility);
            for check in checks {
                views.push((
                    check.tick,
                    self.build_check_view(combatant_id, check, &modifiers),
                ));
            }
        }
        views.sort_by_key(|(tick, _)| *tick);
        views.into_iter().map(|(_, view)| view).collect()
    }

    fn build_check_view(
        self,
        combatant_id: CombatantId,
        check: &PendingCheck,
        modifiers: &ModifierSet<'_>,
    ) -> CheckView {
        let combatant = self.encounter.get_combatant(combatant_id);
        let terms = self
            .encounter
            .build_check_terms(combatant_id, &check.cause, modifiers);
        CheckView {
            roller_name: combatant.name.clone(),
            kind: terms.kind,
            dice: terms.roll.format_dice(),
            dc: terms
                .dc
                .filter(|_| self.audience == Audience::Gm || !terms.is_dc_secret),
            id: combatant.format_handle(),
            label: terms.label,
            cause: self.describe_cause(&check.cause),
            sides: terms.roll.list_die_sides().next().unwrap_or_default(),
            modifier: terms.roll.modifier,
        }
    }

    fn describe_cause(self, cause: &CheckCause) -> String {
        match cause {
            CheckCause::Asked { .. } | CheckCause::Concentration { .. } | CheckCause::Dying => {
                String::new()
            }
            CheckCause::Damage { hit, .. } => match self.audience {
                Audience::Gm => format!("{} damage", hit.format_parts()),
                Audience::Table => "damage".into(),
            },
            CheckCause::OngoingDamage {
                label,
                damage_type: Some(damage_type),
            } => format!("ends {label} ({damage_type})"),
            CheckCause::EffectSave { label, .. } | CheckCause::OngoingDamage { label, .. } => {
                format!("ends {label}")
            }
            CheckCause::Recharge { label } => label.clone(),
        }
    }
}

//! The dice, the modifier and the DC of a check, as they are now.

use super::check::CheckCause;
use super::numbers::list_health_variables;
use crate::dice::{Dice, Roll};
use crate::encounter::combat_commands::CheckOutcome;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::ModifierSet;
use crate::rules::schema::{DyingRule, NaturalRule, RuleFormula};

pub(super) const D20_SIDES: u32 = 20;
const RECHARGE_DIE_SIDES: u32 = 6;
const DEFAULT_DYING_DC: i32 = 10;

pub(crate) struct CheckTerms {
    /// The name by which scripts know the check, such as "ref".
    pub kind: String,
    /// The name for display, such as "Reflex save".
    pub label: String,
    /// The first pool decides the natural result, and any others are bonus dice.
    pub roll: Roll,
    pub dc: Option<i32>,
    /// Whether the GM gave the DC, which the table then does not learn.
    pub is_dc_secret: bool,
    /// The part of the modifier that comes from GM-only effects.
    pub(super) secret_modifier: i32,
    pub(super) grading: Grading,
    /// The condition that fails the check whatever is rolled.
    pub(super) failing_condition: Option<String>,
    /// Whether only a GM-only effect is such a condition.
    pub(super) is_failure_secret: bool,
}

/// How a roll and a DC give an outcome.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Grading {
    pub naturals: NaturalRule,
    pub critical_margin: Option<i32>,
    /// Whether a natural 1 counts like any other face, although a natural 20 does not.
    pub ignores_natural_one: bool,
}

impl Grading {
    /// `natural` is the face of the d20, if it is known.
    pub fn grade_roll(self, total: i32, natural: Option<i32>, dc: i32) -> CheckOutcome {
        use CheckOutcome::*;

        let margin = total.saturating_sub(dc);
        let outcome = match self.critical_margin {
            Some(critical_margin) if margin >= critical_margin => CriticalPass,
            Some(critical_margin) if margin.saturating_neg() >= critical_margin => CriticalFail,
            _ if margin >= 0 => Pass,
            _ => Fail,
        };
        let is_highest = natural == Some(D20_SIDES.cast_signed());
        let is_lowest = natural == Some(1) && !self.ignores_natural_one;
        match (self.naturals, outcome) {
            (NaturalRule::Decides, _) if is_highest => CriticalPass,
            (NaturalRule::Decides, _) if is_lowest => CriticalFail,
            (NaturalRule::Shifts, CriticalFail) if is_highest => Fail,
            (NaturalRule::Shifts, Fail) if is_highest => Pass,
            (NaturalRule::Shifts, _) if is_highest => CriticalPass,
            (NaturalRule::Shifts, CriticalPass) if is_lowest => Pass,
            (NaturalRule::Shifts, Pass) if is_lowest => Fail,
            (NaturalRule::Shifts, _) if is_lowest => CriticalFail,
            _ => outcome,
        }
    }
}

impl CheckTerms {
    /// Creates a check of one die with no modifier.
    fn new(kind: &str, sides: u32, dc: Option<i32>) -> Self {
        Self {
            kind: kind.into(),
            label: format!("{kind} check"),
            roll: Roll {
                dice: vec![Dice::from_sides(sides)],
                modifier: 0,
            },
            dc,
            is_dc_secret: false,
            secret_modifier: 0,
            is_failure_secret: false,
            grading: Grading::default(),
            failing_condition: None,
        }
    }
}

impl Encounter {
    /// `modifiers` must be those of `combatant_id`.
    pub(crate) fn build_check_terms(
        &self,
        combatant_id: CombatantId,
        cause: &CheckCause,
        modifiers: &ModifierSet<'_>,
    ) -> CheckTerms {
        match cause {
            CheckCause::Asked { kind, dc } => self.build_save_terms(kind, *dc, modifiers),
            CheckCause::Damage { save, .. } | CheckCause::EffectSave { save, .. } => {
                self.build_save_terms(&save.kind, Some(save.dc), modifiers)
            }
            CheckCause::OngoingDamage { .. } => {
                CheckTerms::new("flat", D20_SIDES, self.rules.combat.damage.ongoing_dc)
            }
            CheckCause::Concentration { dc } => self.build_concentration_terms(*dc, modifiers),
            CheckCause::Dying => self.build_dying_terms(combatant_id, modifiers),
            CheckCause::Recharge { label } => {
                let min_face = self.find_recharge_face(combatant_id, label);
                CheckTerms::new("recharge", RECHARGE_DIE_SIDES, min_face)
            }
        }
    }

    fn build_save_terms(
        &self,
        kind: &str,
        dc: Option<i32>,
        modifiers: &ModifierSet<'_>,
    ) -> CheckTerms {
        let rules = &self.rules.combat;
        let save_label = rules.saves.get(kind).map_or(kind, |save| &save.label);
        let bonus = modifiers.compute_save(kind);
        CheckTerms {
            kind: kind.into(),
            label: format!("{save_label} save"),
            roll: bonus.build_d20_roll(),
            dc,
            is_dc_secret: true,
            secret_modifier: 0,
            is_failure_secret: false,
            grading: Grading {
                naturals: rules.checks.naturals,
                critical_margin: rules.checks.critical_margin,
                ignores_natural_one: false,
            },
            failing_condition: bonus.fails,
        }
    }

    fn build_concentration_terms(&self, dc: i32, modifiers: &ModifierSet<'_>) -> CheckTerms {
        let rules = &self.rules.combat.concentration;
        let mut terms = CheckTerms::new("concentration", D20_SIDES, Some(dc));
        if let Some(save_kind) = &rules.save {
            let save_terms = self.build_save_terms(save_kind, Some(dc), modifiers);
            terms.roll = save_terms.roll;
            terms.grading = save_terms.grading;
        } else if let Some(formula) = &rules.bonus {
            terms.roll.modifier = modifiers.evaluate(formula, &[]).unwrap_or(0);
        }
        terms
    }

    fn build_dying_terms(
        &self,
        combatant_id: CombatantId,
        modifiers: &ModifierSet<'_>,
    ) -> CheckTerms {
        let Some(falling) = &self.rules.combat.falling else {
            return CheckTerms::new("dying", D20_SIDES, None);
        };
        let variables = list_health_variables(self.combatant_states.get_health(combatant_id));
        let evaluate =
            |formula: &Option<RuleFormula>| modifiers.evaluate(formula.as_ref()?, &variables);
        let kind = falling.check.as_deref().unwrap_or("dying");
        let dc = evaluate(&falling.dc).unwrap_or(DEFAULT_DYING_DC);
        let mut terms = CheckTerms::new(kind, D20_SIDES, Some(dc));
        if falling.is_save {
            terms.label = format!("{kind} save");
            terms.roll = modifiers.compute_general_save().build_d20_roll();
        }
        let bonus = evaluate(&falling.bonus).unwrap_or(0);
        terms.roll.modifier = terms.roll.modifier.saturating_add(bonus);
        terms.grading = match falling.dying {
            DyingRule::HitPoints | DyingRule::DeathSaves => Grading {
                naturals: NaturalRule::Decides,
                critical_margin: None,
                ignores_natural_one: falling.dying == DyingRule::HitPoints,
            },
            DyingRule::Value => Grading {
                naturals: self.rules.combat.checks.naturals,
                critical_margin: self.rules.combat.checks.critical_margin,
                ignores_natural_one: false,
            },
        };
        terms
    }
}

//! Answering a check, and applying its outcome.

use super::check::{CheckCause, PendingCheck};
use super::check_terms::CheckTerms;
use crate::dice::{Dice, FaceError, Roll, Roller};
use crate::encounter::combat_commands::{CheckAnswer, CheckOutcome, Visibility};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::combat::{CheckReport, CombatEvent};
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::encounter::validation::validate_number;
use crate::rules::schema::DyingRule;

/// The result of a roll whose first pool is the die that decides natural results.
pub(super) struct DieResult {
    pub total: i32,
    /// The face of that die, if it is known.
    pub natural: Option<i32>,
    /// The dice, their faces and the modifier. Empty if only the total is known.
    pub explanation: String,
}

impl DieResult {
    pub fn from_faces(roll: &Roll, faces: &[i32]) -> Result<Self, FaceError> {
        let total = roll.total(faces)?;
        let face_texts: Vec<String> = faces.iter().map(i32::to_string).collect();
        let mut explanation = format!("{} ({})", roll.format_dice(), face_texts.join(", "));
        if roll.modifier != 0 {
            let sign = if roll.modifier < 0 { '-' } else { '+' };
            explanation = format!("{explanation} {sign} {}", roll.modifier.unsigned_abs());
        }
        Ok(Self {
            total,
            natural: roll.sum_first_pool(faces),
            explanation,
        })
    }

    /// A roller that returns an impossible face gets the lowest total.
    pub fn from_roller(roll: &Roll, roller: &mut dyn Roller) -> Self {
        Self::from_faces(roll, &roll.roll_faces(roller))
            .unwrap_or_else(|_| Self::from_total(*roll.range().start()))
    }

    fn from_total(total: i32) -> Self {
        Self {
            total,
            natural: None,
            explanation: String::new(),
        }
    }
}

impl Encounter {
    pub(in crate::encounter) fn answer_check(
        &mut self,
        combatant_id: CombatantId,
        answer: &CheckAnswer,
        visibility: Visibility,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let Some(check) = self.list_checks(combatant_id, visibility).next().cloned() else {
            return_error!(
                NotOwed,
                "{} has no check to make",
                self.get_name(combatant_id)
            )
        };
        self.combatant_states
            .retain_checks(combatant_id, |other| *other != check);
        let terms = self.build_answer_terms(combatant_id, &check, visibility);
        let result = match answer {
            CheckAnswer::Program => DieResult::from_roller(&terms.roll, roller),
            CheckAnswer::Faces(faces) => {
                complete_faces(self.get_name(combatant_id), &terms.roll, faces, roller)?
            }
            CheckAnswer::Total(total) => DieResult {
                natural: self.infer_natural(&check, &terms, validate_number(*total)?),
                ..DieResult::from_total(*total)
            },
            CheckAnswer::Outcome(outcome) => {
                let report = build_report(&check, &terms, Some(*outcome));
                self.finish_check(combatant_id, check, report, roller);
                return Ok(());
            }
            CheckAnswer::Skip => {
                let event = CombatEvent::CheckSkipped {
                    label: terms.label,
                    gm_only: check.gm_only,
                };
                self.emit_combat_event(combatant_id, event);
                return Ok(());
            }
        };
        let report = grade_result(&check, &terms, result);
        self.finish_check(combatant_id, check, report, roller);
        Ok(())
    }

    /// Resolves a check that was never pending with the program's dice.
    pub(super) fn roll_check(
        &mut self,
        combatant_id: CombatantId,
        check: PendingCheck,
        roller: &mut dyn Roller,
    ) {
        let terms = self.build_answer_terms(combatant_id, &check, Visibility::All);
        let report = grade_result(&check, &terms, DieResult::from_roller(&terms.roll, roller));
        self.finish_check(combatant_id, check, report, roller);
    }

    /// A player rolls the dice that it sees, so that no refusal reveals a GM-only effect.
    fn build_answer_terms(
        &self,
        combatant_id: CombatantId,
        check: &PendingCheck,
        visibility: Visibility,
    ) -> CheckTerms {
        let build_terms = |visibility| {
            let modifiers = self.build_modifiers(combatant_id, visibility);
            self.build_check_terms(combatant_id, &check.cause, &modifiers)
        };
        let mut terms = build_terms(Visibility::All);
        let public_terms = build_terms(Visibility::Public);
        terms.is_failure_secret = public_terms.failing_condition.is_none();
        let public_roll = public_terms.roll;
        terms.secret_modifier = terms.roll.modifier.saturating_sub(public_roll.modifier);
        if visibility == Visibility::Public {
            terms.roll.dice = public_roll.dice;
        }
        terms
    }

    /// The total of a save can include bonuses that the program does not know. That of a dying
    /// check without an ability in it cannot.
    fn infer_natural(&self, check: &PendingCheck, terms: &CheckTerms, total: i32) -> Option<i32> {
        let falling = self.rules.combat.falling.as_ref()?;
        let is_plain_die = check.cause == CheckCause::Dying
            && falling.dying != DyingRule::HitPoints
            && terms.roll.dice.len() == 1;
        is_plain_die.then(|| total.saturating_sub(terms.roll.modifier))
    }

    fn finish_check(
        &mut self,
        combatant_id: CombatantId,
        check: PendingCheck,
        report: CheckReport,
        roller: &mut dyn Roller,
    ) {
        let outcome = report.outcome;
        self.emit_combat_event(combatant_id, CombatEvent::CheckAnswered(Box::new(report)));
        let Some(outcome) = outcome else {
            return;
        };
        match &check.cause {
            CheckCause::Damage { save, hit } => {
                self.apply_saved_hit(combatant_id, hit.clone(), &save.kind, outcome, roller);
            }
            CheckCause::Dying => self.apply_dying_outcome(combatant_id, outcome),
            CheckCause::Concentration { .. } if !outcome.is_success() => {
                let visibility = if check.gm_only {
                    Visibility::All
                } else {
                    Visibility::Public
                };
                self.break_concentration(combatant_id, visibility, |_| true);
            }
            CheckCause::EffectSave { .. } | CheckCause::OngoingDamage { .. }
                if outcome.is_success() =>
            {
                self.end_effects(combatant_id, |effect| effect.is_ended_by(&check));
            }
            CheckCause::Recharge { label } if outcome.is_success() => {
                self.reset_counters(combatant_id, |counter| counter.label == *label);
            }
            CheckCause::Asked { .. }
            | CheckCause::Concentration { .. }
            | CheckCause::EffectSave { .. }
            | CheckCause::OngoingDamage { .. }
            | CheckCause::Recharge { .. } => {}
        }
    }
}

/// Accepts the one face that counts in place of the first pool, and rolls omitted bonus dice.
fn complete_faces(
    roller_name: &str,
    roll: &Roll,
    faces: &[i32],
    roller: &mut dyn Roller,
) -> Result<DieResult, Refusal> {
    let mut used_roll = roll.clone();
    let mut faces = faces.to_vec();
    if let Some(first_pool) = used_roll.dice.first_mut() {
        if faces.len() == 1 {
            *first_pool = Dice::from_sides(first_pool.sides);
        }
        if faces.len() == first_pool.count as usize {
            let bonus_sides = used_roll.list_die_sides().skip(faces.len());
            faces.extend(bonus_sides.map(|sides| roller.roll(sides).cast_signed()));
        }
    }
    match DieResult::from_faces(&used_roll, &faces) {
        Ok(result) => Ok(result),
        Err(error) => return_error!(
            BadValue,
            "{roller_name} rolls {}: {error} (for a total, use total=N)",
            roll.format_dice()
        ),
    }
}

fn grade_result(check: &PendingCheck, terms: &CheckTerms, result: DieResult) -> CheckReport {
    let outcome = terms
        .dc
        .map(|dc| terms.grading.grade_roll(result.total, result.natural, dc));
    // A total that was typed has none of the program's modifiers in it.
    let secret_modifier = if result.explanation.is_empty() {
        0
    } else {
        terms.secret_modifier
    };
    let report = CheckReport {
        total: Some(result.total),
        public_total: Some(result.total.saturating_sub(secret_modifier)),
        explanation: result.explanation,
        ..build_report(check, terms, outcome)
    };
    match &terms.failing_condition {
        Some(condition) => CheckReport {
            outcome: Some(CheckOutcome::Fail),
            total: None,
            public_total: report.public_total.filter(|_| terms.is_failure_secret),
            explanation: format!("it is {condition}"),
            ..report
        },
        None => report,
    }
}

fn build_report(
    check: &PendingCheck,
    terms: &CheckTerms,
    outcome: Option<CheckOutcome>,
) -> CheckReport {
    CheckReport {
        label: terms.label.clone(),
        outcome,
        has_degrees: terms.grading.critical_margin.is_some(),
        total: None,
        public_total: None,
        dc: terms.dc,
        explanation: String::new(),
        gm_only: check.gm_only,
    }
}

//! Rolls that change nothing: attacks with their damage, and plain dice.

use super::check_answers::DieResult;
use super::check_terms::Grading;
use crate::creature::{Attack, DamagePart, DamageType};
use crate::dice::{Amount, Roll, Roller};
use crate::encounter::amounts::roll_amount;
use crate::encounter::combat_commands::{CheckOutcome, Visibility};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::attack::{AttackOutcome, AttackReport, RolledDamage};
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::events::data::EventData;
use crate::encounter::ids::CombatantId;
use crate::encounter::roster::abilities::find_ability;
use crate::encounter::state::Encounter;
use crate::limits::{MAX_ATTACK_COUNT, MAX_NUMBER_MAGNITUDE};
use crate::rules::schema::{AttackRules, CriticalRule, NaturalRule};
use crate::rules::{AttackRange, ModifierSet};

/// An attack with the current numbers of its owner.
pub(crate) struct CurrentAttack<'a> {
    attack: &'a Attack,
    /// The dice of each roll, and what is added to its printed bonus.
    roll: Roll,
    damage_change: i32,
    /// What changes the rolls and the damage. Empty if they are as printed.
    pub why: String,
}

impl<'a> CurrentAttack<'a> {
    pub fn new(attack: &'a Attack, modifiers: &ModifierSet<'_>) -> Self {
        let range = if attack.is_ranged {
            AttackRange::Ranged
        } else {
            AttackRange::Melee
        };
        let roll_change = modifiers.compute_attack(range);
        let damage_change = modifiers.compute_damage(range);
        let mut reasons = Vec::new();
        if !roll_change.why.is_empty() {
            reasons.push(format!("attack {}", roll_change.why));
        }
        if !damage_change.why.is_empty() {
            reasons.push(format!("damage {}", damage_change.why));
        }
        Self {
            attack,
            roll: roll_change.build_d20_roll(),
            damage_change: damage_change.value,
            why: reasons.join("; "),
        }
    }

    pub fn list_bonuses(&self) -> impl Iterator<Item = i32> {
        let bonuses = self.attack.bonuses.iter();
        bonuses.map(|bonus| bonus.saturating_add(self.roll.modifier))
    }

    /// Lists the bonus of each roll to make: the one at `roll_number`, or else all of them.
    fn select_bonuses(&self, roll_number: Option<usize>) -> Result<Vec<i32>, Refusal> {
        let bonuses: Vec<i32> = self.list_bonuses().collect();
        let Some(roll_number) = roll_number else {
            let count = self.attack.count.min(MAX_ATTACK_COUNT);
            return Ok(bonuses.repeat(count as usize));
        };
        match roll_number
            .checked_sub(1)
            .and_then(|index| bonuses.get(index))
        {
            Some(&bonus) => Ok(vec![bonus]),
            None => return_error!(
                BadValue,
                "`roll` is 1 to {} for {}",
                bonuses.len(),
                self.attack.name
            ),
        }
    }

    /// Returns `None` if the attack deals no damage.
    pub fn build_damage(&self) -> Option<Amount> {
        Some(
            self.attack
                .damage
                .as_ref()?
                .add_constant(self.damage_change),
        )
    }

    /// Lists the parts of an ordinary hit. The attack's own damage comes first.
    fn list_damage_parts(&self) -> Vec<DamagePart> {
        let main_part = self.build_damage().map(|amount| DamagePart {
            amount,
            types: self.attack.damage_types.clone(),
        });
        main_part
            .into_iter()
            .chain(self.attack.extra_damage.iter().cloned())
            .collect()
    }

    fn list_critical_parts(&self, rule: CriticalRule) -> Vec<DamagePart> {
        let multiplier = self.attack.critical.multiplier;
        let mut parts = self.list_damage_parts();
        for (index, part) in parts.iter_mut().enumerate() {
            let is_extra = index > 0 || self.attack.damage.is_none();
            let amount = part.amount.clone();
            let addend = match rule {
                CriticalRule::Total => {
                    part.amount = amount.multiply(multiplier);
                    continue;
                }
                CriticalRule::Rolls if is_extra => continue,
                CriticalRule::Rolls => amount.clone(),
                CriticalRule::Dice => amount.to_dice_only(),
            };
            part.amount = (1..multiplier).fold(amount, |sum, _| sum.add_amount(&addend));
        }
        parts
    }
}

/// Rolls the attacks of one combatant against one armour class, which may be unknown.
struct AttackRoller<'a> {
    rules: &'a AttackRules,
    grading: Grading,
    current: CurrentAttack<'a>,
    armor_class: Option<i32>,
}

impl AttackRoller<'_> {
    fn roll_attack(&self, bonus: i32, roller: &mut dyn Roller) -> AttackReport {
        let roll = Roll {
            modifier: bonus,
            ..self.current.roll.clone()
        };
        let result = DieResult::from_roller(&roll, roller);
        let mut outcome = self.grade_attack(&result);
        let mut confirmation_total = None;
        if outcome == AttackOutcome::Critical && self.rules.confirms {
            let confirmation = DieResult::from_roller(&roll, roller);
            confirmation_total = Some(confirmation.total);
            outcome = match self.grade_roll(&confirmation) {
                Some(grade) if grade.is_success() => AttackOutcome::Critical,
                Some(_) => AttackOutcome::Hit,
                None => AttackOutcome::Threat,
            };
        }
        let critical_parts = || self.current.list_critical_parts(self.rules.critical);
        let damage = match outcome {
            AttackOutcome::Miss => Vec::new(),
            AttackOutcome::Critical => self.roll_damage(critical_parts(), roller),
            _ => self.roll_damage(self.current.list_damage_parts(), roller),
        };
        let confirmed_damage = match outcome {
            AttackOutcome::Threat => self.roll_damage(critical_parts(), roller),
            _ => Vec::new(),
        };
        let attack = self.current.attack;
        AttackReport {
            attack_name: attack.name.clone(),
            target_id: None,
            target_name: None,
            total: result.total,
            explanation: result.explanation,
            is_touch: attack.is_touch,
            outcome,
            confirmation_total,
            damage,
            confirmed_damage,
            rider: attack.rider.clone(),
        }
    }

    /// The ruleset's minimum applies to the first part.
    fn roll_damage(&self, parts: Vec<DamagePart>, roller: &mut dyn Roller) -> Vec<RolledDamage> {
        let mut rolled_parts = Vec::new();
        for DamagePart { amount, mut types } in parts {
            let mut rolled = amount.roll(roller);
            if rolled_parts.is_empty() && rolled.total < self.rules.min_damage {
                rolled.total = self.rules.min_damage;
                types.extend(self.rules.min_damage_type.as_deref().map(DamageType::new));
            }
            rolled.total = rolled.total.max(0);
            rolled_parts.push(RolledDamage { rolled, types });
        }
        rolled_parts
    }

    /// Returns `None` if the result depends on an armour class that is unknown.
    fn grade_roll(&self, result: &DieResult) -> Option<CheckOutcome> {
        let grade = |dc| self.grading.grade_roll(result.total, result.natural, dc);
        if let Some(armor_class) = self.armor_class {
            return Some(grade(armor_class));
        }
        let grade_at_lowest = grade(i32::MIN);
        (grade_at_lowest == grade(i32::MAX)).then_some(grade_at_lowest)
    }

    fn grade_attack(&self, result: &DieResult) -> AttackOutcome {
        let is_threat = result.natural >= Some(self.current.attack.critical.min_face);
        let has_degrees = self.grading.critical_margin.is_some();
        match self.grade_roll(result) {
            Some(CheckOutcome::CriticalFail | CheckOutcome::Fail) => AttackOutcome::Miss,
            Some(CheckOutcome::CriticalPass) => AttackOutcome::Critical,
            Some(CheckOutcome::Pass) if is_threat && !has_degrees => AttackOutcome::Critical,
            Some(CheckOutcome::Pass) => AttackOutcome::Hit,
            None if is_threat && self.rules.naturals == NaturalRule::Shifts => {
                AttackOutcome::Threat
            }
            None if is_threat => AttackOutcome::Critical,
            None => AttackOutcome::Unknown,
        }
    }
}

impl Encounter {
    pub(in crate::encounter) fn roll_attack(
        &mut self,
        combatant_id: CombatantId,
        attack_name: &str,
        target_id: Option<CombatantId>,
        roll_number: Option<usize>,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let Some(rules) = &self.rules.combat.attacks else {
            return_error!(UnknownWord, "{} has no attack rolls", self.rules.get_name())
        };
        let combatant = self.get_combatant(combatant_id);
        let attack = find_ability(&combatant.name, &combatant.attacks, attack_name)?;
        // Only the GM knows which bonuses of the target a touch attack ignores.
        let armor_class = target_id
            .filter(|_| !attack.is_touch)
            .and_then(|target_id| {
                self.compute_armor_class(
                    target_id,
                    &self.build_modifiers(target_id, Visibility::All),
                )
            });
        let attack_roller = AttackRoller {
            rules,
            grading: Grading {
                naturals: rules.naturals,
                critical_margin: self.rules.combat.checks.critical_margin,
                ignores_natural_one: false,
            },
            current: CurrentAttack::new(
                attack,
                &self.build_modifiers(combatant_id, Visibility::All),
            ),
            armor_class: armor_class.map(|armor_class| armor_class.value),
        };
        let mut reports = Vec::new();
        for bonus in attack_roller.current.select_bonuses(roll_number)? {
            reports.push(AttackReport {
                target_id,
                target_name: target_id.map(|target_id| self.get_name(target_id).into()),
                ..attack_roller.roll_attack(bonus, roller)
            });
        }
        for report in reports {
            self.emit_combat_event(combatant_id, CombatEvent::AttackRolled(Box::new(report)));
        }
        Ok(())
    }

    pub(in crate::encounter) fn roll_dice(
        &mut self,
        amount: &Amount,
        roller_id: Option<CombatantId>,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let rolled = roll_amount(amount, -MAX_NUMBER_MAGNITUDE, roller)?;
        let subject = roller_id.map(|roller_id| self.build_subject(roller_id));
        self.emit_event(EventData::DiceRolled { subject, rolled });
        Ok(())
    }
}

//! A combatant's current armour class.

use super::baseline::PrintedNumber;
use super::current_number::CurrentNumber;
use super::modifier::calculate_modifier;
use super::modifier_set::{Contribution, ModifierSet};
use super::number_change::Target;
use super::number_terms::{Addend, NumberTerms, subtract_addends, sum_addends};
use super::sheet::Bonus;
use crate::strings::equals_ignore_case;

/// The cause that an explanation names for a combatant that has yet to act.
const FLAT_FOOTED_CAUSE: &str = "flat-footed";

/// The armour classes that a combatant was given.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PrintedArmorClass<'p> {
    pub normal: Option<i32>,
    pub flat_footed: Option<i32>,
    /// The bonuses that both include, as far as they are known.
    pub parts: &'p [Bonus],
    /// Whether the combatant is flat-footed because it has yet to act.
    pub is_flat_footed: bool,
}

impl<'a> ModifierSet<'a> {
    /// Computes the current AC. Returns `None` if the printed AC that it starts from is unknown.
    ///
    /// A printed flat-footed AC takes precedence over the one that the ruleset derives.
    pub fn compute_armor_class(&self, printed: PrintedArmorClass<'_>) -> Option<CurrentNumber> {
        if self.is_unchanged() && !printed.is_flat_footed {
            return printed.normal.map(|value| CurrentNumber {
                value,
                ..CurrentNumber::default()
            });
        }
        let terms = self.collect_armor_terms(printed.parts);
        let cause = terms
            .flat_footed_by
            .or(printed.is_flat_footed.then_some(FLAT_FOOTED_CAUSE));
        let (start, included) = match (cause, printed.flat_footed) {
            (Some(cause), Some(value)) => {
                let baseline = self.build_baseline_set(PrintedNumber::FlatAc.get_key());
                let included = baseline
                    .resolve_armor_terms(baseline.collect_armor_terms(printed.parts), Some(cause));
                (Addend::new(FLAT_FOOTED_CAUSE, value), included)
            }
            _ => {
                let baseline = self.build_baseline_set(PrintedNumber::Ac.get_key());
                let baseline_terms = baseline.collect_armor_terms(printed.parts);
                let baseline_cause = baseline_terms.flat_footed_by;
                let included = baseline.resolve_armor_terms(baseline_terms, baseline_cause);
                (Addend::new("", printed.normal?), included)
            }
        };
        let Contribution { addends, mut terms } = self.resolve_armor_terms(terms, cause);
        let mut addends = subtract_addends(addends, included.addends);
        let is_base_included = included.terms.min_base.is_some();
        if let Some(min_base) = terms.min_base.take().filter(|_| !is_base_included) {
            let increase = min_base.value.saturating_sub(start.value).max(0);
            addends.insert(0, Addend::new(min_base.label, increase));
        }
        apply_total_limits(start.value, &mut addends, &mut terms);
        Some(terms.into_number(Some(start), &addends))
    }

    /// A bonus counts only by as much as it exceeds the one of its type among `printed_parts`.
    fn collect_armor_terms(&self, printed_parts: &[Bonus]) -> NumberTerms<'a> {
        let mut terms = NumberTerms::collect(self.inputs, &self.sources, Target::ArmorClass, &[]);
        for term in &mut terms.bonuses {
            let value = term.get_contribution();
            if value <= 0
                || self
                    .inputs
                    .ruleset
                    .stacking
                    .is_stacking_type(&term.bonus_type)
            {
                continue;
            }
            let has_same_type = |part: &&Bonus| {
                let part_type = part.bonus_type.as_deref().unwrap_or_default();
                equals_ignore_case(part_type, &term.bonus_type)
            };
            let overlap = printed_parts
                .iter()
                .filter(has_same_type)
                .map(|part| part.value)
                .max();
            term.value = Some(value - overlap.unwrap_or(0).clamp(0, value));
        }
        terms
    }

    /// Stacks `terms`. With a `flat_footed_cause`, removes the ability's bonus and dodge bonuses.
    fn resolve_armor_terms(
        &self,
        mut terms: NumberTerms<'a>,
        flat_footed_cause: Option<&str>,
    ) -> Contribution<'a> {
        let Some(cause) = flat_footed_cause else {
            return self.resolve_terms(Target::ArmorClass, terms);
        };
        let ruleset = self.inputs.ruleset;
        for dodge_type in ruleset
            .abilities
            .iter()
            .filter_map(|ability| ability.dodge_type.as_ref())
        {
            terms
                .bonuses
                .retain(|term| term.bonus_type != *dodge_type || term.get_contribution() < 0);
        }
        let mut contribution = self.resolve_terms(Target::ArmorClass, terms);
        if let Some(score_key) = ruleset.get_score_key() {
            let label = format!("{} bonus ({cause})", ruleset.get_label(score_key));
            let lost_bonus = self.compute_initiative_score_bonus().max(0);
            contribution.addends.push(Addend::new(label, -lost_bonus));
        }
        contribution
    }

    /// Returns the bonus of the score that the initiative modifier is computed from.
    fn compute_initiative_score_bonus(&self) -> i32 {
        let ruleset = self.inputs.ruleset;
        let score_index = ruleset.find_initiative_ability_index();
        let mut armor_indices = self.list_ability_indices(Target::ArmorClass);
        if let Some(index) = armor_indices.find(|index| Some(*index) == score_index) {
            return self.compute_ability(index).compute_modifier();
        }
        // No change to the score moves AC, so only the sheet's bonus can be part of it.
        let breakdown = calculate_modifier(ruleset, self.inputs.side, self.sheet, &[]);
        breakdown.special_effects.score_bonus
    }
}

/// Appends the addend that raises the total to its minimum, or makes it its fixed value.
fn apply_total_limits<'a>(start: i32, addends: &mut Vec<Addend<'a>>, terms: &mut NumberTerms<'a>) {
    let total = start.saturating_add(sum_addends(addends));
    if let Some(fixed) = terms.fixed_value.take() {
        addends.push(Addend::new(fixed.label, fixed.value.saturating_sub(total)));
    } else if let Some(minimum) = terms.min_total.take() {
        addends.push(Addend::new(
            minimum.label,
            minimum.value.saturating_sub(total).max(0),
        ));
    }
}

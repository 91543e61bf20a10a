//! Applying a target's immunities, vulnerabilities, resistances and damage reduction to a hit.

use std::cmp::Reverse;

use super::hit::Hit;
use crate::creature::{DamageAdjustment, DamageType, Defences};
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::ModifierSet;
use crate::rules::schema::{DamageRules, DefenceKind};

/// The type of a defence that matches every hit that has a type.
const ANY_TYPE: &str = "all";

/// The defences of one target against one hit.
pub(super) struct DefenceResolver<'a> {
    rules: &'a DamageRules,
    defences: &'a Defences,
    modifiers: &'a ModifierSet<'a>,
    /// The types of the hit, with those that they count as.
    hit_types: Vec<DamageType>,
}

impl<'a> DefenceResolver<'a> {
    pub fn new(
        rules: &'a DamageRules,
        defences: &'a Defences,
        modifiers: &'a ModifierSet<'a>,
        types: &[DamageType],
    ) -> Self {
        let mut hit_types = types.to_vec();
        for (name, other_names) in &rules.counts_as {
            if types.contains(&DamageType::new(name)) {
                hit_types.extend(other_names.iter().map(|name| DamageType::new(name)));
            }
        }
        Self {
            rules,
            defences,
            modifiers,
            hit_types,
        }
    }

    pub fn apply_defences(&self, hit: &mut Hit) {
        for kind in &self.rules.defences {
            if hit.amount == 0 {
                return;
            }
            match kind {
                DefenceKind::Immune => self.apply_immunity(hit),
                DefenceKind::Vulnerable => self.apply_vulnerability(hit),
                DefenceKind::Resist => self.apply_resistance(hit),
                DefenceKind::Dr => self.apply_reduction(hit),
            }
        }
    }

    pub fn suspends_regeneration(&self) -> bool {
        let mut regenerations = self.defences.regeneration.iter();
        regenerations.any(|regeneration| {
            regeneration
                .suspended_by
                .iter()
                .any(|damage_type| self.matches_hit(damage_type))
        })
    }

    fn matches_hit(&self, damage_type: &DamageType) -> bool {
        damage_type.as_str() == ANY_TYPE || self.hit_types.contains(damage_type)
    }

    fn apply_immunity(&self, hit: &mut Hit) {
        let granted_names = self
            .modifiers
            .list_effects()
            .flat_map(|effect| &effect.rules.immune);
        let granted_types = granted_names.map(|name| DamageType::new(name));
        let mut types = self
            .defences
            .immunities
            .iter()
            .cloned()
            .chain(granted_types);
        if let Some(damage_type) = types.find(|damage_type| self.matches_hit(damage_type)) {
            hit.adjust_amount(&format!("immune to {damage_type}"), 0);
        }
    }

    /// Only the vulnerability that adds the most applies.
    fn apply_vulnerability(&self, hit: &mut Hit) {
        let multiplied_amount = match &self.rules.vulnerable {
            Some(formula) => self.modifiers.evaluate(formula, &[("damage", hit.amount)]),
            None => Some(hit.amount.saturating_mul(2)),
        };
        let compute_amount = |vulnerability: &DamageAdjustment| {
            let amount = match vulnerability.points {
                Some(points) => hit.amount.saturating_add(points),
                None => multiplied_amount.unwrap_or(MAX_NUMBER_MAGNITUDE),
            };
            amount.min(MAX_NUMBER_MAGNITUDE)
        };
        let worst = self
            .defences
            .vulnerabilities
            .iter()
            .filter(|vulnerability| self.matches_hit(&vulnerability.damage_type))
            .min_by_key(|vulnerability| Reverse(compute_amount(vulnerability)));
        if let Some(vulnerability) = worst {
            let amount = compute_amount(vulnerability);
            hit.adjust_amount(
                &format!("vulnerable to {}", vulnerability.format_words()),
                amount,
            );
        }
    }

    /// Only the resistance that prevents the most applies.
    fn apply_resistance(&self, hit: &mut Hit) {
        let granted_names = self
            .modifiers
            .list_effects()
            .flat_map(|effect| &effect.rules.resists);
        let granted_resistances = granted_names.map(|name| DamageAdjustment {
            damage_type: DamageType::new(name),
            points: None,
        });
        let compute_amount = |resistance: &DamageAdjustment| match resistance.points {
            Some(points) => hit.amount.saturating_sub(points),
            None => hit.amount / 2,
        };
        let best = self
            .defences
            .resistances
            .iter()
            .cloned()
            .chain(granted_resistances)
            .filter(|resistance| self.matches_hit(&resistance.damage_type))
            .min_by_key(compute_amount);
        if let Some(resistance) = best {
            let amount = compute_amount(&resistance);
            hit.adjust_amount(&format!("resists {}", resistance.format_words()), amount);
        }
    }

    fn apply_reduction(&self, hit: &mut Hit) {
        let mut exempt_names = self.rules.ignores_dr.iter();
        if exempt_names.any(|name| self.hit_types.contains(&DamageType::new(name))) {
            return;
        }
        let has_all_types = |types: &Vec<DamageType>| {
            types
                .iter()
                .all(|damage_type| self.hit_types.contains(damage_type))
        };
        let best = self
            .defences
            .reductions
            .iter()
            .filter(|reduction| !reduction.bypasses.iter().any(has_all_types))
            .max_by_key(|reduction| reduction.points);
        if let Some(reduction) = best {
            let amount = hit.amount.saturating_sub(reduction.points);
            hit.adjust_amount(&format!("DR {reduction}"), amount);
        }
    }
}

//! Builds the parts of a row that describe a combatant's current numbers and abilities.

use rustc_hash::FxHashMap;

use super::builder::ViewBuilder;
use super::combat_model::{CounterView, NumberExplanation};
use super::combatant_ref::CombatantRef;
use super::row::Row;
use crate::creature::{Counter, CounterReset, join_types};
use crate::encounter::{CombatantId, RegenerationState, find_incapacitating_effect};
use crate::rules::schema::DyingRule;
use crate::rules::{AttackRange, CurrentNumber, ModifierSet};
use crate::strings::format_count;

impl ViewBuilder<'_> {
    /// Adds what the table may know only of the party.
    pub fn add_combat_numbers(self, combatant_id: CombatantId, mut row: Row) -> Row {
        let encounter = self.encounter;
        let combatant = encounter.get_combatant(combatant_id);
        let modifiers = encounter.build_modifiers(combatant_id, self.audience.get_visibility());
        if let Some(armor_class) = encounter.compute_armor_class(combatant_id, &modifiers) {
            row.ac = Some(armor_class.value);
            add_explanation(&mut row, "ac", "AC", armor_class);
        }
        for (kind, save_rules) in &encounter.get_rules().get_combat_rules().saves {
            if modifiers.is_save_known(kind) {
                let save = modifiers.compute_save(kind);
                row.saves.insert(kind.clone(), save.value);
                add_explanation(&mut row, kind, &save_rules.label, save);
            }
        }
        self.add_attack_explanations(&mut row, &modifiers);
        self.add_life(combatant_id, &mut row, &modifiers);
        row.cannot_act = find_incapacitating_effect(&modifiers).map(Into::into);
        row.counters = self.build_counter_views(combatant_id);
        let owner = combatant
            .owner_id
            .and_then(|owner_id| self.find_visible_combatant(owner_id));
        row.owner = owner.map(|owner| CombatantRef {
            name: owner.name.clone(),
            id: owner.format_handle(),
        });
        if !self.is_order_secret() {
            let removal_time = encounter.find_removal_time(combatant_id);
            row.expires = removal_time.and_then(|expiry| self.format_remaining_duration(expiry));
        }
        row
    }

    fn add_attack_explanations(self, row: &mut Row, modifiers: &ModifierSet<'_>) {
        if self
            .encounter
            .get_rules()
            .get_combat_rules()
            .attacks
            .is_none()
        {
            return;
        }
        add_explanation(
            row,
            "melee",
            "Melee attacks",
            modifiers.compute_attack(AttackRange::Melee),
        );
        add_explanation(
            row,
            "ranged",
            "Ranged attacks",
            modifiers.compute_attack(AttackRange::Ranged),
        );
        add_explanation(
            row,
            "melee-damage",
            "Melee damage",
            modifiers.compute_damage(AttackRange::Melee),
        );
        add_explanation(
            row,
            "ranged-damage",
            "Ranged damage",
            modifiers.compute_damage(AttackRange::Ranged),
        );
    }

    fn add_life(self, combatant_id: CombatantId, row: &mut Row, modifiers: &ModifierSet<'_>) {
        let health = self.encounter.get_health(combatant_id);
        row.life = Some(health.life);
        row.nonlethal = Some(health.nonlethal);
        if health.hp.is_some() {
            let change = modifiers.compute_hit_points(health.get_base_max());
            add_explanation(row, "max-hp", "Hit points", change.both);
            add_explanation(row, "max-hp", "Maximum hit points", change.max_only);
        }
        let falling = self
            .encounter
            .get_rules()
            .get_combat_rules()
            .falling
            .as_ref();
        match falling.map(|falling| falling.dying) {
            Some(DyingRule::DeathSaves) => {
                row.death_successes = Some(health.death_successes);
                row.death_failures = Some(health.death_failures);
            }
            Some(DyingRule::Value) => row.dying = Some(health.dying),
            Some(DyingRule::HitPoints) | None => {}
        }
    }

    /// `labels` is the encounter's index of who concentrates on what.
    pub fn find_concentration(
        self,
        combatant_id: CombatantId,
        labels: &FxHashMap<CombatantId, &str>,
    ) -> Option<String> {
        let label = labels.get(&combatant_id)?;
        self.can_see_numbers(combatant_id).then(|| (*label).into())
    }

    pub fn build_counter_views(self, combatant_id: CombatantId) -> Vec<CounterView> {
        let counters = self.encounter.get_combatant(combatant_id).counters.iter();
        counters
            .map(|counter| self.build_counter_view(combatant_id, counter))
            .collect()
    }

    fn build_counter_view(self, combatant_id: CombatantId, counter: &Counter) -> CounterView {
        let usage = self
            .encounter
            .find_counter_usage(combatant_id, &counter.label);
        let reset = match (&counter.reset, usage) {
            (CounterReset::Turn, _) => "each turn".into(),
            (CounterReset::Round, _) => "each round".into(),
            (CounterReset::Fight, _) => "each fight".into(),
            (CounterReset::ShortRest, _) => "after any rest".into(),
            (CounterReset::LongRest, _) => "after a long rest".into(),
            (CounterReset::Recharge(min_face), _) => format!("recharges on {min_face} or more"),
            (CounterReset::Cooldown(_), Some(usage)) => {
                format!("back in {}", format_count(usage.turns_left, "round"))
            }
            (CounterReset::Cooldown(rounds), None) => format!("every {rounds} rounds"),
            (CounterReset::Never, _) => "never returns".into(),
        };
        CounterView {
            label: counter.label.clone(),
            left: self.encounter.count_uses_left(combatant_id, counter),
            max: counter.max,
            reset,
        }
    }

    pub fn describe_defences(self, combatant_id: CombatantId) -> Vec<String> {
        let defences = &self.encounter.get_combatant(combatant_id).defences;
        let mut descriptions = Vec::new();
        for reduction in &defences.reductions {
            descriptions.push(format!("DR {reduction}"));
        }
        for damage_type in &defences.immunities {
            descriptions.push(format!("immune to {damage_type}"));
        }
        for resistance in &defences.resistances {
            descriptions.push(format!("resists {}", resistance.format_words()));
        }
        for vulnerability in &defences.vulnerabilities {
            descriptions.push(format!("vulnerable to {}", vulnerability.format_words()));
        }
        if defences.fast_healing > 0 {
            descriptions.push(format!("fast healing {}", defences.fast_healing));
        }
        if let Some(regeneration) = &defences.regeneration {
            let remark = match self.encounter.get_health(combatant_id).regeneration {
                RegenerationState::Active if regeneration.suspended_by.is_empty() => String::new(),
                RegenerationState::Active => {
                    format!(" ({})", join_types(&regeneration.suspended_by, " or "))
                }
                RegenerationState::Suspended | RegenerationState::Resuming => " (suspended)".into(),
            };
            descriptions.push(format!("regeneration {}{remark}", regeneration.points));
        }
        descriptions
    }
}

/// Adds nothing for a number that is as printed and has no reminder.
fn add_explanation(row: &mut Row, key: &str, label: &str, number: CurrentNumber) {
    if !number.why.is_empty() || !number.reminders.is_empty() {
        row.explanations.push(NumberExplanation {
            key: key.into(),
            label: label.into(),
            why: number.why,
            reminders: number.reminders,
        });
    }
}

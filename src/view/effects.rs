//! Builds the views of a combatant's effects, in which each label shows once.

use super::audience::Audience;
use super::builder::ViewBuilder;
use super::row::EffectView;
use crate::encounter::{CombatantId, Effect, EffectExpiry, TimeUnit};
use crate::strings::format_count;

/// In a game that tracks time, a longer duration is shown in minutes or hours.
const MAX_SHOWN_ROUNDS: u32 = 50;
const MAX_SHOWN_MINUTES: u32 = 120;

impl ViewBuilder<'_> {
    pub fn build_effect_views(self, combatant_id: CombatantId) -> Vec<EffectView> {
        let mut groups: Vec<Vec<&Effect>> = Vec::new();
        for effect in self
            .encounter
            .list_effects(combatant_id, self.audience.get_visibility())
        {
            // An effect that ends with a turn would show when that turn comes up.
            let is_tied_to_order = !matches!(
                effect.expiry,
                EffectExpiry::Cleared | EffectExpiry::RoundEnd(_)
            );
            if is_tied_to_order && self.is_order_secret() {
                continue;
            }
            match groups.iter_mut().find(|group| {
                group
                    .iter()
                    .take(1)
                    .any(|other| other.is_same_effect(effect))
            }) {
                Some(group) => group.push(effect),
                None => groups.push(vec![effect]),
            }
        }
        groups
            .iter()
            .filter_map(|applications| self.build_effect_view(combatant_id, applications))
            .collect()
    }

    fn build_effect_view(
        self,
        combatant_id: CombatantId,
        applications: &[&Effect],
    ) -> Option<EffectView> {
        let longest = applications
            .iter()
            .max_by_key(|effect| self.estimate_duration(&effect.expiry))?;
        let mut triggers = Vec::new();
        if self.can_see_numbers(combatant_id) {
            for trigger in applications
                .iter()
                .flat_map(|effect| self.describe_triggers(effect))
            {
                if !triggers.contains(&trigger) {
                    triggers.push(trigger);
                }
            }
        }
        Some(EffectView {
            label: longest.label.clone(),
            remaining: self.format_remaining_duration(&longest.expiry),
            gm_only: longest.gm_only,
            value: applications.iter().filter_map(|effect| effect.value).max(),
            triggers,
        })
    }

    /// Returns a duration in half rounds. An effect that is tied to a turn ends within a round.
    fn estimate_duration(self, expiry: &EffectExpiry) -> u64 {
        match (
            expiry,
            self.encounter.get_round_clock().count_rounds_left(expiry),
        ) {
            (EffectExpiry::Cleared, _) => u64::MAX,
            (_, Some(round_count)) => u64::from(round_count) * 2,
            (_, None) => 1,
        }
    }

    fn describe_triggers(self, effect: &Effect) -> Vec<String> {
        let mut descriptions = Vec::new();
        if let Some(damage) = effect.get_damage() {
            descriptions.push(match &damage.damage_type {
                Some(damage_type) => format!("{} {damage_type} damage", damage.amount),
                None => format!("{} damage", damage.amount),
            });
        }
        if let Some(amount) = effect.get_healing() {
            descriptions.push(format!("heals {amount}"));
        }
        if let Some(save) = effect.get_save() {
            let save_rules = self
                .encounter
                .get_rules()
                .get_combat_rules()
                .saves
                .get(&save.kind);
            let label = save_rules.map_or(&save.kind, |save_rules| &save_rules.label);
            descriptions.push(match self.audience {
                Audience::Gm => format!("{label} DC {} ends it", save.dc),
                Audience::Table => format!("a {label} save ends it"),
            });
        }
        descriptions
    }

    /// Returns `None` if `expiry` never occurs, or depends on a combatant that is not visible.
    pub fn format_remaining_duration(self, expiry: &EffectExpiry) -> Option<String> {
        if let Some(round_count) = self.encounter.get_round_clock().count_rounds_left(expiry) {
            return Some(self.format_remaining_rounds(round_count));
        }
        let name = &self.find_visible_combatant(expiry.get_anchor_id()?)?.name;
        Some(match expiry {
            EffectExpiry::NextEnd(_) => format!("until {name}'s next turn ends"),
            EffectExpiry::End(_) => format!("until {name}'s turn ends"),
            _ => format!("until {name}'s turn"),
        })
    }

    fn format_remaining_rounds(self, round_count: u32) -> String {
        let encounter = self.encounter;
        let minute_count = round_count / encounter.get_rounds_per_unit(TimeUnit::Minutes);
        let tracks_time = encounter.get_rules().get_combat_rules().time.is_some();
        if round_count == 0 {
            "ends this round".into()
        } else if round_count <= MAX_SHOWN_ROUNDS || minute_count == 0 || !tracks_time {
            format_count(round_count, "round")
        } else if minute_count < MAX_SHOWN_MINUTES {
            format_count(minute_count, "minute")
        } else {
            format_count(
                round_count / encounter.get_rounds_per_unit(TimeUnit::Hours),
                "hour",
            )
        }
    }
}

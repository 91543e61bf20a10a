//! Short phrases that describe catalogue entries and count formulas.

use super::catalogue::{CatalogueEntry, ConditionalEffect, EntryEffect};
use super::ruleset::Ruleset;
use super::schema::{FixedPosition, SurpriseTurn, TurnSelection};
use super::side::Side;
use crate::dice::Formula;

impl Ruleset {
    /// Describes how a combatant on `side` gets its count, such as "d20 + modifier" or "a card".
    pub fn describe_count(&self, side: Side) -> String {
        match self.list_count_formulas(side) {
            [] if self.deck.is_some() => "a card".into(),
            [] if self.order.next != TurnSelection::InOrder => "no count".into(),
            formulas => {
                let alternatives: Vec<String> = formulas.iter().map(Formula::to_string).collect();
                alternatives.join(", or ")
            }
        }
    }

    /// Describes every effect of `entry`, each with its circumstance.
    pub fn describe_entry(&self, entry: &CatalogueEntry) -> String {
        let mut descriptions = Vec::new();
        for effect in &entry.effects {
            let description = self.describe_effect(effect);
            descriptions.push(match &effect.circumstance {
                Some(circumstance) => format!("{description} ({circumstance})"),
                None => description,
            });
        }
        descriptions.join("; ")
    }

    /// Describes `effect` and the stats that it requires, such as "+2 luck from level 11".
    pub fn describe_effect(&self, effect: &ConditionalEffect) -> String {
        let mut description = self.describe_change(effect);
        for (key, minimum) in &effect.minimum_stats {
            description += &format!(" from {} {minimum}", self.get_label(key));
        }
        description
    }

    fn describe_change(&self, effect: &ConditionalEffect) -> String {
        let score = self
            .get_score_key()
            .map_or("score", |key| self.get_label(key));
        let type_suffix = match &effect.bonus_type {
            Some(bonus_type) => format!(" {bonus_type}"),
            None => String::new(),
        };
        let attempts = match self.deck {
            Some(_) => "cards",
            None => "rolls",
        };
        match &effect.effect {
            EntryEffect::Bonus(formula) => format!("{}{type_suffix}", format_amount(formula)),
            EntryEffect::Score(formula) => {
                format!("{}{type_suffix} to {score}", format_amount(formula))
            }
            EntryEffect::ScoreIs(value) => format!("{score} counts as {value}"),
            EntryEffect::Base(formula) => format!("{} instead of {score}", format_amount(formula)),
            EntryEffect::BestOf(count) => format!("best of {count} {attempts}"),
            EntryEffect::WorstOf(count) => format!("worst of {count} {attempts}"),
            EntryEffect::Redraw(threshold) => format!("draws again on {threshold} or worse"),
            EntryEffect::Take(formula) => format!("the roll counts as {}", format_formula(formula)),
            EntryEffect::NeverFlatFooted => "never flat-footed".into(),
            EntryEffect::Surprise(SurpriseTurn::OnCount) => "acts in a surprise round".into(),
            EntryEffect::Surprise(SurpriseTurn::Last) => {
                "acts in a surprise round, last if surprised".into()
            }
            EntryEffect::LeadsSurpriseRound => "goes first in a surprise round".into(),
            EntryEffect::Acts(position) => describe_fixed_position(*position).into(),
            EntryEffect::Note(note) => note.clone(),
        }
    }
}

pub(super) fn describe_fixed_position(position: FixedPosition) -> &'static str {
    match position {
        FixedPosition::First => "always acts first",
        FixedPosition::Last => "always acts last",
    }
}

/// Formats a constant `formula` as a signed number, and any other as its text.
fn format_amount(formula: &Formula) -> String {
    match formula.evaluate_constant(&|_| None) {
        Ok(value) => format!("{value:+}"),
        Err(_) => format_formula(formula),
    }
}

fn format_formula(formula: &Formula) -> String {
    formula.to_string().replace('_', " ")
}

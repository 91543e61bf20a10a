//! Detecting keys of a ruleset file that are valid separately but not together.

use super::collector::DiagnosticCollector;
use crate::dice::Formula;
use crate::limits::MAX_DECK_CARDS;
use crate::rules::deck::{Card, Deck};
use crate::rules::ruleset::Ruleset;
use crate::rules::schema::{
    RollFrequency, ShuffleRule, StringOrList, SurpriseRule, TurnSelection, UnusedHoldPolicy,
};
use crate::rules::side::Side;
use crate::rules::stat::MAX_STAT_MAGNITUDE;

/// The characters that the command tokenizer gives a meaning to.
const COMMAND_DELIMITERS: [char; 5] = [' ', ',', '"', '=', '#'];

pub(super) fn report_conflicts(ruleset: &Ruleset, diagnostics: &mut DiagnosticCollector<'_>) {
    let mut checker = ConflictChecker {
        ruleset,
        diagnostics,
    };
    checker.check_count_formulas(Side::Pc, "pc", ruleset.order.pc.as_ref());
    checker.check_count_formulas(Side::Enemy, "npc", ruleset.order.npc.as_ref());
    checker.check_ordered_mechanisms();
    checker.check_turn_selection();
    checker.check_surprise();
    checker.check_last_call_count();
    if let Some(deck) = &ruleset.deck {
        checker.check_deck(deck);
    }
}

struct ConflictChecker<'a, 'text> {
    ruleset: &'a Ruleset,
    diagnostics: &'a mut DiagnosticCollector<'text>,
}

impl ConflictChecker<'_, '_> {
    fn has_counts(&self) -> bool {
        let order = &self.ruleset.order;
        self.ruleset.deck.is_some() || order.pc.is_some() || order.npc.is_some()
    }

    /// Checks the formulas for `side`, which the `[order]` key `order_key` holds as `texts`.
    fn check_count_formulas(&mut self, side: Side, order_key: &str, texts: Option<&StringOrList>) {
        let ruleset = self.ruleset;
        let path = ["order", order_key];
        let has_formula = texts.is_some_and(|texts| !texts.as_slice().is_empty());
        let has_deck = ruleset.deck.is_some();
        let needs_counts = ruleset.order.next == TurnSelection::InOrder || self.has_counts();
        if has_deck && has_formula {
            let message = format!("counts come from [deck]; leave `order.{order_key}` out");
            self.diagnostics.report_at_path(&path, message);
        }
        if needs_counts && !has_deck && !has_formula {
            let message = format!("[order] needs `{order_key}`, such as {order_key} = \"d20\"");
            self.diagnostics.report_at_path(&["order"], message);
        }

        let used_stats = ruleset
            .list_count_formulas(side)
            .iter()
            .flat_map(Formula::list_variables)
            .filter_map(|variable| ruleset.find_stat(variable));
        for stat in used_stats {
            if !stat.applies_to(side) {
                let message = format!("`{}` is not a stat for {order_key}s", stat.key);
                self.diagnostics.report_at_path(&path, message);
            }
        }
    }

    /// Rejects the mechanisms that need an order in a game where turns are picked.
    fn check_ordered_mechanisms(&mut self) {
        let order = &self.ruleset.order;
        if order.next == TurnSelection::InOrder {
            return;
        }
        let mechanisms: [(&[&str], bool); 5] = [
            (&["hold"], self.ruleset.hold.is_some()),
            (&["order", "lower"], order.lower),
            (&["order", "swap"], order.swap),
            (&["order", "ready"], order.ready.is_some()),
            (
                &["order", "rolled"],
                order.rolled == RollFrequency::EachRound,
            ),
        ];
        for (path, is_enabled) in mechanisms {
            if is_enabled {
                let message = format!("`{}` needs turns that go in order", path.join("."));
                self.diagnostics.report_at_path(path, message);
            }
        }
    }

    fn check_turn_selection(&mut self) {
        let order = &self.ruleset.order;
        let alternation_flags = [
            ("either_side_starts", order.either_side_starts),
            ("same_side_opens", order.same_side_opens),
        ];
        for (key, is_enabled) in alternation_flags {
            if is_enabled && order.next != TurnSelection::OtherSide {
                let message = format!("`{key}` needs next = \"other-side\"");
                self.diagnostics.report_at_path(&["order", key], message);
            }
        }
        let ignores_counts = matches!(order.next, TurnSelection::Anyone | TurnSelection::OtherSide);
        if ignores_counts && self.has_counts() {
            let message = "counts decide nothing here; leave out `pc`, `npc` and [deck]";
            self.diagnostics.report_at_path(&["order", "next"], message);
        }
    }

    fn check_surprise(&mut self) {
        if self.ruleset.opening.surprise == Some(SurpriseRule::WorseRoll)
            && self.ruleset.order.rolled == RollFrequency::EachRound
        {
            let message = "a worse roll needs counts that are rolled once";
            self.diagnostics
                .report_at_path(&["opening", "surprise"], message);
        }
    }

    fn check_last_call_count(&mut self) {
        let Some(hold) = &self.ruleset.hold else {
            return;
        };
        let Some(count) = hold.last_call_count else {
            return;
        };
        if !(-MAX_STAT_MAGNITUDE..=MAX_STAT_MAGNITUDE).contains(&count) {
            let message = format!("this count is within {MAX_STAT_MAGNITUDE} of zero");
            self.diagnostics
                .report_at_path(&["hold", "last_call_count"], message);
        }
        if hold.unused != UnusedHoldPolicy::LastCall {
            let message = "there is no last call now; leave out `hold.last_call_count`";
            self.diagnostics
                .report_at_path(&["hold", "unused"], message);
        }
    }

    fn check_deck(&mut self, deck: &Deck) {
        let is_too_large = deck.get_card_count() > MAX_DECK_CARDS;
        if deck.list_ranks().is_empty() || is_too_large {
            let message = format!("a deck has ranks, and at most {MAX_DECK_CARDS} cards");
            self.diagnostics.report_at_path(&["deck"], message);
        }
        if !is_too_large && !deck.list_cards().all(|card| has_parsable_name(deck, card)) {
            let message = "each card needs a name of its own, in one word";
            self.diagnostics.report_at_path(&["deck"], message);
        }
        if deck.get_shuffle_rule() == ShuffleRule::AfterJoker && deck.get_joker_name().is_none() {
            let message = "this deck has no `jokers`";
            self.diagnostics
                .report_at_path(&["deck", "shuffle"], message);
        }
        if self.ruleset.ties.roll_off.is_some() {
            let message = "cards are not rolled off; leave that step out";
            self.diagnostics.report_at_path(&["order", "ties"], message);
        }
    }
}

/// Returns whether the display name of `card` is one token that parses to an equivalent card.
fn has_parsable_name(deck: &Deck, card: Card) -> bool {
    let name = deck.format_card(card);
    !name.is_empty()
        && !name.contains(COMMAND_DELIMITERS)
        && deck
            .parse_card(&name)
            .is_some_and(|parsed_card| deck.get_sort_key(parsed_card) == deck.get_sort_key(card))
}

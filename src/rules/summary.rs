//! The plain-language summary of a ruleset.

use super::combat_summary::summarize_combat;
use super::encounter_rules::EncounterRules;
use super::ruleset::Ruleset;
use super::schema::{
    Direction, DurationAnchor, FlatFootedEnd, HoldRules, ReadyRule, RollFrequency, ShuffleRule,
    SurpriseRule, TurnSelection, UnusedHoldPolicy,
};
use super::side::Side;
use super::ties::{RollOff, TieCriterion, TieStep};

impl Ruleset {
    /// Describes the rules in plain language, one rule per element.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = summarize_counts(self);
        lines.push(summarize_turn_selection(self));
        if !self.pc_count_formulas.is_empty() || self.order.next == TurnSelection::InOrder {
            lines.push(summarize_ties(self));
        }
        if let Some(hold) = &self.hold {
            lines.push(summarize_hold(hold));
        }
        lines.extend(summarize_optional_rules(self).into_iter().map(String::from));
        lines.extend(summarize_combat(self));
        lines.extend(
            self.get_encounter_rules()
                .map(EncounterRules::format_summary),
        );
        lines
    }
}

fn summarize_counts(ruleset: &Ruleset) -> Vec<String> {
    let frequency = match ruleset.order.rolled {
        RollFrequency::EachRound => "every round",
        RollFrequency::Once => "once a fight",
    };
    let pc_counts = summarize_count_formulas(ruleset, Side::Pc, frequency);
    let npc_counts = summarize_count_formulas(ruleset, Side::Enemy, frequency);

    let mut lines = Vec::new();
    if !pc_counts.is_empty() {
        if pc_counts == npc_counts {
            lines.push(format!("PCs and NPCs {pc_counts}."));
        } else {
            lines.push(format!("PCs {pc_counts}."));
            lines.push(format!("NPCs {npc_counts}."));
        }
    }
    if let Some(deck) = &ruleset.deck {
        let card_count = deck.get_card_count();
        let shuffle_time = match deck.get_shuffle_rule() {
            ShuffleRule::AfterJoker => "a round with a joker",
            ShuffleRule::EachRound => "every round",
        };
        lines.push(format!(
            "Everyone draws one of {card_count} cards {frequency}; \
             they are shuffled after {shuffle_time}."
        ));
    }
    if ruleset.order.by_side {
        lines.push("Each side shares one roll.".into());
    }
    if let Some(modifier) = &ruleset.modifier
        && let Some(base) = &modifier.base
    {
        lines.push(format!("The modifier is {base} plus bonuses."));
    }
    lines
}

fn summarize_count_formulas(ruleset: &Ruleset, side: Side, frequency: &str) -> String {
    let mut alternatives = Vec::new();
    for formula in ruleset.list_count_formulas(side) {
        if formula.has_dice() {
            alternatives.push(format!("roll {formula} {frequency}"));
        } else {
            alternatives.push(format!("act on {formula}"));
        }
    }
    alternatives.join(" or, without it, ")
}

fn summarize_turn_selection(ruleset: &Ruleset) -> String {
    let order = &ruleset.order;
    match order.next {
        TurnSelection::InOrder => match order.first {
            Direction::Highest => "The highest count goes first.".into(),
            Direction::Lowest => "The lowest count goes first.".into(),
        },
        TurnSelection::Anyone => "There is no order: anyone may go, and turns are counted.".into(),
        TurnSelection::Named => {
            let has_counts = !ruleset.pc_count_formulas.is_empty() || ruleset.deck.is_some();
            let starter = if has_counts {
                "The first count"
            } else {
                "Anyone"
            };
            format!(
                "{starter} starts. Each then names one who has yet to go, \
                 and the last names who opens the next round."
            )
        }
        TurnSelection::OtherSide => {
            let starter = if order.either_side_starts {
                "Either side"
            } else {
                "The party"
            };
            let later_rounds = if order.same_side_opens {
                "the same side opens every round"
            } else {
                "that goes on from round to round"
            };
            format!(
                "{starter} starts. The sides take turns, each picking who goes; {later_rounds}."
            )
        }
    }
}

fn summarize_ties(ruleset: &Ruleset) -> String {
    let mut steps = Vec::new();
    if let Some(deck) = &ruleset.deck {
        let suit_names: Vec<&str> = deck.list_suits().map(|(name, _)| name).collect();
        let suit_order = suit_names.join(" before ");
        if !suit_order.is_empty() {
            steps.push(suit_order);
        }
    }
    for step in &ruleset.ties.steps {
        steps.push(summarize_tie_step(ruleset, step));
    }
    steps.push(match &ruleset.ties.roll_off {
        Some(RollOff::Again) => "the tied roll again".into(),
        Some(RollOff::Dice(roll)) => format!("the tied roll {roll}"),
        None => "the tied go in any order".into(),
    });
    format!("Ties: {}.", steps.join(", then "))
}

fn summarize_tie_step(ruleset: &Ruleset, step: &TieStep) -> String {
    let criterion = match &step.criterion {
        TieCriterion::PcsFirst => "PCs first".into(),
        TieCriterion::NpcsFirst => "NPCs first".into(),
        TieCriterion::EnemiesFirst => "enemies first".into(),
        TieCriterion::Higher(key) => format!("higher {}", ruleset.get_label(key)),
        TieCriterion::Lower(key) => format!("lower {}", ruleset.get_label(key)),
    };
    match &step.option {
        Some(option) => format!("{criterion} (with {option}=on)"),
        None => criterion,
    }
}

fn summarize_hold(hold: &HoldRules) -> String {
    let keyword = hold.word;
    let position_change = if hold.lasts {
        "keeping the new place"
    } else {
        "without changing its count"
    };
    let unused_outcome = match hold.unused {
        UnusedHoldPolicy::LastCall => match hold.last_call_count {
            Some(count) if hold.lasts => format!("gets a last call on count {count}"),
            _ => "gets a last call".into(),
        },
        UnusedHoldPolicy::Lapses => "is lost when its own place comes up again".into(),
        UnusedHoldPolicy::Carries => "is kept into later rounds".into(),
    };
    format!(
        "The one who is up may {keyword} and step in later, {position_change}; \
         a turn left unused {unused_outcome}."
    )
}

/// Returns one sentence for each optional mechanism that `ruleset` enables.
fn summarize_optional_rules(ruleset: &Ruleset) -> Vec<&'static str> {
    let order = &ruleset.order;
    let mut lines = Vec::new();
    if order.lower {
        lines.push("A PC that has not acted may take a later count for the round.");
    }
    if order.swap {
        lines.push("The one who is up may swap counts with a later one who has not done so.");
    }
    if let Some(ready) = order.ready {
        lines.push(match ready {
            ReadyRule::Moves => {
                "A readied action moves its owner just ahead of the turn that it interrupts."
            }
            ReadyRule::Stays => "A readied action leaves the order as it is.",
        });
    }
    if order.points.is_some() {
        lines.push(
            "Action points are spent on a turn or later in the round, and refill each round.",
        );
    }
    if ruleset.opening.flat_footed {
        lines.push(match ruleset.opening.flat_footed_until {
            FlatFootedEnd::Action => "Everyone is flat-footed until they first act.",
            FlatFootedEnd::Turn => {
                "Everyone is flat-footed until they first act or their first regular turn comes up."
            }
        });
    }
    if order.durations == DurationAnchor::Count {
        lines.push("Effects end just before the count on which they began.");
    }
    if let Some(surprise) = ruleset.opening.surprise {
        lines.push(match surprise {
            SurpriseRule::Round => "If only some are surprised, the others get a surprise round.",
            SurpriseRule::LosesTurn => "The surprised lose their turn in round 1.",
            SurpriseRule::WorseRoll => "The surprised roll twice and keep the worse.",
        });
    }
    lines
}

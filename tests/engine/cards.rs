//! Dealing from the built-in deck.

use std::collections::BTreeSet;

use ondeck::{Fight, Seeded};

/// Runs `setup_script`, starts the fight and returns the cards of each round, in turn order.
fn deal_rounds(setup_script: &str, seed: u64, round_count: u32) -> Vec<Vec<String>> {
    let mut fight = Fight::new();
    let mut dice = Seeded::new(seed);
    for line in setup_script.split("; ").chain(["option auto=all", "start"]) {
        fight.run(line, &mut dice).unwrap();
    }
    let mut cards_by_round = Vec::new();
    for round in 1..=round_count {
        let view = fight.view();
        cards_by_round.push(
            view.order
                .iter()
                .map(|row| row.card.clone().unwrap())
                .collect(),
        );
        while fight.encounter().get_round() == round {
            fight.run("next", &mut dice).unwrap();
        }
    }
    cards_by_round
}

#[test]
fn no_card_repeats_until_a_joker_is_dealt() {
    for seed in 0..20 {
        let mut dealt_cards = BTreeSet::new();
        for cards in deal_rounds("rules savage-worlds; add enemy Rat x6", seed, 12) {
            for card in cards.iter().filter(|card| *card != "Joker") {
                assert!(
                    dealt_cards.insert(card.clone()),
                    "seed {seed}: {card} repeats"
                );
            }
            if cards[0] == "Joker" {
                dealt_cards.clear();
            }
        }
    }
}

#[test]
fn ten_combatants_receive_all_ten_cards_in_every_round() {
    let deck: Vec<String> = (1..=10).map(|rank| rank.to_string()).collect();
    assert_eq!(
        deal_rounds("rules dragonbane; add enemy Rat x10", 1, 3),
        vec![deck; 3]
    );
}

#[test]
fn redraw_rule_discards_every_low_card() {
    for card in deal_rounds("rules savage-worlds; add pc Ana with=Quick", 1, 100).concat() {
        assert!(!card.starts_with(['2', '3', '4', '5']), "{card} was kept");
    }
}

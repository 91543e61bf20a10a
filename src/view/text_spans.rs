//! Splits a paragraph into plain text and numbers that can be rolled.

use std::ops::Range;

use super::combat_model::AttackView;
use super::stat_block_model::{DcView, DiceView, SpanAction, TextSpan};
use super::text_numbers::{NumberKind, TextNumber, find_numbers};
use crate::dice::{Amount, Roll};
use crate::rules::{AttackRange, CurrentNumber, ModifierSet, Ruleset};
use crate::strings::fold_case;

/// How far from a DC its save can be named, as in "Dexterity Saving Throw: DC 21".
const MAX_SAVE_DISTANCE_WORDS: usize = 3;
/// How far after its dice a damage type can end, as in "6d6 points of cold iron".
const MAX_TYPE_DISTANCE_WORDS: usize = 4;
/// The words that can stand between dice and their damage type.
const DAMAGE_FILLER_WORDS: [&str; 3] = ["points", "of", "persistent"];
/// The words by which a text says that a save halves damage.
const HALVING_WORDS: [&str; 3] = ["half", "halves", "basic"];
/// The words that follow an ability when the DC is not that of a save.
const CHECK_WORDS: [&str; 2] = ["check", "checks"];
/// A longer parenthesis is prose, and not the summary of one ability.
const MAX_PARENTHESIS_BYTES: usize = 200;

/// Builds spans with the current numbers of one combatant.
pub(super) struct SpanBuilder<'a> {
    rules: &'a Ruleset,
    modifiers: &'a ModifierSet<'a>,
}

impl<'a> SpanBuilder<'a> {
    pub fn new(rules: &'a Ruleset, modifiers: &'a ModifierSet<'a>) -> Self {
        Self { rules, modifiers }
    }

    /// The printed numbers of `attacks` stay plain text, because the attacks have current ones.
    pub fn build_spans(&self, text: &str, attacks: &[AttackView]) -> Vec<TextSpan> {
        let numbers = find_numbers(text);
        let halved_damage = self.find_halved_damage(text, &numbers);
        let mut spans = Vec::new();
        let mut plain_start = 0;
        for (index, number) in numbers.iter().enumerate() {
            let action = match &number.kind {
                NumberKind::Dice(amount) if is_damage_of(attacks, amount) => continue,
                NumberKind::AttackBonus(_) | NumberKind::LeadingBonus(_) if !attacks.is_empty() => {
                    continue;
                }
                NumberKind::Dice(amount) => {
                    SpanAction::Dice(self.build_dice(amount, &text[number.range.end..]))
                }
                NumberKind::AttackBonus(bonus) => {
                    build_bonus(*bonus, self.modifiers.compute_attack(AttackRange::Ranged))
                }
                NumberKind::LeadingBonus(bonus) => build_bonus(*bonus, CurrentNumber::default()),
                NumberKind::Dc(printed_dc) => {
                    let current = self.modifiers.compute_dc(*printed_dc);
                    let damage = match find_parenthesis(text, &number.range) {
                        Some(range) => self.find_enclosed_damage(text, &numbers, index, &range),
                        None => halved_damage.clone().filter(|_| attacks.is_empty()),
                    };
                    SpanAction::Dc(DcView {
                        dc: current.value,
                        why: current.why,
                        save: self.find_save(text, &number.range),
                        damage,
                    })
                }
            };
            push_span(&mut spans, &text[plain_start..number.range.start], None);
            push_span(&mut spans, &text[number.range.clone()], Some(action));
            plain_start = number.range.end;
        }
        push_span(&mut spans, &text[plain_start..], None);
        spans
    }

    fn build_dice(&self, amount: &Amount, following_text: &str) -> DiceView {
        let words: Vec<String> = split_words(following_text)
            .take(MAX_TYPE_DISTANCE_WORDS)
            .map(fold_case)
            .skip_while(|word| DAMAGE_FILLER_WORDS.contains(&word.as_str()))
            .collect();
        let phrase = format!("{} ", words.join(" "));
        let is_adjacent = following_text.trim_start_matches(')').starts_with(' ');
        let known_types = self.rules.get_combat_rules().damage.types.iter();
        let damage_type = known_types
            .filter(|name| is_adjacent && phrase.starts_with(&format!("{name} ")))
            .max_by_key(|name| name.len());
        DiceView {
            formula: amount.to_string(),
            damage_type: damage_type.cloned(),
        }
    }

    fn find_typed_dice(&self, text: &str, number: &TextNumber) -> Option<DiceView> {
        let NumberKind::Dice(amount) = &number.kind else {
            return None;
        };
        let dice = self.build_dice(amount, &text[number.range.end..]);
        dice.damage_type.is_some().then_some(dice)
    }

    /// Returns the damage of a text that has one DC and one damage, and says that it is halved.
    fn find_halved_damage(&self, text: &str, numbers: &[TextNumber]) -> Option<DiceView> {
        let is_dc = |number: &&TextNumber| matches!(number.kind, NumberKind::Dc(_));
        let is_halving = |word| HALVING_WORDS.contains(&fold_case(word).as_str());
        if numbers.iter().filter(is_dc).count() != 1 || !split_words(text).any(is_halving) {
            return None;
        }
        let mut damages = numbers
            .iter()
            .filter_map(|number| self.find_typed_dice(text, number));
        damages.next().filter(|_| damages.next().is_none())
    }

    /// Returns the damage beside the DC `numbers[dc_index]`, as in "(cone, DC 24, 12d10 fire)".
    fn find_enclosed_damage(
        &self,
        text: &str,
        numbers: &[TextNumber],
        dc_index: usize,
        parenthesis: &Range<usize>,
    ) -> Option<DiceView> {
        let is_enclosed = |number: &&TextNumber| parenthesis.contains(&number.range.start);
        let earlier_numbers = numbers[..dc_index].iter().rev().take_while(is_enclosed);
        let later_numbers = numbers[dc_index..].iter().take_while(is_enclosed);
        let says_negates = text[parenthesis.clone()].contains("negates");
        earlier_numbers
            .chain(later_numbers)
            .find_map(|number| self.find_typed_dice(text, number))
            .filter(|_| !says_negates)
    }

    /// Returns the key of the save that is named next to the DC at `range`.
    fn find_save(&self, text: &str, range: &Range<usize>) -> Option<String> {
        let following_words: Vec<&str> = split_words(&text[range.end..])
            .take(MAX_SAVE_DISTANCE_WORDS)
            .collect();
        if following_words
            .iter()
            .any(|word| CHECK_WORDS.contains(word))
        {
            return None;
        }
        let is_followed = text[range.end..].starts_with(' ');
        let preceding_words = split_words(&text[..range.start]).rev();
        following_words
            .into_iter()
            .take(if is_followed { 2 } else { 0 })
            .chain(preceding_words.take(MAX_SAVE_DISTANCE_WORDS))
            .find_map(|word| self.find_save_kind(word))
    }

    /// A save's name starts with a capital, which tells "Will" from "will".
    fn find_save_kind(&self, word: &str) -> Option<String> {
        let mut saves = self.rules.get_combat_rules().saves.iter();
        let (kind, _) = saves.find(|(kind, save)| {
            save.label == word
                || (word.starts_with(char::is_uppercase) && fold_case(word) == **kind)
        })?;
        Some(kind.clone())
    }
}

fn is_damage_of(attacks: &[AttackView], amount: &Amount) -> bool {
    let formula = amount.to_string();
    attacks
        .iter()
        .any(|attack| attack.printed_formulas.contains(&formula))
}

fn build_bonus(printed_bonus: i32, change: CurrentNumber) -> SpanAction {
    let roll = Roll {
        modifier: printed_bonus.saturating_add(change.value),
        ..change.build_d20_roll()
    };
    SpanAction::Bonus {
        formula: roll.to_string(),
        why: change.why,
    }
}

/// Returns the inside of the short parenthesis around `range`, if there is one.
fn find_parenthesis(text: &str, range: &Range<usize>) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let is_bracket = |index: &usize| matches!(bytes[*index], b'(' | b')');
    let start = (0..range.start)
        .rev()
        .take(MAX_PARENTHESIS_BYTES)
        .find(is_bracket)?;
    let end = (range.end..bytes.len())
        .take(MAX_PARENTHESIS_BYTES)
        .find(is_bracket)?;
    let has_other_text = end - start > range.len() + "(basic Fortitude save)".len()
        || text[start..end].contains(',');
    (bytes[start] == b'(' && bytes[end] == b')' && has_other_text).then_some(start..end)
}

fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn push_span(spans: &mut Vec<TextSpan>, text: &str, action: Option<SpanAction>) {
    if !text.is_empty() {
        let text = text.into();
        spans.push(TextSpan { text, action });
    }
}

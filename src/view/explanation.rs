//! Explains the position of a turn in the order.

use super::audience::Audience;
use super::builder::ViewBuilder;
use super::tie_explanation::Neighbors;
use crate::encounter::{
    CombatantId, CountSource, InitiativeCount, MoveReason, Placement, TurnSlotId,
};
use crate::rules::{InitiativeMethod, Side};

impl<'a> ViewBuilder<'a> {
    /// Explains the count of `slot`, then any moves, a tie with one of `neighbors`, and a joker.
    pub fn explain_position(self, slot: TurnSlotId, neighbors: Neighbors) -> String {
        let move_reasons = [
            self.encounter.get_initiative_entry(slot).move_reason,
            self.encounter.get_turn_state(slot).move_reason,
        ];
        let clauses = move_reasons
            .into_iter()
            .flatten()
            .map(|reason| self.explain_move(slot, reason))
            .chain(self.explain_tie(slot, neighbors))
            .chain(self.find_joker_note(slot).map(String::from));
        let mut explanation = self.explain_count(slot);
        for clause in clauses {
            if !explanation.is_empty() {
                explanation.push_str("; ");
            }
            explanation.push_str(&clause);
        }
        explanation
    }

    fn explain_count(self, slot: TurnSlotId) -> String {
        let entry = self.encounter.get_initiative_entry(slot);
        // After these moves, the slot's own roll no longer determines its position.
        if let Some(MoveReason::Carried | MoveReason::Swapped { .. }) = entry.move_reason {
            return String::new();
        }
        if let Some(owner_slot) = self.encounter.find_owner_slot(slot)
            && self.can_see_numbers(slot.combatant_id)
        {
            return format!(
                "follows {}",
                self.encounter.get_name(owner_slot.combatant_id)
            );
        }
        match entry.count {
            None => self.explain_missing_count(slot),
            Some(InitiativeCount::First) => self.explain_fixed_position(slot, "first"),
            Some(InitiativeCount::Last) => self.explain_fixed_position(slot, "last"),
            Some(InitiativeCount::At(count)) => self.explain_numeric_count(slot, count),
        }
    }

    fn explain_missing_count(self, slot: TurnSlotId) -> String {
        let encounter = self.encounter;
        let method = &encounter.get_combatant(slot.combatant_id).profile.method;
        if let InitiativeMethod::Blocked(reason) = method
            && self.can_see_numbers(slot.combatant_id)
        {
            return reason.clone();
        }
        let explanation = if self.is_rolling(slot) {
            match encounter.get_rules().get_deck() {
                Some(_) => "is due a card",
                None => "owes a roll",
            }
        } else if encounter.follows_order() {
            "has no count"
        } else {
            "goes when picked"
        };
        explanation.into()
    }

    fn explain_fixed_position(self, slot: TurnSlotId, position: &str) -> String {
        let cause = &self.encounter.get_initiative_entry(slot).explanation;
        if self.can_see_numbers(slot.combatant_id) && !cause.is_empty() {
            format!("always acts {position}: {cause}")
        } else {
            format!("always acts {position}")
        }
    }

    fn explain_numeric_count(self, slot: TurnSlotId, count: i32) -> String {
        let encounter = self.encounter;
        let is_event = encounter.get_combatant(slot.combatant_id).side == Side::Event;
        if is_event || !self.can_see_numbers(slot.combatant_id) {
            return match encounter.get_card(slot) {
                Some((deck, card)) => format!("drew {}", deck.format_card(card)),
                None => format!("count {count}"),
            };
        }
        let entry = encounter.get_initiative_entry(slot);
        if entry.source == CountSource::Gm {
            return "set by the GM".into();
        }
        let Some(group) = entry.get_group() else {
            return entry.explanation.clone();
        };
        match self.audience {
            Audience::Gm => format!("{} for {group}", entry.explanation),
            // The explanation can contain the modifier of an NPC that rolled for the group.
            Audience::Table => format!("the roll for {group}"),
        }
    }

    fn explain_move(self, slot: TurnSlotId, reason: MoveReason) -> String {
        match reason {
            MoveReason::Late => "joined late".into(),
            MoveReason::LastCall => "held until last call".into(),
            MoveReason::Carried => "held from an earlier round".into(),
            MoveReason::Swapped { other } => match self.find_name_for_gm(other) {
                Some(other_name) => format!("swapped with {other_name}"),
                None => "swapped".into(),
            },
            MoveReason::SteppedIn { placement, other } => {
                self.explain_relative_move("stepped in", placement, other)
            }
            MoveReason::TookTie { other } => {
                self.explain_relative_move("took the open tie", Placement::Before, other)
            }
            MoveReason::Triggered { other } => {
                self.explain_relative_move("readied action fired", Placement::Before, other)
            }
            MoveReason::Felled { other } => {
                self.explain_relative_move("fell, and moved", Placement::Before, other)
            }
            MoveReason::ByGm {
                placement, other, ..
            } => self.explain_relative_move("moved", placement, other.combatant_id),
            MoveReason::Lowered { to, .. } => {
                let entry = self.encounter.get_initiative_entry(slot);
                match entry.get_numeric_count() {
                    Some(from) => format!("lowered from {from} to {to}"),
                    None => format!("lowered to {to}"),
                }
            }
        }
    }

    fn explain_relative_move(
        self,
        action: &str,
        placement: Placement,
        other_id: CombatantId,
    ) -> String {
        let Some(other_name) = self.find_name_for_gm(other_id) else {
            return action.into();
        };
        match placement {
            Placement::Before => format!("{action} ahead of {other_name}"),
            Placement::After => format!("{action} after {other_name}"),
        }
    }

    /// The table is never told the other party of a move. If it were told the visible ones, a
    /// missing name would reveal a hidden combatant.
    fn find_name_for_gm(self, combatant_id: CombatantId) -> Option<&'a str> {
        match self.audience {
            Audience::Gm => Some(&self.encounter.find_combatant(combatant_id)?.name),
            Audience::Table => None,
        }
    }

    fn find_joker_note(self, slot: TurnSlotId) -> Option<&'a str> {
        if !self.can_see_numbers(slot.combatant_id) {
            return None;
        }
        let (deck, card) = self.encounter.get_card(slot)?;
        deck.get_joker_note(card)
    }
}

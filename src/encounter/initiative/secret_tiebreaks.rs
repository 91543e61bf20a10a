//! Tiebreaks against hidden combatants only, which the table never sees.

use crate::encounter::ids::TurnSlotId;
use crate::encounter::state::Encounter;

impl Encounter {
    pub(in crate::encounter) fn has_secret_tiebreaks(&self) -> bool {
        self.get_order()
            .iter()
            .any(|&slot| self.has_secret_tiebreak(slot))
    }

    pub(in crate::encounter) fn discard_secret_tiebreaks(&mut self) {
        for slot in self.collect_slots(|slot| self.has_secret_tiebreak(slot)) {
            self.discard_secret_tiebreak(slot);
        }
    }

    /// Discards the secret tiebreaks of each visible turn that is now tied with another visible one,
    /// so that the table sees both of them roll.
    pub(super) fn discard_exposed_tiebreaks(&mut self) {
        if !self.has_secret_tiebreaks() {
            return;
        }
        let mut visible_slots = self.list_roll_off_slots();
        visible_slots.retain(|&slot| !self.is_hidden(slot));
        for &slot in &visible_slots {
            let is_exposed = self.has_secret_tiebreak(slot)
                && visible_slots
                    .iter()
                    .any(|&other_slot| self.is_publicly_tied(slot, other_slot));
            if is_exposed {
                for member_slot in self.list_group_slots(slot) {
                    self.discard_secret_tiebreak(member_slot);
                }
            }
        }
    }

    /// Whether the public tiebreaks leave two different turns tied.
    fn is_publicly_tied(&self, first: TurnSlotId, second: TurnSlotId) -> bool {
        let first_tiebreaks = self.get_initiative_entry(first).get_public_tiebreaks();
        let second_tiebreaks = self.get_initiative_entry(second).get_public_tiebreaks();
        first != second
            && self.is_tied(first, second)
            && first_tiebreaks
                .iter()
                .zip(second_tiebreaks)
                .all(|(first, second)| first == second)
    }

    fn has_secret_tiebreak(&self, slot: TurnSlotId) -> bool {
        self.get_initiative_entry(slot)
            .secret_tiebreak_index
            .is_some()
    }

    fn discard_secret_tiebreak(&mut self, slot: TurnSlotId) {
        let entry = self.turn_order.edit_entry(slot);
        entry.truncate_tiebreaks(entry.get_public_tiebreaks().len());
    }
}

//! Builds the rows of the turn order.
//!
//! A row is built up from what its audience may see, and is never masked afterwards. A new field
//! of [`Row`] stays empty for the table's view of an NPC until `build_public_row` sets it.

use super::audience::OrderVisibility;
use super::builder::ViewBuilder;
use super::row::{GmRow, HealthLevel, Row, RowStatus};
use crate::encounter::{CombatantId, TurnSlotId, TurnStatus};

impl ViewBuilder<'_> {
    /// Builds the visible rows in turn order, with those that await a roll last.
    pub fn build_rows(
        self,
        on_deck_slot: Option<TurnSlotId>,
    ) -> impl Iterator<Item = (TurnSlotId, Row)> {
        let mut slots = self.encounter.get_order().to_vec();
        slots.retain(|slot| self.is_visible(slot.combatant_id));
        slots.sort_by_key(|&slot| self.get_row_status(slot) == RowStatus::Rolling);
        let concentration_labels = self
            .encounter
            .index_concentration(self.audience.get_visibility());
        (0..slots.len()).map(move |index| {
            let slot = slots[index];
            let neighbors = self.find_neighbors(&slots, index);
            let row = Row {
                why: self.explain_position(slot, neighbors),
                on_deck: on_deck_slot == Some(slot),
                concentrating: self.find_concentration(slot.combatant_id, &concentration_labels),
                ..self.build_row(slot)
            };
            (slot, row)
        })
    }

    /// Extends `row` with the fields that only the GM sees.
    pub fn build_gm_row(self, slot: TurnSlotId, row: Row) -> GmRow {
        let encounter = self.encounter;
        let combatant = encounter.get_combatant(slot.combatant_id);
        let readied_action = encounter.get_activity(slot.combatant_id).readied.as_ref();
        GmRow {
            row,
            hidden: combatant.hidden,
            surprised: encounter.is_surprised(slot),
            group: encounter.get_roll_group(slot.combatant_id).map(Into::into),
            note: combatant.note.clone(),
            readied_for: readied_action.map_or_else(String::new, |action| action.note.clone()),
            reminders: combatant.profile.reminders.clone(),
            alias: combatant.alias.clone(),
            defences: self.describe_defences(slot.combatant_id),
            attacks: self.build_attack_views(slot.combatant_id),
        }
    }

    /// Builds the row of a player's own PC. While the order is secret, the row does not reveal
    /// whether the PC's turn has come.
    pub fn build_character_row(
        self,
        combatant_id: CombatantId,
        order_visibility: OrderVisibility,
    ) -> Row {
        let is_order_secret = order_visibility == OrderVisibility::Secret;
        let slot = match self.encounter.get_active_slot() {
            Some(slot) if slot.combatant_id == combatant_id && !is_order_secret => slot,
            _ => combatant_id.into(),
        };
        let entry = self.encounter.get_initiative_entry(slot);
        let mut row = Row {
            why: entry.explanation.clone(),
            concentrating: self.find_concentration(
                combatant_id,
                &self
                    .encounter
                    .index_concentration(self.audience.get_visibility()),
            ),
            ..self.build_row(slot)
        };
        let has_come_up = matches!(
            row.status,
            RowStatus::Active | RowStatus::Done | RowStatus::Holding
        );
        if is_order_secret && has_come_up {
            row.status = RowStatus::Waiting;
            row.turns = 0;
            row.last_call = false;
        }
        row
    }

    fn build_row(self, slot: TurnSlotId) -> Row {
        let public_row = self.build_public_row(slot);
        if self.can_see_numbers(slot.combatant_id) {
            self.add_combat_numbers(slot.combatant_id, self.add_numbers(slot, public_row))
        } else {
            public_row
        }
    }

    /// Builds the fields that anyone who sees the combatant may know.
    fn build_public_row(self, slot: TurnSlotId) -> Row {
        let encounter = self.encounter;
        let combatant_id = slot.combatant_id;
        let combatant = encounter.get_combatant(combatant_id);
        let activity = encounter.get_activity(combatant_id);
        let status = self.get_row_status(slot);
        let is_unfinished = matches!(status, RowStatus::Active | RowStatus::Waiting);
        let card = encounter.get_card(slot);
        Row {
            name: combatant.name.clone(),
            side: combatant.side,
            count: self.get_numeric_count(slot),
            status,
            flat_footed: encounter.get_flat_footed_ac_loss(combatant_id).is_some(),
            readied: activity.readied.is_some(),
            effects: self.build_effect_views(combatant_id),
            id: combatant.format_handle(),
            turn: slot.turn_index + 1,
            last_call: is_unfinished && encounter.get_turn_state(slot).is_last_call,
            turns: activity.turn_count,
            card: card.map(|(deck, card)| deck.format_card(card)),
            wounds: HealthLevel::from_health(encounter.get_health(combatant_id)),
            ..Row::default()
        }
    }

    /// Adds the numbers that the table may know only of the party.
    fn add_numbers(self, slot: TurnSlotId, public_row: Row) -> Row {
        let encounter = self.encounter;
        let combatant_id = slot.combatant_id;
        let health = encounter.get_health(combatant_id);
        Row {
            modifier: encounter.get_combatant(combatant_id).profile.modifier,
            ap: encounter.get_points_left(combatant_id),
            hp: health.hp,

            faces: encounter.get_initiative_entry(slot).faces.clone(),
            max_hp: health.hp.and(Some(health.max)),
            temp_hp: (health.temp > 0).then_some(health.temp),
            ..public_row
        }
    }

    fn get_row_status(self, slot: TurnSlotId) -> RowStatus {
        let encounter = self.encounter;
        if encounter.get_active_slot() == Some(slot) {
            return RowStatus::Active;
        }
        if encounter.is_out(slot.combatant_id) {
            return RowStatus::Out;
        }
        if self.is_rolling(slot) {
            return RowStatus::Rolling;
        }
        match encounter.get_turn_state(slot).status {
            TurnStatus::Waiting | TurnStatus::Up => RowStatus::Waiting,
            TurnStatus::Holding => RowStatus::Holding,
            TurnStatus::Done => RowStatus::Done,
        }
    }

    /// Whether a turn has no count until it, or the turn of its owner, has rolled.
    pub fn is_rolling(self, slot: TurnSlotId) -> bool {
        let encounter = self.encounter;
        encounter.get_initiative_entry(slot).count.is_none()
            && encounter.is_awaiting_roll(encounter.find_owner_slot(slot).unwrap_or(slot))
    }
}

//! Assembles whole views.
//!
//! The views of the table and of a player are built from the public state alone, which has no
//! hidden combatant.

use super::audience::{Audience, is_playable, list_playable_ids};
use super::builder::ViewBuilder;
use super::combatant_ref::CombatantRef;
use super::model::{GmView, PlayerPrivateView, PublicCharacter, View};
use super::pending_rolls::{can_resolve_roll, list_visible_pending_rolls};
use crate::encounter::{CombatantId, Encounter, Event, Fight, TurnSlotId};

impl Fight {
    /// Builds the GM's view of the fight.
    pub fn view(&self) -> GmView {
        build_gm_view(self.encounter())
    }
}

impl Encounter {
    /// Builds the view that anyone at the table may see.
    pub fn table_view(&self) -> View {
        build_table_view(self)
    }
}

/// Builds the complete view of `encounter`, with the commands that the GM can give.
pub fn build_gm_view(encounter: &Encounter) -> GmView {
    let builder = ViewBuilder::for_gm(encounter);
    let on_deck_slot = encounter.find_on_deck();
    let rows = builder
        .build_rows(on_deck_slot)
        .map(|(slot, row)| builder.build_gm_row(slot, row));
    let order = TurnOrderView {
        active_id: encounter.get_active_id(),
        on_deck_slot,
        rows: rows.collect(),
    };
    GmView {
        fight: builder.build_view(order),
        available: builder.list_gm_actions(),
    }
}

fn build_table_view(encounter: &Encounter) -> View {
    let public_state = encounter.to_public_state();
    let builder = ViewBuilder::for_table(&public_state);
    if builder.is_order_secret() {
        return builder.build_view(TurnOrderView::default());
    }
    let on_deck_slot = public_state.find_on_deck();
    builder.build_view(TurnOrderView {
        active_id: public_state.get_active_id(),
        on_deck_slot,
        rows: builder
            .build_rows(on_deck_slot)
            .map(|(_, row)| row)
            .collect(),
    })
}

/// Builds what the player who has claimed `claimed_ids` sees in addition to the table's view.
pub fn build_player_view(encounter: &Encounter, claimed_ids: &[CombatantId]) -> PlayerPrivateView {
    let public_state = encounter.to_public_state();
    let character_ids = list_playable_ids(&public_state, claimed_ids);
    let order_visibility = Audience::Table.get_order_visibility(&public_state);
    let builder = ViewBuilder::for_table(&public_state);
    PlayerPrivateView {
        characters: character_ids
            .iter()
            .map(|&id| builder.build_character_row(id, order_visibility))
            .collect(),
        pending_rolls: list_visible_pending_rolls(&public_state, Audience::Table)
            .filter(|roll| can_resolve_roll(&public_state, &character_ids, roll))
            .map(|roll| builder.build_pending_roll_view(&roll))
            .collect(),
        checks: builder.build_check_views(&character_ids),
        available: builder.list_player_actions(&character_ids, order_visibility),
    }
}

/// Lists the visible PCs in the order in which they were added, which keeps a secret order secret.
pub fn list_public_characters(encounter: &Encounter) -> Vec<PublicCharacter> {
    let mut characters: Vec<PublicCharacter> = encounter
        .list_combatants()
        .filter(|(_, combatant)| is_playable(combatant))
        .map(|(combatant_id, combatant)| PublicCharacter {
            combatant_id,
            reference: CombatantRef {
                name: combatant.name.clone(),
                id: combatant.format_handle(),
            },
        })
        .collect();
    characters.sort_unstable_by_key(|character| character.combatant_id);
    characters
}

/// Returns the text that identifies a command on an undo button, given the command's `events`.
pub fn get_undo_label(events: &[Event]) -> String {
    events.first().map(Event::to_string).unwrap_or_default()
}

/// The part of a view that a secret order withholds.
#[derive(Default)]
struct TurnOrderView<R> {
    active_id: Option<CombatantId>,
    on_deck_slot: Option<TurnSlotId>,
    rows: Vec<R>,
}

impl ViewBuilder<'_> {
    fn build_view<R>(self, order: TurnOrderView<R>) -> View<R> {
        let encounter = self.encounter;
        let get_name = |id| encounter.get_name(id).to_owned();
        let due_team = if self.is_order_secret() {
            None
        } else {
            self.build_candidate_filter().and_then(|filter| filter.team)
        };
        View {
            phase: encounter.get_phase(),
            round: encounter.get_round(),
            active: order.active_id.map(get_name),
            on_deck: order.on_deck_slot.map(|slot| get_name(slot.combatant_id)),
            pending_rolls: list_visible_pending_rolls(encounter, self.audience)
                .map(|roll| self.build_pending_roll_view(&roll))
                .collect(),
            order: order.rows,
            rules: encounter.get_rules().get_id().into(),
            secret: encounter.is_secret(),
            picks: !encounter.follows_order(),
            due: due_team,
            cards: encounter.get_rules().get_deck().is_some(),
            checks: self.build_check_views(&encounter.list_ids_with_checks()),
        }
    }
}

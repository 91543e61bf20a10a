//! The part of a phone screen that differs from player to player.

use std::sync::Arc;

use maud::{Markup, Render, html};

use super::character::{render_character, render_claim_form, render_release_form};
use crate::web::pages::components::checks::render_check_pickers;
use crate::web::pages::components::dice_roller::render_dice_roller;
use crate::web::pages::components::life::render_dying_alerts;
use crate::web::pages::features::has_turn_rules;

use super::roll_picker::render_roll_picker;
use super::turn_alert::TurnAlert;
use crate::rules::Ruleset;
use crate::store::TableId;
use crate::table::PlayerSnapshot;
use crate::view::{ActionKind, AvailableAction, CombatantRef, PlayerPrivateView};
use crate::web::pages::components::actions::{
    format_action_id, list_turn_actions, render_ready_dropdown, render_swap_dropdown,
    render_tie_choice,
};

/// All the data that a player's panel is rendered from.
///
/// Most commands do not change it, so the socket compares two values and renders only when they
/// differ.
#[derive(Debug, PartialEq)]
pub struct PlayerPanel {
    table_id: TableId,
    rules: Arc<Ruleset>,
    alert: Option<TurnAlert>,
    private_view: PlayerPrivateView,
    /// These can be claimed while the order is secret, so they are not taken from its rows.
    unclaimed_characters: Vec<CombatantRef>,
}

impl PlayerPanel {
    pub fn from_snapshot(snapshot: &PlayerSnapshot) -> Self {
        let private_view = snapshot.build_private_view();
        Self {
            table_id: snapshot.get_table_id(),
            rules: Arc::clone(snapshot.get_rules()),
            alert: TurnAlert::find_for_player(snapshot.get_public_view(), &private_view),
            private_view,
            unclaimed_characters: snapshot.list_unclaimed_characters(),
        }
    }
}

impl Render for PlayerPanel {
    fn render(&self) -> Markup {
        let view = &self.private_view;
        let actions = &view.available.actions;
        let claim_form = render_claim_form(self.table_id, &self.unclaimed_characters);
        html! {
            section #player-panel
                aria-label="You"
                data-call=[self.alert.as_ref().map(TurnAlert::format_message)]
            {
                (render_dying_alerts(&view.characters))
                @if let Some(alert) = &self.alert {
                    (alert)
                }
                @if let Some(roll) = view.pending_rolls.first() {
                    (render_roll_picker(roll, self.rules.get_deck()))
                }
                (render_check_pickers(&view.checks, &self.rules))
                @for tied in &view.available.ties {
                    (render_tie_choice(tied))
                }
                div #actions {
                    @for action in list_turn_actions(actions) {
                        (render_action(action))
                    }
                    (render_swap_dropdown(actions))
                }
                @for character in &view.characters {
                    // A companion comes with its owner, and has no claim of its own.
                    @let claim_controls = character.owner.is_none().then(|| html! {
                        (render_release_form(self.table_id, character))
                        (claim_form)
                    });
                    (render_character(character, &self.rules, actions, claim_controls))
                }
                @if !view.characters.is_empty() && has_turn_rules(&self.rules) {
                    details #dice .panel {
                        summary { "Dice" }
                        (render_dice_roller())
                    }
                }
                @if view.characters.is_empty() {
                    div.panel {
                        h2 { "Who are you?" }
                        (claim_form)
                    }
                }
            }
        }
    }
}

fn render_action(action: &AvailableAction) -> Markup {
    match action.kind {
        ActionKind::Ready => render_ready_dropdown(action, None),
        // `Act` has a button on the GM's screen only, and the swaps share a dropdown.
        ActionKind::Act | ActionKind::Swap => Markup::default(),
        kind => html! {
            button.button-primary[kind == ActionKind::Next]
                id=(format_action_id(action))
                data-line=(action.line)
            {
                (action.label)
            }
        },
    }
}

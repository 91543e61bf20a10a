//! The panel above the GM's turn order: who is up, the pending rolls and the turn's actions.

use std::fmt::Display;

use maud::{Markup, html};

use super::pending_rolls::render_pending_rolls;
use super::turn_details::render_turn_details;
use crate::api::paths::{DamageDialogPath, GroupEffectDialogPath, SaveDialogPath, StatPanelPath};
use crate::encounter::Phase;
use crate::rules::{Ruleset, Side};
use crate::syntax::{CommandKind, CommandLine};
use crate::table::GmSnapshot;
use crate::view::{ActionKind, AvailableAction, GmView, RowStatus};
use crate::web::pages::components::actions::{
    format_action_id, list_turn_actions, render_ready_dropdown, render_swap_dropdown,
};
use crate::web::pages::components::dice_roller::render_dice_roller;
use crate::web::pages::components::life::render_dying_alerts;
use crate::web::pages::components::rest::render_rest_controls;
use crate::web::pages::components::turn_banner::{
    render_round_text, render_status_message, render_turn_banner, render_waiting_message,
};
use crate::web::pages::features::{can_rest, has_stat_panel, has_turn_rules};

/// The keyboard shortcut of a button.
#[derive(Clone, Copy)]
struct Shortcut {
    /// The lowercase `KeyboardEvent.key`.
    key: &'static str,
    label: &'static str,
}

impl Shortcut {
    const ADVANCE: Self = Self::new(" ", "Space");
    const HOLD: Self = Self::new("h", "H");
    const ACT: Self = Self::new("c", "C");
    const READY: Self = Self::new("e", "E");
    const DAMAGE: Self = Self::new("d", "D");
    const SAVE: Self = Self::new("s", "S");
    const EFFECT: Self = Self::new("x", "X");

    const fn new(key: &'static str, label: &'static str) -> Self {
        Self { key, label }
    }
}

pub fn render_turn_panel(snapshot: &GmSnapshot) -> Markup {
    let view = snapshot.get_gm_view();
    let table_id = snapshot.get_table_id();
    let stat_panel_path = has_stat_panel(snapshot).then_some(StatPanelPath { table_id });
    html! {
        section #turn-panel .panel aria-label="Now" data-stat-panel=[stat_panel_path] {
            div.turn-header {
                p.round-label {
                    (render_round_text(view))
                    @if view.secret {
                        span.tag.tag-state { "order kept secret" }
                    }
                }
                (render_dying_alerts(view.order.iter().map(|row| &row.row)))
                @if has_turn_rules(snapshot.get_rules()) && !view.order.is_empty() {
                    (render_tools(snapshot))
                }
            }
            (render_headline(view))
            (render_pending_rolls(view, snapshot.get_rules().get_deck()))
            div #actions {
                @for action in list_turn_actions(&view.available.actions) {
                    (render_action(action, view))
                }
                @if can_rest(snapshot) {
                    (render_rest_controls())
                }
            }
            @if is_last_turn_of_round(view) {
                (render_unspent_points(view))
            }
            @if let Some(ruleset_id) = snapshot.get_next_ruleset_id() {
                (render_next_rules_offer(snapshot.get_rules(), ruleset_id))
            } @else if snapshot.has_outdated_rules() {
                (render_rules_offer(snapshot.get_rules()))
            }
            (render_turn_details(snapshot))
        }
    }
}

/// Renders the buttons of the dialogs that act on the selected rows, and the dice roller.
fn render_tools(snapshot: &GmSnapshot) -> Markup {
    let table_id = snapshot.get_table_id();
    let has_saves = !snapshot.get_rules().get_combat_rules().saves.is_empty();
    html! {
        div #turn-tools {
            (render_dialog_button("Damage…", DamageDialogPath { table_id }, Shortcut::DAMAGE))
            @if has_saves {
                (render_dialog_button("Save…", SaveDialogPath { table_id }, Shortcut::SAVE))
            }
            (render_dialog_button("Effect…", GroupEffectDialogPath { table_id }, Shortcut::EFFECT))
            details #dice .dropdown {
                summary data-key="i" { "Dice" }
                (render_dice_roller())
            }
        }
    }
}

fn render_dialog_button(label: &str, path: impl Display, shortcut: Shortcut) -> Markup {
    html! {
        button data-open=(path) data-key=(shortcut.key) {
            (label)
            kbd aria-hidden="true" { (shortcut.label) }
        }
    }
}

fn render_next_rules_offer(rules: &Ruleset, next_ruleset_id: &str) -> Markup {
    let build_command = |ruleset_id| CommandLine::new(CommandKind::Rules).with_argument(ruleset_id);
    html! {
        div #rules-offer .notice.field-row {
            p.field-row-text { "You chose " code { (next_ruleset_id) } " for after the fight." }
            button data-line=(build_command(next_ruleset_id)) { "Use those rules" }
            button data-line=(build_command(rules.get_id())) { "Keep " (rules.get_name()) }
        }
    }
}

fn render_rules_offer(rules: &Ruleset) -> Markup {
    let command = CommandLine::new(CommandKind::Rules).with_argument(rules.get_id());
    html! {
        div #rules-offer .notice.field-row {
            p.field-row-text {
                "This table plays an earlier version of " (rules.get_name()) ". "
                "The party and the options carry over to the current one."
            }
            button data-line=(command) { "Use the current rules" }
        }
    }
}

fn render_headline(view: &GmView) -> Markup {
    match (view.phase, &view.active) {
        (Phase::Turn, Some(active_name)) => render_turn_banner(view, active_name),
        (Phase::Turn | Phase::Rolling, _) => render_waiting_message(view),
        (Phase::Setup, _) if view.order.is_empty() => {
            render_status_message("Add the party and its foes below")
        }
        (Phase::Setup, _) => render_status_message("Ready when you are"),
        (Phase::Ended, _) => render_status_message("The party stays. Add its next foes below"),
    }
}

fn render_action(action: &AvailableAction, view: &GmView) -> Markup {
    let label = if action.kind == ActionKind::Start && view.phase == Phase::Ended {
        "Start the next fight"
    } else {
        &action.label
    };
    let render_button = |class: Option<&str>, shortcut: Option<Shortcut>| {
        html! {
            button
                id=(format_action_id(action))
                class=[class]
                data-line=(action.line)
                data-key=[shortcut.map(|shortcut| shortcut.key)]
            {
                (label)
                @if let Some(shortcut) = shortcut {
                    kbd aria-hidden="true" { (shortcut.label) }
                }
            }
        }
    };
    match action.kind {
        ActionKind::Start | ActionKind::Next => {
            render_button(Some("button-primary"), Some(Shortcut::ADVANCE))
        }
        ActionKind::Hold => render_button(None, Some(Shortcut::HOLD)),
        ActionKind::Act => render_button(None, Some(Shortcut::ACT)),
        ActionKind::Ready => render_ready_dropdown(action, Some(Shortcut::READY.key)),
        // `End` is always the last action, so the swaps follow all the others.
        ActionKind::End => html! {
            (render_swap_dropdown(&view.available.actions))
            (render_button(Some("button-quiet align-end"), None))
        },
        // These are rendered with the pending rolls, in the swap dropdown, or on a row.
        ActionKind::Roll
        | ActionKind::Swap
        | ActionKind::Go
        | ActionKind::Trigger
        | ActionKind::Lower
        | ActionKind::Spend => Markup::default(),
    }
}

fn is_last_turn_of_round(view: &GmView) -> bool {
    let has_remaining_turn = view
        .order
        .iter()
        .any(|row| matches!(row.status, RowStatus::Waiting | RowStatus::Holding));
    view.phase == Phase::Turn && !has_remaining_turn
}

/// Warns of the action points that will be lost when the round ends.
fn render_unspent_points(view: &GmView) -> Markup {
    let mut descriptions = Vec::new();
    for row in &view.order {
        if row.turn == 1
            && row.status != RowStatus::Out
            && row.side != Side::Event
            && let Some(points @ 1..) = row.ap
        {
            descriptions.push(format!("{} {points}", row.name));
        }
    }
    html! {
        @if !descriptions.is_empty() {
            p.notice { "Action points left before the round closes: " (descriptions.join(", ")) }
        }
    }
}

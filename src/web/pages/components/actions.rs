//! Controls for the actions that a view lists as available.

use maud::{Markup, html};

use crate::syntax::{CommandKind, CommandLine};
use crate::view::{ActionKind, AvailableAction, CombatantRef};
use crate::web::pages::commands::{Placeholder, build_combatant_command, build_field_template};

/// Lists the actions that belong to the fight or the active turn, and not to a combatant's row.
pub fn list_turn_actions(actions: &[AvailableAction]) -> impl Iterator<Item = &AvailableAction> {
    actions.iter().filter(|action| action.id.is_none())
}

/// Formats the element id of an action's button. The id keeps the focus on that button while the
/// buttons around it are patched.
pub fn format_action_id(action: &AvailableAction) -> String {
    format!("action-{}", action.line)
}

/// Renders a button for each of one combatant's `actions`. The `lower` actions share a dropdown.
pub fn render_combatant_actions(actions: &[&AvailableAction], combatant_name: &str) -> Markup {
    let (lower_actions, other_actions): (Vec<&AvailableAction>, Vec<_>) = actions
        .iter()
        .partition(|action| action.kind == ActionKind::Lower);
    html! {
        div.combatant-actions {
            @for action in other_actions {
                button data-line=(action.line) aria-label={ (action.label) ": " (combatant_name) } {
                    (action.label)
                }
            }
            @if !lower_actions.is_empty() {
                details.dropdown {
                    summary aria-label={ "Lower " (combatant_name) } { "Lower" }
                    (render_dropdown_items(&lower_actions))
                }
            }
        }
    }
}

/// Renders the `swap` actions among `actions` as one dropdown, if there are any.
pub fn render_swap_dropdown(actions: &[AvailableAction]) -> Markup {
    let swap_actions: Vec<&AvailableAction> = actions
        .iter()
        .filter(|action| action.kind == ActionKind::Swap)
        .collect();
    html! {
        @if !swap_actions.is_empty() {
            details #swaps .dropdown {
                summary { "Wait: swap with" }
                (render_dropdown_items(&swap_actions))
            }
        }
    }
}

fn render_dropdown_items(actions: &[&AvailableAction]) -> Markup {
    html! {
        div {
            @for action in actions {
                button data-line=(action.line) { (action.label) }
            }
        }
    }
}

/// Renders the `ready` action as a dropdown, because the command takes an optional note.
pub fn render_ready_dropdown(action: &AvailableAction, shortcut_key: Option<&str>) -> Markup {
    html! {
        details.dropdown {
            summary data-key=[shortcut_key] { (action.label) }
            form data-line=(build_field_template(CommandKind::Ready, "note")) {
                input
                    name="note"
                    aria-label="What it waits for"
                    placeholder="if the orc casts…"
                    autocomplete="off";
                button.button-primary { "Ready it" }
            }
        }
    }
}

/// Renders the controls that order the `tied` combatants without a roll-off.
pub fn render_tie_choice(tied: &[CombatantRef]) -> Markup {
    match tied {
        [first, second] => html! {
            p.tie-choice {
                "Or choose: "
                (render_tie_winner_button(first, second))
                (render_tie_winner_button(second, first))
            }
        },
        _ => render_tie_order_form(tied),
    }
}

fn render_tie_winner_button(winner: &CombatantRef, loser: &CombatantRef) -> Markup {
    let command = build_combatant_command(CommandKind::Choose, &winner.id).with_argument(&loser.id);
    html! {
        button data-line=(command) { (winner.name) " first" }
    }
}

fn render_tie_order_form(tied: &[CombatantRef]) -> Markup {
    let field_names: Vec<String> = (0..tied.len()).map(|index| format!("p{index}")).collect();
    let placeholders = field_names.iter().map(|name| Placeholder::Quoted(name));
    let template = CommandLine::new(CommandKind::Choose).with_arguments(placeholders);
    html! {
        form.tie-choice data-line=(template) {
            "Or choose: "
            @for (position, field_name) in field_names.iter().enumerate() {
                select name=(field_name) aria-label={ "Place " (position + 1) } {
                    @for (index, combatant) in tied.iter().enumerate() {
                        option value=(combatant.id) selected[index == position] { (combatant.name) }
                    }
                }
            }
            button { "Use this order" }
        }
    }
}

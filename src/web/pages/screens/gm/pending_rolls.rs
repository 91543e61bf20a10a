//! The fields into which the GM types the dice or cards of the pending rolls.

use maud::{Markup, html};

use crate::encounter::Phase;
use crate::rules::Deck;
use crate::syntax::{CommandKind, CommandLine};
use crate::view::{ActionKind, GmView, PendingRollView, RollPurpose};
use crate::web::pages::commands::{Placeholder, build_combatant_command, build_combatant_template};
use crate::web::pages::components::actions::render_tie_choice;
use crate::web::pages::text::format_signed;

/// Renders the pending rolls, if any. Before the start they are optional, and so collapsed.
pub fn render_pending_rolls(view: &GmView, deck: Option<&Deck>) -> Markup {
    if view.pending_rolls.is_empty() {
        return Markup::default();
    }
    let controls = render_roll_controls(view, deck);
    let noun = if view.cards { "cards" } else { "rolls" };
    html! {
        @if view.phase == Phase::Setup {
            details #early-rolls {
                summary { "Enter " (noun) " before the start" }
                (controls)
            }
        } @else {
            div #pending-rolls { (controls) }
        }
    }
}

fn render_roll_controls(view: &GmView, deck: Option<&Deck>) -> Markup {
    // A combatant with several turns has consecutive rolls under one handle, and gets one field.
    let mut rolls: Vec<&PendingRollView> = view.pending_rolls.iter().collect();
    rolls.dedup_by_key(|roll| &roll.id);
    let actions = &view.available.actions;
    html! {
        div.roll-list {
            @for roll in rolls {
                @match deck {
                    Some(deck) => (render_card_entry(roll, deck)),
                    None => (render_dice_entry(roll)),
                }
            }
        }
        @for tied in &view.available.ties {
            (render_tie_choice(tied))
        }
        @for action in actions.iter().filter(|action| action.kind == ActionKind::Roll) {
            button #roll-all data-line=(action.line) data-key="r" {
                (action.label)
                kbd aria-hidden="true" { "R" }
            }
        }
        @if let Some(deck) = deck {
            " "
            button #shuffle .button-quiet data-line=(CommandLine::new(CommandKind::Shuffle)) {
                "Shuffle"
            }
            " "
            small { "Type a real card like " (deck.format_examples()) }
        }
    }
}

fn render_card_entry(roll: &PendingRollView, deck: &Deck) -> Markup {
    html! {
        div.roll-entry id={ "pending-roll" (roll.id) } {
            span {
                strong { (roll.roller_name) }
                small { (roll.describe_dice()) }
            }
            form data-line=(build_combatant_template(CommandKind::Draw, &roll.id, "cards")) {
                input
                    name="cards"
                    data-digits=(collect_card_initials(deck))
                    required
                    autocomplete="off"
                    aria-label={ (roll.roller_name) " drew" }
                    placeholder="card";
            }
        }
    }
}

/// Returns the characters that a card's name can start with. In an empty card field the script
/// treats these as text, and every other letter as a keyboard shortcut.
fn collect_card_initials(deck: &Deck) -> String {
    let ranks = deck.list_ranks().iter().map(String::as_str);
    let initials: String = ranks
        .chain(deck.get_joker_name())
        .filter_map(|name| name.chars().next())
        .collect();
    initials.to_lowercase()
}

fn render_dice_entry(roll: &PendingRollView) -> Markup {
    let is_tie = roll.purpose == RollPurpose::Tie;
    let modifier = roll.modifier.unwrap_or(0);
    html! {
        div.roll-entry id={ "pending-roll" (roll.id) @if is_tie { "-tie" } } {
            span {
                strong { (roll.roller_name) }
                small {
                    (roll.describe_dice())
                    @if modifier != 0 { (format_signed(modifier)) }
                    @if is_tie { " for a tie" }
                }
            }
            (render_faces_form(roll))
            (render_total_form(roll))
        }
    }
}

fn render_faces_form(roll: &PendingRollView) -> Markup {
    let template = build_combatant_command(CommandKind::Roll, &roll.id)
        .with_argument(Placeholder::Raw("faces"));
    // Several faces need a separator, which a numeric keypad lacks.
    let is_single_die = roll.sides.len() == 1;
    html! {
        form data-line=(template) {
            input
                name="faces"
                data-digits
                inputmode=[is_single_die.then_some("numeric")]
                required
                autocomplete="off"
                aria-label={ (roll.roller_name) " rolled" }
                placeholder=(if is_single_die { "die" } else { "dice" });
        }
    }
}

fn render_total_form(roll: &PendingRollView) -> Markup {
    let template = build_combatant_command(CommandKind::Roll, &roll.id)
        .with_key("total", Placeholder::Quoted("total"));
    html! {
        form data-line=(template) {
            input
                name="total"
                data-digits
                tabindex="-1"
                required
                autocomplete="off"
                aria-label={ "Total for " (roll.roller_name) }
                placeholder="total";
        }
    }
}

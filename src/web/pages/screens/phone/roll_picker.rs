//! The buttons on which a player taps the die faces or the card of a pending roll.
//!
//! A roll that needs several choices is a `data-when-filled` form, which the script submits as
//! soon as every field has a value.

use maud::{Markup, html};

use crate::rules::Deck;
use crate::syntax::CommandKind;
use crate::view::PendingRollView;
use crate::web::pages::commands::{Placeholder, build_combatant_command};

/// A die with more sides gets a text field, because typing is then faster than finding a button.
const MAX_FACE_BUTTONS: u32 = 24;

pub fn render_roll_picker(roll: &PendingRollView, deck: Option<&Deck>) -> Markup {
    html! {
        div.panel id={ "pending-roll" (roll.id) } {
            @match deck {
                Some(deck) => (render_card_picker(roll, deck)),
                None => (render_dice_picker(roll)),
            }
        }
    }
}

fn render_card_picker(roll: &PendingRollView, deck: &Deck) -> Markup {
    let has_suits = deck.list_suits().next().is_some();
    html! {
        h2 { (roll.roller_name) ": draw " (roll.describe_dice()) ", and tap yours" }
        @if has_suits {
            (render_rank_and_suit_form(&roll.id, deck))
        } @else {
            div.face-picker {
                @for rank in deck.list_ranks() {
                    (render_card_button(&roll.id, rank))
                }
            }
        }
        @if let Some(joker_name) = deck.get_joker_name() {
            div.combatant-actions { (render_card_button(&roll.id, joker_name)) }
        }
    }
}

fn render_card_button(handle: &str, card: &str) -> Markup {
    let command = build_combatant_command(CommandKind::Draw, handle).with_argument(card);
    html! {
        button data-line=(command) { (card) }
    }
}

fn render_rank_and_suit_form(handle: &str, deck: &Deck) -> Markup {
    let rank_placeholder = Placeholder::Quoted("rank");
    let suit_placeholder = Placeholder::Quoted("suit");
    let template = build_combatant_command(CommandKind::Draw, handle)
        .with_argument(format!("{rank_placeholder}{suit_placeholder}"));
    html! {
        form data-line=(template) data-when-filled {
            fieldset.face-picker {
                legend { "Rank" }
                @for rank in deck.list_ranks() {
                    (render_card_radio("rank", rank, rank))
                }
            }
            fieldset.face-picker {
                legend { "Suit" }
                @for (suit_name, symbol) in deck.list_suits() {
                    (render_card_radio("suit", symbol, suit_name))
                }
            }
        }
    }
}

fn render_card_radio(field_name: &str, value: &str, accessible_name: &str) -> Markup {
    html! {
        label {
            input
                type="radio"
                name=(field_name)
                value=(value)
                aria-label=(accessible_name)
                required;
            span aria-hidden="true" { (value) }
        }
    }
}

fn render_dice_picker(roll: &PendingRollView) -> Markup {
    html! {
        h2 { (roll.roller_name) ": tap your " (roll.describe_dice()) }
        @match roll.sides.as_slice() {
            &[side_count @ ..=MAX_FACE_BUTTONS] => (render_face_buttons(&roll.id, side_count)),
            side_counts => (render_dice_form(&roll.id, side_counts)),
        }
    }
}

fn render_face_buttons(handle: &str, side_count: u32) -> Markup {
    html! {
        div.face-picker {
            @for face in 1..=side_count {
                @let command = build_combatant_command(CommandKind::Roll, handle);
                button data-line=(command.with_argument(face)) { (face) }
            }
        }
    }
}

fn render_dice_form(handle: &str, side_counts: &[u32]) -> Markup {
    let mut template = build_combatant_command(CommandKind::Roll, handle);
    for die_index in 0..side_counts.len() {
        template = template.with_argument(Placeholder::Quoted(&format_die_field_name(die_index)));
    }
    html! {
        form data-line=(template) data-when-filled {
            @for (die_index, &side_count) in side_counts.iter().enumerate() {
                (render_die_field(die_index, side_count))
            }
        }
    }
}

fn render_die_field(die_index: usize, side_count: u32) -> Markup {
    let field_name = format_die_field_name(die_index);
    let label = format!("Die {}", die_index + 1);
    html! {
        @if side_count > MAX_FACE_BUTTONS {
            input name=(field_name) inputmode="numeric" required aria-label=(label);
        } @else {
            fieldset.face-picker {
                legend { (label) }
                @for face in 1..=side_count {
                    label {
                        input type="radio" name=(field_name) value=(face) required;
                        span { (face) }
                    }
                }
            }
        }
    }
}

fn format_die_field_name(die_index: usize) -> String {
    format!("d{die_index}")
}

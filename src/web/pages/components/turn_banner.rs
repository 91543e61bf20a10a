//! The round, and who is up or what the table is waiting for.

use maud::{Markup, html};

use crate::encounter::{Phase, Team};
use crate::view::View;

const SURPRISE_ROUND: u32 = 0;

pub fn render_round_text<R>(view: &View<R>) -> Markup {
    html! {
        @match view.phase {
            Phase::Setup => "Getting ready",
            Phase::Ended => "Fight over",
            Phase::Rolling | Phase::Turn if view.round == SURPRISE_ROUND => "Surprise round",
            Phase::Rolling | Phase::Turn => { "Round " (view.round) },
        }
    }
}

/// Renders who is up and who is on deck. The script reads `data-announce` to screen readers, and
/// restarts the turn timer when `data-turn` changes.
pub fn render_turn_banner<R>(view: &View<R>, active_name: &str) -> Markup {
    html! {
        div.turn-banner
            data-announce={ (active_name) " is up" }
            data-turn={ (view.round) (active_name) }
        {
            p.turn-banner-active {
                small { "Up now" }
                strong { (active_name) }
            }
            @if let Some(on_deck_name) = &view.on_deck {
                p.turn-banner-on-deck {
                    small { "On deck" }
                    strong { (on_deck_name) }
                }
            }
        }
    }
}

/// Renders what a running fight is waiting for while nobody is up.
pub fn render_waiting_message<R>(view: &View<R>) -> Markup {
    let message = match (view.phase, view.due) {
        (Phase::Rolling, _) if view.cards => "Draw for initiative",
        (Phase::Rolling, _) => "Roll initiative",
        (_, Some(Team::Party)) => "One of the party goes next",
        (_, Some(Team::Enemies)) => "An enemy goes next",
        (_, None) => "Who goes next?",
    };
    html! {
        p.status-message data-announce=(message) { (message) }
    }
}

pub fn render_status_message(message: &str) -> Markup {
    html! {
        p.status-message { (message) }
    }
}

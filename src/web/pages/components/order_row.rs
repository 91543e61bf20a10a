//! The turn order, and the parts of a row that are the same on every screen.

use maud::{Markup, PreEscaped, html};

use super::life::{is_dying, render_life_tags};
use crate::encounter::Phase;
use crate::strings;
use crate::view::{GmRow, Row, RowStatus, View};
use crate::web::fragments::RowFragment;
use crate::web::pages::text::get_side_label;

/// A longer card name is set in smaller type, so that it fits the count column.
const MAX_SHORT_CARD_CHARS: usize = 3;

/// Whether the players can see a row's combatant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Hidden,
}

impl Visibility {
    pub fn from_row(row: &GmRow) -> Self {
        if row.hidden {
            Self::Hidden
        } else {
            Self::Public
        }
    }
}

pub fn render_order(rows: &[RowFragment]) -> Markup {
    html! {
        ol #order aria-label="Turn order" {
            @for row in rows {
                (row.html)
            }
        }
    }
}

/// Wraps `content` in the `<li>` that the script moves and patches by its id.
pub fn build_row_fragment(row: &Row, visibility: Visibility, content: Markup) -> RowFragment {
    let element_id = format!("r{}-{}", row.id.trim_start_matches('@'), row.turn);
    let html = html! {
        li
            id=(element_id)
            class={
                "order-row side-" (row.side) " is-" (row.status)
                @if row.on_deck { " is-on-deck" }
                @if is_dying(row) { " is-dying" }
                @if visibility == Visibility::Hidden { " is-hidden" }
            }
            data-id=(row.id)
            aria-current=[(row.status == RowStatus::Active).then_some("true")]
        {
            (content)
        }
    };
    RowFragment {
        id: PreEscaped(element_id).into(),
        html: html.into(),
    }
}

pub fn render_count(row: &Row) -> Markup {
    html! {
        @match row.format_count() {
            Some(card) if row.card.is_some() => {
                @let is_long = card.chars().count() > MAX_SHORT_CARD_CHARS;
                span.card-face.card-face-long[is_long] { (card) }
            },
            Some(count) => (count),
            None if row.status == RowStatus::Rolling => "?",
            None => "·",
        }
    }
}

pub fn render_side_label(row: &Row) -> Markup {
    html! {
        span.row-side { (get_side_label(row.side)) }
    }
}

/// Renders the state of `row` as text, so that nothing is conveyed by colour alone.
pub fn render_state_tags<R>(row: &Row, view: &View<R>) -> Markup {
    html! {
        (render_life_tags(row))
        @match row.status {
            RowStatus::Active if row.last_call => span.tag.tag-active { "last call" },
            RowStatus::Active => span.tag.tag-active { "up" },
            RowStatus::Holding | RowStatus::Out => span.tag.tag-state { (row.status) },
            RowStatus::Done => span.tag.tag-muted { "done" },
            RowStatus::Waiting | RowStatus::Rolling => {},
        }
        @if row.on_deck && row.status != RowStatus::Active {
            span.tag.tag-on-deck { "on deck" }
        }
        @if row.turn > 1 {
            span.tag.tag-muted { "turn " (row.turn) }
        }
        @if let Some(remaining) = &row.expires {
            span.tag.tag-muted { "leaves after " (remaining) }
        }
        @if row.readied {
            span.tag.tag-state { "readied" }
        }
        @if row.flat_footed && row.status != RowStatus::Out {
            span.tag.tag-muted { "flat-footed" }
        }
        @if let Some(points) = row.ap {
            span.tag.tag-state[points > 0].tag-muted[points == 0] { (points) " AP" }
        }
        @if view.picks && view.phase == Phase::Turn {
            span.tag.tag-muted { (strings::format_count(row.turns, "turn")) }
        }
    }
}

/// Renders the hit points if `row` has them, and otherwise only the health level.
pub fn render_hit_points(row: &Row) -> Markup {
    html! {
        @if let (Some(current), Some(maximum)) = (row.hp, row.max_hp) {
            span.hit-points {
                span {
                    b { (current) }
                    "/" (maximum)
                    @if let Some(temporary) = row.temp_hp { " +" (temporary) }
                    span.visually-hidden { " hit points" }
                }
                progress
                    class=[row.wounds.map(|level| format!("health-{level}"))]
                    aria-hidden="true"
                    max=(maximum.max(1))
                    value=(current.max(0)) {}
            }
        } @else if let Some(level) = row.wounds {
            span class={ "hit-points health-label health-" (level) } { (level) }
        }
    }
}

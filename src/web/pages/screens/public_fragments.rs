//! The fragments that the TV and all phones share, rendered from the public view alone.

use maud::{Markup, html};

use crate::encounter::Phase;
use crate::strings;
use crate::table::PlayerSnapshot;
use crate::view::{Row, View};
use crate::web::fragments::{PublicFragments, RowFragment, is_row_unchanged};
use crate::web::pages::components::effects::render_effect_name;
use crate::web::pages::components::life::render_dying_alerts;
use crate::web::pages::components::order_row::{
    Visibility, build_row_fragment, render_count, render_hit_points, render_side_label,
    render_state_tags,
};
use crate::web::pages::components::turn_banner::{
    render_round_text, render_status_message, render_turn_banner, render_waiting_message,
};
use crate::web::render_cache::CachedRender;

const MAX_DISPLAYED_DICE: usize = 3;

type PreviousRender = CachedRender<PlayerSnapshot, PublicFragments>;

/// Renders `snapshot`, reusing the rows of `previous` that have not changed.
pub fn render_public_fragments(
    snapshot: &PlayerSnapshot,
    previous: Option<&PreviousRender>,
) -> PublicFragments {
    let view = snapshot.get_public_view();
    let title = html! {
        h1 #title { (snapshot.get_table_name()) }
    };
    PublicFragments {
        title: title.into(),
        turn: render_turn_panel(view).into(),
        log: render_log(snapshot).into(),
        rows: render_rows(view, previous),
    }
}

fn render_turn_panel(view: &View) -> Markup {
    let message = match (view.phase, &view.active) {
        (Phase::Turn, Some(active_name)) => render_turn_banner(view, active_name),
        (Phase::Turn, None) if view.secret => render_status_message("The order is a secret"),
        (Phase::Turn | Phase::Rolling, _) => render_waiting_message(view),
        (Phase::Setup | Phase::Ended, _) => Markup::default(),
    };
    let roller_names = view.pending_rolls.iter().map(|roll| &roll.roller_name);
    html! {
        section #turn-panel aria-label="Now" {
            p.round-label { (render_round_text(view)) }
            (message)
            (render_dying_alerts(&view.order))
            @if view.phase != Phase::Setup && !view.pending_rolls.is_empty() {
                p.pending-rollers { "Waiting for " (strings::format_list(roller_names, "and")) }
            }
        }
    }
}

fn render_log(snapshot: &PlayerSnapshot) -> Markup {
    html! {
        ol #table-log tabindex="0" aria-label="Log, newest first" {
            @for event in snapshot.get_public_log() {
                li { (event) }
            }
        }
    }
}

fn render_rows(view: &View, previous: Option<&PreviousRender>) -> Vec<RowFragment> {
    let mut fragments = Vec::with_capacity(view.order.len());
    for (index, row) in view.order.iter().enumerate() {
        if let Some(previous) = previous
            && is_row_unchanged(previous.snapshot.get_public_view(), view, index)
            && let Some(fragment) = previous.fragments.rows.get(index)
        {
            fragments.push(fragment.clone());
        } else {
            fragments.push(render_row(row, view));
        }
    }
    fragments
}

fn render_row(row: &Row, view: &View) -> RowFragment {
    let content = html! {
        span.row-count { (render_count(row)) }
        div.row-body {
            p.tag-line {
                strong.row-name { (row.name) }
                (render_side_label(row))
                (render_state_tags(row, view))
                @for effect in &row.effects {
                    span.tag.tag-effect { (render_effect_name(effect)) }
                }
            }
            p.row-explanation { (row.why) }
        }
        @for face in row.faces.iter().take(MAX_DISPLAYED_DICE) {
            span.die-face {
                span.visually-hidden { "die: " }
                (face)
            }
        }
        (render_hit_points(row))
    };
    build_row_fragment(row, Visibility::Public, content)
}

//! The fragments of the GM's screen.

use std::sync::Arc;

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::row::render_row;
use super::turn_panel::render_turn_panel;
use crate::encounter::EventKind;
use crate::syntax::{CommandKind, CommandLine};
use crate::table::GmSnapshot;
use crate::view::{AvailableAction, GmView};
use crate::web::fragments::{GmFragments, HtmlFragment, RowFragment, is_row_unchanged};
use crate::web::pages::components::add_form::render_add_form;
use crate::web::render_cache::CachedRender;

type PreviousRender = CachedRender<GmSnapshot, GmFragments>;
type ActionsByHandle<'a> = FxHashMap<&'a str, Vec<&'a AvailableAction>>;

/// Renders `snapshot`, reusing the fragments of `previous` that have not changed.
pub fn render_gm_fragments(
    snapshot: &GmSnapshot,
    previous: Option<&PreviousRender>,
) -> GmFragments {
    GmFragments {
        title: render_title(snapshot).into(),
        history: render_history_buttons(snapshot).into(),
        turn: render_turn_panel(snapshot).into(),
        add_form: reuse_or_render_add_form(snapshot, previous),
        log: render_log(snapshot).into(),
        rows: render_rows(snapshot, previous),
    }
}

fn render_title(snapshot: &GmSnapshot) -> Markup {
    html! {
        h1 #title {
            (snapshot.get_table_name())
            small { (snapshot.get_rules().get_name()) }
        }
    }
}

/// Renders undo and redo. Undo replaces confirmation prompts, so it names what it will revert.
fn render_history_buttons(snapshot: &GmSnapshot) -> Markup {
    let undo_label = snapshot.get_undo_label();
    let redo_label = snapshot.get_redo_label();
    html! {
        div #history {
            button #undo
                data-line=(CommandLine::new(CommandKind::Undo))
                data-key="u"
                data-repeats
                disabled[undo_label.is_none()]
            {
                "↶ Undo"
                @if let Some(label) = undo_label {
                    " "
                    small { (label) }
                }
            }
            button #redo .button-icon
                data-line=(CommandLine::new(CommandKind::Redo))
                data-key="y"
                data-repeats
                disabled[redo_label.is_none()]
                aria-label="Redo"
                title=[redo_label.map(|label| format!("Redo: {label}"))]
            {
                "↷"
            }
        }
    }
}

/// The form depends only on the ruleset, so it is reused until that changes.
fn reuse_or_render_add_form(
    snapshot: &GmSnapshot,
    previous: Option<&PreviousRender>,
) -> HtmlFragment {
    let rules = snapshot.get_rules();
    match previous {
        Some(previous) if Arc::ptr_eq(previous.snapshot.get_rules(), rules) => {
            previous.fragments.add_form.clone()
        }
        _ => render_add_form(snapshot.get_table_id(), rules).into(),
    }
}

fn render_log(snapshot: &GmSnapshot) -> Markup {
    html! {
        ol #log tabindex="0" aria-label="Log, newest first" {
            @for event in snapshot.get_recent_events() {
                li.round-label[event.get_kind() == EventKind::Round] { (event) }
            }
        }
    }
}

fn render_rows(snapshot: &GmSnapshot, previous: Option<&PreviousRender>) -> Vec<RowFragment> {
    let view = snapshot.get_gm_view();
    let actions = group_actions_by_handle(view);
    let previous = previous
        .filter(|previous| Arc::ptr_eq(previous.snapshot.get_rules(), snapshot.get_rules()));
    let previous_actions = previous
        .map(|previous| group_actions_by_handle(previous.snapshot.get_gm_view()))
        .unwrap_or_default();
    let mut fragments = Vec::with_capacity(view.order.len());
    for (index, row) in view.order.iter().enumerate() {
        let row_actions = actions.get(row.id.as_str());
        if let Some(previous) = previous
            && row_actions == previous_actions.get(row.id.as_str())
            && is_row_unchanged(previous.snapshot.get_gm_view(), view, index)
            && let Some(fragment) = previous.fragments.rows.get(index)
        {
            fragments.push(fragment.clone());
        } else {
            let row_actions = row_actions.map(Vec::as_slice).unwrap_or_default();
            fragments.push(render_row(snapshot, row, row_actions));
        }
    }
    fragments
}

fn group_actions_by_handle(view: &GmView) -> ActionsByHandle<'_> {
    let mut groups = ActionsByHandle::default();
    for action in &view.available.actions {
        if let Some(handle) = &action.id {
            groups.entry(handle).or_default().push(action);
        }
    }
    groups
}

//! The draft as a form, and the summary bar above it.

use maud::{Markup, html};

use super::context::BuilderContext;
use super::difficulty::DraftDifficulty;
use super::member_row::MemberRow;
use super::request::DraftAction;
use crate::api::paths::{FightsPath, GmScreenPath};
use crate::creature::CreatureGroup;
use crate::library::GroupDraft;
use crate::web::pages::commands::format_item_reference;
use crate::web::pages::components::fields::render_name_field;
use crate::web::pages::components::rulesets::render_ruleset_select;
use crate::web::pages::urls::BuilderQuery;

const FORM_ID: &str = "encounter-form";

/// The two elements that change with the draft.
pub struct DraftFragments {
    pub summary: Markup,
    pub form: Markup,
}

pub fn render_draft(draft: &GroupDraft, context: &BuilderContext) -> DraftFragments {
    let member_results = draft.build_members();
    let group = CreatureGroup {
        name: String::new(),
        members: member_results.iter().flatten().cloned().collect(),
    };
    let difficulty = DraftDifficulty::new(&group.members, context).filter(|_| !is_party(&group));
    let mut member_xp = difficulty.iter().flat_map(DraftDifficulty::list_member_xp);
    let mut rows = Vec::new();
    for (member_draft, result) in draft.members.iter().zip(&member_results) {
        rows.push(MemberRow {
            draft: member_draft,
            result,
            xp: result.as_ref().ok().and_then(|_| member_xp.next()),
            rating_label: context.rules.get_rating_label(),
        });
    }
    let is_unsaved = draft.has_unsaved_changes();
    let summary = html! {
        div #encounter-summary .panel {
            p #encounter-verdict role="status" {
                @if let Some(difficulty) = &difficulty { (difficulty.render_verdict()) }
            }
            small #save-state {
                @if is_unsaved { "Not saved" } @else if draft.origin.is_some() { "Saved" }
            }
            (render_save_buttons(context.query, &group))
        }
    };
    let origin = draft.origin.as_ref();
    let form = html! {
        form.panel
            id=(FORM_ID)
            autocomplete="off"
            data-draft=(context.query.format_url())
            data-page-url=(format_page_url(draft, context.query))
            data-origin=[origin.and_then(|origin| serde_json::to_string(origin).ok())]
            data-reference=[origin.map(|origin| format_item_reference(origin.item_id.into()))]
            data-unsaved[is_unsaved]
        {
            (render_group_fields(draft, context))
            ul #encounter-members {
                @for row in rows { (row) }
                @if draft.members.is_empty() {
                    li.help-text { "Nobody is in it yet. Add creatures from the list." }
                }
            }
            (render_draft_buttons(draft))
            @if let Some(difficulty) = &difficulty { (difficulty.render_details()) }
        }
    };
    DraftFragments { summary, form }
}

/// An empty draft is taken to be an encounter.
fn is_party(group: &CreatureGroup) -> bool {
    !group.members.is_empty() && group.is_party()
}

fn format_page_url(draft: &GroupDraft, query: BuilderQuery) -> String {
    let Some(origin) = &draft.origin else {
        return query.format_url();
    };
    let saved_query = BuilderQuery {
        item_id: Some(origin.item_id),
        ..BuilderQuery::for_table(query.table_id)
    };
    saved_query.format_url()
}

fn render_group_fields(draft: &GroupDraft, context: &BuilderContext) -> Markup {
    html! {
        div #encounter-fields .field-row {
            (render_name_field("Name", "name", Some(&draft.name)))
            @if context.query.table_id.is_some() {
                input type="hidden" name="ruleset_id" value=(draft.ruleset_id);
            } @else {
                (render_ruleset_select("For the game", "ruleset_id", &draft.ruleset_id, &context.rulesets))
            }
        }
    }
}

fn render_save_buttons(query: BuilderQuery, group: &CreatureGroup) -> Markup {
    let save_action = DraftAction::Save.format_json();
    html! {
        button #save-button .button-primary form=(FORM_ID) data-action=(save_action) { "Save" }
        @if let Some(table_id) = query.table_id.filter(|_| !is_party(group)) {
            button #start-button
                form=(FORM_ID)
                data-action=(save_action)
                data-starts=(FightsPath { table_id })
                data-then=(GmScreenPath { table_id })
            {
                "Save and start"
            }
        }
    }
}

fn render_draft_buttons(draft: &GroupDraft) -> Markup {
    html! {
        div #draft-buttons .field-row {
            button #add-event type="button" data-action=(DraftAction::AddEvent.format_json()) {
                "Add an event"
            }
            @if draft.origin.is_some() {
                button #save-copy type="button" data-action=(DraftAction::SaveCopy.format_json()) {
                    "Save as a copy"
                }
            }
            @if draft.has_unsaved_changes() {
                button #discard-changes .text-danger.align-end type="button" data-discards {
                    "Discard changes"
                }
            }
        }
    }
}

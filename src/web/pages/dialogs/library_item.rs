//! The preview of a library item, with what can be done with it.

use std::sync::Arc;

use axum::extract::{Query, State};
use maud::{Markup, html};

use crate::api::paths::{CommandsPath, GmScreenPath, LibraryItemDialogPath, LibraryItemPath};
use crate::creature::{Creature, CreatureGroup, LibraryContent};
use crate::language::preview_creature;
use crate::library::{ItemReference, LibraryItem, LibraryItemKind};
use crate::limits::MAX_COMBATANTS;
use crate::rules::{CombatantKey, Ruleset};
use crate::store::TableId;
use crate::syntax::{CommandKind, CommandLine};
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::{Placeholder, format_item_reference};
use crate::web::pages::components::fields::render_checkbox;
use crate::web::pages::components::library::{load_item_ruleset, render_start_button};
use crate::web::pages::components::member_traits::list_member_traits;
use crate::web::pages::components::recovery::DeleteButton;
use crate::web::pages::components::stat_block::{StatBlockMode, render_stat_block};
use crate::web::pages::layout::render_dialog;
use crate::web::pages::text::{format_sentence, get_side_label};
use crate::web::pages::urls::{
    BuilderQuery, CreatureSource, FollowUp, PreviewQuery, format_creature_editor_url,
};
use crate::web::state::SharedState;

pub async fn show_dialog(
    LibraryItemDialogPath { reference }: LibraryItemDialogPath,
    State(state): State<SharedState>,
    _: RequireGm,
    Query(query): Query<PreviewQuery>,
) -> Result<Markup> {
    let item = state.get_library_item(reference).await?;
    let rules = load_item_ruleset(&state, &item.ruleset_id).await?;
    let preview = Preview {
        reference,
        item,
        rules,
        query,
    };
    state
        .run_blocking_task(move || Ok(preview.render_content()))
        .await
}

struct Preview {
    reference: ItemReference,
    item: LibraryItem,
    rules: Arc<Ruleset>,
    query: PreviewQuery,
}

impl Preview {
    fn render_content(&self) -> Markup {
        let content = html! {
            div.item-preview {
                @if !self.query.is_read_only {
                    @if let Some(table_id) = self.query.table_id {
                        (self.render_fight_controls(table_id))
                    }
                    (self.render_edit_controls())
                }
                @match &self.item.content {
                    LibraryContent::Creature(creature) => (self.render_creature(creature)),
                    LibraryContent::Group(group) => (render_group(group)),
                }
                @if !self.item.source.is_empty() {
                    p.help-text { "Source: " (self.item.source) }
                }
            }
        };
        render_dialog(self.item.content.get_name(), content)
    }

    fn render_creature(&self, creature: &Creature) -> Markup {
        match preview_creature(creature, &self.rules) {
            Ok(view) => render_stat_block(&view, StatBlockMode::ReadOnly),
            Err(refusal) => html! {
                h2 { (creature.name) }
                p.notice { (format_sentence(&refusal.message)) }
            },
        }
    }

    fn render_fight_controls(&self, table_id: TableId) -> Markup {
        let kind = self.item.get_kind();
        let is_creature = kind == LibraryItemKind::Creature;
        let mut template = CommandLine::new(CommandKind::Add);
        if is_creature {
            template = template.with_argument(Placeholder::Quoted("copies"));
        }
        html! {
            div.field-row {
                form.field-row
                    data-line=(template.with_argument(format_item_reference(self.reference)))
                    data-to=(CommandsPath { table_id })
                    data-opens=(GmScreenPath { table_id })
                {
                    @if is_creature {
                        label.field.field-narrow {
                            span { "How many" }
                            input type="number" name="copies" value="1" min="1" max=(MAX_COMBATANTS) required;
                        }
                        (render_checkbox("Hidden", CombatantKey::Hidden, false))
                    }
                    button.button-primary { "Add to the fight" }
                }
                @if kind == LibraryItemKind::Encounter {
                    (render_start_button(table_id, self.reference, self.item.content.get_name()))
                }
            }
        }
    }

    fn render_edit_controls(&self) -> Markup {
        let table_id = self.query.table_id;
        let item_id = self.reference.get_item_id();
        let (edit_url, copy_url) = if self.item.get_kind() == LibraryItemKind::Creature {
            let format_url = |source| format_creature_editor_url(table_id, source);
            let reference = format_item_reference(self.reference);
            let edit_url = item_id.map(CreatureSource::Item).map(format_url);
            (edit_url, format_url(CreatureSource::CopyOf(&reference)))
        } else {
            let query = BuilderQuery::for_table(self.item.table_id.or(table_id));
            let edit_query = BuilderQuery { item_id, ..query };
            let copy_query = BuilderQuery {
                copied_item_id: item_id,
                ..query
            };
            (Some(edit_query.format_url()), copy_query.format_url())
        };
        html! {
            div.field-row {
                @if let Some(edit_url) = edit_url {
                    a.button href=(edit_url) { "Edit" }
                }
                a.button href=(copy_url) { "Edit a copy" }
                @if let Some(item_id) = item_id {
                    (DeleteButton {
                        path: &LibraryItemPath { item_id },
                        label: "Delete",
                        name: self.item.content.get_name(),
                        follow_up: Some(FollowUp::Reload),
                        undo_follow_up: FollowUp::Reload,
                    })
                }
            }
        }
    }
}

fn render_group(group: &CreatureGroup) -> Markup {
    html! {
        h2 { (group.name) }
        ul.group-members {
            @for member in &group.members {
                li.result-item {
                    div {
                        strong {
                            @if let Some(copies) = &member.copies { (copies) " × " }
                            (member.creature.name)
                        }
                        small {
                            (get_side_label(member.creature.side))
                            @for text in list_member_traits(&member.creature) { " · " (text) }
                        }
                    }
                }
            }
        }
    }
}

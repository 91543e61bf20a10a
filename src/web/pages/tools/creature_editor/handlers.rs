//! Opening the editor, and checking or saving its form.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::controls::Controls;
use super::form::{CreatureForm, RULESET_FIELD};
use crate::api::paths::{CreatureEditorPath, LibraryItemPath, LibraryPagePath, format_url};
use crate::creature::{Creature, LibraryContent};
use crate::language::{CommandParser, CreatureRecord, capture_creature};
use crate::library::creature_form::{
    FieldErrors, FormFields, ParsedCreature, RowEdit, join_path, names, parse_creature,
    write_creature,
};
use crate::library::{ItemReference, LibraryItem, find_namesake_id};
use crate::rules::{BuiltIn, Ruleset, RulesetMetadata, Shelf, Side};
use crate::store::{ItemId, RulesetDirectory, TableId};
use crate::table::Tokens;
use crate::web::assets;
use crate::web::error::{HttpError, Result};
use crate::web::extractors::{RawBody, RequireGm};
use crate::web::pages::components::recovery::DeleteButton;
use crate::web::pages::components::stat_block::{StatBlockMode, render_stat_block};
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_wide_tool_page;
use crate::web::pages::text::format_sentence;
use crate::web::pages::urls::{
    CreatureSource, FollowUp, format_creature_editor_url, format_tool_url,
};
use crate::web::state::SharedState;

/// Fits the largest stat block twice, percent-encoded.
pub const MAX_FORM_BYTES: usize = 2 << 20;
/// Reading a form is quadratic in its fields. The largest stat block has fewer than this.
const MAX_FIELD_COUNT: usize = 8_000;

/// The creature that the form was opened with, as JSON.
const ORIGINAL_FIELD: &str = "original";
/// Set once the GM has tried to save. Until then, half-typed values are not errors.
const SHOWS_ERRORS_FIELD: &str = "shows_errors";
const REPLACES_FIELD: &str = "replaces";
/// A [`RowEdit`], or [`SAVE_ACTION`]. The script adds it, with the path that it applies to.
const ACTION_FIELD: &str = "action";
const ACTION_PATH_FIELD: &str = "action_path";
const SAVE_ACTION: &str = "save";

/// The parameters of [`format_creature_editor_url`].
#[derive(Clone, Deserialize)]
pub struct EditorQuery {
    #[serde(rename = "table")]
    table_id: Option<TableId>,
    #[serde(rename = "item")]
    item_id: Option<ItemId>,
    #[serde(rename = "copy")]
    copied_reference: Option<String>,
    #[serde(rename = "who")]
    combatant_handle: Option<String>,
}

#[derive(Serialize)]
struct LibraryQuery<'a> {
    #[serde(rename = "table")]
    table_id: Option<TableId>,
    #[serde(rename = "q")]
    search_text: &'a str,
}

/// The creature that the editor opens with.
struct Original {
    creature: Creature,
    ruleset_id: String,
}

/// A form, and what it says.
struct Editor {
    query: EditorQuery,
    fields: FormFields,
    original: Creature,
    rules: Arc<Ruleset>,
    rulesets: Vec<RulesetMetadata>,
    parsed: ParsedCreature,
    /// Whether saving has failed because the library has a creature of this name.
    offers_replacement: bool,
}

pub async fn show_page(
    _: CreatureEditorPath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
    Query(query): Query<EditorQuery>,
) -> PageResult {
    let RequireGm(tokens) = authorization?;
    let original = load_original(&state, &query, tokens).await?;
    let task = state.read_rulesets(move |directory| {
        let mut fields = write_creature(&original.creature);
        fields.set_value(RULESET_FIELD, original.ruleset_id);
        Editor::new(query, fields, original.creature, directory)?.render_page()
    });
    Ok(task.await??)
}

/// Answers with the form and its preview, or after saving with 201 and the page to go to.
pub async fn submit_form(
    _: CreatureEditorPath,
    State(state): State<SharedState>,
    _: RequireGm,
    Query(query): Query<EditorQuery>,
    RawBody(body): RawBody,
) -> Result<Response> {
    let mut fields: FormFields = form_urlencoded::parse(&body).into_owned().collect();
    if fields.count_fields() > MAX_FIELD_COUNT {
        return Err(HttpError::from_bad_value("that creature has too many rows"));
    }
    let original: CreatureRecord = serde_json::from_str(&fields.take_value(ORIGINAL_FIELD))
        .map_err(|_| HttpError::from_bad_value("the form is incomplete; open it again"))?;
    let action = fields.take_value(ACTION_FIELD);
    let action_path = fields.take_value(ACTION_PATH_FIELD);
    let is_saving = action == SAVE_ACTION;
    if is_saving {
        fields.set_value(SHOWS_ERRORS_FIELD, "on");
    }
    let task = state.read_rulesets(move |directory| {
        if let Ok(edit) = action.parse() {
            edit_rows(&mut fields, edit, &action_path);
        }
        Editor::new(query, fields, original.into(), directory)
    });
    let mut editor = task.await??;
    if is_saving && editor.parsed.errors.is_empty() && editor.save_creature(&state).await? {
        let headers = [(header::LOCATION, editor.format_library_url())];
        return Ok((StatusCode::CREATED, headers).into_response());
    }
    let task = state.run_blocking_task(move || editor.render_form_and_preview());
    Ok(task.await?.into_response())
}

fn edit_rows(fields: &mut FormFields, edit: RowEdit, path: &str) {
    fields.edit_rows(edit, path);
    // A section is of no use without a paragraph.
    if edit == RowEdit::Add
        && path == names::SECTIONS
        && let Some(section_path) = fields.list_rows(path).last()
    {
        fields.edit_rows(edit, &join_path(section_path, names::PARAGRAPHS));
    }
}

async fn load_original(
    state: &SharedState,
    query: &EditorQuery,
    tokens: Tokens,
) -> Result<Original> {
    let reference = match &query.copied_reference {
        Some(text) => Some(parse_reference(text)?),
        None => query.item_id.map(ItemReference::from),
    };
    if let Some(reference) = reference {
        let item = state.get_library_item(reference).await?;
        let LibraryContent::Creature(creature) = item.content else {
            return Err(HttpError::from_bad_value("that is a group, not a creature"));
        };
        let ruleset_id = item.ruleset_id;
        return Ok(Original {
            creature,
            ruleset_id,
        });
    }
    let mut original = Original {
        creature: Creature {
            side: Side::Enemy,
            ..Creature::default()
        },
        ruleset_id: BuiltIn::DEFAULT_RULESET_ID.into(),
    };
    if let Some(table_id) = query.table_id {
        let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
        original.ruleset_id = snapshot.get_rules().get_id().into();
        if let Some(handle) = &query.combatant_handle {
            let encounter = snapshot.get_encounter();
            let combatant_id = CommandParser::for_gm(encounter).resolve_combatant(handle)?;
            original.creature = capture_creature(encounter, combatant_id);
        }
    }
    Ok(original)
}

fn parse_reference(text: &str) -> Result<ItemReference> {
    let reference = text.trim_start_matches('@').parse();
    reference.map_err(|_| HttpError::from_bad_value("the library has no such creature"))
}

impl Editor {
    fn new(
        query: EditorQuery,
        mut fields: FormFields,
        original: Creature,
        directory: &RulesetDirectory,
    ) -> Result<Self> {
        let lookup = directory.find(fields.get_value(RULESET_FIELD));
        let rules = match &lookup {
            Ok(rules) => Arc::clone(rules),
            Err(_) => BuiltIn.find(BuiltIn::DEFAULT_RULESET_ID)?,
        };
        // These fields are not part of the creature, so they must not make it count as edited.
        let page_names = [RULESET_FIELD, SHOWS_ERRORS_FIELD, REPLACES_FIELD];
        let page_values = page_names.map(|name| fields.take_value(name));
        let mut parsed = parse_creature(&fields, &original, &rules);
        for (name, value) in page_names.into_iter().zip(page_values) {
            fields.set_value(name, value);
        }
        if lookup.is_err() {
            let message = "these rules are gone or faulty; choose others";
            parsed.errors.insert(RULESET_FIELD.into(), message.into());
        }
        Ok(Self {
            offers_replacement: !fields.get_value(REPLACES_FIELD).is_empty(),
            query,
            fields,
            original,
            rules,
            rulesets: directory.list_metadata(),
            parsed,
        })
    }

    /// Returns false, having added an error, if another creature of the game has the name.
    async fn save_creature(&mut self, state: &SharedState) -> Result<bool> {
        let item = LibraryItem {
            ruleset_id: self.rules.get_id().into(),
            source: String::new(),
            table_id: None,
            content: LibraryContent::Creature(self.parsed.creature.clone()),
        };
        let mut item_id = self.query.item_id;
        let probe = item.clone();
        let namesake_id = state
            .read_store(move |store| Ok(find_namesake_id(store, &probe, item_id)?))
            .await?;
        if namesake_id.is_some() {
            let is_replacing = self.offers_replacement && item_id.is_none();
            if !is_replacing {
                let message = "the library has a creature of this name for this game";
                self.parsed
                    .errors
                    .insert(names::NAME.into(), message.into());
                self.offers_replacement = item_id.is_none();
                return Ok(false);
            }
            item_id = namesake_id;
        }
        let job = state.worker.run_job(move |transaction| {
            let mut library = transaction.get_library();
            match item_id {
                Some(item_id) => library.update_item(item_id, &item)?,
                None => _ = library.create_item(&item)?,
            }
            Ok(())
        });
        job.await?;
        Ok(true)
    }

    fn format_library_url(&self) -> String {
        let query = LibraryQuery {
            table_id: self.query.table_id,
            search_text: &self.parsed.creature.name,
        };
        format_url(&LibraryPagePath, &query)
    }

    fn render_page(&self) -> Result<Markup> {
        let table_id = self.query.table_id;
        let name = &self.original.name;
        let title = match self.query.item_id {
            Some(_) => name.clone(),
            None if name.is_empty() => "A new creature".into(),
            None => format!("A copy of {name}"),
        };
        let content = html! {
            link rel="stylesheet" href=(assets::build_url("creature-editor.css"));
            h1 { (title) }
            p.page-intro {
                "Only the name is needed. Fights and encounters that have this creature keep their copies."
            }
            div.editor-layout { (self.render_form_and_preview()?) }
            @if let Some(item_id) = self.query.item_id {
                (DeleteButton {
                    path: &LibraryItemPath { item_id },
                    label: "Delete",
                    name,
                    follow_up: Some(FollowUp::OpenLibrary(table_id)),
                    undo_follow_up: FollowUp::Reload,
                })
            }
        };
        Ok(render_wide_tool_page(&title, table_id, content))
    }

    fn render_form_and_preview(&self) -> Result<Markup> {
        let original_json = serde_json::to_string(&CreatureRecord::from(&self.original))
            .map_err(HttpError::from_internal)?;
        let shows_errors = self.fields.get_value(SHOWS_ERRORS_FIELD);
        let no_errors = FieldErrors::new();
        let form = CreatureForm {
            form: Controls {
                fields: &self.fields,
                errors: match shows_errors {
                    "" => &no_errors,
                    _ => &self.parsed.errors,
                },
                path: String::new(),
            },
            rules: &self.rules,
            rulesets: &self.rulesets,
            original: &self.original.stat_block,
        };
        let source = self
            .query
            .item_id
            .map_or(CreatureSource::New, CreatureSource::Item);
        let url = format_creature_editor_url(self.query.table_id, source);
        Ok(html! {
            form #creature-editor .stack-layout data-url=(url) autocomplete="off" {
                input type="hidden" name=(ORIGINAL_FIELD) value=(original_json);
                input type="hidden" name=(SHOWS_ERRORS_FIELD) value=(shows_errors);
                (form.render_sections())
                (self.render_actions(&form.form))
            }
            section #creature-preview .panel aria-label="Preview" tabindex="0" {
                @match &self.parsed.preview {
                    Some(view) => (render_stat_block(view, StatBlockMode::ReadOnly)),
                    None => p.help-text { "It has no preview until a fight would accept it." },
                }
            }
        })
    }

    fn render_actions(&self, form: &Controls<'_>) -> Markup {
        let library_url = format_tool_url(LibraryPagePath, self.query.table_id);
        html! {
            div #editor-actions .panel.field-row {
                p.field-row-text.field-error role="alert" {
                    @if let Some(message) = form.errors.get("") {
                        (format_sentence(message))
                    } @else if !form.errors.is_empty() {
                        "Not saved. See the marked fields."
                    }
                }
                @if self.offers_replacement {
                    (form.render_checkbox("Replace the one in the library", REPLACES_FIELD))
                }
                a.button href=(library_url) { "Cancel" }
                button.button-primary { "Save" }
            }
        }
    }
}

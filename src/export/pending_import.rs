//! Importing a file: parse it, and then either preview or save its contents.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::format::Export;
use super::import_choices::{ConflictPolicies, ImportChoices};
use super::parse_error::ParseError;
use super::summary::ExportSummary;
use super::validate::ValidatedExport;
use crate::creature::{CreatureGroup, LibraryContent};
use crate::encounter::{ErrorCode, Refusal};
use crate::import::{self, EncounterSummary, Summary, TextEncoding};
use crate::library::{LibraryItem, NameConflict, UpsertPlan, UpsertSummary};
use crate::limits;
use crate::rules::{BuiltIn, Ruleset, RulesetLoadError, Shelf};
use crate::store::{self, Store, TableId};
use crate::strings::{self, is_default};
use crate::table::{self, JobRunner, run_import};

/// How to import a file of creatures. An export needs no options.
#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    /// The ruleset that the creatures are for. By default the file's content tells it.
    pub ruleset_id: Option<String>,
    /// The ruleset for a file whose content tells none, such as a spreadsheet.
    pub fallback_ruleset_id: Option<String>,
    /// The file's name. Importing the same name again updates the items that came from it.
    pub source: String,
    /// The table that the file's encounters belong to. By default all tables share them.
    pub table_id: Option<TableId>,
    /// By default it is detected.
    pub encoding: Option<TextEncoding>,
    pub choices: ImportChoices,
}

/// The reason why a file cannot be imported.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// The ruleset in [`ImportOptions::ruleset_id`] cannot be loaded.
    #[error(transparent)]
    Ruleset(#[from] RulesetLoadError),
    /// The file is not an export, and no creature can be read from it.
    #[error(transparent)]
    CreatureFile(#[from] import::Error),
    /// The [`ImportChoices`] do not fit the file.
    #[error(transparent)]
    Choices(#[from] Refusal),
    /// The file is an unusable export.
    #[error(transparent)]
    Export(#[from] ParseError),
}

/// The contents of an imported file, and what was saved.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ImportReport {
    /// The file's creatures and encounters. Empty for an export.
    #[serde(flatten)]
    pub summary: Summary,
    /// The ruleset that the creatures were read for. Empty for an export.
    #[serde(rename = "rules", default, skip_serializing_if = "is_default")]
    pub ruleset_id: String,
    /// The party that is made of the file's PCs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<EncounterSummary>,
    /// The items whose name is taken. Indexes count the creatures, the encounters and the party.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<NameConflict>,
    /// What saving would do. It is known only in a preview that was compared with a library.
    #[serde(skip)]
    pub outcome: Option<UpsertSummary>,
    /// The file's contents, if it is an export.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub export: Option<ExportSummary>,
    /// A sentence that describes what was saved. `None` in a preview.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
}

/// A file that has been parsed and validated, but not saved.
#[derive(Debug)]
pub struct PendingImport {
    preview: ImportReport,
    contents: ImportContents,
}

#[derive(Debug)]
enum ImportContents {
    Export(Box<ValidatedExport>),
    LibraryItems {
        items: Vec<LibraryItem>,
        policies: ConflictPolicies,
    },
}

impl PendingImport {
    /// Parses `bytes`, whose content determines the format. A large file takes seconds, so this
    /// must not run on the table worker's thread.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be parsed, or if `shelf` lacks the ruleset for its creatures.
    pub fn parse(
        bytes: &[u8],
        options: &ImportOptions,
        shelf: &dyn Shelf,
    ) -> Result<Self, ImportError> {
        if Export::has_signature(bytes) {
            Self::parse_export(bytes)
        } else {
            Self::parse_creature_file(bytes, options, shelf)
        }
    }

    /// Describes the file, without comparing it with a library.
    pub fn into_preview(self) -> ImportReport {
        self.preview
    }

    /// Describes the file, and what saving it to `store` would do.
    ///
    /// # Errors
    ///
    /// Fails if `store` cannot be read.
    pub fn into_compared_preview(mut self, store: &Store) -> store::Result<ImportReport> {
        if let ImportContents::LibraryItems { items, policies } = &self.contents {
            let plan = UpsertPlan::new(store, items, |index| policies.get_policy(index))?;
            self.preview.conflicts = plan.list_conflicts();
            self.preview.outcome = Some(plan.build_summary());
        }
        Ok(self.preview)
    }

    /// Saves the file's contents, skipping what the data directory already has.
    ///
    /// # Errors
    ///
    /// Fails if the data directory cannot be read or written.
    pub fn save(mut self, runner: &mut impl JobRunner) -> table::Result<ImportReport> {
        let message = match &self.contents {
            ImportContents::Export(export) => format_restore_message(&export.restore(runner)?),
            ImportContents::LibraryItems { items, policies } => run_import(runner, |writer| {
                let get_policy = |index| policies.get_policy(index);
                let plan =
                    writer.read_store(|store| Ok(UpsertPlan::new(store, items, get_policy)?))?;
                writer.write_library_items(plan.build_writes()?)?;
                self.preview.conflicts = plan.list_conflicts();
                Ok(format_upsert_message(&plan.build_summary()))
            })?,
        };
        Ok(ImportReport {
            saved: Some(message),
            ..self.preview
        })
    }

    fn parse_export(bytes: &[u8]) -> Result<Self, ImportError> {
        let export = ValidatedExport::parse(bytes)?;
        Ok(Self {
            preview: ImportReport {
                export: Some(export.build_summary()),
                ..ImportReport::default()
            },
            contents: ImportContents::Export(Box::new(export)),
        })
    }

    fn parse_creature_file(
        bytes: &[u8],
        options: &ImportOptions,
        shelf: &dyn Shelf,
    ) -> Result<Self, ImportError> {
        let ruleset = select_ruleset(bytes, options, shelf)?;
        let mut file = import::read_with_encoding(bytes, &ruleset, options.encoding)?;
        let choices = options.choices.apply_to(&mut file)?;
        let preview = ImportReport {
            summary: file.summary(&ruleset),
            ruleset_id: ruleset.get_id().to_owned(),
            party: choices.party.as_ref().map(summarize_party),
            ..ImportReport::default()
        };
        let source = sanitize_source(&options.source);
        let build_item = |content| {
            let is_encounter =
                matches!(&content, LibraryContent::Group(group) if !group.is_party());
            LibraryItem {
                ruleset_id: ruleset.get_id().to_owned(),
                source: source.clone(),
                table_id: options.table_id.filter(|_| is_encounter),
                content,
            }
        };
        let creatures = file.creatures.into_iter().map(LibraryContent::Creature);
        let groups = file.encounters.into_iter().chain(choices.party);
        let contents = creatures.chain(groups.map(LibraryContent::Group));
        Ok(Self {
            preview,
            contents: ImportContents::LibraryItems {
                items: contents.map(build_item).collect(),
                policies: choices.policies,
            },
        })
    }
}

fn select_ruleset(
    bytes: &[u8],
    options: &ImportOptions,
    shelf: &dyn Shelf,
) -> Result<Arc<Ruleset>, RulesetLoadError> {
    let ruleset_id = options.ruleset_id.as_deref();
    if let Some(ruleset_id) = ruleset_id.or_else(|| import::detect_ruleset_id(bytes)) {
        return shelf.find(ruleset_id);
    }
    // A table can go on playing a house rule that has been deleted.
    let fallback_id = options.fallback_ruleset_id.as_deref();
    match fallback_id.and_then(|ruleset_id| shelf.find(ruleset_id).ok()) {
        Some(ruleset) => Ok(ruleset),
        None => shelf.find(BuiltIn::DEFAULT_RULESET_ID),
    }
}

fn summarize_party(party: &CreatureGroup) -> EncounterSummary {
    EncounterSummary {
        name: party.name.clone(),
        combatant_count: u32::try_from(party.members.len()).unwrap_or(u32::MAX),
    }
}

impl From<ImportError> for Refusal {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::Ruleset(error) => error.into(),
            ImportError::Choices(refusal) => refusal,
            ImportError::Export(error) => error.into(),
            ImportError::CreatureFile(error) => Self {
                code: ErrorCode::BadValue,
                message: error.to_string(),
            },
        }
    }
}

/// Makes a client's file name printable, and limits its length.
fn sanitize_source(source: &str) -> String {
    let printable_source = source.replace(strings::is_control, " ");
    let characters = printable_source.chars();
    characters.take(limits::MAX_NAME_CHARS).collect()
}

fn format_upsert_message(summary: &UpsertSummary) -> String {
    let updated_names = if summary.updated.is_empty() {
        String::new()
    } else {
        format!(" ({})", strings::format_list(&summary.updated, "and"))
    };
    let renamed_note = if summary.renamed.is_empty() {
        String::new()
    } else {
        let names = strings::format_list(&summary.renamed, "and");
        format!("; numbered because the name was taken: {names}")
    };
    format!(
        "Saved to the library: {} new, {} updated{updated_names}, {} there already{renamed_note}",
        summary.added,
        summary.updated.len(),
        summary.unchanged,
    )
}

fn format_restore_message(summary: &ExportSummary) -> String {
    let added_names = summary.table_names.iter().chain(&summary.house_rule_ids);
    let name_list = strings::format_list(added_names, "and");
    if name_list.is_empty() {
        format!("Added {summary}; anything else in it was here already")
    } else {
        format!("Added {summary}: {name_list}")
    }
}

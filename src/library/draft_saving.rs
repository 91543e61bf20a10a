//! Saving a draft, so that it never replaces work that the GM has not seen.

use std::sync::Arc;

use super::draft::{DraftOrigin, GroupDraft};
use super::error::{Error, Result};
use super::input::{build_group_content, check_content_can_be_added, create_empty_fight};
use super::item::{LibraryItem, LibraryItemKind, LibraryItemRecord};
use super::service::LibraryService;
use crate::creature::LibraryContent;
use crate::encounter::{ErrorCode, Refusal, return_error};
use crate::rules::Ruleset;
use crate::store::{ItemId, TableId};
use crate::strings;

/// A draft that a fight would accept.
#[derive(Debug, Clone)]
pub struct ValidatedDraft {
    item: LibraryItem,
    origin: Option<DraftOrigin>,
    content_hash: String,
}

impl ValidatedDraft {
    /// Validates `draft` under `rules`. If it is a new encounter, it will belong to `table_id`.
    ///
    /// # Errors
    ///
    /// Fails if a field is invalid, if there is no member, or if a fight would refuse one.
    pub fn new(
        draft: &GroupDraft,
        rules: Arc<Ruleset>,
        table_id: Option<TableId>,
    ) -> std::result::Result<Self, Refusal> {
        let group = draft.build_group()?;
        let content_hash = DraftOrigin::compute_hash(&group);
        let table_id = table_id.filter(|_| !group.is_party());
        let content = build_group_content(group)?;
        check_content_can_be_added(&content, create_empty_fight(rules)?)?;
        Ok(Self {
            item: LibraryItem {
                ruleset_id: draft.ruleset_id.clone(),
                source: String::new(),
                table_id,
                content,
            },
            origin: draft.origin.clone(),
            content_hash,
        })
    }
}

impl LibraryService<'_> {
    /// Saves `draft` over its origin, or as a new item if it has none or that has been deleted.
    /// Returns the draft's new origin.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if the origin has changed, or if the name is taken.
    pub(crate) fn save_draft(&mut self, draft: &ValidatedDraft) -> Result<DraftOrigin> {
        let mut item = draft.item.clone();
        let item_id = match self.load_origin(draft.origin.as_ref())? {
            Some(LibraryItemRecord { id, item: old_item }) => {
                if old_item.get_kind() == item.get_kind() {
                    item.table_id = old_item.table_id;
                }
                // Format 1 allowed equal names, and such items must remain editable.
                if old_item.content.get_name() != item.content.get_name() {
                    self.check_name_is_free(&item, Some(id))?;
                }
                self.update_item(id, &item)?;
                id
            }
            None => {
                self.check_table_exists(&item)?;
                self.check_name_is_free(&item, None)?;
                self.store.insert_library_row(&item.encode_row()?)?
            }
        };
        Ok(DraftOrigin {
            item_id,
            content_hash: draft.content_hash.clone(),
        })
    }

    fn load_origin(&self, origin: Option<&DraftOrigin>) -> Result<Option<LibraryItemRecord>> {
        let Some(origin) = origin else {
            return Ok(None);
        };
        let id = origin.item_id;
        let item = match self.get_item(id) {
            Err(Error::NotFound) => return Ok(None),
            result => result?,
        };
        check_is_unchanged(origin, &item.content)?;
        Ok(Some(LibraryItemRecord { id, item }))
    }

    fn check_name_is_free(&self, item: &LibraryItem, own_id: Option<ItemId>) -> Result<()> {
        let name = item.content.get_name();
        let folded_name = strings::fold_case(name);
        let creature_kind: &str = LibraryItemKind::Creature.into();
        for saved_row in self.store.list_library_rows_by_name(&folded_name)? {
            let row = &saved_row.row;
            let is_other_group = Some(saved_row.id) != own_id && row.kind != creature_kind;
            if is_other_group && row.table_id == item.table_id {
                return Err(Error::Refused(Refusal {
                    code: ErrorCode::NameTaken,
                    message: format!("another {} is called {name}; choose another name", row.kind),
                }));
            }
        }
        Ok(())
    }
}

fn check_is_unchanged(
    origin: &DraftOrigin,
    content: &LibraryContent,
) -> std::result::Result<(), Refusal> {
    match content {
        LibraryContent::Group(group) if origin.is_version(group) => Ok(()),
        _ => return_error!(
            NotNow,
            "{} was changed elsewhere since you opened it; \
             give yours another name and save it as a copy, or discard your changes",
            content.get_name()
        ),
    }
}

//! The search index: one compact entry for each item, in name order.

use std::ops::Range;

use indexmap::IndexSet;

use super::row::SearchRow;
use super::vocabulary::{Vocabulary, normalize_text};
use crate::library::item::LibraryItemKind;
use crate::library::reference::ItemReference;
use crate::rules::ChallengeRating;
use crate::store::TableId;

/// The index of a game, a creature type or a source in [`SearchIndex::labels`].
pub(super) type LabelId = u32;

/// What a search compares of one item.
#[derive(Debug)]
pub(super) struct IndexEntry {
    pub reference: ItemReference,
    pub kind: LibraryItemKind,
    pub table_id: Option<TableId>,
    pub ruleset_id: Option<LabelId>,
    pub creature_type: Option<LabelId>,
    pub source: Option<LabelId>,
    pub challenge_rating: Option<ChallengeRating>,
    pub hit_points: Option<i32>,
    pub armor_class: Option<i32>,
    pub initiative: Option<i32>,
    pub normalized_name: Box<str>,
    /// The words of the name and then of the listed name, as a range of [`SearchIndex::word_ids`].
    word_range: Range<u32>,
    pub name_word_count: u32,
}

/// All searchable items. Words and labels are never removed, so their ids stay valid.
#[derive(Debug, Default)]
pub(super) struct SearchIndex {
    /// After [`Self::sort_entries`], these are in name order, so an entry's index is its sort key.
    pub entries: Vec<IndexEntry>,
    pub vocabulary: Vocabulary,
    pub labels: IndexSet<Box<str>>,
    word_ids: Vec<u32>,
}

impl SearchIndex {
    /// Appends an entry. [`Self::sort_entries`] must be called before the next search.
    pub fn add_row(&mut self, row: &SearchRow) {
        let summary = &row.summary;
        let normalized_name = normalize_text(&summary.name);
        let first_word_index = self.word_ids.len() as u32;
        let name_end_index = self.add_words(&normalized_name);
        let listed_name = summary.listed_name.as_deref().unwrap_or_default();
        let end_index = self.add_words(&normalize_text(listed_name));
        let entry = IndexEntry {
            reference: row.reference,
            kind: row.kind,
            table_id: row.table_id,
            ruleset_id: self.intern_label(&row.ruleset_id),
            creature_type: self.intern_label(summary.creature_type.as_deref().unwrap_or_default()),
            source: self.intern_label(&row.source),
            challenge_rating: summary.cr,
            hit_points: summary.hp,
            armor_class: summary.ac,
            initiative: summary.initiative,
            normalized_name: normalized_name.into(),
            word_range: first_word_index..end_index,
            name_word_count: name_end_index - first_word_index,
        };
        self.entries.push(entry);
    }

    /// The stable sort takes linear time after a few entries are appended to sorted ones.
    pub fn sort_entries(&mut self) {
        self.entries.sort_by(|entry, other| {
            let name_order = entry.normalized_name.cmp(&other.normalized_name);
            name_order.then_with(|| entry.reference.cmp(&other.reference))
        });
        self.compact_word_ids();
    }

    /// Stores the word ids in the order of the entries, so that a search reads them sequentially.
    fn compact_word_ids(&mut self) {
        let mut word_ids = Vec::with_capacity(self.word_ids.len());
        for entry in &mut self.entries {
            let Range { start, end } = entry.word_range;
            let new_start = word_ids.len() as u32;
            word_ids.extend_from_slice(&self.word_ids[start as usize..end as usize]);
            entry.word_range = new_start..word_ids.len() as u32;
        }
        self.word_ids = word_ids;
    }

    pub fn get_word_ids(&self, entry: &IndexEntry) -> &[u32] {
        &self.word_ids[entry.word_range.start as usize..entry.word_range.end as usize]
    }

    pub fn find_label_id(&self, label: &str) -> Option<LabelId> {
        Some(self.labels.get_index_of(label)? as LabelId)
    }

    /// Returns the new length of `word_ids`.
    fn add_words(&mut self, normalized_text: &str) -> u32 {
        for word in normalized_text.split_whitespace() {
            self.word_ids.push(self.vocabulary.intern_word(word) as u32);
        }
        self.word_ids.len() as u32
    }

    /// Returns `None` for an empty `label`.
    fn intern_label(&mut self, label: &str) -> Option<LabelId> {
        if label.is_empty() {
            return None;
        }
        let label_id = self.find_label_id(label);
        Some(label_id.unwrap_or_else(|| self.labels.insert_full(label.into()).0 as LabelId))
    }
}

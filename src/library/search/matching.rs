//! Finding the entries of the index that match a query, and how well they do.

use super::index::{IndexEntry, LabelId, SearchIndex};
use super::query::SearchQuery;
use super::vocabulary::{TermMatches, WordMatch, WordPart, normalize_text};
use crate::library::item::LibraryItemKind;
use crate::limits::MAX_NAME_CHARS;
use crate::store::TableId;
use crate::strings;

/// Why an entry is listed, best first. The last three apply to an empty search text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchKind {
    /// The text has all words of the name, in any order, and no partial word.
    WholeName,
    NameStart,
    WordStarts,
    Substrings,
    Group,
    SavedCreature,
    PackCreature,
}

/// The lower value is the better match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub edit_count: u8,
    pub kind: MatchKind,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct EntryMatch {
    pub entry_index: usize,
    pub rank: Rank,
}

/// The matching entries, in name order.
#[derive(Debug, Default)]
pub(super) struct Matches {
    pub entries: Vec<EntryMatch>,
    /// Whether the text matched nothing, so that these are what it may be a misspelling of.
    pub is_approximate: bool,
}

/// The conditions of a query other than its text.
pub(super) struct EntryFilter<'a> {
    query: &'a SearchQuery,
    ruleset_id: Option<LabelId>,
    creature_type: Option<LabelId>,
    /// In ascending order.
    live_table_ids: &'a [TableId],
}

impl<'a> EntryFilter<'a> {
    pub fn new(index: &SearchIndex, query: &'a SearchQuery, live_table_ids: &'a [TableId]) -> Self {
        // No entry has the id `MAX`, so an unknown label matches nothing.
        let resolve_label = |label: &str| {
            let label_id = index.find_label_id(label);
            let label_id = label_id.or_else(|| index.find_label_id(&strings::fold_case(label)));
            label_id.unwrap_or(LabelId::MAX)
        };
        Self {
            query,
            ruleset_id: query.ruleset_id.as_deref().map(resolve_label),
            creature_type: query.creature_type.as_deref().map(resolve_label),
            live_table_ids,
        }
    }

    pub fn accepts_entry(&self, entry: &IndexEntry) -> bool {
        let query = self.query;
        let rating = entry.challenge_rating;
        query.kind.is_none_or(|kind| kind == entry.kind)
            && (self.ruleset_id.is_none() || self.ruleset_id == entry.ruleset_id)
            && (self.creature_type.is_none() || self.creature_type == entry.creature_type)
            && rating >= query.min_cr
            && query
                .max_cr
                .is_none_or(|max_cr| rating.is_some_and(|rating| rating <= max_cr))
            && entry
                .table_id
                .is_none_or(|table_id| self.accepts_table(table_id))
    }

    fn accepts_table(&self, table_id: TableId) -> bool {
        self.query.table_id.is_none_or(|id| id == table_id)
            && self.live_table_ids.binary_search(&table_id).is_ok()
    }
}

/// Finds the accepted entries whose names contain every word of `text`. If there are none, finds
/// those that do with a few typos.
pub(super) fn find_matches(
    index: &SearchIndex,
    text: &str,
    is_accepted: impl Fn(&IndexEntry) -> bool,
) -> Matches {
    if text.trim().is_empty() {
        let entries = rank_entries(index, |entry| {
            is_accepted(entry).then(|| rank_by_origin(entry))
        });
        return Matches {
            entries,
            is_approximate: false,
        };
    }
    // No name is longer, and the time of a search grows with its number of terms.
    let normalized_text =
        normalize_text(&String::from_iter(text.trim().chars().take(MAX_NAME_CHARS)));
    let terms = Vec::from_iter(normalized_text.split_whitespace());
    let rank_by_terms = |term_matches: &[TermMatches]| {
        let has_match = |matches: &TermMatches| matches.iter().any(Option::is_some);
        if !term_matches.iter().all(has_match) {
            return Vec::new();
        }
        rank_entries(index, |entry| {
            is_accepted(entry).then(|| rank_by_name(index, entry, term_matches))?
        })
    };
    let mut term_matches =
        Vec::from_iter(terms.iter().map(|term| index.vocabulary.match_term(term)));
    let entries = rank_by_terms(&term_matches);
    if !entries.is_empty() {
        return Matches {
            entries,
            is_approximate: false,
        };
    }
    for (term, matches) in terms.iter().zip(&mut term_matches) {
        index.vocabulary.add_typo_matches(term, matches);
    }
    let entries = rank_by_terms(&term_matches);
    Matches {
        is_approximate: !entries.is_empty(),
        entries,
    }
}

fn rank_entries(
    index: &SearchIndex,
    rank_entry: impl Fn(&IndexEntry) -> Option<Rank>,
) -> Vec<EntryMatch> {
    let mut matches = Vec::new();
    for (entry_index, entry) in index.entries.iter().enumerate() {
        if let Some(rank) = rank_entry(entry) {
            matches.push(EntryMatch { entry_index, rank });
        }
    }
    matches
}

fn rank_by_origin(entry: &IndexEntry) -> Rank {
    let kind = match (entry.kind, entry.reference.get_pack_id()) {
        (LibraryItemKind::Party | LibraryItemKind::Encounter, _) => MatchKind::Group,
        (LibraryItemKind::Creature, None) => MatchKind::SavedCreature,
        (LibraryItemKind::Creature, Some(_)) => MatchKind::PackCreature,
    };
    Rank {
        edit_count: 0,
        kind,
    }
}

/// Returns `None` unless there is a term, and every term matches a word of `entry`.
fn rank_by_name(
    index: &SearchIndex,
    entry: &IndexEntry,
    term_matches: &[TermMatches],
) -> Option<Rank> {
    let word_ids = index.get_word_ids(entry);
    let mut edit_count: u8 = 0;
    let mut worst_part = WordPart::Whole;
    for matches in term_matches {
        let best_match = word_ids
            .iter()
            .filter_map(|id| matches[*id as usize])
            .min()?;
        edit_count = edit_count.saturating_add(best_match.edit_count);
        worst_part = worst_part.max(best_match.part);
    }
    let first_word_match = term_matches.first()?[*word_ids.first()? as usize];
    let is_in_text = |id: &u32| {
        term_matches
            .iter()
            .any(|matches| is_at_least(matches[*id as usize], WordPart::Whole))
    };
    let mut name_word_ids = word_ids.iter().take(entry.name_word_count as usize);
    let kind = if worst_part == WordPart::Whole && name_word_ids.all(is_in_text) {
        MatchKind::WholeName
    } else if is_at_least(first_word_match, WordPart::Prefix) {
        MatchKind::NameStart
    } else if worst_part <= WordPart::Prefix {
        MatchKind::WordStarts
    } else {
        MatchKind::Substrings
    };
    Some(Rank { edit_count, kind })
}

fn is_at_least(word_match: Option<WordMatch>, part: WordPart) -> bool {
    word_match.is_some_and(|word_match| word_match.part <= part)
}

//! Selecting one page of the matches, without sorting all of them.

use super::index::{LabelId, SearchIndex};
use super::matching::{EntryMatch, Rank};
use super::query::{SearchQuery, SortColumn, SortDirection};
use crate::rules::ChallengeRating;
use crate::strings;

/// Returns the indexes of the entries on the page that `query` asks for. Ties are in name order.
pub(super) fn select_page(
    index: &SearchIndex,
    matches: &[EntryMatch],
    query: &SearchQuery,
) -> Vec<usize> {
    let Some(column) = query.sort else {
        return select_by_key(matches, query, |entry_match| -> Rank { entry_match.rank });
    };
    let label_positions = compute_label_positions(index);
    let get_label_position = |label_id: Option<LabelId>| Some(label_positions[label_id? as usize]);
    select_by_key(matches, query, |entry_match| {
        let entry = &index.entries[entry_match.entry_index];
        let value = match column {
            SortColumn::Name => Some(entry_match.entry_index as i32),
            SortColumn::Game => get_label_position(entry.ruleset_id),
            SortColumn::Cr => entry.challenge_rating.map(ChallengeRating::to_sort_key),
            SortColumn::Type => get_label_position(entry.creature_type),
            SortColumn::Hp => entry.hit_points,
            SortColumn::Ac => entry.armor_class,
            SortColumn::Initiative => entry.initiative,
            SortColumn::Source => get_label_position(entry.source),
        };
        match (value, query.direction) {
            (Some(value), SortDirection::Ascending) => i64::from(value),
            (Some(value), SortDirection::Descending) => -i64::from(value),
            (None, _) => i64::MAX,
        }
    })
}

fn select_by_key<Key: Ord>(
    matches: &[EntryMatch],
    query: &SearchQuery,
    get_key: impl Fn(&EntryMatch) -> Key,
) -> Vec<usize> {
    if query.offset >= matches.len() {
        return Vec::new();
    }
    let mut keys = Vec::from_iter(
        matches
            .iter()
            .map(|found| (get_key(found), found.entry_index)),
    );
    keys.select_nth_unstable(query.offset);
    let mut page = &mut keys[query.offset..];
    let limit = query.limit.unwrap_or(SearchQuery::DEFAULT_LIMIT);
    if limit < page.len() {
        (page, _, _) = page.select_nth_unstable(limit);
    }
    page.sort_unstable();
    page.iter().map(|(_, entry_index)| *entry_index).collect()
}

/// Returns the position of each label in alphabetical order, by its id.
fn compute_label_positions(index: &SearchIndex) -> Vec<i32> {
    let mut label_ids = Vec::from_iter(0..index.labels.len());
    label_ids.sort_by_cached_key(|label_id| strings::fold_case(&index.labels[*label_id]));
    let mut positions = vec![0; label_ids.len()];
    for (position, label_id) in (0..).zip(label_ids) {
        positions[label_id] = position;
    }
    positions
}

//! Resolving a name to one item of the library or of a pack.

use std::iter;

use indexmap::IndexSet;
use strum::VariantArray;

use super::error::{Error, Result};
use super::item::{LibraryItem, LibraryItemRecord};
use super::loading::load_item;
use super::packs::{PackCache, PackId};
use super::plurals::list_singular_forms;
use super::reference::ItemReference;
use super::ruleset_family::{RulesetDistance, RulesetFamily};
use super::search::{NameMatches, find_name_matches};
use crate::creature::{Creature, LibraryContent};
use crate::encounter::{ErrorCode, Refusal};
use crate::rules::BuiltIn;
use crate::store::{Store, TableId};
use crate::strings;

/// Bounds the pairwise comparison of the items that a vague name matches.
const MAX_CANDIDATES: usize = 200;
const MAX_SUGGESTIONS: usize = 3;

/// Resolves names for one game, at one table or at none.
pub(crate) struct NameResolver<'a> {
    store: &'a Store,
    table_id: Option<TableId>,
    family: RulesetFamily<'a>,
    /// The packs in which a name is looked up. Any pack's creature is found by its reference.
    pack_ids: Vec<PackId>,
}

/// A creature, and the ruleset that it was saved for.
pub(crate) struct ResolvedCreature {
    pub creature: Creature,
    pub ruleset_id: String,
}

struct Candidate {
    reference: ItemReference,
    item: LibraryItem,
}

/// Of the candidates for a name, only those with the lowest value remain.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    is_other_game: bool,
    is_in_pack: bool,
    is_shared: bool,
    distance: RulesetDistance,
}

impl<'a> NameResolver<'a> {
    /// Creates a resolver that ignores other games' packs, and prefers the encounters of `table_id`.
    pub fn new(store: &'a Store, ruleset_id: &'a str, table_id: Option<TableId>) -> Self {
        let family = RulesetFamily::from_directory(&store.get_ruleset_directory(), ruleset_id);
        let mut pack_ids = PackId::VARIANTS.to_vec();
        pack_ids.retain(|pack_id| {
            family.measure_distance(pack_id.get_ruleset_id()) != RulesetDistance::OtherGame
        });
        Self {
            store,
            table_id,
            family,
            pack_ids,
        }
    }

    /// Creates a resolver that ignores nothing, and prefers the default game.
    pub fn for_any_game(store: &'a Store) -> Self {
        Self {
            pack_ids: PackId::VARIANTS.to_vec(),
            ..Self::new(store, BuiltIn::DEFAULT_RULESET_ID, None)
        }
    }

    /// Returns the item that `name` refers to.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if `name` matches no item or several.
    pub fn resolve_name(&self, name: &str) -> Result<LibraryItem> {
        let mut candidates = self.list_candidates(name)?;
        let get_precedence = |candidate: &Candidate| self.get_precedence(candidate);
        let Some(best_precedence) = candidates.iter().map(get_precedence).min() else {
            return Err(self.build_unknown_name_refusal(name)?.into());
        };
        candidates.retain(|candidate| get_precedence(candidate) == best_precedence);
        let chosen_candidate = match candidates.as_slice() {
            [only_candidate] => only_candidate,
            _ => find_superset_creature(&candidates)
                .ok_or_else(|| build_ambiguity_refusal(name, &candidates))?,
        };
        Ok(chosen_candidate.item.clone())
    }

    /// Like [`Self::resolve_name`], but refuses a party or an encounter.
    pub fn resolve_creature(&self, name: &str) -> Result<ResolvedCreature> {
        let item = self.resolve_name(name)?;
        match item.content {
            LibraryContent::Creature(creature) => Ok(ResolvedCreature {
                creature,
                ruleset_id: item.ruleset_id,
            }),
            LibraryContent::Group(group) => Err(Error::Refused(Refusal {
                code: ErrorCode::BadValue,
                message: format!(
                    "{} is a group of {}, not one creature",
                    group.name,
                    group.format_member_list()
                ),
            })),
        }
    }

    /// Lists, in alphabetical order, at most `limit` names that start with `prefix`.
    pub fn list_names(&self, prefix: &str, limit: usize) -> Result<Vec<String>> {
        let folded_prefix = strings::fold_case(prefix);
        let mut names = Vec::new();
        for saved_row in self
            .store
            .list_library_rows_by_prefix(&folded_prefix, limit)?
        {
            // The row stands for all items of its name, of which another may be visible.
            let candidates =
                self.list_saved_candidates(&saved_row.row.folded_name, self.table_id)?;
            let item = candidates.first().map(|candidate| &candidate.item);
            names.extend(item.map(|item| item.content.get_name().to_owned()));
        }
        for pack in PackCache::list_intact_packs(self.store, &self.pack_ids) {
            let creatures = pack.list_creatures().iter();
            let matches = creatures.filter(|entry| entry.folded_name.starts_with(&folded_prefix));
            names.extend(matches.map(|entry| entry.summary.name.clone()));
        }
        names.sort_by_cached_key(|name| strings::fold_case(name));
        names.dedup_by(|name, other| strings::equals_ignore_case(name, other));
        names.truncate(limit);
        Ok(names)
    }

    /// Returns the items that `name` may refer to. The first rule that matches applies: an `@`
    /// reference, the whole name, its singular, the whole name of another table's encounter, and
    /// finally a search for its words.
    fn list_candidates(&self, name: &str) -> Result<Vec<Candidate>> {
        if let Some(reference) = name.strip_prefix('@').and_then(|text| text.parse().ok()) {
            return self.load_candidates([reference]);
        }
        let folded_name = strings::fold_case(name);
        for form in iter::once(folded_name.clone()).chain(list_singular_forms(&folded_name)) {
            let mut candidates = self.list_saved_candidates(&form, self.table_id)?;
            if candidates.is_empty() {
                // A damaged item must not make its name mean another item.
                self.store.check_library_name(&form)?;
            }
            candidates.extend(self.list_pack_candidates(&form)?);
            if !candidates.is_empty() {
                return Ok(candidates);
            }
        }
        // A script can save an encounter at one table and start it at another.
        let candidates = self.list_saved_candidates(&folded_name, None)?;
        if !candidates.is_empty() {
            return Ok(candidates);
        }
        let matches = self.find_matches(name, &self.pack_ids)?;
        if matches.is_approximate {
            return Ok(Vec::new());
        }
        self.load_candidates(matches.items.iter().map(|item| item.reference))
    }

    /// With a `table_id`, the encounters of other tables are left out.
    fn list_saved_candidates(
        &self,
        folded_name: &str,
        table_id: Option<TableId>,
    ) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for saved_row in self.store.list_library_rows_by_name(folded_name)? {
            let table_ids = saved_row.row.table_id.zip(table_id);
            let is_of_other_table = table_ids.is_some_and(|(owner_id, id)| owner_id != id);
            if !is_of_other_table && !self.store.is_library_row_orphaned(&saved_row.row)? {
                let LibraryItemRecord { id, item } = LibraryItemRecord::decode_row(&saved_row)?;
                let reference = id.into();
                candidates.push(Candidate { reference, item });
            }
        }
        Ok(candidates)
    }

    fn list_pack_candidates(&self, folded_name: &str) -> Result<Vec<Candidate>> {
        let mut references = Vec::new();
        for pack in PackCache::list_intact_packs(self.store, &self.pack_ids) {
            let pack_id = pack.get_id();
            for (index, creature) in pack.list_creatures().iter().enumerate() {
                if creature.folded_name == folded_name {
                    references.push(ItemReference::Pack { pack_id, index });
                }
            }
        }
        self.load_candidates(references)
    }

    fn load_candidates(
        &self,
        references: impl IntoIterator<Item = ItemReference>,
    ) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for reference in references {
            match load_item(self.store, reference) {
                Ok(item) => candidates.push(Candidate { reference, item }),
                Err(Error::NotFound) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(candidates)
    }

    fn find_matches(&self, name: &str, pack_ids: &[PackId]) -> Result<NameMatches> {
        let matches = find_name_matches(self.store, name, self.table_id, pack_ids, MAX_CANDIDATES);
        Ok(matches?)
    }

    fn get_precedence(&self, candidate: &Candidate) -> Precedence {
        let distance = self.family.measure_distance(&candidate.item.ruleset_id);
        let is_of_this_table = self.table_id.is_some() && candidate.item.table_id == self.table_id;
        Precedence {
            is_other_game: distance == RulesetDistance::OtherGame && !is_of_this_table,
            is_in_pack: candidate.reference.get_pack_id().is_some(),
            is_shared: !is_of_this_table,
            distance,
        }
    }

    fn build_unknown_name_refusal(&self, name: &str) -> Result<Refusal> {
        let advice = self.format_unknown_name_advice(name)?;
        Ok(Refusal {
            code: ErrorCode::UnknownName,
            message: format!("the library has nothing called `{name}`{advice}"),
        })
    }

    fn format_unknown_name_advice(&self, name: &str) -> Result<String> {
        for &pack_id in &self.pack_ids {
            if let Err(damage) = PackCache::load_from_store(self.store, pack_id) {
                return Ok(format!(", and {damage}"));
            }
        }
        let matches = self.find_matches(name, PackId::VARIANTS)?;
        if let Some(item) = matches.items.first()
            && !matches.is_approximate
        {
            return Ok(format!(
                " for this game; `@{}` is the {} of another game's pack",
                item.reference, item.normalized_name
            ));
        }
        let matches = self.find_matches(name, &self.pack_ids)?;
        let names =
            IndexSet::<_>::from_iter(matches.items.iter().map(|item| &item.normalized_name));
        if names.is_empty() {
            return Ok("; to make a new one, write `add enemy NAME`".to_owned());
        }
        let suggestions = names.iter().take(MAX_SUGGESTIONS);
        let list = strings::format_list(suggestions.map(|name| format!("`{name}`")), "or");
        Ok(format!("; did you mean {list}?"))
    }
}

/// Returns the candidate of which all the others are subsets, if there is one.
///
/// A creature that is saved from a fight loses the keys that the fight's ruleset does not use, so
/// such a copy must not make the name of its original ambiguous.
fn find_superset_creature(candidates: &[Candidate]) -> Option<&Candidate> {
    candidates.iter().take(MAX_CANDIDATES).find(|superset| {
        let mut contents = candidates.iter().map(|candidate| &candidate.item.content);
        contents.all(|content| is_creature_subset(content, &superset.item.content))
    })
}

fn is_creature_subset(subset: &LibraryContent, superset: &LibraryContent) -> bool {
    match (subset, superset) {
        (LibraryContent::Creature(subset), LibraryContent::Creature(superset)) => {
            subset.is_subset_of(superset)
        }
        _ => false,
    }
}

fn build_ambiguity_refusal(name: &str, candidates: &[Candidate]) -> Refusal {
    let alternatives = strings::format_list(candidates.iter().map(format_candidate), "or");
    Refusal {
        code: ErrorCode::Ambiguous,
        message: format!("`{name}` could be {alternatives}"),
    }
}

/// Formats a candidate as "@12 (creature Goblin, bestiary.csv)".
fn format_candidate(Candidate { reference, item }: &Candidate) -> String {
    let kind = item.get_kind();
    let name = item.content.get_name();
    if reference.get_pack_id().is_some() {
        return format!("@{reference} ({name})");
    }
    let origin = if item.source.is_empty() {
        &item.ruleset_id
    } else {
        &item.source
    };
    format!("@{reference} ({kind} {name}, {origin})")
}

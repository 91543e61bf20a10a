//! Resolves a name, an abbreviation or a handle to a combatant.

use std::borrow::Cow;

use super::parser::CommandParser;
use crate::encounter::{Combatant, CombatantEdit, CombatantId, Encounter, Refusal, return_error};
use crate::rules::Side;
use crate::strings;
use crate::view::Audience;

/// The names that a token is compared with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NameScope {
    Combatants,
    /// A group's name resolves to its first visible member, which rolls for the group.
    CombatantsAndGroups,
}

/// A name under which a combatant can be addressed.
struct Candidate<'a> {
    combatant_id: CombatantId,
    name: &'a str,
    folded_name: Cow<'a, str>,
    /// The combatant's roll group, if groups are in scope.
    group: Option<&'a str>,
}

impl<'a> CommandParser<'a> {
    /// Resolves `token`, which is a name, an unambiguous abbreviation or a handle such as `@3`.
    ///
    /// # Errors
    ///
    /// Fails if `token` matches no visible combatant, or several.
    pub fn resolve_combatant(&self, token: &str) -> Result<CombatantId, Refusal> {
        self.build_name_resolver(NameScope::Combatants)
            .resolve_token(token)
    }

    /// Resolves `token` to a combatant, or to a member of the roll group that it names.
    pub(super) fn resolve_roller(&self, token: &str) -> Result<CombatantId, Refusal> {
        self.build_name_resolver(NameScope::CombatantsAndGroups)
            .resolve_token(token)
    }

    pub(super) fn resolve_names(
        &self,
        tokens: &[String],
        scope: NameScope,
    ) -> Result<Vec<CombatantId>, Refusal> {
        let resolver = self.build_name_resolver(scope);
        tokens
            .iter()
            .map(|token| resolver.resolve_token(token))
            .collect()
    }

    /// Resolves `tokens` up to the first that fails, and returns its error too.
    pub(super) fn resolve_leading_names(
        &self,
        tokens: &[String],
    ) -> (Vec<CombatantId>, Option<Refusal>) {
        let resolver = self.build_name_resolver(NameScope::Combatants);
        let mut combatant_ids = Vec::new();
        for token in tokens {
            match resolver.resolve_token(token) {
                Ok(combatant_id) => combatant_ids.push(combatant_id),
                Err(error) => return (combatant_ids, Some(error)),
            }
        }
        (combatant_ids, None)
    }

    /// Resolves `text` as one name, or else as several that are separated by commas.
    pub(super) fn resolve_name_list(&self, text: &str) -> Result<Vec<CombatantId>, Refusal> {
        let resolver = self.build_name_resolver(NameScope::Combatants);
        match resolver.resolve_token(text) {
            Ok(combatant_id) => Ok(vec![combatant_id]),
            Err(_) => text
                .split(',')
                .map(|name| resolver.resolve_token(name))
                .collect(),
        }
    }

    /// Replaces the name of each `owner=` in `edits` with the id that it resolves to.
    pub(super) fn resolve_owners(
        &self,
        mut edits: Vec<CombatantEdit>,
    ) -> Result<Vec<CombatantEdit>, Refusal> {
        for edit in &mut edits {
            if let CombatantEdit::OwnerNamed(name) = edit {
                *edit = CombatantEdit::Owner(Some(self.resolve_combatant(name)?));
            }
        }
        Ok(edits)
    }

    fn build_name_resolver(&self, scope: NameScope) -> NameResolver<'a> {
        let combatants: Vec<_> = self.list_visible_combatants().collect();
        let mut candidates = Vec::with_capacity(combatants.len());
        let mut alias_candidates = Vec::new();
        let mut group_candidates = Vec::new();
        for &(combatant_id, combatant) in &combatants {
            let group = match scope {
                NameScope::Combatants => None,
                NameScope::CombatantsAndGroups => self.encounter.get_roll_group(combatant_id),
            };
            let public_name = combatant.get_public_name();
            if *public_name != *combatant.name {
                let candidate = Candidate {
                    combatant_id,
                    name: public_name,
                    folded_name: Cow::Owned(strings::fold_case(public_name)),
                    group: None,
                };
                if self.audience == Audience::Table {
                    // The name of its group can give a disguised NPC away too.
                    candidates.push(candidate);
                    continue;
                }
                alias_candidates.push(candidate);
            }
            let folded_name = Cow::Borrowed(&**combatant.get_folded_name());
            candidates.push(Candidate {
                combatant_id,
                name: &combatant.name,
                folded_name,
                group,
            });
            if let Some(name) = group {
                let folded_name = Cow::Owned(strings::fold_case(name));
                group_candidates.push(Candidate {
                    combatant_id,
                    name,
                    folded_name,
                    group,
                });
            }
        }
        candidates.append(&mut group_candidates);
        NameResolver {
            encounter: self.encounter,
            audience: self.audience,
            combatants,
            candidates,
            alias_candidates,
        }
    }
}

/// The names that one command can use. It is built once, however many names the command has.
struct NameResolver<'a> {
    encounter: &'a Encounter,
    audience: Audience,
    combatants: Vec<(CombatantId, &'a Combatant)>,
    /// The names of the combatants, then the names of their groups.
    candidates: Vec<Candidate<'a>>,
    /// The aliases by which the GM can name a combatant, if no candidate matches.
    alias_candidates: Vec<Candidate<'a>>,
}

impl NameResolver<'_> {
    fn resolve_token(&self, token: &str) -> Result<CombatantId, Refusal> {
        if let Some(handle) = token.strip_prefix('@') {
            return self.resolve_handle(handle);
        }
        let token = token.trim();
        let folded_token = strings::fold_case(token);
        for candidates in [&self.candidates, &self.alias_candidates] {
            if let Some(combatant_id) = self.find_exact_match(candidates, &folded_token) {
                return Ok(combatant_id);
            }
            if let Some(combatant_id) = resolve_abbreviation(candidates, token, &folded_token)? {
                return Ok(combatant_id);
            }
        }
        let candidates = self.candidates.iter().chain(&self.alias_candidates);
        let suggestions =
            strings::format_suggestions(token, candidates.map(|candidate| candidate.name));
        return_error!(
            UnknownName,
            "nobody in the fight is called `{token}`{suggestions}"
        )
    }

    /// An NPC can have a PC's name as its alias. A player who types that name means the PC.
    fn find_exact_match(
        &self,
        candidates: &[Candidate<'_>],
        folded_token: &str,
    ) -> Option<CombatantId> {
        let mut matching_ids = candidates
            .iter()
            .filter(|candidate| candidate.folded_name == folded_token)
            .map(|candidate| candidate.combatant_id);
        match self.audience {
            Audience::Gm => matching_ids.next(),
            Audience::Table => {
                matching_ids.min_by_key(|&id| self.encounter.get_combatant(id).side != Side::Pc)
            }
        }
    }

    fn resolve_handle(&self, handle: &str) -> Result<CombatantId, Refusal> {
        if let Ok(handle) = handle.parse() {
            for &(combatant_id, combatant) in &self.combatants {
                if combatant.has_handle(handle) {
                    return Ok(combatant_id);
                }
            }
        }
        return_error!(UnknownName, "that combatant is no longer in the fight")
    }
}

/// Returns `None` if `token` abbreviates none of `candidates`.
fn resolve_abbreviation(
    candidates: &[Candidate<'_>],
    token: &str,
    folded_token: &str,
) -> Result<Option<CombatantId>, Refusal> {
    let matches: Vec<&Candidate<'_>> = candidates
        .iter()
        .filter(|candidate| is_abbreviation(folded_token, &candidate.folded_name))
        .collect();
    let Some(first) = matches.first() else {
        return Ok(None);
    };
    // The members of a group share one roll, so matching several of them is not ambiguous.
    let is_unambiguous = matches.iter().all(|candidate| match first.group {
        Some(_) => candidate.group == first.group,
        None => candidate.combatant_id == first.combatant_id,
    });
    if is_unambiguous {
        return Ok(Some(first.combatant_id));
    }
    let mut names: Vec<&str> = matches.iter().map(|candidate| candidate.name).collect();
    names.dedup();
    return_error!(
        Ambiguous,
        "`{token}` could be {}",
        strings::format_list(names, "or")
    )
}

/// Returns whether `token` is a prefix of `name`, or a prefix plus its number (`g1` for
/// `goblin 1`). Numbers must match in full. Both arguments must be case-folded.
pub(crate) fn is_abbreviation(token: &str, name: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    if token.is_empty() {
        return false;
    }
    if let Some(remainder) = name.strip_prefix(token) {
        let splits_number = token.ends_with(is_digit) && remainder.starts_with(is_digit);
        return !splits_number;
    }
    let Some((base_name, name_number)) = name.rsplit_once(' ') else {
        return false;
    };
    let (prefix, token_number) = token.split_at(token.trim_end_matches(is_digit).len());
    let prefix = prefix.trim_end();
    !prefix.is_empty() && token_number == name_number && base_name.starts_with(prefix)
}

#[cfg(test)]
mod tests {
    use super::is_abbreviation;

    #[test]
    fn numbers_must_match_in_full() {
        for token in ["gob", "g1", "gob 1", "goblin1"] {
            assert!(is_abbreviation(token, "goblin 1"), "{token}");
        }
        for token in ["goblin 1", "g1", "g0", "10"] {
            assert!(!is_abbreviation(token, "goblin 10"), "{token}");
        }
    }
}

//! What the GM corrects in a file of creatures before it is saved.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::creature::{Creature, CreatureGroup, GroupMember};
use crate::encounter::{Refusal, return_error};
use crate::import::ImportResult;
use crate::library::{ConflictPolicy, validate_display_name};
use crate::limits::MAX_COMBATANTS;
use crate::rules::Side;
use crate::strings;

/// The corrections to one file.
#[derive(Debug, Clone, Default)]
pub struct ImportChoices {
    /// The side of every creature that has no edit of its own. Events keep theirs.
    pub side: Option<Side>,
    /// The name of a party to make of the PCs. In a file that has none, and unless `side` is
    /// given, every creature becomes one.
    pub party_name: Option<String>,
    /// The choice for every taken name whose item has no edit of its own.
    pub policy: Option<ConflictPolicy>,
    pub edits: Vec<ItemEdit>,
}

/// The corrections to one item.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemEdit {
    pub item: ItemSelector,
    pub name: Option<String>,
    pub side: Option<Side>,
    #[serde(rename = "on_conflict")]
    pub policy: Option<ConflictPolicy>,
}

/// Selects among the items of a file: its creatures, then its encounters, then the party.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ItemSelector {
    Index(usize),
    /// Every item that has this name in the file.
    Name(String),
}

impl ItemEdit {
    /// Creates an edit that changes nothing in the items called `name`.
    pub fn for_name(name: &str) -> Self {
        Self {
            item: ItemSelector::Name(name.to_owned()),
            name: None,
            side: None,
            policy: None,
        }
    }
}

/// What [`ImportChoices::apply_to`] adds to a file.
#[derive(Debug)]
pub(super) struct AppliedChoices {
    pub party: Option<CreatureGroup>,
    pub policies: ConflictPolicies,
}

/// The choice for each item whose name may be taken.
#[derive(Debug, Default)]
pub(super) struct ConflictPolicies {
    default_policy: Option<ConflictPolicy>,
    policies_by_index: FxHashMap<usize, ConflictPolicy>,
}

impl ConflictPolicies {
    pub fn get_policy(&self, item_index: usize) -> Option<ConflictPolicy> {
        let own_policy = self.policies_by_index.get(&item_index).copied();
        own_policy.or(self.default_policy)
    }
}

impl ImportChoices {
    /// Changes the names and sides in `file`.
    pub(super) fn apply_to(&self, file: &mut ImportResult) -> Result<AppliedChoices, Refusal> {
        let indexed_edits = self.resolve_selectors(file)?;
        if let Some(side) = self.find_common_side(file) {
            for creature in &mut file.creatures {
                if creature.side != Side::Event {
                    change_side(creature, side)?;
                }
            }
        }
        let mut policies = ConflictPolicies {
            default_policy: self.policy,
            ..ConflictPolicies::default()
        };
        for (index, edit) in indexed_edits {
            apply_edit(file, index, edit)?;
            policies
                .policies_by_index
                .extend(edit.policy.map(|policy| (index, policy)));
        }
        let party = match &self.party_name {
            Some(name) => Some(build_party(name, &file.creatures)?),
            None => None,
        };
        Ok(AppliedChoices { party, policies })
    }

    fn find_common_side(&self, file: &ImportResult) -> Option<Side> {
        let has_pc = file
            .creatures
            .iter()
            .any(|creature| creature.side == Side::Pc)
            || self.edits.iter().any(|edit| edit.side == Some(Side::Pc));
        let needs_pcs = self.party_name.is_some() && !has_pc;
        self.side.or(needs_pcs.then_some(Side::Pc))
    }

    /// Pairs each edit with the index of every item that it selects.
    fn resolve_selectors(&self, file: &ImportResult) -> Result<Vec<(usize, &ItemEdit)>, Refusal> {
        let creature_names = file.creatures.iter().map(|creature| creature.name.as_str());
        let encounter_names = file.encounters.iter().map(|group| group.name.as_str());
        let names: Vec<&str> = creature_names.chain(encounter_names).collect();
        let mut indexed_edits = Vec::new();
        for edit in &self.edits {
            match &edit.item {
                // The party's index stays valid while the preview's field for its name is empty.
                ItemSelector::Index(index) if *index <= names.len() => {
                    indexed_edits.push((*index, edit));
                }
                ItemSelector::Index(index) => {
                    return_error!(UnknownName, "the file has no item {index}");
                }
                ItemSelector::Name(name) => {
                    let edit_count = indexed_edits.len();
                    for (index, other_name) in names.iter().enumerate() {
                        if strings::equals_ignore_case(name, other_name) {
                            indexed_edits.push((index, edit));
                        }
                    }
                    if indexed_edits.len() == edit_count {
                        let suggestions = strings::format_suggestions(name, names.iter().copied());
                        return_error!(UnknownName, "the file has no `{name}`{suggestions}");
                    }
                }
            }
        }
        Ok(indexed_edits)
    }
}

fn apply_edit(file: &mut ImportResult, index: usize, edit: &ItemEdit) -> Result<(), Refusal> {
    let new_name = edit
        .name
        .as_deref()
        .map(validate_display_name)
        .transpose()?;
    let name = if let Some(creature) = file.creatures.get_mut(index) {
        if let Some(side) = edit.side {
            change_side(creature, side)?;
        }
        &mut creature.name
    } else if edit.side.is_some() {
        return_error!(
            BadValue,
            "only a creature has a side, not a party or an encounter"
        );
    } else if let Some(encounter) = file.encounters.get_mut(index - file.creatures.len()) {
        &mut encounter.name
    } else if new_name.is_some() {
        return_error!(UnknownName, "the file has no item {index} to rename");
    } else {
        return Ok(());
    };
    if let Some(new_name) = new_name {
        new_name.clone_into(name);
    }
    Ok(())
}

fn change_side(creature: &mut Creature, side: Side) -> Result<(), Refusal> {
    if (side == Side::Event) != (creature.side == Side::Event) {
        return_error!(
            BadValue,
            "a creature cannot become an event, nor an event a creature"
        );
    }
    creature.side = side;
    if side == Side::Pc {
        // A fight would refuse a PC that has any of these.
        let stat_block = &mut creature.stat_block;
        stat_block.group = None;
        stat_block.owner = None;
        stat_block.alias = None;
        stat_block.expires = None;
    }
    Ok(())
}

fn build_party(name: &str, creatures: &[Creature]) -> Result<CreatureGroup, Refusal> {
    let name = validate_display_name(name)?;
    let mut folded_names = FxHashSet::default();
    let mut members = Vec::new();
    for creature in creatures
        .iter()
        .filter(|creature| creature.side == Side::Pc)
    {
        if !folded_names.insert(strings::fold_case(&creature.name)) {
            return_error!(
                NameTaken,
                "{name} would have two PCs called {}",
                creature.name
            );
        }
        if members.len() == MAX_COMBATANTS {
            return_error!(Limit, "a party has at most {MAX_COMBATANTS} members");
        }
        members.push(GroupMember {
            creature: creature.clone(),
            copies: None,
        });
    }
    if members.is_empty() {
        return_error!(BadValue, "there is no PC to put in {name}");
    }
    Ok(CreatureGroup {
        name: name.to_owned(),
        members,
    })
}

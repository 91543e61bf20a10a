//! The change that one command made to each tracked field of an encounter.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::creature::Details;
use crate::encounter::combat::activity::CombatantActivity;
use crate::encounter::combat::check::PendingCheck;
use crate::encounter::combat::counter_usage::CounterUsage;
use crate::encounter::combat::effect::Effect;
use crate::encounter::combat::health::Health;
use crate::encounter::ids::{CombatantId, DetailsId, TurnSlotId};
use crate::encounter::initiative::cursor::TurnCursor;
use crate::encounter::initiative::drawn_card::DrawnCard;
use crate::encounter::initiative::entry::InitiativeEntry;
use crate::encounter::initiative::turn_state::TurnState;
use crate::encounter::metadata::{EncounterMetadata, HoldStatistics};
use crate::encounter::roster::combatant::Combatant;
use crate::encounter::settings::Settings;
use crate::encounter::tracking::{ListChange, ListPatch, MapChange, ValueChange};
use crate::limits::MAX_NAME_CHARS;
use crate::strings::is_default;

/// The patch is flat, so that state can move between the parts of an encounter without a migration.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::encounter) struct Patch {
    #[serde(skip_serializing_if = "is_default")]
    pub settings: ValueChange<Settings>,
    #[serde(rename = "clock", skip_serializing_if = "is_default")]
    pub cursor: ValueChange<TurnCursor>,
    #[serde(rename = "marks", skip_serializing_if = "is_default")]
    pub metadata: ValueChange<EncounterMetadata>,
    #[serde(rename = "holding_habit", skip_serializing_if = "is_default")]
    pub hold_statistics: ValueChange<HoldStatistics>,
    #[serde(rename = "order", skip_serializing_if = "is_default")]
    pub round_order: ListChange<TurnSlotId>,
    #[serde(rename = "standing", skip_serializing_if = "is_default")]
    pub base_order: ListChange<TurnSlotId>,
    #[serde(skip_serializing_if = "is_default")]
    pub combatants: MapChange<CombatantId, Arc<Combatant>>,
    #[serde(skip_serializing_if = "is_default")]
    pub health: MapChange<CombatantId, Health>,
    #[serde(rename = "tallies", skip_serializing_if = "is_default")]
    pub activities: MapChange<CombatantId, CombatantActivity>,
    #[serde(skip_serializing_if = "is_default")]
    pub effects: MapChange<CombatantId, Vec<Effect>>,
    #[serde(skip_serializing_if = "is_default")]
    pub checks: MapChange<CombatantId, Vec<PendingCheck>>,
    #[serde(rename = "counters", skip_serializing_if = "is_default")]
    pub counter_usages: MapChange<CombatantId, Vec<CounterUsage>>,
    #[serde(rename = "places", skip_serializing_if = "is_default")]
    pub initiative_entries: MapChange<TurnSlotId, Arc<InitiativeEntry>>,
    #[serde(rename = "turns", skip_serializing_if = "is_default")]
    pub turn_states: MapChange<TurnSlotId, TurnState>,
    #[serde(rename = "drawn", skip_serializing_if = "is_default")]
    pub drawn_cards: ListChange<DrawnCard>,
    #[serde(rename = "names", skip_serializing_if = "is_default")]
    pub name_counters: MapChange<String, u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub details: MapChange<DetailsId, Arc<Details>>,
}

impl Patch {
    /// Estimates the heap memory of the patch. Its single values are small, and are not counted.
    pub(super) fn estimate_size(&self) -> usize {
        let estimate_effects =
            |effects: &Vec<Effect>| effects.iter().map(Effect::estimate_size).sum();
        estimate_list_size(&self.round_order)
            + estimate_list_size(&self.base_order)
            + estimate_list_size(&self.drawn_cards)
            + estimate_map_size(&self.combatants, |combatant| combatant.estimate_size())
            + estimate_map_size(&self.details, |details| details.estimate_size())
            + estimate_map_size(&self.health, |_| 0)
            + estimate_map_size(&self.activities, |activity| {
                activity
                    .readied
                    .as_ref()
                    .map_or(0, |action| action.note.len())
            })
            + estimate_map_size(&self.effects, estimate_effects)
            + estimate_map_size(&self.checks, |checks| {
                checks.iter().map(PendingCheck::estimate_size).sum()
            })
            + estimate_map_size(&self.counter_usages, |usages| {
                usages.len() * (size_of::<CounterUsage>() + MAX_NAME_CHARS)
            })
            + estimate_map_size(&self.initiative_entries, |entry| entry.estimate_size())
            + estimate_map_size(&self.turn_states, |_| 0)
            + estimate_map_size(&self.name_counters, |_| MAX_NAME_CHARS)
    }
}

fn estimate_list_size<T>(change: &ListChange<T>) -> usize {
    match change.as_deref() {
        Some(ListPatch::Splice { new_items, .. }) => size_of_val(new_items.as_slice()),
        Some(ListPatch::Shift { .. }) | None => 0,
    }
}

/// `estimate_heap_size` gives the memory that a value owns outside the map.
fn estimate_map_size<K, V>(entries: &[(K, V)], estimate_heap_size: impl Fn(&V) -> usize) -> usize {
    size_of_val(entries)
        + entries
            .iter()
            .map(|(_, value)| estimate_heap_size(value))
            .sum::<usize>()
}

/// State that reads and writes its own fields of a [`Patch`].
pub(in crate::encounter) trait Patchable {
    /// Writes into `patch` the changes that revert all edits since the last call.
    fn take_changes(&mut self, patch: &mut Patch);

    /// Applies the changes in `patch`, and replaces them with their inverses.
    fn swap_changes(&mut self, patch: &mut Patch);

    /// Writes into `patch` the changes that build this state from an empty one.
    fn write_state(&self, patch: &mut Patch);
}

/// Implements [`Patchable`] for a struct whose tracked fields have the names of the patch's fields.
///
/// The struct is destructured without `..`, so a field that is not listed fails to compile.
macro_rules! impl_patchable {
    ($type:ty {
        tracked: [$($field:ident),*]
        $(, parts: [$($part:ident),*], unsaved: [$($unsaved:ident),*])?
    }) => {
        const _: () = {
            use $crate::encounter::format::patch::{Patch, Patchable};
            use $crate::encounter::tracking::TrackChanges;

            impl Patchable for $type {
                fn take_changes(&mut self, patch: &mut Patch) {
                    let Self { $($field,)* $($($part,)* $($unsaved: _,)*)? } = self;
                    $(patch.$field = $field.take_change();)*
                    $($($part.take_changes(patch);)*)?
                }

                fn swap_changes(&mut self, patch: &mut Patch) {
                    $(self.$field.swap_change(&mut patch.$field);)*
                    $($(self.$part.swap_changes(patch);)*)?
                }

                fn write_state(&self, patch: &mut Patch) {
                    $(patch.$field = self.$field.to_change();)*
                    $($(self.$part.write_state(patch);)*)?
                }
            }
        };
    };
}
pub(in crate::encounter) use impl_patchable;

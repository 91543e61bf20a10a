//! Reducing an encounter to the participants whose positions are independent.

use rustc_hash::FxHashMap;

use super::error::OddsError;
use crate::dice::Roll;
use crate::encounter::{
    CombatantId, Encounter, ExtraTurn, InitiativeCount, MoveReason, OrderKey, Tiebreak, TurnSlotId,
};
use crate::limits::MAX_COMBATANTS;
use crate::rules::{InitiativeMethod, InitiativeProfile, RollOff, Side};

/// The turn order to calculate the odds of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// The current order, in which the rolls that have been made are fixed.
    Now,
    /// A new order, for which everyone rolls again.
    Fresh,
}

/// A participant's count before any tie is broken.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum InitialCount {
    Fixed(OrderKey),
    Roll(Roll),
}

/// Everything that determines a participant's position. Equal keys have equal distributions.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ParticipantKey {
    pub initial_count: InitialCount,
    /// The key for each enabled tie step.
    pub tie_keys: Vec<i32>,
    /// The roll-offs and choices that have already been made.
    pub tiebreaks: Vec<Tiebreak>,
    /// The dice for any further roll-off.
    pub roll_off: Option<Roll>,
}

/// A combatant or a group that shares one roll, with their companions. They go consecutively.
pub(super) struct Participant {
    pub key: ParticipantKey,
    /// Indices into [`OddsModel::names`], in turn order.
    pub members: Vec<usize>,
}

pub(super) struct OddsModel<'a> {
    pub encounter: &'a Encounter,
    /// The included combatants, in the order added.
    pub combatant_ids: Vec<CombatantId>,
    /// Their names, and an empty one for a hypothetical character.
    pub names: Vec<&'a str>,
    pub participants: Vec<Participant>,
}

impl<'a> OddsModel<'a> {
    /// Builds the model of the combatants that are in the fight and that `is_included` accepts.
    pub fn from_encounter(
        encounter: &'a Encounter,
        moment: Moment,
        is_included: impl Fn(CombatantId) -> bool,
    ) -> Result<Self, OddsError> {
        check_independent_counts(encounter)?;
        let mut combatant_ids = Vec::new();
        for (id, combatant) in encounter.list_combatants() {
            if combatant.side != Side::Event && !encounter.is_out(id) && is_included(id) {
                combatant_ids.push(id);
            }
        }
        if combatant_ids.len() > MAX_COMBATANTS {
            return Err(OddsError::TooLarge);
        }
        combatant_ids.sort_unstable();

        let participants = if moment == Moment::Now && is_order_fixed(encounter, &combatant_ids) {
            list_participants_from_order(encounter, &combatant_ids)?
        } else {
            list_participants_from_counts(encounter, &combatant_ids, moment)?
        };
        Ok(Self {
            encounter,
            names: combatant_ids
                .iter()
                .map(|&id| encounter.get_name(id))
                .collect(),
            combatant_ids,
            participants,
        })
    }

    /// Appends a nameless character that is not in the encounter.
    pub fn add_hypothetical_character(
        &mut self,
        profile: &InitiativeProfile,
    ) -> Result<(), OddsError> {
        self.participants.push(Participant {
            key: build_fresh_key(self.encounter, "this character", profile)?,
            members: vec![self.names.len()],
        });
        self.names.push("");
        Ok(())
    }
}

fn check_independent_counts(encounter: &Encounter) -> Result<(), OddsError> {
    let ruleset = encounter.get_rules();
    if !encounter.follows_order() {
        let reason = format!("in {}, people pick who goes next", ruleset.get_name());
        return Err(OddsError::Inexact(reason));
    }
    if ruleset.get_deck().is_some() {
        let reason = "cards that are drawn from one deck depend on each other";
        return Err(OddsError::Inexact(reason.into()));
    }
    Ok(())
}

/// Returns whether the stored order, and not the counts, determines the positions.
fn is_order_fixed(encounter: &Encounter, combatant_ids: &[CombatantId]) -> bool {
    let was_moved = |slot: TurnSlotId| {
        let lasting_move = encounter.get_initiative_entry(slot).move_reason;
        matches!(lasting_move, Some(MoveReason::ByGm { .. }))
            || encounter.get_turn_state(slot).move_reason.is_some()
    };
    encounter.is_order_set() || combatant_ids.iter().any(|&id| was_moved(id.into()))
}

/// Builds one participant for each roll, with its count or the dice for it.
fn list_participants_from_counts(
    encounter: &Encounter,
    combatant_ids: &[CombatantId],
    moment: Moment,
) -> Result<Vec<Participant>, OddsError> {
    let mut participants: Vec<Participant> = Vec::new();
    let mut participant_index_by_group: FxHashMap<&str, usize> = FxHashMap::default();
    let mut companions_by_owner: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (name_index, &id) in combatant_ids.iter().enumerate() {
        if let Some(owner_id) = find_followed_owner(encounter, id, moment)
            && let Ok(owner_index) = combatant_ids.binary_search(&owner_id)
        {
            check_single_roll(encounter, id)?;
            companions_by_owner
                .entry(owner_index)
                .or_default()
                .push(name_index);
            continue;
        }
        if let Some(group) = encounter.get_roll_group(id) {
            if let Some(&participant_index) = participant_index_by_group.get(group) {
                participants[participant_index].members.push(name_index);
                continue;
            }
            participant_index_by_group.insert(group, participants.len());
        }
        participants.push(Participant {
            key: build_combatant_key(encounter, id, moment)?,
            members: vec![name_index],
        });
    }
    for participant in &mut participants {
        for name_index in std::mem::take(&mut participant.members) {
            participant.members.push(name_index);
            participant
                .members
                .extend(companions_by_owner.remove(&name_index).unwrap_or_default());
        }
    }
    Ok(participants)
}

/// Returns the owner whose count a companion takes, unless the companion has one of its own.
fn find_followed_owner(
    encounter: &Encounter,
    combatant_id: CombatantId,
    moment: Moment,
) -> Option<CombatantId> {
    let owner_id = match moment {
        Moment::Now => encounter.find_owner_slot(combatant_id.into())?.combatant_id,
        Moment::Fresh => encounter.get_combatant(combatant_id).owner_id?,
    };
    // Only a corrupt save has an owner that is itself a companion.
    encounter
        .find_combatant(owner_id)?
        .owner_id
        .is_none()
        .then_some(owner_id)
}

/// Builds participants with fixed ranks from the stored order. Only open ties remain random.
///
/// `combatant_ids` must be sorted.
fn list_participants_from_order(
    encounter: &Encounter,
    combatant_ids: &[CombatantId],
) -> Result<Vec<Participant>, OddsError> {
    if !encounter.list_pending_rolls().is_empty() {
        let reason = "a roll is owed in an order that is already set or changed by hand; \
                      ask for a fresh order";
        return Err(OddsError::Inexact(reason.into()));
    }
    let mut participants: Vec<Participant> = Vec::new();
    let mut rank = 0;
    let mut previous_slot = None;
    for &slot in encounter
        .get_order()
        .iter()
        .filter(|slot| slot.turn_index == 0)
    {
        let Ok(name_index) = combatant_ids.binary_search(&slot.combatant_id) else {
            continue;
        };
        let owner_id = find_followed_owner(encounter, slot.combatant_id, Moment::Now);
        if previous_slot.is_some_and(|previous: TurnSlotId| Some(previous.combatant_id) == owner_id)
            && let Some(owner) = participants.last_mut()
        {
            owner.members.push(name_index);
            continue;
        }
        if !previous_slot.is_some_and(|previous| is_random_tie(encounter, previous, slot)) {
            rank += 1;
        }
        if previous_slot.is_some_and(|previous| has_shared_roll(encounter, previous, slot))
            && let Some(group) = participants.last_mut()
        {
            group.members.push(name_index);
        } else {
            participants.push(Participant {
                key: build_rank_key(rank),
                members: vec![name_index],
            });
        }
        previous_slot = Some(slot);
    }
    Ok(participants)
}

/// Returns whether two slots are in an open tie that no move has settled.
fn is_random_tie(encounter: &Encounter, first: TurnSlotId, second: TurnSlotId) -> bool {
    let is_unmoved = |slot| {
        encounter.get_initiative_entry(slot).move_reason.is_none()
            && encounter.get_turn_state(slot).move_reason.is_none()
    };
    encounter.is_open_tie(first, second) && is_unmoved(first) && is_unmoved(second)
}

fn has_shared_roll(encounter: &Encounter, first: TurnSlotId, second: TurnSlotId) -> bool {
    let first_entry = encounter.get_initiative_entry(first);
    first_entry.shares_roll_with(encounter.get_initiative_entry(second))
}

fn build_rank_key(rank: i64) -> ParticipantKey {
    ParticipantKey {
        initial_count: InitialCount::Fixed(OrderKey::At(rank)),
        tie_keys: Vec::new(),
        tiebreaks: Vec::new(),
        roll_off: None,
    }
}

fn build_combatant_key(
    encounter: &Encounter,
    combatant_id: CombatantId,
    moment: Moment,
) -> Result<ParticipantKey, OddsError> {
    let combatant = encounter.get_combatant(combatant_id);
    let profile = &combatant.profile;
    check_single_roll(encounter, combatant_id)?;
    let entry = encounter.get_initiative_entry(combatant_id.into());
    match entry.count {
        Some(count) if moment == Moment::Now => Ok(ParticipantKey {
            tiebreaks: entry.tiebreaks.clone(),
            ..build_fixed_key(encounter, count, &entry.tie_keys, &profile.method)
        }),
        _ => build_fresh_key(encounter, &combatant.name, profile),
    }
}

fn check_single_roll(encounter: &Encounter, combatant_id: CombatantId) -> Result<(), OddsError> {
    let combatant = encounter.get_combatant(combatant_id);
    if matches!(combatant.profile.method, InitiativeMethod::Roll(_))
        && combatant.extra_turns.contains(&ExtraTurn::Own)
    {
        let name = &combatant.name;
        let reason = format!("{name} rolls for each of several turns, so it has no one place");
        return Err(OddsError::Inexact(reason));
    }
    Ok(())
}

/// Builds the key of a character that has no count yet. `name` is used only in errors.
fn build_fresh_key(
    encounter: &Encounter,
    name: &str,
    profile: &InitiativeProfile,
) -> Result<ParticipantKey, OddsError> {
    let method = &profile.method;
    let count = match method {
        InitiativeMethod::Roll(roll) => {
            return Ok(ParticipantKey {
                initial_count: InitialCount::Roll(roll.clone()),
                tie_keys: select_enabled_tie_keys(encounter, None, &profile.tie_keys),
                tiebreaks: Vec::new(),
                roll_off: find_roll_off(encounter, method),
            });
        }
        InitiativeMethod::Fixed(count) | InitiativeMethod::Taken(count) => {
            InitiativeCount::At(*count)
        }
        InitiativeMethod::FixedPosition(position) => (*position).into(),
        InitiativeMethod::Blocked(reason) => {
            return Err(OddsError::Inexact(format!("{name} {reason}")));
        }
        InitiativeMethod::Unordered | InitiativeMethod::Draw(_) => {
            return Err(OddsError::Inexact(format!("{name} has no count")));
        }
    };
    Ok(build_fixed_key(encounter, count, &profile.tie_keys, method))
}

fn build_fixed_key(
    encounter: &Encounter,
    count: InitiativeCount,
    tie_keys: &[i32],
    method: &InitiativeMethod,
) -> ParticipantKey {
    let roll_off = match count {
        InitiativeCount::At(_) => find_roll_off(encounter, method),
        InitiativeCount::First | InitiativeCount::Last => None,
    };
    ParticipantKey {
        initial_count: InitialCount::Fixed(encounter.to_order_key(Some(count))),
        tie_keys: select_enabled_tie_keys(encounter, Some(count), tie_keys),
        tiebreaks: Vec::new(),
        roll_off,
    }
}

/// Returns the `tie_keys` of the steps that apply on `count`, which is `None` if not yet rolled.
fn select_enabled_tie_keys(
    encounter: &Encounter,
    count: Option<InitiativeCount>,
    tie_keys: &[i32],
) -> Vec<i32> {
    encounter
        .list_tie_steps(count)
        .filter_map(|(step_index, _)| tie_keys.get(step_index).copied())
        .collect()
}

/// Returns the dice with which a character that uses `method` rolls off a tie.
fn find_roll_off(encounter: &Encounter, method: &InitiativeMethod) -> Option<Roll> {
    match (&encounter.get_rules().ties.roll_off, method) {
        (Some(RollOff::Dice(roll)), _) | (Some(RollOff::Again), InitiativeMethod::Roll(roll)) => {
            Some(roll.clone())
        }
        _ => None,
    }
}

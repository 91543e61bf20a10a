//! Decides which commands a player may give. No refusal reveals more than the table's view does.
//!
//! A command is judged on the public state first, so it gets the refusal that it would get without
//! hidden combatants. If only the real state rejects it, the player must wait for the GM.

use std::borrow::Cow;

use super::audience::{Audience, is_playable, list_playable_ids};

use super::pending_rolls::{can_resolve_roll, list_visible_pending_rolls};
use crate::encounter::{
    CombatantEdit, CombatantId, Command, DamageRequest, EffectDuration, Encounter, LowerTarget,
    Phase, Refusal, Visibility, return_error,
};

use crate::rules::schema::TurnSelection;

/// Checks `command` from the player who has claimed `claimed_ids`. Returns the command to apply,
/// which is restricted to that player's characters and to what it can see.
///
/// # Errors
///
/// Fails with `Forbidden` if the command is not that player's to give, and with `GmNotReady` if
/// the true answer would reveal a hidden combatant or a secret order.
pub fn authorize_command(
    encounter: &Encounter,
    claimed_ids: &[CombatantId],
    mut command: Command,
) -> Result<Command, Refusal> {
    let public_state = encounter.to_public_state();
    let authorizer = Authorizer {
        encounter: &public_state,
        character_ids: list_playable_ids(&public_state, claimed_ids),
    };
    let scope = authorizer.check_command(&command)?;
    authorizer.restrict_command(&mut command);
    if matches!(public_state, Cow::Borrowed(_)) {
        return Ok(command);
    }

    let is_turn_command = scope == CommandScope::Turn;
    if let Err(refusal) = public_state.check_command(&command) {
        if is_turn_command && public_state.is_secret() && public_state.get_phase() == Phase::Turn {
            return refuse_without_reason();
        }
        return Err(refusal);
    }
    let must_wait = is_turn_command && encounter.is_waiting_for_gm(&public_state);
    if must_wait || encounter.check_command(&command).is_err() {
        return refuse_without_reason();
    }
    Ok(command)
}

/// What the result of a command depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum CommandScope {
    /// The combatants that the command names.
    Character,
    /// Also whose turn it is.
    Turn,
}

/// Returns whether the player of `character_ids` is entitled to pick who goes next.
pub(super) fn can_pick_next(encounter: &Encounter, character_ids: &[CombatantId]) -> bool {
    match (encounter.get_rules().order.next, encounter.get_active_id()) {
        (TurnSelection::Anyone, _) | (TurnSelection::OtherSide, None) => true,
        (_, Some(active_id)) => character_ids.contains(&active_id),
        (_, None) => {
            let last_pick = encounter.get_cursor().last_pick;
            last_pick.is_none_or(|pick| character_ids.contains(&pick.combatant_id))
        }
    }
}

/// Checks the commands of the player who controls `character_ids`.
struct Authorizer<'a> {
    encounter: &'a Encounter,
    character_ids: Vec<CombatantId>,
}

impl Authorizer<'_> {
    /// The match has no wildcard arm, so that every new command gets an explicit decision.
    fn check_command(&self, command: &Command) -> Result<CommandScope, Refusal> {
        match command {
            Command::RollAll(_) => {}
            Command::Roll { combatant_id, .. } => self.check_roll(*combatant_id)?,
            Command::Choose(tied_ids) => self.check_tie_choice(tied_ids)?,
            Command::Damage(DamageRequest { target_ids, .. })
            | Command::Heal { target_ids, .. }
            | Command::Temp { target_ids, .. } => self.check_owners(target_ids)?,
            Command::Set {
                combatant_id,
                edits,
            } if edits.iter().all(is_hit_point_edit) => self.check_owner(*combatant_id)?,
            Command::Effect(request) if !request.gm_only => {
                self.check_owners(&request.target_ids)?;
                self.check_owners(request.source_id.as_slice())?;
                return Ok(self.get_duration_scope(&request.duration));
            }
            Command::Clear { target_ids, label } => {
                self.check_owners(target_ids)?;
                self.encounter
                    .require_effect(target_ids, label, Visibility::Public)?;
            }
            Command::Check { combatant_id, .. } | Command::Use { combatant_id, .. } => {
                self.check_owner(*combatant_id)?;
            }
            Command::Dice { .. } if self.character_ids.is_empty() => {
                return_error!(Forbidden, "you have no character in this fight")
            }
            Command::Dice { .. } => {}
            Command::Go { combatant_id, .. } if self.is_picking() => {
                self.check_pick(*combatant_id)?;
                return Ok(CommandScope::Turn);
            }
            Command::Go { combatant_id, .. }
            | Command::Trigger(combatant_id)
            | Command::Lower { combatant_id, .. }
            | Command::Spend { combatant_id, .. } => {
                self.check_owner(*combatant_id)?;
                self.check_turn_is_public(command)?;
                return Ok(CommandScope::Turn);
            }
            Command::Act
            | Command::Next
            | Command::Hold
            | Command::Ready(_)
            | Command::Swap { .. } => {
                self.check_turn_is_public(command)?;
                self.check_own_turn()?;
                return Ok(CommandScope::Turn);
            }
            Command::Set { .. }
            | Command::Effect(_)
            | Command::Ask { .. }
            | Command::Attack { .. }
            | Command::Test { .. }
            | Command::Stabilize(_)
            | Command::Wait(_)
            | Command::Rest(_)
            | Command::Rules { .. }
            | Command::Define(_)
            | Command::Options(_)
            | Command::Add { .. }
            | Command::Batch(_)
            | Command::DeferRules(_)
            | Command::StartPrepared(_)
            | Command::NameFight(_)
            | Command::UpdateParty(_)
            | Command::Remove(_)
            | Command::Move { .. }
            | Command::Start
            | Command::End
            | Command::Reroll(_)
            | Command::Shuffle
            | Command::Undo
            | Command::Redo => return_error!(Forbidden, "only the GM can do that"),
        }
        Ok(CommandScope::Character)
    }

    /// Fills in what a player's command leaves to the GM's view of the fight.
    fn restrict_command(&self, command: &mut Command) {
        match command {
            Command::RollAll(character_ids) => *character_ids = Some(self.character_ids.clone()),
            Command::Check { scope, .. } => *scope = Visibility::Public,
            Command::Dice { roller_id, .. } => *roller_id = self.character_ids.first().copied(),
            // The source is never another's character, nor a hidden combatant that is really up.
            Command::Effect(request) if request.source_id.is_none() => {
                let active_id = self
                    .encounter
                    .get_active_id()
                    .filter(|&id| self.is_own_character(id) && !self.encounter.is_secret());
                request.source_id = active_id.or(request.target_ids.first().copied());
            }
            // Clearing would end a GM-only effect on a target that lacks the public one.
            Command::Clear { target_ids, label } => target_ids.retain(|&target_id| {
                self.encounter
                    .require_effect(&[target_id], label, Visibility::Public)
                    .is_ok()
            }),
            _ => {}
        }
    }

    fn is_own_character(&self, combatant_id: CombatantId) -> bool {
        self.character_ids.contains(&combatant_id)
    }

    /// An effect until the active combatant's next turn depends on whether this turn has started.
    fn get_duration_scope(&self, duration: &EffectDuration) -> CommandScope {
        match *duration {
            EffectDuration::UntilStart(anchor_id) | EffectDuration::UntilEnd(anchor_id)
                if self.encounter.is_secret()
                    || self.encounter.get_active_id() == Some(anchor_id) =>
            {
                CommandScope::Turn
            }
            _ => CommandScope::Character,
        }
    }

    fn is_picking(&self) -> bool {
        self.encounter.get_phase() == Phase::Turn && !self.encounter.follows_order()
    }

    fn check_owner(&self, combatant_id: CombatantId) -> Result<(), Refusal> {
        if self.is_own_character(combatant_id) {
            return Ok(());
        }
        match self.encounter.find_combatant(combatant_id) {
            Some(other) => return_error!(Forbidden, "{} is not your character", other.name),
            None => return_error!(UnknownName, "that combatant is no longer in the fight"),
        }
    }

    /// A player may name any member of a group whose roll one of its characters shares.
    fn check_roll(&self, roller_id: CombatantId) -> Result<(), Refusal> {
        let encounter = self.encounter;
        let pending_roll = list_visible_pending_rolls(encounter, Audience::Table)
            .find(|roll| encounter.is_roller_of(roll, roller_id));
        if pending_roll.is_some_and(|roll| can_resolve_roll(encounter, &self.character_ids, &roll))
        {
            return Ok(());
        }
        self.check_owner(roller_id)?;
        encounter.refuse_unexpected_roll(roller_id)
    }

    fn check_owners(&self, combatant_ids: &[CombatantId]) -> Result<(), Refusal> {
        combatant_ids
            .iter()
            .try_for_each(|&combatant_id| self.check_owner(combatant_id))
    }

    fn check_own_turn(&self) -> Result<(), Refusal> {
        let active_id = self.encounter.require_active_slot()?.combatant_id;
        if !self.is_own_character(active_id) {
            let active_name = self.encounter.get_name(active_id);
            return_error!(Forbidden, "it is {active_name}'s turn");
        }
        Ok(())
    }

    /// While the order is secret, no answer may depend on who else is active or where they are.
    fn check_turn_is_public(&self, command: &Command) -> Result<(), Refusal> {
        let refers_to_order = matches!(
            command,
            Command::Swap { .. }
                | Command::Lower {
                    target: LowerTarget::After(_),
                    ..
                }
        );
        let is_anothers_turn = self
            .encounter
            .get_active_id()
            .is_some_and(|active_id| !self.is_own_character(active_id));
        if refers_to_order || is_anothers_turn {
            return self.check_order_is_public();
        }
        Ok(())
    }

    fn check_order_is_public(&self) -> Result<(), Refusal> {
        if self.encounter.is_secret() {
            return refuse_without_reason();
        }
        Ok(())
    }

    fn check_pick(&self, picked_id: CombatantId) -> Result<(), Refusal> {
        let encounter = self.encounter;
        if encounter.get_rules().order.next != TurnSelection::Named {
            self.check_owner(picked_id)?;
        }
        if encounter.get_active_id().is_some() {
            self.check_order_is_public()?;
        }
        if !can_pick_next(encounter, &self.character_ids) {
            return_error!(Forbidden, "it is not yours to say who goes next");
        }
        Ok(())
    }

    fn check_tie_choice(&self, tied_ids: &[CombatantId]) -> Result<(), Refusal> {
        let has_only_pcs = tied_ids
            .iter()
            .all(|&id| self.encounter.find_combatant(id).is_some_and(is_playable));
        let has_own_character = tied_ids.iter().any(|&id| self.is_own_character(id));
        if !has_only_pcs || !has_own_character {
            return_error!(
                Forbidden,
                "players choose only among PCs, and in their own ties"
            );
        }
        self.check_order_is_public()
    }
}

fn is_hit_point_edit(edit: &CombatantEdit) -> bool {
    matches!(
        edit,
        CombatantEdit::Hp(_) | CombatantEdit::MaxHp(_) | CombatantEdit::Temp(_)
    )
}

/// Returns the one refusal that replaces every reason that the table may not know.
fn refuse_without_reason<T>() -> Result<T, Refusal> {
    return_error!(GmNotReady, "the GM is not ready")
}

//! Dealing the damage of an attack that has been rolled.

use super::error::Result;
use super::transaction::Transaction;
use super::turn_rolls::{HitKind, RollId, TurnRoll};
use crate::encounter::{Refusal, return_error};
use crate::language::CommandParser;
use crate::store::TableId;

impl Transaction<'_> {
    /// Deals the damage of the attack `roll_id` to `target_name`, or else to the attack's target.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`](super::Error::Refused) if the roll is not of this turn, if its
    /// damage has been dealt, or if it has no damage or no target.
    pub fn deal_attack_damage(
        &mut self,
        table_id: TableId,
        roll_id: RollId,
        target_name: Option<&str>,
        hit_kind: HitKind,
    ) -> Result<()> {
        let snapshot = self.load_gm_snapshot(table_id)?;
        let encounter = snapshot.get_encounter();
        let roll = find_roll(snapshot.get_turn_rolls(), roll_id)?;
        let target_id = target_name
            .map(|name| CommandParser::for_gm(encounter).resolve_combatant(name))
            .transpose()?;
        let command = roll.build_damage_command(encounter, target_id, hit_kind)?;
        self.update_table(table_id, |table, store, roller| {
            table.apply_command(store, &command, roller, None)?;
            table.mark_damage_dealt(roll_id);
            Ok(())
        })?;
        Ok(())
    }
}

fn find_roll(rolls: &[TurnRoll], roll_id: RollId) -> std::result::Result<&TurnRoll, Refusal> {
    match rolls.iter().find(|roll| roll.id == roll_id) {
        Some(roll) => Ok(roll),
        None => return_error!(NotNow, "that damage is no longer on offer"),
    }
}

//! Builds the commands that add library creatures, and links companions to their owners.

use super::creature_edits::build_add_command;
use super::parser::CommandParser;
use crate::creature::{Creature, GroupMember};
use crate::encounter::{
    Combatant, CombatantEdit, CombatantId, Command, NumberedName, Refusal, return_error,
};
use crate::rules::Side;
use crate::strings::equals_ignore_case;

impl CommandParser<'_> {
    /// Builds one command for each of `members`, to be applied as one batch. `extra_edits` are
    /// applied last to each.
    ///
    /// A member's owner is an earlier member, or else the combatant of that name, or else nobody.
    ///
    /// # Errors
    ///
    /// Fails if the keys of a member are malformed, or if a companion precedes its owner.
    pub fn build_add_commands(
        &self,
        members: &[GroupMember],
        extra_edits: &[CombatantEdit],
    ) -> Result<Vec<Command>, Refusal> {
        let mut commands = Vec::new();
        for (index, member) in members.iter().enumerate() {
            let mut command = build_add_command(member, self.get_rules(), extra_edits)?;
            if let Command::Add { edits, .. } = &mut command {
                for edit in edits {
                    if let CombatantEdit::OwnerNamed(owner_name) = edit {
                        *edit = self.build_owner_edit(owner_name, members, index)?;
                    }
                }
            }
            commands.push(command);
        }
        Ok(commands)
    }

    /// Removes from `members` the PCs that are in the fight, and their companions that are too.
    pub(super) fn remove_present_members(&self, members: &mut Vec<GroupMember>) {
        members.retain(|member| {
            !self.is_pc_present(&member.creature) && !self.is_companion_present(&member.creature)
        });
    }

    fn is_pc_present(&self, creature: &Creature) -> bool {
        creature.side == Side::Pc && self.find_pc_id(&creature.name).is_some()
    }

    fn is_companion_present(&self, creature: &Creature) -> bool {
        let owner_name = creature.stat_block.get_owner();
        let Some(owner_id) = owner_name.and_then(|name| self.find_pc_id(name)) else {
            return false;
        };
        self.list_visible_combatants().any(|(_, combatant)| {
            let names = [&combatant.name, combatant.get_base_name()];
            combatant.owner_id == Some(owner_id)
                && names
                    .iter()
                    .any(|name| equals_ignore_case(name, &creature.name))
        })
    }

    fn find_pc_id(&self, name: &str) -> Option<CombatantId> {
        let (combatant_id, combatant) = self.find_by_full_name(name)?;
        (combatant.side == Side::Pc).then_some(combatant_id)
    }

    fn find_by_full_name(&self, name: &str) -> Option<(CombatantId, &Combatant)> {
        self.list_visible_combatants()
            .find(|(_, combatant)| equals_ignore_case(&combatant.name, name))
    }

    /// Builds the edit that gives `members[index]` the owner `owner_name`.
    fn build_owner_edit(
        &self,
        owner_name: &str,
        members: &[GroupMember],
        index: usize,
    ) -> Result<CombatantEdit, Refusal> {
        let base_name = NumberedName::parse(owner_name).map_or(owner_name, |name| name.base);
        let has_owner_name =
            |member: &GroupMember| equals_ignore_case(&member.creature.name, owner_name);
        let has_owner_copy = |member: &GroupMember| {
            member.copies.is_some() && equals_ignore_case(&member.creature.name, base_name)
        };
        let (earlier_members, later_members) = members.split_at(index);

        // "Goblin 1" is renumbered if its name is taken, but it is still the last goblin added.
        let last_independent = earlier_members
            .iter()
            .rfind(|member| member.creature.stat_block.get_owner() != Some(owner_name));
        if last_independent.is_some_and(|member| has_owner_name(member) && member.copies.is_none())
        {
            return Ok(CombatantEdit::OwnerNamed(base_name.into()));
        }
        if earlier_members
            .iter()
            .any(|member| has_owner_name(member) || has_owner_copy(member))
        {
            return Ok(CombatantEdit::OwnerNamed(owner_name.into()));
        }
        if later_members.iter().skip(1).any(has_owner_name) {
            return_error!(BadValue, "{owner_name} has to come before its companions");
        }
        let owner = self.find_by_full_name(owner_name);
        Ok(CombatantEdit::Owner(owner.map(|(owner_id, _)| owner_id)))
    }
}

//! Shows a library creature as it would join a fight.

use std::sync::Arc;

use super::creature_edits::build_add_command;
use crate::creature::{Creature, GroupMember};
use crate::dice::Seeded;
use crate::encounter::{CombatantEdit, Command, Fight, Refusal};
use crate::rules::Ruleset;
use crate::view::{StatBlockView, build_stat_block_view};

/// Builds the stat block that `creature` has in a fight under `rules`, with any dice rolled.
///
/// # Errors
///
/// Fails if such a fight would refuse the creature.
pub fn preview_creature(
    creature: &Creature,
    rules: &Arc<Ruleset>,
) -> Result<StatBlockView, Refusal> {
    let member = GroupMember {
        creature: creature.clone(),
        copies: None,
    };
    let mut add_command = build_add_command(&member, rules, &[])?;
    if let Command::Add { edits, .. } = &mut add_command {
        // The owner is in no fight yet.
        edits.retain(|edit| !matches!(edit, CombatantEdit::OwnerNamed(_)));
    }
    let rules_command = Command::Rules {
        ruleset: Arc::clone(rules),
        settings: Vec::new(),
    };
    let mut fight = Fight::new();
    let mut roller = Seeded::new(0);
    fight.apply(&rules_command, &mut roller)?;
    fight.apply(&add_command, &mut roller)?;
    let encounter = fight.encounter();
    let mut combatants = encounter.list_combatants();
    let view = combatants.find_map(|(id, _)| build_stat_block_view(encounter, id));
    Ok(view.unwrap_or_default())
}

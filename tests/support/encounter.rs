//! Builds an encounter from a script, and tries commands on copies of it.

use ondeck::encounter::{Combatant, CombatantId};
use ondeck::language::CommandParser;
use ondeck::rules::Side;
use ondeck::view::authorize_command;
use ondeck::{Encounter, Fight, Refusal, Seeded};

/// More events than the log of any test has.
pub const MAX_LOG_LENGTH: usize = 10_000;

/// Runs the semicolon-separated commands of `script`, all of which must be accepted.
#[track_caller]
pub fn build_encounter(script: &str) -> Encounter {
    let mut fight = Fight::new();
    let mut dice = Seeded::new(1);
    for line in script.split(';').map(str::trim) {
        if let Err(refusal) = fight.run(line, &mut dice) {
            panic!("`{line}` was refused: {refusal}");
        }
    }
    fight.encounter().clone()
}

pub fn get_combatant_id(encounter: &Encounter, name: &str) -> CombatantId {
    let mut combatants = encounter.list_combatants();
    let (id, _) = combatants
        .find(|(_, combatant)| combatant.name == name)
        .unwrap();
    id
}

pub fn list_pc_ids(encounter: &Encounter) -> Vec<CombatantId> {
    encounter
        .list_combatants()
        .filter(|(_, combatant)| combatant.side == Side::Pc)
        .map(|(id, _)| id)
        .collect()
}

/// Lists the PCs and their companions.
pub fn list_party_handles(encounter: &Encounter) -> Vec<String> {
    let party_ids = encounter.list_controlled_ids(&list_pc_ids(encounter));
    let combatants = party_ids
        .iter()
        .filter_map(|&id| encounter.find_combatant(id));
    combatants.map(Combatant::format_handle).collect()
}

/// Runs `line` on a copy of `encounter`, as the GM.
pub fn try_as_gm(encounter: &Encounter, line: &str) -> Result<(), Refusal> {
    Fight::from(encounter.clone()).run(line, &mut Seeded::new(1))?;
    Ok(())
}

/// Runs `line` on a copy of `encounter`, as the player who controls `pc_ids`.
pub fn try_as_player(
    encounter: &Encounter,
    pc_ids: &[CombatantId],
    line: &str,
) -> Result<(), Refusal> {
    if let Some(command) = CommandParser::for_player(encounter).parse_line(line)? {
        let command = authorize_command(encounter, pc_ids, command)?;
        Fight::from(encounter.clone()).apply(&command, &mut Seeded::new(1))?;
    }
    Ok(())
}

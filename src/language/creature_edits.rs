//! Applies a game-neutral creature to one ruleset.

use super::combatant_keys::{parse_assignment, parse_token};
use super::creature_format::{KeyStyle, list_assignments};
use super::sheet::apply_edits_to_sheet;
use crate::creature::{Creature, GroupMember, StatBlock};
use crate::encounter::{CombatantEdit, Command, Refusal};
use crate::rules::{CombatantKey, Ruleset, Sheet, SheetEdit, Side};
use crate::syntax::tokenize_keys;

/// Builds the sheet of `creature` from the keys that `rules` has a use for.
///
/// # Errors
///
/// Fails if the unparsed keys of `creature` are malformed, or if its entries conflict.
pub fn build_sheet(creature: &Creature, rules: &Ruleset) -> Result<Sheet, Refusal> {
    let edits = list_applicable_edits(creature, rules)?;
    apply_edits_to_sheet(rules, creature.side, &Sheet::default(), &edits)
}

/// Builds the command that adds `member` under `rules`, with `extra_edits` applied last.
///
/// # Errors
///
/// Fails if the unparsed keys of the creature are malformed.
pub fn build_add_command(
    member: &GroupMember,
    rules: &Ruleset,
    extra_edits: &[CombatantEdit],
) -> Result<Command, Refusal> {
    let creature = &member.creature;
    let mut edits = list_applicable_edits(creature, rules)?;
    // An entry that `rules` lacks stays on the sheet, so that the GM is told that it has no effect.
    for entry_name in list_entry_names(&creature.stat_block)? {
        if rules.find_source_name(&entry_name).is_none() {
            edits.push(CombatantEdit::Sheet(SheetEdit::UnknownEntry(entry_name)));
        }
    }
    edits.extend(
        creature
            .stat_block
            .details
            .clone()
            .map(CombatantEdit::Details),
    );
    if !edits.is_empty() {
        edits.push(CombatantEdit::Sheet(SheetEdit::Separator));
    }
    edits.extend_from_slice(extra_edits);
    Ok(Command::Add {
        side: creature.side,
        name: creature.name.clone(),
        copies: member.copies.clone(),
        edits,
    })
}

fn list_applicable_edits(
    creature: &Creature,
    rules: &Ruleset,
) -> Result<Vec<CombatantEdit>, Refusal> {
    let mut edits = list_edits(&creature.stat_block, rules)?;
    edits.retain(|edit| is_applicable(edit, rules, creature.side));
    Ok(edits)
}

/// Converts `block` to edits, skipping the keys that `rules` rejects: they belong to other games.
///
/// Each field is resolved by its key, as on a command line, because a stat of `rules` takes
/// precedence over a built-in key of the same name.
fn list_edits(block: &StatBlock, rules: &Ruleset) -> Result<Vec<CombatantEdit>, Refusal> {
    let mut edits = Vec::new();
    for assignment in list_assignments(block, &KeyStyle::default()) {
        let result = parse_assignment(rules, assignment.key, Some(&assignment.value));
        edits.extend(result.unwrap_or_default());
    }
    for token in tokenize_unparsed_keys(block)? {
        edits.extend(parse_token(rules, &token).unwrap_or_default());
    }
    for override_block in &block.overrides {
        edits.push(CombatantEdit::Sheet(SheetEdit::Separator));
        edits.extend(list_edits(override_block, rules)?);
    }
    Ok(edits)
}

fn is_applicable(edit: &CombatantEdit, rules: &Ruleset, side: Side) -> bool {
    match edit {
        // A switch requires its entry on the sheet, so it cannot be tried on an empty one.
        CombatantEdit::Sheet(SheetEdit::Switch { entry_name, .. }) => {
            rules.find_entry(entry_name).is_some()
        }
        CombatantEdit::Sheet(edit) => Sheet::default().edited(rules, side, [edit]).is_ok(),
        _ => true,
    }
}

/// Lists the entries that `block` names in its fields, its unparsed keys and its overrides.
fn list_entry_names(block: &StatBlock) -> Result<Vec<String>, Refusal> {
    let mut entry_names = block.entries.clone();
    for token in tokenize_unparsed_keys(block)? {
        if let Some((key, entry_name)) = token.split_once('=')
            && key == CombatantKey::With.get_keyword()
        {
            entry_names.push(entry_name.into());
        }
    }
    for override_block in &block.overrides {
        entry_names.extend(list_entry_names(override_block)?);
    }
    Ok(entry_names)
}

fn tokenize_unparsed_keys(block: &StatBlock) -> Result<Vec<String>, Refusal> {
    tokenize_keys(&block.unparsed_keys.join(" "))
}

#[cfg(test)]
mod tests {
    use super::super::stat_block_parser::parse_stat_block;
    use super::*;
    use crate::{Fight, Seeded};

    fn build_fight(ruleset_id: &str) -> Fight {
        let mut fight = Fight::new();
        let line = format!("rules {ruleset_id}");
        fight.run(&line, &mut Seeded::new(1)).unwrap();
        fight
    }

    fn add_from_stat_block(ruleset_id: &str, keys: &str) -> Result<Fight, Refusal> {
        let member = GroupMember {
            creature: Creature {
                name: "Wolf".into(),
                side: Side::Enemy,
                stat_block: parse_stat_block(keys),
            },
            copies: None,
        };
        let mut fight = build_fight(ruleset_id);
        let command = build_add_command(&member, fight.encounter().get_rules(), &[])?;
        fight.apply(&command, &mut Seeded::new(1))?;
        Ok(fight)
    }

    #[test]
    fn stat_block_adds_the_same_combatant_as_its_text() {
        for keys in [
            "hp=6 ac=16 dex=15 with=Deafened bonus=2:luck hidden=yes",
            "init=+6 then with=Deafened",
            "hp=9 hp=5",
            "max-hp=5 hp=9",
            "max-hp=9 hp=5",
            "hp=9 hp= temp=2",
            "turns=3 init=+12/-8",
            "init=+12/-8 turns=3",
            "hp=4d8+8 max-hp=50 dr=5 resist=fire:5 resist=fire:10 with=Evasion",
            "dr=5/silver dr=10/magic fast-healing=2 fast-healing=0",
            "ac=15 will=2 then with=Haste",
        ] {
            let mut expected = build_fight("pathfinder");
            let line = format!("add enemy Wolf {keys}");
            expected.run(&line, &mut Seeded::new(1)).unwrap();
            let actual = add_from_stat_block("pathfinder", keys).unwrap();
            assert_eq!(actual.view(), expected.view(), "{keys}");
        }
    }

    #[test]
    fn keys_of_other_games_are_skipped() {
        let fight = add_from_stat_block("defilar", "pace=6 flat-ac=12 hp=13").unwrap();
        assert_eq!(fight.view().order[0].hp, Some(13));
    }

    #[test]
    fn malformed_text_is_reported_when_added() {
        let refusal = add_from_stat_block("pathfinder", "note=\"unclosed").unwrap_err();
        assert_eq!(refusal.message, "a quote is not closed");
    }
}

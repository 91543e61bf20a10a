//! Tests of what each audience sees and may do.

use super::*;
use crate::encounter::{CombatantId, Command, DamageRequest, ErrorCode};
use crate::rules::Side;
use crate::{Fight, Seeded};

/// Starts a fight in the order Ana, Shade (hidden), Orc, Bo. `extra_lines` follow the last roll.
fn start_fight(options: &str, extra_lines: &[&str]) -> Fight {
    let mut fight = Fight::new();
    let rules_line = format!("rules pathfinder {options}");
    let setup_lines = [
        &rules_line,
        "add pc Bo hp=8",
        "add pc Ana dex=14 hp=10 ac=15",
        "add enemy Orc hp=12 temp=3 ac=13 note=cowardly",
        "add enemy Shade hidden=yes",
        "start",
        "roll Ana 18",
        "roll Shade 15",
        "roll Orc 10",
        "roll Bo 5",
    ];
    for line in setup_lines.iter().chain(extra_lines) {
        fight.run(line, &mut Seeded::new(1)).unwrap();
    }
    fight
}

fn find_id(fight: &Fight, name: &str) -> CombatantId {
    let mut combatants = fight.encounter().list_combatants();
    let (id, _) = combatants.find(|(_, other)| other.name == name).unwrap();
    id
}

fn authorize_as_ana(fight: &Fight, command: Command) -> Result<Command, ErrorCode> {
    authorize_command(fight.encounter(), &[find_id(fight, "Ana")], command)
        .map_err(|refusal| refusal.code)
}

#[test]
fn npc_row_has_only_public_fields_for_the_table() {
    let fight = start_fight("", &["damage Orc 9", "effect Orc Cursed hidden=yes"]);
    let expected = Row {
        name: "Orc".into(),
        side: Side::Enemy,
        count: Some(10),
        why: "count 10".into(),
        flat_footed: true,
        id: "@3".into(),
        turn: 1,
        on_deck: true,
        wounds: Some(HealthLevel::Bloodied),
        ..Row::default()
    };
    assert_eq!(fight.encounter().table_view().order[1], expected);
}

#[test]
fn pc_row_has_its_numbers_for_the_table() {
    let view = start_fight("", &[]).encounter().table_view();
    let row = &view.order[0];
    assert_eq!(row.modifier, Some(2));
    assert_eq!(row.hp, Some(10));
    assert_eq!(row.faces, [18]);
}

#[test]
fn table_view_skips_an_active_hidden_combatant() {
    let fight = start_fight("", &["next"]);
    assert_eq!(fight.view().active.as_deref(), Some("Shade"));
    let view = fight.encounter().table_view();
    assert_eq!(view.active.as_deref(), Some("Orc"));
    assert!(view.order.iter().all(|row| row.name != "Shade"));
}

#[test]
fn secret_order_is_withheld_from_players() {
    let fight = start_fight("secret=on", &[]);
    let encounter = fight.encounter();
    let view = encounter.table_view();
    assert!(view.order.is_empty());
    assert_eq!(view.active, None);

    let player_view = build_player_view(encounter, &[find_id(&fight, "Ana")]);
    assert_eq!(player_view.characters[0].status, RowStatus::Waiting);
    assert!(player_view.available.actions.is_empty());

    let characters = list_public_characters(encounter);
    let names: Vec<&str> = characters.iter().map(|pc| &*pc.reference.name).collect();
    assert_eq!(names, ["Bo", "Ana"]);
}

#[test]
fn every_available_action_is_accepted() {
    let fight = start_fight("", &["delay", "ready"]);
    let actions = fight.view().available.actions;
    for kind in [ActionKind::Next, ActionKind::Go, ActionKind::Trigger] {
        assert!(actions.iter().any(|action| action.kind == kind), "{kind:?}");
    }
    for action in actions {
        let mut fight = fight.clone();
        let result = fight.run(&action.line, &mut Seeded::new(1));
        assert!(result.is_ok(), "`{}`: {result:?}", action.line);
    }
}

#[test]
fn player_may_change_only_own_characters() {
    let fight = start_fight("", &[]);
    let damage = |name| {
        let command = Command::Damage(DamageRequest::new(vec![find_id(&fight, name)], 1));
        authorize_as_ana(&fight, command).err()
    };
    assert_eq!(damage("Ana"), None);
    assert_eq!(damage("Bo"), Some(ErrorCode::Forbidden));
    assert_eq!(damage("Shade"), Some(ErrorCode::UnknownName));
}

#[test]
fn roll_for_everyone_is_restricted_to_own_characters() {
    let fight = start_fight("", &["reroll Ana", "reroll Bo"]);
    let expected = Command::RollAll(Some(vec![find_id(&fight, "Ana")]));
    assert_eq!(
        authorize_as_ana(&fight, Command::RollAll(None)),
        Ok(expected)
    );
}

#[test]
fn refusal_does_not_name_an_active_hidden_combatant() {
    let fight = start_fight("", &["next"]);
    let ana_ids = [find_id(&fight, "Ana")];
    let refusal = authorize_command(fight.encounter(), &ana_ids, Command::Next).unwrap_err();
    assert_eq!(refusal.message, "it is Orc's turn");
}

#[test]
fn gm_only_commands_are_forbidden_to_players() {
    let fight = start_fight("", &[]);
    for command in [Command::Start, Command::End, Command::Undo, Command::Redo] {
        assert_eq!(authorize_as_ana(&fight, command), Err(ErrorCode::Forbidden));
    }
}

//! The commands that a player may send, and the errors that a player receives.

use ondeck::Encounter;
use ondeck::encounter::{ErrorCode, Refusal};
use ondeck::view::{build_gm_view, build_player_view};

use crate::support::encounter::{build_encounter, get_combatant_id, try_as_gm, try_as_player};

const PARTY_SCRIPT: &str =
    "rules pathfinder; add pc Ana hp=10; add pc Bram hp=10; add enemy Orc hp=10";
const START_SCRIPT: &str = "start; roll Ana 15; roll Bram 10; roll Orc 5";

/// Runs `PARTY_SCRIPT` and then `script`.
fn build_party_encounter(script: &str) -> Encounter {
    build_encounter(&format!("{PARTY_SCRIPT}; {script}"))
}

fn try_as_player_of(encounter: &Encounter, pc_name: &str, line: &str) -> Result<(), Refusal> {
    try_as_player(encounter, &[get_combatant_id(encounter, pc_name)], line)
}

/// Asserts that each of the `; `-separated `lines` is accepted from the player of `pc_name`.
#[track_caller]
fn assert_accepted(encounter: &Encounter, pc_name: &str, lines: &str) {
    for line in lines.split("; ") {
        assert_eq!(try_as_player_of(encounter, pc_name, line), Ok(()), "{line}");
    }
}

/// Asserts that each of the `; `-separated `lines` is refused from the player of `pc_name`.
#[track_caller]
fn assert_refused(encounter: &Encounter, pc_name: &str, lines: &str, expected_code: ErrorCode) {
    for line in lines.split("; ") {
        let result = try_as_player_of(encounter, pc_name, line);
        assert_eq!(
            result.map_err(|refusal| refusal.code),
            Err(expected_code),
            "{line}"
        );
    }
}

#[test]
fn player_rolls_only_for_own_pc() {
    let encounter = build_encounter(PARTY_SCRIPT);
    assert_accepted(
        &encounter,
        "Ana",
        "roll; roll Ana; roll Ana 7; roll Ana total=7",
    );
    assert_refused(
        &encounter,
        "Ana",
        "roll Bram; roll Orc 7",
        ErrorCode::Forbidden,
    );
    let encounter = build_party_encounter("roll Ana 7");
    assert_refused(&encounter, "Ana", "roll; roll Ana 7", ErrorCode::NotOwed);
}

#[test]
fn player_controls_only_own_turn() {
    let turn_commands = "act; next; delay; ready";
    let ana_active = build_party_encounter(START_SCRIPT);
    assert_accepted(&ana_active, "Ana", turn_commands);

    let bram_active = build_party_encounter(&format!("{START_SCRIPT}; next"));
    assert_refused(&bram_active, "Ana", turn_commands, ErrorCode::Forbidden);

    let ana_readied = build_party_encounter(&format!("{START_SCRIPT}; ready"));
    assert_accepted(&ana_readied, "Ana", "trigger Ana");

    let both_holding = build_party_encounter(&format!("{START_SCRIPT}; delay; delay"));
    assert_accepted(&both_holding, "Ana", "go Ana; go Ana next");
    assert_refused(
        &both_holding,
        "Ana",
        "go Bram; trigger Bram",
        ErrorCode::Forbidden,
    );
}

#[test]
fn player_lowers_passes_and_spends_only_for_own_pc() {
    let script = "rules defilar; add pc Ana; add pc Bram; start; roll Ana 7; roll Bram 5";
    let encounter = build_encounter(script);
    assert_accepted(&encounter, "Ana", "lower Ana 3; lower Ana after Bram");
    assert_refused(&encounter, "Ana", "lower Bram 3", ErrorCode::Forbidden);

    let script = "rules immortal-passive; add pc Ana el=2 ap=3; add pc Bram el=3 ap=3; start";
    let encounter = build_encounter(script);
    assert_accepted(&encounter, "Ana", "pass; spend Ana 1");
    assert_refused(&encounter, "Ana", "spend Bram 1", ErrorCode::Forbidden);
}

#[test]
fn player_changes_only_own_hit_points_and_effects() {
    let encounter =
        build_party_encounter("effect Ana Bless; effect Orc Bless; effect Ana Cursed hidden=yes");
    let lines = "damage Ana 1; heal Ana 1; temp Ana 1; set Ana hp=3; effect Ana Prone; \
                 clear Ana Bless";
    assert_accepted(&encounter, "Ana", lines);
    let lines = "damage Orc 1; heal Ana Bram 1; set Bram hp=3; effect Orc Prone; clear Orc Bless";
    assert_refused(&encounter, "Ana", lines, ErrorCode::Forbidden);
    assert_refused(
        &encounter,
        "Ana",
        "clear Ana Cursed",
        ErrorCode::UnknownName,
    );
}

#[test]
fn all_other_commands_are_gm_only() {
    let encounter = build_party_encounter(START_SCRIPT);
    let lines = "rules defilar; option secret=on; add pc Cy; remove Ana; rename Ana Anna; \
                 move Ana after Bram; reroll Ana; start; end; undo; redo; set Ana dex=18; \
                 set Ana hp=3 count=30; effect Ana Sly hidden=yes; ask Ana will; stabilize Ana; \
                 wait 1 hours; rest; attack Ana Sword; set Ana immune=fire; set Ana owner=Bram; \
                 set Ana counter=Ki:9:turn; set Ana expires=1; set Orc alias=Stranger";
    assert_refused(&encounter, "Ana", lines, ErrorCode::Forbidden);
}

#[test]
fn player_resolves_only_ties_between_pcs() {
    let pc_tie = build_party_encounter("roll Ana 9; roll Bram 9; roll Orc 5");
    assert_accepted(&pc_tie, "Ana", "choose Bram Ana");
    let npc_tie = build_party_encounter("roll Ana 9; roll Bram 5; roll Orc 9");
    assert_refused(&npc_tie, "Ana", "choose Ana Orc", ErrorCode::Forbidden);
}

#[test]
fn turn_commands_wait_for_the_gm_while_a_hidden_combatant_is_active() {
    let encounter = build_party_encounter(&format!(
        "add enemy Shade hidden=yes; roll Shade 20; {START_SCRIPT}"
    ));
    assert_eq!(encounter.table_view().active.as_deref(), Some("Ana"));
    assert_refused(
        &encounter,
        "Ana",
        "act; next; delay; ready",
        ErrorCode::GmNotReady,
    );
    // These would be refused without the hidden combatant too.
    assert_refused(&encounter, "Ana", "go Ana; trigger Ana", ErrorCode::NotNow);
    assert_accepted(&encounter, "Ana", "damage Ana 1");
    let refusal = try_as_player_of(&encounter, "Ana", "next").unwrap_err();
    assert_eq!(refusal.message, "the GM is not ready");
}

#[test]
fn hidden_name_gives_the_same_error_as_an_unknown_name() {
    let with_hidden = build_party_encounter("add enemy Shade hidden=yes");
    let without_hidden = build_encounter(PARTY_SCRIPT);
    for line in [
        "damage Shade 1",
        "roll Shad",
        "go Shape",
        "go @-1",
        "effect Ana Bless until=end:Shade",
    ] {
        let get_refusal = |encounter| try_as_player_of(encounter, "Ana", line).unwrap_err();
        assert_eq!(get_refusal(&with_hidden), get_refusal(&without_hidden));
    }
}

#[test]
fn tie_roll_against_only_hidden_combatants_is_gm_only() {
    let encounter = build_party_encounter(&format!(
        "add enemy Shade hidden=yes; roll Shade 15; {START_SCRIPT}"
    ));
    let ana_id = get_combatant_id(&encounter, "Ana");
    assert_eq!(build_gm_view(&encounter).pending_rolls.len(), 2);
    assert_eq!(encounter.table_view().pending_rolls, []);
    assert_eq!(build_player_view(&encounter, &[ana_id]).pending_rolls, []);
    assert_refused(&encounter, "Ana", "roll; roll Ana 7", ErrorCode::NotOwed);
    assert_eq!(try_as_gm(&encounter, "roll Ana 7"), Ok(()));
}

#[test]
fn in_popcorn_only_the_last_active_combatant_picks_the_next() {
    let setup = "rules popcorn; add pc Ana; add pc Bram; add enemy Orc; add enemy Spy hidden=yes; \
                 start; roll Ana 20; roll Bram 1; roll Orc 2; roll Spy 3";
    let ana_active = build_encounter(setup);
    assert_accepted(&ana_active, "Ana", "go Orc");
    assert_refused(&ana_active, "Bram", "go Bram", ErrorCode::Forbidden);
    assert_refused(&ana_active, "Ana", "go Spy", ErrorCode::UnknownName);

    let ana_done = build_encounter(&format!("{setup}; next"));
    assert_accepted(&ana_done, "Ana", "go Orc");

    let only_hidden_remains = build_encounter(&format!("{setup}; go Orc; go Bram"));
    assert_refused(
        &only_hidden_remains,
        "Bram",
        "go Ana",
        ErrorCode::GmNotReady,
    );
}

#[test]
fn with_alternating_sides_a_player_goes_only_when_the_party_is_due_and_nobody_is_active() {
    let setup = "rules alternating; add pc Ana; add pc Bram; add enemy Orc; start";
    let build_after = |script| build_encounter(&format!("{setup}; {script}"));
    assert_accepted(&build_encounter(setup), "Ana", "go Ana");
    assert_accepted(&build_after("go Bram; go Orc; next"), "Ana", "go Ana");
    assert_refused(
        &build_after("go Bram; next"),
        "Ana",
        "go Ana",
        ErrorCode::NotNow,
    );
    assert_refused(
        &build_after("go Bram; go Orc"),
        "Ana",
        "go Ana",
        ErrorCode::Forbidden,
    );
}

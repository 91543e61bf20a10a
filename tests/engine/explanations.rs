//! The `why` text of a row, in the GM's view and in the table's view.

use ondeck::view::build_gm_view;

use crate::support::encounter::build_encounter;

#[track_caller]
fn assert_explanations(script: &str, name: &str, expected_for_gm: &str, expected_for_table: &str) {
    let encounter = build_encounter(script);
    let gm_view = build_gm_view(&encounter);
    let gm_row = gm_view.order.iter().find(|row| row.name == name).unwrap();
    assert_eq!(gm_row.why, expected_for_gm);
    let table_view = encounter.table_view();
    let table_row = table_view
        .order
        .iter()
        .find(|row| row.name == name)
        .unwrap();
    assert_eq!(table_row.why, expected_for_table);
}

#[test]
fn table_sees_the_dice_of_a_pc_but_only_the_count_of_an_npc() {
    let script = "rules defilar; add pc Josh with=Swashbuckler; roll Josh 7";
    let expected = "d8 (7) + 1 Swashbuckler";
    assert_explanations(script, "Josh", expected, expected);

    let script = "rules pathfinder; add enemy Orc x2 group=Band; roll Band 7";
    assert_explanations(script, "Orc 2", "d20 (7) for Band", "count 7");

    let script = "rules pathfinder; add enemy Orc";
    assert_explanations(script, "Orc", "owes a roll", "owes a roll");
}

#[test]
fn table_sees_no_stat_values_in_a_tie_with_an_npc() {
    let script = "rules pathfinder; add pc Ana dex=11; add enemy Orc; roll Ana 9; roll Orc 9";
    assert_explanations(
        script,
        "Ana",
        "d20 (9); ahead of Orc on DEX, 11 to 10",
        "d20 (9); ahead of Orc on DEX",
    );
    assert_explanations(
        script,
        "Orc",
        "d20 (9); behind Ana on DEX, 10 to 11",
        "count 9; behind Ana on DEX",
    );
}

#[test]
fn tie_rolls_and_choices_are_explained() {
    let tie_script = "rules pathfinder; add pc Ana; add pc Bram; roll Ana 9; roll Bram 9";

    let script = format!("{tie_script}; roll Ana 12; roll Bram 3");
    let expected = "d20 (9); ahead of Bram on the tie roll, 12 to 3";
    assert_explanations(&script, "Ana", expected, expected);

    let script = format!("{tie_script}; choose Bram Ana");
    let expected = "d20 (9); behind Bram by choice";
    assert_explanations(&script, "Ana", expected, expected);
}

#[test]
fn table_sees_no_tie_with_a_hidden_combatant() {
    let script = "rules pathfinder; add pc Ana dex=11; add enemy Shade hidden=yes; \
                  roll Ana 9; roll Shade 9";
    assert_explanations(
        script,
        "Ana",
        "d20 (9); ahead of Shade on DEX, 11 to 10",
        "d20 (9)",
    );
}

#[test]
fn table_sees_a_move_without_the_name_of_the_other_combatant() {
    let script = "rules pathfinder; add pc Ana; add enemy Orc; start; roll Ana 9; roll Orc 5; \
                  delay; go Ana";
    assert_explanations(
        script,
        "Ana",
        "d20 (9); stepped in ahead of Orc",
        "d20 (9); stepped in",
    );

    let script = "rules defilar; add pc Ana; roll Ana 7; lower Ana 2";
    let expected = "d8 (7); lowered from 7 to 2";
    assert_explanations(script, "Ana", expected, expected);
}

//! Players receive nothing about hidden combatants, GM-only text or the stats of NPCs.

use ondeck::Encounter;
use ondeck::encounter::Event;
use ondeck::view::{GmRow, Row, build_player_view};
use proptest::prop_assert;
use proptest::test_runner::TestCaseResult;
use serde_json::json;

use crate::support::encounter::{list_party_handles, list_pc_ids, try_as_player};
use crate::support::generator::{CommandGenerator, SECRET_TEXT};
use crate::support::random_fights::check_random_fights;

/// The JSON keys that may have a value in an NPC's row of the table's view.
///
/// Every other key must be null or empty, so a new field is secret until it is listed.
const PUBLIC_NPC_KEYS: &[&str] = &[
    "cannot_act",
    "card",
    "count",
    "effects",
    "flat_footed",
    "id",
    "last_call",
    "name",
    "on_deck",
    "owner",
    "readied",
    "side",
    "status",
    "turn",
    "turns",
    "why",
    "wounds",
];

/// Returns the views that players receive, and their error messages for some random commands.
fn collect_player_output(encounter: &Encounter, generator: &mut CommandGenerator) -> String {
    let pc_ids = list_pc_ids(encounter);
    let mut output = json!([
        encounter.table_view(),
        build_player_view(encounter, &pc_ids)
    ])
    .to_string();
    let sender_ids = &pc_ids[..pc_ids.len().min(2)];
    let lines = [
        generator.generate_well_formed_line(encounter),
        generator.generate_well_formed_line(encounter),
        "next".into(),
    ];
    for line in lines {
        if let Err(refusal) = try_as_player(encounter, sender_ids, &line) {
            output += &refusal.message;
        }
    }
    output
}

/// A malformed line can turn `SECRET_TEXT` into a name or into the label of a public effect.
fn is_secret_text_public(row: &GmRow) -> bool {
    let mut public_effects = row.effects.iter().filter(|effect| !effect.gm_only);
    row.name.contains(SECRET_TEXT)
        || public_effects.any(|effect| effect.label.contains(SECRET_TEXT))
}

/// Checks that neither `player_output` nor a spelling suggestion identifies a hidden combatant.
fn check_hidden_combatants(encounter: &Encounter, player_output: &str) -> TestCaseResult {
    let pc_ids = list_pc_ids(encounter);
    for (_, combatant) in encounter.list_combatants() {
        if !combatant.hidden {
            continue;
        }
        let name = &combatant.name;
        let misspelled_line = format!("go \"{}~\"", name.to_uppercase());
        let result = try_as_player(encounter, &pc_ids, &misspelled_line);
        let output = format!("{player_output}{result:?}");

        // A name from a malformed line, such as `0`, can occur in the output by coincidence.
        let is_generated_name = name.starts_with(['Q', 'G']);
        let is_in_visible_name = encounter
            .list_combatants()
            .any(|(_, other)| !other.hidden && other.get_public_name().contains(name));
        if is_generated_name && !is_in_visible_name {
            prop_assert!(!output.contains(name), "the name {} is in {}", name, output);
        }
        let handle = combatant.format_handle();
        for terminator in [' ', '"'] {
            let has_handle = output.contains(&format!("{handle}{terminator}"));
            prop_assert!(!has_handle, "the handle of {} is in {}", name, output);
        }
    }
    Ok(())
}

fn check_npc_row(row: &Row) -> TestCaseResult {
    let json = json!(row);
    for (key, value) in json.as_object().unwrap() {
        let is_empty = value.is_null() || *value == json!([]) || *value == json!({});
        let is_allowed = is_empty || PUBLIC_NPC_KEYS.contains(&key.as_str());
        prop_assert!(
            is_allowed,
            "`{}` is not a public key of an NPC: {}",
            key,
            json
        );
    }
    for effect in &row.effects {
        let has_number = effect.triggers.concat().contains(char::is_numeric);
        prop_assert!(!has_number, "an effect shows an NPC's amounts: {}", json);
    }
    prop_assert!(
        !row.why.contains(['(', '+']),
        "`why` shows an NPC's dice or modifier: {}",
        json
    );
    Ok(())
}

#[test]
fn players_receive_no_hidden_combatant_secret_text_or_npc_stat() {
    check_random_fights(16, |(): &mut (), mut context| {
        let encounter = context.fight.encounter();
        let mut output = collect_player_output(encounter, &mut context.generator);
        // Earlier lines of the log may name a combatant that was visible then.
        let is_new_step = !["undo", "redo"]
            .iter()
            .any(|keyword| context.line.starts_with(keyword));
        if context.refusal.is_none() && is_new_step {
            let events = context.fight.list_command_events().next_back();
            let public_events = events.into_iter().flatten().filter_map(Event::to_public);
            output.extend(public_events.map(|event| event.to_string()));
        }
        if !context.fight.view().order.iter().any(is_secret_text_public) {
            prop_assert!(
                !output.contains(SECRET_TEXT),
                "a note or a GM-only effect is in {}",
                output
            );
        }
        check_hidden_combatants(encounter, &output)?;
        let party_handles = list_party_handles(encounter);
        for row in &encounter.table_view().order {
            if !party_handles.contains(&row.id) {
                check_npc_row(row)?;
            }
        }
        Ok(())
    });
}

//! What a player's command can change.

use ondeck::language::{CommandKind, CommandParser};
use ondeck::view::{GmRow, GmView, authorize_command};
use ondeck::{Fight, Seeded};
use proptest::{prop_assert, prop_assert_eq};
use serde_json::{Value, json};

use crate::support::encounter::list_pc_ids;
use crate::support::random_fights::check_random_fights;

const LINES_PER_STEP: usize = 3;

/// The commands that are about the player's own combatants alone.
const CHARACTER_KINDS: &[CommandKind] = {
    use CommandKind::{Check, Clear, Damage, Dice, Effect, Heal, Set, Temp, Use};
    &[Check, Clear, Damage, Dice, Effect, Heal, Set, Temp, Use]
};

/// The commands that can move the turn, and so fire anyone's triggers.
const TURN_KINDS: &[CommandKind] = {
    use CommandKind::{
        Act, Choose, Delay, Draw, Go, Hold, Lower, Next, Pass, Ready, Roll, Spend, Swap, Trigger,
    };
    &[
        Act, Choose, Delay, Draw, Go, Hold, Lower, Next, Pass, Ready, Roll, Spend, Swap, Trigger,
    ]
};

/// Effects, and what depends on them, are left out: a player's concentration can end another's.
///
/// `own_labels` are the effects on the player's combatants. To end one ends the concentration on it.
fn collect_protected_state(view: &GmView, row: &GmRow, own_labels: &[&str]) -> Value {
    let concentration_label = row.concentrating.as_deref();
    let concentration_label = concentration_label.filter(|label| !own_labels.contains(label));
    let checks = view.checks.iter().filter(|check| check.id == row.id);
    let saves_against_damage =
        checks.filter(|check| check.cause.contains("damage") && check.kind != "flat");
    let damage_taken = row.max_hp.zip(row.hp).map(|(max_hp, hp)| max_hp - hp);
    json!([
        row.name,
        damage_taken,
        row.nonlethal,
        row.counters,
        row.defences,
        concentration_label,
        saves_against_damage.count()
    ])
}

#[test]
fn a_player_changes_only_its_own_pc_and_companions() {
    check_random_fights(8, |(): &mut (), mut context| {
        let encounter = context.fight.encounter();
        let Some(pc_id) = context.generator.random.pick_item(list_pc_ids(encounter)) else {
            return Ok(());
        };
        for _ in 0..LINES_PER_STEP {
            let line = context.generator.generate_well_formed_line(encounter);
            let parsed = CommandParser::for_player(encounter).parse_line(&line);
            let mut fight = Fight::from(encounter.clone());
            let is_accepted = (parsed.ok().flatten())
                .and_then(|command| authorize_command(encounter, &[pc_id], command).ok())
                .is_some_and(|command| fight.apply(&command, &mut Seeded::new(1)).is_ok());
            let keyword = line.split(' ').next().unwrap();
            let is_among =
                |kinds: &[CommandKind]| kinds.iter().any(|kind| kind.get_keyword() == keyword);
            // `unset NAME hp` is a form of `set`.
            if !is_accepted || is_among(TURN_KINDS) || line.ends_with(" hp") {
                continue;
            }
            prop_assert!(is_among(CHARACTER_KINDS), "a player may send `{}`", line);

            let own_ids = encounter.list_controlled_ids(&[pc_id]);
            let (old_view, new_view) = (context.fight.view(), fight.view());
            let mut own_labels = Vec::new();
            for &own_id in &own_ids {
                let handle = encounter.find_combatant(own_id).unwrap().format_handle();
                let own_row = old_view.order.iter().find(|row| row.id == handle).unwrap();
                own_labels.extend(own_row.effects.iter().map(|effect| effect.label.as_str()));
            }
            for (_, other) in encounter
                .list_combatants()
                .filter(|(id, _)| !own_ids.contains(id))
            {
                let collect_state = |view: &GmView| {
                    let row = view.order.iter().find(|row| row.name == other.name);
                    row.map(|row| collect_protected_state(view, row, &own_labels))
                };
                prop_assert_eq!(
                    collect_state(&old_view),
                    collect_state(&new_view),
                    "`{}` from {:?}",
                    line,
                    pc_id
                );
            }
        }
        Ok(())
    });
}

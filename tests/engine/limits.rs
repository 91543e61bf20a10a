//! For each limit, the maximum value is accepted and the next value is refused.

use ondeck::dice::Roll;
use ondeck::encounter::{CombatantEdit, DamageRequest, EffectRequest, ErrorCode, ExtraTurn};
use ondeck::limits::{
    MAX_ABILITIES_PER_COMBATANT, MAX_CHECKS_PER_COMBATANT, MAX_COMBATANTS, MAX_DAMAGE_TYPES,
    MAX_DICE_PER_AMOUNT, MAX_DICE_PER_FORMULA, MAX_DIE_SIDES, MAX_EFFECTS_PER_ENCOUNTER,
    MAX_FORMULA_CHARS, MAX_FORMULA_NESTING, MAX_ITEMS_PER_COMBATANT, MAX_LINE_BYTES,
    MAX_NAME_CHARS, MAX_NUMBER_MAGNITUDE, MAX_ROLLS_PER_ATTACK, MAX_RULESET_BYTES,
    MAX_TURNS_PER_ROUND,
};
use ondeck::rules::Ruleset;
use ondeck::view::build_player_view;
use ondeck::{Command, Fight, Seeded};

use crate::support::encounter::{build_encounter, get_combatant_id, try_as_gm};

const SETUP_SCRIPT: &str = "rules pathfinder; add pc Ana hp=10";

#[track_caller]
fn assert_command_limit(
    limit: usize,
    expected_code: ErrorCode,
    format_line: impl Fn(usize) -> String,
) {
    let encounter = build_encounter(SETUP_SCRIPT);
    assert_eq!(try_as_gm(&encounter, &format_line(limit)), Ok(()));
    let refusal = try_as_gm(&encounter, &format_line(limit + 1)).unwrap_err();
    assert_eq!(refusal.code, expected_code);
}

#[track_caller]
fn assert_formula_limit(limit: usize, format_formula: impl Fn(usize) -> String) {
    let at_limit = format_formula(limit);
    assert!(at_limit.parse::<Roll>().is_ok(), "`{at_limit}` was refused");
    let above_limit = format_formula(limit + 1);
    assert!(
        above_limit.parse::<Roll>().is_err(),
        "`{above_limit}` was accepted"
    );
}

#[test]
fn combatant_count_is_limited() {
    assert_command_limit(MAX_COMBATANTS, ErrorCode::Limit, |total_count| {
        format!("add enemy Rat x{}", total_count - 1)
    });
}

#[test]
fn extra_turns_count_as_combatants() {
    let encounter = build_encounter(&format!(
        "add enemy Rat x{} turns=2; remove r1; add pc Ana",
        MAX_COMBATANTS / 2
    ));
    assert_eq!(try_as_gm(&encounter, "set Ana turns=2"), Ok(()));
    for line in ["set Ana turns=3", "add pc Bram turns=2"] {
        assert_eq!(
            try_as_gm(&encounter, line).unwrap_err().code,
            ErrorCode::Limit
        );
    }
}

#[test]
fn secret_effects_do_not_count_towards_the_limit_on_public_ones() {
    let bearer_count = MAX_EFFECTS_PER_ENCOUNTER / MAX_ITEMS_PER_COMBATANT;
    let mut lines = vec![format!(
        "add pc Ana; add enemy Rat x{bearer_count}; effect r1 Cursed hidden=yes"
    )];
    for index in 0..MAX_EFFECTS_PER_ENCOUNTER {
        lines.push(format!(
            "effect r{} Mark{index}",
            1 + index / MAX_ITEMS_PER_COMBATANT
        ));
    }
    let encounter = build_encounter(&lines.join(";"));
    assert_eq!(
        try_as_gm(&encounter, "effect Ana Cursed hidden=yes"),
        Ok(())
    );
    assert_eq!(
        try_as_gm(&encounter, "effect Ana Prone").unwrap_err().code,
        ErrorCode::Limit
    );
}

#[test]
fn history_size_is_limited_but_a_fight_can_end_and_be_undone() {
    let mut fight = Fight::new();
    let mut dice = Seeded::new(1);
    let add_line = format!("add enemy Rat x{MAX_COMBATANTS} note={}", "x".repeat(4000));
    let script = [add_line.as_str(), "start", "end"];
    let refusal = script
        .iter()
        .cycle()
        .take(600)
        .find_map(|line| fight.run(line, &mut dice).err())
        .unwrap();
    assert_eq!(refusal.code, ErrorCode::Limit);

    for line in ["undo", "redo"] {
        fight.run(line, &mut dice).unwrap();
    }
    let end_code = fight
        .run("end", &mut dice)
        .err()
        .map(|refusal| refusal.code);
    assert_ne!(end_code, Some(ErrorCode::Limit));
}

#[test]
fn name_and_label_lengths_are_limited_in_characters() {
    for prefix in [
        "add pc ",
        "rename Ana ",
        "effect Ana ",
        "add enemy Orc group=",
        "add enemy Orc alias=",
        "damage Ana 1 type=",
        "set Ana immune=",
    ] {
        assert_command_limit(MAX_NAME_CHARS, ErrorCode::Limit, |length| {
            format!("{prefix}{}", "é".repeat(length))
        });
    }
}

#[test]
fn line_length_is_limited() {
    assert_command_limit(MAX_LINE_BYTES, ErrorCode::Limit, |length| {
        format!("{:x<length$}", "set Ana note=")
    });
}

#[test]
fn number_magnitude_is_limited() {
    let prefixes = [
        "damage Ana ",
        "set Ana hp=",
        "set Ana ac=",
        "set Ana count=-",
        "effect Ana Bless rounds=",
        "effect Ana Bleed damage=",
        "effect Ana Mending heal=",
        "effect Ana Cursed save=will:",
        "ask Ana will dc=",
        "dice ",
        "set Ana fast-healing=",
        "set Ana regeneration=",
        "set Ana resist=fire:",
        "add enemy Shade expires=",
    ];
    for prefix in prefixes {
        assert_command_limit(MAX_NUMBER_MAGNITUDE as usize, ErrorCode::Limit, |number| {
            format!("{prefix}{number}")
        });
    }
}

#[test]
fn available_actions_offer_no_count_beyond_the_limit() {
    let min_count = -MAX_NUMBER_MAGNITUDE;
    let encounter = build_encounter(&format!(
        "rules defilar; add pc Ana count={}; add enemy Orc count={min_count}",
        min_count + 1
    ));
    let view = build_player_view(&encounter, &[get_combatant_id(&encounter, "Ana")]);
    let labels: Vec<String> = view
        .available
        .actions
        .into_iter()
        .map(|action| action.label)
        .collect();
    assert_eq!(labels, [format!("to {min_count}")]);
}

#[test]
fn bonus_count_is_limited() {
    assert_command_limit(
        MAX_ITEMS_PER_COMBATANT,
        ErrorCode::BadValue,
        |bonus_count| format!("set Ana{}", " bonus=+1".repeat(bonus_count)),
    );
}

#[test]
fn effect_count_is_limited() {
    let mut script = SETUP_SCRIPT.to_owned();
    for index in 0..MAX_ITEMS_PER_COMBATANT {
        script += &format!("; effect Ana E{index}");
    }
    let encounter = build_encounter(&script);
    for line in ["effect Ana E0 rounds=2", "effect Ana Another"] {
        let refusal = try_as_gm(&encounter, line).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::Limit, "{line}");
    }
}

/// Returns `count` copies of `template`, with each copy's index in place of `N`.
fn repeat_with_index(template: &str, count: usize) -> String {
    (0..count)
        .map(|index| template.replace('N', &index.to_string()))
        .collect()
}

#[test]
fn counts_of_counters_attacks_and_defences_are_limited() {
    for template in [
        " counter=cN:1:turn",
        " attack=aN:+1:1d6",
        " resist=tN:5",
        " vulnerable=tN",
        " immune=tN",
    ] {
        assert_command_limit(MAX_ABILITIES_PER_COMBATANT, ErrorCode::Limit, |count| {
            format!("set Ana{}", repeat_with_index(template, count))
        });
    }
}

#[test]
fn damage_type_count_is_limited() {
    assert_command_limit(MAX_DAMAGE_TYPES, ErrorCode::Limit, |count| {
        format!("damage Ana 1{}", repeat_with_index(" type=tN", count))
    });
    assert_command_limit(MAX_DAMAGE_TYPES, ErrorCode::Limit, |count| {
        format!(
            "set Ana regeneration=5:t{}",
            repeat_with_index(",tN", count - 1)
        )
    });
    assert_command_limit(MAX_DAMAGE_TYPES, ErrorCode::Limit, |count| {
        format!(
            "set Ana attack=Bite:+1:1d6{}",
            repeat_with_index(":tN", count)
        )
    });
}

#[test]
fn attack_roll_count_and_critical_multiplier_are_limited() {
    assert_command_limit(MAX_ROLLS_PER_ATTACK, ErrorCode::Limit, |count| {
        format!("set Ana attack=Bite:1{}:1d6", "/1".repeat(count - 1))
    });
    assert_command_limit(MAX_ROLLS_PER_ATTACK, ErrorCode::BadValue, |multiplier| {
        format!("set Ana attack=Bite:1:1d6:x{multiplier}")
    });
}

#[test]
fn die_count_of_an_amount_is_limited() {
    assert_command_limit(MAX_DICE_PER_AMOUNT as usize, ErrorCode::Limit, |count| {
        format!("damage Ana {}d6+1d4", count - 1)
    });
}

#[test]
fn pending_check_count_is_limited_but_never_blocks_a_turn() {
    let script = format!(
        "{SETUP_SCRIPT} count=9; start; effect Ana Cursed save=will:12{}",
        "; damage Ana 1 save=ref:12".repeat(MAX_CHECKS_PER_COMBATANT)
    );
    let mut fight = Fight::from(build_encounter(&script));
    let mut dice = Seeded::new(1);
    assert_eq!(fight.view().checks.len(), MAX_CHECKS_PER_COMBATANT);
    let refusal = fight
        .run("damage Ana 1 save=ref:12", &mut dice)
        .unwrap_err();
    assert_eq!(refusal.code, ErrorCode::Limit);
    fight.run("next", &mut dice).unwrap();
    assert_eq!(fight.view().round, 2);
}

#[test]
fn hit_points_stay_within_the_number_limit() {
    let script = format!(
        "{SETUP_SCRIPT} vulnerable=fire; add pc Bram hp={MAX_NUMBER_MAGNITUDE} con=10 level=1000; \
         effect Bram \"Bear's Endurance\"{}",
        format!("; damage Ana {MAX_NUMBER_MAGNITUDE} type=fire").repeat(3)
    );
    for row in &Fight::from(build_encounter(&script)).view().order {
        assert_eq!(
            row.hp.map(i32::abs),
            Some(MAX_NUMBER_MAGNITUDE),
            "{}",
            row.name
        );
    }
}

#[test]
fn turn_count_per_round_is_limited() {
    assert_command_limit(MAX_TURNS_PER_ROUND, ErrorCode::BadValue, |turn_count| {
        format!("set Ana turns={turn_count}")
    });
    assert_command_limit(MAX_TURNS_PER_ROUND, ErrorCode::Limit, |turn_count| {
        format!("set Ana init=1{}", "/1".repeat(turn_count - 1))
    });
}

#[test]
fn command_values_have_the_same_limits_as_command_lines() {
    let encounter = build_encounter(SETUP_SCRIPT);
    let combatant_id = get_combatant_id(&encounter, "Ana");
    let build_set_command = |edit| Command::Set {
        combatant_id,
        edits: vec![edit],
    };
    let commands = [
        build_set_command(CombatantEdit::Hp(Some(i32::MIN.into()))),
        build_set_command(CombatantEdit::Count(Some(MAX_NUMBER_MAGNITUDE + 1))),
        build_set_command(CombatantEdit::Note("x".repeat(MAX_LINE_BYTES + 1))),
        build_set_command(CombatantEdit::ExtraTurns(vec![ExtraTurn::Offset(i32::MAX)])),
        Command::Damage(DamageRequest::new(vec![combatant_id], i32::MAX)),
        Command::Dice {
            amount: i32::MIN.into(),
            roller_id: None,
        },
        Command::Ask {
            target_ids: vec![combatant_id],
            kind: "will".into(),
            dc: Some(i32::MIN),
        },
        Command::Effect(EffectRequest {
            target_ids: vec![combatant_id],
            label: "Bleed".into(),
            healing: Some(i32::MAX.into()),
            ..EffectRequest::default()
        }),
    ];
    for command in commands {
        let mut fight = Fight::from(encounter.clone());
        let refusal = fight.apply(&command, &mut Seeded::new(1)).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::Limit);
    }
}

#[test]
fn formula_size_is_limited() {
    assert_formula_limit(MAX_DICE_PER_FORMULA as usize, |die_count| {
        format!("{die_count}d6")
    });
    assert_formula_limit(MAX_DIE_SIDES as usize, |side_count| {
        format!("d{side_count}")
    });
    assert_formula_limit(MAX_FORMULA_CHARS, |length| {
        format!("d6{:>1$}", "+ 1", length - "d6".len())
    });
    assert_formula_limit(MAX_FORMULA_NESTING, |depth| {
        format!("d6 + {}1{}", "(".repeat(depth), ")".repeat(depth))
    });
}

#[test]
fn ruleset_file_size_is_limited() {
    let parse_padded_ruleset = |length: usize| {
        let prefix = "extends = 'defilar'\n#";
        let padding = "x".repeat(length - prefix.len());
        Ruleset::parse("house", &format!("{prefix}{padding}"))
    };
    assert!(parse_padded_ruleset(MAX_RULESET_BYTES).is_ok());
    assert!(parse_padded_ruleset(MAX_RULESET_BYTES + 1).is_err());
}

//! Stat blocks in a fight: their storage, their current numbers and the numbers in their text.

use std::sync::Arc;

use ondeck::creature::{Creature, Details, GroupMember, Paragraph, Skill};
use ondeck::encounter::{CombatEvent, Command, ErrorCode, EventData};
use ondeck::language::{build_add_command, capture_creature, parse_stat_block, preview_creature};
use ondeck::rules::{Bonus, BuiltIn, Shelf, Side};
use ondeck::view::{SpanAction, StatBlockView, build_player_view, build_stat_block_view};
use ondeck::{Fight, Seeded};

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::encounter::get_combatant_id;

const LORE: &str = "It hoards river pearls.";

fn build_details() -> Details {
    let mut details = Details {
        challenge_rating: Some("3".parse().unwrap()),
        hit_dice: Some("2d4+100".parse().unwrap()),
        armor_class_parts: vec![Bonus {
            value: 3,
            bonus_type: Some("armor".into()),
        }],
        skills: vec![Skill {
            name: "Stealth".into(),
            bonus: 9,
            note: String::new(),
        }],
        ..Details::default()
    };
    details.add_paragraph("Ecology", Paragraph::new("Habits", LORE));
    details
}

fn build_creature(keys: &str, details: Details) -> Creature {
    let mut stat_block = parse_stat_block(keys);
    stat_block.set_details(Some(Arc::new(details)));
    Creature {
        name: "Eel".into(),
        side: Side::Enemy,
        stat_block,
    }
}

fn run_lines(fight: &mut Fight, script: &str) {
    for line in script.lines() {
        fight.run(line, &mut Seeded::new(1)).unwrap();
    }
}

fn add_creature(fight: &mut Fight, creature: &Creature, copies: Option<i32>) {
    let member = GroupMember {
        creature: creature.clone(),
        copies: copies.map(Into::into),
    };
    let command = build_add_command(&member, fight.encounter().get_rules(), &[]).unwrap();
    fight.apply(&command, &mut Seeded::new(1)).unwrap();
}

fn build_fight(ruleset_id: &str, keys: &str, details: Details) -> Fight {
    let mut fight = Fight::new();
    run_lines(&mut fight, &format!("rules {ruleset_id}"));
    add_creature(&mut fight, &build_creature(keys, details), None);
    fight
}

fn build_view(fight: &Fight) -> StatBlockView {
    let encounter = fight.encounter();
    build_stat_block_view(encounter, get_combatant_id(encounter, "Eel")).unwrap()
}

fn count_saved_copies(fight: &Fight) -> usize {
    let json = serde_json::to_string(&fight.encounter().to_step()).unwrap();
    json.matches(LORE).count()
}

#[test]
fn copies_share_one_saved_stat_block_until_the_last_is_removed() {
    let creature = build_creature("hp=5", build_details());
    let mut fight = Fight::new();
    run_lines(&mut fight, "rules pathfinder");
    add_creature(&mut fight, &creature, Some(19));
    add_creature(&mut fight, &build_creature("hp=5", build_details()), None);
    assert_eq!(count_saved_copies(&fight), 1);

    for number in 1..20 {
        run_lines(&mut fight, &format!("remove \"Eel {number}\""));
    }
    assert_eq!(count_saved_copies(&fight), 1);
    run_lines(&mut fight, "remove \"Eel 20\"");
    assert_eq!(count_saved_copies(&fight), 0);
    run_lines(&mut fight, "undo\nrename \"Eel 20\" Eel");
    assert_eq!(build_view(&fight).cr.as_deref(), Some("3"));
}

#[test]
fn captured_creature_keeps_its_details() {
    let fight = build_fight("pathfinder", "hp=5", build_details());
    let encounter = fight.encounter();
    let creature = capture_creature(encounter, get_combatant_id(encounter, "Eel"));
    assert_eq!(creature, build_creature("hp=5", build_details()));
}

#[test]
fn players_receive_nothing_of_a_stat_block() {
    let mut fight = build_fight("pathfinder", "attack=Zap:+3:1d4", build_details());
    run_lines(
        &mut fight,
        "add pc Ana\ntest Eel Stealth\nattack Eel Zap Ana",
    );
    let view = build_player_view(fight.encounter(), &[]);
    let json = serde_json::to_string(&(view, fight.list_public_log(100))).unwrap();
    for secret in [LORE, "Stealth", "Zap"] {
        assert_not_contains(&json, secret);
    }
}

#[test]
fn hit_points_are_rolled_from_hit_dice() {
    let mut fight = build_fight("pathfinder", "hp=500", build_details());
    run_lines(&mut fight, "set Eel hp=roll");
    let view = build_view(&fight);
    assert!((102..=108).contains(&view.hp.unwrap()));
    assert_eq!(view.max_hp, view.hp);

    let refusal = fight.run("add enemy Orc hp=roll", &mut Seeded::new(1));
    assert_contains(&refusal.unwrap_err().message, "no Hit Dice");
}

#[test]
fn bonus_counts_only_above_the_printed_part_of_its_type() {
    let mut fight = build_fight("pathfinder", "ac=15", build_details());
    run_lines(&mut fight, "effect Eel \"Mage Armor\"");
    assert_eq!(build_view(&fight).ac, Some(16));
    run_lines(&mut fight, "effect Eel Shield");
    assert_eq!(build_view(&fight).ac, Some(20));
}

#[test]
fn skills_follow_conditions_and_their_ability() {
    for (ruleset_id, effects, expected_modifier, expected_reason) in [
        ("pathfinder", "Shaken", 7, "9 - 2 Shaken"),
        ("pathfinder", "Entangled", 7, "9 - 2 Entangled"),
        ("pathfinder", "\"Bull's Strength\"", 9, ""),
        ("dnd5e-2014", "Poisoned", 9, "9, disadvantage (Poisoned)"),
        (
            "dnd5e-2014",
            "Exhaustion",
            9,
            "9, disadvantage (Exhaustion)",
        ),
        ("dnd5e-2024", "Exhaustion value=2", 5, "9 - 4 Exhaustion"),
        ("pathfinder2e", "Clumsy value=2", 7, "9 - 2 Clumsy"),
        ("pathfinder2e", "Enfeebled", 9, ""),
    ] {
        let mut fight = build_fight(ruleset_id, "dex=16", build_details());
        run_lines(&mut fight, &format!("effect Eel {effects}"));
        let skill = &build_view(&fight).skills[0];
        let actual = (skill.modifier, skill.why.as_str());
        assert_eq!(actual, (expected_modifier, expected_reason), "{effects}");
    }
}

/// Formats each span that has an action, with what the action does.
fn list_actions(ruleset_id: &str, keys: &str, text: &str) -> Vec<String> {
    let mut details = Details::default();
    let mut paragraph = Paragraph::new("", text);
    paragraph.attack_names.push("Bite".into());
    details.add_paragraph("", paragraph);
    let view = build_view(&build_fight(ruleset_id, keys, details));
    let spans = &view.sections[0].paragraphs[0].spans;
    assert_eq!(
        String::from_iter(spans.iter().map(|span| &*span.text)),
        text
    );

    let format_dice = |dice: &ondeck::view::DiceView| {
        let damage_type = dice.damage_type.as_deref().unwrap_or("untyped");
        format!("{} {damage_type}", dice.formula)
    };
    let format_action = |action: &SpanAction| match action {
        SpanAction::Dice(dice) => format_dice(dice),
        SpanAction::Bonus { formula, .. } => formula.clone(),
        SpanAction::Dc(dc) => {
            let save = dc.save.as_deref().unwrap_or("any");
            let damage = dc.damage.as_ref().map_or("nothing".into(), format_dice);
            format!("{save} {} halves {damage}", dc.dc)
        }
    };
    let actions = spans.iter().filter_map(|span| span.action.as_ref());
    actions.map(format_action).collect()
}

#[test]
fn dice_bonuses_and_dcs_in_text_have_actions() {
    #[rustfmt::skip]
    let cases: &[(&str, &str, &str, &[&str])] = &[
        ("pathfinder", "", "spray (cone, DC 14, 3d6 acid), trip (DC 12)",
            &["any 14 halves 3d6 acid", "3d6 acid", "any 12 halves nothing"]),
        ("pathfinder", "", "Deals 2d6 points of cold damage (Reflex DC 15 half) every 1d4 rounds.",
            &["2d6 cold", "ref 15 halves 2d6 cold", "1d4 untyped"]),
        ("pathfinder", "", "save Fort DC 13; effect 1d2 Str. It will DC 5.",
            &["fort 13 halves nothing", "1d2 untyped", "any 5 halves nothing"]),
        ("pathfinder", "", "+7 (+11 grapple)", &["1d20+7"]),
        ("pathfinder", "", "+2 vs. fear", &[]),
        ("dnd5e-2014", "", "a DC 12 Dexterity saving throw, taking 14 (4d6) fire damage, or half as much",
            &["dex 12 halves 4d6 fire", "4d6 fire"]),
        ("dnd5e-2014", "", "a DC 12 Strength check ends it; +5 to hit with spells",
            &["any 12 halves nothing", "1d20+5"]),
        ("dnd5e-2024", "", "Wisdom Saving Throw: DC 16, one creature. Failure: 7 (2d6) Psychic damage.",
            &["wis 16 halves nothing", "2d6 psychic"]),
        ("dnd5e-2014", "attack=Bite:+5:1d8+3", "+5 to hit. Hit: 7 (1d8 + 3) damage, or 3 (1d6) if small",
            &["1d6 untyped"]),
        ("pathfinder2e", "with=Frightened", "deals 4d6 sonic damage (DC 20 basic Fortitude save)",
            &["4d6 sonic", "fort 19 halves 4d6 sonic"]),
        ("pathfinder", "", "Rod20, 2d, DC, ADC 5, 1d0, é1d6", &[]),
    ];
    for (ruleset_id, keys, text, expected) in cases {
        assert_eq!(list_actions(ruleset_id, keys, text), *expected, "{text}");
    }
}

#[test]
fn rolled_attack_builds_the_request_that_deals_its_damage() {
    let keys = "attack=\"Bite:+100:9:piercing:plus 4 fire\"";
    let mut fight = build_fight("dnd5e-2014", keys, Details::default());
    run_lines(
        &mut fight,
        "add pc Ana hp=30 ac=10 resist=fire\nattack Eel Bite Ana",
    );
    let events = fight.list_command_events().last().unwrap();
    let EventData::Combat {
        event: CombatEvent::AttackRolled(report),
        ..
    } = events[0].get_data()
    else {
        panic!("expected an attack, actual {events:?}");
    };
    let target_id = report.target_id.unwrap();
    let command = Command::Damage(report.build_damage_request(target_id).unwrap());
    fight.apply(&command, &mut Seeded::new(1)).unwrap();
    assert_eq!(fight.encounter().get_health(target_id).hp, Some(19));
}

#[test]
fn invalid_details_are_refused() {
    let rules = BuiltIn.find("pathfinder").unwrap();
    for (text, expected_code) in [
        ("\u{1b}[2J".to_owned(), ErrorCode::BadValue),
        ("x".repeat(200_000), ErrorCode::Limit),
    ] {
        let mut details = Details::default();
        details.add_paragraph("", Paragraph::new("", text));
        let refusal = preview_creature(&build_creature("", details), &rules).unwrap_err();
        assert_eq!(refusal.code, expected_code);
    }
}

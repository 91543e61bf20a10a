//! Generates the commands that only the secret fight gets.

use ondeck::rules::Ruleset;
use ondeck::rules::schema::EffectRules;
use ondeck::view::{CheckView, GmRow, GmView};
use ondeck::{Encounter, Fight, Seeded};

use crate::support::combat_generator::{
    generate_attack_arguments, generate_combat_key, generate_effect_arguments, pick_amount,
    pick_effect_label, pick_save_kind,
};
use crate::support::encounter::list_party_handles;
use crate::support::generator::SECRET_TEXT;
use crate::support::random::Random;

/// The DC of each save against a GM-only effect on a visible combatant.
const HIDDEN_EFFECT_DC: i32 = 77;

#[rustfmt::skip]
const HIDDEN_COMBATANT_KEYS: &[&str] = &[
    "count=3", "count=10", "out=yes", "out=no", "group=Pack", "surprised=yes", "turns=2",
    "acts=last",
];

/// No public command deals the damage type or uses the counter that these keys name.
#[rustfmt::skip]
const SECRET_NPC_KEYS: &[&str] = &[
    "ac=31", "flat-ac=7", "ap=9", "note=Whisper", "immune=Whisper", "resist=Whisper",
    "vulnerable=Whisper", "counter=Whisper:1:recharge5", "counter=Whisper:2:turn",
    "attack=Whisper:+9:3d6",
];

/// Generates a command about a secret of `fight`, other than a new combatant or a hidden turn.
pub fn generate_secret_line(fight: &Fight, random: &mut Random) -> Option<String> {
    let encounter = fight.encounter();
    let view = fight.view();
    match random.pick_below(8) {
        0 | 1 => generate_hidden_effect_line(encounter, &view, random),
        2 | 3 => generate_npc_line(encounter, &view, random),
        4 => Some(match random.pick_below(2) {
            0 => format!("dice {}", pick_amount(random)),
            _ => format!("attack {}", generate_attack_arguments(random, encounter)),
        }),
        5 => generate_hidden_order_line(&view, random),
        _ => generate_hidden_combat_line(encounter, &view, random),
    }
}

/// Whether only the secret fight has `check`, whose roller is visible.
pub fn is_secret_check(check: &CheckView) -> bool {
    let has_secret_cause = check.cause.contains(SECRET_TEXT) || check.label.contains(SECRET_TEXT);
    has_secret_cause || check.dc == Some(HIDDEN_EFFECT_DC)
}

fn pick_hidden_row<'a>(view: &'a GmView, random: &mut Random) -> Option<&'a GmRow> {
    random.pick_item(view.order.iter().filter(|row| row.hidden))
}

fn generate_hidden_effect_line(
    encounter: &Encounter,
    view: &GmView,
    random: &mut Random,
) -> Option<String> {
    let ruleset = encounter.get_rules();
    let bearer = random.pick_item(&view.order)?;
    let label = match random.pick_below(4) {
        0 => SECRET_TEXT.into(),
        1 => random.pick_from(&["Bless", "Prone"]).into(),
        _ => pick_effect_label(random, ruleset),
    };
    if !bearer.hidden && has_public_consequence(encounter, bearer, &label) {
        return None;
    }
    let duration = random.pick_from(&["", " rounds=1", " rounds=2", " hours=1"]);
    let mut line = format!("effect {} {label}{duration} hidden=yes", bearer.id);
    if random.is_one_in(3) {
        line += " value=2";
    }
    if let Some(kind) = pick_save_kind(random, ruleset)
        && random.is_one_in(3)
    {
        line += &format!(" save={kind}:{HIDDEN_EFFECT_DC}");
    }
    if label == SECRET_TEXT && random.is_one_in(2) {
        let source = random.pick_item(&view.order)?;
        line += &format!(" concentration=yes from={}", source.id);
    }
    Some(line)
}

/// Whether the rules let a GM-only effect with `label` on `bearer` cause something that the table
/// sees: an NPC's count, damage that is dealt or averted, or a save that fails at once.
fn has_public_consequence(encounter: &Encounter, bearer: &GmRow, label: &str) -> bool {
    let ruleset = encounter.get_rules();
    let Some(effect) = ruleset.find_effect(label.trim_matches('"')) else {
        return false;
    };
    effect.rules.damage.is_some()
        || averts_damage(ruleset, effect.rules)
        || fails_a_save(ruleset, label)
        || (bearer.side.is_npc() && changes_npc_modifier(ruleset, label))
}

fn averts_damage(ruleset: &Ruleset, effect: &EffectRules) -> bool {
    let mut implied_effects = effect
        .implies
        .iter()
        .filter_map(|label| ruleset.find_effect(label));
    !effect.resists.is_empty()
        || !effect.immune.is_empty()
        || effect.evasion.is_some()
        || implied_effects.any(|implied| averts_damage(ruleset, implied.rules))
}

/// Builds a fight of `ruleset` in which an NPC called Probe has the effect `label`.
fn build_probe_fight(ruleset: &Ruleset, label: &str) -> Fight {
    let mut fight = Fight::new();
    let rules_line = format!("rules {}", ruleset.get_id());
    let effect_line = format!("effect Probe {label}");
    for line in [&rules_line, "add enemy Probe", &effect_line] {
        fight.run(line, &mut Seeded::new(0)).unwrap();
    }
    fight
}

fn changes_npc_modifier(ruleset: &Ruleset, label: &str) -> bool {
    let get_modifier = |label| build_probe_fight(ruleset, label).view().order[0].modifier;
    get_modifier(label) != get_modifier(SECRET_TEXT)
}

fn fails_a_save(ruleset: &Ruleset, label: &str) -> bool {
    let mut fight = build_probe_fight(ruleset, label);
    let saves = &ruleset.get_combat_rules().saves;
    for kind in saves.keys() {
        let line = format!("ask Probe {kind} dc=10");
        fight.run(&line, &mut Seeded::new(0)).unwrap();
    }
    fight.view().checks.len() < saves.len()
}

/// Changes an NPC's numbers or dice, but not what decides its ties.
fn generate_npc_line(encounter: &Encounter, view: &GmView, random: &mut Random) -> Option<String> {
    let party_handles = list_party_handles(encounter);
    let is_npc = |row: &&GmRow| row.side.is_npc() && !party_handles.contains(&row.id);
    let handle = &random.pick_item(view.order.iter().filter(is_npc))?.id;
    let dice_keys: &[&str] = match view.rules.as_str() {
        "dnd5e-2014" | "dnd5e-2024" => &["with=Advantage", "with=Disadvantage"],
        "savage-worlds" => &["with=\"Level Headed\""],
        "dragonbane" => &["with=\"Lightning Fast\""],
        _ => &[],
    };
    let saves = encounter.get_rules().get_combat_rules().saves.values();
    Some(match random.pick_below(6) {
        0 => format!("set {handle} {}=19", random.pick_item(saves)?.stat),
        1 => format!("use {handle} {SECRET_TEXT}"),
        _ => {
            let key = random.pick_from(&[dice_keys, SECRET_NPC_KEYS].concat());
            format!("set {handle} {key}")
        }
    })
}

fn generate_hidden_order_line(view: &GmView, random: &mut Random) -> Option<String> {
    let handle = &pick_hidden_row(view, random)?.id;
    // A reroll of a member of a group is the whole group's, and so it is public.
    let has_group = view
        .order
        .iter()
        .any(|row| row.hidden && row.group.is_some());
    Some(match random.pick_below(4) {
        0 => {
            let placement = random.pick_from(&["before", "after"]);
            let other_handle = &random.pick_item(&view.order)?.id;
            format!("move {handle} {placement} {other_handle}")
        }
        1 | 2 => format!("set {handle} {}", random.pick_from(HIDDEN_COMBATANT_KEYS)),
        _ if has_group || random.is_one_in(2) => format!("remove {handle}"),
        _ => format!("reroll {handle}"),
    })
}

fn generate_hidden_combat_line(
    encounter: &Encounter,
    view: &GmView,
    random: &mut Random,
) -> Option<String> {
    let handle = &pick_hidden_row(view, random)?.id;
    let save_kind = pick_save_kind(random, encounter.get_rules()).unwrap_or("will");
    let amount = pick_amount(random);
    Some(match random.pick_below(10) {
        0 | 1 => format!("set {handle} {}", generate_combat_key(random, encounter)),
        2..=4 => {
            let effect = generate_effect_arguments(random, encounter);
            format!("effect {handle} {effect}")
        }
        5 => format!("damage {handle} {amount} type=fire"),
        6 => format!("damage {handle} {amount} save={save_kind}:12"),
        7 => format!("heal {handle} {amount}"),
        8 => format!(
            "check {handle} {}",
            random.pick_from(&["3", "pass", "fail"])
        ),
        _ => {
            let lines = [
                format!("ask {handle} {save_kind} dc=12"),
                format!("use {handle} Breath"),
                format!("stabilize {handle}"),
            ];
            random.pick_item(lines)?
        }
    })
}

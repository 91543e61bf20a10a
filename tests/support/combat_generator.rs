//! Generates the arguments of the commands and keys that run a turn.

use ondeck::Encounter;
use ondeck::encounter::{Combatant, CombatantId, Life};
use ondeck::rules::Ruleset;
use ondeck::view::build_gm_view;

use super::random::Random;

/// The label of ongoing damage that no ruleset knows, and that is never hidden or typed.
pub const ONGOING_DAMAGE_LABEL: &str = "Drip";

/// Hit points are about 5, so that these often fell and sometimes kill.
#[rustfmt::skip]
const AMOUNTS: &[&str] = &[
    "0", "1", "2", "3", "4", "5", "5", "6", "7", "12", "2+3", "9/2", "1d4", "2d4-3", "(1d4+1)*2",
];
const ROUND_COUNTS: &[&str] = &["1", "1", "1", "2", "12", "1d2"];
const DAMAGE_TYPES: &[&str] = &["fire", "fire", "slashing", "silver", "nonlethal"];
const COUNTER_LABELS: &[&str] = &["Breath", "Ki"];
#[rustfmt::skip]
const COUNTER_RESETS: &[&str] = &[
    "turn", "round", "fight", "short", "long", "recharge5", "recharge5", "never", "2", "1d2",
];
#[rustfmt::skip]
const CHECK_ANSWERS: &[&str] = &[
    "", " 1", " 5", " 12", " 20", " 3 4", " total=11", " pass", " fail", " fail", " critical-pass",
    " critical-fail", " skip",
];

/// Some rulesets lack some of these keys.
#[rustfmt::skip]
const ABILITY_KEYS: &[&str] = &[
    "fast-healing=2", "regeneration=3:fire", "dr=2/silver", "resist=fire", "resist=fire:2",
    "vulnerable=fire", "vulnerable=slashing:2", "immune=fire", "max-hp=4", "hp=2d4", "temp=2",
    "flat-ac=12", "con=10", "level=2", "expires=1", "expires=2", "alias=Stranger", "alias=Goblin",
];
const ATTACK_KEYS: &[&str] = &[
    "attack=Bite:+4/+4:1d6+1:19-20/x3",
    "attack=\"2 Bow:+2:1d8:ranged:plus 1d4 fire\"",
];

#[rustfmt::skip]
pub const UNSET_COMBAT_KEYS: &[&str] = &[
    "owner", "expires", "alias", "counter", "counter=Breath", "attack", "resist=fire", "vulnerable",
    "immune", "dr", "fast-healing", "regeneration",
];

pub fn pick_handle(random: &mut Random, encounter: &Encounter) -> String {
    pick_handle_where(random, encounter, |_, _| true)
}

/// Picks a combatant for which `is_preferred` holds, or any if there is none.
fn pick_handle_where(
    random: &mut Random,
    encounter: &Encounter,
    is_preferred: impl Fn(CombatantId, &Combatant) -> bool,
) -> String {
    let preferred = encounter
        .list_combatants()
        .filter(|(id, combatant)| is_preferred(*id, combatant));
    let picked = random.pick_item(preferred);
    match picked.or_else(|| random.pick_item(encounter.list_combatants())) {
        Some((_, combatant)) => combatant.format_handle(),
        None => "Nobody".into(),
    }
}

/// Picks one handle, or sometimes two.
pub fn pick_targets(random: &mut Random, encounter: &Encounter) -> String {
    let first_handle = pick_handle(random, encounter);
    let second_handle = pick_handle(random, encounter);
    if first_handle != second_handle && random.is_one_in(4) {
        format!("{first_handle} {second_handle}")
    } else {
        first_handle
    }
}

pub fn pick_amount(random: &mut Random) -> &'static str {
    random.pick_from(AMOUNTS)
}

/// Picks the quoted label of one of the ruleset's effects.
pub fn pick_effect_label(random: &mut Random, ruleset: &Ruleset) -> String {
    let label = random.pick_item(ruleset.list_effects().map(|effect| effect.label));
    format!("\"{}\"", label.unwrap_or("Prone"))
}

pub fn pick_save_kind<'a>(random: &mut Random, ruleset: &'a Ruleset) -> Option<&'a str> {
    random.pick_item(ruleset.get_combat_rules().saves.keys().map(String::as_str))
}

/// Generates ` save=KIND:DC` one time in `denominator`, if `ruleset` has saves.
fn generate_save_key(random: &mut Random, ruleset: &Ruleset, denominator: usize) -> String {
    match pick_save_kind(random, ruleset) {
        Some(kind) if random.is_one_in(denominator) => format!(" save={kind}:12"),
        _ => String::new(),
    }
}

pub fn generate_combat_key(random: &mut Random, encounter: &Encounter) -> String {
    match random.pick_below(8) {
        0 | 1 => format!("owner={}", pick_handle(random, encounter)),
        2 | 3 => format!(
            "counter={}:{}:{}",
            random.pick_from(COUNTER_LABELS),
            1 + random.pick_below(2),
            random.pick_from(COUNTER_RESETS)
        ),
        4 if random.is_one_in(2) => {
            format!("with={}", pick_effect_label(random, encounter.get_rules()))
        }
        5 if encounter.get_rules().get_combat_rules().attacks.is_some() => {
            random.pick_from(ATTACK_KEYS).into()
        }
        _ => random.pick_from(ABILITY_KEYS).into(),
    }
}

pub fn generate_damage_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let targets = pick_targets(random, encounter);
    let mut arguments = format!("{targets} {}", pick_amount(random));
    for _ in 0..random.pick_from(&[0, 0, 1, 1, 2]) {
        arguments += &format!(" type={}", random.pick_from(DAMAGE_TYPES));
    }
    if random.is_one_in(6) {
        arguments += &format!(" half={}", targets.split(' ').next().unwrap());
    }
    if random.is_one_in(6) {
        arguments += " crit=yes";
    }
    arguments + &generate_save_key(random, encounter.get_rules(), 3)
}

/// Generates a label with its keys, for an effect that may change numbers or have triggers.
pub fn generate_effect_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let ruleset = encounter.get_rules();
    let mut arguments = match random.pick_below(8) {
        0 | 1 => format!("{ONGOING_DAMAGE_LABEL} damage=1"),
        2 => format!("Bleed damage={}:fire", random.pick_from(&["2", "1d4"])),
        3 => format!("Mending heal={}", random.pick_from(&["2", "1d4"])),
        _ => pick_effect_label(random, ruleset),
    };
    let other_handle = pick_handle(random, encounter);
    arguments += &match random.pick_below(10) {
        0..=2 => format!(" rounds={}", random.pick_from(ROUND_COUNTS)),
        3 => random.pick_from(&[" minutes=2", " hours=1"]).into(),
        4 => format!(" until=start:{other_handle}"),
        5 => format!(" until=end:{other_handle}"),
        _ => String::new(),
    };
    if random.is_one_in(3) {
        arguments += &format!(" value={}", random.pick_from(&[1, 2, 2, 4, 6]));
    }
    arguments += &match random.pick_below(12) {
        0 => " concentration=yes".into(),
        1 | 2 => format!(" concentration=yes from={other_handle}"),
        3 => format!(" from={other_handle}"),
        4 if !arguments.starts_with(ONGOING_DAMAGE_LABEL) => " hidden=yes".into(),
        _ => String::new(),
    };
    arguments + &generate_save_key(random, ruleset, 4)
}

/// Names an effect that a combatant has, or returns `None` if there is none.
pub fn generate_clear_arguments(random: &mut Random, encounter: &Encounter) -> Option<String> {
    let view = build_gm_view(encounter);
    let row = random.pick_item(view.order.iter().filter(|row| !row.effects.is_empty()))?;
    let effect = random.pick_item(row.effects.iter().filter(|effect| !effect.gm_only))?;
    Some(format!("{} \"{}\"", row.id, effect.label))
}

pub fn generate_ask_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let targets = pick_targets(random, encounter);
    let kind = pick_save_kind(random, encounter.get_rules()).unwrap_or("will");
    format!("{targets} {kind}{}", random.pick_from(&["", " dc=12"]))
}

pub fn generate_check_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let handle = match random.pick_item(build_gm_view(encounter).fight.checks) {
        Some(check) if !random.is_one_in(8) => check.id,
        _ => pick_handle(random, encounter),
    };
    handle + random.pick_from(CHECK_ANSWERS)
}

pub fn generate_attack_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let handle = pick_handle_where(random, encounter, |_, combatant| {
        !combatant.attacks.is_empty()
    });
    // This prefix names either attack, and is ambiguous for one that has both.
    let arguments = format!("{handle} b");
    if random.is_one_in(3) {
        return arguments;
    }
    format!("{arguments} {}", pick_handle(random, encounter))
}

pub fn generate_test_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let handle = pick_handle(random, encounter);
    format!(
        "{handle} {}",
        random.pick_from(&["con", "dex", "fort", "dex-save"])
    )
}

pub fn generate_stabilize_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let rows = build_gm_view(encounter).fight.order;
    match random.pick_item(rows.iter().filter(|row| row.life == Some(Life::Dying))) {
        Some(row) => row.id.clone(),
        None => pick_handle(random, encounter),
    }
}

pub fn generate_use_arguments(random: &mut Random, encounter: &Encounter) -> String {
    let handle = pick_handle_where(random, encounter, |_, combatant| {
        !combatant.counters.is_empty()
    });
    let label = random.pick_from(COUNTER_LABELS);
    format!(
        "{handle} {label}{}",
        random.pick_from(&["", "", " 2", " -1"])
    )
}

pub fn generate_wait_arguments(random: &mut Random) -> String {
    let unit = random.pick_from(&["rounds", "minutes", "hours"]);
    format!("{} {unit}", random.pick_from(ROUND_COUNTS))
}

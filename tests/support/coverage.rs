//! Tracks which commands and keys of a turn the random fights of a ruleset have played.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ondeck::language::CommandKind;
use ondeck::rules::{CombatantKey, Ruleset};
use ondeck::{Fight, Seeded};

#[rustfmt::skip]
const COMBAT_COMMANDS: [CommandKind; 13] = {
    use CommandKind::*;
    [Damage, Heal, Temp, Effect, Clear, Ask, Check, Attack, Stabilize, Use, Dice, Wait, Rest]
};

#[rustfmt::skip]
const COMBAT_KEYS: [CombatantKey; 11] = {
    use CombatantKey::*;
    [
        Dr, Resist, Vulnerable, Immune, FastHealing, Regeneration, Counter, Attack, Owner, Expires,
        Alias,
    ]
};

#[rustfmt::skip]
const EFFECT_KEYS: [&str; 11] = [
    "rounds", "minutes", "hours", "until", "value", "from", "damage", "heal", "save",
    "concentration", "hidden",
];
const DAMAGE_KEYS: [&str; 4] = ["type", "half", "save", "crit"];

/// Items such as `rest` and `effect rounds=`, each with its ruleset. `add` counts as `set`.
#[derive(Default)]
pub struct Coverage(RefCell<BTreeSet<(String, String)>>);

impl Coverage {
    pub fn record_accepted_line(&self, ruleset: &Ruleset, line: &str) {
        let mut tokens = line.split(' ');
        let keyword = match tokens.next().unwrap() {
            "add" => "set",
            keyword => keyword,
        };
        let assignments = tokens.filter_map(|token| token.split_once('='));
        let key_items = assignments.map(|(key, _)| format!("{keyword} {key}="));
        for item in key_items.chain([keyword.into()]) {
            self.0.borrow_mut().insert((ruleset.get_id().into(), item));
        }
    }

    pub fn list_missing_items(&self, ruleset_id: &str) -> Vec<String> {
        let mut fight = Fight::new();
        let rules_line = format!("rules {ruleset_id}");
        fight.run(&rules_line, &mut Seeded::new(0)).unwrap();
        let mut items = list_expected_items(fight.encounter().get_rules());
        items.retain(|item| !self.0.borrow().contains(&(ruleset_id.into(), item.clone())));
        items
    }
}

fn list_expected_items(ruleset: &Ruleset) -> Vec<String> {
    let mut items = Vec::new();
    for kind in COMBAT_COMMANDS {
        if kind.is_available(ruleset) {
            items.push(kind.to_string());
        }
    }
    for key in COMBAT_KEYS {
        if key.is_available(ruleset) {
            items.push(format!("set {key}="));
        }
    }
    for key in EFFECT_KEYS {
        items.push(format!("effect {key}="));
    }
    for key in DAMAGE_KEYS {
        items.push(format!("damage {key}="));
    }
    if ruleset.get_combat_rules().saves.is_empty() {
        // Without saves, only a spent recharge counter causes a check, which few fights reach.
        items.retain(|item| !item.ends_with(" save=") && item != "check");
    }
    items
}

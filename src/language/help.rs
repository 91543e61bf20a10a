//! The command reference for one ruleset.

use serde::{Deserialize, Serialize};

use super::combatant_keys::list_built_in_keys;
use super::effect::list_effect_keys;
use super::hit_points::list_damage_keys;
use crate::rules::Ruleset;
use crate::syntax::CommandKind;

/// One line of the command reference. The field names are part of the HTTP API.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// The syntax, such as `spend NAME N`.
    pub form: String,
    /// The one-line description.
    pub about: String,
}

/// Lists the commands that exist in `rules`, followed by a `KEY` line with the combatant keys.
pub fn list_command_usages(rules: &Ruleset) -> Vec<Usage> {
    let mut usages = Vec::new();
    for kind in CommandKind::list_available(rules) {
        usages.push(Usage {
            form: kind.format_usage(),
            about: format_description(kind, rules),
        });
        if kind == CommandKind::Add {
            usages.push(build_library_usage());
        }
    }
    usages.push(build_key_usage(rules));
    usages
}

/// Adds the keys or the saves that the command has in `rules` to its description.
fn format_description(kind: CommandKind, rules: &Ruleset) -> String {
    let description = kind.get_description();
    let (placeholder, values) = match kind {
        CommandKind::Damage => ("KEY", list_damage_keys(rules)),
        CommandKind::Effect => ("KEY", list_effect_keys(rules)),
        CommandKind::Ask => {
            let kinds = rules.get_combat_rules().saves.keys();
            ("KIND", kinds.map(String::as_str).collect())
        }
        _ => return description.into(),
    };
    format!("{description}; {placeholder} is {}", values.join(", "))
}

fn build_library_usage() -> Usage {
    Usage {
        form: format!("{} [N] NAME [KEY=VALUE]...", CommandKind::Add),
        about: "add a creature, a party or an encounter from the library".into(),
    }
}

/// Omits the stats that only particular catalogue entries need.
fn build_key_usage(rules: &Ruleset) -> Usage {
    let keys: Vec<&str> = rules
        .list_stats()
        .filter(|stat| !stat.on_request)
        .map(|stat| stat.key.as_str())
        .chain(list_built_in_keys(rules))
        .collect();
    Usage {
        form: "KEY".into(),
        about: keys.join(", "),
    }
}

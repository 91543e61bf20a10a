//! The defences that SRD 5.2 prints, and that the pinned files of its pack lack.

use serde_json::{Map, Value};

const VULNERABILITIES: &str = "damage_vulnerabilities_display";
const RESISTANCES: &str = "damage_resistances_display";
const IMMUNITIES: &str = "damage_immunities_display";

struct MissingDefence {
    column: &'static str,
    types: &'static str,
    creature_names: &'static [&'static str],
}

const MISSING_DEFENCES: &[MissingDefence] = &[
    MissingDefence {
        column: VULNERABILITIES,
        types: "fire",
        creature_names: &[
            "Awakened Shrub",
            "Awakened Tree",
            "Dust Mephit",
            "Ice Mephit",
            "Mummy",
            "Mummy Lord",
            "Treant",
        ],
    },
    MissingDefence {
        column: VULNERABILITIES,
        types: "thunder",
        creature_names: &["Earth Elemental"],
    },
    MissingDefence {
        column: VULNERABILITIES,
        types: "cold",
        creature_names: &["Magma Mephit", "Salamander"],
    },
    MissingDefence {
        column: VULNERABILITIES,
        types: "bludgeoning",
        creature_names: &["Minotaur Skeleton", "Skeleton", "Warhorse Skeleton"],
    },
    MissingDefence {
        column: VULNERABILITIES,
        types: "radiant",
        creature_names: &["Shadow"],
    },
    MissingDefence {
        column: VULNERABILITIES,
        types: "piercing from the weapons of those under Bless",
        creature_names: &["Rakshasa"],
    },
    MissingDefence {
        column: RESISTANCES,
        types: "bludgeoning, piercing, slashing",
        creature_names: &[
            "Air Elemental",
            "Chain Devil",
            "Clay Golem",
            "Couatl",
            "Fire Elemental",
            "Ghost",
            "Invisible Stalker",
            "Specter",
            "Swarm of Bats",
            "Swarm of Crawling Claws",
            "Swarm of Insects",
            "Swarm of Piranhas",
            "Swarm of Rats",
            "Swarm of Ravens",
            "Swarm of Venomous Snakes",
            "Tarrasque",
            "Will-o'-Wisp",
            "Wraith",
        ],
    },
    MissingDefence {
        column: RESISTANCES,
        types: "piercing",
        creature_names: &["Awakened Shrub"],
    },
    MissingDefence {
        column: RESISTANCES,
        types: "bludgeoning, piercing",
        creature_names: &["Awakened Tree", "Treant"],
    },
    MissingDefence {
        column: RESISTANCES,
        types: "cold",
        creature_names: &["Horned Devil"],
    },
    MissingDefence {
        column: IMMUNITIES,
        types: "slashing",
        creature_names: &["Black Pudding", "Ochre Jelly"],
    },
];

/// Appends to the columns of one creature the defences that they lack.
pub(super) fn add_missing_defences(columns: &mut Map<String, Value>) {
    for defence in MISSING_DEFENCES {
        let get_text = |key| columns.get(key).and_then(Value::as_str).unwrap_or_default();
        if !defence.creature_names.contains(&get_text("name")) {
            continue;
        }
        let text = match get_text(defence.column) {
            "" => defence.types.to_owned(),
            listed_types => format!("{listed_types}, {}", defence.types),
        };
        columns.insert(defence.column.into(), text.into());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn missing_defences_follow_the_listed_ones() {
        for (name, expected) in [
            ("Ochre Jelly", "lightning, slashing"),
            ("Ochre Ooze", "lightning"),
        ] {
            let creature = json!({ "name": name, IMMUNITIES: "lightning" });
            let mut columns = creature.as_object().unwrap().clone();
            add_missing_defences(&mut columns);
            assert_eq!(columns[IMMUNITIES], expected);
        }
    }
}

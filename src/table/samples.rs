//! The sample fights that a new user can start from.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::creature::Details;
use crate::encounter::{ErrorCode, Refusal};

/// The details of stat blocks, by the name in the creature's `add` command.
pub(super) type DetailsByName = BTreeMap<String, Arc<Details>>;

/// A scripted fight for one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sample {
    /// The keyword that selects the sample.
    pub id: &'static str,
    /// The display name of the sample's game.
    pub game: &'static str,
    script: &'static str,
    /// A [`DetailsByName`] as TOML. Details have no keys, so the script cannot give them.
    details_toml: &'static str,
}

/// Every sample, in display order.
pub const SAMPLES: [Sample; 4] = [
    Sample {
        id: "immortal-freedom",
        game: "Immortal Freedom",
        script: include_str!("../../examples/immortal-freedom.fight"),
        details_toml: "",
    },
    Sample {
        id: "defilar",
        game: "Defilar",
        script: include_str!("../../examples/defilar.fight"),
        details_toml: "",
    },
    Sample {
        id: "pathfinder",
        game: "Pathfinder",
        script: include_str!("../../examples/pathfinder.fight"),
        details_toml: include_str!("../../examples/pathfinder.toml"),
    },
    Sample {
        id: "dnd5e",
        game: "D&D 5e",
        script: include_str!("../../examples/dnd5e.fight"),
        details_toml: include_str!("../../examples/dnd5e.toml"),
    },
];

impl Sample {
    /// Returns the lines of the script before `start`.
    pub fn list_setup_commands(&self) -> Vec<&'static str> {
        self.script
            .lines()
            .take_while(|line| line.trim() != "start")
            .collect()
    }

    pub(super) fn parse_details(&self) -> Result<DetailsByName, Refusal> {
        toml::from_str(self.details_toml).map_err(|error| Refusal {
            code: ErrorCode::BadValue,
            message: format!(
                "the stat blocks of sample `{}` are invalid: {error}",
                self.id
            ),
        })
    }

    /// Returns the default name of a table that is created from the sample.
    pub fn format_table_name(&self) -> String {
        format!("{} sample", self.game)
    }
}

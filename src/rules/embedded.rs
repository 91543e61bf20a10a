//! The source text of the rulesets that are compiled into the program.

use crate::strings;

pub(super) struct EmbeddedRuleset {
    pub id: &'static str,
    pub source: &'static str,
}

macro_rules! embed_rulesets {
    ($($id:literal),* $(,)?) => {
        [$(EmbeddedRuleset {
            id: $id,
            source: include_str!(concat!("../../rulesets/", $id, ".toml")),
        }),*]
    };
}

/// Every file in `rulesets/`, in the order in which games are listed.
pub(super) const EMBEDDED_RULESETS: &[EmbeddedRuleset] = &embed_rulesets![
    "immortal-passive",
    "immortal-reactive",
    "freeform",
    "defilar",
    "pathfinder",
    "pathfinder-core",
    "pathfinder2e",
    "dnd5e-2014",
    "dnd5e-2024",
    "call-of-cthulhu",
    "old-school",
    "savage-worlds",
    "dragonbane",
    "popcorn",
    "alternating",
    "draw-steel",
];

/// Returns the index of `id` in [`EMBEDDED_RULESETS`], ignoring case.
pub(super) fn find_index(id: &str) -> Option<usize> {
    EMBEDDED_RULESETS
        .iter()
        .position(|ruleset| strings::equals_ignore_case(ruleset.id, id))
}

pub(super) fn find_source(id: &str) -> Option<&'static str> {
    find_index(id).map(|index| EMBEDDED_RULESETS[index].source)
}

pub(super) fn is_embedded_source(text: &str) -> bool {
    EMBEDDED_RULESETS
        .iter()
        .any(|ruleset| ruleset.source == text)
}

pub(super) fn list_ids() -> impl Iterator<Item = &'static str> {
    EMBEDDED_RULESETS.iter().map(|ruleset| ruleset.id)
}

//! Tells the rules of 2024 from those of 2014 by their wording.

const RULESET_ID_2014: &str = "dnd5e-2014";
const RULESET_ID_2024: &str = "dnd5e-2024";

/// Phrases of printed stat blocks, then tags of 5etools, then version fields and URLs.
const MARKERS_2014: [&str; 7] = [
    "Weapon Attack:",
    "Spell Attack:",
    "Armor Class 1",
    "{@atk ",
    "/api/2014/",
    "5e-2014",
    "\"2014\"",
];
const MARKERS_2024: [&str; 12] = [
    "Attack Roll:",
    "Saving Throw: DC",
    "(XP ",
    "; PB +",
    " Initiative +",
    "**Initiative**",
    "\nHP ",
    "{@atkr ",
    "{@actSave ",
    "/api/2024/",
    "5e-2024",
    "\"2024\"",
];

/// Returns the ruleset whose wording is more frequent in `text`, which is in any 5e format.
pub(in crate::import) fn guess_text_ruleset_id(text: &str) -> &'static str {
    let count_markers = |markers: &[&str]| -> usize {
        let counts = markers.iter().map(|marker| text.matches(marker).count());
        counts.sum()
    };
    if count_markers(&MARKERS_2024) > count_markers(&MARKERS_2014) {
        RULESET_ID_2024
    } else {
        RULESET_ID_2014
    }
}

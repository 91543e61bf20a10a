//! The packs that exist, with their origins and licences.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::import::PackFormat;
use crate::library::ruleset_family::{RulesetDistance, RulesetFamily};
use crate::store::RulesetDirectory;

/// Identifies a pack. Its text form is also the id of the pack's ruleset.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(ascii_case_insensitive)]
pub enum PackId {
    #[serde(rename = "pathfinder")]
    #[strum(serialize = "pathfinder")]
    Pathfinder,
    #[serde(rename = "dnd5e-2014")]
    #[strum(serialize = "dnd5e-2014")]
    Dnd5e2014,
    #[serde(rename = "dnd5e-2024")]
    #[strum(serialize = "dnd5e-2024")]
    Dnd5e2024,
}

/// What is known of a pack before it is downloaded.
pub(super) struct PackDescription {
    pub title: &'static str,
    pub creature_count: usize,
    pub format: PackFormat,
    /// The GitHub repository, as `OWNER/NAME`.
    pub repository: &'static str,
    pub commit: &'static str,
    /// The directory of the files within the repository. It is empty or ends with a slash.
    pub directory: &'static str,
    pub licence: &'static str,
    pub licence_url: &'static str,
    pub credit: &'static str,
}

const PATHFINDER_DESCRIPTION: PackDescription = PackDescription {
    title: "Pathfinder 1e bestiaries",
    creature_count: 1_844,
    format: PackFormat::Pathfinder,
    repository: "devonjones/PSRD-Data",
    commit: "76ea4784604145ba3dea40eb56f83bb904759467",
    directory: "",
    licence: "Open Game License 1.0a, and Paizo's Community Use Policy",
    licence_url: "https://paizo.com/communityuse",
    credit: "From the Pathfinder Reference Document by Paizo, as compiled in PSRD-Data by Devon \
             Jones. Paizo's trademarks and copyrights are used under its Community Use Policy, \
             which forbids charging for this content. Paizo has not published, endorsed or \
             approved ondeck.",
};

const DND5E_2014_DESCRIPTION: PackDescription = PackDescription {
    title: "5e SRD 5.1 (2014)",
    creature_count: 334,
    format: PackFormat::FifthEdition2014,
    repository: "5e-bits/5e-database",
    commit: "bfd3db4bcc31699cce703b46feb9af3f0ff08999",
    directory: "src/2014/en/",
    licence: "Open Game License 1.0a",
    licence_url: "https://media.wizards.com/2016/downloads/DND/SRD-OGL_V5.1.pdf",
    credit: "From the System Reference Document 5.1 by Wizards of the Coast, as compiled in \
             5e-database by 5e-bits.",
};

const DND5E_2024_DESCRIPTION: PackDescription = PackDescription {
    title: "5e SRD 5.2 (2024)",
    creature_count: 331,
    format: PackFormat::FifthEdition2024,
    repository: "open5e/open5e-api",
    commit: "7d44bb0ef62dfe3354c5b293faff62e3d215bcf8",
    directory: "data/v2/wizards-of-the-coast/srd-2024/",
    licence: "Creative Commons Attribution 4.0 (CC BY 4.0)",
    licence_url: "https://creativecommons.org/licenses/by/4.0/legalcode",
    credit: "From the System Reference Document 5.2 by Wizards of the Coast LLC, available at \
             https://www.dndbeyond.com/srd, as compiled by Open5e. ondeck converts its layout.",
};

impl PackId {
    /// Returns the pack that fits `ruleset_id` best, if any is of its game.
    pub fn find_for_ruleset(directory: &RulesetDirectory, ruleset_id: &str) -> Option<Self> {
        let family = RulesetFamily::from_directory(directory, ruleset_id);
        let get_distance = |pack_id: &Self| family.measure_distance(pack_id.get_ruleset_id());
        let closest_id = Self::VARIANTS.iter().copied().min_by_key(get_distance);
        closest_id.filter(|pack_id| get_distance(pack_id) != RulesetDistance::OtherGame)
    }

    /// Returns the built-in ruleset that the pack's creatures are written for.
    pub fn get_ruleset_id(self) -> &'static str {
        self.into()
    }

    pub fn get_title(self) -> &'static str {
        self.get_description().title
    }

    pub(super) fn get_description(self) -> &'static PackDescription {
        match self {
            Self::Pathfinder => &PATHFINDER_DESCRIPTION,
            Self::Dnd5e2014 => &DND5E_2014_DESCRIPTION,
            Self::Dnd5e2024 => &DND5E_2024_DESCRIPTION,
        }
    }
}

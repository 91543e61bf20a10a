//! The labels of the header lines, and the headings of the sections.

use strum::{EnumIter, IntoEnumIterator};

use crate::import::text::normalize_keyword;

/// A labelled line of the header, in print order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumIter)]
pub(in crate::import) enum Field {
    ArmorClass,
    Initiative,
    HitPoints,
    HitDice,
    Speed,
    Saves,
    Skills,
    Vulnerabilities,
    Resistances,
    Immunities,
    ConditionImmunities,
    Gear,
    Senses,
    Languages,
    Challenge,
    ProficiencyBonus,
}

impl Field {
    /// Finds the field for `label`, ignoring case, spaces and punctuation.
    pub fn from_label(label: &str) -> Option<Self> {
        let keyword = normalize_keyword(label);
        let is_match = |spelling: &&str| is_spelling_of(&keyword, spelling);
        Self::iter().find(|field| field.list_spellings().iter().any(is_match))
    }

    /// Returns the label under which the text of the field is shown.
    pub fn get_label(self) -> &'static str {
        self.list_spellings().first().copied().unwrap_or_default()
    }

    fn list_spellings(self) -> &'static [&'static str] {
        match self {
            Self::ArmorClass => &["Armor Class", "Armour Class", "AC"],
            Self::Initiative => &["Initiative"],
            Self::HitPoints => &["Hit Points", "HP"],
            Self::HitDice => &["Hit Dice"],
            Self::Speed => &["Speed"],
            Self::Saves => &["Saving Throws", "Saves"],
            Self::Skills => &["Skills"],
            Self::Vulnerabilities => &[
                "Vulnerabilities",
                "Damage Vulnerabilities",
                "Damage Vulnerability",
            ],
            Self::Resistances => &["Resistances", "Damage Resistances", "Damage Resistance"],
            Self::Immunities => &["Immunities", "Damage Immunities", "Damage Immunity"],
            Self::ConditionImmunities => &["Condition Immunities", "Condition Immunity"],
            Self::Gear => &["Gear", "Equipment"],
            Self::Senses => &["Senses"],
            Self::Languages => &["Languages"],
            Self::Challenge => &["Challenge", "Challenge Rating", "CR"],
            Self::ProficiencyBonus => &["Proficiency Bonus", "PB"],
        }
    }
}

/// A group of abilities under one heading, in print order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumIter)]
pub(in crate::import) enum Section {
    Traits,
    Actions,
    BonusActions,
    Reactions,
    LegendaryActions,
    MythicActions,
    VillainActions,
    LairActions,
    RegionalEffects,
    /// Lore and credits, from which nothing is typed.
    Description,
}

impl Section {
    /// Finds the section for `heading`, ignoring case, spaces and punctuation.
    pub fn from_heading(heading: &str) -> Option<Self> {
        let keyword = normalize_keyword(heading);
        Self::iter().find(|section| is_spelling_of(&keyword, section.get_heading()))
    }

    pub fn get_heading(self) -> &'static str {
        match self {
            Self::Traits => "Traits",
            Self::Actions => "Actions",
            Self::BonusActions => "Bonus Actions",
            Self::Reactions => "Reactions",
            Self::LegendaryActions => "Legendary Actions",
            Self::MythicActions => "Mythic Actions",
            Self::VillainActions => "Villain Actions",
            Self::LairActions => "Lair Actions",
            Self::RegionalEffects => "Regional Effects",
            Self::Description => "Description",
        }
    }
}

fn is_spelling_of(keyword: &str, spelling: &str) -> bool {
    let letters = spelling.bytes().filter(u8::is_ascii_alphabetic);
    keyword
        .bytes()
        .eq(letters.map(|letter| letter.to_ascii_lowercase()))
}

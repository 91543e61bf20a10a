//! The labelled values of a stat block, and the headings that they are printed under.

use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::import::text::normalize_keyword;

/// The endings of labels such as "Sorcerer Spells Known".
pub(super) const SPELL_LIST_LABELS: [&str; 6] = [
    "Spell-Like Abilities",
    "Spell-Like Ability",
    "Spells Known",
    "Spells Prepared",
    "Extracts Prepared",
    "Psychic Magic",
];

/// The labels of the lines that follow a spell list. "D" explains the mark of a domain spell.
pub(super) const SPELL_NOTE_LABELS: [&str; 8] = [
    "Bloodline",
    "Opposition Schools",
    "Prohibited Schools",
    "Domains",
    "Domain",
    "Mystery",
    "Patron",
    "D",
];

/// The normalized labels that files use in place of the printed ones.
const LABEL_ALIASES: [(&str, Field); 22] = [
    ("challengerating", Field::ChallengeRating),
    ("initiative", Field::Initiative),
    ("armorclass", Field::ArmorClass),
    ("hitpoints", Field::HitPoints),
    ("hitdice", Field::HitDice),
    ("fortitude", Field::Fortitude),
    ("reflex", Field::Reflex),
    ("damagereduction", Field::DamageReduction),
    ("immunities", Field::Immunities),
    ("resistances", Field::Resistances),
    ("spellresistance", Field::SpellResistance),
    ("weakness", Field::Weaknesses),
    ("weak", Field::Weaknesses),
    ("strength", Field::Strength),
    ("dexterity", Field::Dexterity),
    ("constitution", Field::Constitution),
    ("intelligence", Field::Intelligence),
    ("wisdom", Field::Wisdom),
    ("charisma", Field::Charisma),
    ("baseattack", Field::BaseAttack),
    ("bab", Field::BaseAttack),
    ("specialqualities", Field::SpecialQualities),
];

/// A part of a stat block. The variants are in print order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "title_case")]
pub(in crate::import) enum Section {
    #[strum(serialize = "")]
    Introduction,
    Defense,
    Offense,
    Tactics,
    Statistics,
    Ecology,
    SpecialAbilities,
    Description,
}

impl Section {
    pub fn from_heading(heading: &str) -> Option<Self> {
        Self::iter().find(|section| section.get_heading() == heading)
    }

    pub fn get_heading(self) -> &'static str {
        self.into()
    }
}

/// A labelled value. The variants are in print order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "title_case")]
pub(in crate::import) enum Field {
    #[strum(serialize = "CR")]
    ChallengeRating,
    #[strum(serialize = "MR")]
    MythicRank,
    Source,
    #[strum(serialize = "XP")]
    Experience,
    /// A line such as "Human rogue 4".
    Class,
    /// A line such as "CE Huge dragon (fire)".
    #[strum(serialize = "Type")]
    Subtitle,
    #[strum(serialize = "Init")]
    Initiative,
    Senses,
    Perception,
    Aura,

    #[strum(serialize = "AC")]
    ArmorClass,
    #[strum(serialize = "hp")]
    HitPoints,
    #[strum(serialize = "HD")]
    HitDice,
    #[strum(serialize = "Fort")]
    Fortitude,
    #[strum(serialize = "Ref")]
    Reflex,
    Will,
    /// Conditional modifiers, such as "+2 vs. fear".
    #[strum(serialize = "Saves")]
    SaveNotes,
    DefensiveAbilities,
    #[strum(serialize = "DR")]
    DamageReduction,
    #[strum(serialize = "Immune")]
    Immunities,
    #[strum(serialize = "Resist")]
    Resistances,
    #[strum(serialize = "SR")]
    SpellResistance,
    Weaknesses,

    Speed,
    Melee,
    Ranged,
    Space,
    Reach,
    SpecialAttacks,
    #[strum(serialize = "Spell-Like Abilities")]
    SpellList,
    /// One of [`SPELL_NOTE_LABELS`].
    #[strum(serialize = "Domains")]
    SpellNote,

    BeforeCombat,
    DuringCombat,
    Morale,
    BaseStatistics,

    #[strum(serialize = "Str")]
    Strength,
    #[strum(serialize = "Dex")]
    Dexterity,
    #[strum(serialize = "Con")]
    Constitution,
    #[strum(serialize = "Int")]
    Intelligence,
    #[strum(serialize = "Wis")]
    Wisdom,
    #[strum(serialize = "Cha")]
    Charisma,
    #[strum(serialize = "Base Atk")]
    BaseAttack,
    #[strum(serialize = "CMB")]
    ManeuverBonus,
    #[strum(serialize = "CMD")]
    ManeuverDefense,
    Feats,
    Traits,
    Skills,
    RacialModifiers,
    Languages,
    #[strum(serialize = "SQ")]
    SpecialQualities,
    CombatGear,
    OtherGear,
    Gear,
    Boon,

    Environment,
    Organization,
    Treasure,
}

impl Field {
    /// Finds the field that `label` names, in any letter case and with any punctuation.
    pub fn from_label(label: &str) -> Option<Self> {
        let keyword = normalize_keyword(label);
        let is_ending = |ending: &&str| keyword.ends_with(&normalize_keyword(ending));
        let is_equal = |other: &&str| keyword.chars().eq(list_keyword_characters(other));
        if let Some(field) = Self::iter().find(|field| is_equal(&field.get_label())) {
            return Some(field);
        }
        if SPELL_LIST_LABELS.iter().any(is_ending) {
            return Some(Self::SpellList);
        }
        if SPELL_NOTE_LABELS.iter().any(is_equal) {
            return Some(Self::SpellNote);
        }
        let alias = LABEL_ALIASES.iter().find(|(alias, _)| *alias == keyword);
        alias.map(|(_, field)| *field)
    }

    /// Returns the label that books print.
    pub fn get_label(self) -> &'static str {
        self.into()
    }

    pub fn get_section(self) -> Section {
        match self {
            _ if self < Self::ArmorClass => Section::Introduction,
            _ if self < Self::Speed => Section::Defense,
            _ if self < Self::BeforeCombat => Section::Offense,
            _ if self < Self::Strength => Section::Tactics,
            _ if self < Self::Environment => Section::Statistics,
            _ => Section::Ecology,
        }
    }
}

/// Like [`normalize_keyword`] for an ASCII label, without an allocation.
fn list_keyword_characters(label: &str) -> impl Iterator<Item = char> {
    let characters = label.chars().filter(char::is_ascii_alphanumeric);
    characters.map(|character| character.to_ascii_lowercase())
}

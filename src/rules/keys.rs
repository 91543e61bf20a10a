//! The built-in keys of `KEY=VALUE` arguments.
//!
//! They are declared here because a new ruleset file may not reuse some names. A saved ruleset may
//! predate a key, so callers look up the ruleset's own stat or option before a built-in key.

use strum::{Display, EnumIter, EnumString, IntoStaticStr, VariantArray};

use super::ruleset::Ruleset;
use super::schema::DefenceKind;

/// A built-in key of `add` and `set`. The variants are in the order in which completion lists them.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum CombatantKey {
    /// Adds a catalogue entry.
    With,
    /// Adds a bonus that comes from no catalogue entry.
    Bonus,
    /// Enables a switch of a catalogue entry.
    On,
    /// Disables a switch of a catalogue entry.
    Off,
    Surprised,
    /// The armour class while flat-footed.
    FlatAc,
    Hp,
    MaxHp,
    /// Temporary hit points.
    Temp,
    Ac,
    /// The group that shares one initiative roll.
    Group,
    Hidden,
    /// A fixed position, first or last, in every round.
    Acts,
    /// The number of turns per round.
    Turns,
    Note,
    /// An initiative count that replaces the roll.
    Count,
    /// Whether the combatant is out of the fight.
    Out,
    Name,
    Side,
    /// Damage reduction.
    Dr,
    Resist,
    Vulnerable,
    Immune,
    FastHealing,
    Regeneration,
    /// Adds a limited number of uses.
    Counter,
    Attack,
    /// The combatant that this one is a companion of.
    Owner,
    /// The number of rounds after which the combatant is removed.
    Expires,
    /// The name by which the table knows an NPC.
    Alias,
}

impl CombatantKey {
    /// Returns the key as it is typed.
    pub fn get_keyword(self) -> &'static str {
        self.into()
    }

    /// Returns whether `ruleset` has the mechanism that this key controls, and no stat of its name.
    pub fn is_available(self, ruleset: &Ruleset) -> bool {
        self.is_supported_by(ruleset) && ruleset.find_stat(self.get_keyword()).is_none()
    }

    /// Returns whether a ruleset file may not have a stat of this name.
    ///
    /// Only the keys of the first release are reserved, so that a valid file stays valid.
    pub(crate) fn is_reserved(self) -> bool {
        matches!(
            self,
            Self::With
                | Self::Bonus
                | Self::On
                | Self::Off
                | Self::Surprised
                | Self::FlatAc
                | Self::Hp
                | Self::MaxHp
                | Self::Temp
                | Self::Ac
                | Self::Group
                | Self::Hidden
                | Self::Acts
                | Self::Turns
                | Self::Note
                | Self::Count
                | Self::Out
                | Self::Name
                | Self::Side
        )
    }

    fn is_supported_by(self, ruleset: &Ruleset) -> bool {
        let combat_rules = ruleset.get_combat_rules();
        let has_defence = |kind| combat_rules.damage.defences.contains(&kind);
        match self {
            Self::With => ruleset.list_source_names().next().is_some(),
            Self::Bonus => ruleset.modifier.is_some(),
            Self::On | Self::Off => ruleset
                .list_entries()
                .flat_map(|entry| &entry.effects)
                .any(|effect| effect.circumstance.is_some()),
            Self::Surprised => ruleset.opening.surprise.is_some(),
            Self::FlatAc => ruleset.opening.flat_footed,
            Self::Dr => has_defence(DefenceKind::Dr),
            Self::Resist => has_defence(DefenceKind::Resist),
            Self::Vulnerable => has_defence(DefenceKind::Vulnerable),
            Self::Immune => has_defence(DefenceKind::Immune),
            Self::Attack => combat_rules.attacks.is_some(),
            Self::Hp
            | Self::MaxHp
            | Self::Temp
            | Self::Ac
            | Self::Group
            | Self::Hidden
            | Self::Acts
            | Self::Turns
            | Self::Note
            | Self::Count
            | Self::Out
            | Self::Name
            | Self::Side
            | Self::FastHealing
            | Self::Regeneration
            | Self::Counter
            | Self::Owner
            | Self::Expires
            | Self::Alias => true,
        }
    }
}

/// A key of `option` that every ruleset has.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum TableOptionKey {
    /// Selects the combatants whose dice the program rolls.
    Auto,
    /// Selects the NPCs that share one initiative roll.
    NpcRolls,
    /// Hides the order from players until the first action.
    Secret,
}

impl TableOptionKey {
    /// Returns the key as it is typed.
    pub fn get_keyword(self) -> &'static str {
        self.into()
    }
}

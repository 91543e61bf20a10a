//! What reduces, increases or heals the damage that a creature takes. Part of the saved format.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::strings::{fold_case, is_default};

/// A kind or a property of one hit, such as "fire" or "cold iron".
///
/// Letter case, and the choice of space, hyphen or underscore, make no difference.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DamageType(String);

impl DamageType {
    pub fn new(name: &str) -> Self {
        let name = fold_case(name).replace(['-', '_'], " ");
        Self(name.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A resistance or a vulnerability.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DamageAdjustment {
    /// The type "all" matches every hit that has a type.
    #[serde(rename = "type")]
    pub damage_type: DamageType,
    /// The points that are subtracted or added. `None` halves or multiplies instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Option<i32>,
}

impl DamageAdjustment {
    /// Formats the adjustment as a stat block prints it, such as "cold 10".
    pub fn format_words(&self) -> String {
        match self.points {
            Some(points) => format!("{} {points}", self.damage_type),
            None => self.damage_type.to_string(),
        }
    }
}

/// Damage reduction, such as "10/magic and silver".
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DamageReduction {
    pub points: i32,
    /// A hit bypasses the reduction if it has every type of any one of these lists.
    pub bypasses: Vec<Vec<DamageType>>,
}

/// Healing at each turn that also keeps its owner from dying.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Regeneration {
    pub points: i32,
    /// The types of damage that suspend it for a turn.
    pub suspended_by: Vec<DamageType>,
    /// Whether its owner dies as any other creature does.
    #[serde(rename = "mortal", default, skip_serializing_if = "is_default")]
    pub is_mortal: bool,
}

impl Regeneration {
    /// Ends the value of `regeneration=` if `is_mortal` is set.
    pub(crate) const MORTAL_SUFFIX: &str = ":mortal";
}

/// A creature's defences against damage.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Defences {
    #[serde(skip_serializing_if = "is_default")]
    pub immunities: Vec<DamageType>,
    #[serde(skip_serializing_if = "is_default")]
    pub resistances: Vec<DamageAdjustment>,
    #[serde(skip_serializing_if = "is_default")]
    pub vulnerabilities: Vec<DamageAdjustment>,
    /// Only the largest that a hit does not bypass applies.
    #[serde(skip_serializing_if = "is_default")]
    pub reductions: Vec<DamageReduction>,
    #[serde(skip_serializing_if = "is_default")]
    pub fast_healing: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub regeneration: Option<Regeneration>,
}

impl fmt::Display for DamageType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Formats the value of `resist=` or `vulnerable=`.
impl fmt::Display for DamageAdjustment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.points {
            Some(points) => write!(formatter, "{}:{points}", self.damage_type),
            None => self.damage_type.fmt(formatter),
        }
    }
}

/// Formats the value of `dr=`.
impl fmt::Display for DamageReduction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.bypasses.is_empty() {
            return write!(formatter, "{}/-", self.points);
        }
        let alternatives: Vec<String> = self
            .bypasses
            .iter()
            .map(|types| join_types(types, " and "))
            .collect();
        write!(formatter, "{}/{}", self.points, alternatives.join(" or "))
    }
}

/// Formats the value of `regeneration=`.
impl fmt::Display for Regeneration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.points)?;
        if !self.suspended_by.is_empty() {
            write!(formatter, ":{}", join_types(&self.suspended_by, ","))?;
        }
        if self.is_mortal {
            formatter.write_str(Self::MORTAL_SUFFIX)?;
        }
        Ok(())
    }
}

pub(crate) fn join_types(types: &[DamageType], separator: &str) -> String {
    let names: Vec<&str> = types.iter().map(DamageType::as_str).collect();
    names.join(separator)
}

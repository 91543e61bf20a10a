//! The result of one attack roll.

use std::fmt::{self, Display, Formatter};

use crate::creature::{DamagePart, DamageType, join_types};
use crate::dice::RolledAmount;
use crate::encounter::combat_commands::DamageRequest;
use crate::encounter::ids::CombatantId;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AttackReport {
    pub attack_name: String,
    pub target_id: Option<CombatantId>,
    pub target_name: Option<String>,
    pub total: i32,
    /// The dice, their faces and the bonus.
    pub explanation: String,
    pub is_touch: bool,
    pub outcome: AttackOutcome,
    /// The total of the roll that confirms a critical hit, if one was made.
    pub confirmation_total: Option<i32>,
    /// Empty for a miss.
    pub damage: Vec<RolledDamage>,
    /// For a threat, the damage if it is a critical hit.
    pub confirmed_damage: Vec<RolledDamage>,
    /// What else a hit does. May be empty.
    pub rider: String,
}

/// One part of an attack's damage.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RolledDamage {
    pub rolled: RolledAmount,
    pub types: Vec<DamageType>,
}

impl AttackReport {
    /// Builds the request that deals the rolled damage to `target_id`, if there is any.
    pub fn build_damage_request(&self, target_id: CombatantId) -> Option<DamageRequest> {
        let mut request = build_request(&self.damage, target_id)?;
        request.is_critical = self.outcome == AttackOutcome::Critical;
        Some(request)
    }

    /// Like [`Self::build_damage_request`], for a threat that the GM rules a critical hit.
    pub fn build_critical_request(&self, target_id: CombatantId) -> Option<DamageRequest> {
        let mut request = build_request(&self.confirmed_damage, target_id)?;
        request.is_critical = true;
        Some(request)
    }
}

fn build_request(damage: &[RolledDamage], target_id: CombatantId) -> Option<DamageRequest> {
    let (first_part, other_parts) = damage.split_first()?;
    let to_damage_part = |part: &RolledDamage| DamagePart {
        amount: part.rolled.total.into(),
        types: part.types.clone(),
    };
    Some(DamageRequest {
        types: first_part.types.clone(),
        extra_parts: other_parts.iter().map(to_damage_part).collect(),
        ..DamageRequest::new(vec![target_id], first_part.rolled.total)
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AttackOutcome {
    Miss,
    /// Whether it hits depends on an armour class that is not known.
    Unknown,
    Hit,
    /// Whether it is critical depends on an armour class that is not known.
    Threat,
    Critical,
}

impl Display for AttackReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.attack_name)?;
        if let Some(target_name) = &self.target_name {
            write!(f, " at {target_name}")?;
        }
        write!(f, ": {} [{}]", self.total, self.explanation)?;
        if self.is_touch {
            f.write_str(" against touch AC")?;
        }
        f.write_str(match self.outcome {
            AttackOutcome::Miss => ", a miss",
            AttackOutcome::Unknown => "",
            AttackOutcome::Hit => ", a hit",
            AttackOutcome::Threat => ", a critical threat",
            AttackOutcome::Critical => ", a critical hit",
        })?;
        if let Some(total) = self.confirmation_total {
            write!(f, " ({total} to confirm)")?;
        }
        for (index, part) in self.damage.iter().enumerate() {
            let conjunction = if index == 0 { ", for" } else { " plus" };
            write!(f, "{conjunction} {part}")?;
        }
        if !self.confirmed_damage.is_empty() {
            let totals = self.confirmed_damage.iter().map(|part| part.rolled.total);
            write!(
                f,
                ", or {} if critical",
                totals.fold(0, i32::saturating_add)
            )?;
        }
        if !self.rider.is_empty() && self.outcome != AttackOutcome::Miss {
            write!(f, ", with {}", self.rider)?;
        }
        Ok(())
    }
}

impl Display for RolledDamage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rolled.total)?;
        if !self.types.is_empty() {
            write!(f, " {}", join_types(&self.types, " "))?;
        }
        f.write_str(" damage")?;
        if !self.rolled.explanation.is_empty() {
            write!(f, " [{}]", self.rolled.explanation)?;
        }
        Ok(())
    }
}

//! Rolling the amounts in a command.

use super::error::{Refusal, return_error};
use super::validation::validate_damage_types;
use super::validation::validate_number;
use crate::creature::DamagePart;
use crate::dice::{Amount, RolledAmount, Roller};
use crate::limits::MAX_DAMAGE_TYPES;

/// Rolls `amount`. A constant below `min_total` is refused, but a roll is raised to it, so that no
/// result of the dice causes a refusal.
pub(super) fn roll_amount(
    amount: &Amount,
    min_total: i32,
    roller: &mut dyn Roller,
) -> Result<RolledAmount, Refusal> {
    validate_amount(amount, min_total)?;
    Ok(roll_valid_amount(amount, min_total, roller))
}

pub(super) fn roll_valid_amount(
    amount: &Amount,
    min_total: i32,
    roller: &mut dyn Roller,
) -> RolledAmount {
    let mut rolled = amount.roll(roller);
    rolled.total = rolled.total.max(min_total);
    rolled
}

pub(super) fn validate_amount(amount: &Amount, min_total: i32) -> Result<(), Refusal> {
    if let Some(number) = amount.get_constant()
        && validate_number(number)? < min_total
    {
        return_error!(
            BadValue,
            "that takes a number from {min_total} up, not {number}"
        );
    }
    Ok(())
}

/// Joins the parts of an explanation that are not empty.
pub(super) fn join_explanations<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(", ")
}

pub(super) fn validate_damage_parts(parts: &[DamagePart]) -> Result<(), Refusal> {
    if parts.len() > MAX_DAMAGE_TYPES {
        return_error!(Limit, "a hit has at most {MAX_DAMAGE_TYPES} further parts");
    }
    for part in parts {
        validate_amount(&part.amount, 0)?;
        validate_damage_types(&part.types)?;
    }
    Ok(())
}

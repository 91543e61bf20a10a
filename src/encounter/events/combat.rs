//! The events that happen to one combatant during a turn, and their text.

use std::fmt::{self, Formatter};

use super::attack::AttackReport;
use crate::dice::RolledAmount;
use crate::encounter::combat::health::{Life, OutChange};
use crate::encounter::combat_commands::CheckOutcome;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum CombatEvent {
    LifeChanged {
        life: Life,
        progress: Option<DyingProgress>,
        /// `None` also if the preceding event has stated it.
        out_change: Option<OutChange>,
    },
    /// All that the table learns of a change to an NPC's hit points.
    OutChanged(OutChange),
    /// An effect changed the maximum hit points.
    MaximumChanged {
        hp: i32,
        max_hp: i32,
    },
    /// The combatant was healed while dead.
    HealingIgnored,
    /// Nonlethal damage equals the hit points left.
    Staggered,
    RegenerationSkipped,
    /// The combatant fell, and moved ahead of the active turn.
    MovedAhead,
    /// The combatant's time is up, and it was removed.
    Expired,
    /// The value of an effect dropped. `label` includes the new value.
    EffectReduced {
        label: String,
        gm_only: bool,
    },
    CheckRequested {
        label: String,
        dc: Option<i32>,
        gm_only: bool,
    },
    CheckAnswered(Box<CheckReport>),
    CheckSkipped {
        label: String,
        gm_only: bool,
    },
    /// The combatant was asked for a check while dead.
    CheckIgnored,
    CounterUsed {
        label: String,
        use_count: i32,
        left: i32,
        max: i32,
    },
    CounterReset {
        label: String,
    },
    AttackRolled(Box<AttackReport>),
    /// The GM rolled a save, an ability check or a skill check.
    TestRolled {
        label: String,
        total: i32,
        explanation: String,
    },
    /// The dice of a key, such as `hp=4d8`, were rolled.
    AmountRolled {
        purpose: &'static str,
        rolled: RolledAmount,
    },
    /// Something that the GM has to apply.
    Reminder {
        topic: String,
        text: String,
    },
}

/// How far a dying combatant is from death.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DyingProgress {
    Tally { successes: i32, failures: i32 },
    Value(i32),
}

/// The result of a check.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CheckReport {
    /// The name of the check, such as "Reflex save".
    pub label: String,
    /// `None` if the check has no DC.
    pub outcome: Option<CheckOutcome>,
    /// Whether the game tells critical outcomes from ordinary ones.
    pub has_degrees: bool,
    /// `None` if no die was rolled.
    pub total: Option<i32>,
    /// The total without what GM-only effects add.
    pub public_total: Option<i32>,
    pub dc: Option<i32>,
    /// The dice, their faces and the modifier, or the condition that failed the check.
    pub explanation: String,
    pub gm_only: bool,
}

impl CombatEvent {
    /// Writes the line of the log for the combatant called `name`.
    pub(super) fn write_text(&self, f: &mut Formatter<'_>, name: &str) -> fmt::Result {
        match self {
            Self::LifeChanged { life, progress, .. } => write_life(f, name, *life, *progress),
            Self::OutChanged(OutChange::Dropped) => write!(f, "{name} is out"),
            Self::OutChanged(OutChange::Returned) => write!(f, "{name} is back in"),
            Self::MaximumChanged { hp, max_hp } => {
                write!(f, "{name}'s maximum hit points changed ({hp}/{max_hp})")
            }
            Self::HealingIgnored => write!(f, "{name} is dead, and cannot be healed"),
            Self::Staggered => write!(f, "{name} is staggered by nonlethal damage"),
            Self::RegenerationSkipped => write!(f, "{name} does not regenerate this round"),
            Self::MovedAhead => write!(f, "{name} moves ahead of the turn that felled it"),
            Self::Expired => write!(f, "{name}'s time is up, and it is gone"),
            Self::EffectReduced { label, .. } => write!(f, "{name} is down to {label}"),
            Self::CheckRequested { label, dc, .. } => {
                write!(f, "{name} must make its {label}")?;
                dc.map_or(Ok(()), |dc| write!(f, ", DC {dc}"))
            }
            Self::CheckAnswered(report) => write_check_report(f, name, report),
            Self::CheckSkipped { label, .. } => write!(f, "{name}'s {label} was skipped"),
            Self::CheckIgnored => write!(f, "{name} is dead, and makes no save"),
            Self::CounterUsed {
                label,
                use_count,
                left,
                max,
            } => {
                let verb = if *use_count < 0 { "regained" } else { "used" };
                write!(f, "{name} {verb} {label} ({left} of {max} left)")
            }
            Self::CounterReset { label } => write!(f, "{name} has {label} again"),
            Self::AttackRolled(report) => write!(f, "{name}'s {report}"),
            Self::TestRolled {
                label,
                total,
                explanation,
            } => write!(f, "{name}'s {label}: {total} [{explanation}]"),
            Self::AmountRolled { purpose, rolled } => {
                write!(
                    f,
                    "{name} rolled {} {purpose}: {}",
                    rolled.total, rolled.explanation
                )
            }
            Self::Reminder { topic, text } => write!(f, "{name}, {topic}: {text}"),
        }
    }
}

fn write_life(
    f: &mut Formatter<'_>,
    name: &str,
    life: Life,
    progress: Option<DyingProgress>,
) -> fmt::Result {
    match (life, progress) {
        (Life::Ok, _) => write!(f, "{name} can act normally again"),
        (_, None) => write!(f, "{name} is {life}"),
        (_, Some(DyingProgress::Value(value))) => write!(f, "{name} is {life} {value}"),
        (
            _,
            Some(DyingProgress::Tally {
                successes,
                failures,
            }),
        ) => {
            write!(f, "{name} is {life}: {successes} passed, {failures} failed")
        }
    }
}

fn write_check_report(f: &mut Formatter<'_>, name: &str, report: &CheckReport) -> fmt::Result {
    let verb = match report.outcome {
        None => "rolled",
        Some(CheckOutcome::CriticalPass) if report.has_degrees => "critically passed",
        Some(CheckOutcome::CriticalFail) if report.has_degrees => "critically failed",
        Some(outcome) if outcome.is_success() => "passed",
        Some(_) => "failed",
    };
    write!(f, "{name} {verb} its {}", report.label)?;
    match (report.total, report.dc) {
        (Some(total), Some(dc)) => write!(f, ": {total} against DC {dc}")?,
        (Some(total), None) => write!(f, ": {total}")?,
        (None, _) => {}
    }
    if !report.explanation.is_empty() {
        write!(f, " [{}]", report.explanation)?;
    }
    Ok(())
}

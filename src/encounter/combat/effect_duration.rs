//! Converting between durations and the moments at which they end.

use super::effect::EffectExpiry;
use crate::dice::Roller;
use crate::encounter::amounts::roll_valid_amount;
use crate::encounter::combat_commands::{EffectDuration, TimeSpan, TimeUnit};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::initiative::cursor::Phase;
use crate::encounter::initiative::turn_state::TurnStatus;
use crate::encounter::state::Encounter;
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::schema::DurationAnchor;
use crate::strings::format_count;

/// A [`TimeSpan`] whose dice have been rolled.
pub(in crate::encounter) struct RolledTimeSpan {
    pub round_count: u32,
    /// The span in its own unit, with any dice, such as "3 rounds, by 1d4 (3)".
    pub text: String,
}

/// The current round, as durations count it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RoundClock {
    round: u32,
    has_round_begun: bool,
}

impl RoundClock {
    /// Returns `None` if `expiry` is not a number of rounds away.
    pub fn count_rounds_left(self, expiry: &EffectExpiry) -> Option<u32> {
        let round_count = expiry.get_last_round()?.saturating_sub(self.round);
        // The current round counts in full until its first turn starts.
        let includes_current_round =
            matches!(expiry, EffectExpiry::RoundEnd(_)) && !self.has_round_begun;
        Some(round_count.saturating_add(includes_current_round.into()))
    }
}

impl Encounter {
    pub(crate) fn get_round_clock(&self) -> RoundClock {
        let phase = self.get_phase();
        RoundClock {
            round: if phase.is_running() {
                self.get_public_round()
            } else {
                1
            },
            has_round_begun: phase == Phase::Turn,
        }
    }

    /// Returns the moment at which a `duration` that starts now ends, and any dice that were rolled.
    pub(in crate::encounter) fn build_expiry(
        &self,
        duration: &EffectDuration,
        roller: &mut dyn Roller,
    ) -> Result<(EffectExpiry, String), Refusal> {
        let mut explanation = String::new();
        let expiry = match duration {
            EffectDuration::Open => EffectExpiry::Cleared,
            EffectDuration::UntilStart(combatant_id) => EffectExpiry::Start(*combatant_id),
            EffectDuration::UntilEnd(combatant_id) => EffectExpiry::NextEnd(*combatant_id),
            EffectDuration::After(span) => {
                let rolled = self.roll_time_span(span, roller)?;
                if span.amount.get_constant().is_none() {
                    explanation = rolled.text;
                }
                self.compute_public_expiry(rolled.round_count)
            }
        };
        Ok((expiry, explanation))
    }

    pub(super) fn roll_time_span(
        &self,
        span: &TimeSpan,
        roller: &mut dyn Roller,
    ) -> Result<RolledTimeSpan, Refusal> {
        let rounds_per_unit = self.get_rounds_per_unit(span.unit);
        let max_count = (MAX_NUMBER_MAGNITUDE.unsigned_abs() / rounds_per_unit).cast_signed();
        if span
            .amount
            .get_constant()
            .is_some_and(|count| !(1..=max_count).contains(&count))
        {
            return_error!(
                BadValue,
                "a duration is from 1 to {max_count} {}",
                span.unit
            );
        }
        let rolled = roll_valid_amount(&span.amount, 1, roller);
        let count = rolled.total.min(max_count).unsigned_abs();
        let noun = match span.unit {
            TimeUnit::Rounds => "round",
            TimeUnit::Minutes => "minute",
            TimeUnit::Hours => "hour",
        };
        let mut text = format_count(count, noun);
        if !rolled.explanation.is_empty() {
            text = format!("{text}, by {}", rolled.explanation);
        }
        Ok(RolledTimeSpan {
            round_count: count.saturating_mul(rounds_per_unit),
            text,
        })
    }

    /// Counts from the turn that the table sees, which has no visible turn between it and the real
    /// one. A turn that the table sees go on after it has ended is no such turn.
    fn compute_public_expiry(&self, round_count: u32) -> EffectExpiry {
        let public_state = self.to_public_state();
        let has_turn_ended = public_state
            .get_active_slot()
            .is_some_and(|slot| public_state.get_turn_state(slot).status == TurnStatus::Done);
        if self.is_waiting_for_gm(&public_state) && !has_turn_ended {
            public_state.compute_expiry_after_rounds(round_count)
        } else {
            self.compute_expiry_after_rounds(round_count)
        }
    }

    fn compute_expiry_after_rounds(&self, round_count: u32) -> EffectExpiry {
        let phase = self.get_phase();
        let current_round = if phase.is_running() {
            self.get_round()
        } else {
            1
        };
        let round = current_round.saturating_add(round_count);
        let Some(slot) = self.get_active_slot() else {
            // A round that has not begun counts as the first of the duration.
            let last_round = if phase == Phase::Turn {
                round
            } else {
                round - 1
            };
            return EffectExpiry::RoundEnd(last_round);
        };
        if self.rules.order.durations == DurationAnchor::Count
            && let Some(count) = self.get_position_count(slot)
        {
            let ahead = self
                .get_order()
                .iter()
                .copied()
                .take_while(|&other_slot| other_slot != slot)
                .filter(|&other_slot| self.get_count(other_slot) == Some(count))
                .collect();
            return EffectExpiry::Position {
                round,
                count,
                ahead,
            };
        }
        EffectExpiry::Turn { round, slot }
    }
}

//! The state machine: a typed [`Command`] goes in, and [`Event`]s or a [`Refusal`] come out.
//!
//! It has no I/O, clock or random source of its own, and it names no game.

mod amounts;
mod combat;
mod combat_commands;
mod command;
mod dispatch;
mod error;
mod events;
mod format;
mod history;
mod ids;
mod initiative;
mod log;
mod metadata;
mod next_fight;
mod public_state;
mod roster;
mod ruleset_change;
mod settings;
mod state;
mod tracking;
mod trigger;
mod trigger_handlers;
mod validation;

pub(crate) use combat::attacks::CurrentAttack;
pub(crate) use combat::check::{CheckCause, PendingCheck};
pub(crate) use combat::d20_tests::D20TestKind;
pub(crate) use combat::effect::{Effect, EffectExpiry};
pub(crate) use combat::health::RegenerationState;
pub use combat::health::{Health, HealthChange, Life, OutChange};
pub(crate) use combat::numbers::find_incapacitating_effect;
pub use combat_commands::{
    AbilityEdit, CheckAnswer, CheckOutcome, DamageRequest, EffectDuration, EffectRequest,
    OngoingDamage, RestKind, SaveRequest, TimeSpan, TimeUnit, Visibility,
};
pub use command::{CombatantEdit, Command, GoTiming, LowerTarget, Placement, RollInput};
pub(crate) use error::return_error;
pub use error::{ErrorCode, Refusal};
pub use events::attack::{AttackOutcome, AttackReport, RolledDamage};
pub use events::combat::{CheckReport, CombatEvent, DyingProgress};
pub use events::data::{EventData, EventKind, EventSubject};
pub use events::event::Event;
pub use format::step::Step;
pub use history::Fight;
pub use ids::CombatantId;
pub(crate) use ids::TurnSlotId;
pub use initiative::cursor::{Phase, Team};
pub(crate) use initiative::entry::{CountSource, InitiativeCount, MoveReason, Tiebreak};
pub(crate) use initiative::go::TurnEntryKind;
pub(crate) use initiative::ordering::{DecidingStep, OrderKey};
pub(crate) use initiative::pending_roll::{PendingRoll, RollRequirement};
pub(crate) use initiative::turn_selection::CandidateFilter;
pub(crate) use initiative::turn_state::TurnStatus;
#[cfg(feature = "app")]
pub(crate) use roster::abilities::{Ability, validate_defences};
pub(crate) use roster::combatant::NumberedName;
pub use roster::combatant::{Combatant, ExtraTurn};
#[cfg(feature = "app")]
pub(crate) use roster::details::validate_details;
pub use settings::{AutoRollMode, NpcRolls, SettingChange, Settings};
pub use state::Encounter;
#[cfg(feature = "app")]
pub(crate) use validation::validate_name;

//! What each viewer may see and do. An encounter's state reaches a screen only through these views.
//!
//! The serialized names of the view types are part of the HTTP API and of `--json` output.

mod action;
mod attacks;
mod audience;
mod authorization;
mod available_actions;
mod build;
mod builder;
mod checks;
mod combat_model;
mod combat_rows;
mod combatant_actions;
mod combatant_ref;
mod effects;
mod explanation;
mod model;
mod pending_rolls;
mod row;
mod row_builder;
mod stat_block;
mod stat_block_model;
#[cfg(test)]
mod tests;
mod text_numbers;
mod text_spans;
mod tie_explanation;

pub use action::{ActionKind, AvailableAction};
pub(crate) use audience::Audience;
pub use authorization::authorize_command;
pub use build::{build_gm_view, build_player_view, get_undo_label, list_public_characters};
pub use combat_model::{AttackView, CheckView, CounterView, NumberExplanation};
pub use combatant_ref::CombatantRef;
pub use model::{
    AvailableActions, GmView, PendingRollView, PlayerPrivateView, PlayerView, PublicCharacter,
    RollPurpose, View,
};
#[cfg(feature = "app")]
pub(crate) use pending_rolls::list_visible_pending_rolls;
pub use row::{EffectView, GmRow, HealthLevel, Row, RowStatus};
pub use stat_block::build_stat_block_view;
pub use stat_block_model::{
    DcView, DiceView, ParagraphView, SectionView, SpanAction, StatBlockView, TestView, TextSpan,
};

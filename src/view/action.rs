//! One command that a viewer can give now.

use serde::{Deserialize, Serialize};

use crate::encounter::{CombatantId, Command, Encounter};
use crate::syntax::{CommandKind, format_command};

/// The longest list of alternatives, such as the combatants to swap with. Without a limit, the size
/// of a view would be quadratic in the number of combatants.
pub(super) const MAX_ALTERNATIVES: usize = 12;

/// The command of an [`AvailableAction`], independent of the keyword that a game uses for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ActionKind {
    Start,
    End,
    /// `roll` or `draw`.
    Roll,
    Act,
    Next,
    /// `pass`, `delay` or `hold`.
    Hold,
    Ready,
    Go,
    Trigger,
    Lower,
    Swap,
    Spend,
}

impl ActionKind {
    /// Returns `None` for a command that views never offer.
    pub(crate) fn from_command_kind(kind: CommandKind) -> Option<Self> {
        Some(match kind {
            CommandKind::Start => Self::Start,
            CommandKind::End => Self::End,
            CommandKind::Roll | CommandKind::Draw => Self::Roll,
            CommandKind::Act => Self::Act,
            CommandKind::Next => Self::Next,
            CommandKind::Pass | CommandKind::Delay | CommandKind::Hold => Self::Hold,
            CommandKind::Ready => Self::Ready,
            CommandKind::Go => Self::Go,
            CommandKind::Trigger => Self::Trigger,
            CommandKind::Lower => Self::Lower,
            CommandKind::Swap => Self::Swap,
            CommandKind::Spend => Self::Spend,
            CommandKind::Rules
            | CommandKind::Option
            | CommandKind::Add
            | CommandKind::Set
            | CommandKind::Unset
            | CommandKind::Define
            | CommandKind::Remove
            | CommandKind::Rename
            | CommandKind::Move
            | CommandKind::Shuffle
            | CommandKind::Reroll
            | CommandKind::Choose
            | CommandKind::Damage
            | CommandKind::Heal
            | CommandKind::Temp
            | CommandKind::Effect
            | CommandKind::Clear
            | CommandKind::Ask
            | CommandKind::Check
            | CommandKind::Attack
            | CommandKind::Test
            | CommandKind::Stabilize
            | CommandKind::Use
            | CommandKind::Dice
            | CommandKind::Wait
            | CommandKind::Rest
            | CommandKind::Undo
            | CommandKind::Redo => return None,
        })
    }
}

/// A command that the engine would accept now. Buttons and completions are made from these.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AvailableAction {
    #[serde(rename = "verb")]
    pub kind: ActionKind,
    /// The handle of the combatant on whose row the action belongs. `None` for an action of the
    /// current turn or of the whole fight.
    pub id: Option<String>,
    /// The text of the button.
    pub label: String,
    /// The command line to send.
    pub line: String,
}

/// Collects commands as [`AvailableAction`]s.
pub(super) struct ActionList<'a> {
    encounter: &'a Encounter,
    actions: Vec<AvailableAction>,
}

impl<'a> ActionList<'a> {
    pub fn new(encounter: &'a Encounter) -> Self {
        Self {
            encounter,
            actions: Vec::new(),
        }
    }

    /// Adds an action of the current turn or of the whole fight.
    pub fn push(&mut self, label: impl Into<String>, command: &Command) {
        self.push_action(None, label.into(), command);
    }

    /// Adds an action to the row of `combatant_id`.
    pub fn push_for_combatant(
        &mut self,
        combatant_id: CombatantId,
        label: impl Into<String>,
        command: &Command,
    ) {
        let handle = self.encounter.get_combatant(combatant_id).format_handle();
        self.push_action(Some(handle), label.into(), command);
    }

    pub fn into_actions(self) -> Vec<AvailableAction> {
        self.actions
    }

    fn push_action(&mut self, handle: Option<String>, label: String, command: &Command) {
        let kind = CommandKind::from_command(command, self.encounter.get_rules())
            .and_then(ActionKind::from_command_kind);
        let line = format_command(command, self.encounter);
        debug_assert!(
            kind.is_some() && line.is_some(),
            "{command:?} has no action kind or no command line"
        );
        if let (Some(kind), Some(line)) = (kind, line) {
            self.actions.push(AvailableAction {
                kind,
                id: handle,
                label,
                line,
            });
        }
    }
}

//! What each argument of a command is, for completion.

use super::command_kind::CommandKind;
use super::keywords;

/// The set of values from which an argument is completed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ArgumentKind {
    Keyword(&'static str),
    RulesetId,
    /// An option of the ruleset that the first argument names.
    NamedRulesetOption,
    /// An option of the ruleset in use.
    CurrentRulesetOption,
    SideOrLibraryName,
    /// A library name, if the first argument is a number of copies.
    LibraryNameAfterCopies,
    /// A combatant key that takes a value.
    KeyAssignment,
    /// A combatant key without a value.
    KeyName,
    Combatant,
    /// A combatant for which this command is an available action.
    EligibleCombatant,
    TiedCombatant,
    /// A combatant or a group with a pending roll.
    PendingRoller,
    RollTotal,
    Placement,
    /// Another target, or a key once the amount is given.
    TargetOrDamageKey,
    /// A label or another target, or a key once the label is given.
    TargetOrEffect,
    /// The label of an effect on a target, or another target.
    TargetOrAppliedEffect,
    /// A save or another target, or `dc=` once the save is given.
    TargetOrSave,
    /// A combatant with a pending check.
    CheckRoller,
    CheckAnswer,
    Attacker,
    /// An attack of the combatant that the first argument names.
    AttackName,
    /// A save, an ability or a skill of the combatant that the first argument names.
    TestName,
    CounterOwner,
    /// A counter of the combatant that the first argument names.
    CounterLabel,
    DyingCombatant,
    TimeUnit,
    RestKind,
    /// A number or a formula, which has no completions.
    Amount,
}

impl CommandKind {
    /// Returns how the argument at the 0-based `index` is completed, if it can be.
    pub(crate) fn get_argument_kind(self, index: usize) -> Option<ArgumentKind> {
        use ArgumentKind::*;

        // The kinds of the leading arguments, and the kind of every argument after those.
        let (leading_kinds, repeated_kind): (&[ArgumentKind], _) = match self {
            Self::Rules => (&[RulesetId], Some(NamedRulesetOption)),
            Self::Option => (&[], Some(CurrentRulesetOption)),
            Self::Add => (
                &[SideOrLibraryName, LibraryNameAfterCopies],
                Some(KeyAssignment),
            ),
            Self::Set => (&[Combatant], Some(KeyAssignment)),
            Self::Unset => (&[Combatant], Some(KeyName)),
            Self::Remove | Self::Rename | Self::Reroll | Self::Swap => (&[Combatant], None),
            Self::Move => (&[Combatant, Placement, Combatant], None),
            Self::Roll => (&[PendingRoller, RollTotal], None),
            Self::Draw => (&[PendingRoller], None),
            Self::Choose => (&[], Some(TiedCombatant)),
            Self::Go => (&[EligibleCombatant, Keyword(keywords::GO_NEXT)], None),
            Self::Trigger | Self::Spend => (&[EligibleCombatant], None),
            Self::Lower => (
                &[EligibleCombatant, Keyword(keywords::LOWER_AFTER), Combatant],
                None,
            ),
            Self::Damage => (&[Combatant], Some(TargetOrDamageKey)),
            Self::Heal | Self::Temp => (&[], Some(Combatant)),
            Self::Effect => (&[Combatant], Some(TargetOrEffect)),
            Self::Clear => (&[Combatant], Some(TargetOrAppliedEffect)),
            Self::Ask => (&[Combatant], Some(TargetOrSave)),
            Self::Check => (&[CheckRoller, CheckAnswer], None),
            Self::Attack => (&[Attacker, AttackName, Combatant], None),
            Self::Test => (&[Combatant, TestName], None),
            Self::Stabilize => (&[DyingCombatant], None),
            Self::Use => (&[CounterOwner, CounterLabel], None),
            Self::Wait => (&[Amount, TimeUnit], None),
            Self::Rest => (&[RestKind], None),
            Self::Define
            | Self::Dice
            | Self::Start
            | Self::Shuffle
            | Self::Next
            | Self::Act
            | Self::Pass
            | Self::Delay
            | Self::Hold
            | Self::Ready
            | Self::Undo
            | Self::Redo
            | Self::End => return None,
        };
        leading_kinds.get(index).copied().or(repeated_kind)
    }
}

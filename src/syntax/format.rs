//! Formats a [`Command`] as the line that parses back to it.

use super::combat_format::{append_check_answer, append_damage, append_effect};
use super::command_kind::CommandKind;
use super::command_line::CommandLine;
use super::edits::{self, append_assignments, append_edits, format_boolean, get_edit_command};
use super::keywords;
use crate::encounter::{
    CombatantId, Command, Encounter, GoTiming, LowerTarget, RollInput, SettingChange,
};
use crate::rules::{Ruleset, TableOptionKey};

/// Formats `command` as a line that names the combatants of `encounter` by handle.
///
/// Returns `None` if `command` refers to a combatant that is not in `encounter`, or if no single
/// line represents it: a batch, a `define`, a command that only a table gives, a roll restricted to
/// one player's characters, or edits that need both `set` and `unset`. The line omits what
/// authorization adds to a player's command.
pub fn format_command(command: &Command, encounter: &Encounter) -> Option<String> {
    let kind = CommandKind::from_command(command, encounter.get_rules())?;
    let line = append_arguments(CommandLine::new(kind), command, encounter)?;
    Some(line.into())
}

impl CommandKind {
    /// Returns the keyword with which `command` is written in `rules`, if there is one.
    pub fn from_command(command: &Command, rules: &Ruleset) -> Option<Self> {
        Some(match command {
            Command::Rules { .. } => Self::Rules,
            Command::Define(_) => Self::Define,
            Command::Options(_) => Self::Option,
            Command::Add { .. } => Self::Add,
            Command::Batch(_)
            | Command::DeferRules(_)
            | Command::StartPrepared(_)
            | Command::NameFight(_)
            | Command::UpdateParty(_) => return None,
            Command::Set { edits, .. } => get_edit_command(edits),
            Command::Remove(_) => Self::Remove,
            Command::Move { .. } => Self::Move,
            Command::Start => Self::Start,
            Command::End => Self::End,
            Command::Roll { .. } | Command::RollAll(_) => Self::for_roll(rules),
            Command::Reroll(_) => Self::Reroll,
            Command::Choose(_) => Self::Choose,
            Command::Act => Self::Act,
            Command::Next => Self::Next,
            Command::Hold => Self::for_hold(rules)?,
            Command::Go { .. } => Self::Go,
            Command::Ready(_) => Self::Ready,
            Command::Trigger(_) => Self::Trigger,
            Command::Lower { .. } => Self::Lower,
            Command::Swap { .. } => Self::Swap,
            Command::Shuffle => Self::Shuffle,
            Command::Spend { .. } => Self::Spend,
            Command::Damage(_) => Self::Damage,
            Command::Heal { .. } => Self::Heal,
            Command::Temp { .. } => Self::Temp,
            Command::Effect(_) => Self::Effect,
            Command::Clear { .. } => Self::Clear,
            Command::Ask { .. } => Self::Ask,
            Command::Check { .. } => Self::Check,
            Command::Attack { .. } => Self::Attack,
            Command::Test { .. } => Self::Test,
            Command::Stabilize(_) => Self::Stabilize,
            Command::Use { .. } => Self::Use,
            Command::Dice { .. } => Self::Dice,
            Command::Wait(_) => Self::Wait,
            Command::Rest(_) => Self::Rest,
            Command::Undo => Self::Undo,
            Command::Redo => Self::Redo,
        })
    }
}

fn append_arguments(
    line: CommandLine,
    command: &Command,
    encounter: &Encounter,
) -> Option<CommandLine> {
    let format_handle = |id: &CombatantId| edits::format_handle(encounter, *id);
    let format_handles = |ids: &[CombatantId]| edits::format_handles(encounter, ids);
    Some(match command {
        Command::Rules { ruleset, settings } => {
            append_settings(line.with_argument(ruleset.get_id()), settings)
        }
        Command::Options(settings) => append_settings(line, settings),
        Command::Add {
            side,
            name,
            copies,
            edits,
        } => {
            let line = line
                .with_argument(side)
                .with_argument(name)
                .with_arguments(copies.as_ref().map(|copies| format!("x{copies}")));
            append_assignments(line, edits, encounter)?
        }
        Command::Set {
            combatant_id,
            edits,
        } => append_edits(
            line.with_argument(format_handle(combatant_id)?),
            edits,
            encounter,
        )?,
        Command::Remove(id)
        | Command::Reroll(id)
        | Command::Trigger(id)
        | Command::Stabilize(id) => line.with_argument(format_handle(id)?),
        Command::Move {
            combatant_id,
            placement,
            other_id,
        } => line
            .with_argument(format_handle(combatant_id)?)
            .with_argument(placement)
            .with_argument(format_handle(other_id)?),
        Command::Roll {
            combatant_id,
            input,
        } => {
            let line = line.with_argument(format_handle(combatant_id)?);
            append_roll_input(line, input, encounter.get_rules())?
        }
        Command::Choose(ids) => line.with_arguments(format_handles(ids)?),
        Command::Go {
            combatant_id,
            timing,
        } => {
            let line = line.with_argument(format_handle(combatant_id)?);
            match timing {
                GoTiming::Now => line,
                GoTiming::Next => line.with_argument(keywords::GO_NEXT),
            }
        }
        Command::Ready(note) if note.is_empty() => line,
        Command::Ready(note) => line.with_argument(note),
        Command::Lower {
            combatant_id,
            target,
        } => {
            let line = line.with_argument(format_handle(combatant_id)?);
            match target {
                LowerTarget::To(count) => line.with_argument(count),
                LowerTarget::After(other_id) => line
                    .with_argument(keywords::LOWER_AFTER)
                    .with_argument(format_handle(other_id)?),
            }
        }
        Command::Swap { other_id, count } => line
            .with_argument(format_handle(other_id)?)
            .with_arguments(count),
        Command::Spend {
            combatant_id,
            points,
        } => line
            .with_argument(format_handle(combatant_id)?)
            .with_argument(points),
        Command::Damage(request) => append_damage(line, request, encounter)?,
        Command::Heal { target_ids, amount } | Command::Temp { target_ids, amount } => line
            .with_arguments(format_handles(target_ids)?)
            .with_argument(amount),
        Command::Effect(request) => append_effect(line, request, encounter)?,
        Command::Clear { target_ids, label } => line
            .with_arguments(format_handles(target_ids)?)
            .with_argument(label),
        Command::Ask {
            target_ids,
            kind,
            dc,
        } => line
            .with_arguments(format_handles(target_ids)?)
            .with_argument(kind)
            .with_keys(keywords::ASK_DC, dc),
        Command::Check {
            combatant_id,
            answer,
            ..
        } => append_check_answer(line.with_argument(format_handle(combatant_id)?), answer),
        Command::Attack {
            combatant_id,
            attack_name,
            target_id,
            roll_number,
        } => line
            .with_argument(format_handle(combatant_id)?)
            .with_argument(attack_name)
            .with_arguments(format_handles(target_id.as_slice())?)
            .with_keys(keywords::ATTACK_ROLL, roll_number),
        Command::Test {
            combatant_id,
            test_name,
        } => line
            .with_argument(format_handle(combatant_id)?)
            .with_argument(test_name),
        Command::Use {
            combatant_id,
            label,
            use_count,
        } => line
            .with_argument(format_handle(combatant_id)?)
            .with_argument(label)
            .with_argument(use_count),
        Command::Dice { amount, .. } => line.with_argument(amount),
        Command::Wait(span) => line.with_argument(&span.amount).with_argument(span.unit),
        Command::Rest(kind) => line.with_argument(kind),
        Command::Start
        | Command::End
        | Command::RollAll(None)
        | Command::Act
        | Command::Next
        | Command::Hold
        | Command::Shuffle
        | Command::Undo
        | Command::Redo => line,
        Command::Define(_)
        | Command::Batch(_)
        | Command::DeferRules(_)
        | Command::StartPrepared(_)
        | Command::NameFight(_)
        | Command::UpdateParty(_)
        | Command::RollAll(Some(_)) => return None,
    })
}

fn append_settings(mut line: CommandLine, settings: &[SettingChange]) -> CommandLine {
    for setting in settings {
        line = match setting {
            SettingChange::Auto(mode) => line.with_key(TableOptionKey::Auto, mode),
            SettingChange::NpcRolls(mode) => line.with_key(TableOptionKey::NpcRolls, mode),
            SettingChange::Secret(is_secret) => {
                line.with_key(TableOptionKey::Secret, format_boolean(*is_secret))
            }
            SettingChange::RulesetOption { key, enabled } => {
                line.with_key(key, format_boolean(*enabled))
            }
        };
    }
    line
}

fn append_roll_input(line: CommandLine, input: &RollInput, rules: &Ruleset) -> Option<CommandLine> {
    Some(match input {
        RollInput::Program => line,
        RollInput::Faces(faces) => line.with_arguments(faces),
        RollInput::Total(total) => line.with_key(keywords::ROLL_TOTAL, total),
        RollInput::Cards(cards) => {
            let deck = rules.get_deck()?;
            line.with_arguments(cards.iter().map(|&card| deck.format_card(card)))
        }
    })
}

//! Formats the arguments of `damage`, `effect` and `check`.

use super::command_line::CommandLine;
use super::edits::{format_boolean, format_handle, format_handles};
use super::keywords::{self, DamageKey, EffectKey, TurnBoundary};
use crate::creature::{DamagePart, join_types};
use crate::encounter::{
    CheckAnswer, DamageRequest, EffectDuration, EffectRequest, Encounter, OngoingDamage,
    SaveRequest,
};

pub(super) fn append_damage(
    line: CommandLine,
    request: &DamageRequest,
    encounter: &Encounter,
) -> Option<CommandLine> {
    let line = line
        .with_arguments(format_handles(encounter, &request.target_ids)?)
        .with_argument(&request.amount)
        .with_keys(DamageKey::Type, &request.types)
        .with_keys(
            DamageKey::Plus,
            request.extra_parts.iter().map(format_damage_part),
        )
        .with_keys(
            DamageKey::Half,
            format_handles(encounter, &request.halved_ids)?,
        )
        .with_keys(DamageKey::Save, request.save.as_ref().map(format_save))
        .with_keys(DamageKey::Crit, format_flag(request.is_critical));
    Some(line)
}

pub(super) fn append_effect(
    line: CommandLine,
    request: &EffectRequest,
    encounter: &Encounter,
) -> Option<CommandLine> {
    // After a second target, such a label would be parsed as a key.
    if request.target_ids.len() > 1 && request.label.contains('=') {
        return None;
    }
    let source_handles = format_handles(encounter, request.source_id.as_slice())?;
    let line = line
        .with_arguments(format_handles(encounter, &request.target_ids)?)
        .with_argument(&request.label);
    let line = append_duration(line, &request.duration, encounter)?
        .with_keys(EffectKey::Value, request.value)
        .with_keys(EffectKey::From, source_handles)
        .with_keys(
            EffectKey::Damage,
            request.damage.as_ref().map(format_ongoing_damage),
        )
        .with_keys(EffectKey::Heal, &request.healing)
        .with_keys(EffectKey::Save, request.save.as_ref().map(format_save))
        .with_keys(
            EffectKey::Concentration,
            format_flag(request.needs_concentration),
        )
        .with_keys(EffectKey::Hidden, format_flag(request.gm_only));
    Some(line)
}

pub(super) fn append_check_answer(line: CommandLine, answer: &CheckAnswer) -> CommandLine {
    match answer {
        CheckAnswer::Program => line,
        CheckAnswer::Faces(faces) => line.with_arguments(faces),
        CheckAnswer::Total(total) => line.with_key(keywords::ROLL_TOTAL, total),
        CheckAnswer::Outcome(outcome) => line.with_argument(outcome),
        CheckAnswer::Skip => line.with_argument(keywords::CHECK_SKIP),
    }
}

fn append_duration(
    line: CommandLine,
    duration: &EffectDuration,
    encounter: &Encounter,
) -> Option<CommandLine> {
    let (boundary, combatant_id) = match duration {
        EffectDuration::Open => return Some(line),
        EffectDuration::After(span) => return Some(line.with_key(span.unit, &span.amount)),
        EffectDuration::UntilStart(id) => (TurnBoundary::Start, *id),
        EffectDuration::UntilEnd(id) => (TurnBoundary::End, *id),
    };
    let handle = format_handle(encounter, combatant_id)?;
    Some(line.with_key(EffectKey::Until, format!("{boundary}:{handle}")))
}

fn format_save(save: &SaveRequest) -> String {
    format!("{}:{}", save.kind, save.dc)
}

fn format_damage_part(part: &DamagePart) -> String {
    let text = format!("{}:{}", part.amount, join_types(&part.types, ","));
    text.trim_end_matches(':').into()
}

fn format_ongoing_damage(damage: &OngoingDamage) -> String {
    match &damage.damage_type {
        Some(damage_type) => format!("{}:{damage_type}", damage.amount),
        None => damage.amount.to_string(),
    }
}

/// Returns `None` for `false`, which is the default of every flag.
fn format_flag(is_set: bool) -> Option<&'static str> {
    is_set.then(|| format_boolean(true))
}

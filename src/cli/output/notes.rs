//! The short notes that follow a combatant's numbers.

use crate::encounter::Life;
use crate::view::{EffectView, GmRow, Row};

pub(super) fn list_public_notes(row: &Row) -> Vec<String> {
    let mut notes = Vec::from_iter(format_life(row));
    if let Some(nonlethal) = row.nonlethal.filter(|&damage| damage > 0) {
        notes.push(format!("{nonlethal} nonlethal"));
    }
    if row.cannot_act.is_some() && row.life.is_none_or(|life| life == Life::Ok) {
        notes.push("cannot act".into());
    }
    if row.flat_footed {
        notes.push("flat-footed".into());
    }
    if row.readied {
        notes.push("readied".into());
    }
    notes.extend(row.effects.iter().map(format_effect));
    if let Some(label) = &row.concentrating {
        notes.push(format!("concentrating on {label}"));
    }
    for counter in &row.counters {
        notes.push(format!(
            "{} {}/{}",
            counter.label, counter.left, counter.max
        ));
    }
    if let Some(owner) = &row.owner {
        notes.push(format!("with {}", owner.name));
    }
    if let Some(remaining) = &row.expires {
        notes.push(format!("expires ({remaining})"));
    }
    notes
}

pub(super) fn list_gm_notes(row: &GmRow) -> Vec<String> {
    let mut notes = list_public_notes(row);
    if row.hidden {
        notes.push("hidden".into());
    }
    if row.surprised {
        notes.push("surprised".into());
    }
    if let Some(alias) = &row.alias {
        notes.push(format!("known as {alias}"));
    }
    notes.push(row.readied_for.clone());
    notes.push(row.note.clone());
    notes.extend_from_slice(&row.reminders);
    notes.retain(|note| !note.is_empty());
    notes
}

/// Returns `None` for a combatant that is well, or whose state the viewer does not know.
fn format_life(row: &Row) -> Option<String> {
    let life = row.life.filter(|&life| life != Life::Ok)?;
    if life != Life::Dying {
        return Some(life.to_string());
    }
    Some(match (row.dying, row.death_successes, row.death_failures) {
        (Some(value), _, _) => format!("{life} {value}"),
        (None, Some(success_count), Some(failure_count)) => {
            format!("{life} ({success_count} passed, {failure_count} failed)")
        }
        _ => life.to_string(),
    })
}

fn format_effect(effect: &EffectView) -> String {
    let mut text = effect.label.clone();
    if let Some(value) = effect.value {
        text += &format!(" {value}");
    }
    if let Some(remaining) = &effect.remaining {
        text += &format!(" ({remaining})");
    }
    text
}

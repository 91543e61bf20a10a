//! Suggests the commands that the GM can type next.

use crate::encounter::Phase;
use crate::language::quote_token;
use crate::view::{ActionKind, AvailableAction, CombatantRef, GmView, PendingRollView};

/// No action is suggested once there are this many hints.
const MAX_HINTS: usize = 8;

/// Lists the commands that are useful in `view`, with placeholders in capitals.
pub(super) fn list_command_hints(view: &GmView) -> Vec<String> {
    let mut hints = Vec::new();
    if matches!(view.phase, Phase::Setup | Phase::Ended) {
        hints.push("add pc|ally|enemy NAME".into());
    }
    if let Some(roll) = view.pending_rolls.first() {
        hints.push(format_roll_hint(roll, view));
    }
    if let Some(check) = view.checks.first() {
        hints.push(format!("check {} FACE", quote_token(&check.roller_name)));
    }
    for tied_combatants in &view.available.ties {
        hints.push(format_tie_hint(tied_combatants));
    }
    for action in &view.available.actions {
        if hints.len() >= MAX_HINTS {
            break;
        }
        // Ending the fight is suggested only if nothing else can be done.
        if action.kind == ActionKind::End {
            continue;
        }
        let hint = format_action_hint(action, view);
        if hints.last() != Some(&hint) {
            hints.push(hint);
        }
    }
    if hints.is_empty() {
        hints.push("end".into());
    }
    hints
}

fn format_roll_hint(roll: &PendingRollView, view: &GmView) -> String {
    let name = quote_token(&roll.roller_name);
    if view.cards {
        format!("draw {name} CARD")
    } else {
        format!("roll {name} {}", vec!["FACE"; roll.sides.len()].join(" "))
    }
}

fn format_tie_hint(tied_combatants: &[CombatantRef]) -> String {
    let mut hint = String::from("choose");
    for combatant in tied_combatants {
        hint.push(' ');
        hint.push_str(&quote_token(&combatant.name));
    }
    hint
}

/// Formats the command of `action` with the combatant's name in place of its handle.
fn format_action_hint(action: &AvailableAction, view: &GmView) -> String {
    if action.kind == ActionKind::Swap {
        return "swap NAME".into();
    }
    let Some(handle) = &action.id else {
        return action.line.clone();
    };
    let name = match view.order.iter().find(|row| row.id == *handle) {
        Some(row) => quote_token(&row.name),
        None => handle.into(),
    };
    match action.kind {
        ActionKind::Lower => format!("lower {name} COUNT"),
        ActionKind::Spend => format!("spend {name} N"),
        _ => action.line.replacen(handle, &name, 1),
    }
}

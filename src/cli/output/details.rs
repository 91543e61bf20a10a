//! What the GM needs to run one combatant's turn: its current numbers, defences and attacks.

use indexmap::IndexMap;

use super::notes::list_gm_notes;
use super::styles::{BOLD, DIM, PLAIN, YELLOW};
use super::wrapping::render_wrapped_list;
use crate::view::{AttackView, GmRow, NumberExplanation, Row};

const DETAIL_INDENT: usize = 2;
/// The [`NumberExplanation::key`] of the armour class.
const ARMOR_CLASS_KEY: &str = "ac";

/// Renders everything about `row` that the order leaves out, for `show NAME`.
pub fn render_combatant_details(row: &GmRow) -> String {
    let saves: Vec<String> = row
        .saves
        .iter()
        .map(|(kind, bonus)| format!("{kind} {bonus:+}"))
        .collect();
    let counters = row.counters.iter();
    let resets: Vec<String> = counters
        .map(|counter| format!("{}: {}", counter.label, counter.reset))
        .collect();
    let mut text = render_heading(row);
    text += &render_wrapped_list(&list_gm_notes(row), ',', DETAIL_INDENT, YELLOW);
    text += &render_wrapped_list(&saves, ',', DETAIL_INDENT, PLAIN);
    text += &render_wrapped_list(&resets, ';', DETAIL_INDENT, PLAIN);
    text + &render_detail_lines(row)
}

/// Renders the details of the active combatant. It is empty if there are none.
pub(super) fn render_turn_details(row: &GmRow) -> String {
    let lines = render_detail_lines(row);
    if lines.is_empty() && row.cannot_act.is_none() {
        return lines;
    }
    render_heading(row) + &lines
}

fn render_heading(row: &Row) -> String {
    match &row.cannot_act {
        Some(cause) => format!("{BOLD}{} cannot act{BOLD:#} ({cause})\n", row.name),
        None => format!("{BOLD}{}{BOLD:#}\n", row.name),
    }
}

fn render_detail_lines(row: &GmRow) -> String {
    let attacks: Vec<String> = row.attacks.iter().map(format_attack).collect();
    let lists = [
        (attacks, PLAIN),
        (row.defences.clone(), PLAIN),
        (list_triggers(row), PLAIN),
        (list_explanations(row), DIM),
        (list_reminders(row), DIM),
    ];
    lists
        .iter()
        .map(|(items, style)| render_wrapped_list(items, ';', DETAIL_INDENT, *style))
        .collect()
}

pub(super) fn format_attack(attack: &AttackView) -> String {
    let bonuses: Vec<String> = attack
        .bonuses
        .iter()
        .map(|bonus| format!("{bonus:+}"))
        .collect();
    let mut text = format!("{} {}", attack.format_name(), bonuses.join("/"));
    if !attack.summary.is_empty() {
        text += &format!(" ({})", attack.summary);
    }
    text
}

fn list_triggers(row: &Row) -> Vec<String> {
    row.effects
        .iter()
        .filter(|effect| !effect.triggers.is_empty())
        .map(|effect| format!("{}: {}", effect.label, effect.triggers.join(", ")))
        .collect()
}

/// Formats why the armour class differs from the printed one, if it does.
pub(super) fn format_armor_class_explanation(row: &Row) -> Option<String> {
    let explanation = row
        .explanations
        .iter()
        .find(|explanation| explanation.key == ARMOR_CLASS_KEY)?;
    let NumberExplanation { label, why, .. } = explanation;
    (!why.is_empty()).then(|| format!("{label} = {why}"))
}

fn list_explanations(row: &Row) -> Vec<String> {
    let mut labels_by_text: IndexMap<&str, Vec<String>> = IndexMap::new();
    for explanation in &row.explanations {
        if !explanation.why.is_empty() {
            labels_by_text
                .entry(&explanation.why)
                .or_default()
                .push(format_label(row, explanation));
        }
    }
    format_groups(&labels_by_text)
}

fn list_reminders(row: &Row) -> Vec<String> {
    let mut labels_by_text: IndexMap<&str, Vec<String>> = IndexMap::new();
    for explanation in &row.explanations {
        for reminder in &explanation.reminders {
            labels_by_text
                .entry(reminder)
                .or_default()
                .push(explanation.label.clone());
        }
    }
    format_groups(&labels_by_text)
}

/// Formats each text once, after the labels of all the numbers that it applies to.
fn format_groups(labels_by_text: &IndexMap<&str, Vec<String>>) -> Vec<String> {
    labels_by_text
        .iter()
        .map(|(text, labels)| format!("{}: {text}", labels.join(", ")))
        .collect()
}

/// Formats the name of the number, with its current value if `row` has that.
fn format_label(row: &Row, explanation: &NumberExplanation) -> String {
    let label = &explanation.label;
    match (row.saves.get(&explanation.key), row.ac) {
        (Some(bonus), _) => format!("{label} {bonus:+}"),
        (None, Some(armor_class)) if explanation.key == ARMOR_CLASS_KEY => {
            format!("{label} {armor_class}")
        }
        _ => label.clone(),
    }
}

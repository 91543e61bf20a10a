//! The terms of an initiative modifier, with buttons that edit the sheet behind it.

use maud::{Markup, html};

use crate::language::format_switch;
use crate::rules::{CombatantKey, ModifierTerm, Ruleset, Sheet, Side};
use crate::syntax::{CommandKind, format_key};
use crate::web::pages::commands::build_combatant_command;
use crate::web::pages::text::format_signed;

/// The edit that one button makes to a sheet.
pub struct SheetAction {
    /// `Set` or `Unset`.
    kind: CommandKind,
    /// The command's `KEY=VALUE` argument, already quoted.
    assignment: String,
}

impl SheetAction {
    pub fn new(kind: CommandKind, key: CombatantKey, value: &str) -> Self {
        Self {
            kind,
            assignment: format_key(key, value),
        }
    }
}

/// The owner of the sheet that a [`SheetAction`] edits.
#[derive(Debug, Clone, Copy)]
pub enum ActionTarget<'a> {
    /// A combatant in the fight. A button sends a command.
    Combatant { handle: &'a str },
    /// The calculator's query string. A button submits the enclosing form.
    Form,
}

/// The appearance of the button for a [`SheetAction`].
#[derive(Debug, Clone, Copy)]
pub enum ButtonStyle {
    CatalogueEntry,
    RemovableTag,
    Switch { is_enabled: bool },
}

pub fn render_sheet_button(
    target: ActionTarget<'_>,
    action: &SheetAction,
    style: ButtonStyle,
    content: Markup,
) -> Markup {
    let class = match style {
        ButtonStyle::CatalogueEntry => "catalogue-entry",
        ButtonStyle::RemovableTag => "tag tag-effect",
        ButtonStyle::Switch { .. } => "toggle-switch",
    };
    let aria_checked = match style {
        ButtonStyle::Switch { is_enabled } => Some(is_enabled),
        ButtonStyle::CatalogueEntry | ButtonStyle::RemovableTag => None,
    };
    let role = aria_checked.map(|_| "switch");
    html! {
        @match target {
            ActionTarget::Combatant { handle } => {
                @let command = build_combatant_command(action.kind, handle);
                button
                    class=(class)
                    data-line={ (command) " " (action.assignment) }
                    role=[role]
                    aria-checked=[aria_checked]
                {
                    (content)
                }
            },
            ActionTarget::Form => {
                button
                    class=(class)
                    name=(action.kind)
                    value=(action.assignment)
                    role=[role]
                    aria-checked=[aria_checked]
                {
                    (content)
                }
            },
        }
    }
}

pub fn render_breakdown(
    rules: &Ruleset,
    side: Side,
    sheet: &Sheet,
    target: ActionTarget<'_>,
) -> Markup {
    let breakdown = rules.calculate(side, sheet);
    html! {
        div #breakdown {
            p.breakdown-total role="status" {
                strong { (format_signed(breakdown.total)) }
                span { (breakdown.roll) }
                @if !breakdown.missing_stats.is_empty() {
                    span.note-text { "so far" }
                }
            }
            ul.breakdown-terms {
                @for term in &breakdown.parts {
                    (render_term(term))
                }
            }
            @for reminder in &breakdown.reminders {
                p.note-text { (reminder) }
            }
            (render_switches(rules, sheet, target))
            p.tag-line {
                @for entry_name in sheet.list_entries() {
                    (render_remove_button(target, CombatantKey::With, entry_name))
                }
                @for bonus in sheet.list_bonuses() {
                    (render_remove_button(target, CombatantKey::Bonus, &bonus.to_string()))
                }
            }
        }
    }
}

fn render_term(term: &ModifierTerm) -> Markup {
    html! {
        li.is-uncounted[!term.is_counted] {
            @match term.value {
                Some(value) if term.is_counted => b { (format_signed(value)) },
                Some(value) => s { (format_signed(value)) },
                None => b {},
            }
            span {
                (term.source) " "
                small { (term.format_remarks()) }
            }
        }
    }
}

/// Renders a switch for each condition on which an entry of `sheet` depends.
fn render_switches(rules: &Ruleset, sheet: &Sheet, target: ActionTarget<'_>) -> Markup {
    let entry_names = sheet.list_entries();
    let entries = entry_names.iter().filter_map(|name| rules.find_entry(name));
    html! {
        @for entry in entries {
            @for (index, condition) in entry.list_switches().into_iter().enumerate() {
                @let is_enabled = sheet.is_switch_enabled(entry, condition);
                @let action = SheetAction {
                    kind: CommandKind::Set,
                    assignment: format_switch(&entry.name, index, !is_enabled),
                };
                @let content = render_switch_label(&entry.name, condition);
                (render_sheet_button(target, &action, ButtonStyle::Switch { is_enabled }, content))
            }
        }
    }
}

fn render_switch_label(entry_name: &str, condition: &str) -> Markup {
    html! {
        span {
            (entry_name) ": "
            small { (condition) }
        }
    }
}

fn render_remove_button(target: ActionTarget<'_>, key: CombatantKey, value: &str) -> Markup {
    let action = SheetAction::new(CommandKind::Unset, key, value);
    let content = html! {
        span.visually-hidden { "Take back " }
        (value) " ✕"
    };
    render_sheet_button(target, &action, ButtonStyle::RemovableTag, content)
}

//! How much each catalogue entry on the sheet changes the probability of going first.

use maud::{Markup, html};

use super::state::CalculatorState;
use crate::encounter::Encounter;
use crate::odds::{OddsError, calculate_first_turn_probability, format_percent};
use crate::rules::{Sheet, SheetEdit};
use crate::web::pages::text::format_sentence;

/// Each comparison calculates the odds of the whole fight.
const MAX_COMPARISONS: usize = 12;

pub fn render_comparison(calculator: &CalculatorState, encounter: &Encounter) -> Markup {
    let percentage = match format_first_turn_percentage(calculator, encounter, &calculator.sheet) {
        Ok(percentage) => percentage,
        Err(error) => {
            return html! {
                p.help-text { (format_sentence(&error.to_string())) }
            };
        }
    };
    let breakdown = calculator
        .rules
        .calculate(calculator.side, &calculator.sheet);
    html! {
        h3 {
            (percentage)
            @match calculator.combatant_id {
                Some(id) => { " for " (encounter.get_combatant(id).name) " to go first" },
                None => " for a newcomer to go first against this group",
            }
        }
        @for entry_name in calculator.sheet.list_entries().iter().take(MAX_COMPARISONS) {
            @match format_percentage_without_entry(calculator, encounter, entry_name) {
                Some(baseline) if baseline != percentage => p {
                    strong { (entry_name) }
                    " takes you from " (baseline) " to " (percentage) " to go first."
                },
                _ if breakdown.has_reminder_for(entry_name) => {
                    p.help-text { (entry_name) " is not in these odds; see its reminder." }
                },
                _ => p.help-text { (entry_name) " does not change that." },
            }
        }
    }
}

/// Percentages are compared as displayed, so a change that rounds away counts as none.
fn format_first_turn_percentage(
    calculator: &CalculatorState,
    encounter: &Encounter,
    sheet: &Sheet,
) -> Result<String, OddsError> {
    calculate_first_turn_probability(encounter, calculator.side, sheet, calculator.combatant_id)
        .map(format_percent)
}

fn format_percentage_without_entry(
    calculator: &CalculatorState,
    encounter: &Encounter,
    entry_name: &str,
) -> Option<String> {
    let remove_entry = [SheetEdit::Without(Some(entry_name.to_owned()))];
    let sheet = calculator
        .sheet
        .edited(&calculator.rules, calculator.side, &remove_entry)
        .ok()?;
    format_first_turn_percentage(calculator, encounter, &sheet).ok()
}

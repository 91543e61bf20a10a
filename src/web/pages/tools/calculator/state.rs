//! The sheet that the calculator's query string describes.

use std::sync::Arc;

use super::query::{
    ADD_BONUS_PARAMETER, BONUS_PARAMETER, COMBATANT_PARAMETER, CalculatorQuery,
    MODIFIER_SOURCES_PARAMETER,
};
use crate::encounter::{CombatantId, Encounter, Refusal};
use crate::language::{CommandParser, apply_keys_to_sheet, tokenize_line, unset_keys_on_sheet};
use crate::rules::{CombatantKey, Ruleset, Sheet, SheetEdit, Side};
use crate::syntax::{CommandKind, format_key};

pub struct CalculatorState {
    pub rules: Arc<Ruleset>,
    /// The combatant that `sheet` replaces in the odds, so that it does not compete with itself.
    pub combatant_id: Option<CombatantId>,
    pub side: Side,
    pub sheet: Sheet,
    /// An error for each invalid parameter. The valid ones are applied regardless.
    pub errors: Vec<Refusal>,
}

impl CalculatorState {
    /// Applies `query` to the sheet of the combatant that it names, or else to a blank PC's.
    pub fn from_query(
        query: &CalculatorQuery,
        rules: Arc<Ruleset>,
        encounter: Option<&Encounter>,
    ) -> Self {
        let mut state = Self {
            rules,
            combatant_id: None,
            side: Side::Pc,
            sheet: Sheet::default(),
            errors: Vec::new(),
        };
        if let Some(encounter) = encounter
            && let Some(name) = query.get(COMBATANT_PARAMETER)
            && let Ok(combatant_id) = CommandParser::for_gm(encounter).resolve_combatant(name)
        {
            let combatant = encounter.get_combatant(combatant_id);
            state.combatant_id = Some(combatant_id);
            state.side = combatant.side;
            state.sheet = combatant.sheet.clone();
        }
        state.apply_query(query);
        state
    }

    fn apply_query(&mut self, query: &CalculatorQuery) {
        let stat_assignments = self.list_changed_stats(query);
        let modifier_sources = query.get(MODIFIER_SOURCES_PARAMETER);
        if modifier_sources.is_some() {
            self.clear_modifier_sources();
        }
        for assignment in &stat_assignments {
            self.set_keys(assignment);
        }
        if let Some(assignments) = modifier_sources {
            self.set_keys(assignments);
        }
        // The buttons of the breakdown and the catalogue are named after their commands.
        self.set_keys(query.get_or_empty(CommandKind::Set.get_keyword()));
        let bonus = query.get_or_empty(BONUS_PARAMETER);
        if query.get(ADD_BONUS_PARAMETER).is_some() && !bonus.is_empty() {
            self.set_keys(&format_key(CombatantKey::Bonus, bonus));
        }
        self.unset_keys(query.get_or_empty(CommandKind::Unset.get_keyword()));
    }

    /// Lists a `KEY=VALUE` argument for each stat whose field differs from the sheet.
    fn list_changed_stats(&self, query: &CalculatorQuery) -> Vec<String> {
        let mut assignments = Vec::new();
        for stat in self.rules.list_stats() {
            let sheet_value = self.sheet.get_explicit_stat(&stat.key);
            let sheet_text = sheet_value.map(|value| value.to_string());
            if let Some(text) = query.get_stat_text(&stat.key)
                && text != sheet_text.unwrap_or_default()
            {
                assignments.push(format_key(&stat.key, text));
            }
        }
        assignments
    }

    fn clear_modifier_sources(&mut self) {
        let remove_all = [SheetEdit::Without(None), SheetEdit::RemoveBonus(None)];
        self.sheet = self
            .sheet
            .edited(&self.rules, self.side, &remove_all)
            .unwrap_or_default();
    }

    fn set_keys(&mut self, arguments: &str) {
        let result = tokenize_line(arguments)
            .and_then(|tokens| apply_keys_to_sheet(&self.rules, self.side, &self.sheet, &tokens));
        self.record_edit(result);
    }

    fn unset_keys(&mut self, arguments: &str) {
        let result = tokenize_line(arguments)
            .and_then(|tokens| unset_keys_on_sheet(&self.rules, self.side, &self.sheet, &tokens));
        self.record_edit(result);
    }

    fn record_edit(&mut self, result: Result<Sheet, Refusal>) {
        match result {
            Ok(sheet) => self.sheet = sheet,
            Err(error) => self.errors.push(error),
        }
    }
}

//! Validating the `[catalogue]` table.

use super::collector::DiagnosticCollector;
use super::formulas::FormulaValidator;
use crate::limits::MAX_DICE_PER_FORMULA;
use crate::rules::catalogue::{Catalogue, CatalogueEntry, ConditionalEffect, EntryEffect};
use crate::rules::modifier_term::UNTYPED;
use crate::rules::schema::EntryFile;
use crate::rules::stat::MAX_STAT_MAGNITUDE;
use crate::strings;

const DEFAULT_ENTRY_KIND: &str = "other";

/// The minimum value of `best_of` and `worst_of`.
const MIN_ATTEMPT_COUNT: u32 = 2;

pub(super) fn build_catalogue(validator: &mut FormulaValidator<'_, '_>) -> Catalogue {
    let mut catalogue = Catalogue::default();
    for (name, definition) in &validator.file.catalogue {
        catalogue.insert(build_entry(validator, name, definition));
    }
    catalogue
}

fn build_entry(
    validator: &mut FormulaValidator<'_, '_>,
    name: &str,
    definition: &EntryFile,
) -> CatalogueEntry {
    let mut effects = build_effects(validator, name, definition);
    for extra_definition in &definition.also {
        effects.extend(build_effects(validator, name, extra_definition));
    }

    let path = ["catalogue", name];
    let diagnostics = &mut *validator.diagnostics;
    if effects.is_empty() {
        let message = format!("`{name}` does nothing; give it a `bonus`, or a `note`");
        diagnostics.report_at_path(&path, message);
    }
    if definition.also.iter().any(|extra| !extra.also.is_empty()) {
        diagnostics.report_at_path(&path, "`also` cannot hold another `also`");
    }
    for replaced_name in &definition.replaces {
        if !validator.file.catalogue.contains_key(replaced_name) {
            diagnostics.report_at_path(&path, format!("`{replaced_name}` is not in [catalogue]"));
        }
    }

    CatalogueEntry {
        name: name.into(),
        kind: strings::fold_case(definition.kind.as_deref().unwrap_or(DEFAULT_ENTRY_KIND)),
        book: definition.book.clone(),
        replaces: definition.replaces.clone(),
        effects,
    }
}

/// Builds one effect for each effect key of `definition`, ignoring its `also` list.
fn build_effects(
    validator: &mut FormulaValidator<'_, '_>,
    name: &str,
    definition: &EntryFile,
) -> Vec<ConditionalEffect> {
    for key in definition.from.keys() {
        validator.require_stat(&["catalogue", name, "from"], key);
    }
    check_effect_ranges(name, definition, validator.diagnostics);

    let mut parse_amount = |key, amount| validator.parse_amount(&["catalogue", name, key], amount);
    let effects = [
        parse_amount("bonus", definition.bonus.as_ref()).map(EntryEffect::Bonus),
        parse_amount("score", definition.score.as_ref()).map(EntryEffect::Score),
        definition.score_is.map(EntryEffect::ScoreIs),
        parse_amount("base", definition.base.as_ref()).map(EntryEffect::Base),
        definition.best_of.map(EntryEffect::BestOf),
        definition.worst_of.map(EntryEffect::WorstOf),
        definition.redraw.map(EntryEffect::Redraw),
        parse_amount("take", definition.take.as_ref()).map(EntryEffect::Take),
        definition
            .never_flat_footed
            .then_some(EntryEffect::NeverFlatFooted),
        definition.surprise.map(EntryEffect::Surprise),
        definition
            .leads_surprise_round
            .then_some(EntryEffect::LeadsSurpriseRound),
        definition.acts.map(EntryEffect::Acts),
        definition.note.clone().map(EntryEffect::Note),
    ];
    effects
        .into_iter()
        .flatten()
        .map(|effect| attach_conditions(effect, definition))
        .collect()
}

fn attach_conditions(effect: EntryEffect, definition: &EntryFile) -> ConditionalEffect {
    let bonus_type = definition.bonus_type.as_deref().map(strings::fold_case);
    ConditionalEffect {
        effect,
        bonus_type: bonus_type.filter(|bonus_type| bonus_type != UNTYPED),
        circumstance: definition.when.clone(),
        minimum_stats: definition
            .from
            .iter()
            .map(|(key, minimum)| (key.clone(), *minimum))
            .collect(),
    }
}

fn check_effect_ranges(
    name: &str,
    definition: &EntryFile,
    diagnostics: &mut DiagnosticCollector<'_>,
) {
    let has_invalid_attempt_count = [definition.best_of, definition.worst_of]
        .into_iter()
        .flatten()
        .any(|count| !(MIN_ATTEMPT_COUNT..=MAX_DICE_PER_FORMULA).contains(&count));
    if has_invalid_attempt_count {
        let message = format!("a roll is made {MIN_ATTEMPT_COUNT} to {MAX_DICE_PER_FORMULA} times");
        diagnostics.report_at_path(&["catalogue", name], message);
    }
    if let Some(score) = definition.score_is
        && !(-MAX_STAT_MAGNITUDE..=MAX_STAT_MAGNITUDE).contains(&score)
    {
        let message = format!("a score is within {MAX_STAT_MAGNITUDE} of zero");
        diagnostics.report_at_path(&["catalogue", name, "score_is"], message);
    }
}

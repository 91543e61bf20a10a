//! Decoding the steps of an exported fight.

use std::sync::Arc;

use super::format::{ExportedEntry, ExportedFight};
use super::parse_error::Corruption;
use crate::encounter::Step;
use crate::rules::Ruleset;
use crate::store::JournalEntry;
use crate::table::FightHistory;

/// Decodes `fight`, whose steps refer to `rulesets` by index.
pub(super) fn decode_fight(
    fight: &ExportedFight,
    rulesets: &[Arc<Ruleset>],
) -> Result<FightHistory, Corruption> {
    let base_step = match decode_entry(&fight.base_entry, rulesets)? {
        JournalEntry::Step(step) if step.rules.is_some() => step,
        _ => return Err(Corruption::InvalidBaseStep),
    };
    let journal = fight
        .journal
        .iter()
        .map(|entry| decode_entry(entry, rulesets))
        .collect::<Result<_, _>>()?;
    Ok(FightHistory { base_step, journal })
}

fn decode_entry(
    entry: &ExportedEntry,
    rulesets: &[Arc<Ruleset>],
) -> Result<JournalEntry, Corruption> {
    match entry {
        ExportedEntry::Undo => Ok(JournalEntry::Undo),
        ExportedEntry::Redo => Ok(JournalEntry::Redo),
        ExportedEntry::Step(json) => Ok(JournalEntry::Step(serde_json::from_str(json.get())?)),
        ExportedEntry::StepWithRules(json, ruleset_index) => {
            let ruleset = rulesets
                .get(*ruleset_index)
                .ok_or(Corruption::MissingRuleset)?;
            let mut step: Step = serde_json::from_str(json.get())?;
            step.rules = Some(Arc::clone(ruleset));
            Ok(JournalEntry::Step(step))
        }
    }
}

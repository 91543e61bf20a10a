//! Parsing a ruleset file, in four stages that each continue after an error:
//!
//! 1. `syntax` parses the TOML and drops the keys that do not fit the schema.
//! 2. `extends` merges the remaining keys over the ruleset that the file extends.
//! 3. `validate` checks each name and formula, and builds the [`Ruleset`].
//! 4. `conflicts` checks the keys against each other.

mod catalogue;
mod collector;
mod combat;
mod conflicts;
mod effects;
mod encounters;
mod extends;
mod formulas;
mod number_changes;
mod reserved_names;
mod syntax;
mod validate;

use super::diagnostic::Faults;
use super::ruleset::Ruleset;
use super::schema::RulesetFile;
use reserved_names::ReservedNames;

impl Ruleset {
    /// Parses the ruleset file `text`, and gives the ruleset the id `id`.
    ///
    /// # Errors
    ///
    /// Returns the errors in the file, up to a limit, in source order.
    pub fn parse(id: &str, text: &str) -> Result<Self, Faults> {
        parse_ruleset(id, text, ReservedNames::Reject)
    }

    /// Parses a ruleset that was saved earlier, possibly by a version that reserved fewer names.
    ///
    /// Unlike [`parse`](Self::parse), it accepts a stat or an option with the name of a built-in
    /// key. The ruleset's own definition then takes precedence over that key.
    ///
    /// # Errors
    ///
    /// Returns the errors in the file, up to a limit, in source order.
    pub fn parse_saved(id: &str, text: &str) -> Result<Self, Faults> {
        parse_ruleset(id, text, ReservedNames::Allow)
    }
}

fn parse_ruleset(id: &str, text: &str, reserved_names: ReservedNames) -> Result<Ruleset, Faults> {
    let (table, mut diagnostics) = extends::parse_and_merge(text);
    let source = table.to_string();
    let document = toml::Value::from(table);
    validate::check_control_characters(&document, &mut Vec::new(), &mut diagnostics);
    let file = document
        .try_into()
        .unwrap_or_else(|error: toml::de::Error| {
            diagnostics.report_at_path(&[], error.message());
            RulesetFile::default()
        });
    let ruleset = validate::build_ruleset(id, source, &file, reserved_names, &mut diagnostics);
    conflicts::report_conflicts(&ruleset, &mut diagnostics);
    diagnostics.into_result()?;
    Ok(ruleset)
}

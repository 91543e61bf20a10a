//! The command lines and command templates that controls carry in `data-line`.
//!
//! When a form is submitted, the script replaces each [`Placeholder`] with the value of the field
//! of that name. It then appends every other changed field as `KEY=VALUE`, so such a field is
//! named after its `CombatantKey` or `TableOptionKey`.

use std::fmt::{self, Display};

use crate::dice::Amount;
use crate::library::ItemReference;
use crate::rules::CombatantKey;
use crate::syntax::{CommandKind, CommandLine, format_boolean};

/// A reference to a form field, by its name, in a command template.
#[derive(Debug, Clone, Copy)]
pub enum Placeholder<'a> {
    /// The field's value is quoted, and so becomes one argument.
    Quoted(&'a str),
    /// The field's value is inserted unchanged, and so can be several arguments.
    Raw(&'a str),
}

impl Display for Placeholder<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quoted(field_name) => write!(formatter, "{{{field_name}}}"),
            Self::Raw(field_name) => write!(formatter, "{{{field_name}*}}"),
        }
    }
}

/// Builds a command whose first argument is the combatant with `handle`.
pub fn build_combatant_command(kind: CommandKind, handle: &str) -> CommandLine {
    CommandLine::new(kind).with_argument(handle)
}

/// Builds a command for the combatant with `handle` whose last argument is the value of the field
/// `field_name`, as in `damage @3 {amount}`.
pub fn build_combatant_template(kind: CommandKind, handle: &str, field_name: &str) -> CommandLine {
    build_combatant_command(kind, handle).with_argument(Placeholder::Quoted(field_name))
}

/// Builds a command whose only argument is the value of the field `field_name`.
pub fn build_field_template(kind: CommandKind, field_name: &str) -> CommandLine {
    CommandLine::new(kind).with_argument(Placeholder::Quoted(field_name))
}

/// Formats a `data-argument` that joins the fields `field_names` by colons, as in
/// `save={kind}:{dc}`.
pub fn format_argument_template(key: impl Display, field_names: &[&str]) -> String {
    let placeholders: Vec<String> = field_names
        .iter()
        .map(|name| Placeholder::Quoted(name).to_string())
        .collect();
    format!("{key}={}", placeholders.join(":"))
}

pub fn build_clear_command(handle: &str, effect_label: &str) -> CommandLine {
    build_combatant_command(CommandKind::Clear, handle).with_argument(effect_label)
}

pub fn build_reveal_command(handle: &str) -> CommandLine {
    build_combatant_command(CommandKind::Set, handle)
        .with_key(CombatantKey::Hidden, format_boolean(false))
}

/// Builds the command that adds a library item to the fight, `copies` times if that is given.
pub fn build_add_item_command(reference: ItemReference, copies: Option<&Amount>) -> CommandLine {
    let mut command = CommandLine::new(CommandKind::Add);
    if let Some(copies) = copies {
        command = command.with_argument(copies);
    }
    command.with_argument(format_item_reference(reference))
}

/// Formats the argument by which a command or an API request refers to a library item.
pub fn format_item_reference(reference: ItemReference) -> String {
    format!("@{reference}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_not_quoted() {
        let template = build_combatant_template(CommandKind::Damage, "@3", "amount")
            .with_argument(Placeholder::Raw("rest"));
        assert_eq!(template.to_string(), "damage @3 {amount} {rest*}");
    }

    #[test]
    fn effect_label_with_a_space_is_one_argument() {
        let command = build_clear_command("@3", "On fire");
        assert_eq!(command.to_string(), r#"clear @3 "On fire""#);
    }
}

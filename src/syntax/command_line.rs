//! A builder for command text.

use std::fmt::{self, Display};

use super::command_kind::CommandKind;
use super::tokenizer::quote_token;

/// A command line whose arguments are quoted as needed.
///
/// Use it for a line that no [`Command`](crate::Command) represents, such as a template with a
/// `{placeholder}`. Otherwise use [`format_command`](super::format_command).
///
/// ```
/// use ondeck::syntax::{CommandKind, CommandLine};
///
/// let line = CommandLine::new(CommandKind::Set)
///     .with_argument("Old Tom")
///     .with_key("hp", 12);
/// assert_eq!(line.to_string(), r#"set "Old Tom" hp=12"#);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct CommandLine {
    text: String,
}

impl CommandLine {
    /// Starts a line with the keyword of `kind`.
    pub fn new(kind: CommandKind) -> Self {
        Self {
            text: kind.get_keyword().into(),
        }
    }

    /// Appends `argument` as one token.
    pub fn with_argument(self, argument: impl Display) -> Self {
        self.with_quoted_token(&quote_token(&argument.to_string()))
    }

    /// Appends each of `arguments` as one token.
    pub fn with_arguments(self, arguments: impl IntoIterator<Item: Display>) -> Self {
        arguments.into_iter().fold(self, Self::with_argument)
    }

    /// Appends `key=value`.
    pub fn with_key(self, key: impl Display, value: impl Display) -> Self {
        self.with_quoted_token(&format_key(key, value))
    }

    /// Appends `key=value` for each of `values`, which can be an `Option`.
    pub fn with_keys(self, key: impl Display, values: impl IntoIterator<Item: Display>) -> Self {
        values
            .into_iter()
            .fold(self, |line, value| line.with_key(&key, value))
    }

    fn with_quoted_token(mut self, token: &str) -> Self {
        self.text.push(' ');
        self.text.push_str(token);
        self
    }
}

impl Display for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl From<CommandLine> for String {
    fn from(line: CommandLine) -> Self {
        line.text
    }
}

/// Formats `key=value` as one token, quoting `value` as needed.
pub(crate) fn format_key(key: impl Display, value: impl Display) -> String {
    format!("{key}={}", quote_token(&value.to_string()))
}

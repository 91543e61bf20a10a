//! The commands that the REPL adds to the command language.

use crate::language::tokenize_line;
use crate::strings;

/// One line of `help`.
#[derive(Clone, Copy)]
pub(super) struct HelpEntry<'a> {
    pub syntax: &'a str,
    pub description: &'a str,
}

impl<'a> HelpEntry<'a> {
    pub const fn new(syntax: &'a str, description: &'a str) -> Self {
        Self {
            syntax,
            description,
        }
    }
}

pub(super) const REPL_COMMANDS: [HelpEntry; 14] = [
    HelpEntry::new("show", "print the order again; so does an empty line"),
    HelpEntry::new("show NAME", "print all that is known of one combatant"),
    HelpEntry::new("stats NAME", "print a combatant's or a library stat block"),
    HelpEntry::new("table [NAME]", "list the tables, or go to one, new or old"),
    HelpEntry::new(
        "library [WORDS]",
        "search the creatures, parties and encounters",
    ),
    HelpEntry::new("save NAME", "keep a combatant in the library"),
    HelpEntry::new("save party|encounter NAME", "keep the PCs, or all the rest"),
    HelpEntry::new("forget @NUMBER", "take an item out of the library"),
    HelpEntry::new("unforget @NUMBER", "put it back"),
    HelpEntry::new("fights", "list this table's fights"),
    HelpEntry::new(
        "fight new|NUMBER|ENCOUNTER",
        "pause this fight for a new, a paused or a prepared one",
    ),
    HelpEntry::new("log [NUMBER]", "print this fight's log, or another's"),
    HelpEntry::new("help [COMMAND]", "this list, or part of it"),
    HelpEntry::new("quit", "leave; everything is saved already"),
];

/// One line of input.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum ReplInput {
    /// An empty line or a comment.
    Blank,
    Quit,
    Command(ReplCommand),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum ReplCommand {
    ShowView,
    ShowCombatant {
        name_prefix: String,
    },
    ShowStatBlock {
        name: String,
    },
    ShowHelp {
        topic: Option<String>,
    },
    ListTables,
    SelectTable {
        name: String,
    },
    /// The engine's `rules` command, whose `reference` may be a file that must be uploaded first.
    SetRuleset {
        reference: String,
        options: Vec<String>,
    },
    SearchLibrary {
        query: String,
    },
    SaveToLibrary {
        arguments: Vec<String>,
    },
    DeleteLibraryItem {
        item_reference: String,
    },
    UndeleteLibraryItem {
        item_reference: String,
    },
    ListFights,
    SwitchFight {
        target: String,
    },
    ShowLog {
        fight_number: Option<String>,
    },
    /// Any other line, which the server parses.
    Engine {
        line: String,
    },
}

impl ReplInput {
    pub fn parse(line: &str) -> Self {
        let engine_command = || ReplCommand::Engine { line: line.into() };
        // The server reports syntax errors.
        let Ok(tokens) = tokenize_line(line) else {
            return Self::Command(engine_command());
        };
        let Some((keyword, arguments)) = tokens.split_first() else {
            return Self::Blank;
        };
        let command = match (strings::fold_case(keyword).as_str(), arguments) {
            ("quit" | "exit", []) => return Self::Quit,
            ("show", []) => ReplCommand::ShowView,
            ("show", _) => ReplCommand::ShowCombatant {
                name_prefix: arguments.join(" "),
            },
            ("stats", [_, ..]) => ReplCommand::ShowStatBlock {
                name: arguments.join(" "),
            },
            ("help" | "?", _) => ReplCommand::ShowHelp {
                topic: arguments.first().cloned(),
            },
            ("table" | "tables", []) => ReplCommand::ListTables,
            ("table", _) => ReplCommand::SelectTable {
                name: arguments.join(" "),
            },
            ("rules", [reference, options @ ..]) => ReplCommand::SetRuleset {
                reference: reference.clone(),
                options: options.to_vec(),
            },
            ("library", _) => ReplCommand::SearchLibrary {
                query: arguments.join(" "),
            },
            ("save", [_, ..]) => ReplCommand::SaveToLibrary {
                arguments: arguments.to_vec(),
            },
            ("forget", [item_reference]) => ReplCommand::DeleteLibraryItem {
                item_reference: item_reference.clone(),
            },
            ("unforget", [item_reference]) => ReplCommand::UndeleteLibraryItem {
                item_reference: item_reference.clone(),
            },
            ("fight" | "fights", []) => ReplCommand::ListFights,
            ("fight", _) => ReplCommand::SwitchFight {
                target: arguments.join(" "),
            },
            ("log", [] | [_]) => ReplCommand::ShowLog {
                fight_number: arguments.first().cloned(),
            },
            _ => engine_command(),
        };
        Self::Command(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comment_is_blank() {
        assert_eq!(ReplInput::parse("  # round two"), ReplInput::Blank);
    }

    #[test]
    fn unrecognized_lines_go_to_the_engine_unchanged() {
        for line in ["next", "quit now", "save", "table \"unclosed"] {
            let expected = ReplCommand::Engine { line: line.into() };
            assert_eq!(ReplInput::parse(line), ReplInput::Command(expected));
        }
    }
}

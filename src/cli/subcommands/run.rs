//! `ondeck run`: executes a script in memory.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;

use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::{CliError, CliResult, UsageError};
use crate::cli::input::read_text;
use crate::cli::output::styles::BOLD;
use crate::cli::output::{print_error, render_gm_view, render_public_view, write_json_line};
use crate::cli::script_runner::ScriptRunner;
use crate::encounter::{CombatantId, Encounter, ErrorCode, Event, EventKind, Refusal};
use crate::language::CommandParser;
use crate::rules::Side;
use crate::table::build_public_response_events;
use crate::view::{PlayerView, build_gm_view, build_player_view};
use crate::{encoding, strings};

#[derive(Args)]
pub struct RunArgs {
    /// The script, or - for standard input
    file: PathBuf,
    /// Print one JSON object for each command
    #[arg(long)]
    json: bool,
    /// Go on after a refusal
    #[arg(long)]
    keep_going: bool,
    /// Make the program's dice repeat
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Whose view to print; the commands are always the GM's
    #[arg(long = "as", value_name = "gm|table|NAME", default_value = "gm")]
    viewer: String,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

pub fn run_script(args: &RunArgs) -> CliResult<ExitCode> {
    let script = read_text(&args.file)?;
    let resolver = args.data_directory.build_ruleset_resolver();
    let mut runner = ScriptRunner::new(resolver.with_script_path(&args.file), args.seed);
    let viewer = Viewer::parse(&args.viewer);
    let mut printer = TranscriptPrinter::new(args, viewer);
    let mut has_refusal = false;
    let mut has_found_viewer = false;
    for (line_number, line) in (1..).zip(script.lines()) {
        let reported_events = viewer.list_anticipated_events(runner.get_encounter());
        let Some(outcome) = runner.execute_line(line).transpose() else {
            continue;
        };
        let encounter = runner.get_encounter();
        let outcome = viewer.redact_outcome(outcome, encounter, &reported_events);
        has_found_viewer |= viewer.find_character(encounter).is_some();
        printer.print_command(line_number, line, &outcome, encounter)?;
        if outcome.is_err() {
            has_refusal = true;
            if !args.keep_going {
                break;
            }
        }
    }
    printer.finish_transcript(runner.get_encounter())?;
    if has_refusal {
        return Ok(ExitCode::FAILURE);
    }
    if matches!(viewer, Viewer::Player { .. }) && !has_found_viewer {
        let viewer = args.viewer.clone();
        return Err(UsageError::UnknownViewer { viewer }.into());
    }
    Ok(ExitCode::SUCCESS)
}

/// The events of an accepted command, or the refusal.
type CommandOutcome = Result<Vec<Event>, Refusal>;

/// The value of `--as`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Viewer<'a> {
    Gm,
    Table,
    Player { character_name: &'a str },
}

impl<'a> Viewer<'a> {
    fn parse(text: &'a str) -> Self {
        if strings::equals_ignore_case(text, "gm") {
            Self::Gm
        } else if strings::equals_ignore_case(text, "table") {
            Self::Table
        } else {
            Self::Player {
                character_name: text,
            }
        }
    }

    /// Returns the player's PC, which the script may not have added yet.
    fn find_character(self, encounter: &Encounter) -> Option<CombatantId> {
        let Self::Player { character_name } = self else {
            return None;
        };
        let parser = CommandParser::for_gm(encounter);
        let combatant_id = parser.resolve_combatant(character_name).ok()?;
        let combatant = encounter.find_combatant(combatant_id)?;
        (combatant.side == Side::Pc).then_some(combatant_id)
    }

    /// Lists the events that the viewer has seen ahead of the real state of `encounter`.
    fn list_anticipated_events(self, encounter: &Encounter) -> Vec<Event> {
        match self {
            Self::Gm => Vec::new(),
            Self::Table | Self::Player { .. } => encounter.list_anticipated_events(),
        }
    }

    /// Keeps the public events. A refusal can name a hidden combatant, so only the GM gets its reason.
    fn redact_outcome(
        self,
        outcome: CommandOutcome,
        encounter: &Encounter,
        reported_events: &[Event],
    ) -> CommandOutcome {
        if self == Self::Gm {
            return outcome;
        }
        match outcome {
            Ok(events) => Ok(build_public_response_events(
                &events,
                encounter,
                reported_events,
            )),
            Err(_) => Err(Refusal {
                code: ErrorCode::GmNotReady,
                message: "the GM's command was refused".into(),
            }),
        }
    }
}

/// The JSON object that is printed for each command.
#[derive(Serialize)]
struct CommandOutput<'a, V> {
    #[serde(rename = "line")]
    line_number: usize,
    #[serde(rename = "ok")]
    is_accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Refusal>,
    view: V,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    events: &'a [Event],
}

impl<'a, V> CommandOutput<'a, V> {
    fn new(line_number: usize, outcome: &'a CommandOutcome, view: V) -> Self {
        Self {
            line_number,
            is_accepted: outcome.is_ok(),
            error: outcome.as_ref().err(),
            view,
            events: outcome.as_deref().unwrap_or_default(),
        }
    }
}

/// Prints what one viewer sees of each command, as JSON or as text.
struct TranscriptPrinter<'a> {
    args: &'a RunArgs,
    viewer: Viewer<'a>,
    output: BufWriter<Box<dyn Write>>,
    /// The text of the public view that was printed last, so that it is not repeated.
    previous_view_text: String,
}

impl<'a> TranscriptPrinter<'a> {
    fn new(args: &'a RunArgs, viewer: Viewer<'a>) -> Self {
        // JSON has no styles to strip, so it bypasses `anstream`.
        let stdout: Box<dyn Write> = if args.json {
            Box::new(io::stdout().lock())
        } else {
            Box::new(anstream::stdout().lock())
        };
        Self {
            args,
            viewer,
            output: BufWriter::new(stdout),
            previous_view_text: String::new(),
        }
    }

    fn print_command(
        &mut self,
        line_number: usize,
        line: &str,
        outcome: &CommandOutcome,
        encounter: &Encounter,
    ) -> io::Result<()> {
        if self.args.json {
            return self.print_json(line_number, outcome, encounter);
        }
        let events = outcome.as_deref().unwrap_or_default();
        if self.viewer == Viewer::Gm {
            self.print_gm_text(line, events, encounter)?;
        } else {
            self.print_public_text(events, encounter)?;
        }
        if let Err(refusal) = outcome {
            // Keeps the two streams in order on a terminal.
            self.output.flush()?;
            print_error(CliError::ScriptLine {
                path: self.args.file.clone(),
                line_number,
                source: refusal.clone(),
            });
        }
        Ok(())
    }

    fn finish_transcript(mut self, encounter: &Encounter) -> io::Result<()> {
        if self.viewer == Viewer::Gm && !self.args.json {
            write!(
                self.output,
                "\n{}",
                render_gm_view(&build_gm_view(encounter))
            )?;
        }
        self.output.flush()
    }

    fn print_json(
        &mut self,
        line_number: usize,
        outcome: &CommandOutcome,
        encounter: &Encounter,
    ) -> io::Result<()> {
        let output = &mut self.output;
        match self.viewer {
            Viewer::Gm => {
                let view = build_gm_view(encounter);
                write_json_line(output, &CommandOutput::new(line_number, outcome, view))
            }
            Viewer::Table => {
                let view = encounter.table_view();
                write_json_line(output, &CommandOutput::new(line_number, outcome, view))
            }
            Viewer::Player { .. } => {
                let character_id = self.viewer.find_character(encounter);
                let view = PlayerView {
                    table: &encounter.table_view(),
                    private: build_player_view(encounter, character_id.as_slice()),
                };
                write_json_line(output, &CommandOutput::new(line_number, outcome, view))
            }
        }
    }

    /// Echoes `line` with its `events`, and prints the order when a round starts.
    fn print_gm_text(
        &mut self,
        line: &str,
        events: &[Event],
        encounter: &Encounter,
    ) -> io::Result<()> {
        let line = encoding::strip_control_characters(line.trim());
        writeln!(self.output, "{BOLD}> {line}{BOLD:#}")?;
        for event in events {
            writeln!(self.output, "  {event}")?;
        }
        let has_round_event = events
            .iter()
            .any(|event| event.get_kind() == EventKind::Round);
        if has_round_event && encounter.get_active_id().is_some() {
            writeln!(
                self.output,
                "\n{}",
                render_gm_view(&build_gm_view(encounter))
            )?;
        }
        Ok(())
    }

    fn print_public_text(&mut self, events: &[Event], encounter: &Encounter) -> io::Result<()> {
        for event in events {
            writeln!(self.output, "  {event}")?;
        }
        let view_text = render_public_view(&encounter.table_view());
        if view_text != self.previous_view_text {
            writeln!(self.output, "{view_text}")?;
            self.previous_view_text = view_text;
        }
        Ok(())
    }
}

//! Runs the commands and the directives of a scenario.

use std::slice;
use std::sync::Arc;

use ondeck::encounter::{Event, EventKind};
use ondeck::language::CommandParser;
use ondeck::rules::Ruleset;
use ondeck::view::{authorize_command, build_player_view};
use ondeck::{Command, Encounter, Fight, Refusal};
use serde_json::json;

use super::expectations::{CheckResult, ViewerOutput, check_equal, check_log, check_output};
use super::scripted_roller::ScriptedRoller;
use crate::support::encounter::{MAX_LOG_LENGTH, get_combatant_id};

const EXPECTATION_PREFIX: &str = "#= ";
const DIRECTIVE_PREFIX: &str = "#! ";
const REFUSAL_EXPECTATION: &str = "#= refused";
const HOUSE_RULES_LINE: &str = "rules house";

/// Runs `script`.
///
/// # Errors
///
/// Returns the number, the text and the actual value of the first line that fails.
pub fn run_script(script: &str) -> Result<(), String> {
    let lines: Vec<&str> = script.lines().map(str::trim).collect();
    let mut runner = ScenarioRunner::new();
    for (index, line) in lines.iter().enumerate() {
        let next_line = lines.get(index + 1).copied();
        if let Err(actual) = runner.run_line(line, next_line) {
            return Err(format!("{}: `{line}`, actual: `{actual}`", index + 1));
        }
    }
    Ok(())
}

struct ScenarioRunner {
    fight: Fight,
    dice: ScriptedRoller,
    last_result: Result<Vec<Event>, Refusal>,
    /// The length of the table's log before the last command.
    previous_public_log_length: usize,
    /// The PC whose player sends the next command. `None` is the GM.
    sender_name: Option<String>,
    house_ruleset_source: String,
}

impl ScenarioRunner {
    fn new() -> Self {
        Self {
            fight: Fight::new(),
            dice: ScriptedRoller::new(),
            last_result: Ok(Vec::new()),
            previous_public_log_length: 0,
            sender_name: None,
            house_ruleset_source: String::new(),
        }
    }

    fn run_line(&mut self, line: &str, next_line: Option<&str>) -> CheckResult {
        if line == REFUSAL_EXPECTATION {
            // This was checked together with the command.
            return Ok(());
        }
        if let Some(expectation) = line.strip_prefix(EXPECTATION_PREFIX) {
            return self.check_expectation(expectation);
        }
        if let Some(directive) = line.strip_prefix(DIRECTIVE_PREFIX) {
            return self.apply_directive(directive);
        }
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        let previous = self.fight.encounter().clone();
        self.previous_public_log_length = self.fight.list_public_log(MAX_LOG_LENGTH).len();
        self.last_result = self.run_command(line, &previous);
        let expects_refusal = next_line == Some(REFUSAL_EXPECTATION);
        match &self.last_result {
            Ok(_) if expects_refusal => return Err("accepted".into()),
            Err(refusal) if !expects_refusal => return Err(refusal.to_string()),
            Err(_) if *self.fight.encounter() != previous => {
                return Err("the refused command changed the encounter".into());
            }
            _ => {}
        }
        self.dice.finish_command()
    }

    fn apply_directive(&mut self, directive: &str) -> CheckResult {
        match directive.split_once(' ') {
            Some(("as", name)) => self.sender_name = Some(name.into()),
            Some(("faces", "-")) => self.dice.set_faces([].into()),
            Some(("faces", faces)) => {
                let faces = faces.split(' ').map(|face| face.parse().unwrap());
                self.dice.set_faces(faces.collect());
            }
            Some(("house", line)) => self.house_ruleset_source += &format!("{line}\n"),
            _ => return Err("no such directive".into()),
        }
        Ok(())
    }

    fn run_command(&mut self, line: &str, previous: &Encounter) -> Result<Vec<Event>, Refusal> {
        let Some(command) = self.parse_command(line)? else {
            return Ok(Vec::new());
        };
        let events = self.fight.apply(&command, &mut self.dice)?.to_vec();
        if command.is_roll_only() {
            assert!(
                self.fight.encounter() == previous,
                "`{line}` changed the encounter"
            );
        } else if command != Command::Undo {
            assert_reversible(&self.fight, previous, line);
        }
        Ok(events)
    }

    fn parse_command(&mut self, line: &str) -> Result<Option<Command>, Refusal> {
        let encounter = self.fight.encounter();
        if let Some(sender_name) = self.sender_name.take() {
            let claimed_ids = [get_combatant_id(encounter, &sender_name)];
            let command = CommandParser::for_player(encounter).parse_line(line)?;
            return command
                .map(|command| authorize_command(encounter, &claimed_ids, command))
                .transpose();
        }
        if line == HOUSE_RULES_LINE && !self.house_ruleset_source.is_empty() {
            let source = &self.house_ruleset_source;
            let ruleset =
                Ruleset::parse("house", source).unwrap_or_else(|faults| panic!("{faults}"));
            return Ok(Some(Command::Rules {
                ruleset: Arc::new(ruleset),
                settings: Vec::new(),
            }));
        }
        CommandParser::for_gm(encounter).parse_line(line)
    }

    fn check_expectation(&self, expectation: &str) -> CheckResult {
        let (keyword, argument) = expectation.split_once(' ').ok_or("no expected value")?;
        match keyword {
            "says" => check_log(slice::from_ref(&self.get_refusal()?.message), argument),
            "code" => check_equal(argument, json!(self.get_refusal()?.code).as_str().unwrap()),
            "hint" => check_equal(argument, if self.has_hint() { "yes" } else { "no" }),
            "turn_log" => check_log(&format_events(self.fight.list_turn_events()), argument),
            "table" => check_output(&self.build_table_output(), argument),
            "as" => {
                let (name, expectation) = argument.split_once(' ').ok_or("no expectation")?;
                check_output(&self.build_player_output(name), expectation)
            }
            _ => check_output(&self.build_gm_output(), expectation),
        }
    }

    fn get_refusal(&self) -> Result<&Refusal, String> {
        self.last_result.as_ref().err().ok_or("accepted".into())
    }

    fn has_hint(&self) -> bool {
        let mut events = self.last_result.iter().flatten();
        events.any(|event| event.get_kind() == EventKind::Hint)
    }

    fn build_gm_output(&self) -> ViewerOutput {
        ViewerOutput {
            view: json!(self.fight.view()),
            command_log: format_events(self.last_result.iter().flatten()),
            whole_log: format_events(self.fight.list_command_events().flatten()),
        }
    }

    fn build_table_output(&self) -> ViewerOutput {
        let whole_log = format_events(&self.fight.list_public_log(MAX_LOG_LENGTH));
        let new_lines = whole_log.iter().skip(self.previous_public_log_length);
        ViewerOutput {
            view: json!(self.fight.encounter().table_view()),
            command_log: new_lines.cloned().collect(),
            whole_log,
        }
    }

    fn build_player_output(&self, pc_name: &str) -> ViewerOutput {
        let encounter = self.fight.encounter();
        let private_view = build_player_view(encounter, &[get_combatant_id(encounter, pc_name)]);
        let mut output = self.build_table_output();
        for (key, value) in json!(private_view).as_object().unwrap() {
            output.view[key] = value.clone();
        }
        output
    }
}

fn format_events<'a>(events: impl IntoIterator<Item = &'a Event>) -> Vec<String> {
    events.into_iter().map(Event::to_string).collect()
}

/// Asserts that one undo returns a copy of `fight` to `previous`, and that one redo reverses that.
fn assert_reversible(fight: &Fight, previous: &Encounter, line: &str) {
    let mut copy = fight.clone();
    copy.undo().unwrap();
    assert!(
        copy.encounter() == previous,
        "undo of `{line}` did not restore the encounter"
    );
    copy.redo().unwrap();
    assert!(
        copy.encounter() == fight.encounter(),
        "redo of `{line}` did not restore the encounter"
    );
}

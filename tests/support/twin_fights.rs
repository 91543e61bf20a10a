//! Plays one random fight twice: with and without secrets.
//!
//! The plain fight has no hidden combatant and no GM-only effect. The secret fight gets the same
//! public commands, and has both. Its DCs differ, and so do its NPCs' real names, hit points, saves,
//! defences, counters and attacks.

mod deferred_triggers;
mod fixed_roller;
mod line_variants;
mod secret_lines;

use ondeck::encounter::{CombatantId, ErrorCode, Event, Phase};
use ondeck::rules::Side;
use ondeck::view::{ActionKind, PendingRollView};
use ondeck::{Encounter, Fight};

use super::encounter::{MAX_LOG_LENGTH, list_party_handles};
use super::generator::CommandGenerator;
use super::random::Random;
use deferred_triggers::{has_round_triggers, has_turn_triggers};
use fixed_roller::FixedRoller;
use line_variants::{PLAIN_VALUES, SECRET_VALUES, disguise_added_npc, is_renaming_disguised_npc};
use secret_lines::{generate_secret_line, is_secret_check};

const MAX_HIDDEN_COMBATANTS: usize = 4;
/// The GM needs far fewer commands than this to finish the hidden turns of a round.
const MAX_CATCH_UP_LINES: usize = 200;

/// A line with one of these would make the fights differ in public, or use the program's dice.
const EXCLUDED_TOKENS: &[&str] = &["hidden=", "auto=", "side=", "undo", "redo", "rules "];

/// A line with one of these makes the program roll dice on a later turn.
const LATER_DICE_TOKENS: &[&str] = &["damage=1d", "heal=1d", "Burning", "Confused"];

/// Whether the lines may make the program roll dice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProgramDice {
    /// Both fights get the same faces.
    Fixed,
    /// No line rolls, so that the lines can be sent to servers, whose dice are random.
    Unused,
}

/// One command of the GM. It is applied to the secret fight, and to the plain one if it is public.
#[derive(Debug, Clone)]
pub struct TwinLine {
    pub plain: Option<String>,
    pub secret: String,
}

impl TwinLine {
    fn from_secret(secret: String) -> Self {
        Self {
            plain: None,
            secret,
        }
    }
}

pub struct TwinFights {
    pub plain: Fight,
    pub secret: Fight,
    /// The plain fight before its last command.
    pub previous_plain: Encounter,
    pub lines: Vec<TwinLine>,
    program_dice: ProgramDice,
    catch_up_line_count: usize,
}

impl TwinFights {
    pub fn new(ruleset_id: &str, program_dice: ProgramDice) -> Self {
        let mut twins = Self {
            plain: Fight::new(),
            secret: Fight::new(),
            previous_plain: Encounter::default(),
            lines: Vec::new(),
            program_dice,
            catch_up_line_count: 0,
        };
        let line = format!("rules {ruleset_id} auto=none");
        twins.apply_line(TwinLine {
            plain: Some(line.clone()),
            secret: line,
        });
        twins
    }

    /// Whether the secret fight is at the same turn as the plain one.
    pub fn is_in_step(&self) -> bool {
        let get_position = |fight: &Fight| {
            let view = fight.view();
            let active_row = view
                .order
                .iter()
                .find(|row| row.status.to_string() == "active");
            (
                view.phase,
                view.round,
                active_row.map(|row| (row.id.clone(), row.turn)),
            )
        };
        self.is_between_fights() || get_position(&self.plain) == get_position(&self.secret)
    }

    /// The secret fight may already be in setup, with hidden combatants for the next fight.
    fn is_between_fights(&self) -> bool {
        self.plain.encounter().get_phase() == Phase::Ended
    }

    /// Whether the table sees the last visible turn go on, because only hidden ones are left.
    pub fn is_waiting_at_round_end(&self) -> bool {
        let secret = self.secret.encounter();
        secret
            .get_active_id()
            .is_some_and(|id| is_hidden(secret, id))
            && secret.table_view().round < self.plain.encounter().get_round()
    }

    /// Whether the table is shown a turn whose triggers fire only when the hidden turns are over.
    pub fn has_deferred_triggers(&self) -> bool {
        let plain = self.plain.encounter();
        let secret = self.secret.encounter();
        let is_round_deferred =
            secret.get_round() != plain.get_round() || secret.get_phase() != plain.get_phase();
        !self.is_in_step()
            && (has_turn_triggers(&self.previous_plain, plain)
                || (is_round_deferred && has_round_triggers(&self.previous_plain)))
    }

    /// Lists the table's log of the plain fight, and then that of the secret one.
    pub fn list_public_logs(&self) -> [Vec<Event>; 2] {
        [&self.plain, &self.secret].map(|fight| fight.list_public_log(MAX_LOG_LENGTH))
    }

    /// Whether the table's log ends with lines, such as an effect's end, that the real state has yet
    /// to reach. A command during the wait is logged ahead of them.
    fn has_predicted_log_lines(&self) -> bool {
        let events = self.secret.list_command_events().flatten();
        let real_line_count = events.filter_map(Event::to_public).count();
        self.secret.list_public_log(MAX_LOG_LENGTH).len() > real_line_count
    }

    /// Whether a hidden turn is active, and the table sees an ordinary turn of the same round.
    fn is_waiting_mid_round(&self) -> bool {
        let secret = self.secret.encounter();
        let view = self.plain.view();
        secret
            .get_active_id()
            .is_some_and(|id| is_hidden(secret, id))
            && secret.get_round() == view.round
            && !view.picks
            && !view.order.iter().any(|row| row.last_call)
    }

    /// Generates and applies one line, if it is accepted. Returns whether it was.
    ///
    /// # Errors
    ///
    /// Fails if the secret fight cannot follow the plain one.
    pub fn advance(&mut self, generator: &mut CommandGenerator) -> Result<bool, String> {
        let line = if self.is_waiting_mid_round() && generator.random.is_one_in(3) {
            let line = self.generate_public_line(generator).ok().flatten();
            line.filter(|line| self.is_independent_of_wait(line))
        } else if !self.is_in_step() {
            self.catch_up_line_count += 1;
            let line = self.generate_hidden_turn_line(&mut generator.random);
            if line.is_none() || self.catch_up_line_count > MAX_CATCH_UP_LINES {
                return Err("the secret fight cannot reach the turn of the plain one".into());
            }
            line.map(TwinLine::from_secret)
        } else if generator.random.is_one_in(3) {
            self.generate_secret_line(generator)
                .map(TwinLine::from_secret)
        } else {
            self.catch_up_line_count = 0;
            self.generate_public_line(generator)?
        };
        let Some(line) = line.filter(|line| self.can_apply_to_secret(&line.secret)) else {
            return Ok(false);
        };
        self.apply_line(line);
        Ok(true)
    }

    /// Formats the script of the secret fight. The lines that the plain fight lacks are marked.
    pub fn format_script(&self) -> String {
        let format_line = |line: &TwinLine| match line.plain {
            Some(_) => format!("{}\n", line.secret),
            None => format!("{}  # secret\n", line.secret),
        };
        self.lines.iter().map(format_line).collect()
    }

    fn count_public_lines(&self) -> usize {
        let public_lines = self.lines.iter().filter(|line| line.plain.is_some());
        public_lines.count()
    }

    /// Creates the roller of the next public line.
    fn create_roller(&self) -> FixedRoller {
        FixedRoller::for_line(self.count_public_lines() + 1)
    }

    fn can_apply_to_secret(&self, line: &str) -> bool {
        let mut roller = self.create_roller();
        let is_accepted = roller.simulate_line(self.secret.encounter(), line).is_ok();
        let uses_dice =
            roller.has_rolled() || LATER_DICE_TOKENS.iter().any(|token| line.contains(token));
        is_accepted && (self.program_dice == ProgramDice::Fixed || !uses_dice)
    }

    fn apply_line(&mut self, line: TwinLine) {
        // A secret line can fire the triggers that the last public one fired in the plain fight.
        let line_index = self.count_public_lines() + usize::from(line.plain.is_some());
        let mut roller = FixedRoller::for_line(line_index);
        if let Some(plain_line) = &line.plain {
            self.previous_plain = self.plain.encounter().clone();
            self.plain.run(plain_line, &mut roller).unwrap();
        }
        self.secret.run(&line.secret, &mut roller).unwrap();
        self.lines.push(line);
    }

    /// Whether `line` has the same result during a hidden turn as on the turn that follows it.
    fn is_independent_of_wait(&self, line: &TwinLine) -> bool {
        let Some(plain_line) = line
            .plain
            .as_ref()
            .filter(|line| is_independent_of_turn(line))
        else {
            return false;
        };
        let plain = self.plain.encounter();
        let result = self
            .create_roller()
            .simulate_line(plain, plain_line)
            .unwrap();
        !self.has_deferred_triggers()
            && !self.has_predicted_log_lines()
            && !has_turn_triggers(plain, result.encounter())
    }

    fn generate_public_line(
        &self,
        generator: &mut CommandGenerator,
    ) -> Result<Option<TwinLine>, String> {
        let plain = self.plain.encounter();
        let view = self.plain.view();
        let line = match generator.random.pick_item(&view.pending_rolls) {
            Some(roll) if !generator.random.is_one_in(3) => {
                format_roll_line(plain, roll, &mut generator.random)
            }
            _ => {
                let line = generator.generate_valid_syntax_line(&self.plain);
                if line.starts_with("roll") || line.starts_with("draw") {
                    return Ok(None);
                }
                line
            }
        };
        let secret = self.secret.encounter();
        if EXCLUDED_TOKENS.iter().any(|token| line.contains(token))
            || is_renaming_disguised_npc(secret, &line)
        {
            return Ok(None);
        }
        let plain_line = PLAIN_VALUES.substitute_in_line(plain, &line);
        let mut secret_line = SECRET_VALUES.substitute_in_line(plain, &line);
        if generator.random.is_one_in(3) {
            secret_line = disguise_added_npc(&secret_line).unwrap_or(secret_line);
        }
        let result = self.create_roller().simulate_line(plain, &plain_line);
        if !result.is_ok_and(|result| can_twins_continue(plain, result.encounter())) {
            return Ok(None);
        }
        if line.starts_with("check ") {
            return Ok(self.convert_check_line(line));
        }
        match self.create_roller().simulate_line(secret, &secret_line) {
            Ok(_) => Ok(Some(TwinLine {
                plain: Some(plain_line),
                secret: secret_line,
            })),
            // Only the GM learns of these: a hidden combatant has the name, or has yet to be picked.
            Err(refusal) if refusal.code == ErrorCode::NameTaken => Ok(None),
            Err(_) if view.picks && line.starts_with("go ") => Ok(None),
            Err(refusal) => Err(format!("only the secret fight refuses `{line}`: {refusal}")),
        }
    }

    /// Returns the commands that answer the same check, with the same outcome, in both fights.
    fn convert_check_line(&self, line: String) -> Option<TwinLine> {
        let view = self.secret.view();
        let mut tokens = line.split(' ').skip(1);
        let handle = tokens.next()?;
        let check = view.checks.iter().find(|check| check.id == handle)?;
        if is_secret_check(check) {
            return Some(TwinLine::from_secret(line));
        }
        let is_outcome = tokens
            .next()
            .is_some_and(|answer| !answer.contains(char::is_numeric));
        let row = view.order.iter().find(|row| row.id == handle)?;
        // An NPC's bonus differs, and a GM-only effect may change the result against a lower DC.
        let has_same_roll = list_party_handles(self.secret.encounter()).contains(&row.id)
            && (check.dc.is_none_or(|dc| dc == SECRET_VALUES.dc)
                || !row.effects.iter().any(|effect| effect.gm_only));
        (is_outcome || has_same_roll).then(|| TwinLine {
            plain: Some(line.clone()),
            secret: line,
        })
    }

    fn generate_secret_line(&self, generator: &mut CommandGenerator) -> Option<String> {
        let secret = self.secret.encounter();
        let combatants = secret.list_combatants();
        let hidden_count = combatants.filter(|(_, combatant)| combatant.hidden).count();
        match generator.random.pick_below(12) {
            0..=2 if hidden_count < MAX_HIDDEN_COMBATANTS => Some(format!(
                "{} hidden=yes",
                generator.generate_add_line(secret)
            )),
            0..=3 => self.generate_hidden_turn_line(&mut generator.random),
            _ => generate_secret_line(&self.secret, &mut generator.random),
        }
    }

    /// Generates a command for a hidden turn, or for a roll that only the secret fight has.
    fn generate_hidden_turn_line(&self, random: &mut Random) -> Option<String> {
        if self.is_between_fights() {
            return None;
        }
        let secret = self.secret.encounter();
        let view = self.secret.view();
        let is_hidden_active = secret
            .get_active_id()
            .is_some_and(|id| is_hidden(secret, id));
        let mut lines = Vec::new();
        for action in &view.available.actions {
            let is_secret = match (&action.id, action.kind) {
                (_, ActionKind::Start | ActionKind::End | ActionKind::Roll) => false,
                // A pick would end the active turn.
                (_, ActionKind::Go) if view.picks && view.active.is_some() => false,
                (Some(handle), _) => view.order.iter().any(|row| row.hidden && row.id == *handle),
                (None, _) => is_hidden_active,
            };
            if is_secret {
                lines.push(action.line.clone());
            }
        }
        let plain_rolls = self.plain.view().fight.pending_rolls;
        for roll in &view.pending_rolls {
            if !plain_rolls
                .iter()
                .any(|plain_roll| plain_roll.id == roll.id)
            {
                lines.push(format_roll_line(secret, roll, random));
            }
        }
        random.pick_item(lines)
    }
}

fn is_hidden(encounter: &Encounter, combatant_id: CombatantId) -> bool {
    encounter.find_combatant(combatant_id).unwrap().hidden
}

fn is_independent_of_turn(line: &str) -> bool {
    let keywords = [
        "add",
        "roll",
        "draw",
        "damage",
        "heal",
        "temp",
        "clear",
        "rename",
        "ask",
        "check",
        "use",
        "stabilize",
    ];
    // Without `from`, the source of an effect is the hidden combatant.
    let has_default_source = line.contains(" concentration=") && !line.contains(" from=");
    keywords.contains(&line.split(' ').next().unwrap())
        || (line.contains(" rounds=") && !has_default_source)
}

/// Whether both fights can go on after a command that turns `previous` into `current`.
///
/// Hidden combatants alone could continue only the secret one, and an NPC that joined the party
/// would show its numbers.
fn can_twins_continue(previous: &Encounter, current: &Encounter) -> bool {
    let has_fighter = current
        .list_combatants()
        .any(|(id, combatant)| combatant.side != Side::Event && !current.is_out(id));
    let previous_party = list_party_handles(previous);
    let current_party = list_party_handles(current);
    let has_joined_party = previous.list_combatants().any(|(_, combatant)| {
        let handle = combatant.format_handle();
        current_party.contains(&handle) && !previous_party.contains(&handle)
    });
    (has_fighter || current.get_phase() == Phase::Setup) && !has_joined_party
}

/// Enters a total, which does not depend on an NPC's dice. There are two, so that ties are common.
fn format_roll_line(encounter: &Encounter, roll: &PendingRollView, random: &mut Random) -> String {
    if let Some(deck) = encounter.get_rules().get_deck() {
        let is_joker = random.is_one_in(6);
        let card = match deck.list_cards().last() {
            Some(last_card) if is_joker => last_card,
            _ => random.pick_item(deck.list_cards().take(12)).unwrap(),
        };
        return format!("draw {} {}", roll.id, deck.format_card(card));
    }
    let sum_of_faces = if roll.sides.contains(&20) { 10 } else { 3 } + random.pick_below(2) as i32;
    format!(
        "roll {} total={}",
        roll.id,
        sum_of_faces + roll.modifier.unwrap()
    )
}

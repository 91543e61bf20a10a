//! Generates random command lines for a fight in any ruleset.

use std::iter;

use ondeck::encounter::{Life, Phase};
use ondeck::language::CommandKind;
use ondeck::rules::{BuiltIn, Ruleset, Shelf, Side, Stat};
use ondeck::view::{CombatantRef, PendingRollView};
use ondeck::{Encounter, Fight};
use strum::{IntoEnumIterator, VariantArray};

use super::combat_generator::{
    UNSET_COMBAT_KEYS, generate_ask_arguments, generate_attack_arguments, generate_check_arguments,
    generate_clear_arguments, generate_combat_key, generate_damage_arguments,
    generate_effect_arguments, generate_stabilize_arguments, generate_test_arguments,
    generate_use_arguments, generate_wait_arguments, pick_amount, pick_handle, pick_targets,
};
use super::random::Random;

/// The text of every generated GM note and GM-only effect, which players must never receive.
pub const SECRET_TEXT: &str = "Whisper";

/// Before the first turn, most lines are `add` commands until there are this many combatants.
const MIN_COMBATANTS: usize = 4;
/// With this many combatants, a randomly chosen `add` command is replaced with `set`.
const MAX_COMBATANTS: usize = 8;
/// The exclusive upper bound of counts and other numeric arguments.
const NUMBER_BOUND: usize = 8;

/// Tokens that are invalid or extreme in almost every position.
#[rustfmt::skip]
const EDGE_CASE_TOKENS: &[&str] = &[
    "", "\"", "\"\"", "\\", "#", "=", "@", "@0", "@-1", "@99999999999", "x0", "x3", "x99999999999",
    "×", "0", "-1", "1000000", "-1000000", "2147483648", "-2147483648", "total=", "total=-1000000",
    "until=end:", "rounds=1000000", "count=1000000", "count=-1000000", "hp=-1000000", "bonus=:",
    "init=1000/-1000", "init=/", "turns=0", "on=:0", "name=ß", "İ", "e\u{301}", "\u{202e}", "\0",
    "\n", "🎲", "after", "next", "pc", "1000d100", "1001d6", "d6/0", "1000000*1000000", "-d4", "type=",
    "type=all", "half=@1", "save=:", "save=fort:-1000000", "dc=1000000", "value=1000000",
    "value=-1", "value=0", "hours=1000000", "minutes=1000d100", "damage=1000000:", "heal=1000000",
    "from=@1", "owner=@1", "expires=1000000", "alias=", "alias=@1", "counter=:1:1000000",
    "counter=Ki:1000000:recharge1", "resist=all:1000000", "vulnerable=all:1000000", "dr=1000000/",
    "regeneration=1000000", "fast-healing=-1", "attack=A:1000000:1000000:1-20/x12", "max-hp=0",
    "max-hp=1000000", "con=1000", "con=0", "level=1000",
];

/// Keys that do not come from a ruleset. Repetition makes a key more likely.
#[rustfmt::skip]
const COMMON_KEYS: &[&str] = &[
    "hp=5", "hp=5", "ac=15", "hidden=yes", "hidden=yes", "hidden=no", "group=Pack", "group=Pack",
    "group=Mob", "surprised=yes", "acts=first", "acts=last", "turns=2", "init=+12/-8", "bonus=+1",
    "note=Whisper",
];

const COMMON_OPTIONS: &[&str] = &[
    "auto=none",
    "auto=npcs",
    "auto=all",
    "npc-rolls=each",
    "npc-rolls=side",
    "npc-rolls=all",
    "secret=on",
    "secret=off",
];

/// Formats a `choose` command that puts `combatants` in the given order.
pub fn format_choose_command<'a>(combatants: impl IntoIterator<Item = &'a CombatantRef>) -> String {
    let handles: Vec<&str> = combatants
        .into_iter()
        .map(|combatant| combatant.id.as_str())
        .collect();
    format!("choose {}", handles.join(" "))
}

/// Returns the relative frequency of `kind` among lines that ignore the available actions.
fn get_weight(kind: CommandKind) -> usize {
    use CommandKind as Kind;
    match kind {
        Kind::Set | Kind::Effect => 24,
        Kind::Damage => 16,
        Kind::Add => 12,
        Kind::Move | Kind::Reroll => 8,
        Kind::Heal | Kind::Use => 5,
        Kind::Option | Kind::Unset | Kind::Remove | Kind::Rename | Kind::Clear => 4,
        Kind::Roll | Kind::Choose | Kind::Lower | Kind::Undo => 4,
        Kind::Start | Kind::Next | Kind::Act | Kind::Ready | Kind::Temp => 2,
        Kind::Ask
        | Kind::Check
        | Kind::Attack
        | Kind::Test
        | Kind::Stabilize
        | Kind::Wait
        | Kind::Rest => 2,
        Kind::Rules | Kind::Define | Kind::Draw | Kind::Shuffle | Kind::Redo | Kind::End => 1,
        Kind::Pass | Kind::Delay | Kind::Hold | Kind::Go | Kind::Trigger => 1,
        Kind::Swap | Kind::Spend | Kind::Dice => 1,
    }
}

pub struct CommandGenerator {
    pub random: Random,
}

impl CommandGenerator {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
        }
    }

    /// Generates the next line of `fight`. Most are available actions, so that the fight advances.
    pub fn generate_next_line(&mut self, fight: &Fight) -> String {
        let encounter = fight.encounter();
        let needs_combatants = encounter.list_combatants().count() < MIN_COMBATANTS
            && encounter.get_phase() != Phase::Turn;
        if needs_combatants && !self.random.is_one_in(5) {
            self.generate_add_line(encounter)
        } else if fight.get_redo_events().is_some() && self.random.is_one_in(4) {
            CommandKind::Redo.to_string()
        } else if self.random.pick_below(5) < 3 {
            self.generate_available_line(fight)
        } else if self.random.is_one_in(10) {
            self.generate_malformed_line(encounter)
        } else {
            self.generate_well_formed_line(encounter)
        }
    }

    /// Like `generate_next_line`, but never generates a malformed line.
    pub fn generate_valid_syntax_line(&mut self, fight: &Fight) -> String {
        let encounter = fight.encounter();
        if encounter.list_combatants().count() < MIN_COMBATANTS
            && encounter.get_phase() != Phase::Turn
        {
            self.generate_add_line(encounter)
        } else if self.random.is_one_in(2) {
            self.generate_well_formed_line(encounter)
        } else {
            self.generate_available_line(fight)
        }
    }

    /// Generates a line with valid syntax, which `encounter` may or may not accept.
    pub fn generate_well_formed_line(&mut self, encounter: &Encounter) -> String {
        let weighted_kinds =
            CommandKind::iter().flat_map(|kind| iter::repeat_n(kind, get_weight(kind)));
        let mut kind = self.random.pick_item(weighted_kinds).unwrap();
        if kind == CommandKind::Add && encounter.list_combatants().count() >= MAX_COMBATANTS {
            kind = CommandKind::Set;
        }
        self.generate_line_of_kind(kind, encounter)
    }

    /// Generates a well-formed line, then inserts or substitutes one or two edge-case tokens.
    pub fn generate_malformed_line(&mut self, encounter: &Encounter) -> String {
        let line = self.generate_well_formed_line(encounter);
        let mut tokens: Vec<&str> = line.split(' ').collect();
        for _ in 0..=self.random.pick_below(2) {
            let start = 1 + self.random.pick_below(tokens.len());
            let end = (start + self.random.pick_below(2)).min(tokens.len());
            tokens.splice(start..end, [self.random.pick_from(EDGE_CASE_TOKENS)]);
        }
        tokens.join(" ")
    }

    /// Generates a line that resolves a tie, a pending roll or a check, or that is an available action.
    fn generate_available_line(&mut self, fight: &Fight) -> String {
        let view = fight.view();
        if let Some(tie) = self.random.pick_item(&view.available.ties)
            && self.random.is_one_in(3)
        {
            return format_choose_command(tie.iter().rev());
        }
        if let Some(pending_roll) = self.random.pick_item(&view.pending_rolls)
            && self.random.is_one_in(2)
        {
            return self.generate_roll_line(pending_roll, fight.encounter().get_rules());
        }
        if !view.checks.is_empty() && self.random.is_one_in(4) {
            return self.generate_line_of_kind(CommandKind::Check, fight.encounter());
        }
        let is_anyone_dying = view.order.iter().any(|row| row.life == Some(Life::Dying));
        if is_anyone_dying && self.random.is_one_in(12) {
            return self.generate_line_of_kind(CommandKind::Stabilize, fight.encounter());
        }
        let is_between_fights = matches!(view.phase, Phase::Setup | Phase::Ended);
        if is_between_fights && self.random.is_one_in(4) {
            let kind = self
                .random
                .pick_from(&[CommandKind::Wait, CommandKind::Rest]);
            return self.generate_line_of_kind(kind, fight.encounter());
        }
        let action_lines = view
            .available
            .actions
            .iter()
            .map(|action| action.line.as_str());
        let lines: Vec<&str> = action_lines.filter(|line| *line != "end").collect();
        if lines.contains(&"next") && self.random.is_one_in(3) {
            return "next".into();
        }
        match self.random.pick_item(lines) {
            Some(line) => line.into(),
            None => self.generate_add_line(fight.encounter()),
        }
    }

    /// The match has no wildcard, so a new command does not compile until it has a generator.
    fn generate_line_of_kind(&mut self, kind: CommandKind, encounter: &Encounter) -> String {
        use CommandKind as Kind;
        let ruleset = encounter.get_rules();
        let target = pick_handle(&mut self.random, encounter);
        let other = pick_handle(&mut self.random, encounter);
        let targets = pick_targets(&mut self.random, encounter);
        let number = self.random.pick_below(NUMBER_BOUND);
        let arguments = match kind {
            Kind::Add => return self.generate_add_line(encounter),
            Kind::Start
            | Kind::Shuffle
            | Kind::Next
            | Kind::Act
            | Kind::Pass
            | Kind::Delay
            | Kind::Hold
            | Kind::Ready
            | Kind::Undo
            | Kind::Redo
            | Kind::End => return kind.to_string(),
            Kind::Remove | Kind::Reroll | Kind::Draw | Kind::Go | Kind::Trigger | Kind::Swap => {
                target
            }
            Kind::Spend => format!("{target} {number}"),
            Kind::Heal | Kind::Temp => format!("{targets} {}", pick_amount(&mut self.random)),
            Kind::Damage => generate_damage_arguments(&mut self.random, encounter),
            Kind::Ask => generate_ask_arguments(&mut self.random, encounter),
            Kind::Check => generate_check_arguments(&mut self.random, encounter),
            Kind::Test => generate_test_arguments(&mut self.random, encounter),
            Kind::Attack => generate_attack_arguments(&mut self.random, encounter),
            Kind::Stabilize => generate_stabilize_arguments(&mut self.random, encounter),
            Kind::Use => generate_use_arguments(&mut self.random, encounter),
            Kind::Dice => pick_amount(&mut self.random).into(),
            Kind::Wait => generate_wait_arguments(&mut self.random),
            Kind::Rest => self.random.pick_from(&["short", "long"]).into(),
            Kind::Rules => self.random.pick_item(BuiltIn.list_ids()).unwrap(),
            Kind::Option => self.generate_option(ruleset),
            Kind::Define => format!("Hunch bonus={number}"),
            Kind::Set => format!("{target} {}", self.generate_set_key(encounter)),
            Kind::Unset if self.random.is_one_in(2) => {
                format!("{target} {}", self.random.pick_from(UNSET_COMBAT_KEYS))
            }
            Kind::Unset => {
                let keys = ["count", "group", "acts", "turns", "out", "with", "hp"];
                format!("{target} {}", self.random.pick_from(&keys))
            }
            Kind::Rename => format!("{target} {}", self.generate_name()),
            Kind::Move => {
                let placement = self.random.pick_from(&["before", "after"]);
                format!("{target} {placement} {other}")
            }
            Kind::Roll => match self.random.pick_below(3) {
                0 => return kind.to_string(),
                1 => target,
                _ => format!("{target} {number}"),
            },
            Kind::Choose => format!("{target} {other}"),
            Kind::Lower if self.random.is_one_in(4) => format!("{target} {number}"),
            Kind::Lower => format!("{target} after {other}"),
            Kind::Effect if self.random.is_one_in(4) => {
                format!("{target} {}", self.generate_effect(&other))
            }
            Kind::Effect => {
                let effect = generate_effect_arguments(&mut self.random, encounter);
                format!("{targets} {effect}")
            }
            Kind::Clear => match generate_clear_arguments(&mut self.random, encounter) {
                Some(arguments) if self.random.is_one_in(2) => arguments,
                _ => {
                    // `Whispe` is a misspelled secret label, which the refusal must not correct.
                    let label = self.random.pick_from(&["Bless", "Prone", "Whispe"]);
                    format!("{targets} {label}")
                }
            },
        };
        format!("{kind} {arguments}")
    }

    pub fn generate_add_line(&mut self, encounter: &Encounter) -> String {
        let name = self.generate_name();
        if self.random.is_one_in(12) {
            return format!(
                "add event {name} count={}",
                self.random.pick_below(NUMBER_BOUND)
            );
        }
        let ruleset = encounter.get_rules();
        let side =
            self.random
                .pick_from(&[Side::Pc, Side::Pc, Side::Ally, Side::Enemy, Side::Enemy]);
        let mut tokens = vec![format!("add {side} {name}")];
        if side.is_npc() && self.random.is_one_in(4) {
            tokens.push(self.random.pick_from(&["x2", "x2", "x1d2"]).into());
        }
        if !self.random.is_one_in(4) {
            tokens.push("hp=5".into());
        }
        for stat in ruleset.list_stats() {
            if stat.applies_to(side) && (stat.required || self.random.is_one_in(3)) {
                tokens.push(self.generate_stat_key(stat));
            }
        }
        for _ in 0..self.random.pick_below(3) {
            tokens.push(self.generate_key(encounter, side));
        }
        tokens.join(" ")
    }

    /// Each die shows 1 or 2, so that ties are common.
    fn generate_roll_line(&mut self, pending_roll: &PendingRollView, ruleset: &Ruleset) -> String {
        if let Some(deck) = ruleset.get_deck() {
            let card = self.random.pick_item(deck.list_cards()).unwrap();
            return format!("draw {} {}", pending_roll.id, deck.format_card(card));
        }
        let mut line = format!("roll {}", pending_roll.id);
        for _ in &pending_roll.sides {
            line += self.random.pick_from(&[" 1", " 2"]);
        }
        line
    }

    fn generate_option(&mut self, ruleset: &Ruleset) -> String {
        let mut options: Vec<String> = COMMON_OPTIONS.iter().map(ToString::to_string).collect();
        for (key, _) in ruleset.list_options() {
            options.extend([format!("{key}=on"), format!("{key}=off")]);
        }
        self.random.pick_item(options).unwrap()
    }

    /// Generates a label and a duration, which may refer to the turn of `source_handle`.
    fn generate_effect(&mut self, source_handle: &str) -> String {
        match self.random.pick_below(6) {
            0 => format!("Bless until=start:{source_handle}"),
            1 | 2 => format!("Bless until=end:{source_handle}"),
            3 => "Haste rounds=1".into(),
            4 => format!("{SECRET_TEXT} hidden=yes"),
            _ => "Prone".into(),
        }
    }

    fn generate_set_key(&mut self, encounter: &Encounter) -> String {
        match self.random.pick_below(5) {
            0 => self
                .random
                .pick_from(&["out=yes", "out=no", "side=pc", "side=enemy"])
                .into(),
            1 => format!("count={}", self.random.pick_below(NUMBER_BOUND)),
            _ => {
                let side = self.random.pick_from(Side::VARIANTS);
                self.generate_key(encounter, side)
            }
        }
    }

    /// Generates a `KEY=VALUE` token: a stat, an entry, a combat key or one of `COMMON_KEYS`.
    fn generate_key(&mut self, encounter: &Encounter, side: Side) -> String {
        let ruleset = encounter.get_rules();
        let ruleset_key = match self.random.pick_below(14) {
            0 | 1 => {
                let stats = ruleset.list_stats().filter(|stat| stat.applies_to(side));
                self.random
                    .pick_item(stats)
                    .map(|stat| self.generate_stat_key(stat))
            }
            2 => {
                let entry = self.random.pick_item(ruleset.list_entries());
                entry.map(|entry| format!("with=\"{}\"", entry.name))
            }
            3..=6 => Some(generate_combat_key(&mut self.random, encounter)),
            _ => None,
        };
        ruleset_key.unwrap_or_else(|| self.random.pick_from(COMMON_KEYS).into())
    }

    /// The values are close together, so that ties are common. With a CON as low as that, nearly
    /// every fall would kill.
    fn generate_stat_key(&mut self, stat: &Stat) -> String {
        let min_value = if stat.key == "con" { 9 } else { 2 };
        let value: i32 = min_value + self.random.pick_from(&[0, 1, 2]);
        format!(
            "{}={}",
            stat.key,
            value.clamp(*stat.range.start(), *stat.range.end())
        )
    }

    /// Generates `Goblin`, which tests duplicate names, or `Q` and four random letters.
    fn generate_name(&mut self) -> String {
        if self.random.is_one_in(6) {
            return "Goblin".into();
        }
        let letters: String = (0..4)
            .filter_map(|_| self.random.pick_item('a'..='z'))
            .collect();
        format!("Q{letters}")
    }
}

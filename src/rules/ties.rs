//! The steps that break a tie between combatants on the same count.

use crate::dice::{FormulaError, Roll};

/// The property that a [`TieStep`] compares.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum TieCriterion {
    PcsFirst,
    NpcsFirst,
    EnemiesFirst,
    /// The higher value of the stat with this key goes first.
    Higher(String),
    /// The lower value of the stat with this key goes first.
    Lower(String),
}

impl TieCriterion {
    pub(super) fn get_stat_key(&self) -> Option<&str> {
        match self {
            Self::Higher(key) | Self::Lower(key) => Some(key),
            Self::PcsFirst | Self::NpcsFirst | Self::EnemiesFirst => None,
        }
    }
}

/// A tie-breaking step that needs no dice.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TieStep {
    pub criterion: TieCriterion,
    /// The key of the ruleset option that must be enabled for the step to apply.
    pub option: Option<String>,
}

/// The final step, which is repeated until it breaks the tie.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum RollOff {
    /// Each combatant repeats its initiative roll; the results sort in the order's direction.
    Again,
    /// Each combatant makes this roll; the highest result goes first.
    Dice(Roll),
}

impl RollOff {
    fn parse(text: &str) -> Result<Self, TieStepError> {
        if text == "again" {
            return Ok(Self::Again);
        }
        let roll: Roll = text.parse()?;
        if roll.dice.is_empty() {
            return Err(TieStepError::MissingDice(text.into()));
        }
        Ok(Self::Dice(roll))
    }
}

/// An invalid element of `order.ties` or `order.end_ties`.
#[derive(Debug, thiserror::Error)]
pub(super) enum TieStepError {
    #[error("`{0}` would never be reached: dice are rolled until they settle the tie")]
    AfterRollOff(String),
    #[error(
        "`{0}` is no tie step; use \"pcs first\", \"npcs first\", \"enemies first\", \
         \"higher STAT\", \"lower STAT\", \"roll DICE\" or \"roll again\""
    )]
    UnknownStep(String),
    #[error("`{0}` has no dice to settle a tie with")]
    MissingDice(String),
    #[error(transparent)]
    InvalidFormula(#[from] FormulaError),
}

/// The tie-breaking steps of a ruleset, in the order in which they apply.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct TieRules {
    pub steps: Vec<TieStep>,
    /// If `None`, a tie that `steps` do not break stays open.
    pub roll_off: Option<RollOff>,
}

impl TieRules {
    /// Returns whether any step compares the stat `key`.
    pub(super) fn compares_stat(&self, key: &str) -> bool {
        self.steps
            .iter()
            .any(|step| step.criterion.get_stat_key() == Some(key))
    }

    /// Parses `text`, such as "higher dex if house-ties", and appends it as the next step.
    pub(super) fn append_step(&mut self, text: &str) -> Result<(), TieStepError> {
        if self.roll_off.is_some() {
            return Err(TieStepError::AfterRollOff(text.into()));
        }
        let lowercase_text = text.to_lowercase();
        let tokens: Vec<&str> = lowercase_text.split_whitespace().collect();
        let (step_tokens, option) = match tokens.as_slice() {
            [step_tokens @ .., "if", option] => (step_tokens, Some(String::from(*option))),
            step_tokens => (step_tokens, None),
        };
        let criterion = match step_tokens {
            ["pcs", "first"] => TieCriterion::PcsFirst,
            ["npcs", "first"] => TieCriterion::NpcsFirst,
            ["enemies", "first"] => TieCriterion::EnemiesFirst,
            ["higher", key] => TieCriterion::Higher((*key).into()),
            ["lower", key] => TieCriterion::Lower((*key).into()),
            ["roll", dice @ ..] if option.is_none() => {
                self.roll_off = Some(RollOff::parse(&dice.concat())?);
                return Ok(());
            }
            _ => return Err(TieStepError::UnknownStep(text.into())),
        };
        self.steps.push(TieStep { criterion, option });
        Ok(())
    }
}

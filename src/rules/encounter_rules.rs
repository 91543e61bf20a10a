//! The XP of creatures, and the difficulty of an encounter for a party.

use std::collections::BTreeMap;

use super::challenge_rating::ChallengeRating;
use crate::strings;

/// What a game calls a creature's rating, unless `[encounters]` says otherwise.
pub const DEFAULT_RATING_LABEL: &str = "CR";

/// The validated `[encounters]` table.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EncounterRules {
    pub(super) rating_label: String,
    pub(super) level_key: String,
    pub(super) xp_by_rating: BTreeMap<ChallengeRating, u32>,
    /// Whether the keys of `xp_by_rating` are differences from the party's level.
    pub(super) is_relative: bool,
    pub(super) standard_party_size: Option<u32>,
    /// The addition to a party's level, by the smallest party size that it applies to.
    pub(super) level_adjustments: BTreeMap<u32, i32>,
    /// Easiest first.
    pub(super) difficulties: Vec<DifficultyRule>,
    pub(super) note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct DifficultyRule {
    pub label: String,
    pub budget: BudgetRule,
}

/// How the XP budget of a difficulty follows from the party.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum BudgetRule {
    /// The sum of each PC's element. Index 0 is level 1.
    ByLevel(Vec<u32>),
    /// `base` for a party of the standard size.
    BySize { base: u32, per_character: u32 },
    /// The XP of the rating that is this many entries above the party's level.
    RatingSteps(i32),
}

/// The levels of one or more PCs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PartyLevels(Vec<i32>);

/// What one creature adds to an encounter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CreatureXp {
    Listed(u64),
    /// The rating is below or between those that the game lists.
    Unlisted,
    /// The rating is above all that the game lists.
    OffScale,
}

/// The XP that one difficulty allows a party.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Budget {
    pub label: String,
    pub xp: u64,
}

/// Where an encounter lies among the difficulties. Each variant holds a difficulty's label.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Difficulty {
    Below(String),
    Within(String),
    Beyond(String),
}

impl PartyLevels {
    /// Returns `None` if `levels` is empty.
    pub fn new(levels: Vec<i32>) -> Option<Self> {
        (!levels.is_empty()).then_some(Self(levels))
    }

    /// Returns the level of each PC.
    pub fn list_levels(&self) -> &[i32] {
        &self.0
    }

    fn get_size(&self) -> u32 {
        u32::try_from(self.0.len()).unwrap_or(u32::MAX)
    }

    /// Rounds to the nearest level, and a half upwards.
    fn compute_mean_level(&self) -> i32 {
        let sum: i64 = self.0.iter().copied().map(i64::from).sum();
        let size = i64::from(self.get_size());
        i32::try_from((2 * sum + size).div_euclid(2 * size)).unwrap_or(i32::MAX)
    }
}

impl EncounterRules {
    /// Returns the key of the stat that holds a PC's level.
    pub fn get_level_key(&self) -> &str {
        &self.level_key
    }

    /// Returns the remark that accompanies every difficulty.
    pub fn get_note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// Computes the mean level of `party`, adjusted for its size.
    pub fn compute_party_level(&self, party: &PartyLevels) -> i32 {
        let mut adjustments = self.level_adjustments.range(..=party.get_size());
        let adjustment = adjustments.next_back().map_or(0, |(_, &levels)| levels);
        party.compute_mean_level().saturating_add(adjustment)
    }

    /// Returns the XP of one creature, or `None` if that depends on a `party` that is not given.
    pub fn find_creature_xp(
        &self,
        rating: ChallengeRating,
        party: Option<&PartyLevels>,
    ) -> Option<CreatureXp> {
        let mut key = rating;
        if self.is_relative {
            let party_level = self.compute_party_level(party?);
            let difference = rating
                .to_integer()
                .map(|level| level.saturating_sub(party_level));
            match difference.and_then(ChallengeRating::from_integer) {
                Some(difference) => key = difference,
                None => return Some(CreatureXp::Unlisted),
            }
        }
        Some(match self.xp_by_rating.range(key..).next() {
            Some((&listed_key, &xp)) if listed_key == key => CreatureXp::Listed(xp.into()),
            Some(_) => CreatureXp::Unlisted,
            None => CreatureXp::OffScale,
        })
    }

    /// Lists the budgets of `party`, easiest first, without those that the game lacks at its level.
    pub fn list_budgets(&self, party: &PartyLevels) -> Vec<Budget> {
        let mut budgets = Vec::new();
        for DifficultyRule { label, budget } in &self.difficulties {
            if let Some(xp) = self.compute_budget(budget, party) {
                let label = label.clone();
                budgets.push(Budget { label, xp });
            }
        }
        budgets
    }

    /// Returns the rating whose XP is nearest to `total_xp`, in a game that rates whole encounters.
    pub fn find_encounter_rating(&self, total_xp: u64) -> Option<ChallengeRating> {
        let has_steps = |rule: &DifficultyRule| matches!(rule.budget, BudgetRule::RatingSteps(_));
        if !self.difficulties.iter().any(has_steps) {
            return None;
        }
        // In reverse, so that the higher of two equally near ratings is found.
        let entries = self.xp_by_rating.iter().rev();
        let (&rating, _) = entries.min_by_key(|&(_, &xp)| total_xp.abs_diff(xp.into()))?;
        Some(rating)
    }

    /// Returns the easiest difficulty whose budget covers `total_xp`, or `None` if `party` has no
    /// budgets. Where whole encounters are rated, the XP of that rating is compared instead.
    pub fn find_difficulty(&self, total_xp: u64, party: &PartyLevels) -> Option<Difficulty> {
        let budgets = self.list_budgets(party);
        let (easiest, hardest) = (budgets.first()?, budgets.last()?);
        let mut compared_xp = total_xp;
        if let Some(rating) = self.find_encounter_rating(total_xp) {
            compared_xp = u64::from(*self.xp_by_rating.get(&rating)?);
            if compared_xp < easiest.xp {
                return Some(Difficulty::Below(easiest.label.clone()));
            }
        }
        let covering_budget = budgets.iter().find(|budget| compared_xp <= budget.xp);
        Some(match covering_budget {
            Some(budget) => Difficulty::Within(budget.label.clone()),
            None => Difficulty::Beyond(hardest.label.clone()),
        })
    }

    /// Computes the XP that each member of `party` earns, rounded down.
    pub fn compute_award(&self, total_xp: u64, party: &PartyLevels) -> u64 {
        let scale = u64::from(self.standard_party_size.unwrap_or(1));
        total_xp.saturating_mul(scale) / u64::from(party.get_size())
    }

    /// Describes the rules in one sentence.
    pub(super) fn format_summary(&self) -> String {
        let label = &self.rating_label;
        let basis = if self.is_relative {
            format!("{label} against the party's")
        } else {
            label.clone()
        };
        let labels = self.difficulties.iter().map(|rule| &rule.label);
        match strings::format_list(labels, "or").as_str() {
            "" => format!("Creatures are worth XP by their {basis}."),
            list => format!("Creatures are worth XP by their {basis}; an encounter is {list}."),
        }
    }

    fn compute_budget(&self, rule: &BudgetRule, party: &PartyLevels) -> Option<u64> {
        match rule {
            BudgetRule::ByLevel(xp_by_level) => {
                let find_share = |&level: &i32| {
                    let index = usize::try_from(level).ok()?.checked_sub(1)?;
                    xp_by_level.get(index).copied().map(u64::from)
                };
                party.list_levels().iter().map(find_share).sum()
            }
            &BudgetRule::BySize {
                base,
                per_character,
            } => {
                let scale = |size: u32| u64::from(size) * u64::from(per_character);
                let increased_budget = u64::from(base) + scale(party.get_size());
                Some(increased_budget.saturating_sub(scale(self.standard_party_size?)))
            }
            &BudgetRule::RatingSteps(steps) => self.find_stepped_xp(steps, party),
        }
    }

    /// Steps are counted in entries, because the ratings below 1 are fractions. They start at the
    /// party's level, so that a level of 0 is the entry below 1.
    fn find_stepped_xp(&self, steps: i32, party: &PartyLevels) -> Option<u64> {
        let level = self.compute_party_level(party);
        let base_level = level.max(1);
        let base_rating = ChallengeRating::from_integer(base_level)?;
        let mut ratings = self.xp_by_rating.keys();
        let base_index = ratings.position(|&rating| rating == base_rating)?;
        let offset = steps.checked_add(level.checked_sub(base_level)?)?;
        let index = base_index.checked_add_signed(isize::try_from(offset).ok()?)?;
        self.xp_by_rating
            .values()
            .nth(index)
            .copied()
            .map(u64::from)
    }
}

//! The XP of a prepared encounter, and its difficulty for a table's party.

use crate::creature::GroupMember;
use crate::encounter::Encounter;
use crate::rules::{
    Budget, ChallengeRating, CreatureXp, Difficulty, EncounterRules, PartyLevels, Side,
};

/// The PCs of a fight, as far as difficulty depends on them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TableParty {
    /// The levels of the PCs that have one.
    pub levels: Vec<i32>,
    pub names_without_level: Vec<String>,
}

/// What one member adds to an encounter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemberXp {
    /// The XP of all its copies. A rolled number of copies counts as its average.
    Counted(u64),
    NotEnemy,
    /// The creature has no rating.
    Unrated,
    /// The game lists no XP for the rating.
    Unlisted,
    /// The rating is above all that the game lists.
    OffScale,
    /// The XP depends on the party, which is unknown.
    NeedsParty,
}

/// The XP and the difficulty of an encounter.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Assessment {
    /// One element for each member.
    pub member_xp: Vec<MemberXp>,
    pub total_xp: u64,
    /// The rating of the whole encounter, in a game that has one.
    pub rating: Option<ChallengeRating>,
    /// Empty if the party is unknown.
    pub budgets: Vec<Budget>,
    /// `None` without budgets, or if no member counts.
    pub difficulty: Option<Difficulty>,
    /// The XP that each PC earns.
    pub award: Option<u64>,
}

impl TableParty {
    /// Reads the PCs of `encounter`.
    pub fn from_encounter(encounter: &Encounter, rules: &EncounterRules) -> Self {
        let mut party = Self::default();
        for (_, combatant) in encounter.list_combatants() {
            if combatant.side != Side::Pc {
                continue;
            }
            match combatant.sheet.get_explicit_stat(rules.get_level_key()) {
                Some(level) => party.levels.push(level),
                None => party.names_without_level.push(combatant.name.clone()),
            }
        }
        party
    }

    /// Returns the number of PCs.
    pub fn count_characters(&self) -> usize {
        self.levels.len() + self.names_without_level.len()
    }

    /// Returns `None` if there is no PC, or if the level of one is unknown.
    pub fn to_levels(&self) -> Option<PartyLevels> {
        if !self.names_without_level.is_empty() {
            return None;
        }
        PartyLevels::new(self.levels.clone())
    }
}

impl Assessment {
    /// Assesses the enemies among `members` for `party`.
    pub fn new(
        members: &[GroupMember],
        rules: &EncounterRules,
        party: Option<&PartyLevels>,
    ) -> Self {
        let mut assessment = Self::default();
        for member in members {
            let member_xp = compute_member_xp(member, rules, party);
            if let MemberXp::Counted(xp) = member_xp {
                assessment.total_xp = assessment.total_xp.saturating_add(xp);
            }
            assessment.member_xp.push(member_xp);
        }
        let total_xp = assessment.total_xp;
        let is_off_scale = assessment.member_xp.contains(&MemberXp::OffScale);
        if total_xp > 0 && !is_off_scale {
            assessment.rating = rules.find_encounter_rating(total_xp);
        }
        let Some(party) = party else {
            return assessment;
        };
        assessment.budgets = rules.list_budgets(party);
        if is_off_scale {
            let hardest = assessment.budgets.last();
            assessment.difficulty = hardest.map(|budget| Difficulty::Beyond(budget.label.clone()));
        } else if total_xp > 0 {
            assessment.difficulty = rules.find_difficulty(total_xp, party);
        }
        assessment.award = (total_xp > 0).then(|| rules.compute_award(total_xp, party));
        assessment
    }
}

fn compute_member_xp(
    member: &GroupMember,
    rules: &EncounterRules,
    party: Option<&PartyLevels>,
) -> MemberXp {
    if member.creature.side != Side::Enemy {
        return MemberXp::NotEnemy;
    }
    let details = member.creature.stat_block.details.as_deref();
    let Some(rating) = details.and_then(|details| details.challenge_rating) else {
        return MemberXp::Unrated;
    };
    match rules.find_creature_xp(rating, party) {
        Some(CreatureXp::Listed(xp)) => {
            let copies = member.copies.clone().unwrap_or_else(|| 1.into());
            let double_count = u64::try_from(copies.estimate_double_total()).unwrap_or(0);
            MemberXp::Counted(xp.saturating_mul(double_count) / 2)
        }
        Some(CreatureXp::Unlisted) => MemberXp::Unlisted,
        Some(CreatureXp::OffScale) => MemberXp::OffScale,
        None => MemberXp::NeedsParty,
    }
}

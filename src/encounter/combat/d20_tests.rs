//! The `test` command: a save, an ability check or a skill check that is only rolled and logged.

use super::check_answers::DieResult;
use crate::dice::Roller;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::CombatantId;
use crate::encounter::roster::abilities::find_by_name;
use crate::encounter::state::Encounter;
use crate::rules::{CurrentNumber, ModifierSet};
use crate::strings::equals_ignore_case;

/// A d20 roll of one combatant, with its current modifier.
pub(crate) struct D20Test {
    pub kind: D20TestKind,
    /// The argument of `test`: a save's stat, an ability's key or a skill's name.
    pub keyword: String,
    /// The name of the save, the ability or the skill.
    pub label: String,
    pub modifier: CurrentNumber,
}

pub(crate) enum D20TestKind {
    Save,
    /// `score` is `None` in a game that prints only modifiers.
    Ability {
        score: Option<i32>,
    },
    Skill {
        note: String,
    },
}

impl D20Test {
    fn format_name(&self) -> String {
        match self.kind {
            D20TestKind::Save => format!("{} save", self.label),
            D20TestKind::Ability { .. } | D20TestKind::Skill { .. } => self.label.clone(),
        }
    }
}

impl Encounter {
    /// Lists the known saves, abilities and skills of the combatant that `modifiers` belong to.
    pub(crate) fn list_d20_tests(
        &self,
        combatant_id: CombatantId,
        modifiers: &ModifierSet<'_>,
    ) -> Vec<D20Test> {
        let mut tests = Vec::new();
        for (kind, save) in &self.rules.combat.saves {
            if modifiers.is_save_known(kind) {
                tests.push(D20Test {
                    kind: D20TestKind::Save,
                    keyword: save.stat.clone(),
                    label: save.label.clone(),
                    modifier: modifiers.compute_save(kind),
                });
            }
        }
        for check in modifiers.list_ability_checks() {
            tests.push(D20Test {
                kind: D20TestKind::Ability { score: check.score },
                keyword: check.key.into(),
                label: check.label.into(),
                modifier: check.modifier,
            });
        }
        for skill in &self.get_details(combatant_id).skills {
            tests.push(D20Test {
                kind: D20TestKind::Skill {
                    note: skill.note.clone(),
                },
                keyword: skill.name.clone(),
                label: skill.name.clone(),
                modifier: modifiers.compute_skill(&skill.name, skill.bonus),
            });
        }
        tests
    }

    pub(in crate::encounter) fn roll_d20_test(
        &mut self,
        combatant_id: CombatantId,
        test_name: &str,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let modifiers = self.build_modifiers(combatant_id, Visibility::All);
        let tests = self.list_d20_tests(combatant_id, &modifiers);
        let name = self.get_name(combatant_id);
        let names: Vec<String> = tests.iter().map(D20Test::format_name).collect();
        let has_keyword = |test: &D20Test| equals_ignore_case(&test.keyword, test_name.trim());
        let index = match tests.iter().position(has_keyword) {
            Some(index) => index,
            None => {
                let names: Vec<&str> = names.iter().map(String::as_str).collect();
                find_by_name(name, "save, ability or skill", &names, test_name)?
            }
        };
        let label = names[index].clone();
        let modifier = &tests[index].modifier;
        if let Some(condition) = &modifier.fails {
            return_error!(NotNow, "{name} fails every {label}: {condition}");
        }
        let result = DieResult::from_roller(&modifier.build_d20_roll(), roller);
        let event = CombatEvent::TestRolled {
            label,
            total: result.total,
            explanation: result.explanation,
        };
        self.emit_combat_event(combatant_id, event);
        Ok(())
    }
}

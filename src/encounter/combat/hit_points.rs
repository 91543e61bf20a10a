//! Setting hit points, and being out of the fight.

use super::health::{Health, HealthChange, Life, OutChange};
use crate::dice::Roller;
use crate::encounter::amounts::roll_amount;
use crate::encounter::command::CombatantEdit;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::Side;

/// A change of hit points, as the log describes it.
pub(super) struct HealthReport {
    pub change: HealthChange,
    pub amount: i32,
    /// The cause, the dice and the defences. May be empty.
    pub explanation: String,
}

impl Encounter {
    /// Whether a combatant's turns are skipped: by the GM's override, or because it has fallen.
    pub fn is_out(&self, combatant_id: CombatantId) -> bool {
        let health = self.combatant_states.get_health(combatant_id);
        if let Some(is_out) = health.out {
            return is_out;
        }
        if self.rules.combat.falling.is_none() {
            return health.is_at_or_below_zero() && self.get_combatant(combatant_id).side.is_npc();
        }
        match health.life {
            Life::Ok | Life::Disabled => false,
            Life::Dying | Life::Stable | Life::Unconscious => !self.is_party_member(combatant_id),
            Life::Dead => true,
        }
    }

    pub(in crate::encounter) fn require_not_out(
        &self,
        combatant_id: CombatantId,
    ) -> Result<(), Refusal> {
        if self.is_out(combatant_id) {
            return_error!(
                NotNow,
                "{} is out of the fight",
                self.get_name(combatant_id)
            );
        }
        Ok(())
    }

    /// Whether a combatant is neither out nor an event.
    pub(in crate::encounter) fn is_fighter(&self, combatant_id: CombatantId) -> bool {
        self.get_combatant(combatant_id).side != Side::Event && !self.is_out(combatant_id)
    }

    pub(in crate::encounter) fn has_fighters(&self) -> bool {
        self.get_order()
            .iter()
            .any(|slot| self.is_fighter(slot.combatant_id))
    }

    pub(super) fn get_life(&self, combatant_id: CombatantId) -> Life {
        self.combatant_states.get_health(combatant_id).life
    }

    /// Returns the lowest hit points that damage can leave.
    pub(super) fn get_min_hp(&self) -> i32 {
        match &self.rules.combat.falling {
            Some(falling) if !falling.below_zero => 0,
            _ => -MAX_NUMBER_MAGNITUDE,
        }
    }

    pub(super) fn require_hit_points(&self, target_ids: &[CombatantId]) -> Result<(), Refusal> {
        for &target_id in target_ids {
            if self.get_health(target_id).hp.is_none() {
                let name = self.get_name(target_id);
                return_error!(
                    NotNow,
                    "{name} has no hit points yet; give it some with hp=N"
                );
            }
        }
        Ok(())
    }

    /// Applies those of `edits` that are about hit points, and ignores the rest.
    pub(in crate::encounter) fn apply_health_edits(
        &mut self,
        combatant_id: CombatantId,
        edits: &[CombatantEdit],
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let mut health = self.get_health(combatant_id);
        for edit in edits {
            match edit {
                CombatantEdit::Hp(None) | CombatantEdit::MaxHp(None) => {
                    health = Health {
                        temp: health.temp,
                        out: health.out,
                        ..Health::default()
                    };
                }
                CombatantEdit::Hp(Some(amount)) => {
                    let min_hp = amount.get_constant().map_or(1, |_| -MAX_NUMBER_MAGNITUDE);
                    let rolled = roll_amount(amount, min_hp, roller)?;
                    self.emit_amount_rolled(combatant_id, "hit points", &rolled);
                    overrule_hit_points(&mut health, rolled.total);
                }
                CombatantEdit::RolledHp => {
                    let Some(hit_dice) = &self.get_details(combatant_id).hit_dice else {
                        let name = self.get_name(combatant_id);
                        return_error!(BadValue, "{name} has no Hit Dice to roll")
                    };
                    let rolled = roll_amount(hit_dice, 1, roller)?;
                    self.emit_amount_rolled(combatant_id, "hit points", &rolled);
                    health.max = rolled.total;
                    overrule_hit_points(&mut health, rolled.total);
                }
                CombatantEdit::MaxHp(Some(amount)) => {
                    let rolled = roll_amount(amount, 0, roller)?;
                    self.emit_amount_rolled(combatant_id, "maximum hit points", &rolled);
                    health.max = rolled.total;
                    health.hp = Some(health.hp.map_or(health.max, |hp| hp.min(health.max)));
                }
                CombatantEdit::Temp(amount) => {
                    let rolled = roll_amount(amount, 0, roller)?;
                    self.emit_amount_rolled(combatant_id, "temporary hit points", &rolled);
                    health.temp = rolled.total;
                }
                CombatantEdit::Out(out) => health.out = *out,
                _ => {}
            }
        }
        health.life = self.derive_life(combatant_id, &health);
        self.combatant_states.set_health(combatant_id, health);
        Ok(())
    }

    /// Stores `health`, logs `report`, and then logs any change of the combatant's life.
    pub(super) fn commit_health_change(
        &mut self,
        combatant_id: CombatantId,
        health: Health,
        report: HealthReport,
    ) {
        let old_health = self.get_health(combatant_id);
        let out_change = self.store_health(combatant_id, health);
        self.emit_event(EventData::HealthChanged {
            subject: self.build_subject(combatant_id),
            change: report.change,
            amount: report.amount,
            explanation: report.explanation,
            hp: health.hp.unwrap_or(0),
            max_hp: health.max,
            out_change,
        });
        self.handle_life_change(combatant_id, &old_health, None);
    }

    /// Stores `health`, and logs any change of the combatant's life.
    pub(super) fn commit_health(&mut self, combatant_id: CombatantId, health: Health) {
        let old_health = self.get_health(combatant_id);
        let out_change = self.store_health(combatant_id, health);
        self.handle_life_change(combatant_id, &old_health, out_change);
    }

    fn store_health(&mut self, combatant_id: CombatantId, mut health: Health) -> Option<OutChange> {
        let was_out = self.is_out(combatant_id);
        self.limit_dying_progress(combatant_id, &mut health);
        health.life = self.derive_life(combatant_id, &health);
        self.combatant_states.set_health(combatant_id, health);
        match (was_out, self.is_out(combatant_id)) {
            (false, true) => Some(OutChange::Dropped),
            (true, false) => Some(OutChange::Returned),
            _ => None,
        }
    }
}

/// The GM's number overrules the rules, so the state follows from it alone.
fn overrule_hit_points(health: &mut Health, hp: i32) {
    health.hp = Some(hp);
    health.max = health.max.max(hp);
    health.life = Life::Ok;
    health.is_stable = false;
    health.clear_dying_progress();
}

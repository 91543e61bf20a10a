//! Emitting events, and the one rule for what the table learns of each.

use super::combat::{CheckReport, CombatEvent};
use super::data::{EventData, EventSubject};
use super::event::Event;
use crate::dice::RolledAmount;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;

impl Encounter {
    pub(in crate::encounter) fn emit_event(&mut self, data: EventData) {
        let public_data = self.build_public_data(&data);
        self.events.push(Event::new(data, public_data));
    }

    pub(in crate::encounter) fn emit_combat_event(
        &mut self,
        combatant_id: CombatantId,
        event: CombatEvent,
    ) {
        let subject = self.build_subject(combatant_id);
        self.emit_event(EventData::Combat { subject, event });
    }

    /// Emits nothing if `rolled` had no dice.
    pub(in crate::encounter) fn emit_amount_rolled(
        &mut self,
        combatant_id: CombatantId,
        purpose: &'static str,
        rolled: &RolledAmount,
    ) {
        if !rolled.explanation.is_empty() {
            let rolled = rolled.clone();
            self.emit_combat_event(combatant_id, CombatEvent::AmountRolled { purpose, rolled });
        }
    }

    pub(in crate::encounter) fn build_subject(&self, combatant_id: CombatantId) -> EventSubject {
        EventSubject {
            combatant_id,
            name: self.get_name(combatant_id).into(),
        }
    }

    /// Returns `subject` as the table knows it, or `None` if the table may not hear of it.
    fn to_public_subject(&self, subject: &EventSubject) -> Option<EventSubject> {
        let combatant = self.get_combatant(subject.combatant_id);
        if self.is_secret() || combatant.hidden {
            return None;
        }
        Some(EventSubject {
            combatant_id: subject.combatant_id,
            name: combatant
                .alias
                .clone()
                .unwrap_or_else(|| subject.name.clone()),
        })
    }

    /// The table takes the companion of a hidden PC for an NPC.
    fn is_known_party_member(&self, combatant_id: CombatantId) -> bool {
        let owner_id = self.get_combatant(combatant_id).owner_id;
        self.is_party_member(combatant_id)
            && owner_id.is_none_or(|owner_id| !self.get_combatant(owner_id).hidden)
    }

    /// Builds the version of an event that states nothing that the table's view hides.
    fn build_public_data(&self, data: &EventData) -> Option<EventData> {
        let is_party_member =
            |subject: &EventSubject| self.is_known_party_member(subject.combatant_id);
        let mut public_data = match data {
            EventData::RulesetSelected { .. }
            | EventData::FightStarted
            | EventData::TimePassed { .. }
            | EventData::PartyRested { .. }
            | EventData::CombatantsAdded { .. }
            | EventData::TurnHeld { .. }
            | EventData::TurnForfeited { .. }
            | EventData::HeldTurnLapsed { .. }
            | EventData::ReadiedActionLapsed { .. }
            | EventData::CountLowered { .. }
            | EventData::EffectEnded { gm_only: false, .. }
            | EventData::DiceRolled { subject: Some(_), .. } => data.clone(),
            EventData::FightEnded { .. } => EventData::FightEnded {
                round: self.get_public_round(),
            },
            // The table saw the first round begin when the concealed round did.
            EventData::RoundStarted { round: 1 } if self.metadata.has_had_concealed_round => return None,
            EventData::RoundStarted { .. } => EventData::RoundStarted {
                round: self.get_public_round(),
            },
            EventData::EffectStarted { subject, label, gm_only: false, .. } => EventData::EffectStarted {
                subject: subject.clone(),
                label: label.clone(),
                explanation: String::new(),
                gm_only: false,
            },
            // These state numbers, which the table knows only of the party.
            EventData::PointsSpent { subject, .. }
            | EventData::InitiativeRolled { subject, .. }
            | EventData::CardDrawn { subject, .. } => is_party_member(subject).then(|| data.clone())?,
            EventData::HealthChanged { subject, out_change, .. } if !is_party_member(subject) => {
                EventData::Combat {
                    subject: subject.clone(),
                    event: CombatEvent::OutChanged((*out_change)?),
                }
            }
            EventData::HealthChanged { .. } => {
                let mut public_data = data.clone();
                // It can contain an NPC's dice, or the label of a GM-only effect.
                if let EventData::HealthChanged { explanation, .. } = &mut public_data {
                    explanation.clear();
                }
                public_data
            }
            EventData::Combat { subject, event } => EventData::Combat {
                subject: subject.clone(),
                event: if is_party_member(subject) {
                    redact_party_event(event)?
                } else {
                    redact_npc_event(event)?
                },
            },
            // During a hidden turn, the table sees another turn than these would state.
            EventData::TurnActivated { .. }
            | EventData::ActionTaken { .. }
            | EventData::TurnEnded { .. }
            // These name a second combatant, follow from hidden ones, or are the GM's bookkeeping.
            | EventData::EffectStarted { gm_only: true, .. }
            | EventData::EffectEnded { gm_only: true, .. }
            | EventData::DiceRolled { subject: None, .. }
            | EventData::RulesetChangeDeferred
            | EventData::RulesetAdvice { .. }
            | EventData::CatalogueUpdated { .. }
            | EventData::OptionsChanged
            | EventData::CombatantRenamed { .. }
            | EventData::CombatantRevealed { .. }
            | EventData::CombatantHidden { .. }
            | EventData::CombatantEdited { .. }
            | EventData::CombatantRemoved { .. }
            | EventData::Batch { .. }
            | EventData::PartyUpdated { .. }
            | EventData::PreparedFightOpened { .. }
            | EventData::TurnLostToSurprise { .. }
            | EventData::ActionReadied { .. }
            | EventData::ReadiedActionFired { .. }
            | EventData::TieRolled { .. }
            | EventData::TieOrderChosen { .. }
            | EventData::RollDiscarded { .. }
            | EventData::RedrawAllowed { .. }
            | EventData::DeckShuffled
            | EventData::DeckShuffledAfterJoker
            | EventData::TurnTaken { .. }
            | EventData::CombatantMoved { .. }
            | EventData::CountsSwapped { .. }
            | EventData::Text { .. } => return None,
        };
        for subject in public_data.get_subjects_mut() {
            *subject = self.to_public_subject(subject)?;
        }
        Some(public_data)
    }
}

fn redact_npc_event(event: &CombatEvent) -> Option<CombatEvent> {
    match event {
        CombatEvent::LifeChanged { out_change, .. } => out_change.map(CombatEvent::OutChanged),
        CombatEvent::Expired | CombatEvent::EffectReduced { gm_only: false, .. } => {
            Some(event.clone())
        }
        _ => None,
    }
}

fn redact_party_event(event: &CombatEvent) -> Option<CombatEvent> {
    match event {
        CombatEvent::LifeChanged { .. }
        | CombatEvent::OutChanged(_)
        | CombatEvent::MaximumChanged { .. }
        | CombatEvent::HealingIgnored
        | CombatEvent::Staggered
        | CombatEvent::RegenerationSkipped
        | CombatEvent::MovedAhead
        | CombatEvent::Expired
        | CombatEvent::EffectReduced { gm_only: false, .. }
        | CombatEvent::CheckSkipped { gm_only: false, .. }
        | CombatEvent::CounterUsed { .. }
        | CombatEvent::CounterReset { .. } => Some(event.clone()),

        CombatEvent::CheckAnswered(report) if !report.gm_only => {
            Some(CombatEvent::CheckAnswered(Box::new(CheckReport {
                total: report.public_total,
                dc: None,
                explanation: String::new(),
                ..CheckReport::clone(report)
            })))
        }
        CombatEvent::EffectReduced { gm_only: true, .. }
        | CombatEvent::CheckRequested { .. }
        | CombatEvent::CheckAnswered(_)
        | CombatEvent::CheckSkipped { gm_only: true, .. }
        | CombatEvent::CheckIgnored
        | CombatEvent::AttackRolled(_)
        | CombatEvent::TestRolled { .. }
        | CombatEvent::AmountRolled { .. }
        | CombatEvent::Reminder { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fight, Seeded};

    #[test]
    fn public_events_omit_hidden_combatants_gm_effects_and_npc_numbers() {
        let mut fight = Fight::new();
        let script = [
            "rules defilar",
            "add pc Ana hp=10",
            "add enemy Orc hp=9",
            "add enemy Shade score=9 hidden=yes",
            "start",
            "roll Ana 5",
            "effect Ana Cursed hidden=yes",
            "effect Orc Prone",
            "damage Ana Orc 2",
            "next",
        ];
        for line in script {
            fight.run(line, &mut Seeded::new(1)).unwrap();
        }

        let public_log: Vec<String> = fight
            .list_command_events()
            .flatten()
            .filter_map(Event::to_public)
            .map(|event| event.to_string())
            .collect();
        let expected = [
            "The rules are Defilar",
            "Ana joined",
            "Orc joined",
            "The fight started",
            "Ana rolled 5: d8 (5)",
            "Round 1",
            "Prone began on Orc",
            "Ana took 2 damage (8/10)",
        ];
        assert_eq!(public_log, expected);
    }
}

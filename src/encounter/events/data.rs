//! The content of an event.

use serde::{Deserialize, Serialize};

use super::combat::CombatEvent;
use crate::dice::RolledAmount;
use crate::encounter::combat::health::{HealthChange, OutChange};
use crate::encounter::combat_commands::RestKind;
use crate::encounter::command::Placement;
use crate::encounter::ids::CombatantId;
use crate::rules::schema::{HoldKeyword, ReadyRule};

/// The category of an event. Part of the saved format and of the JSON output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// The ruleset, the options or the combatants changed.
    Setup,
    /// A round or the fight began or ended, or time passed.
    Round,
    /// A turn came up, was held or ended.
    Turn,
    /// Dice were rolled or cards were drawn.
    Roll,
    /// A position in the order changed.
    Move,
    /// Hit points changed.
    Health,
    /// An effect began or ended.
    Effect,
    /// A check, an attack or plain dice were rolled, or a counter changed.
    Check,
    /// Advice for the GM.
    Hint,
}

/// The combatant that an event is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EventSubject {
    pub combatant_id: CombatantId,
    /// The name at the time of the event. For a shared roll, the name of the group.
    pub name: String,
}

/// What happened. `Display` formats it as one line of the log.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum EventData {
    RulesetSelected {
        name: String,
    },
    /// A new version of the ruleset was selected during a fight, which keeps the old version.
    RulesetChangeDeferred,
    RulesetAdvice {
        text: String,
    },
    CatalogueUpdated {
        entry_names: Vec<String>,
    },
    OptionsChanged,
    CombatantsAdded {
        subjects: Vec<EventSubject>,
    },
    CombatantRenamed {
        subject: EventSubject,
        new_name: String,
    },
    CombatantRevealed {
        subject: EventSubject,
    },
    CombatantHidden {
        subject: EventSubject,
    },
    CombatantEdited {
        subject: EventSubject,
    },
    CombatantRemoved {
        subject: EventSubject,
    },
    /// The events of all commands in a batch.
    Batch {
        parts: Vec<EventData>,
    },
    /// The party has brought changes from another fight.
    PartyUpdated {
        subjects: Vec<EventSubject>,
    },
    PreparedFightOpened {
        name: String,
    },
    FightStarted,
    FightEnded {
        round: u32,
    },
    /// Round 0 is a surprise round.
    RoundStarted {
        round: u32,
    },
    TurnActivated {
        subject: EventSubject,
        is_last_call: bool,
    },
    ActionTaken {
        subject: EventSubject,
    },
    TurnEnded {
        subject: EventSubject,
    },
    TurnHeld {
        subject: EventSubject,
        keyword: HoldKeyword,
    },
    /// A turn was held again at last call.
    TurnForfeited {
        subject: EventSubject,
    },
    TurnLostToSurprise {
        subject: EventSubject,
    },
    HeldTurnLapsed {
        subject: EventSubject,
    },
    ActionReadied {
        subject: EventSubject,
        note: String,
    },
    ReadiedActionFired {
        subject: EventSubject,
        active: EventSubject,
        rule: ReadyRule,
    },
    ReadiedActionLapsed {
        subject: EventSubject,
    },
    PointsSpent {
        subject: EventSubject,
        points: i32,
    },
    InitiativeRolled {
        subject: EventSubject,
        total: i32,
        explanation: String,
    },
    TieRolled {
        subject: EventSubject,
        total: i32,
    },
    TieOrderChosen {
        subjects: Vec<EventSubject>,
    },
    RollDiscarded {
        subject: EventSubject,
    },
    CardDrawn {
        subject: EventSubject,
        explanation: String,
    },
    RedrawAllowed {
        subject: EventSubject,
    },
    DeckShuffled,
    DeckShuffledAfterJoker,
    /// A held or tied turn was taken next to the active one.
    TurnTaken {
        subject: EventSubject,
        placement: Placement,
        active: EventSubject,
    },
    /// The GM moved a combatant.
    CombatantMoved {
        subject: EventSubject,
        placement: Placement,
        other: EventSubject,
    },
    CountLowered {
        subject: EventSubject,
        from: i32,
        to: i32,
    },
    CountsSwapped {
        subject: EventSubject,
        other: EventSubject,
    },
    HealthChanged {
        subject: EventSubject,
        change: HealthChange,
        amount: i32,
        /// The cause, the dice and the defences. May be empty.
        explanation: String,
        hp: i32,
        max_hp: i32,
        out_change: Option<OutChange>,
    },
    EffectStarted {
        subject: EventSubject,
        /// The label, with the value if there is one.
        label: String,
        /// The dice of the duration. May be empty.
        explanation: String,
        gm_only: bool,
    },
    EffectEnded {
        subject: EventSubject,
        label: String,
        gm_only: bool,
    },
    Combat {
        subject: EventSubject,
        event: CombatEvent,
    },
    /// `subject` is the character of the player who rolled, or `None` for the GM.
    DiceRolled {
        subject: Option<EventSubject>,
        rolled: RolledAmount,
    },
    TimePassed {
        duration: String,
    },
    PartyRested {
        kind: RestKind,
    },
    /// An event of which only the text is known, such as one loaded from a saved fight.
    Text {
        kind: EventKind,
        text: String,
    },
}

impl EventData {
    pub fn get_kind(&self) -> EventKind {
        match self {
            Self::RulesetSelected { .. }
            | Self::CatalogueUpdated { .. }
            | Self::OptionsChanged
            | Self::CombatantsAdded { .. }
            | Self::CombatantRenamed { .. }
            | Self::CombatantRevealed { .. }
            | Self::CombatantHidden { .. }
            | Self::CombatantEdited { .. }
            | Self::CombatantRemoved { .. }
            | Self::PartyUpdated { .. }
            | Self::PreparedFightOpened { .. }
            | Self::Batch { .. } => EventKind::Setup,
            Self::FightStarted
            | Self::TimePassed { .. }
            | Self::PartyRested { .. }
            | Self::FightEnded { .. }
            | Self::RoundStarted { .. } => EventKind::Round,
            Self::TurnActivated { .. }
            | Self::ActionTaken { .. }
            | Self::TurnEnded { .. }
            | Self::TurnHeld { .. }
            | Self::TurnForfeited { .. }
            | Self::TurnLostToSurprise { .. }
            | Self::HeldTurnLapsed { .. }
            | Self::ActionReadied { .. }
            | Self::ReadiedActionLapsed { .. }
            | Self::PointsSpent { .. } => EventKind::Turn,
            Self::InitiativeRolled { .. }
            | Self::TieRolled { .. }
            | Self::TieOrderChosen { .. }
            | Self::RollDiscarded { .. }
            | Self::CardDrawn { .. }
            | Self::DeckShuffled => EventKind::Roll,
            Self::ReadiedActionFired { .. }
            | Self::TurnTaken { .. }
            | Self::CombatantMoved { .. }
            | Self::CountLowered { .. }
            | Self::CountsSwapped { .. } => EventKind::Move,
            Self::HealthChanged { .. } => EventKind::Health,
            Self::EffectStarted { .. } | Self::EffectEnded { .. } => EventKind::Effect,
            Self::RulesetChangeDeferred
            | Self::RulesetAdvice { .. }
            | Self::RedrawAllowed { .. }
            | Self::DeckShuffledAfterJoker => EventKind::Hint,
            Self::DiceRolled { .. } => EventKind::Check,
            Self::Combat { event, .. } => get_combat_kind(event),
            Self::Text { kind, .. } => *kind,
        }
    }

    /// Returns the combatants that the event is about, if it is of a kind that the table can see.
    pub(super) fn get_subjects_mut(&mut self) -> &mut [EventSubject] {
        match self {
            Self::CombatantsAdded { subjects } => subjects,
            Self::DiceRolled { subject, .. } => subject.as_mut_slice(),
            Self::TurnHeld { subject, .. }
            | Self::TurnForfeited { subject }
            | Self::HeldTurnLapsed { subject }
            | Self::ReadiedActionLapsed { subject }
            | Self::PointsSpent { subject, .. }
            | Self::InitiativeRolled { subject, .. }
            | Self::CardDrawn { subject, .. }
            | Self::CountLowered { subject, .. }
            | Self::HealthChanged { subject, .. }
            | Self::EffectStarted { subject, .. }
            | Self::EffectEnded { subject, .. }
            | Self::Combat { subject, .. } => std::slice::from_mut(subject),
            _ => &mut [],
        }
    }
}

fn get_combat_kind(event: &CombatEvent) -> EventKind {
    match event {
        CombatEvent::LifeChanged { .. }
        | CombatEvent::OutChanged(_)
        | CombatEvent::MaximumChanged { .. }
        | CombatEvent::HealingIgnored
        | CombatEvent::Staggered
        | CombatEvent::RegenerationSkipped
        | CombatEvent::MovedAhead => EventKind::Health,
        CombatEvent::Expired | CombatEvent::EffectReduced { .. } => EventKind::Effect,
        CombatEvent::CheckRequested { .. }
        | CombatEvent::CheckAnswered(_)
        | CombatEvent::CheckSkipped { .. }
        | CombatEvent::CheckIgnored
        | CombatEvent::CounterUsed { .. }
        | CombatEvent::CounterReset { .. }
        | CombatEvent::AttackRolled(_)
        | CombatEvent::TestRolled { .. } => EventKind::Check,
        CombatEvent::AmountRolled { .. } => EventKind::Roll,
        CombatEvent::Reminder { .. } => EventKind::Hint,
    }
}

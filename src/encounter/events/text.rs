//! The English text of every event.

use std::fmt::{self, Display, Formatter};

use super::data::{EventData, EventSubject};
use crate::encounter::combat::health::{HealthChange, OutChange};
use crate::encounter::command::Placement;
use crate::rules::schema::ReadyRule;
use crate::strings::{format_count, format_list};

impl Display for EventSubject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Display for EventData {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::RulesetSelected { name } => write!(f, "The rules are {name}"),
            Self::RulesetChangeDeferred => f.write_str(
                "This fight keeps the rules that it began with; pick them again after it.",
            ),
            Self::RulesetAdvice { text } | Self::Text { text, .. } => f.write_str(text),
            Self::CatalogueUpdated { entry_names } if entry_names.is_empty() => {
                f.write_str("The catalogue has nothing new")
            }
            Self::CatalogueUpdated { entry_names } => {
                write!(f, "The catalogue has {}", format_list(entry_names, "and"))
            }
            Self::OptionsChanged => f.write_str("The options changed"),
            Self::CombatantsAdded { subjects } => {
                write!(f, "{} joined", format_list(subjects, "and"))
            }
            Self::CombatantRenamed { subject, new_name } => {
                write!(f, "{subject} is now {new_name}")
            }
            Self::CombatantRevealed { subject } => write!(f, "{subject} was revealed"),
            Self::CombatantHidden { subject } => write!(f, "{subject} was hidden"),
            Self::CombatantEdited { subject } => write!(f, "{subject} was changed"),
            Self::CombatantRemoved { subject } => write!(f, "{subject} was removed"),
            Self::Batch { parts } => {
                let texts: Vec<String> = parts.iter().map(Self::to_string).collect();
                f.write_str(&texts.join("; "))
            }
            Self::PartyUpdated { subjects } => {
                let names = format_list(subjects, "and");
                write!(f, "{names} came back changed from another fight")
            }
            Self::PreparedFightOpened { name } => write!(f, "{name} began"),
            Self::FightStarted => f.write_str("The fight started"),
            Self::FightEnded { round } => write!(f, "The fight ended in round {round}"),
            Self::RoundStarted { round: 0 } => f.write_str("Surprise round"),
            Self::RoundStarted { round } => write!(f, "Round {round}"),
            Self::TurnActivated {
                subject,
                is_last_call: true,
            } => write!(f, "{subject} is up: last call"),
            Self::TurnActivated { subject, .. } => write!(f, "{subject} is up"),
            Self::ActionTaken { subject } => write!(f, "{subject} acted"),
            Self::TurnEnded { subject } => write!(f, "{subject}'s turn ended"),
            Self::TurnHeld { subject, keyword } => {
                write!(f, "{subject} chose to {keyword}")
            }
            Self::TurnForfeited { subject } => write!(f, "{subject} gave up the turn"),
            Self::TurnLostToSurprise { subject } => {
                write!(f, "{subject} is surprised, and loses its turn")
            }
            Self::HeldTurnLapsed { subject } => write!(f, "{subject}'s held turn lapsed"),
            Self::ActionReadied { subject, note } if note.is_empty() => {
                write!(f, "{subject} readied an action")
            }
            Self::ActionReadied { subject, note } => {
                write!(f, "{subject} readied an action: {note}")
            }
            Self::ReadiedActionFired {
                subject,
                active,
                rule,
            } => match rule {
                ReadyRule::Moves => {
                    write!(f, "{subject}'s readied action fired, ahead of {active}")
                }
                ReadyRule::Stays => write!(
                    f,
                    "{subject}'s readied action fired, during {active}'s turn"
                ),
            },
            Self::ReadiedActionLapsed { subject } => write!(f, "{subject}'s readied action lapsed"),
            Self::PointsSpent { subject, points } => write!(
                f,
                "{subject} spent {}",
                format_count(*points, "action point")
            ),
            Self::InitiativeRolled {
                subject,
                total,
                explanation,
            } => write!(f, "{subject} rolled {total}: {explanation}"),
            Self::TieRolled { subject, total } => write!(f, "{subject} rolled {total} for the tie"),
            Self::TieOrderChosen { subjects } => {
                write!(f, "The tie was settled as {}", format_list(subjects, "and"))
            }
            Self::RollDiscarded { subject } => write!(f, "The roll of {subject} was thrown out"),
            Self::CardDrawn {
                subject,
                explanation,
            } => write!(f, "{subject} {explanation}"),
            Self::RedrawAllowed { subject } => {
                write!(f, "{subject} may draw again; `reroll` lets it.")
            }
            Self::DeckShuffled => f.write_str("The deck was shuffled"),
            Self::DeckShuffledAfterJoker => {
                f.write_str("A joker was drawn, so the deck is shuffled.")
            }
            Self::TurnTaken {
                subject,
                placement,
                active,
            } => match placement {
                Placement::Before => write!(f, "{subject} goes ahead of {active}"),
                Placement::After => write!(f, "{subject} goes after {active}"),
            },
            Self::CombatantMoved {
                subject,
                placement,
                other,
            } => write!(f, "{subject} was moved {placement} {other}"),
            Self::CountLowered { subject, from, to } => {
                write!(f, "{subject} lowered from {from} to {to}")
            }
            Self::CountsSwapped { subject, other } => write!(f, "{subject} swapped with {other}"),
            Self::HealthChanged {
                subject,
                change,
                amount,
                explanation,
                hp,
                max_hp,
                out_change,
            } => {
                let action = format_health_change(*change, *amount);
                let suffix = format_out_change(*out_change);
                write!(f, "{subject} {action} ({hp}/{max_hp}){suffix}")?;
                write_explanation(f, explanation)
            }
            Self::Combat { subject, event } => event.write_text(f, &subject.name),
            Self::DiceRolled { subject, rolled } => {
                match subject {
                    Some(subject) => write!(f, "{subject} rolled {}", rolled.total)?,
                    None => write!(f, "The GM rolled {}", rolled.total)?,
                }
                write_explanation(f, &rolled.explanation)
            }
            Self::TimePassed { duration } => write!(f, "Time passed: {duration}"),
            Self::PartyRested { kind } => write!(f, "The party took a {kind} rest"),
            Self::EffectStarted {
                subject,
                label,
                explanation,
                ..
            } => {
                write!(f, "{label} began on {subject}")?;
                write_explanation(f, explanation)
            }
            Self::EffectEnded { subject, label, .. } => write!(f, "{label} ended on {subject}"),
        }
    }
}

fn write_explanation(f: &mut Formatter<'_>, explanation: &str) -> fmt::Result {
    if explanation.is_empty() {
        return Ok(());
    }
    write!(f, " [{explanation}]")
}

fn format_health_change(change: HealthChange, amount: i32) -> String {
    match change {
        HealthChange::Damage => format!("took {amount} damage"),
        HealthChange::NonlethalDamage => format!("took {amount} nonlethal damage"),
        HealthChange::Heal => format!("was healed for {amount}"),
        HealthChange::Temp => format!("has {amount} temporary hit points"),
    }
}

fn format_out_change(out_change: Option<OutChange>) -> &'static str {
    match out_change {
        Some(OutChange::Dropped) => " and is out",
        Some(OutChange::Returned) => " and is back in",
        None => "",
    }
}

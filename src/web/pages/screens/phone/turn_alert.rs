//! The banner that tells a player to act now or to get ready.

use maud::{Markup, Render, html};

use crate::encounter::Phase;
use crate::view::{ActionKind, PlayerPrivateView, RollPurpose, Row, View};
use crate::web::pages::text::capitalize_first_letter;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TurnAlert {
    OwnTurn,
    /// The turn of the player's companion, which has this name.
    CompanionTurn(String),
    RollForTie,
    RollInitiative,
    DrawCard,
    /// A pending check, which has this label.
    Check(String),
    OwnSideTurn,
    OnDeck,
}

impl TurnAlert {
    /// Returns the most urgent alert that applies to the player with `private_view`, if any.
    pub fn find_for_player(view: &View, private_view: &PlayerPrivateView) -> Option<Self> {
        if let Some(character) = find_own_character(private_view, view.active.as_deref()) {
            return Some(match character.owner {
                Some(_) => Self::CompanionTurn(character.name.clone()),
                None => Self::OwnTurn,
            });
        }
        if let Some(roll) = private_view.pending_rolls.first() {
            if roll.purpose == RollPurpose::Tie {
                return Some(Self::RollForTie);
            }
            match view.phase {
                Phase::Setup => {}
                _ if view.cards => return Some(Self::DrawCard),
                _ => return Some(Self::RollInitiative),
            }
        }
        if let Some(check) = private_view.checks.first() {
            return Some(Self::Check(check.label.clone()));
        }
        let actions = &private_view.available.actions;
        let can_go = actions.iter().any(|action| action.kind == ActionKind::Go);
        if view.active.is_none() && view.due.is_some() && can_go {
            return Some(Self::OwnSideTurn);
        }
        find_own_character(private_view, view.on_deck.as_deref()).map(|_| Self::OnDeck)
    }

    pub fn format_message(&self) -> String {
        match self {
            Self::OwnTurn => "Your turn".into(),
            Self::CompanionTurn(name) => format!("{name}'s turn"),
            Self::RollForTie => "Roll for the tie".into(),
            Self::RollInitiative => "Roll initiative".into(),
            Self::DrawCard => "Draw a card".into(),
            Self::Check(label) => capitalize_first_letter(label),
            Self::OwnSideTurn => "Your side's turn".into(),
            Self::OnDeck => "You're on deck".into(),
        }
    }

    fn get_class(&self) -> &'static str {
        match self {
            Self::OwnTurn | Self::CompanionTurn(_) => "turn-alert-active",
            Self::RollForTie | Self::RollInitiative | Self::DrawCard | Self::Check(_) => {
                "turn-alert-roll"
            }
            Self::OwnSideTurn | Self::OnDeck => "turn-alert-next",
        }
    }
}

impl Render for TurnAlert {
    fn render(&self) -> Markup {
        html! {
            p class={ "turn-alert " (self.get_class()) } role="status" { (self.format_message()) }
        }
    }
}

fn find_own_character<'a>(
    private_view: &'a PlayerPrivateView,
    name: Option<&str>,
) -> Option<&'a Row> {
    let mut characters = private_view.characters.iter();
    characters.find(|character| Some(character.name.as_str()) == name)
}

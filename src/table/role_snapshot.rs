//! Snapshots that prove their holder's role, and expose only what that role may see.

use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;

use super::snapshot::Snapshot;
use super::tokens::Tokens;
use super::turn_rolls::TurnRoll;
use crate::encounter::{CombatantId, Encounter, Event, Phase};
use crate::odds::{Odds, OddsError};
use crate::store::Token;
use crate::view::{self, CombatantRef, GmView, PlayerPrivateView, PlayerView, View};

/// A snapshot for the highest role that a request's tokens grant.
#[derive(Debug, Clone)]
pub enum RoleSnapshot {
    Gm(GmSnapshot),
    /// A player or a spectator.
    Player(PlayerSnapshot),
}

/// A snapshot for the GM, including hidden combatants and the log.
#[derive(Debug, Clone)]
pub struct GmSnapshot {
    snapshot: Arc<Snapshot>,
}

/// A snapshot for a player or a spectator. It gives no access to the encounter, so code that
/// renders from it cannot reveal what is hidden.
#[derive(Debug, Clone)]
pub struct PlayerSnapshot {
    snapshot: Arc<Snapshot>,
    /// `None` for a spectator.
    player_token: Option<Token>,
}

/// The JSON view of one role.
#[derive(Serialize)]
#[serde(untagged)]
enum RoleView<'a> {
    Gm(&'a GmView),
    Player(PlayerView<'a>),
    Spectator(&'a View),
}

impl RoleSnapshot {
    /// Returns `snapshot` for the highest role of `tokens`, or `None` if no token is valid.
    pub fn authorize(snapshot: &Arc<Snapshot>, tokens: &Tokens) -> Option<Self> {
        match GmSnapshot::authorize(snapshot, tokens) {
            Some(gm_snapshot) => Some(Self::Gm(gm_snapshot)),
            None => PlayerSnapshot::authorize(snapshot, tokens).map(Self::Player),
        }
    }

    pub fn is_gm(&self) -> bool {
        matches!(self, Self::Gm(_))
    }

    /// Returns the current fight as this role sees it.
    pub fn get_view(&self) -> impl Serialize + use<'_> {
        match self {
            Self::Gm(snapshot) => RoleView::Gm(snapshot.get_gm_view()),
            Self::Player(snapshot) if snapshot.player_token.is_some() => {
                RoleView::Player(PlayerView {
                    table: snapshot.get_public_view(),
                    private: snapshot.build_private_view(),
                })
            }
            Self::Player(snapshot) => RoleView::Spectator(snapshot.get_public_view()),
        }
    }

    /// Gives up the GM's role, as [`GmSnapshot::to_player_snapshot`] does.
    pub fn into_player_snapshot(self, tokens: &Tokens) -> PlayerSnapshot {
        match self {
            Self::Gm(snapshot) => snapshot.to_player_snapshot(tokens),
            Self::Player(snapshot) => snapshot,
        }
    }

    pub(super) fn get_shared_snapshot(&self) -> &Arc<Snapshot> {
        match self {
            Self::Gm(GmSnapshot { snapshot }) | Self::Player(PlayerSnapshot { snapshot, .. }) => {
                snapshot
            }
        }
    }

    /// Returns `snapshot`, a later state of the same table, for the same role.
    pub(super) fn with_snapshot(self, snapshot: Arc<Snapshot>) -> Self {
        match self {
            Self::Gm(_) => Self::Gm(GmSnapshot { snapshot }),
            Self::Player(PlayerSnapshot { player_token, .. }) => Self::Player(PlayerSnapshot {
                snapshot,
                player_token,
            }),
        }
    }
}

impl GmSnapshot {
    /// Wraps `snapshot` as the result of an operation that only the GM may request.
    pub(super) fn new(snapshot: Arc<Snapshot>) -> Self {
        Self { snapshot }
    }

    /// Returns `snapshot` for the GM, or `None` if the GM's token is not among `tokens`.
    pub fn authorize(snapshot: &Arc<Snapshot>, tokens: &Tokens) -> Option<Self> {
        let is_gm = tokens.contains_token(&snapshot.gm_token);
        is_gm.then(|| Self::new(Arc::clone(snapshot)))
    }

    /// Returns the full state of the current fight.
    pub fn get_encounter(&self) -> &Encounter {
        &self.snapshot.encounter
    }

    pub fn get_gm_view(&self) -> &GmView {
        let cached_view = &self.snapshot.views.gm;
        cached_view.get_or_init(|| view::build_gm_view(self.get_encounter()))
    }

    /// Describes what `undo` would revert, or returns `None` if it is unavailable.
    pub fn get_undo_label(&self) -> Option<&str> {
        self.snapshot.history.undo_label.as_deref()
    }

    /// Describes what `redo` would reapply, or returns `None` if it is unavailable.
    pub fn get_redo_label(&self) -> Option<&str> {
        self.snapshot.history.redo_label.as_deref()
    }

    /// Returns the end of the fight's log, newest first.
    pub fn get_recent_events(&self) -> &[Event] {
        &self.snapshot.history.recent_events
    }

    /// Returns the events of the command that produced this snapshot, if a command did.
    pub fn get_command_events(&self) -> &[Event] {
        &self.snapshot.history.command_events
    }

    /// Returns what happened automatically since the last turn ended, oldest first.
    pub fn get_turn_events(&self) -> &[Event] {
        &self.snapshot.history.turn_events
    }

    /// Returns the GM's rolls in the current turn, oldest first.
    pub fn get_turn_rolls(&self) -> &[TurnRoll] {
        &self.snapshot.history.turn_rolls
    }

    /// Returns whether no fight is running, and `rules ID` would bring in another version of the
    /// fight's ruleset.
    pub fn has_outdated_rules(&self) -> bool {
        let is_between_fights = matches!(
            self.get_encounter().get_phase(),
            Phase::Setup | Phase::Ended
        );
        is_between_fights && self.snapshot.ruleset_monitor.is_outdated(self.get_rules())
    }

    /// Between fights, returns the id of the ruleset that the GM chose during the last one.
    pub fn get_next_ruleset_id(&self) -> Option<&str> {
        let encounter = self.get_encounter();
        let ruleset_id = encounter.get_settings().next_ruleset_id.as_deref();
        ruleset_id.filter(|_| !encounter.get_phase().is_running())
    }

    /// Returns whether a player has claimed `combatant_id`.
    pub fn is_claimed(&self, combatant_id: CombatantId) -> bool {
        self.snapshot.find_claim(combatant_id).is_some()
    }

    /// Returns the snapshot for the player whose token is among `tokens`, or else for a spectator.
    pub fn to_player_snapshot(&self, tokens: &Tokens) -> PlayerSnapshot {
        PlayerSnapshot::new(&self.snapshot, tokens)
    }
}

impl PlayerSnapshot {
    fn new(snapshot: &Arc<Snapshot>, tokens: &Tokens) -> Self {
        Self {
            snapshot: Arc::clone(snapshot),
            player_token: snapshot.find_player_token(tokens).cloned(),
        }
    }

    /// Returns `snapshot` for the player whose token is among `tokens`, or else for a spectator.
    /// Returns `None` if no token is valid for the table.
    pub fn authorize(snapshot: &Arc<Snapshot>, tokens: &Tokens) -> Option<Self> {
        let player_snapshot = Self::new(snapshot, tokens);
        let is_authorized = player_snapshot.player_token.is_some()
            || tokens.contains_token(snapshot.get_watch_token())
            || tokens.contains_token(&snapshot.gm_token);
        is_authorized.then_some(player_snapshot)
    }

    /// Gives up the player's role.
    #[must_use]
    pub fn into_spectator(self) -> Self {
        Self {
            player_token: None,
            ..self
        }
    }

    /// Returns the player's token, or `None` for a spectator.
    pub fn get_player_token(&self) -> Option<&Token> {
        self.player_token.as_ref()
    }

    /// Builds the details and available actions of this player's own characters.
    pub fn build_private_view(&self) -> PlayerPrivateView {
        view::build_player_view(&self.snapshot.encounter, &self.list_own_character_ids())
    }

    /// Returns the visible player characters that nobody has claimed, even if the order is secret.
    pub fn list_unclaimed_characters(&self) -> Vec<CombatantRef> {
        view::list_public_characters(&self.snapshot.encounter)
            .into_iter()
            .filter(|character| self.snapshot.find_claim(character.combatant_id).is_none())
            .map(|character| character.reference)
            .collect()
    }

    /// Computes the initiative odds among the player characters alone.
    ///
    /// # Errors
    ///
    /// Fails if the ruleset has no computable odds, or if the computation is too large.
    pub fn compute_party_odds(&self) -> Result<Odds, OddsError> {
        Odds::calculate_for_party(&self.snapshot.encounter)
    }

    pub(super) fn list_own_character_ids(&self) -> Vec<CombatantId> {
        match &self.player_token {
            Some(player_token) => self.snapshot.list_claimed_ids(player_token),
            None => Vec::new(),
        }
    }
}

impl Deref for RoleSnapshot {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        self.get_shared_snapshot()
    }
}

impl Deref for GmSnapshot {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

impl Deref for PlayerSnapshot {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

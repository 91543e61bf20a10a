//! An immutable copy of a table at one revision.

use std::sync::{Arc, OnceLock};

use super::ruleset_monitor::RulesetMonitor;
use super::tokens::Tokens;
use super::turn_rolls::TurnRoll;
use crate::encounter::{CombatantId, Encounter, Event};
use crate::rules::{Ruleset, Side};
use crate::store::{Claim, Revision, TableId, TableRecord, Token};
use crate::view::{GmView, View};

/// Up to these sizes, a view or a page is built in about a millisecond.
const MAX_SMALL_ENCOUNTER_ITEMS: usize = 100;
const MAX_SMALL_RULESET_BYTES: usize = 64 << 10;

/// A table at one revision, shared by all of its subscribers.
///
/// Its public methods return only data that spectators may see. Everything else requires a
/// [`RoleSnapshot`](super::RoleSnapshot), and so a token of the matching role.
#[derive(Debug)]
pub struct Snapshot {
    pub(super) table: TableRecord,
    pub(super) revision: Revision,
    pub(super) encounter: Encounter,
    pub(super) history: HistorySummary,
    pub(super) claims: Arc<[Claim]>,
    pub(super) gm_token: Token,
    pub(super) ruleset_monitor: Arc<RulesetMonitor>,
    pub(super) views: ViewCache,
}

/// The part of a fight's history that the screens show.
#[derive(Debug)]
pub(super) struct HistorySummary {
    pub undo_label: Option<String>,
    pub redo_label: Option<String>,
    /// The end of the log, newest first.
    pub recent_events: Vec<Event>,
    /// The events of the command that produced the snapshot, if a command did.
    pub command_events: Vec<Event>,
    /// The automatic events since the last turn ended, oldest first.
    pub turn_events: Vec<Event>,
    /// The GM's rolls in the current turn, oldest first.
    pub turn_rolls: Vec<TurnRoll>,
    /// The end of the log as the table may see it, newest first.
    pub public_log: Vec<Event>,
}

/// The views of a snapshot. Each is built on first use, which is normally off the worker thread.
#[derive(Debug, Default)]
pub(super) struct ViewCache {
    pub gm: OnceLock<GmView>,
    pub public: OnceLock<View>,
}

impl Snapshot {
    pub fn get_table_id(&self) -> TableId {
        self.table.id
    }

    pub fn get_table_name(&self) -> &str {
        &self.table.name
    }

    /// Returns the token that lets its holder watch the table and claim a character.
    pub fn get_watch_token(&self) -> &Token {
        &self.table.watch_token
    }

    pub fn get_revision(&self) -> Revision {
        self.revision
    }

    /// Returns the ruleset of the current fight.
    pub fn get_rules(&self) -> &Arc<Ruleset> {
        self.encounter.get_rules()
    }

    /// Returns the current fight as spectators see it.
    pub fn get_public_view(&self) -> &View {
        self.views
            .public
            .get_or_init(|| self.encounter.table_view())
    }

    /// Returns the end of the log as spectators see it, newest first. It continues from one fight
    /// into the next.
    pub fn get_public_log(&self) -> &[Event] {
        &self.history.public_log
    }

    /// Returns whether parsing for this table or rendering it can be slow enough to delay other
    /// tables. The result depends on hidden combatants, so it may only select a thread.
    pub(crate) fn is_large(&self) -> bool {
        let mut item_count = 0;
        for (combatant_id, combatant) in self.encounter.list_combatants() {
            item_count += 1 + combatant.extra_turns.len();
            item_count += combatant.counters.len() + combatant.attacks.len();
            item_count += self.encounter.get_effects(combatant_id).len();
            if item_count > MAX_SMALL_ENCOUNTER_ITEMS {
                return true;
            }
        }
        self.get_rules().get_source().len() > MAX_SMALL_RULESET_BYTES
    }

    /// Returns whether `other` is this very snapshot. Equal revisions are not enough, because
    /// renaming a table or claiming a character does not change the revision.
    pub fn is_same_state(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Returns the first of the table's player tokens that is among `tokens`.
    pub(super) fn find_player_token(&self, tokens: &Tokens) -> Option<&Token> {
        self.claims
            .iter()
            .map(|claim| &claim.player_token)
            .find(|player_token| tokens.contains_token(player_token))
    }

    /// Returns the claim on `combatant_id`. Only a player character can have one.
    pub(super) fn find_claim(&self, combatant_id: CombatantId) -> Option<&Claim> {
        let combatant = self.encounter.find_combatant(combatant_id)?;
        if combatant.side != Side::Pc {
            return None;
        }
        self.claims
            .iter()
            .find(|claim| claim.claim_key == combatant.claim_key)
    }

    /// Returns the sorted ids of the characters in the fight that `player_token` has claimed.
    pub(super) fn list_claimed_ids(&self, player_token: &Token) -> Vec<CombatantId> {
        let mut combatant_ids = Vec::new();
        for (combatant_id, _) in self.encounter.list_combatants() {
            if let Some(claim) = self.find_claim(combatant_id)
                && claim.player_token == *player_token
            {
                combatant_ids.push(combatant_id);
            }
        }
        combatant_ids.sort_unstable();
        combatant_ids
    }
}

//! Short descriptions of fights, for lists.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::encounter::{Encounter, Fight, Phase};
use crate::language::capture_npcs;
use crate::store::{self, FightId, FightRecord, Store};

/// A fight's progress and opponents. Its JSON is saved in the database, so the keys are frozen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FightSummary {
    pub phase: Phase,
    pub round: u32,
    /// The NPCs, such as "3 × Goblin and Ogre".
    #[serde(rename = "foes")]
    pub npc_description: String,
    /// The number of commands that have been applied and not undone.
    #[serde(rename = "commands")]
    pub command_count: usize,
    /// The name of the prepared encounter that the fight came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// An entry in the list of a table's fights.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FightListing {
    pub id: FightId,
    /// When the fight was created, as an RFC 3339 timestamp in UTC.
    pub began: String,
    /// Whether this is the table's current fight.
    pub current: bool,
    #[serde(flatten)]
    pub summary: FightSummary,
}

impl FightSummary {
    /// Summarizes `fight`, which is rewound temporarily if it has ended.
    pub(crate) fn from_fight(fight: &mut Fight) -> Self {
        let content_summary = inspect_before_end(fight, |encounter| Self {
            npc_description: capture_npcs("", encounter).format_member_list(),
            name: encounter.get_fight_name().map(str::to_owned),
            ..Self::default()
        });
        // Rolls alone do not keep a fight whose commands have all been undone in the list.
        let command_count = match fight.get_undo_events() {
            Some(_) => fight.list_command_events().len(),
            None => 0,
        };
        Self {
            phase: fight.encounter().get_phase(),
            round: fight.encounter().get_round(),
            command_count,
            ..content_summary
        }
    }

    /// Decodes the saved summary of a fight that is not current.
    pub(super) fn from_record(record: &FightRecord) -> store::Result<Self> {
        serde_json::from_str(&record.summary_json).map_err(|error| {
            store::Error::from_decode_error(&format!("the summary of fight {}", record.id), error)
        })
    }

    pub(crate) fn save(&self, store: &mut Store, fight_id: FightId) -> store::Result<()> {
        let json = serde_json::to_string(self)
            .map_err(|error| store::Error::from_encode_error("a fight summary", error))?;
        store.update_fight_summary(fight_id, &json)
    }

    /// Returns the fight's name, or else a heading that names its NPCs.
    pub fn get_title(&self) -> &str {
        match &self.name {
            Some(name) => name,
            None if self.npc_description.is_empty() => "No foes",
            None => &self.npc_description,
        }
    }

    /// Formats the phase and the round, such as "ended in round 3".
    pub fn format_progress(&self) -> String {
        match self.phase {
            Phase::Setup => "not started".to_owned(),
            Phase::Rolling | Phase::Turn => format!("in round {}", self.round),
            Phase::Ended => format!("ended in round {}", self.round),
        }
    }
}

impl FightListing {
    /// Formats the date on which the fight was created in this computer's time zone, as
    /// `YYYY-MM-DD`.
    pub fn format_local_date(&self) -> String {
        match self.began.parse::<Timestamp>() {
            Ok(time) => time
                .to_zoned_datetime(TimeZone::system())
                .strftime("%F")
                .to_string(),
            Err(_) => self.began.clone(),
        }
    }
}

/// Returns whether `record` follows another fight, and has had all its commands undone. Such a
/// fight is kept only so that redo can reach it. The current fight's record is not up to date.
pub(super) fn is_undone(record: &FightRecord) -> bool {
    FightSummary::from_record(record).is_ok_and(|summary| {
        let is_successor = summary.phase == Phase::Ended || record.previous_fight_id.is_some();
        is_successor && summary.command_count == 0
    })
}

/// Calls `inspect` with the last state of `fight` before `end` removed its NPCs, or with the
/// current state if it has not ended. `fight` is restored afterwards.
pub(super) fn inspect_before_end<T>(fight: &mut Fight, inspect: impl FnOnce(&Encounter) -> T) -> T {
    fight.inspect_latest_state(|encounter| encounter.get_phase() != Phase::Ended, inspect)
}

//! The full record of one fight, for reading.

use super::error::{Error, Result};
use super::fight_history::FightHistory;
use super::fight_summary::{FightListing, FightSummary, inspect_before_end};
use crate::encounter::{Event, EventKind};
use crate::store::{FightId, Store, TableId};
use crate::view::{self, GmView};

/// A past or current fight with its whole log. It contains secrets, so it is only for the GM.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FightReport {
    pub table_name: String,
    pub game_name: String,
    pub listing: FightListing,
    /// The last state before the fight ended, or else its current state.
    pub view: GmView,
    /// Every event, oldest first.
    pub log: Vec<Event>,
}

/// A run of events that belong to one round.
#[derive(Debug, Clone, Copy)]
pub struct LogSection<'a> {
    /// The round event that starts the section, or `None` for the setup before the first round.
    pub heading: Option<&'a Event>,
    pub events: &'a [Event],
}

impl FightReport {
    /// Replays the fight `fight_id` of the table `table_id`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::NotFound`] if the table has no such fight, and [`Error::Store`] if the
    /// fight cannot be read.
    pub fn load(store: &Store, table_id: TableId, fight_id: FightId) -> Result<Self> {
        let table = store.find_table(table_id)?.ok_or(Error::NotFound)?;
        let record = store
            .find_fight(table_id, fight_id)?
            .ok_or(Error::NotFound)?;
        let mut fight = FightHistory::load_and_replay(store, table_id, fight_id)?;
        let listing = FightListing {
            id: fight_id,
            began: record.created_at,
            current: fight_id == table.current_fight_id,
            summary: FightSummary::from_fight(&mut fight),
        };
        let log = fight.list_command_events().flatten().cloned().collect();
        Ok(inspect_before_end(&mut fight, |encounter| Self {
            table_name: table.name,
            game_name: encounter.get_rules().get_name().to_owned(),
            listing,
            view: view::build_gm_view(encounter),
            log,
        }))
    }

    /// Splits the log before each round event.
    pub fn list_sections(&self) -> impl Iterator<Item = LogSection<'_>> {
        let is_heading = |event: &Event| event.get_kind() == EventKind::Round;
        self.log
            .chunk_by(move |_, next_event| !is_heading(next_event))
            .map(move |chunk| match chunk {
                [heading, events @ ..] if is_heading(heading) => LogSection {
                    heading: Some(heading),
                    events,
                },
                events => LogSection {
                    heading: None,
                    events,
                },
            })
    }
}

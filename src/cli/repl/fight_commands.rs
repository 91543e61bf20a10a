//! The `fights`, `fight` and `log` commands.

use serde::de::IgnoredAny;

use super::session::Session;
use super::table_commands::{render_current_view, render_response};
use crate::api::paths::{FightLogPath, FightsPath, ResumeFightPath};
use crate::api::{CreateFightRequest, ViewResponse};
use crate::cli::error::{CliError, CliResult};
use crate::cli::output::styles::{BOLD, DIM, PLAIN};
use crate::cli::output::{Cell, Grid};
use crate::store::FightId;
use crate::strings;
use crate::table::FightListing;
use crate::view::GmView;

pub(super) fn render_fight_list(session: &Session) -> CliResult<String> {
    let mut grid = Grid::default();
    for fight in fetch_fights(session)? {
        let marker = if fight.current { ">" } else { " " };
        grid.add_row([
            Cell::align_left(marker, BOLD),
            Cell::align_right(fight.id.to_string(), BOLD),
            Cell::align_left(fight.format_local_date(), DIM),
            Cell::align_left(fight.summary.format_progress(), PLAIN),
            Cell::align_left(fight.summary.get_title(), PLAIN),
        ]);
    }
    Ok(grid.to_string())
}

/// Pauses the current fight for `target`: a fight id, `new`, or the name of a saved encounter.
pub(super) fn switch_fight(session: &Session, target: &str) -> CliResult<String> {
    let table_id = session.get_table_id();
    let client = &session.client;
    if let Ok(fight_id) = target.parse::<FightId>() {
        let response: ViewResponse<GmView> =
            client.post_json(ResumeFightPath { table_id, fight_id }, &())?;
        // The response has events only if the party has changed.
        let events = match response.events.as_slice() {
            [] => &response.context.turn_events,
            events => events,
        };
        return Ok(render_response(events, &response));
    }
    let mut request = CreateFightRequest::default();
    if !strings::equals_ignore_case(target, "new") {
        request.prepared = Some(target.into());
    }
    client.post_json::<IgnoredAny>(FightsPath { table_id }, &request)?;
    render_current_view(session)
}

/// Fetches the Markdown log of the fight `fight_number`, or of the current fight.
pub(super) fn fetch_log(session: &Session, fight_number: Option<&str>) -> CliResult<String> {
    let table_id = session.get_table_id();
    let fight_id = match fight_number {
        Some(fight_number) => fight_number.parse().ok(),
        None => find_current_fight_id(session)?,
    };
    let fight_id = fight_id.ok_or(CliError::InvalidFightId)?;
    session.client.get_text(FightLogPath { table_id, fight_id })
}

fn find_current_fight_id(session: &Session) -> CliResult<Option<FightId>> {
    let fights = fetch_fights(session)?;
    let current_fight = fights.iter().find(|fight| fight.current);
    Ok(current_fight.map(|fight| fight.id))
}

fn fetch_fights(session: &Session) -> CliResult<Vec<FightListing>> {
    let table_id = session.get_table_id();
    session.client.get_json(FightsPath { table_id })
}

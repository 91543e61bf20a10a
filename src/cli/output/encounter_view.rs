//! Renders a view of an encounter as styled text.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::details::{format_armor_class_explanation, render_turn_details};
use super::grid::{Cell, Grid};
use super::hints::list_command_hints;
use super::notes::{list_gm_notes, list_public_notes};
use super::styles::{BOLD, DIM, PLAIN, YELLOW};
use super::wrapping::render_wrapped_list;
use crate::encounter::{Phase, Team};
use crate::rules::Side;
use crate::strings;
use crate::view::{CheckView, GmView, PendingRollView, RollPurpose, Row, RowStatus, View};

/// Notes that exceed both limits go below their row, so that they do not widen every row.
const MAX_INLINE_NOTES_WIDTH: usize = 44;
const MAX_INLINE_NOTE_COUNT: usize = 2;
const CONTINUATION_INDENT: usize = 9;
const CHECK_INDENT: usize = 2;

/// Renders the turn order with the GM's private notes, and the commands that are available.
pub fn render_gm_view(view: &GmView) -> String {
    let mut order = Grid::default();
    let mut turn_details = String::new();
    for row in &view.order {
        let mut explanation = None;
        match row.status {
            RowStatus::Active => turn_details = render_turn_details(row),
            RowStatus::Out => {}
            // The note "flat-footed" is explanation enough.
            _ if row.flat_footed && row.effects.is_empty() => {}
            _ => explanation = format_armor_class_explanation(row),
        }
        let mut notes = list_gm_notes(row);
        notes.extend(explanation);
        add_order_row(&mut order, row, &notes, view.phase);
    }
    let hints = list_command_hints(view).join(" | ");
    let text = render_view(view, &order, &turn_details);
    format!("{text}{DIM}Now: {hints}{DIM:#}\n")
}

/// Renders the turn order as the players see it.
pub fn render_public_view(view: &View) -> String {
    let mut order = Grid::default();
    for row in &view.order {
        add_order_row(&mut order, row, &list_public_notes(row), view.phase);
    }
    render_view(view, &order, "")
}

fn add_order_row(order: &mut Grid, row: &Row, notes: &[String], phase: Phase) {
    let notes_text = notes.join(", ");
    if notes.len() <= MAX_INLINE_NOTE_COUNT || notes_text.width() <= MAX_INLINE_NOTES_WIDTH {
        order.add_row(build_cells(row, notes_text, phase));
        return;
    }
    order.add_row(build_cells(row, String::new(), phase));
    order.add_continuation(&render_wrapped_list(
        notes,
        ',',
        CONTINUATION_INDENT,
        YELLOW,
    ));
}

fn render_view<R>(view: &View<R>, order: &Grid, turn_details: &str) -> String {
    let headline = format_headline(view);
    let secrecy_note = if view.secret {
        " (the order is secret)"
    } else {
        ""
    };
    let mut text = format!("{BOLD}{headline}{BOLD:#}{secrecy_note}\n{order}{turn_details}");
    if !view.pending_rolls.is_empty() {
        let rolls: Vec<String> = view.pending_rolls.iter().map(format_pending_roll).collect();
        text += &format!("{YELLOW}Owed: {}{YELLOW:#}\n", rolls.join(", "));
    }
    if !view.checks.is_empty() {
        text += &render_checks(&view.checks);
    }
    text
}

/// Checks of the same kind, DC and cause share a heading, as the saves against one fireball do.
fn render_checks(checks: &[CheckView]) -> String {
    let mut text = String::new();
    for group in
        checks.chunk_by(|first, second| format_check_heading(first) == format_check_heading(second))
    {
        let rolls: Vec<String> = group.iter().map(format_check_roll).collect();
        let heading = group.first().map(format_check_heading).unwrap_or_default();
        match rolls.as_slice() {
            [roll] => text += &format!("{YELLOW}Check: {heading}: {roll}{YELLOW:#}\n"),
            _ => {
                text += &format!("{YELLOW}Checks: {heading}{YELLOW:#}\n");
                text += &render_wrapped_list(&rolls, ',', CHECK_INDENT, YELLOW);
            }
        }
    }
    text
}

fn format_check_heading(check: &CheckView) -> String {
    let mut heading = check.label.clone();
    if let Some(dc) = check.dc {
        heading += &format!(" DC {dc}");
    }
    if !check.cause.is_empty() {
        heading += &format!(" ({})", check.cause);
    }
    heading
}

fn format_check_roll(check: &CheckView) -> String {
    match check.modifier {
        0 => format!("{} {}", check.roller_name, check.dice),
        modifier => format!("{} {}{modifier:+}", check.roller_name, check.dice),
    }
}

fn format_headline<R>(view: &View<R>) -> String {
    let round = match view.round {
        0 => "Surprise round".into(),
        round_number => format!("Round {round_number}"),
    };
    match view.phase {
        Phase::Setup => format!("Setting up ({})", view.rules),
        Phase::Rolling if view.cards => format!("{round}: drawing"),
        Phase::Rolling => format!("{round}: rolling"),
        Phase::Turn => format!("{round}: {}", describe_turn(view)),
        Phase::Ended => "The fight is over".into(),
    }
}

fn describe_turn<R>(view: &View<R>) -> String {
    match (&view.active, &view.on_deck) {
        (Some(active), Some(on_deck)) => format!("{active} is up, {on_deck} is on deck"),
        (Some(active), None) => format!("{active} is up"),
        (None, _) => match view.due {
            Some(Team::Party) => "one of the party goes next".into(),
            Some(Team::Enemies) => "an enemy goes next".into(),
            None => "nobody is up".into(),
        },
    }
}

fn format_pending_roll(roll: &PendingRollView) -> String {
    match roll.purpose {
        RollPurpose::Tie => format!("{} {} for a tie", roll.roller_name, roll.describe_dice()),
        RollPurpose::Initiative => format!("{} {}", roll.roller_name, roll.describe_dice()),
    }
}

fn build_cells(row: &Row, notes: String, phase: Phase) -> Vec<Cell> {
    let is_active = row.status == RowStatus::Active;
    let marker = if is_active { ">" } else { " " };
    let name_style = get_name_style(row);
    let status_style = if is_active { BOLD } else { DIM };
    let armor_class = row.ac.map(|armor_class| format!("AC {armor_class}"));
    let action_points = row.ap.map(|action_points| format!("{action_points} AP"));
    vec![
        Cell::align_left(marker, BOLD),
        Cell::align_right(row.format_count().unwrap_or_default(), name_style),
        Cell::align_left(&row.name, name_style),
        Cell::align_left(format_status(row), status_style),
        Cell::align_right(format_health(row), PLAIN),
        Cell::align_left(armor_class.unwrap_or_default(), PLAIN),
        Cell::align_left(action_points.unwrap_or_default(), PLAIN),
        Cell::align_left(format_turn_count(row, phase), PLAIN),
        Cell::align_left(notes, YELLOW),
        Cell::align_left(&row.why, DIM),
    ]
}

fn get_name_style(row: &Row) -> Style {
    let side_color = match row.side {
        Side::Pc => AnsiColor::Cyan,
        Side::Ally => AnsiColor::Green,
        Side::Enemy => AnsiColor::Red,
        Side::Event => AnsiColor::Magenta,
    };
    match row.status {
        RowStatus::Active => side_color.on_default().bold(),
        RowStatus::Done | RowStatus::Out => DIM,
        RowStatus::Waiting | RowStatus::Rolling | RowStatus::Holding => side_color.on_default(),
    }
}

fn format_status(row: &Row) -> String {
    match row.status {
        RowStatus::Active if row.last_call => "last call".into(),
        RowStatus::Active => "up".into(),
        RowStatus::Done | RowStatus::Out => row.status.to_string(),
        _ if row.on_deck => "on deck".into(),
        RowStatus::Holding => row.status.to_string(),
        RowStatus::Waiting | RowStatus::Rolling => String::new(),
    }
}

/// Formats the hit points if the view has them, and otherwise the health level.
fn format_health(row: &Row) -> String {
    let (Some(hp), Some(max_hp)) = (row.hp, row.max_hp) else {
        return row
            .wounds
            .map(|level| level.to_string())
            .unwrap_or_default();
    };
    match row.temp_hp {
        Some(temp_hp) => format!("{hp}/{max_hp}+{temp_hp} hp"),
        None => format!("{hp}/{max_hp} hp"),
    }
}

/// Formats the number of turns where turns are picked, and so have no initiative count.
fn format_turn_count(row: &Row, phase: Phase) -> String {
    if phase == Phase::Turn && row.count.is_none() && row.turns > 0 {
        strings::format_count(row.turns, "turn")
    } else {
        String::new()
    }
}

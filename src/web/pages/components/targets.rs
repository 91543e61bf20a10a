//! The checkboxes that choose the targets of a command.

use maud::{Markup, Render, html};

use crate::encounter::Team;
use crate::rules::Side;
use crate::syntax::keywords::DamageKey;
use crate::syntax::{CommandKind, CommandLine};
use crate::view::{GmRow, GmView, RowStatus};
use crate::web::pages::commands::Placeholder;

/// The name of the checkboxes, which is also that of the rows' checkboxes.
const FIELD_NAME: &str = "picked";

/// Builds a command whose first arguments are the chosen targets.
pub fn build_targets_template(kind: CommandKind) -> CommandLine {
    CommandLine::new(kind).with_argument(Placeholder::Raw(FIELD_NAME))
}

/// A checkbox for each combatant, and buttons that choose a whole team.
pub struct TargetPicker<'a> {
    pub view: &'a GmView,
    /// The handle of the combatant that starts as chosen.
    pub initial_handle: Option<&'a str>,
    /// Whether a chosen target can be marked as taking half.
    pub offers_half: bool,
}

impl<'a> TargetPicker<'a> {
    pub fn new(view: &'a GmView) -> Self {
        Self {
            view,
            initial_handle: None,
            offers_half: false,
        }
    }

    fn render_target(&self, row: &GmRow) -> Markup {
        let is_out = row.status == RowStatus::Out;
        let team = get_team(row.side).filter(|_| !is_out);
        html! {
            div class={ "target side-" (row.side) } {
                label.checkbox-field {
                    input
                        type="checkbox"
                        name=(FIELD_NAME)
                        value=(row.id)
                        data-team=[team.map(get_team_key)]
                        checked[self.initial_handle == Some(&row.id)];
                    span {
                        (row.name)
                        @if is_out { " " small { "out" } }
                    }
                }
                @if self.offers_half {
                    label.choice-chip.target-half title="Takes half" {
                        input
                            type="checkbox"
                            name=(DamageKey::Half)
                            value=(row.id)
                            aria-label={ "Half for " (row.name) };
                        span aria-hidden="true" { "½" }
                    }
                }
            }
        }
    }
}

impl Render for TargetPicker<'_> {
    fn render(&self) -> Markup {
        let mut rows: Vec<&GmRow> = self.view.order.iter().filter(|row| row.turn == 1).collect();
        rows.retain(|row| row.side != Side::Event || self.initial_handle == Some(&row.id));
        rows.sort_by_key(|row| get_team(row.side) != Some(Team::Party));
        html! {
            div.target-picker role="group" aria-labelledby="targets-title" {
                div.field-row {
                    strong #targets-title .field-row-text { "Targets" }
                    button type="button" data-selects=(get_team_key(Team::Party)) { "The party" }
                    button type="button" data-selects=(get_team_key(Team::Enemies)) { "The enemies" }
                }
                div.target-list data-missing="choose at least one target" {
                    @for row in rows { (self.render_target(row)) }
                }
            }
        }
    }
}

fn get_team_key(team: Team) -> &'static str {
    match team {
        Team::Party => "party",
        Team::Enemies => "enemies",
    }
}

fn get_team(side: Side) -> Option<Team> {
    match side {
        Side::Pc | Side::Ally => Some(Team::Party),
        Side::Enemy => Some(Team::Enemies),
        Side::Event => None,
    }
}

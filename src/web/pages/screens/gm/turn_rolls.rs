//! The GM's rolls of this turn, and the buttons that deal an attack's damage.

use axum::Json;
use axum::extract::State;
use maud::{Markup, html};
use serde::Deserialize;

use crate::api::EmptyResponse;
use crate::api::paths::AttackDamagePath;
use crate::encounter::{AttackReport, RolledDamage};
use crate::table::{GmSnapshot, HitKind, RollId, TurnRoll};
use crate::web::error::Result;
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::state::SharedState;

#[derive(Deserialize)]
pub struct AttackDamageRequest {
    /// By default, the target of the attack.
    target: Option<String>,
    #[serde(rename = "hit", default)]
    hit_kind: HitKind,
}

pub async fn deal_attack_damage(
    path: AttackDamagePath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(request): JsonBody<AttackDamageRequest>,
) -> Result<Json<EmptyResponse>> {
    let roll_id = RollId {
        revision: path.revision,
        index: path.index,
    };
    state
        .worker
        .run_job(move |transaction| {
            let target_name = request.target.as_deref();
            transaction.deal_attack_damage(path.table_id, roll_id, target_name, request.hit_kind)
        })
        .await?;
    Ok(Json(EmptyResponse {}))
}

/// Renders the last command's rolls first, each command's in the order of rolling.
pub fn render_turn_rolls(snapshot: &GmSnapshot) -> Markup {
    let rolls = snapshot.get_turn_rolls();
    let commands = rolls.chunk_by(|left, right| left.id.revision == right.id.revision);
    html! {
        @if let Some(last_roll) = rolls.last() {
            div #turn-rolls {
                // The id makes the script show a new roll from the top of the list.
                ol id={ "rolls-" (last_roll.id.revision) } aria-label="Rolled this turn" tabindex="0" {
                    @for roll in commands.rev().flatten() {
                        li {
                            span { (roll.event) }
                            @if let Some(report) = roll.get_attack() {
                                (render_damage_offer(snapshot, roll, report))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn render_damage_offer(snapshot: &GmSnapshot, roll: &TurnRoll, report: &AttackReport) -> Markup {
    let path = AttackDamagePath {
        table_id: snapshot.get_table_id(),
        revision: roll.id.revision,
        index: roll.id.index,
    };
    let has_target = roll.find_target_id(snapshot.get_encounter()).is_some();
    html! {
        @if roll.is_dealt {
            span.tag.tag-muted { "dealt" }
        } @else if !report.damage.is_empty() {
            div data-deals=(path) data-needs-target[!has_target] {
                button.button-primary data-key="g" value="rolled" {
                    "Deal " (sum_damage(&report.damage))
                }
                @if !report.confirmed_damage.is_empty() {
                    button value="confirmed" { "Critical: " (sum_damage(&report.confirmed_damage)) }
                }
            }
        }
    }
}

fn sum_damage(parts: &[RolledDamage]) -> i32 {
    let totals = parts.iter().map(|part| part.rolled.total);
    totals.fold(0, i32::saturating_add)
}

//! One row of the GM's turn order.

use maud::{Markup, html};

use crate::api::paths::{CombatantDialogPath, EffectDialogPath};
use crate::creature::CounterReset;
use crate::language::CommandParser;
use crate::rules::Ruleset;
use crate::store::TableId;
use crate::syntax::CommandKind;
use crate::table::GmSnapshot;
use crate::view::{AvailableAction, CounterView, EffectView, GmRow};
use crate::web::fragments::RowFragment;
use crate::web::pages::commands::{
    build_clear_command, build_combatant_template, build_reveal_command,
};
use crate::web::pages::components::actions::render_combatant_actions;
use crate::web::pages::components::counters::render_counter_tag;
use crate::web::pages::components::effects::render_effect_name;
use crate::web::pages::components::life::{is_dying, render_stabilize_button};
use crate::web::pages::components::numbers::{
    render_armor_class, render_armor_class_explanation, render_saves,
};
use crate::web::pages::components::order_row::{
    Visibility, build_row_fragment, render_count, render_hit_points, render_side_label,
    render_state_tags,
};
use crate::web::pages::features::has_turn_rules;

/// A combatant with more counters shows the others in its stat block only.
const MAX_UNFILTERED_COUNTERS: usize = 3;

/// Renders `row`. A combatant with several turns has its `actions` on its first row only.
pub fn render_row(snapshot: &GmSnapshot, row: &GmRow, actions: &[&AvailableAction]) -> RowFragment {
    let table_id = snapshot.get_table_id();
    let content = html! {
        label.row-select {
            input
                type="checkbox"
                name="picked"
                form="selection-form"
                value=(row.id)
                aria-label={ "Select " (row.name) };
        }
        button.row-count data-drag title="Drag, or press the arrow keys, to move" {
            (render_count(row))
            span.visually-hidden { ": move " (row.name) }
        }
        div.row-body {
            (render_name_line(snapshot, row))
            p.row-explanation {
                (row.why)
                @for defence in &row.defences { " · " (defence) }
            }
            (render_armor_class_explanation(row))
            @for note in list_notes(row) {
                p.note-text { (note) }
            }
            @if row.turn == 1 && !actions.is_empty() {
                (render_combatant_actions(actions, &row.name))
            }
        }
        div.row-stats {
            (render_numbers(row, snapshot.get_rules()))
            (render_hit_points(row))
            @if row.hp.is_some() {
                (render_damage_form(row))
            }
            (render_add_effect_button(table_id, row))
        }
    };
    build_row_fragment(row, Visibility::from_row(row), content)
}

fn render_name_line(snapshot: &GmSnapshot, row: &GmRow) -> Markup {
    let editor_path = CombatantDialogPath {
        table_id: snapshot.get_table_id(),
        handle: row.id.clone(),
    };
    html! {
        p.tag-line {
            button.row-name data-open=(editor_path) title="Edit" { (row.name) }
            (render_side_label(row))
            (render_state_tags(row, snapshot.get_gm_view()))
            @if row.hidden {
                button.tag.tag-state data-line=(build_reveal_command(&row.id)) title="Reveal" {
                    "hidden"
                    span.visually-hidden { ": reveal " (row.name) }
                }
            }
            @if row.surprised {
                span.tag.tag-state { "surprised" }
            }
            @if let Some(alias) = &row.alias {
                span.tag.tag-muted { "known as " (alias) }
            }
            @if row.concentrating.is_some() {
                span.tag.tag-state { "concentrating" }
            }
            @for effect in &row.effects {
                (render_effect_button(&row.id, effect))
            }
            @for counter in list_tagged_counters(snapshot, row) {
                (render_counter_tag(row, counter))
            }
            @if is_dying(row) { (render_stabilize_button(row)) }
        }
    }
}

/// Of many counters, such as a caster's daily spells, lists those that return during a fight.
fn list_tagged_counters<'a>(snapshot: &GmSnapshot, row: &'a GmRow) -> Vec<&'a CounterView> {
    let encounter = snapshot.get_encounter();
    let mut views: Vec<&CounterView> = row.counters.iter().collect();
    if views.len() > MAX_UNFILTERED_COUNTERS
        && has_turn_rules(snapshot.get_rules())
        && let Ok(combatant_id) = CommandParser::for_gm(encounter).resolve_combatant(&row.id)
    {
        use CounterReset::{Cooldown, Recharge, Round, Turn};

        let counters = &encounter.get_combatant(combatant_id).counters;
        views.retain(|view| {
            counters.iter().any(|counter| {
                counter.label == view.label
                    && matches!(counter.reset, Turn | Round | Recharge(_) | Cooldown(_))
            })
        });
    }
    views
}

fn render_effect_button(handle: &str, effect: &EffectView) -> Markup {
    html! {
        button.tag.tag-effect.tag-gm-only[effect.gm_only]
            data-line=(build_clear_command(handle, &effect.label))
            title="End it"
        {
            (render_effect_name(effect))
            " ✕"
        }
    }
}

/// Lists the readied action's trigger, the GM's note and the reminders of `row`.
pub fn list_notes(row: &GmRow) -> impl Iterator<Item = &String> {
    [&row.readied_for, &row.note]
        .into_iter()
        .chain(&row.reminders)
        .filter(|note| !note.is_empty())
}

/// Renders the saves and the armour class, as a button that shows the stat block.
fn render_numbers(row: &GmRow, rules: &Ruleset) -> Markup {
    let has_numbers = row.ac.is_some()
        || !row.saves.is_empty()
        || !row.attacks.is_empty()
        || !row.explanations.is_empty();
    if !has_numbers || !has_turn_rules(rules) {
        return render_armor_class(row);
    }
    html! {
        button.row-numbers data-picks=(row.id) title="Show its stat block" {
            span.visually-hidden { "Stat block of " (row.name) ": " }
            (render_saves(row, rules))
            (render_armor_class(row))
            @if row.ac.is_none() && row.saves.is_empty() { "…" }
        }
    }
}

/// Enter applies the amount as damage. Shift+Enter presses the `data-shift` button, which heals.
fn render_damage_form(row: &GmRow) -> Markup {
    let build_template = |kind| build_combatant_template(kind, &row.id, "n");
    html! {
        form.damage-form data-line=(build_template(CommandKind::Damage)) {
            input
                name="n"
                data-digits="d("
                inputmode="numeric"
                required
                autocomplete="off"
                aria-label={ "Damage or healing for " (row.name) };
            button.button-icon tabindex="-1" aria-label={ "Damage " (row.name) } { "−" }
            button.button-icon
                tabindex="-1"
                data-shift
                data-line=(build_template(CommandKind::Heal))
                aria-label={ "Heal " (row.name) }
            {
                "+"
            }
        }
    }
}

fn render_add_effect_button(table_id: TableId, row: &GmRow) -> Markup {
    let dialog_path = EffectDialogPath {
        table_id,
        handle: row.id.clone(),
    };
    html! {
        button.button-icon
            data-open=(dialog_path)
            aria-label={ "Add an effect to " (row.name) }
            title="Add an effect"
        {
            "✦"
        }
    }
}

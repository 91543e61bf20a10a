//! The text of a stat block, with the attacks, counters, dice and DCs in it.

use maud::{Markup, html};
use serde_json::json;

use super::attacks::render_attacks;
use super::context::{Context, StatBlockMode, to_title};
use crate::api::paths::{DamageDialogPath, SaveDialogPath};
use crate::store::TableId;
use crate::syntax::{CommandKind, CommandLine};
use crate::view::{CounterView, DcView, DiceView, ParagraphView, SpanAction, TextSpan};
use crate::web::pages::components::counters::{CounterOwner, render_counter_list, render_pips};

/// A dialog, and the values to fill in by field name.
struct DialogLink {
    url: String,
    field_values: serde_json::Value,
}

/// The attacks and counters that no paragraph describes come first.
pub(super) fn render_sections(context: Context<'_>) -> Markup {
    let view = context.view;
    html! {
        @if !view.attacks.is_empty() {
            h3 { "Attacks" }
            (render_attacks(context, &view.attacks))
        }
        @if !view.counters.is_empty() {
            h3 { "Limited uses" }
            (render_counters(context, &view.counters))
        }
        @for section in &view.sections {
            @if section.heading.is_empty() { hr; } @else { h3 { (section.heading) } }
            @for paragraph in &section.paragraphs {
                (render_paragraph(context, paragraph))
            }
        }
    }
}

fn render_paragraph(context: Context<'_>, paragraph: &ParagraphView) -> Markup {
    html! {
        p.stat-text {
            @if !paragraph.label.is_empty() {
                strong { (paragraph.label) } " "
            }
            @for span in &paragraph.spans { (render_span(context, span)) }
        }
        @for span in &paragraph.spans {
            @if let Some(why) = get_reason(span) {
                p.stat-why { (span.text) ": " (why) }
            }
        }
        (render_attacks(context, &paragraph.attacks))
        (render_counters(context, &paragraph.counters))
    }
}

/// Returns why the number of `span` is not the printed one.
fn get_reason(span: &TextSpan) -> Option<&str> {
    match span.action.as_ref()? {
        SpanAction::Bonus { why, .. } | SpanAction::Dc(DcView { why, .. }) => to_title(why),
        SpanAction::Dice(_) => None,
    }
}

fn render_span(context: Context<'_>, span: &TextSpan) -> Markup {
    let (Some(action), StatBlockMode::Interactive(table_id)) = (&span.action, context.mode) else {
        return html! { (span.text) };
    };
    let why = get_reason(span);
    let label = match action {
        SpanAction::Bonus { formula, .. } if why.is_some() => formula.clone(),
        SpanAction::Dc(dc) if why.is_some() => format!("DC {}", dc.dc),
        _ => span.text.clone(),
    };
    let content = html! { b.is-changed[why.is_some()] { (label) } };
    let link = match action {
        SpanAction::Dc(dc) => link_to_save(table_id, dc),
        SpanAction::Dice(dice) if dice.damage_type.is_some() => {
            link_to_damage(table_id, dice, None)
        }
        SpanAction::Dice(DiceView { formula, .. }) | SpanAction::Bonus { formula, .. } => {
            let command = CommandLine::new(CommandKind::Dice).with_argument(formula);
            return context.render_roll(&command, why.unwrap_or_default(), &content);
        }
    };
    html! {
        button.stat-roll
            data-dialog=(link.url)
            data-fills=(link.field_values)
            title=[why]
            aria-haspopup="dialog"
        {
            (content)
        }
    }
}

fn link_to_save(table_id: TableId, dc: &DcView) -> DialogLink {
    match &dc.damage {
        Some(dice) => link_to_damage(table_id, dice, Some(dc)),
        None => DialogLink {
            url: SaveDialogPath { table_id }.to_string(),
            field_values: json!({"kind": dc.save, "dc": dc.dc}),
        },
    }
}

fn link_to_damage(table_id: TableId, dice: &DiceView, dc: Option<&DcView>) -> DialogLink {
    DialogLink {
        url: DamageDialogPath { table_id }.to_string(),
        field_values: json!({
            "amount": dice.formula,
            "type": dice.damage_type,
            "save-kind": dc.map(|dc| &dc.save),
            "save-dc": dc.map(|dc| dc.dc),
        }),
    }
}

fn render_counters(context: Context<'_>, counters: &[CounterView]) -> Markup {
    let owner = CounterOwner {
        handle: &context.view.id,
        name: &context.view.name,
    };
    html! {
        @if context.is_interactive() {
            (render_counter_list(owner, counters))
        } @else {
            @for counter in counters {
                p.stat-counter {
                    (counter.label) " " (render_pips(counter)) " " small { (counter.reset) }
                }
            }
        }
    }
}

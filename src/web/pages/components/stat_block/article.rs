//! The frame of a stat block: its heading, armour class, hit points and defences.

use maud::{Markup, html};

use super::attacks::render_attack_shortcuts;
use super::context::{Context, StatBlockMode};
use super::d20_tests::render_d20_tests;
use super::sections::render_sections;
use crate::rules::CombatantKey;
use crate::syntax::{CommandKind, keywords};
use crate::view::StatBlockView;
use crate::web::pages::commands::build_combatant_command;
use crate::web::pages::text::format_signed;

pub fn render_stat_block(view: &StatBlockView, mode: StatBlockMode) -> Markup {
    let context = Context { view, mode };
    html! {
        article.stat-block {
            div.stat-heading {
                h2 { (view.name) }
                @if let Some(rating) = &view.cr {
                    span.stat-rating { (view.rating_label) " " (rating) }
                }
            }
            @if !view.subtitle.is_empty() {
                p.stat-subtitle { (view.subtitle) }
            }
            (render_vitals(context))
            (render_attack_shortcuts(context))
            (render_d20_tests(context))
            @if !view.defences.is_empty() {
                ul.tag-line aria-label="Defences and traits that ondeck applies" {
                    @for defence in &view.defences {
                        li.tag { (defence) }
                    }
                }
            }
            (render_sections(context))
        }
    }
}

fn render_vitals(context: Context<'_>) -> Markup {
    let view = context.view;
    html! {
        div.stat-vitals {
            @if let Some(armor_class) = view.ac {
                p { small { "AC" } " " b.is-changed[!view.ac_why.is_empty()] { (armor_class) } }
            }
            @if view.hp.is_some() || view.hit_dice.is_some() {
                p.stat-hit-points { small { "HP" } " " (render_hit_points(context)) }
            }
            @if let Some(modifier) = view.initiative {
                p { small { "Init" } " " b { (format_signed(modifier)) } }
            }
        }
        @if !view.ac_note.is_empty() {
            p.help-text { "AC " (view.ac_note) }
        }
        @if !view.ac_why.is_empty() {
            p.stat-why { "AC " (view.ac_why) }
        }
    }
}

fn render_hit_points(context: Context<'_>) -> Markup {
    let view = context.view;
    let roll_command = build_combatant_command(CommandKind::Set, &view.id)
        .with_key(CombatantKey::Hp, keywords::HP_ROLL);
    html! {
        b {
            @if let Some(current) = view.hp { (current) }
            @if let Some(maximum) = view.max_hp.filter(|_| view.max_hp != view.hp) {
                "/" (maximum)
            }
        }
        @if let Some(hit_dice) = &view.hit_dice {
            " "
            @if context.is_interactive() {
                button.stat-roll data-line=(roll_command) title="Roll hit points" {
                    "Roll" span.visually-hidden { " hit points:" } " " (hit_dice)
                }
            } @else {
                "(" (hit_dice) ")"
            }
        }
    }
}

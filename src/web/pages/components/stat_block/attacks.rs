//! The attacks of a stat block.

use maud::{Markup, html};

use super::context::{Context, to_title};
use crate::syntax::{CommandKind, CommandLine, keywords};
use crate::view::AttackView;
use crate::web::pages::commands::{Placeholder, build_combatant_template};
use crate::web::pages::text::format_signed;

/// The id of the form that the attack buttons submit.
pub const ATTACK_FORM_ID: &str = "attack-form";
/// The field of that form whose value is the target's handle, or empty.
pub const TARGET_FIELD_NAME: &str = "defender";
const ATTACK_FIELD_NAME: &str = "attack";

/// Builds the command of the attack form for the combatant with `handle`.
pub fn build_attack_template(handle: &str) -> CommandLine {
    build_combatant_template(CommandKind::Attack, handle, ATTACK_FIELD_NAME)
        .with_argument(Placeholder::Raw(TARGET_FIELD_NAME))
}

/// Repeats the button of each attack that the text describes, because that can be far down.
pub(super) fn render_attack_shortcuts(context: Context<'_>) -> Markup {
    let sections = context.view.sections.iter();
    let paragraphs = sections.flat_map(|section| &section.paragraphs);
    let attacks: Vec<&AttackView> = paragraphs
        .flat_map(|paragraph| &paragraph.attacks)
        .collect();
    html! {
        @if context.is_interactive() && !attacks.is_empty() {
            p.stat-shortcuts {
                @for attack in attacks {
                    button.stat-roll
                        form=(ATTACK_FORM_ID)
                        name=(ATTACK_FIELD_NAME)
                        value=(attack.name)
                        title=(attack.summary)
                    {
                        span.visually-hidden { "Roll " }
                        (render_label(attack))
                    }
                    " "
                }
            }
        }
    }
}

pub(super) fn render_attacks(context: Context<'_>, attacks: &[AttackView]) -> Markup {
    html! {
        @for attack in attacks {
            p.stat-attack {
                @if context.is_interactive() {
                    (render_buttons(context, attack))
                } @else {
                    span.stat-roll { (render_label(attack)) }
                }
                " " span { (attack.summary) }
            }
        }
        @for why in list_distinct_reasons(attacks) {
            p.stat-why { (why) }
        }
    }
}

fn list_distinct_reasons(attacks: &[AttackView]) -> Vec<&str> {
    let mut reasons = Vec::new();
    for attack in attacks {
        if !attack.why.is_empty() && !reasons.contains(&attack.why.as_str()) {
            reasons.push(attack.why.as_str());
        }
    }
    reasons
}

fn render_label(attack: &AttackView) -> Markup {
    let bonuses: Vec<String> = attack.bonuses.iter().copied().map(format_signed).collect();
    html! {
        span { (attack.format_name()) }
        " "
        b.is-changed[!attack.why.is_empty()] { (bonuses.join("/")) }
    }
}

/// Renders the button of the whole attack and, if that is several rolls, one for each bonus.
fn render_buttons(context: Context<'_>, attack: &AttackView) -> Markup {
    let has_several_rolls = attack.count > 1 || attack.bonuses.len() > 1;
    html! {
        button.stat-roll
            form=(ATTACK_FORM_ID)
            name=(ATTACK_FIELD_NAME)
            value=(attack.name)
            title=[to_title(&attack.why)]
        {
            (render_label(attack))
        }
        @if has_several_rolls {
            @for (roll_number, &bonus) in (1..).zip(&attack.bonuses) {
                @let template = build_attack_template(&context.view.id)
                    .with_key(keywords::ATTACK_ROLL, roll_number);
                " "
                button.stat-roll.stat-single-roll
                    form=(ATTACK_FORM_ID)
                    name=(ATTACK_FIELD_NAME)
                    value=(attack.name)
                    data-line=(template)
                    title="One roll"
                    aria-label={ "One roll at " (format_signed(bonus)) ": " (attack.name) }
                {
                    (format_signed(bonus))
                }
            }
        }
    }
}

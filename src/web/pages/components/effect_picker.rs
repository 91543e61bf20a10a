//! The field for an effect's label, and the list of the ruleset's effects that it filters.

use maud::{Markup, html};
use serde::Serialize;

use crate::encounter::TimeUnit;
use crate::limits;
use crate::rules::Ruleset;
use crate::rules::schema::{EffectKind, EffectRules, RuleFormula, UsualDuration};
use crate::web::pages::text::capitalize_first_letter;

/// A duration that depends on the effect's value is suggested for the values up to this one.
const MAX_SUGGESTED_VALUE: i32 = 30;

/// The values that the script fills in when an effect is chosen, by field name.
#[derive(Default, Serialize)]
struct SuggestedFields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(rename = "defaultValue", skip_serializing_if = "Option::is_none")]
    default_value: Option<String>,
    #[serde(rename = "valueLabel", skip_serializing_if = "Option::is_none")]
    value_label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    concentration: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<&'a str>,
}

pub fn render_effect_picker(rules: &Ruleset) -> Markup {
    let mut effects: Vec<_> = rules.list_effects().collect();
    effects.retain(|effect| effect.rules.kind != EffectKind::Trait);
    effects.sort_by_key(|effect| effect.label);
    let mut plain_labels: Vec<&str> = Vec::new();
    for label in rules.list_conditions() {
        if rules.find_effect(label).is_none() {
            plain_labels.push(label);
        }
    }
    html! {
        div.field-row {
            label.field.field-wide {
                span { "Effect" }
                input
                    name="label"
                    list=[effects.is_empty().then_some("conditions")]
                    required
                    autofocus
                    maxlength=(limits::MAX_NAME_CHARS)
                    autocomplete="off";
            }
        }
        @if effects.is_empty() {
            (render_condition_datalist(rules))
        } @else {
            div.effect-choices role="radiogroup" aria-label="The game's effects" data-local {
                @for effect in effects { (render_choice(effect.label, effect.rules)) }
                @for label in plain_labels { (render_choice(label, &EffectRules::default())) }
            }
        }
    }
}

/// Renders the labels that a field with `list="conditions"` suggests.
fn render_condition_datalist(rules: &Ruleset) -> Markup {
    html! {
        datalist #conditions {
            @for condition in rules.list_conditions() {
                option value=(condition) {}
            }
        }
    }
}

fn render_choice(label: &str, effect: &EffectRules) -> Markup {
    let default_value = effect.value.map(|value| value.to_string());
    // A condition's value is part of its name. A buff's default is only shown, and so stays off
    // its tag and gives way to the bearer's stat.
    let is_value_sent = effect.kind == EffectKind::Condition;
    let mut fields = SuggestedFields {
        value: default_value.clone().filter(|_| is_value_sent),
        default_value: default_value.filter(|_| effect.value_stat.is_none()),
        value_label: effect.value_label.as_deref().map(capitalize_first_letter),
        concentration: effect.concentration.then_some("yes"),
        ..SuggestedFields::default()
    };
    let mut amounts = None;
    if effect.lasts == Some(UsualDuration::NextTurn) {
        fields.until = Some("start:{target}");
    } else if let Some((formula, unit)) = effect.lasts.as_ref().and_then(split_duration) {
        fields.unit = Some(unit.into());
        if formula.list_variables().next().is_none() {
            fields.duration = Some(formula.to_string());
        } else {
            amounts = format_amounts_by_value(formula);
        }
    }
    html! {
        label {
            input
                type="radio"
                name="choice"
                value=(label)
                data-suggests=(serde_json::to_string(&fields).unwrap_or_default())
                data-amounts=[amounts];
            b { (label) }
            " "
            small { (effect.summary) }
        }
    }
}

fn split_duration(duration: &UsualDuration) -> Option<(&RuleFormula, TimeUnit)> {
    match duration {
        UsualDuration::NextTurn => None,
        UsualDuration::Rounds(formula) => Some((formula, TimeUnit::Rounds)),
        UsualDuration::Minutes(formula) => Some((formula, TimeUnit::Minutes)),
        UsualDuration::Hours(formula) => Some((formula, TimeUnit::Hours)),
    }
}

/// Evaluates `formula` for each value from 1, so that the script needs no formula parser.
fn format_amounts_by_value(formula: &RuleFormula) -> Option<String> {
    let mut amounts = Vec::new();
    for value in 1..=MAX_SUGGESTED_VALUE {
        let amount = formula.evaluate_constant(&|name| (name == "value").then_some(value));
        amounts.push(amount.ok()?.to_string());
    }
    Some(amounts.join(" "))
}

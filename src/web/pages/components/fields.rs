//! Labelled form fields.

use std::fmt::Display;

use maud::{Markup, Render, html};

use super::select::Select;
use crate::limits;
use crate::rules::{CombatantKey, Ruleset, Sheet, Side, Stat};
use crate::store::TableId;
use crate::web::pages::text::get_side_label;
use crate::web::pages::urls::TABLE_PARAMETER;

/// Whether a number field accepts negative values. A phone's numeric keypad has no minus key, so
/// a signed field gets the full keyboard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signedness {
    Signed,
    Unsigned,
}

impl Signedness {
    pub fn from_stat(stat: &Stat) -> Self {
        if *stat.range.start() < 0 {
            Self::Signed
        } else {
            Self::Unsigned
        }
    }

    fn get_input_mode(self) -> Option<&'static str> {
        match self {
            Self::Signed => None,
            Self::Unsigned => Some("numeric"),
        }
    }
}

pub fn render_number_field(
    label: &str,
    name: impl Display,
    value: Option<i32>,
    signedness: Signedness,
) -> Markup {
    html! {
        label.field.field-narrow {
            span { (label) }
            input
                name=(name)
                value=[value]
                inputmode=[signedness.get_input_mode()]
                autocomplete="off";
        }
    }
}

/// Renders a required text field that is limited to the length of a name.
pub fn render_name_field(label: &str, name: impl Display, value: Option<&str>) -> Markup {
    html! {
        label.field.field-wide {
            span { (label) }
            input
                name=(name)
                value=[value]
                required
                maxlength=(limits::MAX_NAME_CHARS)
                autocomplete="off";
        }
    }
}

pub fn render_checkbox(label: &str, name: impl Display, is_checked: bool) -> Markup {
    html! {
        label.checkbox-field {
            input type="checkbox" name=(name) checked[is_checked];
            (label)
        }
    }
}

/// Renders a checkbox that is drawn as a button, and sends `name=value` if it is checked.
pub fn render_choice_chip(name: impl Display, value: &str, description: Option<&str>) -> Markup {
    html! {
        label.choice-chip title=[description] {
            input type="checkbox" name=(name) value=(value);
            span { (value) }
        }
    }
}

/// Renders one radio button of a `.segmented-control`, checked if `value` is `selected_value`.
pub fn render_segment(label: &str, name: &str, value: &str, selected_value: &str) -> Markup {
    html! {
        label {
            input type="radio" name=(name) value=(value) checked[value == selected_value];
            span { (label) }
        }
    }
}

pub fn render_side_select(sides: &[Side], selected_side: Side) -> Markup {
    let mut select = Select::new("Side", CombatantKey::Side).with_selected(selected_side);
    for &side in sides {
        select.add_option(side, get_side_label(side));
    }
    select.render()
}

/// Renders a hidden field that keeps `table_id` in the URL when a tool page's form is submitted.
pub fn render_table_field(table_id: Option<TableId>) -> Markup {
    html! {
        @if let Some(table_id) = table_id {
            input type="hidden" name=(TABLE_PARAMETER) value=(table_id);
        }
    }
}

/// Lists the stats that apply to `side`. An on-request stat is included only if `sheet` has it or
/// one of its entries needs it.
pub fn list_used_stats<'a>(rules: &'a Ruleset, side: Side, sheet: &Sheet) -> Vec<&'a Stat> {
    let missing_stats = rules.calculate(side, sheet).missing_stats;
    let is_used = |stat: &Stat| {
        !stat.on_request
            || sheet.get_explicit_stat(&stat.key).is_some()
            || missing_stats.contains(&stat.key)
    };
    let stats = rules.list_stats();
    stats
        .filter(|stat| stat.applies_to(side) && is_used(stat))
        .collect()
}

/// Renders a field, named `name_prefix` and the stat's key, for each of [`list_used_stats`].
pub fn render_stat_fields(rules: &Ruleset, side: Side, sheet: &Sheet, name_prefix: &str) -> Markup {
    html! {
        @for stat in list_used_stats(rules, side, sheet) {
            (render_stat_field(stat, sheet, name_prefix))
        }
    }
}

pub fn render_stat_field(stat: &Stat, sheet: &Sheet, name_prefix: &str) -> Markup {
    let name = format!("{name_prefix}{}", stat.key);
    let value = sheet.get_explicit_stat(&stat.key);
    html! {
        div id={ "stat-" (stat.key) } {
            (render_number_field(&stat.label, name, value, Signedness::from_stat(stat)))
        }
    }
}

/// Renders the last row of a form: its primary button, aligned to the end.
pub fn render_submit_row(label: &str) -> Markup {
    html! {
        div.field-row {
            button.button-primary.align-end { (label) }
        }
    }
}

//! The editor's lists: skills, attacks, counters, traits and text.

use maud::{Markup, html};

use super::controls::Width::{Formula, Number, Wide};
use super::controls::{Choice, Controls, Input, RowList};
use crate::library::creature_form::{join_path, names};
use crate::rules::Ruleset;
use crate::web::pages::components::defence_fields::DAMAGE_TYPES_ID;

const SKILL_NAMES_ID: &str = "skill-names";
const ENTRY_NAMES_ID: &str = "entry-names";

/// The value of each reset of a counter, and its label.
const COUNTER_RESETS: &[(&str, &str)] = &[
    ("", "choose…"),
    ("turn", "as its turn starts"),
    ("round", "each round"),
    ("fight", "after the fight"),
    ("short", "after a short rest"),
    ("long", "after a long rest"),
    ("recharge6", "on a 6"),
    ("recharge5", "on a 5 or 6"),
    ("recharge4", "on a 4 to 6"),
    ("recharge3", "on a 3 to 6"),
    ("recharge2", "on a 2 to 6"),
    ("recharge1", "on a 1 to 6"),
    (names::COOLDOWN, "after some rounds"),
    ("never", "never"),
];

pub fn render_armor_class_parts(form: &Controls<'_>) -> Markup {
    let list = RowList {
        segment: names::ARMOR_CLASS_PARTS,
        noun: "AC part",
        add_label: "Add a part of the AC",
    };
    form.render_rows(&list, |row| render_bonus(row, "e.g. natural"))
}

pub fn render_initiative_bonuses(form: &Controls<'_>) -> Markup {
    let list = RowList {
        segment: names::BONUSES,
        noun: "initiative bonus",
        add_label: "Add a bonus to initiative",
    };
    form.render_rows(&list, |row| render_bonus(row, "e.g. luck"))
}

fn render_bonus(row: &Controls<'_>, example_type: &str) -> Markup {
    let type_input =
        Input::new("Type of bonus", names::BONUS_TYPE, Wide).with_example(example_type);
    html! {
        (row.render_input(Input::new("Bonus", names::VALUE, Number)))
        (row.render_input(type_input))
    }
}

pub fn render_skills(form: &Controls<'_>, rules: &Ruleset) -> Markup {
    let list = RowList {
        segment: names::SKILLS,
        noun: "skill",
        add_label: "Add a skill",
    };
    let render_skill = |row: &Controls<'_>| {
        let name_input = Input::new("Skill", names::NAME, Wide).with_suggestions(SKILL_NAMES_ID);
        html! {
            (row.render_input(name_input))
            (row.render_input(Input::new("Bonus", names::VALUE, Number)))
            (row.render_input(Input::new("Remark", names::NOTE, Wide)))
        }
    };
    html! {
        (form.render_rows(&list, render_skill))
        datalist id=(SKILL_NAMES_ID) {
            @for name in rules.get_combat_rules().skills.keys() { option value=(name) {} }
        }
    }
}

pub fn render_entries(form: &Controls<'_>, rules: &Ruleset) -> Markup {
    let list = RowList {
        segment: names::ENTRIES,
        noun: "trait",
        add_label: "Add a feat or trait",
    };
    let render_entry = |row: &Controls<'_>| {
        let input = Input::new("Feat or trait", names::NAME, Wide);
        row.render_input(input.with_suggestions(ENTRY_NAMES_ID))
    };
    html! {
        p.help-text { "Those that ondeck applies by itself. Put the others in the text." }
        (form.render_rows(&list, render_entry))
        datalist id=(ENTRY_NAMES_ID) {
            @for name in rules.list_source_names() { option value=(name) {} }
        }
    }
}

pub fn render_attacks(form: &Controls<'_>) -> Markup {
    let list = RowList {
        segment: names::ATTACKS,
        noun: "attack",
        add_label: "Add an attack",
    };
    form.render_rows(&list, render_attack)
}

fn render_attack(row: &Controls<'_>) -> Markup {
    let extra_damage_list = RowList {
        segment: names::EXTRA_DAMAGE,
        noun: "extra damage",
        add_label: "Add damage of another type",
    };
    let first_inputs = [
        Input::new("Attack", names::NAME, Wide),
        Input::new("How many", names::COUNT, Number).with_example("1"),
        Input::new("To hit", names::TO_HIT, Formula).with_example("+11/+6"),
    ];
    let last_inputs = [
        Input::new("Critical from", names::THREAT_FACE, Number).with_example("20"),
        Input::new("Critical ×", names::CRITICAL_MULTIPLIER, Number).with_example("2"),
        Input::new("A hit also does", names::RIDER, Wide).with_example("e.g. grab"),
    ];
    html! {
        @for input in first_inputs { (row.render_input(input)) }
        (render_damage(row))
        @for input in last_inputs { (row.render_input(input)) }
        (row.render_checkbox("Ranged", names::IS_RANGED))
        (row.render_checkbox("Touch", names::IS_TOUCH))
        (row.render_rows(&extra_damage_list, render_damage))
    }
}

fn render_damage(row: &Controls<'_>) -> Markup {
    let type_input = Input::new("Damage type", names::DAMAGE_TYPES, Wide);
    html! {
        (row.render_input(Input::new("Damage", names::DAMAGE, Formula).with_example("1d8+5")))
        (row.render_input(type_input.with_suggestions(DAMAGE_TYPES_ID)))
    }
}

pub fn render_counters(form: &Controls<'_>) -> Markup {
    let list = RowList {
        segment: names::COUNTERS,
        noun: "limited use",
        add_label: "Add a limited use",
    };
    let resets = COUNTER_RESETS.iter();
    let resets: Vec<Choice> = resets
        .map(|(value, label)| Choice::new(value, label))
        .collect();
    form.render_rows(&list, |row| {
        let cooldown_input = Input::new("Rounds", names::COOLDOWN, Formula).with_example("1d4");
        html! {
            (row.render_input(Input::new("Ability", names::NAME, Wide)))
            (row.render_input(Input::new("Uses", names::COUNT, Number)))
            (row.render_select("They return", names::RESET, &resets))
            @if row.get_value(names::RESET) == names::COOLDOWN {
                (row.render_input(cooldown_input))
            }
        }
    })
}

pub fn render_sections(form: &Controls<'_>) -> Markup {
    let section_list = RowList {
        segment: names::SECTIONS,
        noun: "section",
        add_label: "Add a section",
    };
    let paragraph_list = RowList {
        segment: names::PARAGRAPHS,
        noun: "paragraph",
        add_label: "Add a paragraph",
    };
    let link_choices = list_link_choices(form);
    let render_section = |row: &Controls<'_>| {
        html! {
            (row.render_input(Input::new("Heading", names::NAME, Wide)))
            (row.render_rows(&paragraph_list, |row| render_paragraph(row, &link_choices)))
        }
    };
    html! {
        p.help-text { "Dice and DCs in the text, such as 2d6 fire or DC 15, become buttons in a fight." }
        (form.render_rows(&section_list, render_section))
    }
}

/// Lists the attacks and the counters that a paragraph can describe.
fn list_link_choices(form: &Controls<'_>) -> Vec<Choice> {
    let mut choices = vec![Choice::new("", "choose…")];
    for (list_segment, noun) in [(names::ATTACKS, "attack"), (names::COUNTERS, "uses")] {
        for row_path in form.fields.list_rows(list_segment) {
            let name = form.fields.get_value(&join_path(&row_path, names::NAME));
            choices.push(Choice::new(&row_path, format!("{name} ({noun})")));
        }
    }
    choices
}

fn render_paragraph(row: &Controls<'_>, link_choices: &[Choice]) -> Markup {
    let link_list = RowList {
        segment: names::LINKS,
        noun: "link",
        add_label: "Show an attack or a use here",
    };
    let render_link =
        |link: &Controls<'_>| link.render_select("Shown here", names::LINKED_ROW, link_choices);
    html! {
        (row.render_input(Input::new("Label", names::NAME, Wide)))
        (row.render_text_area("Text", names::TEXT))
        @if link_choices.len() > 1 {
            (row.render_rows(&link_list, render_link))
        }
    }
}

//! A whole stat block, as text.

use super::details::format_attack;
use super::styles::{BOLD, DIM};
use super::wrapping::render_wrapped_paragraph;
use crate::encoding::strip_control_characters;
use crate::view::{
    AttackView, CounterView, ParagraphView, SpanAction, StatBlockView, TestView, TextSpan,
};

const CONTINUATION_INDENT: usize = 2;

/// Renders `view` with its current numbers, for `stats` and `ondeck library show`.
pub fn render_stat_block(view: &StatBlockView) -> String {
    let mut text = render_labelled_text(&view.name, &format!("\n{}", view.subtitle));
    let attacks = view.attacks.iter().map(format_current_attack);
    let lines = [
        (
            view.rating_label.as_str(),
            view.cr.clone().unwrap_or_default(),
        ),
        (
            "Init",
            view.initiative
                .map(|modifier| format!("{modifier:+}"))
                .unwrap_or_default(),
        ),
        ("hp", format_hit_points(view)),
        ("AC", format_armor_class(view)),
        ("Abilities", format_tests(&view.abilities)),
        ("Saves", format_tests(&view.saves)),
        ("Skills", format_tests(&view.skills)),
        ("Defences", view.defences.join("; ")),
        ("Attacks", Vec::from_iter(attacks).join("\n")),
        (
            "Uses",
            Vec::from_iter(view.counters.iter().map(format_counter)).join("\n"),
        ),
    ];
    for (label, value) in lines {
        if !value.is_empty() {
            text += &render_labelled_text(label, &value);
        }
    }
    for section in &view.sections {
        if !section.heading.is_empty() {
            let heading = strip_control_characters(&section.heading).to_uppercase();
            text += &format!("\n{DIM}{BOLD}{heading}{BOLD:#}\n");
        }
        text.extend(section.paragraphs.iter().map(render_paragraph));
    }
    text
}

/// The text comes from imported files, so control characters are removed.
fn render_labelled_text(label: &str, text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(strip_control_characters));
    render_wrapped_paragraph(
        &strip_control_characters(label),
        &lines.join("\n"),
        CONTINUATION_INDENT,
    )
}

/// Follows the printed text with what is current: each changed attack, and each counter.
fn render_paragraph(paragraph: &ParagraphView) -> String {
    let mut lines = vec![String::from_iter(paragraph.spans.iter().map(format_span))];
    let changed_attacks = paragraph
        .attacks
        .iter()
        .filter(|attack| !attack.why.is_empty());
    lines.extend(changed_attacks.map(|attack| format!("Now {}", format_current_attack(attack))));
    lines.extend(paragraph.counters.iter().map(format_counter));
    render_labelled_text(&paragraph.label, &lines.join("\n"))
}

fn format_span(span: &TextSpan) -> String {
    match &span.action {
        Some(SpanAction::Dc(dc)) if !dc.why.is_empty() => format!("{} [now {}]", span.text, dc.dc),
        Some(SpanAction::Bonus { formula, why }) if !why.is_empty() => {
            format!("{} [now {formula}]", span.text)
        }
        _ => span.text.clone(),
    }
}

fn format_hit_points(view: &StatBlockView) -> String {
    let mut parts = Vec::new();
    parts.extend(view.hp.map(|current| match view.max_hp {
        Some(maximum) if maximum != current => format!("{current}/{maximum}"),
        _ => current.to_string(),
    }));
    parts.extend(view.hit_dice.as_ref().map(|dice| format!("({dice})")));
    parts.join(" ")
}

fn format_armor_class(view: &StatBlockView) -> String {
    let Some(armor_class) = view.ac else {
        return view.ac_note.clone();
    };
    let text = append_explanation(armor_class.to_string(), &view.ac_why);
    if view.ac_note.is_empty() {
        text
    } else if view.ac_note.starts_with('(') {
        format!("{text} {}", view.ac_note)
    } else {
        format!("{text}, {}", view.ac_note)
    }
}

fn format_tests(tests: &[TestView]) -> String {
    let format_test = |test: &TestView| {
        let TestView {
            label, modifier, ..
        } = test;
        let text = match test.score {
            Some(score) => format!("{label} {score} ({modifier:+})"),
            None => format!("{label} {modifier:+}"),
        };
        append_explanation(
            append_explanation(text, &test.why),
            &test.reminders.join("; "),
        )
    };
    Vec::from_iter(tests.iter().map(format_test)).join(", ")
}

fn format_current_attack(attack: &AttackView) -> String {
    append_explanation(format_attack(attack), &attack.why)
}

fn format_counter(counter: &CounterView) -> String {
    let CounterView {
        label,
        left,
        max,
        reset,
        ..
    } = counter;
    format!("[{label}: {left} of {max} left, {reset}]")
}

fn append_explanation(text: String, explanation: &str) -> String {
    if explanation.is_empty() {
        text
    } else {
        format!("{text} [{explanation}]")
    }
}

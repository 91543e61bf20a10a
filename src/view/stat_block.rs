//! Builds the view of a combatant's stat block.

use super::builder::ViewBuilder;
use super::stat_block_model::{ParagraphView, SectionView, StatBlockView, TestView};
use super::text_spans::SpanBuilder;
use crate::creature::{Details, Paragraph};
use crate::encounter::{Combatant, CombatantId, D20TestKind, Encounter, Visibility};
use crate::rules::ModifierSet;
use crate::strings::equals_ignore_case;

/// Builds the stat block of `combatant_id` for the GM. Returns `None` if it has been removed.
pub fn build_stat_block_view(
    encounter: &Encounter,
    combatant_id: CombatantId,
) -> Option<StatBlockView> {
    let combatant = encounter.find_combatant(combatant_id)?;
    let details = encounter.get_details(combatant_id);
    let builder = ViewBuilder::for_gm(encounter);
    let modifiers = encounter.build_modifiers(combatant_id, Visibility::All);
    let health = encounter.get_health(combatant_id);
    let armor_class = encounter.compute_armor_class(combatant_id, &modifiers);
    let mut view = StatBlockView {
        name: combatant.name.clone(),
        id: combatant.format_handle(),
        subtitle: details.subtitle.clone(),
        cr: details.challenge_rating.map(|rating| rating.to_string()),
        rating_label: encounter.get_rules().get_rating_label().to_owned(),
        initiative: combatant.profile.modifier,
        hp: health.hp,
        max_hp: health.hp.and(Some(health.max)),
        hit_dice: details.hit_dice.as_ref().map(ToString::to_string),
        ac: armor_class.as_ref().map(|number| number.value),
        ac_note: format_armor_class_note(combatant, details),
        ac_why: armor_class.map(|number| number.why).unwrap_or_default(),
        defences: builder.describe_defences(combatant_id),
        attacks: builder.build_attack_views(combatant_id),
        counters: builder.build_counter_views(combatant_id),
        ..StatBlockView::default()
    };
    view.defences
        .extend_from_slice(combatant.sheet.list_entries());
    add_tests(&mut view, encounter, combatant_id, &modifiers);
    add_sections(
        &mut view,
        details,
        &SpanBuilder::new(encounter.get_rules(), &modifiers),
    );
    Some(view)
}

fn format_armor_class_note(combatant: &Combatant, details: &Details) -> String {
    let mut totals = Vec::new();
    if let Some(value) = details.touch_armor_class {
        totals.push(format!("touch {value}"));
    }
    if let Some(value) = combatant.flat_ac {
        totals.push(format!("flat-footed {value}"));
    }
    let mut parts = Vec::new();
    for part in &details.armor_class_parts {
        let bonus_type = part.bonus_type.as_deref().unwrap_or_default();
        parts.push(
            format!("{:+} {bonus_type}", part.value)
                .trim_end()
                .to_owned(),
        );
    }
    if !details.armor_class_note.is_empty() {
        parts.push(details.armor_class_note.clone());
    }
    let mut note = totals.join(", ");
    if !parts.is_empty() {
        note += &format!(" ({})", parts.join(", "));
    }
    note.trim_start().into()
}

fn add_tests(
    view: &mut StatBlockView,
    encounter: &Encounter,
    combatant_id: CombatantId,
    modifiers: &ModifierSet<'_>,
) {
    for test in encounter.list_d20_tests(combatant_id, modifiers) {
        let mut test_view = TestView {
            label: test.label,
            keyword: test.keyword,
            score: None,
            modifier: test.modifier.value,
            why: test.modifier.why,
            reminders: test.modifier.reminders,
        };
        match test.kind {
            D20TestKind::Save => view.saves.push(test_view),
            D20TestKind::Ability { score } => view.abilities.push(TestView { score, ..test_view }),
            D20TestKind::Skill { note } => {
                if !note.is_empty() {
                    test_view.reminders.insert(0, note);
                }
                view.skills.push(test_view);
            }
        }
    }
}

/// Moves each attack and counter of `view` to the first paragraph that describes it.
fn add_sections(view: &mut StatBlockView, details: &Details, span_builder: &SpanBuilder<'_>) {
    for section in &details.sections {
        let mut paragraphs = Vec::new();
        for paragraph in &section.paragraphs {
            paragraphs.push(build_paragraph(view, paragraph, span_builder));
        }
        view.sections.push(SectionView {
            heading: section.heading.clone(),
            paragraphs,
        });
    }
}

fn build_paragraph(
    view: &mut StatBlockView,
    paragraph: &Paragraph,
    span_builder: &SpanBuilder<'_>,
) -> ParagraphView {
    let is_listed =
        |names: &[String], name: &str| names.iter().any(|other| equals_ignore_case(other, name));
    let attacks: Vec<_> = view
        .attacks
        .extract_if(.., |attack| {
            is_listed(&paragraph.attack_names, &attack.name)
        })
        .collect();
    let counters = view
        .counters
        .extract_if(.., |counter| {
            is_listed(&paragraph.counter_labels, &counter.label)
        })
        .collect();
    ParagraphView {
        label: paragraph.label.clone(),
        spans: span_builder.build_spans(&paragraph.text, &attacks),
        attacks,
        counters,
    }
}

//! Reads the details of the form: the heading, the skills and the text.

use super::fields::join_path;
use super::names;
use super::reader::{ANY_NUMBER, RowReader};
use crate::creature::{Details, Paragraph, Section, Skill};
use crate::strings::fold_case;

pub(super) fn read_details(form: &RowReader<'_>) -> Details {
    let creature_type = form.read_name(names::CREATURE_TYPE);
    Details {
        challenge_rating: form.read_with(names::RATING, str::parse),
        creature_type: creature_type.map(|name| fold_case(&name)),
        subtitle: form.read_text(names::SUBTITLE),
        hit_dice: form.read_amount(names::HIT_DICE, 0),
        touch_armor_class: form.read_number(names::TOUCH_ARMOR_CLASS, ANY_NUMBER),
        armor_class_parts: form.read_rows(names::ARMOR_CLASS_PARTS, RowReader::read_bonus),
        armor_class_note: form.read_text(names::ARMOR_CLASS_NOTE),
        skills: form.read_rows(names::SKILLS, read_skill),
        sections: form.read_rows(names::SECTIONS, |row| Some(read_section(row))),
    }
}

fn read_skill(row: &RowReader<'_>) -> Option<Skill> {
    row.require_value(names::NAME);
    row.require_value(names::VALUE);
    let name = row.read_name(names::NAME);
    let bonus = row.read_number(names::VALUE, ANY_NUMBER);
    Some(Skill {
        note: row.read_text(names::NOTE),
        name: name?,
        bonus: bonus?,
    })
}

fn read_section(row: &RowReader<'_>) -> Section {
    Section {
        heading: row.read_text(names::NAME),
        paragraphs: row.read_rows(names::PARAGRAPHS, |row| Some(read_paragraph(row))),
    }
}

fn read_paragraph(row: &RowReader<'_>) -> Paragraph {
    let mut paragraph = Paragraph::new(row.read_text(names::NAME), row.read_text(names::TEXT));
    let linked_rows = row.read_rows(names::LINKS, |link| {
        Some(link.get_raw_value(names::LINKED_ROW))
    });
    for linked_row in linked_rows {
        let linked_name = row.fields.get_value(&join_path(linked_row, names::NAME));
        let linked_names = match linked_row.split_once('.') {
            _ if linked_name.trim().is_empty() => continue,
            Some((names::ATTACKS, _)) => &mut paragraph.attack_names,
            Some((names::COUNTERS, _)) => &mut paragraph.counter_labels,
            _ => continue,
        };
        linked_names.push(linked_name.trim().into());
    }
    paragraph
}

//! Joins the lines after a block's header into abilities, under their sections.

use super::lines::{Line, LineStyle};
use super::prose::ends_sentence;
use super::titles::{TitledText, split_title};
use crate::import::fifth_edition::fields::{CreatureBuilder, Section, is_spell_list};

/// By how much the lengths of full lines differ in a proportional font.
const WRAP_TOLERANCE_BYTES: usize = 15;

/// The ability whose lines are being joined.
struct AbilityCollector<'a> {
    builder: &'a mut CreatureBuilder,
    section: Section,
    title: &'a str,
    text: String,
    /// Whether the last line belongs to a spell list, which ends without a full stop.
    is_in_spell_list: bool,
    last_line_length: usize,
}

/// Adds the abilities in `lines`, and the description in `introduction`.
pub(super) fn add_abilities(builder: &mut CreatureBuilder, introduction: &[Line], lines: &[Line]) {
    let mut collector = AbilityCollector {
        builder,
        section: Section::Description,
        title: "",
        text: String::new(),
        is_in_spell_list: false,
        last_line_length: 0,
    };
    for line in introduction {
        collector.append_line(line);
    }
    collector.start_section(Section::Traits);
    for line in lines {
        collector.add_line(line);
        collector.last_line_length = line.text.len();
    }
    collector.flush_ability();
}

impl<'a> AbilityCollector<'a> {
    fn add_line(&mut self, line: &'a Line) {
        if let Some(section) = parse_heading(line) {
            self.start_section(section);
        } else if line.is_heading() {
            self.start_section(Section::Description);
            self.title = &line.text;
        } else if let Some(ability) = split_title(line)
            && self.can_start_ability(line, &ability)
        {
            self.flush_ability();
            self.title = ability.title;
            self.text = ability.text.into();
        } else {
            self.append_line(line);
        }
    }

    /// A wrapped line can look like a title, as "Hit Points. The" does.
    fn can_start_ability(&self, line: &Line, ability: &TitledText<'_>) -> bool {
        let is_complete = if self.text.is_empty() {
            self.title.is_empty()
        } else {
            ends_sentence(&self.text) || (self.is_in_spell_list && !self.text.ends_with(','))
        };
        // A line is wrapped only where the next word does not fit.
        let first_word = line.text.split(' ').next().unwrap_or_default();
        let follows_short_line =
            self.last_line_length + first_word.len() + WRAP_TOLERANCE_BYTES < line.text.len();
        is_complete
            || (follows_short_line && !self.text.is_empty() && !ability.text.is_empty())
            || line.style != LineStyle::Plain
            || (line.starts_paragraph && !ability.text.is_empty())
            || ability.starts_with_attack_roll()
    }

    fn append_line(&mut self, line: &Line) {
        let is_list = is_spell_list(&line.text);
        let starts_with_capital = line.text.starts_with(char::is_uppercase);
        let starts_paragraph = line.starts_paragraph && starts_with_capital;
        let before_hyphen = self.text.strip_suffix('-');
        if is_list || starts_paragraph || line.style == LineStyle::ListItem {
            self.text.push('\n');
            self.is_in_spell_list = is_list;
        } else if before_hyphen.is_none_or(|text| text.ends_with(' ')) {
            self.text.push(' ');
        } else if !starts_with_capital
            && before_hyphen.is_some_and(|text| text.ends_with(char::is_alphabetic))
        {
            // The word is hyphenated only for the line break.
            self.text.pop();
        }
        self.text.push_str(&line.text);
    }

    fn start_section(&mut self, section: Section) {
        self.flush_ability();
        self.section = section;
    }

    fn flush_ability(&mut self) {
        self.builder
            .add_ability(self.section, self.title, &self.text);
        self.title = "";
        self.text.clear();
        self.is_in_spell_list = false;
    }
}

/// A sentence can end in a line that has only the words of a heading, such as "reactions."
fn parse_heading(line: &Line) -> Option<Section> {
    let is_prose = line.text.ends_with('.') || line.text.starts_with(char::is_lowercase);
    Section::from_heading(&line.text).filter(|_| !is_prose || line.is_heading())
}

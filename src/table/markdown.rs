//! Formatting a fight report as Markdown.

use std::fmt::{self, Formatter};

use super::fight_report::{FightReport, LogSection};
use crate::encounter::Life;
use crate::view::Row;

/// Characters that can be markup at any position.
const INLINE_MARKUP_CHARACTERS: &str = r"\`*_[]<>#|~&$@";
/// Characters that can end a list marker, such as "- " or "1. ", at the start of a line.
const LIST_MARKER_CHARACTERS: &str = "-+.)";
/// Characters that can turn the word around them into a link, as in "a.com" or "http://a".
const AUTOLINK_CHARACTERS: &str = ":.";

impl FightReport {
    /// Formats the final order as a Markdown table, followed by the log with a heading per round.
    pub fn format_markdown(&self) -> String {
        fmt::from_fn(|formatter| write_report(formatter, self)).to_string()
    }
}

fn write_report(formatter: &mut Formatter<'_>, report: &FightReport) -> fmt::Result {
    let summary = &report.listing.summary;
    let table_name = escape_markdown(&report.table_name);
    let title = escape_markdown(summary.get_title());
    writeln!(formatter, "# {table_name}: {title}\n")?;

    let game_name = escape_markdown(&report.game_name);
    let date = escape_markdown(&report.listing.format_local_date());
    let progress = summary.format_progress();
    writeln!(formatter, "{game_name}, {date}, {progress}.\n")?;

    writeln!(formatter, "| Count | Combatant | Side | Hit points |")?;
    writeln!(formatter, "|---:|---|---|---:|")?;
    for row in &report.view.order {
        write_order_row(formatter, row)?;
    }
    for section in report.list_sections() {
        write_log_section(formatter, section)?;
    }
    Ok(())
}

fn write_order_row(formatter: &mut Formatter<'_>, row: &Row) -> fmt::Result {
    let count = escape_markdown(&row.format_count().unwrap_or_default());
    let name = escape_markdown(&row.name);
    let side = row.side;
    let mut hit_points = match (row.hp, row.max_hp) {
        (Some(current), Some(maximum)) => format!("{current}/{maximum}"),
        _ => String::new(),
    };
    if let Some(life) = row.life.filter(|&life| life != Life::Ok) {
        hit_points += &format!(", {life}");
    }
    writeln!(formatter, "| {count} | {name} | {side} | {hit_points} |")
}

fn write_log_section(formatter: &mut Formatter<'_>, section: LogSection<'_>) -> fmt::Result {
    let heading = match section.heading {
        Some(event) => escape_markdown(&event.to_string()),
        None => "Getting ready".to_owned(),
    };
    writeln!(formatter, "\n## {heading}")?;
    if !section.events.is_empty() {
        writeln!(formatter)?;
    }
    for event in section.events {
        writeln!(formatter, "- {}", escape_markdown(&event.to_string()))?;
    }
    Ok(())
}

/// Escapes `text` so that no Markdown renderer treats any of it as markup or a link.
fn escape_markdown(text: &str) -> String {
    let leading_digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped_text = String::with_capacity(text.len());
    let mut characters = text.char_indices().peekable();
    while let Some((index, character)) = characters.next() {
        let is_inside_word = characters
            .peek()
            .is_some_and(|(_, next_character)| !next_character.is_whitespace());
        // A hyphen after digits and inside a word, as in "2027-01-03", cannot start a list.
        let is_list_marker = index == leading_digit_count
            && LIST_MARKER_CHARACTERS.contains(character)
            && (index == 0 || !is_inside_word);
        let is_autolink = is_inside_word && AUTOLINK_CHARACTERS.contains(character);
        if is_list_marker || is_autolink || INLINE_MARKUP_CHARACTERS.contains(character) {
            escaped_text.push('\\');
        }
        escaped_text.push(character);
    }
    escaped_text
}

#[cfg(test)]
mod tests {
    use super::escape_markdown;

    #[test]
    fn ordinary_text_is_not_escaped() {
        for text in ["Ana rolled 7: d8 (6) + 1.", "2027-01-03"] {
            assert_eq!(escape_markdown(text), text);
        }
    }

    #[test]
    fn markup_links_and_list_markers_are_escaped() {
        for (text, expected) in [
            ("<b>*[x](http://a.b)|", r"\<b\>\*\[x\](http\://a\.b)\|"),
            ("1. Orc", r"1\. Orc"),
            ("- Orc", r"\- Orc"),
        ] {
            assert_eq!(escape_markdown(text), expected);
        }
    }
}

//! Removes from pasted text what is not part of a stat block.

use crate::import::markup::convert_markdown_to_text;
use crate::import::text::normalize_paragraph;

/// Starts each line that was a Markdown heading, which can be a creature's name.
pub(super) const HEADING_MARKER: &str = "# ";
const BULLETS: [&str; 3] = ["- ", "* ", "• "];
/// The starts of the lines of the legal notice that ends Hero Lab's text.
const NOTICE_PREFIXES: [&str; 3] = [
    "Hero Lab and the Hero Lab logo",
    "Hero Lab® and the Hero Lab logo",
    "Pathfinder® and associated marks",
];
/// The line that Hero Lab prints above and below a heading.
const HERO_LAB_RULE: &str = "--------------------";

/// Returns the lines of `text` that are not blank, normalized and without Markdown.
pub(super) fn convert_to_plain_text(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    let mut is_in_abilities = false;
    let mut is_after_heading = false;
    for source_line in text.lines() {
        // In Hero Lab's text, a rule under the last special ability starts the background.
        if source_line.trim() == HERO_LAB_RULE && is_in_abilities && !is_after_heading {
            output.push_str("Description\n");
            is_in_abilities = false;
        }
        let lines = normalize_paragraph(&convert_markdown_to_text(source_line));
        let is_notice = NOTICE_PREFIXES
            .iter()
            .any(|prefix| lines.starts_with(prefix));
        is_in_abilities &= !is_notice;
        if lines.is_empty() || is_notice {
            continue;
        }
        is_after_heading = lines.eq_ignore_ascii_case("special abilities");
        is_in_abilities |= is_after_heading;
        if is_markdown_heading(source_line) {
            output.push_str(HEADING_MARKER);
        }
        let without_bullet = BULLETS.iter().find_map(|bullet| lines.strip_prefix(bullet));
        output.extend([without_bullet.unwrap_or(&lines), "\n"]);
    }
    output
}

fn is_markdown_heading(line: &str) -> bool {
    let after_hash = line.trim_start_matches(['>', ' ']).strip_prefix('#');
    after_hash.is_some_and(|rest| rest.trim_start_matches('#').starts_with(' '))
}

/// Removes each [`HEADING_MARKER`] from `text`, which starts inside a line.
pub(super) fn remove_heading_markers(text: &str) -> String {
    let text = text.replace(&format!("\n{HEADING_MARKER}"), "\n");
    text.trim_end().into()
}

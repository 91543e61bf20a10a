//! Converts HTML and Markdown to plain text, in time that is linear in their length.

use super::text::normalize_paragraph;

/// The tags that start a new line, or whose content is not text. All other tags are dropped.
const STRUCTURAL_TAGS: [&str; 21] = [
    "p",
    "div",
    "br",
    "hr",
    "li",
    "ul",
    "ol",
    "dl",
    "dt",
    "tr",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "section",
    "blockquote",
    "head",
    "script",
    "style",
];
const CELL_TAGS: [&str; 2] = ["td", "th"];
const CELL_SEPARATOR: &str = " | ";
const EMPHASIS_MARKERS: [char; 2] = ['*', '_'];
const MIN_RULE_MARKERS: usize = 3;

/// Returns the text of `html` with one line for each block, and without the targets of links.
pub(super) fn convert_html_to_text(html: &str) -> String {
    normalize_paragraph(&nanohtml2text::html2text(&simplify_tags(html)))
}

/// Returns the text of `markdown`, which may have Obsidian's links and inline HTML.
///
/// Blank lines are kept, and a horizontal rule becomes one.
pub(super) fn convert_markdown_to_text(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    for line in markdown.lines() {
        text += &convert_markdown_line(line);
        text.push('\n');
    }
    text.pop();
    text
}

/// Keeps only [`STRUCTURAL_TAGS`], and escapes each `<` that opens no tag.
///
/// `nanohtml2text` would print the targets of links, give each cell a line, and take quadratic
/// time on unclosed tags.
fn simplify_tags(html: &str) -> String {
    let mut fragments = html.split('<');
    let mut output = fragments.next().unwrap_or_default().to_owned();
    let mut is_first_cell = true;
    for fragment in fragments {
        let starts_tag =
            |character: char| character.is_ascii_alphabetic() || "/!?".contains(character);
        let Some((tag, text)) = fragment
            .split_once('>')
            .filter(|(tag, _)| tag.starts_with(starts_tag))
        else {
            output.extend(["&lt;", fragment]);
            continue;
        };
        let slash = if tag.starts_with('/') { "/" } else { "" };
        let mut words = tag
            .trim_start_matches('/')
            .split(|character: char| !character.is_ascii_alphanumeric());
        let name = words.next().unwrap_or_default().to_ascii_lowercase();
        if CELL_TAGS.contains(&name.as_str()) && slash.is_empty() {
            if !is_first_cell {
                output.push_str(CELL_SEPARATOR);
            }
            is_first_cell = false;
        } else if STRUCTURAL_TAGS.contains(&name.as_str()) {
            is_first_cell |= name == "tr";
            output.extend(["<", slash, &name, ">"]);
        }
        output.push_str(text);
    }
    output
}

fn convert_markdown_line(line: &str) -> String {
    let line = line.trim_start_matches(['>', ' ', '\t']).trim_end();
    if is_horizontal_rule(line) {
        return String::new();
    }
    let after_hashes = line.trim_start_matches('#');
    let line = after_hashes.strip_prefix(' ').unwrap_or(line);
    let line = line.strip_suffix('\\').unwrap_or(line);
    let text = strip_emphasis(&strip_links(line));
    if text.contains(['<', '&']) {
        convert_html_to_text(&text)
    } else {
        text.trim().into()
    }
}

fn is_horizontal_rule(line: &str) -> bool {
    let markers = line.replace(' ', "");
    markers.len() >= MIN_RULE_MARKERS && markers.trim_matches(['-', '*', '_']).is_empty()
}

/// A link at the start of a text.
struct Link<'a> {
    label: &'a str,
    remainder: &'a str,
}

/// Replaces each link with its label, and removes images.
pub(super) fn strip_links(mut line: &str) -> String {
    let mut output = String::with_capacity(line.len());
    while let Some((before, after_bracket)) = line.split_once('[') {
        match parse_wiki_link(after_bracket).or_else(|| parse_inline_link(after_bracket)) {
            Some(link) => {
                match before.strip_suffix('!') {
                    Some(before_image) => output.push_str(before_image),
                    None => output.extend([before, link.label]),
                }
                line = link.remainder;
            }
            None => {
                output.extend([before, "["]);
                line = after_bracket;
            }
        }
    }
    output + line
}

/// Parses `[folder/note#heading|label]]`. Without a label, the last part of the target is shown.
fn parse_wiki_link(after_bracket: &str) -> Option<Link<'_>> {
    // `[[/r 1d6]]` is a roll of Foundry.
    let text = after_bracket
        .strip_prefix('[')
        .filter(|text| !text.starts_with('/'))?;
    let (content, remainder) = text.split_at(text.find(['[', ']'])?);
    let label = match content.rsplit_once('|') {
        Some((_, label)) => label,
        None => content.rsplit(['/', '#']).next()?,
    };
    let remainder = remainder.strip_prefix("]]")?;
    Some(Link { label, remainder })
}

/// Parses `label](target)`, whose target may have parentheses.
fn parse_inline_link(after_bracket: &str) -> Option<Link<'_>> {
    let (label, rest) = after_bracket.split_at(after_bracket.find(['[', ']'])?);
    let target = rest.strip_prefix("](")?;
    let mut depth = 0_usize;
    for (index, character) in target.char_indices() {
        match character {
            '[' => return None,
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' => {
                let remainder = target.get(index + 1..)?;
                return Some(Link { label, remainder });
            }
            _ => {}
        }
    }
    None
}

/// Removes backticks, escapes and emphasis. A single marker without a partner, such as the one of
/// a footnote, is kept.
fn strip_emphasis(line: &str) -> String {
    let mut output: Vec<Option<char>> = Vec::with_capacity(line.len());
    let mut opener_indexes = [None; EMPHASIS_MARKERS.len()];
    let mut previous = ' ';
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        let marker_index = EMPHASIS_MARKERS
            .iter()
            .position(|marker| *marker == character);
        match marker_index.and_then(|index| opener_indexes.get_mut(index)) {
            Some(_) if previous == character || next == character => {}
            Some(opener_index) => {
                let can_close = !previous.is_whitespace() && !next.is_alphanumeric();
                let can_open = !next.is_whitespace() && !previous.is_alphanumeric();
                match opener_index
                    .take_if(|_| can_close)
                    .and_then(|index| output.get_mut(index))
                {
                    Some(opener) => *opener = None,
                    None => {
                        if can_open {
                            *opener_index = Some(output.len());
                        }
                        output.push(Some(character));
                    }
                }
            }
            None if character == '`' => {}
            None if character == '\\' && next.is_ascii_punctuation() => {
                output.push(characters.next())
            }
            None => output.push(Some(character)),
        }
        previous = character;
    }
    output.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_is_converted_to_lines_of_text() {
        let cases = [
            (
                "<p><b>Bite</b> &times;3</p>\n<hr/><P>a&nbsp;b</P>",
                "Bite ×3\na b",
            ),
            (
                "see <a href=\"http://x\">grab</a><img alt=\"y\">",
                "see grab",
            ),
            (
                "<tr><th>d4</th><th>Ray</th></tr><tr><td>1</td><td>Fear</td></tr>",
                "d4 | Ray\n1 | Fear",
            ),
            ("5 < 6 > 4 <b <i>x", "5 < 6 > 4 <b x"),
            ("<script>run()</script><!-- note -->text", "text"),
        ];
        for (html, expected) in cases {
            assert_eq!(convert_html_to_text(html), expected, "{html}");
        }
    }

    #[test]
    fn markdown_is_converted_line_by_line() {
        let cases = [
            (
                "> ## Imp\n>___\n***Bite.*** *Hit:* 3",
                "Imp\n\nBite. Hit: 3",
            ),
            (
                "**_[[rules/Grab|Grab]]_** and [[rules/Rend]]",
                "Grab and Rend",
            ),
            (
                "[imp](http://x/Imp_(fey)) ![[imp.png]][one-action] (fire)",
                "imp [one-action] (fire)",
            ),
            (
                "light*, snake_case, 2 * 3, \\*shield\\*",
                "light*, snake_case, 2 * 3, *shield*",
            ),
            ("`pf2:1` a<br>b &amp; c", "pf2:1 a\nb & c"),
            ("#2 guard", "#2 guard"),
        ];
        for (markdown, expected) in cases {
            assert_eq!(convert_markdown_to_text(markdown), expected, "{markdown}");
        }
    }
}

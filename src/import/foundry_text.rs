//! Converts the descriptions in Foundry's Pathfinder actors to the text that a book prints.

use super::markup::convert_html_to_text;
use super::node::join_texts;
use super::text::{capitalize_words, split_list};

/// Converts HTML that may have inline rolls and links.
pub(super) fn convert_description(html: &str) -> String {
    convert_html_to_text(&expand_inline_tags(html))
}

/// Replaces `@Kind[arguments]{label}` and `[[/command arguments]]{label}` with plain text.
pub(super) fn expand_inline_tags(mut text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    while let Some(bracket_index) = text.find('[') {
        let (before, from_bracket) = text.split_at(bracket_index);
        let before_kind =
            before.trim_end_matches(|character: char| character.is_ascii_alphabetic());
        let (prefix, kind) = match before_kind.strip_suffix('@') {
            Some(prefix) => (prefix, before.get(before_kind.len()..).unwrap_or_default()),
            None if from_bracket.starts_with("[[/") => (before, ""),
            None => {
                output.extend([before, "["]);
                text = from_bracket.get(1..).unwrap_or_default();
                continue;
            }
        };
        let Some(arguments) = find_bracket_content(from_bracket) else {
            break;
        };
        text = from_bracket
            .get(arguments.len() + "[]".len()..)
            .unwrap_or_default();
        let label = take_label(&mut text);
        output.extend([prefix, &format_tag(kind, arguments, label)]);
    }
    output + text
}

/// Returns the text between the bracket that `text` starts with and its partner.
fn find_bracket_content(text: &str) -> Option<&str> {
    let mut depth = 0_usize;
    for (index, character) in text.char_indices() {
        match character {
            '[' => depth += 1,
            ']' if depth == 1 => return text.get(1..index),
            ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// Consumes the `{label}` that `text` starts with.
fn take_label<'a>(text: &mut &'a str) -> Option<&'a str> {
    let content = text.strip_prefix('{')?;
    let (label, remainder) = content.split_at(content.find(['{', '}'])?);
    *text = remainder.strip_prefix('}')?;
    Some(label)
}

fn format_tag(kind: &str, arguments: &str, label: Option<&str>) -> String {
    match (kind, label) {
        ("Check", _) if find_parameter(arguments, "dc").is_some() => format_check(arguments),
        (_, Some(label)) => label.into(),
        ("Check", None) => format_check(arguments),
        ("Damage", None) => format_damage(arguments.split('|').next().unwrap_or_default()),
        ("Template", None) => match find_parameter(arguments, "distance") {
            Some(distance) => format!("{distance}-foot {}", get_type_parameter(arguments)),
            None => get_type_parameter(arguments).into(),
        },
        // These insert text from the game system, which the file does not have.
        ("Localize" | "Embed", None) => String::new(),
        ("", None) => format_command(arguments),
        (_, None) => arguments.rsplit('.').next().unwrap_or_default().into(),
    }
}

fn find_parameter<'a>(arguments: &'a str, name: &str) -> Option<&'a str> {
    let mut parameters = arguments.split('|');
    parameters.find_map(|parameter| parameter.strip_prefix(name)?.strip_prefix(':'))
}

/// Returns the parameter `type`, whose name is optional if it comes first.
fn get_type_parameter(arguments: &str) -> &str {
    find_parameter(arguments, "type")
        .or(arguments.split('|').next())
        .unwrap_or_default()
}

/// Formats `reflex|dc:21|basic` as "DC 21 basic Reflex".
fn format_check(arguments: &str) -> String {
    let dc = find_parameter(arguments, "dc").filter(|dc| dc.parse::<u16>().is_ok());
    let dc_text = dc.map(|dc| format!("DC {dc}")).unwrap_or_default();
    let is_basic = arguments
        .split('|')
        .any(|parameter| matches!(parameter, "basic" | "basic:true"));
    let statistic = match get_type_parameter(arguments) {
        "flat" => "flat".into(),
        slug => capitalize_words(&slug.replace('-', " ")),
    };
    join_texts(
        [
            dc_text.as_str(),
            if is_basic { "basic" } else { "" },
            &statistic,
        ],
        " ",
    )
}

/// Formats `(2d6+4)[fire],1d6[persistent,acid]` as "2d6+4 fire plus 1d6 persistent acid".
fn format_damage(formula: &str) -> String {
    let format_part = |part: &str| {
        let (amount, types) = part
            .strip_suffix(']')
            .and_then(|part| part.rsplit_once('['))
            .unwrap_or((part, ""));
        let inner_amount = amount
            .strip_prefix('(')
            .and_then(|amount| amount.strip_suffix(')'));
        let amount = inner_amount
            .filter(|inner| !inner.contains('('))
            .unwrap_or(amount);
        let amount = amount.replace('[', " ").replace(']', "");
        join_texts([amount, types.replace(',', " ")], " ")
    };
    join_texts(
        split_list(formula, &[',']).into_iter().map(format_part),
        " plus ",
    )
}

/// Formats `[/r 1d4 #comment]` as "1d4", and `[/act escape dc=20]` as "Escape (DC 20)".
fn format_command(bracketed_command: &str) -> String {
    let command = find_bracket_content(bracketed_command).unwrap_or_default();
    let (name, arguments) = command.split_once(' ').unwrap_or_default();
    if name != "/act" {
        return format_damage(arguments.split('#').next().unwrap_or_default());
    }
    let mut words = arguments.split(' ');
    let action = capitalize_words(&words.next().unwrap_or_default().replace('-', " "));
    match words.find_map(|word| word.strip_prefix("dc=")) {
        Some(dc) => format!("{action} (DC {dc})"),
        None => action,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_tags_become_printed_text() {
        let cases = [
            ("a @Template[cone|distance:30]", "a 30-foot cone"),
            (
                "@Check[type:reflex|dc:21|basic:true] save",
                "DC 21 basic Reflex save",
            ),
            (
                "@Check[flat|dc:5] check, @Check[will]",
                "DC 5 flat check, Will",
            ),
            (
                "@Damage[(2d6+4)[fire],1d6[persistent,acid]|options:x]",
                "2d6+4 fire plus 1d6 persistent acid",
            ),
            (
                "@UUID[Compendium.x.Item.Prone] or @UUID[x.y]{Slowed 1}",
                "Prone or Slowed 1",
            ),
            (
                "[[/gmr 1d4 #Recharge]]{1d4 rounds}, [[/r 2d4[cold] #x]]",
                "1d4 rounds, 2d4 cold",
            ),
            ("[[/act escape dc=15]]@Localize[X.Y]", "Escape (DC 15)"),
            ("[reaction] a@b @Check[will", "[reaction] a@b @Check[will"),
        ];
        for (text, expected) in cases {
            assert_eq!(expand_inline_tags(text), expected, "{text}");
        }
    }
}

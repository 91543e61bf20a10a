//! Formatting of the text that pages display.

use crate::rules::Side;

/// Capitalizes `message` and appends a full stop, unless it is a question.
pub fn format_sentence(message: &str) -> String {
    let mut sentence = capitalize_first_letter(message);
    if !message.ends_with('?') {
        sentence.push('.');
    }
    sentence
}

pub fn capitalize_first_letter(text: &str) -> String {
    let mut characters = text.chars();
    let first_letter = characters.next().into_iter().flat_map(char::to_uppercase);
    first_letter.chain(characters).collect()
}

/// Formats `value` with its sign, as in `+2` or `-1`.
pub fn format_signed(value: i32) -> String {
    format!("{value:+}")
}

/// Formats `value` with a comma between its thousands, as in `1,844`.
pub fn format_thousands(value: u64) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", format_thousands(thousands), value % 1000),
    }
}

pub fn get_side_label(side: Side) -> &'static str {
    match side {
        Side::Pc => "PC",
        Side::Ally => "Ally",
        Side::Enemy => "Enemy",
        Side::Event => "Event",
    }
}

#[cfg(test)]
mod tests {
    use super::format_sentence;

    #[test]
    fn format_sentence_capitalizes_and_appends_a_full_stop() {
        assert_eq!(format_sentence("élan is unknown"), "Élan is unknown.");
    }

    #[test]
    fn format_sentence_appends_nothing_to_a_question() {
        assert_eq!(format_sentence("did you mean Orc?"), "Did you mean Orc?");
    }
}

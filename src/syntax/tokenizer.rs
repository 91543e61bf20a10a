//! Splits a line into tokens, and quotes text as one token.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::encounter::{Refusal, return_error};
use crate::{limits, strings};

/// Phones and word processors replace `"` with these characters.
const TYPOGRAPHIC_QUOTES: [char; 3] = ['“', '”', '„'];

/// A token with its quotes and escapes removed.
pub(crate) struct Token {
    /// The byte offset of the token in its line.
    pub start: usize,
    pub text: String,
}

/// The tokens of a line that may be incomplete.
pub(crate) struct ScannedLine {
    pub tokens: Vec<Token>,
    pub has_unclosed_quote: bool,
}

/// Splits `line` as a shell does, except that single quotes are ordinary characters.
///
/// Inside quotes, a backslash escapes a quote or a backslash. A `#` at the start of a token starts
/// a comment. Tokens are normalized to NFC.
///
/// # Errors
///
/// Fails if `line` exceeds [`limits::MAX_LINE_BYTES`], has an unclosed quote, or contains a
/// control character or a second line.
pub fn tokenize_line(line: &str) -> Result<Vec<String>, Refusal> {
    if line.len() > limits::MAX_LINE_BYTES {
        return_error!(Limit, "a line has at most {} bytes", limits::MAX_LINE_BYTES);
    }
    tokenize_text(line)
}

/// Like [`tokenize_line`], for the keys of a whole stat block, which can be longer than a command.
pub(crate) fn tokenize_keys(keys: &str) -> Result<Vec<String>, Refusal> {
    if keys.len() > limits::MAX_KEYS_BYTES {
        return_error!(
            Limit,
            "the numbers and attacks of a stat block take at most {} bytes",
            limits::MAX_KEYS_BYTES
        );
    }
    tokenize_text(keys)
}

fn tokenize_text(line: &str) -> Result<Vec<String>, Refusal> {
    let scanned_line = scan_line(line.trim_end_matches(['\r', '\n']));
    if scanned_line.has_unclosed_quote {
        return_error!(Syntax, "a quote is not closed");
    }
    let tokens = scanned_line.tokens;
    let has_control_character = tokens
        .iter()
        .any(|token| token.text.contains(strings::is_control));
    if has_control_character || line.trim_end().contains('\n') {
        return_error!(Syntax, "a command is one line, with no control characters");
    }
    Ok(tokens.into_iter().map(normalize_token).collect())
}

fn normalize_token(token: Token) -> String {
    if token.text.is_ascii() {
        token.text
    } else {
        token.text.nfc().collect()
    }
}

/// Splits `line` without validating it, so that a partly typed line can be completed.
pub(crate) fn scan_line(line: &str) -> ScannedLine {
    let mut tokens = Vec::new();
    let mut current_token: Option<Token> = None;
    let mut opening_quote: Option<char> = None;
    let mut characters = line.char_indices().peekable();
    while let Some((offset, character)) = characters.next() {
        if opening_quote.is_none() && character.is_whitespace() {
            tokens.extend(current_token.take());
            continue;
        }
        if character == '#' && current_token.is_none() {
            break;
        }
        let token = current_token.get_or_insert_with(|| Token {
            start: offset,
            text: String::new(),
        });
        match opening_quote {
            None if is_quote(character) => opening_quote = Some(character),
            Some(quote) if is_closing_quote(character, quote) => opening_quote = None,
            Some(_) if character == '\\' => {
                let escaped = characters.next_if(|(_, next)| matches!(next, '"' | '\\'));
                token.text.push(escaped.map_or('\\', |(_, next)| next));
            }
            _ => token.text.push(character),
        }
    }
    tokens.extend(current_token);
    ScannedLine {
        tokens,
        has_unclosed_quote: opening_quote.is_some(),
    }
}

fn is_quote(character: char) -> bool {
    character == '"' || TYPOGRAPHIC_QUOTES.contains(&character)
}

/// Typographic quotes are literal inside ASCII quotes, so [`quote_token`] need not escape them.
fn is_closing_quote(character: char, opening_quote: char) -> bool {
    if opening_quote == '"' {
        character == '"'
    } else {
        is_quote(character)
    }
}

/// Quotes and escapes `text` if it would not otherwise be read back as one token.
pub fn quote_token(text: &str) -> Cow<'_, str> {
    let needs_quotes = text.is_empty()
        || text.starts_with('#')
        || text.contains(|character: char| character.is_whitespace() || is_quote(character));
    if !needs_quotes {
        return text.into();
    }
    let escaped_text = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{escaped_text}\"").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_double_quotes_delimit_tokens() {
        let line = r#" add  Mal'gor with="Small Breastplate" “Old Tom” C:\a#b "" # a comment"#;
        let expected = [
            "add",
            "Mal'gor",
            "with=Small Breastplate",
            "Old Tom",
            r"C:\a#b",
            "",
        ];
        assert_eq!(tokenize_line(line).unwrap(), expected);
    }

    #[test]
    fn quoted_text_round_trips() {
        for text in ["plain", "", "#1", r#"Tom "Two" \ Toes\"#, "The “Baron”"] {
            assert_eq!(tokenize_line(&quote_token(text)).unwrap(), [text]);
        }
    }

    #[test]
    fn tokens_are_normalized_to_nfc() {
        assert_eq!(tokenize_line("Zoe\u{308}").unwrap(), ["Zoë"]);
    }

    #[test]
    fn unclosed_quotes_control_characters_and_long_lines_are_rejected() {
        for line in [
            "add \"Ana",
            "add \u{1b}[31m",
            "next\nnext",
            "a\u{202e}b",
            &"x".repeat(4097),
        ] {
            assert!(tokenize_line(line).is_err(), "{line:?}");
        }
    }
}

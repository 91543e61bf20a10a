//! The symbols for what an ability costs.

/// The text that stands for each symbol in the official PDFs, and then its other spellings. A
/// spelling precedes those that it contains.
const SPELLINGS: [[&str; 4]; 5] = [
    ["[three-actions]", "⬽", "◆◆◆", "pf2:3"],
    ["[two-actions]", "⬺", "◆◆", "pf2:2"],
    ["[one-action]", "⬻", "◆", "pf2:1"],
    ["[free-action]", "⭓", "◇", "pf2:0"],
    ["[reaction]", "⬲", "⤾", "pf2:r"],
];

pub(in crate::import) const ACTION_SYMBOLS: [&str; 3] =
    ["[one-action]", "[two-actions]", "[three-actions]"];

/// Spells each action symbol in `text` as the official PDFs do, such as `[two-actions]`.
pub(in crate::import) fn normalize_action_symbols(text: &str) -> String {
    let mut text = text.to_owned();
    for [symbol, spellings @ ..] in SPELLINGS {
        for spelling in spellings {
            if text.contains(spelling) {
                text = text.replace(spelling, symbol);
            }
        }
    }
    text
}

/// Removes the action symbols from normalized `text`.
pub(super) fn strip_action_symbols(text: &str) -> String {
    let symbols = SPELLINGS.iter().map(|[symbol, ..]| symbol);
    symbols
        .fold(text.to_owned(), |text, symbol| text.replace(symbol, ""))
        .replace("()", "")
}

//! Selects the parser for a file from its content.

use std::borrow::Cow;

use super::error::Error;
use super::foundry_pathfinder::FOUNDRY_PATHFINDER_ACTORS;
use super::pathfinder2e::{self, FOUNDRY_ACTORS, PATHBUILDER_CHARACTERS};
use super::result::ImportResult;
use super::{fifth_edition, json, obsidian, pathfinder, tabular, yaml};
use crate::encoding::{self, TextEncoding};
use crate::limits;
use crate::rules::{BuiltIn, Ruleset, Shelf};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// Starts both xls workbooks and encrypted xlsx workbooks.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
const PDF_SIGNATURE: &[u8] = b"%PDF";
const CODE_FENCE: &str = "```";
/// The ruleset of a format that belongs to no game.
const ANY_RULESET_ID: &str = "";
/// The length of the prefix in which [`is_table_with_stats`] looks for a row.
const TABLE_PREFIX_BYTES: usize = 32 << 10;

/// A format of files whose content has the type `Content`.
struct Format<Content: ?Sized> {
    /// The name that the preview shows, unless `parse` sets a more specific one.
    name: &'static str,
    is_match: fn(&Content) -> bool,
    guess_ruleset_id: fn(&Content) -> &'static str,
    parse: fn(&Content, &Ruleset) -> Result<ImportResult, Error>,
}

type ArchiveFormat = Format<[u8]>;
type TextFormat = Format<str>;

/// The formats of zip archives. The first that matches is used.
const ARCHIVE_FORMATS: &[ArchiveFormat] = &[
    ArchiveFormat {
        name: "Hero Lab portfolio",
        is_match: pathfinder::is_portfolio,
        guess_ruleset_id: |_| pathfinder::RULESET_ID,
        parse: pathfinder::parse_portfolio,
    },
    ArchiveFormat {
        name: "xlsx workbook",
        is_match: |_| true,
        guess_ruleset_id: |_| ANY_RULESET_ID,
        parse: tabular::parse_workbook,
    },
];

/// The formats of text. The first that matches is used.
const TEXT_FORMATS: &[TextFormat] = &[
    // JSON.
    TextFormat {
        name: "Foundry Pathfinder 2e actors",
        is_match: |text| FOUNDRY_ACTORS.is_match(text),
        guess_ruleset_id: |_| pathfinder2e::RULESET_ID,
        parse: |text, rules| FOUNDRY_ACTORS.parse_records(text, rules),
    },
    TextFormat {
        name: "Foundry Pathfinder actors",
        is_match: |text| FOUNDRY_PATHFINDER_ACTORS.is_match(text),
        guess_ruleset_id: |_| pathfinder::RULESET_ID,
        parse: |text, rules| FOUNDRY_PATHFINDER_ACTORS.parse_records(text, rules),
    },
    TextFormat {
        name: "Pathbuilder JSON",
        is_match: |text| PATHBUILDER_CHARACTERS.is_match(text),
        guess_ruleset_id: |_| pathfinder2e::RULESET_ID,
        parse: |text, rules| PATHBUILDER_CHARACTERS.parse_records(text, rules),
    },
    TextFormat {
        name: "JSON",
        is_match: json::is_json,
        guess_ruleset_id: fifth_edition::guess_text_ruleset_id,
        parse: json::parse_documents,
    },
    reject_format(is_commented_json, |_, _| Err(Error::JsonComment)),
    // XML.
    TextFormat {
        name: "Hero Lab XML",
        is_match: pathfinder::is_hero_lab_xml,
        guess_ruleset_id: |_| pathfinder::RULESET_ID,
        parse: pathfinder::parse_hero_lab_xml,
    },
    TextFormat {
        name: "Combat Manager XML",
        is_match: pathfinder::is_combat_manager_xml,
        guess_ruleset_id: |_| pathfinder::RULESET_ID,
        parse: pathfinder::parse_combat_manager_xml,
    },
    TextFormat {
        name: "Fight Club XML",
        is_match: fifth_edition::is_fight_club_xml,
        guess_ruleset_id: fifth_edition::guess_text_ruleset_id,
        parse: fifth_edition::parse_fight_club_xml,
    },
    reject_format(is_web_page, |_, _| Err(Error::WebPage)),
    reject_format(is_xml, |_, _| Err(Error::UnknownXml)),
    // YAML.
    TextFormat {
        name: "Fantasy Statblocks YAML",
        is_match: obsidian::is_note,
        guess_ruleset_id: obsidian::guess_ruleset_id,
        parse: obsidian::parse_note,
    },
    reject_format(yaml::is_yaml, |_, _| Err(Error::UnknownYaml)),
    // A cell can hold a stat block, so tables precede pasted text.
    TextFormat {
        is_match: is_table_with_stats,
        ..TABLE_FORMAT
    },
    // Pasted text. Other games also print a CR, so Pathfinder is last.
    TextFormat {
        name: "Pathfinder 2e stat blocks",
        is_match: pathfinder2e::is_pasted_text,
        guess_ruleset_id: |_| pathfinder2e::RULESET_ID,
        parse: pathfinder2e::parse_pasted_text,
    },
    TextFormat {
        name: "5e stat blocks",
        is_match: fifth_edition::is_pasted_text,
        guess_ruleset_id: fifth_edition::guess_text_ruleset_id,
        parse: fifth_edition::parse_pasted_text,
    },
    TextFormat {
        name: "Pathfinder stat blocks",
        is_match: pathfinder::is_pasted_text,
        guess_ruleset_id: |_| pathfinder::RULESET_ID,
        parse: pathfinder::parse_pasted_text,
    },
    // Any text with a line "Name" parses as a table of bare names.
    TABLE_FORMAT,
];

const TABLE_FORMAT: TextFormat = TextFormat {
    name: "table",
    is_match: |_| true,
    guess_ruleset_id: |_| ANY_RULESET_ID,
    parse: tabular::parse_delimited_text,
};

/// Parses a file or pasted text. `rules` defines the columns of a table and their value ranges.
///
/// An invalid row, block or record becomes a warning, so the result may hold only warnings.
///
/// # Errors
///
/// Fails if `bytes` is in no supported format, is malformed as a whole, holds no record, or exceeds
/// one of the [`limits`].
pub fn read(bytes: &[u8], rules: &Ruleset) -> Result<ImportResult, Error> {
    read_with_encoding(bytes, rules, None)
}

/// Like [`read`], but decodes text as `encoding`. `None` detects the encoding.
///
/// # Errors
///
/// Fails as [`read`] does.
pub fn read_with_encoding(
    bytes: &[u8],
    rules: &Ruleset,
    encoding: Option<TextEncoding>,
) -> Result<ImportResult, Error> {
    validate_file(bytes)?;
    if bytes.starts_with(ZIP_SIGNATURE) {
        return parse_content(ARCHIVE_FORMATS, bytes, rules);
    }
    let decoded = encoding::decode_with_encoding(bytes, encoding);
    let text = &*strip_wrappers(&decoded.text);
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    if text.contains('\0') {
        return Err(Error::NotText);
    }
    let mut result = parse_content(TEXT_FORMATS, text, rules)?;
    obsidian::apply_front_matter_rating(&decoded.text, &mut result);
    result.encoding = Some(decoded.encoding);
    result.is_encoding_guessed = decoded.is_guessed;
    Ok(result)
}

/// Returns the id of the ruleset that the file in `bytes` is most likely written for.
pub fn guess_ruleset_id(bytes: &[u8]) -> &'static str {
    detect_ruleset_id(bytes).unwrap_or(BuiltIn::DEFAULT_RULESET_ID)
}

/// Like [`guess_ruleset_id`], but `None` if the content does not tell, as that of a table does not.
pub fn detect_ruleset_id(bytes: &[u8]) -> Option<&'static str> {
    let ruleset_id = if validate_file(bytes).is_err() {
        None
    } else if bytes.starts_with(ZIP_SIGNATURE) {
        find_ruleset_id(ARCHIVE_FORMATS, bytes)
    } else {
        find_ruleset_id(TEXT_FORMATS, &strip_wrappers(&encoding::decode_text(bytes)))
    };
    ruleset_id.filter(|id| *id != ANY_RULESET_ID)
}

/// Builds the entry for a syntax that no earlier format has matched, so that no later format
/// misreads it. `parse` returns the error.
const fn reject_format(
    is_match: fn(&str) -> bool,
    parse: fn(&str, &Ruleset) -> Result<ImportResult, Error>,
) -> TextFormat {
    TextFormat {
        is_match,
        parse,
        ..TABLE_FORMAT
    }
}

fn validate_file(bytes: &[u8]) -> Result<(), Error> {
    if bytes.len() > limits::MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
        return Err(Error::LegacyWorkbook);
    }
    if bytes.starts_with(PDF_SIGNATURE) {
        return Err(Error::Pdf);
    }
    Ok(())
}

fn find_format<'a, Content: ?Sized>(
    formats: &'a [Format<Content>],
    content: &Content,
) -> Option<&'a Format<Content>> {
    formats.iter().find(|format| (format.is_match)(content))
}

fn find_ruleset_id<Content: ?Sized>(
    formats: &[Format<Content>],
    content: &Content,
) -> Option<&'static str> {
    find_format(formats, content).map(|format| (format.guess_ruleset_id)(content))
}

fn parse_content<Content: ?Sized>(
    formats: &[Format<Content>],
    content: &Content,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let format = find_format(formats, content).ok_or(Error::UnknownFormat)?;
    let mut result = (format.parse)(content, rules)?;
    if result.is_empty() {
        return Err(Error::Empty);
    }
    if result.format_name.is_empty() {
        result.format_name = format.name;
    }
    Ok(result)
}

fn is_commented_json(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    let content_line =
        lines.find(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with("/*"));
    text.trim_start().starts_with('/')
        && content_line.is_some_and(|line| line.starts_with(['{', '[']))
}

fn is_web_page(text: &str) -> bool {
    let prefix = text.trim_start().as_bytes();
    ["<!doctype html", "<html"].iter().any(|tag| {
        let start = prefix.get(..tag.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
    })
}

/// Returns whether `text` has an XML declaration or is one element. Markdown can start with a tag.
fn is_xml(text: &str) -> bool {
    let text = text.trim();
    let Some(after_bracket) = text.strip_prefix('<') else {
        return false;
    };
    let name = after_bracket
        .split([' ', '\n', '/', '>'])
        .next()
        .unwrap_or_default();
    name == "?xml" || (name != "div" && text.ends_with(&format!("</{name}>")))
}

fn is_table_with_stats(text: &str) -> bool {
    let Ok(rules) = BuiltIn.find(BuiltIn::DEFAULT_RULESET_ID) else {
        return false;
    };
    let prefix = text.get(..text.floor_char_boundary(TABLE_PREFIX_BYTES));
    tabular::parse_delimited_text(prefix.unwrap_or_default(), &rules).is_ok_and(|result| {
        let mut creatures = result.creatures.iter();
        creatures.any(|creature| !creature.stat_block.is_empty())
    })
}

/// Removes the code fence or the front matter around the content of `text`, keeping line numbers.
fn strip_wrappers(text: &str) -> Cow<'_, str> {
    if obsidian::is_note(text) {
        return text.into();
    }
    match yaml::split_front_matter(text) {
        Some(front_matter) if !front_matter.body.trim().is_empty() => {
            let line_count = text.matches('\n').count() - front_matter.body.matches('\n').count();
            ("\n".repeat(line_count) + front_matter.body).into()
        }
        _ => strip_code_fence(text).into(),
    }
}

/// Removes a Markdown code fence and its language tag from around `text`, keeping line numbers.
///
/// The fences stay if there are several blocks.
fn strip_code_fence(text: &str) -> &str {
    let fenced_text = text
        .strip_prefix(CODE_FENCE)
        .and_then(|rest| rest.trim_end().strip_suffix(CODE_FENCE))
        .filter(|fenced_text| !fenced_text.contains(CODE_FENCE));
    match fenced_text {
        Some(fenced_text) => fenced_text.trim_start_matches(char::is_alphanumeric),
        None => text,
    }
}

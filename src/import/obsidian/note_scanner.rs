//! Finds the YAML of each stat block in a note.

use crate::import::text::normalize_keyword;
use crate::import::yaml::{self, DOCUMENT_SEPARATOR};

const FENCE_MARKERS: [&str; 2] = ["```", "~~~"];
const FENCE_LANGUAGE: &str = "statblock";
const STAT_KEYS: [&str; 10] = [
    "ac",
    "hp",
    "armorclass",
    "hitpoints",
    "health",
    "stats",
    "init",
    "ini",
    "initiative",
    "modifier",
];

/// The parts of a note.
#[derive(Default)]
pub(super) struct Note {
    /// The YAML of each stat block.
    pub documents: Vec<String>,
    /// The Markdown outside front matter and code blocks.
    pub prose: String,
}

/// A fenced code block that is still open.
struct OpenFence {
    /// The `>` of a callout and the indentation that each of its lines starts with.
    prefix_length: usize,
    /// `None` if the block is not a stat block.
    document: Option<String>,
}

pub(in crate::import) fn is_note(text: &str) -> bool {
    has_stat_block_fence(text)
        || match yaml::split_front_matter(text) {
            Some(front_matter) => has_stat_block(front_matter.yaml),
            None => yaml::is_yaml(text) && has_stat_block(text),
        }
}

pub(super) fn scan_note(text: &str) -> Note {
    // Copying from a web page turns indentation into no-break spaces.
    let text = &text.replace('\u{a0}', " ");
    let front_matter = yaml::split_front_matter(text);
    let is_bare = match &front_matter {
        Some(front_matter) => yaml::is_yaml(front_matter.body) && has_stat_block(front_matter.body),
        None => true,
    };
    if is_bare && !has_stat_block_fence(text) {
        return Note {
            documents: split_documents(text),
            ..Note::default()
        };
    }
    let mut note = scan_fences(
        front_matter
            .as_ref()
            .map_or(text, |front_matter| front_matter.body),
    );
    if let Some(front_matter) =
        front_matter.filter(|front_matter| has_stat_block(front_matter.yaml))
    {
        // A fence without stats only shows the creature of the front matter.
        note.documents.retain(|document| has_stat_block(document));
        if note.documents.is_empty() {
            note.documents.push(front_matter.yaml.into());
        }
    }
    note
}

fn has_stat_block_fence(text: &str) -> bool {
    text.lines()
        .any(|line| find_fence_language(line) == Some(FENCE_LANGUAGE))
}

fn has_stat_block(document: &str) -> bool {
    let mut has_name = false;
    let mut has_stat = false;
    for key in yaml::list_keys(document).map(normalize_keyword) {
        has_name |= key == "name";
        has_stat |= STAT_KEYS.contains(&key.as_str());
    }
    has_name && has_stat
}

/// Returns the language of the code fence that `line` is. It is empty for a closing fence.
fn find_fence_language(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['>', ' ', '\t']);
    let language = FENCE_MARKERS
        .iter()
        .find_map(|marker| line.strip_prefix(marker))?;
    Some(language.trim_matches(['`', '~', ' ', '\t']))
}

fn scan_fences(markdown: &str) -> Note {
    let mut note = Note::default();
    let mut open_fence: Option<OpenFence> = None;
    for line in markdown.lines() {
        match (find_fence_language(line), &mut open_fence) {
            // Documentation wraps a stat block in a second fence.
            (Some(language), fence) if fence.is_none() || language == FENCE_LANGUAGE => {
                let previous_fence = fence.replace(OpenFence {
                    prefix_length: line.find(['`', '~']).unwrap_or(0),
                    document: (language == FENCE_LANGUAGE).then(String::new),
                });
                note.documents
                    .extend(previous_fence.and_then(|fence| fence.document));
            }
            (Some(_), fence) => note
                .documents
                .extend(fence.take().and_then(|fence| fence.document)),
            (
                None,
                Some(OpenFence {
                    prefix_length,
                    document: Some(document),
                }),
            ) => {
                let padding_length = line.len() - line.trim_start_matches(['>', ' ']).len();
                document.extend([
                    line.get(padding_length.min(*prefix_length)..)
                        .unwrap_or_default(),
                    "\n",
                ]);
            }
            (None, Some(_)) => {}
            (None, None) => note.prose.extend([line, "\n"]),
        }
    }
    note.documents
        .extend(open_fence.and_then(|fence| fence.document));
    note
}

fn split_documents(text: &str) -> Vec<String> {
    let mut documents = Vec::new();
    let mut document = String::new();
    for line in text.lines().chain([DOCUMENT_SEPARATOR]) {
        if line.trim_end() != DOCUMENT_SEPARATOR {
            document.extend([line, "\n"]);
        } else if yaml::list_keys(&document).next().is_some() {
            documents.push(std::mem::take(&mut document));
        } else {
            document.clear();
        }
    }
    documents
}

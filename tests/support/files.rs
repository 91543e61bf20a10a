//! Access to the repository's files, and the text encodings of test inputs.

use std::fs;
use std::path::{Path, PathBuf};

/// Returns the absolute form of `relative_path`, which is relative to the repository root.
pub fn resolve_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative_path)
}

pub fn read_repository_file(relative_path: &str) -> String {
    fs::read_to_string(resolve_path(relative_path)).unwrap()
}

/// Lists the files and subdirectories of `directory`, sorted by path.
pub fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let entries = directory.read_dir().unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Lists the files with `extension` in `directory` and its subdirectories, sorted by path.
pub fn list_files_recursively(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in list_directory(directory) {
        if path.is_dir() {
            files.extend(list_files_recursively(&path, extension));
        } else if path.extension() == Some(extension.as_ref()) {
            files.push(path);
        }
    }
    files
}

/// Returns the fenced code blocks in the Markdown file `page_path` that are marked `language`.
pub fn read_code_blocks(page_path: &str, language: &str) -> Vec<String> {
    let markdown = read_repository_file(page_path).replace("\r\n", "\n");
    let opening_line = format!("{language}\n");
    let fenced_blocks = markdown.split("```").skip(1).step_by(2);
    let blocks: Vec<String> = fenced_blocks
        .filter_map(|block| block.strip_prefix(&opening_line))
        .map(String::from)
        .collect();
    assert!(!blocks.is_empty(), "{page_path} has no {language} block");
    blocks
}

/// Encodes `text` as little-endian UTF-16 with a byte order mark.
pub fn encode_utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

pub fn encode_latin1(text: &str) -> Vec<u8> {
    text.chars()
        .map(|character| u8::try_from(character).unwrap())
        .collect()
}

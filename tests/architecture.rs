//! Checks the dependency rules of `ARCHITECTURE.md` against the paths in `src/`.
//!
//! The analysis is lexical. It reads `use` declarations and paths that start with `crate` or
//! `super`, and follows re-exports to the file that defines an item. It ignores comments, string
//! literals and inline `#[cfg(test)]` modules, and it cannot see method calls.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each layer may use only earlier layers. The modules of one layer must not use each other.
const LAYERS: &[&[&str]] = &[
    &["limits"],
    &["strings"],
    &["encoding"],
    &["dice"],
    &["rules"],
    &["creature"],
    &["encounter"],
    &["syntax"],
    &["view", "odds"],
    &["language"],
    &["import"],
    &["store"],
    &["library"],
    &["table"],
    &["export"],
    &["backup"],
    &["api"],
    &["web"],
    &["cli"],
];

/// The segments of a path from the crate root, such as `["web", "pages"]`.
type AbsolutePath = Vec<String>;

fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns the length in bytes of the comment, literal, identifier or symbol that starts `source`.
fn measure_token(source: &str) -> usize {
    let after_raw_prefix = source.strip_prefix("br").or(source.strip_prefix('r'));
    if let Some(rest) = after_raw_prefix
        && let Some(content) = rest.trim_start_matches('#').strip_prefix('"')
    {
        let terminator = format!("\"{}", &rest[..rest.find('"').unwrap()]);
        return source.len() - content.len()
            + content.find(&terminator).unwrap()
            + terminator.len();
    }
    let first_characters: Vec<char> = source.chars().take(3).collect();
    match first_characters[..] {
        ['/', '/', ..] => source.find('\n').unwrap_or(source.len()),
        ['/', '*', ..] => source.find("*/").unwrap() + "*/".len(),
        [':', ':', ..] => "::".len(),
        ['"', ..] => measure_quoted_literal(source, '"'),
        ['\'', '\\', _] | ['\'', _, '\''] => measure_quoted_literal(source, '\''),
        [first, ..] if !is_identifier_character(first) => first.len_utf8(),
        _ => source.len() - source.trim_start_matches(is_identifier_character).len(),
    }
}

fn measure_quoted_literal(source: &str, quote: char) -> usize {
    let mut characters = source.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == quote {
            return index + quote.len_utf8();
        }
    }
    source.len()
}

/// Splits `source` into tokens, without comments.
fn tokenize_source(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut remaining = source.trim_start();
    while !remaining.is_empty() {
        let (token, rest) = remaining.split_at(measure_token(remaining));
        if !token.starts_with("//") && !token.starts_with("/*") {
            tokens.push(token);
        }
        remaining = rest.trim_start();
    }
    tokens
}

/// Returns the tokens after the `}` that closes the block in which `tokens` starts.
fn skip_block<'a>(tokens: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 1;
    for (index, token) in tokens.iter().enumerate() {
        match *token {
            "{" => depth += 1,
            "}" if depth == 1 => return &tokens[index + 1..],
            "}" => depth -= 1,
            _ => {}
        }
    }
    &[]
}

/// The paths that one source file mentions.
#[derive(Default)]
struct SourceFile {
    paths: BTreeSet<AbsolutePath>,
    /// The path for each name that a `use` declaration binds.
    imports: BTreeMap<String, AbsolutePath>,
}

impl SourceFile {
    fn parse(module: &[String], source: &str) -> Self {
        let mut file = Self::default();
        let tokens = tokenize_source(source);
        let mut remaining = tokens.as_slice();
        while let [_, after_first @ ..] = remaining {
            remaining = match remaining {
                [
                    "#",
                    "[",
                    "cfg",
                    "(",
                    "test",
                    ")",
                    "]",
                    "mod",
                    _,
                    "{",
                    rest @ ..,
                ] => skip_block(rest),
                ["pub", "(", "in", _, rest @ ..] => rest,
                ["use", rest @ ..] => file.parse_use_tree(module.to_vec(), rest),
                ["crate" | "super", "::", ..] => {
                    let (path, rest) = parse_path(module.to_vec(), remaining);
                    file.paths.insert(path);
                    rest
                }
                _ => after_first,
            };
        }
        file
    }

    /// Records each leaf of the use tree that starts `tokens`, and returns the tokens after it.
    fn parse_use_tree<'a>(&mut self, prefix: AbsolutePath, tokens: &'a [&'a str]) -> &'a [&'a str] {
        let (path, mut remaining) = parse_path(prefix, tokens);
        if let ["{", ..] = remaining {
            while let ["{" | ",", rest @ ..] = remaining {
                remaining = match rest {
                    ["}", ..] => rest,
                    _ => self.parse_use_tree(path.clone(), rest),
                };
            }
            return &remaining[1..];
        }
        let mut name = path.last().cloned().unwrap_or_default();
        match remaining {
            ["*", rest @ ..] => remaining = rest,
            ["as", alias, rest @ ..] => {
                name = (*alias).into();
                remaining = rest;
            }
            _ => {}
        }
        self.imports.insert(name, path.clone());
        self.paths.insert(path);
        remaining
    }
}

/// Resolves the path that starts `tokens` against `path`. Also returns the tokens after it.
fn parse_path<'a>(
    mut path: AbsolutePath,
    mut tokens: &'a [&'a str],
) -> (AbsolutePath, &'a [&'a str]) {
    while let [segment, rest @ ..] = tokens
        && segment.starts_with(is_identifier_character)
    {
        match *segment {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            name => path.push(name.into()),
        }
        match rest {
            ["::", after_separator @ ..] => tokens = after_separator,
            _ => return (path, rest),
        }
    }
    (path, tokens)
}

/// The library's source files, by module path.
#[derive(Default)]
struct ModuleTree(BTreeMap<AbsolutePath, SourceFile>);

impl ModuleTree {
    fn load_library() -> Self {
        let mut tree = Self::default();
        tree.load_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        tree
    }

    fn load_directory(&mut self, directory: &Path, parent_module: &[String]) {
        for entry in directory.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let mut module = parent_module.to_vec();
            if !matches!(stem, "mod" | "lib") {
                module.push(stem.into());
            }
            if path.is_dir() {
                self.load_directory(&path, &module);
            } else if path.extension() == Some("rs".as_ref()) && module != ["main"] {
                let file = SourceFile::parse(&module, &fs::read_to_string(&path).unwrap());
                self.0.insert(module, file);
            }
        }
    }

    /// Lists the module that `path` names and each module that a re-export then leads to.
    ///
    /// The last module in the list defines the item.
    fn resolve_path(&self, path: &[String]) -> Vec<AbsolutePath> {
        let module_length = (0..=path.len())
            .rfind(|&length| self.0.contains_key(&path[..length]))
            .unwrap();
        let (module, item_path) = path.split_at(module_length);
        let mut modules = vec![module.to_vec()];
        if let [name, rest @ ..] = item_path
            && let Some(target) = self.0[module].imports.get(name)
            && !target.starts_with(&path[..=module_length])
        {
            modules.extend(self.resolve_path(&[target.as_slice(), rest].concat()));
        }
        modules
    }

    /// Returns, for each module, the other modules that define the items it uses.
    fn build_dependency_graph(&self) -> BTreeMap<&AbsolutePath, BTreeSet<AbsolutePath>> {
        let mut graph = BTreeMap::new();
        for (module, file) in &self.0 {
            let defining_modules = file
                .paths
                .iter()
                .filter_map(|path| self.resolve_path(path).pop());
            graph.insert(
                module,
                defining_modules.filter(|other| other != module).collect(),
            );
        }
        graph
    }
}

fn get_layer_index(top_level_module: &str) -> usize {
    LAYERS
        .iter()
        .position(|layer| layer.contains(&top_level_module))
        .unwrap_or_else(|| panic!("the module `{top_level_module}` is missing from LAYERS"))
}

#[test]
fn each_top_level_module_uses_only_earlier_layers() {
    let tree = ModuleTree::load_library();
    let mut violations = Vec::new();
    for (module, file) in &tree.0 {
        let Some(importer) = module.first() else {
            continue;
        };
        let layer_index = get_layer_index(importer);
        for path in &file.paths {
            let modules = tree.resolve_path(path);
            let mut imported = modules.iter().filter_map(|module| module.first());
            if imported.any(|name| name != importer && get_layer_index(name) >= layer_index) {
                violations.push(format!("{} uses {}", module.join("::"), path.join("::")));
            }
        }
    }
    assert!(violations.is_empty(), "\n{}", violations.join("\n"));
}

#[test]
fn no_two_files_import_each_other() {
    let tree = ModuleTree::load_library();
    let graph = tree.build_dependency_graph();
    let mut violations = Vec::new();
    for (&module, dependencies) in &graph {
        for dependency in dependencies {
            if module < dependency && graph[dependency].contains(module) {
                violations.push(format!(
                    "{} <-> {}",
                    module.join("::"),
                    dependency.join("::")
                ));
            }
        }
    }
    assert!(violations.is_empty(), "\n{}", violations.join("\n"));
}

#[test]
fn parser_finds_paths_only_in_production_code() {
    let source = r##"
        use super::{sibling::{self, First as Alias}, other::*,};
        // crate::comment
        fn run<'a>(text: &'a str) { crate::dice::roll('"', "crate::text", r#"" crate::raw"#); }
        #[cfg(test)]
        mod tests { fn run() {} use crate::cli; }
    "##;
    let file = SourceFile::parse(&["web".into(), "page".into()], source);
    let paths: Vec<String> = file.paths.iter().map(|path| path.join("::")).collect();
    assert_eq!(
        paths,
        [
            "dice::roll",
            "web::other",
            "web::sibling",
            "web::sibling::First"
        ]
    );
    assert_eq!(file.imports["Alias"], ["web", "sibling", "First"]);
}

#[test]
fn re_export_resolves_to_the_defining_file() {
    let modules = ModuleTree::load_library().resolve_path(&["Fight".into()]);
    let defining_module = modules.last().unwrap();
    assert!(defining_module.len() > 1, "{modules:?}");
    assert_eq!(defining_module[0], "encounter");
}
